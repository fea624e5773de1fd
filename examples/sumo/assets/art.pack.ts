import { cone, cylinder, type Geometry, merge, pack, plane, sphere, torus } from 'oriel/pack';

const paint = (material: string, ...shapes: Geometry[]) => merge(...shapes).withMaterial(`#material/${material}`);
const ball = (radius: number, x: number, y: number, z: number) => sphere(radius).translate(x, y, z);
const pair: typeof ball = (radius, x, y, z) => merge(ball(radius, -x, y, z), ball(radius, x, y, z));

/** It faces -Z, as `Transform.forward` does. */
const wrestler = (side: string) =>
  merge(
    paint(side, ball(0.65, 0, 0.7, 0)),
    paint('skin', ball(0.36, 0, 1.5, -0.1), pair(0.2, 0.6, 0.95, -0.35), pair(0.24, 0.36, 0.12, -0.1)),
    paint('white', torus(0.6, 0.11).translate(0, 0.5, 0)),
    paint('hair', ball(0.35, 0, 1.58, -0.02), ball(0.13, 0, 1.98, 0.05), pair(0.05, 0.13, 1.54, -0.42)),
  );

const peaks = [15, 19, 16, 20, 15, 18, 15, 19].map((x, i) =>
  cone(4, 5 + (i % 3), 5)
    .translate(x, -5, 0)
    .rotateY(i * 0.45),
);

export default pack(() => ({
  meshes: {
    red: wrestler('red'),
    blue: wrestler('blue'),
    ring: merge(
      paint('clay', cylinder(5, 0.6, 64).translate(0, -0.3, 0)),
      paint('white', torus(4.85, 0.12, 64), torus(1, 0.04, 64).scale(1, 0.3, 1)),
      paint('rock', cone(4.8, 9, 9).faceted().rotateX(Math.PI).translate(0, -5.1, 0)),
    ),
    sea: merge(paint('water', plane(300).translate(0, -6, 0)), paint('rock', merge(peaks).faceted())),
  },
  materials: {
    red: { baseColor: '#e0392f' },
    blue: { baseColor: '#2672e8' },
    skin: { baseColor: '#f0b98d' },
    hair: { baseColor: '#1c1820' },
    white: { baseColor: '#fff6e0' },
    clay: { baseColor: '#d9a866', roughness: 1 },
    rock: { baseColor: '#5b5670', roughness: 1 },
    water: { baseColor: '#17607a', roughness: 0.4 },
  },
}));
