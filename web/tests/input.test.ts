/** Actions, text, touch and gamepads, from the browser's events to a game. */
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import type { Page } from 'playwright-core';
import { send, state } from './game.js';
import { embed, eventually, openPage, type Served, serve } from './harness.js';

declare global {
  /** What the page takes for its one gamepad, and the effects that were asked of it. */
  var pad: { connected: boolean; axes: number[]; buttons: { pressed: boolean; value: number }[] };
  var effects: unknown[];
}

const FILES = {
  'oriel.toml': `format = 1
    [actions]
    jump = ["Space", "PadSouth"]
    [axes]
    move = ["WASD", "LeftStick"]`,
  'assets/main.scene.json': JSON.stringify({
    format: 1,
    entities: {
      camera: { Camera: {} },
      stick: { TouchStick: { axis: 'move', center: [0.25, 0.5], radius: 0.2 } },
      button: { TouchButton: { action: 'jump', center: [0.75, 0.5] } },
    },
  }),
  'src/game.ts': `import { FixedUpdate, resource, type Scope } from 'oriel';
    const Seen = resource('Seen', { jumps: 'u32', text: 'string', rumbled: 'string' });
    export default function game(scope: Scope): void {
      scope.resource(Seen);
      scope.system(FixedUpdate, 'see', ({ world, page, window, input }) => {
        const [seen, move] = [world.resource(Seen), input.vector('move')];
        for (let message; (message = page.receive()); ) {
          if (message.rumble) input.rumble(message.rumble);
          else window.setTyping(message.typing);
        }
        seen.jumps += input.presses('jump');
        seen.text += input.text();
        for (const { outcome } of input.rumbles()) seen.rumbled += outcome + ' ';
        const [fingers, device, pad] = [input.touches().length, input.device(), input.hasPad()];
        const { jumps, text, rumbled } = seen;
        page.show('seen', { jumps, text, rumbled, fingers, device, pad, move: [move.x, move.y].map(Math.round) });
      });
    }`,
};

let served: Served;
let page: Page;
before(async () => {
  served = await serve(FILES);
  page = await openPage(served);
  assert.equal(await embed(page), undefined);
  await page.mouse.click(80, 10);
});
after(() => served.close());

async function sees(wanted: Record<string, unknown>): Promise<void> {
  await eventually(`the game sees ${JSON.stringify(wanted)}`, async () => {
    const seen = (await state<Record<string, unknown> | undefined>(page, 'seen')) ?? {};
    return isDeepStrictEqual(seen, { ...seen, ...wanted });
  });
}

test('keys work actions and axes, and give text with or without an input method', async () => {
  await page.keyboard.press('Space');
  await page.keyboard.down('w');
  await sees({ jumps: 1, move: [0, 1], text: ' w', device: 'keyboard' });
  await page.keyboard.up('w');

  await send(page, { typing: true });
  await page.waitForSelector('input:focus', { state: 'attached' });
  await page.keyboard.type('a');
  await page.keyboard.insertText('日本');
  await sees({ move: [0, 0], text: ' wa日本' });
  await send(page, { typing: false });
  await page.waitForSelector('input', { state: 'detached' });
  await page.keyboard.press('b');
  await sees({ text: ' wa日本b' });
});

test('fingers work a stick and a button, and a third is the game’s own', async () => {
  const [browser, { jumps }] = [await page.context().newCDPSession(page), await state<{ jumps: number }>(page, 'seen')];
  await browser.send('Emulation.setTouchEmulationEnabled', { enabled: true, maxTouchPoints: 5 });
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...points: [number, number][]) =>
    browser.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  await touch('touchStart', [40, 48]);
  await touch('touchMove', [5, 48]);
  await touch('touchStart', [5, 48], [120, 48], [80, 8]);
  await sees({ jumps: jumps + 1, move: [-1, 0], fingers: 1, device: 'touch' });
  await touch('touchEnd');
  await sees({ jumps: jumps + 1, move: [0, 0], fingers: 0 });
});

// No browser can be given a real one, so the Gamepad API is stood in for.
test('a gamepad is read and shaken, and lets go when it is pulled out', async () => {
  const { jumps } = await state<{ jumps: number }>(page, 'seen');
  await page.evaluate(() => {
    const vibrationActuator = { playEffect: (_: string, effect: unknown) => new Promise(() => effects.push(effect)) };
    const made = { id: 'pad', index: 0, connected: true, axes: [0, -1, 0, 0], buttons: [], vibrationActuator };
    Object.assign(globalThis, { pad: made, effects: [] });
    navigator.getGamepads = () => [pad as unknown as Gamepad];
    dispatchEvent(new Event('gamepadconnected'));
    pad.buttons[0] = { pressed: true, value: 1 };
  });
  await sees({ pad: true, jumps: jumps + 1, move: [0, 1], device: 'pad' });

  await send(page, { rumble: { strong: 1, weak: 0.25, seconds: 0.5 } });
  await sees({ rumbled: 'played ' });
  assert.deepEqual(await page.evaluate(() => effects), [{ strongMagnitude: 1, weakMagnitude: 0.25, duration: 500 }]);

  await page.evaluate(() => Object.assign(pad, { connected: false }) && undefined);
  await sees({ pad: false, move: [0, 0] });
  await send(page, { rumble: {} });
  await sees({ rumbled: 'played noPad ' });
  assert.deepEqual(await page.evaluate(() => heard.errors), []);
});
