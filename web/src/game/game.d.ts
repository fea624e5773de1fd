/** What wasm-bindgen writes for a game: the exports of `oriel-web`. */
import type { EngineLink } from '../workers/engine.js';

export default function instantiate(options: {
  module_or_path: WebAssembly.Module;
  memory?: WebAssembly.Memory;
}): Promise<unknown>;

/** Runs the World. `launch` is a list of JSON objects, of which the later replace parts of the earlier. */
export function runEngine(launch: string, cooked: string, link: EngineLink): Promise<void>;

/** Gives the function that takes packets for the page. A packet is a view of wasm memory, good only during the call. */
export function connect(tell: (packet: Uint8Array) => void): void;

/** Calls one of the engine's functions of `Math`, by its place in the module's table. */
export function laneMath(place: number, x: number, y: number): number;

/** These two are only in the build with shared memory. */
export function sharedMemory(): WebAssembly.Memory;
export function serveLane(lane: number): void;

export class RenderSide {
  /** `send` takes events for the engine. If the renderer cannot start, the engine is told and nothing is returned. */
  static start(
    launch: string,
    cooked: string,
    canvas: OffscreenCanvas | HTMLCanvasElement,
    send: (event: string) => void,
  ): Promise<RenderSide | undefined>;
  draw(frame: Uint8Array): Promise<void>;
  /** Reads something from the last exact frame, and gives the packet that tells the engine. */
  readBack(what: string): Promise<Uint8Array<ArrayBuffer>>;
  loseDevice(): void;
  /** Frees it and destroys its device. Gives the census before and after, as JSON. */
  dispose(): string;
}
