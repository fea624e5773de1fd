/** Saves and checkpoints, in IndexedDB. Invariant: each change is one transaction, and they are done in order. */
import type { Packet, StorageRequest } from '../messages.js';

export interface Checkpoint {
  bytes: Packet;
  /** Whether the run that made it failed. */
  failed: boolean;
}

/** No key of a game's has a space. */
const CHECKPOINT = 'last checkpoint';
const VALUES = 'values';

export class Store {
  readonly #name: string | null;
  #database: Promise<IDBDatabase> | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(name: string | null) {
    this.#name = name;
  }

  /** Does what a game asked, and gives the text that it read. */
  async run({ key, action, text }: StorageRequest): Promise<string | null> {
    if (action === 'read') return (await this.#use('readonly', (values) => values.get(key))) ?? null;
    await this.#use(
      'readwrite',
      (values): IDBRequest => (action === 'write' ? values.put(text, key) : values.delete(key)),
    );
    return null;
  }

  readCheckpoint(): Promise<Checkpoint | undefined> {
    return this.#use('readonly', (values) => values.get(CHECKPOINT));
  }

  async keepCheckpoint(checkpoint: Checkpoint | undefined): Promise<void> {
    await this.#use(
      'readwrite',
      (values): IDBRequest => (checkpoint ? values.put(checkpoint, CHECKPOINT) : values.delete(CHECKPOINT)),
    );
  }

  /** Waits for all that has been asked. */
  async idle(): Promise<void> {
    await this.#queue;
  }

  async close(): Promise<void> {
    await this.#queue;
    (await this.#database?.catch(() => undefined))?.close();
  }

  #use<T>(mode: IDBTransactionMode, ask: (values: IDBObjectStore) => IDBRequest<T>): Promise<T> {
    const done = this.#queue.then(async () => {
      this.#database ??= this.#open().catch((reason) => {
        this.#database = undefined;
        throw reason;
      });
      const transaction = (await this.#database).transaction(VALUES, mode);
      const request = ask(transaction.objectStore(VALUES));
      return new Promise<T>((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #open(): Promise<IDBDatabase> {
    return new Promise((resolve, reject) => {
      if (this.#name === null) throw new Error('the app has no store');
      const request = indexedDB.open(`oriel/${this.#name}`, 1);
      request.onupgradeneeded = () => request.result.createObjectStore(VALUES);
      request.onsuccess = () => {
        // A browser closes it when the site's data is cleared. The next request opens it again.
        const forget = (): void => {
          request.result.close();
          this.#database = undefined;
        };
        resolve(Object.assign(request.result, { onclose: forget, onversionchange: forget }));
      };
      request.onerror = () => reject(request.error);
    });
  }
}
