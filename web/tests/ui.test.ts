/** The UI on a real canvas: a page's mouse and keyboard work it, and it outlives its device. */
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { state } from './game.js';
import { colorAt, embed, eventually, openPage, type Served, serve } from './harness.js';

const half = (anchor: string) => ({ anchor, share: [1, 0.5] });
const FILES = {
  'assets/main.scene.json': JSON.stringify({
    format: 1,
    entities: {
      camera: { Camera: { background: '#0000ff' } },
      theme: { UiTheme: { size: 96, margin: 0 } },
      go: { Ui: half('top'), Control: {}, Bar: { value: 0 } },
      name: { Ui: half('bottom'), TextField: {}, Text: { size: 40, weight: 900 } },
    },
  }),
  'src/game.ts': `import { type Scope, UiEvent, Update } from 'oriel';
    export default function game(scope: Scope): void {
      scope.system(Update, 'tell', { events: [UiEvent] }, (_, { events, page }) => {
        for (const { kind, name, text } of events(UiEvent)) page.show('heard', [kind, name, text].join(' ').trim());
      });
    }`,
};

let served: Served;
before(async () => {
  served = await serve(FILES);
});
after(() => served.close());

test('a click and typing reach the UI, whose letters come back with a new device', async () => {
  const page = await openPage(served);
  assert.equal(await embed(page), undefined);
  const hears = (what: string) => eventually(what, async () => (await state<string>(page, 'heard')) === what);
  await page.mouse.click(80, 24);
  await hears('click go');

  await page.mouse.click(80, 72);
  await eventually('the page takes text', () => page.evaluate(() => document.activeElement?.tagName !== 'CANVAS'));
  await page.keyboard.type('Io');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText('é');
  await page.keyboard.press('Enter');
  await hears('submit name Ié');

  const showsStem = () =>
    eventually('the I is drawn', async () => `${await colorAt(page, 22 / 160, 0.75)}` === '255,255,255');
  await showsStem();
  await page.evaluate(() => app.loseDevice());
  await showsStem();
  assert.deepEqual(await page.evaluate(() => heard.errors), []);
});
