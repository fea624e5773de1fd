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
  function toJSON(this: Record<string, unknown>): object {
    return Object.fromEntries(layout.fields.map(({ name }) => [name, this[name]]));
  }
  return Object.create(methods?.[1] ?? Object.prototype, { toJSON: { value: toJSON } });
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

/** It takes no new property, so that a misspelt field throws. */
function own(prototype: object, entity: Entity): Owned {
  const view: Owned = Object.create(prototype);
  view[OWNER] = entity;
  return Object.preventExtensions(view);
}

type Accessor = { get(this: Owned): unknown; set(this: Owned, value: never): void };

function prototypeOf(layout: Layout, writable: boolean): object {
  const define = (target: object, name: string, { get, set }: Accessor): object =>
    Object.defineProperty(target, name, { get, set: writable ? set : () => refuseWrite(layout) });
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
    const prototype = parts.reduce((all, name, part) => define(all, name, number(index, part)), Object.create(methods));
    return {
      get() {
        return own(prototype, this[OWNER]);
      },
      set(value: Record<string, number>) {
        const numbers = parts.map((name) => value?.[name] as number);
        if (typeof numbers[0] !== 'number') return writeField(layout, index, this[OWNER], value);
        for (const [part, one] of numbers.entries()) fields.writeNumber(this[OWNER], layout.id, index, part, one);
      },
    };
  };
  const accessor = ({ type, plain }: FieldLayout, index: number): Accessor => {
    const parts = vectorOf(type);
    return !plain || !arrayOf(type) ? copy(index) : parts ? vector(index, parts) : number(index, 0);
  };
  const prototype = Object.create(baseOf(layout));
  return layout.fields.reduce((all, field, index) => define(all, field.name, accessor(field, index)), prototype);
}

const prototypes = new Map<number, object>();

export function viewOf<T>(layout: Layout, entity: Entity, writable: boolean): T {
  const key = layout.id * 2 + Number(writable);
  const prototype = prototypes.get(key) ?? prototypeOf(layout, writable);
  prototypes.set(key, prototype);
  return own(prototype, entity) as T;
}
