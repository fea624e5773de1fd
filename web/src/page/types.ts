/** What a page of one's own sees of a game. */
import type { Failure } from '../errors.js';

export type { Failure };

/** Only `'auto'` falls back. */
export type Wish = boolean | 'auto';

export type WorkerName = 'engine' | 'render' | 'kernels';

/** Picture pixels for each CSS pixel: a half, one, or the display's own. */
export type Quality = 'low' | 'medium' | 'high';

/** In seconds. Null removes one. */
export interface Deadlines {
  /** For start-up to make no progress; 20. */
  start: number | null;
  /** For an update, or for a frame on the GPU; 30. */
  frame: number | null;
  /** For one dispatch of a kernel; 5. */
  kernel: number | null;
  /** For `dispose`; 10. */
  dispose: number | null;
}

export interface Options {
  /** What the game finds in `Page::data`. It must be JSON. */
  data?: unknown;
  /** The link of a room to join. By default the page's own address, if that is one. */
  room?: string | null;
  /** Replaces the project's `workers`. */
  workers?: Partial<Record<WorkerName, Wish>>;
  deadlines?: Partial<Deadlines>;
  quality?: Quality;
  /** The element that takes the keyboard and goes full screen. By default the canvas. */
  frame?: HTMLElement;
  /** Whether progress and errors are shown over the canvas. By default they are. */
  overlay?: boolean;
  /** Names the store of saves and checkpoints. By default the project's name. With null, all are refused. */
  storage?: string | null;
  /** Replaces parts of the project's settings. With `ticks` the run is stepped, and ends. */
  launch?: {
    seed?: number;
    ticks?: number;
    viewport?: [number, number];
    checkpointSeconds?: number;
    resume?: boolean;
    headless?: boolean;
    shot?: boolean;
    input?: unknown[];
  };
}

export interface FrameEvent {
  frame: number;
  tick: number;
  /** How often the app was started, its World restored, and its renderer started. */
  generations: { app: number; world: number; renderer: number };
  /** The picture's width and height in pixels. */
  extent: [number, number];
  /** The largest of `cameras`. */
  camera: CameraMapping | null;
  /** Those of the screen, in drawing order. */
  cameras: CameraMapping[];
}

/** All that says where a point of the world is in one frame. `project` reads it. */
export interface CameraMapping {
  name: string | null;
  position: number[];
  rotation: number[];
  /** 16 numbers by columns, before distortion. Its third row gives the distance ahead of the camera. */
  worldToClip: number[];
  /** Left, top, width and height, in the picture's pixels. */
  viewport: [number, number, number, number];
  distortion: number;
}

export interface Progress {
  /** The stage that was last completed or, while it goes on, `download`. */
  stage: string;
  /** From 0 to 1. */
  done: number;
}

export interface Events {
  progress: Progress;
  /** A frame has been submitted to the GPU. */
  frame: FrameEvent;
  /** All of `state`, of which something has changed. */
  state: Record<string, unknown>;
  /** Something went wrong, and the game goes on. */
  error: Failure;
  /** The game has stopped for this reason. `restart` starts it again. */
  failed: Failure;
  /** This canvas has taken the place of the last one. */
  canvas: HTMLCanvasElement;
  /** The game's World has ended, and with it whatever a page was doing for it. */
  reset: undefined;
}

export interface Adapter {
  vendor: string;
  architecture: string;
  description: string;
  software: boolean;
}

/** What lives on the GPU. */
export interface Census {
  objects: number;
  bytes: number;
}

export interface Placement {
  requested: Wish;
  enabled: boolean;
  why: string;
  missing: string[];
}

export interface SoundReport {
  /** `locked` until the player's first click, tap or key. */
  state: 'locked' | 'running' | 'unavailable';
  voices: number;
  /** How many of the voices are decoded as they play. */
  streams: number;
  bufferedBytes: number;
  underruns: number;
}

/** The game's Web Audio graph. A bus need not exist yet, and is `master` by default. */
export interface Mixer {
  readonly context: AudioContext;
  /** Connect the page's own sounds to this, to mix them into a bus. */
  input(bus?: string): AudioNode;
  /** Connect this to a node of the page's, to listen to what leaves a bus. */
  output(bus?: string): AudioNode;
  /** Passes a bus through the page's nodes, before its own effects, until the function that is returned is called. */
  insert(bus: string, first: AudioNode, last?: AudioNode): () => void;
}

/** `report.schema.json` describes it. */
export interface Report {
  format: 1;
  workers: Partial<Record<WorkerName, Placement>>;
  adapter: Adapter | null;
  /** Seconds from the start to the end of each stage. */
  startup: Record<string, number>;
  world: { health: 'starting' | 'healthy' | 'poisoned' | 'ended'; tick: number; failure: Failure | null };
  renderer: {
    state: 'starting' | 'alive' | 'lost' | 'recovering' | 'faulted' | 'disposed';
    generation: number;
    losses: number;
  };
  frames: { submitted: number; completed: number; inFlight: number; highWater: number; skipped: number };
  /** Once the engine has reported. */
  lastFrame?: { instances: number; instanceBytes: number; uploadedBytes: number; draws: number };
  pipelines?: { ahead: number; duringPlay: number; latest: { frame: number; name: string }[] };
  effects?: { name: string; camera: string | null; ran: boolean; reason?: string; hint?: string }[];
  targets?: { name: string; width: number; height: number; state: 'drawn' | 'uninitialised' }[];
  events: { seconds: number; event: string; frame: number; detail: unknown }[];
  fault: { stage: string; error: Failure } | null;
  /** Once the game has made a sound. */
  sound?: SoundReport;
  /** Once a renderer has been freed, what it held before and after. */
  census?: { before: Census; after: Census };
}

export interface Outcome {
  tick: number;
  hash: string;
  errors: Failure[];
  /** Its last frame, if the launch asked for a `shot`. */
  picture?: ImageData;
}

/** A running game. A promise that fails is rejected with a `Failure`. */
export interface App {
  /** The canvas that it draws to now. */
  readonly canvas: HTMLCanvasElement;
  /** Carries JSON to the game's `Page::receive`, and from its `Page::post`. It outlasts a restart. */
  readonly port: MessagePort;
  /** All that the game's `Page::show` has set. */
  readonly state: Readonly<Record<string, unknown>>;
  /** Resolves once a frame has completed on the GPU. */
  readonly ready: Promise<void>;
  /** Resolves when the game stops itself, runs out of ticks or is disposed. */
  readonly ended: Promise<Outcome>;
  /** Listens until the function that is returned is called. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void;
  /** The execution report. If the engine does not answer in a second, its part is the last that it gave. */
  report(): Promise<Report>;
  /** A picture of the game as it is now. */
  picture(): Promise<ImageData>;
  /** The game's sound, to add to or to listen to. It outlasts a restart. */
  mixer(): Promise<Mixer>;
  setQuality(quality: Quality): void;
  /** Keeps a checkpoint now. */
  checkpoint(): Promise<void>;
  /** Starts again on a fresh canvas: from the last checkpoint if `resume`, else from the beginning. */
  restart(options?: { resume?: boolean }): Promise<void>;
  /** Loses the GPU device on purpose, and resolves once a new one has completed a frame. Callers share one recovery. */
  loseDevice(): Promise<void>;
  /** Frees all that is on the GPU. The World plays on. */
  releaseSurface(): Promise<void>;
  /** Draws again, on a fresh canvas. */
  restoreSurface(): Promise<void>;
  /** Lets the GPU and storage finish, and ends everything. It may be called twice. */
  dispose(): Promise<void>;
}
