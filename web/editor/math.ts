/** The little geometry that handles and forms need. */

export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
export type Quat = [number, number, number, number];
/** Columns: the X, Y and Z axes, then the position. */
export type Affine = [Vec3, Vec3, Vec3, Vec3];

export const AXES: [Vec3, Vec3, Vec3] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const IDENTITY: Affine = [...AXES, [0, 0, 0]];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const times = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
export const sub = (a: Vec3, b: Vec3): Vec3 => add(a, times(b, -1));
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const unit = (a: Vec3, otherwise: Vec3 = AXES[0]): Vec3 =>
  Math.hypot(...a) > 1e-12 ? times(a, 1 / Math.hypot(...a)) : otherwise;
export const rounded = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;

export function applied([x, y, z]: Affine, vector: Vec3): Vec3 {
  return add(add(times(x, vector[0]), times(y, vector[1])), times(z, vector[2]));
}

/** A vector of the world, in a matrix's own space. */
export function unapplied([x, y, z]: Affine, vector: Vec3): Vec3 {
  const parts: Vec3 = [dot(cross(y, z), vector), dot(cross(z, x), vector), dot(cross(x, y), vector)];
  return times(parts, 1 / (dot(x, cross(y, z)) || 1));
}

/** A rotation, turned further about a unit axis. */
export function turned([x, y, z, w]: Quat, axis: Vec3, angle: number): Quat {
  const [own, by, cos]: [Vec3, Vec3, number] = [[x, y, z], times(axis, Math.sin(angle / 2)), Math.cos(angle / 2)];
  return [...add(add(times(own, cos), times(by, w)), cross(by, own)), cos * w - dot(by, own)];
}

/** Degrees about Z, then X, then Y. */
export function fromDegrees(degrees: Vec3): Quat {
  const about = (quat: Quat, at: 0 | 1 | 2): Quat => turned(quat, AXES[at], (degrees[at] * Math.PI) / 180);
  return ([2, 0, 1] as const).reduce(about, [0, 0, 0, 1]);
}

export function toDegrees([x, y, z, w]: Quat): Vec3 {
  const sine = Math.max(-1, Math.min(1, 2 * (w * x - y * z)));
  const radians: Vec3 =
    Math.abs(sine) > 0.99999
      ? [(Math.sign(sine) * Math.PI) / 2, Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z)), 0]
      : [
          Math.asin(sine),
          Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)),
          Math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)),
        ];
  return times(radians, 180 / Math.PI);
}
