import {
  Collider2d,
  Color,
  type Context,
  During,
  ParticlePlayer,
  RigidBody2d,
  resource,
  Sprite,
  SpriteAnimation,
  state,
  Transform,
  Vec2,
  type Vec3,
} from 'oriel';

export const Screen = state('Screen', ['title', 'play', 'won', 'lost']);
export const Run = resource('Run', { score: 'u32', lives: 'u8', wave: 'u8' });

/** Half of the field's width and height, in metres. */
export const EDGE = { x: 10, y: 5.6 };

/** The player's side are sensors and the swarm's are not, so each hit is found from one side only. */
const KINDS = {
  ship: { radius: 0.2, sensor: true, layers: 1, mask: 2 | 4 },
  shot: { radius: 0.15, sensor: true, layers: 1, mask: 2 },
  drone: { radius: 0.35, layers: 2, mask: 1 },
  gunner: { radius: 0.4, layers: 2, mask: 1 },
  bolt: { radius: 0.12, layers: 4, mask: 1 },
};

/** The parts of anything that flies. */
export const flier = (kind: keyof typeof KINDS, at: Vec3, velocity = Vec2.ZERO) => [
  Transform.at(at),
  Sprite({ atlas: 'sheet.atlas.json' }),
  SpriteAnimation({ clip: kind }),
  RigidBody2d({ kind: 'kinematic', velocity }),
  Collider2d({ shape: 'ball', ...KINDS[kind] }),
  During(Screen, 'play'),
];

export function explode({ commands, sound }: Context, at: Vec3, tint: number, pitch: number): void {
  const blast = { effect: 'blast.particles.json', despawn: true };
  commands.spawn(Transform.at(at), ParticlePlayer({ ...blast, parameters: ['tint'], values: [Color.hex(tint)] }));
  sound.play('sounds.pack.ts#sound/blast', { pitch });
}
