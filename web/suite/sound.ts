import { SoundSource } from 'oriel';
import { equal, test } from './harness.js';

test('a source turns itself off at the tick that its clip ends, with no host', function* (context) {
  const { assets, world, sound } = context;
  const samples = new Float32Array(720).map((_, frame) => Math.sin(frame / 3));
  const clip = assets.add('suite-beep', { sound: { samples, sampleRate: 8000 } });
  const beeper = world.spawn(SoundSource({ clip }));
  sound.play(clip, { pitch: 2, position: [1, 0, 0] });
  let ticks = 0;
  for (; world.get(beeper, SoundSource).playing; ticks++) yield;
  equal(ticks, 6);
  world.despawn(beeper);
});
