// Solids made by moving a flat outline along a path.
//
// Invariant: each frame is the last one turned as little as the path allows, so a sweep never twists by itself.

import { type Geometry, merge, sheet, triangles } from './geometry.js';
import { CREASE, fill, rings, stations } from './outline.js';
import { add, at, cross, distinct, dot, length, type Point2, type Point3, sub, times, unit } from './vectors.js';

export interface ExtrudeOptions {
  /** Outlines inside it that stay empty. */
  readonly holes?: readonly (readonly Point2[])[];
  /** Corners of an outline that turn more than this many radians are sharp. A tenth of a turn by default. */
  readonly crease?: number;
  /** Whether its ends are filled. True by default. */
  readonly caps?: boolean;
  /** The outline's size at each share of the way, from 0 to 1. */
  readonly scale?: (along: number) => number;
}

export interface SweepOptions extends ExtrudeOptions {
  /** Whether the path's last point joins its first. */
  readonly closed?: boolean;
  /** How many radians the outline turns over the whole way. */
  readonly twist?: number;
}

/** An outline in X and Y, made `depth` thick about Z = 0. It may be concave, and go either way round. */
export function extrude(outline: readonly Point2[], depth = 1, options: ExtrudeOptions = {}): Geometry {
  if (!(depth > 0)) throw new RangeError(`\`depth\` must be more than 0, but is ${depth}`);
  return sweep(
    outline,
    [
      [0, 0, -depth / 2],
      [0, 0, depth / 2],
    ],
    options,
  );
}

/** Moves an outline along a path, with its Y starting as near to up as it can. Corners are mitred. */
export function sweep(outline: readonly Point2[], path: readonly Point3[], options: SweepOptions = {}): Geometry {
  const { holes = [], crease = CREASE, caps = true, closed = false } = options;
  const [all, frames] = [rings(outline, holes), framesAlong(path, options)];
  const last = frames.length - 1;
  const walls = all.map((ring) => {
    const around = stations(ring, true, crease);
    return sheet(last, around.length - 1, (column, row) => {
      const [frame, { point, normal, along }] = [at(frames, column), at(around, row)];
      const behind = at(frames, column > 0 ? column - 1 : closed ? last - 1 : 0);
      const ahead = at(frames, column < last ? column + 1 : closed ? 1 : last);
      const [position, across] = [place(frame, point), turned(frame, [-normal[1], normal[0]])];
      const onward = add(
        unit(sub(place(ahead, point), position), ZERO),
        unit(sub(position, place(behind, point)), ZERO),
      );
      return [position, unit(cross(across, onward), turned(frame, [normal[0], normal[1]])), [frame.along, along]];
    });
  });
  if (closed || !caps) return merge(walls);
  const corners = fill(all);
  const [u, v] = [spanned(at(all, 0), 0), spanned(at(all, 0), 1)];
  const cap = (frame: Frame, side: number) => {
    const order = [...corners.keys()];
    const vertex = (point: Point2) =>
      [place(frame, point), times(frame.forward, side), [u(point), 1 - v(point)]] as const;
    return triangles(corners.length, (index) => vertex(at(corners, index)), side > 0 ? order : order.reverse());
  };
  return merge(walls, cap(at(frames, 0), -1), cap(at(frames, last), 1));
}

const ZERO: Point3 = [0, 0, 0];

/** Where an outline stands at one point of a path. */
interface Frame {
  readonly origin: Point3;
  readonly forward: Point3;
  readonly up: Point3;
  /** The way that the path bends, and how much more than 1 the outline is stretched that way. */
  readonly bend: Point3;
  readonly stretch: number;
  readonly scale: number;
  readonly along: number;
}

function turned({ forward, up }: Pick<Frame, 'forward' | 'up'>, [x, y]: Point2): Point3 {
  return add(times(cross(up, forward), x), times(up, y));
}

function place(frame: Frame, point: Point2): Point3 {
  const offset = times(turned(frame, point), frame.scale);
  return add(frame.origin, add(offset, times(frame.bend, dot(offset, frame.bend) * frame.stretch)));
}

/** `vector`, which is at right angles to the direction `from`, after the least turn that takes that to `to`. */
function carried(vector: Point3, from: Point3, to: Point3): Point3 {
  const half = unit(add(from, to), ZERO);
  return sub(vector, times(half, 2 * dot(vector, half)));
}

/** A closed path ends with its first point again. */
function framesAlong(path: readonly Point3[], { closed = false, twist = 0, scale }: SweepOptions): Frame[] {
  const points = distinct('path', path, closed, closed ? 3 : 2);
  const steps = points.slice(0, closed ? undefined : -1).map((point, index) => sub(at(points, index + 1), point));
  const total = steps.reduce((sum, step) => sum + length(step), 0);
  const heading = (index: number) => unit(at(steps, closed ? index : Math.min(Math.max(index, 0), steps.length - 1)));
  let up = unit(sub([0, 1, 0], times(heading(-1), heading(-1)[1])), [0, 0, -1]);
  let travelled = 0;
  const frames = Array.from({ length: steps.length + 1 }, (_, index): Frame => {
    const [before, after, along] = [heading(index - 1), heading(index), travelled / total];
    if (dot(before, after) < -0.999) throw new RangeError(`\`path\` turns straight back at point ${index}`);
    const forward = unit(add(before, after));
    const [bend, stretch, here] = [
      unit(sub(after, before), ZERO),
      1 / dot(forward, after) - 1,
      carried(up, before, forward),
    ];
    up = carried(up, before, after);
    travelled += length(at(steps, index));
    return { origin: at(points, index), forward, up: here, bend, stretch, scale: scale?.(along) ?? 1, along };
  });
  // A loop comes back turned, and undoes that on its way.
  const [first, last] = [at(frames, 0), at(frames, -1)];
  const gap = closed ? Math.atan2(dot(cross(last.up, first.up), first.forward), dot(last.up, first.up)) : 0;
  return frames.map((frame) => {
    const angle = (twist + gap) * frame.along;
    return { ...frame, up: turned(frame, [-Math.sin(angle), Math.cos(angle)]) };
  });
}

/** How far along one axis of an outline a point is, from 0 to 1. */
function spanned(outline: readonly Point2[], axis: 0 | 1): (point: Point2) => number {
  const least = outline.reduce((end, point) => Math.min(end, point[axis]), Infinity);
  const most = outline.reduce((end, point) => Math.max(end, point[axis]), -Infinity);
  return (point) => (point[axis] - least) / (most - least);
}
