//! Render state, several passes, and how they stand with culling.

use oriel_assets::{
    AlphaMode, BuiltinMesh, Material,
    material::{Compare, Cull, Pass, Stencil, StencilOperation},
};
use oriel_core::{
    Color,
    math::{Mat4, Quat, Vec3, vec3},
};
use oriel_frame::channels::Lens;
use oriel_render::Features;

use crate::{programs::*, rig::*};

fn with(color: Color, pass: Pass) -> Material {
    unlit(color).with_pass(pass)
}

fn growing(by: f32) -> String {
    format!("fn vertex(in: oriel::Vertex) -> oriel::Vertex {{ var out = in; out.position *= {by:?}; return out; }}")
}

/// Red, with a green rim that the stencil keeps off it, though the rim takes no notice of depth.
fn outlined() -> Material {
    let none = declare(&[]);
    let marks = Stencil { reference: 5, pass: StencilOperation::Replace, ..Stencil::default() };
    let avoids = Stencil { reference: 5, compare: Compare::NotEqual, ..Stencil::default() };
    let rim = pass("rim", &none, &(showing("0.0, 1.0, 0.0") + &growing(1.5)));
    Material::root(none.clone())
        .with_pass(Pass { stencil: Some(marks), ..pass("body", &none, &showing("1.0, 0.0, 0.0")) })
        .with_pass(Pass { stencil: Some(avoids), depth_test: Some(Compare::Always), ..rim })
}

#[test]
fn a_second_pass_sees_the_stencil_of_the_first_with_either_format_of_depth() {
    for float_depth_stencil in [false, true] {
        let mut rig = Rig::with(Features { float_depth_stencil, ..Features::default() });
        rig.wall(&unlit(BLUE), -1.0);
        let model = rig.model(BuiltinMesh::Quad, &outlined());
        let slot = rig.spawn(model, at(0.0, 0.0, 0.0));
        let shot = rig.shoot();
        assert_eq!([0.0, 0.6, 0.9].map(|x| shot.light(x, 0.0)), [Vec3::X, Vec3::Y, Vec3::Z]);
        // Each frame starts with a clear stencil.
        rig.place(slot, at(0.6, 0.0, 0.0));
        assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Y);

        // A child replaces part of one pass, here to blend it.
        let child = Material::child_of(oriel_core::Handle::new(oriel_core::Guid::NONE.derive("material 1")));
        let added = Pass { name: "rim".into(), blend: Some(AlphaMode::Add), ..Pass::default() };
        let model = rig.model(BuiltinMesh::Quad, &child.with_pass(added));
        rig.despawn(slot);
        rig.spawn(model, at(0.0, 0.0, 0.0));
        let shot = rig.shoot();
        assert_eq!([0.0, 0.6].map(|x| shot.light(x, 0.0)), [Vec3::X, vec3(0.0, 1.0, 1.0)]);
    }
}

#[test]
fn a_distant_wall_does_not_hide_itself_when_depth_has_only_24_bits() {
    let mut rig = Rig::new();
    (rig.views[0].lens, rig.views[0].near, rig.views[0].far) = (Lens::Perspective(0.5), 0.01, 1e5);
    let model = rig.model(BuiltinMesh::Quad, &outlined());
    rig.spawn(model, scaled(0.1, 0.1, 0.1));
    let wall = rig.wall(&unlit(BLUE), 0.0);
    for step in 0..8_u8 {
        rig.changes.transforms.retain(|row| row.slot != wall);
        rig.place(wall, at(0.0, 0.0, -3000.0 - f32::from(step) * 13.0) * scaled(4000.0, 4000.0, 1.0));
        assert_eq!(rig.shoot().light(0.5, 0.5), Vec3::Z, "step {step}");
    }
}

#[test]
fn order_lets_one_material_mask_another() {
    let mut rig = Rig::new();
    let inside = Stencil { reference: 1, compare: Compare::Equal, ..Stencil::default() };
    let marks = Stencil { reference: 1, pass: StencilOperation::Replace, ..Stencil::default() };
    let window = |order| {
        let hidden = Pass { color_write: Some(false), depth_write: Some(false), ..Pass::default() };
        with(GREEN, Pass { order: Some(order), stencil: Some(marks), ..hidden })
    };
    rig.wall(&with(RED, Pass { stencil: Some(inside), ..Pass::default() }), 0.0);
    let model = rig.model(BuiltinMesh::Quad, &window(-1));
    rig.spawn(model, at(0.0, 0.0, 1.0));
    let shot = rig.shoot();
    assert_eq!((shot.light(0.0, 0.0), shot.covered()), (Vec3::X, 256));
    rig.put("material 1", &window(1));
    assert_eq!(rig.shoot().covered(), 0);
}

