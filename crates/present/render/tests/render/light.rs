//! Light, against physics and against the published curves.

use std::f32::consts::{FRAC_PI_2, PI};

use half::f16;
use oriel_assets::{BuiltinMesh, Equirect, Material};
use oriel_core::{
    Color,
    math::{Quat, Vec3, vec3},
};
use oriel_frame::channels::{Environment, Lens, PointLightRow, Sun, Tonemap};

use crate::rig::*;

/// An environment map whose value in each direction is `radiance`'s.
pub fn equirect(radiance: impl Fn(Vec3) -> Vec3) -> Equirect {
    let mut map = Equirect::default();
    (map.width, map.height) = (128, 64);
    for (x, y) in (0..64).flat_map(|y| (0..128).map(move |x| (x, y))) {
        let (around, down) = (((x as f32 + 0.5) / 128.0 - 0.5) * 2.0 * PI, (y as f32 + 0.5) / 64.0 * PI);
        let direction = vec3(around.cos() * down.sin(), down.cos(), around.sin() * down.sin());
        map.texels.push(radiance(direction).extend(1.0).to_array().map(|value| f16::from_f32(value).to_bits()));
    }
    map
}

#[test]
fn a_white_surface_vanishes_in_a_white_furnace() {
    let mut rig = Rig::new();
    rig.environment = gradient([Color::WHITE; 3]);
    rig.header.size = [96, 96];
    for (row, metallic) in [(-1.0, 0.0), (0.0, 0.5), (1.0, 1.0)] {
        for (column, roughness) in [(-1.0, 0.0), (0.0, 0.5), (1.0, 1.0)] {
            let model = rig.model(BuiltinMesh::Sphere, &chalk().with_metallic(metallic).with_roughness(roughness));
            rig.spawn(model, at(column * 0.65, row * 0.65, 0.0) * scaled(0.6, 0.6, 0.6));
        }
    }
    let shot = rig.shoot();
    assert!(shot.covered() > 5000);
    shot.light
        .iter()
        .filter(|pixel| pixel[3] > 0.0)
        .for_each(|pixel| assert_near(Vec3::from_slice(pixel), Vec3::ONE, 0.01));
}

#[test]
fn a_rough_white_metal_reflects_all_of_the_light_of_suns() {
    let mut rig = Rig::new();
    rig.wall(&chalk().with_metallic(1.0), 0.0);
    // Rings of equal solid angle add up to a white hemisphere. One bounce alone would give 0.31.
    let ring = |ring: u8| {
        let cosine = (f32::from(ring) + 0.5) / 8.0;
        Sun { direction: -vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine), illuminance: [2.0 * PI / 8.0; 3] }
    };
    rig.suns = (0..8).map(ring).collect();
    assert_near(rig.shoot().light(0.0, 0.0), Vec3::ONE, 0.02);
}

#[test]
fn sunlight_follows_the_cosine_and_is_read_back_in_candela_at_any_exposure() {
    let mut rig = Rig::new();
    rig.wall(&chalk(), 0.0);
    rig.views[0].exposure = 1.0 / 50_000.0;
    for degrees in [0.0_f32, 45.0, 60.0, 120.0] {
        let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z;
        rig.suns = vec![Sun { direction, illuminance: [100_000.0, 50_000.0, 0.0] }];
        let expected = vec3(100_000.0, 50_000.0, 0.0) / PI * degrees.to_radians().cos().max(0.0);
        assert_near(rig.shoot().light(0.0, 0.0), expected, expected.x * 0.02);
    }
}

#[test]
fn a_point_light_falls_with_the_square_of_distance_and_ends_at_its_range() {
    let mut rig = Rig::new();
    rig.header.size = [33, 33];
    rig.wall(&chalk(), 0.0);
    let mut light_at = |distance: f32, range: f32| {
        rig.changes.point_lights.push(PointLightRow {
            slot: 0,
            position: Vec3::Z * distance,
            range,
            intensity: [100.0; 3],
        });
        rig.shoot().light(0.0, 0.0)
    };
    for distance in [0.5, 1.0, 2.0, 8.0] {
        let expected = 100.0 / (distance * distance) / PI;
        assert_near(light_at(distance, 1000.0), Vec3::splat(expected), expected * 0.01);
    }
    assert_eq!(light_at(2.0, 1.99), Vec3::ZERO);
    assert_eq!(light_at(2.0, 0.0), Vec3::ZERO);
}

