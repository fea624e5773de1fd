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
  readonly topology?: 'triangles' | 'lines' | 'points';
  readonly material?: string | undefined;
  /** The name of its material slot. By default, the last part of `material`. */
  readonly slot?: string;
}

export type MeshData = PartData | { readonly parts: readonly PartData[] };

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
  readonly property: 'position' | 'rotation' | 'scale';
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
  readonly scenes?: Readonly<Record<string, SceneData>>;
}
