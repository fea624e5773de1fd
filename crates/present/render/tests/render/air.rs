//! Fog against Beer's law, and the physical sky.

use std::f32::consts::{FRAC_PI_2, PI};

use oriel_assets::{AlphaMode, BuiltinMesh, TexelFormat, Texture, TextureShape};
use oriel_core::{
    Color,
    math::{Quat, Vec2, Vec3, vec3},
};
use oriel_frame::{
    air::{ATMOSPHERE, Atmosphere},
    channels::{Environment, Lens, Opening, PointLightRow, View},
    lights::{Shadowed, Source},
};

use crate::{
    programs::{root, showing},
    rig::*,
};

/// Black fog that glows blue.
fn fog(rig: &mut Rig, density: f32, falloff: f32, start: f32) {
    rig.effect("Fog", 0, &[0.0, 0.0, 0.0, density, 0.0, 0.0, 1.0, falloff, 0.0, start, 0.0, 1.0]);
}

/// White fog that scatters evenly, with its texture over the square that the rig sees.
fn mist(density: f32) -> Vec<f32> {
    [[8.0, density, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0], [0.0; 4], [2.0, 2.0, 100.0, 0.0], [0.0; 4]].concat()
}

#[test]
fn fog_follows_beers_law_along_each_ray_however_it_thins_with_height() {
    let mut rig = Rig::new();
    rig.views[0].lens = Lens::Perspective(FRAC_PI_2);
    let wall = rig.model(BuiltinMesh::Quad, &unlit(RED));
    rig.spawn(wall, scaled(20.0, 20.0, 1.0));
    for (density, falloff, start) in [(0.2, 0.0, 0.0), (0.1, 0.5, 0.0), (0.3, 0.25, 2.0)] {
        fog(&mut rig, density, falloff, start);
        for (x, y, light) in rig.shoot().pixels() {
            let ray = vec3(x, y, -1.0) * 5.0;
            let (span, up) = (ray.length() - start, ray.normalize().y);
            let steps = (0..500).map(|step| (-falloff * up * (start + span * (step as f32 + 0.5) / 500.0)).exp());
            let clear = (-density * span * steps.sum::<f32>() / 500.0).exp();
            assert_near(light, [clear, 0.0, 1.0 - clear], 0.002);
        }
    }
}

#[test]
fn the_fog_of_a_view_through_a_portal_starts_at_its_opening() {
    let mut rig = Rig::new();
    let opening = Some(Opening { shift: Vec2::X * 0.25, aspect: 1.0, flipped: false });
    rig.views[0] = View { lens: Lens::Perspective(FRAC_PI_2), near: 3.0, opening, ..rig.views[0] };
    let wall = rig.model(BuiltinMesh::Quad, &unlit(RED));
    rig.spawn(wall, scaled(20.0, 20.0, 1.0));
    let check = |rig: &mut Rig, start: f32| {
        // The outermost pixels are past the middles of the volume's cells.
        for (x, y, light) in rig.shoot().pixels().filter(|(x, y, _)| x.abs().max(y.abs()) < 0.85) {
            let slant = vec3(x + 0.25, y, 1.0).length();
            let clear = (-0.2 * (5.0 * slant - start.max(3.0 * slant))).exp();
            assert!((light.x - clear).abs() < 0.01, "{light} at {x}, {y}, in place of {clear}");
        }
    };
    for start in [0.0, 4.0] {
        fog(&mut rig, 0.2, 0.0, start);
        check(&mut rig, start);
    }
    rig.effects.clear();
    rig.effect("VolumetricFog", 0, &mist(0.2));
    check(&mut rig, 0.0);
}

#[test]
fn fog_is_at_each_blended_surfaces_own_depth_and_only_dims_what_adds_light() {
    let mut rig = Rig::new();
    fog(&mut rig, 0.1, 0.0, 0.0);
    let clear = |distance: f32| (-0.1 * distance).exp();
    assert_near(rig.shoot().light(0.0, 0.0), [0.0, 0.0, 1.0 - clear(100.0)], 0.002);

    rig.wall(&unlit(RED), -5.0);
    let pane = rig.wall(&unlit(GREEN.with_alpha(0.5)).with_alpha_mode(AlphaMode::Blend), 0.0);
    let (far, near) = (clear(10.0), clear(5.0));
    assert_near(rig.shoot().light(0.0, 0.0), vec3(far, near, 2.0 - far - near) / 2.0, 0.003);

    rig.despawn(pane);
    rig.wall(&unlit(GREEN).with_alpha_mode(AlphaMode::Add), 0.0);
    assert_near(rig.shoot().light(0.0, 0.0), [far, near, 1.0 - far], 0.003);
}

