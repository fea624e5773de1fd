//! Materials, maps, sides and alpha.

use std::f32::consts::{FRAC_PI_2, PI};

use oriel_assets::{
    AlphaMode, BuiltinMesh, Material, Mesh, MeshPart, Sampler, TexelFormat, TextureSlot, Topology, Wrap,
};
use oriel_core::{
    Color, Guid, Handle,
    math::{Mat4, Quat, Vec2, Vec3, vec2, vec3, vec4},
};
use oriel_frame::channels::View;

use crate::rig::*;

fn with_alpha(mode: AlphaMode, color: Color, alpha: f32) -> Material {
    unlit(color.with_alpha(alpha)).with_alpha_mode(mode)
}

/// Fills the view with the quad, after `edit`.
fn edited_wall(rig: &mut Rig, material: &Material, edit: impl FnOnce(&mut MeshPart)) -> u32 {
    let mut mesh = BuiltinMesh::Quad.mesh();
    edit(&mut mesh.parts[0]);
    let (mesh, material) = (rig.put("mesh", &mesh), rig.put("material", material));
    let model = rig.model_of(mesh, material);
    rig.spawn(model, scaled(2.0, 2.0, 2.0))
}

#[test]
fn alpha_is_ignored_cut_or_blended_by_mode() {
    let mut rig = Rig::new();
    rig.wall(&unlit(BLUE), 0.0);
    rig.wall(&unlit(RED), 1.0);
    let cases = [
        (AlphaMode::Opaque, 0.25, [1.0, 0.0, 0.0]),
        (AlphaMode::Mask, 0.49, [0.0, 0.0, 1.0]),
        (AlphaMode::Mask, 0.51, [1.0, 0.0, 0.0]),
        (AlphaMode::Blend, 0.25, [0.25, 0.0, 0.75]),
    ];
    for (mode, alpha, expected) in cases {
        rig.put("material 1", &with_alpha(mode, RED, alpha));
        let shot = rig.shoot();
        assert_near(shot.light(0.0, 0.0), expected, 0.001);
        assert_eq!(shot.color(0.0, 0.0)[3], 255);
    }
}

#[test]
fn blended_parts_are_drawn_back_to_front_across_batches() {
    let mut rig = Rig::new();
    let red = rig.wall(&with_alpha(AlphaMode::Blend, RED, 0.5), 2.0);
    let green = rig.model(BuiltinMesh::Triangle, &with_alpha(AlphaMode::Blend, GREEN, 0.5));
    rig.spawn(green, at(0.0, 0.0, 1.0));
    rig.wall(&with_alpha(AlphaMode::Blend, BLUE, 0.5), 0.0);
    assert_near(rig.shoot().light(0.0, 0.0), [0.5, 0.25, 0.125], 0.001);

    rig.place(red, at(0.0, 0.0, -1.0));
    assert_near(rig.shoot().light(0.0, 0.0), [0.125, 0.5, 0.25], 0.001);

    rig.wall(&unlit(Color::BLACK), 0.5);
    assert_near(rig.shoot().light(0.0, 0.0), [0.0, 0.5, 0.0], 0.001);
}

#[test]
fn blended_parts_are_sorted_again_when_the_view_moves() {
    let mut rig = Rig::new();
    for (color, z) in [(RED, 1.0), (BLUE, -1.0)] {
        rig.wall(&with_alpha(AlphaMode::Blend, color, 0.5).with_double_sided(true), z);
    }
    assert_near(rig.shoot().light(0.0, 0.0), [0.5, 0.0, 0.25], 0.001);
    (rig.views[0].position, rig.views[0].rotation) = (Vec3::Z * -5.0, Quat::from_rotation_y(PI));
    assert_near(rig.shoot().light(0.0, 0.0), [0.25, 0.0, 0.5], 0.001);
}

#[test]
fn the_background_is_not_tone_mapped_and_pictures_have_straight_alpha() {
    let mut rig = Rig::new();
    let glass = rig.model(BuiltinMesh::Quad, &with_alpha(AlphaMode::Blend, Color::rgb(1.0, 0.5, 0.0), 0.5));
    rig.spawn(glass, Mat4::IDENTITY);
    rig.views[0].background = Color::TRANSPARENT;
    let shot = rig.shoot();
    assert_color(shot.color(0.0, 0.0), [255, 188, 0, 128]);
    assert_eq!(shot.color(0.9, 0.9), [0; 4]);

    rig.views[0].background = BLUE;
    assert_color(rig.shoot().color(0.0, 0.0), [188, 137, 188, 255]);
    (rig.views[0].background, rig.views[0].tonemap) = (Color::hex(0x3366cc), oriel_frame::channels::Tonemap::Aces);
    assert_eq!(rig.shoot().color(0.9, 0.9), [0x33, 0x66, 0xcc, 255]);
}

