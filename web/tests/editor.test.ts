/** The editor's page, used with the mouse and the keyboard as a person would. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, before, type TestContext, test } from 'node:test';
import type { Browser, Locator, Page, WebSocketRoute } from 'playwright-core';
import { PNG } from 'pngjs';
import { eventually, launchBrowser, newProject, ORIEL } from './harness.js';

const FILE = 'assets/main.scene.json';
const HOSTILE = '<img src=x onerror="document.title=1">';
const SCENE = `{ "format": 1,
  "entities": {
    "camera": { "Transform": { "position": [0, 0, 6] }, "Camera": {} },
    "sun": { "DirectionalLight": { "direction": [-1, -2, -3] } },
    // The one that moves.
    "box": { "MeshRenderer": { "mesh": "builtin:cube", "material": "red.material.json" }, "Walker": { "speed": 1 } },
    ${JSON.stringify(HOSTILE)}: { "parent": "box" } } }
`;
const GAME = `import { component, FixedUpdate, type Scope, Transform } from 'oriel';
const Walker = component('Walker', { speed: 'f32' });
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'walk', { write: [Transform], read: [Walker] }, (rows, { input }) => {
    for (const row of rows) if (input.pressed('KeyK')) row.mut(Transform).position.y = row.get(Walker).speed;
    if (input.pressed('KeyL')) console.error(${JSON.stringify(HOSTILE)});
  });
}`;

let browser: Browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

async function openEditor(context: TestContext, scene: string, flags: string[] = []) {
  const red = '{ "format": 1, "baseColor": "#ff0000" }';
  const project = newProject({ [FILE]: scene, 'src/game.ts': GAME, 'assets/red.material.json': red });
  const env = { CARGO_BUILD_BUILD_DIR: resolve('target'), ...process.env };
  const oriel = (...words: string[]) =>
    JSON.parse(execFileSync(ORIEL, [...words, '--json'], { cwd: project, env }).toString()).value;
  const page = await browser.newPage({ viewport: { width: 1000, height: 560 } });
  const [thrown, asked, sockets] = [[] as Error[], [] as string[], [] as WebSocketRoute[]];
  context.after(async () => {
    await page.context().close();
    oriel('dev', 'stop', '--discard');
    rmSync(project, { recursive: true });
    assert.deepEqual(thrown, []);
  });
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => thrown.push(error));
  await page.routeWebSocket(/rpc/, (socket) => {
    const server = socket.connectToServer();
    sockets.push(socket);
    socket.onMessage((message) => {
      asked.push(JSON.parse(String(message)).method);
      server.send(message);
    });
  });
  oriel('dev', 'start', '--size', '160x96', ...flags);
  await page.goto(oriel('editor').address);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const field = (name: string) => page.getByRole('textbox', { name, exact: true });
  const shows = (name: string, holds: (value: number) => boolean) =>
    eventually(name, async () => holds(Number(await field(name).inputValue())));
  const previews = () => oriel('workspace').targets.slice(1);
  const file = () => readFileSync(join(project, FILE), 'utf8');
  return { project, page, oriel, asked, sockets, button, field, shows, previews, file };
}

async function middle(of: Locator): Promise<[number, number]> {
  const { x, y, width, height } = (await of.boundingBox()) ?? assert.fail('it is not shown');
  return [x + width / 2, y + height / 2];
}

async function drag(page: Page, [x, y]: [number, number], [across, down]: [number, number], isKept = true) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + across, y + down, { steps: 3 });
  if (!isKept) await page.keyboard.press('Escape');
  await page.mouse.up();
}

/** Where the red pixels of a screenshot are on average, in shares of its width and height. */
function redness(screenshot: Buffer): [number, number] | undefined {
  const { width, height, data } = PNG.sync.read(screenshot);
  const isRed = (at: number): boolean => (data[at * 4] ?? 0) > 90 && (data[at * 4 + 1] ?? 0) < 40;
  const red = Array.from({ length: width * height }, (_, at) => at).filter(isRed);
  const mean = (of: (at: number) => number): number => red.reduce((sum, at) => sum + of(at), 0) / red.length;
  return red.length > 50 ? [mean((at) => at % width) / width, mean((at) => at / width) / height] : undefined;
}

async function placeOfRed(picture: Locator): Promise<{ x: number; y: number }> {
  await eventually('it has loaded', async () => redness(await picture.screenshot()) !== undefined);
  const [across = 0, down = 0] = redness(await picture.screenshot()) ?? [];
  const { width = 0, height = 0 } = (await picture.boundingBox()) ?? {};
  return { x: across * width, y: down * height };
}

