/**
 * The side that owns the World. Invariant: frames and receipts go straight to the renderer and back, on a port that is
 * closed with its renderer, so nothing from an earlier one is heard.
 */
import type { EngineStart, Packet } from '../messages.js';
import site from '../site.js';
import type { Job } from './render.js';
import { type Channel, greet, instantiate } from './worker.js';

/** What the frame loop in Rust asks of its host. */
export interface EngineLink {
  now(): number;
  requestBeat(withDisplay: boolean): void;
  /** The next event, as JSON or as a packet. */
  event(): Promise<string | Packet>;
  /** `frame` is a view of wasm memory, good only during the call. */
  present(frame: Uint8Array): void;
  /** `what` is a `Readback`, as JSON. */
  readBack(what: string): void;
  renew(withSurface: boolean): void;
  loseDevice(): void;
  takeCheckpoint(): Uint8Array | undefined;
}

/** Milliseconds between beats when nothing is drawn, and how long to wait for a display that has stopped. */
const [IDLE, SILENT_DISPLAY] = [16, 50];

export async function engine(page: Channel): Promise<void> {
  const [start, events] = await greet<EngineStart, string | Packet>(page, { missing: null, adapter: null });
  // Never longer than the number of frames in flight.
  const spare: ArrayBuffer[] = [];
  /** About the length of the longest recent frame. */
  let longest = 0;
  const listen = (port: MessagePort): MessagePort => {
    port.onmessage = ({ data }: MessageEvent<string | Packet | ArrayBuffer>) => {
      if (data instanceof ArrayBuffer) spare.push(data);
      else events.put(data);
    };
    return port;
  };
  let renderer = listen(start.port);
  const ask = (job: Job): void => renderer.postMessage(job);

  let [timer, animation] = [0, 0];
  const cancelBeat = (): void => {
    clearTimeout(timer);
    if (animation) cancelAnimationFrame(animation);
  };
  const beat = (): void => {
    cancelBeat();
    events.put('"beat"');
  };

  const [game, launch] = await instantiate(page, start);
  if (start.lanes && site.lanes === 'shared') await (await import('./threads.js')).shareMemory(game, start);
  if (start.lanes && site.lanes === 'copying') {
    const orielLanes = new (await import('./lanes.js')).Lanes(start, start.lanes.deadline);
    Object.assign(globalThis, { orielLanes });
    if (start.lanes.required) await orielLanes.start();
  }
  page.postMessage({ stage: 'engine' });
  await game.runEngine(launch, start.cooked, {
    now: () => performance.now() / 1000,
    requestBeat(withDisplay: boolean): void {
      cancelBeat();
      animation = withDisplay && 'requestAnimationFrame' in globalThis ? requestAnimationFrame(beat) : 0;
      timer = setTimeout(beat, animation ? SILENT_DISPLAY : IDLE);
    },
    event: () => events.take(),
    present(frame: Uint8Array): void {
      let buffer = spare.pop();
      longest = Math.max(frame.length, longest * 0.875);
      // The slack saves a growing frame from needing a new buffer each time. That of a large baseline is let go.
      if (!buffer || buffer.byteLength < frame.length || buffer.byteLength > 8 * longest + (4 << 20)) {
        buffer = new ArrayBuffer(Math.ceil(frame.length * 1.25));
      }
      const copy = new Uint8Array(buffer, 0, frame.length);
      copy.set(frame);
      renderer.postMessage(copy, [buffer]);
    },
    readBack: (read: string) => ask({ read }),
    renew(withSurface: boolean): void {
      if (withSurface) {
        const { port1, port2 } = new MessageChannel();
        renderer.close();
        renderer = listen(port1);
        page.postMessage({ renew: port2 }, { transfer: [port2] });
      } else {
        ask('renew');
      }
    },
    loseDevice: () => ask('lose'),
    takeCheckpoint: () => start.checkpoint,
  });
  cancelBeat();
}
