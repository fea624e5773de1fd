//! The standard material's layers, against glTF and against the conservation of energy.

use std::f32::consts::{FRAC_PI_2, PI};

use oriel_assets::{BuiltinMesh, Material, Sampler, TexelFormat, TextureSlot};
use oriel_core::{
    Color,
    math::{Quat, Vec3, vec3},
};
use oriel_frame::channels::Sun;

use crate::rig::*;

fn black() -> Material {
    Material::default().with_base_color(Color::BLACK).with_roughness(0.0)
}

/// A ball in even white light, which is also the background.
fn furnace() -> Rig {
    let mut rig = Rig::new();
    rig.environment = gradient([Color::WHITE; 3]);
    rig.environment.as_mut().unwrap().sky = true;
    let ball = rig.model(BuiltinMesh::Sphere, &chalk());
    rig.spawn(ball, scaled(2.0, 2.0, 2.0));
    rig
}

#[test]
fn white_layers_vanish_in_a_white_furnace() {
    let mut rig = furnace();
    let all = chalk().with_ior(1.8).with_specular(0.7).with_clearcoat(1.0).with_sheen_color(Color::WHITE);
    let all = all.with_anisotropy(0.8).with_transmission(0.5).with_thickness(0.3);
    for (roughness, metallic) in [(0.0, 0.0), (0.4, 0.5), (1.0, 1.0)] {
        let rough =
            all.clone().with_value("clearcoatRoughness", roughness).with_value("sheenRoughness", 1.0 - roughness);
        rig.put("material 0", &rough.with_roughness(roughness).with_metallic(metallic));
        rig.shoot().pixels().for_each(|(.., light)| assert_near(light, Vec3::ONE, 0.01));
    }
}

#[test]
fn layers_reflect_as_much_of_suns_as_of_even_light() {
    let (mut rig, dark) = (Rig::new(), black().with_roughness(0.7));
    rig.wall(&dark, 0.0);
    let layered = dark.with_clearcoat(1.0).with_value("clearcoatRoughness", 0.9).with_sheen_color(RED);
    rig.put("material 0", &layered.with_value("sheenRoughness", 0.8));
    let ring = |ring: u8| {
        let cosine = (f32::from(ring) + 0.5) / 8.0;
        Sun { direction: -vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine), illuminance: [2.0 * PI / 8.0; 3] }
    };
    rig.suns = (0..8).map(ring).collect();
    let direct = rig.shoot().light(0.0, 0.0);
    (rig.suns, rig.environment) = (Vec::new(), gradient([Color::WHITE; 3]));
    assert!(direct.x > direct.y + 0.05, "{direct}");
    assert_near(rig.shoot().light(0.0, 0.0), direct, 0.01);
}

#[test]
fn reflectance_follows_ior_specular_coat_and_their_maps() {
    let mut rig = furnace();
    rig.header.size = [33, 33];
    let half = rig.texture("half", 1, TexelFormat::Rgba8, &[[128, 255, 0, 128]]);
    let base = black().with_ior(1.5).with_specular(1.0).with_clearcoat(0.0);
    let mapped = base.clone().with_value("specularMap", half).with_value("specularColorMap", half);
    let cases = [
        (base.clone().with_ior(3.0), Vec3::splat(0.25)),
        (base.clone().with_specular(0.5).with_value("specularColor", vec3(4.0, 1.0, 0.0)), vec3(0.08, 0.02, 0.0)),
        (base.with_ior(3.0).with_clearcoat(1.0), Vec3::splat(0.04 + 0.96 * 0.25)),
        (mapped.with_clearcoat(1.0).with_value("clearcoatMap", half), vec3(0.01, 0.02, 0.0) * 0.98 + 0.02),
    ];
    for (material, expected) in cases {
        rig.put("material 0", &material);
        assert_near(rig.shoot().light(0.0, 0.0), expected, 0.002);
    }
}

#[test]
fn a_volume_absorbs_by_beers_law_at_its_instances_scale_and_bends_what_is_behind() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::WHITE), -3.0);
    let glass = chalk().with_roughness(0.0).with_transmission(1.0).with_thickness(0.5);
    let tinted =
        glass.clone().with_value("attenuationColor", vec3(1.0, 0.5, 0.1)).with_value("attenuationDistance", 0.5);
    let pane = rig.wall(&tinted, 0.0);
    assert_near(rig.shoot().light(0.0, 0.0), vec3(1.0, 0.25, 0.01) * 0.96, 0.005);

    // At 45 degrees, a metre of glass shifts a ray by sin(45 - 28.1 degrees).
    rig.header.size = [200, 8];
    rig.views[0].lens = oriel_frame::channels::Lens::Orthographic(0.08);
    let stripe = rig.model(BuiltinMesh::Quad, &unlit(RED));
    rig.spawn(stripe, at(0.0, 0.0, -2.0) * scaled(0.04, 1.0, 1.0));
    rig.put("material 1", &glass);
    rig.place(pane, oriel_core::math::Mat4::from_rotation_y(PI / 4.0) * scaled(2.0, 2.0, 2.0));
    let seen = rig.shoot().pixels().min_by(|a, b| a.2.y.total_cmp(&b.2.y)).unwrap().0;
    assert!((seen - 0.29).abs() < 0.025, "{seen}");
}

