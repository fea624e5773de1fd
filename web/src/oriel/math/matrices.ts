/** Matrices. */
import { Quat } from './quat.js';
import { Vec3, Vec4 } from './vectors.js';

type Three = [number, number, number];
type Four = [number, number, number, number];

function frozen<Matrix extends object>(matrix: Matrix): Matrix {
  for (const column of Object.values(matrix)) Object.freeze(column);
  return Object.freeze(matrix);
}

/** A 3×3 matrix. A field holds one as an array of 9 numbers, column by column: `[...matrix]`. */
export class Mat3 {
  static readonly IDENTITY: Mat3 = frozen(new Mat3(Vec3.X, Vec3.Y, Vec3.Z));

  declare xAxis: Vec3;
  declare yAxis: Vec3;
  declare zAxis: Vec3;

  constructor(xAxis: Vec3, yAxis: Vec3, zAxis: Vec3) {
    [this.xAxis, this.yAxis, this.zAxis] = [xAxis.clone(), yAxis.clone(), zAxis.clone()];
  }

  static fromColsArray(parts: readonly number[]): Mat3 {
    const column = (at: number): Vec3 => new Vec3(...(parts.slice(at, at + 3) as Three));
    return new Mat3(column(0), column(3), column(6));
  }

  static fromQuat(rotation: Quat): Mat3 {
    return new Mat3(rotation.mulVec3(Vec3.X), rotation.mulVec3(Vec3.Y), rotation.mulVec3(Vec3.Z));
  }

  /** `other`, and then this. */
  mul(other: Mat3): Mat3 {
    return new Mat3(this.mulVec3(other.xAxis), this.mulVec3(other.yAxis), this.mulVec3(other.zAxis));
  }

  mulVec3({ x, y, z }: Vec3): Vec3 {
    return this.xAxis.mul(x).add(this.yAxis.mul(y)).add(this.zAxis.mul(z));
  }

  transpose(): Mat3 {
    return Mat3.fromColsArray(transposed(this.toJSON(), 3));
  }

  determinant(): number {
    return this.xAxis.dot(this.yAxis.cross(this.zAxis));
  }

  /** Not finite if the determinant is 0. */
  inverse(): Mat3 {
    const [{ xAxis: x, yAxis: y, zAxis: z }, size] = [this, this.determinant()];
    return new Mat3(y.cross(z).div(size), z.cross(x).div(size), x.cross(y).div(size)).transpose();
  }

  toJSON(): number[] {
    return [this.xAxis, this.yAxis, this.zAxis].flatMap((column) => column.toJSON());
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toJSON().values();
  }
}

/** A 4×4 matrix. A field holds one as an array of 16 numbers, column by column: `[...matrix]`. */
export class Mat4 {
  static readonly IDENTITY: Mat4 = frozen(Mat4.fromColsArray([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]));

  declare xAxis: Vec4;
  declare yAxis: Vec4;
  declare zAxis: Vec4;
  declare wAxis: Vec4;

  constructor(xAxis: Vec4, yAxis: Vec4, zAxis: Vec4, wAxis: Vec4) {
    [this.xAxis, this.yAxis, this.zAxis, this.wAxis] = [xAxis.clone(), yAxis.clone(), zAxis.clone(), wAxis.clone()];
  }

  static fromColsArray(parts: readonly number[]): Mat4 {
    const column = (at: number): Vec4 => new Vec4(...(parts.slice(at, at + 4) as Four));
    return new Mat4(column(0), column(4), column(8), column(12));
  }

  /** Scales, then turns, then moves. */
  static fromScaleRotationTranslation(scale: Vec3, rotation: Quat, translation: Vec3): Mat4 {
    const { xAxis, yAxis, zAxis } = Mat3.fromQuat(rotation);
    const [x, y, z] = [xAxis.mul(scale.x), yAxis.mul(scale.y), zAxis.mul(scale.z)];
    return new Mat4(extended(x, 0), extended(y, 0), extended(z, 0), extended(translation, 1));
  }

  /** The reverse, for one with no shear or perspective. A mirroring is given as a negative scale along X. */
  toScaleRotationTranslation(): [scale: Vec3, rotation: Quat, translation: Vec3] {
    const [x, y, z] = [truncated(this.xAxis), truncated(this.yAxis), truncated(this.zAxis)];
    const scale = new Vec3(x.length() * (this.determinant() < 0 ? -1 : 1), y.length(), z.length());
    return [scale, Quat.fromAxes(x.div(scale.x), y.div(scale.y), z.div(scale.z)), truncated(this.wAxis)];
  }

  /** `other`, and then this. */
  mul({ xAxis, yAxis, zAxis, wAxis }: Mat4): Mat4 {
    return new Mat4(this.mulVec4(xAxis), this.mulVec4(yAxis), this.mulVec4(zAxis), this.mulVec4(wAxis));
  }

  mulVec4({ x, y, z, w }: Vec4): Vec4 {
    return this.xAxis.mul(x).add(this.yAxis.mul(y)).add(this.zAxis.mul(z)).add(this.wAxis.mul(w));
  }

  transformPoint3(point: Vec3): Vec3 {
    return truncated(this.mulVec4(extended(point, 1)));
  }

  /** Leaves out the translation. */
  transformVector3(vector: Vec3): Vec3 {
    return truncated(this.mulVec4(extended(vector, 0)));
  }

  /** With the division of a perspective. */
  projectPoint3(point: Vec3): Vec3 {
    const projected = this.mulVec4(extended(point, 1));
    return truncated(projected).div(projected.w);
  }

  transpose(): Mat4 {
    return Mat4.fromColsArray(transposed(this.toJSON(), 4));
  }

  determinant(): number {
    const parts = this.toJSON();
    return parts.slice(0, 4).reduce((sum, part, at) => sum + part * cofactor(parts, at), 0);
  }

  /** Not finite if the determinant is 0. */
  inverse(): Mat4 {
    const [parts, size] = [this.toJSON(), this.determinant()];
    return Mat4.fromColsArray(parts.map((_, at) => cofactor(parts, at) / size)).transpose();
  }

  toJSON(): number[] {
    return [this.xAxis, this.yAxis, this.zAxis, this.wAxis].flatMap((column) => column.toJSON());
  }

  [Symbol.iterator](): Iterator<number> {
    return this.toJSON().values();
  }
}

function extended({ x, y, z }: Vec3, w: number): Vec4 {
  return new Vec4(x, y, z, w);
}

function truncated({ x, y, z }: Vec4): Vec3 {
  return new Vec3(x, y, z);
}

function transposed(parts: readonly number[], side: number): number[] {
  return parts.map((_, at) => parts[(at % side) * side + Math.floor(at / side)] as number);
}

function cofactor(parts: readonly number[], at: number): number {
  const minor = parts.filter((_, other) => other % 4 !== at % 4 && other >> 2 !== at >> 2);
  return Mat3.fromColsArray(minor).determinant() * ((at + (at >> 2)) % 2 ? -1 : 1);
}
