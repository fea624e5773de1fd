/** Who is in the room, and how they run. */
import {
  CharacterController,
  component,
  event,
  FixedUpdate,
  Name,
  PlayerEvent,
  Replicated,
  type Scope,
  Transform,
  vec3,
} from 'oriel';

export const Player = component('Player', {
  name: 'string',
  said: { type: 'string', doc: 'The last thing that they said.' },
  away: { type: 'bool', doc: 'Whether their seat is being kept for them.' },
});

/** A line of chat, from a client. The server fills in `player`. */
export const Say = event('Say', { player: 'u32', text: 'string' });

/** Metres a second. */
const SPEED = 6;
const LONGEST_LINE = 60;

export function players(scope: Scope): void {
  const terms = { read: [Replicated], write: [Player] };

  // Only the server hears of these, so only it spawns.
  scope.system(FixedUpdate, 'seat', { ...terms, events: [PlayerEvent] }, (rows, { events, commands }) => {
    for (const { player, name, kind } of events(PlayerEvent)) {
      if (kind === 'joined') {
        const place = player - 1;
        commands.spawn(
          Name(`player${player}`),
          Player({ name }),
          Replicated({ owner: player }),
          Transform.at(vec3((place % 5) * 3 - 6, 0, 4 + (Math.floor(place / 5) % 3))),
          CharacterController({ radius: 0.4, height: 1.4 }),
        );
      }
      for (const row of rows) {
        if (row.get(Replicated).owner !== player) continue;
        row.mut(Player).away = kind === 'dropped';
        if (kind === 'left') commands.despawn(row.entity);
      }
    }
  });

  scope.system(FixedUpdate, 'listen', { ...terms, events: [Say] }, (rows, { events }) => {
    for (const { player, text } of events(Say)) {
      for (const row of rows) {
        if (row.get(Replicated).owner === player) row.mut(Player).said = [...text].slice(0, LONGEST_LINE).join('');
      }
    }
  });

  // A client has only its own player's input, and so predicts only that one.
  scope.system(FixedUpdate, 'run', { read: [Replicated], write: [CharacterController] }, (rows, { input }) => {
    for (const row of rows) {
      const [stick, { velocity }] = [input.vector('move', row.get(Replicated).owner), row.mut(CharacterController)];
      velocity.x = stick.x * SPEED;
      velocity.z = -stick.y * SPEED;
    }
  });
}
