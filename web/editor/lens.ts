/** Maps between the world and the canvas, for the observer that a picture was seen from. */
import { AXES, add, cross, dot, sub, times, unit, type Vec2, type Vec3 } from './math.js';
import type { Observer } from './replies.js';

export class Lens {
  readonly ahead: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly #observer: Observer;
  readonly #size: Vec2;

  constructor(observer: Observer, size: Vec2) {
    this.ahead = unit(sub(observer.lookAt, observer.eye));
    this.right = unit(cross(this.ahead, AXES[1]));
    this.up = cross(this.right, this.ahead);
    [this.#observer, this.#size] = [observer, size];
  }

  depth(point: Vec3): number {
    return dot(sub(point, this.#observer.eye), this.ahead);
  }

  /** The metres that one pixel covers, so far ahead. */
  pixel(depth: number): number {
    const { height, fov } = this.#observer;
    return (height ?? 2 * depth * Math.tan((fov * Math.PI) / 360)) / this.#size[1];
  }

  project(point: Vec3): Vec2 {
    const [offset, pixel] = [sub(point, this.#observer.eye), this.pixel(Math.max(this.depth(point), 1e-6))];
    return [this.#size[0] / 2 + dot(offset, this.right) / pixel, this.#size[1] / 2 - dot(offset, this.up) / pixel];
  }

  /** The way that it looks at a point. */
  towards(point: Vec3): Vec3 {
    return this.#observer.height === undefined ? unit(sub(point, this.#observer.eye)) : this.ahead;
  }

  /** Where the line through a point of the canvas meets a plane, if it does. */
  meet([x, y]: Vec2, on: Vec3, normal: Vec3): Vec3 | undefined {
    const across = add(times(this.right, x - this.#size[0] / 2), times(this.up, this.#size[1] / 2 - y));
    const from = add(add(this.#observer.eye, this.ahead), times(across, this.pixel(1)));
    const along = this.towards(from);
    const met = add(from, times(along, dot(sub(on, from), normal) / dot(along, normal)));
    return met.every(Number.isFinite) && this.depth(met) > 0 ? met : undefined;
  }
}
