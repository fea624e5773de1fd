/** The entity tree, its search, and the menu that adds to a scene. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { coalesced } from './link.js';
import type { List, TreeItem } from './replies.js';
import { Branch, type Row } from './rows.js';
import { add, focus, select, selection } from './selection.js';
import { askShown, isSceneFile, state, update } from './state.js';
import { Empty, Icon, type IconName, useAnswer } from './widgets.js';

/** In pixels. */
const ROW = 24;
const NEW: Record<string, object> = {
  entity: {},
  cube: { MeshRenderer: { mesh: 'builtin:cube' } },
  sphere: { MeshRenderer: { mesh: 'builtin:sphere' } },
  cylinder: { MeshRenderer: { mesh: 'builtin:cylinder' } },
  sprite: { Sprite: {} },
  lamp: { PointLight: {} },
  sun: { DirectionalLight: {} },
  camera: { Camera: {} },
};
const ICONS: [RegExp, IconName][] = [
  [/^Camera$/, 'camera'],
  [/Light$|Sky$/, 'light'],
  [/^MeshRenderer$/, 'mesh'],
  [/^(Sprite|TileLayer)$/, 'texture'],
  [/^(ParticlePlayer|RenderFeature)$/, 'effect'],
  [/^SceneInstance$/, 'scene'],
  [/^Sound/, 'audio'],
];

function Line({ item, row, top }: { item: TreeItem; row?: Row; top: number }) {
  const [icon, isUnfolded] = [
    ICONS.find(([it]) => item.components.some((name) => it.test(name))),
    row?.branch.unfolded.has(item.id),
  ];
  const fold = (event: Event): void => {
    event.stopPropagation();
    if (row && !row.branch.unfolded.delete(item.id)) row.branch.unfold(item.id, row.place, item.children);
    update();
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree has the keys
    <div
      role="treeitem"
      tabIndex={-1}
      aria-selected={selection?.id === item.id}
      aria-expanded={item.children ? isUnfolded : undefined}
      style={{ top, paddingLeft: 4 + (row?.depth ?? 0) * 14 }}
      title={item.components.join(', ')}
      onClick={() => select(item.id)}
      onDblClick={focus}
    >
      <button type="button" class="fold" aria-label="Fold" tabIndex={-1} disabled={!item.children} onClick={fold}>
        <Icon name="chevron" />
      </button>
      <Icon name={icon?.[1] ?? 'entity'} />
      <span class={item.name ? 'name' : 'name dim'}>{item.name ?? item.id.split('@')[0]}</span>
      {item.children > 0 && <span class="count">{item.children.toLocaleString('en')}</span>}
    </div>
  );
}

function Rows() {
  const [element, [, setScrolled]] = [useRef<HTMLDivElement>(null), useState(0)];
  const root = useMemo(() => new Branch(), []);
  const inSight = (): [number, Row][] => {
    const first = Math.floor((element.current?.scrollTop ?? 0) / ROW);
    const length = Math.min(Math.ceil((element.current?.clientHeight ?? 0) / ROW) + 1, root.size - first);
    return Array.from({ length }, (_, at) => [first + at, root.row(first + at)]);
  };
  const fill = useMemo(() => {
    let counted = '';
    return coalesced(async () => {
      const { mark } = state;
      const lacking = () => inSight().find(([, { item }]) => item?.mark !== mark)?.[1];
      if (counted === mark && !lacking()) return;
      if (counted !== mark) await root.load(0, mark);
      counted = mark;
      for (let row = lacking(); row; row = lacking()) {
        const { branch, place } = row;
        // Its entity has gone, which the rows above it will show.
        await branch.load(place, mark).catch(() => {
          branch.count = 0;
        });
      }
      update();
    });
  }, []);
  useEffect(() => void fill().catch(() => {}));
  useEffect(() => {
    const list = element.current;
    if (!selection || !list || !root.count) return;
    const top = root.reveal(selection.line) * ROW;
    (list.firstElementChild as HTMLElement).style.height = `${root.size * ROW}px`;
    if (top < list.scrollTop || top + ROW > list.scrollTop + list.clientHeight)
      list.scrollTop = top - list.clientHeight / 2;
    update();
  }, [selection?.id, root.count > 0]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const index = selection ? root.reveal(selection.line) : -1;
    const { branch, place, item } = root.row(Math.max(0, index + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0)));
    if (!item || !event.key.startsWith('Arrow')) return;
    event.preventDefault();
    if (event.key === 'ArrowRight' && item.children) branch.unfold(item.id, place, item.children);
    if (event.key === 'ArrowLeft') branch.unfolded.delete(item.id);
    element.current?.focus();
    void select(item.id);
  };
  return (
    <div
      class="rows"
      role="tree"
      tabIndex={0}
      ref={element}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
    >
      <div style={{ height: root.size * ROW }}>
        {inSight().map(([index, row]) => row.item && <Line key={index} item={row.item} row={row} top={index * ROW} />)}
      </div>
    </div>
  );
}

function Found({ text }: { text: string }) {
  const found = useAnswer(() => askShown<List<TreeItem> & { total: number }>('find', { text }), [text, state.mark]);
  const more = found ? found.total - found.items.length : 0;
  return (
    <div class="rows" role="tree">
      <div style={{ height: (found?.items.length ?? 0) * ROW }}>
        {found?.items.map((item, at) => (
          <Line key={item.id} item={{ ...item, children: 0 }} top={at * ROW} />
        ))}
      </div>
      {more > 0 && <Empty>and {more.toLocaleString('en')} more</Empty>}
      {found?.total === 0 && <Empty>No entity has such a name.</Empty>}
    </div>
  );
}

export function Tree() {
  const [text, setText] = useState('');
  const { target, tab } = state;
  return (
    <nav class="panel">
      <header>
        <input
          type="search"
          aria-label="Find entities"
          placeholder="Find entities"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        {isSceneFile(tab?.asset) && (
          <select
            class="add"
            aria-label="Add an entity"
            value=""
            onChange={({ currentTarget }) => {
              void add(currentTarget.value, NEW[currentTarget.value] ?? {});
              currentTarget.value = '';
              currentTarget.blur();
            }}
          >
            <option value="" hidden>
              Add
            </option>
            {Object.keys(NEW).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </header>
      {target?.hash && (text ? <Found text={text} /> : <Rows key={target.target} />)}
    </nav>
  );
}
