/** Rotations. */
import { Vec3, Vec4 } from './vectors.js';

/** A rotation, as a quaternion of length 1. Angles are in radians. */
export class Quat {
  declare x: number;
  declare y: number;
  declare z: number;
  declare w: number;

  static readonly IDENTITY: Quat = Object.freeze(new Quat(0, 0, 0, 1));

  constructor(x: number, y: number, z: number, w: number) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }

  static fromAxisAngle(axis: Vec3, angle: number): Quat {
    const { x, y, z } = axis.normalize().mul(Math.sin(angle / 2));
    return new Quat(x, y, z, Math.cos(angle / 2));
  }

  static fromRotationX(angle: number): Quat {
    return Quat.fromAxisAngle(Vec3.X, angle);
  }

  static fromRotationY(angle: number): Quat {
    return Quat.fromAxisAngle(Vec3.Y, angle);
  }

  static fromRotationZ(angle: number): Quat {
    return Quat.fromAxisAngle(Vec3.Z, angle);
  }

  /** Rolls about Z, then pitches about X, then yaws about Y. */
  static fromEuler(yaw: number, pitch: number, roll: number): Quat {
    return Quat.fromRotationY(yaw).mul(Quat.fromRotationX(pitch)).mul(Quat.fromRotationZ(roll));
  }

  /** The rotation that gives X, Y and Z these directions, which are of length 1 and at right angles. */
  static fromAxes(x: Vec3, y: Vec3, z: Vec3): Quat {
    // Each is the answer times four of one of its parts. The one with the largest part rounds least.
    const scaled =
      z.z <= 0
        ? x.x >= y.y
          ? new Quat(1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y)
          : new Quat(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z)
        : x.x + y.y <= 0
          ? new Quat(x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x)
          : new Quat(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z);
    return scaled.normalize();
  }

  /** The rotation that turns -Z along `forward`, with +Y as near to `up` as it can be. */
  static lookingTo(forward: Vec3, up: Vec3 = Vec3.Y): Quat {
    if (forward.lengthSquared() === 0) return Quat.IDENTITY;
    const back = forward.normalize().neg();
    const side = [up.cross(back), Vec3.X.sub(back.mul(back.x)), Vec3.Z].find((axis) => axis.lengthSquared() > 0);
    const right = (side ?? Vec3.X).normalize();
    return Quat.fromAxes(right, back.cross(right), back);
  }

  /** @internal Turns it further, in place, by the quaternion with these parts, and keeps it of length 1. */
  setTurned(x: number, y: number, z: number, w: number): void {
    const { x: ownX, y: ownY, z: ownZ, w: ownW } = this;
    const newX = w * ownX + x * ownW + y * ownZ - z * ownY;
    const newY = w * ownY - x * ownZ + y * ownW + z * ownX;
    const newZ = w * ownZ + x * ownY - y * ownX + z * ownW;
    const newW = w * ownW - x * ownX - y * ownY - z * ownZ;
    const scale = 1 / Math.sqrt(newX * newX + newY * newY + newZ * newZ + newW * newW);
    this.x = newX * scale;
    this.y = newY * scale;
    this.z = newZ * scale;
    this.w = newW * scale;
  }

  clone(): Quat {
    return new Quat(this.x, this.y, this.z, this.w);
  }

  /** `other`, and then this. */
  mul(other: Quat): Quat {
    const product = other.clone();
    product.setTurned(this.x, this.y, this.z, this.w);
    return product;
  }

  /** The vector, turned. */
  mulVec3(vector: Vec3): Vec3 {
    const axis = new Vec3(this.x, this.y, this.z);
    const twice = axis.cross(vector).mul(2);
    return vector.add(twice.mul(this.w)).add(axis.cross(twice));
  }

  inverse(): Quat {
    return new Quat(-this.x, -this.y, -this.z, this.w);
  }

  normalize(): Quat {
    return Quat.IDENTITY.mul(this);
  }

  /** Part of the shorter way to `other`, at a steady speed. */
  slerp(other: Quat, share: number): Quat {
    const [from, given] = [new Vec4(...this.toJSON()), new Vec4(...other.toJSON())];
    const to = from.dot(given) < 0 ? given.mul(-1) : given;
    const angle = Math.acos(Math.min(from.dot(to), 1));
    const weight = (part: number): number => (angle < 1e-6 ? part : Math.sin(part * angle));
    const blend = from.mul(weight(1 - share)).add(to.mul(weight(share)));
    return new Quat(...blend.normalize().toJSON());
  }

  toJSON(): [number, number, number, number] {
    return [this.x, this.y, this.z, this.w];
  }
}
