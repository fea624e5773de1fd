use std::f32::consts::{FRAC_PI_2, PI};

use oriel_animation::{AnimationEventKind::*, AnimationPlayer, Cadence, MorphWeights, Playback, RootMotion};
use oriel_core::Guid;
use oriel_ecs::{Changed, Or, QueryState};

use crate::*;

fn playing(channels: impl IntoIterator<Item = Channel>) -> Bench {
    let mut bench = Bench::new();
    let clip = bench.clip("walk", channels);
    bench.give(AnimationPlayer::new(clip));
    bench
}

#[test]
fn keys_hold_follow_a_line_an_arc_or_a_hermite_curve() {
    let curve = channel(2, Property::Weight(1), &[0.0, 2.0], &[9.0, 1.0, 3.0, -2.0, 5.0, 9.0]);
    let the_long_way = -Quat::from_rotation_z(2.0);
    let stepped = with(Interpolation::Step, slide(1, 4.0, 8.0, 1.0));
    let mut bench =
        playing([slide(0, 0.0, 10.0, 1.0), stepped, with(Interpolation::Cubic, curve), turn(3, the_long_way)]);
    bench.step(5);
    near(bench.local("hip").position.x, 5.0);
    near(bench.local("knee").position.x, 4.0);
    // At a quarter, the Hermite basis is 27/32, 9/64, 5/32 and -3/64, and tangents count for 2 seconds.
    let weights = &bench.world.get::<MorphWeights>(bench.joint("ankle")).unwrap().weights;
    near(weights[1], 27.0 / 32.0 + 9.0 / 64.0 * 6.0 + 25.0 / 32.0 + 3.0 / 64.0 * 4.0);
    bench.step(3);
    near(bench.local("toe").rotation.dot(Quat::from_rotation_z(1.6)).abs(), 1.0);
    bench.step(4);
    assert_eq!([bench.local("hip").position.x, bench.local("knee").position.x], [10.0, 8.0], "the last key holds");
}

#[test]
fn a_cross_fade_that_is_interrupted_goes_on_from_its_pose_and_ends_at_rest() {
    let mut bench = playing([slide(0, 8.0, 8.0, 1.0), slide(1, 4.0, 4.0, 1.0)]);
    let [second, third] = [("second", 0.0), ("third", 20.0)].map(|(name, x)| bench.clip(name, [slide(0, x, x, 1.0)]));
    bench.step(3);
    *bench.own() = bench.own::<AnimationPlayer>().with_clip(second).with_fade(0.4);
    bench.step(2);
    near(bench.local("hip").position.x, 4.0);
    near(bench.own::<AnimationPlayer>().time, 0.2);
    bench.own::<AnimationPlayer>().clip = third;
    bench.step(1);
    near(bench.local("hip").position.x, 4.0 * 0.75 + 20.0 * 0.25);
    bench.step(4);
    assert_eq!(bench.local("hip").position.x, 20.0);
    assert_eq!(bench.local("knee").position, Vec3::Y, "only the first clip moved it");
    assert_eq!(bench.heard(Entered), ["walk", "second", "third"]);
}

#[test]
fn each_marker_is_sent_once_a_loop_either_way_and_an_end_once() {
    let mut bench = Bench::new();
    let mut clip = bench.keys([slide(0, 0.0, 1.0, 1.0)]);
    for (name, time) in [("start", 0.0), ("half", 0.5)] {
        clip.markers.push(Default::default());
        let marker = clip.markers.last_mut().unwrap();
        (marker.name, marker.time) = (name.into(), time);
    }
    let clip = bench.assets().add("walk", &clip).unwrap();
    bench.give(AnimationPlayer::new(clip));
    bench.step(22);
    assert_eq!(bench.heard(Marker), ["start", "half", "start", "half", "start"]);
    bench.own::<AnimationPlayer>().speed = -1.0;
    bench.step(9);
    assert_eq!(bench.heard(Marker), ["start", "half"]);
    *bench.own() = bench.own::<AnimationPlayer>().with_speed(1.0).with_looping(false);
    bench.step(30);
    assert_eq!((bench.heard(Marker), bench.heard(Finished)), (vec!["half".into()], vec!["walk".into()]));
    assert_eq!(bench.local("hip").position.x, 1.0);
}

#[test]
fn a_frame_with_no_step_advances_only_what_has_the_frame_cadence() {
    for (cadence, expected) in [(Cadence::Fixed, 0.0), (Cadence::Frame, 0.4)] {
        let mut bench = playing([slide(0, 0.0, 10.0, 1.0)]);
        bench.own::<AnimationPlayer>().cadence = cadence;
        bench.settle();
        bench.world.update(0.04).unwrap();
        near(bench.global("hip").position().x, expected);
    }
}

