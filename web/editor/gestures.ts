/** Turns the pointer and keys into moves of the observer. A drag is one interaction, which Escape aborts. */
import { coalesced } from './link.js';
import { sub, type Vec2, type Vec3 } from './math.js';
import { canvas, redraw, setDragged, sizes } from './picture.js';
import { pick } from './selection.js';
import { askShown, complain, state } from './state.js';

const RADIANS_A_PIXEL = 0.006;
/** A press that moves fewer pixels is a click. */
const CLICK = 4;
const FLYING: Record<string, Vec3> = {
  KeyD: [1, 0, 0],
  KeyA: [-1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
};

export interface Drag {
  move(event: PointerEvent): void;
  key?(event: KeyboardEvent): void;
  end(isKept: boolean): void;
}

/** Follows the pointer until it is lifted, or until Escape. Meanwhile it has the keyboard to itself. */
export function follow(drag: Drag): void {
  const stop = new AbortController();
  const options = { signal: stop.signal, capture: true };
  const end = (isKept: boolean): void => {
    stop.abort();
    drag.end(isKept);
  };
  const key = (event: KeyboardEvent): void => {
    event.stopPropagation();
    if (event.key === 'Escape') end(false);
    else drag.key?.(event);
  };
  addEventListener('pointermove', (event) => drag.move(event), options);
  addEventListener('pointerup', () => end(true), options);
  addEventListener('pointercancel', () => end(false), options);
  addEventListener('keydown', key, options);
  addEventListener('keyup', key, options);
}

/** Where the pointer is, from the canvas's top left. */
export function pointOf({ clientX, clientY }: MouseEvent): Vec2 {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

export function pixelOf(event: MouseEvent): Vec2 {
  const [x, y] = pointOf(event);
  return [Math.floor((x * sizes.pixels[0]) / sizes.page[0]), Math.floor((y * sizes.pixels[1]) / sizes.page[1])];
}

/** The left button orbits or picks, the right one looks and flies, and the middle one, or Shift, pans. */
export function press(down: PointerEvent): void {
  const isFlat = state.observer?.height !== undefined;
  const verb = down.button === 1 || down.shiftKey || isFlat ? 'pan' : down.button === 2 ? 'look' : 'orbit';
  const held = new Set<string>();
  let [sent, now, flown] = [pointOf(down), pointOf(down), performance.now()];
  let begun: Promise<{ interaction: number }> | undefined;

  const send = coalesced(async () => {
    begun ??= askShown('observer.begin');
    const { interaction } = await begun;
    const [across, below, seconds] = [now[0] - sent[0], now[1] - sent[1], (performance.now() - flown) / 1000];
    [sent, flown] = [now, performance.now()];
    const amounts =
      verb === 'pan'
        ? { right: -across / sizes.page[1], up: below / sizes.page[1] }
        : { yaw: -across * RADIANS_A_PIXEL, pitch: below * RADIANS_A_PIXEL };
    await askShown(`observer.${verb}`, { ...amounts, interaction });
    if (held.size && state.observer) {
      const metres = Math.min(seconds, 0.2) * Math.hypot(...sub(state.observer.eye, state.observer.lookAt));
      const by = [0, 1, 2].map((axis) => [...held].reduce((sum, key) => sum + (FLYING[key]?.[axis] ?? 0), 0) * metres);
      await askShown('observer.move', { by, interaction });
      requestAnimationFrame(() => held.size && steer());
    }
    redraw();
  });
  let last: Promise<void> | undefined;
  const steer = (): void => {
    setDragged(true);
    last = send().catch(complain);
  };
  follow({
    move(event) {
      now = pointOf(event);
      if (last || Math.hypot(now[0] - sent[0], now[1] - sent[1]) >= CLICK) steer();
    },
    key({ type, code, repeat }) {
      if (verb !== 'look' || !FLYING[code] || repeat) return;
      if (!held.size) flown = performance.now();
      if (type === 'keydown') held.add(code);
      else held.delete(code);
      steer();
    },
    async end(isKept) {
      held.clear();
      if (!last) return isKept && down.button === 0 && pick(...pixelOf(down), down.altKey).catch(complain);
      await last;
      const verdict = isKept ? 'observer.commit' : 'observer.abort';
      await begun?.then(({ interaction }) => askShown(verdict, { interaction })).catch(complain);
      setDragged(false);
    },
  });
}

let [notches, settling] = [0, 0];
const dolly = coalesced(async () => {
  const factor = 1.15 ** Math.max(-20, Math.min(20, notches));
  notches = 0;
  await askShown('observer.dolly', { factor });
  redraw();
});

export function wheel(event: WheelEvent): void {
  notches += event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
  setDragged(true);
  clearTimeout(settling);
  settling = setTimeout(() => setDragged(false), 250);
  dolly().catch(complain);
}
