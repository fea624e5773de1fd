// Triangles in parts, one for each material.
//
// Invariant: a Geometry never changes, every part has normals and UVs, and its triangles face as its normals do.

import { add, cross, dot, type Point2, type Point3, sub, times, unit, vertexOf } from './vectors.js';

export interface Part {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uv0: Float32Array;
  readonly indices: Uint32Array;
  readonly colors?: Float32Array | undefined;
  readonly joints?: Float32Array | undefined;
  readonly weights?: Float32Array | undefined;
  readonly material?: string | undefined;
}

/** Linear RGB or RGBA. */
type Color = readonly [number, number, number, number?];

/** A mesh in the making. Each method returns a new one. */
export class Geometry {
  readonly parts: readonly Part[];

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }

  translate(x: number, y: number, z: number): Geometry {
    return this.#each((part) => ({ positions: mapped(part.positions, (point) => add(point, [x, y, z])) }));
  }

  /** A negative factor mirrors it. */
  scale(x: number, y = x, z = x): Geometry {
    return this.#transform([x, 0, 0], [0, y, 0], [0, 0, z]);
  }

  rotateX(radians: number): Geometry {
    const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
    return this.#transform([1, 0, 0], [0, cos, sin], [0, -sin, cos]);
  }

  rotateY(radians: number): Geometry {
    const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
    return this.#transform([cos, 0, -sin], [0, 1, 0], [sin, 0, cos]);
  }

  rotateZ(radians: number): Geometry {
    const [sin, cos] = [Math.sin(radians), Math.cos(radians)];
    return this.#transform([cos, sin, 0], [-sin, cos, 0], [0, 0, 1]);
  }

  /** Draws it with a material, such as `#material/bark`. */
  withMaterial(material: string): Geometry {
    return this.#each(() => ({ material }));
  }

  /** Gives its vertices a linear colour, which multiplies that of its material. */
  withColor(color: Color | ((position: Point3, normal: Point3) => Color)): Geometry {
    return this.#each(({ positions, normals }) => {
      const colors = new Float32Array((positions.length / 3) * 4);
      for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
        const [red, green, blue, alpha = 1] =
          typeof color === 'function' ? color(vertexOf(positions, vertex), vertexOf(normals, vertex)) : color;
        colors.set([red, green, blue, alpha], vertex * 4);
      }
      return { colors };
    });
  }

  /** Has its vertices follow one of a skin's joints, or those of the four heaviest `[joint, weight]` that `bind` gives. */
  withJoints(bind: number | ((position: Point3) => readonly (readonly [number, number])[])): Geometry {
    return this.#each(({ positions }) => {
      const vertices = positions.length / 3;
      const [joints, weights] = [new Float32Array(vertices * 4), new Float32Array(vertices * 4)];
      for (let vertex = 0; vertex < vertices; vertex++) {
        const pairs = typeof bind === 'function' ? [...bind(vertexOf(positions, vertex))] : [[bind, 1] as const];
        for (const [at, [joint, weight]] of pairs
          .sort((a, b) => b[1] - a[1])
          .slice(0, 4)
          .entries()) {
          joints[vertex * 4 + at] = joint;
          weights[vertex * 4 + at] = weight;
        }
      }
      return { joints, weights };
    });
  }

  /** Moves each vertex to where `move` says. Normals follow, and what was smooth stays smooth. */
  deform(move: (position: Point3) => Point3): Geometry {
    return this.#each((part) => {
      const positions = mapped(part.positions, move);
      // Vertices that only their UVs keep apart share a normal.
      const keys = Array.from({ length: positions.length / 3 }, (_, vertex) =>
        [...vertexOf(part.positions, vertex), ...vertexOf(part.normals, vertex)].map((n) => Math.round(n * 1e5)).join(),
      );
      const sums = new Map<string | undefined, Point3>();
      for (let first = 0; first < part.indices.length; first += 3) {
        const corners = part.indices.subarray(first, first + 3);
        const normal = faceNormal(positions, corners);
        for (const vertex of corners) sums.set(keys[vertex], add(sums.get(keys[vertex]) ?? [0, 0, 0], normal));
      }
      return { positions, normals: mapped(part.normals, (old, vertex) => unit(sums.get(keys[vertex]) ?? old, old)) };
    });
  }

  /** Makes every triangle look flat. */
  faceted(): Geometry {
    return this.#each(({ positions, uv0, colors, joints, weights, indices }) => {
      const picked = (list: Float32Array, width: number) =>
        new Float32Array(indices.length * width).map(
          (_, slot) => list[(indices[Math.floor(slot / width)] ?? 0) * width + (slot % width)] ?? 0,
        );
      const corners = picked(positions, 3);
      const face = (corner: number) => indices.subarray(corner - (corner % 3), corner - (corner % 3) + 3);
      return {
        positions: corners,
        normals: mapped(corners, (_, corner) => unit(faceNormal(positions, face(corner)))),
        uv0: picked(uv0, 2),
        colors: colors && picked(colors, 4),
        joints: joints && picked(joints, 4),
        weights: weights && picked(weights, 4),
        indices: indices.map((_, corner) => corner),
      };
    });
  }

  #each(change: (part: Part) => Partial<Part>): Geometry {
    return new Geometry(this.parts.map((part) => ({ ...part, ...change(part) })));
  }

  /** Takes the axes to `x`, `y` and `z`. */
  #transform(x: Point3, y: Point3, z: Point3): Geometry {
    const through = (a: Point3, b: Point3, c: Point3, by: Point3): Point3 => [
      a[0] * by[0] + b[0] * by[1] + c[0] * by[2],
      a[1] * by[0] + b[1] * by[1] + c[1] * by[2],
      a[2] * by[0] + b[2] * by[1] + c[2] * by[2],
    ];
    const side = dot(cross(x, y), z) < 0 ? -1 : 1;
    // Cofactors are the inverse transpose up to a factor, and exist even for a scale of 0.
    const [a, b, c] = [times(cross(y, z), side), times(cross(z, x), side), times(cross(x, y), side)];
    return this.#each(({ positions, normals, indices }) => ({
      positions: mapped(positions, (point) => through(x, y, z, point)),
      normals: mapped(normals, (normal) => unit(through(a, b, c, normal), normal)),
      indices: side > 0 ? indices : indices.slice().reverse(),
    }));
  }
}

