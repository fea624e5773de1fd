/** What a page learns of a frame's cameras, and of its colour space. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { project } from '../src/page/project.js';
import type { FrameEvent } from '../src/page/types.js';
import { colorAt, embed, eventually, openPage, report, serve } from './harness.js';

const FILES = {
  'assets/red.material.json': JSON.stringify({ baseColor: '#ff0000', unlit: true }),
  'assets/main.scene.json': JSON.stringify({
    entities: {
      camera: {
        Transform: { position: [0, 0, 4] },
        Camera: { background: '#0000ff', tonemap: 'linear' },
        Viewport: { left: 0.25, width: 0.75 },
        Distortion: { amount: 0.8 },
      },
      dot: {
        Transform: { position: [0.9, 0.5, 0], scale: [0.2, 0.2, 0.2] },
        MeshRenderer: { mesh: 'builtin:quad', material: 'red.material.json' },
      },
    },
  }),
  'src/game.ts': `import { DisplayP3, type Scope, Update } from 'oriel';
    export default function game(scope: Scope): void {
      scope.system(Update, 'gamut', ({ world, page }) => {
        const message = page.receive();
        if (message === 'wide') world.insert(world.find('camera'), DisplayP3());
        if (message === 'narrow') world.remove(world.find('camera'), DisplayP3);
      });
    }`,
};

test('a frame says where a point landed through distortion, and Display-P3 is switched in play', async (context) => {
  const served = await serve(FILES);
  context.after(() => served.close());
  const page = await openPage(served);
  assert.equal(await embed(page, { workers: { render: false, engine: false } }), undefined);

  const { camera, cameras } = await page.evaluate(() => new Promise<FrameEvent>((resolve) => app.on('frame', resolve)));
  assert(camera && cameras.length === 1);
  const seen = [camera, { ...camera, distortion: 0 }].map((mapping) => {
    const [x, y] = project(mapping, [0.9, 0.5, 0]) ?? assert.fail('it is ahead');
    return colorAt(page, x / 160, y / 96);
  });
  assert.deepEqual((await Promise.all(seen)).map(String), ['255,0,0', '0,0,255']);

  for (const [message, space] of [
    ['wide', 'display-p3'],
    ['narrow', 'srgb'],
  ]) {
    await page.evaluate((message) => app.port.postMessage(message), message);
    await eventually(`the canvas is ${space}`, async () => {
      const configured = await page.evaluate("app.canvas.getContext('webgpu').getConfiguration().colorSpace");
      const isGranted = (await report(page)).effects?.some(({ name, ran }) => name === 'DisplayP3' && ran);
      return configured === space && isGranted === (message === 'wide');
    });
  }
});
