/** What crosses between the page and its workers. Whatever Rust reads or writes is JSON text, or a packet. */
import type { Failure } from './errors.js';

/** A worker's first message. */
export interface Start {
  module: WebAssembly.Module;
  /** The address of the cooked folder. */
  cooked: string;
  /** Leads to the other worker. */
  port: MessagePort;
}

export interface RenderStart extends Start {
  canvas: OffscreenCanvas;
}

export type Pair = [number, number];

export type Input =
  { press: string } | { release: string } | { pointer: Pair } | { motion: Pair } | { wheel: Pair } | 'blur';

/** From the page to the engine. */
export type PageEvent = { input: Input } | { resize: Pair };

/** One line of JSON, then any bytes. */
export type Packet = Uint8Array<ArrayBuffer>;

export interface LogLine {
  level: 'debug' | 'info' | 'warn' | 'error';
  text: string;
  place: { file: string; line: number } | null;
}

/** The head of a packet from a worker to the page, and from there to the command: `News` in Rust. */
export type News = 'alive' | 'ready' | { reported?: [Failure, number]; logged?: [LogLine, number]; failed?: Failure };

/** From the engine to the page: the script that it has entered, or null when it has left. */
export interface Running {
  running: string | null;
}

export function pack(head: News | 'request', bytes = new Uint8Array()): Packet {
  const line = new TextEncoder().encode(`${JSON.stringify(head)}\n`);
  const packet = new Uint8Array(line.length + bytes.length);
  packet.set(line);
  packet.set(bytes, line.length);
  return packet;
}

export function headOf(packet: Packet): News {
  return JSON.parse(new TextDecoder().decode(packet.subarray(0, packet.indexOf(0x0a))));
}
