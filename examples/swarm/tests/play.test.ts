import { expect, test } from 'oriel/test';

test('shots score, and the keyboard cannot fly off the field', (game) => {
  game.step(2, { hold: 'Enter' });
  game.until('Run.score >= 100', { hold: 'Space', within: 300 });
  expect(game.ui('score')[0].text).toBe('SCORE 100');
  expect(game.query('Enemy')).toHaveLength(7);
  game.step(90, { hold: 'ArrowLeft' });
  expect(game.get('ship', 'Transform.position.x')).toBe(-9.5);
});

test('gunners find a ship that hides in a corner, and its score is saved', (game) => {
  game.step(2, { hold: 'start' });
  game.until('Run.score >= 100', { hold: 'fire', within: 300 });
  // No drone comes this far out, so only aimed bolts can hit.
  game.until('Screen.current == lost', { hold: ['KeyD', 'KeyS'], within: 1500 });
  expect(game.ui('headline')[0].text).toBe('GAME OVER');

  const score = game.resource('Run.score');
  game.setResource('Best.score', 0);
  game.eval("storage.read('best')");
  game.step(3, { hold: 'start' });
  expect(game.resource('Best.score')).toBe(score);
  expect(game.resource<object>('Run')).toEqual({ score: 0, lives: 3, wave: 1 });
});

test('the best score of an earlier game is shown', { storage: { best: 500 } }, (game) => {
  game.step(2);
  expect(game.ui('best')[0].text).toBe('BEST 500');
});

test('a gamepad clears the last wave', (game) => {
  game.step(2, { input: [{ pad: true }], hold: 'PadStart' });
  game.setResource('Run.wave', 2);
  for (const enemy of game.query('Enemy')) game.despawn(enemy);
  const sweep = Array.from({ length: 60 }, (_, n) => ({
    tick: n * 60,
    leftStick: [(n + 1) & 2 ? -0.6 : 0.6, 0] as const,
  }));
  game.until('Screen.current != play', { hold: 'PadSouth', input: sweep });
  expect(game.ui('headline')[0].text).toBe('YOU WIN');
  expect(game.resource('Best.score')).toBe(3600);
});
