/** Faults of the GPU, the workers and the page, planted in the browser's own functions. */
import assert from 'node:assert/strict';
import { after, before, type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Options } from '../src/page/types.js';
import { FILES, playsOn, scores, send, showsBox, state } from './game.js';
import { embed, eventually, openPage, report, type Served, serve, WITHHOLD, worker } from './harness.js';

/** Destroys the device in the middle of the next frame. */
const LOSE = `{
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (...given) {
    GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
    this.destroy();
    return createCommandEncoder.apply(this, given);
  };
}`;

let served: Served;
before(async () => {
  served = await serve(FILES);
});
after(() => served.close());

async function play(context: TestContext, options: Options = {}, inWorkers = ''): Promise<Page> {
  const page = await openPage(served, inWorkers);
  context.after(() => page.close());
  assert.equal(await embed(page, options), undefined);
  await send(page, { add: 3 });
  await scores(page, 3);
  return page;
}

async function reaches(page: Page, generation: number): Promise<void> {
  await eventually(`renderer ${generation} draws`, async () => (await report(page)).renderer.generation >= generation);
}

const failure = async (page: Page) => {
  await eventually('the game fails', () => page.evaluate(() => heard.failed.length > 0));
  return page.evaluate(() => heard.failed[0]);
};

test('a device is replaced twice with the World kept; the third loss saves the game, and a reload resumes', async (context) => {
  const page = await play(context, { launch: { checkpointSeconds: 0 } });
  await worker(page, 'render').evaluate(LOSE);
  await reaches(page, 2);
  await showsBox(page);

  // Callers share one recovery.
  await page.evaluate(() => Promise.all([app.loseDevice(), app.loseDevice()]));
  const { renderer, events } = await report(page);
  assert.deepEqual(renderer, { state: 'alive', generation: 3, losses: 2 });
  assert.deepEqual(
    events.slice(-3).map((it) => it.event),
    ['lost', 'baseline', 'alive'],
  );
  await send(page, { add: 1 });
  await scores(page, 4);
  await showsBox(page);
  assert.deepEqual(await page.evaluate(() => [heard.canvases, heard.errors]), [0, []]);

  await worker(page, 'render').evaluate(LOSE);
  assert.deepEqual([(await failure(page))?.code, (await report(page)).renderer.state], ['recovery-failed', 'lost']);
  await page.getByText('Your progress is saved').waitFor();
  await eventually('every worker ends', () => page.workers().length === 0);

  // A load that is given up must not use the checkpoint up.
  await page.reload();
  await page.context().route('**/catalog.json', () => {});
  await page.evaluate(async () => {
    const site = '/oriel.js';
    const { createApp } = await import(site);
    const early = createApp(document.querySelector('canvas'));
    await new Promise((resolve) =>
      early.on('progress', ({ stage }: { stage: string }) => stage === 'engine' && resolve(0)),
    );
    await early.dispose();
  });
  await page.context().unroute('**/catalog.json');

  for (const score of [4, 0]) {
    await page.reload();
    await embed(page, { launch: { checkpointSeconds: 0 } });
    await scores(page, score);
    await page.evaluate(() => app.checkpoint());
  }
});

test('the time that a recovery takes is not game time', async (context) => {
  const page = await play(context);
  await worker(page, 'render').evaluate(`{
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (...given) {
      await new Promise((resolve) => { globalThis.release = resolve; });
      return requestDevice.apply(this, given);
    };
    ${LOSE}
  }`);
  await eventually('it recovers', async () => (await report(page)).renderer.state === 'recovering');
  const { world, renderer } = await report(page);
  await sleep(1000);
  assert.deepEqual([(await report(page)).world.tick, renderer.generation], [world.tick, 1]);
  await eventually('a device is asked for', () => worker(page, 'render').evaluate('!!globalThis.release'));
  const ticks = page.evaluate(
    () => new Promise<number>((resolve) => app.on('frame', (it) => it.generations.renderer === 2 && resolve(it.tick))),
  );
  await worker(page, 'render').evaluate('release()');
  assert.equal(await ticks, world.tick);
});

for (const [name, fault] of [
  ['killed', 'close()'],
  ['silent', 'for (;;);'],
  ['throwing', 'throw new Error("out of the blue")'],
] as const) {
  test(`a ${name} render worker is replaced with a fresh canvas, and input follows`, async (context) => {
    const page = await play(context, { deadlines: { frame: name === 'throwing' ? null : 8 } });
    await page.evaluate(() => app.canvas.focus());
    await worker(page, 'render').evaluate((fault) => void setTimeout(fault), fault);
    await reaches(page, 2);
    assert.equal(
      await page.evaluate(() => heard.canvases === 1 && app.canvas === document.querySelector('canvas')),
      true,
    );
    await page.keyboard.press('d');
    await showsBox(page, 'right');
    await scores(page, 3);
  });
}

test('a silent engine ends the game, which its button resumes from the checkpoint with the same port', async (context) => {
  const page = await play(context, { deadlines: { frame: 6 } });
  await page.evaluate(() => app.checkpoint());
  await worker(page, 'engine').evaluate(() => void setTimeout('for (;;);'));
  assert.deepEqual((await failure(page))?.detail, { phase: 'frame', seconds: 6 });
  await send(page, { add: 10 });
  await page.getByRole('button', { name: 'Continue' }).click();
  await scores(page, 13);
  await page.keyboard.press('d');
  await showsBox(page, 'right');
});

