/** Play's time and input, and the snapshots of its timeline. */
import { follow, pixelOf } from './gestures.js';
import { ask, coalesced } from './link.js';
import { redraw, thumbnail } from './picture.js';
import type { Target } from './replies.js';
import { act, askShown, complain, listen, PLAY, refresh, show, state, update } from './state.js';

export interface Moment {
  name: string;
  tick: number;
  picture: string | undefined;
}

const MOST_MOMENTS = 30;
const TICKS_APART = 120;
const BUTTONS = ['MouseLeft', 'MouseMiddle', 'MouseRight'];

export let moments: Moment[] = [];
let [generation, taken, isTaking] = ['', 0, false];

export const play = (): Target | undefined => state.workspace?.targets[0];

/** Adds the present to the timeline, in place of any later moments. */
async function keep(): Promise<void> {
  const name = `editor-${taken++ % MOST_MOMENTS}`;
  const { tick } = await ask<{ tick: number }>('snapshot.save', { name });
  const picture = state.tab === PLAY && state.observer ? thumbnail() : undefined;
  moments = [...moments.filter((it) => it.tick < tick && it.name !== name), { name, tick, picture }];
  update();
}

listen(() => {
  const { target = '', tick = 0, state: stands } = play() ?? {};
  if (generation !== target) [generation, moments, isTaking] = [target, [], false];
  const before = moments.findLast((it) => it.tick <= tick)?.tick ?? -Infinity;
  if (stands !== 'running' || state.tab !== PLAY || isTaking || tick < before + TICKS_APART) return;
  isTaking = true;
  // Until the next refresh, the tick that is known is from before the snapshot.
  keep()
    .then(refresh)
    .then(() => {
      isTaking = false;
    }, complain);
});

/** Saves the scenes, which are what Play runs, and shows it. */
async function enter(): Promise<void> {
  if (state.workspace?.unsaved.length) await ask('scene.save');
  if (state.tab !== PLAY) await show(PLAY);
  if (!moments.length) await keep();
}

/** Whether the time buttons are for the preview that is shown, as for a clip. */
export const isAboutPreview = (): boolean => state.tab !== PLAY && state.tab?.kind !== 'scene';

async function time(method: string): Promise<void> {
  if (isAboutPreview()) return void (await act(() => askShown(method)));
  await act(async () => {
    if (method !== 'pause') await enter();
    await ask(method);
    if (method !== 'resume') await keep();
  });
}

export const resume = () => time('resume');
export const pause = () => time('pause');
export const step = () => time('step');

export async function stop(): Promise<void> {
  await act(() => ask('dev.restart'), 'Starting again');
  await show(state.tabs[0] ?? PLAY);
}

export async function restore(name: string): Promise<void> {
  await act(() => ask('pause').then(() => ask('snapshot.restore', { name })));
  if (state.tab !== PLAY) await show(PLAY);
}

/** Hands the picture to the observer, which starts where the game's camera is, or back. */
export async function observe(isOn: boolean): Promise<void> {
  const take = async (): Promise<unknown> => {
    const [width = 0, height = 0] = state.target?.size ?? [];
    const { position } = await askShown<{ position?: number[] }>('pick', { x: width >> 1, y: height >> 1, now: true });
    return askShown('observer.set', { lookAt: position });
  };
  release();
  await act(isOn ? take : () => askShown('observer.release'));
  redraw();
}

const held = new Set<string>();
const events: object[] = [];
const flush = coalesced(async () => {
  const [method, ticks] = play()?.state === 'running' ? ['resume', undefined] : ['step', 0];
  const all = events.splice(0).map((event) => ({ tick: 0, ...event }));
  // A key that the engine does not know spoils only its own request.
  const [keys, others] = [all.filter((it) => 'press' in it || 'release' in it), all.filter((it) => 'pointer' in it)];
  await Promise.allSettled([others, ...keys].map((some) => ask(method, { ticks, events: some })));
});

function send(event: object): void {
  events.push(event);
  void flush();
}

export function key(name: string, isDown: boolean): void {
  if (held.has(name) === isDown) return;
  if (isDown) held.add(name);
  else held.delete(name);
  send(isDown ? { press: name } : { release: name });
}

export function release(): void {
  for (const name of held) key(name, false);
}

export function point(event: PointerEvent | WheelEvent): void {
  if (play()?.state !== 'running') return;
  const more = 'deltaY' in event ? { wheel: [0, -event.deltaY / 100] } : { motion: [event.movementX, event.movementY] };
  send({ pointer: pixelOf(event), ...more });
}

export function click(down: PointerEvent): void {
  const name = BUTTONS[down.button];
  if (!name) return;
  point(down);
  key(name, true);
  follow({ move() {}, key: ({ code, type }) => key(code, type === 'keydown'), end: () => key(name, false) });
}