#[test]
fn blend_cull_and_depth_state_are_obeyed() {
    let mut rig = Rig::new();
    rig.wall(&unlit(Color::rgb(0.5, 0.5, 0.0)), 0.0);
    let slot = rig.wall(&unlit(BLUE), 0.0);
    let (behind, blue) = ([0.5, 0.5, 0.0], [0.0, 0.0, 1.0]);
    let test = |test| Pass { depth_test: Some(test), ..Pass::default() };
    let half = Color::rgb(1.0, 0.0, 1.0).with_alpha(0.5);
    for (material, z, expected) in [
        (unlit(half).with_alpha_mode(AlphaMode::Add), 1.0, [1.0, 0.5, 0.5]),
        (unlit(half).with_alpha_mode(AlphaMode::Multiply), 1.0, [0.5, 0.25, 0.0]),
        (with(BLUE, Pass { cull: Some(Cull::Front), ..Pass::default() }), 1.0, behind),
        (with(BLUE, test(Compare::Greater)), 1.0, behind),
        (with(BLUE, test(Compare::Greater)), -1.0, blue),
        (with(BLUE, test(Compare::Less)), 0.0, behind),
        (with(BLUE, Pass { depth_bias: Some(4), ..test(Compare::Less) }), 0.0, blue),
    ] {
        rig.put("material 1", &material);
        rig.changes.transforms.retain(|row| row.slot != slot);
        rig.place(slot, at(0.0, 0.0, z));
        // The second frame has a history of occluders.
        rig.draw();
        assert_near(rig.shoot().light(0.0, 0.0), expected, 0.001);
    }
}

#[test]
fn added_light_shows_over_a_plain_background() {
    let mut rig = Rig::new();
    rig.views[0].background = BLUE;
    rig.wall(&unlit(RED).with_alpha_mode(AlphaMode::Add), 0.0);
    assert_color(rig.shoot().color(0.0, 0.0), [255, 0, 255, 255]);
}

#[test]
fn a_reach_lets_a_pass_that_moves_vertices_be_culled() {
    let mut rig = Rig::new();
    let growing = root(&[], &(showing("vec3f(1)") + &growing(3.0)));
    let model = rig.model(BuiltinMesh::Quad, &growing);
    [2.0, 9.0].into_iter().for_each(|x| _ = rig.spawn(model, at(x, 0.0, 0.0)));
    assert_eq!((rig.shoot().covered(), rig.shaded()), (256, 2));
    rig.put("material 0", &growing.with_pass(Pass { reach: Some(1.0), ..Pass::default() }));
    assert_eq!((rig.shoot().covered(), rig.shaded()), (256, 1));
}

#[test]
fn occlusion_culling_changes_no_pixel_of_passes_that_discard_move_or_bend_depth() {
    let holes = "fn fragment(in: oriel::Fragment) -> vec4f {
        if fract(in.uv.x * 3.0) < 0.5 { discard; }
        return vec4f(in.uv, 0.0, 1.0);
    }";
    let test = |test, write| Pass { depth_test: Some(test), depth_write: Some(write), ..Pass::default() };
    let materials = [
        root(&[], holes),
        root(&[], &(showing("in.uv, 1.0") + &growing(0.3))),
        root(&[], &(showing("1.0, in.uv") + &growing(1.6))).with_pass(Pass { reach: Some(0.3), ..Pass::default() }),
        outlined().with_pass(Pass { name: "rim".into(), ..test(Compare::LessEqual, true) }),
        with(GREEN, test(Compare::Greater, true)),
        with(BLUE, test(Compare::LessEqual, false)),
        root(&[], &showing("in.normal * 0.5 + 0.5")),
        chalk().with_unlit(true),
    ];
    let mut rigs = [true, false].map(|occlusion| {
        let (mut rig, mut noise) = (Rig::new(), noise(11));
        (rig.header.size, rig.views[0].lens) = ([120, 80], Lens::Perspective(0.9));
        rig.renderer.set_occlusion_culling(occlusion);
        let models = materials.each_ref().map(|material| rig.model(BuiltinMesh::Cube, material));
        for number in 0..600 {
            let (rotation, size) = (Quat::from_scaled_axis(vec3(noise(), noise(), noise())), 1.5 + noise());
            let position = vec3(noise() * 12.0, noise() * 6.0, noise() * 10.0 - 12.0);
            let model = models[if number < 60 { number % 6 } else { [0, 1, 2, 6, 6, 7][number % 6] }];
            rig.spawn(model, Mat4::from_scale_rotation_translation(Vec3::splat(size), rotation, position));
        }
        rig
    });
    for step in 0..4_u8 {
        let [on, off] = rigs.each_mut().map(|rig| {
            rig.views[0].position.x = f32::from(step);
            rig.shoot()
        });
        assert!(on == off && on.covered() > 5000, "step {step}");
    }
    let [on, off] = rigs.each_mut().map(Rig::shaded);
    assert!(on < off, "{on} of {off}");
}
