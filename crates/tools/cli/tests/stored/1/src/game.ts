import { component, FixedUpdate, resource, type Scope, Transform } from 'oriel';

const Cart = component('Cart', { speed: 'f32' });
const Pushes = resource('Pushes', { count: 'u32' });

export default function game(scope: Scope): void {
  scope.resource(Pushes, {});
  scope.system(FixedUpdate, 'push', { write: [Transform], read: [Cart] }, (rows, { input, world }) => {
    if (!input.held('push')) return;
    world.resource(Pushes).count += 1;
    for (const row of rows) row.mut(Transform).position.x += row.get(Cart).speed;
  });
}
