use oriel_animation::{AnimationPlayer, Ragdoll, RagdollBody, TwoBoneIk};
use oriel_assets::BuiltinMesh;
use oriel_core::math::vec3;
use oriel_physics::Collider;
use oriel_scene::MeshRenderer;

use crate::*;

/// The model stands a metre above a floor.
fn above_a_floor() -> Bench {
    let mut bench = Bench::new();
    bench.world.insert_resource(FixedTime::new(1.0 / 60.0));
    bench.world.spawn((Transform::at(Vec3::Y * -1.5), Collider::cuboid(vec3(50.0, 1.0, 50.0)))).unwrap();
    bench
}

fn bodies(bench: &Bench) -> usize {
    bench.world.entities().filter(|&it| bench.world.has::<RagdollBody>(it)).count()
}

#[test]
fn a_ragdoll_falls_in_one_piece_repeats_after_a_restore_and_leaves_nothing_behind() {
    for scale in [Vec3::ONE, vec3(-0.5, 0.5, 0.5)] {
        let mut bench = above_a_floor();
        bench.own::<Transform>().scale = scale;
        bench.own::<Transform>().rotation = Quat::from_rotation_z(0.4);
        bench.give(Ragdoll::new("hip").with_radius(0.1).with_velocity(Vec3::X));
        bench.step(30);
        let snapshot = bench.world.snapshot().unwrap();
        bench.step(10);
        let hash = bench.world.hash();
        bench.world.restore(&snapshot).unwrap();
        bench.step(10);
        assert_eq!((bench.world.hash(), bodies(&bench)), (hash, 3));
        bench.step(200);
        let places = bench.positions();
        assert!(places.iter().all(|it| (it.y + 0.9).abs() < 0.03), "it lies on the floor: {places:?}");
        assert!(places.windows(2).all(|it| (it[0].distance(it[1]) - scale.y).abs() < 0.01), "{places:?}");

        bench.world.remove::<Ragdoll>(bench.hero).unwrap();
        bench.step(2);
        assert_eq!((bodies(&bench), bench.local("hip"), bench.world.take_errors()), (0, Transform::default(), vec![]));
    }
}

#[test]
fn its_weight_blends_it_with_the_clip_and_ik_comes_after_it() {
    let mut bench = above_a_floor();
    let clip = bench.clip("stand", [slide(0, 4.0, 4.0, 1.0)]);
    bench.give((AnimationPlayer::new(clip), Ragdoll::new("hip").with_weight(0.25).with_velocity(Vec3::Z * 6.0)));
    bench.step(11);
    let root = bench.own::<Ragdoll>().bodies()[0];
    let fallen = bench.world.get::<Transform>(root).unwrap().position;
    assert!((fallen.z - 1.0).abs() < 0.01 && fallen.y < -0.1, "{fallen}");
    at(bench.positions()[0], vec3(4.0, 0.0, 0.0).lerp(fallen, 0.25).into());
    bench.goal(vec3(5.0, 1.0, 0.0), TwoBoneIk::new("ankle"));
    bench.step(1);
    at(bench.positions()[2], [5.0, 1.0, 0.0]);
    bench.own::<Ragdoll>().weight = 0.0;
    bench.step(2);
    at(bench.positions()[0], [4.0, 0.0, 0.0]);
    assert_eq!(bodies(&bench), 0);
}

#[test]
fn a_pinned_ragdoll_hangs_when_limp_and_follows_its_clip_when_stiff() {
    let toe = |stiffness| {
        let mut bench = above_a_floor();
        let clip = bench.clip("bow", [slide(0, 0.0, 1.0, 1.0), turn(1, Quat::from_rotation_x(0.5))]);
        let ragdoll = Ragdoll::new("hip").with_pinned(true).with_mass(3.0).with_stiffness(stiffness);
        bench.give((AnimationPlayer::new(clip).with_looping(false), ragdoll));
        bench.step(150);
        at(bench.positions()[0], [1.0, 0.0, 0.0]);
        bench.positions()[3].distance(vec3(1.0, 1.0, 0.0) + Quat::from_rotation_x(0.5) * Vec3::Y * 2.0)
    };
    let (limp, stiff) = (toe(0.0), toe(2000.0));
    assert!(limp > 0.5 && stiff < 0.05, "{limp} {stiff}");
}

#[test]
fn a_joint_that_draws_a_mesh_falls_as_its_box() {
    let mut bench = above_a_floor();
    let toe = bench.joint("toe");
    bench.world.insert(toe, (MeshRenderer::new(BuiltinMesh::Cube), Ragdoll::default())).unwrap();
    bench.world.get_mut::<Transform>(toe).unwrap().scale = vec3(2.0, 0.5, 2.0);
    bench.step(150);
    assert!((bench.positions()[3].y + 0.75).abs() < 0.02, "{}", bench.positions()[3]);
}

#[test]
fn a_ragdoll_with_no_size_or_no_root_is_reported_and_makes_no_body() {
    let cases = [
        (Code::InvalidComponent, Ragdoll::new("hip").with_radius(0.0)),
        (Code::InvalidComponent, Ragdoll::new("hip").with_mass(f32::NAN)),
        (Code::JointMissing, Ragdoll::new("pelvis")),
    ];
    for (code, ragdoll) in cases {
        let mut bench = Bench::new();
        bench.give(ragdoll);
        bench.fails(code, "hero");
        assert_eq!(bodies(&bench), 0);
    }
}