#[test]
fn a_later_view_is_drawn_over_an_earlier_one() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    let far_off = rig.model(BuiltinMesh::Quad, &unlit(GREEN));
    rig.spawn(far_off, at(50.0, 0.0, -20.0));
    rig.views.push(View { id: 2, position: vec3(50.0, 0.0, 5.0), background: Color::TRANSPARENT, ..rig.views[0] });
    for _ in 0..2 {
        let shot = rig.shoot();
        assert_eq!([shot.color(0.0, 0.0), shot.color(0.9, 0.9)], [[0, 255, 0, 255], [255, 0, 0, 255]]);
    }
}

#[test]
fn a_back_face_shows_only_if_double_sided_and_is_lit_from_its_own_side() {
    let mut rig = Rig::new();
    rig.suns = vec![sun(Vec3::NEG_Z)];
    let slot = rig.wall(&chalk(), 0.0);
    rig.place(slot, Mat4::from_rotation_y(PI));
    assert_eq!(rig.shoot().covered(), 0);
    rig.put("material 0", &chalk().with_double_sided(true));
    assert_near(rig.shoot().light(0.0, 0.0), Vec3::ONE, 0.01);
}

#[test]
fn mirroring_keeps_the_front_and_its_light_also_at_run_time() {
    let mut rig = Rig::new();
    rig.suns = vec![sun(Vec3::NEG_Z)];
    let model = rig.model(BuiltinMesh::Quad, &chalk());
    let [left, right] =
        [(-0.5, -0.8), (0.5, 0.8)].map(|(x, width)| rig.spawn(model, at(x, 0.0, 0.0) * scaled(width, 1.0, 1.0)));
    for width in [0.8, -0.8, 0.8] {
        let shot = rig.shoot();
        [-0.5, 0.5].into_iter().for_each(|x| assert_near(shot.light(x, 0.0), Vec3::ONE, 0.01));
        rig.place(left, at(-0.5, 0.0, 0.0) * scaled(width, 1.0, 1.0));
        rig.place(right, at(0.5, 0.0, 0.0) * scaled(-width, 1.0, 1.0));
    }
    // Mirrored through its own plane, it faces away.
    rig.changes.transforms.clear();
    [left, right].into_iter().for_each(|slot| rig.place(slot, scaled(1.0, 1.0, -1.0)));
    assert_eq!(rig.shoot().covered(), 0);
}

#[test]
fn normals_stay_upright_under_uneven_scale_and_are_made_where_missing() {
    for has_normals in [true, false] {
        let mut rig = Rig::new();
        rig.suns = vec![sun(Vec3::NEG_Z)];
        let slot = edited_wall(&mut rig, &chalk(), |part| part.normals.retain(|_| has_normals));
        // A slope of 1 becomes a slope of 1/4.
        rig.place(slot, scaled(4.0, 1.0, 1.0) * Mat4::from_rotation_y(PI / 4.0));
        assert_near(rig.shoot().light(0.0, 0.0), Vec3::splat(0.25_f32.atan().cos()), 0.015);
    }
}

#[test]
fn a_normal_map_leans_the_surface_with_or_without_tangents_and_in_a_mirror() {
    for has_tangents in [true, false] {
        let mut rig = Rig::new();
        let normals = rig.texture("normals", 1, TexelFormat::Rgba8, &[[191, 191, 218, 255]]);
        let material = chalk().with_value("normalMap", normals);
        let slot = edited_wall(&mut rig, &material, |part| part.tangents.retain(|_| has_tangents));
        // Each channel of the result is the normal's component along one axis.
        let along = |direction: Vec3, color: Color| oriel_frame::channels::Sun {
            direction: -direction,
            illuminance: color.scaled_rgb(PI),
        };
        for width in [1.0, -1.0] {
            rig.suns = vec![along(Vec3::X * width, RED), along(Vec3::Y, GREEN), along(Vec3::Z, BLUE)];
            rig.place(slot, scaled(width, 1.0, 1.0));
            rig.changes.transforms.drain(..rig.changes.transforms.len() - 1);
            assert_near(rig.shoot().light(0.0, 0.0), [0.5, 0.5, 0.707], 0.02);
        }
    }
}

#[test]
fn each_map_multiplies_its_factor_whatever_its_size_and_colour_space() {
    let mut rig = Rig::new();
    rig.environment = gradient([Color::WHITE; 3]);
    let mut slot = |name, width, format, texels: &[[u8; 4]]| TextureSlot::new(rig.texture(name, width, format, texels));
    let material = chalk()
        .with_metallic(1.0)
        .with_emissive(Color::rgb(0.0, 0.0, 2.0))
        .with_base_color_map(slot("colour", 3, TexelFormat::Rgba8Srgb, &[[255, 188, 0, 255]; 15]))
        .with_metallic_roughness_map(slot("packed", 2, TexelFormat::Rgba8, &[[0, 0, 255, 255]; 2]))
        .with_occlusion_map(slot("occlusion", 1, TexelFormat::Rgba8, &[[51, 0, 0, 255]; 7]).with_strength(0.5))
        .with_emissive_map(slot("glow", 1, TexelFormat::Rgba8Srgb, &[[255, 255, 188, 255]]));
    rig.wall(&material, 0.0);
    // A smooth metal shows its colour, dimmed by what an occlusion of 0.6 leaves of a narrow lobe seen straight on.
    let open = 1.6_f32.sqrt() - 0.4;
    assert_near(rig.shoot().light(0.0, 0.0), [open, open / 2.0, 1.0], 0.01);
}

