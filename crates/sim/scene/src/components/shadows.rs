//! Shadows, and what they take of their budget.
//!
//! Invariant: lights get room in the order of their entities' indices, so a World can tell, with no renderer, which have it.

use oriel_core::{Error, Result, codes};
use oriel_ecs::{Component, Entity, QueryState, World};
use oriel_frame::lights::Budget;
use serde::Serialize;

use crate::{
    AreaLight, DirectionalLight, EnvironmentLight, Hierarchy, PointLight, SpotLight, Transform,
    tree::{invalid, is_shown},
};

/// The widest spot that one map serves. Any wider has a cube.
const WIDEST_CONE: f32 = 1.1;

/// Makes this entity's light cast shadows: a directional, point, spot, area or environment light.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Shadows {
    /// The side of each of its maps, rounded up to a power of two from 64. With 0, it is 1,024 for a directional
    /// light, 256 for the environment and 512 for the rest.
    #[field(max = 2048)]
    pub resolution: u32,
    /// The radius of an edge's blur, in texels of its map.
    #[field(min = 0, max = 8)]
    pub softness: f32,
    /// How far a directional light's shadows reach from the camera, or the environment's from this entity.
    #[field(unit = "m", min = 0)]
    pub distance: f32,
    /// How many maps a directional light has, each for a farther part of the view.
    #[field(min = 1, max = 4)]
    pub cascades: u32,
    /// How far to look through the picture for what is too fine for a map. 0 is off; 0.2 suits people.
    #[field(unit = "m", min = 0)]
    pub contact: f32,
    /// Raise it if surfaces shade themselves in stripes. Lower it if shadows come loose from what casts them.
    #[field(min = 0, max = 16)]
    pub bias: f32,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { resolution: 0, softness: 1.0, distance: 60.0, cascades: 4, contact: 0.0, bias: 1.0 }
    }
}

/// The room for shadow maps, and who has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShadowBudget {
    /// How many maps there may be.
    pub maps: u32,
    /// How many more.
    pub free_maps: u32,
    /// How many texels they may have in all.
    pub texels: u64,
    /// How many more.
    pub free_texels: u64,
    /// Each shown light that has `Shadows`, in the order in which they get room.
    pub lights: Vec<ShadowUse>,
}

/// What one light asks of the budget.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ShadowUse {
    /// The path of its entity.
    pub name: String,
    /// How many maps.
    pub maps: u32,
    /// The side of each, in texels.
    pub resolution: u32,
    /// Whether it has them.
    pub granted: bool,
}

/// Which of an entity's lights casts its shadows. Of several, it is the first in this order.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Casting {
    Sun,
    Spot,
    Area,
    Point,
    Sky,
}

impl Shadows {
    /// What this would ask for on an entity: for which light, how many maps, and their side.
    pub(crate) fn request(&self, world: &World, entity: Entity) -> Result<(Casting, u32, u32)> {
        let Self { resolution, softness, distance, cascades, contact, bias } = *self;
        let within = |number: f32, most: f32| (0.0..=most).contains(&number);
        let rules = [
            (resolution <= Budget::PAGE, "a `resolution` of at most 2,048"),
            (within(softness, 8.0), "a `softness` from 0 to 8"),
            (within(distance, 1e9) && distance > 0.0, "a finite `distance` above 0"),
            ((1..=4).contains(&cascades), "from 1 to 4 `cascades`"),
            (within(contact, f32::MAX), "a `contact` of 0 or more"),
            (within(bias, 16.0), "a `bias` from 0 to 16"),
        ];
        if let Some((_, wanted)) = rules.iter().find(|rule| !rule.0) {
            return Err(invalid(world, entity, "Shadows", wanted));
        }
        let (casting, maps, side) = if world.has::<DirectionalLight>(entity) {
            (Casting::Sun, cascades, 1024)
        } else if let Some(spot) = world.try_get::<SpotLight>(entity) {
            (Casting::Spot, if spot.profile.is_none() && spot.outer_angle <= WIDEST_CONE { 1 } else { 6 }, 512)
        } else if world.has::<AreaLight>(entity) {
            (Casting::Area, 6, 512)
        } else if world.has::<PointLight>(entity) {
            (Casting::Point, 6, 512)
        } else if world.has::<EnvironmentLight>(entity) {
            (Casting::Sky, Budget::SKY_MAPS, 256)
        } else {
            return Err(invalid(world, entity, "Shadows", "a light on the same entity"));
        };
        Ok((casting, maps, if resolution == 0 { side } else { resolution.next_power_of_two().max(Budget::LEAST_SIDE) }))
    }

    /// The room for shadow maps, as this World's lights use it.
    pub fn budget(world: &mut World) -> Result<ShadowBudget> {
        let (free, lights) = share_out(world, None)?;
        let Budget { maps, texels } = Budget::WHOLE;
        Ok(ShadowBudget { maps, free_maps: free.maps, texels, free_texels: free.texels, lights })
    }

    /// Whether this would fit on `light`, in place of any that it has, and leave every other light its room. It fails
    /// with `shadow-budget-exceeded` if not.
    pub fn check(&self, world: &mut World, light: Entity) -> Result<()> {
        if !world.contains(light) {
            return Err(codes::StaleEntity { entity: light.to_string() }.into());
        }
        let (_, maps, side) = self.request(world, light)?;
        share_out(world, Some(light))?.0.take(maps, side).map_err(|short| exceeded(world, light, short))
    }
}

/// The shown entities that have `Shadows`, in the order in which they get room.
pub(crate) fn in_turn<'a, 'l>(
    world: &World,
    all: impl Iterator<Item = (Entity, &'a Shadows)>,
    list: &'l mut Vec<(Entity, Shadows)>,
) -> &'l [(Entity, Shadows)] {
    list.clear();
    list.extend(all.filter(|row| is_shown(world, row.0)).map(|(entity, shadows)| (entity, *shadows)));
    list.sort_unstable_by_key(|row| row.0.index());
    list
}

#[cold]
pub(crate) fn exceeded(world: &World, light: Entity, (what, needed, free): (&str, u64, u64)) -> Error {
    codes::ShadowBudgetExceeded { entity: world.path(light), what: what.into(), needed, free }.into()
}

fn share_out(world: &mut World, without: Option<Entity>) -> Result<(Budget, Vec<ShadowUse>)> {
    let mut query = QueryState::<(Entity, &Shadows)>::new(world)?;
    let (mut free, mut lights) = (Budget::WHOLE, Vec::new());
    for &(entity, shadows) in
        in_turn(world, query.read(world).into_iter().filter(|row| Some(row.0) != without), &mut Vec::new())
    {
        if let Ok((_, maps, resolution)) = shadows.request(world, entity) {
            let granted = free.take(maps, resolution).is_ok();
            lights.push(ShadowUse { name: world.path(entity), maps, resolution, granted });
        }
    }
    Ok((free, lights))
}
