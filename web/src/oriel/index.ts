/** The `oriel` module: all that a game imports. What it offers keeps working. */
import './entries.js';

export type { CastFilter, CastHit, CastHit2d, CastShape, CastShape2d } from './casts.js';
export type { Context, KernelContext, Stream } from './context.js';
export * from './generated/types.js';
export { Color, clamp, Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4 } from './math.js';
export type { NumberArray } from './memory.js';
export type { NewAsset, PackData, PackEntry } from './packs.js';
export type { Query, Row, Terms } from './query.js';
export { type Failure, OrielError } from './realm.js';
export type { Scope } from './scope.js';
export { type Plugin, type Service, service } from './services.js';
export type { Span } from './span.js';
export { During, inState, onEnter, onExit, type State, state } from './states.js';
export type { Condition, Kernel, Order, Schedule, SystemContext } from './systems.js';
export { First, FixedSteps, FixedUpdate, Last, Startup, Update } from './systems.js';
export { GlobalTransform, Transform } from './transform.js';
export type { Bundle, Component, Event, Field, Resource } from './types.js';
export { component, componentNamed, event, eventNamed, resource, resourceNamed } from './types.js';
export type { Entity, Handle, TargetPixels } from './values.js';
export type { Commands, World } from './world.js';
