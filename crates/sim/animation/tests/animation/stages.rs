use std::f32::consts::{FRAC_PI_2, SQRT_2};

use oriel_animation::{AnimationPlayer, SplineIk, SpringBones, SpringCollider, TwoBoneIk};
use oriel_core::math::vec3;
use oriel_ecs::Bundle;
use oriel_navigation::Path;

use crate::*;

impl Bench {
    /// Spawns `hero/goal`.
    pub fn goal(&mut self, position: Vec3, bundle: impl Bundle) -> Entity {
        self.world.spawn((Name::new("goal"), Transform::at(position), ChildOf(self.hero), bundle)).unwrap()
    }

    pub fn positions(&self) -> [Vec3; 4] {
        JOINTS.map(|name| self.global(name).position())
    }
}

#[test]
fn a_limb_reaches_its_target_and_bends_towards_its_pole() {
    for scale in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
        let mut bench = Bench::new();
        bench.own::<Transform>().scale = scale;
        let pole = bench.world.spawn(Transform::at(vec3(0.0, 0.0, 9.0))).unwrap();
        let goal = bench.goal(vec3(SQRT_2, 0.0, 0.0), TwoBoneIk::new("ankle").with_pole(Some(pole)));
        bench.step(1);
        at(bench.positions()[1], [scale.x * SQRT_2 / 2.0, 0.0, SQRT_2 / 2.0]);
        at(bench.positions()[2], [scale.x * SQRT_2, 0.0, 0.0]);
        bench.world.insert(goal, Transform::at(vec3(0.0, -7.0, 0.0))).unwrap();
        bench.step(1);
        at(bench.positions()[2], [0.0, -2.0, 0.0]);
    }
}

#[test]
fn a_stage_never_builds_on_its_own_work_and_leaves_nothing_behind() {
    let mut bench = Bench::new();
    let goal = bench.goal(vec3(5.0, 0.0, 0.0), TwoBoneIk::new("ankle").with_weight(0.5));
    bench.step(20);
    at(bench.positions()[2], [SQRT_2, SQRT_2, 0.0]);
    bench.world.despawn(goal).unwrap();
    bench.step(2);
    assert_eq!(bench.positions(), [0.0, 1.0, 2.0, 3.0].map(|y| Vec3::Y * y));
    assert_eq!(
        bench.world.components_of(bench.joint("hip")).unwrap().len(),
        bench.world.components_of(bench.joint("ankle")).unwrap().len()
    );
}

#[test]
fn ik_follows_the_clip_of_the_same_tick_and_springs_follow_ik() {
    let mut bench = Bench::new();
    let clip = bench.clip("walk", [slide(0, 0.0, 1.0, 1.0)]);
    bench.give((AnimationPlayer::new(clip), SpringBones::new("ankle").with_stiffness(1e9)));
    bench.goal(vec3(1.0, 1.0, 0.0), TwoBoneIk::new("ankle").with_orient(true));
    bench.step(4);
    at(bench.positions()[0], [0.4, 0.0, 0.0]);
    at(bench.positions()[2], [1.0, 1.0, 0.0]);
    at(bench.positions()[3], [1.0, 2.0, 0.0]);
}

#[test]
fn joints_that_are_no_chain_are_reported_and_left_alone() {
    let cases = [
        (Code::InvalidChain, TwoBoneIk::new("knee")),
        (Code::InvalidChain, TwoBoneIk::new("ankle").with_middle("toe")),
        (Code::InvalidChain, TwoBoneIk::default()),
        (Code::JointMissing, TwoBoneIk::new("wrist")),
        (Code::InvalidComponent, TwoBoneIk::new("ankle").with_weight(f32::NAN)),
    ];
    for (code, solver) in cases {
        let mut bench = Bench::new();
        bench.goal(Vec3::X, solver);
        bench.fails(code, "hero/goal");
        at(bench.positions()[3], [0.0, 3.0, 0.0]);
    }
    let mut bench = Bench::new();
    let goal = bench.goal(Vec3::X, TwoBoneIk::new("ankle"));
    bench.world.insert(bench.joint("knee"), Transform::default()).unwrap();
    bench.fails(Code::InvalidChain, "hero/goal");
    bench.world.remove::<TwoBoneIk>(goal).unwrap();
    bench.world.insert(goal, (SplineIk::new("toe", "hip"), Path::default())).unwrap();
    bench.fails(Code::InvalidChain, "hero/goal");
    bench.world.insert(goal, SplineIk::new("hip", "toe")).unwrap();
    bench.fails(Code::InvalidPath, "hero/goal");
}

#[test]
fn a_chain_lies_along_a_path_with_its_twist_spread_evenly() {
    let mut bench = Bench::new();
    let path = Path::new([Vec3::ZERO, vec3(1.6, 0.0, 0.0), vec3(1.6, 0.0, 4.4)]).with_smooth(false);
    let goal = bench.goal(Vec3::ZERO, (path, SplineIk::new("hip", "toe")));
    bench.step(2);
    // The second bone cuts the corner, as the long side of a 3-4-5 triangle.
    bench
        .positions()
        .into_iter()
        .zip([[0., 0., 0.], [1., 0., 0.], [1.6, 0., 0.8], [1.6, 0., 1.8]])
        .for_each(|(a, b)| at(a, b));

    let solver = SplineIk::new("hip", "toe").with_stretch(true).with_twist(3.0 * FRAC_PI_2);
    bench.world.insert(goal, (Path::new([Vec3::ZERO, Vec3::X * 6.0]), solver)).unwrap();
    bench.step(1);
    for (name, (x, up)) in JOINTS.into_iter().zip([(0.0, Vec3::Y), (2.0, Vec3::Z), (4.0, -Vec3::Y), (6.0, -Vec3::Z)]) {
        at(bench.global(name).position(), [x, 0.0, 0.0]);
        at(bench.global(name).rotation() * Vec3::Z, up.into());
    }
}

#[test]
fn springs_lag_keep_their_lengths_and_settle() {
    let mut bench = Bench::new();
    bench.give(SpringBones::new("knee").with_stiffness(40.0));
    bench.step(1);
    bench.own::<Transform>().position.x = 0.5;
    bench.step(1);
    let [_, knee, ankle, toe] = bench.positions();
    assert!(knee.x == 0.5 && ankle.x < 0.25 && toe.x < 0.25, "{ankle} {toe}");
    near(knee.distance(ankle) + ankle.distance(toe), 2.0);
    let snapshot = bench.world.snapshot().unwrap();
    bench.step(3);
    let hash = bench.world.hash();
    bench.world.restore(&snapshot).unwrap();
    bench.step(3);
    assert_eq!(bench.world.hash(), hash);
    bench.step(80);
    at(bench.positions()[3], [0.5, 3.0, 0.0]);
}

#[test]
fn a_spring_that_falls_rests_on_a_collider() {
    let mut bench = Bench::new();
    bench.give(SpringBones::new("ankle").with_stiffness(0.0).with_gravity(vec3(2.0, -2.0, 0.0)));
    bench.goal(vec3(1.0, 2.0, 0.0), SpringCollider::default().with_radius(0.5));
    bench.step(80);
    let toe = bench.positions()[3];
    assert!((toe.distance(vec3(1.0, 2.0, 0.0)) - 0.5).abs() < 0.01 && toe.y > 2.0, "{toe}");
}
