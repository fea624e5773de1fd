/** What the whole game shares. */
import { type Context, component, ParticlePlayer, resource, state, Transform, type Vec3 } from 'oriel';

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

/** The particles that go with each sound. */
const CUES = {
  jump: 'dust',
  land: 'dust',
  stomp: 'sparks',
  hurt: 'sparks',
  coin: 'sparks',
  crack: 'chips',
  flag: 'confetti',
};

/** Plays a sound, on the bus that a pause holds, and bursts its particles at a place. */
export function cue(
  { sound, commands }: Pick<Context, 'sound' | 'commands'>,
  name: keyof typeof CUES,
  place: Vec3,
): void {
  sound.play(`art/sounds.pack.ts#sound/${name}`, { bus: 'effects' });
  commands.spawn(
    Transform.at(place),
    ParticlePlayer({ effect: `effects/${CUES[name]}.particles.json`, despawn: true }),
  );
}
