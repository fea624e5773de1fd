/** Turns the DOM's events into the engine's. Invariant: positions are in pixels of the picture. */
import type { Input, Pair } from '../messages.js';

/** By `MouseEvent.button`. */
const BUTTONS: readonly string[] = ['MouseLeft', 'MouseMiddle', 'MouseRight', 'MouseBack', 'MouseForward'];
/** How far one notch scrolls, by `WheelEvent.deltaMode`: pixels, lines, pages. */
const NOTCH: readonly number[] = [100, 3, 1];

/** Whether a key is meant for a control of the page. */
function isTyping({ target }: Event): boolean {
  return (
    target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select, button'))
  );
}

/** Sends the keys that reach `frame`, and the mouse, until `signal` aborts. `size` gives the picture's. */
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
    if (!event.repeat) input({ press: event.code });
  };
  const move = (event: MouseEvent): void => {
    const [{ left, top, width, height }, [across, down]] = [canvas.getBoundingClientRect(), size()];
    // A picture of another shape is fitted into the middle of its canvas.
    const scale = Math.max(across / width, down / height);
    if (!Number.isFinite(scale)) return;
    const [x, y] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    input({ pointer: [x * scale + across / 2, y * scale + down / 2] });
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
  canvas.addEventListener('wheel', wheel, options);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
}
