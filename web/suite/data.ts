/** Components, resources, commands and relationships. */
import {
  ChildOf,
  Children,
  Color,
  component,
  componentNamed,
  GlobalTransform,
  Instances,
  MeshRenderer,
  Name,
  Quat,
  resource,
  Transform,
  Visibility,
  vec2,
  vec3,
  vec4,
} from 'oriel';
import { codeOf, equal, near, test, testWith } from './harness.js';

const Every = component('Every', {
  on: 'bool',
  small: 'u8',
  medium: 'u16',
  large: 'u32',
  huge: 'u64',
  signed: 'i32',
  single: { type: 'f32', default: 1.5, min: 0, unit: 'm' },
  double: 'f64',
  pair: 'vec2',
  point: 'vec3',
  four: 'vec4',
  turn: 'quat',
  tint: { type: 'color', default: Color.rgb(1, 0, 0) },
  title: 'string',
  friend: 'entity',
  mood: { enum: ['calm', 'cross'] },
  mesh: { asset: 'mesh' },
  path: { list: 'vec3' },
  'odd "name"': { array: 'i32', length: 2 },
});

test('every kind of field is written and read alike through a row and through an entity', ({ world, assets }) => {
  const [first, second] = [world.spawn(Every), world.spawn(Every)];
  equal([world.get(first, Every).single, world.get(first, Every).tint], [1.5, [1, 0, 0, 1]]);
  const given = {
    ...{ on: true, small: 257, medium: -1, large: 2 ** 32 + 5.9, huge: 2 ** 40, signed: -7, single: 0.1, double: 0.1 },
    ...{ pair: vec2(1, 2), point: vec3(1, 2, 3), four: vec4(1, 2, 3, 4), turn: new Quat(0, 1, 0, 0), tint: '#ffffff' },
    ...{ title: 'naïve ✓', friend: first, mood: 'cross', mesh: 'builtin:cube', path: [vec3(4, 5, 6)] },
    'odd "name"': [8, 9],
  };
  const stored = { small: 1, medium: 65535, large: 5, single: Math.fround(0.1), tint: Color.WHITE };
  const wanted = { ...given, ...stored, mesh: assets.find('builtin:cube') };

  Object.assign(world.mut(first, Every), given);
  for (const row of world.query({ write: [Every] })) if (row.entity === second) Object.assign(row.mut(Every), given);
  for (const row of world.query({ read: [Every] })) equal(row.get(Every), wanted);
  for (const entity of [first, second]) equal(world.get(entity, Every), wanted);
  equal(world.get(world.spawn(Every(world.get(first, Every))), Every), wanted);
});

const Fuel = component('Fuel', { litres: { type: 'f32', max: 50 }, stops: { list: 'u32' } }, { requires: [Transform] });

test('a write that would be lost or is not valid throws', ({ world }) => {
  const entity = world.spawn(Fuel);
  const [read, write] = [world.get(entity, Fuel), world.mut(entity, Fuel)];
  const attempts: [string, () => unknown][] = [
    ['access-conflict', () => Object.assign(read, { litres: 1 })],
    ['access-conflict', () => world.get(entity, Transform).rotateY(1)],
    ['TypeError', () => Object.assign(write, { liters: 1 })],
    ['TypeError', () => (write.stops as number[]).push(1)],
    ['invalid-value', () => Object.assign(write, { stops: [-1] })],
    ['invalid-value', () => world.spawn(Fuel({ litres: 51 }))],
    ['invalid-value', () => world.spawn(Fuel({ litres: Number.NaN }))],
    ['duplicate-component', () => world.spawn(Fuel, Fuel)],
    ['component-missing', () => world.get(entity, Name)],
    ['unknown-component', () => world.get(entity, 'Feul')],
    ['asset-not-found', () => world.spawn(MeshRenderer('builtin:cub'))],
    ['script-misuse', () => world.spawn({ litres: 1 } as never)],
  ];
  for (const [code, attempt] of attempts) equal(codeOf(attempt), code);
});

test('a view of an entity follows it between tables, and ends with it', ({ world }) => {
  const entity = world.spawn(Transform.at(vec3(1, 0, 0)));
  const { position } = world.mut(entity, Transform);
  world.insert(entity, Name('mover'), Visibility('hidden'));
  position.y = 2;
  equal(world.get(world.find('mover'), componentNamed('Transform')).position, [1, 2, 0]);
  equal([world.isVisible(entity), world.componentsOf(entity).includes('GlobalTransform')], [false, true]);
  world.remove(entity, Visibility);
  equal([world.has(entity, Visibility), world.tryGet(entity, Visibility)], [false, null]);
  world.despawn(entity);
  equal([codeOf(() => position.x), world.contains(entity)], ['stale-entity', false]);
});

test('commands wait for the end of the system, and mix with changes made at once', function* ({ world, commands }) {
  const parent = commands.spawn(Name('parent'), Transform.at(vec3(0, 5, 0)));
  const between = world.spawn();
  const child = commands.spawn([Name('child'), ChildOf(parent)], Transform.at(vec3(1, 0, 0)));
  equal([new Set([parent, between, child]).size, world.contains(parent)], [3, false]);
  yield;
  equal([world.path(child), world.get(parent, Children).value], ['parent/child', [child]]);
  near(world.get(child, GlobalTransform).position(), [1, 5, 0]);
  near(world.get(child, GlobalTransform).transformPoint(vec3(1, 2, 3)), [2, 7, 3]);
  near(world.get(child, Transform).transformPoint(vec3(1, 2, 3)), [2, 2, 3]);
  equal({ ...world.get(child, Name) }, { value: 'child' });
  const cycle = codeOf(() => world.insert(parent, ChildOf(child)));
  equal(cycle, 'relationship-cycle');
  commands.despawn(parent);
  commands.despawn(parent);
  yield;
  equal(world.contains(child), false);
});

const Hunters = component('Hunters', { value: { list: 'entity' } });
const Hunts = component('Hunts', { value: 'entity' }, { relationship: Hunters });
const Crown = component('Crown', {}, { limit: 1 });

test("a script's components have relationships and limits", ({ world }) => {
  const prey = world.spawn(Crown);
  const hunter = world.spawn(Hunts(prey));
  equal([world.get(prey, Hunters).value, codeOf(() => world.insert(hunter, Crown))], [[hunter], 'component-limit']);
  world.despawn(prey);
  equal([world.contains(hunter), world.has(hunter, Hunts)], [true, false]);
});

test("part of one of the engine's large lists is written", ({ world }) => {
  const entity = world.spawn(Instances({ positions: [vec3(0, 0, 0), vec3(1, 1, 1)] }));
  world.setRange(entity, Instances, 'positions', 1, [vec3(7, 8, 9)]);
  equal(world.get(entity, Instances).positions, [vec3(0, 0, 0), vec3(7, 8, 9)]);
  world.despawn(entity);
});

const Purse = resource('Purse', { coins: 'u32', owner: { type: 'string', default: 'nobody' } });

testWith('a resource starts as the plugin says, and tells of its changes', (scope) => {
  scope.resource(Purse, { coins: 3 });
  const seen: boolean[] = [];
  scope.system('Update', 'watchPurse', ({ isChanged }) => void seen.push(isChanged(Purse)));
  return function* ({ world }) {
    equal(world.resource(Purse), { coins: 3, owner: 'nobody' });
    yield;
    world.resource(Purse).coins += 1;
    yield;
    equal([seen, world.resource('Purse').coins], [[true, false, true], 4]);
  };
});
