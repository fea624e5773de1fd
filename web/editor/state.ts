/**
 * What the page knows of its session, and which target it shows.
 *
 * Invariant: the session owns everything. This is only its last answer, so an agent's edits show like the page's own.
 */
import { ask, coalesced, connect } from './link.js';
import type { Failure, List, LogItem, Observer, Target, Workspace } from './replies.js';

/** Play, or an asset. `name` is its target's. */
export interface Tab {
  name: string;
  asset?: string;
  kind?: string;
}

const POLL_MILLISECONDS = 400;
const NOTICE_MILLISECONDS = 9000;
const MOST_PREVIEWS = 4;
/** The kinds of asset that time changes. */
export const MOVING = /^(animation-clip|render-feature|video)$/;
export const PLAY: Tab = { name: 'play' };

export const state = {
  isConnected: undefined as boolean | undefined,
  workspace: undefined as Workspace | undefined,
  logs: [] as LogItem[],
  tabs: [PLAY],
  tab: undefined as Tab | undefined,
  /** That of the tab, once it is open. */
  target: undefined as Target | undefined,
  /** Changes whenever what the target holds may have. */
  mark: '',
  /** What the picture on the screen was seen from. */
  observer: undefined as Observer | undefined,
  tool: 'move' as 'move' | 'rotate' | 'scale',
  isLocal: false,
  /** What the page is waiting for, in words. */
  busy: '',
  notice: undefined as Failure | undefined,
};

const listeners = new Set<() => void>();
let noticeTimer = 0;

export function listen(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function update(changes: Partial<typeof state> = {}): void {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

export function complain(thrown: unknown): void {
  const notice =
    thrown instanceof Error
      ? { code: 'page-failed', expected: '', hint: thrown.message, detail: {} }
      : (thrown as Failure);
  // The banner says the one, and the next refresh mends the other.
  if (notice.code === 'session-lost' || notice.code === 'stale-target') return;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: undefined }), NOTICE_MILLISECONDS);
  update({ notice });
}

/** Asks the generation of the target that is shown. */
export function askShown<Reply = unknown>(method: string, params: object = {}): Promise<Reply> {
  return ask<Reply>(method, { ...params, on: state.target?.target ?? state.tab?.name });
}

export const refresh = coalesced(async () => {
  const workspace = await ask<Workspace>('workspace');
  const target = workspace.targets.find((it) => it.name === state.tab?.name);
  const observer = target?.target === state.target?.target ? state.observer : undefined;
  update({ workspace, target, observer, mark: `${target?.target} ${target?.hash} ${workspace.revision}` });
});

/** Does something for the user, tells of any failure, and shows what came of it. Says whether it worked. */
export async function act(work: () => Promise<unknown>, busy = ''): Promise<boolean> {
  if (busy) update({ busy });
  const worked = await work().then(
    () => true,
    (thrown) => {
      complain(thrown);
      return false;
    },
  );
  await refresh().catch(complain);
  if (busy) update({ busy: '' });
  return worked;
}

export const isSceneFile = (path: string | undefined): boolean => /\.scene\.json$/i.test(path ?? '');

/** Names are the whole session's, and it may have other pages. */
export const previewName = (): string => `editor-${crypto.randomUUID().slice(0, 8)}`;

/** Places the observer of a scene that has just been opened. */
export async function survey(on: string): Promise<void> {
  const has = async (name: string) => (await ask<{ total: number }>('query', { on, with: [name], limit: 1 })).total > 0;
  // With no code to choose among them, all of a game's menus would lie over its world.
  const hasWorld = (await Promise.all(['oriel.MeshRenderer', 'oriel.Sprite', 'oriel.TileLayer'].map(has))).includes(
    true,
  );
  const { height } = await ask<Observer>('observer.set', { on, ui: hasWorld ? 'hidden' : 'shown' });
  // A flat scene is best seen as its camera sees it.
  if (!height) await ask('observer.focus', { on, most: true });
}

/** Shows a tab. A preview that is not open, as after a lost connection, is opened anew. */
export async function show(tab: Tab): Promise<void> {
  const isOpen = state.workspace?.targets.some((it) => it.name === tab.name);
  if (state.tab !== tab && state.tab !== PLAY && state.target?.state === 'running') askShown('pause').catch(complain);
  update({ tab, target: undefined, observer: undefined });
  const open = async (): Promise<void> => {
    const { name: on, asset, kind } = tab;
    await ask('preview.open', { asset, name: on, size: [320, 200] });
    if (isSceneFile(asset)) await survey(on);
    else if (MOVING.test(kind ?? '')) await ask('resume', { on });
  };
  if (isOpen || tab === PLAY) await act(async () => {});
  else if (!(await act(open, `Opening ${tab.asset}`))) await close(tab);
}

/** Opens an asset. Scene files have a tab each, and all else shares one. */
export async function openAsset(asset: string, kind: string): Promise<void> {
  const previews = state.tabs.filter((tab) => tab !== PLAY);
  const known = previews.find((tab) => tab.asset === asset);
  if (known) return show(known);
  const shared = previews.find((tab) => !isSceneFile(asset) && !isSceneFile(tab.asset));
  const old = shared ?? (previews.length < MOST_PREVIEWS ? undefined : previews[1]);
  const tab = { name: previewName(), asset, kind };
  update({ tabs: [...previews.filter((it) => it !== old), tab, PLAY], tab, target: undefined });
  if (old) await close(old);
  await show(tab);
}

export async function close(tab: Tab): Promise<void> {
  update({ tabs: state.tabs.filter((it) => it !== tab) });
  if (state.workspace?.targets.some((it) => it.name === tab.name)) {
    await act(() => ask('preview.close', { target: tab.name }));
  }
  if (state.tab === tab) await show(state.tabs[0] ?? PLAY);
}

async function poll(): Promise<void> {
  if (state.isConnected && !document.hidden && !state.busy) {
    await refresh().catch(complain);
    const logs = (on: string) => ask<List<LogItem>>('logs', { on }).then(({ items }) => items);
    const shown = state.tab !== PLAY && state.target?.hash ? state.target.name : undefined;
    await Promise.all([logs(PLAY.name), shown ? logs(shown) : []]).then(
      (all) => update({ logs: all.flat() }),
      () => {},
    );
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

export function start(): void {
  connect(async (isConnected) => {
    update({ isConnected, target: undefined, busy: '' });
    if (!isConnected) return;
    await refresh().catch(complain);
    const scene = state.workspace?.scene;
    await (state.tab || !scene ? show(state.tab ?? PLAY) : openAsset(scene, 'scene'));
  });
  void poll();
}
