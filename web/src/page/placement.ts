/**
 * Decides what gets a worker. Invariant: only `'auto'` falls back, and all is known before the canvas is given away,
 * which cannot be undone.
 */
import { failure } from '../errors.js';
import { Side } from './side.js';
import type { Adapter, Placement, Wish, WorkerName } from './types.js';

export interface Placed {
  engine: Side;
  render: Side | undefined;
  adapter: Adapter | null;
}

/** Fills in `report` as it goes, so that a failure leaves the reasons. Every side is handed to `own` when it is made. */
export async function place(
  wishes: Record<WorkerName, Wish>,
  draws: boolean,
  report: Partial<Record<WorkerName, Placement>>,
  own: (side: Side) => Side,
): Promise<Placed> {
  const decide = (worker: WorkerName, missing: string[]): boolean => {
    const requested = wishes[worker];
    const enabled = requested !== false && missing.length === 0;
    const why =
      requested === false ? 'turned off' : enabled ? (requested === true ? 'required' : 'available') : 'unavailable';
    report[worker] = { requested, enabled, why, missing };
    if (requested === true && !enabled) throw failure('worker-unavailable', { worker, missing: missing.join(', ') });
    return enabled;
  };
  const lacks = (side: Side | undefined): Promise<string[]> | string[] =>
    side?.abilities.then(
      ({ missing }) => (missing ? [`${missing} in workers`] : []),
      () => ['workers'],
    ) ?? [];

  const canTransfer = 'transferControlToOffscreen' in HTMLCanvasElement.prototype;
  let engine = wishes.engine === false ? undefined : own(new Side('engine', true));
  let render = engine && draws && canTransfer && wishes.render !== false ? own(new Side('render', true)) : undefined;

  const hasEngine = decide('engine', await lacks(engine));
  const parent = hasEngine ? [] : ['the engine worker'];
  if (!engine || !hasEngine) {
    engine?.end('');
    engine = own(new Side('engine', false));
  }
  decide('kernels', [...parent, ...(crossOriginIsolated ? [] : ['cross-origin isolation'])]);
  if (!draws) return { engine: await engine.abilities.then(() => engine), render: undefined, adapter: null };

  if (
    !decide('render', [...parent, ...(canTransfer ? [] : ['canvas transfer']), ...(await lacks(render))]) ||
    !render
  ) {
    render?.end('');
    render = own(new Side('render', false));
  }
  const [{ missing, adapter }] = await Promise.all([render.abilities, engine.abilities]);
  if (missing) throw failure('webgpu-missing', { reason: `the browser lacks ${missing}` });
  return { engine, render, adapter };
}
