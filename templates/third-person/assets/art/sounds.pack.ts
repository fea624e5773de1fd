/** Every sound, and the tune. */
import { noise, pack, type SoundData, sound } from 'oriel/pack';

const { exp, min, PI, sin } = Math;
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

/** A marimba's bar, whose overtone fades first. */
function bar(note: number): SoundData {
  const speed = 2 * PI * hertz(note);
  return struck(0.6, (time) => sin(speed * time) + 0.3 * exp(-14 * time) * sin(4 * speed * time));
}

/** Mixes lines of notes, in which 0 is a rest. What rings past the end comes round to the start, as a loop needs. */
function tune(beat: number, lines: [volume: number, notes: number[]][]): SoundData {
  const [frames, bars] = [Math.round(beat * RATE), new Map<number, Float32Array>()];
  const samples = new Float32Array(frames * lines[0][1].length);
  for (const [volume, notes] of lines) {
    for (const [place, note] of notes.entries()) {
      if (note === 0) continue;
      const ring = bars.get(note) ?? (bar(note).samples as Float32Array);
      bars.set(note, ring);
      for (let at = 0; at < ring.length; at++) samples[(place * frames + at) % samples.length] += volume * ring[at];
    }
  }
  return { samples, sampleRate: RATE };
}

const notes = (text: string) => text.split(/\s+/).map((word) => Number(word) || 0);
const MELODY = notes(`76 . 79 . 81 79 76 .  72 . 76 . 74 72 69 .  69 . 72 74 77 . 76 72  74 . . 67 71 . 74 .
  76 . 79 . 84 . 81 79  81 . 76 . 72 . 76 .  77 76 72 . 74 . 71 .  72 . . . . . 67 .`);
/** Each bar's root, and how far above that its third is. */
const CHORDS = [
  [48, 4],
  [45, 3],
  [41, 4],
  [43, 4],
  [48, 4],
  [45, 3],
  [41, 4],
  [48, 4],
];

export default pack(() => ({
  sounds: {
    jump: slide(0.2, 280, 720),
    land: slide(0.14, 150, 50, 0.3),
    step: slide(0.06, 190, 120, 0.6),
    fall: slide(0.6, 700, 140),
    bump: slide(0.3, 220, 60, 0.35),
    coin: tune(0.07, [[0.7, notes('83 88 . . . . . . . .')]]),
    win: tune(0.11, [[0.7, notes('72 76 79 84 . 79 84 88 . . . . . .')]]),
    growl: sound(
      1.1,
      (time) => 0.25 * sin(PI * (time / 0.55)) ** 4 * sin(2 * PI * 80 * time + 3 * sin(PI * 80 * time)),
      RATE,
    ),
    music: tune(0.27, [
      [0.5, MELODY],
      [0.6, CHORDS.flatMap(([root]) => [root, 0, 0, root + 7, root, 0, 0, 0])],
      [0.22, CHORDS.flatMap(([root, third]) => [0, 0, root + 12 + third, 0, 0, root + 19, root + 12 + third, 0])],
    ]),
  },
}));
