// Generated from the engine's schemas and functions. `./x docs` writes it again.
import type { Color, Quat, Vec2, Vec3 } from '../math.js';
import { move } from '../memory.js';
import { type CastFilter, type CastHit, type CastHit2d, type CastShape, type CastShape2d } from '../casts.js';
import { call, type Failure } from '../realm.js';
import { type Entity, floatBytes, type Handle, parse, parsePixels, parseVec2, parseVec3, parseVectors, spell } from '../values.js';
import type { Key } from './types.js';

export const animation = {
  /** Sets a parameter of an entity's `Animator` to a number or a flag. */
  set: (entity: Entity, name: string, value: unknown): void => call('animation.set', entity, name, JSON.stringify(value)),
  /** What a parameter was last set to. */
  get: (entity: Entity, name: string): number | null => call('animation.get', entity, name),
  /** Sets a trigger, which holds until the graph has next advanced. */
  trigger: (entity: Entity, name: string): void => call('animation.trigger', entity, name),
  /** Cross-fades to the start of a state of any layer, whatever the transitions say. */
  play: (entity: Entity, state: string): void => call('animation.play', entity, state),
  /** The state of the first layer. Empty until the graph has started. */
  state: (entity: Entity): string => call('animation.state', entity),
};

export const app = {
  /** Ends the host's loop, and so ends `oriel run`. */
  stop: (): void => call('app.stop'),
  /** Adds a World that runs the script at this path. The first World is called `main`. */
  addWorld: (name: string, path: string): void => call('app.addWorld', name, path),
  /** Starts a World again as a new one, with the script at this path: for the game's own, `src/game.ts`. */
  rebuildWorld: (name: string, path: string): void => call('app.rebuildWorld', name, path),
  /** Stops a World's plugins, and drops it. */
  removeWorld: (name: string): void => call('app.removeWorld', name),
  /** Changes how a World is treated. What is left out stays as it is. */
  setPolicy: (world: string, policy: { drawn?: boolean; paused?: boolean; timeScale?: number }): void => call('app.setPolicy', world, JSON.stringify(policy)),
  /** Chooses whose camera the picture uses. */
  setCameraWorld: (world: string): void => call('app.setCameraWorld', world),
  /** Keeps a snapshot of a World, by default `main`, under a name. It lasts until that World's types change. */
  snapshot: (name: string, world?: string | null): void => call('app.snapshot', name, world),
  /** Returns a World, by default `main`, to the snapshot that was kept under a name. */
  restore: (name: string, world?: string | null): void => call('app.restore', name, world),
  /** Replaces the state of a World, by default `main`, with what `world.save` gave. */
  load: (save: unknown, world?: string | null): void => call('app.load', JSON.stringify(save), world),
};

export const assets = {
  /** The asset with this path under `assets/`, such as `models/Fox.glb`, `builtin:` name, given name or GUID. */
  find: (name: string): Handle => call('assets.find', name),
  /** Asks for an asset and all that it depends on. What the engine's components name is loaded without this. */
  load: (asset: Handle): void => call('assets.load', asset),
  /** Takes back the wish for an asset, and frees all that nothing else wants. */
  release: (asset: Handle): void => call('assets.release', asset),
  /** Fetches an asset again. A load that failed is tried again. */
  invalidate: (asset: Handle): void => call('assets.invalidate', asset),
  /** How far an asset is from being read. */
  state: (asset: Handle): 'not-found' | 'unloaded' | 'released' | 'loading' | 'loaded' | 'stale' | 'failed' => parse(call('assets.state', asset)),
  /** Why an asset's present version did not load. */
  problem: (asset: Handle): Failure | null => parse(call('assets.problem', asset)),
  /** How many of the assets that are wanted have come or failed. */
  progress: (): { done: number; total: number } => parse(call('assets.progress')),
  /** The bytes of a loaded asset of the game's own kind, or null while it is on its way. */
  bytes: (asset: Handle): Uint8Array | null => call('assets.bytes', asset),
  /** Like `bytes`, as UTF-8 text. A cooker that gave a value has stored its JSON. */
  text: (asset: Handle): string | null => call('assets.text', asset),
  /** An asset's name for people. */
  name: (asset: Handle): string | null => call('assets.name', asset),
  /** Changes an asset's name for people. Its GUID and its path stay. */
  rename: (asset: Handle, name: string): void => call('assets.rename', asset, name),
  /** Forgets an asset that code made. Says whether there was one. */
  remove: (asset: Handle): boolean => call('assets.remove', asset),
  /** The rows of the catalog, which lacks what `add` made. */
  list: (): ({ guid: Handle; kind: string; path: string } & Record<string, unknown>)[] => parse(call('assets.list')),
  /** Where an asset came from, and what is known of it. */
  evidence: (asset: Handle): Record<string, unknown> => parse(call('assets.evidence', asset)),
};

