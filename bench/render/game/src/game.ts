/** The render workloads as an ordinary TypeScript game. */
import {
  AnimationPlayer,
  Camera,
  component,
  DirectionalLight,
  FixedUpdate,
  MeshRenderer,
  PointLight,
  Quat,
  SceneInstance,
  type Scope,
  Shadows,
  Startup,
  Transform,
} from 'oriel';
import * as scene from './workload.ts';

const Turning = component('Turning', {});
/** One system may run for ten seconds, which is about what a million spawns take. */
const PARTS = 4;

export default function game(scope: Scope): void {
  for (let part = 0; part < PARTS; part++) {
    scope.system(Startup, `populate ${part}`, ({ world, page }) => {
      const workload = page.data() as unknown as scene.Workload;
      const looks = Array.from({ length: workload.looks }, (_, index) =>
        workload.kind === 'rocks'
          ? MeshRenderer(`rocks.glb#mesh/${index}`)
          : MeshRenderer({ mesh: 'builtin:cube', material: `surfaces.glb#material/${index}` }),
      );
      for (const { index, at: position, moves } of scene.objects(workload)) {
        if (Math.floor((index * PARTS) / workload.count) !== part) continue;
        const look = looks[index % looks.length];
        if (look) {
          world.spawn(Transform({ position }), look, ...(moves ? [Turning()] : []));
        } else {
          world.spawn(
            Transform({ position, scale: [scene.FOX_SCALE, scene.FOX_SCALE, scene.FOX_SCALE] }),
            SceneInstance({ scene: 'Fox.glb' }),
            AnimationPlayer({ clip: 'Fox.glb#clip/Run', time: scene.clipStart(index) }),
          );
        }
      }
    });
  }

  scope.system(Startup, 'light', ({ world, page }) => {
    const workload = page.data() as unknown as scene.Workload;
    const sun = world.spawn(DirectionalLight({ direction: scene.SUN_DIRECTION, illuminance: scene.SUN_LUX }));
    if (workload.shadows)
      world.insert(sun, Shadows({ resolution: scene.SHADOW_SIDE, distance: scene.SHADOW_DISTANCE }));
    for (const position of scene.lamps(workload)) {
      world.spawn(Transform({ position }), PointLight({ intensity: workload.candela, range: scene.LAMP_RANGE }));
    }
    const lens = { fovDegrees: scene.FOV_DEGREES, near: scene.NEAR, far: scene.FAR };
    world.spawn(Camera({ ...lens, ev100: scene.EV100, tonemap: 'linear', background: [0, 0, 0, 1] }));
  });

  scope.system(FixedUpdate, 'turn camera', { write: [Transform], with: [Camera] }, (rows) => {
    for (const row of rows) row.mut(Transform).rotateY(scene.CAMERA_TURN);
  });

  const turn = Quat.fromRotationY(scene.TURN);
  scope.system(FixedUpdate, 'turn', { write: [Transform], with: [Turning] }, (rows) => {
    for (const row of rows) row.mut(Transform).rotate(turn);
  });
}
