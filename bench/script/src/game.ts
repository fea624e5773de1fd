// position += velocity × dt on 100,000 entities, in four ways. A script has no clock, so `run.py` times whole steps.

import * as bitecs from 'bitecs';
import { component, FixedUpdate, resource, type Scope } from 'oriel';

const COUNT = 100_000;
/** A power of two, so that every sum is exact and the ways can be compared. */
const DT = 1 / 64;

const Position = component('Position', { x: 'f32', y: 'f32', z: 'f32' });
const Velocity = component('Velocity', { x: 'f32', y: 'f32', z: 'f32' });

/** What the next tick does: `passes` passes in one `way`, or with none it writes the `sum` of that way's positions. */
const Bench = resource('Bench', {
  way: { enum: ['bare', 'bitecs', 'rows', 'spans'] },
  passes: 'u32',
  sum: 'f64',
  filled: 'u32',
});

const velocity = (index: number) => ({ x: index % 3, y: 1, z: -(index % 2) });
const total = (numbers: Iterable<number>) => [...numbers].reduce((sum, number) => sum + number, 0);
const columns = () => ({
  x: new Float32Array(COUNT + 1),
  y: new Float32Array(COUNT + 1),
  z: new Float32Array(COUNT + 1),
});

const bare = { position: new Float32Array(3 * COUNT), velocity: new Float32Array(3 * COUNT) };
const peer = { world: bitecs.createWorld(), position: columns(), velocity: columns() };

/** One entity a turn, as in a row loop. */
function passBare(p: Float32Array, v: Float32Array, dt: number): void {
  for (let i = 0, end = p.length; i < end; i += 3) {
    p[i] += v[i] * dt;
    p[i + 1] += v[i + 1] * dt;
    p[i + 2] += v[i + 2] * dt;
  }
}

/** bitECS at its best: typed arrays held in locals, and a buffered query walked by index. */
function passBitecs(dt: number): void {
  const { x, y, z } = peer.position;
  const { x: vx, y: vy, z: vz } = peer.velocity;
  const ids = bitecs.query(peer.world, [peer.position, peer.velocity], bitecs.asBuffer);
  for (let i = 0, end = ids.length; i < end; i++) {
    const id = ids[i];
    x[id] += vx[id] * dt;
    y[id] += vy[id] * dt;
    z[id] += vz[id] * dt;
  }
}

export default function game(scope: Scope): void {
  // Over several ticks, since an unoptimised engine would not finish one call in time.
  scope.system(FixedUpdate, 'fill', ({ commands, world }) => {
    const start = world.resource(Bench).filled;
    const end = Math.min(start + 5000, COUNT);
    world.resource(Bench).filled = end;
    for (let index = start; index < end; index++) {
      const { x, y, z } = velocity(index);
      commands.spawn(Position({}), Velocity({ x, y, z }));
      bare.velocity.set([x, y, z], 3 * index);
      const id = bitecs.addEntity(peer.world);
      bitecs.addComponents(peer.world, id, [peer.position, peer.velocity]);
      [peer.velocity.x[id], peer.velocity.y[id], peer.velocity.z[id]] = [x, y, z];
    }
  });

  const access = { write: [Position], read: [Velocity] };
  scope.system(FixedUpdate, 'rows', access, (rows, { world }) => {
    const { way, passes } = world.resource(Bench);
    const dt = DT;
    for (let pass = way === 'rows' ? passes : 0; pass > 0; pass--) {
      for (const row of rows) {
        const p = row.mut(Position);
        const v = row.get(Velocity);
        p.x += v.x * dt;
        p.y += v.y * dt;
        p.z += v.z * dt;
      }
    }
  });

  scope.system(FixedUpdate, 'spans', access, (rows, { world }) => {
    const { way, passes } = world.resource(Bench);
    const dt = DT;
    for (let pass = way === 'spans' ? passes : 0; pass > 0; pass--) {
      for (const span of rows.spans()) {
        const p = span.mut(Position);
        const v = span.get(Velocity);
        for (let i = 0, end = p.length; i < end; i += 3) {
          p[i] += v[i] * dt;
          p[i + 1] += v[i + 1] * dt;
          p[i + 2] += v[i + 2] * dt;
        }
      }
    }
  });

  scope.system(FixedUpdate, 'peers', { read: [Position] }, (rows, { world }) => {
    const { way, passes } = world.resource(Bench);
    for (let pass = 0; pass < passes; pass++) {
      if (way === 'bare') passBare(bare.position, bare.velocity, DT);
      if (way === 'bitecs') passBitecs(DT);
    }
    if (passes > 0 || world.resource(Bench).filled < COUNT) return;
    const lists = way === 'bare' ? [bare.position] : way === 'bitecs' ? Object.values(peer.position) : [];
    let sum = lists.reduce((sum, list) => sum + total(list), 0);
    if (lists.length === 0) for (const span of rows.spans()) sum += total(span.get(Position));
    world.resource(Bench).sum = sum;
  });
}
