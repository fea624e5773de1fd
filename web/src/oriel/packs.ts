/** Assets that a running game makes: one at a time, or as the instances of packs. */
import type { Contents, MaterialData, MeshData, SceneData, SoundData, TextureData } from '../pack/contents.js';
import type { Parameter } from '../pack/define.js';
import { encode } from '../pack/wire.js';
import * as engine from './generated/functions.js';
import type { Handle } from './values.js';

type Parameters = Readonly<Record<string, Parameter>>;

/** One asset, under its kind, as a pack would yield it. An `image` is a PNG or JPEG file. */
export type NewAsset =
  | { readonly mesh: MeshData }
  | { readonly material: MaterialData }
  | { readonly texture: TextureData }
  | { readonly image: Uint8Array }
  | { readonly sound: SoundData }
  | { readonly scene: SceneData };

/** What a `.pack.json` file holds. */
export type PackData = { readonly parameters?: Parameters } & (Contents | { readonly pack: string });

/** A pack that was admitted, or an instance that was generated. */
export interface PackEntry {
  /** Its path in the catalog. That of each of its assets goes on with `#` and a key. */
  readonly name: string;
  /** Its main asset: an instance's scene, or the pack. */
  readonly guid: Handle;
  /** The pack that it was generated from. Null for a pack. */
  readonly pack: string | null;
  readonly parameters: Parameters;
  /** Its other assets, by key. */
  readonly assets: Readonly<Record<string, Handle>>;
}

export const assets = {
  ...engine.assets,
  /** Adds an asset made by code, or replaces the one of that name. Its GUID follows from `name`. */
  add: (name: string, asset: NewAsset): Handle => engine.packs.add(name, ...encode(asset)),
};

export const packs = {
  /** Adds a pack, or replaces the one of that name. It is data, its JSON, or the text of `oriel pack prepare`. */
  admit: (name: string, source: PackData | string) =>
    engine.packs.admit(name, typeof source === 'string' ? source : asJson(source)) as PackEntry,
  /** Runs a pack with some parameters changed, and adds what it yields as `name`, in place of any so called. */
  generate: (pack: string, name: string, parameters: Parameters = {}) =>
    engine.packs.generate(pack, name, parameters) as PackEntry,
  withdraw: engine.packs.withdraw,
  /** Every pack and instance, in the order of their names. */
  list: () => engine.packs.list() as PackEntry[],
  /** Some packs and instances, and any others that they need. With no names, all of them. */
  export: (names: readonly string[] = []): Uint8Array => engine.packs.export(names),
  /** Adds all that a snapshot holds, with the same GUIDs, in place of whatever has their names. */
  restore: (snapshot: Uint8Array) => engine.packs.restore(snapshot) as PackEntry[],
};

/** Data has no typed arrays, so floats could not be told from bytes in a texture. */
function asJson(data: PackData): string {
  return JSON.stringify(data, (key, item: unknown) => {
    if (key === 'texels' && item instanceof Float32Array) return '[floats, which only code can yield]';
    return ArrayBuffer.isView(item) ? Array.from(item as Uint8Array) : item;
  });
}
