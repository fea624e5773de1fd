/**
 * The canvas in its page: size, focus, input, pointer lock and full screen. Invariant: a canvas that has been drawn to
 * is never given to another renderer; a copy takes its place.
 */
import type { EngineEvent, Pair, Shake } from '../messages.js';
import { followInput } from './input.js';
import type { Quality } from './types.js';

/** WebGPU's default limit on the side of a texture. */
const LONGEST_SIDE = 8192;

export class Surface {
  canvas: HTMLCanvasElement;
  quality: Quality;
  /** Shakes a gamepad, once there has been one. */
  shake: ((shake: Shake) => void) | undefined;
  #typing: AbortController | undefined;
  readonly #frame: HTMLElement | undefined;
  readonly #onCanvas: (canvas: HTMLCanvasElement) => void;
  #used = false;
  #following: AbortController | undefined;
  #send: ((event: EngineEvent) => void) | undefined;
  /** The picture's size, if it does not follow the canvas. */
  #fixed: Pair | undefined;
  #wants = { lock: false, fullscreen: false };

  constructor(
    canvas: HTMLCanvasElement,
    frame: HTMLElement | undefined,
    quality: Quality,
    onCanvas: (canvas: HTMLCanvasElement) => void,
  ) {
    [this.canvas, this.#frame, this.quality, this.#onCanvas] = [canvas, frame, quality, onCanvas];
    // Otherwise a canvas with no size in CSS would grow with its own picture.
    canvas.style.contain = 'size';
    canvas.style.containIntrinsicSize = `${canvas.width}px ${canvas.height}px`;
    if (!frame && canvas.tabIndex < 0) canvas.tabIndex = 0;
  }

  /** A canvas that nothing has drawn to. */
  take(): HTMLCanvasElement {
    if (this.#used) {
      const [old, fresh] = [this.canvas, this.canvas.cloneNode() as HTMLCanvasElement];
      const hadFocus = document.activeElement === old;
      old.replaceWith(fresh);
      if (hadFocus) fresh.focus();
      this.canvas = fresh;
      this.#send?.({ input: 'blur' });
      this.follow(this.#send, this.#fixed);
      this.#onCanvas(fresh);
    }
    this.#used = true;
    return this.canvas;
  }

  /** Tells an engine of the canvas and of input from now on, or with none stops. */
  follow(send: ((event: EngineEvent) => void) | undefined, fixed?: Pair): void {
    this.#following?.abort();
    this.setTyping(false);
    this.shake = undefined;
    [this.#send, this.#fixed, this.#following] = [send, fixed, new AbortController()];
    if (!send) {
      this.lockPointer(false);
      return;
    }
    const [{ signal }, frame, update] = [this.#following, this.#frame ?? this.canvas, () => this.update()];
    followInput(
      [this.canvas, frame],
      () => this.#size(),
      signal,
      (input) => send({ input }),
    );

    let hasPads = false;
    const followPads = async (): Promise<void> => {
      if (hasPads) return;
      hasPads = true;
      const shake = (await import('./pads.js')).followPads(signal, send);
      if (!signal.aborted) this.shake = shake;
    };
    addEventListener('gamepadconnected', followPads, { signal });
    try {
      if (navigator.getGamepads().some(Boolean)) void followPads();
    } catch {
      // A page may be forbidden gamepads.
    }

    if (document.activeElement === document.body) frame.focus({ preventScroll: true });

    const observer = new ResizeObserver(update);
    observer.observe(this.canvas);
    signal.addEventListener('abort', () => observer.disconnect());
    const followRatio = (): void => {
      update();
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', followRatio, {
        once: true,
        signal,
      });
    };
    followRatio();
    for (const name of ['focus', 'blur']) addEventListener(name, update, { signal });
    for (const name of ['visibilitychange', 'pointerlockchange', 'fullscreenchange']) {
      document.addEventListener(name, update, { signal });
    }
    // A browser grants these only just after a player has done something.
    this.canvas.addEventListener('click', () => this.#grant(true), { signal });
    frame.addEventListener('keydown', () => this.#grant(false), { signal });
  }

  /** Tells the engine how things are. A canvas with no area is hidden, and keeps its last picture's size. */
  update(): void {
    const isEmpty = this.canvas.clientWidth * this.canvas.clientHeight === 0;
    const fullscreen = document.fullscreenElement === (this.#frame ?? this.canvas);
    const pointerLocked = document.pointerLockElement === this.canvas;
    this.#wants.fullscreen &&= !fullscreen;
    if (!isEmpty) this.#send?.({ order: { resize: this.#size() } });
    const window = { pointerLocked, fullscreen, unfocused: !document.hasFocus(), hidden: document.hidden || isEmpty };
    this.#send?.({ order: { window } });
  }

  lockPointer(lock: boolean): void {
    this.#wants.lock = lock;
    if (lock) this.#grant(true);
    else if (document.pointerLockElement === this.canvas) document.exitPointerLock();
  }

  setTyping(isTyping: boolean): void {
    if (isTyping && this.#typing) return;
    this.#typing?.abort();
    this.#typing = isTyping && this.#send ? new AbortController() : undefined;
    const signal = this.#typing?.signal;
    if (!signal) return;
    void import('./typing.js').then(({ followTyping }) =>
      followTyping([this.canvas, this.#frame ?? this.canvas], signal, (input) => this.#send?.({ input })),
    );
  }

  setFullscreen(fullscreen: boolean): void {
    this.#wants.fullscreen = fullscreen;
    if (fullscreen) this.#grant(false);
    else if (document.fullscreenElement === (this.#frame ?? this.canvas)) void document.exitFullscreen();
  }

  /** A refusal leaves the wish for the next try. */
  #grant(withLock: boolean): void {
    if (withLock && this.#wants.lock && !document.pointerLockElement)
      this.canvas.requestPointerLock?.()?.catch(() => {});
    if (this.#wants.fullscreen) (this.#frame ?? this.canvas).requestFullscreen?.().catch(() => {});
  }

  #size(): Pair {
    const { clientWidth, clientHeight } = this.canvas;
    const wanted = {
      low: Math.min(devicePixelRatio, 1) / 2,
      medium: Math.min(devicePixelRatio, 1),
      high: devicePixelRatio,
    };
    const scale = Math.min(wanted[this.quality], LONGEST_SIDE / Math.max(clientWidth, clientHeight));
    const side = (length: number): number => Math.max(1, Math.round(length * scale));
    return this.#fixed ?? [side(clientWidth), side(clientHeight)];
  }
}
