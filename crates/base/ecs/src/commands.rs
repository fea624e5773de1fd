//! Structural changes that wait until their system has ended.
//!
//! Invariant: a batch is checked in full before any of it is applied. Each queued bundle is owned by the batch, in
//! `values`, until it is moved into the World or dropped.
#![allow(unsafe_code)]

use std::{any::TypeId, mem::MaybeUninit};

use oriel_core::{Error, Map, Result, Value, codes};

use crate::{
    Bundle, Component, ComponentId, Entity, World,
    data::{Loose, Parts, Reference, Role},
};

/// Queues spawns, despawns, insertions and removals. They are applied in order when the system ends. If one would
/// fail, none is applied, and `commands-rejected` is reported.
pub struct Commands<'w> {
    batch: &'w mut Batch,
    world: &'w World,
}

impl<'w> Commands<'w> {
    #[doc(hidden)]
    pub fn new(batch: &'w mut Batch, world: &'w World) -> Self {
        Self { batch, world }
    }

    /// Spawns an entity. Later commands of this batch can use the handle.
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let entity = self.reserve();
        self.insert(entity, bundle);
        entity
    }

    /// The handle of a new entity, which must next be given components, if only none.
    #[doc(hidden)]
    pub fn reserve(&mut self) -> Entity {
        let entity = self.world.entities.upcoming(self.batch.spawned.len() - self.batch.claimed);
        *self.batch.spawned.push_mut(entity)
    }

    #[doc(hidden)]
    pub fn reborrow(&mut self) -> Commands<'_> {
        Commands::new(self.batch, self.world)
    }

    /// Like [`World::insert_fields`]. The values are checked now.
    #[doc(hidden)]
    pub fn insert_fields<'a>(
        &mut self,
        entity: Entity,
        components: impl IntoIterator<Item = (ComponentId, &'a Map<String, Value>)>,
    ) -> Result<()> {
        let loose = self.world.build(&mut components.into_iter(), &mut ())?;
        self.batch.commands.push((entity, Command::Loose(loose)));
        Ok(())
    }

    /// Like [`Self::remove`], by id.
    #[doc(hidden)]
    pub fn remove_id(&mut self, entity: Entity, id: ComponentId) {
        self.batch.commands.push((entity, Command::Remove(Reference::Id(id))));
    }

    /// Gives an entity these components, replacing those that it has.
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) {
        unsafe fn drop_bundle<B>(at: *const u8) {
            // SAFETY: the caller gives up a `B`.
            drop(unsafe { at.cast::<B>().read_unaligned() });
        }
        let Batch { values, commands, .. } = self.batch;
        let offset = values.len();
        values.resize(offset + size_of::<B>(), MaybeUninit::uninit());
        // SAFETY: there is room for a `B` from `offset`.
        unsafe { values.as_mut_ptr().add(offset).cast::<B>().write_unaligned(bundle) };
        commands
            .push((entity, Command::Insert { ty: TypeId::of::<B>(), parts: B::parts, offset, drop: drop_bundle::<B> }));
    }

    /// Takes `T` from an entity, if it has one.
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.batch.commands.push((entity, Command::Remove(Reference::of::<T>())));
    }

    /// Ends an entity and its descendants. It may be one that this batch has ended already.
    pub fn despawn(&mut self, entity: Entity) {
        self.batch.commands.push((entity, Command::Despawn));
    }

    /// Runs `work` after the rest of the batch has been applied. An error from it is reported.
    pub fn run(&mut self, work: impl FnOnce(&mut World) -> Result<()> + Send + Sync + 'static) {
        self.batch.afterwards.push(Box::new(work));
    }
}

enum Command {
    Insert { ty: TypeId, parts: Parts, offset: usize, drop: unsafe fn(*const u8) },
    Loose(Loose),
    Remove(Reference),
    Despawn,
}

type Work = Box<dyn FnOnce(&mut World) -> Result<()> + Send + Sync>;

