import { Contact, FixedUpdate, GlobalTransform, ParticlePlayer, RigidBody, type Scope, Transform, Vec3 } from 'oriel';
import { Duck, Round } from './state';

export function pond(scope: Scope): void {
  scope.system(FixedUpdate, 'splash and knock', { events: [Contact] }, (_, { events, world, commands, sound }) => {
    for (const { b, started, sensor, speed } of events(Contact)) {
      if (!started || b === null) continue;
      if (!sensor && speed > 1.5) sound.play('sounds.pack.ts#sound/knock', { volume: Math.min(speed / 10, 1) });
      if (!sensor) continue;
      const at = Transform.at(world.get(b, GlobalTransform).position());
      commands.spawn(at, ParticlePlayer({ effect: 'splash.particles.json', despawn: true }));
      if (!world.has(b, Duck)) continue;
      commands.remove(b, Duck);
      world.resource(Round).quiet = 0;
      sound.play('sounds.pack.ts#sound/quack');
    }
  });

  scope.system(FixedUpdate, 'float', ({ physics, world, fixedTime }) => {
    for (const entity of physics.touching(world.find('water'))) {
      const [body, place] = [world.mut(entity, RigidBody), world.get(entity, GlobalTransform)];
      body.damping = body.angularDamping = 3;
      body.velocity.y += Math.max(0.35 - place.position().y, 0) * 40 * fixedTime.delta;
      // Turns it upright, as a keel would.
      const lean = place.up().cross(Vec3.Y);
      body.angularVelocity = body.angularVelocity.add(lean.mul(20 * fixedTime.delta));
    }
  });
}
