/** Steps one row through the runs that a query matches. Invariant: outside a loop, its arrays are all `STALE`. */
import { direct, rows } from './generated/functions.js';
import { counts, type Loop, loops, type NumberArray, STALE, shared, staleView } from './memory.js';
import { failure } from './realm.js';
import { type Driver, type Need, type RowCode, type Term, writeRowCode } from './rowcode.js';
import { idOf, layoutOf, type Type } from './types.js';
import type { Entity } from './values.js';

const DONE: IteratorResult<unknown> = Object.freeze({ done: true, value: undefined });

/** The term that lets a query read, or write, a component. */
export function termFor(terms: readonly Term[], type: Type, write: boolean): Term {
  const { id, name } = layoutOf(type);
  const term = terms.find(({ layout, access }) => layout.id === id && (access === 'write' || !write));
  if (term) return term;
  const list = write ? 'write' : 'read';
  const wording = { expected: `\`${name}\` to be in the query's \`${list}\``, hint: `add it to \`${list}\`` };
  throw failure('access-conflict', { owner: 'a query', item: name }, wording);
}

export class Cursor implements Driver, Loop {
  readonly #terms: readonly Term[];
  readonly #idle: Cursor[];
  readonly #code: RowCode;
  readonly #needs: readonly Need[];
  /** The stamp of a write, then the table, first row and end of each run. None outside a loop. */
  #runs: Uint32Array | undefined;
  #next = 0;
  #table = -1;
  #halted = false;

  /** It puts itself in `idle` when its loop ends. */
  constructor(terms: readonly Term[], idle: Cursor[]) {
    this.#terms = terms;
    this.#idle = idle;
    ({ code: this.#code, needs: this.#needs } = writeRowCode(terms, this));
  }

  start(runs: Uint32Array): Iterator<unknown> {
    this.#runs = runs;
    this.#next = 1;
    this.#halted = false;
    loops.add(this);
    return this.#code.iterator;
  }

  advance(): IteratorResult<unknown> {
    const [runs, at] = [this.#runs, this.#next];
    if (this.#halted || !runs || at === runs.length) {
      const halted = this.#halted;
      this.finish();
      if (halted) throw staleView();
      return DONE;
    }
    if (runs[at] !== this.#table) {
      this.#table = runs[at] as number;
      this.rebind();
    }
    this.#code.seek(runs[at + 1] as number, runs[at + 2] as number);
    this.#next += 3;
    return this.#code.iterator.next();
  }

  finish(): IteratorResult<unknown> {
    if (this.#runs) this.#idle.push(this);
    this.halt();
    this.#runs = undefined;
    this.#halted = false;
    return DONE;
  }

  halt(): void {
    const gone = this.#needs.map(() => STALE);
    this.#code.bind(STALE, 0, gone);
    this.#code.seek(0, 0);
    this.#table = -1;
    this.#halted = true;
    loops.delete(this);
  }

  rebind(): void {
    const table = this.#table;
    const fetch = ({ term: { layout }, as, stamps }: Need): NumberArray | null =>
      stamps
        ? shared(`${table} ${layout.id}`, () => rows.stamps(table, layout.id), as)
        : shared(`${table} ${layout.id} ${as.name}`, () => rows.column(table, layout.id), as);
    // Fetching one array may grow the memory, and so detach those before it.
    for (let growths = -1; table >= 0 && growths !== counts.growths; ) {
      growths = counts.growths;
      const entities = shared(`${table}`, () => rows.entities(table), Uint32Array) as NumberArray;
      this.#code.bind(entities, this.#runs?.[0] ?? 0, this.#needs.map(fetch));
    }
  }

  other(method: 'get' | 'mut' | 'has', type: Type): unknown {
    const { row } = this.#code;
    if (method === 'has') return direct.holds(Reflect.get(row, 'entity') as Entity, idOf(type));
    return row[method](termFor(this.#terms, type, method === 'mut').type);
  }
}
