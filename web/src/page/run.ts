/**
 * One life of a game's World, from its download to its end. Invariant: its first failure ends every side, and settles
 * every promise that waits on it.
 */
import { type Failure, failure, isFailure, pageFailed } from '../errors.js';
import {
  type EngineEvent,
  type EngineStart,
  type News,
  type Order,
  type Packet,
  type RenderStart,
  type Signal,
  type Start,
  unpack,
} from '../messages.js';
import site from '../site.js';
import { Deadline } from './deadline.js';
import { download } from './download.js';
import { place } from './placement.js';
import { Side } from './side.js';
import type { Deadlines, Outcome, Progress, Report, Wish, WorkerName } from './types.js';

/** What a run needs of its app. */
export interface Owner {
  workers: Record<WorkerName, Wish>;
  deadlines: Deadlines;
  draws: boolean;
  /** What replaces parts of the site's launch. */
  overrides: object;
  takeCanvas(): HTMLCanvasElement;
  onProgress(progress: Progress): void;
  onNews(news: News, bytes: Packet, packet: Packet): void;
  onFailure(error: Failure): void;
}

const SCRIPT_SECONDS = 10;
/** How much of start-up each stage stands for. */
const STAGES: Readonly<Record<string, number>> = {
  probe: 0.05,
  download: 0.5,
  engine: 0.05,
  device: 0.1,
  loaded: 0.15,
};

const address = (relative: string): string => new URL(relative, new URL('../site.js', import.meta.url)).href;

/** A picture as the renderer reads it back. */
export function imageOf(bytes: Packet): ImageData {
  const width = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return new ImageData(new Uint8ClampedArray(bytes.subarray(8)), width);
}

export class Run {
  readonly report: Report = {
    format: 1,
    workers: {},
    adapter: null,
    startup: {},
    world: { health: 'starting', tick: 0, failure: null },
    renderer: { state: 'starting', generation: 0, losses: 0 },
    frames: { submitted: 0, completed: 0, inFlight: 0, highWater: 0, skipped: 0 },
    events: [],
    fault: null,
  };
  readonly ready: Promise<void>;
  readonly ended: Promise<Outcome>;
  readonly #owner: Owner;
  readonly #life = new AbortController();
  readonly #began = performance.now();
  readonly #waiting = new Set<(news: News, bytes: Packet) => void>();
  readonly #deadlines: Record<'start' | 'update' | 'script', Deadline>;
  /** What was sent before there was an engine. */
  readonly #early: (string | Packet)[] = [];
  #engine: Side | undefined;
  #render: Side | undefined;
  #start: Omit<Start, 'game' | 'port'> | undefined;
  #script = '';
  #downloaded = 0;

