/** What the manual's TypeScript takes for granted. */
import type * as oriel from 'oriel';
import { component, resource } from 'oriel';

const _Position = component('Position', { value: 'vec3' });
const _Velocity = component('Velocity', { value: 'vec3' });
const _Score = resource('Score', { value: 'u32' });

declare global {
  const scope: oriel.Scope;
  const { animation, assets, commands, fixedTime, input, net, packs, shadows, world }: oriel.Context;
  const [Position, Velocity, Score]: [typeof _Position, typeof _Velocity, typeof _Score];
  const rows: oriel.Query<typeof _Velocity, typeof _Position>;
  const [hero, lamp, film]: [oriel.Entity, oriel.Entity, oriel.Entity];
  const [speed, dt, source, name]: [number, number, string, string];
  const [Say, Scored]: [oriel.Event<{ text: string }>, oriel.Event<{ name: string }>];
  const [stick, body, camera]: [oriel.Vec2, { velocity: oriel.Vec3 }, { yaw: number }];
  function buy(world: oriel.World, message: unknown): void;
}
