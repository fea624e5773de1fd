import { box, cone, cylinder, merge, noise, pack, sphere, torus } from 'oriel/pack';

const COLORS = {
  yellow: '#ffc81e',
  red: '#e8502e',
  ink: '#27304a',
  wood: '#c98a4b',
  stone: '#f5dfb8',
  leaf: '#4f9e55',
};

const duck = merge(
  sphere(0.34).scale(1.2, 0.8, 1).translate(0, -0.03, 0).withMaterial('#material/yellow'),
  sphere(0.21).translate(0.2, 0.33, 0).withMaterial('#material/yellow'),
  cone(0.15, 0.3).rotateZ(0.9).translate(-0.4, 0.12, 0).withMaterial('#material/yellow'),
  sphere(0.1).scale(1.4, 0.5, 1.1).translate(0.41, 0.3, 0).withMaterial('#material/red'),
  ...[-0.16, 0.16].map((z) => sphere(0.035).translate(0.29, 0.4, z).withMaterial('#material/ink')),
);
const barrel = merge(
  cylinder(0.3, 1).translate(0, -0.5, 0).withMaterial('#material/red'),
  sphere(0.38).withMaterial('#material/red'),
  torus(0.3, 0.07).translate(0, -1, 0).withMaterial('#material/yellow'),
).rotateX(Math.PI / 2);
const island = merge(
  sphere(3, 12).scale(1.5, 0.3, 1).faceted().withMaterial('#material/stone'),
  ...[-2, -0.6, 1, 2.2].map((x) =>
    cone(0.9, 3 + noise(x), 7)
      .translate(x, 2, noise(x, 5))
      .faceted()
      .withMaterial('#material/leaf'),
  ),
);

/** A scene of one loose body, for levels to place. */
const piece = (mesh: string, mass: number, more = {}) => ({
  entities: {
    [mesh]: { MeshRenderer: { mesh: `#mesh/${mesh}` }, Collider: { shape: 'bounds' }, RigidBody: { mass }, ...more },
  },
});

export default pack(() => ({
  materials: {
    ...Object.fromEntries(Object.entries(COLORS).map(([name, baseColor]) => [name, { baseColor }])),
    glass: { baseColor: '#dff6ff55', roughness: 0.1, alphaMode: 'blend' },
    water: { baseColor: '#1593b0', roughness: 0.25 },
  },
  meshes: {
    duck,
    barrel,
    island,
    ball: sphere(0.28).withMaterial('#material/ink'),
    // The bands stand proud of the wood, so that stacked blocks can be told apart.
    block: merge(box(0.66, 0.7, 0.66).withMaterial('#material/wood'), box(0.7, 0.2, 0.7).withMaterial('#material/red')),
  },
  scenes: { duck: piece('duck', 0.5, { Duck: {} }), block: piece('block', 1) },
}));
