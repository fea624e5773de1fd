/** Systems, kernels and sets, as the engine takes them. Invariant: a function crosses as its place in `callbacks`. */
import { type Context, context, type KernelContext } from './context.js';
import * as engine from './generated/functions.js';
import { checkOptions, describeTerms, listOf, Query, type QueryOf, TERM_LISTS, type Terms } from './query.js';
import { failure, host, misuse } from './realm.js';
import type { Span } from './span.js';
import { type AnyComponent, type Event, idOf, layoutOf, type Resource, reviveFields, type Type } from './types.js';
import type { Entity } from './values.js';

/** Names a list of systems. Any other name is a schedule of your own, for `world.runSchedule`. */
export type Schedule = string;

/** Runs once in a World's life, before its first update. A reload does not run it again. */
export const Startup = 'Startup';
/** Runs once in each update, after the fixed steps unless ordered before `FixedSteps`. */
export const Update = 'Update';
/** Runs once for each fixed step. Simulation belongs here. */
export const FixedUpdate = 'FixedUpdate';
/** In every schedule, the set that runs before the rest. */
export const First = 'First';
/** In every schedule, the set that runs after the rest. */
export const Last = 'Last';
/** The place of the fixed steps in `Update`, for `before` and `after`. */
export const FixedSteps = 'FixedSteps';

/** It only reads. */
export type Condition = (context: Context) => boolean;

type OneOrMore<T> = T | readonly T[];

/** A place in a schedule. With nothing said, systems run in the order in which they were added. */
export interface Order {
  /** Names of systems or sets. */
  readonly before?: OneOrMore<string>;
  readonly after?: OneOrMore<string>;
  readonly inSet?: OneOrMore<string>;
  readonly runIf?: OneOrMore<Condition>;
}

export interface Reads<Q> {
  /** More queries, by name. */
  readonly queries?: Q;
  /** The events that it reads. */
  readonly events?: readonly Event<unknown>[];
  /** The components whose removals it reads. */
  readonly removed?: readonly AnyComponent[];
}

export interface SystemContext<Q = object> extends Context {
  readonly queries: { readonly [Name in keyof Q]: QueryOf<Q[Name]> };
  /** Those sent since this system's last turn, oldest first. */
  events<T>(event: Event<T>): readonly Readonly<T>[];
  /** The entities that lost it, or were despawned with it, since this system's last turn. */
  removed(component: AnyComponent): readonly Entity[];
  /** Whether it was written since this system last ran. */
  isChanged(resource: Resource<unknown>): boolean;
}

export type Kernel<R extends AnyComponent = AnyComponent, W extends AnyComponent = AnyComponent> = (
  span: Span<R, W>,
  context: KernelContext,
) => void;

const ORDER = ['before', 'after', 'inSet', 'runIf'];

export const callbacks: ((argument: never) => unknown)[] = [];
/** The context of the innermost system that is running. */
let running: object | undefined;

export function checkFunction(name: string, given: unknown): void {
  if (typeof given !== 'function') throw misuse(`a function for \`${name}\`, but found ${typeof given}`);
}

/** What a function returned, unless that shows that it has not run to its end. */
export function finished<T>(name: string, result: T): T {
  if (result && /^(Async)?Generator$/.test(Object(result)[Symbol.toStringTag])) {
    throw misuse(`\`${name}\` to be a plain function, but it is a generator, whose body would never run`);
  }
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw failure('script-async', { name });
}

export function addCallback<A>(name: string, callback: (argument: A) => unknown): number {
  return callbacks.push((argument: A) => finished(name, callback(argument))) - 1;
}

/** The function of the engine's that takes a system. */
type Adder = (spec: unknown) => void;

function add(schedule: Schedule, name: string, order: Order, rest: object, to: Adder = engine.scope.system): void {
  if (typeof schedule !== 'string' || typeof name !== 'string' || !name) throw misuse('a schedule, and then a name');
  const all = <T>(given: OneOrMore<T> | undefined): T[] => [given ?? []].flat() as T[];
  const conditions = all(order.runIf).map((condition) => {
    checkFunction('runIf', condition);
    return addCallback(name, () => Boolean(finished(name, condition(context))));
  });
  const [sets, before, after] = [order.inSet, order.before, order.after].map(all);
  to({ schedule, name, sets, before, after, conditions, queries: [], logs: [], ...rest });
}

