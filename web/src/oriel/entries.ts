/** What the engine calls. Invariant: each is one turn, after which no row or span of it can be used. */
import { context, kernelContext } from './context.js';
import { rows } from './generated/functions.js';
import { turn } from './memory.js';
import { words } from './query.js';
import { addEntries, failure, host, misuse } from './realm.js';
import { cleanUps, type Scope, startScript } from './scope.js';
import { serialise } from './serialise.js';
import { Span } from './span.js';
import { callbacks, finished, type Kernel, outsideSystems } from './systems.js';

let evaluated: unknown;

function findKernel(module: string, name: string): Kernel {
  const kernel = host.kernels[module]?.[name];
  if (typeof kernel === 'function') return kernel as Kernel;
  throw failure('kernel-refused', { kernel: name, reason: `in a lane, \`${module}\` exports no such function` });
}

const entries = {
  start(): void {
    const game = host.exports.default;
    if (typeof game !== 'function') throw misuse('a default export that is a function of a `Scope`');
    startScript(game as (scope: Scope) => void);
  },
  stop(): void {
    for (const cleanUp of cleanUps.splice(0).reverse()) {
      try {
        finished('onStop', cleanUp(context));
      } catch (thrown) {
        context.world.report(thrown as Error);
      }
    }
  },
  callback: (index: number, argument: never): unknown => callbacks[index]?.(argument),
  checkKernel: findKernel,
  kernel(module: string, name: string): void {
    const kernel = findKernel(module, name);
    for (let place = rows.shard(); place; place = rows.shard()) {
      const shard = words(place);
      // Each shard's arrays end with it.
      turn(() => finished(name, kernel(new Span(shard), kernelContext)));
    }
  },
  evaluate(): void {
    const code = host.exports.default;
    evaluated = finished('eval', typeof code === 'function' ? code(context) : code);
  },
  result: (): string => serialise(evaluated),
};

for (const [name, entry] of Object.entries<(a: never, b: never) => unknown>(entries)) {
  addEntries({ [name]: (a: never, b: never) => turn(() => outsideSystems(() => entry(a, b))) });
}
