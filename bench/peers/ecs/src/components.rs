//! The components that all libraries store, and the worlds that several workloads share.

use oriel_core::math::Vec3;

pub const MILLION: usize = 1_000_000;

macro_rules! components {
    ($($name:ident $(($field:ty))?;)*) => {$(
        #[derive(oriel_ecs::Component, bevy_ecs::component::Component, Clone, Copy, Default)]
        pub struct $name $((pub $field))?;
    )*};
}
pub(crate) use components;

components! {
    Position(Vec3);
    Velocity(Vec3);
}

/// The components of entity number `index`.
#[inline]
pub fn mover(index: usize) -> (Position, Velocity) {
    (Position(Vec3::new((index % 1000) as f32, 0.0, 1.0)), Velocity(Vec3::new(1.0, (index % 7) as f32, -2.0)))
}

/// Does not depend on the order, because every partial sum is exact.
pub fn total<'a>(positions: impl IntoIterator<Item = &'a Position>) -> f64 {
    positions.into_iter().flat_map(|position| position.0.to_array()).map(|part| f64::from(part * 1024.0).round()).sum()
}

pub fn oriel_total(world: &mut oriel_ecs::World) -> f64 {
    total(world.query::<&Position, ()>().unwrap())
}

pub fn bevy_total(world: &mut bevy_ecs::world::World) -> f64 {
    total(world.query::<&Position>().iter(world))
}

pub fn hecs_total(world: &mut hecs::World) -> f64 {
    total(world.query_mut::<&Position>())
}

pub fn oriel_movers(count: usize) -> (oriel_ecs::World, Vec<oriel_ecs::Entity>) {
    let mut world = oriel_ecs::World::new(0);
    world.set_threads(1);
    let entities = world.spawn_batch((0..count).map(mover)).unwrap();
    (world, entities)
}

pub fn bevy_movers(count: usize) -> (bevy_ecs::world::World, Vec<bevy_ecs::entity::Entity>) {
    let mut world = bevy_ecs::world::World::new();
    let entities = world.spawn_batch((0..count).map(mover)).collect();
    (world, entities)
}

pub fn hecs_movers(count: usize) -> (hecs::World, Vec<hecs::Entity>) {
    let mut world = hecs::World::new();
    let entities = world.spawn_batch((0..count).map(mover)).collect();
    (world, entities)
}
