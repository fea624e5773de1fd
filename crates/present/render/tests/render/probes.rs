//! Light probes, reflection probes and cube cameras.

use std::f32::consts::PI;

use oriel_assets::{
    BuiltinMesh, TexelFormat, Texture, TextureShape,
    material::{Dimension, ParameterType},
};
use oriel_core::{
    Color, Handle,
    math::{Quat, Vec3, vec3},
};
use oriel_frame::{
    air::{CAPTURES, Capture, Irradiance, LIGHT_PROBES, Reader, Refresh, Room},
    channels::{TRANSFORMS, Target, TransformRow, VIEWS, View},
};

use crate::{
    programs::{root, showing},
    rig::*,
};

fn capture(id: u64, refresh: Refresh, reader: Reader) -> Capture {
    Capture { id, position: Vec3::ZERO, near: 0.1, far: 20.0, layers: 2, side: 64, refresh, revision: 0, reader }
}

fn room(projected: bool) -> Reader {
    Reader::Lighting(Room { rotation: Quat::IDENTITY, half_size: vec3(0.75, 8.0, 2.0), blend: 0.0, projected })
}

/// A green sky, and on a layer that only captures see, a red block whose face is at `z = 2`, right of `x = 0.25`.
fn scene() -> Rig {
    let mut rig = Rig::new();
    (rig.environment, rig.views[0].layers, rig.layers) = (gradient([GREEN; 3]), 1, 2);
    let block = rig.model(BuiltinMesh::Cube, &unlit(RED));
    rig.spawn(block, at(2.25, 2.0, 2.5) * scaled(4.0, 4.0, 1.0));
    rig.layers = 1;
    rig
}

#[test]
fn a_light_probe_gives_its_irradiance_within_its_radius_and_the_environment_is_beyond() {
    let mut rig = Rig::new();
    rig.environment = gradient([GREEN; 3]);
    rig.wall(&chalk(), 0.0);
    rig.draw();
    let mut terms = [Vec3::ZERO; 9];
    (terms[0], terms[1], terms[3], terms[8]) = (Vec3::X * PI, Vec3::ONE, Vec3::Z * PI / 2.0, Vec3::X * PI / 2.0);
    rig.tell(|frame| frame.value(LIGHT_PROBES, &vec![Irradiance { centre: vec3(-0.5, 0.0, 0.0), radius: 1.0, terms }]));
    let shot = rig.shoot();
    // Chalk's faint specular lobe still shows the environment.
    assert_near(shot.light(-0.5, 0.3), [2.0, 0.0, 0.5], 0.03);
    assert_near(shot.light(0.6, 0.0), Vec3::Y, 0.02);
    assert!((0.2..0.8).contains(&shot.light(0.25, 0.0).y));
}

#[test]
fn a_box_projected_probe_puts_reflections_where_they_are_even_for_rays_that_miss_and_ends_at_its_box() {
    let mut rig = scene();
    rig.wall(&chalk().with_metallic(1.0).with_roughness(0.0), 0.0);
    rig.draw();
    rig.tell(|frame| frame.value(CAPTURES, &vec![capture(1, Refresh::Once, room(true))]));
    let shot = rig.shoot();
    for (x, y, expected) in [(0.5, 0.5, Vec3::X), (0.1, 0.5, Vec3::Y), (0.5, -0.3, Vec3::Y), (0.9, 0.5, Vec3::Y)] {
        assert_near(shot.light(x, y), expected, 0.03);
    }
    rig.effect("ScreenSpaceReflections", 0, &[20.0, 0.2, 0.6]);
    assert_near(rig.shoot().light(0.5, 0.5), Vec3::X, 0.03);
    rig.effects.clear();
    rig.tell(|frame| frame.value(CAPTURES, &vec![capture(1, Refresh::Once, room(false))]));
    assert_near(rig.shoot().light(0.5, 0.5), Vec3::Y, 0.03);

    rig.put("material 1", &chalk());
    let matte = rig.shoot().light(0.0, 0.0);
    assert!((0.1..0.25).contains(&matte.x) && (matte.x + matte.y - 1.0).abs() < 0.02, "{matte}");
}

