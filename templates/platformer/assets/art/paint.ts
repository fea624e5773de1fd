/** The palette, and a canvas to paint texels on. A colour is one letter, and any other character is clear. */
import type { TextureData } from 'oriel/pack';

const PALETTE: Record<string, number | undefined> = {
  k: 0x2b1d3a, // ink
  w: 0xfff6e0, // cream
  o: 0xf5862f, // fur
  O: 0xc9502a,
  n: 0xff9db8, // pink
  r: 0xe8485a, // red
  y: 0xffd84a, // gold
  Y: 0xe0951f,
  g: 0x8fdc5a, // grass
  G: 0x4aab4f,
  h: 0x2a7650,
  l: 0xdda468, // earth and wood
  d: 0xb0724c,
  D: 0x8d5543,
  e: 0x633b3c,
  p: 0xb078f0, // plum
  P: 0x7447b8,
  s: 0xe2e8f5, // stone
  S: 0x8f98b8,
  c: 0xd2f3ff, // water
  b: 0x52b4ee,
  B: 0x347fd0,
  t: 0x17b8b0, // teal
  '1': 0xffffff, // greys, for a scene to tint
  '2': 0xe6eaf2,
  '3': 0xd0d6e4,
  '4': 0xb8c0d2,
};

/** The colour of the texel at a column and a row. */
export type Brush = (x: number, y: number) => string | undefined;

/** The side of a frame, in texels. */
export const SIDE = 16;

export function paint(width: number, height: number, brush: Brush): TextureData {
  const texels = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    const color = PALETTE[brush(at % width, Math.floor(at / width)) ?? ''];
    if (color !== undefined) texels.set([color >> 16, (color >> 8) & 255, color & 255, 255], at * 4);
  }
  return { width, height, texels };
}

/** Frames side by side, sixteen to a row. */
export function sheet(frames: Brush[]): TextureData {
  const frameAt = (x: number, y: number) => frames[Math.floor(y / SIDE) * 16 + Math.floor(x / SIDE)];
  return paint(16 * SIDE, Math.ceil(frames.length / 16) * SIDE, (x, y) => frameAt(x, y)?.(x % SIDE, y % SIDE));
}

/** A picture written as rows of letters, which stands `lift` texels above the bottom of its frame. */
export function drawing(text: string, lift = 0): Brush {
  const rows = text.trim().split(/\s+/);
  return (x, y) => rows[y - SIDE + rows.length + lift]?.[x];
}

/** The first of these that has a colour. */
export function over(...brushes: Brush[]): Brush {
  return (x, y) => brushes.map((brush) => brush(x, y)).find((letter) => PALETTE[letter ?? ''] !== undefined);
}

/** With a line of ink around it. */
export function inked(brush: Brush): Brush {
  const solid = over(brush);
  return over(solid, (x, y) => ((solid(x - 1, y) ?? solid(x + 1, y) ?? solid(x, y - 1) ?? solid(x, y + 1)) ? 'k' : ''));
}
