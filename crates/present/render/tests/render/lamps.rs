//! Spot and area lights, against their definitions and against numerical integration.

use std::f32::consts::PI;

use oriel_assets::{IesProfile, Material, TexelFormat};
use oriel_core::{
    Color, Guid,
    math::{Quat, Vec3, vec3},
};
use oriel_frame::{
    channels::PointLightRow,
    lights::{Form, LightShape},
};

use crate::rig::*;

/// Puts a white light in slot 0. Unturned, it faces -Z.
pub fn lamp(rig: &mut Rig, position: Vec3, turn: Quat, intensity: f32, form: Form) {
    rig.changes.point_lights.push(PointLightRow { slot: 0, position, range: 1000.0, intensity: [intensity; 3] });
    rig.changes.shapes.push((0, LightShape { axis: turn * Vec3::NEG_Z, across: turn * Vec3::X, form }));
}

pub fn cone(inner: f32, outer: f32) -> Form {
    Form::Spot { inner, outer, profile: Guid::NONE, cookie: Guid::NONE }
}

/// With no specular lobe, it is exactly Lambertian.
fn lambert() -> Material {
    chalk().with_specular(0.0)
}

/// The candelas that each pixel of a Lambertian wall at `z = 0` got from a light at `height`, and in which direction.
fn candelas(shot: &Shot, height: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    shot.pixels().map(move |(x, y, light)| {
        let ray = vec3(x, y, -height);
        (ray.normalize(), light * PI * ray.length().powi(3) / height)
    })
}

#[test]
fn a_spot_falls_with_the_square_of_distance_and_fades_between_its_angles_as_gltf_says() {
    let mut rig = Rig::new();
    rig.header.size = [64, 64];
    rig.wall(&lambert(), 0.0);
    for (height, turn) in [(1.0, Quat::IDENTITY), (2.5, Quat::from_rotation_y(0.3))] {
        lamp(&mut rig, Vec3::Z * height, turn, 10.0, cone(0.2, 0.5));
        for (ray, found) in candelas(&rig.shoot(), height) {
            let edge = (ray.dot(turn * Vec3::NEG_Z) - 0.5_f32.cos()) / (0.2_f32.cos() - 0.5_f32.cos());
            assert_near(found, Vec3::splat(10.0 * edge.clamp(0.0, 1.0).powi(2)), 0.03);
        }
    }
}

#[test]
fn a_profile_gives_its_files_candelas_at_both_angles_and_turns_with_its_light() {
    let mut rig = Rig::new();
    rig.header.size = [64, 64];
    rig.wall(&lambert(), 0.0);
    let planes = [[100.0, 80.0, 20.0], [100.0, 10.0, 0.0], [100.0, 150.0, 60.0], [100.0, 40.0, 90.0]];
    let mut file = IesProfile::default();
    (file.vertical_degrees, file.horizontal_degrees) = (vec![0.0, 22.5, 60.0], vec![0.0, 90.0, 180.0, 270.0]);
    file.intensities = planes.concat();
    let profile = rig.put("profile", &file);
    for turn in [Quat::IDENTITY, Quat::from_rotation_z(1.0)] {
        lamp(&mut rig, Vec3::Z * 0.5, turn, 1.0, Form::Spot { inner: 0.0, outer: 0.1, profile, cookie: Guid::NONE });
        for (ray, found) in candelas(&rig.shoot(), 0.5) {
            let ray = turn.inverse() * ray;
            let (down, around) =
                ((-ray.z).acos().to_degrees(), ray.y.atan2(ray.x).to_degrees().rem_euclid(360.0) / 90.0);
            let [from, to] = [0, 1].map(|next| planes[(around as usize + next) % 4]).map(|[a, b, c]| match down {
                ..22.5 => a + (b - a) * down / 22.5,
                ..60.0 => b + (c - b) * (down - 22.5) / 37.5,
                _ => 0.0,
            });
            if !(59.9..60.6).contains(&down) {
                assert_near(found, Vec3::splat(from + (to - from) * around.fract()), 0.6);
            }
        }
    }
}

