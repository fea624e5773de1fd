//! The settings that bring a picture nearest to the truth, whatever they cost.
//!
//! Invariant: they are components that any game may use, and depend on nothing of the subject but its size.

use oriel::prelude::*;

use super::{framing::View, shown};

/// Gives a camera its effects. An exact frame then settles for `samples` frames.
pub fn refine(world: &mut World, camera: Entity, samples: u32) -> Result<()> {
    world.insert(camera, Taa::default().with_samples(samples))
}

/// Gives shadows to the environment, and to `lamps`, as finely as the budget has room for.
pub fn shade(world: &mut World, environment: Entity, lamps: Vec<Entity>, view: &View) -> Result<()> {
    world.insert(environment, Transform::at(view.middle))?;
    fit(world, environment, Shadows::default().with_distance(view.radius * 1.02).with_resolution(512))?;
    for lamp in lamps {
        let resolution = if world.has::<DirectionalLight>(lamp) { 1024 } else { 512 };
        let shadows = Shadows::default().with_resolution(resolution).with_cascades(3).with_softness(2.0);
        fit(world, lamp, shadows.with_distance(view.far / 2.0))?;
    }
    Ok(())
}

/// The lights of the kinds that a model can have.
pub fn lamps(world: &World) -> Vec<Entity> {
    let suns = shown::<DirectionalLight>(world).map(|(entity, _)| entity);
    let spots = shown::<SpotLight>(world).map(|(entity, _)| entity);
    suns.chain(spots).chain(shown::<PointLight>(world).map(|(entity, _)| entity)).collect()
}

fn fit(world: &mut World, light: Entity, finest: Shadows) -> Result<()> {
    let mut sizes = (0..3).map(|halvings| finest.with_resolution(finest.resolution >> halvings));
    let fitting = sizes.find(|shadows| shadows.check(world, light).is_ok());
    fitting.map_or(Ok(()), |shadows| world.insert(light, shadows))
}
