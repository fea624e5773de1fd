/** A control for each type of field. The session checks what they give, so they hold no rules of their own. */
import { useId, useState } from 'preact/hooks';
import { askAll } from './link.js';
import { fromDegrees, type Quat, rounded, toDegrees, type Vec3 } from './math.js';
import type { Asset, Entity, Field, List } from './replies.js';
import { askShown, PLAY, state } from './state.js';
import { Text, useAnswer } from './widgets.js';

const BUILT_IN_MESHES = ['cube', 'sphere', 'cylinder', 'quad', 'triangle'].map((name) => `builtin:${name}`);

interface Props<Value> {
  label: string;
  value: Value;
  commit(value: unknown): unknown;
}

/** Text that is not JSON goes as it is, for the session to say what was wanted. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
  }
}

function Json({ label, value, commit }: Props<unknown>) {
  const shown = typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value;
  return <Text label={label} value={JSON.stringify(shown)} commit={(text) => commit(parsed(text))} />;
}

function Parts({ label, value, commit, names = 'xyzw' }: Props<number[]> & { names?: string }) {
  return (
    <div class="parts">
      {value.map((part, at) => (
        <span key={names[at]} class={names[at]} data-name={names[at]}>
          <Json label={`${label}.${names[at]}`} value={part} commit={(one) => commit(value.with(at, one as number))} />
        </span>
      ))}
    </div>
  );
}

function Rotation({ label, value, commit }: Props<Quat>) {
  const turn = (degrees: unknown) =>
    commit(
      (degrees as Vec3).every(Number.isFinite) ? fromDegrees(degrees as Vec3).map((part) => rounded(part, 6)) : degrees,
    );
  return <Parts label={label} value={toDegrees(value).map((part) => rounded(part, 2))} commit={turn} />;
}

function Colour({ label, value, commit }: Props<number[]>) {
  const [red = 0, green = 0, blue = 0, alpha = 1] = value;
  // Light that is brighter than white has no place in a picker.
  if (Math.max(red, green, blue) > 1) return <Parts label={label} value={value} names="rgba" commit={commit} />;
  const hex = (share: number): string =>
    Math.round(share * 255)
      .toString(16)
      .padStart(2, '0');
  const srgb = (linear: number): number => (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055);
  const [colour, opacity] = [`#${[red, green, blue].map(srgb).map(hex).join('')}`, alpha < 1 ? hex(alpha) : ''];
  return (
    <div class="colour">
      <input
        type="color"
        aria-label={`${label} picker`}
        value={colour}
        onChange={(event) => commit(event.currentTarget.value + opacity)}
      />
      <Text label={label} value={colour + opacity} commit={(text) => commit(parsed(text))} />
    </div>
  );
}

export function AssetName({ label, value, commit, kind }: Props<string | null> & { kind: string }) {
  const [[paths, setPaths], id] = [useState<string[]>([]), useId()];
  const offer = (): void => {
    const own = kind === 'mesh' ? BUILT_IN_MESHES : [];
    askAll<List<Asset>>('asset.list', { kind }).then(
      ({ items }) => setPaths([...own, ...items.map((it) => it.path)]),
      () => {},
    );
  };
  return (
    <>
      <Text
        label={label}
        value={value ?? ''}
        placeholder={`no ${kind}`}
        list={id}
        onFocus={offer}
        commit={(text) => commit(text || null)}
      />
      <datalist id={id}>
        {paths.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}

/** A file names an entity by its key, and a running World by its path. */
function EntityName({ label, value, commit }: Props<string | null>) {
  const path = useAnswer(() => (value ? askShown<Entity>('get', { name: value }) : undefined), [value])?.name ?? '';
  const name = state.tab === PLAY ? path : (path.split('/').at(-1) ?? '');
  return <Text label={label} value={name} placeholder="no entity" commit={(text) => commit(text || null)} />;
}

export function Control({ field: { type }, ...props }: Props<unknown> & { field: Field }) {
  const { label, value, commit } = props;
  const as = <Value,>() => props as Props<Value>;
  if (typeof type === 'object' && type.asset) return <AssetName {...as<string | null>()} kind={type.asset} />;
  if (typeof type === 'object' && type.enum) {
    return (
      <select aria-label={label} value={value as string} onChange={(event) => commit(event.currentTarget.value)}>
        {type.enum.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  // A long list comes as its length and first few.
  if (value && typeof value === 'object' && 'first' in value && 'length' in value) {
    return <span class="dim">{String(value.length)} items</span>;
  }
  switch (type) {
    case 'bool':
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={value as boolean}
          onChange={(event) => commit(event.currentTarget.checked)}
        />
      );
    case 'vec2':
    case 'vec3':
    case 'vec4':
      return <Parts {...as<number[]>()} />;
    case 'quat':
      return <Rotation {...as<Quat>()} />;
    case 'color':
      return <Colour {...as<number[]>()} />;
    case 'entity':
      return <EntityName {...as<string | null>()} />;
    case 'string':
      return <Text label={label} value={value as string} commit={commit} />;
    default:
      return <Json {...props} />;
  }
}
