/** The hero: one skinned mesh that faces -Z, its joints and its clips. */
import { capsule, cone, type EntityData, lathe, merge, type Point3, pack, torus } from 'oriel/pack';
import { clip } from './motion.ts';
import { blob, MATERIALS, paint, pair, ramp } from './paint.ts';

const { abs, cos, sin } = Math;

/** Each joint's parent, and where it is in the model. */
const JOINTS: Record<string, [string | undefined, Point3]> = {
  hips: [undefined, [0, 0.34, 0]],
  chest: ['hips', [0, 0.5, 0]],
  head: ['chest', [0, 0.68, 0]],
  earR: ['head', [0.17, 1.06, 0]],
  earL: ['head', [-0.17, 1.06, 0]],
  armR: ['chest', [0.19, 0.6, 0]],
  armL: ['chest', [-0.19, 0.6, 0]],
  legR: ['hips', [0.1, 0.3, 0]],
  legL: ['hips', [-0.1, 0.3, 0]],
  tail: ['hips', [0, 0.33, 0.16]],
  tailTip: ['tail', [0, 0.46, 0.44]],
};
const joint = (name: string) => Object.keys(JOINTS).indexOf(name);
/** Binds a shape to one joint, which gives way to another by a share for each vertex. */
const between = (first: string, second: string, share: (point: Point3) => number) => (point: Point3) => [
  [joint(first), 1 - share(point)] as const,
  [joint(second), share(point)] as const,
];

function head() {
  const cheek = cone(0.1, 0.2, 12).scale(1, 1, 0.8).rotateZ(-1.85).translate(0.29, 0.8, -0.02);
  return merge(
    paint(blob(0.29, 0.245, 0.25).translate(0, 0.89, 0), 'fur'),
    paint(blob(0.275, 0.15, 0.225).translate(0, 0.8, -0.03), 'cream'),
    paint(blob(0.105, 0.075, 0.13).translate(0, 0.825, -0.23), 'cream'),
    pair(paint(cheek, 'cream')),
    paint(blob(0.04, 0.03, 0.03).translate(0, 0.855, -0.352), 'ink'),
    pair(paint(blob(0.034, 0.052, 0.025).translate(0.118, 0.925, -0.219), 'ink')),
    pair(paint(blob(0.012).translate(0.126, 0.947, -0.238), 'cloud')),
  ).withJoints(joint('head'));
}

/** The ear, arm and leg of the right side, or of the left. */
function side(name: 'R' | 'L') {
  const leaf = lathe(
    [
      [0, -0.1],
      [0.105, -0.03],
      [0.11, 0.05],
      [0.07, 0.17],
      [0.035, 0.24],
      [0, 0.28],
    ],
    { crease: 2 },
  );
  const ear = merge(
    paint(leaf.scale(1, 1, 0.55), 'fur', 'ink', ([, y]) => ramp(0.12, 0.22, y)),
    paint(leaf.scale(0.6, 0.65, 0.3).translate(0, 0.02, -0.035), 'petal'),
  );
  const arm = paint(capsule(0.058, 0.28, 12).translate(0, -0.1, 0), 'fur', 'ink', ([, y]) => ramp(-0.05, -0.2, y));
  const leg = merge(
    paint(capsule(0.072, 0.32, 12).translate(0.1, 0.19, 0), 'fur', 'ink', ([, y]) => ramp(0.28, 0.08, y)),
    paint(blob(0.078, 0.055, 0.115).translate(0.1, 0.055, -0.035), 'ink'),
  );
  return merge(
    ear
      .rotateZ(-0.3)
      .translate(0.17, 1.08, 0)
      .withJoints(joint(`ear${name}`)),
    arm.translate(0.19, 0.6, 0).withJoints(joint(`arm${name}`)),
    leg.withJoints(joint(`leg${name}`)),
  ).scale(name === 'R' ? 1 : -1, 1, 1);
}

