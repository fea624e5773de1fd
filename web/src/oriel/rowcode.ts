/**
 * Writes the code of one query's row, so that reading a field is one index into a typed array.
 *
 * Invariant: the code makes no object as it steps. One row, and one view of each component and of each vector in it,
 * stand for every row in turn. They reach arrays only through their `$`, which they keep when `renew` replaces them, so
 * that no later loop revives them. Only names of fields reach the text, and only as JSON strings.
 */
import { type ArrayClass, type NumberArray, STALE } from './memory.js';
import type { FieldLayout, Layout, Type } from './types.js';
import { type Entity, vectorOf } from './values.js';
import { arrayOf, baseOf, readField, refuseWrite, writeField } from './views.js';

/** One component of a query. */
export interface Term {
  readonly type: Type;
  readonly layout: Layout;
  readonly access: 'read' | 'write' | 'optional';
}

/** An array that the code needs: a term's column, seen as one kind of number, or else its stamps. */
export interface Need {
  readonly term: Term;
  readonly as: ArrayClass;
  readonly stamps: boolean;
}

/** What the code calls when it cannot go on by itself. */
export interface Driver {
  /** Seeks the next run of rows. */
  advance(): void;
  /** For a component that is not, as an object, one of the terms. */
  other(row: AnyRow, method: 'get' | 'mut' | 'has', type: Type): unknown;
}

export type AnyRow = Record<'get' | 'mut', (type: Type) => unknown> & { readonly entity: Entity };

export interface RowCode {
  readonly iterator: Iterator<unknown>;
  /** Makes the row and its views anew, between loops. */
  renew(): void;
  /** Gives it a table's entities, the stamp of a write, and an array for each need: null if the table lacks it. */
  bind(entities: NumberArray, now: number, arrays: readonly (NumberArray | null)[]): void;
  /** Makes the next step go to `start`. At `end` the driver is asked for `more`, or else the loop closes. */
  seek(start: number, end: number, more: boolean): void;
  /** Makes every array `STALE`. */
  unbind(): void;
  /** What each step gives. `done` holds whenever no loop is using the code. */
  readonly step: { done: boolean };
}

/** Keeps two texts apart, or an engine would pool what it learns from running them, and inline neither. */
let written = 0;

