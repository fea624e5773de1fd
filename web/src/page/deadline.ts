/** Notices a script that never returns, which its own worker cannot. */
import { type Failure, failure } from '../errors.js';
import type { Running } from '../messages.js';

const SECONDS = 10;

/** Gives the function that hears what the engine enters and leaves. */
export function watchScripts(signal: AbortSignal, fail: (error: Failure) => void): (news: Running) => void {
  let [system, seconds]: [string | null, number] = [null, 0];
  // Counted, not timed: a machine that slept, or a page that was blocked, is not the script's fault.
  const timer = setInterval(() => {
    if (system !== null && ++seconds > SECONDS) fail(failure('script-timeout', { system, seconds: SECONDS }));
  }, 1000);
  signal.addEventListener('abort', () => clearInterval(timer));
  return ({ running }) => {
    [system, seconds] = [running, 0];
  };
}
