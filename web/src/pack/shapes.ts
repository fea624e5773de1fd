// Primitives, lathed shapes and height fields. A primitive is centred, with its axis along Y.

import { type Geometry, merge, sheet } from './geometry.js';
import { area, CREASE, stations } from './outline.js';
import { add, at, count, cross, distinct, type Point2, type Point3, times, unit } from './vectors.js';

/** Each face has the whole UV square. */
export function box(width = 1, height = width, depth = width): Geometry {
  const face = (normal: Point3, right: Point3) =>
    sheet(1, 1, (u, v) => {
      const across = add(times(right, u - 0.5), times(cross(normal, right), 0.5 - v));
      return [add(times(normal, 0.5), across), normal, [u, v]];
    });
  const pair = (normal: Point3, right: Point3) => [face(normal, right), face(times(normal, -1), times(right, -1))];
  const faces = [pair([1, 0, 0], [0, 0, -1]), pair([0, 1, 0], [1, 0, 0]), pair([0, 0, 1], [1, 0, 0])];
  return merge(...faces).scale(width, height, depth);
}

/** Level ground, which faces +Y. */
export function plane(width = 1, depth = width): Geometry {
  return heightField(() => 0, { width, depth, columns: 1, rows: 1 });
}

export function sphere(radius = 0.5, segments = 32): Geometry {
  return capsule(radius, 0, segments);
}

/** `height` includes its two round ends. */
export function capsule(radius = 0.25, height = 1, segments = 32): Geometry {
  const [steps, half] = [Math.ceil(count('segments', segments, 3) / 4), Math.max(height / 2 - radius, 0)];
  const top = Array.from({ length: steps + 1 }, (_, step): Point2 => {
    const angle = (step / steps) * (Math.PI / 2);
    return [Math.sin(angle) * radius, Math.cos(angle) * radius + half];
  });
  return lathe([...top, ...top.map(([x, y]): Point2 => [x, -y]).reverse()], { segments, crease: Math.PI });
}

export function cylinder(radius = 0.5, height = 1, segments = 32): Geometry {
  const half = height / 2;
  return lathe(
    [
      [0, -half],
      [radius, -half],
      [radius, half],
      [0, half],
    ],
    { segments },
  );
}

/** Its tip is up. */
export function cone(radius = 0.5, height = 1, segments = 32): Geometry {
  return lathe(
    [
      [0, -height / 2],
      [radius, -height / 2],
      [0, height / 2],
    ],
    { segments },
  );
}

/** `radius` is to the middle of its tube. */
export function torus(radius = 0.375, tubeRadius = 0.125, segments = 32): Geometry {
  const steps = Math.max(Math.ceil(count('segments', segments, 3) / 2), 3);
  const ring = Array.from({ length: steps }, (_, step): Point2 => {
    const angle = (step / steps) * Math.PI * 2;
    return [radius - Math.cos(angle) * tubeRadius, -Math.sin(angle) * tubeRadius];
  });
  return lathe(ring, { segments, closed: true, crease: Math.PI });
}

export interface LatheOptions {
  /** How many steps go round. 32 by default. */
  readonly segments?: number;
  /** Whether the last point joins the first. */
  readonly closed?: boolean;
  /** Corners that turn more than this many radians are sharp. A tenth of a turn by default. */
  readonly crease?: number;
}

/** Turns a profile of `[radius, y]` points about Y, facing outwards. An end at radius 0 closes it. */
export function lathe(profile: readonly Point2[], options: LatheOptions = {}): Geometry {
  const { segments = 32, closed = false, crease = CREASE } = options;
  const points = distinct('profile', profile, closed, closed ? 3 : 2);
  if (points.some(([radius]) => radius < -1e-9)) throw new RangeError('`profile` has a radius that is negative');
  if (area(closed ? [...points, at(points, 0)] : points) < 0) points.reverse();
  const rows = stations(points, closed, crease).reverse();
  const spokes = Array.from({ length: count('segments', segments, 3) }, (_, step): Point2 => {
    const angle = (step / segments) * Math.PI * 2;
    return [-Math.sin(angle), -Math.cos(angle)];
  });
  return sheet(segments, rows.length - 1, (column, row) => {
    const [{ point, normal, along }, [x, z]] = [at(rows, row), at(spokes, column)];
    const radius = point[0] < 1e-9 ? 0 : point[0];
    // A profile that meets the axis gently is round there, not pointed.
    const round = radius === 0 && Math.abs(normal[1]) >= Math.cos(Math.min(crease / 2, Math.PI / 4));
    const [out, up] = round ? [0, Math.sign(normal[1])] : normal;
    return [
      [x * radius, point[1], z * radius],
      [x * out, up, z * out],
      [column / segments, 1 - along],
    ];
  });
}

export interface HeightFieldOptions {
  /** Along X, in metres. 1 by default. */
  readonly width?: number;
  /** Along Z. By default, its width. */
  readonly depth?: number;
  /** How many cells lie along X. 32 by default. */
  readonly columns?: number;
  /** How many lie along Z. By default, as many. */
  readonly rows?: number;
}

/** Ground whose height is a function of X and Z, or is listed for each corner of a cell, row by row from -Z. */
export function heightField(
  height: ((x: number, z: number) => number) | ArrayLike<number>,
  options: HeightFieldOptions = {},
): Geometry {
  const { width = 1, depth = width, columns = 32, rows = columns } = options;
  const pitch = count('columns', columns, 1) + 1;
  const corners = pitch * (count('rows', rows, 1) + 1);
  const place = (column: number, row: number): Point2 => [(column / columns - 0.5) * width, (row / rows - 0.5) * depth];
  const heights =
    typeof height === 'function'
      ? new Float64Array(corners).map((_, index) => height(...place(index % pitch, Math.floor(index / pitch))))
      : height;
  if (heights.length !== corners) {
    throw new RangeError(`${columns} by ${rows} cells take ${corners} heights, but there are ${heights.length}`);
  }
  const y = (column: number, row: number) => heights[row * pitch + column] ?? 0;
  return sheet(columns, rows, (column, row) => {
    const [west, east] = [Math.max(column - 1, 0), Math.min(column + 1, columns)];
    const [north, south] = [Math.max(row - 1, 0), Math.min(row + 1, rows)];
    const slopeX = ((y(east, row) - y(west, row)) * columns) / ((east - west) * width);
    const slopeZ = ((y(column, south) - y(column, north)) * rows) / ((south - north) * depth);
    const [x, z] = place(column, row);
    return [[x, y(column, row), z], unit([-slopeX, 1, -slopeZ]), [column / columns, row / rows]];
  });
}
