/** The page's line to the command that serves it. Invariant: messages arrive in the order sent. */
import site from '../site.js';

let queue: Promise<unknown> = Promise.resolve();

function post(route: string, body: string | Uint8Array<ArrayBuffer>): void {
  // A page outlives its server when the user ends the command; the game should play on.
  const send = (): Promise<unknown> =>
    fetch(route, { method: 'POST', headers: { 'Oriel-Token': site.token }, body }).catch(() => {});
  queue = queue.then(send);
}

/** Sends `News`, as JSON. */
export function sendNews(news: string): void {
  post('news', news);
}

export function sendPicture(picture: Uint8Array<ArrayBuffer>): void {
  post('picture', picture);
}

/** Shows that the page is alive, so that a long run is not taken for a dead browser. */
export function keepInTouch(): void {
  const beat = (): void => sendNews('"alive"');
  beat();
  setInterval(beat, 500);
}