#[test]
fn a_probe_in_a_shot_sees_what_a_portal_or_other_target_holds_in_that_shot() {
    let mut rig = scene();
    rig.wall(&chalk().with_metallic(1.0).with_roughness(0.0), 0.0);
    let texture = rig.texture("screen", 1, TexelFormat::Rgba8Srgb, &[[255; 4]]);
    rig.put("material 0", &unlit(Color::WHITE).with_value("baseColorMap", texture));
    rig.targets.push(Target { id: 7, texture: texture.guid(), size: [4, 4], hdr: true });
    rig.views.insert(0, View { id: 2, target: 7, layers: 4, background: RED, ..rig.views[0] });
    rig.draw();
    rig.tell(|frame| frame.value(CAPTURES, &vec![capture(1, Refresh::OnChange, room(true))]));
    assert_near(rig.kept().light(0.5, 0.5), Vec3::X, 0.03);

    // Nothing changes but the target's picture.
    rig.views[0].background = BLUE;
    let views = rig.views.clone();
    rig.tell(|frame| frame.value(VIEWS, &views));
    assert_near(rig.kept().light(0.5, 0.5), Vec3::Z, 0.03);
}

#[test]
fn a_frame_draws_one_face_and_only_of_probes_that_are_due() {
    let mut rig = scene();
    rig.header.exact = false;
    rig.draw();
    let idle = rig.tell(|_| {}).stats.draws;
    // Counts the frames that draw a face, and checks that none draws more than another.
    let faces = |rig: &mut Rig, first: &dyn Fn(&mut oriel_frame::FrameWriter)| {
        let mut draws = vec![rig.tell(first).stats.draws];
        for receipt in (0..15).map(|_| rig.tell(|_| {})) {
            assert_eq!(receipt.pipelines, [""; 0]);
            draws.push(receipt.stats.draws);
        }
        draws.retain(|&draws| draws != idle);
        assert!(draws.windows(2).all(|pair| pair[0] == pair[1]), "{draws:?}");
        draws.len()
    };
    let moved = |x| [TransformRow { slot: 0, columns: [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X * x] }];
    let mut probes = vec![capture(1, Refresh::Once, room(true)), capture(2, Refresh::OnChange, room(true))];
    assert_eq!(faces(&mut rig, &|frame| frame.value(CAPTURES, &probes)), 12);
    assert_eq!(faces(&mut rig, &|frame| frame.rows(TRANSFORMS, &moved(50.0))), 6, "it left");
    assert_eq!(faces(&mut rig, &|frame| frame.rows(TRANSFORMS, &moved(60.0))), 0, "it is out of sight");
    probes[0].revision += 1;
    assert_eq!(faces(&mut rig, &|frame| frame.value(CAPTURES, &probes)), 6);
    probes[0].refresh = Refresh::Continuous;
    assert_eq!(faces(&mut rig, &|frame| frame.value(CAPTURES, &probes)), 16);
}

#[test]
fn a_cube_camera_stands_in_for_a_materials_cube_until_it_goes() {
    let mut rig = scene();
    let blue = Texture::new(1, 1, [0, 0, 255, 255].repeat(6)).with_shape(TextureShape::Cube);
    let cube = rig.put("cube", &blue);
    let wgsl = showing("material::cube::sample(vec3f(in.position.xy, 1.0)).rgb");
    let material = root(&[("cube", ParameterType::Texture(Dimension::Cube))], &wgsl);
    rig.wall(&material.with_value("cube", Handle::<Texture>::new(cube)), 0.0);
    rig.draw();
    rig.tell(|frame| frame.value(CAPTURES, &vec![capture(1, Refresh::OnChange, Reader::Materials(cube))]));
    let shot = rig.shoot();
    for (x, y, expected) in [(0.5, 0.5, RED), (-0.5, 0.5, GREEN), (0.5, -0.5, GREEN)] {
        assert_near(shot.light(x, y), expected.scaled_rgb(1.0), 0.02);
    }
    rig.tell(|frame| frame.value(CAPTURES, &Vec::new()));
    assert_near(rig.shoot().light(0.5, 0.5), Vec3::Z, 0.02);
}
