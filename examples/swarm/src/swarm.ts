import { Contact2d, component, FixedUpdate, inState, type Scope, Sprite, Transform, vec2, vec3 } from 'oriel';
import { EDGE, explode, flier, Run, Screen } from './shared';
import { Ship, Shot } from './ship';

const Enemy = component('Enemy', { kind: { enum: ['drone', 'gunner'] }, health: 'u8', home: 'vec2', age: 'f32' });
const Gun = component('Gun', { reload: 'f32' });

const BREEDS = {
  drone: { health: 1, points: 100, tint: 0x7be35a },
  gunner: { health: 3, points: 300, tint: 0xd46be8 },
};

/** Formations, from the top row down: `d` is a drone and `G` a gunner. */
export const WAVES = [
  ['...G...', 'ddddddd'],
  ['.G..G..G.', 'dd.ddd.dd', '.ddd.ddd.'],
  ['G.G.G.G.G', 'ddddddddd', '.ddddddd.', '..ddddd..'],
];

export function swarm(scope: Scope): void {
  const playing = inState(Screen, 'play');
  scope.system(FixedUpdate, 'next wave', { with: [Enemy], runIf: playing }, (rows, { commands, sound, world }) => {
    if (!rows.isEmpty()) return;
    const run = world.resource(Run);
    if (run.wave === WAVES.length) return world.resource(Screen).set('won');
    sound.play('sounds.pack.ts#sound/wave');
    for (const [line, marks] of WAVES[run.wave++].entries()) {
      for (const { 0: mark, index } of marks.matchAll(/[dG]/g)) {
        const kind = mark === 'G' ? 'gunner' : 'drone';
        const home = vec2((index - (marks.length - 1) / 2) * 1.5, 4 - line * 1.1);
        const enemy = commands.spawn(Enemy({ kind, health: BREEDS[kind].health, home }), flier(kind, vec3(0, 20, 0)));
        if (kind === 'gunner') commands.insert(enemy, Gun({ reload: 2 + index * 0.3 }));
      }
    }
  });

  scope.system(FixedUpdate, 'sway', { write: [Enemy, Sprite, Transform] }, (rows, { fixedTime }) => {
    for (const row of rows) {
      row.mut(Enemy).age += fixedTime.delta;
      const { kind, home, age } = row.get(Enemy);
      // All glide in from above. Drones then sink, and come round again until they are shot.
      const y = home.y + 8 * Math.exp(-2 * age) - (kind === 'drone' ? Math.max(0, age - 2) * 1.2 : 0);
      const x = home.x + Math.sin(age + (kind === 'drone' ? home.y : 0)) * 2.5;
      row.mut(Transform).position.set(x, y < -6.5 ? 6.5 + ((y + 6.5) % 13) : y, 0);
      // Frames between steps would show it part of the way through its jump to the top.
      row.mut(Sprite).color.a = row.get(Transform).position.y > 6.2 ? 0 : 1;
    }
  });

  const queries = { ships: { read: [Transform], with: [Ship] } };
  scope.system(FixedUpdate, 'aim', { write: [Gun], read: [Transform], queries, runIf: playing }, (rows, context) => {
    const { commands, fixedTime, queries, random, sound } = context;
    const target = queries.ships.single().get(Transform).position;
    for (const row of rows) {
      row.mut(Gun).reload -= fixedTime.delta;
      if (row.get(Gun).reload > 0) continue;
      row.mut(Gun).reload = random.stream('guns').range(1.4, 2.4);
      const from = row.get(Transform).position;
      commands.spawn(flier('bolt', from, target.sub(from).truncate().normalize().mul(5)));
      sound.play('sounds.pack.ts#sound/shot', { pitch: 0.4 });
    }
  });

  scope.system(FixedUpdate, 'wound', { events: [Contact2d] }, (_, context) => {
    const { events, sound, world } = context;
    for (const { a: shot, b: target, started } of events(Contact2d)) {
      if (!started || shot === null || target === null) continue;
      if (!world.has(shot, Shot) || !world.has(target, Enemy)) continue;
      // At once, so that one shot cannot hit twice in a tick, nor one enemy die twice.
      world.despawn(shot);
      const enemy = world.mut(target, Enemy);
      sound.play('sounds.pack.ts#sound/blast', { pitch: 4, volume: 0.5 });
      if (--enemy.health > 0) continue;
      world.resource(Run).score += BREEDS[enemy.kind].points;
      explode(context, world.get(target, Transform).position, BREEDS[enemy.kind].tint, 1);
      world.despawn(target);
    }
  });

  scope.system(FixedUpdate, 'cull', { read: [Transform], with: [Sprite], without: [Enemy] }, (rows, { commands }) => {
    for (const row of rows) {
      const { x, y } = row.get(Transform).position;
      if (Math.abs(x) > EDGE.x + 2 || Math.abs(y) > EDGE.y + 0.3) commands.despawn(row.entity);
    }
  });
}
