/** What the server knows of this run. It writes this module. */
declare const site: {
  /** The launch as JSON. Only Rust parses it: a seed does not fit a JavaScript number. */
  launch: string;
  title: string;
  /** Whether the window's size and the user's input reach the game. */
  live: boolean;
  draw: boolean;
  /** Lets this page, and no other, speak to the command. */
  token: string;
  /** The rows of the table of errors that the page raises itself. */
  codes: Record<'page-failed' | 'webgpu-missing' | 'script-timeout', { expected: string; hint: string }>;
};
export default site;