function mapped(list: Float32Array, change: (item: Point3, vertex: number) => Point3): Float32Array {
  const result = new Float32Array(list.length);
  for (let vertex = 0; vertex * 3 < list.length; vertex++)
    result.set(change(vertexOf(list, vertex), vertex), vertex * 3);
  return result;
}

/** Twice as long as the triangle's area. */
function faceNormal(positions: Float32Array, corners: ArrayLike<number>): Point3 {
  const first = vertexOf(positions, corners[0] ?? 0);
  return cross(sub(vertexOf(positions, corners[1] ?? 0), first), sub(vertexOf(positions, corners[2] ?? 0), first));
}

/** Joins geometries into one, with a part for each material. */
export function merge(...geometries: readonly (Geometry | readonly Geometry[])[]): Geometry {
  const byMaterial = new Map<string | undefined, Part[]>();
  for (const part of geometries.flat().flatMap((geometry) => geometry.parts)) {
    if (!byMaterial.has(part.material)) byMaterial.set(part.material, []);
    byMaterial.get(part.material)?.push(part);
  }
  return new Geometry(Array.from(byMaterial.values(), joined));
}

function joined(parts: readonly Part[]): Part {
  const vertices = parts.reduce((sum, part) => sum + part.positions.length / 3, 0);
  const bound = () => (parts.some((part) => part.joints) ? new Float32Array(vertices * 4) : undefined);
  const whole = {
    positions: new Float32Array(vertices * 3),
    normals: new Float32Array(vertices * 3),
    uv0: new Float32Array(vertices * 2),
    indices: new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0)),
    colors: parts.some((part) => part.colors) ? new Float32Array(vertices * 4).fill(1) : undefined,
    joints: bound(),
    weights: bound(),
    material: parts[0]?.material,
  };
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    whole.positions.set(part.positions, vertex * 3);
    whole.normals.set(part.normals, vertex * 3);
    whole.uv0.set(part.uv0, vertex * 2);
    whole.colors?.set(part.colors ?? [], vertex * 4);
    whole.joints?.set(part.joints ?? [], vertex * 4);
    whole.weights?.set(part.weights ?? [], vertex * 4);
    for (const index of part.indices) whole.indices[corner++] = index + vertex;
    vertex += part.positions.length / 3;
  }
  return whole;
}

/** Position, normal and UV. */
export type Vertex = readonly [Point3, Point3, Point2];

/** Triangles among `count` vertices. Those that have two corners in one place, as at a pole, are left out. */
export function triangles(count: number, vertex: (index: number) => Vertex, corners: ArrayLike<number>): Geometry {
  const [positions, normals, uv0] = [
    new Float32Array(count * 3),
    new Float32Array(count * 3),
    new Float32Array(count * 2),
  ];
  for (let index = 0; index < count; index++) {
    const [position, normal, uv] = vertex(index);
    positions.set(position, index * 3);
    normals.set(normal, index * 3);
    uv0.set(uv, index * 2);
  }
  const same = (a: number, b: number) =>
    positions[a * 3] === positions[b * 3] &&
    positions[a * 3 + 1] === positions[b * 3 + 1] &&
    positions[a * 3 + 2] === positions[b * 3 + 2];
  const indices = new Uint32Array(corners.length);
  let end = 0;
  for (let first = 0; first < corners.length; first += 3) {
    const [a, b, c] = [corners[first] ?? 0, corners[first + 1] ?? 0, corners[first + 2] ?? 0];
    if (same(a, b) || same(b, c) || same(c, a)) continue;
    indices.set([a, b, c], end);
    end += 3;
  }
  return new Geometry([{ positions, normals, uv0, indices: indices.subarray(0, end) }]);
}

/** A sheet of `columns` by `rows` cells. From its front, columns run to the right and rows down. */
export function sheet(columns: number, rows: number, vertex: (column: number, row: number) => Vertex): Geometry {
  const [pitch, corners] = [columns + 1, new Uint32Array(columns * rows * 6)];
  for (let cell = 0; cell < columns * rows; cell++) {
    const top = cell + Math.floor(cell / columns);
    corners.set([top, top + pitch, top + 1, top + 1, top + pitch, top + pitch + 1], cell * 6);
  }
  return triangles(pitch * (rows + 1), (index) => vertex(index % pitch, Math.floor(index / pitch)), corners);
}