test('an object is picked, dragged, edited, undone, redone, saved, played and published', async (context) => {
  const { page, oriel, asked, button, field, shows, previews, file } = await openEditor(context, SCENE);
  const screen = page.getByRole('application');
  await eventually('the box is drawn', async () => redness(await screen.screenshot()) !== undefined);
  await page.mouse.move(...(await middle(screen)));
  await page.mouse.wheel(0, 800);
  await screen.click();
  await eventually('it is selected', async () => (await field('Name').inputValue()) === 'box');
  assert(asked.includes('highlight'));

  await drag(page, await middle(page.locator('[data-handle=x] .tip')), [40, 0]);
  await eventually('the drag is an edit', () => oriel('workspace').undo === 'set Transform.position of box');
  const [x, y, z] = oriel('scene', 'get', 'box').members.Transform.position;
  assert(x > 0.5 && x < 3 && y === 0 && z === 0, `it went to ${[x, y, z]}`);
  await field('Walker.speed').fill('1.5');
  await page.keyboard.press('Enter');
  await eventually('the field is an edit', () => oriel('workspace').undo === 'set Walker.speed of box');

  await button('Undo').click();
  await shows('Walker.speed', (speed) => speed === 1);
  await page.keyboard.press('Control+z');
  await shows('Transform.position.x', (now) => now === 0);
  await button('Redo').click();
  await shows('Transform.position.x', (now) => now === x);
  await page.keyboard.press('Control+Shift+z');
  await shows('Walker.speed', (speed) => speed === 1.5);
  assert.equal(file(), SCENE);
  await button('Save').click();
  await eventually('it is saved', () => file() !== SCENE);
  assert.equal(file(), SCENE.replace('"speed": 1 }', `"speed": 1.5 }, "Transform": { "position": [${x}, 0, 0] }`));

  await button('Play').click();
  await eventually('it plays', () => oriel('dev', 'status').state === 'running');
  const [hidden, height] = [previews()[0].frames, () => oriel('get', 'box').components.Transform.position[1]];
  await button('Game').waitFor();
  await screen.click();
  await page.keyboard.press('k');
  await page.keyboard.press('l');
  await eventually('the game gets its key', () => height() === 1.5);
  await button('Pause').click();
  await eventually('it pauses', () => oriel('dev', 'status').state === 'paused');
  const { tick } = oriel('dev', 'status');
  await button('Step').click();
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await button(`tick ${tick + 1}`).waitFor();
  await button('tick 0').click();
  await eventually('it goes back', () => height() === 0);
  assert.equal(previews()[0].frames, hidden, 'the scene was out of sight');

  await page.getByRole('tab', { name: 'Tape' }).click();
  await button('Capture a frame').click();
  await page.getByAltText('The frame').click({ position: await placeOfRed(page.getByAltText('The frame')) });
  await page.locator('.item', { hasText: 'mesh/' }).first().click();
  await page.locator('.outline').getByText('uniforms').waitFor();
  await page.getByRole('tab', { name: 'Profiler' }).click();
  await button('Record 60 frames').click();
  await page.locator('.track .system', { hasText: 'walk' }).waitFor({ state: 'attached' });
  await page.getByRole('table', { name: 'Top costs' }).getByRole('cell').first().waitFor();

  await page.getByRole('tab', { name: 'Errors' }).click();
  await page.locator('.log', { hasText: HOSTILE }).waitFor();
  await page.getByRole('treeitem', { name: 'box' }).getByRole('button').click();
  await page.getByRole('treeitem').getByText(HOSTILE, { exact: true }).click();
  await page.getByRole('heading', { name: HOSTILE }).waitFor();
  assert.equal(await page.locator('img[onerror]').count(), 0);

  await page.getByLabel('Debug').check();
  await button('Publish').click();
  // The first one builds a runtime.
  await page.getByRole('link').or(page.getByRole('alert').locator('.problem')).waitFor({ timeout: 0 });
  assert.equal(await page.getByRole('alert').textContent(), '');
  const [published] = await Promise.all([page.context().waitForEvent('page'), page.getByRole('link').click()]);
  await published.setViewportSize({ width: 200, height: 120 });
  await eventually(
    'the build shows the moved box',
    async () => (redness(await published.screenshot())?.[0] ?? 0) > 0.55,
  );

  const offered = oriel('help').items.map(({ name }: { name: string }) => name.replace(' ', '.'));
  assert.deepEqual(
    [...new Set(asked)].filter((method) => !offered.includes(method)),
    ['introspect'],
  );
});

