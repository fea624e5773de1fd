/** The game that the host's tests embed: a red box on blue, which D moves and which answers its page. */
import type { Page } from 'playwright-core';
import { colorAt, eventually } from './harness.js';

export const FILES = {
  'assets/red.material.json': JSON.stringify({ format: 1, baseColor: '#ff0000', unlit: true }),
  'assets/main.scene.json': JSON.stringify({
    format: 1,
    entities: {
      camera: { Transform: { position: [0, 0, 4] }, Camera: { background: '#0000ff', tonemap: 'linear' } },
      box: { MeshRenderer: { mesh: 'builtin:cube', material: 'red.material.json' } },
    },
  }),
  'src/game.ts': `import { FixedUpdate, resource, type Scope, Transform, Update } from 'oriel';
    const Score = resource('Score', { value: 'u32' });
    export default function game(scope: Scope): void {
      scope.resource(Score);
      scope.system(FixedUpdate, 'turn', ({ world, input }) => {
        const box = world.mut(world.find('box'), Transform);
        box.rotateY(Math.random() / 50);
        if (input.pressed('KeyD')) box.position.x = 2;
      });
      scope.system(Update, 'answer', ({ world, page, storage, window, fixedTime, input }) => {
        const score = world.resource(Score);
        for (let message; (message = page.receive()); ) {
          if (message.add) score.value += message.add;
          if (message.echo) page.post({ echo: message.echo, data: page.data() });
          if (message.save) storage.write('slot', message.save);
          if (message.load) storage.read('slot');
          if (message.lock) window.lockPointer(true);
          if (message.full) window.setFullscreen(true);
          if (message.fail) throw new Error('told to');
        }
        for (let stored; (stored = storage.receive()); ) page.post(stored);
        page.show('score', score.value);
        page.show('tick', fixedTime.tick);
        page.show('keys', input.heldKeys());
        page.show('window', [window.isPointerLocked(), window.isFullscreen()]);
      });
    }`,
};

export function send(page: Page, message: object): Promise<void> {
  return page.evaluate((message) => app.port.postMessage(message), message);
}

export function state<T = number>(page: Page, key: string): Promise<T> {
  return page.evaluate((key) => app.state[key] as T, key);
}

export async function scores(page: Page, score: number): Promise<void> {
  await eventually(`the score is ${score}`, async () => (await state(page, 'score')) === score);
}

/** Waits until the box is seen in the middle, or where D puts it. */
export async function showsBox(page: Page, where: 'middle' | 'right' = 'middle'): Promise<void> {
  const wanted = where === 'middle' ? '255,0,0 0,0,255' : '0,0,255 255,0,0';
  const seen = async (): Promise<string> => `${await colorAt(page, 0.5, 0.5)} ${await colorAt(page, 0.85, 0.5)}`;
  await eventually(`the box is seen in the ${where}`, async () => (await seen()) === wanted);
}

/** Waits until the World has taken this many more ticks. */
export async function playsOn(page: Page, ticks = 5): Promise<void> {
  const from = (await state(page, 'tick')) ?? 0;
  await eventually('the World plays on', async () => (await state(page, 'tick')) >= from + ticks);
}
