/** What the whole game shares. */
import { type Context, component, resource, state, type Vec3 } from 'oriel';

export const SCREENS = ['title', 'play', 'pause', 'won'] as const;
export const Screen = state('Screen', SCREENS);

export const Run = resource('Run', {
  coins: { type: 'u32', doc: 'How many have been gathered.' },
  finished: { type: 'u32', doc: 'How many levels have been finished.' },
  seconds: { type: 'f32', doc: 'How long this attempt has taken.' },
  best: { type: 'f32', doc: 'The quickest win, or 0 if there has been none.' },
});

/** The tile layer that is walked on. */
export const Ground = component('Ground', {});

type Cue = 'jump' | 'land' | 'stomp' | 'crack' | 'hurt' | 'coin' | 'flag';

/** Plays the sound of this name, on the bus that a pause holds. */
export function cue({ sound }: Pick<Context, 'sound' | 'commands'>, name: Cue, _place: Vec3): void {
  sound.play(`art/sounds.pack.ts#sound/${name}`, { bus: 'effects' });
}
