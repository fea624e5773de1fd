/** Snails that patrol and bees that hover. Landing on one is the end of it. */
import {
  CharacterController2d,
  component,
  type Entity,
  FixedUpdate,
  GlobalTransform,
  type Scope,
  Sprite,
  Transform,
  vec3,
} from 'oriel';
import { Player } from './player.ts';
import { cue, Ground } from './run.ts';

const Enemy = component('Enemy', {});

const Hover = component('Hover', {
  reach: { type: 'f32', unit: 'm', doc: 'How far it flies up and down.' },
  time: { type: 'f32', unit: 's' },
});

export function enemies(scope: Scope): void {
  const walking = { inSet: 'game', read: [Enemy, GlobalTransform], write: [CharacterController2d, Sprite] };
  scope.system(FixedUpdate, 'patrol', { ...walking, queries: { grounds: { read: [Ground] } } }, (rows, context) => {
    const { tiles, queries } = context;
    for (const row of rows) {
      const body = row.mut(CharacterController2d);
      const step = row
        .get(GlobalTransform)
        .position()
        .add(vec3(Math.sign(body.velocity.x) * 0.5, -0.5, 0));
      // It turns at a wall, and where the level earth ends.
      const isFloor = (ground: Entity) => tiles.get(ground, tiles.cellAt(ground, step))?.class === 'earth';
      const isBlocked = body.actualVelocity.x === 0 || !queries.grounds.entities().some(isFloor);
      if (body.grounded && isBlocked) body.velocity.x *= -1;
      row.mut(Sprite).flipX = body.velocity.x < 0;
    }
  });

  scope.system(FixedUpdate, 'hover', { inSet: 'game', write: [Hover, Transform] }, (rows, { fixedTime }) => {
    for (const row of rows) {
      const hover = row.mut(Hover);
      hover.time += fixedTime.delta;
      row.mut(Transform).position.y = Math.sin(hover.time * 2) * hover.reach;
    }
  });

  const queries = { players: { read: [GlobalTransform], write: [Player, CharacterController2d] } };
  scope.system(FixedUpdate, 'fight', { inSet: 'game', read: [Enemy, GlobalTransform], queries }, (rows, context) => {
    const player = context.queries.players.single();
    for (const row of rows) {
      const place = row.get(GlobalTransform).position();
      const away = player.get(GlobalTransform).position().sub(place);
      if (Math.abs(away.x) > 0.6 || Math.abs(away.y) > 0.65) continue;
      if (away.y > 0.2 && player.get(CharacterController2d).velocity.y < 0) {
        player.mut(CharacterController2d).velocity.y = player.get(Player).jumpSpeed * 0.9;
        context.commands.despawn(row.entity);
        cue(context, 'stomp', place);
      } else {
        player.mut(Player).hurt = true;
      }
    }
  });
}
