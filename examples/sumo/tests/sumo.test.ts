import { expect, type Game, test } from 'oriel/test';

const text = (game: Game, name: string) => game.get<string>(name, 'Text.value');

function winRound(game: Game, ...hold: string[]): void {
  game.until('Match.phase == fight', { within: 300 });
  game.until('Match.phase == out', { hold, within: 300 });
}

test('a dash beats a steady push, and must cool down', (game) => {
  game.until('Match.phase == fight');
  game.step(5, { hold: ['KeyD', 'ArrowLeft', 'Enter'] });
  game.step(5);
  game.step(1, { hold: 'Enter' });
  expect(game.get('blue dash', 'Bar.value')).toBeCloseTo(10 / 90);
  game.until('blue.Wrestler.cooldown == 0', { hold: ['KeyD', 'ArrowLeft'] });
  expect(game.get('red', 'Transform.position.x')).toBeLessThan(-1);
  winRound(game, 'ArrowLeft', 'Enter');
  expect(text(game, 'banner')).toBe('Blue wins the round');
  expect(game.call<{ items: unknown[] }>('sound log', { clip: 'dash' }).items).toHaveLength(2);
});

test('the ring shrinks from under two who stand still', (game) => {
  game.until('Match.phase == fight');
  game.setResource('Match.radius', 2); // Skips the first 15 s.
  game.until('Match.phase == out', { within: 90 });
  expect(text(game, 'banner')).toBe('Nobody wins the round');
});

test('three rounds win the match, and a rematch starts afresh', (game) => {
  winRound(game, 'ArrowLeft', 'Enter');
  for (let round = 0; round < 3; round++) winRound(game, 'KeyD', 'Space');
  game.until('Match.phase == over');
  expect(text(game, 'banner')).toBe('Red wins the match');
  expect([text(game, 'red wins'), text(game, 'blue wins')]).toEqual(['●●●', '●○○']);
  game.click('rematch');
  game.until('Match.phase == ready && Match.red == 0 && Match.blue == 0', { within: 5 });
});

test('in a room at 150 ms, the second player wins a round and both see it', { clients: 2 }, (game) => {
  game.call('net link', { roundTrip: 150, jitter: 20 });
  game.until('Match.phase == fight', { within: 300 });
  game.until('Match.phase == out', { hold: ['KeyA', 'Space'], player: 2, within: 600 });
  game.step(30);
  for (const peer of [1, 2]) {
    game.call('net view', { peer });
    expect([text(game, 'banner'), text(game, 'blue name')]).toEqual([
      'Blue wins the round',
      peer === 2 ? 'Blue (you)' : 'Blue',
    ]);
  }
});

test('a round waits for a player who has dropped out', { clients: 2 }, (game) => {
  game.until('Match.phase == fight', { within: 300 });
  game.call('net link', { client: 1, drop: 30 });
  game.until('Match.phase == waiting', { within: 30 });
  game.until('Match.phase == ready', { within: 300 });
});
