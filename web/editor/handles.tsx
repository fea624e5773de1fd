/**
 * The handles that move, turn and scale the selected entity.
 *
 * Invariant: a drag shows in the World as it goes, and becomes one edit when it ends. One that is given up leaves none.
 */
import { useState } from 'preact/hooks';
import { follow, pointOf } from './gestures.js';
import { Lens } from './lens.js';
import { coalesced } from './link.js';
import {
  AXES,
  add,
  applied,
  cross,
  dot,
  type Quat,
  rounded,
  sub,
  times,
  turned,
  unapplied,
  unit,
  type Vec2,
  type Vec3,
} from './math.js';
import { redraw, setDragged, sizes } from './picture.js';
import { edit, isEditable, matrixOf, type Selection, selection } from './selection.js';
import { askShown, complain, state } from './state.js';

/** In pixels. */
const REACH = 84;
const NAMES = ['x', 'y', 'z'] as const;

type Transform = { position: Vec3; rotation: Quat; scale: Vec3 };
/** A field's value for a drag that has come to this point, in steps if it `snaps`. */
type Reading = (point: Vec2, snaps: boolean) => number[] | undefined;

const stepped = (value: number, step: number | false): number => (step ? Math.round(value / step) * step : value);

/** The geometry of the drags that could start at one point. */
function readings(lens: Lens, { components, parent }: Selection, origin: Vec3, start: Vec2) {
  const { position, rotation, scale } = components.Transform as Transform;
  const shift = (point: Vec2, normal: Vec3): Vec3 | undefined => {
    const [from, to] = [lens.meet(start, origin, normal), lens.meet(point, origin, normal)];
    return from && to && sub(to, from);
  };
  /** Of the planes that hold an axis, the one that faces the eye best. */
  const facing = (axis: Vec3): Vec3 => cross(axis, cross(lens.towards(origin), axis));
  return {
    move:
      (axes: Vec3[]): Reading =>
      (point, snaps) => {
        const [first = AXES[0], second] = axes;
        const moved = shift(point, second ? cross(first, second) : facing(first));
        const parts = axes.map((axis) => times(axis, stepped(moved ? dot(moved, axis) : 0, snaps && 0.5)));
        return moved && add(position, unapplied(parent, parts.reduce(add))).map((part) => rounded(part, 3));
      },
    rotate:
      (axis: Vec3): Reading =>
      (point, snaps) => {
        const middle = lens.project(origin);
        const bearing = ([x, y]: Vec2): number => Math.atan2(y - middle[1], x - middle[0]);
        const angle = (bearing(point) - bearing(start)) * (dot(axis, lens.towards(origin)) < 0 ? -1 : 1);
        const hand = Math.sign(dot(parent[0], cross(parent[1], parent[2])));
        const now = turned(rotation, unit(unapplied(parent, axis)), hand * stepped(angle, snaps && Math.PI / 12));
        return now.map((part) => rounded(part, 5));
      },
    scale:
      (at?: number, axis?: Vec3): Reading =>
      (point, snaps) => {
        const moved = axis && shift(point, facing(axis));
        const pixels = axis ? dot(moved ?? [0, 0, 0], axis) / lens.pixel(lens.depth(origin)) : point[0] - start[0];
        const factor = Math.max(0.01, stepped(1 + pixels / REACH, snaps && 0.25));
        return scale.map((part, own) =>
          at === undefined || at === own ? Number((part * factor).toPrecision(4)) : part,
        );
      },
  };
}

function drag(subject: Selection, part: keyof Transform, reading: Reading, shown: (value?: number[]) => void): void {
  const [field, before] = [`Transform.${part}`, subject.components.Transform?.[part] as number[]];
  let value = before;
  const live = coalesced(() => askShown('set', { name: subject.id, field, value }).then(redraw));
  follow({
    move(event) {
      value = reading(pointOf(event), event.ctrlKey || event.metaKey) ?? value;
      setDragged(true);
      shown(value);
      live().catch(complain);
    },
    async end(isKept) {
      if (value === before) return;
      await live().catch(complain);
      if (!isKept || !(await edit(field, value, subject))) {
        value = before;
        await live().catch(complain);
      }
      shown();
      setDragged(false);
    },
  });
}