#[test]
fn clustered_lights_add_up_to_the_sum_over_all_lights() {
    // The second crowd has more lights to a cell than a cell has room for.
    for (lens, lights, range) in
        [(Lens::Perspective(1.0), 200, 1.5), (Lens::Orthographic(6.0), 200, 1.5), (Lens::Perspective(1.0), 400, 6.0)]
    {
        let (mut rig, mut noise) = (Rig::new(), noise(lights.into()));
        (rig.header.size, rig.views[0].lens) = ([150, 100], lens);
        // A slanted floor crosses many slices.
        let (tilt, floor) = (Quat::from_rotation_x(-0.7), rig.model(BuiltinMesh::Quad, &chalk()));
        rig.spawn(floor, oriel_core::math::Mat4::from_quat(tilt) * scaled(100.0, 100.0, 1.0));
        let lights: Vec<_> = (0..lights)
            .map(|slot| {
                let position = tilt * vec3(noise() * 5.0, noise() * 5.0, 0.7 + noise() * 0.4);
                PointLightRow {
                    slot,
                    position,
                    range: if slot % 7 == 0 { 0.0 } else { range },
                    intensity: [1.0 + noise(), 1.0, 0.5],
                }
            })
            .collect();
        rig.changes.point_lights = lights.clone();

        let (normal, mut lit) = (tilt * Vec3::Z, 0);
        for (x, y, found) in rig.shoot().pixels() {
            let (origin, ray) = match lens {
                Lens::Perspective(angle) => (Vec3::Z * 5.0, vec3(x * 1.5, y, 0.0) * (angle / 2.0).tan() - Vec3::Z),
                Lens::Orthographic(height) => (vec3(x * 1.5, y, 0.0) * height / 2.0 + Vec3::Z * 5.0, Vec3::NEG_Z),
            };
            let point = origin - ray * origin.dot(normal) / ray.dot(normal);
            let from = |light: &PointLightRow| {
                let offset = light.position - point;
                let window = (1.0 - (offset.length() / light.range).powi(4)).max(0.0).powi(2);
                Vec3::from(light.intensity) * window * offset.normalize().dot(normal) / offset.length_squared() / PI
            };
            let expected: Vec3 = lights.iter().map(from).sum();
            // Chalk's faint specular lobe is the difference.
            assert_near(found, expected, expected.max_element() * 0.05 + 0.002);
            lit += usize::from(expected.y > 0.1);
        }
        assert!(lit > 7500);
    }
}

#[test]
fn sky_mirror_and_chalk_agree_on_where_the_environment_is() {
    let mut rig = Rig::new();
    (rig.header.size, rig.views[0].lens) = ([129, 129], Lens::Perspective(1.0));
    let radiance = |direction: Vec3| direction + 1.0;
    let map = rig.put("map", &equirect(radiance));
    let (mirror, matte) = (chalk().with_metallic(1.0).with_roughness(0.0), chalk());
    let [mirror, matte] = [mirror, matte].map(|material| rig.model(BuiltinMesh::Sphere, &material));
    let slot = rig.spawn(mirror, at(0.0, 0.0, 0.0));

    for (rotation, from) in
        [(0.0, Vec3::Z), (0.0, Vec3::X), (0.0, Vec3::Y), (0.0, -Vec3::ONE.normalize()), (FRAC_PI_2, Vec3::X)]
    {
        rig.environment = Some(Environment { map, gradient: [Color::BLACK; 3], luminance: 3.0, rotation, sky: true });
        let turn = Quat::from_rotation_arc(Vec3::Z, from);
        (rig.views[0].position, rig.views[0].rotation) = (from * 2.0, turn);
        let unturned = |direction| Quat::from_rotation_y(-rotation) * direction;

        rig.changes.instances.push(oriel_frame::channels::InstanceRow { slot, model: mirror });
        let shot = rig.shoot();
        assert_near(shot.light(0.0, 0.0), radiance(unturned(from)) * 3.0, 0.1);
        let (x, y, corner) = shot.pixels().next().unwrap();
        let ray = (vec3(x, y, 0.0) * 0.5_f32.tan() - Vec3::Z).normalize();
        assert_near(corner, radiance(unturned(turn * ray)) * 3.0, 0.03);

        // The cosine-weighted mean of a direction over a hemisphere is two thirds of its axis.
        rig.changes.instances.push(oriel_frame::channels::InstanceRow { slot, model: matte });
        assert_near(rig.shoot().light(0.0, 0.0), radiance(unturned(from) * 2.0 / 3.0) * 3.0, 0.06);
    }
}

