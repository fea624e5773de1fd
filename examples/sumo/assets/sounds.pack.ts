import { noise, pack, sound } from 'oriel/pack';

const tone = (hertz: number, time: number, decay: number) =>
  Math.sin(2 * Math.PI * hertz * time) / Math.exp(decay * time);

export default pack(() => ({
  sounds: {
    dash: sound(0.25, (t) => 0.4 * noise(t * 3000, 0, 0) * Math.sin(4 * Math.PI * t)),
    bump: sound(0.3, (t) => 0.6 * tone(130 - 150 * t, t, 18)),
    gong: sound(1.5, (t) => 0.25 * (tone(196, t, 3) + tone(311, t, 4) + tone(523, t, 6))),
    out: sound(0.8, (t) => 0.3 * tone(700 - 350 * t, t, 5)),
  },
}));
