import { expect, test } from 'oriel/test';

test('the paddle stops at the wall, with the ball on it', (game) => {
  game.step(60, { hold: 'ArrowRight' });
  expect(game.get('paddle', 'Transform.position.x')).toBeCloseTo(4.8);
  expect(game.get('ball', 'Transform.position')).toBeCloseTo([4.8, -4, 0]);
});

test('a serve breaks a brick, and a miss brings the ball back', (game) => {
  game.until('Score.points > 0', { hold: 'Space', within: 120 });
  expect(game.query('Brick').length).toBeLessThan(21);
  game.until('Score.misses == 1', { hold: 'ArrowLeft' });
  expect(game.get('ball', 'Ball.velocity')).toEqual([0, 0, 0]);
});
