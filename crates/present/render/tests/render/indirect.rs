//! The prefilter, and what is traced on the screen, against integrals.

use std::f32::consts::{FRAC_PI_4, PI};

use oriel_assets::{BuiltinMesh, Material};
use oriel_core::{
    Color,
    math::{Mat4, Quat, Vec3, vec3},
};
use oriel_frame::channels::{Environment, Lens};

use crate::{light::equirect, rig::*};

const HIGH: u32 = 2;
const OCCLUSION: &str = "AmbientOcclusion";
const BOUNCE: &str = "ScreenSpaceBounce";
const REFLECTIONS: &str = "ScreenSpaceReflections";
const SIZE: [u32; 2] = [64, 64];

/// A floor, and on it a wall that is one high at `z = 0`, in even white light.
fn corner(floor: &Material, wall: &Material) -> Rig {
    let mut rig = Rig::new();
    (rig.header.size, rig.environment) = (SIZE, gradient([Color::WHITE; 3]));
    let view = &mut rig.views[0];
    (view.position, view.rotation, view.lens) =
        (vec3(0.0, 4.0, 4.0), Quat::from_rotation_x(-FRAC_PI_4), Lens::Perspective(1.0));
    let [floor, wall] = [(BuiltinMesh::Quad, floor), (BuiltinMesh::Cube, wall)].map(|(mesh, it)| rig.model(mesh, it));
    rig.spawn(floor, Mat4::from_rotation_x(-PI / 2.0) * scaled(40.0, 40.0, 1.0));
    rig.spawn(wall, at(0.0, 0.5, -0.25) * scaled(40.0, 1.0, 0.5));
    rig
}

/// The mean light of a row of the floor, and how far that row is from the wall.
fn floor_at(rig: &Rig, shot: &Shot, z: f32) -> (Vec3, f32) {
    let view = &rig.views[0];
    let row = view.project(SIZE, Vec3::Z * z).unwrap().y as usize;
    let ray = view.rotation * vec3(0.0, (1.0 - (row as f32 + 0.5) / 32.0) * 0.5_f32.tan(), -1.0);
    let light: Vec3 = shot.light[row * 64 + 24..][..16].iter().map(|pixel| Vec3::from_slice(pixel)).sum();
    (light / 16.0, (view.position - ray * view.position.y / ray.y).z)
}

/// The share of a floor's hemisphere, by the cosine, that an endless wall of height 1 takes.
fn form_factor(distance: f32) -> f32 {
    (1.0 - distance / distance.hypot(1.0)) / 2.0
}

fn black() -> Material {
    chalk().with_base_color(Color::BLACK).with_metallic(1.0)
}

#[test]
fn the_prefilter_gives_the_integral_of_the_lobe_at_every_roughness() {
    let mut rig = Rig::new();
    let radiance = |direction: Vec3| 0.2 + 8.0 * (20.0 * (direction.dot(vec3(0.4, 0.3, 0.866)) - 1.0)).exp();
    let map = rig.put("map", &equirect(|direction| Vec3::splat(radiance(direction))));
    rig.environment = Some(Environment { map, gradient: [Color::BLACK; 3], luminance: 1.0, rotation: 0.0, sky: false });
    rig.wall(&chalk(), 0.0);
    for roughness in [0.15_f32, 0.3, 0.45, 0.6, 0.8, 1.0] {
        rig.put("material 0", &chalk().with_metallic(1.0).with_roughness(roughness));
        let (mut light, mut total, alpha2) = (0.0, 0.0, roughness.powi(4));
        for (ring, spoke) in (0..2000).flat_map(|ring| (0..32).map(move |spoke| (ring, spoke))) {
            let ((sine, cosine), (y, x)) =
                (((ring as f32 + 0.5) / 4000.0 * PI).sin_cos(), (spoke as f32 / 16.0 * PI).sin_cos());
            let weight = sine * cosine / ((1.0 + cosine) / 2.0 * (alpha2 - 1.0) + 1.0).powi(2);
            (light, total) = (light + weight * radiance(vec3(x * sine, y * sine, cosine)), total + weight);
        }
        let (found, expected) = (rig.shoot().light(0.0, 0.0).x, light / total);
        assert!((found / expected - 1.0).abs() < 0.06, "at {roughness}: {found}, not {expected}");
    }
}

#[test]
fn occlusion_beside_a_wall_is_its_form_factor_and_ends_at_its_radius() {
    let grey = chalk().with_base_color(Color::rgb(0.1, 0.1, 0.1));
    let mut rig = corner(&grey, &black());
    let open = rig.shoot();
    for (quality, tolerance) in [(0, 0.1), (HIGH, 0.025)] {
        rig.effect(OCCLUSION, quality, &[20.0, 0.5, 1.0]);
        let shot = rig.shoot();
        for z in [0.25, 0.6, 1.2, 2.0] {
            let ((light, distance), (open, _)) = (floor_at(&rig, &shot, z), floor_at(&rig, &open, z));
            assert_near(light / open, Vec3::splat(1.0 - form_factor(distance)), tolerance);
        }
    }
    rig.effect(OCCLUSION, HIGH, &[0.5, 0.5, 1.0]);
    let shot = rig.shoot();
    assert_near(floor_at(&rig, &shot, 1.0).0, floor_at(&rig, &open, 1.0).0, 0.001);
}

