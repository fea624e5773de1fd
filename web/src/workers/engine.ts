/** The worker that owns the World. Invariant: frames and receipts never pass through the page. */
import instantiate, { runEngine } from '../game/game.js';
import type { Packet, Running, Start } from '../messages.js';
import site from '../site.js';
import { type Mailbox, serve } from './worker.js';

/** What the frame loop in Rust asks of its host. */
export interface EngineLink {
  now(): number;
  requestBeat(): void;
  /** The next event, as JSON or as a packet. */
  event(): Promise<string | Packet>;
  /** `frame` is a view of wasm memory, good only during the call. */
  present(frame: Uint8Array): void;
  /** `what` is a `Readback`, as JSON. */
  readBack(what: string): void;
}

// The engine calls this around a script's code, so that the page can end one that never returns.
Object.assign(globalThis, {
  orielRunning: (running: string | null = null): void => postMessage({ running } satisfies Running),
});

serve(async ({ module, cooked, port }: Start, events: Mailbox<string | Packet>): Promise<void> => {
  // Never longer than the number of frames in flight.
  const spare: ArrayBuffer[] = [];
  port.onmessage = ({ data }: MessageEvent<string | Packet | ArrayBuffer>) => {
    if (data instanceof ArrayBuffer) spare.push(data);
    else events.put(data);
  };

  await instantiate({ module_or_path: module });
  await runEngine(site.launch, cooked, {
    now: () => performance.now() / 1000,
    requestBeat: () => requestAnimationFrame(() => events.put('"beat"')),
    event: () => events.take(),
    readBack: (what: string) => port.postMessage(what),
    present(frame: Uint8Array): void {
      let buffer = spare.pop();
      // The slack saves a growing frame from needing a new buffer each time.
      if (!buffer || buffer.byteLength < frame.length) buffer = new ArrayBuffer(Math.ceil(frame.length * 1.25));
      const copy = new Uint8Array(buffer, 0, frame.length);
      copy.set(frame);
      port.postMessage(copy, [buffer]);
    },
  });
});
