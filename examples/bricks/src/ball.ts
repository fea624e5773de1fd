import { FixedUpdate, type Scope, Transform, vec3 } from 'oriel';
import { Ball, Hit, Paddle, Score, Solid } from './parts.ts';

const SPEED = 8;
const RADIUS = 0.2;
const FLOOR = -6;

/** A velocity that is `angle` radians clockwise from straight up. */
const heading = (angle: number) => vec3(Math.sin(angle), Math.cos(angle), 0).mul(SPEED);

export function ball(scope: Scope): void {
  const balls = { write: [Transform, Ball] };

  const paddles = { read: [Transform], with: [Paddle] };
  scope.system(FixedUpdate, 'fly', { ...balls, queries: { paddles } }, (rows, { fixedTime, input, queries, world }) => {
    for (const row of rows) {
      const [transform, ball] = [row.mut(Transform), row.mut(Ball)];
      transform.position = transform.position.add(ball.velocity.mul(fixedTime.delta));
      if (transform.position.y < FLOOR) {
        world.resource(Score).misses += 1;
        ball.velocity.set(0, 0, 0);
      }
      if (ball.velocity.length() > 0) continue;
      transform.position = queries.paddles
        .single()
        .get(Transform)
        .position.add(vec3(0, 0.5, 0));
      if (input.pressed('Space')) ball.velocity = heading(Math.random() - 0.5);
    }
  });

  const solids = { read: [Transform], with: [Solid] };
  scope.system(FixedUpdate, 'bounce', { ...balls, queries: { solids } }, (rows, { queries, world }) => {
    for (const row of rows) {
      const [at, ball] = [row.get(Transform).position, row.mut(Ball)];
      for (const solid of queries.solids) {
        const { position, scale } = solid.get(Transform);
        const away = at.sub(position);
        const depthX = scale.x / 2 + RADIUS - Math.abs(away.x);
        const depthY = scale.y / 2 + RADIUS - Math.abs(away.y);
        if (depthX < 0 || depthY < 0) continue;
        if (solid.has(Paddle)) ball.velocity = heading((2 * away.x) / scale.x);
        else if (depthX < depthY) ball.velocity.x = Math.sign(away.x) * Math.abs(ball.velocity.x);
        else ball.velocity.y = Math.sign(away.y) * Math.abs(ball.velocity.y);
        world.send(Hit, { solid: solid.entity });
      }
    }
  });
}
