import { component, FixedUpdate, Name, onEnter, type Scope, Sprite, Transform, vec2, vec3 } from 'oriel';
import { EDGE, explode, flier, Run, Screen } from './shared';

/** Seconds until it can fire again, and until it can be hurt again. */
export const Ship = component('Ship', { reload: 'f32', shield: 'f32' });
export const Shot = component('Shot', {});

const SPEED = 8;
const REACH = vec3(EDGE.x - 0.5, EDGE.y - 0.5, 0);

export function ship(scope: Scope): void {
  scope.system(onEnter(Screen, 'play'), 'launch', ({ commands }) => {
    commands.spawn(Name('ship'), Ship(), flier('ship', vec3(0, -4, 0)));
  });

  scope.system(FixedUpdate, 'fly', { write: [Ship, Transform] }, (rows, { commands, fixedTime, input, sound }) => {
    for (const row of rows) {
      const [ship, place] = [row.mut(Ship), row.mut(Transform)];
      const step = input.vector('move').mul(SPEED * fixedTime.delta);
      place.position = place.position.add(step.extend(0)).clamp(REACH.neg(), REACH);
      ship.reload -= fixedTime.delta;
      if (ship.reload > 0 || !input.held('fire')) continue;
      ship.reload = 0.18;
      commands.spawn(Shot(), flier('shot', place.position.add(vec3(0, 0.5, 0)), vec2(0, 16)));
      sound.play('sounds.pack.ts#sound/shot');
    }
  });

  scope.system(FixedUpdate, 'suffer', { write: [Ship, Sprite], read: [Transform] }, (rows, context) => {
    const { fixedTime, input, physics2d, world } = context;
    for (const row of rows) {
      const ship = row.mut(Ship);
      ship.shield = Math.max(0, ship.shield - fixedTime.delta);
      row.mut(Sprite).color.a = ship.shield % 0.2 > 0.1 ? 0.15 : 1;
      // Not a contact event: what began to touch a shielded ship must still hurt once the shield is down.
      if (ship.shield > 0 || physics2d.touching(row.entity).length === 0) continue;
      ship.shield = 2;
      explode(context, row.get(Transform).position, 0x5ff2ff, 0.5);
      input.rumble({ strong: 1, seconds: 0.3 });
      if (--world.resource(Run).lives === 0) world.resource(Screen).set('lost');
    }
  });
}
