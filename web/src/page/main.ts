/** The page: it keeps the DOM and input, and starts the workers. Invariant: the first failure ends both. */
import { describe, type Failure, failure, onUncaught } from '../errors.js';
import type { News, PageEvent, RenderStart, Start } from '../messages.js';
import site from '../site.js';
import { followInput, followSize } from './input.js';
import { keepInTouch, sendNews, sendPicture } from './terminal.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const notice = document.querySelector('pre') as HTMLPreElement;
const running = new AbortController();

function show(error: Failure): void {
  console.error(describe(error));
  notice.append(`${describe(error)}\n`);
  notice.hidden = false;
}

function fail(failed: Failure): void {
  if (running.signal.aborted) return;
  running.abort();
  show(failed);
  sendNews(JSON.stringify({ failed } satisfies News));
}

function startWorker(name: 'engine' | 'render'): Worker {
  const worker = new Worker(new URL(`../workers/${name}.js`, import.meta.url), { type: 'module', name });
  worker.onerror = (event) => fail(failure('page-failed', event.message ?? `the ${name} worker did not load`));
  running.signal.addEventListener('abort', () => worker.terminate());
  return worker;
}

async function play(): Promise<void> {
  const engine = startWorker('engine');
  const render = site.draw ? startWorker('render') : undefined;

  let outcome = '';
  const hear = ({ data }: MessageEvent<string | Uint8Array<ArrayBuffer>>): void => {
    if (typeof data !== 'string') {
      sendPicture(data);
      sendNews(outcome);
      return;
    }
    const news: News = JSON.parse(data);
    if ('failed' in news) {
      fail(news.failed);
    } else if ('outcome' in news && site.shot && render) {
      // The command ends at the outcome, so the picture goes first.
      outcome = data;
      render.postMessage('picture');
    } else {
      if ('reported' in news) show(news.reported);
      sendNews(data);
    }
  };

  const module = await WebAssembly.compileStreaming(fetch('game/game_bg.wasm'));
  const cooked = new URL('cooked/', document.baseURI).href;
  const { port1, port2 } = new MessageChannel();
  engine.onmessage = hear;
  engine.postMessage({ module, cooked, port: port1 } satisfies Start, [port1]);
  if (render) {
    const start: RenderStart = { module, cooked, port: port2, canvas: canvas.transferControlToOffscreen() };
    render.onmessage = hear;
    render.postMessage(start, [start.port, start.canvas]);
  }

  if (site.live) {
    const send = (event: PageEvent): void => engine.postMessage(JSON.stringify(event));
    followSize(canvas, send);
    followInput(canvas, running.signal, send);
  }
}

document.title = site.title;
onUncaught(fail);
if (!site.live) keepInTouch();
play().catch((reason: unknown) => fail(failure('page-failed', reason)));