export const cameras = {
  /** The pixel of the screen, or of its target, where a camera shows a point of the world. Null behind the eye. */
  project: (camera: Entity, point: Vec3 | readonly [number, number, number]): Vec2 | null => parseVectors(call('cameras.project', camera, spell(point))),
  /** The line of sight through a pixel, such as the pointer's. Null outside the camera's viewport. */
  ray: (camera: Entity, pixel: Vec2 | readonly [number, number]): { origin: Vec3; direction: Vec3 } | null => parseVectors(call('cameras.ray', camera, spell(pixel))),
};

export const commands = {
  /** The handle of an entity that the next `insert` spawns. */
  reserve: (): Entity => call('commands.reserve'),
  /** Queues an insertion. */
  insert: (entity: Entity, bundle: unknown): void => call('commands.insert', entity, JSON.stringify(bundle)),
  /** Queues a removal. */
  remove: (entity: Entity, component: number): void => call('commands.remove', entity, component),
  /** Queues a despawn. */
  despawn: (entity: Entity): void => call('commands.despawn', entity),
};

export const debug = {
  /** A straight line. What is drawn lasts until its schedule next runs; what is drawn in `Startup`, for good. */
  line: (from: Vec3 | readonly [number, number, number], to: Vec3 | readonly [number, number, number], color?: Color | readonly [number, number, number, number] | null): void => call('debug.line', spell(from), spell(to), spell(color)),
  /** A line with a head at `to`. */
  arrow: (from: Vec3 | readonly [number, number, number], to: Vec3 | readonly [number, number, number], color?: Color | readonly [number, number, number, number] | null): void => call('debug.arrow', spell(from), spell(to), spell(color)),
  /** A circle that faces along `normal`. */
  circle: (center: Vec3 | readonly [number, number, number], normal: Vec3 | readonly [number, number, number], radius: number, color?: Color | readonly [number, number, number, number] | null): void => call('debug.circle', spell(center), spell(normal), radius, spell(color)),
  /** A sphere, as three circles. */
  ball: (center: Vec3 | readonly [number, number, number], radius: number, color?: Color | readonly [number, number, number, number] | null): void => call('debug.ball', spell(center), radius, spell(color)),
  /** A box of this whole size. */
  cuboid: (center: Vec3 | readonly [number, number, number], size: Vec3 | readonly [number, number, number], rotation?: Quat | readonly [number, number, number, number] | null, color?: Color | readonly [number, number, number, number] | null): void => call('debug.cuboid', spell(center), spell(size), spell(rotation), spell(color)),
  /** A capsule around the line between two points. */
  capsule: (from: Vec3 | readonly [number, number, number], to: Vec3 | readonly [number, number, number], radius: number, color?: Color | readonly [number, number, number, number] | null): void => call('debug.capsule', spell(from), spell(to), radius, spell(color)),
};

export const direct = {
  /** Spawns at once. */
  spawn: (bundle: unknown): Entity => move('direct.spawn', JSON.stringify(bundle)),
  /** Inserts at once. */
  insert: (entity: Entity, bundle: unknown): void => move('direct.insert', entity, JSON.stringify(bundle)),
  /** Removes at once. */
  remove: (entity: Entity, component: number): void => move('direct.remove', entity, component),
  /** Whether an entity has a component, or the World a resource. */
  holds: (entity: Entity, id: number): boolean => call('direct.holds', entity, id),
  /** Fails unless `holds`. */
  check: (entity: Entity, id: number): void => call('direct.check', entity, id),
  /** Whether a resource was written since this system's last run. */
  changed: (resource: number): boolean => call('direct.changed', resource),
  /** Sends an event. */
  send: (event: number, fields: unknown): void => call('direct.send', event, JSON.stringify(fields)),
  /** The events since this system's last turn. */
  events: (event: number): Record<string, unknown>[] => parse(call('direct.events', event)),
  /** The entities that lost a component since this system's last turn. */
  removed: (component: number): Entity[] => parse(call('direct.removed', component)),
  /** Adds a system to a running World. */
  addSystem: (spec: unknown): void => call('direct.addSystem', JSON.stringify(spec)),
  /** Replaces the function of one of the script's systems. */
  replaceSystem: (spec: unknown): void => call('direct.replaceSystem', JSON.stringify(spec)),
  /** Reports a thrown value. The coded error inside one is reported as itself. */
  report: (message: string, stack: string, coded?: string | null): void => call('direct.report', message, stack, coded),
};

