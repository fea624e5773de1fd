/**
 * Plays a game's intents through Web Audio. It is loaded when a game first makes a sound, or a page asks for it.
 * Invariant: its context and buses, with the page's own nodes, outlast any one run of the game; voices do not.
 */
import { type Failure, failure } from '../../errors.js';
import type { Packet } from '../../messages.js';
import type { Mixer, SoundReport } from '../types.js';
import { Bus } from './bus.js';
import type { BusSettings, Clip, Intent, Start } from './intents.js';
import { type Ready, Voice } from './voice.js';

/** A browser lets a page make sound during or after one of these. */
const GESTURES = ['pointerdown', 'pointerup', 'touchend', 'keydown'];
/** While it is locked, no more voices than this wait. */
const MOST_WAITING = 256;

/** By a file's first four bytes. An MP3 file has no one mark. */
const TYPES: Record<string, string> = { RIFF: 'audio/wav', OggS: 'audio/ogg', fLaC: 'audio/flac' };

/** Safari does not play a blob that has no type. */
function blobOf(bytes: Packet): Blob {
  return new Blob([bytes], { type: TYPES[String.fromCharCode(...bytes.subarray(0, 4))] ?? 'audio/mpeg' });
}

export class WebMixer implements Mixer {
  readonly context = new AudioContext({ latencyHint: 'interactive' });
  readonly #life = new AbortController();
  readonly #warn: (error: Failure) => void;
  readonly #buses = new Map<string, Bus>();
  readonly #voices = new Map<number, Voice>();
  /** Null for one that could not be decoded. */
  readonly #clips = new Map<string, Ready | null>();
  #isUnlocked = false;
  #hasFailed = false;
  #underruns = 0;

  constructor(warn: (error: Failure) => void) {
    const [context, { signal }] = [this.context, this.#life];
    this.#warn = warn;
    this.#bus('master').output.connect(context.destination);
    const unlock = (): void => {
      // Once it has run, only the page suspends it, except that a phone call interrupts it.
      if (!this.#isUnlocked || context.state !== 'suspended') context.resume().catch((reason) => this.#fail(reason));
    };
    for (const gesture of GESTURES) addEventListener(gesture, unlock, { capture: true, signal });
    context.addEventListener('statechange', () => this.#beginWaiting(), { signal });
    context.addEventListener('error', () => this.#fail('the browser lost its device'), { signal });
  }

  input(bus = 'master'): AudioNode {
    return this.#bus(bus).input;
  }

  output(bus = 'master'): AudioNode {
    return this.#bus(bus).output;
  }

  insert(bus: string, first: AudioNode, last = first): () => void {
    return this.#bus(bus).insert([first, last]);
  }

  report(): SoundReport {
    const voices = [...this.#voices.values()].filter((voice) => voice.hasBegun);
    const streams = voices.flatMap((voice) => voice.buffered ?? []);
    return {
      state: this.context.state === 'running' ? 'running' : this.#hasFailed ? 'unavailable' : 'locked',
      voices: voices.length,
      streams: streams.length,
      bufferedBytes: streams.reduce((sum, bytes) => sum + bytes, 0),
      underruns: voices.reduce((sum, voice) => sum + voice.underruns, this.#underruns),
    };
  }

  obey(intents: Intent[], bytes: Packet): void {
    for (const intent of intents) {
      if (intent === 'forget') this.#forget();
      else if ('clip' in intent) void this.#decode(intent.clip, bytes);
      else if ('buses' in intent) this.#route(intent.buses);
      else if ('start' in intent) this.#start(intent.start);
      else if ('change' in intent) this.#voices.get(intent.change[0])?.change(intent.change[1]);
      else this.#voices.get(intent.stop[0])?.stop(intent.stop[1]);
    }
    this.#beginWaiting();
  }

  /** Ends the sounds of a run that is over. The next numbers its voices afresh. */
  reset(): void {
    for (const voice of [...this.#voices.values()]) voice.end();
    this.#clips.clear();
  }

  async close(): Promise<void> {
    this.reset();
    this.#life.abort();
    await this.context.close().catch(() => {});
  }

  /** One that only the page knows goes straight to `master`. */
  #bus(name: string): Bus {
    const known = this.#buses.get(name);
    if (known) return known;
    const bus = new Bus(this.context);
    this.#buses.set(name, bus);
    if (name !== 'master') bus.feed(new Map([[this.#bus('master'), 1]]));
    return bus;
  }

  #route(buses: BusSettings[]): void {
    for (const settings of buses) this.#bus(settings.name).change(settings, (name) => this.#bus(name));
    const gone = [...this.#buses].filter(([name]) => !buses.some((it) => it.name === name));
    for (const [, bus] of gone) bus.feed(new Map([[this.#bus('master'), 1]]));
  }

  #start(start: Start): void {
    const voice = new Voice(this.context, start, (reason) => {
      this.#voices.delete(start.voice);
      this.#underruns += voice.underruns;
      const clip = this.#clips.get(start.clip);
      if (reason !== undefined && clip) this.#refuse(clip, reason);
    });
    this.#voices.set(start.voice, voice);
  }

  #forget(): void {
    const awaited = this.#waiting().map((voice) => voice.start.clip);
    for (const digest of [...this.#clips.keys()]) if (!awaited.includes(digest)) this.#clips.delete(digest);
  }

  async #decode(clip: Clip, bytes: Packet): Promise<void> {
    try {
      const data = clip.streamed ? blobOf(bytes) : await this.context.decodeAudioData(bytes.slice().buffer);
      this.#clips.set(clip.digest, { ...clip, data });
    } catch (reason) {
      this.#refuse(clip, reason);
    }
    this.#beginWaiting();
  }

  #refuse({ digest, name }: Clip, reason: unknown): void {
    this.#clips.set(digest, null);
    if (!this.#life.signal.aborted) this.#warn(failure('sound-failed', { asset: name, reason: String(reason) }));
  }

  #waiting(): Voice[] {
    return [...this.#voices.values()].filter((voice) => !voice.hasBegun);
  }

  #beginWaiting(): void {
    this.#isUnlocked ||= this.context.state === 'running';
    for (const voice of this.#waiting()) {
      const clip = this.#clips.get(voice.start.clip);
      if (clip) voice.begin(clip, this.input(voice.start.bus));
      else if (clip === null) voice.end();
    }
    const cues = this.#waiting().filter((voice) => !voice.start.looping);
    for (const voice of cues.slice(0, -MOST_WAITING)) voice.end();
  }

  #fail(reason: unknown): void {
    if (this.#hasFailed || this.#life.signal.aborted) return;
    this.#hasFailed = true;
    this.#warn(failure('no-sound-device', { reason: String(reason) }));
  }
}
