//! Cost follows change.

use oriel_assets::{AlphaMode, BuiltinMesh, TexelFormat, Texture};
use oriel_core::{Color, Handle, math::Vec3};
use oriel_frame::{
    channels::{InstanceRow, PointLightRow},
    lights::{Shadowed, Source},
};
use oriel_render::Features;

use crate::rig::*;

/// Cubes in a row, most of them out of sight, in textured materials that differ only in values.
fn row_of_cubes(cubes: u32, materials: u32) -> Rig {
    let mut rig = Rig::new();
    for number in 0..materials {
        let texture = rig.texture(&format!("texture {number}"), 1, TexelFormat::Rgba8Srgb, &[[number as u8; 4]]);
        let material = chalk().with_roughness(number as f32 / materials as f32).with_value("baseColorMap", texture);
        rig.model(BuiltinMesh::Cube, &material);
    }
    (0..cubes).for_each(|number| _ = rig.spawn(number % materials, at(number as f32, 0.0, 0.0)));
    rig
}

#[test]
fn a_still_frame_uploads_only_its_view_and_makes_nothing() {
    let (mut rig, glass) = (row_of_cubes(5000, 4), unlit(RED).with_alpha_mode(AlphaMode::Blend));
    rig.wall(&glass, 1.0);
    rig.changes.point_lights.push(PointLightRow { slot: 0, position: Vec3::Z, range: 5.0, intensity: [1.0; 3] });
    (rig.header.exact, rig.environment) = (false, gradient([Color::WHITE; 3]));
    assert!(rig.draw().stats.instance_bytes >= 5000 * 48);

    let before = rig.renderer.census().counts();
    let stats = rig.draw().stats;
    assert_eq!((stats.instances, stats.instance_bytes), (5001, 0));
    assert!(stats.uploaded_bytes < 1024);
    rig.views[0].position.x += 0.5;
    assert_eq!(rig.draw().stats.instance_bytes, 0);
    assert_eq!(rig.renderer.census().counts().created, before.created);
}

#[test]
fn moving_spawning_or_despawning_uploads_only_those_rows() {
    let mut rig = row_of_cubes(20_000, 4);
    rig.draw();
    for moved in [1, 10, 1000] {
        (0..moved).for_each(|number| rig.place(number * 17 + 5, at(0.0, 9.0, 0.0)));
        let bytes = rig.draw().stats.instance_bytes;
        assert!((48..=53).contains(&(bytes / u64::from(moved))), "{bytes} for {moved}");
    }
    rig.despawn(100);
    rig.spawn(2, at(0.0, 9.0, 0.0));
    assert!(rig.draw().stats.uploaded_bytes < 1024);
}

#[test]
fn a_table_that_goes_up_in_pieces_arrives_whole() {
    let mut rig = Rig::new();
    let model = rig.model(BuiltinMesh::Quad, &unlit(RED));
    // The first, one that two pieces share, and the last.
    for (slot, x) in [(0, -0.6), (87_381, 0.0), (200_000, 0.6)] {
        rig.changes.instances.push(InstanceRow { slot, model });
        rig.place(slot, at(x, 0.0, 0.0) * scaled(0.25, 0.25, 0.25));
    }
    assert_eq!(rig.shoot().covered(), 3 * 16);
}

#[test]
fn draws_grow_with_neither_instances_nor_materials() {
    let [few, many] =
        [(2, 1), (10_000, 200)].map(|(cubes, materials)| row_of_cubes(cubes, materials).draw().stats.draws);
    // Occluders, shading, the sky and tone mapping.
    assert_eq!([few, many], [4, 4]);
}

