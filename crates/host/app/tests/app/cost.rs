//! Cost follows change: the rows that a tick and its frame visit, the bytes that they send, and what they allocate.

use oriel_animation::{AnimationPlayer, SkinnedMesh};
use oriel_app::{App, AppSettings};
use oriel_assets::{AnimationClip, BuiltinMesh, Channel, Joint, Property, Skeleton, Skin};
use oriel_core::{
    Code,
    math::{Affine3A, Mat4, Quat, Vec3},
};
use oriel_ecs::{ChildOf, Entity, FixedUpdate, Query, With, Without, World};
use oriel_frame::{
    Frame,
    channels::{INSTANCES, TRANSFORMS, TransformRow},
    poses::{POSE_NUMBERS, POSES},
};
use oriel_scene::*;

use crate::codes;

/// An App with a camera and lights, and the buffer that its frames share.
struct Rig(App, Vec<u8>);

impl Rig {
    fn new(threads: usize) -> Self {
        let mut settings = AppSettings::default();
        settings.threads = Some(threads);
        let mut rig = Self(App::with_settings(settings, |_| Ok(())).unwrap(), Vec::new());
        rig.world().spawn((Camera::default(), Bloom::default(), Fog::default(), Viewport::default())).unwrap();
        rig.world().spawn((DirectionalLight::default(), Shadows::default())).unwrap();
        rig.world().spawn(PointLight::default()).unwrap();
        rig.world().spawn((Sky::default(), PhysicalSky::default())).unwrap();
        rig
    }

    fn world(&mut self) -> &mut World {
        self.0.world_mut().unwrap()
    }

    fn cubes(&mut self, count: usize) -> Vec<Entity> {
        let cube = |x| (MeshRenderer::new(BuiltinMesh::Cube), Transform::at(Vec3::X * x as f32));
        self.world().spawn_batch((0..count).map(cube)).unwrap()
    }

    /// Models of three joints in a chain, each with a skinned mesh, that play one clip from different times.
    fn crowd(&mut self, count: usize) {
        let (mut skeleton, mut clip, mut skin) = (Skeleton::default(), AnimationClip::default(), Skin::default());
        for (at, name) in (0u32..).zip(["hip", "knee", "toe"]) {
            let (mut joint, mut channel) = (Joint::default(), Channel::default());
            (joint.name, joint.parent, joint.scale) = (name.into(), at.checked_sub(1), Vec3::ONE);
            (channel.joint, channel.property, channel.times) = (at, Property::Rotation, vec![0.0, 1.0]);
            channel.values = [Quat::IDENTITY.to_array(), Quat::from_rotation_z(0.8).to_array()].concat();
            skeleton.joints.push(joint);
            clip.channels.push(channel);
        }
        let assets = self.world().resource_mut::<Assets>().unwrap();
        let bones = assets.add("skeleton", &skeleton).unwrap();
        (clip.skeleton, clip.duration) = (bones, 1.0);
        (skin.skeleton, skin.joints, skin.inverse_binds) = (bones, vec![0, 1, 2], vec![Mat4::IDENTITY; 3]);
        let (clip, skin) = (assets.add("walk", &clip).unwrap(), assets.add("skin", &skin).unwrap());
        for at in 0..count {
            let (world, player) = (self.world(), AnimationPlayer::new(clip).with_time(at as f32 / count as f32));
            let model = world.spawn((player.with_looping(true), Transform::at(Vec3::X * at as f32))).unwrap();
            let mesh = (MeshRenderer::new(BuiltinMesh::Cube), SkinnedMesh::default().with_skin(skin));
            world.spawn((mesh, ChildOf(model))).unwrap();
            skeleton.joints.iter().fold(model, |parent, joint| {
                world.spawn((Name::new(&joint.name), Transform::at(Vec3::Y), ChildOf(parent))).unwrap()
            });
        }
    }

    fn publish(&mut self) -> Frame<'_> {
        self.1 = self.0.publish(std::mem::take(&mut self.1), false).unwrap();
        Frame::parse(&self.1).unwrap()
    }

    /// Runs a tick and publishes it. Gives the rows that visited, and the bytes of instances and poses that it sent.
    fn tick(&mut self) -> (u64, usize) {
        let before = self.world().rows_visited();
        self.0.step_frame().unwrap();
        let names = [INSTANCES.name(), TRANSFORMS.name(), POSES.name(), POSE_NUMBERS.name()].map(str::as_bytes);
        let bytes = self.publish().channels().filter(|(name, _)| names.contains(name)).map(|it| it.1.len()).sum();
        (self.world().rows_visited() - before, bytes)
    }

    /// How many allocations some frames make once they are steady, stepped and then between steps.
    fn allocations(&mut self) -> u64 {
        let mut frames = || {
            (0..8).for_each(|_| _ = self.tick());
            for _ in 0..8 {
                self.0.update(0.6 / 60.0).unwrap();
                self.publish();
            }
        };
        frames();
        frames();
        let count = allocation_counter::measure(frames).count_total;
        assert_eq!(codes(&mut self.0), []);
        count
    }
}

