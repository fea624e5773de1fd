/**
 * One clip as it plays. Invariant: the game does not wait for it, so one that can only begin late, once its clip has
 * come and the page may make sound, begins where the game has got to.
 */
import { glide, SMOOTH } from './bus.js';
import type { Clip, Start, Tone } from './intents.js';

/** A clip that is decoded, or one for an element to decode as it plays. */
export type Ready = Clip & { data: AudioBuffer | Blob };

/** Seconds. One that is no later than this still plays from its start. */
const GRACE = 0.25;

export class Voice {
  readonly start: Start;
  /** How often its stream has run dry. */
  underruns = 0;
  readonly #context: AudioContext;
  readonly #onEnd: (failure?: string) => void;
  readonly #asked = performance.now();
  #tone: Tone;
  #nodes: { volume: GainNode; distance: GainNode; panner: StereoPannerNode | undefined } | undefined;
  #source: AudioBufferSourceNode | undefined;
  #stream: { element: HTMLAudioElement; rate: number } | undefined;
  #isOver = false;

  constructor(context: AudioContext, start: Start, onEnd: (failure?: string) => void) {
    [this.#context, this.start, this.#onEnd, this.#tone] = [context, start, onEnd, start.tone];
  }

  get hasBegun(): boolean {
    return this.#nodes !== undefined;
  }

  /** The bytes of its file that its stream has ahead of it, if it has a stream. */
  get buffered(): number | undefined {
    if (!this.#stream) return undefined;
    const { buffered, currentTime } = this.#stream.element;
    const end = buffered.length > 0 ? buffered.end(buffered.length - 1) : 0;
    return Math.round(Math.max(end - currentTime, 0) * this.#stream.rate);
  }

  /** Begins if it can be heard, and ends if its time has passed in silence. */
  begin(clip: Ready, into: AudioNode): void {
    const [context, { looping }, { place, volume: level }] = [this.#context, this.start, this.#tone];
    const late = (performance.now() - this.#asked) / 1000;
    const reached = this.start.from + (late > GRACE ? late * this.#tone.pitch : 0);
    if (!looping && reached >= clip.seconds) this.end();
    if (this.#isOver || context.state !== 'running') return;

    const [from, fade] = [reached % clip.seconds, Math.max(this.start.tone.fade, late > GRACE ? SMOOTH : 0)];
    const volume = new GainNode(context);
    const distance = new GainNode(context, place ? { channelCount: 1, channelCountMode: 'explicit' } : {});
    const panner = place ? new StereoPannerNode(context) : undefined;
    this.#nodes = { volume, distance, panner };
    volume.connect(distance);
    (panner ? distance.connect(panner) : distance).connect(into);
    if (fade > 0) glide(context, volume.gain, 0, 0);
    glide(context, volume.gain, level, fade);

    if (clip.data instanceof Blob) {
      const element = new Audio(URL.createObjectURL(clip.data));
      this.#stream = { element, rate: clip.data.size / clip.seconds };
      Object.assign(element, { loop: looping, preservesPitch: false, currentTime: from });
      element.onended = () => this.end();
      element.onerror = () => this.end(element.error?.message || 'the browser cannot decode it');
      // It also waits as it starts and as it loops, which is no underrun.
      element.onplaying = () => {
        element.onwaiting = () => {
          if (!element.seeking) this.underruns++;
        };
      };
      context.createMediaElementSource(element).connect(volume);
      this.change(this.#tone);
      element.play().catch((reason) => this.end(String(reason)));
    } else {
      this.#source = new AudioBufferSourceNode(context, { buffer: clip.data, loop: looping });
      this.#source.onended = () => this.end();
      this.#source.connect(volume);
      this.change(this.#tone);
      this.#source.start(0, from);
    }
  }

  change(tone: Tone): void {
    this.#tone = tone;
    if (!this.#nodes) return;
    const [context, { volume, distance, panner }] = [this.#context, this.#nodes];
    glide(context, volume.gain, tone.volume, tone.fade);
    if (tone.place && panner) {
      glide(context, distance.gain, tone.place[0], 0);
      glide(context, panner.pan, tone.place[1], 0);
    }
    if (this.#source) this.#source.playbackRate.value = tone.pitch;
    if (this.#stream) this.#stream.element.playbackRate = tone.pitch;
  }

  stop(fade: number): void {
    if (this.#nodes) {
      glide(this.#context, this.#nodes.volume.gain, 0, fade);
      setTimeout(() => this.end(), (fade + SMOOTH * 2) * 1000);
    } else {
      this.end();
    }
  }

  end(failure?: string): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#source?.stop();
    (this.#nodes?.panner ?? this.#nodes?.distance)?.disconnect();
    if (this.#stream) {
      const { element } = this.#stream;
      URL.revokeObjectURL(element.src);
      element.removeAttribute('src');
      element.load();
    }
    this.#onEnd(failure);
  }
}
