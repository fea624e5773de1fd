/** The enemy, which bounces for ever. It faces -Z. */
import { capsule, cone, merge, pack } from 'oriel/pack';
import { clip } from './motion.ts';
import { blob, MATERIALS, paint, pair, ramp } from './paint.ts';

export default pack(() => ({
  meshes: {
    grump: merge(
      paint(blob(0.58, 0.5, 0.54).translate(0, 0.5, 0), 'plum', 'ink', ([, y]) => 0.6 * ramp(0.5, 0, y)),
      pair(paint(cone(0.11, 0.32, 12).rotateZ(-0.5).translate(0.35, 1, -0.05), 'cream')),
      pair(paint(blob(0.125, 0.135, 0.07).translate(0.19, 0.62, -0.465), 'cloud')),
      pair(paint(blob(0.055, 0.065, 0.03).translate(0.17, 0.6, -0.525), 'ink')),
      pair(paint(capsule(0.04, 0.32, 8).rotateZ(-1.15).translate(0.19, 0.745, -0.48), 'ink')),
      paint(blob(0.19, 0.045, 0.06).translate(0, 0.36, -0.475), 'ink'),
      pair(paint(cone(0.04, 0.11, 8).translate(0.11, 0.4, -0.525), 'cream')),
      pair(paint(blob(0.16, 0.09, 0.2).translate(0.28, 0.08, -0.15), 'ink')),
    ),
  },
  materials: MATERIALS,
  scenes: { main: { entities: { body: { MeshRenderer: { mesh: '#mesh/grump' } } } } },
  clips: {
    bounce: clip(0.55, (phase) => {
      const squash = 0.12 * Math.cos(phase);
      return { body: { position: [0, 0.3 * Math.sin(phase / 2), 0], scale: [1 + squash, 1 - squash, 1 + squash] } };
    }),
  },
}));
