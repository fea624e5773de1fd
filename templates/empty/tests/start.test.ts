import { expect, test } from 'oriel/test';

test('a Spin turns its entity', (game) => {
  game.spawn('top', { Spin: { speed: 1.5 } });
  game.step(60);
  expect(game.get('top', 'Transform.rotation')).toBeCloseTo([0, Math.sin(0.75), 0, Math.cos(0.75)]);
});
