/** What both sides are made of, in a worker or on the page. Invariant: no message is lost while one starts. */
import type * as Bindings from '../game/game.js';
import type { Abilities, Signal, Start } from '../messages.js';
import site from '../site.js';

/** A side's way to the page: its worker's scope, or a port. */
export interface Channel {
  postMessage(message: Signal | Uint8Array, options?: StructuredSerializeOptions): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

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

/** Says what the side can do, and waits for the page's first message. Its later ones go to the mailbox. */
export async function greet<First, Later>(page: Channel, hello: Abilities): Promise<[First, Mailbox<Later>]> {
  const mailbox = new Mailbox<First | Later>();
  page.onmessage = ({ data }) => mailbox.put(data);
  page.postMessage({ hello });
  return [(await mailbox.take()) as First, mailbox as Mailbox<Later>];
}

/** Makes an instance of the game, and gives it with the launch that it takes. */
export async function instantiate(page: Channel, start: Start): Promise<[typeof Bindings, string]> {
  const game: typeof Bindings = await import(start.game);
  await game.default({ module_or_path: start.module });
  game.connect((packet) => {
    const copy = packet.slice();
    page.postMessage(copy, { transfer: [copy.buffer] });
  });
  return [game, `[${site.launch},${start.overrides}]`];
}
