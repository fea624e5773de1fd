//! Where shadows fall, and what keeping them costs.

use oriel_assets::{AlphaMode, BuiltinMesh, Influences, TexelFormat};
use oriel_core::{
    Color,
    math::{Affine3A, Mat4, Quat, Vec3, Vec4, vec3},
};
use oriel_frame::{
    channels::{Lens, PointLightRow},
    lights::{Form, Shadowed, Source},
};
use oriel_render::Features;

use crate::{lamps::*, rig::*};

fn shadows(light: Source, maps: u32) -> Shadowed {
    Shadowed { light, maps, side: 256, distance: 10.0, softness: 1.0, bias: 1.0, contact: 0.0 }
}

/// A wall, and a card of half a metre that is half a metre before it. The sun throws its shadow half a metre to the right.
fn stage() -> (Rig, u32) {
    let mut rig = Rig::with(Features { timestamps: true, ..Features::default() });
    rig.header.size = [64, 64];
    rig.wall(&chalk(), 0.0);
    let card = rig.model(BuiltinMesh::Quad, &chalk());
    let card = rig.spawn(card, card_at(0.0));
    (rig.suns, rig.shadows) = (vec![sun(vec3(1.0, 0.0, -1.0))], vec![shadows(Source::Sun(0), 4)]);
    (rig, card)
}

fn card_at(y: f32) -> Mat4 {
    at(0.0, y, 0.5) * scaled(0.5, 0.5, 0.5)
}

/// For each pixel, the share of its light that shadows leave.
fn openness(rig: &mut Rig) -> Vec<(f32, f32, f32)> {
    let (shadowed, asked) = (rig.shoot(), std::mem::take(&mut rig.shadows));
    let bare = rig.shoot();
    rig.shadows = asked;
    let pairs = shadowed.pixels().zip(bare.pixels()).filter(|(_, bare)| bare.2.x > 1e-3);
    pairs.map(|((x, y, light), bare)| (x, y, light.x / bare.2.x)).collect()
}

/// Away from edges, the wall is dark within this square and all else is wholly lit.
#[track_caller]
fn assert_shadow(rig: &mut Rig, [middle_x, middle_y]: [f32; 2], half: f32) {
    let mut dark = 0;
    for (x, y, open) in openness(rig) {
        let (inside, is_card) = (half - (x - middle_x).abs().max((y - middle_y).abs()), x.abs().max(y.abs()) < 0.25);
        if inside.abs() > 0.1 {
            assert!((open - f32::from(inside < 0.0 || is_card)).abs() < 0.01, "{open} at {x}, {y}");
            dark += u32::from(open < 0.5);
        }
    }
    assert_eq!(dark > 20, half > 0.0);
}

#[test]
fn every_kind_of_light_casts_where_its_rays_are_blocked() {
    let (mut rig, _) = stage();
    assert_shadow(&mut rig, [0.5, 0.0], 0.25);
    rig.suns.clear();
    let position = vec3(-0.5, -0.4, 1.0);
    rig.changes.point_lights.push(PointLightRow { slot: 0, position, range: 10.0, intensity: [1.0; 3] });
    rig.shadows = vec![shadows(Source::Local(0), 6)];
    assert_shadow(&mut rig, [0.5, 0.4], 0.5);
    for (form, maps) in [(cone(0.9, 1.0), 1), (Form::Area([0.2; 2]), 6)] {
        lamp(&mut rig, position, Quat::from_rotation_y(-0.4), 10.0, form);
        rig.shadows = vec![shadows(Source::Local(0), maps)];
        assert_shadow(&mut rig, [0.5, 0.4], 0.5);
    }
}

#[test]
fn a_mask_casts_what_it_draws_and_a_material_can_cast_nothing() {
    let (mut rig, _) = stage();
    let texture = rig.texture("half", 2, TexelFormat::Rgba8Srgb, &[[255; 4], [255, 255, 255, 0]]);
    rig.put("material 1", &chalk().with_alpha_mode(AlphaMode::Mask).with_value("baseColorMap", texture));
    let shot = rig.shoot();
    assert!(shot.light(0.37, 0.0).x < 0.01 && shot.light(0.63, 0.0).x > 0.6);
    rig.put("material 1", &chalk().with_shadow(false));
    assert_shadow(&mut rig, [0.0; 2], -1.0);
}

#[test]
fn glass_and_veils_cast_as_much_shadow_as_they_hold_light_back() {
    let (mut rig, _) = stage();
    let veil = chalk().with_alpha_mode(AlphaMode::Blend).with_base_color(Color::from([1.0, 1.0, 1.0, 0.25]));
    let glass = |share: f32| chalk().with_roughness(0.0).with_transmission(share);
    let frosted = glass(1.0).with_roughness(0.5);
    for (material, open) in [(glass(1.0), 1.0), (glass(0.52), 0.5), (glass(0.05), 0.0), (frosted, 0.0), (veil, 0.75)] {
        rig.put("material 1", &material);
        for (x, y, found) in openness(&mut rig).into_iter().filter(|it| (it.0 - 0.5).hypot(it.1) < 0.15) {
            assert!((found - open).abs() < 0.1, "{found} at {x}, {y}, in place of {open}");
        }
    }
}