#[test]
fn a_rougher_metal_spreads_a_small_light_wider() {
    let mut rig = Rig::new();
    // A ball of few pixels is no mirror, since its lobe is widened by its curve.
    rig.header.size = [257, 257];
    let map = rig.put("map", &equirect(|direction| Vec3::splat(if direction.z > 0.98 { 10.0 } else { 0.0 })));
    rig.environment = Some(Environment { map, gradient: [Color::BLACK; 3], luminance: 1.0, rotation: 0.0, sky: false });
    let ball = rig.model(BuiltinMesh::Sphere, &Material::default());
    rig.spawn(ball, scaled(2.0, 2.0, 2.0));
    let [smooth, satin, rough] = [0.0, 0.42, 1.0].map(|roughness| {
        rig.put("material 0", &chalk().with_metallic(1.0).with_roughness(roughness));
        let shot = rig.shoot();
        [shot.light(0.0, 0.0).x, shot.light(0.4, 0.0).x]
    });
    assert!((smooth[0] - 10.0).abs() < 0.1 && smooth[1] < 0.01, "{smooth:?}");
    assert!((1.0..4.0).contains(&satin[0]) && satin[1] > 0.03, "{satin:?}");
    // The roughest lobe is a cosine: it sees the cap's share of a hemisphere.
    assert!((rough[0] - 10.0 * (1.0 - 0.98 * 0.98)).abs() < 0.08 && rough[1] > 0.25, "{rough:?}");
}

#[test]
fn a_new_gradient_is_baked_again() {
    let mut rig = Rig::new();
    rig.header.size = [129, 129];
    let ball = rig.model(BuiltinMesh::Sphere, &chalk().with_metallic(1.0).with_roughness(0.0));
    rig.spawn(ball, scaled(2.0, 2.0, 2.0));
    for colors in [[RED, GREEN, BLUE], [BLUE, RED, GREEN]] {
        rig.environment = gradient(colors);
        let shot = rig.shoot();
        for (y, color) in [0.7, 0.01, -0.7].into_iter().zip(colors) {
            assert_near(shot.light(0.0, y), color.scaled_rgb(1.0), 0.2);
        }
    }
}

#[test]
fn emissive_and_unlit_ignore_exposure() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::rgb(0.2, 0.5, 1.0)), 0.0);
    let glow = rig.model(BuiltinMesh::Quad, &Material::default().with_emissive(Color::rgb(1.0, 0.5, 0.2)));
    rig.spawn(glow, at(0.0, 0.0, 1.0));
    for exposure in [1.0, 0.0001] {
        rig.views[0].exposure = exposure;
        let shot = rig.shoot();
        assert_color(shot.color(0.9, 0.9), [124, 188, 255, 255]);
        assert_color(shot.color(0.0, 0.0), [255, 188, 124, 255]);
    }
}

#[test]
fn each_tone_map_follows_its_published_curve() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::BLACK), 0.0);
    let (dim, bright) = (Color::rgb(0.18, 0.18, 0.18), Color::rgb(2.0, 1.0, 0.25));
    let cases = [
        (Tonemap::Linear, dim, [118, 118, 118, 255]),
        (Tonemap::Linear, bright, [255, 255, 137, 255]),
        (Tonemap::Neutral, dim, [105, 105, 105, 255]),
        (Tonemap::Neutral, bright, [250, 193, 128, 255]),
        (Tonemap::Aces, dim, [126, 126, 126, 255]),
        (Tonemap::Aces, bright, [245, 227, 178, 255]),
    ];
    for (tonemap, color, expected) in cases {
        rig.views[0].tonemap = tonemap;
        rig.put("material 0", &unlit(color));
        assert_color(rig.shoot().color(0.0, 0.0), expected);
    }
}
