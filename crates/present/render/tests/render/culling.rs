//! Culling saves work and never changes the picture.

use oriel_assets::{AlphaMode, BuiltinMesh};
use oriel_core::{
    Color,
    math::{Mat4, Quat, Vec3, vec3},
};
use oriel_frame::channels::Lens;

use crate::rig::*;

/// A thicket of turned and stretched shapes around the origin. Some are blended, and some share a place.
fn thicket() -> Rig {
    let (mut rig, mut noise) = (Rig::new(), noise(7));
    (rig.header.size, rig.views[0].lens, rig.suns) = ([157, 93], Lens::Perspective(0.9), vec![sun(-Vec3::ONE)]);
    let models: Vec<_> = (0..12_u8)
        .map(|number| {
            let material =
                chalk().with_base_color(Color::rgb(noise().abs(), noise().abs(), noise().abs()).with_alpha(0.6));
            let mode = [AlphaMode::Mask, AlphaMode::Blend].get(usize::from(number)).copied().unwrap_or_default();
            let material = material.with_alpha_mode(mode);
            rig.model(if number % 4 == 3 { BuiltinMesh::Quad } else { BuiltinMesh::Cube }, &material)
        })
        .collect();
    for number in 0..3000 {
        let rotation = Quat::from_scaled_axis(vec3(noise(), noise(), noise()) * 3.0);
        let (scale, position) = (vec3(noise(), noise(), noise()) * 3.0, vec3(noise(), noise() * 0.4, noise()) * 25.0);
        let transform = Mat4::from_scale_rotation_translation(scale, rotation, position);
        rig.spawn(models[number % 12], transform);
        if number % 5 == 0 {
            rig.spawn(models[(number + 2) % 12], transform);
        }
    }
    rig
}

#[test]
fn only_what_touches_the_frustum_is_shaded() {
    for alpha_mode in [AlphaMode::Opaque, AlphaMode::Blend] {
        let (mut rig, material) = (Rig::new(), unlit(RED).with_alpha_mode(alpha_mode));
        rig.renderer.set_occlusion_culling(false);
        let cube = rig.model(BuiltinMesh::Cube, &material);
        // Just outside each of the six planes, then just inside.
        for gap in [0.1, -0.1] {
            for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
                rig.spawn(cube, Mat4::from_translation(side * (1.5 + gap)));
            }
            rig.spawn(cube, at(0.0, 0.0, 5.4 + gap));
            rig.spawn(cube, at(0.0, 0.0, -95.5 - gap));
        }
        rig.spawn(cube, at(f32::NAN, 0.0, 0.0));
        let shot = rig.shoot();
        assert_eq!(rig.shaded(), 6);
        for (x, y) in [(0.95, 0.0), (-0.95, 0.0), (0.0, 0.95), (0.0, -0.95), (0.0, 0.0)] {
            assert_eq!(shot.light(x, y), Vec3::X);
        }
    }
}

#[test]
fn what_a_wall_hides_is_not_shaded_and_is_back_in_the_frame_that_the_wall_goes() {
    let mut rig = Rig::new();
    let wall = rig.wall(&unlit(RED), 1.0);
    let cube = rig.model(BuiltinMesh::Cube, &unlit(GREEN));
    (0..600).for_each(|number| _ = rig.spawn(cube, at(0.0, 0.0, number as f32 * -0.001)));
    rig.draw();
    assert_eq!((rig.shoot().light(0.0, 0.0), rig.shaded()), (Vec3::X, 1));
    rig.despawn(wall);
    assert_eq!((rig.shoot().light(0.0, 0.0), rig.shaded()), (Vec3::Y, 600));
}

#[test]
fn occlusion_culling_changes_no_pixel_under_a_moving_camera_or_after_a_cut() {
    let mut rigs = [thicket(), thicket()];
    rigs[1].renderer.set_occlusion_culling(false);
    let mut shaded = [0, 0];
    for step in 0..12_u8 {
        let (time, cut) = (f32::from(step), f32::from(step / 4));
        let [on, off] = rigs.each_mut().map(|rig| {
            rig.views[0].position = vec3(time * 0.3 - cut * 7.0, 0.0, 10.0);
            rig.views[0].rotation = Quat::from_rotation_y(time * 0.05 + cut * 1.5);
            rig.views[0].lens = if step < 10 { Lens::Perspective(0.9) } else { Lens::Orthographic(9.0) };
            rig.shoot()
        });
        assert!(on == off && on.covered() > 7000, "step {step}");
        shaded = [0, 1].map(|which| shaded[which] + rigs[which].shaded());
    }
    assert!(shaded[0] * 4 < shaded[1] * 3, "{shaded:?}");
}

#[test]
fn pictures_repeat_exactly_even_where_surfaces_coincide() {
    let [first, second] = [(); 2].map(|()| thicket().shoot());
    assert!(first == second && first.covered() > 7000);
}

#[test]
fn instances_that_come_go_and_change_model_are_drawn_where_they_are() {
    let (mut rig, mut noise) = (Rig::new(), noise(3));
    let colors = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO];
    let models = [(BuiltinMesh::Quad, RED), (BuiltinMesh::Quad, GREEN), (BuiltinMesh::Cube, BLUE)]
        .map(|(mesh, color)| rig.model(mesh, &unlit(color)));
    // Each pixel has a slot. The share of them in use swells and ebbs, so that ranges grow and shrink.
    let mut expected = [3; 1024];
    for (churn, full) in [(1.0, 0.9), (0.02, 0.5), (1.0, 0.02), (0.02, 1.0), (1.0, 0.0), (0.5, 1.0), (0.1, 0.0)] {
        for (slot, kind) in (0..).zip(&mut expected) {
            if noise().abs() >= churn {
                continue;
            }
            *kind = if noise().abs() < full { (noise().abs() * 2.99) as usize } else { 3 };
            let model = models.get(*kind).copied().unwrap_or(u32::MAX);
            let [x, y] = [slot % 32, slot / 32].map(|index| (index as f32 - 15.5) / 16.0);
            rig.changes.instances.push(oriel_frame::channels::InstanceRow { slot, model });
            rig.place(slot, at(x, -y, 0.0) * scaled(0.05 * noise().signum(), 0.05, 0.05));
        }
        let instances = rig.draw().stats.instances;
        assert!(rig.kept().pixels().map(|pixel| pixel.2).eq(expected.map(|kind| colors[kind])));
        assert_eq!(instances as usize, expected.iter().filter(|&&kind| kind < 3).count());
    }
}
