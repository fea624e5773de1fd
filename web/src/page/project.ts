/** Where things landed in a frame. Invariant: it is `View::project` in `oriel-frame`. */
import type { CameraMapping } from './types.js';

/** The pixel of the picture where a camera showed a point of the world, or null if that was behind the eye. */
export function project(camera: CameraMapping, point: readonly number[]): [number, number] | null {
  const { worldToClip, viewport, distortion: k } = camera;
  const [left, top, width, height] = viewport;
  const row = (at: number): number =>
    [...point, 1].reduce((sum, it, nth) => sum + it * (worldToClip[nth * 4 + at] ?? 0), 0);
  if (row(2) <= 0) return null;
  const [x = 0, y = 0] = [0, 1].map((at) => (row(at) / row(3)) * Math.max(1, 1 + k));
  const bend = k * Math.min(Math.hypot(x * width, y * height) / Math.hypot(width, height), 1 + k) ** 2;
  let scale = 1;
  for (let step = 0; step < 12; step++) scale -= (scale + bend * scale ** 3 - 1) / (1 + 3 * bend * scale ** 2);
  return [left + ((1 + x * scale) * width) / 2, top + ((1 - y * scale) * height) / 2];
}
