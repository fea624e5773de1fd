/// <reference lib="es2024.sharedmemory" />
/**
 * A line between two threads that both block. Invariant: the ends take turns, so one buffer holds the one message
 * that is on its way, and only the end whose turn it is touches it.
 */

/** Any JSON, and bytes beside it. */
export type Message<Head> = [head: Head, blobs: Uint8Array[]];

export const [TO_LANE, TO_ENGINE] = [1, 2];
/** Whose turn it is, and the length of the text. */
const HEADER = 8;
const LARGEST = 1 << 28;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Pipe {
  readonly buffer: SharedArrayBuffer;
  readonly #header: Int32Array;
  /** It grows with the buffer. */
  readonly #bytes: Uint8Array;

  constructor(buffer = new SharedArrayBuffer(1 << 16, { maxByteLength: LARGEST })) {
    this.buffer = buffer;
    this.#header = new Int32Array(buffer, 0, 2);
    this.#bytes = new Uint8Array(buffer, HEADER);
  }

  holds(direction: number): boolean {
    return Atomics.load(this.#header, 0) === direction;
  }

  send(direction: number, head: unknown, blobs: Uint8Array[] = []): void {
    const text = encoder.encode(JSON.stringify([head, blobs.map((blob) => blob.length)]));
    const size = blobs.reduce((sum, blob) => sum + blob.length, HEADER + text.length);
    if (size > this.buffer.byteLength) this.buffer.grow(size);
    let at = 0;
    for (const part of [text, ...blobs]) {
      this.#bytes.set(part, at);
      at += part.length;
    }
    this.#header[1] = text.length;
    Atomics.store(this.#header, 0, direction);
    Atomics.notify(this.#header, 0);
  }

  /** Waits for a message that goes this way. Its blobs are views, good until the next is sent. */
  receive<Head>(direction: number): Message<Head> {
    for (let turn = Atomics.load(this.#header, 0); turn !== direction; turn = Atomics.load(this.#header, 0)) {
      Atomics.wait(this.#header, 0, turn);
    }
    let at = this.#header[1] ?? 0;
    const [head, lengths]: [Head, number[]] = JSON.parse(decoder.decode(this.#bytes.slice(0, at)));
    const blobs = lengths.map((length) => {
      at += length;
      return this.#bytes.subarray(at - length, at);
    });
    return [head, blobs];
  }
}
