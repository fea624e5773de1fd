/** The game that a test plays. Invariant: it stands still between calls, and a call throws any error that it reports. */
import { call, failure } from '../oriel/realm.js';

type Keys = string | readonly string[];
type Fields = Record<string, unknown>;

/** An item of an input file. `tick` counts from the step's start, and is 0 by default. */
export interface InputEvent {
  readonly tick?: number;
  readonly player?: number;
  readonly press?: Keys;
  readonly release?: Keys;
  readonly pointer?: readonly [number, number];
  readonly motion?: readonly [number, number];
  readonly wheel?: readonly [number, number];
  /** Axes of `oriel.toml` by name, which stay so until they are given again. */
  readonly axes?: Readonly<Record<string, number | readonly [number, number]>>;
  readonly text?: string;
  /** Where `finger`, by default 0, comes down or moves to. */
  readonly touch?: readonly [number, number];
  readonly finger?: number;
  /** The finger that is lifted. */
  readonly lift?: number;
  /** Plugs a gamepad in, or pulls it out. */
  readonly pad?: boolean;
  readonly leftStick?: readonly [number, number];
  readonly rightStick?: readonly [number, number];
  readonly triggers?: readonly [number, number];
}

export interface StepOptions {
  /** Keys or actions that are down for these ticks. */
  readonly hold?: Keys;
  readonly input?: readonly InputEvent[];
  /** Who holds those keys. In a room it is that client, and by default the one in view, or else the first. */
  readonly player?: number;
}

export interface Stepped {
  readonly tick: number;
  readonly hash: string;
  /** `game` if that stopped itself. */
  readonly stopped: 'ticks' | 'until' | 'game';
}

export interface PictureOptions {
  /** By default the viewport's shape, 320 pixels wide. */
  readonly size?: readonly [number, number];
  /** The share of pixels that may look different; 0.005 by default. */
  readonly tolerance?: number;
}

/** An element of the UI that is shown, as `oriel ui tree` lists it. Boxes are x, y, width and height in pixels. */
export interface UiItem {
  readonly name: string;
  readonly kind: string;
  readonly box: readonly [number, number, number, number];
  readonly text?: string;
  readonly lines?: number;
  readonly value?: number;
  readonly scroll?: Readonly<Record<'offset' | 'most', readonly [number, number]>>;
  readonly modal?: true;
  readonly focused?: true;
  readonly hovered?: true;
  readonly pressed?: true;
  readonly disabled?: true;
  readonly clippedBy?: string;
  readonly visible?: readonly [number, number, number, number] | null;
  readonly overflows?: true;
  readonly overlaps?: readonly string[];
}

export class Game {
  /** Input that the next tick sees. */
  #waiting: InputEvent[] = [];

  /** Runs any command of a session, such as `why` or `snapshot save`, or an operation of the game's own. */
  call<T = Fields>(operation: string, parameters: object = {}): T {
    return JSON.parse(call('tool.ask', operation, JSON.stringify(parameters)));
  }

  /** Runs ticks. */
  step(ticks = 1, options: StepOptions = {}): Stepped {
    return this.#step(ticks, options);
  }

  /** Runs ticks until a condition such as `Score.value >= 3` holds. Fails if it does not `within` so many: 3,600. */
  until(condition: string, { within = 3600, ...options }: StepOptions & { readonly within?: number } = {}): Stepped {
    const stepped: Stepped & { unmet?: Fields } = this.#step(within, options, condition);
    if (stepped.stopped === 'until') return stepped;
    const found = Object.entries(stepped.unmet ?? {}).map(([path, value]) => `; ${path} is ${JSON.stringify(value)}`);
    throw failure('test-failed', { message: `\`${condition}\` should hold within ${within} ticks${found.join('')}` });
  }

  /** Puts keys or actions down, from the next tick until they are released. */
  press(...keys: string[]): void {
    this.#waiting.push({ press: keys });
  }

  release(...keys: string[]): void {
    this.#waiting.push({ release: keys });
  }

  /** Clicks a control with the mouse, `at` this share of its width, and runs two ticks. Fails if a player could not. */
  click(name: string, options: { readonly at?: number } = {}): Stepped {
    return this.#step(2, this.call<StepOptions>('ui click', { ...options, name, dry: true }));
  }

  /** The elements of the UI that are shown, from back to front: all, or an entity's own and those under it. */
  ui(name?: string): UiItem[] {
    type Page = { items: UiItem[]; next?: number | null };
    const items: UiItem[] = [];
    for (let page: Page = { items: [] }; page.next !== null; items.push(...page.items)) {
      page = this.call('ui tree', { name, cursor: page.next });
    }
    return items;
  }

  /** An entity's components by name. */
  get(name: string): Record<string, Fields>;
  /** One of an entity's values, such as `Transform.position.y`. Null if it lacks the component. */
  get<T = number>(name: string, field: string): T;
  get(name: string, field?: string): unknown {
    if (field === undefined) return this.call('get', { name }).components;
    return this.call<{ fields: Fields }>('get', { name, fields: [field] }).fields[field];
  }

  /** Changes a field, or with an object adds a component. */
  set(name: string, field: string, value: unknown): void {
    this.call('set', { name, field, value });
  }

  /** A resource, or a field of one, such as `Score.value`. */
  resource<T = number>(name: string): T {
    return this.call<{ value: T }>('resources', { name }).value;
  }

  setResource(field: string, value: unknown): void {
    this.call('set-resource', { field, value });
  }

  /** The names of the entities that have these components, and pass a filter such as `Health.value < 3`. */
  query(components: Keys, filter?: string): string[] {
    type Page = { items: { name: string }[]; next?: string | null };
    const names: string[] = [];
    for (let page: Page = { items: [] }; page.next !== null; names.push(...page.items.map((item) => item.name))) {
      page = this.call('query', { with: [components].flat(), filter, fields: [], cursor: page.next });
    }
    return names;
  }

  /** Adds an entity, written as in a scene file. */
  spawn(name: string, components: object = {}): void {
    this.call('spawn', { name, components });
  }

  despawn(name: string): void {
    this.call('despawn', { name });
  }

  /** Runs TypeScript against the World, and gives its last expression. */
  eval<T = unknown>(code: string): T {
    return this.call<{ result: T }>('eval', { code }).result;
  }

  /** Fails unless the game looks like `tests/pictures/NAME.png`, which `oriel test --update` writes. */
  expectPicture(name: string, options: PictureOptions = {}): void {
    this.call('test picture', { name, ...options });
  }

  #step(ticks: number, { hold = [], input = [], player = 0, ...stray }: StepOptions, until?: string): Stepped {
    const held = [hold].flat();
    const given = [...this.#waiting, ...(held.length ? [{ press: held, player }] : []), ...input];
    this.#waiting = held.length ? [{ release: held, player }] : [];
    return this.call('step', { ...stray, ticks, until, events: given.map((event) => ({ tick: 0, ...event })) });
  }
}
