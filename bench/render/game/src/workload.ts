/** The numbers of `workload.rs`. Invariant: Oriel's TypeScript game and the three.js page both import this file. */
export type Triple = [number, number, number];

export const CAMERA_TURN = 0.003;
export const TURN = 0.01;
export const FOV_DEGREES = 45;
export const NEAR = 0.1;
export const FAR = 1000;
export const EV100 = 10;
export const SUN_DIRECTION: Triple = [-0.7, -0.5, -0.5];
export const SUN_LUX = 3000;
export const LAMP_RANGE = 8;
export const SHADOW_DISTANCE = 150;
export const SHADOW_SIDE = 2048;
export const FOX_SCALE = 0.02;
const SPACING = 4;

/** A row of `workloads.py`. */
export interface Workload {
  kind: 'cubes' | 'rocks' | 'foxes';
  count: number;
  looks: number;
  every: number;
  lamps: number;
  candela: number;
  shadows: boolean;
  width: number;
  height: number;
  warmup: number;
  frames: number;
  /** A peer's set-up, or `time-passes`. */
  options: string[];
}

export function* objects({ count, every }: Workload): Generator<{ index: number; at: Triple; moves: boolean }> {
  let side = 1;
  while (side * side * side < count) side++;
  const metres = (cell: number): number => ((Math.floor(cell) % side) - Math.floor(side / 2) + 0.5) * SPACING;
  for (let index = 0; index < count; index++) {
    yield { index, at: [metres(index), metres(index / side / side), metres(index / side)], moves: index % every === 0 };
  }
}

export function lamps({ lamps: length }: Workload): Triple[] {
  return Array.from({ length }, (_, index) => spread(index + 1).map((part) => (part - 0.5) * 80) as Triple);
}

export function clipStart(index: number): number {
  return spread(index)[0];
}

function spread(index: number): Triple {
  return [0.8191725134, 0.6710436067, 0.5497004779].map((step) => (index * step) % 1) as Triple;
}
