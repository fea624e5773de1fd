//! Which level of detail is drawn.

use oriel_assets::{AlphaMode, BuiltinMesh, Influences, Material, Mesh};
use oriel_core::{
    Guid, Handle,
    math::{Affine3A, Vec3, Vec4},
};
use oriel_frame::{
    Readback,
    channels::{Lens, Outlined},
    lights::{Shadowed, Source},
    sight::{Layer, SURVEY, Samples, Survey},
};

use crate::rig::*;

/// A square whose levels are red, green and blue, and each a little to the right of the last. The green one is for
/// under half of the picture's height, and the blue one for under a quarter.
fn ladder(rig: &mut Rig, alter: impl Fn(&mut Mesh, &mut Material)) -> u32 {
    let [red, green, blue] = [(RED, 0.0), (GREEN, 0.2), (BLUE, 0.4)].map(|(color, x)| {
        let (mut mesh, mut material) = (BuiltinMesh::Quad.mesh(), unlit(color));
        alter(&mut mesh, &mut material);
        mesh.parts[0].positions.iter_mut().for_each(|position| position.x += x);
        mesh.parts[0].material = Handle::new(rig.put(&format!("color {x}"), &material));
        mesh
    });
    let [green, blue] = [rig.put("green", &green), rig.put("blue", &blue)].map(Handle::new);
    let mesh = rig.put("red", &red.with_lod(green, 0.5).with_lod(blue, 0.25).with_hysteresis(0.1));
    rig.model_of(mesh, Guid::NONE)
}

/// Puts the eye where the sphere round a unit square has this coverage.
fn cover(rig: &mut Rig, coverage: f32) {
    (rig.views[0].lens, rig.views[0].position) = (Lens::Perspective(2.0 * 0.5_f32.atan()), Vec3::Z * 1.414 / coverage);
}

/// The initial of each colour that shows.
fn colors(shot: &Shot) -> String {
    let shows = |channel: usize| shot.rgba.iter().any(|pixel| pixel[channel] > 128);
    "rgb".chars().enumerate().filter(|&(channel, _)| shows(channel)).map(|it| it.1).collect()
}

#[test]
fn each_instance_is_drawn_once_at_the_level_of_its_coverage() {
    for mode in [AlphaMode::Opaque, AlphaMode::Blend] {
        let mut rig = Rig::new();
        let model = ladder(&mut rig, |_, material| *material = material.clone().with_alpha_mode(mode));
        let slot = rig.spawn(model, at(0.0, 0.0, 0.0));
        for (coverage, bias, wanted) in
            [(0.52, 1.0, "r"), (0.48, 1.0, "g"), (0.24, 1.0, "b"), (0.26, 1.0, "g"), (0.9, 2.0, "g"), (0.1, 0.0, "r")]
        {
            cover(&mut rig, coverage);
            rig.views[0].lod_bias = bias;
            assert_eq!((colors(&rig.shoot()).as_str(), rig.shaded()), (wanted, 1), "{mode:?} at {coverage}");
        }
        // Scale counts, mirrored or not, and under a flat lens distance does not.
        (rig.views[0].lens, rig.views[0].lod_bias) = (Lens::Orthographic(2.0), 1.0);
        rig.place(slot, at(0.0, 0.5, -50.0));
        rig.spawn(model, at(-0.5, -0.5, 0.0) * scaled(-0.5, 0.5, 0.5));
        rig.spawn(model, at(0.5, -0.5, 0.0) * scaled(0.25, 0.25, 0.25));
        assert_eq!((colors(&rig.shoot()).as_str(), rig.shaded()), ("rgb", 3));
    }
}

#[test]
fn in_play_a_level_holds_within_its_band_and_a_shot_has_no_memory() {
    let mut rig = Rig::new();
    let model = ladder(&mut rig, |_, _| {});
    rig.spawn(model, at(0.0, 0.0, 0.0));
    let seen = [0.6, 0.46, 0.44, 0.54, 0.56, 0.1, 0.27, 0.28, 0.54].map(|coverage| {
        cover(&mut rig, coverage);
        colors(&rig.play())
    });
    assert_eq!(seen.concat(), "rrggrbbgg");
    let made = rig.renderer.census().counts().created;
    cover(&mut rig, 0.1);
    rig.header.exact = false;
    assert_eq!((rig.draw().stats.instance_bytes, rig.renderer.census().counts().created), (0, made));
    rig.header.exact = true;
    cover(&mut rig, 0.26);
    assert_eq!(colors(&rig.shoot()), "g");
}

