/** The values of fields, and their canonical JSON, in which the engine takes and gives them. */
import { Color, Quat, Vec2, Vec3, Vec4 } from './math.js';

declare const brand: unique symbol;

/** Names one entity, and no other after that one is despawned. */
export type Entity = number & { readonly [brand]: 'Entity' };

/** An asset's GUID. Wherever one is taken, the asset's path or name will do. */
export type Handle = string;

export interface Scalars {
  bool: boolean;
  u8: number;
  u16: number;
  u32: number;
  u64: number;
  i32: number;
  i64: number;
  f32: number;
  f64: number;
  vec2: Vec2;
  vec3: Vec3;
  vec4: Vec4;
  quat: Quat;
  color: Color;
  string: string;
  entity: Entity | null;
}

/** As a schema has it. */
export type FieldType =
  | keyof Scalars
  | { enum: readonly string[] }
  | { asset: string }
  | { array: [FieldType, number] }
  | { list: FieldType };

export interface Vector {
  readonly parts: readonly string[];
  readonly class: new (...parts: number[]) => object;
}

const VECTORS = new Map<FieldType, Vector>([
  ['vec2', { parts: ['x', 'y'], class: Vec2 }],
  ['vec3', { parts: ['x', 'y', 'z'], class: Vec3 }],
  ['vec4', { parts: ['x', 'y', 'z', 'w'], class: Vec4 }],
  ['quat', { parts: ['x', 'y', 'z', 'w'], class: Quat }],
  ['color', { parts: ['r', 'g', 'b', 'a'], class: Color }],
]);

export function vectorOf(type: FieldType): Vector | undefined {
  return VECTORS.get(type);
}

/** The type of an array's or a list's items. */
export function itemOf(type: FieldType): FieldType | undefined {
  if (typeof type === 'string') return undefined;
  return 'array' in type ? type.array[0] : 'list' in type ? type.list : undefined;
}

/** A value as JSON will have it. What does not fit is left for the engine to refuse. */
export function encode(type: FieldType, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const item = itemOf(type);
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (one) => encode(item ?? 'f32', one));
  return vectorOf(type)?.parts.map((part) => (value as Record<string, unknown>)[part]) ?? value;
}

/** A copy of a field's value. It is frozen, so that a write which would be lost throws. */
export function revive(type: FieldType, value: unknown): unknown {
  if (type === 'f32' || type === 'f64') return type === 'f32' ? Math.fround(Number(value)) : Number(value);
  if (!Array.isArray(value)) return value;
  const items = value.map((one) => revive(itemOf(type) ?? 'f32', one));
  const vector = vectorOf(type);
  return Object.freeze(vector ? new vector.class(...(items as number[])) : items);
}

export function parse<T>(json: string): T {
  return JSON.parse(json);
}

export function parseVec2(json: string): Vec2 {
  return new Vec2(...parse<[number, number]>(json));
}

export function parseVec3(json: string): Vec3 {
  return new Vec3(...parse<[number, number, number]>(json));
}

/** JSON whose lists of numbers are vectors or rotations. Whole numbers may be entities, and the rest were `f32`. */
export function parseVectors<T>(json: string): T {
  return JSON.parse(json, (_, value) => {
    if (typeof value === 'number') return Number.isInteger(value) ? value : Math.fround(value);
    if (!Array.isArray(value) || typeof value[0] !== 'number') return value;
    const [x = 0, y = 0, z = 0, w = 0] = value;
    return value.length === 2 ? new Vec2(x, y) : value.length === 3 ? new Vec3(x, y, z) : new Quat(x, y, z, w);
  });
}

/** A picture that was read from a render target. `rgba` is sRGB, top row first, and empty if it was uninitialised. */
export interface TargetPixels {
  target: Entity;
  state: 'drawn' | 'uninitialised';
  width: number;
  height: number;
  rgba: Uint8Array;
}

export function parsePixels(bytes: Uint8Array | null): TargetPixels | null {
  if (!bytes) return null;
  const [target, width = 0, height = 0] = new Float64Array(bytes.slice(0, 24).buffer);
  const state = width ? 'drawn' : 'uninitialised';
  return { target: target as Entity, state, width, height, rgba: bytes.subarray(24) };
}

/** A vector, a quaternion, a colour or an array, as an argument crosses. */
export function spell(value: object | null | undefined): string | null {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'object' || Array.isArray(value)) return String(value);
  const { x, y, z, w, r, g, b, a } = value as Record<string, number | undefined>;
  return [x, y, z, w, r, g, b, a].filter((part) => part !== undefined).join();
}

/** A list of numbers, as an argument crosses. Anything else is left for the engine to refuse. */
export function floatBytes(numbers: ArrayLike<number>): unknown {
  return typeof numbers === 'object' && numbers && 'length' in numbers
    ? new Uint8Array(new Float32Array(numbers).buffer)
    : numbers;
}
