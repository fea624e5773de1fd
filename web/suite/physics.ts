/** Bodies, characters, contacts and casts. Each test has a place of its own, far from other tests' entities. */
import {
  CharacterController,
  Collider,
  Collider2d,
  Contact,
  type Entity,
  RigidBody,
  RigidBody2d,
  Transform,
  Update,
  vec3,
} from 'oriel';
import { codeOf, equal, near, test, testWith } from './harness.js';

test('casts find colliders, and give vectors', function* ({ world, physics, physics2d }) {
  const wall = world.spawn(Transform({ position: [900, 0, 0] }), Collider({ size: [2, 2, 2], layers: 2 }));
  const disc = world.spawn(Transform({ position: [900, 0, 0] }), Collider2d({ shape: 'ball', radius: 2 }));
  yield;
  const hit = physics.castRay([905, 0, 0], vec3(-1, 0, 0), Number.POSITIVE_INFINITY);
  equal(hit, { entity: wall, distance: 4, point: [901, 0, 0], normal: [1, 0, 0] });
  equal(hit?.normal.x, 1);
  equal(physics.castRay([905, 0, 0], [-1, 0, 0], 9, { ignore: wall }), null);
  equal(physics.castShape({ shape: 'ball' }, [905, 0, 0], [-1, 0, 0], 9, { mask: 1 }), null);
  equal(physics.overlap({ size: vec3(9, 1, 1) }, [905, 0, 0]), [wall]);
  equal(physics2d.castRay([900, 5], [0, -1], 9), { entity: disc, distance: 3, point: [900, 2], normal: [0, 1] });
  equal(
    codeOf(() => physics.overlap({ shape: 'ball', radius: 0 }, [0, 0, 0])),
    'invalid-value',
  );
});

testWith('a character walks, and a body lands with an event', (scope) => {
  const touched: (Entity | null)[] = [];
  scope.system(Update, 'hearContacts', { events: [Contact] }, (_, { events }) => {
    for (const contact of events(Contact)) if (contact.started) touched.push(contact.a, contact.b);
  });
  return function* ({ world, physics, debug }) {
    const floor = world.spawn(Transform({ position: [-900, -0.5, 0] }), Collider({ size: [20, 1, 20] }));
    const hero = world.spawn(Transform({ position: [-900, 0, 0] }), CharacterController({ velocity: [0, 0, 6] }));
    const box = world.spawn(Transform({ position: [-905, 0.6, 0] }), RigidBody({ impulse: [0, -6, 0] }), Collider());
    world.spawn(Transform({ position: [-900, 0, 0] }), RigidBody2d({ angularVelocity: 1 }), Collider2d());
    debug.arrow([0, 0, 0], [0, 1, 0]);
    for (let tick = 0; tick < 5; tick++) yield;
    near(world.get(hero, Transform).position, [-900, 0, 0.5]);
    equal([world.get(hero, CharacterController).ground, physics.touching(box)], [floor, [floor]]);
    equal(touched.includes(box), true);
  };
});