#[test]
fn a_skinned_mesh_casts_its_pose_and_takes_its_shadow_with_it() {
    let (mut rig, card) = stage();
    rig.despawn(card);
    let (mut mesh, mut bound) = (BuiltinMesh::Quad.mesh(), Influences::default());
    (bound.joints, bound.weights) = (vec![[0; 4]; 4], vec![Vec4::X; 4]);
    mesh.parts[0].influences.push(bound);
    let [mesh, material] = [rig.put("skinned", &mesh), rig.put("skin", &chalk())];
    let model = rig.model_of(mesh, material);
    let [card, _far_away] = [0.0, 900.0].map(|y| rig.spawn(model, card_at(y)));
    let dark_at = |rig: &mut Rig| {
        let shot = rig.shoot();
        [-0.5, 0.0, 0.5].map(|y| shot.light(0.5, y).x < 0.01)
    };
    assert_eq!(dark_at(&mut rig), [false, true, false]);
    for (y, wanted) in [(1.0, [false, false, true]), (-1.0, [true, false, false])] {
        rig.changes.pose = Some((card, Affine3A::from_translation(Vec3::Y * y)));
        assert_eq!(dark_at(&mut rig), wanted);
    }
    rig.despawn(card);
    assert_eq!(dark_at(&mut rig), [false; 3]);
}

#[test]
fn softness_widens_an_edge() {
    let (mut rig, _) = stage();
    let [hard, soft] = [0.0, 6.0].map(|softness| {
        rig.shadows[0].softness = softness;
        openness(&mut rig).iter().filter(|pixel| (0.05..0.95).contains(&pixel.2)).count()
    });
    assert!(soft > 100 && soft > 3 * hard, "{hard} {soft}");
}

#[test]
fn cascades_reach_far_with_no_stripes_and_hold_still_as_the_eye_moves() {
    let (mut rig, _) = stage();
    let before = rig.shoot();
    // A whole number of pixels, and more than a cascade's step.
    rig.views[0].position.x += 0.5;
    let after = rig.shoot();
    before
        .pixels()
        .filter(|pixel| pixel.0 > -0.5)
        .for_each(|(x, y, light)| assert_near(after.light(x - 0.5, y), light, 0.01));

    let mut rig = Rig::new();
    (rig.header.size, rig.views[0].lens, rig.views[0].position) = ([64, 64], Lens::Perspective(1.0), Vec3::Y * 2.0);
    let slab = rig.model(BuiltinMesh::Cube, &chalk());
    rig.spawn(slab, at(0.0, -0.5, 0.0) * scaled(200.0, 1.0, 200.0));
    // A roof, out of sight, over the right half.
    rig.spawn(slab, at(50.0, 80.0, 0.0) * scaled(100.0, 1.0, 900.0));
    rig.suns = vec![sun(vec3(0.0, -1.0, -2.0))];
    rig.shadows = vec![Shadowed { distance: 50.0, ..shadows(Source::Sun(0), 4) }];
    for (x, y, open) in openness(&mut rig).into_iter().filter(|pixel| pixel.0.abs() > 0.1 && pixel.1 < -0.08) {
        assert!((open - f32::from(x < 0.0)).abs() < 0.01, "{open} at {x}, {y}");
    }
}

#[test]
fn only_maps_in_which_something_changed_are_drawn_and_caching_never_shows() {
    let (mut rig, card) = stage();
    let far_away = PointLightRow { slot: 0, position: Vec3::NEG_Z * 50.0, range: 5.0, intensity: [1.0; 3] };
    rig.changes.point_lights.push(far_away);
    rig.shadows = vec![shadows(Source::Sun(0), 1), shadows(Source::Local(0), 6)];
    let culls = |rig: &mut Rig| rig.draw().passes.iter().filter(|pass| pass.name == "cull casters").count();
    assert_eq!([culls(&mut rig), culls(&mut rig)], [7, 0]);
    let still = rig.kept();
    assert!(rig.draw().stats.uploaded_bytes < 1024);

    rig.place(card, card_at(0.5));
    assert!(rig.shoot().light(0.5, 0.0).x > 0.6 && rig.kept().light(0.5, 0.5).x < 0.01);
    rig.place(card, card_at(0.0));
    assert_eq!([culls(&mut rig), culls(&mut rig)], [1, 0]);
    assert!(rig.kept() == still);
    // At rest, it joins the still ones again.
    rig.header.size = [1, 1];
    rig.draw();
    assert_eq!((0..240).map(|_| culls(&mut rig)).sum::<usize>(), 1);
    rig.header.size = [64, 64];
    assert!(rig.shoot() == still);
    rig.despawn(card);
    assert!(rig.shoot().light(0.5, 0.0).x > 0.6);
}

