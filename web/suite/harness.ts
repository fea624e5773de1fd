/** Each test is a system. One that is a generator goes on, after each `yield`, in the next tick. */
import { Last, OrielError, type Scope, type SystemContext, Update } from 'oriel';

type Body = (context: SystemContext) => Generator<void> | undefined;

const tests: { name: string; prepare: (scope: Scope) => Body }[] = [];

/** A test that adds things of its own. Its systems in `Update` run before its body. */
export function testWith(name: string, prepare: (scope: Scope) => Body): void {
  tests.push({ name, prepare });
}

export function test(name: string, body: Body): void {
  testWith(name, () => body);
}

export function runTests(scope: Scope): void {
  let [ended, passed] = [0, 0];
  for (const { name, prepare } of tests) {
    const body = prepare(scope);
    let steps: Iterator<void> | undefined;
    let isOver = false;
    scope.system(Update, name, { inSet: Last, runIf: () => !isOver }, (_, context) => {
      try {
        steps ??= body(context) ?? [].values();
        if (!steps.next().done) return;
        passed++;
      } catch (thrown) {
        context.world.report(thrown as Error);
      }
      isOver = true;
      if (++ended === tests.length) console.log(passed === ended ? `all ${passed} tests passed` : 'some tests failed');
    });
  }
}

export function equal(found: unknown, wanted: unknown): undefined {
  const show = (value: unknown): string =>
    JSON.stringify(value ?? String(value), (_, item) => (typeof item === 'number' ? `#${item}` : item));
  if (show(found) !== show(wanted)) throw new Error(`wanted ${show(wanted)}, but found ${show(found)}`);
}

export function near(found: { toJSON(): number[] }, wanted: number[]): undefined {
  if (!found.toJSON().every((part, at) => Math.abs(part - wanted[at]) < 1e-5)) equal(found, wanted);
}

/** The code of what `work` throws, or else the name of its class. */
export function codeOf(work: () => unknown): string {
  try {
    work();
  } catch (thrown) {
    return thrown instanceof OrielError ? thrown.code : (thrown as Error).name;
  }
  return 'nothing';
}

let grown = 4 << 20;

/** Makes the engine take more memory than ever before, which in a browser detaches every view of it. */
export function growMemory({ assets }: SystemContext): void {
  grown *= 2;
  // The engine takes a copy of the bytes before it finds that they are no name.
  const code = codeOf(() => assets.find(new Uint8Array(grown) as never));
  if (code !== 'invalid-value') throw new Error(code);
}
