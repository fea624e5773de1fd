/**
 * Components, resources and events. Invariant: each is only a role and a name until it is used; its number and its
 * layout then come from the World, whether a script or Rust declared it.
 */
import { fields as engine, realm } from './generated/functions.js';
import type { Color, Quat, Vec2, Vec3, Vec4 } from './math.js';
import { misuse } from './realm.js';
import { type Entity, encode, type FieldType, type Handle, revive, type Scalars, vectorOf } from './values.js';

type Item = keyof Scalars | { readonly enum: readonly string[] } | { readonly asset: string };

/** A field's type. With options, a plain one is written `{ type: 'f32', default: 1 }`. */
export type Field =
  | keyof Scalars
  | (FieldOptions &
      (
        | Exclude<Item, string>
        | { readonly type: keyof Scalars }
        | { readonly list: Item }
        | { readonly array: Item; readonly length: number }
      ));

export interface FieldOptions {
  readonly default?: unknown;
  readonly doc?: string;
  /** Such as `m` or `s`. */
  readonly unit?: string;
  /** Checked when it is written by name or in a bundle. */
  readonly min?: number;
  readonly max?: number;
  /** Worked out from other state, so left out of the hash and of saves. */
  readonly derived?: boolean;
}

type ValueOf<T> = T extends keyof Scalars
  ? Scalars[T]
  : T extends { type: infer Plain }
    ? ValueOf<Plain>
    : T extends { enum: readonly (infer Label)[] }
      ? Label
      : T extends { list: infer One } | { array: infer One }
        ? readonly ValueOf<One>[]
        : Handle | null;

export type Fields = Readonly<Record<string, Field>>;
export type ValuesOf<F> = { -readonly [Name in keyof F]: ValueOf<F[Name]> };

type Loose<T> = T extends Color
  ? Color | string | readonly number[]
  : T extends Vec2 | Vec3 | Vec4 | Quat
    ? T | readonly number[]
    : T extends readonly (infer One)[]
      ? Iterable<Loose<One>> | (One extends number ? Color | Vec2 | Vec3 | Vec4 : never)
      : T;

/** Some of a type's fields. The rest get their defaults. */
export type Given<T> = { [Name in keyof T as T[Name] extends CallableFunction ? never : Name]?: Loose<T[Name]> };

type Role = 'component' | 'resource' | 'event';

export interface Type<T = unknown, R extends Role = Role, Name extends string = string> {
  readonly role: R;
  readonly key: string;
  /** Never there: it only carries types. */
  readonly types?: { name: Name; value: T };
}

/** Data that an entity can have. Call it to make a value to spawn or insert. */
export interface Component<T, Name extends string = string, Short = never> extends Type<T, 'component', Name> {
  (fields?: Given<T> | Short): Part<T>;
}

export type AnyComponent = Type<unknown, 'component'>;

/** Data of which a World holds one. */
export type Resource<T, Name extends string = string> = Type<T, 'resource', Name>;

/** A message between systems. */
export type Event<T, Name extends string = string> = Type<T, 'event', Name>;

export type ValueOfType<T extends Type> = NonNullable<T['types']>['value'];

/** A value of a component. */
export class Part<T = unknown> {
  /** @internal */
  readonly type: Type;
  /** @internal */
  readonly layers: readonly unknown[];

  /** @internal */
  constructor(type: Type, layers: readonly unknown[]) {
    this.type = type;
    this.layers = layers;
  }

  /** The same, with these fields too. */
  with(fields: Given<T>): Part<T> {
    return new Part(this.type, [...this.layers, fields]);
  }
}

/** A value, a component with its defaults, or a list of these. */
export type Bundle = Pick<Part, 'type' | 'layers'> | AnyComponent | readonly Bundle[];

export interface ComponentOptions {
  readonly doc?: string;
  /** Added with their defaults to an entity that gets this one. */
  readonly requires?: readonly AnyComponent[];
  /** For a tag with no fields: adding and removing it moves no row. Only `with` and `without` see it. */
  readonly sparse?: boolean;
  /** At most this many entities may hold it. */
  readonly limit?: number;
  /** Makes its first field, an entity, a target whose first field of this component lists the sources. */
  readonly relationship?: AnyComponent;
  /** Despawns the sources of a relationship with their target. */
  readonly cascade?: boolean;
}

/** The type with this name in the World, wherever it was declared. */
export function typeNamed<T extends Type>(role: Role, key: string): T {
  const type: Type = Object.assign((fields?: unknown) => new Part(type, [fields]), { role, key });
  return type as T;
}

function fieldType(field: Field): FieldType {
  if (typeof field !== 'object' || field === null) return field;
  if ('array' in field) return { array: [fieldType(field.array), field.length] };
  if ('list' in field) return { list: fieldType(field.list) };
  return 'enum' in field ? { enum: field.enum } : 'asset' in field ? { asset: field.asset } : field.type;
}

