/** A game in a page. Invariant: its port, its listeners and its checkpoint outlast any one run of its World. */
import { describe, type Failure, failure } from '../errors.js';
import { type Errand, type News, type Packet, type Pair, pack } from '../messages.js';
import site from '../site.js';
import { Checkpoints } from './checkpoints.js';
import { Deadline } from './deadline.js';
import { Overlay } from './overlay.js';
import { imageOf, type Owner, Run } from './run.js';
import type { WebMixer } from './sound/mixer.js';
import { Store } from './store.js';
import { Surface } from './surface.js';
import type * as Terminal from './terminal.js';
import type { App, Deadlines, Events, Mixer, Options, Outcome, Quality, Report, WorkerName } from './types.js';

export { project } from './project.js';
export type * from './types.js';

/** The part of `Launch` in Rust that the page reads. */
interface Launch {
  viewport: Pair;
  ticks: number | null;
  measure: unknown;
  headless: boolean;
  session: boolean;
  fixture: boolean;
  draw: boolean;
  resume: boolean;
  room: { link?: string } | null;
  workers: Record<WorkerName, boolean | null>;
}

const DEADLINES: Deadlines = { start: 20, frame: 30, kernel: 5, dispose: 10 };

/** The command that serves the page follows its first app. */
let isFollowed = false;

/** Starts this site's game on a canvas. A page may have several. */
export function createApp(canvas: HTMLCanvasElement, options: Options = {}): App {
  return new PageApp(canvas, options);
}

class PageApp implements App {
  readonly port: MessagePort;
  state: Record<string, unknown> = {};
  readonly #inner: MessagePort;
  readonly #launch: Launch;
  readonly #isLive: boolean;
  readonly #owner: Owner;
  readonly #listeners = new Map<keyof Events, Set<(event: never) => void>>();
  readonly #surface: Surface;
  readonly #store: Store;
  readonly #checkpoints: Checkpoints;
  readonly #overlay: Overlay | undefined;
  readonly #terminal: Promise<typeof Terminal> | undefined;
  /** What the page sent while there was no World to take it. */
  readonly #unsent: unknown[] = [];
  #run: Run;
  #mixer: Promise<WebMixer> | undefined;
  #generation = 0;
  #recovery: Promise<void> | undefined;
  #disposal: Promise<void> | undefined;

