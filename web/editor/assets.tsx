/** The asset browser: the project's sources, and what is inside the chosen one. */
import { useState } from 'preact/hooks';
import { ask, askAll, output } from './link.js';
import { THUMBNAIL, thumbnail, thumbnails } from './picture.js';
import type { Asset, List, Target } from './replies.js';
import { add } from './selection.js';
import {
  act,
  complain,
  isSceneFile,
  listen,
  MOVING,
  openAsset,
  previewName,
  show,
  state,
  survey,
  type Tab,
  update,
} from './state.js';
import { Button, Empty, Icon, iconOfKind, useAnswer } from './widgets.js';

const MOST_CARDS = 200;
/** Each takes a process and a GPU device, for which other requests wait. */
const AT_ONCE = 12;
/** Kinds with nothing to show. */
const UNSEEN = /^(script|pack|skeleton|skin|sampler|pipeline|material-layers|animation-graph|nav-mesh|font|tileset)$/;
const FACTS = ['bytes', 'entities', 'triangles', 'width', 'height', 'seconds', 'freshness'];

/** The members of an entity that shows an asset, by its kind. */
const PLACED: Record<string, (asset: string) => object> = {
  scene: (scene) => ({ scene }),
  mesh: (mesh) => ({ MeshRenderer: { mesh } }),
  texture: (texture) => ({ Sprite: { texture } }),
  atlas: (atlas) => ({ Sprite: { atlas } }),
  audio: (clip) => ({ SoundSource: { clip } }),
  'render-feature': (it) =>
    /\.particles\.json$/i.test(it) ? { ParticlePlayer: { effect: it } } : { RenderFeature: { program: it } },
};

type Inspected = Record<string, unknown> & { contains: List<Asset> };

async function inspect(asset: string): Promise<Inspected> {
  const whole = await ask<Inspected>('asset.inspect', { asset });
  for (let cursor = whole.contains.next; cursor !== null && whole.contains.items.length < MOST_CARDS; ) {
    const { contains } = await ask<Inspected>('asset.inspect', { asset, cursor });
    whole.contains.items.push(...contains.items);
    cursor = contains.next;
  }
  return whole;
}

function Card({
  asset: { path, kind, freshness },
  isChosen,
  choose,
}: {
  asset: Asset;
  isChosen: boolean;
  choose(): void;
}) {
  const picture = thumbnails.get(path);
  const press = (): void => {
    choose();
    if (kind && !UNSEEN.test(kind)) void openAsset(path, kind);
  };
  return (
    <button
      type="button"
      class={`card ${freshness}`}
      title={path}
      aria-label={path}
      aria-pressed={isChosen}
      onClick={press}
    >
      <span class="thumbnail">{picture ? <img src={picture} alt="" /> : <Icon name={iconOfKind(kind)} />}</span>
      <span class="name">{path.split('/').at(-1)}</span>
      <small>{freshness === 'failed' ? 'failed' : kind}</small>
    </button>
  );
}

/** Draws an asset's card in a preview that no tab shows. */
async function drawCard({ path, kind }: Asset): Promise<void> {
  const { target: on } = await ask<Target>('preview.open', { asset: path, name: previewName(), size: THUMBNAIL });
  try {
    if (isSceneFile(path)) await survey(on);
    else if (MOVING.test(kind ?? '')) await ask('step', { on, ticks: 12 });
    const { picture } = await ask<{ picture: string }>('shot', { on, live: true });
    thumbnails.set(path, thumbnail(await createImageBitmap(await output(picture))));
  } finally {
    await ask('preview.close', { target: on });
  }
}

async function drawCards(assets: Asset[]): Promise<void> {
  for (const asset of assets) {
    update({ busy: `Drawing ${asset.path}` });
    await drawCard(asset).catch(complain);
  }
}

/** The tabs of scene files, the last shown first. */
let scenes: Tab[] = [];
listen(() => {
  const { tab, tabs } = state;
  scenes = [...new Set([...(tab ? [tab] : []), ...scenes])].filter((it) => tabs.includes(it) && isSceneFile(it.asset));
});

async function place(asset: string, kind: string, scene: Tab): Promise<void> {
  await show(scene);
  await add(asset.split('/').at(-1)?.split('.')[0] || kind, PLACED[kind]?.(asset) ?? {});
}

export function Assets() {
  const [[text, setText], [source, setSource], [chosen, setChosen]] = [
    useState(''),
    useState<string>(),
    useState<Asset>(),
  ];
  const { workspace, isConnected } = state;
  const cooks = workspace?.unsaved.length ? undefined : workspace?.revision;
  const sources = useAnswer(() => askAll<List<Asset>>('asset.list'), [cooks, isConnected])?.items ?? [];
  const facts = useAnswer(() => (source?.startsWith('src/') === false ? inspect(source) : undefined), [source, cooks]);
  const isFound = (asset: Asset): boolean => `${asset.path} ${asset.kind}`.toLowerCase().includes(text.toLowerCase());
  const [found, parts] = [
    sources.filter((it) => !it.path.startsWith('builtin:') && isFound(it)),
    facts?.contains.items.filter((it) => !UNSEEN.test(it.kind ?? '')) ?? [],
  ];
  const undrawn = [...parts, ...found].filter(
    ({ path, kind, freshness }) =>
      kind && kind !== 'audio' && !UNSEEN.test(kind) && freshness !== 'failed' && !thumbnails.has(path),
  );
  const [asset, kind] = [chosen?.path ?? '', chosen?.kind ?? ''];
  const into = kind in PLACED ? scenes.find((it) => it.asset !== asset) : undefined;
  const open = (it: Asset): void => {
    setSource(it.path);
    setChosen(it);
  };
  return (
    <div class="columns">
      <section>
        <div class="bar">
          <input
            type="search"
            aria-label="Find assets"
            placeholder="Find assets"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <span class="dim">{found.length} sources</span>
          <Button
            label="Draw previews"
            hint={`the next ${AT_ONCE} cards that have none`}
            isOff={!undrawn.length || !!state.busy}
            press={() => act(() => drawCards(undrawn.slice(0, AT_ONCE)), 'Drawing')}
          />
        </div>
        <div class="cards">
          {found.slice(0, MOST_CARDS).map((it) => (
            <Card key={it.path} asset={it} isChosen={it.path === source} choose={() => open(it)} />
          ))}
        </div>
      </section>
      {source && (
        <section>
          <div class="bar">
            <b class="name">{asset}</b>
            <Button label="Rebuild" press={() => act(() => ask('asset.rebuild', { asset: source }), 'Cooking')} />
            <Button
              label="Add to scene"
              hint={into?.asset}
              isOff={!into}
              press={() => into && place(asset, kind, into)}
            />
          </div>
          <p class="dim">
            {FACTS.flatMap((fact) => (facts?.[fact] == null ? [] : `${fact} ${facts[fact]}`)).join(' · ')}
          </p>
          <div class="cards">
            {parts.map((it) => (
              <Card key={it.path} asset={it} isChosen={it.path === asset} choose={() => setChosen(it)} />
            ))}
          </div>
          {facts && !parts.length && <Empty>It holds no other asset to look at.</Empty>}
        </section>
      )}
    </div>
  );
}
