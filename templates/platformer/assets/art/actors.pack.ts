/** All that moves. `actors.atlas.json` names these frames. */
import { pack } from 'oriel/pack';
import { type Brush, drawing, inked, over, sheet } from './paint.ts';

const HEAD = `
  .....O.....O....
  .....oO...oO....
  .....onoooon....
  ....ooooooooo...
  ....ooookoook...
  ....ooookoooko..
  ....wooowwwwwwk.
  .....wwwwwwwww..
  .....ttttttt....`;
const TAILS = [
  `.w..t.oowwo.....
   .wo...oowwo.....
   .OoooOoowwo.....`,
  `.w.tt.oowwo.....
   .woooOoowwo.....
   ..OOO.oowwo.....`,
];
const LEGS = {
  stand: '......O..O...... ......ee.ee.....',
  stride: '.....O....Oe.... ....e...........',
  pass: '.......OO....... .......eee......',
  kick: '....eO...O...... ..........ee....',
};

/** `nod` lowers its head. */
function fox(legs: string, tail: number, nod = 0): Brush {
  return inked(over(drawing(HEAD, 5 - nod), drawing(TAILS[tail], 2), drawing(legs)));
}

const SNAIL = `
  ....pppp........
  ...pnnppp..w..w.
  ..pnpPPppp.k..k.
  ..ppPppPpp.g..g.
  ..ppPpPPpp.gggg.
  ..PpPppppP.gggg.
  ...PPPPPPggggg..`;
const snail = (foot: string, nod: number) => inked(over(drawing(foot), drawing(SNAIL, 2 - nod), drawing(foot, 1)));

const BEE = `
  .....ykyyy......
  ...kyykyykyy....
  ..skyykyyyky....
  ...kYYkYYyyy....
  ....YYkYYYY.....`;
const bee = (wings: string) => inked(over(drawing(BEE, 3), drawing(wings, 8)));

/** Seen so that it is this many texels from its middle to its side. */
function coin(reach: number): Brush {
  return inked((x, y) => {
    const [u, v] = [(x - 7.5) / reach, (y - 7.5) / 5];
    const far = Math.hypot(u, v);
    if (far > 1) return undefined;
    if (Math.abs(u) < 0.25 && Math.abs(v) < 0.55 && reach > 2) return u < 0 ? 'w' : 'Y';
    return far > 0.7 && u + v > 0.2 ? 'Y' : 'y';
  });
}

function flag(color: string, phase: number): Brush {
  return inked((x, y) => {
    const down = y - 5 - Math.round(Math.sin(x * 0.8 - phase) * (x - 4) * 0.12);
    if (x === 4 && y > 0) return y === 1 ? 'y' : 's';
    return x > 4 && x < 15 && Math.abs(down) <= (15 - x) * 0.33 ? color : undefined;
  });
}

const WAVES = [0, 2.1, 4.2];

export default pack(() => ({
  textures: {
    sheet: sheet([
      fox(LEGS.stand, 0),
      fox(LEGS.stand, 0, 1),
      fox(LEGS.stride, 1),
      fox(LEGS.pass, 0, 1),
      fox(LEGS.kick, 1),
      snail('.GGGGGGGGGGGGG..', 0),
      snail('..GGGGGGGGGGGG..', 1),
      bee('....cc.cc....... ....ccccc....... .....ccc........'),
      bee('...ccc.ccc......'),
      ...[4.6, 3.4, 1.4].map(coin),
      ...['s', 't', 'r'].flatMap((color) => WAVES.map((phase) => flag(color, phase))),
    ]),
  },
}));
