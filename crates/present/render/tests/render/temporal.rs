//! Effects that remember earlier frames.

use oriel_core::{
    Color,
    math::{Mat4, Vec3},
};

use crate::rig::*;

const TAA: u32 = 16 | 64 << 16;

/// The mean difference of two pictures' red.
fn difference(one: &Shot, other: &Shot) -> f32 {
    let sum: f32 = one.rgba.iter().zip(&other.rgba).map(|(a, b)| f32::from(a[0].abs_diff(b[0]))).sum();
    sum / one.rgba.len() as f32
}

#[test]
fn taa_follows_what_moves_and_an_exact_frame_owes_nothing_to_earlier_ones() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::rgb(0.1, 0.0, 0.0)), -1.0);
    let stripes: Vec<_> = (0..16).map(|at| [at % 2 * 255; 4]).collect();
    let stripes = rig.texture("stripes", 16, oriel_assets::TexelFormat::Rgba8Srgb, &stripes);
    let place = |x: f32| at(x, 0.0, 0.0) * Mat4::from_rotation_z(0.2) * scaled(2.0, 1.0, 1.0);
    let along = place(0.0).inverse().transform_vector3(Vec3::X);
    let model = rig.morphing(&unlit(Color::WHITE).with_value("baseColorMap", stripes), along);
    let slot = rig.spawn(model, place(0.0));
    rig.effect("Taa", TAA, &[]);
    let settled = rig.shoot();

    // It, the camera and its pose each move by the width of a stripe in each frame, so history that stayed put would be its inverse.
    for mover in 0..3 {
        let frames = (0..=12).rev().map(|left| {
            let x = left as f32 * 0.125;
            match mover {
                0 => rig.place(slot, place(x)),
                1 => rig.views[0].position.x = x,
                _ => rig.changes.morph = Some((slot, x)),
            }
            rig.play()
        });
        let apart = difference(&frames.collect::<Vec<_>>()[12], &settled);
        assert!(apart < 6.0, "{mover}: {apart} from the settled picture");
    }
    assert!(rig.shoot() == settled);
}

#[test]
fn exposure_adapts_by_the_worlds_time_and_within_its_limits() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::rgb(0.5, 0.5, 0.5)), 0.0);
    rig.effect("AutoExposure", 0, &[0.0, -30.0, 30.0, 0.5, 2.0]);
    let stops = |shot: Shot| oriel_core::math::log2(Color::hex(shot.color(0.0, 0.0)[2].into()).b / 0.18);
    assert!(stops(rig.play()).abs() < 0.1);

    rig.put("material 0", &unlit(Color::rgb(2.0, 2.0, 2.0)));
    assert!((stops(rig.play()) - 2.0).abs() < 0.1, "no time has passed");
    rig.time += 0.5;
    assert!((stops(rig.play()) - 2.0 / std::f32::consts::E).abs() < 0.1);
    assert!(stops(rig.shoot()).abs() < 0.1, "an exact frame is settled");

    // The camera's own is -0.26.
    rig.effect("AutoExposure", 0, &[0.0, -30.0, 1.74, 0.5, 2.0]);
    assert_near(rig.shoot().light(0.0, 0.0), [0.5; 3], 0.01);
}
