/** What is far away. Each joins up with itself from side to side, and all but the skies are grey, for a level to tint. */
import { pack, random, texture } from 'oriel/pack';
import { paint } from './paint.ts';

const { abs, floor, hypot, PI, sin } = Math;
const WIDTH = 256;

/** From 0 to 1, and back again, so many times across the picture. */
const peaks = (x: number, count: number, shift: number) => abs((((x / WIDTH) * count + shift) % 1) * 2 - 1);
const swell = (x: number, count: number, shift: number) => sin(((x / WIDTH) * count + shift) * 2 * PI);

/** Colours from the top down. */
function sky(...stops: number[]) {
  return texture(1, 64, (_, v) => {
    const [at, share] = [floor(v * (stops.length - 1)), (v * (stops.length - 1)) % 1];
    const part = (shift: number) =>
      (((stops[at] >> shift) & 255) * (1 - share) + ((stops[at + 1] >> shift) & 255) * share) / 255;
    return [part(16), part(8), part(0)];
  });
}

const ridge = (x: number) => 4 + 38 * peaks(x, 2, 0.1) + 20 * peaks(x, 5, 0.4) + 3 * peaks(x, 17, 0);

function mountain(x: number, y: number): string | undefined {
  if (y < ridge(x)) return undefined;
  const slanted = x + WIDTH + swell(y, 9, 0) * 2;
  const isLit = ridge(slanted + 4) < ridge(slanted - 4) || y > ridge(x) + 22 + 9 * swell(x, 7, 0.3);
  return y < 22 + 6 * peaks(x, 24, 0) ? (isLit ? '1' : '2') : isLit ? '3' : '4';
}

function hill(x: number, y: number): string | undefined {
  const top = (at: number) => 36 + 10 * swell(at, 2, 0) + 5 * swell(at, 3, 0.3);
  if (y >= top(x)) return y < top(x) + 3 ? '1' : y > top(x) + 26 && (y > top(x) + 30 || (x + y) % 2 === 0) ? '3' : '2';
  const middle = floor(x / 16) * 16 + 8;
  const down = y - top(middle) + 17 + 5 * swell(middle, 5, 0);
  return swell(middle, 3, 0.6) > -0.3 && abs(x - middle) < down * 0.3 - (down % 5) * -0.3 && down > 0 ? '4' : undefined;
}

/** The column, the row of its flat bottom and the radius of each puff. */
const PUFFS = [
  [24, 30, 8],
  [38, 30, 13],
  [54, 30, 9],
  [66, 30, 5],
  [118, 58, 6],
  [129, 58, 10],
  [141, 58, 6],
  [186, 20, 6],
  [198, 20, 11],
  [213, 20, 8],
];

function cloud(x: number, y: number): string | undefined {
  const puff = PUFFS.find(([at, base, radius]) => y < base && hypot(x - at, y - base + radius * 0.4) < radius);
  return puff && (y > puff[1] - 4 ? '2' : '1');
}

export default pack(() => {
  const chance = random(7);
  return {
    textures: {
      day: sky(0x3f9be8, 0x7cc8f5, 0xc9ecf7, 0xfff3d6),
      dusk: sky(0x1d1a4a, 0x553a86, 0xd4688a, 0xffb870),
      stars: paint(128, 96, () => (chance() < 0.003 ? '1' : undefined)),
      clouds: paint(WIDTH, 60, cloud),
      mountains: paint(WIDTH, 160, mountain),
      hills: paint(WIDTH, 128, hill),
    },
  };
});
