/** The methods of `Transform` and `GlobalTransform`. Their fields come from the engine's schemas. */
import * as engine from './generated/types.js';
import { Mat4, Quat, Vec3 } from './math.js';
import { type Component, type Part, typeNamed } from './types.js';
import { extend } from './views.js';

/** An angle, and the sine and cosine of half of it. A loop mostly turns every row alike, and each sine is a call out. */
const half = Float64Array.of(0, 0, 1) as Float64Array & Record<0 | 1 | 2, number>;

function halve(angle: number): void {
  // Adding 0 makes -0 the same angle as 0, so what was asked before changes nothing.
  half[0] = angle + 0;
  half[1] = Math.sin(half[0] / 2);
  half[2] = Math.cos(half[0] / 2);
}

const transform = {
  /** Turns it further, about its parent's axes. */
  rotate(this: engine.Transform, turn: Quat): void {
    this.rotation.setTurned(turn.x, turn.y, turn.z, turn.w);
  },
  /** Turns it about its parent's X axis, in radians. */
  rotateX(this: engine.Transform, angle: number): void {
    if (angle !== half[0]) halve(angle);
    this.rotation.setTurned(half[1], 0, 0, half[2]);
  },
  /** Turns it about its parent's Y axis, in radians. */
  rotateY(this: engine.Transform, angle: number): void {
    if (angle !== half[0]) halve(angle);
    this.rotation.setTurned(0, half[1], 0, half[2]);
  },
  /** Turns it about its parent's Z axis, in radians. */
  rotateZ(this: engine.Transform, angle: number): void {
    if (angle !== half[0]) halve(angle);
    this.rotation.setTurned(0, 0, half[1], half[2]);
  },
  /** Turns its -Z towards `target`, keeping +Y up. */
  lookAt(this: engine.Transform, target: Vec3): void {
    const forward = target.sub(this.position);
    if (forward.lengthSquared() > 0) this.rotation = Quat.lookingTo(forward);
  },
  /** A point of its own space, in its parent's. */
  transformPoint(this: engine.Transform, point: Vec3): Vec3 {
    return this.rotation.mulVec3(point.mul(this.scale)).add(this.position);
  },
  /** Its parent's space from its own. */
  toMat4(this: engine.Transform): Mat4 {
    return Mat4.fromScaleRotationTranslation(this.scale, this.rotation, this.position);
  },
  /** Its -Z axis. */
  forward(this: engine.Transform): Vec3 {
    return this.rotation.mulVec3(Vec3.NEG_Z);
  },
  /** Its +X axis. */
  right(this: engine.Transform): Vec3 {
    return this.rotation.mulVec3(Vec3.X);
  },
  /** Its +Y axis. */
  up(this: engine.Transform): Vec3 {
    return this.rotation.mulVec3(Vec3.Y);
  },
};

function column(matrix: readonly number[], at: number): Vec3 {
  return new Vec3(...(matrix.slice(at * 3, at * 3 + 3) as [number, number, number]));
}

const globalTransform = {
  /** Where it is in the world. */
  position(this: engine.GlobalTransform): Vec3 {
    return column(this.matrix, 3);
  },
  /** A point of its own space, in the world. */
  transformPoint(this: engine.GlobalTransform, point: Vec3): Vec3 {
    const { matrix } = this;
    return point.toJSON().reduce((sum, part, axis) => sum.add(column(matrix, axis).mul(part)), column(matrix, 3));
  },
  /** The world from its own space. */
  toMat4(this: engine.GlobalTransform): Mat4 {
    const { matrix } = this;
    return Mat4.fromColsArray([0, 1, 2, 3].flatMap((at) => [...column(matrix, at).toJSON(), at === 3 ? 1 : 0]));
  },
  /** How it is turned in the world. */
  rotation(this: engine.GlobalTransform): Quat {
    const { matrix } = this;
    return Quat.lookingTo(column(matrix, 2).neg(), column(matrix, 1));
  },
  /** Its -Z axis in the world, of unit length. */
  forward(this: engine.GlobalTransform): Vec3 {
    return column(this.matrix, 2).normalize().neg();
  },
  /** Likewise its +X axis. */
  right(this: engine.GlobalTransform): Vec3 {
    return globalTransform.rotation.call(this).mulVec3(Vec3.X);
  },
  /** Likewise its +Y axis. */
  up(this: engine.GlobalTransform): Vec3 {
    return globalTransform.rotation.call(this).mulVec3(Vec3.Y);
  },
};

export type Transform = engine.Transform & typeof transform;
export type GlobalTransform = engine.GlobalTransform & typeof globalTransform;

/** A value of `Transform` at a position, neither turned nor scaled. */
function at(position: Vec3): Part<Transform> & { lookingAt(target: Vec3): Part<Transform> } {
  const part = Transform({ position });
  const lookingAt = (target: Vec3): Part<Transform> => part.with({ rotation: Quat.lookingTo(target.sub(position)) });
  return Object.assign(part, { lookingAt });
}

/** An entity's place, relative to its parent. Right-handed, with +Y up and -Z forward. */
export const Transform: Component<Transform, 'Transform'> & { at: typeof at } = Object.assign(
  typeNamed<Component<Transform, 'Transform'>>('component', engine.Transform.key),
  { at },
);

/** An entity's place in the world, which the engine works out from its `Transform` and its ancestors'. */
export const GlobalTransform: Component<GlobalTransform, 'GlobalTransform'> = typeNamed(
  'component',
  engine.GlobalTransform.key,
);

extend(Transform, transform);
extend(GlobalTransform, globalTransform);
