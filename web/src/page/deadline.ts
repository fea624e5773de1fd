/** Deadlines. They are counted, not timed: a machine that slept, or a page that was blocked, is not the game's fault. */

const STEP = 0.25;

export class Deadline {
  readonly #timer: number | undefined;
  /** Seconds since the last `reset`, or none while it is held. */
  #waited: number | undefined;

  /** It is held until the first `reset`. With no `seconds` it never runs out. */
  constructor(seconds: number | null, signal: AbortSignal, overrun: (seconds: number) => void) {
    if (seconds === null) return;
    this.#timer = setInterval(() => {
      if (this.#waited === undefined) return;
      this.#waited += STEP;
      if (this.#waited > seconds) {
        this.hold();
        overrun(seconds);
      }
    }, STEP * 1000);
    signal.addEventListener('abort', () => clearInterval(this.#timer));
  }

  reset(): void {
    this.#waited = 0;
  }

  /** Starts again, unless it is held. */
  extend(): void {
    this.#waited &&= 0;
  }

  hold(): void {
    this.#waited = undefined;
  }
}