function body() {
  const brush = lathe(
    [
      [0, 0],
      [0.05, 0.03],
      [0.115, 0.16],
      [0.15, 0.3],
      [0.145, 0.39],
      [0.13, 0.44],
      [0.075, 0.55],
      [0, 0.64],
    ],
    { segments: 20, crease: 2 },
  );
  const tail = paint(brush, 'fur', 'cream', ([, y]) => ramp(0.39, 0.44, y)).rotateX(1.12);
  const trunk = merge(
    paint(blob(0.205, 0.25, 0.185).translate(0, 0.46, 0), 'fur'),
    paint(blob(0.145, 0.18, 0.12).translate(0, 0.44, -0.078), 'cream'),
    paint(torus(0.15, 0.058, 20).translate(0, 0.655, 0), 'teal'),
    paint(blob(0.055, 0.12, 0.03).rotateZ(0.3).translate(0.09, 0.55, -0.175), 'teal'),
    paint(blob(0.14, 0.125, 0.09).translate(0, 0.55, 0.19), 'teal'),
    paint(blob(0.028).translate(0, 0.56, 0.275), 'gold'),
  );
  return [
    trunk.withJoints(between('hips', 'chest', ([, y]) => ramp(0.35, 0.58, y))),
    tail.translate(0, 0.31, 0.13).withJoints(between('tail', 'tailTip', ([, , z]) => ramp(0.28, 0.58, z))),
  ];
}

/** Arms that swing by one angle and stand out by another. */
const arms = (swing: number, out: number) =>
  ({ armR: { turn: [swing, 0, out] }, armL: { turn: [-swing, 0, -out] } }) as const;
const ears = (back: number) => ({ earR: { turn: [back, 0, 0] }, earL: { turn: [back, 0, 0] } }) as const;

const CLIPS = {
  idle: clip(2.4, (phase) => ({
    hips: { position: [0, 0.335 + 0.006 * sin(2 * phase), 0] },
    head: { turn: [0.06, 0.12 * sin(phase), 0.07 * cos(phase)] },
    tail: { turn: [-0.15, 0.5 * sin(2 * phase), 0] },
    ...arms(0, 0.42 + 0.04 * sin(2 * phase)),
  })),
  run: clip(0.44, (phase) => ({
    hips: { position: [0, 0.33 + 0.06 * abs(sin(phase)), 0], turn: [-0.2, 0.14 * sin(phase), 0] },
    chest: { turn: [0, -0.3 * sin(phase), 0] },
    head: { turn: [0.15, 0.16 * sin(phase), 0] },
    legR: { turn: [0.15 + sin(phase), 0, 0] },
    legL: { turn: [0.15 - sin(phase), 0, 0] },
    tail: { turn: [0.3 + 0.12 * cos(2 * phase), 0.25 * cos(phase), 0] },
    ...arms(-1.1 * sin(phase), 0.45),
    ...ears(0.3 + 0.15 * cos(2 * phase)),
  })),
  jump: clip(0.6, (phase) => ({
    hips: { turn: [-0.1, 0, 0] },
    legR: { turn: [0.9 + 0.1 * sin(phase), 0, 0.1] },
    legL: { turn: [-0.7 - 0.1 * sin(phase), 0, -0.1] },
    tail: { turn: [0.2, 0, 0] },
    ...arms(0, 1.8 + 0.2 * sin(phase)),
    ...ears(0.45),
  })),
  cheer: clip(1, (phase) => ({
    hips: { position: [0, 0.33 + 0.22 * abs(sin(phase)), 0], turn: [0, 0, 0.1 * sin(phase)] },
    head: { turn: [0.2, 0, 0.12 * sin(phase)] },
    tail: { turn: [-0.3, 0.6 * sin(2 * phase), 0] },
    ...arms(0, 1.9 - 0.4 * cos(2 * phase)),
    ...ears(0.2 * cos(2 * phase)),
  })),
};

export default pack(() => {
  const entities: Record<string, EntityData> = {
    fox: { MeshRenderer: { mesh: '#mesh/fox' }, SkinnedMesh: { skin: '#skin/fox' } },
  };
  for (const [name, [parent, place]] of Object.entries(JOINTS)) {
    const position = place.map((part, axis) => part - (parent ? JOINTS[parent][1][axis] : 0));
    entities[name] = { ...(parent && { parent }), Transform: { position } };
  }
  entities.tail = { ...entities.tail, SpringBones: { tip: [0, 0.12, 0.26] } };
  return {
    meshes: { fox: merge(head(), side('R'), side('L'), body()) },
    materials: MATERIALS,
    scenes: { main: { entities } },
    skins: { fox: { joints: Object.keys(JOINTS) } },
    clips: CLIPS,
  };
});
