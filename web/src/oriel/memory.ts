/**
 * The views of columns that a script holds, and their ends.
 *
 * Invariant: no view outlives what made it right. When rows may move, or a turn ends, loops halt and their rows throw.
 * When WebAssembly's memory grows, which detaches every view, loops get new ones. A span's arrays are in the game's
 * hands and cannot be swapped, so while any is lent, commands wait here and nothing that moves rows is allowed.
 */
import { rows } from './generated/functions.js';
import { call, failure, type OrielError, setAfterCall } from './realm.js';

export type NumberArray = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

export interface ArrayClass {
  new (buffer: ArrayBufferLike, offset: number, length: number): NumberArray;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

/** A loop over a query that has started since rows last moved. */
export interface Loop {
  rebind(): void;
  halt(): void;
}

export function staleView(): OrielError {
  const expected =
    'a row within its loop, or a span within its run, with no spawn, despawn, insertion or removal since';
  const hint = 'keep `row.entity`, `rows.entities()` or a `clone()`; in a loop, change structure through `commands`';
  return failure('stale-span', {}, { expected, hint });
}

function refuse(): never {
  throw staleView();
}

/** Stands for an array that is gone. */
export const STALE = new Proxy({}, { get: refuse, set: refuse }) as NumberArray;

export const loops = new Set<Loop>();
/** `version` rises when what a query matches may have changed, and `growths` when the memory has grown. */
export const counts = { version: 0, growths: 0 };

const kept = new Map<string, NumberArray | null>();
let witness: Uint8Array | undefined;
let lent: NumberArray[] | undefined;
const waiting: (() => void)[] = [];

function forget(): void {
  kept.clear();
  witness = undefined;
  setAfterCall(undefined);
}

function checkGrowth(): void {
  if (witness?.length !== 0) return;
  forget();
  counts.growths++;
  if (lent?.length) {
    retire();
    const expected = 'no call that needs megabytes of new memory while spans are held';
    throw failure('stale-span', {}, { expected, hint: 'make that call before asking for spans, or in another system' });
  }
  for (const loop of loops) loop.rebind();
}

/** Views what the engine lends, from `offset` bytes on. */
function borrow(fetch: () => Uint8Array | null, as: ArrayClass, offset: number): NumberArray | null {
  let bytes = fetch();
  // The memory may have grown while the view was on its way.
  if (bytes?.length === 0) bytes = fetch();
  if (!bytes) return null;
  if (!witness && bytes.length > 0) {
    witness = bytes;
    setAfterCall(checkGrowth);
  }
  return new as(bytes.buffer, bytes.byteOffset + offset, Math.floor((bytes.length - offset) / as.BYTES_PER_ELEMENT));
}

/** A view for loops, which share it. It is good until a call is made and `counts.growths` has risen. */
export function shared(key: string, fetch: () => Uint8Array | null, as: ArrayClass): NumberArray | null {
  let view = kept.get(key);
  if (view === undefined) {
    view = borrow(fetch, as, 0);
    kept.set(key, view);
  }
  return view;
}

/** A view for the game's own code, until the turn ends. */
export function lend(fetch: () => Uint8Array, as: ArrayClass, offset: number): NumberArray {
  if (!lent) rows.makeRoom();
  lent ??= [];
  const view = borrow(fetch, as, offset) as NumberArray;
  lent.push(view);
  return view;
}

/** The engine detaches them too, but a detached array only seems empty. */
function retire(): void {
  for (const view of lent ?? []) Object.setPrototypeOf(view, STALE);
  lent &&= [];
}

/** Runs `work`, which takes memory, now or else when no span is held. */
export function whenFree(work: () => void): void {
  if (lent) waiting.push(work);
  else work();
}

function haltAll(): void {
  if (loops.size > 0) {
    for (const loop of loops) loop.halt();
    loops.clear();
  }
  forget();
  counts.version++;
}

/** Calls a function of the engine's that may move rows. */
export function move<T>(name: string, a?: unknown, b?: unknown, c?: unknown, d?: unknown, e?: unknown): T {
  if (lent) {
    const expected = `no \`${name.split('.')[1]}\` of the World's in a run that has used spans`;
    throw failure('stale-span', {}, { expected, hint: 'use `commands`, or do it before asking for spans' });
  }
  haltAll();
  return call(name, a, b, c, d, e);
}

/** Returns the commands that were waiting. */
function endTurn(): (() => void)[] | undefined {
  haltAll();
  if (!lent) return undefined;
  retire();
  lent = undefined;
  return waiting.splice(0);
}

/** Runs one call from the engine. Only a function that may move rows can start another inside it. */
export function turn<T>(work: () => T): T {
  // A script that was stopped for its time or memory has caught nothing.
  endTurn();
  try {
    const result = work();
    for (const command of endTurn() ?? []) command();
    return result;
  } catch (thrown) {
    endTurn();
    throw thrown;
  }
}
