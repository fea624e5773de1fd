/** What the engine hands to a script's functions. */
import * as engine from './generated/functions.js';
import { FixedTime, Time } from './generated/types.js';
import { counts } from './memory.js';
import { assets, packs } from './packs.js';
import { type Event, encodeFields, type Given, layoutOf, NO_ENTITY, type Resource } from './types.js';
import { viewOf } from './views.js';
import { commands, world } from './world.js';

/** A resource whose fields are each fetched once in a turn, since they are read in loops. */
function clock<T extends object>(resource: Resource<T>, names: readonly (keyof T & string)[]): Readonly<T> {
  const view = (): T => viewOf(layoutOf(resource, 'resource'), NO_ENTITY, false);
  const cached = (name: keyof T): PropertyDescriptor => {
    const held = { version: -1, value: Number.NaN };
    const get = (): number => {
      if (held.version !== counts.version) Object.assign(held, { version: counts.version, value: view()[name] });
      return held.value;
    };
    return { get, enumerable: true };
  };
  return Object.defineProperties({} as T, Object.fromEntries(names.map((name) => [name, cached(name)])));
}

/** One stream of random numbers. It depends only on the seed, its name and how much has been drawn from it. */
export class Stream {
  readonly #name: string;

  /** @internal */
  constructor(name: string) {
    this.#name = name;
  }

  /** From 0 up to, but not including, 1. */
  f32(): number {
    return engine.random.f32(this.#name);
  }

  /** From 0 up to, but not including, 1. */
  f64(): number {
    return engine.random.f64(this.#name);
  }

  /** A number between two others. */
  range(start: number, end: number): number {
    return engine.random.range(this.#name, start, end);
  }

  /** A whole number from 0 up to, but not including, `count`; 0 if `count` is 0. */
  below(count: number): number {
    return engine.random.below(this.#name, count);
  }

  /** True with this probability. */
  chance(probability: number): boolean {
    return engine.random.chance(this.#name, probability);
  }

  /** One of the items, if there are any. */
  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }
}

export const context = Object.freeze({
  /** Time as `Update` sees it. */
  time: clock(Time, ['delta', 'elapsed', 'frame', 'maxDelta', 'droppedSeconds']),
  /** Time as `FixedUpdate` sees it. */
  fixedTime: clock(FixedTime, ['delta', 'step', 'tick', 'elapsed', 'overstep', 'maxSteps', 'droppedUpdates']),
  /** Keyboard and mouse: the first player's, unless another is named. It is frozen for the length of an update. */
  input: engine.input,
  random: { stream: (name: string): Stream => new Stream(name) },
  assets,
  /** Recipes for assets, and their instances. */
  packs,
  /** Plugins that are assets. */
  scripts: engine.scripts,
  ...engine.offered,
  /** The World's place in its room. */
  net: {
    ...engine.net,
    /** Sends one of `Multiplayer.clientEvents` to the server, or one of its `serverEvents` to every player or `to` one. */
    send<T>(event: Event<T>, fields?: Given<T>, to?: number): void {
      const layout = layoutOf(event, 'event');
      engine.net.send(layout.id, encodeFields(layout, fields), to);
    },
  },
  /** The page that the game is embedded in. */
  page: engine.page,
  /** JSON values by key, which outlast the game. */
  storage: engine.storage,
  /** The window or canvas. */
  window: engine.window,
  commands,
  world,
});

/** A condition can only read through it, and a hook can also use `commands`. */
export type Context = typeof context;

export const kernelContext = Object.freeze({
  time: context.time,
  fixedTime: context.fixedTime,
  /** A resource, to read. Each use of a field asks the engine, so read them before the loop. */
  resource: <T>(resource: Resource<T>): Readonly<T> => viewOf(layoutOf(resource, 'resource'), NO_ENTITY, false),
});

export type KernelContext = typeof kernelContext;
