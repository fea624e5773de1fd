/** Running, jumping and falling off. */
import {
  AnimationEvent,
  CharacterController,
  component,
  FixedUpdate,
  FollowCamera,
  GlobalTransform,
  Quat,
  type Scope,
  Transform,
  Vec3,
  vec2,
  vec3,
} from 'oriel';
import { Screen } from './run.ts';

export const Player = component('Player', {
  speed: { type: 'f32', unit: 'm/s' },
  jumpSpeed: { type: 'f32', unit: 'm/s' },
  start: { type: 'vec3', doc: 'Where each attempt starts.' },
  home: { type: 'vec3', doc: 'Where it comes back after a fall.' },
  airborne: { type: 'f32', unit: 's', doc: 'How long it has been off the ground.' },
  jumpSound: { asset: 'audio' },
  landSound: { asset: 'audio' },
  stepSound: { asset: 'audio' },
  fallSound: { asset: 'audio' },
});

/** Standing on this makes its middle the player's `home`. */
const Checkpoint = component('Checkpoint', {});

/** A jump still works for this many seconds after running off an edge. */
const GRACE = 0.12;
const ABYSS = -12;
const EFFECTS = { bus: 'effects' };

export function player(scope: Scope): void {
  const options = { inSet: 'game', write: [Player, CharacterController, Transform] };

  scope.system(
    FixedUpdate,
    'steer',
    { ...options, queries: { cameras: { read: [FollowCamera] } } },
    (rows, context) => {
      const { input, fixedTime, world, sound, queries } = context;
      const isPlaying = world.resource(Screen).current === 'play';
      const stick = isPlaying ? input.vector('move') : vec2(0, 0);
      const view = Quat.fromRotationY(queries.cameras.single().get(FollowCamera).yaw);
      const wish = view.mulVec3(vec3(stick.x, 0, -stick.y));
      for (const row of rows) {
        const [player, body, transform] = [row.mut(Player), row.mut(CharacterController), row.mut(Transform)];
        const wanted = vec3(wish.x * player.speed, body.velocity.y, wish.z * player.speed);
        body.velocity = body.velocity.moveTowards(wanted, (body.grounded ? 50 : 22) * fixedTime.delta);
        // Between attempts, it turns to the camera.
        const facing = isPlaying ? wish : view.mulVec3(vec3(-0.4, 0, 1));
        if (facing.length() > 0.1) {
          transform.rotation = transform.rotation.slerp(Quat.lookingTo(facing), 14 * fixedTime.delta);
        }

        if (body.grounded && player.airborne > 2 * GRACE) sound.play(player.landSound, EFFECTS);
        player.airborne = body.grounded ? 0 : player.airborne + fixedTime.delta;
        if (isPlaying && input.pressed('jump') && player.airborne < GRACE) {
          body.velocity.y = player.jumpSpeed;
          player.airborne = GRACE;
          sound.play(player.jumpSound, EFFECTS);
        }
      }
    },
  );

  scope.system(FixedUpdate, 'rescue', options, (rows, { world, sound }) => {
    for (const row of rows) {
      const { ground } = row.get(CharacterController);
      if (ground !== null && world.has(ground, Checkpoint)) {
        row.mut(Player).home = world.get(ground, GlobalTransform).position();
      }
      if (row.get(Transform).position.y < ABYSS) {
        row.mut(Transform).position = row.get(Player).home.add(Vec3.Y);
        row.mut(CharacterController).velocity = Vec3.ZERO;
        sound.play(row.get(Player).fallSound, EFFECTS);
      }
    }
  });

  scope.system(FixedUpdate, 'animate', { ...options, events: [AnimationEvent] }, (rows, context) => {
    const { animation, world, sound, events } = context;
    for (const row of rows) {
      const [{ airborne, stepSound }, { velocity }] = [row.get(Player), row.get(CharacterController)];
      animation.set(row.entity, 'speed', Math.hypot(velocity.x, velocity.z));
      animation.set(row.entity, 'grounded', airborne < GRACE);
      animation.set(row.entity, 'won', world.resource(Screen).current === 'won');
      if (events(AnimationEvent).some(({ name }) => name === 'step')) {
        sound.play(stepSound, { ...EFFECTS, volume: 0.4, pitch: context.random.stream('steps').range(0.85, 1.15) });
      }
    }
  });
}