/** Fields as the engine takes them. An option that it does not know is passed on, for it to refuse. */
export function describeFields(fields: Fields): { name: string; type: FieldType }[] {
  return Object.entries(fields).map(([name, field]) => {
    const type = fieldType(field);
    const given = typeof field === 'object' ? Object.entries(field ?? {}) : [];
    const options = given.filter(([option]) => !['array', 'length', 'list', 'enum', 'asset'].includes(option));
    return { ...Object.fromEntries(options.map(([option, value]) => [option, encode(type, value)])), name, type };
  });
}

function declare<T extends Type>(role: Role, name: string, fields: Fields, options: ComponentOptions): T {
  const requires = options.requires?.map((other) => check(other, 'component').key);
  const relationship = options.relationship && check(options.relationship, 'component').key;
  realm.declare({ ...options, role, name, fields: describeFields(fields), requires, relationship });
  return typeNamed(role, name);
}

/** Declares a component, at the top level of a module. */
export function component<const Name extends string, const F extends Fields = Record<never, Field>>(
  name: Name,
  fields: F = {} as F,
  options: ComponentOptions = {},
): Component<ValuesOf<F>, Name, F extends { value: infer Only } ? Loose<ValueOf<Only>> : never> {
  return declare('component', name, fields, options);
}

/** Declares a resource, at the top level of a module. The World holds it from the script's start. */
export function resource<const Name extends string, const F extends Fields>(
  name: Name,
  fields: F,
  options: { readonly doc?: string } = {},
): Resource<ValuesOf<F>, Name> {
  return declare('resource', name, fields, options);
}

/** Declares an event, at the top level of a module. */
export function event<const Name extends string, const F extends Fields = Record<never, Field>>(
  name: Name,
  fields: F = {} as F,
  options: { readonly doc?: string } = {},
): Event<ValuesOf<F>, Name> {
  return declare('event', name, fields, options);
}

type Unknown = Record<string, unknown>;

/** A component that Rust or another script declares. */
export const componentNamed = <T = Unknown>(name: string): Component<T> => typeNamed('component', name);
/** A resource that Rust or another script declares. */
export const resourceNamed = <T = Unknown>(name: string): Resource<T> => typeNamed('resource', name);
/** An event that Rust or another script declares. */
export const eventNamed = <T = Unknown>(name: string): Event<T> => typeNamed('event', name);

export interface FieldLayout {
  readonly name: string;
  readonly type: FieldType;
  readonly offset: number;
  /** Whether it is packed numbers. */
  readonly plain: boolean;
}

export interface Layout {
  readonly id: number;
  readonly name: string;
  readonly stride: number;
  readonly fields: readonly FieldLayout[];
}

/** The entity under which a resource is read. */
export const NO_ENTITY = 0 as Entity;

function check(type: Type, role: Role): Type {
  if (type?.role === role) return type;
  const found = type instanceof Part ? 'a value of one' : type?.role ? `the ${type.role} \`${type.key}\`` : typeof type;
  throw misuse(`${role === 'event' ? 'an' : 'a'} ${role}, but found ${found}`);
}

const layouts = { component: new Map<string, Layout>(), resource: new Map<string, Layout>(), event: new Map() };

export function layoutOf(type: Type | string, role: Role = 'component'): Layout {
  const key = typeof type === 'string' ? type : check(type, role).key;
  let layout: Layout | undefined = layouts[role].get(key);
  if (!layout) {
    layout = { ...(engine.layout(role, key) as Layout), name: key.replace(/^oriel\./, '') };
    layouts[role].set(key, layout);
  }
  return layout;
}

export const idOf = (type: Type | string, role?: Role): number => layoutOf(type, role).id;

/** Adds some fields to `encoded`, as the engine takes them. A bare value stands for the first. */
export function encodeFields({ fields }: Layout, given: unknown, encoded: Unknown = {}): Unknown {
  if (given === undefined) return encoded;
  const first = fields[0];
  const vector = first && vectorOf(first.type);
  const isBare = typeof given !== 'object' || given === null || Symbol.iterator in given;
  if (isBare || (vector && given instanceof vector.class)) {
    encoded[first?.name ?? 'value'] = encode(first?.type ?? 'string', given);
    return encoded;
  }
  for (const name in given) {
    const value = (given as Unknown)[name];
    const type = typeof value === 'object' && fields.find((field) => field.name === name)?.type;
    encoded[name] = type ? encode(type, value) : value;
  }
  return encoded;
}

export function reviveFields<T>(fields: readonly { name: string; type: FieldType }[], values: Unknown): T {
  return Object.fromEntries(fields.map(({ name, type }) => [name, revive(type, values[name])])) as T;
}

export function encodeBundle(bundle: Bundle, parts: [number, Unknown][] = []): [number, Unknown][] {
  if (bundle instanceof Part) {
    const layout = layoutOf(bundle.type);
    const encoded = {};
    for (const layer of bundle.layers) encodeFields(layout, layer, encoded);
    parts.push([layout.id, encoded]);
  } else if (Array.isArray(bundle)) {
    for (const item of bundle) encodeBundle(item, parts);
  } else {
    parts.push([idOf(bundle as Type), {}]);
  }
  return parts;
}
