import { expect, type Game, test } from 'oriel/test';

/** Starts from the title screen, as a player does. */
function start(game: Game): void {
  game.step(2);
  game.click('play');
  game.until('Screen.current == "play"', { within: 5 });
}

/** Pushes the stick towards a point on the map, and lets go there. The camera still looks along -Z. */
function runTo(game: Game, x: number, z: number): void {
  for (let tries = 0; game.resource<string>('Screen.current') === 'play'; tries++) {
    const [fromX, , fromZ] = game.get<number[]>('player', 'Transform.position');
    const distance = Math.hypot(x - fromX, z - fromZ);
    if (distance < 0.3) break;
    if (tries === 40) throw new Error(`the player is stuck ${distance.toFixed(1)} m from ${x}, ${z}`);
    const push = Math.min(1 / distance, 0.8);
    game.step(4, { input: [{ axes: { move: [(x - fromX) * push, (fromZ - z) * push] } }] });
  }
  game.step(1, { input: [{ axes: { move: [0, 0] } }] });
}

/** Saves a small picture, unless the run has `--no-gpu`. A game with no screen draws only when it is asked to. */
function look(game: Game, name: string): void {
  try {
    game.call('shot', { out: `.oriel/pictures/${name}.png`, size: [192, 108] });
  } catch (error) {
    if ((error as { code?: string }).code !== 'not-available') throw error;
  }
}

function jumpTo(game: Game, x: number, z: number): void {
  game.step(1, { hold: 'jump' });
  runTo(game, x, z);
  game.until('player.CharacterController.grounded == true', { within: 90 });
}

/** From the edge of the first island to the last coin. */
function finish(game: Game): void {
  runTo(game, 1.2, -9.8);
  game.until('player.CharacterController.grounded == true', { within: 90 });
  runTo(game, 0.4, -10.9);
  jumpTo(game, -1.8, -13.8);
  runTo(game, -2.1, -15);
  jumpTo(game, -3, -18);
  runTo(game, -6, -22);
  runTo(game, -5.5, -25.5);
  runTo(game, -3.5, -27.5);
  runTo(game, 1, -24.6);
  runTo(game, 2.8, -25.3);
  jumpTo(game, 5.6, -26.2);
  runTo(game, 6.3, -27.3);
  game.until('raft.PathFollower.distance < 0.3', { within: 400 });
  jumpTo(game, 8.2, -30.1);
  game.until('raft.PathFollower.distance > 4.6', { within: 200 });
  jumpTo(game, 13, -36.2);
  runTo(game, 16.3, -39.7);
  runTo(game, 17.5, -38.8);
  jumpTo(game, 18.8, -37.8);
  game.step(30, { hold: 'jump' });
}

test('gathering every coin wins, also after a restore in mid-jump', (game) => {
  game.step();
  look(game, 'title');
  start(game);
  runTo(game, 0.2, -1.5);
  runTo(game, 0.9, -6);
  game.step(1, { hold: 'jump', input: [{ axes: { move: [0, 1] } }] });
  game.step(7);
  expect(game.get('player', 'CharacterController.velocity.y')).toBeGreaterThan(1);
  game.call('snapshot save', { name: 'mid-jump' });
  look(game, 'jump');

  const win = (): string => {
    finish(game);
    expect(game.resource('Run.coins')).toBe(10);
    expect(game.resource('Screen.current')).toBe('won');
    return game.step(60).hash;
  };
  const hash = win();
  look(game, 'won');
  expect(game.resource('Run.best')).toBe(game.resource('Run.seconds'));
  expect(game.call<{ items: unknown[] }>('sound log', { clip: 'coin' }).items).toHaveLength(10);

  game.call('snapshot restore', { name: 'mid-jump' });
  expect(win()).toBe(hash);
  console.log(`won in ${game.resource('Run.seconds').toFixed(1)} s, with the hash ${hash}`);

  game.click('again');
  game.step(5);
  expect([game.resource('Run.coins'), game.query('Coin').length]).toEqual([0, 10]);

  // The best time comes back from storage, as it does at a start.
  const best = game.resource('Run.best');
  game.setResource('Run.best', 0);
  game.eval(`storage.read('best')`);
  game.step(3);
  expect(game.resource('Run.best')).toBe(best);

  game.step(2, { hold: 'pause' });
  look(game, 'pause');
  const { pipelines } = game.call<{ pipelines?: { ahead: number; duringPlay: number } }>('report');
  if (pipelines?.ahead) {
    expect(pipelines).toEqual({ ...pipelines, duringPlay: 0 });
    console.log(`all ${pipelines.ahead} pipelines were built ahead`);
  }
});

test('pausing holds a jump and the clock', (game) => {
  start(game);
  game.step(10, { hold: 'jump' });
  game.step(2, { hold: 'pause' });
  const now = () => [game.get('player', 'Transform.position'), game.resource('Run.seconds'), game.get('raft')];
  const before = now();
  game.step(30);
  expect(now()).toEqual(before);
  game.click('resume');
  game.until('player.CharacterController.grounded == true', { within: 60 });
});

test('a fall ends on the last island that was a checkpoint', (game) => {
  start(game);
  game.until('player.Transform.position.y < -5', { hold: 'KeyS', within: 200 });
  game.until('player.CharacterController.grounded == true', { within: 120 });
  expect(game.get('player', 'Transform.position')).toBeCloseTo([0, 0, 0], 1);
});

test('the enemy chases a player who comes near, and shoves them', (game) => {
  start(game);
  game.set('player', 'Transform.position', [-5, 2.1, -25]);
  game.until('player.CharacterController.velocity.y > 5', { within: 300 });
  expect(game.get('grump', 'Transform.position.x')).toBeLessThan(-3);
});