#[test]
fn volumetric_fog_follows_beers_law_scatters_the_sun_and_takes_its_density_from_a_texture() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.suns = vec![sun(Vec3::NEG_Y)];
    // Even scattering spreads the sun's pi lux over four pi steradians.
    let expected = |density: f32| Vec3::X * (-5.0 * density).exp() + (1.0 - (-5.0 * density).exp()) * PI / (4.0 * PI);
    rig.effect("VolumetricFog", 0, &mist(0.2));
    rig.shoot().pixels().for_each(|(_, _, light)| assert_near(light, expected(0.2), 0.005));

    let texels = [[0, 0, 0, 255], [0, 0, 0, 255], [128, 0, 0, 255], [128, 0, 0, 255]].repeat(2).concat();
    let halves = Texture::new(4, 1, texels).with_format(TexelFormat::Rgba8).with_shape(TextureShape::Volume(2));
    let halves = rig.put("halves", &halves);
    rig.effect("VolumetricFog", 0, &mist(0.2)).setting.asset = halves;
    let shot = rig.shoot();
    assert_near(shot.light(-0.5, 0.0), expected(0.0), 0.02);
    assert_near(shot.light(0.5, 0.0), expected(0.1), 0.02);
}

#[test]
fn volumetric_fog_is_dark_in_a_shadow_and_bright_around_a_lamp() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::BLACK), 0.0);
    let roof = rig.model(BuiltinMesh::Cube, &chalk());
    rig.spawn(roof, at(-2.0, 2.0, 2.5) * scaled(4.0, 0.1, 8.0));
    rig.suns = vec![sun(Vec3::NEG_Y)];
    let light = Source::Sun(0);
    rig.shadows = vec![Shadowed { light, maps: 1, side: 512, distance: 10.0, softness: 1.0, bias: 1.0, contact: 0.0 }];
    rig.effect("VolumetricFog", 0, &mist(0.2));
    let shot = rig.shoot();
    assert_near(shot.light(-0.6, 0.0), Vec3::ZERO, 0.002);
    assert_near(shot.light(0.6, 0.0), Vec3::splat((1.0 - (-1.0_f32).exp()) / 4.0), 0.005);

    let position = vec3(-0.6, 1.5, 2.5);
    rig.changes.point_lights.push(PointLightRow { slot: 0, position, range: 100.0, intensity: [10.0; 3] });
    let scattered = |depth: f32| 0.2 * (-0.2 * depth).exp() * 10.0 / (2.25 + (depth - 2.5).powi(2)) / (4.0 * PI);
    let expected: f32 = (0..100).map(|step| scattered((step as f32 + 0.5) * 0.05) * 0.05).sum();
    assert_near(rig.shoot().light(-0.6, 0.0), Vec3::splat(expected), expected * 0.08);
}

#[test]
fn fog_counts_once_through_glass_and_covers_a_games_own_shader_under_msaa() {
    let mut rig = Rig::new();
    fog(&mut rig, 0.1, 0.0, 0.0);
    rig.effect("Msaa", 0, &[]);
    rig.wall(&root(&[], &showing("vec3f(1.0, 0.0, 0.0)")), -5.0);
    let expected = [(-1.0_f32).exp(), 0.0, 1.0 - (-1.0_f32).exp()];
    assert_near(rig.shoot().light(0.0, 0.0), expected, 0.003);
    rig.wall(&chalk().with_roughness(0.0).with_value("transmission", 1.0).with_value("ior", 1.0), 0.0);
    assert_near(rig.shoot().light(0.0, 0.0), expected, 0.005);
}

#[test]
fn the_sky_is_blue_by_day_red_at_sunset_and_dark_at_night_and_lights_surfaces_so() {
    let mut rig = Rig::new();
    rig.environment = gradient([Color::BLACK; 3]).map(|environment| Environment { sky: true, ..environment });
    (rig.views[0].lens, rig.views[0].rotation) = (Lens::Perspective(FRAC_PI_2), Quat::from_rotation_x(PI / 4.0));
    let patch = rig.model(BuiltinMesh::Quad, &chalk());
    rig.spawn(patch, at(-1.5, 1.5, 3.0) * scaled(0.5, 0.5, 0.5));
    rig.draw();
    let mut built = Vec::new();
    let [noon, sunset, night] = [1.2_f32, 0.02, -0.5].map(|height| {
        let (to_sun, illuminance) = (vec3(0.0, height.sin(), -height.cos()), Vec3::splat(100.0));
        let air = Atmosphere { to_sun, haze: 1.0, illuminance, ground: Color::BLACK, night: Vec3::ZERO };
        built.push(rig.tell(|frame| frame.value(ATMOSPHERE, &Some(air))).pipelines.len());
        let shot = rig.shoot();
        (shot.light(0.9, 0.5), shot.light(0.0, -0.9), shot.light(-0.6, -0.14), air.transmittance(to_sun))
    });
    assert_eq!(built[1..], [0, 0], "a day builds no pipeline");
    // A real clear sky has from 2 to 8 candela per square metre for each 100 lux of sun.
    assert!((2.0..8.0).contains(&noon.0.y) && noon.0.z > 2.0 * noon.0.x && noon.1.x > noon.0.x, "{noon:?}");
    assert!(noon.2.z > 1.0 && noon.2.z > noon.2.x && noon.3.min_element() > 0.7, "{noon:?}");
    assert!(
        sunset.1.x > 2.0 * sunset.1.z && sunset.3.x > 10.0 * sunset.3.z && sunset.2.z < noon.2.z / 2.0,
        "{sunset:?}"
    );
    assert!((night.0 + night.1 + night.2).max_element() < 0.001 && night.3 == Vec3::ZERO, "{night:?}");
}
