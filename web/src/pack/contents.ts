// What a pack yields. A `.pack.json` file has the same shapes.
//
// An asset is named by its path under `assets/`, or as `#mesh/NAME`, `#material/NAME` and so on if it is of this pack.

/** Numbers, in one run or in groups. */
export type Numbers = ArrayLike<number> | readonly (readonly number[])[];

/** Vertices and indices that share a material. */
export interface PartData {
  /** Three numbers each, in metres. */
  readonly positions: Numbers;
  /** Triangles wind counter-clockwise. By default, each vertex once. */
  readonly indices?: Numbers;
  /** Three numbers each. By default, those of flat faces. */
  readonly normals?: Numbers;
  /** Four numbers each. By default, worked out from `uv0`. */
  readonly tangents?: Numbers;
  /** Two numbers each, from the top left. */
  readonly uv0?: Numbers;
  readonly uv1?: Numbers;
  /** Linear RGBA. */
  readonly colors?: Numbers | undefined;
  /** Four for each vertex: positions in a skin's `joints`. */
  readonly joints?: Numbers | undefined;
  /** How much each of those counts. A vertex's are scaled to add up to 1. */
  readonly weights?: Numbers | undefined;
  /** What a morph weight of 1 adds to each vertex. Every part of a mesh has as many. */
  readonly targets?: readonly { readonly name?: string; readonly positions?: Numbers; readonly normals?: Numbers }[];
  readonly topology?: 'triangles' | 'lines' | 'points';
  readonly material?: string | undefined;
  /** The name of its material slot. By default, the last part of `material`. */
  readonly slot?: string;
}

export type MeshData =
  | PartData
  | {
      readonly parts: readonly PartData[];
      /** Coarser meshes, finest first. Each is drawn when the bounds take less than its share of the screen's height. */
      readonly lods?: readonly { readonly mesh: string; readonly coverage: number }[];
      /** How far past a coverage the mesh must go before it changes, as a share of that coverage. By default, 0.1. */
      readonly hysteresis?: number;
    };

/** The values of a material file, and its `parent`. */
export type MaterialData = Readonly<Record<string, unknown>>;

export interface TextureData {
  readonly width: number;
  /** Of one image. */
  readonly height: number;
  /** RGBA, top row first: numbers from 0 to 255, colours such as `#ff8000`, or linear light in a `Float32Array`. */
  readonly texels: Numbers | readonly string[];
  /** A normal map, or any other data, is `linear`. */
  readonly colorSpace?: 'srgb' | 'linear';
  readonly shape?: 'flat' | 'array' | 'cube' | 'volume';
  /** Of an array or a volume. */
  readonly layers?: number;
  /** True by default. */
  readonly mipmaps?: boolean;
}

export interface SoundData {
  /** From -1 to 1, with the channels of each frame together. */
  readonly samples: Numbers;
  /** 48,000 by default. */
  readonly sampleRate?: number;
  /** 1 by default. */
  readonly channels?: number;
}

/** The keyframes of one property of one entity. */
export interface ChannelData {
  /** Its key in the clip's scene. */
  readonly entity: string;
  readonly property: 'position' | 'rotation' | 'scale' | 'weight';
  /** For `weight`, the number of the morph target. */
  readonly target?: number;
  /** In seconds. */
  readonly times: Numbers;
  /** One for each time, or for `cubic` three: the in-tangent, the value and the out-tangent. */
  readonly values: Numbers;
  readonly interpolation?: 'step' | 'linear' | 'cubic';
}

export interface ClipData {
  readonly channels: readonly ChannelData[];
  /** The name of the scene of this pack that it moves. By default, the main one. */
  readonly scene?: string;
  /** In seconds. By default, the last of its times. */
  readonly duration?: number;
  /** Moments, in seconds, that send an `AnimationEvent`. */
  readonly events?: readonly { readonly name: string; readonly time: number }[];
}

/** Binds meshes that are made in a scene's space to its entities, as they stand there. */
export interface SkinData {
  /** Their keys, in the order of the mesh's joint numbers. */
  readonly joints: readonly string[];
  /** The name of a scene of this pack. By default, the main one. */
  readonly scene?: string;
}

/** One clip, a blend of `clips` along one or two parameters, or neither, to let the layers beneath show. */
export interface StateData {
  readonly clip?: string;
  readonly blend?: string | readonly string[];
  readonly clips?: readonly { readonly clip: string; readonly at: number | readonly number[] }[];
  /** A number or a parameter. */
  readonly speed?: number | string;
  /** True by default. */
  readonly loop?: boolean;
  /** Moments, from 0 to 1 of its length, that send an `AnimationEvent`. */
  readonly events?: readonly { readonly name: string; readonly at: number }[];
}

export interface TransitionData {
  /** By default, any state but `to`. */
  readonly from?: string | readonly string[];
  readonly to: string;
  /** Tests that must all hold, such as `jump`, `!grounded` or `speed > 0.1`. */
  readonly when?: string | readonly string[];
  /** How many of its lengths the state must have played: by default 0, or 1 if there is no `when`. */
  readonly after?: number;
  /** In seconds. 0.2 by default. */
  readonly fade?: number;
}

export interface MachineData {
  readonly states: Readonly<Record<string, StateData>>;
  /** By default, the first state. */
  readonly start?: string;
  readonly transitions?: readonly TransitionData[];
}

/** What a `.animation.json` file holds. */
export interface GraphData extends MachineData {
  /** Each a default, or `'trigger'`. */
  readonly parameters?: Readonly<Record<string, number | boolean | string>>;
  readonly layers?: readonly (MachineData & { readonly mask?: readonly string[]; readonly weight?: number | string })[];
}

/** Components by name, as in a scene file. */
export interface EntityData {
  readonly parent?: string;
  readonly scene?: string;
  readonly [component: string]: string | object | undefined;
}

export interface SceneData {
  readonly entities: Readonly<Record<string, EntityData>>;
}

/** Assets by name. A name is its asset's identity. */
export interface Contents {
  readonly meshes?: Readonly<Record<string, MeshData>>;
  readonly materials?: Readonly<Record<string, MaterialData>>;
  readonly textures?: Readonly<Record<string, TextureData>>;
  readonly sounds?: Readonly<Record<string, SoundData>>;
  readonly clips?: Readonly<Record<string, ClipData>>;
  readonly skins?: Readonly<Record<string, SkinData>>;
  readonly graphs?: Readonly<Record<string, GraphData>>;
  readonly scenes?: Readonly<Record<string, SceneData>>;
}
