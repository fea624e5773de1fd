/** Web Audio: the first gesture, real samples at the output, streams, and a page's own nodes. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import type { Page } from 'playwright-core';
import { send } from './game.js';
import { eventually, openPage, report, type Served, serve } from './harness.js';

declare global {
  /** The root mean square of what reaches the left and the right of the output. */
  var levels: () => [number, number];
  var unmute: () => void;
}

/** Each with the height of its tone, and its seconds. The last is long enough to be streamed. */
const FILMS = [
  ['aac.mp4', 0.2, 3],
  ['opus.webm', 0.4, 3],
  ['long.mp4', 0.1, 31],
] as const;

function film(name: string, height: number, seconds: number): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'oriel-test-'));
  const inputs = `-f lavfi -i color=s=16x16:r=1 -f lavfi -i aevalsrc=${height}*sin(2765*t):s=48000`;
  execFileSync('ffmpeg', `-v error ${inputs} -t ${seconds} ${name}`.split(' '), { cwd: folder });
  const bytes = readFileSync(join(folder, name));
  rmSync(folder, { recursive: true });
  return bytes;
}

const source = { clip: 'sounds.pack.ts#sound/hum', looping: true, spatial: true, bus: 'effects' };
const FILES = {
  ...Object.fromEntries(FILMS.map(([name, height, seconds]) => [`assets/${name}`, film(name, height, seconds)])),
  'assets/sounds.pack.ts': `import { pack, sound } from 'oriel/pack';
    const tone = (seconds: number, rate: number) => sound(seconds, (time) => Math.sin(time * 880 * Math.PI) / 2, rate);
    export default pack({}, () => ({ sounds: { hum: tone(1, 48000), long: tone(31, 8000) } }));`,
  'assets/main.scene.json': JSON.stringify({
    format: 1,
    entities: {
      camera: { Camera: {} },
      screen: { Transform: {} },
      effects: { SoundBus: { name: 'effects' } },
      hum: { Transform: { position: [3, 0, 0] }, SoundSource: source },
    },
  }),
  'src/game.ts': `import { type Scope, SoundBus, SoundSource, Update, VideoPlayer } from 'oriel';
    export default function game(scope: Scope): void {
      scope.system(Update, 'obey', ({ world, page }) => {
        for (let message; (message = page.receive()); ) {
          Object.assign(world.mut(world.find('hum'), SoundSource), message.source);
          Object.assign(world.mut(world.find('effects'), SoundBus), message.bus);
          if (message.film) world.insert(world.find('screen'), VideoPlayer(message.film));
        }
      });
    }`,
};

/** The page starts itself, because a browser takes whatever a test evaluates for a gesture. */
const PAGE = `<body style="margin: 0"><canvas style="width: 160px; height: 96px"></canvas><script type="module">
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (target, ...rest) {
    if (target instanceof AudioDestinationNode) {
      const splitter = connect.call(this, new ChannelSplitterNode(this.context));
      const level = (side) => {
        const [analyser, samples] = [connect.call(splitter, new AnalyserNode(this.context), side), new Float32Array(2048)];
        return () => (analyser.getFloatTimeDomainData(samples), Math.hypot(...samples) / Math.sqrt(samples.length));
      };
      const sides = [level(0), level(1)];
      globalThis.levels = () => sides.map((side) => side());
    }
    return connect.call(this, target, ...rest);
  };
  const { createApp } = await import('/oriel.js');
  globalThis.app = createApp(document.querySelector('canvas'), { deadlines: { start: null, frame: null } });
  globalThis.heard = { errors: [] };
  app.on('error', (error) => heard.errors.push(error));
  await app.ready;
  while (!(await app.report()).sound);
  await new Promise((done) => setTimeout(done, 500));
  console.log(JSON.stringify({ ...(await app.report()).sound, levels: levels() }));
</script>`;

let served: Served;
before(async () => {
  served = await serve(FILES);
});
after(() => served.close());

/** Waits until each side is within 0.02 of a level. */
async function hears(page: Page, left: number, right: number): Promise<void> {
  await eventually(`the output is at ${left} and ${right}`, async () => {
    const found = await page.evaluate(() => levels());
    return Math.abs(found[0] - left) < 0.02 && Math.abs(found[1] - right) < 0.02;
  });
}

test('one click brings real samples to the output, and the game and the page then change them', async (context) => {
  const page = await openPage(served);
  await page.route('**/sounding', (route) => route.fulfill({ contentType: 'text/html', body: PAGE }));
  const told = page.waitForEvent('console', (message) => message.text().includes('"levels"'));
  await page.goto(`${served.address}sounding`);
  const locked = JSON.parse((await told).text());
  assert.deepEqual([locked.state, locked.voices, locked.levels], ['locked', 0, [0, 0]]);

  await page.mouse.click(80, 48);
  // A tone of 0.354, panned to 0.85 at equal power, as the native mixer has it.
  await hears(page, 0.04, 0.35);
  assert.equal((await report(page)).sound?.state, 'running');

  await context.test("a page's node is in a bus until it is taken out", async () => {
    await page.evaluate(async () => {
      const mixer = await app.mixer();
      globalThis.unmute = mixer.insert('effects', new GainNode(mixer.context, { gain: 0.25 }));
    });
    await hears(page, 0.01, 0.09);
    await page.evaluate(() => unmute());
    await hears(page, 0.04, 0.35);
  });

  await context.test("a bus's filter, volume and reverberation are heard", async () => {
    await send(page, { source: { spatial: false }, bus: { lowPass: 440, volume: 0.5 } });
    await hears(page, 0.125, 0.125);
    await send(page, { source: { playing: false }, bus: { lowPass: 20000, volume: 1 } });
    await hears(page, 0, 0);
    await send(page, { source: { playing: true }, bus: { reverb: 1, reverbSeconds: 0.2 } });
    await eventually('it reverberates', async () => Math.max(...(await page.evaluate(() => levels()))) > 0.03);
    await send(page, { bus: { reverb: 0 } });
    await hears(page, 0.354, 0.354);
  });

  await context.test('a long clip is streamed, and the report says how far ahead', async () => {
    await send(page, { source: { clip: 'sounds.pack.ts#sound/long', volume: 0.5 } });
    await hears(page, 0.177, 0.177);
    const { sound } = await report(page);
    assert(sound?.streams === 1 && sound.bufferedBytes > 0 && sound.underruns === 0, JSON.stringify(sound));
  });

  await context.test("a video's sound is heard while it plays", async () => {
    for (const [video, height] of FILMS) {
      await send(page, { source: { playing: false }, film: { video, looping: true } });
      await hears(page, height * Math.SQRT1_2, height * Math.SQRT1_2);
      await send(page, { film: { video, playing: false } });
      await hears(page, 0, 0);
    }
  });

  await context.test('a restart ends the old sounds', async () => {
    await page.evaluate(() => app.restart());
    await hears(page, 0.04, 0.35);
    const { sound } = await report(page);
    assert.deepEqual([sound?.voices, sound?.streams], [1, 0]);
  });
  assert.deepEqual(await page.evaluate(() => heard.errors), []);
});
