/**
 * The engine's side of the lanes: workers that run kernels. The engine worker answers their calls as it would answer
 * its own script's, and blocks until all have ended. Invariant: only this thread touches the World's memory. A lane
 * gets a copy of each span, and gives back those that it wrote.
 */
import type { Start } from '../messages.js';
import { startLanes } from './hire.js';
import { Pipe, TO_ENGINE, TO_LANE } from './pipe.js';

export interface LaneStart extends Pick<Start, 'module' | 'game'> {
  pipe: SharedArrayBuffer;
  /** Counts what lanes have sent, so that the engine can wait for any of them. */
  bell: Int32Array;
}

export interface Source {
  name: string;
  text: string;
  /** The functions of `Math`, by their place in the module's table. */
  math: Record<string, number>;
}

/** Runs a script's modules, or calls one of its entries. `kept` names all the scripts that are still open. */
export interface Job {
  script: number;
  kept: number[];
  source?: Source;
  call?: [entry: string, ...values: string[]];
}

export interface Thrown {
  message: string;
  stack: string;
  coded: string | null;
}

/** From a lane. Its blobs go back to the addresses in `written`. */
export interface Question {
  written: number[];
  call?: [id: number, ...values: unknown[]];
  thrown?: Thrown;
  /** At a job's end, when that began and ended, in seconds on the clock that all workers share. */
  busy?: [number, number];
}

/** It has at most one of these. A number is text, since JSON lacks some. */
export interface Answer {
  value?: unknown;
  number?: string;
  /** Where the bytes of the blob are. */
  address?: number;
  refusal?: string;
}

type Ask = (lane: number, id: number, ...values: unknown[]) => unknown;

function answer(pipe: Pipe, ask: () => unknown): void {
  let value: unknown;
  try {
    value = ask();
  } catch (refusal) {
    if (typeof refusal !== 'string') throw refusal;
    pipe.send(TO_LANE, { refusal } satisfies Answer);
    return;
  }
  if (value instanceof Uint8Array) pipe.send(TO_LANE, { address: value.byteOffset } satisfies Answer, [value]);
  else if (typeof value !== 'number') pipe.send(TO_LANE, { value } satisfies Answer);
  else pipe.send(TO_LANE, { number: Object.is(value, -0) ? '-0' : String(value) } satisfies Answer);
}

/** Rust's half is `crates/sim/script/src/engine/workers.rs`. */
export class Lanes {
  /** Seconds for one dispatch. */
  readonly deadline: number;
  readonly #start: Pick<Start, 'module' | 'game'>;
  readonly #bell = new Int32Array(new SharedArrayBuffer(4));
  /** Whether the present lanes have run each open script's modules. */
  readonly #scripts = new Map<number, boolean>();
  #opened = 0;
  readonly #workers: Worker[] = [];
  /** None until all have started. */
  #pipes: Pipe[] = [];
  /** Of the last job, by lane. */
  #busy: Question['busy'][] = [];

  constructor({ module, game }: Start, deadline: number | null) {
    this.#start = { module, game };
    this.deadline = deadline ?? Number.POSITIVE_INFINITY;
  }

  async start(): Promise<void> {
    const pipes: Pipe[] = [];
    const { workers, started } = startLanes(new URL('./lane.js', import.meta.url), (): LaneStart => {
      const pipe = new Pipe();
      pipes.push(pipe);
      return { ...this.#start, pipe: pipe.buffer, bell: this.#bell };
    });
    this.#workers.push(...workers);
    await started;
    this.#pipes = pipes;
  }

  /** Numbers a script that has kernels. The first starts the lanes, so a game with none pays nothing. */
  open(): number {
    if (this.#workers.length === 0) void this.start();
    this.#scripts.set(++this.#opened, false);
    return this.#opened;
  }

  close(script: number): void {
    this.#scripts.delete(script);
  }

  count(): number {
    return this.#pipes.length;
  }

  holds(script: number): boolean {
    return this.#scripts.get(script) === true;
  }

  busy(): string {
    return JSON.stringify(this.#busy);
  }

  /** Gives a job to the first `count` lanes. Returns the JSON of what each threw, or null past the deadline. */
  run(json: string, count: number, memory: WebAssembly.Memory, ask: Ask): string | null {
    const job: Job = { ...JSON.parse(json), kept: [...this.#scripts.keys()] };
    const busy = new Map(this.#pipes.slice(0, count).entries());
    const thrown: (Thrown | null)[] = Array.from(busy, () => null);
    this.#busy = [];
    const end = performance.now() + this.deadline * 1000;
    for (const pipe of busy.values()) pipe.send(TO_LANE, job);
    while (busy.size > 0) {
      const rung = Atomics.load(this.#bell, 0);
      for (const [lane, pipe] of busy) {
        if (!pipe.holds(TO_ENGINE)) continue;
        const [question, blobs] = pipe.receive<Question>(TO_ENGINE);
        for (const [at, blob] of blobs.entries()) new Uint8Array(memory.buffer).set(blob, question.written[at]);
        const { call } = question;
        if (call) answer(pipe, () => ask(lane, ...call));
        else busy.delete(lane);
        thrown[lane] = question.thrown ?? null;
        this.#busy[lane] = question.busy;
      }
      if (busy.size === 0) break;
      if (performance.now() > end) return this.#replace();
      Atomics.wait(this.#bell, 0, rung, end - performance.now());
    }
    if (job.source) this.#scripts.set(job.script, !thrown.some(Boolean));
    return JSON.stringify(thrown);
  }

  #replace(): null {
    for (const worker of this.#workers.splice(0)) worker.terminate();
    for (const script of this.#scripts.keys()) this.#scripts.set(script, false);
    this.#pipes = [];
    void this.start();
    return null;
  }
}
