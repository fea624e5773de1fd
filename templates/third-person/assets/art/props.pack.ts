/** Coins, crates, the raft and the windmill. */
import { box, capsule, cylinder, extrude, type Geometry, lathe, merge, type Point2, pack, texture } from 'oriel/pack';
import { blob, MATERIALS, paint, pair, ramp, ring } from './paint.ts';

const { cos, hypot, PI, sin } = Math;

function coin(): Geometry {
  const half: Point2[] = [
    [0, 0.035],
    [0.25, 0.035],
    [0.28, 0.065],
    [0.33, 0.065],
    [0.36, 0.025],
  ];
  const disc = lathe([...half, ...half.map(([radius, y]): Point2 => [radius, -y]).reverse()], { segments: 28 });
  const star = ring(10, (angle, index): Point2 => {
    const radius = index % 2 ? 0.09 : 0.2;
    return [sin(angle) * radius, cos(angle) * radius];
  });
  return merge(disc.rotateX(PI / 2), extrude(star, 0.125)).withMaterial('#material/gold');
}

/** A metre across, and centred. */
function crate(): Geometry {
  const planks = [-0.27, 0, 0.27].map((y) => paint(box(0.9, 0.255, 0.9).translate(0, y, 0), 'wood'));
  const side = merge(
    [0.43, -0.43].map((y) => box(0.72, 0.14, 0.14).translate(0, y, 0.43)),
    box(0.14, 1, 0.14).translate(0.43, 0, 0.43),
    box(1.05, 0.12, 0.06)
      .rotateZ(PI / 4)
      .translate(0, 0, 0.455),
  );
  const frame = merge(ring(4, (angle) => side.rotateY(angle)));
  return merge(
    planks,
    paint(box(0.86, 0.94, 0.86), 'wood'),
    paint(frame, 'bark', 'clay', () => 0.35),
  );
}

/** Its deck is at its origin. */
function raft(): Geometry {
  const logs = [-2, -1, 0, 1, 2].map((step) =>
    paint(
      capsule(0.26, 2.9 + 0.2 * (step % 2), 12)
        .scale(1, 1, 0.6)
        .rotateX(PI / 2),
      step % 2 ? 'clay' : 'wood',
    ).translate(step * 0.52, -0.15, 0),
  );
  const ropes = [-0.9, 0.9].map((z) => paint(box(2.66, 0.33, 0.1).translate(0, -0.15, z), 'cream'));
  const floats = [-0.8, 0.8].flatMap((z) => pair(paint(blob(0.5, 0.42, 0.5).translate(0.8, -0.66, z), 'roof')));
  return merge(logs, ropes, floats);
}

/** It faces +Z. */
function mill(): Geometry {
  const tower = lathe(
    [
      [1.6, 0.5],
      [1.15, 4.6],
    ],
    { segments: 10, crease: 0.1 },
  )
    .rotateY(PI / 10)
    .faceted();
  const roof = lathe(
    [
      [0, 4.5],
      [1.55, 4.5],
      [1.5, 4.7],
      [0.75, 5.6],
      [0, 6.6],
    ],
    { segments: 20 },
  );
  return merge(
    paint(
      cylinder(1.75, 0.6, 10)
        .rotateY(PI / 10)
        .translate(0, 0.3, 0)
        .faceted(),
      'stone',
    ),
    paint(tower, 'cream'),
    paint(roof, 'roof'),
    paint(blob(0.16).translate(0, 6.6, 0), 'gold'),
    paint(capsule(0.45, 2.4, 12).scale(1, 1, 0.6).translate(0, 0.6, 1.45), 'teal'),
    paint(blob(0.28, 0.36, 0.12).translate(0, 2.8, 1.27), 'ink'),
    paint(
      cylinder(0.14, 1, 8)
        .rotateX(PI / 2)
        .translate(0, 4.5, 1.45),
      'bark',
    ),
  );
}

function sails(): Geometry {
  const sail = merge(
    paint(box(0.12, 3, 0.1).translate(0, 1.5, 0), 'bark'),
    [0, 1, 2, 3].map((step) =>
      paint(box(0.8, 0.54, 0.04).translate(0.44, 1 + step * 0.57, 0), step % 2 ? 'roof' : 'cream'),
    ),
  );
  return merge(
    paint(blob(0.26), 'gold'),
    ring(4, (angle) => sail.rotateZ(angle)),
  );
}

const shown = (mesh: string) => ({ entities: { looks: { MeshRenderer: { mesh: `#mesh/${mesh}` } } } });

export default pack(() => ({
  meshes: { coin: coin(), crate: crate(), raft: raft(), mill: mill(), sails: sails() },
  materials: { ...MATERIALS, gold: { baseColor: '#ffc233', metallic: 0.6, roughness: 0.32, emissive: '#a86a00' } },
  textures: {
    coin: texture(64, 64, (u, v) => {
      const out = hypot(u - 0.5, v - 0.5);
      const groove = ramp(0.27, 0.3, out) * ramp(0.37, 0.34, out);
      return [1 - 0.1 * groove, 0.86 - 0.16 * v - 0.2 * groove, 0.25 - 0.15 * groove, ramp(0.49, 0.46, out)];
    }),
  },
  scenes: { coin: shown('coin'), crate: shown('crate'), raft: shown('raft') },
}));
