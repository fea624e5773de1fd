/** A worker, which is the side that its name says. */
import { onUncaught } from '../errors.js';
import { pack } from '../messages.js';
import { engine } from './engine.js';
import { render } from './render.js';
import type { Channel } from './worker.js';

const page = self as unknown as Channel;
onUncaught((failed) => page.postMessage(pack({ failed })));
// The engine calls this around a script's code, so that the page can end one that never returns.
Object.assign(globalThis, { orielRunning: (running: string | null = null): void => page.postMessage({ running }) });
void (self.name === 'engine' ? engine : render)(page);
