/// <reference lib="es2024.arraybuffer" />
/**
 * One lane: a worker that runs a script's kernels, and asks the engine worker for all but `Math`. Invariant: the copies
 * of one shard go back, and are detached, before it takes the next.
 */
import type * as Bindings from '../game/game.js';
import type { Answer, Job, LaneStart, Question, Source, Thrown } from './lanes.js';
import { Pipe, TO_ENGINE, TO_LANE } from './pipe.js';

/** The object that a script is given, and on which it puts its entries. */
type Host = Record<string, unknown>;

interface Copy {
  bytes: Uint8Array<ArrayBuffer>;
  address: number;
  written: boolean;
}

const now = (): number => (performance.timeOrigin + performance.now()) / 1000;

function serve(game: typeof Bindings, pipe: Pipe, bell: Int32Array): never {
  const hosts = new Map<number, Host>();
  /** Of the present shard, by component. */
  const copies = new Map<unknown, Copy>();
  /** Nothing that these ask about changes during a job. */
  const known = new Map<string, unknown>();

  const tell = (question: Omit<Question, 'written'>, endsShard: boolean): void => {
    const ended = endsShard ? [...copies.values()] : [];
    const written = ended.filter((copy) => copy.written);
    const blobs = written.map((copy) => copy.bytes);
    pipe.send(TO_ENGINE, { ...question, written: written.map((copy) => copy.address) }, blobs);
    Atomics.add(bell, 0, 1);
    Atomics.notify(bell, 0);
    for (const copy of ended) copy.bytes.buffer.transfer(0);
    if (endsShard) copies.clear();
  };

  const ask = (call: [number, ...unknown[]], endsShard = false): [unknown, number] => {
    tell({ call }, endsShard);
    const [{ value, number, address = 0, refusal }, [blob]] = pipe.receive<Answer>(TO_LANE);
    if (refusal) throw refusal;
    return [blob?.slice() ?? (number === undefined ? value : Number(number)), address];
  };

  /** Two views of one component must be one memory, as they are in the World. */
  const lend = (call: [number, ...unknown[]]): Uint8Array => {
    const [component, written] = [call[4], call[5] === true];
    const held = copies.get(component);
    if (held && (held.written || !written)) return held.bytes;
    const [fresh, address] = ask(call);
    const bytes = held?.bytes ?? (fresh as Copy['bytes']);
    copies.set(component, { bytes, address, written });
    return bytes;
  };

  const load = ({ name, text, math }: Source): Host => {
    const names = new Map<unknown, string>();
    const call = (...given: [number, ...unknown[]]): unknown => {
      const called = names.get(given[0]) ?? '';
      if (called === 'rows.lend') return lend(given);
      if (!/^fields\.|^rows\.(entities|makeRoom)/.test(called)) {
        const [value] = ask(given, called === 'rows.shard');
        if (given[0] === 0) names.set(value, given[1] as string);
        return value;
      }
      const key = given.join();
      if (!known.has(key)) known.set(key, ask(given)[0]);
      return known.get(key);
    };
    const functions = Object.entries(math).map(([key, at]) => [key, (x: number, y: number) => game.laneMath(at, x, y)]);
    const host: Host = { call, math: Object.fromEntries(functions) };
    // biome-ignore lint/security/noGlobalEval: the script is the game's own, and is evaluated so that it can be freed
    host.exports = globalThis.eval(`${text}\n//# sourceURL=${name}`)(host);
    return host;
  };

  for (;;) {
    const [{ script, kept, source, call }] = pipe.receive<Job>(TO_LANE);
    for (const other of hosts.keys()) if (!kept.includes(other)) hosts.delete(other);
    known.clear();
    const start = now();
    try {
      if (source) hosts.set(script, load(source));
      if (call) Reflect.apply(hosts.get(script)?.[call[0]] as () => void, undefined, call.slice(1));
      tell({ busy: [start, now()] }, true);
    } catch (error) {
      const { stack = '', orielJson: coded = null } = Object(error);
      tell({ thrown: { message: String(error), stack, coded } satisfies Thrown }, true);
    }
  }
}

self.onmessage = async ({ data }: MessageEvent<LaneStart>): Promise<void> => {
  try {
    const game: typeof Bindings = await import(data.game);
    await game.default({ module_or_path: data.module });
    postMessage('ready');
    serve(game, new Pipe(data.pipe), data.bell);
  } catch (thrown) {
    // Unlike a rejection, this reaches the engine worker.
    reportError(thrown);
  }
};
