/** Rows, filters and changes. */
import { component, Disabled, type Entity, Update } from 'oriel';
import { codeOf, equal, growMemory, test, testWith } from './harness.js';

const Cell = component('Cell', { value: 'i32' });
const Extra = component('Extra', { value: 'i32' });
const Stunned = component('Stunned', {}, { sparse: true });

test('a query keeps to its terms', ({ world }) => {
  const [plain, extra, stunned] = [[], [Extra(7)], [Stunned]].map((rest, at) => world.spawn(Cell(at), rest));
  const disabled = world.spawn(Cell, Disabled);
  const pairs = Array.from(world.query({ read: [Cell], optional: [Extra] }), (row) => [
    row.get(Cell).value,
    row.get(Extra)?.value ?? row.has(Stunned),
  ]);
  equal(pairs.flat(), [0, false, 2, true, 1, 7]);
  equal(world.query({ with: [Cell], without: [Extra, Stunned] }).entities(), [plain]);
  equal(world.query({ with: [Cell, Disabled] }).entities(), [disabled]);
  equal(world.query({ read: [Cell], with: [Stunned] }).single().entity, stunned);

  const cells = world.query({ write: [Cell] });
  cells.get(extra).mut(Cell).value = 9;
  equal([cells.count(), cells.find(disabled), world.get(extra, Cell).value], [3, null, 9]);
  equal([codeOf(() => cells.single()), codeOf(() => cells.get(disabled))], ['query-not-single', 'query-mismatch']);
  for (const row of world.query({ read: [Cell] })) {
    const undeclared = [() => row.mut(Cell as never), () => row.get(Extra as never)];
    equal(undeclared.map(codeOf), ['access-conflict', 'access-conflict']);
  }
});

const Ball = component('Ball', { at: 'vec3' });

test('loops nest, end early, and make no object for a row', ({ world }) => {
  for (const x of [1, 2, 3]) world.spawn(Ball({ at: [x, 0, 0] }));
  const [balls, pairs, objects] = [world.query({ read: [Ball] }), [] as number[], new Set()];
  for (const outer of balls) {
    for (const inner of balls) {
      if (inner.entity === outer.entity) break;
      pairs.push(outer.get(Ball).at.x * 10 + inner.get(Ball).at.x);
    }
    for (const one of [outer, outer.get(Ball), outer.get(Ball).at]) objects.add(one);
  }
  equal([pairs, objects.size], [[21, 31, 32], 3]);
});

const Mine = component('Mine', { at: 'vec3' });

test('a row that is kept past its loop, or past a structural change, throws', function* ({ world }) {
  const [first] = [1, 2].map((x) => world.spawn(Mine({ at: [x, 0, 0] })));
  const mines = world.query({ write: [Mine] });
  const [kept] = Array.from(mines, (row) => row.mut(Mine).at);
  equal([codeOf(() => kept.x), codeOf(() => kept.set(0, 0, 0))], ['stale-span', 'stale-span']);

  const codes: string[] = [];
  const loop = (): void => {
    for (const row of mines) {
      world.despawn(first);
      codes.push(codeOf(() => row.get(Mine).at.x));
    }
  };
  equal([codeOf(loop), codes], ['stale-span', ['stale-span']]);
  for (const row of mines) {
    equal(row.get(Mine).at.x, 2);
    yield;
    const late = codeOf(() => row.entity);
    equal(late, 'stale-span');
    break;
  }
});

const Buoy = component('Buoy', { at: 'vec3' });

