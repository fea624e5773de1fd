//! What cameras do to their pictures, checked against what each is meant to compute.

use oriel_assets::{BuiltinMesh, TexelFormat, Texture, TextureShape};
use oriel_core::{
    Color,
    math::{Mat4, Vec2, Vec3, vec2, vec3},
};
use oriel_frame::channels::{Lens, Outlined, Tonemap};

use crate::rig::*;

fn grey(level: f32) -> Color {
    Color::rgb(level, level, level)
}

/// A square of this side and colour.
fn square(rig: &mut Rig, color: Color, place: Mat4, side: f32) -> u32 {
    let model = rig.model(BuiltinMesh::Quad, &unlit(color));
    rig.spawn(model, place * scaled(side, side, side))
}

fn total(shot: &Shot) -> f32 {
    shot.pixels().map(|(.., light)| light.x).sum()
}

fn skipped(rig: &mut Rig) -> Vec<(String, bool)> {
    rig.draw().effects.unwrap().into_iter().map(|it| (it.name, it.skipped.is_some())).collect()
}

#[test]
fn agx_keeps_middle_grey_and_pales_a_bright_colour() {
    let mut rig = Rig::new();
    square(&mut rig, grey(0.18), at(-0.5, 0.0, 0.0), 1.0);
    square(&mut rig, Color::rgb(0.0, 0.0, 30.0), at(0.5, 0.0, 0.0), 1.0);
    rig.views[0].tonemap = Tonemap::Agx;
    let shot = rig.shoot();
    assert_color(shot.color(-0.5, 0.0), [128, 128, 128, 255]);
    assert!(matches!(shot.color(0.5, 0.0), [150..240, 150..240, 245..=255, 255]), "{:?}", shot.color(0.5, 0.0));
}

#[test]
fn each_kind_of_anti_aliasing_brings_an_edge_nearer_its_true_coverage() {
    let mut rig = Rig::new();
    let turn = Mat4::from_rotation_z(0.2);
    square(&mut rig, Color::WHITE, turn * at(0.0, -4.0, 0.0), 8.0);
    rig.views[0].background = Color::TRANSPARENT;
    let error = |shot: Shot| {
        let errors = shot.pixels().zip(&shot.rgba).map(|((x, y, _), rgba)| {
            let below = -turn.inverse().transform_point3(vec3(x, y, 0.0)).y * 16.0;
            ((below + 0.5).clamp(0.0, 1.0) - f32::from(rgba[3]) / 255.0).abs()
        });
        errors.sum::<f32>()
    };
    let plain = error(rig.shoot());
    for (name, variant, most) in [("Fxaa", 0, 0.7), ("Msaa", 0, 0.4), ("Taa", 32 | 64 << 16, 0.2)] {
        rig.effects.clear();
        rig.effect(name, variant, &[]);
        let left = error(rig.shoot()) / plain;
        assert!(left < most, "{name} leaves {left} of the error");
    }
}

#[test]
fn bloom_spreads_light_and_adds_none() {
    let mut rig = Rig::new();
    rig.header.size = [64, 64];
    square(&mut rig, grey(50.0), at(0.0, 0.0, 0.0), 0.125);
    let plain = rig.shoot();
    rig.effect("Bloom", 0, &[0.25, 0.6, 0.0]);
    let shot = rig.shoot();
    assert!(
        plain.light(0.2, 0.0).x == 0.0
            && shot.light(0.2, 0.0).x > shot.light(0.5, 0.0).x
            && shot.light(0.5, 0.0).x > 0.0
    );
    assert!((total(&shot) / total(&plain) - 1.0).abs() < 0.01, "{} of {}", total(&shot), total(&plain));

    let before = rig.renderer.census().counts().created;
    rig.effect("Bloom", 0, &[0.25, 0.6, 60.0]);
    assert!(rig.shoot() == plain, "nothing is above the threshold");
    assert_eq!(rig.renderer.census().counts().created, before, "a change of numbers makes nothing");
}

