/** How long a baseline of 50,000 objects takes from the start of publishing to the render worker's hands. */
import type { Page } from 'playwright-core';
import { embed, eventually, openPage, report, serve, worker } from './harness.js';

const [GOAL, ROUNDS] = [50, 9];
const scene = (entities: [string, object][]): string =>
  JSON.stringify({ format: 1, entities: Object.fromEntries(entities) });
const line = (count: number, entity: (at: number) => object): [string, object][] =>
  Array.from({ length: count }, (_, at) => [`n${at}`, entity(at)]);

// They are behind the camera, so that a software GPU is not what is measured.
const served = await serve({
  'assets/row.scene.json': scene(
    line(250, (at) => ({ Transform: { position: [at, 0, 0] }, MeshRenderer: { mesh: 'builtin:cube' } })),
  ),
  'assets/main.scene.json': scene([
    ['camera', { Camera: {} }],
    ...line(200, (at) => ({ Transform: { position: [0, 0, 9 + at] }, scene: 'row.scene.json' })),
  ]),
});

/** Drops a frame, which has the engine send everything, and times that. */
async function round(page: Page): Promise<number> {
  await worker(page, 'render').evaluate('globalThis.arrived = 0');
  await worker(page, 'engine').evaluate('globalThis.drop = true');
  await eventually('a baseline arrives', async () => (await worker(page, 'render').evaluate<number>('arrived')) > 0);
  const arrived = await worker(page, 'render').evaluate<number>('arrived');
  const origin = await worker(page, 'engine').evaluate(() => performance.timeOrigin);
  const published = (await report(page)).events.findLast((it) => it.event === 'baseline');
  if (!published) throw new Error('no baseline was published');
  return arrived - origin - (published.seconds - (published.detail as { seconds: number }).seconds) * 1000;
}

const page = await openPage(
  served,
  `const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (...given) { if (globalThis.drop) drop = false; else postMessage.apply(this, given); };
  const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
  Object.defineProperty(MessagePort.prototype, 'onmessage', { set(hear) {
    set.call(this, (event) => {
      if (event.data.length > 2e6) globalThis.arrived = performance.timeOrigin + performance.now();
      hear(event);
    });
  } });`,
);
const failed = await embed(page, { launch: { checkpointSeconds: 0 } });
if (failed) throw new Error(JSON.stringify(failed));
const times: number[] = [];
while (times.length < ROUNDS) times.push(await round(page));
await served.close();

const median = times.sort((a, b) => a - b)[ROUNDS >> 1] ?? Number.NaN;
console.error(`baseline-50k: ${times.map((time) => time.toFixed(1)).join(', ')} ms`);
const row = { workload: 'baseline-50k', unit: 'ms', oriel: median, peer: GOAL, peerName: 'goal', ratio: GOAL / median };
console.log(JSON.stringify({ rows: [row] }));
