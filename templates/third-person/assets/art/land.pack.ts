/** Islands, what grows on them, and clouds. The top of an island is level, at its origin. */
import { cone, type Geometry, lathe, merge, noise, type Point2, pack, random, sphere } from 'oriel/pack';
import { type Hue, MATERIALS, paint, ramp, ring } from './paint.ts';

const { atan2, cos, hypot, sin, sqrt } = Math;

function island(radius: number): Geometry {
  const [lobes, depth] = [Math.round(4 + radius * 3), 1.2 + radius * 0.95];
  const lawn = Array.from({ length: 10 }, (_, step): Point2 => [(step / 9) * (radius - 0.15), 0]);
  const edge: Point2[] = [
    [radius + 0.02, -0.04],
    [radius + 0.12, -0.17],
    [radius + 0.1, -0.36],
    [radius - 0.2, -0.44],
  ];
  const turf = lathe([...lawn, ...edge], { segments: lobes * 6, crease: 2 }).deform(([x, y, z]) => {
    return [x, y < -0.3 ? y - 0.12 - 0.12 * sin(atan2(z, x) * lobes) : y, z];
  });
  const shares = [1, 0.98, 0.84, 0.74, 0.5, 0.3, 0];
  const crag = lathe(
    shares.map((share, step): Point2 => [share * (radius - 0.15), -0.2 - (step / 6) * depth]),
    { segments: 6 + Math.round(radius * 2.4) },
  ).deform(([x, y, z]) => {
    const [rough, swell] = [ramp(-0.3, -1.2, y), noise(x * 0.9, y * 0.9, z * 0.9 + radius)];
    return [x * (1 + 0.14 * rough * swell), y + 0.08 * depth * rough * noise(z, x, y), z * (1 + 0.14 * rough * swell)];
  });
  return merge(
    paint(turf, 'grass', 'moss', ([x, y, z]) => Math.max(ramp(-0.3, 0.9, noise(x / 2, z / 2)), ramp(0, -0.5, y))),
    paint(crag.faceted(), 'clay', 'rock', ([, y]) => ramp(0, -depth * 0.7, y)),
  );
}

/** Tufts and flowers, thickest near the edge. */
function meadow(radius: number): Geometry {
  const next = random(radius);
  const blade = paint(cone(0.04, 0.26, 4).translate(0, 0.11, 0), 'moss', 'lime', ([, y]) => ramp(0, 0.24, y));
  const tuft = merge(ring(4, (angle) => blade.rotateZ(0.4).translate(-0.03, 0, 0).rotateY(angle)));
  const dot = sphere(0.05, 6).scale(1, 0.5, 1);
  const flower = (hue: Hue) =>
    merge(
      ring(5, (angle) => paint(dot.translate(0.065, 0.17, 0).rotateY(angle), hue)),
      paint(dot.translate(0, 0.185, 0), 'gold'),
      blade.scale(0.5, 0.7, 0.5),
    );
  const kinds = [tuft, tuft, flower('cloud'), tuft, tuft, tuft, flower('blossom')];
  return merge(
    ring(Math.round(radius * radius * 2.2), (angle, index) => {
      const plant = kinds[index % kinds.length].scale(0.7 + next() * 0.6).rotateY(next() * 6);
      return plant.translate(sqrt(sqrt(next())) * (radius - 0.3), 0, 0).rotateY(angle);
    }),
  );
}

/** Balls heaped round a larger one. */
function heap(seed: number, count: number, spread: number, segments = 22): Geometry {
  const [next, ball] = [random(seed), sphere(1, segments)];
  const around = ring(count, (angle) =>
    ball.scale(0.5 + next() * 0.25).translate(cos(angle) * spread, next() * 0.3 - 0.35, sin(angle) * spread),
  );
  return merge(ball, around);
}

function tree(shade: Hue, light: Hue): Geometry {
  const trunk = lathe(
    [
      [0.42, 0],
      [0.27, 0.2],
      [0.2, 0.7],
      [0.18, 2.2],
    ],
    { segments: 12, crease: 2 },
  );
  const crown = heap(3, 6, 0.8).scale(1.15).translate(0, 2.75, 0);
  return merge(
    paint(trunk, 'bark'),
    paint(crown, shade, light, ([, y]) => ramp(1.8, 3.9, y)),
  );
}

function pine(): Geometry {
  const tier = lathe(
    [
      [0, 0],
      [0.9, 0],
      [1, 0.12],
      [0.45, 0.75],
      [0.08, 1.35],
      [0, 1.4],
    ],
    { segments: 16, crease: 1.3 },
  );
  const skirt = paint(tier, 'leaf', 'teal', ([x, , z]) => 0.5 * ramp(1, 0.2, hypot(x, z)));
  const tiers = [0, 1, 2].map((step) => skirt.scale(1.15 - step * 0.25).translate(0, 0.7 + step * 0.85, 0));
  return merge(paint(cone(0.26, 3, 10).translate(0, 1.5, 0), 'bark'), tiers);
}

/** Clouds near and far, most of them below. */
function clouds() {
  const next = random(7);
  const places = ring(70, (angle, index) => {
    const [distance, isHigh] = [14 + next() * 110, index % 5 === 0];
    const [far, size] = [isHigh ? 70 + distance : distance, 2.5 + next() * 2 + distance / 16];
    const height = isHigh ? 8 + next() * 26 : -10 - size - next() * 6;
    return { position: [cos(angle) * far + 6, height, sin(angle) * far - 18], scale: [size, size * 0.7, size] };
  });
  return { positions: places.map((it) => it.position), scales: places.map((it) => it.scale) };
}

const isle = (size: string) => ({
  entities: {
    ground: { MeshRenderer: { mesh: `#mesh/${size}` } },
    plants: { MeshRenderer: { mesh: `#mesh/${size}Plants` }, NavIgnore: {} },
  },
});
const solid = (mesh: string) => ({
  entities: {
    [mesh]: {
      MeshRenderer: { mesh: `#mesh/${mesh}` },
      Collider: { shape: 'cylinder', radius: 0.3, height: 3, offset: [0, 1.5, 0] },
    },
  },
});

export default pack(() => ({
  meshes: {
    large: island(6.5),
    largePlants: meadow(6.5),
    small: island(1.7),
    smallPlants: meadow(1.7),
    oak: tree('leaf', 'lime'),
    cherry: tree('blossom', 'petal'),
    pine: pine(),
    bush: paint(heap(5, 4, 0.8).scale(0.5).translate(0, 0.25, 0), 'leaf', 'lime', ([, y]) => ramp(0, 1.1, y)),
    cloud: paint(merge(heap(1, 5, 1, 16), heap(2, 3, 0.8, 12).scale(0.7).translate(1.6, -0.2, 0.2)), 'cloud'),
  },
  materials: { ...MATERIALS, cloud: { baseColor: '#c9c2c6', roughness: 1, emissive: '#9a94ad', shadow: false } },
  scenes: {
    large: isle('large'),
    small: isle('small'),
    oak: solid('oak'),
    cherry: solid('cherry'),
    pine: solid('pine'),
    clouds: {
      entities: { clouds: { MeshRenderer: { mesh: '#mesh/cloud', material: '#material/cloud' }, Instances: clouds() } },
    },
  },
}));
