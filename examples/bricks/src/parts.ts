import { component, event, resource } from 'oriel';

/** The ball bounces off the box that its `Transform` makes of a unit cube. */
export const Solid = component('Solid');
export const Brick = component('Brick', { points: 'u32' }, { requires: [Solid] });
export const Paddle = component('Paddle', { speed: { type: 'f32', unit: 'm/s' } });
/** With no velocity, it waits on the paddle. */
export const Ball = component('Ball', { velocity: { type: 'vec3', unit: 'm/s' } });

export const Score = resource('Score', { points: 'u32', misses: 'u32' });
export const Hit = event('Hit', { solid: 'entity' });
