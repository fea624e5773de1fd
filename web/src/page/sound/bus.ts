/** One bus as Web Audio nodes. Invariant: `input` and `output` last for good, whatever is rewired between them. */
import type { BusSettings } from './intents.js';

/** Seconds: the least that a change takes, so that it does not click. */
export const SMOOTH = 0.02;
const OPEN = 20000;
/** The Q, in decibels, of a filter with no bump. */
const FLAT = -3.01;

const aims = new WeakMap<AudioParam, number>();

/** Takes a parameter to a value along a straight line. Its first value is set at once. */
export function glide(context: BaseAudioContext, parameter: AudioParam, value: number, seconds: number): void {
  const [aim, now] = [aims.get(parameter), context.currentTime];
  if (aim === value) return;
  aims.set(parameter, value);
  if (aim === undefined) {
    parameter.value = value;
    return;
  }
  const from = parameter.value;
  parameter.cancelScheduledValues(now).setValueAtTime(from, now);
  parameter.linearRampToValueAtTime(value, now + Math.max(seconds, SMOOTH));
}

/** Noise that falls by 60 dB in so many seconds, and dulls as it does. It keeps a sound's power. */
function room(context: BaseAudioContext, seconds: number): AudioBuffer {
  const buffer = context.createBuffer(2, Math.ceil(seconds * context.sampleRate), context.sampleRate);
  for (const samples of [buffer.getChannelData(0), buffer.getChannelData(1)]) {
    let [smooth, power] = [0, 0];
    for (let at = 0; at < samples.length; at++) {
      const share = at / samples.length;
      smooth += (Math.random() * 2 - 1 - smooth) * (0.9 - 0.7 * share);
      const sample = smooth * 0.001 ** share;
      samples[at] = sample;
      power += sample * sample;
    }
    samples.set(samples.map((sample) => sample / Math.sqrt(power)));
  }
  return buffer;
}

/** Where an effect is entered and left. */
export type Stage = readonly [first: AudioNode, last: AudioNode];

export class Bus {
  readonly input: GainNode;
  readonly output: GainNode;
  readonly #context: AudioContext;
  /** The page's own. */
  readonly #inserted = new Set<Stage>();
  readonly #filters: Partial<Record<'highpass' | 'lowpass', BiquadFilterNode>> = {};
  #echo: { sum: GainNode; delay: DelayNode; back: GainNode } | undefined;
  #reverb: { stage: Stage; dry: GainNode; wet: GainNode; room: ConvolverNode; seconds: number } | undefined;
  #feeds = new Map<Bus, GainNode>();
  #wired: [from: AudioNode, to: AudioNode][] = [];

  constructor(context: AudioContext) {
    this.#context = context;
    this.input = new GainNode(context, { channelCount: 2, channelCountMode: 'explicit' });
    this.output = new GainNode(context);
    this.#wire();
  }

  insert(stage: Stage): () => void {
    this.#inserted.add(stage);
    this.#wire();
    return () => {
      if (this.#inserted.delete(stage)) this.#wire();
    };
  }

  /** An effect is made when it is first asked for, and then stays, so that it can fade out. */
  change({ highPass, lowPass, echo, reverb, volume, fade, feeds }: BusSettings, named: (name: string) => Bus): void {
    const context = this.#context;
    const [isNew, stages] = [!aims.has(this.output.gain), this.#stages().length];
    // On a bus that has been heard, a new effect starts from having none.
    const move = (parameter: AudioParam, none: number, value: number): void => {
      if (!isNew && !aims.has(parameter)) glide(context, parameter, none, 0);
      glide(context, parameter, value, fade);
    };
    move(this.output.gain, 1, volume);
    for (const [type, none, hertz] of [['highpass', 0, highPass] as const, ['lowpass', OPEN, lowPass] as const]) {
      if (hertz !== none) this.#filters[type] ??= new BiquadFilterNode(context, { type, Q: FLAT });
      const [filter, most] = [this.#filters[type], context.sampleRate / 2];
      if (filter) move(filter.frequency, Math.min(none, most), Math.min(hertz, most));
    }
    if (echo[0] > 0) this.#echo ??= this.#makeEcho();
    if (this.#echo) {
      this.#echo.delay.delayTime.value = echo[1];
      move(this.#echo.back.gain, 0, echo[0]);
    }
    if (reverb[0] > 0) this.#reverb ??= this.#makeReverb();
    if (this.#reverb) {
      if (this.#reverb.seconds !== reverb[1]) this.#reverb.room.buffer = room(context, reverb[1]);
      this.#reverb.seconds = reverb[1];
      move(this.#reverb.dry.gain, 1, Math.sqrt(1 - reverb[0]));
      move(this.#reverb.wet.gain, 0, Math.sqrt(reverb[0]));
    }
    if (this.#stages().length !== stages) this.#wire();

    const shares = new Map<Bus, number>();
    for (const [name, share] of feeds) shares.set(named(name), share + (shares.get(named(name)) ?? 0));
    this.feed(shares, fade);
  }

  /** Replaces the buses that it feeds. */
  feed(shares: ReadonlyMap<Bus, number>, fade = 0): void {
    for (const [bus, gain] of this.#feeds) {
      if (shares.has(bus)) continue;
      this.#feeds.delete(bus);
      gain.disconnect();
      part(this.output, gain);
    }
    for (const [bus, share] of shares) {
      const gain = this.#feeds.get(bus) ?? new GainNode(this.#context);
      this.#feeds.set(bus, gain);
      this.output.connect(gain).connect(bus.input);
      glide(this.#context, gain.gain, share, fade);
    }
  }

  #makeEcho() {
    const [sum, back] = [new GainNode(this.#context), new GainNode(this.#context)];
    const delay = new DelayNode(this.#context, { maxDelayTime: 2 });
    sum.connect(delay).connect(back).connect(sum);
    return { sum, delay, back };
  }

  #makeReverb() {
    const gain = (): GainNode => new GainNode(this.#context);
    const [first, dry, wet, last] = [gain(), gain(), gain(), gain()];
    const room = new ConvolverNode(this.#context, { disableNormalization: true });
    first.connect(dry).connect(last);
    first.connect(room).connect(wet).connect(last);
    return { stage: [first, last] as const, dry, wet, room, seconds: 0 };
  }

  #stages(): Stage[] {
    const nodes = [this.#filters.highpass, this.#filters.lowpass, this.#echo?.sum];
    const own = nodes.flatMap((node): Stage[] => (node ? [[node, node]] : []));
    return [...this.#inserted, ...own, ...(this.#reverb ? [this.#reverb.stage] : [])];
  }

  #wire(): void {
    for (const [from, to] of this.#wired.splice(0)) part(from, to);
    let from: AudioNode = this.input;
    for (const [first, last] of [...this.#stages(), [this.output, this.output] as const]) {
      from.connect(first);
      this.#wired.push([from, first]);
      from = last;
    }
  }
}

function part(from: AudioNode, to: AudioNode): void {
  try {
    from.disconnect(to);
  } catch {
    // The page has disconnected it already.
  }
}