fn spin(mut cubes: Query<&mut Transform, Without<Camera>>) {
    cubes.iter_mut().for_each(|mut transform| transform.rotate_y(0.01));
}

#[test]
fn a_still_scene_visits_none_of_its_rows_and_moving_k_costs_k_however_scattered() {
    let costs = |count: usize| {
        let mut rig = Rig::new(1);
        let cubes = rig.cubes(count);
        rig.tick();
        [0, 50, 500].map(|k| {
            for &cube in cubes.iter().step_by(count / k.max(1)).take(k) {
                rig.world().get_mut::<Transform>(cube).unwrap().position.y += 1.0;
            }
            rig.tick()
        })
    };
    // At 32,000, the 500 are one in every block.
    let [(idle, none), few, many] = costs(32_000);
    assert!(idle < 20 && none == 0, "only the camera and lights are read, not {idle} rows");
    for (k, (rows, bytes)) in [(50, few), (500, many)] {
        assert_eq!(bytes, k * size_of::<TransformRow>());
        assert_eq!(rows - idle, 4 * k as u64, "a block and a row, to propagate and to publish");
    }
    assert_eq!(costs(4000)[..2], [(idle, 0), few], "an eighth of the scene costs the same");
}

#[test]
fn a_crowd_that_stands_still_sends_nothing() {
    let mut rig = Rig::new(1);
    rig.crowd(10);
    (0..3).for_each(|_| _ = rig.tick());
    assert_eq!(rig.tick().1, 10 * (16 + 3 * 48));
    rig.world().query::<&mut AnimationPlayer, ()>().unwrap().iter_mut().skip(1).for_each(|mut it| it.speed = 0.0);
    rig.tick();
    assert_eq!(rig.tick().1, 16 + 3 * 48);
}

#[test]
fn a_steady_frame_allocates_nothing_in_a_still_a_moving_or_an_animated_scene() {
    let mut rig = Rig::new(1);
    let cubes = rig.cubes(200);
    cubes[1..50].iter().for_each(|&cube| rig.world().insert(cube, ChildOf(cubes[0])).unwrap());
    assert!(allocation_counter::measure(|| _ = rig.tick()).count_total > 0, "the counter counts");
    let still = rig.allocations();
    rig.world().add_system(FixedUpdate, spin).unwrap();
    let moving = rig.allocations();
    rig.crowd(20);
    assert_eq!([still, moving, rig.allocations()], [0; 3]);
}

#[test]
fn the_buffer_of_a_large_baseline_is_not_kept() {
    let mut rig = Rig::new(1);
    rig.cubes(3);
    rig.1 = Vec::with_capacity(64 << 20);
    rig.tick();
    assert!(rig.1.capacity() <= 1 << 20);
}

#[test]
fn threads_change_no_frame_and_no_hash() {
    let run = |threads| {
        let mut rig = Rig::new(threads);
        let cubes = rig.cubes(42_000);
        let world = rig.world();
        // One tree that grows wide as it is walked, and lone cubes enough to be shared.
        cubes[1..8500].iter().for_each(|&cube| world.insert(cube, ChildOf(cubes[0])).unwrap());
        world.insert(cubes[8500], ChildOf(cubes[8499])).unwrap();
        world.insert(cubes[20_000], Visibility::HIDDEN).unwrap();
        let turn = |mut roots: Query<&mut Transform, (With<MeshRenderer>, Without<ChildOf>)>| {
            roots.iter_mut().for_each(|mut transform| transform.rotate_y(0.01));
        };
        world.add_system(FixedUpdate, turn).unwrap();
        rig.crowd(150);
        rig.tick();
        rig.world().get_mut::<Transform>(cubes[30_000]).unwrap().scale.x = f32::NAN;
        rig.0.update(1.5 / 60.0).unwrap();
        assert_eq!(rig.publish().rows(TRANSFORMS).unwrap().len(), 41_999);
        assert_eq!(codes(&mut rig.0), [Code::InvalidComponent]);

        let world = rig.world();
        let local = |at: usize| {
            let it = world.get::<Transform>(cubes[at]).unwrap();
            Affine3A::from_scale_rotation_translation(it.scale, it.rotation, it.position)
        };
        assert_eq!(world.get::<GlobalTransform>(cubes[8500]).unwrap().matrix(), local(0) * local(8499) * local(8500));
        assert_eq!(world.threads_started(), threads - 1);
        (rig.0.hash(), std::mem::take(&mut rig.1))
    };
    assert!(run(1) == run(3));
}

#[test]
fn a_small_turn_is_shown_part_way_at_its_full_size() {
    let mut rig = Rig::new(1);
    rig.cubes(1);
    rig.tick();
    let turn = |mut cubes: Query<&mut Transform, With<MeshRenderer>>| cubes.single_mut().unwrap().rotate_y(0.09);
    rig.world().add_system(FixedUpdate, turn).unwrap();
    rig.0.update(1.5 / 60.0).unwrap();
    let axis = rig.publish().rows(TRANSFORMS).unwrap()[0].columns[0];
    assert!(axis.abs_diff_eq(Quat::from_rotation_y(0.045) * Vec3::X, 0.002), "{axis}");
}
