/** Rows that lie side by side, as typed arrays over the World's own columns. */
import { termFor } from './cursor.js';
import { rows } from './generated/functions.js';
import { type ArrayClass, counts, lend, type NumberArray, shared, staleView } from './memory.js';
import { misuse } from './realm.js';
import type { Term } from './rowcode.js';
import { type AnyComponent, type FieldLayout, type Layout, layoutOf, type ValueOfType } from './types.js';
import { type Entity, itemOf } from './values.js';
import { arrayOf } from './views.js';

type FieldName<C extends AnyComponent> = keyof ValueOfType<C> & string;

/** The kind of number in one field, or in all of them, and where it starts. */
function numbersOf({ name, fields }: Layout, only: string | undefined): [ArrayClass, number] {
  const chosen = fields.filter((field) => only === undefined || field.name === only);
  const kinds = new Set(chosen.map(({ type }) => arrayOf(itemOf(type) ?? type)));
  const [kind] = kinds;
  if (kind && kinds.size === 1) return [kind, only === undefined ? 0 : (chosen[0] as FieldLayout).offset];
  if (only === undefined) throw misuse(`one kind of number in \`${name}\`, or else the name of a field`);
  throw misuse(`a field of \`${name}\` that holds numbers, but found \`${only}\``);
}

/**
 * An array holds each row's numbers in turn, `stride` apart. Given a field, it starts at that field of the first row.
 * A script's fields lie in the order declared; name a field of the engine's. Arrays end with this run of the system.
 */
export class Span<R extends AnyComponent = AnyComponent, W extends AnyComponent = AnyComponent> {
  /** The number of rows. */
  readonly length: number;
  readonly #table: number;
  readonly #start: number;
  /** None in a kernel, where the engine knows them. */
  readonly #terms: readonly Term[] | undefined;
  readonly #version = counts.version;

  /** @internal */
  constructor(place: Uint32Array, terms?: readonly Term[]) {
    const [table = 0, start = 0, end = 0] = place;
    this.length = end - start;
    this.#table = table;
    this.#start = start;
    this.#terms = terms;
  }

  get<C extends R | W>(component: C, field?: FieldName<C>): Readonly<NumberArray> {
    return this.#lend(component, field, false);
  }

  /** Every row counts as changed. */
  mut<C extends W>(component: C, field?: FieldName<C>): NumberArray {
    return this.#lend(component, field, true);
  }

  /** How many numbers one row takes in that array. */
  stride<C extends R | W>(component: C, field?: FieldName<C>): number {
    const layout = layoutOf(component);
    return layout.stride / numbersOf(layout, field)[0].BYTES_PER_ELEMENT;
  }

  entity(row: number): Entity {
    if (this.#version !== counts.version) throw staleView();
    if (!(Number.isInteger(row) && row >= 0 && row < this.length)) throw misuse(`a row below ${this.length}`);
    const words = shared(`${this.#table}`, () => rows.entities(this.#table), Uint32Array) as NumberArray;
    const at = (this.#start + row) * 2;
    return ((words[at] as number) + (words[at + 1] as number) * 4294967296) as Entity;
  }

  #lend(component: AnyComponent, field: string | undefined, write: boolean): NumberArray {
    if (this.#version !== counts.version) throw staleView();
    const layout = this.#terms ? termFor(this.#terms, component, write).layout : layoutOf(component);
    const fetch = (): Uint8Array => rows.lend(this.#table, this.#start, this.#start + this.length, layout.id, write);
    return lend(fetch, ...numbersOf(layout, field));
  }
}
