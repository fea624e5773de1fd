/** Every sound, and the tune. */
import { noise, pack, type SoundData, sound } from 'oriel/pack';

const { min, PI, sin } = Math;
const RATE = 22050;

/** A note's frequency. Middle C is 60. */
const hertz = (note: number) => 440 * 2 ** ((note - 69) / 12);

/** It rises at once and dies away, so that neither end clicks. */
function struck(seconds: number, wave: (time: number) => number): SoundData {
  const level = (time: number) => min(time * 300, 1) * (1 - time / seconds) ** 2;
  return sound(seconds, (time) => 0.5 * level(time) * wave(time), RATE);
}

/** A tone that slides from one frequency to another. */
function slide(seconds: number, from: number, to: number, grit = 0): SoundData {
  const cycles = (time: number) => time * (from + ((to - from) * time) / (2 * seconds));
  return struck(seconds, (time) => (1 - grit) * sin(2 * PI * cycles(time)) + grit * noise(time * 2500));
}

/** A reedy note, as an old console's. */
function reed(note: number): SoundData {
  const speed = 2 * PI * hertz(note);
  return struck(0.35, (time) => 0.7 * (sin(speed * time) + sin(3 * speed * time) / 3 + sin(5 * speed * time) / 5));
}

/** Mixes lines of notes, in which 0 is a rest. What rings past the end comes round to the start, as a loop needs. */
function tune(beat: number, lines: [volume: number, notes: number[]][]): SoundData {
  const [frames, rings] = [Math.round(beat * RATE), new Map<number, Float32Array>()];
  const samples = new Float32Array(frames * lines[0][1].length);
  for (const [volume, notes] of lines) {
    for (const [place, note] of notes.entries()) {
      if (note === 0) continue;
      const ring = rings.get(note) ?? (reed(note).samples as Float32Array);
      rings.set(note, ring);
      for (let at = 0; at < ring.length; at++) samples[(place * frames + at) % samples.length] += volume * ring[at];
    }
  }
  return { samples, sampleRate: RATE };
}

const notes = (text: string) => text.split(/\s+/).map((word) => Number(word) || 0);
const MELODY = notes(`74 . 71 74 79 . 78 76  76 . 72 76 81 . 79 .  78 . 74 78 81 79 78 76  74 . 79 . 71 . . .
  71 74 76 . 79 . 76 74  72 76 79 . 84 . 83 81  81 . 78 74 76 . 78 .  79 . 74 . 67 . . .`);
const ROOTS = [43, 48, 50, 43, 40, 48, 50, 43];

export default pack(() => ({
  sounds: {
    jump: slide(0.16, 300, 760),
    land: slide(0.1, 150, 50, 0.3),
    stomp: slide(0.18, 520, 120, 0.15),
    crack: slide(0.2, 200, 70, 0.8),
    hurt: slide(0.45, 640, 110, 0.2),
    coin: tune(0.06, [[0.6, notes('83 88 . . . . . .')]]),
    flag: tune(0.09, [[0.6, notes('67 71 74 79 . 83 . . . .')]]),
    music: tune(0.19, [
      [0.4, MELODY],
      [0.55, ROOTS.flatMap((root) => [root, 0, root + 12, 0, root + 7, 0, root + 12, 0])],
    ]),
  },
}));