#[test]
fn a_survey_and_an_outline_have_the_level_that_the_picture_has() {
    let mut rig = Rig::new();
    let model = ladder(&mut rig, |_, _| {});
    let slot = rig.spawn(model, at(0.0, 0.0, 0.0));
    rig.header.size = [64, 64];
    cover(&mut rig, 0.48);
    let shown = Vec::from_iter(rig.shoot().light.iter().map(|pixel| pixel[1] > 0.5));
    rig.tell(|frame| frame.value(SURVEY, &Survey { layers: vec![Layer::Shown], subject: vec![slot] }));
    let bytes = pollster::block_on(rig.renderer.read_back(Readback::Layer(Layer::Shown))).unwrap();
    let samples = Samples::read(&bytes).unwrap();
    assert!(samples.pixels.iter().map(|sample| sample.slot() == Some(slot)).eq(shown.iter().copied()));
    assert_eq!(samples.subject_parts, 1);

    rig.effect("Outline", 0, &[]);
    rig.outlines.push(Outlined { slots: vec![slot], color: RED, width: 2.0, through: true });
    let (shot, row) = (rig.shoot(), 32 * 64..33 * 64);
    let (first, last) = (row.clone().find(|&at| shown[at]).unwrap(), row.rev().find(|&at| shown[at]).unwrap());
    assert_eq!([first - 1, last + 1].map(|at| shot.rgba[at][0]), [255; 2]);
}

#[test]
fn every_level_of_a_skinned_mesh_takes_its_pose() {
    let mut rig = Rig::new();
    let model = ladder(&mut rig, |mesh, _| {
        let mut bound = Influences::default();
        (bound.joints, bound.weights) = (vec![[0; 4]; 4], vec![Vec4::X; 4]);
        mesh.parts[0].influences.push(bound);
    });
    let slot = rig.spawn(model, at(0.0, 0.0, 0.0) * scaled(0.5, 0.5, 0.5));
    rig.changes.pose = Some((slot, Affine3A::from_translation(Vec3::Y)));
    for (bias, light) in [(0.5, Vec3::X), (1.0, Vec3::Y), (2.0, Vec3::Z)] {
        rig.views[0].lod_bias = bias;
        let shot = rig.shoot();
        assert_eq!([shot.light(0.1, 0.5), shot.light(0.1, 0.0)], [light, Vec3::ZERO]);
    }
}

#[test]
fn a_shadow_map_has_the_level_that_its_texels_can_show() {
    let mut rig = Rig::new();
    rig.header.size = [128, 128];
    rig.wall(&chalk(), 0.0);
    let model = ladder(&mut rig, |_, _| {});
    // Behind the eye, and the light comes from there.
    rig.spawn(model, at(0.0, 0.0, 6.0) * scaled(0.8, 0.8, 0.8));
    rig.suns = vec![sun(Vec3::NEG_Z)];
    let sun =
        Shadowed { light: Source::Sun(0), maps: 1, side: 0, distance: 6.0, softness: 0.0, bias: 1.0, contact: 0.0 };
    // The map is 7.6 m wide, and the caster's sphere 1.13 m.
    for (side, bias, middle) in [(2048, 1.0, 0.0), (1024, 1.0, 0.16), (512, 1.0, 0.32), (512, 0.0, 0.0)] {
        (rig.shadows, rig.views[0].lod_bias) = (vec![Shadowed { side, ..sun }], bias);
        let dark = Vec::from_iter(rig.shoot().pixels().filter(|pixel| pixel.2.x < 0.5).map(|pixel| pixel.0));
        let found = dark.iter().sum::<f32>() / dark.len() as f32;
        assert!((found - middle).abs() < 0.02 && (2400..2900).contains(&dark.len()), "{found} at {side}");
    }
}
