//! One scene in Oriel and in bare Rapier.

use oriel_app::App;
use oriel_core::{
    Result,
    math::{Vec3, vec3},
};
use oriel_ecs::{Entity, World};
use oriel_physics::{Collider, Physics, RigidBody};
use oriel_scene::{GlobalTransform, Transform};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

const FLOOR: Vec3 = vec3(400.0, 1.0, 400.0);
const UNDER: Vec3 = vec3(0.0, -0.5, 0.0);

pub struct Scene {
    /// Where each cube of one metre and one kilogram starts. It moves as the floor does.
    pub cubes: Vec<Vec3>,
    /// The floor's velocity, if there is one. What it carries cannot sleep.
    pub floor: Option<Vec3>,
}

pub trait Side {
    fn step(&mut self);

    /// How many cubes are awake.
    fn awake(&self) -> usize;

    fn places(&self) -> Vec<Vec3>;
}

/// An App with every feature, as a game has it.
pub struct Engine(App, Vec<Entity>);

impl Engine {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut app = App::new(|_| Ok(()))?;
        let (world, velocity) = (app.world_mut()?, scene.floor.unwrap_or_default());
        if scene.floor.is_some() {
            let body = if velocity == Vec3::ZERO { RigidBody::fixed() } else { RigidBody::kinematic() };
            world.spawn((Transform::at(UNDER), body.with_velocity(velocity), Collider::cuboid(FLOOR)))?;
        }
        let body = RigidBody::dynamic().with_velocity(velocity);
        let cubes = scene.cubes.iter().map(|&place| world.spawn((Transform::at(place), body, Collider::default())));
        let cubes = cubes.collect::<Result<_>>()?;
        Ok(Self(app, cubes))
    }

    fn world(&self) -> &World {
        self.0.world().expect("the App is running")
    }

    pub fn synced(&self) -> u64 {
        self.world().resource::<Physics>().expect("an App has physics").synced()
    }
}

impl Side for Engine {
    fn step(&mut self) {
        self.0.step_frame().expect("a tick runs");
    }

    fn awake(&self) -> usize {
        self.1.iter().filter_map(|&cube| self.world().try_get::<RigidBody>(cube)).filter(|it| !it.sleeping).count()
    }

    fn places(&self) -> Vec<Vec3> {
        self.1.iter().map(|&cube| self.world().get::<GlobalTransform>(cube).expect("a cube").position()).collect()
    }
}

/// Rapier at its cheapest: no events, and nothing reads where its bodies are.
pub struct Bare(PhysicsWorld, Vec<RigidBodyHandle>);

impl Bare {
    pub fn new(scene: &Scene) -> Self {
        let (mut world, velocity) = (PhysicsWorld::new(), scene.floor.unwrap_or_default());
        let cuboid = |size: Vec3| ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
        if scene.floor.is_some() {
            let is_still = velocity == Vec3::ZERO;
            let body = if is_still { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::kinematic_velocity_based() };
            world.insert(body.translation(UNDER).linvel(velocity), cuboid(FLOOR));
        }
        let damping = RigidBody::default().angular_damping;
        let body = |place| RigidBodyBuilder::dynamic().translation(place).linvel(velocity).angular_damping(damping);
        let cubes = scene.cubes.iter().map(|&place| world.insert(body(place), cuboid(Vec3::ONE)).0).collect();
        Self(world, cubes)
    }
}

impl Side for Bare {
    fn step(&mut self) {
        self.0.step();
    }

    fn awake(&self) -> usize {
        self.1.iter().filter(|&&cube| !self.0.bodies[cube].is_sleeping()).count()
    }

    fn places(&self) -> Vec<Vec3> {
        self.1.iter().map(|&cube| self.0.bodies[cube].translation()).collect()
    }
}
