/** The `collect` example in a live page, played as a person would. */
import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Page } from 'playwright-core';
import { PNG } from 'pngjs';

const ORIEL = process.env.ORIEL ?? 'target/debug/oriel';
const SAMPLE = ['--project', 'examples/collect'];
const VIEWPORT = { width: 240, height: 160 };
const FLAGS: Record<'always' | 'software', string[]> = JSON.parse(readFileSync('web/chromium-flags.json', 'utf8'));
const executablePath = execFileSync('which', [process.env.ORIEL_CHROMIUM || 'chromium'], { encoding: 'utf8' }).trim();
const folder = mkdtempSync(join(tmpdir(), 'oriel-test-'));

let server: ChildProcessWithoutNullStreams;
let address: string;
let terminal = '';
let browser: Browser;

before(async () => {
  server = spawn(ORIEL, ['run', '--web', '--json', ...SAMPLE]);
  server.stderr.on('data', (text: Buffer) => {
    terminal += text;
  });
  const [line]: string[] = await once(createInterface(server.stdout), 'line');
  address = JSON.parse(line ?? '').value?.address ?? assert.fail(line);

  browser = await chromium.launch({ executablePath, args: [...FLAGS.always, ...FLAGS.software] });
});

after(async () => {
  server.kill();
  rmSync(folder, { recursive: true });
  await browser?.close();
});

async function newPage(context: TestContext, deviceScaleFactor = 1): Promise<Page> {
  const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor });
  page.setDefaultTimeout(120_000);
  context.after(() => page.close());
  return page;
}

async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 120_000; !(await holds()); await sleep(100)) {
    assert(Date.now() < end, `never: ${what}\n${terminal}`);
  }
}

/** What a native run shows once the camera has come to rest, with these keys held from the start. */
function nativePicture(held: string[]): PNG {
  const [input, shot] = [join(folder, 'input.json'), join(folder, 'native.png')];
  writeFileSync(input, JSON.stringify(held.map((press) => ({ tick: 0, press }))));
  const size = `${VIEWPORT.width}x${VIEWPORT.height}`;
  execFileSync(ORIEL, [
    'run',
    ...SAMPLE,
    '--headless',
    '--ticks',
    '2000',
    '--size',
    size,
    '--input',
    input,
    '--shot',
    shot,
  ]);
  return PNG.sync.read(readFileSync(shot));
}

/** Whether two pictures agree but for a few things that spin. */
function agree(a: PNG, b: PNG): boolean {
  const unlike = a.data.filter((value, index) => Math.abs(value - (b.data[index] ?? 0)) > 12);
  return unlike.length < a.data.length * 0.03;
}

test('the page shows the game, and a held key drives the player where it does natively', async (context) => {
  const [atRest, atTheWall] = [nativePicture([]), nativePicture(['KeyW'])];
  assert(!agree(atRest, atTheWall));
  const page = await newPage(context);
  const shows = (picture: PNG) => async (): Promise<boolean> =>
    agree(picture, PNG.sync.read(await page.screenshot({ path: 'target/web-tests/live.png' })));
  await page.goto(address);
  await eventually('the player is seen at rest', shows(atRest));

  // A key that the engine has no name for must do no harm.
  await page.keyboard.press('AudioVolumeMute');
  await page.keyboard.down('w');
  await eventually('the player is seen at the wall', shows(atTheWall));
  assert(await page.getByRole('alert').isHidden());
});

test('a button held in the middle of the picture drives the player straight ahead', async (context) => {
  const [atRest, atTheWall] = [nativePicture([]), nativePicture(['KeyW'])];
  const page = await newPage(context);
  const shows = (picture: PNG) => async (): Promise<boolean> => agree(picture, PNG.sync.read(await page.screenshot()));
  await page.goto(address);
  await eventually('the player is seen at rest', shows(atRest));
  // Anywhere else, or with the pointer's place lost, it would drive in circles.
  await page.mouse.move(VIEWPORT.width / 2, 20);
  await page.mouse.down();
  await eventually('the player is seen at the wall', shows(atTheWall));
});

test('the picture follows the size and pixel ratio of the window, and game keys do not scroll it', async (context) => {
  const page = await newPage(context, 2);
  const isSized = (size: string) => async (): Promise<boolean> =>
    size === (await page.locator('canvas').evaluate(({ width, height }: HTMLCanvasElement) => `${width}x${height}`));
  await page.goto(address);
  await eventually('the picture fills the window', isSized('480x320'));
  await page.setViewportSize({ width: 90, height: 50 });
  await eventually('the picture shrinks', isSized('180x100'));

  await page.evaluate(() => {
    addEventListener('keydown', (event) => {
      document.title += ` ${event.code}:${event.defaultPrevented}`;
    });
  });
  for (const key of ['Space', 'ArrowDown', 'F2']) await page.keyboard.press(key);
  assert.equal(await page.title(), 'Collect Space:true ArrowDown:true F2:false');
});

test('a download that is refused, missing or a web page is a coded error, on the page and in the terminal', async (context) => {
  const page = await newPage(context);
  for (const status of [403, 404, 200]) {
    await page
      .context()
      .route('**/catalog.json', (route) => route.fulfill({ status, contentType: 'text/html', body: '<p>' }));
    await page.goto(address);
    const shown = await page.getByRole('alert').innerText();
    assert.match(shown, /^fetch-failed: /);
    assert(shown.includes(`address: ${address}cooked/catalog.json\n  status: ${status}`), shown);
    await eventually('the terminal hears of it', () => terminal.includes(`status: ${status}`));
  }
});

test('a browser with no WebGPU adapter says so', async (context) => {
  const plain = await chromium.launch({
    executablePath,
    args: [...FLAGS.always.filter((flag) => !flag.includes('webgpu')), '--disable-gpu'],
  });
  context.after(() => plain.close());
  const page = await plain.newPage();
  await page.goto(address);
  assert.match(await page.getByRole('alert').innerText(), /^webgpu-missing: .*hint: use a current/s);
  await eventually('the terminal hears of it', () => terminal.includes('webgpu-missing'));
});
