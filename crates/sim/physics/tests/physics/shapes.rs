use oriel_assets::BuiltinMesh;
use oriel_core::math::{Quat, Vec3, vec3};
use oriel_ecs::ChildOf;
use oriel_physics::{CastFilter, Collider, ColliderShape, RigidBody};
use oriel_scene::{MeshRenderer, Transform};

use crate::{Lab, near};

/// How high the first thing under a point is.
fn top(lab: &Lab, x: f32, z: f32) -> Option<f32> {
    lab.physics().cast_ray(vec3(x, 50.0, z), -Vec3::Y, 100.0, CastFilter::default()).unwrap().map(|hit| hit.point.y)
}

#[test]
fn each_shape_has_its_size_once_scaled() {
    use ColliderShape::*;
    // The height of each, half-way from its axis to its side, when it is 4 wide and 6 high.
    let slope = 0.75_f32.sqrt();
    let shapes = [(Cuboid, 3.0), (Ball, 8_f32.sqrt()), (Capsule, 1.0 + 2.0 * slope), (Cylinder, 3.0), (Cone, 0.0)];
    for (shape, height) in shapes.into_iter().chain([(Bounds, 3.0), (Hull, 3.0 * slope), (Mesh, 3.0 * slope)]) {
        let mut lab = Lab::empty();
        let transform = Transform::default().with_scale(vec3(4.0, 6.0, -4.0));
        lab.spawn((transform, Collider::new(shape), MeshRenderer::new(BuiltinMesh::Sphere))).unwrap();
        lab.run(1);
        near(top(&lab, 1.0, 0.0).unwrap(), height, 0.02);
        assert_eq!(top(&lab, 3.1, 0.0), None, "{shape:?}");
    }
}

#[test]
fn a_height_field_runs_along_x_and_then_z() {
    let mut lab = Lab::empty();
    let field = Collider::new(ColliderShape::HeightField).with_columns(3).with_size(vec3(8.0, 2.0, 4.0));
    lab.spawn(field.with_heights(vec![0.0, 1.0, 2.0, 10.0, 11.0, 12.0])).unwrap();
    lab.run(1);
    near(top(&lab, 2.0, -1.0).unwrap(), 2.0 * (1.5 + 2.5), 1e-3);
}

#[test]
fn a_collider_takes_the_meshes_under_it_and_follows_their_coming_and_going() {
    let mut lab = Lab::empty();
    let level = lab.put(Vec3::ZERO, Collider::new(ColliderShape::Mesh));
    let turned = Transform::at(Vec3::Y).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let group = lab.spawn((turned, ChildOf(level))).unwrap();
    let cube = MeshRenderer::new(BuiltinMesh::Cube);
    lab.spawn((Transform::default().with_scale(vec3(1.0, 9.0, 9.0)), cube, ChildOf(group))).unwrap();
    let prop = lab.put(vec3(3.0, 4.0, 0.0), (RigidBody::dynamic(), Collider::new(ColliderShape::Mesh), cube));
    lab.run(120);
    near(lab.at(prop).y, 2.0, 0.02);

    let tower = lab.put(vec3(5.0, 0.0, 0.0), (cube, ChildOf(group)));
    lab.run(1);
    near(top(&lab, 0.1, 0.2).unwrap(), 6.5, 1e-3);
    lab.despawn(tower).unwrap();
    lab.run(1);
    near(top(&lab, 0.1, 0.2).unwrap(), 1.5, 1e-3);
}
