/** What crosses between the page and its workers. Whatever Rust reads or writes crosses as JSON text. */
import type { Failure } from './errors.js';

/** A worker's first message. */
export interface Start {
  module: WebAssembly.Module;
  /** The address of the cooked folder. */
  cooked: string;
  /** Leads to the other worker. */
  port: MessagePort;
}

export interface RenderStart extends Start {
  canvas: OffscreenCanvas;
}

export type Pair = [number, number];

export type Input =
  { press: string } | { release: string } | { pointer: Pair } | { motion: Pair } | { wheel: Pair } | 'blur';

/** From the page to the engine. */
export type PageEvent = { input: Input } | { resize: Pair };

/** From a worker to the page, and from there to the terminal. A run goes on only after `reported`. */
export type News = { reported: Failure } | { failed: Failure } | { outcome: unknown };