test('a poisoned World is rebuilt, and its page is told', async (context) => {
  const page = await play(context);
  await send(page, { fail: true });
  assert.deepEqual([(await failure(page))?.code, (await report(page)).world.health], ['system-failed', 'poisoned']);
  await page.evaluate(() => app.restart());
  await send(page, { add: 1 });
  await scores(page, 1);
  assert.deepEqual(await page.evaluate(() => [heard.resets, heard.canvases]), [1, 1]);
});

test('a reload goes on from the periodic checkpoint of a game that resumes', async (context) => {
  const launch = { resume: true, checkpointSeconds: 0.2 };
  const page = await play(context, { launch });
  await playsOn(page, 60);
  await page.reload();
  await embed(page, { launch });
  await scores(page, 3);
  assert((await report(page)).events.some((it) => it.event === 'resumed'));
});

test('simulation and drawing go on while the page is blocked', async (context) => {
  const page = await play(context);
  const counts = await page.evaluate(async () => {
    const before = await app.report();
    for (const end = performance.now() + 3000; performance.now() < end; );
    const later = await app.report();
    return [later.world.tick - before.world.tick, later.frames.completed - before.frames.completed];
  });
  assert((counts[0] ?? 0) > 60 && (counts[1] ?? 0) > 4, `${counts}`);
});

test('while receipts are withheld, UI state and saves go on; repeated ones free nothing', async (context) => {
  const page = await play(context);
  await worker(page, 'render').evaluate(WITHHOLD);
  await eventually('both slots are taken', async () => (await report(page)).frames.inFlight === 2);
  const before = (await report(page)).frames;
  await send(page, { add: 1, save: 'kept', load: true });
  await scores(page, 4);
  await eventually('the save is read', () =>
    page.evaluate(() => JSON.stringify(heard.messages).includes('"value":"kept"')),
  );
  await playsOn(page, 30);
  const during = (await report(page)).frames;
  assert.deepEqual([during.completed, during.inFlight, during.skipped > before.skipped], [before.completed, 2, true]);

  await worker(page, 'render').evaluate('release()');
  await eventually('frames flow', async () => (await report(page)).frames.completed > before.completed + 5);
  const { frames, renderer } = await report(page);
  assert.deepEqual([frames.highWater, frames.completed <= frames.submitted, renderer.losses], [2, true, 0]);
});

test('with rendering stalled for two seconds, the page and the simulation answer messages', async (context) => {
  const page = await play(context);
  // The stall lasts until the answer has come, and two seconds at least.
  await page.context().route('**/stall', async (route) => {
    await send(page, { echo: 'during' });
    await Promise.all([sleep(2000), eventually('it answers', () => page.evaluate(() => heard.messages.length === 1))]);
    await route.fulfill({ body: '' });
  });
  await worker(page, 'render').evaluate(
    "{ const stall = new XMLHttpRequest(); stall.open('GET', '/stall', false); stall.send(); }",
  );
  assert.deepEqual(await page.evaluate(() => heard.messages), [{ echo: 'during', data: null }]);
  await showsBox(page);
});

test('a dropped frame keeps the last picture and is mended by a baseline', async (context) => {
  const page = await play(context);
  await worker(page, 'engine').evaluate(`{
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = () => { MessagePort.prototype.postMessage = postMessage; };
  }`);
  await eventually(
    'it is mended',
    async () => `${(await report(page)).events.slice(-2).map((it) => it.event)}` === 'frame-missed,baseline',
  );
  await page.locator('canvas').press('d');
  await showsBox(page, 'right');
  assert.deepEqual([(await report(page)).renderer.losses, await page.evaluate(() => heard.errors)], [0, []]);
});

test('where completion is told late, the credit returns after submitting', async (context) => {
  const late = `for (const [owner, name] of [[GPUQueue, 'onSubmittedWorkDone'], [GPUBuffer, 'mapAsync']]) {
    const real = owner.prototype[name];
    owner.prototype[name] = function (...given) {
      return real.apply(this, given).then(() => new Promise((resolve) => setTimeout(resolve, 400)));
    };
  }`;
  const page = await play(context, {}, late);
  await eventually('frames run ahead of their completion', async () => {
    const { submitted, completed, highWater } = (await report(page)).frames;
    assert(highWater <= 2);
    return submitted - completed > 3;
  });
});

test('a shader that fails during start-up is reported with its stage, and nothing replaces the renderer', async (context) => {
  const broken = `const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (given) { return createShaderModule.call(this, { ...given, code: 'fn' }); };`;
  const page = await openPage(served, broken);
  context.after(() => page.close());
  assert.equal((await embed(page))?.code, 'gpu-validation');
  const { renderer, fault } = await report(page);
  assert.deepEqual([renderer, fault?.stage], [{ state: 'faulted', generation: 0, losses: 0 }, 'start']);
  assert.match(await page.getByRole('alert').innerText(), /^gpu-validation: /);
  await eventually('every worker ends', () => page.workers().length === 0);
  assert.equal(await state(page, 'tick'), undefined);
});

test('a browser with no WebGPU is told so in plain words', async (context) => {
  const page = await openPage(served, 'delete WorkerNavigator.prototype.gpu;');
  context.after(() => page.close());
  await page.evaluate('delete Navigator.prototype.gpu');
  assert.equal((await embed(page))?.code, 'webgpu-missing');
  await page.getByText('This game needs a browser with WebGPU.').waitFor();
});
