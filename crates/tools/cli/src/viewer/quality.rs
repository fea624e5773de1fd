//! The settings that bring a picture nearest to the truth, whatever they cost.
//!
//! Invariant: they are components that any game may use, and depend on nothing of the subject but its size.

use oriel::prelude::*;

use super::{framing::View, shown};

/// With fewer samples than this a picture is a draft, and light that takes many frames to settle is left out.
const DRAFT: u32 = 4;

/// Gives a camera its effects, and shadows to the `environment` and to `lamps`.
pub fn apply(
    world: &mut World,
    [camera, environment]: [Entity; 2],
    lamps: Vec<Entity>,
    view: &View,
    samples: u32,
) -> Result<()> {
    world.insert(camera, Taa::default().with_samples(samples))?;
    if samples >= DRAFT {
        let (across, thickness) = ((2.0 * view.radius).min(1e5), (0.01 * view.radius).min(1e5));
        let bounce = ScreenSpaceBounce::default().with_radius(across).with_thickness(thickness);
        let mirrored = ScreenSpaceReflections::default().with_distance(1.5 * across).with_thickness(thickness);
        let mirrored = mirrored.with_max_roughness(1.0).with_quality(Quality::High);
        world.insert(camera, (bounce.with_quality(Quality::High), mirrored))?;
        world.insert(environment, Transform::at(view.middle))?;
        let shadows = Shadows::default().with_resolution(512).with_softness(1.5);
        fit(world, environment, shadows.with_distance(view.radius * 1.02))?;
    }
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

/// Gives a light shadows, as fine as the budget has room for.
fn fit(world: &mut World, light: Entity, finest: Shadows) -> Result<()> {
    let mut sizes = (0..3).map(|halvings| finest.with_resolution(finest.resolution >> halvings));
    let fitting = sizes.find(|shadows| shadows.check(world, light).is_ok());
    fitting.map_or(Ok(()), |shadows| world.insert(light, shadows))
}
