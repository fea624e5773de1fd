/** Assertions. Invariant: one that compares numbers fails for anything else, negated or not. */
import { failure } from '../oriel/realm.js';

function show(value: unknown): string {
  const text = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** What a value is made of: a vector is its numbers, and a map or a set its items. */
function plain(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (typeof value.toJSON === 'function') return value.toJSON();
  return Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}

/** Whether two values have one shape, and each pair of their leaves is `alike`. */
function matches(found: unknown, wanted: unknown, alike: (a: unknown, b: unknown) => boolean): boolean {
  const [a, b] = [plain(found), plain(wanted)];
  if (!isObject(a) || !isObject(b)) return alike(a, b);
  const keys = Object.keys(b);
  if (Array.isArray(a) !== Array.isArray(b) || Object.keys(a).length !== keys.length) return false;
  return keys.every((key) => key in a && matches(a[key], b[key], alike));
}

const same = (a: unknown, b: unknown): boolean => a === b || Object.is(a, b);
const areNumbers = (a: unknown, b: unknown): boolean => typeof a === 'number' && typeof b === 'number';

export class Expectation {
  readonly #found: unknown;
  readonly #negated: boolean;

  constructor(found: unknown, negated: boolean) {
    this.#found = found;
    this.#negated = negated;
  }

  get not(): Expectation {
    return new Expectation(this.#found, !this.#negated);
  }

  toBe(wanted: unknown): void {
    this.#judge(same(this.#found, wanted), `be ${show(wanted)}`);
  }

  /** Compares arrays and objects by what they hold. */
  toEqual(wanted: unknown): void {
    this.#judge(matches(this.#found, wanted, same), `equal ${show(wanted)}`);
  }

  /** A number, or each of a vector's, agrees to so many decimal places. */
  toBeCloseTo(wanted: number | readonly number[], places = 2): void {
    const close = (a: unknown, b: unknown): boolean => Math.abs(Number(a) - Number(b)) < 10 ** -places / 2;
    const holds = matches(this.#found, wanted, close);
    this.#judge(holds, `be ${show(wanted)} to ${places} places`, matches(this.#found, wanted, areNumbers));
  }

  toBeGreaterThan(bound: number): void {
    this.#compare(Number(this.#found) > bound, 'greater than', bound);
  }

  toBeGreaterThanOrEqual(bound: number): void {
    this.#compare(Number(this.#found) >= bound, 'at least', bound);
  }

  toBeLessThan(bound: number): void {
    this.#compare(Number(this.#found) < bound, 'less than', bound);
  }

  toBeLessThanOrEqual(bound: number): void {
    this.#compare(Number(this.#found) <= bound, 'at most', bound);
  }

  /** An array has an equal item, or a string has this part. */
  toContain(part: unknown): void {
    const found = this.#found;
    const inList = Array.isArray(found) && found.some((item) => matches(item, part, same));
    const inText = typeof found === 'string' && found.includes(String(part));
    this.#judge(inList || inText, `contain ${show(part)}`, Array.isArray(found) || typeof found === 'string');
  }

  toHaveLength(length: number): void {
    const found = Reflect.get(Object(this.#found), 'length');
    this.#judge(found === length, `have the length ${length}`, typeof found === 'number');
  }

  /** A function throws. With `code`, it throws the engine's error of that code. */
  toThrow(code?: string): void {
    const found = this.#found;
    let threw = false;
    try {
      if (typeof found === 'function') found();
    } catch (thrown) {
      if (code !== undefined && Reflect.get(Object(thrown), 'code') !== code) throw thrown;
      threw = true;
    }
    this.#judge(threw, `throw${code ? ` \`${code}\`` : ''}`, typeof found === 'function');
  }

  #compare(holds: boolean, relation: string, bound: number): void {
    this.#judge(holds, `be ${relation} ${bound}`, areNumbers(this.#found, bound));
  }

  #judge(holds: boolean, claim: string, applies = true): void {
    if (applies && holds !== this.#negated) return;
    throw failure('test-failed', { message: `${show(this.#found)} should ${this.#negated ? 'not ' : ''}${claim}` });
  }
}

/** Starts an assertion, such as `expect(score).toBe(3)`. */
export function expect(found: unknown): Expectation {
  return new Expectation(found, false);
}