#[test]
fn a_quarter_wave_film_cancels_the_reflection_that_a_half_wave_one_leaves() {
    let mut rig = furnace();
    rig.header.size = [33, 33];
    let film = black().with_ior(2.25).with_iridescence(1.0).with_value("iridescenceIor", 1.5);
    let [quarter, half] = [4.0, 2.0].map(|part| {
        rig.put("material 0", &film.clone().with_value("iridescenceMaxNanometres", 550.0 / 1.5 / part));
        rig.shoot().light(0.0, 0.0)
    });
    assert!(quarter.y < 0.005 && quarter.z > quarter.y, "{quarter}");
    assert!((half.y - 0.148).abs() < 0.015 && half.z < half.y - 0.01, "{half}");
}

#[test]
fn anisotropy_spreads_a_highlight_along_its_rotated_tangent() {
    let mut rig = Rig::new();
    let brushed = chalk().with_metallic(1.0).with_roughness(0.2).with_anisotropy(0.8);
    rig.wall(&brushed, 0.0);
    let mut from = |rotation: f32, turn: Quat| {
        rig.put("material 0", &brushed.clone().with_value("anisotropyRotation", rotation));
        rig.suns = vec![sun(turn * Vec3::NEG_Z)];
        rig.shoot().light(0.0, 0.0).x
    };
    let (beside, above) = (Quat::from_rotation_y(0.6), Quat::from_rotation_x(0.6));
    let along = from(0.0, beside);
    assert!(along > 100.0 * from(0.0, above) && (from(FRAC_PI_2, above) / along - 1.0).abs() < 0.01);
}

#[test]
fn a_steep_normal_map_never_mirrors_what_is_behind_its_surface() {
    let mut rig = Rig::new();
    // Seen from above, with a red sky and a blue ground.
    rig.environment = gradient([RED, Color::BLACK, BLUE]);
    (rig.views[0].position, rig.views[0].rotation) = (Vec3::Y * 5.0, Quat::from_rotation_x(-FRAC_PI_2));
    let steep = rig.texture("steep", 1, TexelFormat::Rgba8, &[[250, 128, 160, 255]]);
    let floor =
        rig.model(BuiltinMesh::Quad, &chalk().with_metallic(1.0).with_roughness(0.0).with_value("normalMap", steep));
    rig.spawn(floor, oriel_core::math::Mat4::from_rotation_x(-FRAC_PI_2));
    let seen = rig.shoot().light(0.0, 0.0);
    assert!(seen.x > 0.01 && seen.z < seen.x, "{seen}");
}

#[test]
fn all_seventeen_maps_fit_a_draw_unless_they_differ_in_more_than_eight_ways() {
    let mut rig = furnace();
    let texture = rig.texture("white", 1, TexelFormat::Rgba8, &[[255; 4]]);
    let layered = chalk().with_specular(1.0).with_clearcoat(1.0).with_sheen_color(RED).with_transmission(0.1);
    let layered = layered.with_thickness(1.0).with_iridescence(1.0).with_anisotropy(0.5);
    let declaration = oriel_assets::material::Declaration::layered();
    for (kinds, errors) in [(1, &[][..]), (9, &["limit-exceeded"])] {
        let material = (0..).zip(declaration.textures()).fold(layered.clone(), |material, (nth, (index, _))| {
            let mut sampler = Sampler::default();
            sampler.anisotropy = 1 + nth % kinds;
            material.with_value(&declaration.parameters[index].name, TextureSlot::new(texture).with_sampler(sampler))
        });
        rig.put("material 0", &material);
        assert_eq!(codes(&rig.try_draw()), errors);
        assert!(rig.kept().pixels().all(|(.., light)| light.is_finite()));
    }
}

#[test]
fn part_of_a_layer_is_refused_by_name() {
    let standard = oriel_assets::material::Resolved::standard();
    for (part, needs) in [("clearcoatRoughness", "clearcoat"), ("thickness", "transmission")] {
        let error = standard.strict_child(&chalk().with_ior(1.4).with_value(part, 0.5)).unwrap_err();
        assert_eq!((error.code.as_str(), error.detail["needs"].as_str()), ("material-layer-incomplete", Some(needs)));
    }
}

#[test]
fn a_small_balls_highlight_does_not_sparkle_as_it_moves() {
    let mut rig = Rig::new();
    let ball = rig.model(BuiltinMesh::Sphere, &chalk().with_metallic(1.0).with_roughness(0.05));
    let slot = rig.spawn(ball, at(0.0, 0.0, 0.0));
    rig.suns = vec![sun(Vec3::NEG_Z)];
    let sums = [0.0, 0.25, 0.5].map(|pixels| {
        rig.place(slot, at(pixels / 16.0, 1.0 / 32.0, 0.0));
        rig.shoot().pixels().map(|(.., light)| light.x).sum::<f32>()
    });
    // Without the widening, one is a million times another.
    assert!(sums.iter().all(|sum| (0.1..10.0).contains(&(sum / sums[1]))), "{sums:?}");
}