#[test]
fn depth_of_field_blurs_by_the_thin_lens_and_spares_what_is_in_focus() {
    let mut rig = Rig::new();
    rig.header.size = [64, 64];
    rig.wall(&unlit(Color::BLACK), -0.01);
    square(&mut rig, Color::WHITE, at(-4.0, 0.0, 0.0), 8.0);
    rig.effect("DepthOfField", 0, &[5.0, 0.2, 0.1]);
    assert_eq!(skipped(&mut rig), [("DepthOfField".into(), true)]);

    // A 100 mm lens.
    rig.views[0].lens = Lens::Perspective(2.0 * oriel_core::math::atan(0.12));
    let blurred = |shot: Shot| {
        shot.pixels().filter(|(_, y, light)| y.abs() < 0.02 && (0.02..0.98).contains(&light.x)).count() / 2
    };
    assert_eq!(blurred(rig.shoot()), 0);
    // Its disc is f² / (N (s - f)) × (1 - s / d) across, on a film of 24 mm and 64 pixels.
    rig.effect("DepthOfField", 0, &[2.5, 0.7, 0.1]);
    let across = 0.01 / (0.7 * 2.4) * 0.5 / 0.024 * 64.0;
    let found = blurred(rig.shoot()) as f32;
    assert!((found - across).abs() <= 2.0, "{found} pixels, not {across}");
}

#[test]
fn a_pipeline_orders_effects_and_the_report_says_what_it_left_out() {
    let mut rig = Rig::new();
    rig.wall(&unlit(grey(2.0)), 0.0);
    rig.effect("AutoExposure", 0, &[0.0, -30.0, 30.0, 1.0, 1.0]);
    rig.effect("Vignette", 0, &[0.75, 0.0]);
    assert_eq!(skipped(&mut rig), [("AutoExposure".into(), false), ("Vignette".into(), false)]);
    let shot = rig.kept();
    assert_near(shot.light(0.0, 0.0), [0.18; 3], 0.01);
    assert_near(shot.light(0.99, 0.99), [0.045; 3], 0.003);

    rig.effects[0].rank = Some(1);
    assert!(rig.shoot().light(0.0, 0.0).x > 0.22, "the meter now sees the dark corners");
    rig.effects[0].rank = None;
    assert_eq!(skipped(&mut rig), [("AutoExposure".into(), true), ("Vignette".into(), false)]);
    assert_near(rig.kept().light(0.0, 0.0), [2.0; 3], 0.02);
    assert_eq!(rig.draw().effects, None);
}

#[test]
fn a_table_regrades_colours_whether_it_is_a_volume_or_a_strip() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::srgb(0.2, 0.4, 0.8)), 0.0);
    // Each turns red, green and blue into green, blue and red.
    let turned = |[r, g, b]: [u8; 3]| [g * 255, b * 255, r * 255, 255];
    let volume = (0..8).flat_map(|at| turned([at & 1, at >> 1 & 1, at >> 2]));
    let strip = (0..8).flat_map(|at| turned([at & 1, at >> 2, at >> 1 & 1]));
    let volume = Texture::new(2, 2, Vec::from_iter(volume)).with_shape(TextureShape::Volume(2));
    for (name, table) in [("volume", volume), ("strip", Texture::new(4, 2, Vec::from_iter(strip)))] {
        let table = rig.put(name, &table.with_format(TexelFormat::Rgba8));
        rig.effect("ColorGrading", 0, &[1.0; 3]).setting.asset = table;
        assert_color(rig.shoot().color(0.0, 0.0), [102, 204, 51, 255]);
    }
    let photo = rig.texture("photo", 2, TexelFormat::Rgba8Srgb, &[[0; 4]; 4]);
    rig.effect("ColorGrading", 0, &[1.0; 3]).setting.asset = photo.guid();
    assert_eq!(skipped(&mut rig), [("ColorGrading".into(), true)]);
}

