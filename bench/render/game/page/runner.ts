/** A measuring page's side of `bench/chromium.py`. */
import type { Workload } from '../src/workload.ts';

/** Measures the workload that the address holds, and sends back the figures and the last picture's RGBA rows. */
export async function serve(measure: (workload: Workload) => Promise<[object, Uint8ClampedArray]>): Promise<void> {
  const post = (name: string, body: BodyInit): Promise<Response> => fetch(`/${name}`, { method: 'POST', body });
  try {
    const [figures, pixels] = await measure(JSON.parse(decodeURIComponent(location.hash.slice(1))));
    await post('picture', new Uint8Array(pixels));
    await post('figures', JSON.stringify(figures));
  } catch (error) {
    await post('figures', JSON.stringify({ failed: [String((error as Error).stack), error] }));
  }
}
