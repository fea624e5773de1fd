/**
 * Lanes for Rust's kernels: workers that share the engine's memory. Rust's half is `crates/host/web/src/threads.rs`.
 * Invariant: the engine works too, so a lane that starts late only misses some work.
 */
import type * as Bindings from '../game/game.js';
import type { EngineStart } from '../messages.js';
import { startLanes } from './hire.js';

export interface ThreadStart extends Pick<EngineStart, 'module' | 'game'> {
  memory: WebAssembly.Memory;
}

export async function shareMemory(bindings: typeof Bindings, { module, game, lanes }: EngineStart): Promise<void> {
  const start: ThreadStart = { module, game, memory: bindings.sharedMemory() };
  const { workers, started } = startLanes(new URL('./thread.js', import.meta.url), () => start);
  let lent = 0;
  const orielThreads = {
    count: (): number => workers.length,
    deadline: (): number => lanes?.deadline ?? Number.POSITIVE_INFINITY,
    // A rebuilt World's lanes wait behind those of the one that it replaces.
    start: (lane: number): void => workers[lent++ % workers.length]?.postMessage(lane),
  };
  Object.assign(globalThis, { orielThreads });
  if (lanes?.required) await started;
}
