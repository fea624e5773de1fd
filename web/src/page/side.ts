/** The engine or the renderer, in a worker of its own or on the page. Invariant: both are spoken to alike. */
import { type Failure, pageFailed } from '../errors.js';
import type { Abilities, Packet, Signal } from '../messages.js';
import type { Channel } from '../workers/worker.js';

let instances = 0;

export class Side {
  /** Rejects if a worker cannot be made or loaded. */
  readonly abilities: Promise<Abilities>;
  readonly name: 'engine' | 'render';
  readonly inWorker: boolean;
  onMessage: (message: Signal | Packet) => void = () => {};
  /** It threw something that nothing caught, or let go of its lock. */
  onCrash: (error: Failure) => void = () => {};
  #channel: Worker | MessagePort | undefined;
  /** A side on the page is handed its start directly, since a canvas element cannot be sent. */
  #page: MessagePort | undefined;
  #started = false;

  constructor(name: 'engine' | 'render', inWorker: boolean) {
    [this.name, this.inWorker] = [name, inWorker];
    this.abilities = new Promise((resolve, reject) => {
      const crash = (reason: unknown): void => {
        reject(reason);
        this.onCrash(pageFailed(reason));
      };
      if (inWorker) {
        this.#channel = new Worker(new URL(`../workers/main.js?${name}`, import.meta.url), { type: 'module', name });
        this.#channel.onerror = (event) => crash(event.message ?? `the ${name} worker did not load`);
      } else {
        const { port1, port2 } = new MessageChannel();
        this.#channel = port1;
        const main =
          name === 'engine'
            ? import('../workers/engine.js').then((it) => it.engine)
            : import('../workers/render.js').then((it) => it.render);
        main.then((run) => run(port2 as Channel)).catch((thrown) => crash(thrown?.stack ?? thrown));
        this.#page = port2;
      }
      this.#channel.onmessage = ({ data }: MessageEvent<Signal | Packet>) => {
        if ('hello' in data && data.hello) resolve(data.hello);
        else if ('life' in data && data.life)
          navigator.locks.request(data.life, () => crash(`the ${name} worker ended`));
        else this.onMessage(data);
      };
    });
    this.abilities.catch(() => {});
  }

  /** The address of bindings that no other side on this page has, since they hold their instance. */
  bindings(address: string): string {
    return this.inWorker ? address : `${address}#${++instances}`;
  }

  start(start: object, transfer: Transferable[]): void {
    this.#started = true;
    if (this.#page) this.#page.onmessage?.(new MessageEvent('message', { data: start }));
    else this.#channel?.postMessage(start, transfer);
  }

  send(message: string | Packet): void {
    this.#channel?.postMessage(message);
  }

  /** A side on the page cannot be stopped from outside, so it is told `last`. A device that comes late is then freed. */
  end(last: string): void {
    [this.onMessage, this.onCrash] = [() => {}, () => {}];
    if (this.#channel && 'terminate' in this.#channel) this.#channel.terminate();
    else if (this.#started) this.send(last);
    this.#channel = undefined;
  }
}
