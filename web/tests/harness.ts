/** Chromium, a served game, and pages that embed it. With ORIEL_GPU=hardware, only a real GPU will do. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { type Browser, chromium, type Page, type Worker } from 'playwright-core';
import { PNG } from 'pngjs';
import type { App, Failure, Options, Report } from '../src/page/types.js';

export const ORIEL = resolve(process.env.ORIEL ?? 'target/debug/oriel');
const IS_HARDWARE = process.env.ORIEL_GPU === 'hardware';
export const FLAGS: Record<'always' | 'software' | 'vulkan', string[]> = JSON.parse(
  readFileSync('web/chromium-flags.json', 'utf8'),
);
export const executablePath = execFileSync('which', [process.env.ORIEL_CHROMIUM || 'chromium'])
  .toString()
  .trim();
const isReport = new Ajv2020().compile(JSON.parse(readFileSync('web/report.schema.json', 'utf8')));

declare global {
  /** What `embed` leaves in its page. */
  var app: App;
  var createApp: (canvas: HTMLCanvasElement, options?: Options) => App;
  var heard: { messages: unknown[]; errors: Failure[]; failed: Failure[]; canvases: number; resets: number };
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath, args: [...FLAGS.always, ...FLAGS[IS_HARDWARE ? 'vulkan' : 'software']] });
}

export async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 120_000; !(await holds()); await sleep(50)) assert(Date.now() < end, `never: ${what}`);
}

/** A new project with these files. It is in TypeScript unless they hold a `src/main.rs`. */
export function newProject(files: Record<string, string | Uint8Array>): string {
  const project = mkdtempSync(join(tmpdir(), 'oriel-test-'));
  execFileSync(ORIEL, ['new', project, '--lang', 'src/main.rs' in files ? 'rust' : 'ts']);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
  return project;
}

export interface Served {
  project: string;
  address: string;
  browser: Browser;
  close(): Promise<void>;
}

export async function serve(files: Record<string, string | Uint8Array>, flags: string[] = []): Promise<Served> {
  const project = newProject(files);
  const server = spawn(ORIEL, ['run', '--web', '--json', ...flags], {
    cwd: project,
    // A Rust game is built where the engine's libraries already are.
    env: { CARGO_BUILD_BUILD_DIR: resolve('target'), ...process.env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [line]: string[] = await once(createInterface(server.stdout), 'line');
  const [address, browser] = [JSON.parse(line ?? '').value?.address ?? assert.fail(line), await launchBrowser()];
  const close = async (): Promise<void> => {
    server.kill();
    await browser.close();
    rmSync(project, { recursive: true });
  };
  return { project, address, browser, close };
}

/** An empty page of the site, which no command follows, as for a player. `inWorkers` runs first in every worker. */
export async function openPage({ browser, address }: Served, inWorkers = ''): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 200, height: 120 } });
  page.setDefaultTimeout(120_000);
  const rewrite = (pattern: string, change: (text: string) => string) =>
    page.context().route(pattern, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: change(await response.text()) });
    });
  await rewrite('**/site.js', (text) => text.replace(/"token":"\w+"/, '"token":null'));
  if (inWorkers) await rewrite('**/workers/worker.js', (text) => `if (!globalThis.document) {${inWorkers}}\n${text}`);
  const body = '<body style="margin: 0"><canvas style="width: 160px; height: 96px"></canvas>';
  await page.route('**/empty', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto(`${address}empty`);
  return page;
}

/** Starts an app on the page's canvas, with no deadline but those that are given, and waits until it is ready or not. */
export async function embed(page: Page, options: Options = {}): Promise<Failure | undefined> {
  const failed = await page.evaluate(async (text) => {
    const [site, options]: [string, Options] = ['/oriel.js', JSON.parse(text)];
    ({ createApp: globalThis.createApp } = await import(site));
    const deadlines = { start: null, frame: null, dispose: null, ...options.deadlines };
    globalThis.app = createApp(document.querySelector('canvas') as HTMLCanvasElement, { ...options, deadlines });
    globalThis.heard = { messages: [], errors: [], failed: [], canvases: 0, resets: 0 };
    app.port.onmessage = ({ data }) => heard.messages.push(data);
    app.on('error', (error) => heard.errors.push(error));
    app.on('failed', (error) => heard.failed.push(error));
    app.on('canvas', () => heard.canvases++);
    app.on('reset', () => heard.resets++);
    return app.ready.then(
      () => undefined,
      (error: Failure) => error,
    );
  }, JSON.stringify(options));
  const { adapter } = await report(page);
  if (IS_HARDWARE && !failed) {
    writeFileSync('target/web-tests/adapter.json', JSON.stringify(adapter));
    assert.equal(adapter?.software, false, 'the hardware profile refuses a software adapter');
  }
  return failed;
}

/** The app's report, which must fit its schema. */
export async function report(page: Page): Promise<Report> {
  const given = await page.evaluate(() => app.report());
  assert(isReport(given as unknown), JSON.stringify(isReport.errors));
  return given;
}

/** Holds back what the renderer tells the engine, until `release()`. */
export const WITHHOLD = `{
  const [{ postMessage }, held] = [MessagePort.prototype, []];
  MessagePort.prototype.postMessage = function (...given) { held.push([this, given]); };
  globalThis.release = () => {
    MessagePort.prototype.postMessage = postMessage;
    for (const [port, given] of [...held, ...held.filter(([, [it]]) => typeof it === 'string')]) port.postMessage(...given);
  };
}`;

/** The newest worker of this name. */
export function worker(page: Page, name: 'engine' | 'render'): Worker {
  return page.workers().findLast((it) => it.url().endsWith(name)) ?? assert.fail(`no ${name} worker`);
}

/** The colour that the app's canvas shows at a point, given in shares of its width and height. */
export async function colorAt(page: Page, across: number, down: number): Promise<number[]> {
  // On a GPU with no display, a screenshot may lack the canvas.
  if (IS_HARDWARE) {
    return page.evaluate(
      async ([across = 0, down = 0]) => {
        const { width, height, data } = await app.picture();
        return [...data.subarray((Math.floor(down * height) * width + Math.floor(across * width)) * 4).subarray(0, 3)];
      },
      [across, down],
    );
  }
  const { width, data } = PNG.sync.read(await page.screenshot());
  return [...data.subarray((Math.floor(down * 96) * width + Math.floor(across * 160)) * 4).subarray(0, 3)];
}
