/** The JSON of a result. Invariant: what `JSON.stringify` would drop or blank in silence is refused. */
import { failure, OrielError } from './realm.js';

function refuse(reason: string): never {
  throw failure('eval-unserialisable', { reason });
}

function replace(key: string, value: unknown): unknown {
  const place = key ? `\`${key}\`` : 'it';
  if (['function', 'symbol', 'bigint'].includes(typeof value)) refuse(`${place} is a ${typeof value}`);
  if (typeof value === 'number' && !Number.isFinite(value)) refuse(`${place} is ${value}`);
  const odd = [Map, Set, Promise, Error, RegExp].find((kind) => value instanceof kind);
  if (odd) refuse(`${place} is an instance of ${odd.name}`);
  return value instanceof Object.getPrototypeOf(Uint8Array) ? [...(value as Uint8Array)] : value;
}

export function serialise(value: unknown): string {
  try {
    return JSON.stringify(value ?? null, replace);
  } catch (thrown) {
    const isCycle = !(thrown instanceof OrielError) && /circular|cyclic/i.test(String(thrown));
    if (isCycle) refuse('it holds itself');
    throw thrown;
  }
}
