// Arithmetic on points, which are plain lists so that they can be written in place.

export type Point2 = readonly [number, number];
export type Point3 = readonly [number, number, number];

export const add = (a: Point3, b: Point3): Point3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const sub = (a: Point3, b: Point3): Point3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Point3, by: number): Point3 => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a: Point3, b: Point3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Point3): number => Math.sqrt(dot(a, a));

export function cross(a: Point3, b: Point3): Point3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** `a` at unit length, or `otherwise` if it has none. */
export function unit(a: Point3, otherwise: Point3 = [0, 1, 0]): Point3 {
  const size = length(a);
  return size > 1e-12 ? times(a, 1 / size) : otherwise;
}

/** The item at `index`, counted round and round. */
export function at<T>(list: readonly T[], index: number): T {
  return list[((index % list.length) + list.length) % list.length] as T;
}

export function vertexOf(list: Float32Array, vertex: number): Point3 {
  return [list[vertex * 3] ?? 0, list[vertex * 3 + 1] ?? 0, list[vertex * 3 + 2] ?? 0];
}

/** Refuses a count that is not a whole number of at least `least`. */
export function count(name: string, value: number, least: number): number {
  if (Number.isInteger(value) && value >= least) return value;
  throw new RangeError(`\`${name}\` must be a whole number of at least ${least}, but is ${value}`);
}

/** Some points without those that repeat the one before. There must be `least` of them, all finite. */
export function distinct<T extends Point2 | Point3>(
  name: string,
  points: readonly T[],
  closed: boolean,
  least: number,
): T[] {
  if (!points.every((point) => point.every(Number.isFinite))) {
    throw new RangeError(`\`${name}\` has a number that is not finite`);
  }
  const differ = (a: T, b: T) => a.some((part, axis) => Math.abs(part - (b[axis] ?? 0)) > 1e-9);
  const kept = points.filter((point, index) => (!closed && index === 0) || differ(point, at(points, index - 1)));
  if (kept.length < least) throw new RangeError(`\`${name}\` needs ${least} different points, but has ${kept.length}`);
  return kept;
}
