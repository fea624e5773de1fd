import { expect, type Game, test } from 'oriel/test';

function throwAfter(game: Game, key: string, ticks: number): void {
  game.step(ticks, { hold: key });
  game.step(1, { hold: 'Space' });
}

test('four throws win all three levels', (game) => {
  game.step(8, { hold: 'ArrowUp' });
  throwAfter(game, 'ArrowLeft', 40);
  for (const [level, key, ticks] of [
    [0, 'ArrowRight', 76],
    [1, 'ArrowDown', 5],
    [2, 'ArrowLeft', 5],
  ] as const) {
    expect(game.resource('Round.level')).toBe(level);
    throwAfter(game, key, ticks);
    game.until('Round.phase == won', { within: 400 });
    game.step(2);
    game.step(2, { hold: 'Enter' });
  }
  expect(game.resource('Progress.best')).toEqual([2, 1, 1]);
  expect(game.call('sound log', { clip: 'quack' }).items).toHaveLength(6);
});

test('three misses lose, and a retry brings the balls back', (game) => {
  for (let ball = 0; ball < 3; ball++) throwAfter(game, 'ArrowDown', 5);
  game.until('Round.phase == lost', { within: 400 });
  game.step(2);
  expect(game.ui('menu').flatMap((item) => item.text ?? [])).toEqual(['Out of balls', 'Retry']);
  game.step(3, { hold: 'KeyR' });
  expect(game.resource('Round')).toEqual({ level: 0, balls: 3, phase: 'play', quiet: 0 });
  expect(game.query('Duck')).toHaveLength(2);
});

test('a player who comes back goes on at the first level not yet won', { storage: { best: [2, 0, 0] } }, (game) => {
  game.step(3);
  expect(game.resource('Round.level')).toBe(1);
  expect(game.query('Duck', 'GlobalTransform.position.y > 1')).toHaveLength(3);
});
