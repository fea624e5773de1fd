//! What a system function can ask for.
//!
//! Invariant: a parameter reaches only what it declared in `prepare`. The schedule refuses a system whose parameters
//! conflict, and never runs two conflicting systems at once.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

use bumpalo::Bump;
use oriel_core::{Error, Result};

use crate::{
    Arena, Commands, Component, ComponentId, Mut, Query, QueryData, QueryFilter, Removed, Resource, World,
    commands::Batch,
    data::Role,
    query::{self, Plan, Terms},
    removed::Cursor,
    world::resources,
};

/// All that one system reaches.
#[doc(hidden)]
#[derive(Default)]
pub struct Access {
    pub(crate) terms: Vec<Terms>,
    /// How many `Commands` it takes.
    pub(crate) commands: u32,
    pub(crate) exclusive: bool,
    /// When it last had a turn, whether or not its conditions let it run.
    pub(crate) turn: Cursor,
    /// The events, and the components whose removals, it reads.
    pub(crate) logs: Vec<ComponentId>,
}

impl Access {
    pub(crate) fn read_log(&mut self, world: &mut World, id: ComponentId) {
        world.extras_mut(id).readers.add(&self.turn);
        self.logs.push(id);
    }

    /// Whether it filters by changes to this component.
    pub(crate) fn watches(&self, id: ComponentId) -> bool {
        self.terms.iter().flat_map(|terms| &terms.changes).flatten().any(|change| change.0 == id)
    }

    pub(crate) fn single(&mut self, id: ComponentId, write: bool) -> ComponentId {
        let mut terms = Terms::default();
        if write { &mut terms.writes } else { &mut terms.reads }.push(id);
        self.terms.push(terms);
        id
    }
}

/// One run of a system.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Turn<'w> {
    pub(crate) world: &'w World,
    pub(crate) last_run: u64,
    pub(crate) last_turn: u64,
    pub(crate) now: u64,
}

/// Something that a system function can take: `Query`, `Res`, `ResMut`, `Commands`, `Local`, `Removed`, `Errors`,
/// `EventReader`, `EventWriter`, `Arena`, or a tuple of them.
///
/// # Safety
/// `prepare` must declare all that `get` reaches.
pub unsafe trait SystemParam {
    #[doc(hidden)]
    type State: Send + 'static;
    #[doc(hidden)]
    type Item<'w>;

    #[doc(hidden)]
    fn prepare(world: &mut World, access: &mut Access) -> Result<Self::State>;

    /// # Safety
    /// The caller must hold the declared access for `'w`, in the World that the state was prepared for.
    #[doc(hidden)]
    unsafe fn get<'w>(state: &'w mut Self::State, turn: Turn<'w>) -> Result<Self::Item<'w>>;

    /// Hands over what the system queued.
    #[doc(hidden)]
    fn finish(_: &mut Self::State, _: &mut World, _system: &str) {}

    /// Forgets what it kept from before a restore.
    #[doc(hidden)]
    fn reset(_: &mut Self::State) {}

    /// Roughly how many rows it will visit.
    #[doc(hidden)]
    fn size(_: &mut Self::State, _: &World) -> usize {
        0
    }
}

// SAFETY: the plan's terms are declared.
unsafe impl<D: QueryData + 'static, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type State = (Plan, D::Ids);
    type Item<'w> = Query<'w, D, F>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<Self::State> {
        query::prepare::<D, F>(world).inspect(|(plan, _)| access.terms.push(plan.terms.clone()))
    }

    #[inline]
    unsafe fn get<'w>((plan, ids): &'w mut Self::State, turn: Turn<'w>) -> Result<Self::Item<'w>> {
        plan.refresh(turn.world);
        // SAFETY: the plan is fresh, and the caller holds its access.
        Ok(unsafe { Query::new(turn.world, plan, *ids, turn.last_run, turn.now) })
    }

    fn size((plan, _): &mut Self::State, world: &World) -> usize {
        plan.refresh(world);
        plan.size()
    }
}

/// Reads a resource. Take `Option<Res<T>>` if it may be absent.
pub struct Res<'w, T> {
    value: &'w T,
    changed: bool,
}

impl<T> Res<'_, T> {
    /// Whether it was inserted or written since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.changed
    }
}

impl<T> Deref for Res<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

/// Writes a resource. Take `Option<ResMut<T>>` if it may be absent.
pub type ResMut<'w, T> = Mut<'w, T>;

// SAFETY: the read is declared.
unsafe impl<T: Resource> SystemParam for Option<Res<'_, T>> {
    type State = ComponentId;
    type Item<'w> = Option<Res<'w, T>>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<ComponentId> {
        world.registry.of::<T>(Role::Resource, T::declaration).map(|id| access.single(id, false))
    }

    unsafe fn get<'w>(id: &'w mut ComponentId, turn: Turn<'w>) -> Result<Self::Item<'w>> {
        Ok(turn.world.single(*id).map(|table| Res {
            value: table.record(0, 0).downcast(),
            changed: table.columns()[0].stamps.get(0).0 > turn.world.stamp(turn.last_run),
        }))
    }
}

// SAFETY: the write is declared.
unsafe impl<T: Resource> SystemParam for Option<ResMut<'_, T>> {
    type State = ComponentId;
    type Item<'w> = Option<ResMut<'w, T>>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<ComponentId> {
        world.registry.of::<T>(Role::Resource, T::declaration).map(|id| access.single(id, true))
    }

    unsafe fn get<'w>(id: &'w mut ComponentId, turn: Turn<'w>) -> Result<Self::Item<'w>> {
        // SAFETY: the id is that of `T`, and the caller holds the write.
        Ok(turn.world.single(*id).map(|table| unsafe { Mut::new(&table.columns()[0], 0, turn.world.stamp(turn.now)) }))
    }
}

