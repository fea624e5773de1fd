/** The last checkpoint, in memory and in the store. Invariant: one that a failure left stays until a game plays from it. */
import { type Failure, failure } from '../errors.js';
import type { Packet } from '../messages.js';
import type { Store } from './store.js';

export class Checkpoints {
  last: Packet | undefined;
  readonly #store: Store;
  readonly #onError: (error: Failure) => void;
  #hasFailed = false;

  constructor(store: Store, onError: (error: Failure) => void) {
    [this.#store, this.#onError] = [store, onError];
  }

  /** The one that a page which has just loaded should go on from. */
  async atLoad(always: boolean): Promise<Packet | undefined> {
    const kept = await this.#store.readCheckpoint().catch(() => undefined);
    this.last = kept?.failed || always ? kept?.bytes : undefined;
    return this.last;
  }

  /** Replaces it, and says whether the store took it. The first refusal is reported. */
  async keep(bytes: Packet | undefined, failed = false): Promise<boolean> {
    this.last = bytes;
    try {
      await this.#store.keepCheckpoint(bytes && { bytes, failed });
      return bytes !== undefined;
    } catch (reason) {
      if (bytes && !this.#hasFailed)
        this.#onError(failure('storage-failed', { key: 'checkpoint', reason: String(reason) }));
      this.#hasFailed ||= bytes !== undefined;
      return false;
    }
  }
}
