/** Draws a render workload with three.js. Invariant: the GPU is idle when the clock starts and when it stops. */
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { ClusteredLighting } from 'three/addons/lighting/ClusteredLighting.js';
import * as THREE from 'three/webgpu';
import { serve } from '../../../render/game/page/runner.ts';
import * as numbers from '../../../render/game/src/workload.ts';
import { populate } from './objects.ts';

/** As many as a triple-buffered window allows. */
const FRAMES_IN_FLIGHT = 3;
/** Lights are dimmed by this, so that no pass is spent on exposure. */
const EXPOSURE = 1 / (1.2 * 2 ** numbers.EV100);

function light(scene: THREE.Scene, workload: numbers.Workload): void {
  const sun = new THREE.DirectionalLight('white', numbers.SUN_LUX * EXPOSURE);
  sun.position.set(...numbers.SUN_DIRECTION).negate();
  if (workload.shadows) {
    scene.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(numbers.SHADOW_SIDE);
    sun.shadow.camera.far = numbers.FAR;
    sun.shadow.normalBias = 0.05;
    sun.shadow.shadowNode = new CSMShadowNode(sun, { cascades: 4, maxFar: numbers.SHADOW_DISTANCE, lightMargin: 400 });
  }
  scene.add(sun);
  for (const at of numbers.lamps(workload)) {
    const lamp = new THREE.PointLight('white', workload.candela * EXPOSURE, numbers.LAMP_RANGE);
    lamp.position.set(...at);
    scene.add(lamp);
  }
}

/** Draws frames as fast as the GPU takes them, and gives the milliseconds at which each was complete. */
function play(renderer: THREE.WebGPURenderer, count: number, draw: () => void): Promise<number[]> {
  const { queue } = (renderer.backend as unknown as { device: GPUDevice }).device;
  const ends: number[] = [];
  let begun = 0;
  return new Promise((resolve, reject) => {
    addEventListener('error', ({ error }) => reject(error));
    // Shadows and skins are updated only once in each turn of this loop.
    void renderer.setAnimationLoop(() => {
      if (begun === count || begun - ends.length >= FRAMES_IN_FLIGHT) return;
      begun++;
      draw();
      void queue.onSubmittedWorkDone().then(() => ends.push(performance.now()) === count && resolve(ends));
    });
  });
}

void serve(async (workload) => {
  const { width, height, warmup, frames, lamps } = workload;
  const trackTimestamp = workload.options.includes('time-passes');
  const renderer = new THREE.WebGPURenderer({ trackTimestamp, alpha: false, powerPreference: 'high-performance' });
  if (lamps > 0) renderer.lighting = new ClusteredLighting(lamps, 32, 24, Math.min(lamps, 256));
  renderer.shadowMap.enabled = workload.shadows;
  renderer.setSize(width, height);
  document.body.append((await renderer.init()).domElement);

  const scene = new THREE.Scene();
  scene.matrixAutoUpdate = false;
  const step = await populate(scene, workload);
  light(scene, workload);
  const camera = new THREE.PerspectiveCamera(numbers.FOV_DEGREES, width / height, numbers.NEAR, numbers.FAR);
  let [stages, draws] = [{ update: 0, render: 0 }, 0];
  const draw = (): void => {
    const start = performance.now();
    camera.rotateY(numbers.CAMERA_TURN);
    step();
    const stepped = performance.now();
    renderer.render(scene, camera);
    stages.update += (stepped - start) / 1000 / frames;
    stages.render += (performance.now() - stepped) / 1000 / frames;
    draws = renderer.info.render.drawCalls;
  };

  await play(renderer, warmup, draw);
  stages = { update: 0, render: 0 };
  const start = performance.now();
  const ends = await play(renderer, frames, draw);
  const gaps = ends.map((end, index) => (end - (ends[index - 1] ?? start)) / 1000).sort((a, b) => a - b);
  const lastFrame = trackTimestamp ? await renderer.resolveTimestampsAsync() : undefined;
  const figures = {
    frame: (ends[frames - 1] - start) / 1000 / frames,
    p99: gaps[Math.ceil(frames * 0.99) - 1],
    passes: lastFrame ? { all: lastFrame / 1000 } : {},
    stages,
    draws,
  };

  const target = new THREE.RenderTarget(width, height, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);
  await play(renderer, 1, () => renderer.render(scene, camera));
  const { buffer } = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  return [figures, new Uint8ClampedArray(buffer)];
});
