/** Schedules, events, states, hooks, services, time and input. */
import {
  component,
  During,
  event,
  First,
  FixedSteps,
  FixedUpdate,
  inState,
  Name,
  onEnter,
  onExit,
  Startup,
  service,
  state,
  Update,
  vec3,
} from 'oriel';
import { codeOf, equal, test, testWith } from './harness.js';

testWith('systems run in the order declared, while their conditions hold', (scope) => {
  const order: string[] = [];
  const add = (schedule: string, name: string, options = {}): void =>
    scope.system(schedule, name, options, () => void (order.length < 20 && order.push(name)));
  add(Update, 'late', { after: 'early' });
  add(Update, 'early');
  add(Update, 'beforeSteps', { before: FixedSteps });
  add(Update, 'never', { inSet: 'off' });
  scope.systemSet(Update, 'off', { runIf: [() => true, ({ time }) => time.frame === 0] });
  add(FixedUpdate, 'step', { inSet: First });
  add(Startup, 'once');
  add('Tools', 'tool');
  return ({ world }) => {
    world.runSchedule('Tools');
    return equal(order, ['once', 'beforeSteps', 'step', 'early', 'late', 'tool']);
  };
});

const Hit = event('Hit', { at: 'vec3', damage: { type: 'u32', default: 1 } });

testWith('each reader gets each event once', (scope) => {
  const read: number[] = [];
  for (const schedule of [FixedUpdate, Update]) {
    scope.system(schedule, 'readHits', { events: [Hit] }, (_, { events }) => {
      read.push(...events(Hit).map((hit) => hit.at.length() * hit.damage));
    });
  }
  return function* ({ world, events }) {
    world.send(Hit, { at: vec3(3, 4, 0) });
    world.send(Hit, { at: [1, 0, 0], damage: 2 });
    yield;
    yield;
    equal([read, codeOf(() => events(Hit))], [[5, 2, 5, 2], 'script-misuse']);
  };
});

const Screen = state('Screen', ['menu', 'play']);

testWith('a state changes at the start of an update, and takes its entities with it', (scope) => {
  const seen = new Set<string>();
  scope.state(Screen, 'menu');
  scope.system(onEnter(Screen, 'menu'), 'openMenu', ({ commands }) => {
    commands.spawn(Name('menu'), During(Screen, 'menu'));
  });
  scope.system(onExit(Screen, 'menu'), 'closeMenu', ({ world }) => void seen.add(world.path(world.find('menu'))));
  scope.system(Update, 'play', { runIf: inState(Screen, 'play') }, () => void seen.add('play'));
  return function* ({ world }) {
    world.resource(Screen).set('play');
    equal([world.resource(Screen).current, [...seen]], ['menu', []]);
    yield;
    equal([[...seen], codeOf(() => world.find('menu'))], [['menu', 'play'], 'entity-not-found']);
  };
});

const Torch = component('Torch', { value: 'u32' });
const Lit = component('Lit');

testWith('a hook reads and queues commands, and a condition only reads', (scope) => {
  const seen = new Set<unknown>();
  scope.onAdd(Torch, (entity, { world, commands }) => {
    commands.insert(entity, Lit);
    seen.add(`hook ${codeOf(() => world.despawn(entity))}`);
  });
  scope.onRemove(Torch, (entity, { world }) => void seen.add(world.get(entity, Torch).value));
  const runIf = (): boolean => !seen.add(`condition ${codeOf(Math.random)}`);
  scope.system(Update, 'gambler', { runIf }, () => {});
  const owned = scope.spawn(Torch(7));
  return ({ world }) => {
    equal(world.has(owned, Lit), true);
    world.remove(owned, Torch);
    return equal([...seen], ['hook access-conflict', 'condition access-conflict', 7]);
  };
});

const Board = service<string>('Board');

testWith('a plugin waits for its services, and may keep its own', (scope) => {
  const got: string[] = [];
  const user = { name: 'user', needs: [Board], start: (own: typeof scope) => void got.push(own.service(Board)) };
  const provider = (value: string) => ({
    name: value,
    provides: [Board],
    start: (own: typeof scope) => own.provide(Board, value),
  });
  scope.add(user);
  scope.add({ name: 'room', isolates: [Board], start: (room) => [user, provider('inner')].map((it) => room.add(it)) });
  scope.add(provider('outer'));
  got.push(codeOf(() => scope.add(provider('second'))));
  return () => equal(got, ['service-conflict', 'outer', 'inner']);
});

test('time moves by the fixed step, and input is that of the tick', function* ({ time, fixedTime, input }) {
  equal([time.frame, fixedTime.tick, fixedTime.delta], [1, 1, Math.fround(1 / 60)]);
  equal([input.held('KeyD'), codeOf(() => input.held('d' as never))], [false, 'unknown-key']);
  yield;
  // The runner presses it.
  equal([time.frame, input.pressed('KeyD'), input.axis('KeyA', 'KeyD'), input.held('KeyD', 1)], [2, true, 1, false]);
  yield;
  equal([input.pressed('KeyD'), input.heldKeys(), input.viewport().x > 0], [false, ['KeyD'], true]);
});

testWith('systems are added, replaced and removed while the World runs', (scope) => {
  const ran: string[] = [];
  scope.system('Moods', 'calm', () => void ran.push('calm'));
  return ({ world }) => {
    world.addSystem('Moods', 'cross', { before: 'calm' }, () => void ran.push('cross'));
    world.runSchedule('Moods');
    world.replaceSystem('Moods', 'cross', () => void ran.push('furious'));
    world.runSchedule('Moods');
    world.removeSystem('Moods', 'cross');
    world.runSchedule('Moods');
    equal(ran, ['cross', 'calm', 'furious', 'calm', 'calm']);
    const refused = [() => world.removeSystem('Moods', 'cross'), () => world.addSystem('Moods', 'calm', () => {})];
    equal(refused.map(codeOf), ['script-misuse', 'duplicate-system']);
  };
});
