//! Physics in a bare World.

mod bodies;
mod characters;
mod faults;
mod joints;
mod plane;
mod queries;
mod repeating;
mod shapes;

use std::ops::{Deref, DerefMut};

use oriel_assets::Catalog;
use oriel_core::{
    Error,
    math::{Vec3, vec3},
};
use oriel_ecs::{Bundle, Entity, EventReader, ResMut, Resource, Update, World};
use oriel_physics::{Collider, Contact, Physics, RigidBody};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::Transform;

/// A World with physics, which keeps the contacts that it has had.
struct Lab(World);

#[derive(Default)]
struct Heard(Vec<Contact>);

impl Resource for Heard {}

impl Lab {
    fn empty() -> Self {
        let mut world = World::new(1);
        let engine = |scope: &mut Scope| {
            oriel_scene::plugin(scope, Catalog::default())?;
            oriel_physics::plugin(scope)?;
            scope.resource(Heard::default())?;
            scope.system(Update, |new: EventReader<Contact>, mut heard: ResMut<Heard>| heard.0.extend(new.iter()))
        };
        Plugins::new().start(&mut world, engine).unwrap();
        Self(world)
    }

    /// With a floor whose top is at 0.
    fn new() -> (Self, Entity) {
        let mut lab = Self::empty();
        let floor = lab.put(vec3(0.0, -0.5, 0.0), Collider::cuboid(vec3(200.0, 1.0, 200.0)));
        (lab, floor)
    }

    fn put(&mut self, position: Vec3, bundle: impl Bundle) -> Entity {
        self.spawn((Transform::at(position), bundle)).unwrap()
    }

    /// A dynamic cube, one metre across.
    fn cube(&mut self, position: Vec3) -> Entity {
        self.put(position, (RigidBody::dynamic(), Collider::default()))
    }

    /// Steps, and gives what was reported.
    fn suffer(&mut self, ticks: u32) -> Vec<Error> {
        (0..ticks).for_each(|_| self.step().unwrap());
        self.take_errors()
    }

    #[track_caller]
    fn run(&mut self, ticks: u32) {
        assert_eq!(self.suffer(ticks), []);
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.get::<oriel_scene::GlobalTransform>(entity).unwrap().position()
    }

    fn body(&mut self, entity: Entity) -> &mut RigidBody {
        self.get_mut(entity).unwrap()
    }

    fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.get_mut(entity).unwrap()
    }

    fn physics(&self) -> &Physics {
        self.resource().unwrap()
    }

    fn contacts(&mut self) -> Vec<Contact> {
        std::mem::take(&mut self.resource_mut::<Heard>().unwrap().0)
    }
}

impl Deref for Lab {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Lab {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

#[track_caller]
fn near(found: f32, wanted: f32, slack: f32) {
    assert!((found - wanted).abs() <= slack, "found {found}, wanted {wanted} ± {slack}");
}

#[track_caller]
fn close(found: Vec3, wanted: Vec3, slack: f32) {
    assert!(found.abs_diff_eq(wanted, slack), "found {found}, wanted {wanted} ± {slack}");
}