#[test]
fn a_slot_has_its_own_wrap_filter_uv_set_and_transform() {
    let (mut rig, base) = (Rig::new(), unlit(Color::WHITE));
    let ramp = [0, 85, 170, 255].map(|red| [red, 0, 0, 255]);
    let ramp = TextureSlot::new(rig.texture("ramp", 4, TexelFormat::Rgba8, &ramp));
    edited_wall(&mut rig, &base, |part| (part.uv0, part.uv1) = (vec![vec2(0.3, 0.9); 4], vec![vec2(0.6, 0.0); 4]));
    let mut texel = |edit: &dyn Fn(&mut TextureSlot)| {
        let mut slot = ramp.with_sampler(Sampler::default().with_nearest(true));
        edit(&mut slot);
        rig.put("material", &base.clone().with_base_color_map(slot));
        (rig.shoot().light(0.0, 0.0).x * 30.0).round() / 10.0
    };
    assert_eq!(texel(&|_| {}), 1.0);
    assert_eq!(texel(&|slot| slot.sampler.nearest = false), 0.7);
    assert_eq!(texel(&|slot| slot.uv_set = 1), 2.0);
    assert_eq!(texel(&|slot| slot.scale = Vec2::splat(0.5)), 0.0);
    assert_eq!(texel(&|slot| (slot.rotation, slot.offset) = (FRAC_PI_2, vec2(-0.3, 0.0))), 2.0);
    for (wrap, expected) in [(Wrap::Repeat, 1.0), (Wrap::Mirror, 2.0), (Wrap::Clamp, 3.0)] {
        assert_eq!(texel(&|slot| (slot.sampler.wrap[0], slot.offset) = (wrap, Vec2::X)), expected);
    }
}

#[test]
fn a_distant_texture_is_read_from_a_smaller_level() {
    let mut rig = Rig::new();
    let mut levels = texture(2, TexelFormat::Rgba8, &[[255, 0, 0, 255]; 4]);
    levels.levels = 2;
    levels.data.extend([0, 255, 0, 255]);
    let slot = TextureSlot::new(Handle::new(rig.put("levels", &levels)));
    rig.wall(&unlit(Color::WHITE).with_base_color_map(slot), 0.0);
    // That includes the pixels along the edges of its triangles.
    assert!(rig.shoot().pixels().all(|pixel| pixel.2 == Vec3::X));
    for (mipmaps, expected) in [(true, Vec3::Y), (false, Vec3::X)] {
        let slot = slot.with_scale(Vec2::splat(100.0)).with_sampler(Sampler::default().with_mipmaps(mipmaps));
        rig.put("material 0", &unlit(Color::WHITE).with_base_color_map(slot));
        assert_eq!(rig.shoot().light(0.0, 0.0), expected);
    }
}

#[test]
fn vertex_colour_multiplies_the_base_colour() {
    let mut rig = Rig::new();
    edited_wall(&mut rig, &unlit(Color::rgb(0.5, 1.0, 1.0)), |part| part.colors = vec![vec4(1.0, 0.25, 0.0, 1.0); 4]);
    assert_near(rig.shoot().light(0.0, 0.0), [0.5, 0.25, 0.0], 0.001);
}

#[test]
fn points_and_lines_are_a_pixel_wide_and_each_part_has_its_own_material() {
    let (mut rig, mut mesh) = (Rig::new(), Mesh::default());
    // These are the middles of pixels.
    for (topology, color, y) in [(Topology::Points, RED, 0.53125), (Topology::Lines, GREEN, -0.53125)] {
        let mut part = MeshPart::default();
        part.positions = vec![vec3(-0.46875, y, 0.0), vec3(0.53125, y, 0.0)];
        (part.topology, part.indices) = (topology, vec![0, 1]);
        part.material = Handle::new(rig.put(&format!("{topology:?}"), &Material::default().with_base_color(color)));
        mesh.parts.push(part);
    }
    let mesh = rig.put("mesh", &mesh);
    let model = rig.model_of(mesh, Guid::NONE);
    rig.spawn(model, Mat4::IDENTITY);
    let shot = rig.shoot();
    let count = |color: Vec3| shot.pixels().filter(|pixel| pixel.2 == color).count();
    assert_eq!(count(Vec3::X), 2);
    assert!((15..=17).contains(&count(Vec3::Y)));
}
