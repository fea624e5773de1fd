import { noise, pack, sound } from 'oriel/pack';

const square = (cycles: number): number => (cycles % 1 < 0.5 ? 0.12 : -0.12);
const fading = (seconds: number, wave: (time: number) => number) =>
  sound(seconds, (t) => wave(t) * (1 - t / seconds) ** 2);
const tune = (...hertz: number[]) =>
  sound(hertz.length / 8, (t) => square(t * hertz[Math.floor(t * 8)]) * (1 - ((t * 8) % 1)));

export default pack({}, () => ({
  sounds: {
    shot: fading(0.12, (t) => square(t * (1100 - t * 3500))),
    blast: fading(0.45, (t) => noise(t * (3000 - t * 2800)) * 0.4),
    wave: tune(392, 523, 659),
    won: tune(523, 659, 784, 1047, 784, 1047),
    lost: tune(392, 330, 262, 196),
  },
}));