export const features = {
  /** Replaces the `data` of an entity's `RenderFeature`. The numbers cross as bytes, so many are cheap. */
  setData: (entity: Entity, numbers: ArrayLike<number>): void => call('features.setData', entity, floatBytes(numbers)),
  /** Takes the oldest feedback: a feature's buffer as one frame left it, and the ticks that had run by that frame. */
  receive: (): { entity: Entity; frame: number; tick: number; numbers: number[] } | null => parse(call('features.receive')),
};

export const fields = {
  /** The number, stride and fields of the type that a name means. */
  layout: (role: string, name: string): unknown => parse(call('fields.layout', JSON.stringify(role), name)),
  /** A field, in canonical form. */
  read: (entity: Entity, id: number, field: number): unknown => parse(call('fields.read', entity, id, field)),
  /** Checks a value, and writes it to a field. */
  write: (entity: Entity, id: number, field: number, value: unknown): void => call('fields.write', entity, id, field, JSON.stringify(value)),
  /** Writes items of an array field, from `start` on. */
  writeRange: (entity: Entity, id: number, field: string, start: number, items: unknown): void => call('fields.writeRange', entity, id, field, start, JSON.stringify(items)),
  /** One of the numbers of a plain field. */
  readNumber: (entity: Entity, id: number, field: number, part: number): number => call('fields.readNumber', entity, id, field, part),
  /** Writes one of the numbers of a plain field. As in Rust, its range is not checked. */
  writeNumber: (entity: Entity, id: number, field: number, part: number, value: number): void => call('fields.writeNumber', entity, id, field, part, value),
};

export const input = {
  /** Whether a key, or an action such as `'jump'`, is down. An unknown action is reported, and is up. */
  held: (key: Key | Uncapitalize<string>, player?: number | null): boolean => call('input.held', key, player),
  /** Every key that is down. */
  heldKeys: (player?: number | null): Key[] => parse(call('input.heldKeys', player)),
  /** Whether a key or an action went down since this schedule last ran. */
  pressed: (key: Key | Uncapitalize<string>, player?: number | null): boolean => call('input.pressed', key, player),
  /** How many times it did, which is more than once only in a slow frame. */
  presses: (key: Key | Uncapitalize<string>, player?: number | null): number => call('input.presses', key, player),
  /** Whether a key or an action came up since this schedule last ran. */
  released: (key: Key | Uncapitalize<string>, player?: number | null): boolean => call('input.released', key, player),
  /** -1 while only `negative` is down, 1 while only `positive` is, else 0. */
  axis: (negative: Key | Uncapitalize<string>, positive: Key | Uncapitalize<string>, player?: number | null): number => call('input.axis', negative, positive, player),
  /** An axis from `[axes]` in `oriel.toml`, with +Y up or forward. It is a rate, even from the mouse, so multiply it by this schedule's delta. An unknown axis is reported, and is zero. */
  vector: (axis: string, player?: number | null): Vec2 => parseVec2(call('input.vector', axis, player)),
  /** The same, for an axis that has one direction. */
  value: (axis: string, player?: number | null): number => call('input.value', axis, player),
  /** Whether the project has an axis of this name. */
  hasAxis: (axis: string): boolean => call('input.hasAxis', axis),
  /** Where the pointer is, in pixels from the picture's top left. */
  pointer: (player?: number | null): Vec2 => parseVec2(call('input.pointer', player)),
  /** How far the mouse moved since this schedule last ran. */
  motion: (player?: number | null): Vec2 => parseVec2(call('input.motion', player)),
  /** How many notches the wheel turned since this schedule last ran; positive is right and down. */
  wheel: (player?: number | null): Vec2 => parseVec2(call('input.wheel', player)),
  /** What was typed since this schedule last ran, in the player's own layout. */
  text: (player?: number | null): string => call('input.text', player),
  /** The fingers that were lifted since this schedule last ran, and then those that are down. */
  touches: (player?: number | null): { finger: number; start: Vec2; position: Vec2; pressed: boolean; released: boolean }[] => parseVectors(call('input.touches', player)),
  /** Whether the player has a gamepad. */
  hasPad: (player?: number | null): boolean => call('input.hasPad', player),
  /** The left stick, at most 1 long, with +Y up. */
  leftStick: (player?: number | null): Vec2 => parseVec2(call('input.leftStick', player)),
  /** The right stick, likewise. */
  rightStick: (player?: number | null): Vec2 => parseVec2(call('input.rightStick', player)),
  /** How far the left and the right trigger are pulled, from 0 to 1. */
  triggers: (player?: number | null): Vec2 => parseVec2(call('input.triggers', player)),
  /** What the player last used, and so which prompts to show. */
  device: (player?: number | null): 'keyboard' | 'pad' | 'touch' => parse(call('input.device', player)),
  /** Asks to shake a gamepad: its motors from 0 to 1, for at most 5 seconds. The result, with the id that this gives, is in a later update's `rumbles`. */
  rumble: (rumble: { strong?: number; weak?: number; seconds?: number }, player?: number | null): number => call('input.rumble', JSON.stringify(rumble), player),
  /** The answers to `rumble` that came since this schedule last ran. */
  rumbles: (player?: number | null): { id: number; outcome: 'played' | 'unsupported' | 'noPad' }[] => parse(call('input.rumbles', player)),
  /** The picture's width and height in pixels, which the pointer is measured against. */
  viewport: (): Vec2 => parseVec2(call('input.viewport')),
};

