/** Turns the DOM's events into the engine's. Invariant: positions are in pixels of the picture. */
import type { Input, Pair } from '../messages.js';

/** By `MouseEvent.button`. */
const BUTTONS: readonly string[] = ['MouseLeft', 'MouseMiddle', 'MouseRight', 'MouseBack', 'MouseForward'];
/** How far one notch scrolls, by `WheelEvent.deltaMode`: pixels, lines, pages. */
const NOTCH: readonly number[] = [100, 3, 1];

/** Whether a key is meant for a control of the page. */
function isTyping({ target }: Pick<Event, 'target'>): boolean {
  return (
    target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select, button'))
  );
}

/** Sends the keys that reach `frame`, the mouse and touches, until `signal` aborts. `size` gives the picture's. */
export function followInput(
  [canvas, frame]: [HTMLCanvasElement, HTMLElement],
  size: () => Pair,
  signal: AbortSignal,
  input: (input: Input) => void,
): void {
  const options = { signal, passive: false };

  const keyDown = (event: KeyboardEvent): void => {
    if (isTyping(event)) return;
    // Shortcuts and function keys stay the browser's too. The rest must not scroll, search or move focus,
    // but for one way out.
    const shortcut = event.ctrlKey || event.metaKey || event.altKey || /^F\d+$/.test(event.code);
    const isLeaving = event.code === 'Tab' && event.shiftKey && !document.pointerLockElement;
    if (!shortcut && !isLeaving) event.preventDefault();
    input(event.repeat ? { repeat: event.code } : { press: event.code });
    // Windows gives AltGr as Ctrl and Alt.
    if (/^.$/u.test(event.key) && !event.metaKey && (!event.ctrlKey || event.altKey)) input({ text: event.key });
  };
  /** Where an event is in the picture, and how many pixels of that are in one of the page. */
  const locate = (event: MouseEvent): [Pair, number] => {
    const [{ left, top, width, height }, [across, down]] = [canvas.getBoundingClientRect(), size()];
    // A picture of another shape is fitted into the middle of its canvas.
    const scale = Math.max(across / width, down / height);
    const [x, y] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    return [[x * scale + across / 2, y * scale + down / 2], scale];
  };
  const move = (event: MouseEvent): void => {
    const [pointer, scale] = locate(event);
    if (!Number.isFinite(scale)) return;
    input({ pointer });
    if (event.type === 'mousemove') input({ motion: [event.movementX * scale, event.movementY * scale] });
  };
  const button = (event: MouseEvent): void => {
    const key = BUTTONS[event.button];
    if (!key) return;
    // The left button must still give the page focus; the others would paste, scroll or leave it.
    if (event.button > 0) event.preventDefault();
    move(event);
    input(event.type === 'mousedown' ? { press: key } : { release: key });
  };
  const touch = (event: PointerEvent): void => {
    if (event.pointerType !== 'touch') return;
    // The browser would follow it with a mouse's events, and the engine makes its own.
    event.preventDefault();
    if (event.type === 'pointerdown' && !isTyping({ target: document.activeElement }))
      frame.focus({ preventScroll: true });
    const finger = event.pointerId >>> 0;
    input(/up|cancel/.test(event.type) ? { lift: finger } : { touch: [finger, locate(event)[0]] });
  };
  const wheel = (event: WheelEvent): void => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const notch = NOTCH[event.deltaMode] ?? 1;
    input({ wheel: [event.deltaX / notch, event.deltaY / notch] });
  };

  frame.addEventListener('keydown', keyDown, options);
  frame.addEventListener('keyup', (event) => input({ release: event.code }), options);
  addEventListener('blur', () => input('blur'), options);
  frame.addEventListener('focusout', () => input('blur'), options);
  // A drag that starts on the canvas may go on and end outside it.
  addEventListener('mousemove', move, options);
  addEventListener('mouseup', button, options);
  canvas.addEventListener('mousedown', button, options);
  canvas.style.touchAction = 'none';
  for (const name of ['down', 'move', 'up', 'cancel'] as const)
    canvas.addEventListener(`pointer${name}`, touch, options);
  canvas.addEventListener('wheel', wheel, options);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
}
