/** What the engine tells its page to play: `oriel_frame::sound` in Rust, which explains each field. */

export interface Tone {
  volume: number;
  fade: number;
  pitch: number;
  place: [gain: number, pan: number] | null;
}

export interface Start {
  voice: number;
  clip: string;
  bus: string;
  from: number;
  looping: boolean;
  tone: Tone;
}

export interface BusSettings {
  name: string;
  highPass: number;
  lowPass: number;
  echo: [share: number, seconds: number];
  reverb: [share: number, seconds: number];
  volume: number;
  fade: number;
  feeds: [bus: string, volume: number][];
}

/** Its file is the bytes of its packet. */
export interface Clip {
  digest: string;
  name: string;
  seconds: number;
  streamed: boolean;
}

export type Intent =
  | 'forget'
  | { clip: Clip }
  | { buses: BusSettings[] }
  | { start: Start }
  | { change: [voice: number, tone: Tone] }
  | { stop: [voice: number, fade: number] };
