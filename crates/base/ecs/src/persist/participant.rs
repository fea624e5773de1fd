//! State that has no schema, such as a physics engine's, but that snapshots must hold.

use oriel_core::Result;

use crate::{ComponentId, Resource, World, data::Role};

/// A resource without a schema that takes part in snapshots. It stays out of the hash and of saves: after a load,
/// which calls [`Self::forget`], it rebuilds itself from components.
pub trait Participant: Resource {
    /// Its name in a snapshot.
    const NAME: &'static str;
    /// The version of its bytes. A snapshot with another is refused.
    const VERSION: u32;

    /// Appends its state.
    fn save(&self, bytes: &mut Vec<u8>);

    /// The value that it had when it wrote these bytes. If this fails, the World is left as it was.
    fn load(&self, bytes: &[u8]) -> Result<Self>;

    /// Called when a save has replaced the World's entities, so that its state describes none of them.
    fn forget(&mut self) {}
}

/// Puts a loaded participant in its place.
pub(super) type Commit = Box<dyn FnOnce(&mut World)>;

pub(crate) struct Member {
    pub(super) id: ComponentId,
    pub(super) name: &'static str,
    pub(super) version: u32,
    pub(super) save: fn(&World, &mut Vec<u8>) -> Result<()>,
    pub(super) load: fn(&World, &[u8]) -> Result<Commit>,
    pub(super) forget: fn(&mut World),
}

impl World {
    /// Makes snapshots hold the resource `T`, whenever the World has one.
    #[doc(hidden)]
    pub fn add_participant<T: Participant>(&mut self) -> Result<()> {
        let id = self.registry.of::<T>(Role::Resource, T::declaration)?;
        match self.participants.binary_search_by_key(&T::NAME, |member| member.name) {
            Ok(at) if self.participants[at].id == id => {}
            Ok(_) => return Err(self.declaration(id).invalid("another participant has its `NAME`")),
            Err(at) => self.participants.insert(
                at,
                Member {
                    id,
                    name: T::NAME,
                    version: T::VERSION,
                    save: |world, bytes| world.resource::<T>().map(|value| value.save(bytes)),
                    load: |world, bytes| {
                        let value = world.resource::<T>()?.load(bytes)?;
                        Ok(Box::new(|world| world.insert_resource(value)))
                    },
                    forget: |world| world.resource_mut::<T>().into_iter().for_each(T::forget),
                },
            ),
        }
        Ok(())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.participants.iter().filter(|member| self.single(member.id).is_some())
    }
}
