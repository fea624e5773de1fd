import { component, resource } from 'oriel';

export const LEVELS = [
  { scene: 'levels/stacks.scene.json', balls: 3, hint: 'Knock every duck into the water' },
  { scene: 'levels/swing.scene.json', balls: 2, hint: 'Three ducks, two balls, one log' },
  { scene: 'levels/seesaw.scene.json', balls: 3, hint: 'What goes down sends something up' },
];

export const Duck = component('Duck', {}, { doc: 'A target that is still dry.' });
export const Cannon = component('Cannon', { yaw: 'f32', pitch: { type: 'f32', default: 0.3 } });

export const Round = resource('Round', {
  level: 'u8',
  balls: 'u8',
  phase: { enum: ['play', 'won', 'lost'] },
  quiet: { type: 'f32', unit: 's', doc: 'Time since the last throw, or the last duck fell.' },
});

export const Progress = resource('Progress', {
  best: { list: 'u8', default: LEVELS.map(() => 0), doc: 'The fewest throws that won each level, or 0.' },
});
