/** The page that tries a player's browser with the engine's fixture. Invariant: it uploads nothing, and has no store. */
import { isFailure } from '../errors.js';
import site from '../site.js';
import { createApp } from './app.js';
import type { App, Options, Report } from './types.js';

type Result = 'passed' | 'failed' | 'denied' | 'missing' | 'timed out' | 'not run';

const PATIENCE = 60_000;
const PLACEMENTS = { page: { engine: false }, worker: { engine: true, render: true } } as const;
const RESULTS: Readonly<Record<string, Result>> = {
  'webgpu-missing': 'missing',
  'worker-unavailable': 'missing',
  'deadline-exceeded': 'timed out',
  NotSupportedError: 'missing',
  TimeoutError: 'timed out',
  NotAllowedError: 'denied',
  SecurityError: 'denied',
  WrongDocumentError: 'denied',
};

const checks: Record<string, { result: Result; detail: unknown }> = {};
const reports: Record<string, Report> = {};

function note(name: string, result: Result, detail: unknown = null): void {
  checks[name] = { result, detail };
  const table = document.querySelector('table') as HTMLTableElement;
  table.replaceChildren();
  for (const [name, { result, detail }] of Object.entries(checks)) {
    const row = table.insertRow();
    const words = isFailure(detail) ? `expected ${detail.expected}` : String(detail ?? '');
    for (const text of [name, result, words]) row.insertCell().textContent = text;
  }
}

/** Runs one check, and says whether it passed. */
async function check(name: string, work: () => unknown, patience = PATIENCE): Promise<boolean> {
  const late = new Promise((_, reject) => setTimeout(reject, patience, new DOMException('no answer', 'TimeoutError')));
  try {
    await Promise.race([work(), late]);
    note(name, 'passed');
    return true;
  } catch (thrown) {
    const kind = isFailure(thrown) ? thrown.code : (thrown as Error).name;
    note(name, RESULTS[kind] ?? 'failed', isFailure(thrown) ? thrown : String(thrown));
    return false;
  }
}

function expect(found: unknown, wanted: unknown): void {
  if (String(found) !== String(wanted)) throw new Error(`expected ${wanted}, but found ${found}`);
}

/** Fails unless the picture has this colour, give or take rounding, at a point given in shares of its size. */
async function expectColor(app: App, [across, down]: [number, number], wanted: number[]): Promise<void> {
  const { width, height, data } = await app.picture();
  const found = data.subarray((Math.floor(down * height) * width + Math.floor(across * width)) * 4).subarray(0, 3);
  if (found.some((value, at) => Math.abs(value - (wanted[at] ?? 0)) > 2)) expect(found, wanted);
}

function start(workers: NonNullable<Options['workers']>, launch: object): App {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = 'width: 128px; height: 128px';
  const fixture = { fixture: true, scene: null, seed: 0, fixedStep: 1 / 60, input: [], ticks: null, draw: true };
  const own: object = {
    ...fixture,
    headless: false,
    session: false,
    shot: false,
    resume: false,
    checkpointSeconds: 0,
    ...launch,
  };
  return createApp(canvas, { workers: { kernels: false, ...workers }, launch: own, overlay: false, storage: null });
}

async function tryPlacement(place: string, workers: NonNullable<Options['workers']>): Promise<void> {
  const { ticks, viewport, hash } = site.fixture;
  const stepped = start(workers, { ticks, viewport, headless: true, draw: false });
  await check(`${place}: simulation hash`, async () => expect((await stepped.ended).hash, hash));
  await stepped.dispose();
  stepped.canvas.remove();

  const app = start(workers, {});
  const pixels = async (): Promise<void> => {
    await expectColor(app, [0.35, 0.5], [255, 0, 0]);
    await expectColor(app, [0.5, 0.05], [0, 0, 255]);
  };
  const steps: Record<string, () => Promise<void>> = {
    pixels,
    'sRGB decoding': () => expectColor(app, [0.65, 0.5], [128, 128, 128]),
    async resizing(): Promise<void> {
      app.canvas.style.width = '160px';
      app.setQuality('high');
      expect((await app.picture()).width, Math.round(160 * devicePixelRatio));
    },
    async 'a new device'(): Promise<void> {
      await app.loseDevice();
      expect((await app.report()).renderer.generation, 2);
      await pixels();
    },
    async 'GPU resources freed'(): Promise<void> {
      await app.dispose();
      const { census } = await app.report();
      expect([(census?.before.objects ?? 0) > 0, census?.after.objects, census?.after.bytes], [true, 0, 0]);
    },
  };
  const started = await check(`${place}: start`, () => app.ready);
  for (const [name, work] of Object.entries(steps)) {
    if (started) await check(`${place}: ${name}`, work);
    else note(`${place}: ${name}`, 'not run');
  }
  await app.dispose();
  reports[place] = await app.report();
  app.canvas.remove();
}

function onClick(id: string, act: (button: HTMLElement) => void): void {
  const button = document.getElementById(id) as HTMLElement;
  button.onclick = () => act(button);
}

function need(has: boolean, what: string): void {
  if (!has) throw new DOMException(`the browser has no ${what}`, 'NotSupportedError');
}

onClick('click', (button) => {
  const lock = async (): Promise<void> => {
    need('requestPointerLock' in button, 'pointer lock');
    await new Promise((resolve, reject) => {
      document.addEventListener('pointerlockchange', resolve, { once: true });
      document.addEventListener('pointerlockerror', () => reject(new DOMException('refused', 'NotAllowedError')));
      button.requestPointerLock()?.catch(reject);
    });
    document.exitPointerLock();
  };
  const sound = async (): Promise<void> => {
    need('AudioContext' in globalThis, 'Web Audio');
    const audio = new AudioContext();
    await audio.resume();
    expect(audio.state, 'running');
    await audio.close();
  };
  void Promise.all([check('pointer lock', lock, 5000), check('sound', sound, 5000)]);
});

onClick('download', () => {
  const build = {
    game: site.title,
    engine: site.version,
    code: new URL('..', import.meta.url).pathname.split('/').at(-2),
  };
  const browser = { agent: navigator.userAgent, pixelRatio: devicePixelRatio, isolated: crossOriginIsolated };
  const adapter = Object.values(reports).find((report) => report.adapter)?.adapter ?? null;
  const text = JSON.stringify({ format: 1, build, browser, adapter, checks, reports }, null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: 'diagnostics.json' }).click();
});

for (const name of ['pointer lock', 'sound']) note(name, 'not run', 'needs a click');
for (const [place, workers] of Object.entries(PLACEMENTS)) await tryPlacement(place, workers);
(document.querySelector('[role=status]') as HTMLElement).textContent = 'Done.';