export const navigation = {
  /** Whether there is a navigation mesh to ask. */
  isReady: (): boolean => call('navigation.isReady'),
  /** The point of a mesh that is nearest to this one. */
  nearest: (point: Vec3 | readonly [number, number, number]): Vec3 => parseVec3(call('navigation.nearest', spell(point))),
  /** A short way between the ground nearest to two points. If it is not `complete`, it ends as near as can be walked. */
  path: (from: Vec3 | readonly [number, number, number], to: Vec3 | readonly [number, number, number]): { points: Vec3[]; complete: boolean; length: number } => parseVectors(call('navigation.path', spell(from), spell(to))),
  /** How far a straight walk from one point towards another gets before it meets a wall or a drop. */
  walk: (from: Vec3 | readonly [number, number, number], to: Vec3 | readonly [number, number, number]): Vec3 => parseVec3(call('navigation.walk', spell(from), spell(to))),
};

export const net = {
  /** Whether this World decides what happens: it is a room's server, or is played alone. */
  isServer: (): boolean => call('net.isServer'),
  /** False for a game that is played alone, and for every game until `Startup` has run. */
  isInRoom: (): boolean => call('net.isInRoom'),
  /** The number of the player at this machine: 1 when alone, and 0 on a server. */
  player: (): number => call('net.player'),
  /** All who have a seat, in order of number. */
  players: (): { player: number; name: string; connected: boolean }[] => parse(call('net.players')),
  /** False while a client is trying to get back into its room. */
  isConnected: (): boolean => call('net.isConnected'),
  /** The seconds from a client to its server and back, to about a tick. */
  roundTrip: (): number => call('net.roundTrip'),
  /** Sends an event to the other side, or from the server to one player. */
  send: (event: number, fields: unknown, to?: number | null): void => call('net.send', event, JSON.stringify(fields), to),
};

export const packs = {
  /** Adds a pack that is JSON or prepared JavaScript. */
  admit: (name: string, source: string): unknown => parse(call('packs.admit', name, source)),
  /** Runs a pack, and adds what it yields. */
  generate: (pack: string, name: string, parameters: unknown): unknown => parse(call('packs.generate', pack, name, JSON.stringify(parameters))),
  /** Takes a pack or an instance out of the catalog, unless another instance needs it. */
  withdraw: (name: string): void => call('packs.withdraw', name),
  /** Every pack and instance. */
  list: (): unknown => parse(call('packs.list')),
  /** Some packs and instances, or all. */
  export: (names: unknown): Uint8Array => call('packs.export', JSON.stringify(names)),
  /** Adds what `export` gave. */
  restore: (snapshot: Uint8Array): unknown => parse(call('packs.restore', snapshot)),
  /** Adds one asset. */
  add: (name: string, json: string, arrays: Uint8Array): Handle => call('packs.add', name, json, arrays),
};

