import { FixedUpdate, PlayerEvent, Replicated, type Scope, Transform, Vec3, vec3, type World } from 'oriel';
import { Cue, Match, Rematch, RING_RADIUS, ROUNDS_TO_WIN, SIDES, Wrestler } from './state';

export const COUNTDOWN_TICKS = 120;
const OUT_TICKS = 100;
/** In metres a second. The ring ends too small for two, so every round ends. */
const SHRINK = 0.2;

function startRound(world: World, phase: 'waiting' | 'ready'): void {
  Object.assign(world.resource(Match), { phase, ticks: 0, radius: RING_RADIUS });
  for (const side of SIDES) {
    const entity = world.find(side);
    world.insert(entity, Wrestler({ side }), Transform.at(vec3(side === 'red' ? -2 : 2, 0, 0)));
    world.mut(entity, Transform).lookAt(Vec3.ZERO);
  }
}

function startMatch(world: World): void {
  Object.assign(world.resource(Match), { red: 0, blue: 0, rematch: 0 });
  startRound(world, 'waiting');
}

export function match(scope: Scope): void {
  scope.system(FixedUpdate, 'seat', { events: [PlayerEvent, Rematch] }, (_, { world, events, net }) => {
    const match = world.resource(Match);
    const seats = SIDES.map((side) => world.mut(world.find(side), Replicated));
    for (const { player, kind } of events(PlayerEvent)) {
      if (kind !== 'joined' && kind !== 'left') continue;
      const [from, to] = kind === 'joined' ? [0, player] : [player, 0];
      const changing = seats.filter(({ owner }) => owner === from);
      // With no room, two people share the one player's keyboard.
      for (const seat of changing.slice(0, net.isInRoom() ? 1 : 2)) seat.owner = to;
      startMatch(world);
    }
    for (const { player } of events(Rematch)) {
      if (match.phase !== 'over') continue;
      if (!net.isInRoom() || (match.rematch !== 0 && match.rematch !== player)) startMatch(world);
      else match.rematch = player;
    }
  });

  scope.system(FixedUpdate, 'referee', { after: ['seat', 'bump'] }, (_, { world, net, fixedTime }) => {
    if (!net.isServer()) return;
    const match = world.resource(Match);
    match.ticks += 1;
    const present = !net.isInRoom() || net.players().filter((it) => it.connected).length === 2;
    // A dropped player keeps the seat and the score, and the round is played again.
    if (!present && (match.phase === 'ready' || match.phase === 'fight')) startRound(world, 'waiting');
    if (match.phase === 'waiting' && present) {
      startRound(world, 'ready');
    } else if (match.phase === 'ready' && match.ticks >= COUNTDOWN_TICKS) {
      Object.assign(match, { phase: 'fight', ticks: 0 });
      net.send(Cue, { name: 'gong' });
    } else if (match.phase === 'fight') {
      match.radius = Math.max(match.radius - SHRINK * fixedTime.delta, 0.3);
      const standing = SIDES.filter((side) => world.get(world.find(side), Transform).position.y === 0);
      if (standing.length === 2) return;
      Object.assign(match, { phase: 'out', ticks: 0, winner: standing[0] ?? 'nobody' });
      for (const side of standing) match[side] += 1;
      net.send(Cue, { name: 'out' });
    } else if (match.phase === 'out' && match.ticks >= OUT_TICKS) {
      if (Math.max(match.red, match.blue) < ROUNDS_TO_WIN) startRound(world, 'ready');
      else match.phase = 'over';
    }
  });
}
