// The `oriel/pack` module: assets made by code, at cook time or in a running game. It knows no World.

export type {
  ChannelData,
  ClipData,
  Contents,
  EntityData,
  GraphData,
  MaterialData,
  MeshData,
  Numbers,
  PartData,
  SceneData,
  SkinData,
  SoundData,
  TextureData,
} from './contents.js';
export { type Cooker, cooker, type Pack, type Parameter, pack, type Source } from './define.js';
export { Geometry, merge } from './geometry.js';
export { box, capsule, cone, cylinder, heightField, lathe, plane, sphere, torus } from './shapes.js';
export { noise, random, sound, texture } from './signals.js';
export { extrude, sweep } from './sweep.js';
export type { Point2, Point3 } from './vectors.js';
