/** Spans, and kernels over them. */
import { component, FixedUpdate, Name, Transform, Update, vec3 } from 'oriel';
import { codeOf, equal, growMemory, test, testWith } from './harness.js';
import { Leaf, sway } from './wind.kernel.js';

const Drift = component('Drift', { velocity: 'vec3', age: 'u16' });

testWith('a span is the column itself, and all of it counts as changed', (scope) => {
  let changed = 0;
  scope.system(Update, 'watchDrift', { changed: [Transform], with: [Drift] }, (rows) => {
    changed = rows.count();
  });
  return function* ({ world, commands }) {
    const all = [1, 2].map((x) => world.spawn(Transform, Drift({ velocity: vec3(x, 0, 0) })));
    yield;
    yield;
    equal(changed, 0);
    const [span] = world.query({ write: [Transform], read: [Drift] }).spans();
    const [position, step] = [span.mut(Transform, 'position'), span.stride(Transform)];
    const [velocity, stride] = [span.get(Drift, 'velocity'), span.stride(Drift, 'velocity')];
    for (let row = 0; row < span.length; row++) position[row * step + 1] += velocity[row * stride];
    equal([span.entity(1), world.get(all[1], Transform).position], [all[1], [0, 2, 0]]);
    equal(
      [codeOf(() => span.get(Drift)), codeOf(() => span.mut(Drift as never))],
      ['script-misuse', 'access-conflict'],
    );
    const spawned = commands.spawn(Name('from a span'));
    yield;
    equal([changed, world.find('from a span')], [2, spawned]);
  };
});

const Heat = component('Heat', { value: 'f64' });

test('an array of a span cannot outlive its rows', function* ({ world }) {
  const entity = world.spawn(Heat(1));
  const [span] = world.query({ write: [Heat] }).spans();
  const heat = span.mut(Heat);
  equal([codeOf(() => world.despawn(entity)), heat[0]], ['stale-span', 1]);
  yield;
  world.spawn(Heat(2));
  heat[0] = 5;
  equal([heat[0], world.get(entity, Heat).value], [null, 1]);
  equal([codeOf(() => heat.length), codeOf(() => span.get(Heat))], ['stale-span', 'stale-span']);
});

const Soot = component('Soot', { value: 'u32' });

test('if the memory grows under a span, that is harmless or else throws', (context) => {
  const entity = context.world.spawn(Soot(1));
  const soot = context.world
    .query({ write: [Soot] })
    .spans()[0]
    .mut(Soot);
  try {
    growMemory(context);
  } catch (thrown) {
    return equal([(thrown as Error).message, codeOf(() => soot.length)], ['stale-span', 'stale-span']);
  }
  return equal([soot[0], context.world.get(entity, Soot).value], [1, 1]);
});

testWith('a kernel reaches every shard, and gives what a system would', (scope) => {
  let runs = 0;
  scope.kernel(FixedUpdate, 'sway', { write: [Leaf], runIf: () => runs++ < 3 }, sway);
  return function* ({ world, fixedTime }) {
    for (let phase = 0; phase < 4500; phase++) world.spawn(Leaf({ phase }));
    yield;
    const leaves = world.query({ read: [Leaf] });
    for (const row of leaves) {
      const { height, phase } = row.get(Leaf);
      if (height !== Math.fround(Math.sin(phase) * 2 * fixedTime.delta)) equal([phase, height], 'its sine');
    }
    equal(leaves.count(), 4500);
  };
});
