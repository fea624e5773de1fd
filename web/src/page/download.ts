/** Fetches the game's code, and compiles it as it comes. */
import { failure } from '../errors.js';

/** `progress` is told how many bytes have come. */
export async function download(
  address: string,
  signal: AbortSignal,
  progress: (bytes: number) => void,
): Promise<WebAssembly.Module> {
  const refuse = (status: number, reason: unknown): never => {
    throw failure('fetch-failed', { address, status, reason: String(reason) });
  };
  const { ok, status, statusText, headers, body } = await fetch(address, { signal }).catch((it) => refuse(0, it));
  if (!ok || !body) return refuse(status, `the server answered ${status} ${statusText}`);
  if (headers.get('content-type')?.startsWith('text/html')) refuse(status, 'the server sent an HTML page in its place');

  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next): void {
      bytes += chunk.length;
      progress(bytes);
      next.enqueue(chunk);
    },
  });
  // The type is ours to give, since many hosts do not know it.
  const counted = new Response(body.pipeThrough(counter), { headers: { 'Content-Type': 'application/wasm' } });
  return WebAssembly.compileStreaming(counted).catch((reason) => refuse(status, reason));
}
