/** Vectors. Their parts are declared and not defined, so that a view of a column can have these methods too. */

/** A point or a direction in a plane. */
export class Vec2 {
  declare x: number;
  declare y: number;

  static readonly ZERO: Vec2 = Object.freeze(new Vec2(0, 0));
  static readonly ONE: Vec2 = Object.freeze(new Vec2(1, 1));
  static readonly X: Vec2 = Object.freeze(new Vec2(1, 0));
  static readonly Y: Vec2 = Object.freeze(new Vec2(0, 1));

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  /** Of length 1, at this many radians from +X towards +Y. */
  static fromAngle(angle: number): Vec2 {
    return new Vec2(Math.cos(angle), Math.sin(angle));
  }

  set(x: number, y: number): void {
    this.x = x;
    this.y = y;
  }

  clone(): Vec2 {
    return new Vec2(this.x, this.y);
  }

  add(other: Vec2): Vec2 {
    return new Vec2(this.x + other.x, this.y + other.y);
  }

  sub(other: Vec2): Vec2 {
    return new Vec2(this.x - other.x, this.y - other.y);
  }

  mul(by: number | Vec2): Vec2 {
    return typeof by === 'number' ? new Vec2(this.x * by, this.y * by) : new Vec2(this.x * by.x, this.y * by.y);
  }

  div(by: number): Vec2 {
    return new Vec2(this.x / by, this.y / by);
  }

  neg(): Vec2 {
    return new Vec2(-this.x, -this.y);
  }

  min(other: Vec2): Vec2 {
    return new Vec2(Math.min(this.x, other.x), Math.min(this.y, other.y));
  }

  max(other: Vec2): Vec2 {
    return new Vec2(Math.max(this.x, other.x), Math.max(this.y, other.y));
  }

  clamp(least: Vec2, most: Vec2): Vec2 {
    return this.max(least).min(most);
  }

  dot(other: Vec2): number {
    return this.x * other.x + this.y * other.y;
  }

  lengthSquared(): number {
    return this.dot(this);
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  distance(other: Vec2): number {
    return this.sub(other).length();
  }

  /** Of length 1, or zero if it has no direction. */
  normalize(): Vec2 {
    return this.mul(inverse(this.length()));
  }

  /** The same, or shortened to this length. */
  clampLengthMax(most: number): Vec2 {
    return this.length() > most ? this.normalize().mul(most) : this.clone();
  }

  lerp(other: Vec2, share: number): Vec2 {
    return this.add(other.sub(this).mul(share));
  }

  /** At most `distance` nearer to `target`, and never past it. */
  moveTowards(target: Vec2, distance: number): Vec2 {
    return this.distance(target) <= distance ? target.clone() : this.add(target.sub(this).clampLengthMax(distance));
  }

  /** In radians from +X towards +Y, from -π to π. */
  toAngle(): number {
    return Math.atan2(this.y, this.x);
  }

  extend(z: number): Vec3 {
    return new Vec3(this.x, this.y, z);
  }

  toJSON(): [number, number] {
    return [this.x, this.y];
  }
}

/** A point or a direction in space. */
export class Vec3 {
  declare x: number;
  declare y: number;
  declare z: number;

  static readonly ZERO: Vec3 = Object.freeze(new Vec3(0, 0, 0));
  static readonly ONE: Vec3 = Object.freeze(new Vec3(1, 1, 1));
  static readonly X: Vec3 = Object.freeze(new Vec3(1, 0, 0));
  static readonly Y: Vec3 = Object.freeze(new Vec3(0, 1, 0));
  static readonly Z: Vec3 = Object.freeze(new Vec3(0, 0, 1));
  static readonly NEG_Z: Vec3 = Object.freeze(new Vec3(0, 0, -1));

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  set(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  clone(): Vec3 {
    return new Vec3(this.x, this.y, this.z);
  }

  add(other: Vec3): Vec3 {
    return new Vec3(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  sub(other: Vec3): Vec3 {
    return new Vec3(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  mul(by: number | Vec3): Vec3 {
    if (typeof by === 'number') return new Vec3(this.x * by, this.y * by, this.z * by);
    return new Vec3(this.x * by.x, this.y * by.y, this.z * by.z);
  }

  div(by: number): Vec3 {
    return new Vec3(this.x / by, this.y / by, this.z / by);
  }

  neg(): Vec3 {
    return new Vec3(-this.x, -this.y, -this.z);
  }

  min(other: Vec3): Vec3 {
    return new Vec3(Math.min(this.x, other.x), Math.min(this.y, other.y), Math.min(this.z, other.z));
  }

  max(other: Vec3): Vec3 {
    return new Vec3(Math.max(this.x, other.x), Math.max(this.y, other.y), Math.max(this.z, other.z));
  }

  clamp(least: Vec3, most: Vec3): Vec3 {
    return this.max(least).min(most);
  }

  dot(other: Vec3): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  cross({ x, y, z }: Vec3): Vec3 {
    return new Vec3(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x);
  }

  lengthSquared(): number {
    return this.dot(this);
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  distance(other: Vec3): number {
    return this.sub(other).length();
  }

  /** Of length 1, or zero if it has no direction. */
  normalize(): Vec3 {
    return this.mul(inverse(this.length()));
  }

  /** The same, or shortened to this length. */
  clampLengthMax(most: number): Vec3 {
    return this.length() > most ? this.normalize().mul(most) : this.clone();
  }

  lerp(other: Vec3, share: number): Vec3 {
    return this.add(other.sub(this).mul(share));
  }

  /** At most `distance` nearer to `target`, and never past it. */
  moveTowards(target: Vec3, distance: number): Vec3 {
    return this.distance(target) <= distance ? target.clone() : this.add(target.sub(this).clampLengthMax(distance));
  }

  /** In radians, from 0 to π. */
  angleBetween(other: Vec3): number {
    return Math.atan2(this.cross(other).length(), this.dot(other));
  }

  /** Without its `z`. */
  truncate(): Vec2 {
    return new Vec2(this.x, this.y);
  }

  toJSON(): [number, number, number] {
    return [this.x, this.y, this.z];
  }
}

/** Four numbers. */
export class Vec4 {
  declare x: number;
  declare y: number;
  declare z: number;
  declare w: number;

  constructor(x: number, y: number, z: number, w: number) {
    this.set(x, y, z, w);
  }

  set(x: number, y: number, z: number, w: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }

  clone(): Vec4 {
    return this.mul(1);
  }

  add(other: Vec4): Vec4 {
    return new Vec4(this.x + other.x, this.y + other.y, this.z + other.z, this.w + other.w);
  }

  sub(other: Vec4): Vec4 {
    return this.add(other.mul(-1));
  }

  mul(by: number): Vec4 {
    return new Vec4(this.x * by, this.y * by, this.z * by, this.w * by);
  }

  dot(other: Vec4): number {
    return this.x * other.x + this.y * other.y + this.z * other.z + this.w * other.w;
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  /** Of length 1, or zero if it has no direction. */
  normalize(): Vec4 {
    return this.mul(inverse(this.length()));
  }

  lerp(other: Vec4, share: number): Vec4 {
    return this.add(other.sub(this).mul(share));
  }

  toJSON(): [number, number, number, number] {
    return [this.x, this.y, this.z, this.w];
  }
}

function inverse(length: number): number {
  return length > 0 ? 1 / length : 0;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
export const vec2 = (x: number, y: number): Vec2 => new Vec2(x, y);
export const vec3 = (x: number, y: number, z: number): Vec3 => new Vec3(x, y, z);
export const vec4 = (x: number, y: number, z: number, w: number): Vec4 => new Vec4(x, y, z, w);
