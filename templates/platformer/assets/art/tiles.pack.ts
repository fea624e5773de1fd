/** What levels are built of. `tiles.atlas.json` says what each frame does. */
import { noise, pack } from 'oriel/pack';
import { type Brush, drawing, inked, over, paint, sheet } from './paint.ts';

const PEBBLES = drawing(`
  ...ll...........
  ..lllD..........
  ...DD.......D...
  ................
  ........D.......
  ................
  ...........ll...
  .D........lllD..
  ...........DD...
  .....l..........
  ................`);

/** Earth under grass, at this many texels below the surface. */
function soil(x: number, y: number, depth: number): string | undefined {
  const turf = 4 + Math.round(Math.sin((x * Math.PI) / 4) * 0.9);
  if (depth < 0) return undefined;
  if (depth <= turf + 1) return depth === 0 ? 'h' : depth < 3 ? 'g' : depth <= turf ? 'G' : 'D';
  return over(PEBBLES, () => 'd')(x, y);
}

/** A block that is joined to its neighbours above, to the right, below and to the left, which count 1, 2, 4 and 8. */
function ground(joins: number): Brush {
  return (x, y) => {
    const [top, right, bottom, left] = [y, 15 - x, 15 - y, x].map((far, side) => (joins & (1 << side) ? 99 : far));
    const [across, down] = [Math.min(left, right), Math.min(top, bottom)];
    const edge = Math.min(across, down, across + down - 2);
    if (edge <= 0) return edge < 0 ? undefined : top < 5 ? 'h' : 'e';
    const color = soil(x, y, top);
    return edge === 1 && top > 5 ? 'D' : color;
  };
}

const PLANK = drawing(
  `eeeeeeeeeeeeeeee
   llllllldllllllld
   lDllllldllllllld
   dddddddDdddddddD
   eeeeeeeeeeeeeeee
   ..eDe......eDe..
   ...e........e...`,
  9,
);

const spikes: Brush = inked((x, y) => {
  const off = (x % 8) - 3.5;
  return x >= 0 && y < 16 && Math.abs(off) < (y - 6) * 0.36 ? (off < 0 ? 's' : 'S') : undefined;
});

const crate: Brush = (x, y) => {
  const edge = Math.min(x, y, 15 - x, 15 - y);
  if (edge === 0) return 'e';
  if (edge < 3) return x + y < 15 ? 'y' : 'Y';
  return edge === 3 ? 'D' : Math.abs(x - y) < 2 || Math.abs(x + y - 15) < 2 ? 'l' : 'd';
};

const TUFTS = [
  '...g.......g.... ...g..g....G.g.. ..gG.gG...gG.G.. ..GG.GG...GGGG..',
  '....g.......g... ...g...g...G..g. ..gG.gG...gG.G.. ..GG.GG...GGGG..',
];
const FLOWERS = [
  '....n........... ...nyn.....w.... ....n.....wyw... ....G......w.... ...GG.g....G.... ....GG.....GG...',
  '.....n.......... ....nyn.....w... .....n.....wyw.. ....G.......w... ...GG.g....G.... ....GG.....GG...',
];

/** A ball of leaves, lit from the upper left, whose middle is this far from its frame's top left. */
function leaves(middleX: number, middleY: number, radius: number): Brush {
  return (x, y) => {
    const [u, v] = [x - middleX, y - middleY];
    const far = Math.hypot(u, v * 1.1) + noise(u * 0.35, v * 0.35) * 1.6;
    const shade = (u * 0.5 + v) / radius + noise(u * 0.4 + 9, v * 0.6) * 0.45;
    return far > radius ? undefined : far > radius - 1.1 || shade > 0.6 ? 'h' : shade > -0.3 ? 'G' : 'g';
  };
}

const trunk: Brush = (x, y) =>
  (y < 20 ? '' : y > 60 ? '..edldddDDe.' : y < 40 ? '...eDDDDDe..' : '...edlddDe..')[x - 18];

const SIGN = inked(
  drawing(`
    ..llllllllll....
    ..lllllllelll...
    ..lleeeeeeelll..
    ..dddddddeddd...
    ..dddddddddd....
    ......eD........
    ......dD........
    ......dD........
    ......dD........`),
);

function wave(phase: number): Brush {
  return (x, y) => {
    const depth = y - 5 - Math.round(Math.sin(((x + phase * 4) * Math.PI) / 8) * 1.2);
    return depth < 0 ? undefined : depth < 1 ? 'c' : depth < 5 || (depth < 7 && (x + y) % 2 === 0) ? 'b' : 'B';
  };
}

export default pack(() => ({
  textures: {
    sheet: sheet([
      ...Array.from({ length: 16 }, (_, joins) => ground(joins)),
      // 16: a slope, and the ground under it.
      (x, y) => soil(x, y, x + y - 15),
      (x, y) => soil(x, y, x + y + 1),
      // 18
      PLANK,
      spikes,
      crate,
      // 21
      ...[...TUFTS, ...FLOWERS].map((text) => drawing(text)),
      // 25: a bush, a sign, and then four frames of waves and deep water.
      leaves(7.5, 13, 7.5),
      SIGN,
      ...[0, 1, 2, 3].map(wave),
      () => 'B',
    ]),
    tree: paint(48, 64, over(leaves(13, 29, 11), leaves(35, 28, 11), leaves(24, 18, 16), trunk)),
  },
}));
