/** What crosses between the page and its two sides. Whatever Rust reads or writes is JSON text, or a packet. */
import type { Failure } from './errors.js';
import type { Intent } from './page/sound/intents.js';
import type { Adapter, Census, FrameEvent, Report } from './page/types.js';

/** What a side can do where it is. */
export interface Abilities {
  /** Why it cannot draw, if it cannot. */
  missing: string | null;
  adapter: Adapter | null;
}

/** A side's first message from the page. */
export interface Start {
  module: WebAssembly.Module;
  /** The address of the bindings. Each has its own instance. */
  game: string;
  /** The address of the cooked folder. */
  cooked: string;
  /** What replaces parts of the site's launch, as JSON. */
  overrides: string;
  /** Leads to the other side. */
  port: MessagePort;
}

export interface EngineStart extends Start {
  checkpoint: Uint8Array | undefined;
  /** Whether kernels have lanes, and the seconds for one dispatch. */
  lanes: { required: boolean; deadline: number | null } | undefined;
}

export interface RenderStart extends Start {
  canvas: OffscreenCanvas | HTMLCanvasElement;
}

export type Pair = [number, number];

export type Input =
  | { press: string }
  | { release: string }
  | { pointer: Pair }
  | { motion: Pair }
  | { wheel: Pair }
  | { repeat: string }
  | { text: string }
  | { compose: string }
  | { touch: [number, Pair] }
  | { lift: number }
  | { plug: number }
  | { leftStick: Pair }
  | { rightStick: Pair }
  | { triggers: Pair }
  | 'unplug'
  | 'blur';

/** A rumble's ticket, its gamepad's number, and its strong motor, weak motor and seconds. */
export type Shake = [number, number, [number, number, number]];

export interface WindowMode {
  pointerLocked: boolean;
  fullscreen: boolean;
  unfocused: boolean;
  hidden: boolean;
}

/** `Order` in Rust. */
export type Order =
  | 'shown'
  | 'credit'
  | 'loseDevice'
  | 'report'
  | 'picture'
  | 'checkpoint'
  | 'close'
  | { resize: Pair }
  | { window: WindowMode }
  | { message: unknown }
  | { rumbled: [ticket: number, played: boolean] }
  | { rendererGone: Failure }
  | { surface: boolean }
  | { watchFrames: boolean }
  | { about: object };

/** To the engine, as JSON: `Message` in Rust. */
export type EngineEvent =
  | 'beat'
  | { input: Input }
  | { pad: [player: number, Input] }
  | { order: Order }
  | { stored: { Ok: string | null } | { Err: string } }
  | { failed: Failure };

/** One line of JSON, then any bytes. */
export type Packet = Uint8Array<ArrayBuffer>;

export interface LogLine {
  level: 'debug' | 'info' | 'warn' | 'error';
  text: string;
  place: { file: string; line: number } | null;
}

export interface StorageRequest {
  key: string;
  action: 'read' | 'write' | 'remove';
  text: string | null;
}

/** `Errand` in Rust. It has one of these. */
export interface Errand {
  post?: unknown;
  state?: Record<string, unknown>;
  store?: StorageRequest;
  lockPointer?: boolean;
  fullscreen?: boolean;
  typing?: boolean;
  rumble?: Shake;
}

/** The head of a packet from a side to the page, or from there to the command: `News` in Rust. It has one of these. */
export interface News {
  alive?: null;
  ready?: null;
  stage?: string;
  frame?: FrameEvent;
  report?: Partial<Report>;
  picture?: Failure | null;
  checkpoint?: number;
  errand?: Errand;
  sound?: Intent[];
  reported?: [Failure, number];
  logged?: [LogLine, number];
  reply?: unknown;
  ended?: { tick: number; hash: string; errors: Failure[] };
  failed?: Failure;
}

/** From a side's own JavaScript to the page. It has one of these. */
export interface Signal {
  hello?: Abilities;
  /** The name of a lock that the worker holds until it ends. */
  life?: string;
  /** A stage of start-up that is done. */
  stage?: string;
  /** The script that the engine has entered, or null when it has left. */
  running?: string | null;
  /** The engine wants a new renderer on a fresh canvas, at the end of this port. */
  renew?: MessagePort;
  /** What was on the GPU before and after the renderer was freed. */
  disposed?: [Census, Census] | null;
}

export function pack(head: News | 'request', bytes = new Uint8Array()): Packet {
  const line = new TextEncoder().encode(`${JSON.stringify(head)}\n`);
  const packet = new Uint8Array(line.length + bytes.length);
  packet.set(line);
  packet.set(bytes, line.length);
  return packet;
}

export function unpack(packet: Packet): [News, Packet] {
  const end = packet.indexOf(0x0a);
  const head: News | string = JSON.parse(new TextDecoder().decode(packet.subarray(0, end)));
  return [typeof head === 'string' ? { [head]: null } : head, packet.subarray(end + 1)];
}