#[test]
fn an_outline_goes_round_what_is_seen_or_through_what_hides_it() {
    let mut rig = Rig::new();
    let slot = square(&mut rig, RED, at(0.0, 0.0, 0.0), 1.0);
    square(&mut rig, BLUE, at(1.0, 0.0, 1.0), 2.0);
    rig.effect("Outline", 0, &[]);
    rig.outlines.push(Outlined { slots: Vec::new(), color: GREEN, width: 2.0, through: false });
    rig.draw();
    rig.outlines[0].slots.push(slot);
    assert_eq!(rig.draw().pipelines, [""; 0]);
    let row = |shot: Shot| {
        String::from_iter(shot.rgba[16 * 32..][4..28].iter().map(|it| match it {
            [255, 0, 0, _] => 'r',
            [0, 255, 0, _] => 'G',
            [0, 0, 255, _] => 'b',
            _ => '.',
        }))
    };
    assert_eq!(row(rig.kept()), "..GGrrrrrrrrGGbbbbbbbbbb");
    rig.outlines[0].through = true;
    assert_eq!(row(rig.shoot()), "..GGrrrrrrrrbbbbbbbbGGbb");
}

#[test]
fn an_outline_follows_a_pose() {
    let mut rig = Rig::new();
    let model = rig.morphing(&unlit(RED), Vec3::X * 0.25);
    let slot = rig.spawn(model, at(0.0, 0.0, 0.0));
    rig.effect("Outline", 0, &[]);
    rig.outlines.push(Outlined { slots: vec![slot], color: GREEN, width: 2.0, through: false });
    rig.changes.morph = Some((slot, 1.0));
    let shot = rig.shoot();
    assert_eq!([-0.55, -0.3, 0.55, 0.8].map(|x| shot.color(x, 0.0)[1]), [0, 255, 0, 255]);
}

#[test]
fn a_distorted_picture_shows_a_point_where_the_view_projects_it() {
    let (mut rig, point) = (Rig::new(), vec3(0.7, -0.4, 0.0));
    rig.header.size = [96, 64];
    square(&mut rig, Color::WHITE, Mat4::from_translation(point), 0.125);
    let plain = rig.views[0].project([96, 64], point).unwrap();
    for amount in [0.6, -0.25] {
        rig.views[0].distortion = amount;
        rig.effect("Distortion", 0, &[amount]);
        let shot = rig.shoot();
        let weighted = shot.pixels().zip(&shot.rgba).map(|((x, y, _), rgba)| vec3(x, y, 1.0) * f32::from(rgba[0]));
        let sum: Vec3 = weighted.sum();
        let found = (sum.truncate() / sum.z * vec2(0.5, -0.5) + 0.5) * vec2(96.0, 64.0);
        let projected = rig.views[0].project([96, 64], point).unwrap();
        assert!(found.distance(projected) < 0.6 && found.distance(plain) > 1.0, "{found}, not {projected}");
        let back: Vec2 = rig.views[0].unproject([96, 64], projected).unwrap();
        assert!(back.abs_diff_eq(vec2(0.7 / 1.5, -0.4), 1e-4));
    }
}

#[test]
fn display_p3_shows_the_same_colours_and_those_past_srgb_but_a_picture_stays_srgb() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.effect("DisplayP3", 0, &[]);
    assert_color(rig.play().color(0.0, 0.0), [234, 51, 35, 255]);
    assert_eq!(skipped(&mut rig), [("DisplayP3".into(), true)]);
    assert_eq!(rig.kept().color(0.0, 0.0), [255, 0, 0, 255]);
    rig.effect("ColorGrading", 0, &[1.0, 1.0, 1.3]);
    assert!(matches!(rig.play().color(0.0, 0.0), [250..=255, 0, 0, 255]));
    rig.effects.clear();
    assert_eq!(rig.play().color(0.0, 0.0), [255, 0, 0, 255]);
}
