/** What both workers are made of. Invariant: no message is lost while the module is instantiated. */
import { onUncaught } from '../errors.js';
import { pack } from '../messages.js';

/** A queue with one reader. */
export class Mailbox<T> {
  readonly #items: T[] = [];
  #reader: ((item: T) => void) | undefined;

  put(item: T): void {
    const reader = this.#reader;
    this.#reader = undefined;
    if (reader) reader(item);
    else this.#items.push(item);
  }

  async take(): Promise<T> {
    return (
      this.#items.shift() ??
      new Promise<T>((resolve) => {
        this.#reader = resolve;
      })
    );
  }
}

/** Sends the page a copy of a packet. Rust imports this, since a panic hook can hold no JavaScript value. */
export function tellPacket(packet: Uint8Array): void {
  const copy = packet.slice();
  postMessage(copy, { transfer: [copy.buffer] });
}

/** Runs `main` on the page's first message. Its later ones go to `main`'s mailbox. */
export function serve<First, Later>(main: (start: First, mailbox: Mailbox<Later>) => Promise<void>): void {
  onUncaught((failed) => tellPacket(pack({ failed })));
  self.onmessage = ({ data: start }: MessageEvent<First>) => {
    const mailbox = new Mailbox<Later>();
    self.onmessage = ({ data }: MessageEvent<Later>) => mailbox.put(data);
    void main(start, mailbox);
  };
}
