/** Starts the workers of lanes: one for each core but the engine's. */

const [FEWEST, MOST] = [2, 15];

/** `first` makes each one's first message. A lane that fails to start is an uncaught error, which ends the run. */
export function startLanes(script: URL, first: () => object): { workers: Worker[]; started: Promise<unknown> } {
  const length = Math.min(Math.max(navigator.hardwareConcurrency - 1, FEWEST), MOST);
  const workers = Array.from({ length }, () => new Worker(script, { type: 'module', name: 'lane' }));
  const start = (worker: Worker): Promise<unknown> =>
    new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = (event) => reject(new Error(event.message ?? 'a lane did not load'));
      worker.postMessage(first());
    });
  return { workers, started: Promise.all(workers.map(start)) };
}
