import { component, type KernelContext, resource, type Span } from 'oriel';

export const Leaf = component('Leaf', { height: 'f32', phase: 'f32' });
export const Wind = resource('Wind', { strength: { type: 'f32', default: 2 } });

export function sway(span: Span<never, typeof Leaf>, { fixedTime, resource }: KernelContext): void {
  const [leaves, { strength }] = [span.mut(Leaf), resource(Wind)];
  for (let at = 0; at < leaves.length; at += 2) leaves[at] += Math.sin(leaves[at + 1]) * strength * fixedTime.delta;
}
