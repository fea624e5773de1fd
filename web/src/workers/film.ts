/**
 * Decodes a video with WebCodecs, for `oriel-film`. Only a game that can play one has this module.
 * Invariant: packets are fed from a key to the end and round again, a few pictures ahead. Nothing here throws.
 */

/** How many pictures wait to be taken before feeding stops. */
const AHEAD = 3;
/** Milliseconds. A decoder that gives nothing for this long has failed. */
const PATIENCE = 60_000;
/** Microseconds from one picture to the next. Only their order matters. */
const STEP = 40_000;
/** The words of a `VideoPacket`. */
const WORDS = 4;

/**
 * Says that a video is BT.601, where a browser would take it for BT.709 and ffmpeg would not. VP8 always is, and so is
 * VP9 whose first key names that or nothing.
 */
function colorsOf(codec: string, data: Uint8Array): Pick<VideoDecoderConfig, 'colorSpace'> {
  // In the first two profiles, the space and the range follow a byte of flags and three of a sync code.
  const flags = codec === 'vp8' ? 0 : /^vp09\.0[01]/.test(codec) ? data[4] : undefined;
  if (flags === undefined || ![0, 1, 3].includes(flags >> 5)) return {};
  const fullRange = (flags & 0x10) !== 0;
  return { colorSpace: { matrix: 'smpte170m', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange } };
}

class Film {
  failure: string | undefined;
  isUnsupported = false;
  /** Whether the browser has taken its decoder back, as it does in an idle tab. */
  isLost = false;
  readonly #config: VideoDecoderConfig;
  readonly #size: { displayWidth: number; displayHeight: number };
  readonly #packets: Uint32Array;
  readonly #data: Uint8Array<ArrayBuffer>;
  #decoder: VideoDecoder | undefined;
  #pictures: VideoFrame[] = [];
  /** Counts the packets from the video's first, through every round. */
  #fed = 0;
  #skipped = 0;
  #wake = (): void => {};

  /** The arrays are views of wasm memory, good only during the call. */
  constructor(codec: string, setup: Uint8Array, width: number, height: number, packets: Uint32Array, data: Uint8Array) {
    const description = setup.length > 0 ? { description: setup.slice() } : {};
    this.#config = { codec, codedWidth: width, codedHeight: height, ...description, ...colorsOf(codec, data) };
    this.#size = { displayWidth: width, displayHeight: height };
    [this.#packets, this.#data] = [packets.slice(), data.slice()];
  }

  /** Decodes from a key packet on, and leaves out the first pictures. */
  start(packet: number, skipped: number): void {
    this.stop();
    [this.#fed, this.#skipped, this.isLost] = [packet, skipped, false];
    this.#attempt(() => {
      if (typeof VideoDecoder === 'undefined') throw new DOMException('it has no WebCodecs', 'NotSupportedError');
      const decoder = new VideoDecoder({
        output: (picture) => (this.#decoder === decoder ? this.#receive(picture) : picture.close()),
        error: (error) => this.#decoder === decoder && this.#fail(error),
      });
      this.#decoder = decoder;
      decoder.ondequeue = () => this.#feed();
      decoder.configure(this.#config);
    });
    this.#feed();
  }

  /** Resolves once there is a picture or a failure. */
  async arrival(): Promise<void> {
    while (this.#pictures.length === 0 && this.#decoder) {
      const timer = setTimeout(() => this.#fail(`the decoder gave nothing for ${PATIENCE / 1000} s`), PATIENCE);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
    }
  }

  /** The next picture, which the caller closes. */
  take(): VideoFrame | undefined {
    const picture = this.#pictures.shift();
    this.#feed();
    return picture;
  }

  stop(): void {
    if (this.#decoder?.state !== 'closed') this.#decoder?.close();
    this.#decoder = undefined;
    for (const picture of this.#pictures.splice(0)) picture.close();
    this.#wake();
  }

  #feed(): void {
    const [decoder, count] = [this.#decoder, this.#packets.length / WORDS];
    this.#attempt(() => {
      while (decoder?.state === 'configured' && decoder.decodeQueueSize < AHEAD && this.#pictures.length < AHEAD) {
        const place = this.#fed % count;
        const [start = 0, length = 0, picture = 0, key] = this.#packets.subarray(place * WORDS, (place + 1) * WORDS);
        const [timestamp, data] = [(this.#fed++ - place + picture) * STEP, this.#data.subarray(start, start + length)];
        decoder.decode(new EncodedVideoChunk({ type: key ? 'key' : 'delta', timestamp, data }));
      }
    });
  }

  #receive(picture: VideoFrame): void {
    // Its pixels may not be square, or its size may change on the way.
    if (this.#skipped-- <= 0) this.#attempt(() => this.#pictures.push(new VideoFrame(picture, this.#size)));
    picture.close();
    this.#wake();
    this.#feed();
  }

  #attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const name = error instanceof DOMException ? error.name : '';
    [this.isLost, this.isUnsupported] = [name === 'QuotaExceededError', name === 'NotSupportedError'];
    if (!this.isLost) this.failure = `the browser cannot decode ${this.#config.codec}: ${String(error)}`;
    this.stop();
  }
}

Object.assign(globalThis, { orielFilm: (...parts: ConstructorParameters<typeof Film>): Film => new Film(...parts) });

export {};
