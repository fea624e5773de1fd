import { expect, type Game, test } from 'oriel/test';

type Cell = [number, number];
interface Printed {
  origin: Cell;
  rows: string[];
  things: { name: string; cell: Cell }[];
}

/** Starts from the title screen, as a player does. */
function start(game: Game): void {
  game.step(2);
  game.click('play');
  game.until('Screen.current == "play"', { within: 5 });
}

/** Saves a picture, unless the run has `--no-gpu`. A game with no screen draws only when it is asked to. */
function look(game: Game, name: string): void {
  try {
    game.call('shot', { out: `.oriel/pictures/${name}.png`, size: [384, 216] });
  } catch (error) {
    if ((error as { code?: string }).code !== 'not-available') throw error;
  }
}

/** Runs to the right by what `oriel tilemap print` shows, and jumps over whatever is in the way, to the level's end. */
function finishLevel(game: Game): void {
  const before = game.resource('Run.finished');
  for (let turns = 0; turns % 2 !== 0 || game.resource('Run.finished') === before; turns++) {
    const { origin, rows, things } = game.call<Printed>('tilemap print', { around: 'player', size: [9, 16] });
    const [x, y] = things[0].cell;
    if (turns === 400) throw new Error(`the player is stuck at ${x}, ${y}:\n${rows.join('\n')}`);
    /** What is in the column so far ahead, from the player's row down. */
    const column = (ahead: number) => rows.slice(y - origin[1]).map((row) => row[x + ahead - origin[0]]);
    const isSafe = (ahead: number) => /^[^!]*?[#/=]/.test(column(ahead).join(''));
    const isNear = ({ name, cell }: Printed['things'][0]) =>
      name.endsWith('snail') && cell[1] === y && cell[0] > x && cell[0] <= x + 2;

    const { grounded, velocity } = game.get<{ grounded: boolean; velocity: Cell }>('player', 'CharacterController2d');
    if (grounded && (!isSafe(1) || column(1)[0] === '#' || things.some(isNear))) game.press('jump');
    else if (velocity[1] <= 0) game.release('jump');
    // It lands where it safely can.
    game.step(3, velocity[1] < 0 && isSafe(0) && !(isSafe(1) && isSafe(2)) ? {} : { hold: 'KeyD' });
  }
  game.release('jump');
}

const place = (game: Game) => game.get<number[]>('player', 'Transform.position');
const rise = (game: Game) => game.get('player', 'CharacterController2d.velocity.y');

function dropAt(game: Game, x: number, y: number): void {
  game.set('player', 'Transform.position', [x, y, 0]);
  game.set('player', 'CharacterController2d.velocity', [0, 0]);
  game.step(2);
}

test('running and jumping finishes both levels', (game) => {
  game.step();
  look(game, 'title');
  start(game);
  look(game, 'meadow');
  finishLevel(game);
  game.step(60);
  expect(place(game)[0]).toBeLessThan(7);
  expect(game.query('Hover')).toHaveLength(3);
  look(game, 'dusk');
  finishLevel(game);
  const { hash } = game.step(30);
  look(game, 'won');
  expect([game.resource('Screen.current'), game.resource('Run.finished')]).toEqual(['won', 2]);
  expect(game.resource('Run.coins')).toBeGreaterThan(5);
  expect(game.resource('Run.best')).toBe(game.resource('Run.seconds'));
  console.log(`won in ${game.resource('Run.seconds').toFixed(1)} s, with the hash ${hash}`);
  const { pipelines } = game.call<{ pipelines?: { ahead: number; duringPlay: number } }>('report');
  if (pipelines?.ahead) {
    expect(pipelines).toEqual({ ...pipelines, duringPlay: 0 });
    console.log(`all ${pipelines.ahead} pipelines were built ahead`);
  }

  game.click('again');
  game.step(5);
  expect([game.resource('Run.coins'), game.resource('Run.finished'), game.query('Hover').length]).toEqual([0, 0, 0]);
});

test('a jump works just after an edge, and just before landing, but no longer', (game) => {
  start(game);
  for (const [late, jumps] of [
    [3, true],
    [8, false],
  ] as const) {
    dropAt(game, 17.5, -11);
    game.until('player.CharacterController2d.grounded == false', { hold: 'KeyD', within: 60 });
    game.step(late);
    game.step(2, { hold: 'jump' });
    expect(rise(game) > 0).toBe(jumps);
  }
  for (const [height, jumps] of [
    [0.25, true],
    [1.5, false],
  ] as const) {
    dropAt(game, 5, -11 + height);
    game.set('player', 'Player.airborne', 1);
    game.until('player.CharacterController2d.grounded == true', { hold: 'jump', within: 60 });
    game.step();
    expect(rise(game) > 0).toBe(jumps);
  }
});

test('a crate breaks from below, and a plank is passed from below and dropped through', (game) => {
  start(game);
  dropAt(game, 12.5, -11);
  game.step(20, { hold: 'jump' });
  look(game, 'crate');
  expect(game.query('ParticlePlayer').length).toBeGreaterThan(4);
  expect(game.eval(`tiles.get(world.find('ground'), [12, 7])`)).toBe(null);
  expect(game.resource('Run.coins')).toBe(1);

  game.despawn('snail/snail');
  dropAt(game, 29.5, -9);
  game.step(60, { hold: 'jump' });
  expect(place(game)[1]).toBeCloseTo(-6, 1);
  game.step(40, { hold: 'KeyS' });
  expect(place(game)[1]).toBeCloseTo(-9, 1);
});

test('a snail is squashed from above, and spikes and the sea send the player back to the last flag', (game) => {
  start(game);
  const snails = game.query('Enemy').length;
  dropAt(game, 30.2, -7.5);
  game.until('player.CharacterController2d.velocity.y > 5', { within: 30 });
  expect(game.query('Enemy')).toHaveLength(snails - 1);

  dropAt(game, 45.5, -10);
  for (const x of [50.5, 57.5]) {
    dropAt(game, x, -8.5);
    game.step(60);
    expect(place(game)).toBeCloseTo([45.5, -10, 0], 1);
  }
});

test('thumbs run and jump', (game) => {
  start(game);
  const thumbs = [
    { touch: [217, 533], finger: 0 },
    { tick: 1, touch: [310, 533], finger: 0 },
    { tick: 20, touch: [1100, 547], finger: 1 },
  ] as const;
  game.step(30, { input: thumbs });
  const [x, y] = place(game);
  expect(x).toBeGreaterThan(7);
  expect(y).toBeGreaterThan(-10);
});
