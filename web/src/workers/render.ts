/** The side that owns the GPU. Invariant: one job at a time, in the order of arrival. */
import type { RenderSide } from '../game/game.js';
import type { Abilities, EngineEvent, RenderStart } from '../messages.js';
import site from '../site.js';
import { type Channel, greet, instantiate } from './worker.js';

/** A frame to draw, a `Readback` as JSON, or something to do with the device. */
export type Job = Uint8Array<ArrayBuffer> | { read: string } | 'renew' | 'lose' | 'dispose';

/** A queue with nothing to do that takes this many milliseconds to say so is only polled. */
const LATE = 50;

async function abilities(): Promise<Abilities> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  if (!adapter) return { missing: navigator.gpu ? 'a WebGPU adapter' : 'WebGPU', adapter: null };
  const { vendor = '', architecture = '', description = '', isFallbackAdapter = false } = adapter.info ?? {};
  const software = isFallbackAdapter || architecture === 'swiftshader';
  return { missing: null, adapter: { vendor, architecture, description, software } };
}

/** Whether the browser tells of the GPU's completion late. A device of its own has no frames in the way. */
async function isCompletionLate(): Promise<boolean> {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  let quickest = Number.POSITIVE_INFINITY;
  for (let tries = 0; device && tries < 8 && quickest >= LATE; tries++) {
    const start = performance.now();
    await device.queue.onSubmittedWorkDone();
    quickest = Math.min(quickest, performance.now() - start);
  }
  device?.destroy();
  return device !== undefined && quickest >= LATE;
}

/** After a reset, a browser may have no adapter for a moment. */
async function awaitAdapter(): Promise<void> {
  for (let tries = 0; tries < 20 && (await abilities()).missing; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

/** wgpu asks for every limit that it knows, and a browser that is older than one of them refuses the whole device. */
function forgoUnknownLimits(): void {
  if (!navigator.gpu || 'maxStorageBuffersInVertexStage' in GPUSupportedLimits.prototype) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function (wanted) {
    const known = Object.entries(wanted?.requiredLimits ?? {}).filter(([name]) => name in this.limits);
    return requestDevice.call(this, { ...wanted, requiredLimits: Object.fromEntries(known) });
  };
}

/** Has the pipelines that `calls` creates compiled side by side, and gives them. `pending.rs` says why. */
function orielRehearse(device: GPUDevice, calls: () => void): Promise<unknown> {
  const compiling: Promise<unknown>[] = [];
  const standIns = {
    createRenderPipeline: (it: GPURenderPipelineDescriptor) => compiling.push(device.createRenderPipelineAsync(it)),
    createComputePipeline: (it: GPUComputePipelineDescriptor) => compiling.push(device.createComputePipelineAsync(it)),
  };
  Object.assign(device, standIns);
  calls();
  for (const name of Object.keys(standIns)) Reflect.deleteProperty(device, name);
  // The real call reports a failure.
  return Promise.allSettled(compiling);
}

/** A browser does not say when a worker dies, and a command that follows the game waits with no deadline. */
function showLife(page: Channel): void {
  const life = crypto.randomUUID();
  navigator.locks.request(life, () => new Promise(() => page.postMessage({ life })));
}

export async function render(page: Channel): Promise<void> {
  Object.assign(globalThis, { orielRehearse });
  const [start, jobs] = await greet<RenderStart, Job>(page, await abilities());
  const { port, cooked, canvas } = start;
  if (site.token && !globalThis.document) showLife(page);
  port.onmessage = ({ data }: MessageEvent<Job>) => jobs.put(data);
  const send = (event: string): void => port.postMessage(event);
  const [game, launch] = await instantiate(page, start);
  forgoUnknownLimits();
  const open = (): Promise<RenderSide | undefined> => game.RenderSide.start(launch, cooked, canvas, send);

  let [renderer, isLate] = [await open(), false];
  page.postMessage({ stage: 'device' });
  isCompletionLate().then(
    (found) => {
      isLate = found;
    },
    () => {},
  );
  for (let job = await jobs.take(); job !== 'dispose'; job = await jobs.take()) {
    if (job === 'renew') {
      renderer?.dispose();
      await awaitAdapter();
      renderer = await open();
    } else if (job === 'lose') {
      renderer?.loseDevice();
    } else if ('read' in job) {
      const packet = await renderer?.readBack(job.read);
      if (packet) port.postMessage(packet, [packet.buffer]);
    } else {
      // The call copies the frame before it returns, so the buffer is back before the frame's credit is.
      const drawn = renderer?.draw(job);
      port.postMessage(job.buffer, [job.buffer]);
      await drawn;
      if (isLate) requestAnimationFrame(() => send(JSON.stringify({ order: 'credit' } satisfies EngineEvent)));
    }
  }
  port.close();
  page.postMessage({ disposed: JSON.parse(renderer?.dispose() ?? 'null') });
}
