/** Vectors, and the globals that a script has in place of its host's. */
import { Color, clamp, component, Mat3, Mat4, Quat, Transform, Vec2, Vec3, vec2, vec3 } from 'oriel';
import { codeOf, equal, near, test } from './harness.js';

test('vectors and rotations follow the right-hand rule', ({ world }) => {
  const quarter = Quat.fromRotationY(Math.PI / 2);
  near(Vec3.X.cross(Vec3.Y), [0, 0, 1]);
  near(quarter.mulVec3(Vec3.X), [0, 0, -1]);
  near(
    Quat.fromRotationX(Math.PI / 2)
      .mul(quarter)
      .mulVec3(Vec3.X),
    [0, 1, 0],
  );
  near(Quat.IDENTITY.slerp(quarter, 0.5), Quat.fromRotationY(Math.PI / 4).toJSON());
  near(vec3(0, 0, 0).moveTowards(vec3(3, 4, 0), 2.5), [1.5, 2, 0]);
  near(Color.hex(0x808080), [0.21586, 0.21586, 0.21586, 1]);

  const transform = world.mut(world.spawn(Transform.at(vec3(1, 2, 3)).lookingAt(vec3(5, 2, 3))), Transform);
  near(transform.forward(), [1, 0, 0]);
  for (const way of [vec3(0, 0, 1), vec3(0, -1, 0), vec3(0, 1, 0), vec3(-1, 2, 2), vec3(1, 9, 1), vec3(1, -1, -4)]) {
    transform.lookAt(transform.position.add(way));
    near(transform.forward(), way.normalize().toJSON());
    equal([Math.abs(transform.right().y) < 1e-6, transform.up().y > -1e-6], [true, true]);
  }
});

test('plane vectors turn from +X towards +Y, and become those of space and back', () => {
  near(Vec2.fromAngle(Math.PI / 2), [0, 1]);
  equal([vec2(-1, 0).toAngle(), clamp(7, 0, 5), clamp(-7, 0, 5)], [Math.PI, 5, 0]);
  near(Vec2.ZERO.moveTowards(vec2(6, 8).div(2), 2.5).neg().extend(7), [-1.5, -2, 7]);
  near(
    vec3(5, -5, 9)
      .clamp(Vec3.ZERO, vec3(4, 4, 4))
      .truncate()
      .clamp(Vec2.Y, vec2(3, 3)),
    [3, 1],
  );
});

test('`Math` and `**` keep their meaning', () => {
  equal([2 ** 0.5, Math.hypot(2, 3, 6), Math.hypot(), (-8) ** (1 / 3), 1 ** Infinity], [Math.SQRT2, 7, 0, NaN, NaN]);
  equal(
    [String(2n ** 64n), Math.max(1, 3), Math.atan2(1, 0), 1 / Math.sin(-0)],
    ['18446744073709551616', 3, Math.PI / 2, -Infinity],
  );
});

test('a stream depends only on its name', ({ random }) => {
  const draws = (name: string): number[] => Array.from({ length: 50 }, () => random.stream(name).below(6));
  const [dice, other] = [draws('dice'), draws('other')];
  equal([[...new Set(dice)].sort(), `${dice}` === `${other}`], [[0, 1, 2, 3, 4, 5], false]);
  const stream = random.stream('mixed');
  equal([stream.chance(1), stream.pick(['only']), stream.pick([]), stream.range(2, 2)], [true, 'only', null, 2]);
});

test('there is no clock, locale, timer, weak reference or network', () => {
  equal([codeOf(() => Date.now()), codeOf(() => new Date())], ['script-unrepeatable', 'script-unrepeatable']);
  const kinds = [typeof performance, typeof Intl, typeof WeakRef, typeof setTimeout, typeof fetch, typeof self];
  equal([...new Set(kinds), 'fetch' in globalThis], ['undefined', false]);
  equal([(1234.5).toLocaleString(), 'a'.localeCompare('B'), [1e6].toLocaleString()], ['1234.5', 1, '1000000']);
});

test('`globalThis`, and code that is compiled from text, have the same globals as the rest', () => {
  equal([globalThis.Promise === Promise, globalThis.Uint8Array === Uint8Array], [true, true]);
  equal([Function('return this')() === globalThis, new Function('return Math')() === Math], [true, true]);
  const clock = new Function('return Date.now()');
  equal([codeOf(() => clock()), Function('return typeof performance')()], ['script-unrepeatable', 'undefined']);
  const add = new Function('a', 'b', 'return this.base + a + b // A comment.');
  equal([add.call({ base: 1 }, 2, 3), add instanceof Function, codeOf(() => Function('('))], [6, true, 'SyntaxError']);
});

test('sorting is stable, and calls its comparison in one order', () => {
  const calls: string[] = [];
  const sorted = ['b1', undefined, 'a1', 'b2', 'a2'].toSorted((a = '', b = '') => {
    calls.push(a + b);
    return a[0].localeCompare(b[0]);
  });
  equal(sorted, ['a1', 'a2', 'b1', 'b2', null]);
  equal(calls, ['b1a1', 'b2a2', 'a1a2', 'b1a2', 'b1b2']);
  equal([...Int32Array.of(1, 3, 2).sort((a, b) => b - a), ...[10, 9].sort()], [3, 2, 1, 10, 9]);
});

const Lens = component('Lens', { matrix: { array: 'f32', length: 16 } });

test('matrices compose, invert, come apart and go into a field', ({ world }) => {
  const [scale, turn, place] = [vec3(-2, 3, 4), Quat.fromRotationY(Math.PI / 2), vec3(5, 6, 7)];
  const entity = world.spawn(Transform({ scale, rotation: turn, position: place }), Lens);
  const matrix = world.get(entity, Transform).toMat4();
  near(matrix.transformPoint3(vec3(1, 1, 1)), [9, 9, 9]);
  near(matrix.transformVector3(vec3(1, 0, 0)), [0, 0, 2]);
  for (const [at, part] of matrix.toScaleRotationTranslation().entries()) near(part, [scale, turn, place][at].toJSON());

  const dense = Mat4.fromColsArray([2, 0, 1, 3, 1, 4, 0, 2, 0, 1, 5, 1, 3, 2, 1, 0]);
  near(dense.mul(dense.inverse()), Mat4.IDENTITY.toJSON());
  near(dense.projectPoint3(vec3(1, 0, 0)), [5 / 3, 2 / 3, 2 / 3]);
  const small = Mat3.fromColsArray([2, 0, 1, 1, 3, 0, 0, 1, 4]);
  near(small.inverse().mul(small), Mat3.IDENTITY.toJSON());
  equal(small.determinant(), 25);
  world.mut(entity, Lens).matrix = [...dense];
  equal(Mat4.fromColsArray(world.get(entity, Lens).matrix), dense);
});
