/** The World, and commands to it. Invariant: neither holds state; the engine knows what the running call may reach. */
import * as engine from './generated/functions.js';
import { whenFree } from './memory.js';
import { checkOptions, describeTerms, Query, type QueryOf, TERM_LISTS, type Terms } from './query.js';
import { type AddSystem, systemAdder } from './systems.js';
import {
  type AnyComponent,
  type Bundle,
  type Event,
  encodeBundle,
  encodeFields,
  type Given,
  idOf,
  layoutOf,
  NO_ENTITY,
  type Resource,
  type Type,
} from './types.js';
import { type Entity, encode } from './values.js';
import { viewOf } from './views.js';

/** A component, or its name. */
type Named<T> = Type<T, 'component'> | string;
type Unknown = Record<string, unknown>;

function view<T>(entity: Entity, type: Type | string, role: 'component' | 'resource', writable: boolean): T {
  const layout = layoutOf(type, role);
  engine.direct.check(entity, layout.id);
  return viewOf(layout, entity, writable);
}

/** By their terms, so that the code of their rows is written once. */
const queries = new Map<string, unknown>();

/** Changes made here happen at once. */
export const world = Object.freeze({
  ...engine.world,

  /** Makes an entity. What its components require is added with its defaults. */
  spawn: (...bundle: Bundle[]): Entity => engine.direct.spawn(encodeBundle(bundle)),

  /** Gives an entity these components, replacing those that it has. */
  insert: (entity: Entity, ...bundle: Bundle[]): void => engine.direct.insert(entity, encodeBundle(bundle)),

  /** Takes a component from an entity, if it has one. */
  remove: (entity: Entity, component: Named<unknown>): void => engine.direct.remove(entity, idOf(component)),

  /** Whether the entity is alive and has this component. */
  has: (entity: Entity | null, component: Named<unknown>): boolean =>
    engine.direct.holds(entity ?? NO_ENTITY, idOf(component)),

  /** An entity's component, to read. The view follows the entity, and may be kept. */
  get: <T = Unknown>(entity: Entity, component: Named<T>): Readonly<T> => view(entity, component, 'component', false),

  /** Like `get`, where having none is an ordinary case. */
  tryGet: <T = Unknown>(entity: Entity | null, component: Named<T>): Readonly<T> | undefined =>
    entity !== null && world.has(entity, component) ? world.get(entity, component) : undefined,

  /** An entity's component, to write. Each write marks it as changed. */
  mut: <T = Unknown>(entity: Entity, component: Named<T>): T => view(entity, component, 'component', true),

  /** Writes items of an array field, from `start` on. They must lie within its present length. */
  setRange<T>(entity: Entity, component: Named<T>, field: keyof T & string, start: number, items: Iterable<unknown>) {
    const { id, fields } = layoutOf(component);
    const type = fields.find(({ name }) => name === field)?.type ?? 'string';
    engine.fields.writeRange(entity, id, field, start, encode(type, items));
  },

  /** A resource, to read or write. */
  resource: <T = Unknown>(resource: Resource<T> | string): T => view(NO_ENTITY, resource, 'resource', true),

  /** Sends an event. Systems that run later receive it. */
  send<T>(event: Event<T>, fields?: Given<T>): void {
    const layout = layoutOf(event, 'event');
    const encoded = encodeFields(layout, fields);
    whenFree(() => engine.direct.send(layout.id, encoded));
  },

  /** A query outside any system's own. To it, every row is newly added. */
  query<const T extends Terms>(terms: T): QueryOf<T> {
    checkOptions(terms, TERM_LISTS);
    const described = describeTerms(terms);
    const key = JSON.stringify(described);
    if (!queries.has(key)) queries.set(key, new Query(terms, () => described));
    return queries.get(key) as QueryOf<T>;
  },

  /** Adds a system, from its schedule's next run on. It ends with this version of the script. */
  addSystem: systemAdder(engine.direct.addSystem) as AddSystem,

  /** Puts a function in the place of one of this script's systems, whose order and unread changes it keeps. */
  replaceSystem: systemAdder(engine.direct.replaceSystem) as AddSystem,

  /** Records a failure that does not stop the game. */
  report(error: Error): void {
    engine.direct.report(String(error), error.stack ?? '', Reflect.get(Object(error), 'orielJson'));
  },
});

export type World = typeof world;

/** Changes that are applied, in order, when the system ends. If one would fail, none is, and that is reported. */
export const commands = Object.freeze({
  /** Spawns an entity. Later commands can use its handle. */
  spawn(...bundle: Bundle[]): Entity {
    const parts = encodeBundle(bundle);
    const entity = engine.commands.reserve();
    whenFree(() => engine.commands.insert(entity, parts));
    return entity;
  },

  /** Gives an entity these components, replacing those that it has. */
  insert(entity: Entity, ...bundle: Bundle[]): void {
    const parts = encodeBundle(bundle);
    whenFree(() => engine.commands.insert(entity, parts));
  },

  /** Takes a component from an entity, if it has one. */
  remove(entity: Entity, component: AnyComponent | string): void {
    const id = idOf(component);
    whenFree(() => engine.commands.remove(entity, id));
  },

  /** Ends an entity and its descendants. It may be one that this system has ended already. */
  despawn(entity: Entity): void {
    whenFree(() => engine.commands.despawn(entity));
  },
});

export type Commands = typeof commands;
