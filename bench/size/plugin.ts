/** Tells `first_frame.py` when the game's first frame was complete. */
import type { App } from 'oriel/page';

export default async function plugin(app: App): Promise<void> {
  const figures = await app.ready.then(
    async () => ({ milliseconds: performance.now(), ...(await app.report()) }),
    (failed: unknown) => ({ failed }),
  );
  await fetch('/figures', { method: 'POST', body: JSON.stringify(figures) });
}
