/** Queries. Invariant: what one matches is found once, and again only after rows may have moved. */
import { Cursor, termFor } from './cursor.js';
import { direct, rows, world } from './generated/functions.js';
import { counts } from './memory.js';
import { failure, misuse } from './realm.js';
import type { Term } from './rowcode.js';
import { Span } from './span.js';
import { type AnyComponent, idOf, layoutOf, type ValueOfType } from './types.js';
import type { Entity } from './values.js';
import { viewOf } from './views.js';

/** What a query asks for. All of the lists must hold. */
export interface Terms<R = AnyComponent, W = AnyComponent, O = AnyComponent> {
  readonly read?: readonly R[];
  readonly write?: readonly W[];
  /** Read where present. */
  readonly optional?: readonly O[];
  readonly with?: readonly AnyComponent[];
  readonly without?: readonly AnyComponent[];
  /** Each was added or written since the system's last run. */
  readonly changed?: readonly AnyComponent[];
  /** Each was added since then. */
  readonly added?: readonly AnyComponent[];
  /** At least one was added or written since then. */
  readonly anyChanged?: readonly AnyComponent[];
}

export const TERM_LISTS = ['read', 'write', 'optional', 'with', 'without', 'changed', 'added', 'anyChanged'] as const;

/** One entity's components. In a loop, one row and its views stand for each entity in turn: copy what you keep. */
export interface Row<R extends AnyComponent, W extends AnyComponent, O extends AnyComponent = never> {
  readonly entity: Entity;
  get<C extends R | W>(component: C): Readonly<ValueOfType<C>>;
  get<C extends O>(component: C): Readonly<ValueOfType<C>> | undefined;
  /** Marks it as changed. */
  mut<C extends W>(component: C): ValueOfType<C>;
  has(component: AnyComponent): boolean;
}

type Listed<T, List extends string> = T extends { [Name in List]: readonly (infer C extends AnyComponent)[] }
  ? C
  : never;
export type QueryOf<T> = Query<Listed<T, 'read'>, Listed<T, 'write'>, Listed<T, 'optional'>>;

/** Refuses a misspelt option, which would otherwise be ignored. */
export function checkOptions(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray !== undefined) throw misuse(`one of \`${known.join('`, `')}\`, but found \`${stray}\``);
}

export function listOf<T>(options: object, name: string): readonly T[] {
  const list = Reflect.get(options, name) ?? [];
  if (Array.isArray(list)) return list;
  throw misuse(`\`${name}\` to be an array`);
}

/** Terms as the engine takes them. */
export function describeTerms(terms: Terms): Record<string, number[]> {
  return Object.fromEntries(TERM_LISTS.map((list) => [list, listOf<AnyComponent>(terms, list).map((it) => idOf(it))]));
}

export function words(bytes: Uint8Array): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** The entities that have some components. Loop over it for their rows. */
export class Query<R extends AnyComponent = never, W extends AnyComponent = never, O extends AnyComponent = never> {
  readonly #terms: readonly Term[];
  readonly #which: () => unknown;
  /** One for each depth to which loops have nested. */
  #cursors: Cursor[] = [];
  #runs: Uint32Array = new Uint32Array();
  #version = -1;

  /** @internal `which` says what the engine knows it as. */
  constructor(terms: Terms, which: () => unknown) {
    const listed = (access: Term['access']): Term[] =>
      (terms[access] ?? []).map((type) => ({ type, layout: layoutOf(type), access }));
    this.#terms = [...listed('write'), ...listed('read'), ...listed('optional')];
    this.#which = which;
  }

  [Symbol.iterator](): Iterator<Row<R, W, O>> {
    if (this.#version !== counts.version) {
      this.#runs = words(rows.runs(this.#which()));
      this.#version = counts.version;
      this.#cursors = this.#cursors.filter((cursor) => !cursor.isStranded);
    }
    let cursor = this.#cursors.find(({ isFree }) => isFree);
    if (!cursor) {
      cursor = new Cursor(this.#terms);
      this.#cursors.push(cursor);
    }
    return cursor.start(this.#runs) as Iterator<Row<R, W, O>>;
  }

  /** Each run of matching rows. Once one has given an array, structural changes must go through `commands`. */
  spans(): Span<R, W>[] {
    const places = words(rows.spans(this.#which()));
    const span = (_: unknown, at: number): Span<R, W> => new Span(places.subarray(at * 3, at * 3 + 3), this.#terms);
    return Array.from({ length: places.length / 3 }, span);
  }

  count(): number {
    return rows.count(this.#which());
  }

  isEmpty(): boolean {
    return this.count() === 0;
  }

  entities(): Entity[] {
    return rows.list(this.#which());
  }

  contains(entity: Entity | null): boolean {
    return rows.contains(this.#which(), entity);
  }

  /** One entity's row, if it matches. Unlike a loop's, it may be kept. */
  find(entity: Entity | null): Row<R, W, O> | undefined {
    if (entity === null || !this.contains(entity)) return undefined;
    const view = (component: AnyComponent, write: boolean): never => {
      const { layout, access } = termFor(this.#terms, component, write);
      const isAbsent = access === 'optional' && !direct.holds(entity, layout.id);
      return (isAbsent ? undefined : viewOf(layout, entity, write)) as never;
    };
    return {
      entity,
      get: (component: AnyComponent) => view(component, false),
      mut: (component) => view(component, true),
      has: (component) => direct.holds(entity, idOf(component)),
    };
  }

  /** Like `find`, but it throws if the entity does not match. */
  get(entity: Entity): Row<R, W, O> {
    const row = this.find(entity);
    if (row) return row;
    const name = `${entity % 4294967296}v${Math.floor(entity / 4294967296)}`;
    throw failure(world.contains(entity) ? 'query-mismatch' : 'stale-entity', { entity: name });
  }

  /** The row of the one entity that matches. */
  single(): Row<R, W, O> {
    const found = this.count();
    if (found === 1) return this.get(this.entities()[0] as Entity);
    throw failure('query-not-single', { query: this.#terms.map((term) => term.layout.name).join(', '), found });
  }

  /** Every set of `size` rows, once. They are rows as `get` gives them. */
  *combinations(size = 2): Generator<Row<R, W, O>[]> {
    if (!Number.isInteger(size) || size < 1) throw misuse(`a whole number of rows, 1 or more, but found ${size}`);
    const all = this.entities().map((entity) => this.get(entity));
    function* extend(chosen: Row<R, W, O>[], from: number): Generator<Row<R, W, O>[]> {
      if (chosen.length === size) return yield chosen;
      for (let at = from; at < all.length; at++) yield* extend([...chosen, all[at] as Row<R, W, O>], at + 1);
    }
    yield* extend([], 0);
  }

  toJSON(): Entity[] {
    return this.entities();
  }
}
