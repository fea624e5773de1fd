/** Running, jumping, breaking crates and coming back, and the camera that follows. */
import {
  Camera,
  CharacterController2d,
  component,
  FixedUpdate,
  type Scope,
  Sprite,
  SpriteAnimation,
  Transform,
  Vec2,
  vec3,
} from 'oriel';
import { cue, Ground, Run, Screen } from './run.ts';

export const Player = component('Player', {
  speed: { type: 'f32', unit: 'm/s' },
  jumpSpeed: { type: 'f32', unit: 'm/s' },
  coyoteTime: { type: 'f32', unit: 's', doc: 'A jump still works for this long after running off an edge.' },
  jumpBuffer: { type: 'f32', unit: 's', doc: 'A jump that is asked for this long before landing is made on landing.' },
  airborne: { type: 'f32', unit: 's', doc: 'How long it has been off the ground.' },
  wished: { type: 'f32', unit: 's', doc: 'How long ago a jump was asked for.' },
  home: { type: 'vec3', doc: 'Where it comes back.' },
  hurt: { type: 'bool', doc: 'Sends it home.' },
});

/** Multiples of gravity. A jump is cut short by letting go, and falls faster than it rose. */
const [RISING, CUT_SHORT, FALLING] = [4.6, 11, 6];
const FASTEST_FALL = 22;
const HEIGHT = 0.87;
const SEA = -14;
/** The lowest that the camera goes. */
const HORIZON = -7.5;

const towards = (from: number, to: number, most: number) => from + Math.min(Math.max(to - from, -most), most);

export function player(scope: Scope): void {
  const options = { inSet: 'game', write: [Player, CharacterController2d, Transform, Sprite, SpriteAnimation] };

  scope.system(FixedUpdate, 'steer', options, (rows, context) => {
    const { input, fixedTime, world } = context;
    const isPlaying = world.resource(Screen).current === 'play';
    const stick = isPlaying ? input.vector('move') : Vec2.ZERO;
    for (const row of rows) {
      const [player, body, place] = [row.mut(Player), row.mut(CharacterController2d), row.get(Transform).position];
      body.velocity.x = towards(body.velocity.x, stick.x * player.speed, (body.grounded ? 70 : 50) * fixedTime.delta);
      body.drops = stick.y < -0.6;

      if (body.grounded && player.airborne > 0.25) cue(context, 'land', place);
      player.airborne = body.grounded ? 0 : player.airborne + fixedTime.delta;
      player.wished = isPlaying && input.pressed('jump') ? 0 : player.wished + fixedTime.delta;
      if (player.wished <= player.jumpBuffer && player.airborne <= player.coyoteTime) {
        body.velocity.y = player.jumpSpeed;
        [player.wished, player.airborne] = [player.jumpBuffer, player.coyoteTime];
        cue(context, 'jump', place);
      }
      body.gravityScale = body.velocity.y <= 0 ? FALLING : input.held('jump') ? RISING : CUT_SHORT;
      body.velocity.y = Math.max(body.velocity.y, -FASTEST_FALL);

      if (stick.x !== 0) row.mut(Sprite).flipX = stick.x < 0;
      const [onFoot, inAir] = [Math.abs(body.velocity.x) > 0.5 ? 'run' : 'idle', body.velocity.y > 0 ? 'jump' : 'fall'];
      row.mut(SpriteAnimation).clip = body.grounded ? onFoot : inAir;
    }
  });

  scope.system(FixedUpdate, 'bump', { ...options, queries: { grounds: { read: [Ground] } } }, (rows, context) => {
    const { tiles, queries, world, fixedTime } = context;
    for (const row of rows) {
      const rise = row.get(CharacterController2d).velocity.y * fixedTime.delta;
      const head = row.get(Transform).position.add(vec3(0, HEIGHT + rise, 0));
      for (const ground of rise > 0 ? queries.grounds.entities() : []) {
        const cell = tiles.cellAt(ground, head);
        if (tiles.get(ground, cell)?.class !== 'crate') continue;
        tiles.set(ground, cell, null);
        row.mut(CharacterController2d).velocity.y = 0;
        world.resource(Run).coins++;
        cue(context, 'crack', tiles.centerOf(ground, cell));
      }
    }
  });

  scope.system(FixedUpdate, 'rescue', options, (rows, context) => {
    for (const row of rows) {
      const [player, transform] = [row.mut(Player), row.mut(Transform)];
      if (!player.hurt && transform.position.y > SEA) continue;
      cue(context, 'hurt', transform.position);
      context.input.rumble({ strong: 1 });
      player.hurt = false;
      transform.position = player.home;
      row.mut(CharacterController2d).velocity = Vec2.ZERO;
    }
  });

  const queries = { players: { read: [Player, Transform, CharacterController2d] } };
  const following = { inSet: 'game', with: [Camera], write: [Transform], queries };
  scope.system(FixedUpdate, 'follow', following, (cameras, { queries, fixedTime }) => {
    const player = queries.players.single();
    const { x, y } = player.get(Transform).position;
    const ahead = vec3(x + 2 + player.get(CharacterController2d).velocity.x * 0.4, Math.max(y - 2.5, HORIZON), 10);
    for (const row of cameras) {
      row.mut(Transform).position = row.get(Transform).position.lerp(ahead, 4 * fixedTime.delta);
    }
  });
}
