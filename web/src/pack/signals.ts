// Textures and sounds from functions, and the randomness that they draw on. All of it repeats, on every host.

import type { SoundData, TextureData } from './contents.js';
import { count } from './vectors.js';

/** A texture whose texel at each UV has this RGB or RGBA, from 0 to 1, as it is stored: sRGB unless told. */
export function texture(
  width: number,
  height: number,
  color: (u: number, v: number) => readonly [number, number, number, number?],
  options: Pick<TextureData, 'colorSpace' | 'mipmaps'> = {},
): TextureData {
  const texels = new Uint8ClampedArray(count('width', width, 1) * count('height', height, 1) * 4);
  for (let index = 0; index < width * height; index++) {
    const [u, v] = [((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height];
    const [red, green, blue, alpha = 1] = color(u, v);
    if (Number.isNaN(red + green + blue + alpha)) throw new RangeError(`the texel at ${u}, ${v} is not a colour`);
    texels.set([red * 255, green * 255, blue * 255, alpha * 255], index * 4);
  }
  return { width, height, texels, ...options };
}

/** A sound of one channel, whose sample at each time is from -1 to 1. */
export function sound(seconds: number, sample: (time: number) => number, sampleRate = 48000): SoundData {
  const frames = Math.round(seconds * count('sampleRate', sampleRate, 1));
  return { sampleRate, samples: new Float32Array(frames).map((_, frame) => sample(frame / sampleRate)) };
}

/** Scrambles 32 bits. */
function mix(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
  return (second ^ (second >>> 15)) >>> 0;
}

const GOLDEN = 0x9e3779b9;
const RANGE = 0x1_0000_0000;

/** A stream of numbers from 0 up to 1, which follows from its seed. */
export function random(seed: number): () => number {
  let state = mix(seed) ^ mix((seed % 1) * RANGE);
  return () => {
    state = (state + GOLDEN) | 0;
    return mix(state) / RANGE;
  };
}

/** Smooth noise from -1 to 1, whose hills are about 1 apart. */
export function noise(x: number, y = 0, z = 0): number {
  const [i, j, k] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const blend = (from: number, to: number, share: number) => from + (to - from) * share * share * (3 - 2 * share);
  const row = (key: number) => blend(mix(key + i), mix(key + i + 1), x - i);
  const slice = (key: number) => blend(row(mix(key + j)), row(mix(key + j + 1)), y - j);
  return (blend(slice(mix(GOLDEN + k)), slice(mix(GOLDEN + k + 1)), z - k) / RANGE) * 2 - 1;
}
