/** One lane for Rust's kernels. It is told how to start, and then each place in a pool that it is to serve. */
import type * as Bindings from '../game/game.js';
import type { ThreadStart } from './threads.js';

async function start({ game, module, memory }: ThreadStart): Promise<typeof Bindings> {
  const bindings: typeof Bindings = await import(game);
  await bindings.default({ module_or_path: module, memory });
  postMessage('ready');
  return bindings;
}

self.onmessage = ({ data }: MessageEvent<ThreadStart>): void => {
  const started = start(data);
  // Unlike a rejection, this reaches the engine worker.
  started.catch(reportError);
  self.onmessage = async ({ data: lane }: MessageEvent<number>): Promise<void> => (await started).serveLane(lane);
};