#[test]
fn a_pose_that_is_still_writes_nothing() {
    let mut bench = playing([slide(0, 0.0, 10.0, 1.0)]);
    bench.own::<AnimationPlayer>().looping = false;
    bench.step(12);
    type Written = Or<(Changed<Transform>, Changed<AnimationPlayer>, Changed<Playback>)>;
    let mut written = QueryState::<Entity, Written>::new(&mut bench.world).unwrap();
    assert!(!written.read(&bench.world).is_empty());
    bench.step(3);
    assert_eq!(written.read(&bench.world).count(), 0);
    bench.clip("walk", [slide(0, 0.0, 7.0, 1.0)]);
    bench.step(1);
    assert_eq!(bench.local("hip").position.x, 7.0, "but an edit of its clip reaches it");
}

#[test]
fn a_clip_moves_all_of_its_joints_or_none() {
    let mut bench = playing([slide(0, 3.0, 3.0, 1.0), slide(2, 3.0, 3.0, 1.0)]);
    let ankle = bench.joint("ankle");
    bench.world.insert(ankle, Name::new("heel")).unwrap();
    assert_eq!(bench.fails(Code::JointMissing, "hero").detail["joint"], "hip/knee/ankle");
    assert_eq!(bench.local("hip").position.x, 0.0);
    bench.world.insert(ankle, Name::new("ankle")).unwrap();
    bench.step(1);
    assert_eq!(bench.local("hip").position.x, 3.0);
    bench.world.despawn(ankle).unwrap();
    bench.fails(Code::JointMissing, "hero");
}

#[test]
fn a_missing_clip_or_a_nan_is_reported_once_and_others_play_on() {
    let mut bench = playing([slide(0, 0.0, 10.0, 1.0)]);
    let (other, sound) = (bench.model("other"), *bench.own::<AnimationPlayer>());
    bench.world.insert(other, AnimationPlayer::new(Handle::new(Guid::NONE.derive("lost")))).unwrap();
    assert_eq!(bench.fails(Code::AnimationMissing, "other").cause.as_ref().unwrap().code, Code::AssetNotFound);
    bench.world.insert(other, sound.with_speed(f32::NAN)).unwrap();
    bench.fails(Code::InvalidComponent, "other");
    near(bench.local("hip").position.x, 6.0);
}

#[test]
fn a_crowd_has_one_hash_on_any_threads_and_after_a_restore_in_mid_fade() {
    let crowd = |threads| {
        let mut bench = Bench::new();
        bench.world.set_threads(threads);
        let clips =
            [bench.clip("a", [slide(0, 0.0, 1.0, 0.7)]), bench.clip("b", [turn(1, Quat::from_rotation_x(1.0))])];
        for at in 0..100 {
            let model = bench.model("extra");
            bench
                .world
                .insert(model, AnimationPlayer::new(clips[0]).with_speed(at as f32 / 40.0).with_fade(0.5))
                .unwrap();
        }
        (bench, clips[1])
    };
    let run = |threads| {
        let (mut bench, next) = crowd(threads);
        bench.step(3);
        bench.world.query::<&mut AnimationPlayer, ()>().unwrap().iter_mut().for_each(|mut player| player.clip = next);
        bench.step(2);
        let snapshot = bench.world.snapshot().unwrap();
        bench.step(2);
        (snapshot, bench.world.hash())
    };
    let ((snapshot, hash), (mut fresh, _)) = (run(1), crowd(1));
    assert_eq!(run(3).1, hash);
    fresh.world.restore(&snapshot).unwrap();
    fresh.step(2);
    assert_eq!(fresh.world.hash(), hash, "though this World had loaded no clip");
}

#[test]
fn root_motion_moves_the_entity_in_place_of_the_joint_across_loops() {
    let mut bench = playing([channel(0, Property::Position, &[0.0, 1.0], &[0.0, 0.0, 0.0, 3.0, 1.0, 0.0])]);
    bench.give((
        RootMotion::default(),
        Transform::default().with_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(2.0)),
    ));
    bench.step(25);
    at(bench.own::<Transform>().position, [0.0, 0.0, -15.0]);
    at(bench.own::<RootMotion>().velocity, [0.0, 0.0, -6.0]);
    at(bench.local("hip").position, [0.0, 0.5, 0.0]);
    bench.own::<RootMotion>().apply = false;
    bench.step(2);
    at(bench.own::<Transform>().position, [0.0, 0.0, -15.0]);
    bench.own::<RootMotion>().joint = "tail".into();
    bench.fails(Code::JointMissing, "hero");
}

#[test]
fn a_clip_that_walks_a_corner_walks_a_square() {
    let mut bench = playing([slide(0, 0.0, 1.0, 1.0), turn(0, Quat::from_rotation_y(FRAC_PI_2))]);
    bench.give(RootMotion::default().with_turning(true));
    bench.own::<AnimationPlayer>().speed = 20.0 / 13.0;
    bench.step(13);
    at(bench.own::<Transform>().position, [1.0, 0.0, -1.0]);
    near(bench.own::<Transform>().rotation.dot(Quat::from_rotation_y(PI)).abs(), 1.0);
    bench.step(3);
    near(bench.local("hip").rotation.w.abs(), 1.0);
}