export function addSet(schedule: Schedule, name: string, order: Order): void {
  checkOptions(order, ORDER);
  add(schedule, name, order, {});
}

export interface AddSystem {
  /** A system with no query. */
  (schedule: Schedule, name: string, run: (context: SystemContext) => void): void;
  /** A system that gets the rows that `options` asks for. */
  <
    R extends AnyComponent = never,
    W extends AnyComponent = never,
    O extends AnyComponent = never,
    const Q extends Record<string, Terms> = Record<never, Terms>,
  >(
    schedule: Schedule,
    name: string,
    options: Terms<R, W, O> & Order & Reads<Q>,
    run: (rows: Query<R, W, O>, context: SystemContext<Q>) => void,
  ): void;
}

export function systemAdder(to: Adder): AddSystem {
  return (schedule: Schedule, name: string, options: object, run?: (...given: never[]) => void): void => {
    checkFunction('system', run ?? options);
    if (run) addSystem(schedule, name, options, run, to);
    else addSystem(schedule, name, {}, (_, own) => (options as (context: unknown) => unknown)(own), to);
  };
}

export function addSystem(
  schedule: Schedule,
  name: string,
  options: Terms & Order & Reads<Record<string, Terms>>,
  run: (rows: never, context: never) => unknown,
  to?: Adder,
): void {
  checkOptions(options, [...TERM_LISTS, ...ORDER, 'queries', 'events', 'removed']);
  const named = Object.entries(options.queries ?? {});
  for (const [, terms] of named) checkOptions(terms, TERM_LISTS);
  const all = [options, ...named.map(([, terms]) => terms)];
  const described = all.map(describeTerms);
  const [rows, ...others] = all.map((terms, at) => new Query(terms, () => (running === own ? at : described[at])));
  const events = listOf<Type>(options, 'events').map((event) => idOf(event, 'event'));
  const logs = [...events, ...listOf<Type>(options, 'removed').map((component) => idOf(component))];
  const logged = (list: string, type: Type): number => {
    const id = idOf(type, list === 'events' ? 'event' : 'component');
    if (running === own && logs.includes(id)) return id;
    throw misuse(`\`${type.key}\` to be in the \`${list}\` of the system that is running`);
  };
  const own: SystemContext = {
    ...context,
    queries: Object.fromEntries(named.map(([key], at) => [key, others[at]])),
    events: (event) =>
      engine.direct.events(logged('events', event)).map((sent) => reviveFields(layoutOf(event, 'event').fields, sent)),
    removed: (component) => engine.direct.removed(logged('removed', component)),
    isChanged: (resource) => engine.direct.changed(idOf(resource, 'resource')),
  };
  const callback = addCallback(name, () => {
    running = own;
    return run(rows as never, own as never);
  });
  add(schedule, name, options, { queries: described, logs, callback }, to);
}

/** Runs one call from the engine, in which no system is running until it says so. */
export function outsideSystems<T>(work: () => T): T {
  const outer = running;
  running = undefined;
  try {
    return work();
  } finally {
    running = outer;
  }
}

export function addKernel(schedule: Schedule, name: string, options: Terms & Order, run: unknown): void {
  const refuse = (reason: string): Error => failure('kernel-refused', { kernel: name, reason });
  const extra = ['optional', 'queries', 'events', 'removed'].find((option) => option in options);
  if (extra) throw refuse(`it asks for \`${extra}\`, and a kernel sees only its span`);
  checkOptions(options, [...TERM_LISTS, ...ORDER]);
  const exported = Object.entries(host.kernels).flatMap(([module, exports]) =>
    Object.keys(exports).flatMap((key) => (key !== 'default' && exports[key] === run ? [[module, key]] : [])),
  );
  if (typeof run !== 'function' || !exported[0]) throw refuse('it is not a named export of a `*.kernel.ts` module');
  add(schedule, name, options, { queries: [describeTerms(options)], kernel: exported[0] });
}
