use oriel_core::math::{Vec3, vec3};
use oriel_ecs::Entity;
use oriel_physics::{Collider, Joint, JointKind, RigidBody};

use crate::{Lab, close, near};

fn hung(lab: &mut Lab, position: Vec3, joint: Joint) -> Entity {
    lab.put(position, (RigidBody::dynamic(), Collider::ball(0.2), joint))
}

#[test]
fn a_pendulum_keeps_its_length_and_its_period() {
    let mut lab = Lab::empty();
    let pivot = Joint::new(JointKind::Hinge, None).with_axis(Vec3::Z).with_anchor(vec3(-0.2, 1.99, 0.0));
    let bob = hung(&mut lab, vec3(0.2, -1.99, 0.0), pivot);
    // Half of 2π √(2 / 9.81) seconds.
    lab.run(85);
    close(lab.at(bob), vec3(-0.2, -1.99, 0.0), 0.012);
}

#[test]
fn each_kind_leaves_its_own_freedom() {
    let mut lab = Lab::empty();
    let post = lab.put(Vec3::ZERO, RigidBody::fixed());
    let joint = |kind| Joint::new(kind, post);
    let welded = hung(&mut lab, Vec3::X, joint(JointKind::Fixed));
    let slider =
        hung(&mut lab, Vec3::Z * 3.0, joint(JointKind::Slider).with_axis(vec3(3.0, 4.0, 0.0)).with_limits(-1.0, 0.0));
    let rope = hung(&mut lab, Vec3::Z * 6.0, joint(JointKind::Rope).with_length(2.0).with_other_anchor(Vec3::Z * 6.0));
    let spring = joint(JointKind::Spring).with_stiffness(20.0).with_damping(6.0).with_other_anchor(Vec3::Z * 9.0);
    let spring = hung(&mut lab, vec3(0.0, -1.0, 9.0), spring);
    let arm = joint(JointKind::Ball).with_axis(Vec3::X).with_anchor(-Vec3::X).with_limits(0.0, 0.0).with_swing(0.5);
    let arm = hung(&mut lab, vec3(1.0, 0.0, 12.0), arm);
    lab.run(300);
    close(lab.at(welded), Vec3::X, 0.01);
    close(lab.at(slider), vec3(-0.6, -0.8, 3.0), 0.01);
    close(lab.at(rope), vec3(0.0, -2.0, 6.0), 0.01);
    close(lab.at(spring), vec3(0.0, -1.0 - 9.81 / 20.0, 9.0), 0.03);
    close(lab.at(arm), vec3(0.878, -0.479, 12.0), 0.02);
    assert!(lab.body(welded).sleeping);

    lab.remove::<Joint>(welded).unwrap();
    lab.run(60);
    near(lab.at(welded).y, -4.9, 0.1);
    lab.despawn(post).unwrap();
    lab.run(60);
    near(lab.at(rope).y, -6.9, 0.1);
}

#[test]
fn a_motor_reaches_its_speed_and_follows_edits() {
    let mut lab = Lab::empty();
    let wheel =
        hung(&mut lab, Vec3::ZERO, Joint::new(JointKind::Hinge, None).with_motor_speed(3.0).with_motor_force(5.0));
    let door = hung(
        &mut lab,
        Vec3::X,
        Joint::new(JointKind::Hinge, None).with_target(1.0).with_stiffness(2.0).with_damping(0.4),
    );
    lab.run(120);
    close(lab.body(wheel).angular_velocity, Vec3::Y * 3.0, 0.02);
    close(lab.transform(door).rotation.to_scaled_axis(), Vec3::Y, 0.03);
    lab.get_mut::<Joint>(wheel).unwrap().motor_speed = -2.0;
    lab.run(30);
    close(lab.body(wheel).angular_velocity, Vec3::Y * -2.0, 0.02);
}
