/**
 * Gamepads, which a page must poll. Invariant: one belongs to the lowest player who has none, and gets a new number each
 * time that it is plugged in. A rumble for a number that is no longer there is dropped.
 */
import type { EngineEvent, Input, Pair, Shake } from '../messages.js';

/** In the order of the standard mapping. The engine makes buttons of the triggers itself. */
const BUTTONS =
  'South East West North LeftBumper RightBumper - - Select Start LeftStick RightStick Up Down Left Right Home'.split(
    ' ',
  );
const POLL_MILLISECONDS = 4;

interface Pad {
  id: string;
  player: number;
  number: number;
  /** The last event for each of its parts, as JSON. */
  told: string[];
}

let lastNumber = 0;

/** An event for each part of a gamepad, as it is now. */
function read(pad: Pick<Gamepad, 'axes' | 'buttons'>): Input[] {
  const stick = (at: number): Pair => [pad.axes[at] ?? 0, -(pad.axes[at + 1] ?? 0)];
  const buttons = BUTTONS.flatMap((name, at): Input[] =>
    name === '-' ? [] : [pad.buttons[at]?.pressed ? { press: `Pad${name}` } : { release: `Pad${name}` }],
  );
  const triggers: Pair = [pad.buttons[6]?.value ?? 0, pad.buttons[7]?.value ?? 0];
  return [{ leftStick: stick(0) }, { rightStick: stick(2) }, { triggers }, ...buttons];
}

/** Sends what gamepads do until `signal` aborts. Gives the function that shakes one. */
export function followPads(signal: AbortSignal, send: (event: EngineEvent) => void): (shake: Shake) => void {
  /** By `Gamepad.index`. */
  const pads = new Map<number, Pad>();
  const unplug = (index: number): void => {
    const pad = pads.get(index);
    if (pads.delete(index) && pad) send({ pad: [pad.player, 'unplug'] });
  };
  const plug = ({ id, index }: Gamepad): Pad => {
    let player = 0;
    while ([...pads.values()].some((pad) => pad.player === player)) player++;
    const told = read({ axes: [], buttons: [] }).map((input) => JSON.stringify(input));
    const pad = { id, player, number: ++lastNumber, told };
    pads.set(index, pad);
    send({ pad: [player, { plug: pad.number }] });
    return pad;
  };
  const poll = (): void => {
    const present = navigator.getGamepads();
    for (const [index, { id }] of pads) if (!present[index]?.connected || present[index].id !== id) unplug(index);
    for (const real of present) {
      if (!real?.connected) continue;
      const { player, told } = pads.get(real.index) ?? plug(real);
      read(real).forEach((input, at) => {
        const text = JSON.stringify(input);
        if (text !== told[at]) send({ pad: [player, input] });
        told[at] = text;
      });
    }
  };
  if (!signal.aborted) {
    const timer = setInterval(poll, POLL_MILLISECONDS);
    signal.addEventListener('abort', () => clearInterval(timer));
    // Another of the same make may take its place between two polls.
    addEventListener('gamepaddisconnected', ({ gamepad }) => unplug(gamepad.index), { signal });
  }

  return ([ticket, number, [strongMagnitude, weakMagnitude, seconds]]) => {
    const index = [...pads].find(([, pad]) => pad.number === number)?.[0];
    if (index === undefined) return;
    const effect = { strongMagnitude, weakMagnitude, duration: seconds * 1000 };
    const playing = navigator.getGamepads()[index]?.vibrationActuator?.playEffect?.('dual-rumble', effect);
    // The promise waits for the end, but a refusal comes at once.
    const begun = new Promise((resolve) => setTimeout(resolve, 2 * POLL_MILLISECONDS));
    void Promise.race([playing ?? Promise.reject(), begun])
      .then(
        () => true,
        () => false,
      )
      .then((played) => send({ order: { rumbled: [ticket, played] } }));
  };
}
