/** What wasm-bindgen writes for a game: the exports of `oriel-web`. */
import type { EngineLink } from '../workers/engine.js';

export default function instantiate(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

/** Runs the World, and tells the page how that ended. */
export function runEngine(launch: string, cooked: string, link: EngineLink): Promise<void>;

export class RenderSide {
  /** `send` takes events for the engine. If the renderer cannot start, the engine is told and nothing is returned. */
  static start(
    launch: string,
    cooked: string,
    canvas: OffscreenCanvas,
    send: (event: string) => void,
  ): Promise<RenderSide | undefined>;
  draw(frame: Uint8Array): Promise<void>;
  /** Reads something from the last exact frame, and gives the packet that tells the engine. */
  readBack(what: string): Promise<Uint8Array<ArrayBuffer>>;
}
