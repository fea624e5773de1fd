/** The diagnostics page, in a browser that works and in ones that do not. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import type { Page } from 'playwright-core';
import { FILES } from './game.js';
import { eventually, openPage, type Served, serve } from './harness.js';

let served: Served;
before(async () => {
  served = await serve(FILES);
});
after(() => served.close());

async function diagnose(page: Page) {
  const requests: string[] = [];
  page.context().on('request', (request) => requests.push(`${request.method()} ${new URL(request.url()).origin}/`));
  await page.goto(`${served.address}diagnostics.html`);
  await page.getByText('Done.').waitFor();
  await page.getByRole('button', { name: 'Check' }).click();
  await eventually('the click is judged', async () => (await page.getByText('needs a click').count()) === 0);
  await eventually('the pointer is free', () => page.evaluate(() => !document.pointerLockElement));
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
  const report = JSON.parse(readFileSync(await download.path(), 'utf8'));
  assert.deepEqual([...new Set(requests)], [`GET ${served.address}`]);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  await page.screenshot({ path: 'target/web-tests/diagnostics.png', fullPage: true });
  await page.close();
  const results = Object.entries<{ result: string }>(report.checks).map(([name, { result }]) => [name, result]);
  return { report, results: Object.fromEntries(results) };
}

test('faults are told apart: what is missing, what is denied, and what is wrong', async () => {
  const page = await openPage(served, 'delete WorkerNavigator.prototype.gpu;');
  await page.addInitScript(`
    Element.prototype.requestPointerLock = () => Promise.reject(new DOMException('no', 'NotAllowedError'));
    AudioContext.prototype.resume = () => new Promise(() => {});
    const { writeTexture } = GPUQueue.prototype;
    GPUQueue.prototype.writeTexture = function (to, data, ...rest) {
      return writeTexture.call(this, to, data[0] === 128 ? data.map((it) => (it === 128 ? 188 : it)) : data, ...rest);
    };`);
  const { results } = await diagnose(page);
  const names = ['page: pixels', 'page: sRGB decoding', 'worker: start', 'worker: pixels', 'pointer lock', 'sound'];
  assert.deepEqual(
    names.map((name) => results[name]),
    ['passed', 'failed', 'missing', 'not run', 'denied', 'timed out'],
  );
});

test('every check passes on the page and in workers, with nothing uploaded or stored', async () => {
  const { report, results } = await diagnose(await openPage(served));
  assert.deepEqual(Object.values(results), Array(16).fill('passed'), JSON.stringify(report.checks));
  assert.deepEqual(
    [report.reports.page.workers.render.enabled, report.reports.worker.workers.render.enabled],
    [false, true],
  );
  assert(report.build.engine && report.browser.agent && report.adapter.vendor);
});