#[test]
fn with_shadows_too_draws_do_not_grow_with_instances() {
    let [few, many] = [1000, 8000].map(|cubes| {
        let mut rig = row_of_cubes(cubes, 4);
        let (light, distance) = (Source::Sun(0), 20.0);
        rig.shadows = vec![Shadowed { light, maps: 4, side: 64, distance, softness: 1.0, bias: 1.0, contact: 0.0 }];
        rig.suns = vec![sun(-Vec3::ONE)];
        [0.0, 0.1, 0.2].map(|y| {
            (0..cubes / 2).for_each(|slot| rig.place(slot, at(slot as f32, y, 0.0)));
            rig.draw().stats.draws
        })
    });
    assert!(few == many && few[2] > 4, "{few:?} {many:?}");
}

#[test]
fn in_play_new_assets_go_up_over_several_frames_and_a_shot_takes_the_rest() {
    let mut rig = Rig::new();
    let image = texture(1024, TexelFormat::Rgba8Srgb, &vec![[0, 255, 0, 255]; 1024 * 768]);
    let last = (0..8).map(|number| rig.put(&format!("texture {number}"), &image)).last().unwrap();
    rig.wall(&unlit(Color::WHITE).with_value("baseColorMap", Handle::<Texture>::new(last)), 0.0);
    rig.header.exact = false;
    for pending in [7, 4] {
        let receipt = rig.draw();
        assert!((9 << 20..10 << 20).contains(&receipt.stats.uploaded_bytes) && receipt.pending == pending);
    }
    rig.header.exact = true;
    assert_eq!((rig.draw().pending, rig.kept().light(0.0, 0.0)), (0, Vec3::Y));

    // A new version waits for nothing.
    let image = texture(1024, TexelFormat::Rgba8Srgb, &vec![[255; 4]; 1024 * 768]);
    (0..4).for_each(|number| _ = rig.put(&format!("texture {number}"), &image));
    rig.header.exact = false;
    assert_eq!(rig.draw().pending, 0);
}

#[test]
fn changing_a_materials_values_makes_nothing() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.draw();
    let before = rig.renderer.census().counts().created;
    rig.put("material 0", &unlit(GREEN));
    assert_eq!(rig.shoot().light(0.0, 0.0), Vec3::Y);
    assert_eq!(rig.renderer.census().counts().created, before);
}

#[test]
fn each_pass_is_timed_when_asked_and_absent_features_have_no_pass() {
    let mut rig = Rig::with(Features { timestamps: true, ..Features::default() });
    let slot = rig.wall(&chalk(), 0.0);
    rig.draw();
    let names = |rig: &mut Rig| {
        let passes = rig.draw().passes;
        assert!(passes.iter().all(|pass| pass.seconds < 60.0) && passes.iter().any(|pass| pass.seconds > 0.0));
        passes.into_iter().map(|pass| pass.name).collect::<Vec<_>>()
    };
    assert_eq!(names(&mut rig), ["cull occluders", "occluders", "pyramid", "cull", "opaque", "tonemap"]);

    // With nothing to draw, nothing reads the results of culling or clustering.
    rig.despawn(slot);
    rig.changes.models.push((0, None));
    rig.changes.point_lights.push(PointLightRow { slot: 0, position: Vec3::Z, range: 5.0, intensity: [1.0; 3] });
    assert_eq!(names(&mut rig), ["occluders", "opaque", "tonemap"]);
    assert_eq!(Rig::new().draw().passes, []);
}

#[test]
fn an_empty_baseline_frees_the_scene_and_nothing_outlives_the_renderer() {
    let mut empty = Rig::new();
    empty.draw();
    let mut rig = row_of_cubes(50_000, 100);
    rig.environment = gradient([Color::WHITE; 3]);
    rig.draw();
    assert!(rig.gpu_bytes() > empty.gpu_bytes() + 3_000_000);

    (rig.header.baseline, rig.environment) = (true, None);
    assert_eq!(rig.shoot().covered(), 0);
    // A buffer is left alone while it is under four times the size needed.
    assert!(rig.gpu_bytes() < empty.gpu_bytes() + 2048);

    let census = rig.renderer.census().clone();
    drop(rig);
    assert_eq!((census.counts().objects, census.counts().bytes), (0, 0));
}
