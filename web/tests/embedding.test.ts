/** `createApp`: where the game runs, what it tells its page, and its life in a tab. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, before, type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { FrameEvent, Options, Progress } from '../src/page/types.js';
import { FILES, playsOn, scores, send, showsBox, state } from './game.js';
import { embed, eventually, ORIEL, openPage, report, type Served, serve } from './harness.js';

const NO_GPU = 'delete WorkerNavigator.prototype.gpu;';

let served: Served;
before(async () => {
  served = await serve(FILES);
});
after(() => served.close());

async function open(context: TestContext, inWorkers = ''): Promise<Page> {
  const page = await openPage(served, inWorkers);
  context.after(() => page.close());
  return page;
}

async function play(context: TestContext, options: Options = {}): Promise<Page> {
  const page = await open(context);
  assert.equal(await embed(page, options), undefined);
  return page;
}

test('every placement gives the native hash and the picture, and says why it was chosen', async (context) => {
  const native = execFileSync(ORIEL, ['run', '--no-gpu', '--ticks', '30', '--size', '160x96', '--json'], {
    cwd: served.project,
  });
  const cases: [NonNullable<Options['workers']>, string, string, boolean[], string[]][] = [
    [{}, '', '', [true, true], []],
    [{ engine: true, render: true, kernels: false }, '', '', [true, true], []],
    [{ render: false }, '', '', [true, false], []],
    [{ engine: false }, '', '', [false, false], ['the engine worker']],
    [{}, NO_GPU, '', [true, false], ['WebGPU in workers']],
    [{}, '', 'delete HTMLCanvasElement.prototype.transferControlToOffscreen', [true, false], ['canvas transfer']],
    [{}, '', 'delete globalThis.Worker', [false, false], ['the engine worker', 'workers']],
  ];
  for (const [workers, inWorkers, onPage, enabled, missing] of cases) {
    const page = await open(context, inWorkers);
    await page.evaluate(onPage);
    assert.equal(await embed(page, { workers, launch: { ticks: 30, viewport: [160, 96] } }), undefined);
    assert.equal((await page.evaluate(() => app.ended)).hash, JSON.parse(`${native}`).value.hash);
    const { engine, render } = (await report(page)).workers;
    assert.deepEqual([engine?.enabled, render?.enabled, render?.missing], [...enabled, missing]);
    await eventually('only those workers run', () => page.workers().length === enabled.filter(Boolean).length);
    if (process.env.ORIEL_GPU !== 'hardware') await showsBox(page);
    await page.close();
  }
});

test('a worker that is required and cannot be had is an error, and the canvas is still the page’s', async (context) => {
  for (const [workers, inWorkers] of [
    [{ render: true }, NO_GPU],
    [{ engine: false, render: true }, ''],
    [{ engine: false, kernels: true }, ''],
  ] as const) {
    const page = await open(context, inWorkers);
    assert.equal((await embed(page, { workers }))?.code, 'worker-unavailable');
    assert(await page.evaluate(() => app.canvas.getContext('2d') !== null));
    await eventually('every worker ends', () => page.workers().length === 0);
  }
});

test('a page gives data and messages, and hears progress, state and frames', async (context) => {
  const page = await play(context, { data: { level: 3 } });
  await send(page, { echo: 'one', add: 2 });
  await scores(page, 2);
  assert.deepEqual(await page.evaluate(() => heard.messages), [{ echo: 'one', data: { level: 3 } }]);

  const { extent, generations, camera } = await page.evaluate(
    () => new Promise<FrameEvent>((resolve) => app.on('frame', resolve)),
  );
  assert.deepEqual([extent, generations], [[160, 96], { app: 1, world: 0, renderer: 1 }]);
  // Where D puts the box is where `showsBox` finds it.
  const [x = 0, w = 0] = [0, 3].map(
    (row) => 2 * (camera?.worldToClip[row] ?? 0) + (camera?.worldToClip[12 + row] ?? 0),
  );
  assert(Math.abs(w - 4) < 1e-5 && Math.abs((x / w + 1) / 2 - 0.85) < 0.1, `${x} ${w}`);
  await page.locator('canvas').press('d');
  await showsBox(page, 'right');

  const steps = await page.evaluate(async () => {
    const steps: Progress[] = [];
    app.on('progress', (step) => steps.push(step));
    await app.restart();
    return steps;
  });
  assert(steps.every((step, at) => step.done >= (steps[at - 1]?.done ?? 0)));
  assert.deepEqual(
    [steps.some((step) => step.stage === 'download'), steps.at(-1)],
    [true, { stage: 'ready', done: 1 }],
  );
  const { frames, startup } = await report(page);
  assert(frames.completed >= 1 && frames.highWater <= 2 && (startup.ready ?? 0) > (startup.device ?? 1e9));
});

test('two apps share a page, each with its own state and keys, and one can end alone', async (context) => {
  const page = await play(context, { workers: { engine: false } });
  const other = await page.evaluateHandle(async () => {
    const canvas = document.body.appendChild(
      Object.assign(document.createElement('canvas'), { width: 30, height: 20 }),
    );
    const other = createApp(canvas, {
      workers: { engine: false },
      deadlines: { start: null, frame: null },
      storage: 'other',
    });
    other.port.postMessage({ add: 7 });
    await other.ready;
    canvas.focus();
    return other;
  });
  await page.keyboard.down('w');
  await eventually('it has the key', () => other.evaluate(({ state }) => `${state.score} ${state.keys}` === '7 KeyW'));
  assert.deepEqual([await state(page, 'score'), await state(page, 'keys')], [0, []]);
  await page.evaluate(() => app.canvas.focus());
  await eventually('a blur releases it', () => other.evaluate(({ state }) => `${state.keys}` === ''));
  await other.evaluate((other) => other.dispose());
  await playsOn(page);
});

test('saves outlast the page, and a full or forbidden store is an error that the game gets', async (context) => {
  const page = await play(context);
  const answer = async (message: object): Promise<{ value: unknown; error: { code: string } | null }> => {
    await send(page, message);
    await eventually('storage answers', () => page.evaluate(() => heard.messages.length > 0));
    return page.evaluate(() => heard.messages.pop() as never);
  };
  assert.equal((await answer({ load: true })).value, null);
  assert.equal((await answer({ save: { gold: 5 } })).error, null);
  await page.reload();
  await embed(page);
  assert.deepEqual((await answer({ load: true })).value, { gold: 5 });

  // The player clears the site's data.
  await page.evaluate(async () => {
    const deleted = indexedDB.deleteDatabase((await indexedDB.databases())[0]?.name ?? '');
    await new Promise((resolve) => deleted.addEventListener('success', resolve));
  });
  assert.equal((await answer({ load: true })).value, null);
  assert.equal((await answer({ save: { gold: 5 } })).error, null);

  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  assert.equal((await answer({ save: { gold: 6 } })).error?.code, 'storage-failed');
  assert.deepEqual((await answer({ load: true })).value, { gold: 5 });

  await page.reload();
  await page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException('denied', 'SecurityError');
    };
  });
  assert.equal(await embed(page), undefined);
  assert.equal((await answer({ load: true })).error?.code, 'storage-failed');
});

test('an unfocused or hidden game is drawn seldom and plays on, and quality sets the picture’s size', async (context) => {
  const page = await play(context);
  const rate = async (change: string): Promise<[number, number]> => {
    await page.evaluate(change);
    await playsOn(page);
    const [start, before] = [performance.now(), await report(page)];
    await playsOn(page, 130);
    const [later, seconds] = [await report(page), (performance.now() - start) / 1000];
    // One frame may have been on its way at either end.
    return [
      (later.frames.submitted - before.frames.submitted - 2) / seconds,
      later.frames.submitted - before.frames.submitted,
    ];
  };
  const [unfocused, drawn] = await rate("document.hasFocus = () => false; dispatchEvent(new Event('blur'))");
  assert(unfocused <= 4 && drawn >= 2, `${unfocused} a second`);
  const [empty] = await rate("app.canvas.style.width = '0'");
  assert(empty <= 1, `${empty} a second`);

  await page.evaluate("app.canvas.style.width = '160px'; app.setQuality('low')");
  await eventually(
    'the picture is halved',
    async () => (await page.evaluate(async () => (await app.picture()).width)) === 80,
  );
  assert.deepEqual(await page.evaluate(() => heard.errors), []);
});

test('the pointer is locked, and the screen filled, at the player’s next click', async (context) => {
  const page = await play(context);
  await send(page, { lock: true, full: true, add: 1 });
  await scores(page, 1);
  await eventually('both are granted', async () => {
    await page.mouse.click(20, 20);
    return `${await state(page, 'window')}` === 'true,true';
  });
  await page.evaluate(() => document.exitPointerLock());
  await eventually('the game hears that it is free', async () => `${await state(page, 'window')}` === 'false,true');
});

test('the surface is released and restored with the World kept, and disposing twice frees all once', async (context) => {
  const page = await play(context);
  await send(page, { add: 4 });
  await page.evaluate(() => app.releaseSurface());
  const { renderer, census } = await report(page);
  assert.deepEqual(
    [renderer.state, census?.after, (census?.before.objects ?? 0) > 10],
    ['disposed', { objects: 0, bytes: 0 }, true],
  );
  await playsOn(page);

  await page.evaluate(() => app.restoreSurface());
  assert.deepEqual((await report(page)).renderer, { state: 'alive', generation: 2, losses: 0 });
  await scores(page, 4);
  await showsBox(page);

  await send(page, { save: 'last', add: 1 });
  await scores(page, 5);
  await page.evaluate(() => Promise.all([app.dispose(), app.dispose()]));
  const ended = await report(page);
  assert.deepEqual([ended.world.health, ended.frames.inFlight, ended.census?.after.objects], ['ended', 0, 0]);
  assert.deepEqual(await page.evaluate(() => [heard.resets, heard.errors]), [1, []]);
  await eventually('every worker ends', () => page.workers().length === 0);
});

test('start-up and disposal that overrun name their phase', async (context) => {
  const stuck = await open(context);
  await stuck.context().route('**/catalog.json', () => {});
  const error = await embed(stuck, { deadlines: { start: 3 } });
  assert.deepEqual([error?.code, error?.detail.phase], ['deadline-exceeded', 'start']);
  await eventually('every worker ends', () => stuck.workers().length === 0);

  const page = await play(context, { deadlines: { dispose: 0.5 } });
  for (const worker of page.workers()) await worker.evaluate(() => void setTimeout('for (;;);'));
  await sleep(100);
  await page.evaluate(() => app.dispose());
  assert.equal(await page.evaluate(() => heard.errors[0]?.detail.phase), 'dispose');
});