export function Handles() {
  const [dragged, setValue] = useState<number[]>();
  const [subject, { observer, tool }] = [selection, state];
  if (!subject?.components.Transform || !observer?.active || !isEditable()) return null;
  const [lens, matrix] = [new Lens(observer, sizes.page), matrixOf(subject.components.GlobalTransform?.matrix)];
  const origin =
    dragged && tool === 'move' ? add(subject.parent[3], applied(subject.parent, dragged as Vec3)) : matrix[3];
  if (lens.depth(origin) <= 0) return null;
  const axes = AXES.map((axis, at) => (state.isLocal || tool === 'scale' ? unit(matrix[at] ?? axis, axis) : axis));
  const [middle, reach] = [lens.project(origin), REACH * lens.pixel(lens.depth(origin))];
  const at = (offset: Vec3): Vec2 => lens.project(add(origin, times(offset, reach)));
  const grip = (name: string, part: keyof Transform, choose: (all: ReturnType<typeof readings>) => Reading) => ({
    class: `handle ${name.replace('plane-', '')}`,
    'data-handle': name,
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      event.stopPropagation();
      drag(subject, part, choose(readings(lens, subject, origin, pointOf(event))), setValue);
    },
  });

  const shapes = NAMES.map((name, index) => {
    const [axis, u, v] = [0, 1, 2].map((later) => axes[(index + later) % 3]) as [Vec3, Vec3, Vec3];
    const inPlane = (a: number, b: number): Vec3 => add(times(u, a), times(v, b));
    const faces = Math.abs(dot(axis, lens.towards(origin)));
    if (tool === 'rotate') {
      const ring = Array.from({ length: 65 }, (_, n) =>
        inPlane(Math.cos((n * Math.PI) / 32), Math.sin((n * Math.PI) / 32)),
      );
      const isNear = (offset: Vec3 | undefined): boolean => !!offset && dot(offset, lens.towards(origin)) < 0.3;
      const path = ring
        .map((offset, n) => `${isNear(offset) && isNear(ring[n - 1]) ? 'L' : 'M'}${at(offset)}`)
        .join('');
      return (
        <g key={name} {...grip(name, 'rotation', (all) => all.rotate(axis))}>
          <path class="reach" d={path} />
          <path class="line" d={path} />
        </g>
      );
    }
    const [tip, root] = [at(axis), at(times(axis, 0.16))];
    const place = `translate(${tip}) rotate(${(Math.atan2(tip[1] - middle[1], tip[0] - middle[0]) * 180) / Math.PI})`;
    const corners = [inPlane(0.25, 0.25), inPlane(0.45, 0.25), inPlane(0.45, 0.45), inPlane(0.25, 0.45)].map(at);
    const isMove = tool === 'move';
    return (
      <g key={name}>
        {isMove && faces > 0.25 && (
          <polygon points={corners.join(' ')} {...grip(`plane-${name}`, 'position', (all) => all.move([u, v]))} />
        )}
        {faces < 0.98 && (
          <g
            {...grip(name, isMove ? 'position' : 'scale', (all) =>
              isMove ? all.move([axis]) : all.scale(index, axis),
            )}
          >
            <path class="reach" d={`M${root}L${tip}`} />
            <path class="line" d={`M${root}L${tip}`} />
            <path class="tip" transform={place} d={isMove ? 'M-4,-6L12,0L-4,6Z' : 'M-5,-5h10v10h-10Z'} />
          </g>
        )}
      </g>
    );
  });
  const centre =
    tool === 'move'
      ? grip('all', 'position', (all) => all.move([lens.right, lens.up]))
      : grip('all', 'scale', (all) => all.scale());
  return (
    <svg class="handles" role="img" aria-label="Handles">
      {shapes}
      {tool !== 'rotate' && <circle cx={middle[0]} cy={middle[1]} r="7" {...centre} />}
    </svg>
  );
}