#[test]
fn a_cookie_is_projected_upright_as_its_light_sees_it() {
    let mut rig = Rig::new();
    rig.wall(&lambert(), 0.0);
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let cookie = rig.texture("cookie", 2, TexelFormat::Rgba8Srgb, &texels).guid();
    lamp(&mut rig, Vec3::Z, Quat::IDENTITY, 10.0, Form::Spot { inner: 0.7, outer: 0.7, profile: Guid::NONE, cookie });
    let shot = rig.shoot();
    let colors =
        [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| shot.light(x, y).normalize_or_zero());
    colors
        .into_iter()
        .zip([Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO])
        .for_each(|(found, color)| assert_near(found, color, 0.01));
}

/// What a wall at `z = 0` sends along +Z from `point`, under a rectangle of luminance 1, by a sum over its area.
fn integral(point: Vec3, (centre, turn, [width, height]): (Vec3, Quat, [f32; 2]), brdf: impl Fn(Vec3) -> f32) -> f32 {
    let place = |cell: u16| (f32::from(cell) + 0.5) / 100.0 - 0.5;
    let cells = (0..10_000).map(|cell| {
        let ray = centre + turn * vec3(place(cell % 100) * width, place(cell / 100) * height, 0.0) - point;
        let toward = ray.normalize();
        brdf(toward) * toward.z.max(0.0) * toward.dot(turn * Vec3::Z).max(0.0) / ray.length_squared()
    });
    cells.sum::<f32>() * width * height / 10_000.0
}

#[test]
fn an_area_light_agrees_with_numerical_integration() {
    let mut rig = Rig::new();
    rig.header.size = [9, 9];
    rig.wall(&lambert(), 0.0);
    // The second is cut by the wall, and has some of the wall behind it.
    let lights = [
        (vec3(0.2, 0.1, 0.8), Quat::IDENTITY, [1.2, 0.6]),
        (vec3(0.7, 0.0, 0.2), Quat::from_rotation_y(1.3), [1.0, 1.5]),
    ];
    for roughness in [None, Some(0.3_f32), Some(0.6), Some(1.0)] {
        let alpha2 = roughness.unwrap_or(0.0).powi(4);
        let ggx = |toward: Vec3| {
            let d = (toward + Vec3::Z).normalize().z.powi(2) * (alpha2 - 1.0) + 1.0;
            alpha2 / (PI * d * d) * 0.5 / (toward.z.abs() + (toward.z.powi(2) * (1.0 - alpha2) + alpha2).sqrt())
        };
        // With every bounce, a white metal reflects all that it gets.
        let ring = |ring: u16| (f32::from(ring) + 0.5) / 4000.0;
        let once: f32 = (0..4000).map(ring).map(|z| ggx(vec3((1.0 - z * z).sqrt(), 0.0, z)) * z * PI / 2000.0).sum();
        rig.put("material 0", &roughness.map_or(lambert(), |it| chalk().with_metallic(1.0).with_roughness(it)));
        for light in lights {
            lamp(&mut rig, light.0, light.1, 1.0, Form::Area(light.2));
            for (x, y, found) in rig.shoot().pixels() {
                let expected =
                    integral(vec3(x, y, 0.0), light, |toward| roughness.map_or(1.0 / PI, |_| ggx(toward) / once));
                assert_near(found, Vec3::splat(expected), roughness.map_or(0.002, |_| 0.005 + expected * 0.05));
            }
        }
    }
}

#[test]
fn a_mirror_shows_an_area_light_at_its_luminance_and_size() {
    let mut rig = Rig::new();
    rig.wall(&Material::default().with_base_color(Color::WHITE).with_metallic(1.0).with_roughness(0.0), 0.0);
    lamp(&mut rig, Vec3::Z * 2.0, Quat::IDENTITY, 50.0, Form::Area([1.0, 0.5]));
    for (x, y, found) in rig.shoot().pixels() {
        assert_near(found, Vec3::splat(if x.abs() < 0.5 && y.abs() < 0.25 { 50.0 } else { 0.0 }), 2.0);
    }
}
