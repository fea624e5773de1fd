/**
 * Views of one entity's component, or of a resource. Invariant: a view holds only its entity, and asks the engine on
 * each use, so it is right for as long as it is kept, or else throws.
 */
import { fields } from './generated/functions.js';
import type { ArrayClass } from './memory.js';
import { failure } from './realm.js';
import { type FieldLayout, idOf, type Layout, type Type } from './types.js';
import { type Entity, encode, type FieldType, revive, type Vector, vectorOf } from './values.js';

const ARRAYS = new Map<FieldType, ArrayClass>([
  ['u8', Uint8Array],
  ['u16', Uint16Array],
  ['u32', Uint32Array],
  ['i32', Int32Array],
  ['f32', Float32Array],
  ['f64', Float64Array],
]);

/** The typed array that holds a number of this type, or the parts of a vector. */
export function arrayOf(type: FieldType): ArrayClass | undefined {
  return vectorOf(type) ? Float32Array : ARRAYS.get(type);
}

const extensions: [Type, object][] = [];

/** Gives every view of a type these methods. */
export function extend(type: Type, methods: object): void {
  extensions.push([type, methods]);
}

/** What the views of a type inherit. */
export function baseOf(layout: Layout): object {
  const methods = extensions.find(([type]) => type.key.endsWith(layout.name) && idOf(type, type.role) === layout.id);
  return methods?.[1] ?? Object.prototype;
}

export function refuseWrite({ name }: Layout): never {
  const wording = { expected: `\`${name}\` to be written only through \`mut\``, hint: 'use `mut` in place of `get`' };
  throw failure('access-conflict', { owner: 'a view from `get`', item: name }, wording);
}

export function readField(layout: Layout, index: number, entity: Entity): unknown {
  return revive((layout.fields[index] as FieldLayout).type, fields.read(entity, layout.id, index));
}

export function writeField(layout: Layout, index: number, entity: Entity, value: unknown): void {
  fields.write(entity, layout.id, index, encode((layout.fields[index] as FieldLayout).type, value));
}

const OWNER = Symbol('entity');

interface Owned {
  [OWNER]: Entity;
}

type Accessor = { get(this: Owned): unknown; set(this: Owned, value: never): void };

/** Makes a view for an entity. */
type Maker = (entity: Entity) => Owned;

function makerOf(layout: Layout, writable: boolean): Maker {
  // Fields are a view's own, so that spreading it copies them. It takes no new one, so that a misspelt field throws.
  const maker = (base: object, accessors: [string, Accessor][]): Maker => {
    const refuse = (): never => refuseWrite(layout);
    const members = Object.fromEntries(
      accessors.map(([name, { get, set }]) => [name, { get, set: writable ? set : refuse, enumerable: true }]),
    );
    return (entity) => {
      const view: Owned = Object.create(base, members);
      view[OWNER] = entity;
      return Object.preventExtensions(view);
    };
  };
  const number = (index: number, part: number): Accessor => ({
    get() {
      return fields.readNumber(this[OWNER], layout.id, index, part);
    },
    set(value) {
      fields.writeNumber(this[OWNER], layout.id, index, part, value);
    },
  });
  const copy = (index: number): Accessor => ({
    get() {
      return readField(layout, index, this[OWNER]);
    },
    set(value) {
      writeField(layout, index, this[OWNER], value);
    },
  });
  const vector = (index: number, { parts, class: { prototype: methods } }: Vector): Accessor => {
    const make = maker(
      methods,
      parts.map((name, part) => [name, number(index, part)]),
    );
    return {
      get() {
        return make(this[OWNER]);
      },
      set(value: Record<string, number>) {
        const numbers = parts.map((name) => value?.[name] as number);
        if (typeof numbers.at(-1) !== 'number') return writeField(layout, index, this[OWNER], value);
        for (const [part, one] of numbers.entries()) fields.writeNumber(this[OWNER], layout.id, index, part, one);
      },
    };
  };
  const accessor = ({ type, plain }: FieldLayout, index: number): Accessor => {
    const parts = vectorOf(type);
    return !plain || !arrayOf(type) ? copy(index) : parts ? vector(index, parts) : number(index, 0);
  };
  return maker(
    baseOf(layout),
    layout.fields.map((field, index) => [field.name, accessor(field, index)]),
  );
}

const makers = new Map<number, Maker>();

export function viewOf<T>(layout: Layout, entity: Entity, writable: boolean): T {
  const key = layout.id * 2 + Number(writable);
  const make = makers.get(key) ?? makerOf(layout, writable);
  makers.set(key, make);
  return make(entity) as T;
}
