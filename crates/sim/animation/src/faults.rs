//! Reports what is wrong with an entity once, and again only if it was right in between.

use oriel_core::{Error, Result, SortedMap};
use oriel_ecs::{Entity, World};
use oriel_scene::invalid;

#[derive(Default)]
pub struct Faults {
    known: SortedMap<Entity, Error>,
    news: Vec<Error>,
}

impl Faults {
    /// Notes how an entity fared.
    pub fn note(&mut self, entity: Entity, outcome: Result<()>) {
        match outcome {
            Ok(()) => _ = self.known.remove(&entity),
            Err(error) if self.known.get(&entity) == Some(&error) => {}
            Err(error) => {
                self.news.push(error.clone());
                self.known.insert(entity, error);
            }
        }
    }

    pub fn report(&mut self, world: &mut World) {
        if !self.news.is_empty() {
            self.known.retain(|&entity, _| world.contains(entity));
            self.news.drain(..).for_each(|error| world.report(error));
        }
    }
}

/// Fails unless `holds`, saying what the entity's component should have had.
pub fn require(holds: bool, world: &World, entity: Entity, component: &str, wanted: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(world, entity, component, wanted)) }
}

/// Whether each is finite and not negative.
pub fn are_amounts(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| (0.0..f32::INFINITY).contains(number))
}
