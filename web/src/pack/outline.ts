// Flat outlines: their normals, and the triangles that fill them.
//
// Invariant: going along an outline, its inside is to the left. So a hole runs clockwise.

import { add, at, distinct, dot, length, type Point2, type Point3, sub, unit } from './vectors.js';

/** Corners that turn more than this many radians are sharp. */
export const CREASE = Math.PI / 5;

/** A point of an outline, with its outward normal and how far along it is, from 0 to 1. */
export interface Station {
  readonly point: Point2;
  readonly normal: Point3;
  readonly along: number;
}

/** Each point of an outline, twice where it is sharp. A closed one ends with its first again. */
export function stations(points: readonly Point2[], closed: boolean, crease: number): Station[] {
  const edges = points.slice(0, closed ? undefined : -1).map((from, index) => {
    const [x, y] = sub([...at(points, index + 1), 0], [...from, 0]);
    return { normal: unit([y, -x, 0]), length: length([x, y, 0]) };
  });
  const total = edges.reduce((sum, edge) => sum + edge.length, 0);
  const result: Station[] = [];
  let travelled = 0;
  for (let index = 0; index <= edges.length; index++) {
    const [before, after] = [at(edges, index - 1).normal, at(edges, index).normal];
    const [first, last] = [index === 0, index === edges.length];
    const smooth = dot(before, after) >= Math.cos(crease) && (closed || !(first || last));
    const normals = smooth ? [unit(add(before, after), after)] : [before, after].slice(first ? 1 : 0, last ? 1 : 2);
    for (const normal of normals) result.push({ point: at(points, index), normal, along: travelled / total });
    travelled += at(edges, index).length;
  }
  return result;
}

/** The area between some points and the Y axis. It is positive if they rise, or go round counter-clockwise. */
export function area(points: readonly Point2[]): number {
  return (
    points.slice(1).reduce((sum, [x, y], index) => sum + (x + at(points, index)[0]) * (y - at(points, index)[1]), 0) / 2
  );
}

/** An outline and then its holes, each turned the right way round. */
export function rings(outline: readonly Point2[], holes: readonly (readonly Point2[])[]): Point2[][] {
  return [outline, ...holes].map((given, index) => {
    const ring = distinct(index === 0 ? 'outline' : 'holes', given, true, 3);
    return area([...ring, at(ring, 0)]) > 0 === (index === 0) ? ring : ring.reverse();
  });
}

/** Positive if `c` is to the left of the line from `a` to `b`. */
const turn = (a: Point2, b: Point2, c: Point2) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
const same = (a: Point2, b: Point2) => a[0] === b[0] && a[1] === b[1];

/** Whether the segment from `a` to `b` passes through an edge of some rings, or with `grazing`, through a corner. */
function crosses(a: Point2, b: Point2, all: readonly (readonly Point2[])[], grazing: boolean): boolean {
  const hits = (c: Point2, d: Point2) => {
    const sides = turn(a, b, c) * turn(a, b, d);
    return (sides < 0 || (grazing && sides === 0)) && turn(c, d, a) * turn(c, d, b) < 0;
  };
  return all.some((ring) => ring.some((corner, index) => hits(corner, at(ring, index + 1))));
}

/** Whether a line from a ring's corner to `target` starts off inside. */
function opensTo(ring: readonly Point2[], index: number, target: Point2): boolean {
  const [before, corner, after] = [at(ring, index - 1), at(ring, index), at(ring, index + 1)];
  const [left, right] = [turn(before, corner, target) > 0, turn(corner, after, target) > 0];
  return turn(before, corner, after) > 0 ? left && right : left || right;
}

/** One ring that takes in each hole, along a cut from the hole's rightmost corner to the nearest that it can see. */
function withoutHoles(all: readonly Point2[][]): Point2[] {
  const rightmost = (ring: readonly Point2[]) => ring.reduce((best, point) => (point[0] > best[0] ? point : best));
  const holes = all.slice(1).sort((a, b) => rightmost(b)[0] - rightmost(a)[0]);
  return holes.reduce(
    (ring, hole) => {
      const from = rightmost(hole);
      const far = (index: number) => length(sub([...at(ring, index), 0], [...from, 0]));
      const sees = (index: number) =>
        opensTo(ring, index, from) && !crosses(from, at(ring, index), [ring, ...holes], true);
      const to = [...ring.keys()].sort((a, b) => far(a) - far(b)).find(sees);
      if (to === undefined) throw new RangeError('a hole lies outside its outline');
      const start = hole.indexOf(from);
      return [...ring.slice(0, to + 1), ...hole.slice(start), ...hole.slice(0, start + 1), ...ring.slice(to)];
    },
    [...at(all, 0)],
  );
}

/** The corners of counter-clockwise triangles that fill an outline, but not its holes. */
export function fill(all: readonly Point2[][]): Point2[] {
  if (all.some((ring) => ring.some((corner, index) => crosses(corner, at(ring, index + 1), all, false)))) {
    throw new RangeError('an outline crosses itself or a hole');
  }
  const [ring, corners] = [withoutHoles(all), [] as Point2[]];
  for (let index = 0, tried = 0; ring.length >= 3; index %= ring.length) {
    const [a, b, c] = [at(ring, index - 1), at(ring, index), at(ring, index + 1)];
    const inside = (point: Point2) =>
      turn(a, b, point) >= 0 &&
      turn(b, c, point) >= 0 &&
      turn(c, a, point) >= 0 &&
      ![a, b, c].some((it) => same(it, point));
    const isEar = turn(a, b, c) > 0 && !ring.some(inside);
    // When no corner can be cut off, what is left should have no area.
    if (isEar || (tried >= ring.length && Math.abs(turn(a, b, c)) < 1e-12)) {
      if (isEar) corners.push(a, b, c);
      ring.splice(index, 1);
      tried = 0;
    } else if (tried++ > ring.length * 2) {
      throw new RangeError('an outline crosses itself or a hole');
    } else {
      index++;
    }
  }
  return corners;
}
