/** Coins, the enemy, and things that spin. */
import {
  CharacterController,
  Contact,
  component,
  FixedUpdate,
  GlobalTransform,
  NavAgent,
  Quat,
  type Scope,
  Transform,
  vec3,
} from 'oriel';
import { Player } from './player.ts';
import { Run, Screen } from './run.ts';

export const Coin = component('Coin', { sound: { asset: 'audio' } });

const Enemy = component('Enemy', {
  sight: { type: 'f32', unit: 'm', doc: 'It chases a player who is nearer than this.' },
  shove: { type: 'f32', unit: 'm/s', doc: 'How hard it throws a player whom it catches.' },
  sound: { asset: 'audio' },
});

const Spin = component('Spin', { velocity: { type: 'vec3', unit: 'rad/s' } });

export function level(scope: Scope): void {
  const touching = { inSet: 'game', events: [Contact] };

  scope.system(FixedUpdate, 'gather', { ...touching, read: [Coin] }, (coins, context) => {
    const { world, commands, sound, events, fixedTime } = context;
    const [run, screen] = [world.resource(Run), world.resource(Screen)];
    if (screen.current === 'play') run.seconds += fixedTime.delta;
    let left = coins.count();
    for (const { a: sensor, b: other, started } of events(Contact)) {
      const coin = world.tryGet(sensor, Coin);
      if (!started || !coin || sensor === null || !world.has(other, Player)) continue;
      sound.play(coin.sound, { bus: 'effects', pitch: 1 + run.coins * 0.03 });
      commands.despawn(sensor);
      run.coins++;
      if (--left === 0) screen.set('won');
    }
  });

  const queries = { players: { read: [Player, GlobalTransform], write: [CharacterController] } };
  scope.system(
    FixedUpdate,
    'chase',
    { ...touching, queries, read: [Enemy, GlobalTransform], write: [NavAgent] },
    (enemies, { queries, sound, events, input }) => {
      const player = queries.players.single();
      for (const row of enemies) {
        const [enemy, position] = [row.get(Enemy), row.get(GlobalTransform).position()];
        const away = player.get(GlobalTransform).position().sub(position);
        row.mut(NavAgent).target = away.length() < enemy.sight ? player.entity : null;
        if (events(Contact).some(({ a, b, started }) => started && a === row.entity && b === player.entity)) {
          const level = vec3(away.x, 0, away.z).normalize();
          player.mut(CharacterController).velocity = level.add(vec3(0, 0.6, 0)).mul(enemy.shove);
          sound.play(enemy.sound, { bus: 'effects', position });
          input.rumble({ strong: 1 });
        }
      }
    },
  );

  scope.system(FixedUpdate, 'spin', { inSet: 'game', read: [Spin], write: [Transform] }, (rows, { fixedTime }) => {
    for (const row of rows) {
      const turn = row.get(Spin).velocity.mul(fixedTime.delta);
      row.mut(Transform).rotate(Quat.fromEuler(turn.y, turn.x, turn.z));
    }
  });
}