  constructor(owner: Owner, checkpoint: Promise<Packet | undefined>) {
    this.#owner = owner;
    const { signal } = this.#life;
    const overrun = (phase: string) => (seconds: number) => this.fail(failure('deadline-exceeded', { phase, seconds }));
    this.#deadlines = {
      start: new Deadline(owner.deadlines.start, signal, overrun('start')),
      update: new Deadline(owner.deadlines.frame, signal, overrun('frame')),
      script: new Deadline(SCRIPT_SECONDS, signal, (seconds) =>
        this.fail(failure('script-timeout', { system: this.#script, seconds })),
      ),
    };
    this.ready = this.until((news) => ('ready' in news ? true : undefined)).then(() => {});
    this.ended = this.until(({ ended }, bytes) =>
      ended && bytes.length > 0 ? { ...ended, picture: imageOf(bytes) } : ended,
    );
    for (const promise of [this.ready, this.ended]) promise.catch(() => {});
    this.#deadlines.start.reset();
    // Later, so that a listener which is added at once hears of all.
    Promise.resolve()
      .then(() => this.#begin(checkpoint))
      .catch((thrown) => this.fail(isFailure(thrown) ? thrown : pageFailed(thrown)));
  }

  get isOver(): boolean {
    return this.#life.signal.aborted;
  }

  /** Whether its engine has started, and has not ended. */
  get isPlaying(): boolean {
    return !this.isOver && 'ready' in this.report.startup && this.report.world.health !== 'ended';
  }

  send(message: EngineEvent | Packet): void {
    const sent = message instanceof Uint8Array ? message : JSON.stringify(message);
    if (this.#engine) this.#engine.send(sent);
    else this.#early.push(sent);
  }

  order(order: Order): void {
    this.send({ order });
  }

  /** The first thing that `pick` makes of the engine's news. Rejects if the run is over first. */
  until<T>(pick: (news: News, bytes: Packet) => T | undefined): Promise<T> {
    const { signal } = this.#life;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      const hear = (news: News, bytes: Packet): void => {
        const picked = pick(news, bytes);
        if (picked === undefined && !news.ended) return;
        this.#waiting.delete(hear);
        signal.removeEventListener('abort', abort);
        if (picked === undefined) reject(failure('app-disposed', {}));
        else resolve(picked);
      };
      if (signal.aborted) return abort();
      if (this.report.world.health === 'ended') return reject(failure('app-disposed', {}));
      signal.addEventListener('abort', abort);
      this.#waiting.add(hear);
    });
  }

  /** Frees the renderer, and ends its side. */
  async closeRenderer(): Promise<void> {
    const render = this.#render;
    this.#render = undefined;
    if (!render || this.isOver) return;
    const census = await new Promise<Signal['disposed']>((resolve) => {
      render.onMessage = (message) => 'disposed' in message && resolve(message.disposed);
      render.onCrash = () => resolve(null);
      this.#life.signal.addEventListener('abort', () => resolve(null));
      render.send('dispose');
    });
    render.end('');
    if (census) this.report.census = { before: census[0], after: census[1] };
  }

  fail(error: Failure): void {
    if (this.isOver) return;
    const { report } = this;
    if (report.fault?.error.code !== (error.cause ?? error).code && report.fault?.error.code !== error.code) {
      report.fault = { stage: 'ready' in report.startup ? 'frame' : 'start', error };
    }
    if (error.code === 'system-failed') report.world = { ...report.world, health: 'poisoned', failure: error };
    this.end(error);
    this.#owner.onFailure(error);
  }

  /** Ends every side at once. */
  end(reason = failure('app-disposed', {})): void {
    const { world, renderer } = this.report;
    if (world.health !== 'poisoned') world.health = 'ended';
    if (renderer.state !== 'lost' && renderer.state !== 'faulted') renderer.state = 'disposed';
    this.#life.abort(reason);
  }

  #own(side: Side, last: string): Side {
    if (this.isOver) side.end(last);
    this.#life.signal.addEventListener('abort', () => side.end(last));
    return side;
  }