export function writeRowCode(terms: readonly Term[], driver: Driver): { code: RowCode; needs: Need[] } {
  const needs: Need[] = [];
  const strides = new Set<number>();
  const views: string[] = [];

  const array = (term: Term, as: ArrayClass, stamps = false): string => {
    const known = needs.findIndex((need) => need.term === term && need.as === as && need.stamps === stamps);
    return `this.$.a${known < 0 ? needs.push({ term, as, stamps }) - 1 : known}`;
  };
  const cell = (term: Term, as: ArrayClass, offset: number, part = 0): string => {
    const [stride, first] = [term.layout.stride / as.BYTES_PER_ELEMENT, offset / as.BYTES_PER_ELEMENT + part];
    strides.add(stride);
    return `${array(term, as)}[i${stride}${first ? ` + ${first}` : ''}]`;
  };
  const view = (base: string, members: string[]): string =>
    `this.$.v${views.push(`maker({\n${members.join(',\n')}\n}, ${base})`) - 1}`;

  const component = (term: Term, at: number, writable: boolean): string => {
    const member = (name: string, get: string, set: string): string => {
      const [key, body] = [JSON.stringify(name), writable ? set : `refuseWrite(terms[${at}].layout)`];
      return `get [${key}]() { return ${get}; }, set [${key}](v) { ${body}; }`;
    };
    const field = ({ name, type, offset, plain }: FieldLayout, index: number): string => {
      const [as, vector] = [plain && arrayOf(type), vectorOf(type)];
      const write = `writeField(terms[${at}].layout, ${index}, entity(this.$), v)`;
      if (as && vector) {
        const cells = vector.parts.map((part, place): [string, string] => [part, cell(term, as, offset, place)]);
        const parts = cells.map(([part, place]) => member(part, place, `${place} = v`));
        const copy = cells.map(([part, place]) => `${place} = v.${part};`).join(' ');
        const set = `if (typeof v?.${vector.parts.at(-1)} === 'number') { ${copy} } else ${write}`;
        return member(name, view(`vectorOf('${type}').class.prototype`, parts), set);
      }
      if (as) return member(name, cell(term, as, offset), `${cell(term, as, offset)} = v`);
      if (type === 'bool') {
        return member(name, `${cell(term, Uint8Array, offset)} !== 0`, `${cell(term, Uint8Array, offset)} = v ? 1 : 0`);
      }
      if (plain && type === 'entity') {
        const [low, high] = [0, 1].map((part) => cell(term, Uint32Array, offset, part));
        return member(name, `${low} + ${high} * 4294967296 || null`, write);
      }
      if (plain && typeof type === 'object' && 'enum' in type) {
        return member(name, `terms[${at}].layout.fields[${index}].type.enum[${cell(term, Uint8Array, offset)}]`, write);
      }
      return member(name, `readField(terms[${at}].layout, ${index}, entity(this.$))`, write);
    };
    return view(`baseOf(terms[${at}].layout)`, term.layout.fields.map(field));
  };

  const gets = terms.map((term, at) => {
    const absent = term.access === 'optional' ? `${array(term, Uint8Array)} === null ? undefined : ` : '';
    return `if (type === t${at}) return ${absent}${component(term, at, false)};`;
  });
  const muts = terms.map((term, at) => {
    if (term.access !== 'write') return '';
    return `if (type === t${at}) { ${array(term, Uint32Array, true)}[r] = now; return ${component(term, at, true)}; }`;
  });
  const each = <T>(items: Iterable<T>, line: (item: T, at: number) => string): string =>
    Array.from(items, line).join(' ');

  const unbind = `$.entities = ${each(needs, (_, at) => `$.a${at} =`)} STALE;`;

  // The end of the last run makes no call, which would keep a compiler from holding anything in a register.
  const text = `'use strict'; // ${written++}
    var r = 0, end = 0, more = false, now = 0, $ = null;
    ${each(terms, (_, at) => `const t${at} = terms[${at}].type;`)}
    ${each(strides, (stride) => `var i${stride} = 0;`)}
    function entity({ entities }) { return entities[r * 2] + entities[r * 2 + 1] * 4294967296; }
    ${each(views, (maker, at) => `const make${at} = ${maker};\n`)}
    const makeRow = maker({
      get entity() { return entity(this.$); },
      get(type) { ${gets.join(' ')} return driver.other(this, 'get', type); },
      mut(type) { ${muts.join(' ')} return driver.other(this, 'mut', type); },
      has(type) { return driver.other(this, 'has', type); },
    }, {});
    class Held {
      constructor() {
        this.entities = STALE;
        ${each(needs, (_, at) => `this.a${at} = STALE;`)}
        ${each(views, (_, at) => `this.v${at} = make${at}(this);`)}
      }
    }
    const step = { done: true, value: makeRow($ = new Held()) };
    return {
      step,
      iterator: {
        next() {
          if (++r >= end) {
            if (more) { driver.advance(); ++r; } else { ${unbind} step.done = true; }
          }
          ${each(strides, (stride) => `i${stride} = r * ${stride};`)}
          return step;
        },
        return() { ${unbind} end = 0; more = false; step.done = true; return step; },
      },
      renew() { step.value = makeRow($ = new Held()); },
      bind(table, stamp, arrays) { $.entities = table; now = stamp; ${each(needs, (_, at) => `$.a${at} = arrays[${at}];`)} },
      unbind() { ${unbind} },
      seek(start, stop, goesOn) { r = start - 1; end = stop; more = goesOn; },
    };`;
  const kit = { terms, driver, STALE, maker, baseOf, vectorOf, readField, writeField, refuseWrite };
  return { code: new Function(...Object.keys(kit), text)(...Object.values(kit)), needs };
}

/** Members are a view's own, so that spreading it copies them. It takes no new one, so that a misspelt field throws. */
function maker(members: object, base: object): (held: object) => object {
  const [own, descriptors] = [Object.create(base), Object.getOwnPropertyDescriptors(members)];
  return (held) =>
    Object.preventExtensions(Object.defineProperty(Object.create(own, descriptors), '$', { value: held }));
}