#[test]
fn a_lone_convex_thing_is_neither_shaded_nor_lit_by_itself() {
    let mut rig = Rig::new();
    (rig.header.size, rig.environment) = (SIZE, gradient([Color::WHITE; 3]));
    let ball = rig.model(BuiltinMesh::Sphere, &chalk().with_base_color(RED).with_roughness(0.4));
    rig.spawn(ball, scaled(1.8, 1.8, 1.8));
    let plain = rig.shoot();
    rig.effect(BOUNCE, HIGH, &[20.0, 0.5, 1.0]);
    rig.effect(REFLECTIONS, HIGH, &[20.0, 0.1, 1.0]);
    let traced = rig.shoot();
    plain.pixels().zip(traced.pixels()).for_each(|(plain, traced)| assert_near(traced.2, plain.2, 0.03));
}

#[test]
fn a_glowing_wall_lights_the_floor_by_its_form_factor_and_a_white_corner_loses_no_light() {
    let mut rig = corner(&chalk(), &unlit(RED));
    rig.effect(BOUNCE, HIGH, &[20.0, 0.5, 1.0]);
    let shot = rig.shoot();
    for z in [0.25, 0.6, 1.2] {
        let (light, distance) = floor_at(&rig, &shot, z);
        assert_near(light, [1.0, 1.0 - form_factor(distance), 1.0 - form_factor(distance)], 0.04);
    }
    rig.put("material 1", &chalk());
    let shot = rig.shoot();
    assert_near(floor_at(&rig, &shot, 0.25).0, Vec3::ONE, 0.03);
}

#[test]
fn a_mirror_floor_shows_the_wall_as_far_as_its_image_reaches_and_the_environment_beyond() {
    let mut rig = corner(&chalk().with_metallic(1.0).with_roughness(0.0), &unlit(RED));
    let plain = rig.shoot();
    rig.effect(REFLECTIONS, 1, &[20.0, 0.2, 0.6]);
    let shot = rig.shoot();
    // The line from the eye to the image of the wall's top crosses the floor at 0.8.
    for (z, expected) in [(0.2, Vec3::X), (0.65, Vec3::X), (1.0, Vec3::ONE)] {
        assert_near(floor_at(&rig, &shot, z).0, expected, 0.03);
        assert_near(floor_at(&rig, &plain, z).0, Vec3::ONE, 0.03);
    }
}

#[test]
fn shade_leaves_with_what_cast_it_while_a_game_plays() {
    let mut rig = corner(&chalk().with_base_color(Color::rgb(0.3, 0.3, 0.3)), &black());
    rig.effect(OCCLUSION, 1, &[20.0, 0.5, 1.0]);
    let pixel = rig.views[0].project(SIZE, Vec3::Z * 0.2).unwrap();
    let after =
        |rig: &mut Rig, frames| (0..frames).map(|_| rig.play()).last().unwrap().rgba[pixel.y as usize * 64 + 32][0];
    let shaded = after(&mut rig, 8);
    rig.place(1, at(0.0, -5.0, 0.0));
    let (soon, at_last) = (after(&mut rig, 2), after(&mut rig, 16));
    assert!(shaded + 20 < at_last && soon + 3 >= at_last, "{shaded}, then {soon}, then {at_last}");
}

#[test]
fn a_moving_camera_sees_what_a_settled_shot_does() {
    let mut rig = corner(&chalk().with_base_color(Color::rgb(0.5, 0.5, 0.5)), &unlit(RED));
    rig.effect(BOUNCE, 1, &[3.0, 0.5, 1.0]);
    let step = |rig: &mut Rig| {
        rig.views[0].position += vec3(0.05, 0.0, -0.08);
        rig.play()
    };
    let live = (0..10).map(|_| step(&mut rig)).last().unwrap();
    let gap = |shot: Shot| live.rgba.iter().zip(shot.rgba).map(|(a, b)| u32::from(a[1].abs_diff(b[1]))).sum::<u32>();
    let from_settled = gap(rig.shoot());
    rig.effects.clear();
    let from_plain = gap(rig.shoot());
    assert!(from_settled * 5 < from_plain, "{from_settled} from the shot, and {from_plain} from one with no bounce");
}

#[test]
fn deferred_shading_gives_the_forward_picture() {
    let mut rig = corner(&chalk().with_roughness(0.3), &unlit(Color::rgb(2.0, 0.5, 0.0)));
    rig.suns = vec![sun(vec3(1.0, -2.0, -1.0))];
    let glowing = chalk().with_base_color(BLUE).with_emissive(Color::rgb(0.0, 0.25, 0.0));
    let own = crate::programs::root(&[], &crate::programs::showing("in.normal * 0.5 + 0.5"));
    for (x, material) in [(-1.5, chalk().with_metallic(1.0).with_roughness(0.4)), (0.0, glowing), (1.5, own)] {
        let ball = rig.model(BuiltinMesh::Sphere, &material);
        rig.spawn(ball, at(x, 0.5, 1.0));
    }
    for has_effects in [false, true] {
        if has_effects {
            rig.effect(BOUNCE, 0, &[2.0, 0.5, 1.0]);
            rig.effect("Fog", 0, &[1.0, 1.0, 1.0, 0.05, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        }
        let [(forward, plain), (deferred, more)] = [false, true].map(|deferred| {
            rig.views[0].deferred = deferred;
            let draws = rig.draw().stats.draws;
            (rig.kept(), draws)
        });
        assert_ne!(plain, more, "it is drawn another way");
        let gaps =
            forward.pixels().zip(deferred.pixels()).map(|(a, b)| (a.2 - b.2).abs().max_element() / (1.0 + a.2.x));
        let gaps: Vec<_> = gaps.collect();
        assert!(gaps.iter().all(|&gap| gap < 0.03) && gaps.iter().sum::<f32>() < 0.002 * 4096.0, "{has_effects}");
    }
}
