// The default exports that the engine runs: a pack, and the cooker of a game's own kind.

import type { Contents } from './contents.js';
import { decodeText, encode } from './wire.js';

/** A value that JSON can hold. */
export type Parameter = boolean | number | string | null | readonly Parameter[] | { readonly [key: string]: Parameter };

/** What the engine calls. */
interface Runnable {
  /** @internal */
  run(input: string, bytes: Uint8Array): [string, Uint8Array];
}

export interface Pack<Parameters> extends Runnable {
  /** Its parameters, with their defaults. */
  readonly parameters: Parameters;
  /** Makes its contents here and now, for another pack to use. */
  build(changes?: Partial<Parameters>): Contents;
}

/** A pack with no parameters. */
export function pack(build: () => Contents): Pack<Record<string, never>>;
/** A pack. An instance may change any of `parameters` to another value of the same type. */
export function pack<Parameters extends Record<string, Parameter>>(
  parameters: Parameters,
  build: (parameters: Parameters) => Contents,
): Pack<Parameters>;
export function pack(first: object, second?: (parameters: never) => Contents): Pack<object> {
  const [parameters, make] = typeof first === 'function' ? [{}, first] : [first, second];
  if (typeof make !== 'function') throw new TypeError('`pack` takes a function that returns its contents');
  const build = (changes = {}): Contents => make({ ...parameters, ...changes } as never);
  // With no input, it is only asked for its parameters.
  return { parameters, build, run: (input) => encode(input === '' ? parameters : build(JSON.parse(input))) };
}

/** A file that is being cooked. */
export interface Source {
  /** Its path under `assets/`. */
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Its bytes as UTF-8. */
  text(): string;
}

export interface Cooker extends Runnable {}

/** The cooker of a game's own kind. It gives bytes, or text that is stored as UTF-8, or a value stored as JSON. */
export function cooker(cook: (source: Source) => Uint8Array | string | object): Cooker {
  return {
    run(path, bytes) {
      const asset = cook({ path, bytes, text: () => decodeText(bytes) });
      if (asset instanceof Uint8Array) return ['', asset];
      if (asset === undefined || asset instanceof Promise) throw new TypeError('a cooker must return its asset');
      return [typeof asset === 'string' ? asset : JSON.stringify(asset), new Uint8Array()];
    },
  };
}
