/**
 * What every script stands on, a pack too: calls to the engine, and stand-ins for the globals that differ by host.
 * Invariant: it runs first and imports nothing. In a browser the globals are the worker's, and keep their meaning.
 */

type Entry = (...values: never[]) => unknown;

/** The engine's half is `crates/sim/script/src/engine`. The entries that it calls are put here by name. */
export interface Host {
  call(id: number, a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown): unknown;
  math: Record<string, (x: number, y?: number) => number> & Pick<Math, 'pow' | 'hypot'>;
  /** The entry module's, once it has run. */
  exports: { default?: unknown };
  /** The exports of each `*.kernel.ts` module. */
  kernels: Record<string, Record<string, unknown>>;
}

declare const __host: Host;
/** The linker writes this out, as an object of the globals that `realm.json` lists. */
declare const __standard: object;

export const host: Host = __host;

export function addEntries(entries: Record<string, Entry>): void {
  Object.assign(host, entries);
}

/** A failure, as the engine's commands print it. */
export interface Failure {
  readonly code: string;
  readonly expected: string;
  readonly hint: string;
  readonly detail: Readonly<Record<string, unknown>>;
  readonly cause?: Failure;
}

/** What the engine throws. Its `code` is the one that Rust would get. */
export class OrielError extends Error implements Failure {
  declare readonly code: string;
  declare readonly expected: string;
  declare readonly hint: string;
  declare readonly detail: Readonly<Record<string, unknown>>;
  declare readonly cause?: Failure;

  constructor(failure: Failure) {
    super(`${failure.code}: expected ${failure.expected}`);
    Object.assign(this, failure, { name: 'OrielError' });
    Object.defineProperty(this, 'orielJson', { value: JSON.stringify(failure) });
  }

  /** A failure in a game's own rules, with the code `game-error`. */
  static game(message: string): OrielError {
    return failure('game-error', { message });
  }
}

/** The error with this code, worded by the engine's table unless `wording` says otherwise. */
export function failure(code: string, detail: object = {}, wording: Partial<Failure> = {}): OrielError {
  const worded: Failure = JSON.parse(call('realm.error', code, JSON.stringify(detail)));
  return new OrielError({ ...worded, ...wording });
}

export function misuse(wanted: string): OrielError {
  return failure('script-misuse', { wanted });
}

const functionIds = new Map<string, number>();
let afterCall: (() => void) | undefined;

/** Sets what to do after each call, any of which may grow WebAssembly's memory. */
export function setAfterCall(check: (() => void) | undefined): void {
  afterCall = check;
}

/** Calls a function of the engine's. */
export function call<T>(name: string, a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown): T {
  try {
    let id = functionIds.get(name);
    if (id === undefined) {
      id = host.call(0, name) as number;
      functionIds.set(name, id);
    }
    return host.call(id, a, b, c, d, e) as T;
  } catch (thrown) {
    throw typeof thrown === 'string' ? new OrielError(JSON.parse(thrown)) : thrown;
  } finally {
    afterCall?.();
  }
}

const { pow: enginePow, hypot } = host.math;

/** What `**` is lowered to. */
export function pow(base: number, exponent: number): number {
  if (typeof base === 'bigint') return base ** exponent;
  return exponent === 2 ? base * base : enginePow(base, exponent);
}

export const ownMath = Object.freeze({
  ...Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Math[name as keyof Math]])),
  ...host.math,
  pow,
  hypot: (...parts: number[]): number => parts.reduce((length, part) => hypot(length, part), 0),
  random: (): number => call('realm.random'),
});

function unrepeatable(): never {
  throw failure('script-unrepeatable', { name: 'Date' });
}

/** It is there so that a package may name it. */
export function ownDate(): never {
  unrepeatable();
}
Object.assign(ownDate, { now: unrepeatable, parse: unrepeatable, UTC: unrepeatable });

/** Some packages, such as lodash, read the clock as they start. */
export const packageDate = Object.assign(ownDate.bind(null), ownDate, {
  now: (): number => (host.exports ? unrepeatable() : 0),
});

function show(value: unknown): string {
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, item: unknown) => {
      if (item instanceof Map || item instanceof Set || item instanceof Object.getPrototypeOf(Uint8Array)) {
        return [...(item as Iterable<unknown>)];
      }
      return typeof item === 'bigint' || (typeof item === 'number' && !Number.isFinite(item)) ? String(item) : item;
    });
  } catch (thrown) {
    if (thrown instanceof OrielError) throw thrown;
    return '[an object that holds itself]';
  }
}

