/** The worker that owns the GPU. Invariant: one job at a time, in the order of arrival. */
import { failure } from '../errors.js';
import instantiate, { RenderSide } from '../game/game.js';
import type { RenderStart } from '../messages.js';
import site from '../site.js';
import { type Mailbox, serve } from './worker.js';

/** A frame to draw, or a `Readback` as JSON. */
type Job = Uint8Array<ArrayBuffer> | string;

serve(async ({ module, cooked, port, canvas }: RenderStart, jobs: Mailbox<Job>): Promise<void> => {
  port.onmessage = ({ data }: MessageEvent<Job>) => jobs.put(data);
  const send = (event: string): void => port.postMessage(event);

  const [adapter] = await Promise.all([navigator.gpu?.requestAdapter(), instantiate({ module_or_path: module })]);
  if (!adapter) {
    const reason = navigator.gpu ? 'the browser offers no adapter' : 'the browser has no WebGPU in workers';
    return send(JSON.stringify({ failed: failure('webgpu-missing', { reason }) }));
  }

  const renderer = await RenderSide.start(site.launch, cooked, canvas, send);
  while (renderer) {
    const job = await jobs.take();
    if (typeof job === 'string') {
      const packet = await renderer.readBack(job);
      port.postMessage(packet, [packet.buffer]);
    } else {
      // The call copies the frame before it returns, so the buffer is back before the frame's credit is.
      const drawn = renderer.draw(job);
      port.postMessage(job.buffer, [job.buffer]);
      await drawn;
    }
  }
});
