//! The geometry helpers of `oriel/pack`, through the cooker.

use std::collections::BTreeMap;

use oriel_assets::Mesh;
use oriel_core::math::Vec3;

use crate::support::*;

const PI: f32 = std::f32::consts::PI;

fn pack(meshes: &str) -> String {
    format!(
        "import * as p from 'oriel/pack';
        const square = (r: number, x = 0, y = 0): p.Point2[] => [[x - r, y - r], [x + r, y - r], [x + r, y + r], [x - r, y + r]];
        export default p.pack(() => ({{ meshes: {{ {meshes} }} }}));"
    )
}

/// Its volume, once it has proved closed, with normals that face as its triangles do.
fn volume(name: &str, mesh: &Mesh) -> f32 {
    let (mut volume, mut edges) = (0.0, BTreeMap::<_, i32>::new());
    for part in &mesh.parts {
        assert_eq!(part.tangents.len(), part.positions.len());
        for face in part.indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = face.map(|index| part.positions[index as usize]);
            let normal = (b - a).cross(c - a);
            assert!(face.iter().all(|&index| part.normals[index as usize].dot(normal.normalize()) > 0.6), "{name}");
            volume += normal.dot(a) / 6.0;
            let places = corners.map(|corner| (corner * 1e3 + 0.123).floor().as_ivec3().to_array());
            for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (places[from], places[to])) {
                *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
            }
        }
    }
    assert!(edges.values().all(|&count| count == 0), "{name} is not closed");
    volume
}

#[test]
fn every_solid_is_closed_faces_outwards_and_has_its_volume() {
    let solids = [
        ("p.box(1, 2, 3)", 6.0),
        ("p.box().scale(-1, 2, 1).rotateX(1).rotateY(2).rotateZ(3).faceted()", 2.0),
        ("p.sphere(1)", PI * 4.0 / 3.0),
        ("p.sphere(1).deform(([x, y, z]) => [x * 2, y, z])", PI * 8.0 / 3.0),
        ("p.capsule(0.5, 2)", PI * 5.0 / 12.0),
        ("p.cylinder(1, 2)", PI * 2.0),
        ("p.cone(1, 3)", PI),
        ("p.torus(1, 0.25, 48)", PI * PI / 8.0),
        ("p.lathe(square(0.5, 2).reverse(), { closed: true })", PI * 4.0),
        ("p.extrude([[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0], [1, 0], [0, 0]], 2)", 6.0),
        ("p.extrude(square(2), 1, { holes: [square(0.5, -1), square(0.5, 1).reverse(), square(0.25, 0, 1)] })", 13.75),
        ("p.sweep(square(0.25), [[0, 0, 0], [0, 2, 0], [2, 2, 0], [2, 2, 2]])", 1.5),
        ("p.sweep(square(0.25), [[0, 0, 0], [2, 0, 0], [2, 0, 2], [0, 0, 2]], { closed: true })", 2.0),
        ("p.sweep(square(0.5), [[0, 0, 0], [0, 3, 0]], { scale: (along) => 1 - along })", 1.0),
        ("p.merge(p.box(), [p.box().translate(2, 0, 0).withColor([1, 0, 0])])", 2.0),
    ];
    let meshes: String = solids.iter().enumerate().map(|(at, (code, _))| format!("m{at}: {code},")).collect();
    let output = cook_one("a.pack.ts", pack(&meshes)).unwrap();
    for (at, (code, expected)) in solids.into_iter().enumerate() {
        let found = volume(code, &output.load(&format!("#mesh/m{at}")));
        assert!((found / expected - 1.0).abs() < 0.02, "{code}: {found}");
    }
}

#[test]
fn a_height_field_follows_its_function_or_its_list() {
    let meshes = "a: p.heightField((x, z) => x + 2 * z, { width: 2, depth: 4, columns: 2, rows: 1 }),
        b: p.heightField([-5, -4, -3, 3, 4, 5], { width: 2, depth: 4, columns: 2, rows: 1 })";
    let [a, b] = &cook_one("a.pack.ts", pack(meshes)).unwrap().all::<Mesh>()[..] else { panic!() };
    assert_eq!((a, a.bounds()), (b, Some((Vec3::new(-1.0, -5.0, -2.0), Vec3::new(1.0, 5.0, 2.0)))));
    assert!(a.parts[0].normals.iter().all(|normal| normal.distance(Vec3::new(-1.0, 1.0, -2.0).normalize()) < 1e-6));
}

#[test]
fn a_shape_that_makes_no_sense_is_refused_at_the_line_that_asks_for_it() {
    for (code, message) in [
        ("p.extrude([[0, 0], [1, 1], [1, 0], [0, 1]])", "crosses"),
        ("p.extrude(square(1), 1, { holes: [square(1, 9)] })", "outside"),
        ("p.sphere(1, 2)", "segments"),
        ("p.lathe([[0, 0], [NaN, 1]])", "finite"),
        ("p.heightField([1, 2])", "heights"),
    ] {
        let error = refusal("a.pack.ts", pack(&format!("m: {code}")));
        assert!(error.detail["line"] == 3 && error.detail["message"].as_str().unwrap().contains(message), "{error}");
    }
}
