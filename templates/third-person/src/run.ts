/** What the whole game shares. */
import { resource, state } from 'oriel';

export const SCREENS = ['title', 'play', 'pause', 'won'] as const;
export const Screen = state('Screen', SCREENS);

export const Run = resource('Run', {
  coins: { type: 'u32', doc: 'How many have been gathered.' },
  seconds: { type: 'f32', doc: 'How long this attempt has taken.' },
  best: { type: 'f32', doc: 'The quickest win, or 0 if there has been none.' },
});
