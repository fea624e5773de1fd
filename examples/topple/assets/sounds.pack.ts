import { pack, sound } from 'oriel/pack';

const wave = (cycles: number) => Math.sin(2 * Math.PI * cycles);
const NOTES = [523, 659, 784, 1047];

export default pack(() => ({
  sounds: {
    throw: sound(0.3, (t) => 0.5 * wave(150 * t - 180 * t * t) * Math.exp(-16 * t)),
    knock: sound(0.12, (t) => 0.15 * (wave(310 * t) + wave(740 * t)) * Math.exp(-50 * t)),
    quack: sound(0.2, (t) => 0.2 * wave(1100 * t + wave(330 * t - 300 * t * t) / 2) * wave(t / 0.4)),
    win: sound(0.6, (t) => 0.3 * wave(NOTES[Math.floor(t / 0.15)] * t) * Math.exp(-20 * (t % 0.15))),
  },
}));
