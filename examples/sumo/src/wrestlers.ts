import { FixedUpdate, Quat, Replicated, type Scope, Transform, Vec3, vec3 } from 'oriel';
import { Cue, Match, SIDES, Wrestler } from './state';

export const COOLDOWN = 1.5;
const WIDTH = 1.3;
const THRUST = 13;
const DRAG = 3;
const DASH_SPEED = 10;
const GRAVITY = 25;

export function wrestlers(scope: Scope): void {
  scope.system(FixedUpdate, 'move', { write: [Wrestler, Transform], read: [Replicated] }, (rows, context) => {
    const { world, input, net, sound, fixedTime } = context;
    const { phase, radius } = world.resource(Match);
    for (const row of rows) {
      const [body, place, { owner }] = [row.mut(Wrestler), row.mut(Transform), row.get(Replicated)];
      const keys = net.isInRoom() ? 'room' : body.side;
      const falling = place.position.y < 0 || place.position.length() > radius + 0.2;
      if (falling) body.velocity.y -= GRAVITY * fixedTime.delta;
      else if (phase === 'fight') {
        const stick = input.vector(`${keys}Move`, owner);
        const heading = vec3(stick.x, 0, -stick.y);
        if (heading.length() > 0) place.rotation = place.rotation.slerp(Quat.lookingTo(heading), 0.3);
        body.velocity = body.velocity.add(heading.mul(THRUST * fixedTime.delta));
        body.cooldown = Math.max(body.cooldown - fixedTime.delta, 0);
        if (body.cooldown === 0 && input.pressed(`${keys}Dash`, owner)) {
          body.velocity = (heading.length() > 0 ? heading.normalize() : place.forward()).mul(DASH_SPEED);
          body.cooldown = COOLDOWN;
          sound.play('sounds.pack.ts#sound/dash');
        }
      } else body.velocity = Vec3.ZERO; // The winner must not slide off too.
      body.velocity = body.velocity.mul(1 - DRAG * fixedTime.delta);
      place.position = place.position.add(body.velocity.mul(fixedTime.delta));
    }
  });

  // Clients run this too: otherwise a player would pass through the other until the server's answer came.
  scope.system(FixedUpdate, 'bump', { after: ['move'] }, (_, { world, net }) => {
    const [red, blue] = [world.find('red'), world.find('blue')];
    const apart = world.get(blue, Transform).position.sub(world.get(red, Transform).position);
    if (apart.length() >= WIDTH || apart.y !== 0) return;
    const normal = apart.normalize();
    const closing = Math.max(world.get(red, Wrestler).velocity.sub(world.get(blue, Wrestler).velocity).dot(normal), 0);
    for (const entity of [red, blue]) {
      const away = entity === red ? normal.neg() : normal;
      const [body, place] = [world.mut(entity, Wrestler), world.mut(entity, Transform)];
      place.position = place.position.add(away.mul((WIDTH - apart.length()) / 2));
      body.velocity = body.velocity.add(away.mul(closing)); // Equal weights trade their speeds.
    }
    if (closing > 2) net.send(Cue, { name: 'bump' });
  });

  // A correction comes all at once, so the mesh is on an entity of its own, which eases after the shared one.
  scope.system(FixedUpdate, 'ease', { after: ['bump', 'referee'] }, (_, { world }) => {
    for (const side of SIDES) {
      const { position, rotation } = world.get(world.find(side), Transform);
      const look = world.mut(world.find(`${side} look`), Transform);
      look.position = look.position.lerp(position, world.resource(Match).phase === 'ready' ? 1 : 0.4);
      look.rotation = rotation;
    }
  });
}