#[doc(hidden)]
#[derive(Default)]
pub struct Batch {
    commands: Vec<(Entity, Command)>,
    values: Vec<MaybeUninit<u8>>,
    afterwards: Vec<Work>,
    spawned: Vec<Entity>,
    /// How many of `spawned` the World has issued.
    claimed: usize,
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.afterwards.is_empty() && self.spawned.is_empty()
    }

    /// Takes the handles that `spawn` promised. No entity may have been made or freed since.
    pub fn claim(&mut self, world: &mut World) {
        let promised = &self.spawned[std::mem::replace(&mut self.claimed, self.spawned.len())..];
        promised.iter().for_each(|&promised| assert!(world.entities.claim() == promised));
    }

    pub(crate) fn apply(&mut self, world: &mut World, owner: &str) -> Result<()> {
        self.claim(world);
        world.begin_checks();
        for (index, (entity, command)) in self.commands.iter().enumerate() {
            if let Err(cause) = self.check(world, *entity, command) {
                self.discard(world);
                let error = codes::CommandsRejected { system: owner.into(), command: index as u64 + 1 };
                return Err(Error::from(error).with_cause(cause));
            }
        }
        for (entity, command) in self.commands.drain(..) {
            match command {
                Command::Insert { ty, parts, offset, .. } => {
                    let bundle = world.typed_bundle(ty, parts)?;
                    // SAFETY: the bundle lies at `offset`, and its command is gone, so it is not used again.
                    unsafe { world.give(entity, bundle, self.values.as_ptr().add(offset).cast()) };
                }
                Command::Loose(loose) => loose.hand_over(|parts, values| {
                    // SAFETY: `hand_over` laid the values out as `parts` says, and gives them up.
                    world.bundle(parts).map(|bundle| unsafe { world.give(entity, bundle, values) })
                })?,
                Command::Remove(component) => {
                    let id = world.registry.resolve(Role::Component, component)?;
                    world.take(entity, id);
                }
                Command::Despawn => world.end_subtree(entity),
            }
        }
        // A handle that was reserved, but whose components were refused, is used up.
        for &entity in &self.spawned {
            if world.entities.is_claimed(entity) {
                world.entities.release(entity);
            }
        }
        for work in self.afterwards.drain(..) {
            work(world).unwrap_or_else(|error| world.report(error));
        }
        self.clear();
        Ok(())
    }

    fn check(&self, world: &mut World, entity: Entity, command: &Command) -> Result<()> {
        match *command {
            Command::Insert { ty, parts, offset, .. } => {
                world.check_alive(entity)?;
                let bundle = world.typed_bundle(ty, parts)?;
                // SAFETY: the bundle lies at `offset`.
                unsafe { world.check_bundle(entity, bundle, self.values.as_ptr().add(offset).cast()) }
            }
            Command::Loose(ref loose) => {
                world.check_alive(entity)?;
                let (parts, values) = loose.packed();
                let bundle = world.bundle(parts)?;
                // SAFETY: `packed` laid the values out as `parts` says.
                unsafe { world.check_bundle(entity, bundle, values.as_ptr().cast()) }
            }
            Command::Remove(component) => {
                world.check_alive(entity)?;
                let id = world.registry.resolve(Role::Component, component)?;
                world.check_remove(entity, id)
            }
            Command::Despawn => world.check_despawn(entity),
        }
    }

    /// Drops the batch. The handles that it has claimed go stale, because the system may have kept them.
    pub fn discard(&mut self, world: &mut World) {
        self.spawned[..self.claimed].iter().rev().for_each(|&entity| world.entities.release(entity));
        self.clear();
    }

    pub(crate) fn clear(&mut self) {
        for (_, command) in self.commands.drain(..) {
            if let Command::Insert { offset, drop, .. } = command {
                // SAFETY: the bundle lies at `offset`, and its command is gone, so it is not used again.
                unsafe { drop(self.values.as_ptr().add(offset).cast()) };
            }
        }
        self.values.clear();
        self.afterwards.clear();
        self.spawned.clear();
        self.claimed = 0;
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.clear();
    }
}