export const page = {
  /** What the page started the game with, or null. */
  data: (): unknown => parse(call('page.data')),
  /** Takes the oldest message that the page has sent. */
  receive: (): unknown | null => parse(call('page.receive')),
  /** Sends the page a message. Every one arrives, in order. */
  post: (message: unknown): void => call('page.post', JSON.stringify(message)),
  /** Sets a value that the page shows. It may be set in every tick: the page hears only of changes. */
  show: (key: string, value: unknown): void => call('page.show', key, JSON.stringify(value)),
  /** All that `show` has set. */
  shown: (): Record<string, unknown> => parse(call('page.shown')),
};

export const paths = {
  /** How many metres long an entity's `Path` is, in the world. */
  length: (path: Entity): number => call('paths.length', path),
  /** The place in the world that is this many metres along it. `rotation` turns -Z along the path. */
  sample: (path: Entity, distance: number): { position: Vec3; rotation: Quat } => parseVectors(call('paths.sample', path, distance)),
  /** How many metres along it is the place that is nearest to a point. */
  nearest: (path: Entity, point: Vec3 | readonly [number, number, number]): number => call('paths.nearest', path, spell(point)),
};

export const physics = {
  /** The first collider along a ray, within `distance` metres. `direction` may have any length. */
  castRay: (origin: Vec3 | readonly [number, number, number], direction: Vec3 | readonly [number, number, number], distance: number, filter?: CastFilter | null): CastHit | null => parseVectors(call('physics.castRay', spell(origin), spell(direction), distance, JSON.stringify(filter))),
  /** The first collider that a shape meets as it moves from `position`. */
  castShape: (shape: CastShape, position: Vec3 | readonly [number, number, number], direction: Vec3 | readonly [number, number, number], distance: number, filter?: CastFilter | null): CastHit | null => parseVectors(call('physics.castShape', JSON.stringify(shape), spell(position), spell(direction), distance, JSON.stringify(filter))),
  /** The colliders that a shape would overlap at `position`. */
  overlap: (shape: CastShape, position: Vec3 | readonly [number, number, number], filter?: CastFilter | null): Entity[] => parse(call('physics.overlap', JSON.stringify(shape), spell(position), JSON.stringify(filter))),
  /** The colliders that touch, or overlap as sensors, this entity's collider or any of its body's. */
  touching: (entity: Entity): Entity[] => parse(call('physics.touching', entity)),
};

export const physics2d = {
  /** The first collider along a ray, within `distance` metres. `direction` may have any length. */
  castRay: (origin: Vec2 | readonly [number, number], direction: Vec2 | readonly [number, number], distance: number, filter?: CastFilter | null): CastHit2d | null => parseVectors(call('physics2d.castRay', spell(origin), spell(direction), distance, JSON.stringify(filter))),
  /** The first collider that a shape meets as it moves from `position`. */
  castShape: (shape: CastShape2d, position: Vec2 | readonly [number, number], direction: Vec2 | readonly [number, number], distance: number, filter?: CastFilter | null): CastHit2d | null => parseVectors(call('physics2d.castShape', JSON.stringify(shape), spell(position), spell(direction), distance, JSON.stringify(filter))),
  /** The colliders that a shape would overlap at `position`. */
  overlap: (shape: CastShape2d, position: Vec2 | readonly [number, number], filter?: CastFilter | null): Entity[] => parse(call('physics2d.overlap', JSON.stringify(shape), spell(position), JSON.stringify(filter))),
  /** The colliders that touch, or overlap as sensors, this entity's collider or any of its body's. */
  touching: (entity: Entity): Entity[] => parse(call('physics2d.touching', entity)),
};

export const random = {
  /** From 0 up to, but not including, 1. */
  f32: (name: string): number => call('random.f32', name),
  /** From 0 up to, but not including, 1. */
  f64: (name: string): number => call('random.f64', name),
  /** A number between two others. */
  range: (name: string, start: number, end: number): number => call('random.range', name, start, end),
  /** A whole number from 0 up to, but not including, `count`. */
  below: (name: string, count: number): number => call('random.below', name, count),
  /** True with this probability. */
  chance: (name: string, probability: number): boolean => call('random.chance', name, probability),
};

