import { component, event, resource } from 'oriel';

export const SIDES = ['red', 'blue'] as const;
export const RING_RADIUS = 5;
export const ROUNDS_TO_WIN = 3;

/** All that movement depends on is shared, so that a client can replay its input after a correction. */
export const Wrestler = component('Wrestler', { side: { enum: SIDES }, velocity: 'vec3', cooldown: 'f32' });

/** Only the server writes it. `ticks` is the age of the phase, and `rematch` the player who has asked for one. */
export const Match = resource('Match', {
  phase: { enum: ['waiting', 'ready', 'fight', 'out', 'over'] },
  ticks: 'u32',
  radius: { type: 'f32', default: RING_RADIUS },
  red: 'u8',
  blue: 'u8',
  winner: { enum: ['nobody', ...SIDES] },
  rematch: 'u8',
});

/** From a client. The server fills in `player`. */
export const Rematch = event('Rematch', { player: 'u8' });
/** From the server, so that nobody hears a bump that was only predicted. */
export const Cue = event('Cue', { name: 'string' });