test('no later loop revives a row or a view that was kept past a structural change or a tick', function* ({ world }) {
  const all = [1, 2, 3, 4, 5, 6, 7, 8].map((x) => world.spawn(Buoy({ at: [x, 0, 0] })));
  const buoys = world.query({ read: [Buoy] });
  const keep = () => Array.from(buoys, (row) => ({ row, at: row.get(Buoy).at }))[0];
  const isDead = ({ row, at }: ReturnType<typeof keep>): void => {
    const uses = [() => at.x, () => row.entity, () => row.get(Buoy).at.x, () => row.has(Cell)];
    for (const now of buoys)
      equal([now.get(Buoy).at.x > 0, ...uses.map(codeOf)], [true, ...uses.map(() => 'stale-span')]);
  };
  const early = keep();
  for (const entity of all.slice(2)) {
    world.despawn(entity);
    isDead(early);
  }
  const late = keep();
  yield;
  isDead(late);
});

const Moon = component('Moon', { mass: 'u32' });

test('combinations give each set of rows once, and can write', ({ world }) => {
  for (const mass of [1, 2, 4, 8]) world.spawn(Moon({ mass }));
  const moons = world.query({ write: [Moon] });
  const sums = (size: number) =>
    Array.from(moons.combinations(size), (set) => set.reduce((sum, row) => sum + row.get(Moon).mass, 0));
  equal([sums(2), sums(3), sums(5)], [[3, 5, 9, 6, 10, 12], [7, 11, 13, 14], []]);
  for (const pair of moons.combinations()) for (const row of pair) row.mut(Moon).mass += 10;
  equal(
    Array.from(moons, (row) => ({ ...row.get(Moon) })),
    [31, 32, 34, 38].map((mass) => ({ mass })),
  );
});

const Kite = component('Kite', { at: 'vec3' });

test('a vector with too few parts is refused, and none of it is written', ({ world }) => {
  const kite = world.spawn(Kite({ at: [1, 2, 3] }));
  const write = (view: object): string => codeOf(() => Object.assign(view, { at: { x: 7, y: 8 } }));
  const inLoop = Array.from(world.query({ write: [Kite] }), (row) => write(row.mut(Kite)));
  equal([...inLoop, write(world.mut(kite, Kite))], ['invalid-value', 'invalid-value']);
  equal(world.get(kite, Kite).at, [1, 2, 3]);
});

const Tally = component('Tally', { value: 'u32' });

test('rows stay right while the memory grows under them', (context) => {
  const { world } = context;
  const all = [1, 2, 3].map((value) => world.spawn(Tally(value)));
  for (const row of world.query({ write: [Tally] })) {
    const tally = row.mut(Tally);
    if (tally.value === 2) growMemory(context);
    tally.value *= 10;
  }
  const values = all.map((entity) => world.get(entity, Tally).value);
  equal(values, [10, 20, 30]);
});

const Health = component('Health', { value: 'u32' });
const Shield = component('Shield', { value: 'u32' });

testWith('only `mut` marks a row, and a system sees each change, addition and removal once', (scope) => {
  let seen: Record<string, readonly Entity[]> = {};
  const queries = { added: { added: [Health] }, either: { anyChanged: [Health, Shield] } };
  const options = { write: [Health], changed: [Health], queries, removed: [Health] };
  scope.system(Update, 'watchHealth', options, (rows, { queries, removed }) => {
    const [added, either] = [queries.added.entities(), queries.either.entities()];
    seen = { changed: Array.from(rows, (row) => row.entity), added, either, removed: removed(Health) };
    // Its own writes are no news to it.
    for (const row of rows) row.mut(Health).value += 1000;
  });
  return function* ({ world }) {
    const all = Array.from({ length: 200 }, (_, value) => world.spawn(Health(value), Shield));
    yield;
    equal(seen, { changed: all, added: all, either: all, removed: [] });
    const hit = [all[3], all[130]];
    for (const row of world.query({ write: [Health] })) {
      if (row.get(Health).value > 0 && hit.includes(row.entity)) row.mut(Health).value = 0;
    }
    world.mut(all[140], Shield).value = 1;
    world.despawn(all[199]);
    yield;
    equal(seen, { changed: hit, added: [], either: [...hit, all[140]], removed: [all[199]] });
    yield;
    equal(seen, { changed: [], added: [], either: [], removed: [] });
  };
});
