/**
 * The page's one way to its session: JSON-RPC, and the files that operations write.
 *
 * Invariant: a request is sent once. If the connection drops, all that are out fail, and none is sent again.
 */
import type { Failure, List } from './replies.js';

const LOST: Failure = {
  code: 'session-lost',
  expected: 'the session to answer',
  hint: 'run `oriel editor`',
  detail: {},
};
const RETRY_MILLISECONDS = 1000;

// The token leaves the address bar, but outlasts a reload.
if (location.hash) sessionStorage.setItem('token', location.hash.slice(1));
history.replaceState(null, '', location.pathname);
const token = sessionStorage.getItem('token') ?? '';

const waiting = new Map<number, { resolve(result: never): void; reject(failure: Failure): void }>();
let socket: WebSocket | undefined;
let asked = 0;

/** Connects, and does so again whenever the connection drops. */
export function connect(changed: (isUp: boolean) => void): void {
  socket = new WebSocket(`ws://${location.host}/rpc?token=${token}`);
  socket.onopen = () => changed(true);
  socket.onmessage = ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) waiting.get(id)?.reject(error.data);
    else waiting.get(id)?.resolve(result as never);
    waiting.delete(id);
  };
  socket.onclose = () => {
    changed(false);
    for (const { reject } of waiting.values()) reject(LOST);
    waiting.clear();
    setTimeout(() => connect(changed), RETRY_MILLISECONDS);
  };
}

export function ask<Reply = unknown>(method: string, params: object = {}): Promise<Reply> {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) return reject(LOST);
    waiting.set(++asked, { resolve, reject });
    socket.send(JSON.stringify({ jsonrpc: '2.0', id: asked, method, params }));
  });
}

/** A reply, with the items of all of its pages. */
export async function askAll<Reply extends List<unknown>>(method: string, params: object = {}): Promise<Reply> {
  const whole = await ask<Reply>(method, params);
  while (whole.next != null) {
    const { items, next } = await ask<Reply>(method, { ...params, cursor: whole.next });
    whole.items.push(...items);
    whole.next = next;
  }
  return whole;
}

/** A picture or a sound, by the path that a reply gave. */
export async function output(path: string): Promise<Blob> {
  const inside = path.split(/[\\/]/).slice(-2).map(encodeURIComponent).join('/');
  const response = await fetch(`../files/${inside}`, { headers: { authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`${path} could not be read`);
  return response.blob();
}

/** Makes `work` run one at a time. All that ask while it runs share one more run. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    const run = (): Promise<void> => {
      next = undefined;
      return work();
    };
    next ??= last.then(run, run);
    last = next;
    return next;
  };
}
