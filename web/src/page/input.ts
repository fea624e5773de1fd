/** Turns the DOM's events into the engine's. Invariant: positions are in pixels of the picture. */
import type { Input, PageEvent, Pair } from '../messages.js';

/** By `MouseEvent.button`. */
const BUTTONS: readonly string[] = ['MouseLeft', 'MouseMiddle', 'MouseRight', 'MouseBack', 'MouseForward'];
/** How far one notch scrolls, by `WheelEvent.deltaMode`: pixels, lines, pages. */
const NOTCH: readonly number[] = [100, 3, 1];
/** WebGPU's default limit on the side of a texture. */
const LONGEST_SIDE = 8192;

/** Picture pixels per CSS pixel. */
function scale(canvas: HTMLCanvasElement): number {
  return Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(canvas.clientWidth, canvas.clientHeight));
}

/** Sends the picture's size now, and whenever the layout or the pixel ratio changes it. */
export function followSize(canvas: HTMLCanvasElement, send: (event: PageEvent) => void): void {
  const side = (length: number): number => Math.max(1, Math.round(length * scale(canvas)));
  const resize = (): void => send({ resize: [side(canvas.clientWidth), side(canvas.clientHeight)] });
  const followRatio = (): void => {
    resize();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', followRatio, { once: true });
  };
  followRatio();
  new ResizeObserver(resize).observe(canvas);
}

/** Sends keys and the mouse until `signal` aborts. */
export function followInput(canvas: HTMLCanvasElement, signal: AbortSignal, send: (event: PageEvent) => void): void {
  const options = { signal, passive: false };
  const input = (input: Input): void => send({ input });

  const keyDown = (event: KeyboardEvent): void => {
    // Shortcuts and function keys stay the browser's too. The rest must not scroll, search or move focus.
    const shortcut = event.ctrlKey || event.metaKey || event.altKey || /^F\d+$/.test(event.code);
    if (!shortcut) event.preventDefault();
    if (!event.repeat) input({ press: event.code });
  };
  const move = (event: MouseEvent): void => {
    const { left, top } = canvas.getBoundingClientRect();
    const pixels = (x: number, y: number): Pair => [x * scale(canvas), y * scale(canvas)];
    input({ pointer: pixels(event.clientX - left, event.clientY - top) });
    if (event.type === 'mousemove') input({ motion: pixels(event.movementX, event.movementY) });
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

  addEventListener('keydown', keyDown, options);
  addEventListener('keyup', (event) => input({ release: event.code }), options);
  addEventListener('blur', () => input('blur'), options);
  // A drag that starts on the canvas may go on and end outside it.
  addEventListener('mousemove', move, options);
  addEventListener('mouseup', button, options);
  canvas.addEventListener('mousedown', button, options);
  canvas.addEventListener('wheel', wheel, options);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), options);
}
