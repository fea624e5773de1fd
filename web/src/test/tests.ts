/** One file's tests. Invariant: the file is run anew for each of them, so none sees what another left. */
import { addEntries, failure, misuse } from '../oriel/realm.js';
import { Game } from './game.js';

export interface TestOptions {
  /** Replaces the project's seed. */
  readonly seed?: number;
  /** Replaces the project's first scene, by its path under `assets/`. */
  readonly scene?: string;
  /** Plays in a room, with a server and this many clients. */
  readonly clients?: number;
  /** What `storage` holds at the start, by key. */
  readonly storage?: Readonly<Record<string, unknown>>;
}

const OPTIONS = ['seed', 'scene', 'clients', 'storage'];

type Body = (game: Game) => void;

const tests: { name: string; options: TestOptions; body: Body }[] = [];

/** Declares a test, which gets the game at its beginning, paused. It passes unless it throws. */
export function test(name: string, body: Body): void;
export function test(name: string, options: TestOptions, body: Body): void;
export function test(name: string, ...rest: [Body] | [TestOptions, Body]): void {
  const [options, body] = rest.length === 1 ? [{}, rest[0]] : rest;
  if (typeof name !== 'string' || typeof body !== 'function') throw misuse('`test` to get a name and a function');
  const stray = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (stray) throw misuse(`one of ${OPTIONS.join(', ')}, but found \`${stray}\``);
  if (tests.some((other) => other.name === name)) throw misuse(`one test in a file to be called \`${name}\``);
  tests.push({ name, options, body });
}

addEntries({
  listTests: (): string => JSON.stringify(tests.map(({ name, options }) => ({ name, ...options }))),
  runTest(name: string): void {
    const found = tests.find((test) => test.name === name);
    if (!found) throw misuse('a file to declare the same tests each time that it is run');
    if ((found.body(new Game()) as unknown) instanceof Promise) {
      throw failure('script-async', { name }, { hint: 'remove `async` and `await`: each call waits by itself' });
    }
  },
});
