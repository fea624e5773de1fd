import {
  ChildOf,
  Collider,
  clamp,
  FixedUpdate,
  MeshRenderer,
  Name,
  PointCloud,
  Quat,
  RigidBody,
  type Scope,
  Transform,
  vec3,
} from 'oriel';
import { Cannon, Round } from './state';

const SPEED = 13;
const RADIUS = 0.28;
const GRAVITY = vec3(0, -9.81, 0);
const TURN = 0.4;

export function cannon(scope: Scope): void {
  scope.system(FixedUpdate, 'aim and throw', { write: [Cannon, Transform] }, (rows, context) => {
    const { input, fixedTime, world, commands, physics, sound } = context;
    const round = world.resource(Round);
    const ready = round.phase === 'play' && round.balls > 0;
    const barrel = rows.single();
    const [aim, transform] = [barrel.mut(Cannon), barrel.mut(Transform)];
    const turn = input.vector('aim').mul(ready ? TURN * fixedTime.delta : 0);
    aim.yaw = clamp(aim.yaw - turn.x, -0.6, 0.6);
    aim.pitch = clamp(aim.pitch + turn.y, 0, 1.3);
    transform.rotation = Quat.fromEuler(aim.yaw, aim.pitch, 0);
    const muzzle = transform.position.add(transform.forward());
    const velocity = transform.forward().mul(SPEED);

    // The dots follow the ball's flight as far as the first thing in its way.
    const points = [];
    for (let time = 0.05; ready && time < 3; time += 0.04) {
      const point = muzzle.add(velocity.mul(time)).add(GRAVITY.mul(time ** 2 / 2));
      points.push(point);
      if (point.y < 0 || physics.overlap({ shape: 'ball', radius: RADIUS }, point).length > 0) break;
    }
    world.mut(world.find('arc'), PointCloud).points = points;

    if (!ready || !input.pressed('throw')) return;
    round.balls -= 1;
    round.quiet = 0;
    sound.play('sounds.pack.ts#sound/throw');
    commands.spawn(
      Name('ball'),
      ChildOf(world.find('level')),
      Transform.at(muzzle),
      MeshRenderer('art.pack.ts#mesh/ball'),
      RigidBody({ mass: 6, velocity, continuous: true }),
      Collider({ shape: 'ball', radius: RADIUS, restitution: 0.2 }),
    );
  });
}
