/** Plays a workload in the default placement of workers, as fast as credits allow. */
import { createApp } from 'oriel/page';
import { serve } from './runner.ts';

void serve(async (workload) => {
  const { width, height, warmup, frames, options } = workload;
  const measure = { warmup, frames, timePasses: options.includes('time-passes') };
  const launch = { viewport: [width, height] as [number, number], shot: true, measure };
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const app = createApp(canvas, { data: workload, launch, deadlines: { start: 120 }, overlay: false, storage: null });
  const { picture, ...outcome } = await app.ended;
  if (!picture || outcome.errors.length > 0) throw outcome.errors;
  return [{ ...outcome, adapter: (await app.report()).adapter }, picture.data];
});
