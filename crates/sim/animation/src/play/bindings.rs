//! Which program each entity plays, and on which joints.
//!
//! Invariant: all that is here can be worked out again from the World and the library, and is dropped as soon as
//! that might give something else.

use std::sync::Arc;

use oriel_core::{Guid, Result, SortedMap};
use oriel_ecs::{Entity, World};

use super::program::{Program, mix};
use crate::{
    joints::{Renames, missing},
    library::Library,
};

/// A program on one model.
pub struct Binding {
    pub program: Arc<Program>,
    /// One for each of its paths.
    pub joints: Vec<Entity>,
    /// Of both.
    pub digest: u32,
}

pub struct Bindings {
    programs: SortedMap<Vec<Guid>, Arc<Program>>,
    bound: SortedMap<Entity, (Arc<Program>, Result<Arc<Binding>>)>,
    renames: Renames,
    /// The World's epoch and the library's revision.
    made_from: [u64; 2],
}

impl Bindings {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self {
            programs: SortedMap::new(),
            bound: SortedMap::new(),
            renames: Renames::new(world)?,
            made_from: [0; 2],
        })
    }

    /// Forgets what may no longer hold. `players` is how many entities may have a binding.
    pub fn refresh(&mut self, world: &World, library: &Library, players: usize) {
        let (renamed, now) = (self.renames.gather(world), [world.epoch(), library.revision]);
        if std::mem::replace(&mut self.made_from, now) != now {
            self.bound.clear();
            self.programs.clear();
        }
        if !renamed.is_empty() || self.bound.len() > players {
            let is_intact = |entity: &Entity| renamed.binary_search(entity).is_err();
            self.bound.retain(|owner, (_, bound)| {
                world.contains(*owner)
                    && is_intact(owner)
                    && bound.as_ref().is_ok_and(|it| it.joints.iter().all(is_intact))
            });
        }
    }

    /// None while the entity's model is on its way. `make` is called if there is no program with this key.
    pub fn get(
        &mut self,
        world: &World,
        owner: Entity,
        key: impl Iterator<Item = Guid> + Clone,
        make: impl FnOnce(Vec<Guid>) -> Program,
    ) -> Result<Option<Arc<Binding>>> {
        if let Some((_, bound)) = self.bound.get(&owner).filter(|it| key.clone().eq(it.0.key.iter().copied())) {
            return bound.clone().map(Some);
        }
        // Each order of fading clips has a program of its own, so the unused ones must not pile up.
        if self.programs.len() > 256 + self.bound.len() {
            self.programs.retain(|_, program| Arc::strong_count(program) > 1);
        }
        let program = self.programs.entry(key.collect()).or_insert_with_key(|key| make(key.clone()).into()).clone();
        let found = match &program.stranger {
            Some(name) => Err(missing(world, owner, name, &program.name)),
            None => program.paths.find(world, owner, true, &program.name),
        };
        let Some(found) = found.transpose() else { return Ok(None) };
        let bound = found.map(|joints| {
            let words = joints.iter().flat_map(|it| [it.to_bits() as u32, (it.to_bits() >> 32) as u32]);
            Arc::new(Binding { digest: words.fold(program.digest, mix), program: program.clone(), joints })
        });
        self.bound.insert(owner, (program, bound.clone()));
        bound.map(Some)
    }
}
