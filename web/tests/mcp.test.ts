/** `oriel mcp`, through the protocol's official client. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { PNG } from 'pngjs';

const ORIEL = resolve(process.env.ORIEL ?? 'target/debug/oriel');
const SCENE = {
  format: 1,
  entities: {
    camera: { Transform: { position: [0, 0, 4] }, Camera: { background: '#0000ff' } },
    sun: { DirectionalLight: { direction: [0, 0, -1] } },
    box: { MeshRenderer: { mesh: 'builtin:cube' }, Spin: { speed: 1.5 } },
  },
};

test('a client starts a game, steps it, reads and writes its state, and gets a picture', async (context) => {
  const project = mkdtempSync(join(tmpdir(), 'oriel-test-'));
  execFileSync(ORIEL, ['new', project]);
  writeFileSync(join(project, 'assets/main.scene.json'), JSON.stringify(SCENE));
  const client = new Client({ name: 'test', version: '1' });
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: ORIEL, args: ['mcp'], cwd: project, env }));
  context.after(async () => {
    await client.close();
    rmSync(project, { recursive: true });
  });
  const call = async (name: string, given: Record<string, unknown> = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: given }, undefined, { timeout: 300_000 });
    const [text, image] = content as [{ text: string }, { data: string; mimeType: string }?];
    return { ...JSON.parse(text.text), isError, image };
  };

  const { tools } = await client.listTools();
  assert.equal(tools.length, 15);
  const early = await call('step');
  assert.deepEqual([early.isError, early.error.code], [true, 'no-session']);
  await assert.rejects(call('stp'), { code: -32602 });

  assert.equal((await call('dev_start', { size: [64, 48] })).value.state, 'paused');
  assert.equal((await call('step', { ticks: 40 })).value.tick, 40);
  const [, y] = (await call('get', { name: 'box' })).value.components.Transform.rotation;
  assert(Math.abs(y - Math.sin(0.5)) < 1e-4, `it has turned one radian, but y is ${y}`);

  const middle = async (): Promise<number[]> => {
    const { image } = await call('shot');
    const { width, height, data } = PNG.sync.read(Buffer.from(image.data, 'base64'));
    assert.deepEqual([image.mimeType, width, height], ['image/png', 64, 48]);
    return [...data.subarray((24 * 64 + 32) * 4).subarray(0, 3)];
  };
  const [red = 0, , blue = 0] = await middle();
  assert(red > 100 && Math.abs(red - blue) < 40, 'the box is grey');
  await call('command', { name: 'snapshot save', arguments: { name: 'here' } });
  await call('set', { name: 'box', field: 'Transform.position', value: [9, 0, 0] });
  assert.deepEqual(await middle(), [0, 0, 255]);

  assert.equal((await call('command', { name: 'run' })).error.code, 'usage');
  assert.equal((await call('dev_stop')).value.stopped, true);
});