test('handles turn and scale, Escape gives up a drag, and a lost page starts afresh', async (context) => {
  const { project, page, oriel, asked, sockets, button, field, shows, previews, file } = await openEditor(
    context,
    SCENE,
  );
  const [screen, written] = [page.getByRole('application'), () => oriel('scene', 'get', 'box').members.Transform];
  await page.getByRole('treeitem', { name: 'box' }).click();
  await page.locator('[data-handle=z]').waitFor();
  const [{ target }] = previews();
  const seen = oriel('observer', 'set', '--eye=0,0,6', '--look-at=0,0,0', '--on', target);
  await page.mouse.move(...(await middle(screen)));
  await page.mouse.wheel(0, 1);
  await page.locator('[data-handle=z]').waitFor({ state: 'detached' });
  const [x, y] = await middle(screen);

  await button('Scale').click();
  await drag(page, [x + 84, y], [84, 0]);
  await shows('Transform.scale.x', (scale) => Math.abs(scale - 2) < 0.05);
  await eventually('it is written', () => written()?.scale?.[1] === 1);
  await page.keyboard.press('e');
  await page.locator('[data-handle=z]').waitFor();
  await drag(page, [x + 59, y - 59], [-118, 0]);
  await shows('Transform.rotation.z', (degrees) => Math.abs(degrees - 90) < 2);
  await eventually('that is too', () => written().rotation);
  const kept = written();
  await page.keyboard.press('w');
  await drag(page, await middle(page.locator('[data-handle=all]')), [30, 30], false);
  await drag(page, [x - 150, y - 90], [60, 0], false);
  await eventually('both are given up', () => asked.includes('observer.abort'));
  const now = (...words: string[]) => oriel(...words, '--on', target);
  await eventually('the box is back', () => now('get', 'box').components.Transform.position[0] === 0);
  assert(Math.abs(now('observer', 'get').eye[0] - seen.eye[0]) < 1e-6);
  assert.deepEqual(written(), kept);

  await field('Walker.speed').fill('fast');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('invalid-value').waitFor();
  await shows('Walker.speed', (speed) => speed === 1);

  const sent = asked.length;
  await sockets[0]?.close();
  await eventually('another preview is open', () => (previews().at(-1)?.target ?? target) !== target);
  assert.equal(previews().length, 1);
  await shows('Transform.scale.x', (scale) => scale === kept.scale[0]);
  assert.deepEqual(
    asked.slice(sent).filter((method) => /^(set|scene)/.test(method)),
    [],
  );

  writeFileSync(join(project, FILE), `// Theirs.\n${SCENE}`);
  await button('Save').click();
  await page.getByRole('alert').getByText('file-changed').waitFor();
  await button('Take the file').click();
  await shows('Transform.scale.x', (scale) => scale === 1);
  assert.equal(file(), `// Theirs.\n${SCENE}`);

  await button('red.material.json').click();
  await button('red.material.json').locator('img').waitFor();
  assert(redness(await screen.screenshot()) && previews().at(-1).kind === 'material');
});

test('the tree of 100,000 entities asks for, and holds, only the rows in sight', async (context) => {
  const entities = Array.from({ length: 100_000 }, (_, at) => [`e${at}`, at < 50_000 ? {} : { parent: 'e49999' }]);
  const scene = JSON.stringify({ entities: Object.fromEntries(entities) });
  const { page, asked, field } = await openEditor(context, scene, ['--no-gpu']);
  const [tree, row] = [
    page.getByRole('tree'),
    (name: string) => page.getByRole('treeitem').getByText(name, { exact: true }),
  ];
  const scrollTo = (share: number) => tree.evaluate((it, share) => it.scrollTo(0, it.scrollHeight * share), share);
  await row('e0').waitFor();
  await scrollTo(1);
  await page.getByRole('treeitem', { name: 'e49999' }).getByRole('button').click();
  await scrollTo(0.75);
  await row('e75001').click();
  await field('Name').waitFor();
  await page.keyboard.press('ArrowDown');
  await eventually('the keys move on', async () => (await field('Name').inputValue()) === 'e75002');

  await page.getByLabel('Find entities').fill('e99999');
  await row('e49999/e99999').click();
  await eventually('it is selected', async () => (await field('Name').inputValue()) === 'e99999');
  await page.getByLabel('Find entities').fill('');
  await row('e99998').waitFor();
  assert((await page.getByRole('treeitem').count()) < 30);
  assert(asked.filter((method) => method === 'tree').length < 15);
});