macro_rules! required {
    ($($param:ident)*) => {$(
        // SAFETY: it is the optional form, unwrapped.
        unsafe impl<T: Resource> SystemParam for $param<'_, T> {
            type State = ComponentId;
            type Item<'w> = $param<'w, T>;

            fn prepare(world: &mut World, access: &mut Access) -> Result<ComponentId> {
                Option::<Self>::prepare(world, access)
            }

            unsafe fn get<'w>(id: &'w mut ComponentId, turn: Turn<'w>) -> Result<Self::Item<'w>> {
                // SAFETY: as the caller says.
                unsafe { Option::<Self>::get(id, turn) }?.ok_or_else(|| resources::missing(std::any::type_name::<T>()))
            }
        }
    )*};
}
required!(Res ResMut);

// SAFETY: it reads only which handles are free, which no system can change while others run.
unsafe impl SystemParam for Commands<'_> {
    type State = Batch;
    type Item<'w> = Commands<'w>;

    fn prepare(_: &mut World, access: &mut Access) -> Result<Batch> {
        access.commands += 1;
        Ok(Batch::default())
    }

    unsafe fn get<'w>(batch: &'w mut Batch, turn: Turn<'w>) -> Result<Commands<'w>> {
        Ok(Commands::new(batch, turn.world))
    }

    fn finish(batch: &mut Batch, world: &mut World, system: &str) {
        world.apply(batch, system);
    }

    fn reset(batch: &mut Batch) {
        batch.clear();
    }
}

/// Memory that one system keeps between its runs, such as a list to reuse. It is outside the hash and snapshots,
/// and a restore resets it, so game state belongs in a resource instead.
pub struct Local<'w, T>(&'w mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

// SAFETY: it reaches nothing in the World.
unsafe impl<T: Default + Send + 'static> SystemParam for Local<'_, T> {
    type State = T;
    type Item<'w> = Local<'w, T>;

    fn prepare(_: &mut World, _: &mut Access) -> Result<T> {
        Ok(T::default())
    }

    unsafe fn get<'w>(state: &'w mut T, _: Turn<'w>) -> Result<Local<'w, T>> {
        Ok(Local(state))
    }

    fn reset(state: &mut T) {
        *state = T::default();
    }
}

/// Reports failures that do not stop the game, as [`World::report`] does.
pub struct Errors<'w>(&'w mut Vec<Error>);

impl Errors<'_> {
    /// Records one.
    pub fn report(&mut self, error: impl Into<Error>) {
        self.0.push(error.into());
    }
}

// SAFETY: it reaches nothing in the World.
unsafe impl SystemParam for Errors<'_> {
    type State = Vec<Error>;
    type Item<'w> = Errors<'w>;

    fn prepare(_: &mut World, _: &mut Access) -> Result<Self::State> {
        Ok(Vec::new())
    }

    unsafe fn get<'w>(errors: &'w mut Self::State, _: Turn<'w>) -> Result<Errors<'w>> {
        Ok(Errors(errors))
    }

    fn finish(errors: &mut Self::State, world: &mut World, _: &str) {
        errors.drain(..).for_each(|error| world.report(error));
    }

    fn reset(errors: &mut Self::State) {
        errors.clear();
    }
}

// SAFETY: it reads a log that no system can change while others run.
unsafe impl<T: Component> SystemParam for Removed<'_, T> {
    type State = ComponentId;
    type Item<'w> = Removed<'w, T>;

    fn prepare(world: &mut World, access: &mut Access) -> Result<ComponentId> {
        world.register::<T>().inspect(|&id| access.read_log(world, id))
    }

    unsafe fn get<'w>(id: &'w mut ComponentId, turn: Turn<'w>) -> Result<Self::Item<'w>> {
        Ok(Removed::new(turn.world, *id, turn.last_turn))
    }
}

// SAFETY: it reaches nothing in the World.
unsafe impl SystemParam for Arena<'_> {
    type State = Bump;
    type Item<'w> = Arena<'w>;

    fn prepare(_: &mut World, _: &mut Access) -> Result<Bump> {
        Ok(Bump::new())
    }

    unsafe fn get<'w>(memory: &'w mut Bump, _: Turn<'w>) -> Result<Arena<'w>> {
        memory.reset();
        Ok(Arena(memory))
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        #[allow(unused_variables, unused_unsafe)]
        // SAFETY: each element declares its own access.
        unsafe impl<$($name: SystemParam),*> SystemParam for ($($name,)*) {
            type State = ($($name::State,)*);
            type Item<'w> = ($($name::Item<'w>,)*);

            fn prepare(world: &mut World, access: &mut Access) -> Result<Self::State> {
                Ok(($($name::prepare(world, access)?,)*))
            }

            #[inline]
            unsafe fn get<'w>(state: &'w mut Self::State, turn: Turn<'w>) -> Result<Self::Item<'w>> {
                // SAFETY: as the caller says.
                unsafe { Ok(($($name::get(&mut state.$index, turn)?,)*)) }
            }

            fn finish(state: &mut Self::State, world: &mut World, system: &str) {
                $($name::finish(&mut state.$index, world, system);)*
            }

            fn reset(state: &mut Self::State) {
                $($name::reset(&mut state.$index);)*
            }

            fn size(state: &mut Self::State, world: &World) -> usize {
                0 $(+ $name::size(&mut state.$index, world))*
            }
        }
    };
}
crate::for_tuples!(tuple);