  async #begin(checkpoint: Promise<Packet | undefined>): Promise<void> {
    const { workers, draws, overrides } = this.#owner;
    const own = (side: Side): Side => this.#own(side, side.name === 'render' ? 'dispose' : '{"order":"close"}');
    const progress = (bytes: number): void => {
      this.#downloaded = Math.min(bytes / site.wasmBytes, 1);
      this.#progress('download');
    };
    const placed = place(workers, draws, this.report.workers, own).finally(() => this.#reach('probe'));
    const shares = (): boolean => site.lanes === 'shared' && this.report.workers.kernels?.enabled === true;
    const forEngine = (path: string): string => address(shares() ? path.replace('game/', 'game/shared/') : path);
    const [{ engine, render, adapter }, module, shared, kept] = await Promise.all([
      placed,
      download(address(site.wasm), this.#life.signal, progress).finally(() => this.#reach('download')),
      placed.then(() => (shares() ? download(forEngine(site.wasm), this.#life.signal, () => {}) : undefined)),
      checkpoint,
    ]);
    if (this.isOver) return;
    this.report.adapter = adapter;
    this.#start = { module, cooked: address(site.cooked), overrides: JSON.stringify(overrides) };

    const { port1, port2 } = new MessageChannel();
    engine.onMessage = (message) => this.#hearEngine(message);
    engine.onCrash = (error) => this.fail(error);
    const start: EngineStart = {
      ...this.#start,
      module: shared ?? module,
      game: engine.bindings(forEngine(site.game)),
      port: port1,
      checkpoint: kept,
      lanes: this.report.workers.kernels?.enabled
        ? { required: workers.kernels === true, deadline: this.#owner.deadlines.kernel }
        : undefined,
    };
    engine.start(start, [port1]);
    this.#engine = engine;
    for (const message of this.#early.splice(0)) engine.send(message);
    if (render) this.#startRenderer(render, port2);
  }

  #startRenderer(render: Side, port: MessagePort): void {
    // While it starts, a failure would only come again. Later, the engine decides whether to try another.
    const crash = (error: Failure): void =>
      this.isPlaying && error.code === 'page-failed' ? this.order({ rendererGone: error }) : this.fail(error);
    render.onCrash = crash;
    render.onMessage = (message) => {
      const { failed, stage } = message instanceof Uint8Array ? unpack(message)[0] : { failed: undefined, ...message };
      if (failed) crash(failed);
      if (stage) this.#reach(stage);
    };
    const element = this.#owner.takeCanvas();
    const canvas = render.inWorker ? element.transferControlToOffscreen() : element;
    const start = { ...this.#start, game: render.bindings(address(site.game)), port, canvas } as RenderStart;
    render.start(start, [port, canvas as OffscreenCanvas]);
    this.#render = render;
  }

  async #renewRenderer(port: MessagePort): Promise<void> {
    this.#render?.end('dispose');
    const render = this.#own(new Side('render', this.report.workers.render?.enabled === true), 'dispose');
    this.#render = render;
    await render.abilities;
    if (this.#render === render && !this.isOver) this.#startRenderer(render, port);
  }

  #hearEngine(message: Signal | Packet): void {
    this.#deadlines.update.extend();
    if (message instanceof Uint8Array) {
      this.#hearNews(message);
      return;
    }
    const { stage, running, renew } = message;
    if (stage) this.#reach(stage);
    if (renew) this.#renewRenderer(renew).catch((reason) => this.order({ rendererGone: pageFailed(reason) }));
    if (running === null) this.#deadlines.script.hold();
    if (running) {
      this.#script = running;
      this.#deadlines.script.reset();
    }
  }

  #hearNews(packet: Packet): void {
    const [news, bytes] = unpack(packet);
    if (news.failed) {
      this.fail(news.failed);
      return;
    }
    if (news.stage) this.#reach(news.stage);
    if (news.report) {
      const { workers, adapter, startup } = this.report;
      Object.assign(this.report, news.report, { workers, adapter, startup });
    }
    if ('ready' in news) {
      this.#reach('ready');
      this.#deadlines.start.hold();
      this.#deadlines.update.reset();
      // The answers show that the engine is alive, and leave a recent report if it dies.
      const timer = setInterval(() => this.order('report'), 1000);
      this.#life.signal.addEventListener('abort', () => clearInterval(timer));
    }
    this.#owner.onNews(news, bytes, packet);
    for (const hear of [...this.#waiting]) hear(news, bytes);
    if (news.ended) {
      this.report.world.health = 'ended';
      this.#deadlines.update.hold();
    }
  }

  #reach(stage: string): void {
    const { workers, adapter, startup } = this.report;
    if (stage in startup || this.isOver) return;
    startup[stage] = (performance.now() - this.#began) / 1000;
    this.order({ about: { workers, adapter, startup } });
    this.#progress(stage);
  }

  #progress(stage: string): void {
    const { startup } = this.report;
    const share = ([name, weight]: [string, number]): number =>
      weight * (name in startup ? 1 : name === 'download' ? this.#downloaded : 0);
    this.#deadlines.start.extend();
    const done = 'ready' in startup ? 1 : Object.entries(STAGES).reduce((sum, it) => sum + share(it), 0);
    if (!this.isOver) this.#owner.onProgress({ stage, done });
  }
}
