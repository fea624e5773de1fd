/** Two pages and a native client in one room of the `arena` template. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { eventually, launchBrowser, ORIEL, report, WITHHOLD, worker } from './harness.js';

const WATCHED = `import { type Scope, Update } from 'oriel';
  import arena from './arena.ts';
  export default function game(scope: Scope): void {
    scope.plugin(arena);
    scope.system(Update, 'tell', ({ net, page, world }) => {
      const names = net.players().map(({ name, connected }) => (connected ? name : '-'));
      const seen = \`\${net.player()} of \${names}, open: \${world.get(world.find('gate'), 'Gate').open}\`;
      if (page.shown().seen !== seen) console.log(seen);
      page.show('seen', seen);
    });
  }`;
/** With no deadlines, which a busy machine with no GPU would miss. */
const PAGE = `<body style="margin: 0"><canvas style="width: 96px; height: 54px"></canvas><script type="module">
  import { createApp } from './oriel.js';
  globalThis.app = createApp(document.querySelector('canvas'), { deadlines: { start: null, frame: null } });
  app.on('state', ({ seen }) => (document.title = seen));
</script>`;
/** Keeps graphics from starting, until `proceed()`. */
const DAWDLE = `{
  const [{ requestDevice }, go] = [GPUAdapter.prototype, new Promise((done) => (globalThis.proceed = done))];
  GPUAdapter.prototype.requestDevice = function (...given) { return go.then(() => requestDevice.apply(this, given)); };
}`;

test('one opens the gate and all see it; stalled drawing, a lost device, a hidden tab and a reload keep the seat', async (context) => {
  const project = mkdtempSync(join(tmpdir(), 'oriel-test-'));
  execFileSync(ORIEL, ['new', project, '--template', 'arena']);
  renameSync(join(project, 'src/game.ts'), join(project, 'src/arena.ts'));
  writeFileSync(join(project, 'src/game.ts'), WATCHED);
  mkdirSync(join(project, 'page'));
  writeFileSync(join(project, 'page/index.html'), PAGE);
  // Each page would spend seconds on their pipelines.
  const scene = join(project, 'assets/main.scene.json');
  const isCostly = (key: string) => ['sky', 'Shadows', 'Msaa'].includes(key);
  writeFileSync(
    scene,
    JSON.stringify(JSON.parse(readFileSync(scene, 'utf8'), (key, it) => (isCostly(key) ? undefined : it))),
  );

  const server = spawn(ORIEL, ['serve', '--json', '--port', '0'], {
    cwd: project,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [children, browser] = [[server], await launchBrowser()];
  context.after(async () => {
    await browser.close();
    const running = children.filter((child) => child.kill('SIGINT'));
    await Promise.all(running.map((child) => once(child, 'exit')));
    rmSync(project, { recursive: true });
  });
  const [line]: string[] = await once(createInterface(server.stdout), 'line');
  const link: string = JSON.parse(line ?? '').value?.link ?? assert.fail(line);
  const sees = (page: Page, seen: string) => eventually(seen, async () => (await page.title()) === seen);
  const open = async (name: string, inWorkers = ''): Promise<Page> => {
    const page = await browser.newPage({ viewport: { width: 96, height: 54 } });
    await page.context().route('**/workers/worker.js', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `if (!globalThis.document) {${inWorkers}}\n${await response.text()}` });
    });
    await page.goto(`${link}?name=${name}`);
    return page;
  };

  const ann = await open('Ann');
  await sees(ann, '1 of Ann, open: false');
  const bob = await open('Bob', DAWDLE);
  const metrics = async () => (await fetch(new URL('/metrics', link))).text();
  await eventually('Bob has a seat before he has a GPU', async () => (await metrics()).includes('oriel_players 2'));
  assert.deepEqual(['ready' in (await report(bob)).startup, await ann.title()], [false, '1 of Ann, open: false']);
  await worker(bob, 'render').evaluate('proceed()');
  await sees(bob, '2 of Ann,Bob, open: false');
  const native = spawn(ORIEL, ['run', '--no-gpu', '--join', `${link}?name=Cy`], { cwd: project });
  children.push(native as never);
  let printed = '';
  native.stderr.on('data', (text) => (printed += text));
  await sees(ann, '1 of Ann,Bob,Cy, open: false');

  await worker(ann, 'render').evaluate(WITHHOLD);
  await eventually('Ann draws no more', async () => (await report(ann)).frames.inFlight === 2);
  await bob.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange'));
  });
  await ann.mouse.click(90, 5);
  await ann.keyboard.down('KeyW');
  await sees(bob, '2 of Ann,Bob,Cy, open: true');
  await eventually('the native client sees it', () => printed.includes('3 of Ann,Bob,Cy, open: true'));
  assert.equal((await report(ann)).frames.skipped, 0);

  await bob.evaluate(() => app.loseDevice());
  assert.doesNotMatch(printed, /of \S*-/, 'nobody has dropped');
  await ann.reload();
  await sees(ann, '1 of Ann,Bob,Cy, open: true');
  assert.equal((await fetch(new URL('/diagnostics.html', link))).status, 200);
});
