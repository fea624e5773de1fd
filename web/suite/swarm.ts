/** A chaotic game: one bit's difference in any function of `Math`, or in the order of a sort, reaches the hash. */
import { component, FixedUpdate, Quat, type Scope, Startup, Transform, vec3 } from 'oriel';

const Bee = component('Bee', { energy: 'f64', rank: 'u32' }, { requires: [Transform] });

const FUNCTIONS = [
  ...[Math.sin, Math.cos, Math.tan, Math.asin, Math.acos, Math.atan, Math.sinh, Math.cosh, Math.tanh, Math.asinh],
  ...[Math.atanh, Math.exp, Math.expm1, Math.log, Math.log2, Math.log10, Math.log1p, Math.cbrt, Math.sqrt],
  (x: number) => Math.acosh(1 + x) + Math.atan2(x, 0.3) + Math.hypot(x, 0.7, 2),
  // biome-ignore lint/style/useExponentiationOperator: both forms are under test
  (x: number) => Math.pow(x, 1.7) + 3.1 ** x,
];

export function swarm(scope: Scope): void {
  scope.system(Startup, 'hatch', ({ commands }) => {
    for (let count = 0; count < 12; count++) commands.spawn(Bee({ energy: Math.random() }));
  });
  scope.system(FixedUpdate, 'buzz', { write: [Bee, Transform] }, (rows, { fixedTime, random }) => {
    for (const row of rows) {
      const [bee, transform] = [row.mut(Bee), row.mut(Transform)];
      const seed = 0.01 + bee.energy * 0.98;
      bee.energy = Math.abs(FUNCTIONS.reduce((sum, of) => sum + of(seed) * 1000, bee.rank + Math.random())) % 1;
      transform.rotation = transform.rotation.slerp(Quat.fromEuler(seed, bee.energy, 1), 0.3);
      transform.rotateY(random.stream('turns').range(-1, 1));
      transform.position = transform.position.add(transform.forward().mul(fixedTime.delta)).lerp(vec3(0, 1, 0), 0.01);
    }
  });
  scope.system(FixedUpdate, 'rank', { write: [Bee] }, (rows, { commands, fixedTime }) => {
    const shuffled = rows.entities().sort(() => Math.random() - 0.5);
    const tier = (bee: (typeof shuffled)[number]): number => Math.floor(rows.get(bee).get(Bee).energy * 3);
    const ranked = shuffled.toSorted((a, b) => tier(a) - tier(b));
    for (const [rank, bee] of ranked.entries()) rows.get(bee).mut(Bee).rank = rank;
    if (fixedTime.tick % 50 === 0) {
      commands.despawn(ranked[0]);
      commands.spawn(Bee({ energy: Math.random() }));
    }
  });
}
