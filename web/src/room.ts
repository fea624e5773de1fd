/**
 * A site's way into rooms. Only the site of a game that can be in one has this module, which its settings import, so
 * that it is there on the page and in the engine's worker. Invariant: a tab keeps its key for a room through a reload.
 */

/** A WebSocket that is asked, and never calls. `crates/host/web/src/socket.rs` drives it. */
class Line {
  readonly #socket: WebSocket | undefined;
  readonly #unsent: Uint8Array<ArrayBuffer>[] = [];
  readonly #received: Uint8Array[] = [];

  constructor(address: string) {
    try {
      this.#socket = new WebSocket(address);
    } catch {
      // As a secure page refuses a plain address. To the engine it is a server that does not answer.
      return;
    }
    const socket = this.#socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => data instanceof ArrayBuffer && this.#received.push(new Uint8Array(data));
    socket.onopen = () => {
      for (const message of this.#unsent.splice(0)) socket.send(message);
    };
  }

  /** `message` is a view of wasm memory, good only during the call. */
  send(message: Uint8Array): void {
    if (this.#socket?.readyState === WebSocket.CONNECTING) this.#unsent.push(new Uint8Array(message));
    else if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(new Uint8Array(message));
  }

  receive(): Uint8Array | undefined {
    return this.#received.shift();
  }

  isClosed(): boolean {
    return this.#received.length === 0 && (this.#socket?.readyState ?? WebSocket.CLOSED) === WebSocket.CLOSED;
  }

  close(): void {
    this.#socket?.close();
  }
}

Object.assign(globalThis, { orielDial: (address: string) => new Line(address) });

function keyFor(link: URL): string {
  const [name, random] = [`oriel room ${link.host}${link.pathname}`, crypto.getRandomValues(new Uint32Array(4))];
  try {
    const key = sessionStorage.getItem(name) ?? random.join('-');
    sessionStorage.setItem(name, key);
    return key;
  } catch {
    // A sandboxed frame has no storage, and is a new player after a reload.
    return random.join('-');
  }
}

/** What replaces the launch's `room`, given the link that the page asks for. A page that is at a room's link joins it. */
export default function room(given: { link?: string } | null, asked: string | null | undefined): object {
  const here = /\/rooms\/[\w-]+\/(index\.html)?$/.test(location.pathname) ? location.href : undefined;
  const link = asked === undefined ? (given?.link ?? here) : asked;
  if (!link) return {};
  const address = new URL(link, location.href);
  return { room: { ...given, link: address.href, key: keyFor(address) } };
}