export const realm = {
  /** Prints a line, at the game's innermost place in a stack. */
  log: (level: string, text: string, stack: string): void => call('realm.log', JSON.stringify(level), text, stack),
  /** Draws from the World's stream `Math.random`. Code that runs again on each reload has a stream of its own. */
  random: (): number => call('realm.random'),
  /** The error with this code and detail, as the table of codes words it. */
  error: (code: string, detail: unknown): unknown => parse(call('realm.error', code, JSON.stringify(detail))),
  /** Declares a component, a resource or an event. */
  declare: (spec: unknown): void => call('realm.declare', JSON.stringify(spec)),
};

export const rows = {
  /** The stamp that marks a row as changed, then the place of each run of matching rows. */
  runs: (query: unknown): Uint8Array => call('rows.runs', JSON.stringify(query)),
  /** The place of each run of matching rows, which are to be lent whole. */
  spans: (query: unknown): Uint8Array => call('rows.spans', JSON.stringify(query)),
  /** The place of the next shard for this lane, if one is left. */
  shard: (): Uint8Array | null => call('rows.shard'),
  /** How many rows match. */
  count: (query: unknown): number => call('rows.count', JSON.stringify(query)),
  /** The entities that match. */
  list: (query: unknown): Entity[] => parse(call('rows.list', JSON.stringify(query))),
  /** Whether an entity matches. */
  contains: (query: unknown, entity?: Entity | null): boolean => call('rows.contains', JSON.stringify(query), entity),
  /** The entity of each row of a table, to read. */
  entities: (table: number): Uint8Array => call('rows.entities', table),
  /** A whole column, if the table has it. */
  column: (table: number, component: number): Uint8Array | null => call('rows.column', table, component),
  /** When each row of a column last changed. */
  stamps: (table: number, component: number): Uint8Array => call('rows.stamps', table, component),
  /** Makes sure of some free memory, before spans are lent. */
  makeRoom: (): void => call('rows.makeRoom'),
  /** Part of a column, for the game's own code. To write, all of it is marked as changed. */
  lend: (table: number, start: number, end: number, component: number, write: boolean): Uint8Array => call('rows.lend', table, start, end, component, write),
};

export const scope = {
  /** Adds a system, a kernel or a set. */
  system: (spec: unknown): void => call('scope.system', JSON.stringify(spec)),
  /** Adds a hook. */
  hook: (component: number, adding: boolean, callback: number): void => call('scope.hook', component, adding, callback),
  /** Adds an operation. */
  operation: (spec: unknown, callback: number): void => call('scope.operation', JSON.stringify(spec), callback),
  /** Gives a resource its first value. */
  resource: (resource: number, fields: unknown): void => call('scope.resource', resource, JSON.stringify(fields)),
  /** Makes an entity end with the plugin. */
  own: (entity: Entity): void => call('scope.own', entity),
};

export const scripts = {
  /** Loads a `*.plugin.ts` asset and starts it between ticks, unless it is installed already. */
  install: (script: Handle): void => call('scripts.install', script),
  /** Stops an installed script at the end of this update, and undoes all that it added. */
  dispose: (script: Handle): void => call('scripts.dispose', script),
  /** Whether a script has started and not stopped. */
  isRunning: (script: Handle): boolean => call('scripts.isRunning', script),
};

export const shadows = {
  /** The room for shadow maps, and what each light with `Shadows` asks of it. */
  budget: (): { maps: number; freeMaps: number; texels: number; freeTexels: number; lights: { name: string; maps: number; resolution: number; granted: boolean }[] } => parse(call('shadows.budget')),
  /** Throws `shadow-budget-exceeded` unless such `Shadows` would fit on this light, beside all the others. */
  check: (light: Entity, request: { resolution?: number; cascades?: number }): void => call('shadows.check', light, JSON.stringify(request)),
};

export const sound = {
  /** Plays a clip once, with no entity. With a `position` it comes from there; the other options are as for a `SoundSource`. A clip that is null or does not exist, or a cue that makes no sense, is reported and left out. */
  play: (clip?: Handle | null, options?: { volume?: number; pitch?: number; bus?: string; position?: Vec3 | readonly [number, number, number]; near?: number; far?: number } | null): void => call('sound.play', clip, JSON.stringify(options)),
};

export const storage = {
  /** Asks for a key's value. */
  read: (key: string): void => call('storage.read', key),
  /** Replaces a key's value, such as with `world.save()`. */
  write: (key: string, value: unknown): void => call('storage.write', key, JSON.stringify(value)),
  /** Removes a key's value. */
  remove: (key: string): void => call('storage.remove', key),
  /** Takes the oldest answer. Each request is answered in a later update, in the order asked. */
  receive: (): { key: string; action: 'read' | 'write' | 'remove'; value: unknown; error: { code: string; expected: string; hint: string } | null } | null => parse(call('storage.receive')),
};