#[test]
fn a_lamp_that_lights_nothing_in_view_draws_no_map_until_it_does() {
    let (mut rig, _) = stage();
    rig.changes.point_lights.push(PointLightRow { slot: 0, position: Vec3::X * 50.0, range: 5.0, intensity: [1.0; 3] });
    rig.shadows = vec![shadows(Source::Local(0), 6)];
    let culls = |rig: &mut Rig| rig.draw().passes.iter().filter(|pass| pass.name == "cull casters").count();
    assert_eq!(culls(&mut rig), 0);
    rig.views[0].position.x = 45.0;
    assert_eq!([culls(&mut rig), culls(&mut rig)], [6, 0]);
}

#[test]
fn a_layer_of_movers_draws_only_the_batches_that_have_one() {
    let (mut rig, card) = stage();
    rig.shadows = vec![shadows(Source::Sun(0), 1)];
    let others = Vec::from_iter((0..20).map(|number| {
        let mesh = rig.put(&format!("mesh {number}"), &BuiltinMesh::Cube.mesh());
        let model = rig.model_of(mesh, oriel_core::Guid::NONE);
        rig.spawn(model, at(0.0, 90.0, 0.0))
    }));
    rig.draw();
    let still = rig.draw().stats.draws;
    let mut more_for = |slots: &[u32]| {
        let [_, draws] = [0.1, 0.2].map(|y| {
            slots.iter().for_each(|&slot| rig.place(slot, card_at(y)));
            rig.draw().stats.draws
        });
        draws - still
    };
    assert_eq!([more_for(&[card]), more_for(&others[..3])], [1, 4]);
}

#[test]
fn a_solid_casts_with_its_front_and_a_room_or_a_lamps_shade_with_all_its_faces() {
    let (mut rig, card) = stage();
    rig.despawn(card);
    let cube = rig.model(BuiltinMesh::Cube, &chalk());
    for x in [1.0, -1.0] {
        let slab = rig.spawn(cube, card_at(0.0) * scaled(x, 1.0, 0.01));
        assert_shadow(&mut rig, [0.5, 0.0], 0.25);
        rig.despawn(slab);
    }
    // Turned inside out, it holds the eye and the wall, and keeps the sun from both.
    let mut room = BuiltinMesh::Cube.mesh();
    room.parts[0].indices.reverse();
    let room = rig.put("room", &room);
    let room = rig.model_of(room, oriel_core::Guid::NONE);
    let room = rig.spawn(room, scaled(20.0, 20.0, 20.0));
    assert!(rig.shoot().light(0.5, 0.5).x < 0.01);
    rig.despawn(room);

    rig.changes.point_lights.push(PointLightRow { slot: 0, position: Vec3::Z, range: 5.0, intensity: [3.0; 3] });
    (rig.suns, rig.shadows) = (Vec::new(), vec![shadows(Source::Local(0), 6)]);
    assert!(rig.shoot().light(0.5, 0.5).x > 0.2);
    rig.spawn(cube, at(0.0, 0.0, 1.0) * scaled(0.2, 0.2, 0.2));
    assert!(rig.shoot().light(0.5, 0.5).x < 0.01);
}

#[test]
fn a_suns_shadows_fade_out_just_past_their_distance() {
    let (mut rig, _) = stage();
    let open = [5.0, 4.9 / 1.1, 4.0].map(|distance| {
        rig.shadows[0].distance = distance;
        let shot = rig.shoot();
        (shot.light(0.5, 0.0).x / shot.light(0.5, 0.8).x * 4.0).round()
    });
    assert_eq!(open, [0.0, 2.0, 4.0]);
}

#[test]
fn contact_shadows_find_what_a_coarse_map_loses() {
    let (mut rig, card) = stage();
    rig.header.size = [128, 128];
    rig.place(card, at(0.0, 0.0, 0.1) * scaled(0.5, 0.5, 0.5));
    rig.shadows[0] = Shadowed { side: 64, distance: 90.0, maps: 1, ..rig.shadows[0] };
    assert!(rig.shoot().light(0.27, 0.0).x > 0.6);
    rig.shadows[0].contact = 0.3;
    let shot = rig.shoot();
    assert!(shot.light(0.27, 0.0).x < 0.1 && [-0.5, 0.0, 0.6].iter().all(|&x| shot.light(x, 0.0).x > 0.6));
}

#[test]
fn the_environment_is_shaded_by_the_form_factor_of_what_hides_it() {
    let (mut rig, card) = stage();
    // It is behind the eye, so that the wall under it shows. A square that is twice as wide as it is far hides 55.4%.
    rig.views[0].position.z = 0.5;
    rig.place(card, at(0.0, 0.0, 1.0) * scaled(2.0, 2.0, 2.0));
    rig.put("material 0", &chalk().with_base_color(Color::rgb(0.05, 0.05, 0.05)).with_specular(0.0));
    (rig.suns, rig.environment) = (Vec::new(), gradient([Color::WHITE; 3]));
    rig.shadows = vec![Shadowed { side: 64, distance: 2.0, ..shadows(Source::Sky(Vec3::ZERO), 64) }];
    let middle = Vec::from_iter(openness(&mut rig).into_iter().filter(|it| it.0.hypot(it.1) < 0.2).map(|it| it.2));
    let open = middle.iter().sum::<f32>() / middle.len() as f32;
    assert!((open - 0.446).abs() < 0.05, "{open}");
}
