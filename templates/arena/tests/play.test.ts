import { expect, type Game, test } from 'oriel/test';

/** Pushes the stick towards a point on the pitch, and lets go there. */
function runTo(game: Game, x: number, z: number): void {
  for (let tries = 0; ; tries++) {
    const [fromX, , fromZ] = game.get<number[]>('player1', 'Transform.position');
    const distance = Math.hypot(x - fromX, z - fromZ);
    if (distance < 0.05) break;
    if (tries === 40) throw new Error(`the player is stuck ${distance.toFixed(1)} m from ${x}, ${z}`);
    const push = Math.min(1 / distance, 2);
    game.step(5, { input: [{ axes: { move: [(x - fromX) * push, (fromZ - z) * push] } }] });
  }
  game.step(1, { input: [{ axes: { move: [0, 0] } }] });
}

test('the gate keeps the ball out until someone stands on the plate', (game) => {
  game.step(2);
  runTo(game, 0, 2.2);
  game.step(60, { hold: 'kick' });
  expect(game.resource('Score.value')).toBe(0);

  runTo(game, -6, -1.6);
  game.until('gate.Transform.position.y < -0.6', { within: 30 });
  game.call('set', { name: 'ball', field: 'Transform.position', value: [0, 0.5, -1] });
  game.call('set', { name: 'ball', field: 'RigidBody.velocity', value: [0, 0, -9] });
  game.until('Score.value == 1', { within: 90 });
  game.step(2);
  expect(game.get('banner', 'Text.value')).toBe('Player 1 scores!');

  runTo(game, -6, 2);
  expect(game.get('gate', 'Gate.open')).toBe(false);
});

test('what is typed appears over the player, and does not move them', (game) => {
  game.step(2);
  game.click('chat');
  game.step(3, { hold: 'KeyW', input: [{ text: 'hello' }] });
  game.step(4, { hold: 'Enter' });
  expect(game.get('player1/label', 'Text.value')).toBe('hello\nPlayer 1');
  expect(game.get<number[]>('player1', 'Transform.position')[2]).toBe(4);
});
