/** What the casts of `physics` and `physics2d` take and give. */
import type { Collider } from './generated/types.js';
import type { Quat, Vec2, Vec3 } from './math.js';
import type { Entity } from './values.js';

/** Which colliders a cast or an overlap can find. */
export interface CastFilter {
  /** Only those on one of these layers. By default, any. */
  readonly mask?: number;
  /** Not this entity's collider, nor any of its body's. */
  readonly ignore?: Entity | null;
  /** Whether sensors count. By default they do not. */
  readonly sensors?: boolean;
  /** Whether dynamic bodies and characters count. By default they do. */
  readonly dynamic?: boolean;
}

interface Hit<Vector> {
  /** The collider's entity. */
  readonly entity: Entity;
  /** How far the ray or shape went, in metres: 0 if it began inside. */
  readonly distance: number;
  /** Where it touched. */
  readonly point: Vector;
  /** Out of the collider there. */
  readonly normal: Vector;
}

/** The fields of a collider that give its form. */
interface Form<Vector, Turn> {
  readonly shape?: Collider['shape'];
  readonly size?: Vector;
  readonly radius?: number;
  readonly height?: number;
  readonly points?: readonly Vector[];
  readonly offset?: Vector;
  readonly rotation?: Turn;
}

export type CastHit = Hit<Vec3>;
export type CastHit2d = Hit<Vec2>;
export type CastShape = Form<
  Vec3 | readonly [number, number, number],
  Quat | readonly [number, number, number, number]
>;
export type CastShape2d = Form<Vec2 | readonly [number, number], number>;
