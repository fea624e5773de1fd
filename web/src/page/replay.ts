/**
 * What `oriel verify` serves in place of a build's `app.js`; no build holds it.
 * Invariant: the first app that the page makes replays the input, and the command hears how that ended.
 */
import { type Failure, onUncaught, pageFailed } from '../errors.js';
import { pack } from '../messages.js';
import { createApp as createShippedApp } from './app.js';

export * from './app.js';

type Options = NonNullable<Parameters<typeof createShippedApp>[1]>;

/** The command writes this before the module. */
declare const replay: { launch: NonNullable<Options['launch']>; isolated: boolean; token: string };

/** After this many milliseconds, a page that waits for its player has an app made for it. */
const PATIENCE = 2000;

const socket = new WebSocket(`ws://${location.host}/link?token=${replay.token}`);
const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
const tell = (news: Parameters<typeof pack>[0]): void => void opened.then(() => socket.send(pack(news)));
const fail = (failed: Failure): void => tell({ failed });
let started = false;

export function createApp(canvas: HTMLCanvasElement, options: Options = {}): ReturnType<typeof createShippedApp> {
  if (started) return createShippedApp(canvas, options);
  started = true;
  // The native run has no start-up data.
  const app = createShippedApp(canvas, { ...options, data: undefined, launch: replay.launch });
  app.ended.then((ended) => tell({ ended }), fail);
  return app;
}

function startUnasked(): void {
  if (started) return;
  tell({ logged: [{ level: 'warn', text: 'The page made no app, so one is made for it.', place: null }, 0] });
  createApp(document.body.appendChild(document.createElement('canvas')));
}

onUncaught(fail);
setInterval(() => tell({ alive: null }), 500);
if (crossOriginIsolated !== replay.isolated) fail(pageFailed(`\`crossOriginIsolated\` is ${crossOriginIsolated}`));
addEventListener('load', () => setTimeout(startUnasked, PATIENCE));
