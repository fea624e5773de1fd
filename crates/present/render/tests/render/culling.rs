//! Culling saves work and never changes the picture.

use oriel_assets::{AlphaMode, BuiltinMesh};
use oriel_core::{
    Color,
    math::{Mat4, Quat, Vec3, vec3},
};
use oriel_frame::{
    channels::{Lens, PointLightRow},
    lights::{Shadowed, Source},
};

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
            // The frame after each cut is one of play, whose guess at occluders is the last frame's.
            if step % 2 == 0 { rig.play() } else { rig.shoot() }
        });
        let lit = on.rgba.iter().filter(|pixel| pixel[..3] != [0; 3]).count();
        assert!(on == off && lit > 500 && (step % 2 == 0 || on.covered() > 7000), "step {step}");
        shaded = [0, 1].map(|which| shaded[which] + rigs[which].shaded());
    }
    assert!(shaded[0] * 4 < shaded[1] * 3, "{shaded:?}");
}

#[test]
fn culling_casters_changes_no_pixel_as_things_and_cameras_move_or_after_a_cut() {
    let mut rigs = [(); 2].map(|()| {
        let (mut rig, mut noise) = (Rig::new(), noise(5));
        (rig.header.size, rig.views[0].lens) = ([96, 54], Lens::Perspective(0.8));
        let cube = rig.model(BuiltinMesh::Cube, &chalk());
        rig.spawn(cube, at(0.0, -3.0, 0.0) * scaled(200.0, 1.0, 200.0));
        (0..1500).for_each(|_| _ = rig.spawn(cube, at(noise() * 45.0, noise() * 9.0 + 8.0, noise() * 45.0)));
        let lamp = PointLightRow { slot: 0, position: vec3(-9.0, 3.0, 4.0), range: 8.0, intensity: [20.0; 3] };
        rig.changes.point_lights.push(lamp);
        let cascades = Shadowed {
            light: Source::Sun(0),
            maps: 3,
            side: 512,
            distance: 30.0,
            softness: 1.0,
            bias: 1.0,
            contact: 0.0,
        };
        rig.shadows = vec![Shadowed { light: Source::Local(0), maps: 6, side: 64, ..cascades }, cascades];
        rig
    });
    rigs[1].renderer.set_caster_culling(false);
    let mut cast = [0, 0];
    for step in 0..20_u8 {
        let (time, cut) = (f32::from(step), f32::from(step / 4));
        let [on, off] = rigs.each_mut().map(|rig| {
            rig.suns = vec![sun(if step < 8 { vec3(-0.7, -0.5, -0.5) } else { vec3(0.1, -1.0, 0.2) })];
            rig.views[0].position = vec3(time * 0.3 - cut * 3.0, 0.0, 5.0);
            rig.views[0].rotation = Quat::from_rotation_y(time * 0.04 + cut * 1.3) * Quat::from_rotation_x(-0.15);
            if step == 14 {
                // A second view, which has cascades of its own and may read those of the first.
                let viewport = [0.5, 0.0, 0.5, 0.5];
                rig.views.push(oriel_frame::channels::View {
                    id: 2,
                    viewport,
                    lens: Lens::Orthographic(9.0),
                    ..rig.views[0]
                });
            }
            // Some move, and then stay where they are as the camera goes on.
            let mut noise = noise(u64::from(step) + 9);
            for slot in (1..500).filter(|_| step % 4 < 2) {
                rig.place(slot, at(noise() * 45.0, noise() * 9.0 + 8.0, noise() * 45.0));
            }
            rig.play()
        });
        assert!(on == off, "step {step}");
        if step % 4 == 1 && step < 14 {
            cast = [0, 1].map(|which| cast[which] + pollster::block_on(rigs[which].renderer.cast()).unwrap());
        }
    }
    assert!(cast[0] > 0 && cast[0] * 3 < cast[1] * 2, "{cast:?}");
    let shadowed = rigs[0].play();
    rigs[0].shadows.clear();
    assert!(rigs[0].play().rgba.iter().zip(&shadowed.rgba).filter(|(bare, shadowed)| bare != shadowed).count() > 200);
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
