/** Steps one row through the runs that a query matches. Invariant: outside a loop, its arrays are all `STALE`. */
import { direct, rows } from './generated/functions.js';
import { counts, type Loop, loops, type NumberArray, shared, staleView } from './memory.js';
import { failure } from './realm.js';
import { type AnyRow, type Driver, type Need, type RowCode, type Term, writeRowCode } from './rowcode.js';
import { idOf, layoutOf, type Type } from './types.js';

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
  readonly #code: RowCode;
  readonly #needs: readonly Need[];
  /** The stamp of a write, then the table, first row and end of each run. None once rows may have moved. */
  #runs: Uint32Array | undefined;
  #next = 0;
  #table = -1;
  /** Whether the game may hold its row, or a view. */
  #isLent = false;

  constructor(terms: readonly Term[]) {
    this.#terms = terms;
    ({ code: this.#code, needs: this.#needs } = writeRowCode(terms, this));
  }

  /** Whether no loop is using it. */
  get isFree(): boolean {
    return this.#code.step.done;
  }

  /** Whether its loop was halted, and may never end. */
  get isStranded(): boolean {
    return !this.isFree && !this.#runs;
  }

  start(runs: Uint32Array): Iterator<unknown> {
    if (this.#isLent && !this.#runs) {
      this.#code.renew();
      this.#isLent = false;
    }
    this.#isLent ||= runs.length > 1;
    this.#runs = runs;
    this.#next = 1;
    this.#table = -1;
    this.#code.step.done = false;
    loops.add(this);
    if (runs.length > 1) this.advance();
    else this.#code.seek(0, 0, false);
    return this.#code.iterator;
  }

  advance(): void {
    const runs = this.#runs;
    const at = this.#next;
    if (!runs) throw staleView();
    if (runs[at] !== this.#table) {
      this.#table = runs[at] as number;
      this.rebind();
    }
    this.#next += 3;
    this.#code.seek(runs[at + 1] as number, runs[at + 2] as number, this.#next < runs.length);
  }

  halt(): void {
    this.#runs = undefined;
    this.#code.unbind();
    this.#code.seek(0, 0, !this.isFree);
  }

  rebind(): void {
    const table = this.#table;
    if (this.isFree || table < 0) return;
    const fetch = ({ term: { layout }, as, stamps }: Need): NumberArray | null =>
      stamps
        ? shared(`${table} ${layout.id}`, () => rows.stamps(table, layout.id), as)
        : shared(`${table} ${layout.id} ${as.name}`, () => rows.column(table, layout.id), as);
    // Fetching one array may grow the memory, and so detach those before it.
    for (let growths = -1; growths !== counts.growths; ) {
      growths = counts.growths;
      const entities = shared(`${table}`, () => rows.entities(table), Uint32Array) as NumberArray;
      this.#code.bind(entities, this.#runs?.[0] ?? 0, this.#needs.map(fetch));
    }
  }

  other(row: AnyRow, method: 'get' | 'mut' | 'has', type: Type): unknown {
    if (method === 'has') return direct.holds(row.entity, idOf(type));
    return row[method](termFor(this.#terms, type, method === 'mut').type);
  }
}
