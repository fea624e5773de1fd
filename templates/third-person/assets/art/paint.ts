/** The palette, and what the packs share. Colour is in the vertices, so one material draws nearly everything. */
import { type Geometry, type Point3, sphere } from 'oriel/pack';

export const PALETTE = {
  grass: '#86c94f',
  moss: '#56a84e',
  leaf: '#3f9d5a',
  lime: '#a5d95b',
  blossom: '#ff9db8',
  petal: '#ffd9e0',
  sand: '#f0d7a0',
  clay: '#d49a6a',
  rock: '#7d6394',
  stone: '#d9cfd6',
  bark: '#8a5638',
  wood: '#dba15e',
  cream: '#fff3dc',
  cloud: '#ffffff',
  gold: '#ffc233',
  fur: '#f5802a',
  roof: '#e2533f',
  teal: '#17a8a5',
  plum: '#7d4fd1',
  ink: '#35233a',
};

export type Hue = keyof typeof PALETTE;

export const MATERIALS = { matte: { baseColor: '#ffffff', roughness: 0.85 } };

const LINEAR = Object.fromEntries(
  Object.entries(PALETTE).map(([hue, hex]) => {
    const part = (at: number) => ((Number.parseInt(hex.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4;
    return [hue, [part(1), part(3), part(5)]];
  }),
) as Record<string, readonly number[]> as Record<Hue, Point3>;

/** 0 up to `from`, 1 from `to` on, and a smooth step between. */
export function ramp(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

/** Gives a shape a colour, or blends it into another by a share for each vertex. */
export function paint(shape: Geometry, hue: Hue, other = hue, share = (_: Point3) => 0): Geometry {
  const [from, to] = [LINEAR[hue], LINEAR[other]];
  return shape.withMaterial('#material/matte').withColor((point) => {
    const part = share(point);
    return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part, from[2] + (to[2] - from[2]) * part];
  });
}

const [FINE, COARSE] = [sphere(1, 28), sphere(1, 12)];

/** An ellipsoid with these radii. */
export function blob(x: number, y = x, z = x): Geometry {
  return (Math.max(x, y, z) > 0.1 ? FINE : COARSE).scale(x, y, z);
}

/** A shape, and its mirror image on the other side of X. */
export function pair(shape: Geometry): Geometry[] {
  return [shape, shape.scale(-1, 1, 1)];
}

/** So many things, each made from its number and its angle round a circle. */
export function ring<T>(count: number, make: (angle: number, index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make((index / count) * 2 * Math.PI, index));
}
