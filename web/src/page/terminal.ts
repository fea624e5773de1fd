/** The page's line to the command that serves it. Invariant: packets arrive in the order sent. */
import { type Packet, pack } from '../messages.js';
import site from '../site.js';

const address = new URL(`link?token=${site.token}`, document.baseURI);
address.protocol = address.protocol.replace('http', 'ws');
const socket = new WebSocket(address);
const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
socket.binaryType = 'arraybuffer';

export function send(packet: Packet): void {
  // A page outlives its server when the user ends the command; the game should play on.
  void opened.then(() => socket.readyState === WebSocket.OPEN && socket.send(packet));
}

/** Hands over the command's requests. Its one text means that there is a new build to load. */
export function onRequest(handle: (request: Packet) => void): void {
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) =>
    typeof data === 'string' ? location.reload() : handle(new Uint8Array(data));
}

/** Shows that the page is alive, so that a long run is not taken for a dead browser. */
export function keepInTouch(): void {
  const beat = (): void => send(pack({ alive: null }));
  beat();
  setInterval(beat, 500);
}
