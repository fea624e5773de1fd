/**
 * The entity that is selected, and edits of it.
 *
 * Invariant: in a preview an edit goes to the scene file that has the entity, or that holds its model. In Play it
 * goes to the running World only.
 */
import { ask, coalesced } from './link.js';
import { type Affine, IDENTITY } from './math.js';
import { redraw } from './picture.js';
import type { Entity, Failure, List, Origin } from './replies.js';
import { act, askShown, complain, isSceneFile, listen, PLAY, state, update } from './state.js';

/** The arguments by which `scene` operations know an entity. */
export interface Address {
  scene: string;
  key: string;
  within?: string;
}

export interface Selection extends Entity {
  /** It, and then its ancestors. */
  line: Origin[];
  address: Address | undefined;
  /** World from its parent. */
  parent: Affine;
}

export let selection: Selection | undefined;
/** The names to look for, in turn: an entity that is spawned afresh keeps its path, but not its id. */
let wanted: string[] = [];
let [mark, tab, highlighted] = ['', state.tab, ''];

const holderOf = (line: Origin[], one: Origin): Origin | undefined => line.find((it) => it.id === one.holder);

function addressOf(line: Origin[]): Address | undefined {
  let written = line[0];
  while (written && !isSceneFile(written.scene)) written = holderOf(line, written);
  if (!written?.scene || !written.name || state.tab === PLAY) return undefined;
  const within = line.slice(0, line.indexOf(written)).map((it) => it.name);
  return { scene: written.scene, key: written.name, ...(within.length ? { within: within.reverse().join('/') } : {}) };
}

export function matrixOf(value: unknown): Affine {
  const numbers = (value as number[] | undefined)?.flat() ?? IDENTITY.flat();
  return [0, 3, 6, 9].map((at) => numbers.slice(at, at + 3)) as Affine;
}

async function read(name: string): Promise<Selection> {
  const [entity, { items: line }] = await Promise.all([
    askShown<Entity>('get', { name }),
    askShown<List<Origin>>('origin', { name }),
  ]);
  const above = line[1] && (await askShown<Entity>('get', { name: line[1].id }));
  return { ...entity, line, address: addressOf(line), parent: matrixOf(above?.components.GlobalTransform?.matrix) };
}

const reread = coalesced(async () => {
  const names = wanted;
  let found: Selection | undefined;
  for (const name of names) found ??= await read(name).catch(() => undefined);
  if (names !== wanted) return;
  selection = found;
  if (found) wanted = [found.id, found.name];
  update();
  const outlined = `${state.target?.target} ${found?.id}`;
  if (state.target && outlined !== highlighted) {
    highlighted = outlined;
    await askShown('highlight', { names: found ? [found.id] : [] }).catch(() => {});
    redraw();
  }
});

listen(() => {
  if (tab !== state.tab) [tab, wanted, selection] = [state.tab, [], undefined];
  if (mark === state.mark) return;
  mark = state.mark;
  void reread();
});

export function select(name?: string): Promise<void> {
  wanted = name ? [name] : [];
  return reread();
}

/** Selects what is at a pixel. Unless `isDeep`, a model or a scene that is used many times counts as one thing. */
export async function pick(x: number, y: number, isDeep: boolean): Promise<void> {
  const { id } = await askShown<{ id?: string }>('pick', { x, y, now: true });
  if (!id || isDeep) return select(id);
  const { items: line } = await askShown<List<Origin>>('origin', { name: id });
  let whole = line[0];
  while (whole?.holder && (!isSceneFile(whole.scene) || whole.instances !== 1)) whole = holderOf(line, whole);
  return select(whole?.id ?? id);
}

export const isEditable = (): boolean => state.tab === PLAY || selection?.address !== undefined;

/** Sets `Component.field` or a whole component. In a file, null takes it out. */
export function edit(field: string, value: unknown, { id, address } = selection as Selection): Promise<boolean> {
  return act(() =>
    address ? ask('scene.set', { ...address, field, value }) : askShown('set', { name: id, field, value }),
  );
}

/** The path of an entity beside the selected one. */
const beside = (key: string): string => [...(selection?.name.split('/').slice(0, -1) ?? []), key].join('/');

/** Adds an entity under the first key like `stem` that is free, and gives that. */
async function addAs(stem: string, scene: string, members: unknown): Promise<string> {
  for (let count = 1; ; count++) {
    const key = count > 1 ? `${stem.replace(/\d+$/, '')}${count}` : stem;
    const failure = await ask('scene.add', { scene, key, members }).then(
      () => undefined,
      (thrown: Failure) => thrown,
    );
    if (!failure) return key;
    if (failure.detail.field !== 'KEY') throw failure;
  }
}

/** Adds an entity to the scene that is shown, where the observer looks. */
export async function add(stem: string, members: object): Promise<void> {
  const position = (state.observer?.lookAt ?? [0, 0, 0]).map((part) => Math.round(part * 10) / 10 + 0);
  await act(async () => select(await addAs(stem, state.tab?.asset ?? '', { Transform: { position }, ...members })));
}

/** The address of the selected entity, if it is one of its file's own. */
export const ownAddress = (): Address | undefined => (selection?.address?.within ? undefined : selection?.address);

export async function duplicate(): Promise<void> {
  const address = ownAddress();
  if (!address) return;
  await act(async () => {
    const { members } = await ask<{ members: unknown }>('scene.get', address);
    await select(beside(await addAs(address.key, address.scene, members)));
  });
}

export async function rename(to: string): Promise<void> {
  await act(() => ask('scene.rename', { ...ownAddress(), to }).then(() => select(beside(to))));
}

export async function remove(): Promise<void> {
  const [address, name] = [ownAddress(), selection?.id];
  if (address) await act(() => ask('scene.remove', address));
  else if (name && state.tab === PLAY) await act(() => askShown('despawn', { name }));
}

export function focus(): void {
  askShown('observer.focus', { name: selection?.id, most: !selection && isSceneFile(state.tab?.asset) }).then(
    redraw,
    complain,
  );
}