export const targets = {
  /** Whether an entity's `RenderTarget` held a picture when this update began. */
  state: (target: Entity): 'drawn' | 'uninitialised' => call('targets.state', target),
  /** Asks for a target's picture, as this update leaves the World. The next update waits for the answer. */
  read: (target: Entity): void => call('targets.read', target),
  /** Takes the oldest answer. */
  receive: (): ReturnType<typeof parsePixels> | null => parsePixels(call('targets.receive')),
};

export const tiles = {
  /** What is in a cell, given as its column and row. `class` and `properties` are those that its atlas gives it. */
  get: (layer: Entity, cell: Vec2 | readonly [number, number]): { frame: number; flipX: boolean; flipY: boolean; flipDiagonal: boolean; class: string; properties: Record<string, unknown> } | null => parse(call('tiles.get', layer, spell(cell))),
  /** Puts a frame in a cell, or with none empties it. */
  set: (layer: Entity, cell: Vec2 | readonly [number, number], frame?: number | null, flips?: { flipX?: boolean; flipY?: boolean; flipDiagonal?: boolean } | null): void => call('tiles.set', layer, spell(cell), frame, JSON.stringify(flips)),
  /** The column and the row of the cell that a point of the world is over. */
  cellAt: (layer: Entity, point: Vec3 | readonly [number, number, number]): Vec2 => parseVec2(call('tiles.cellAt', layer, spell(point))),
  /** The middle of a cell, in the world. */
  centerOf: (layer: Entity, cell: Vec2 | readonly [number, number]): Vec3 => parseVec3(call('tiles.centerOf', layer, spell(cell))),
};

export const window = {
  /** Asks to hide the pointer and hold it, or to let it go. A browser grants it at the player's next click. */
  lockPointer: (locked: boolean): void => call('window.lockPointer', locked),
  /** Asks to fill the screen, or to stop. A browser grants it at the player's next click or key. */
  setFullscreen: (fullscreen: boolean): void => call('window.setFullscreen', fullscreen),
  /** Says whether the player is writing, so that an input method or a phone's keyboard is offered. */
  setTyping: (typing: boolean): void => call('window.setTyping', typing),
  /** Whether the pointer is locked. */
  isPointerLocked: (): boolean => call('window.isPointerLocked'),
  /** Whether it fills the screen. */
  isFullscreen: (): boolean => call('window.isFullscreen'),
  /** Whether it can be seen and has the keyboard. */
  isFocused: (): boolean => call('window.isFocused'),
};

export const world = {
  /** Whether the entity is alive. */
  contains: (entity?: Entity | null): boolean => call('world.contains', entity),
  /** The number of living entities. */
  entityCount: (): number => call('world.entityCount'),
  /** The entity with this `/` path, or the only one whose path ends so. It looks at every named entity. */
  find: (name: string): Entity => call('world.find', name),
  /** The names from an entity's root down to it, joined by `/`. */
  path: (entity: Entity): string => call('world.path', entity),
  /** Whether its own `Visibility`, or else its nearest ancestor's that decides, shows it. */
  isVisible: (entity: Entity): boolean => call('world.isVisible', entity),
  /** The names of an entity's components. */
  componentsOf: (entity: Entity): string[] => parse(call('world.componentsOf', entity)),
  /** Ends an entity and all of its descendants, at once. Inside a loop over a query, use `commands`. */
  despawn: (entity: Entity): void => move('world.despawn', entity),
  /** Runs a schedule of your own. Time does not move. */
  runSchedule: (schedule: string): void => move('world.runSchedule', schedule),
  /** Removes one of this script's systems, until the script is reloaded. */
  removeSystem: (schedule: string, name: string): void => call('world.removeSystem', schedule, name),
  /** The state hash, as 16 hex digits. */
  hash: (): string => move('world.hash'),
  /** The state by name, as JSON that `app.load` takes. */
  save: (): unknown => parse(call('world.save')),
};

/** What the App and its features add to a context. */
export const offered = {
  animation,
  app,
  cameras,
  debug,
  features,
  navigation,
  net,
  paths,
  physics,
  physics2d,
  shadows,
  sound,
  targets,
  tiles,
};
