/** The page: it keeps the DOM and input, and starts the workers. Invariant: the first failure ends both. */
import { describe, type Failure, onUncaught, pageFailed } from '../errors.js';
import {
  headOf,
  type LogLine,
  type News,
  type Packet,
  type PageEvent,
  pack,
  type RenderStart,
  type Running,
  type Start,
} from '../messages.js';
import site from '../site.js';
import { watchScripts } from './deadline.js';
import { followInput, followSize } from './input.js';
import { keepInTouch, onRequest, send } from './terminal.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const notice = document.querySelector('pre') as HTMLPreElement;
const running = new AbortController();
const hearRunning = watchScripts(running.signal, fail);

function show(error: Failure): void {
  console.error(describe(error));
  notice.append(`${describe(error)}\n`);
  notice.hidden = false;
}

function log({ level, text, place }: LogLine): void {
  console[level]('%s', place ? `${place.file}:${place.line}: ${text}` : text);
}

function fail(failed: Failure): void {
  if (running.signal.aborted) return;
  running.abort();
  show(failed);
  send(pack({ failed }));
}

function hear({ data }: MessageEvent<Packet | Running>): void {
  if (!(data instanceof Uint8Array)) {
    hearRunning(data);
    return;
  }
  const head = headOf(data);
  const { reported, logged, failed } = typeof head === 'string' ? ({} as Exclude<News, string>) : head;
  if (reported) show(reported[0]);
  if (logged) log(logged[0]);
  if (failed) fail(failed);
  else send(data);
}

function startWorker(name: 'engine' | 'render'): Worker {
  const worker = new Worker(new URL(`../workers/${name}.js`, import.meta.url), { type: 'module', name });
  worker.onerror = (event) => fail(pageFailed(event.message ?? `the ${name} worker did not load`));
  worker.onmessage = hear;
  running.signal.addEventListener('abort', () => worker.terminate());
  return worker;
}

async function play(): Promise<void> {
  const engine = startWorker('engine');
  const render = site.draw ? startWorker('render') : undefined;
  onRequest((request) => {
    // A request follows each edit, which may have mended what the notice is about.
    notice.replaceChildren();
    notice.hidden = true;
    engine.postMessage(pack('request', request));
  });

  const module = await WebAssembly.compileStreaming(fetch(new URL('../game/game_bg.wasm', import.meta.url)));
  const cooked = new URL('cooked/', document.baseURI).href;
  const { port1, port2 } = new MessageChannel();
  engine.postMessage({ module, cooked, port: port1 } satisfies Start, [port1]);
  if (render) {
    const start: RenderStart = { module, cooked, port: port2, canvas: canvas.transferControlToOffscreen() };
    render.postMessage(start, [start.port, start.canvas]);
  }

  if (site.live) {
    const tell = (event: PageEvent): void => engine.postMessage(JSON.stringify(event));
    followSize(canvas, tell);
    followInput(canvas, running.signal, tell);
  }
}

document.title = site.title;
onUncaught(fail);
keepInTouch();
play().catch((reason: unknown) => fail(pageFailed(reason)));
