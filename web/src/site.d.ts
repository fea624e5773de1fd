/** What the command knows of this game. It writes this module. Addresses are relative to it. */
declare const site: {
  /** The launch as JSON. Only Rust uses its seed, which does not fit a JavaScript number. */
  launch: string;
  title: string;
  /** The engine's. */
  version: string;
  /** The run of the diagnostics' fixture, and the hash that it gives natively. */
  fixture: { ticks: number; viewport: [number, number]; hash: string };
  game: string;
  wasm: string;
  /** How long that is, unpacked. */
  wasmBytes: number;
  /** How kernels reach their lanes: Rust's in a second build, under `game/shared/`, and a script's by copy. */
  lanes: 'shared' | 'copying' | null;
  cooked: string;
  /** What replaces parts of the launch in a room. Only a game that can be in one has it. */
  room?: typeof import('./room.js').default;
  /** Lets this page, and no other, speak to the command. A shipped game has none. */
  token: string | null;
  /** The rows of the table of errors that the page raises itself. */
  codes: Record<
    | 'page-failed'
    | 'webgpu-missing'
    | 'script-timeout'
    | 'fetch-failed'
    | 'worker-unavailable'
    | 'deadline-exceeded'
    | 'storage-failed'
    | 'app-disposed'
    | 'no-sound-device'
    | 'sound-failed'
    | 'invalid-value',
    { expected: string; hint: string }
  >;
};
export default site;
