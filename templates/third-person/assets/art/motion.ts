/** Turns a pose, as a function of time, into a clip. */
import type { ChannelData, ClipData, Point3 } from 'oriel/pack';

/** For each joint: radians about X, Y and Z, a position in its parent, or a scale. */
export type Pose = Record<string, { turn?: Point3; position?: Point3; scale?: Point3 }>;

const KEYS = 16;

function quaternion([x, y, z]: Point3): number[] {
  const [[a, b, c], [p, q, r]] = [Math.sin, Math.cos].map((wave) => [wave(x / 2), wave(y / 2), wave(z / 2)]);
  return [a * q * r + p * b * c, p * b * r - a * q * c, p * q * c - a * b * r, p * q * r + a * b * c];
}

/** `pose` is given a phase, which goes from 0 to 2π. */
export function clip(seconds: number, pose: (phase: number) => Pose): ClipData {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (key / KEYS) * seconds);
  const poses = times.map((time) => pose((time / seconds) * 2 * Math.PI));
  const channels = Object.entries(poses[0]).flatMap(([entity, parts]) =>
    (Object.keys(parts) as (keyof typeof parts)[]).map((part): ChannelData => {
      const values = poses.map((each) => each[entity][part] as Point3);
      if (part === 'turn') return { entity, times, property: 'rotation', values: values.map(quaternion) };
      return { entity, times, property: part, values };
    }),
  );
  return { channels };
}