const printer =
  (level: string) =>
  (...values: unknown[]): void =>
    call('realm.log', `"${level}"`, values.map(show).join(' '), new Error().stack ?? '');

export const ownConsole = {
  debug: printer('debug'),
  log: printer('info'),
  info: printer('info'),
  warn: printer('warn'),
  error: printer('error'),
  // Packages call these without asking whether they are there.
  ...Object.fromEntries(['dir', 'table', 'trace', 'group', 'groupCollapsed'].map((name) => [name, printer('info')])),
  ...Object.fromEntries(['groupEnd', 'time', 'timeEnd'].map((name) => [name, (): void => {}])),
  assert(holds: unknown, ...values: unknown[]): void {
    if (!holds) ownConsole.error('Assertion failed', ...values);
  },
};

/** Compiles text as `Function` does, but among the script's globals, where the linker cannot put it. */
function compile(_: unknown, parts: string[]): object {
  const names = ['globalThis', 'Math', 'Date', 'console', 'Function'];
  const absent = ['performance', 'Intl', 'WeakRef', 'FinalizationRegistry', 'eval'];
  const outer = Function(...names, ...absent, `return ${Function(...parts)}`);
  // `Function('return this')()` is how many packages find the globals.
  return new Proxy(outer(...names.map((name) => ownGlobals[name])), {
    apply: (made, self, values) => Reflect.apply(made, self ?? ownGlobals, values),
  });
}

export const ownFunction = new Proxy(Function, { construct: compile, apply: (real, _, parts) => compile(real, parts) });

export const ownGlobals: Record<string, unknown> = {
  ...__standard,
  Math: ownMath,
  Date: ownDate,
  console: ownConsole,
  Function: ownFunction,
};
ownGlobals.globalThis = ownGlobals;

type Compare = (a: unknown, b: unknown) => number;

/** A stable merge sort. */
function sorted(items: unknown[], compare: Compare): unknown[] {
  let [from, to] = [items, items.slice()];
  for (let width = 1; width < items.length; width *= 2) {
    for (let start = 0; start < items.length; start += 2 * width) {
      const middle = Math.min(start + width, items.length);
      const end = Math.min(middle + width, items.length);
      for (let at = start, left = start, right = middle; at < end; at++) {
        const takesRight = left === middle || (right < end && compare(from[left], from[right]) > 0);
        to[at] = from[takesRight ? right++ : left++];
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

// Engines call a comparison in different orders, which shows if it is random or inconsistent, and only a browser has
// locales. Methods cannot be shadowed, so these are replaced, once in each worker, by others that the standard allows.
if (!('repeats' in Array.prototype.sort)) {
  for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
    const byDefault = prototype.sort;
    prototype.sort = function sort(this: unknown[], compare?: Compare): unknown[] {
      if (typeof compare !== 'function') return byDefault.call(this, compare);
      const defined = Array.from(this).filter((item) => item !== undefined);
      const items = sorted(defined, compare);
      for (let at = 0; at < this.length; at++) this[at] = items[at];
      return this;
    };
    prototype.sort.repeats = true;
    prototype.toSorted = function toSorted(this: unknown[], compare?: Compare): unknown[] {
      return this.slice().sort(compare);
    };
  }
  String.prototype.localeCompare = function localeCompare(other: string): number {
    return Number(String(this) > String(other)) - Number(String(this) < String(other));
  };
  String.prototype.toLocaleLowerCase = String.prototype.toLowerCase;
  String.prototype.toLocaleUpperCase = String.prototype.toUpperCase;
  for (const prototype of [Number.prototype, BigInt.prototype]) {
    prototype.toLocaleString = function plain(): string {
      return String(this);
    };
  }
}

let packBytes: unknown;

addEntries({
  run(input: string, given: Uint8Array): unknown {
    const pack = host.exports.default as { run?(input: string, bytes: Uint8Array): unknown[] } | undefined;
    if (typeof pack?.run !== 'function') {
      const hint = "end it with `export default pack(…)` or `cooker(…)`, from 'oriel/pack'";
      throw failure('script-misuse', { wanted: 'a default export that is a pack or a cooker' }, { hint });
    }
    const [text, bytes] = pack.run(input, given);
    packBytes = bytes;
    return text;
  },
  bytes: (): unknown => packBytes,
});
