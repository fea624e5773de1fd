/**
 * Keeps the canvas showing the target.
 *
 * Invariant: one picture is asked for at a time, and only of the tab that is shown while the page can be seen. Nothing
 * else makes a preview draw.
 */

import { coalesced, output } from './link.js';
import type { Vec2 } from './math.js';
import type { Observer } from './replies.js';
import { askShown, complain, listen, state, update } from './state.js';

/** If a whole picture takes longer, those of a moving view have half its sides. */
const SLOW_MILLISECONDS = 70;
export const THUMBNAIL: Vec2 = [128, 80];

export const canvas = document.createElement('canvas');
/** The last picture of each asset that has been shown. */
export const thumbnails = new Map<string, string | undefined>();
/** The canvas's size on the page, and the viewport's in pixels. */
export const sizes = { page: [1, 1] as Vec2, pixels: [0, 0] as Vec2 };
let [mark, resized, isSlow, isDragged] = ['', '', false, false];

/** None if the picture is all one colour, which says less than an icon. */
export function thumbnail(of: HTMLCanvasElement | ImageBitmap = canvas): string | undefined {
  const small = Object.assign(document.createElement('canvas'), { width: THUMBNAIL[0], height: THUMBNAIL[1] });
  const [context, scale] = [small.getContext('2d'), Math.max(small.width / of.width, small.height / of.height)];
  const [width, height] = [of.width * scale, of.height * scale];
  context?.drawImage(of, (small.width - width) / 2, (small.height - height) / 2, width, height);
  const bytes = context?.getImageData(0, 0, ...THUMBNAIL).data;
  return bytes?.some((byte, at) => Math.abs(byte - (bytes[at % 4] ?? 0)) > 8)
    ? small.toDataURL('image/jpeg')
    : undefined;
}

const draw = coalesced(async () => {
  const [{ target, tab }, { pixels }] = [state, sizes];
  if (!target?.hash || document.hidden || state.busy || !pixels[0] || !pixels[1]) return;
  const isMoving = isDragged || target.state === 'running';
  if (resized !== `${target.target} ${pixels}`) {
    await askShown('resize', { size: pixels });
    resized = `${target.target} ${pixels}`;
  }
  const [start, isRough] = [performance.now(), isMoving && isSlow];
  const size = pixels.map((side) => Math.ceil(isRough ? side / 2 : side));
  const { picture, observer } = await askShown<{ picture: string; observer: Observer }>('shot', { live: true, size });
  const image = await createImageBitmap(await output(picture));
  if (!isRough) isSlow = performance.now() - start > SLOW_MILLISECONDS;
  if (state.target?.target === target.target) {
    Object.assign(canvas, { width: image.width, height: image.height }).getContext('2d')?.drawImage(image, 0, 0);
    if (tab?.asset && tab.kind !== 'audio' && !(isMoving && thumbnails.get(tab.asset)))
      thumbnails.set(tab.asset, thumbnail());
    update({ observer });
  }
  image.close();
  if (state.target?.state === 'running') requestAnimationFrame(redraw);
});

export function redraw(): void {
  draw().catch(complain);
}

/** Says whether the user is moving something. */
export function setDragged(is: boolean): void {
  isDragged = is;
  if (!is) redraw();
}

listen(() => {
  const now = `${state.mark} ${state.target?.state} ${state.busy}`;
  if (now !== mark) redraw();
  mark = now;
});
document.addEventListener('visibilitychange', redraw);
new ResizeObserver(() => {
  sizes.page = [canvas.clientWidth, canvas.clientHeight];
  sizes.pixels = sizes.page.map((side) => Math.round(side * Math.min(devicePixelRatio, 2))) as Vec2;
  redraw();
}).observe(canvas);
