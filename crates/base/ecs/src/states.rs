//! Game states, such as a menu and play.
//!
//! Invariant: a state changes only at the start of an update, so every system of that update sees the same one.
#![allow(unsafe_code)]

use std::mem::offset_of;

use oriel_core::Result;

use crate::{
    Codec, Component, Declaration, Entity, FieldDeclaration, FieldValue, First, IntoSystem, Label, Res, Resource,
    Schedule, SystemId, Update, World,
};

/// The resource that holds the current `S`. By name it is called as `S` is.
#[derive(Debug)]
pub struct State<S> {
    current: S,
    next: S,
    entered: bool,
}

impl<S: Label> State<S> {
    /// Starts in `initial`, which the next update enters.
    pub fn new(initial: S) -> Self {
        Self { current: copy(&initial), next: initial, entered: false }
    }

    /// The current state.
    pub fn get(&self) -> S {
        copy(&self.current)
    }

    /// Asks for this state from the next update on. Asking for the current one changes nothing.
    pub fn set(&mut self, next: S) {
        self.next = next;
    }
}

/// Despawns its entity when this state is left. By name it is `During` and the state's type: `DuringScreen`.
#[derive(Debug)]
pub struct During<S>(pub S);

fn copy<S: Label>(state: &S) -> S {
    S::from_index(state.index()).expect("a label's own index")
}

impl<S: Label> Default for State<S> {
    fn default() -> Self {
        Self::new(S::blank())
    }
}

impl<S: Label> Default for During<S> {
    fn default() -> Self {
        Self(S::blank())
    }
}

fn field<T: FieldValue>(name: &'static str, doc: &'static str, offset: usize) -> FieldDeclaration {
    FieldDeclaration { name, doc, unit: "", min: None, max: None, derived: false, offset, codec: Codec::of::<T>() }
}

impl<S: Label> Resource for State<S> {
    fn declaration() -> Declaration {
        let fields = [
            field::<S>("current", "The current state.", offset_of!(Self, current)),
            field::<S>("next", "The state from the next update on.", offset_of!(Self, next)),
            field::<bool>("entered", "Whether the first state has been entered.", offset_of!(Self, entered)),
        ];
        // SAFETY: these are the fields of `Self`.
        unsafe { Declaration::of::<Self>(S::NAME, "A game state.", false, &fields) }
    }
}

impl<S: Label> Component for During<S> {
    fn declaration() -> Declaration {
        let fields = [field::<S>("value", "The state that the entity ends with.", offset_of!(Self, 0))];
        // SAFETY: this is the field of `Self`.
        unsafe {
            Declaration::of::<Self>(&format!("During{}", S::NAME), "Ends its entity with a state.", false, &fields)
        }
    }
}

/// The schedule that runs when this state is entered.
pub fn on_enter<S: Label>(state: S) -> Schedule {
    format!("enter {}.{}", S::NAME, state.label()).into()
}

/// The schedule that runs when this state is left, before its entities are despawned.
pub fn on_exit<S: Label>(state: S) -> Schedule {
    format!("exit {}.{}", S::NAME, state.label()).into()
}

/// A condition that holds in this state.
pub fn in_state<S: Label>(state: S) -> impl Fn(Res<State<S>>) -> bool {
    move |current| current.current.index() == state.index()
}

impl World {
    /// Adds the system that makes the changes asked of the resource [`State<S>`].
    #[doc(hidden)]
    pub fn drive_state<S: Label>(&mut self) -> Result<SystemId> {
        self.register::<During<S>>()?;
        self.add_system(Update, change_state::<S>.in_set(First))
    }

    /// Despawns the entities whose [`During`] state passes the test.
    #[doc(hidden)]
    pub fn despawn_during<S: Label>(&mut self, test: impl Fn(&S) -> bool) -> Result<()> {
        let id = self.register::<During<S>>()?;
        let ends = |&entity: &Entity| self.get::<During<S>>(entity).is_ok_and(|during| test(&during.0));
        let ending: Vec<_> = self.holders(id).filter(ends).collect();
        // One may have gone with its parent.
        ending.into_iter().try_for_each(|entity| if self.contains(entity) { self.despawn(entity) } else { Ok(()) })
    }

    fn run_if_added(&mut self, schedule: Schedule) -> Result<()> {
        if self.schedules.has(&schedule) { self.run_schedule(schedule) } else { Ok(()) }
    }
}

fn change_state<S: Label>(world: &mut World) -> Result<()> {
    let state = world.resource::<State<S>>()?;
    let (current, next) = (state.get(), copy(&state.next));
    if !state.entered {
        world.resource_mut::<State<S>>()?.entered = true;
        world.run_if_added(on_enter(copy(&current)))?;
    }
    if current.index() == next.index() {
        return Ok(());
    }
    world.run_if_added(on_exit(copy(&current)))?;
    world.despawn_during(|state: &S| state.index() == current.index())?;
    world.resource_mut::<State<S>>()?.current = copy(&next);
    world.run_if_added(on_enter(next))
}
