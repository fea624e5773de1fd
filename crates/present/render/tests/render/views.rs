//! Several views: their viewports, layers and targets, and the pictures that they hold.

use oriel_assets::{BuiltinMesh, TexelFormat};
use oriel_core::{Color, Guid, math::Vec3};
use oriel_frame::{
    Readback,
    channels::{Target, View},
};
use oriel_render::Picture;
use pollster::block_on;

use crate::rig::*;

fn read(rig: &mut Rig, id: u64) -> Option<Picture> {
    Picture::from_readback(&block_on(rig.renderer.read_back(Readback::Target(id))).ok()?)
}

#[test]
fn each_view_draws_its_own_layers_and_effects_in_its_own_viewport() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.layers = 2;
    rig.wall(&unlit(GREEN), 1.0);
    let whole = rig.views[0];
    rig.views = vec![
        View { viewport: [0.0, 0.0, 0.5, 0.5], layers: 1, ..whole },
        View { id: 2, viewport: [0.5, 0.0, 0.5, 0.5], layers: 3, ..whole },
        View { id: 3, viewport: [0.5, 0.5, 0.5, 0.5], layers: 4, background: BLUE, ..whole },
    ];
    rig.effect("ColorGrading", 0, &[1.0, 1.0, 0.0]);
    let shot = rig.shoot();
    assert_color(shot.color(-0.5, 0.5), [127, 127, 127, 255]);
    assert_eq!([shot.color(0.5, 0.5), shot.color(0.5, -0.5)], [[0, 255, 0, 255], [0, 0, 255, 255]]);
    assert_eq!((shot.color(-0.5, -0.5), shot.light(-0.5, 0.5)), ([0, 0, 0, 255], Vec3::X));
}

#[test]
fn a_held_view_keeps_its_picture_and_costs_one_draw_until_it_is_asked_again() {
    let mut rig = Rig::new();
    rig.wall(&unlit(RED), 0.0);
    rig.views[0].held = Some(0);
    rig.draw();
    rig.put("material 0", &unlit(GREEN));
    assert_eq!(rig.draw().stats.draws, 1);
    assert_eq!([rig.kept().color(0.0, 0.0), rig.play().color(0.0, 0.0)], [[255, 0, 0, 255]; 2]);
    rig.views[0].held = Some(1);
    assert_eq!(rig.play().color(0.0, 0.0), [0, 255, 0, 255]);
}

#[test]
fn a_target_stands_in_for_its_texture_and_is_unreadable_until_drawn() {
    let mut rig = Rig::new();
    let texture = rig.texture("screen", 1, TexelFormat::Rgba8Srgb, &[[0, 0, 255, 255]]);
    rig.wall(&unlit(Color::WHITE).with_value("baseColorMap", texture), 0.0);
    let lamp = rig.model(BuiltinMesh::Quad, &unlit(Color::rgb(4.0, 0.0, 0.0)));
    rig.spawn(lamp, at(49.5, 0.5, 0.0));
    rig.targets.push(Target { id: 7, texture: texture.guid(), size: [16, 16], hdr: true });
    assert_eq!((rig.draw().targets, read(&mut rig, 7)), (Some(Vec::new()), None));

    rig.views
        .insert(0, View { id: 2, target: 7, position: Vec3::new(50.0, 0.0, 5.0), background: GREEN, ..rig.views[0] });
    assert_eq!(rig.draw().targets, Some(vec![7]));
    let shot = rig.kept();
    assert_eq!([shot.light(-0.5, 0.5), shot.light(0.5, 0.5)], [Vec3::X * 4.0, Vec3::Y]);

    // Far larger than it is shown, so that its smaller levels are read.
    rig.targets[0] = Target { size: [128, 128], hdr: false, ..rig.targets[0] };
    assert_eq!(rig.shoot().light(-0.5, 0.5), Vec3::X);
    let picture = read(&mut rig, 7).unwrap();
    assert_eq!((picture.width, &picture.rgba[..4]), (128, &[255, 0, 0, 255][..]));

    (rig.targets, rig.views) = (Vec::new(), vec![rig.views[1]]);
    assert_eq!((rig.shoot().light(-0.5, 0.5), read(&mut rig, 7)), (Vec3::Z, None));
    rig.targets.push(Target { id: 8, texture: Guid::NONE, size: [9000, 1], hdr: false });
    assert_eq!(codes(&rig.try_draw()), ["limit-exceeded"]);
}

#[test]
fn what_is_known_but_not_shown_has_its_pipelines_built_ahead() {
    let mut rig = Rig::new();
    let plain = rig.model(BuiltinMesh::Quad, &unlit(RED));
    (0..40).for_each(|_| _ = rig.spawn(plain, at(9.0, 0.0, 0.0)));
    let hidden = rig.model(BuiltinMesh::Cube, &chalk());
    assert!(rig.draw().pipelines.iter().any(|name| name.starts_with("mesh/")));

    rig.spawn(hidden, at(0.0, 0.0, 0.0));
    [0, 30].into_iter().for_each(|slot| rig.place(slot, at(8.0, 0.0, 0.0)));
    assert_eq!(rig.draw().pipelines, [""; 0]);
    assert!(rig.kept().covered() > 0);
    rig.effect("Fxaa", 0, &[]);
    assert!(rig.draw().pipelines.contains(&"fxaa/fxaa".into()));
}
