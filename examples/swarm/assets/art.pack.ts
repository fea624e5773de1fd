import { noise, pack, texture } from 'oriel/pack';

// The left half of each frame: two each of the ship, a drone and a gunner, then a shot and a bolt.
const HALVES = [
  '.....w .....w ..g... .g.... .p.... .p.... ...... ......',
  '.....w .....w ...g.. ..gg.. pp..pp pp..pp .....c ......',
  '....wc ....wc ...ggg ...ggg pP.ppp pP.ppp .....w ......',
  '....wc ....wc G.gggg ..gggg pPpppp pPpppp .....w .....r',
  '.r..wb .r..wb GGgwkg ..gwkg pPpPww pPpPww .....w ....ry',
  '.w.sww .w.sww GGgkkg .Ggkkg pPpwwr pPpwwy .....c ...ryw',
  '.wssww .wssww .Ggggg GGgggg pPpwrr pPpwyy .....c ...ryw',
  'swwbww swwbww ..GgGg GGGgGg pP.Pww pP.Pww .....b ....ry',
  'swbbsw swbbsw ...GGG G..GGG pP..PP pP..PP .....b .....r',
  'ss..ss ss..ss ...y.. ....y. .P...s .P...s ...... ......',
  '....oy .....y ....y. ....y. .y...s .o...s .....b ......',
  '.....o ...... ...... ...... .....r .....y ...... ......',
];
const INKS = { w: '#f4f4f4', s: '#8b9bb4', k: '#181425', c: '#5ff2ff', b: '#2a7de1', r: '#ff2e63' };
const PALETTE: Record<string, string> = {
  ...INKS,
  o: '#f77622',
  y: '#ffe761',
  g: '#7be35a',
  G: '#2f9a5c',
  p: '#d46be8',
  P: '#7a3aa8',
};

const mirror = (half: string): string[] => [...half, ...[...half].reverse()];
const texels = HALVES.flatMap((row) => row.split(' ').flatMap(mirror)).map((ink) => PALETTE[ink] ?? '#00000000');

/** Clouds in a few flat shades, dithered where they meet. */
const nebula = texture(320, 180, (u, v) => {
  const dither = ((Math.floor(u * 320) + Math.floor(v * 180)) % 2) * 0.4;
  const depth = noise(u * 5, v * 3, 4) + noise(u * 14, v * 8) * 0.4 + noise(u * 40, v * 22) * 0.12;
  return [0.55 - u * 0.45, 0.15 + u * 0.2, 0.7, Math.max(0, Math.floor(depth * 4 + 1 + dither)) ** 1.5 * 0.012];
});

export default pack({}, () => ({ textures: { sheet: { width: 96, height: 12, texels }, nebula } }));