  constructor(canvas: HTMLCanvasElement, options: Options) {
    const launch: Launch = { ...JSON.parse(site.launch), ...options.launch };
    [this.#launch, this.#isLive] = [launch, launch.ticks === null && !launch.measure && !launch.session];
    ({ port1: this.port, port2: this.#inner } = new MessageChannel());
    this.#inner.onmessage = ({ data }) => this.#post(data);
    this.#surface = new Surface(canvas, options.frame, options.quality ?? 'high', (it) => this.#emit('canvas', it));
    this.#store = new Store(options.storage === undefined ? site.title : options.storage);
    this.#checkpoints = new Checkpoints(this.#store, (error) => this.#warn(error));
    this.#overlay = options.overlay === false ? undefined : new Overlay(() => this.canvas);
    this.#terminal = site.token && !isFollowed && !launch.fixture ? this.#follow() : undefined;

    // A run that a command drives may rightly take any time, and the command watches it.
    const untimed = this.#isLive && !launch.headless ? {} : { start: null, frame: null };
    const deadlines = { ...DEADLINES, ...untimed, ...options.deadlines };
    const wish = (name: WorkerName) => options.workers?.[name] ?? launch.workers[name] ?? 'auto';
    this.#owner = {
      workers: { engine: wish('engine'), render: wish('render'), kernels: wish('kernels') },
      deadlines,
      draws: launch.draw,
      overrides: {
        ...options.launch,
        ...site.room?.(launch.room, options.room),
        ...('data' in options ? { data: options.data } : {}),
        ...(this.#terminal && options.launch?.ticks === undefined ? {} : { followed: null }),
        frameSeconds: deadlines.frame,
      },
      takeCanvas: () => this.#surface.take(),
      onProgress: (progress) => {
        this.#overlay?.progress(progress.done);
        this.#emit('progress', progress);
      },
      onNews: (news, bytes, packet) => this.#hear(news, bytes, packet),
      onFailure: (error) => void this.#fail(error),
    };
    this.#run = this.#start(this.#isLive ? this.#checkpoints.atLoad(launch.resume) : Promise.resolve(undefined));
  }

  get canvas(): HTMLCanvasElement {
    return this.#surface.canvas;
  }

  get ready(): Promise<void> {
    return this.#run.ready;
  }

  get ended(): Promise<Outcome> {
    return this.#run.ended;
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    const update = (): void => void (name === 'frame' && this.#run.order({ watchFrames: listeners.size > 0 }));
    this.#listeners.set(name, listeners.add(listener));
    update();
    return () => {
      listeners.delete(listener);
      update();
    };
  }

  async report(): Promise<Report> {
    const run = this.#run;
    if (run.isPlaying) {
      run.order('report');
      await Promise.race([run.until((news) => news.report), new Promise((done) => setTimeout(done, 1000))]).catch(
        () => {},
      );
    }
    const sound = (await this.#mixer?.catch(() => {}))?.report();
    return structuredClone({ ...run.report, ...(sound && { sound }) });
  }

  mixer(): Promise<Mixer> {
    return this.#disposal ? Promise.reject(failure('app-disposed', {})) : this.#loadMixer();
  }

  async picture(): Promise<ImageData> {
    const run = this.#run;
    await run.ready;
    run.order('picture');
    const [error, bytes] = await run.until((news, bytes) =>
      'picture' in news ? ([news.picture, bytes] as const) : undefined,
    );
    if (error) throw error;
    return imageOf(bytes);
  }

  setQuality(quality: Quality): void {
    this.#surface.quality = quality;
    this.#surface.update();
  }

  async checkpoint(): Promise<void> {
    await this.#run.ready;
    this.#run.order('checkpoint');
    // The report follows the checkpoint, if the World can give one.
    await this.report();
    await this.#store.idle();
  }

  restart({ resume = false } = {}): Promise<void> {
    if (this.#disposal) return Promise.reject(failure('app-disposed', {}));
    if (!this.#run.isOver) this.#emit('reset', undefined);
    this.#run.end();
    const checkpoint = resume ? this.#checkpoints.last : undefined;
    if (this.#isLive && !checkpoint) void this.#checkpoints.keep(undefined);
    this.#run = this.#start(Promise.resolve(checkpoint));
    return this.ready;
  }

  loseDevice(): Promise<void> {
    this.#recovery ??= this.#renewed(['alive'], 'loseDevice').finally(() => {
      this.#recovery = undefined;
    });
    return this.#recovery;
  }

  async releaseSurface(): Promise<void> {
    const run = this.#run;
    await run.ready;
    run.order({ surface: false });
    await run.until((news) => news.report?.renderer?.state === 'disposed' || undefined);
    await run.closeRenderer();
  }

  restoreSurface(): Promise<void> {
    return this.#renewed(['disposed'], { surface: true });
  }

  dispose(): Promise<void> {
    this.#disposal ??= this.#dispose();
    return this.#disposal;
  }

  /** Gives an order if the renderer is in one of these states, and waits for the new one that follows. */
  async #renewed(from: string[], order: 'loseDevice' | { surface: true }): Promise<void> {
    const run = this.#run;
    await run.ready;
    const { state, generation } = (await this.report()).renderer;
    if (from.includes(state)) run.order(order);
    else if (state !== 'recovering') return;
    await run.until((news) => (news.report?.renderer?.generation ?? 0) > generation || undefined);
  }

  async #dispose(): Promise<void> {
    const [run, waiting] = [this.#run, new AbortController()];
    const drain = async (): Promise<void> => {
      if (run.isPlaying) {
        run.order('close');
        await run.ended.catch(() => {});
      }
      if ('ready' in run.report.startup) await run.closeRenderer();
      run.end();
      await this.#store.close();
    };
    const overrun = new Promise<number>((resolve) =>
      new Deadline(this.#owner.deadlines.dispose, waiting.signal, resolve).reset(),
    );
    this.#surface.follow(undefined);
    const seconds = await Promise.race([drain(), overrun]);
    waiting.abort();
    run.end();
    if (seconds !== undefined) this.#warn(failure('deadline-exceeded', { phase: 'dispose', seconds }));
    this.#emit('reset', undefined);
    this.#overlay?.clear();
    this.#inner.close();
    this.#withMixer((mixer) => void mixer.close());
  }

  #loadMixer(): Promise<WebMixer> {
    const warn = (error: Failure): void => {
      const news: News = { reported: [error, this.#run.report.world.tick] };
      this.#hear(news, new Uint8Array(), pack(news));
    };
    this.#mixer ??= import('./sound/mixer.js')
      .then(({ WebMixer }) => new WebMixer(warn))
      .catch((reason) => {
        const error = failure('no-sound-device', { reason: String(reason) });
        warn(error);
        throw error;
      });
    return this.#mixer;
  }

  /** In the order asked, if there is one. */
  #withMixer(work: (mixer: WebMixer) => void): void {
    void this.#mixer?.then(work, () => {});
  }

  #start(checkpoint: Promise<Packet | undefined>): Run {
    const [run, { headless, ticks, viewport }] = [new Run(this.#owner, checkpoint), this.#launch];
    [this.state, this.#generation] = [{}, this.#generation + 1];
    this.#overlay?.clear();
    if (!headless && ticks === null) this.#surface.follow((it) => run.send(it), this.#isLive ? undefined : viewport);
    if (this.#listeners.get('frame')?.size) run.order({ watchFrames: true });
    for (const message of this.#unsent.splice(0)) run.order({ message });
    return run;
  }

  async #follow(): Promise<typeof Terminal> {
    isFollowed = true;
    const terminal = await import('./terminal.js');
    terminal.keepInTouch();
    terminal.onRequest((request) => {
      // A request follows each edit, which may have mended what the notice is about.
      if (!this.#run.isOver) this.#overlay?.clear();
      this.#run.send(pack('request', request));
    });
    return terminal;
  }

  #post(data: unknown): void {
    try {
      const message = JSON.parse(JSON.stringify(data));
      if (this.#run.isOver) this.#unsent.push(message);
      else this.#run.order({ message });
    } catch (reason) {
      this.#warn(failure('invalid-value', { field: 'port', wanted: 'a message that is JSON', found: String(reason) }));
    }
  }

  #hear(news: News, bytes: Packet, packet: Packet): void {
    const { frame, errand, sound, reported, logged } = news;
    if (sound) this.#loadMixer().catch(() => {});
    if (sound) this.#withMixer((mixer) => mixer.obey(sound, bytes));
    // For a tool that asks the engine for its report.
    if (news.report) this.#withMixer((mixer) => this.#run.order({ about: { sound: mixer.report() } }));
    if (frame) this.#emit('frame', { ...frame, generations: { ...frame.generations, app: this.#generation } });
    if (errand) this.#runErrand(errand);
    if (reported) this.#warn(reported[0]);
    if ('ready' in news && this.#checkpoints.last) void this.#checkpoints.keep(this.#checkpoints.last);
    if ('checkpoint' in news) void this.#checkpoints.keep(bytes);
    if (logged) {
      const [{ level, text, place }] = logged;
      console[level]('%s', place ? `${place.file}:${place.line}: ${text}` : text);
    }
    if (reported || logged || news.ended || 'ready' in news || 'reply' in news) {
      void this.#terminal?.then((terminal) => terminal.send(packet));
    }
  }

  #runErrand(errand: Errand): void {
    const [run, { state, store, lockPointer, fullscreen }] = [this.#run, errand];
    if ('post' in errand) this.#inner.postMessage(errand.post);
    if (lockPointer !== undefined) this.#surface.lockPointer(lockPointer);
    if (fullscreen !== undefined) this.#surface.setFullscreen(fullscreen);
    if (errand.typing !== undefined) this.#surface.setTyping(errand.typing);
    if (errand.rumble) this.#surface.shake?.(errand.rumble);
    if (store) {
      this.#store.run(store).then(
        (text) => run.send({ stored: { Ok: text } }),
        (reason) => run.send({ stored: { Err: String(reason) } }),
      );
    }
    if (state) {
      this.state = { ...this.state, ...state };
      this.#emit('state', this.state);
      run.order('shown');
    }
  }

  #warn(error: Failure): void {
    console.error('%s', describe(error));
    // A player is not troubled by what the game survives, but its author is.
    if (site.token) this.#overlay?.warn(error);
    this.#emit('error', error);
  }

  async #fail(error: Failure): Promise<void> {
    const [run, { last }] = [this.#run, this.#checkpoints];
    console.error('%s', describe(error));
    this.#surface.follow(undefined);
    this.#emit('reset', undefined);
    const saved = last !== undefined && (await this.#checkpoints.keep(last, true));
    void this.#terminal?.then((terminal) => terminal.send(pack({ failed: error })));
    if (run !== this.#run || this.#disposal) return;
    const restart = (resume: boolean) => () => void this.restart({ resume }).catch(() => {});
    this.#overlay?.fail(
      error,
      saved,
      last ? { Continue: restart(true), 'Start again': restart(false) } : { 'Try again': restart(false) },
    );
    this.#emit('failed', error);
  }

  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    if (name === 'reset') this.#withMixer((mixer) => mixer.reset());
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(event as never);
      } catch (thrown) {
        // The page's own fault must not become the game's.
        reportError(thrown);
      }
    }
  }
}
