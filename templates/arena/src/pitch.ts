/** The gate, the ball and the score. The server decides all three. */
import {
  component,
  event,
  FixedUpdate,
  GlobalTransform,
  Replicated,
  RigidBody,
  resource,
  type Scope,
  Transform,
  Vec3,
  vec3,
} from 'oriel';
import { Player } from './players.ts';

const Gate = component('Gate', { plate: { type: 'entity', doc: 'What someone must stand on.' }, open: 'bool' });

const Ball = component('Ball', {
  start: { type: 'vec3', doc: 'Where it comes back after a goal.' },
  kicker: { type: 'string', doc: 'The name of the last who kicked it.' },
});

export const Score = resource('Score', { value: 'u32' });

/** A goal, from the server to every player. */
export const Scored = event('Scored', { name: 'string' });

/** In metres. */
const PLATE_RADIUS = 1.3;
const REACH = 1.6;
const GOAL_LINE = -5;
/** Metres a second. */
const KICK = 9;

export function pitch(scope: Scope): void {
  const options = { inSet: 'pitch', queries: { players: { read: [Replicated, Player, Transform] } } };
  scope.systemSet(FixedUpdate, 'pitch', { runIf: ({ net }) => net.isServer() });

  // It closes slowly, so that one who plays alone has a chance.
  scope.system(FixedUpdate, 'lift', { ...options, write: [Gate, Transform] }, (rows, { world, fixedTime, queries }) => {
    for (const row of rows) {
      const [{ plate, open: wasOpen }, { y }] = [row.get(Gate), row.get(Transform).position];
      if (plate === null) continue;
      const centre = world.get(plate, GlobalTransform).position();
      let open = false;
      for (const player of queries.players) open ||= player.get(Transform).position.distance(centre) < PLATE_RADIUS;
      const [goal, reach] = open ? [-0.65, 4 * fixedTime.delta] : [0.6, 0.4 * fixedTime.delta];
      if (open !== wasOpen || y !== Math.fround(goal)) {
        row.mut(Gate).open = open;
        row.mut(Transform).position.y = Math.min(Math.max(goal, y - reach), y + reach);
      }
    }
  });

  const balls = { ...options, write: [Ball, RigidBody, Transform] };
  scope.system(FixedUpdate, 'kick', balls, (rows, { input, queries }) => {
    for (const player of queries.players) {
      if (!input.pressed('kick', player.get(Replicated).owner)) continue;
      for (const row of rows) {
        const { x, z } = row.get(Transform).position.sub(player.get(Transform).position);
        if (Math.hypot(x, z) >= REACH) continue;
        row.mut(RigidBody).velocity = vec3(x, 0, z).normalize().mul(KICK);
        row.mut(Ball).kicker = player.get(Player).name;
      }
    }
  });

  scope.system(FixedUpdate, 'score', balls, (rows, { world, net }) => {
    for (const row of rows) {
      const { y, z } = row.get(Transform).position;
      if (z < GOAL_LINE) {
        world.resource(Score).value += 1;
        net.send(Scored, { name: row.get(Ball).kicker });
        row.mut(Ball).kicker = '';
      }
      if (z < GOAL_LINE || y < -2) {
        row.mut(Transform).position = row.get(Ball).start;
        row.mut(RigidBody).velocity = Vec3.ZERO;
        row.mut(RigidBody).angularVelocity = Vec3.ZERO;
      }
    }
  });
}
