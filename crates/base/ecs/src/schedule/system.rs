//! Turns functions into systems, and says how they are named, grouped and ordered.
#![allow(unsafe_code)]

use std::any::type_name;

use oriel_core::Result;

use super::param::{Access, SystemParam, Turn};
use crate::World;

/// A prepared function. Its result is whether a condition holds; other systems give true.
pub trait Body: Send {
    /// # Safety
    /// The caller must hold the access that was declared, in the World that it was prepared for.
    unsafe fn run(&mut self, _: Turn) -> Result<bool> {
        Ok(true)
    }

    fn run_exclusive(&mut self, _: &mut World, _last_run: u64) -> Result<bool> {
        Ok(true)
    }

    fn finish(&mut self, _: &mut World, _system: &str) {}

    fn reset(&mut self) {}

    fn size(&mut self, _: &World) -> usize {
        0
    }
}

pub(super) type Prepare = Box<dyn FnOnce(&mut World, &mut Access) -> Result<Box<dyn Body>>>;

/// What a system or a condition may return.
pub trait Outcome<Kind> {
    fn verdict(self) -> Result<bool>;
}

impl Outcome<()> for () {
    fn verdict(self) -> Result<bool> {
        Ok(true)
    }
}

impl Outcome<()> for Result<()> {
    fn verdict(self) -> Result<bool> {
        self.map(|()| true)
    }
}

impl Outcome<bool> for bool {
    fn verdict(self) -> Result<bool> {
        Ok(self)
    }
}

/// A function whose arguments are the elements of `P`.
pub trait Function<P: SystemParam, Out>: Send + 'static {
    fn call(&mut self, params: P::Item<'_>) -> Out;
}

macro_rules! function {
    ($($name:ident $index:tt)*) => {
        impl<Func, Out, $($name: SystemParam),*> Function<($($name,)*), Out> for Func
        where
            Func: Send + 'static,
            // The first form names the parameters; the second accepts them with any lifetime.
            for<'a> &'a mut Func: FnMut($($name),*) -> Out + FnMut($($name::Item<'_>),*) -> Out,
        {
            #[inline]
            fn call(&mut self, params: ($($name::Item<'_>,)*)) -> Out {
                #[allow(unused_variables)]
                fn spread<Out, $($name),*>(mut function: impl FnMut($($name),*) -> Out, params: ($($name,)*)) -> Out {
                    function($(params.$index),*)
                }
                spread(self, params)
            }
        }
    };
}
crate::for_tuples!(function);

struct Prepared<F, P: SystemParam, Out> {
    function: F,
    state: P::State,
    verdict: fn(Out) -> Result<bool>,
}

impl<F: Function<P, Out>, P: SystemParam, Out> Body for Prepared<F, P, Out> {
    unsafe fn run(&mut self, turn: Turn) -> Result<bool> {
        // SAFETY: as the caller says.
        (self.verdict)(self.function.call(unsafe { P::get(&mut self.state, turn) }?))
    }

    fn finish(&mut self, world: &mut World, system: &str) {
        P::finish(&mut self.state, world, system);
    }

    fn reset(&mut self) {
        P::reset(&mut self.state);
    }

    fn size(&mut self, world: &World) -> usize {
        P::size(&mut self.state, world)
    }
}

fn prepare<Kind, P: SystemParam + 'static, Out: Outcome<Kind> + 'static>(function: impl Function<P, Out>) -> Prepare {
    let verdict = Out::verdict as fn(Out) -> Result<bool>;
    Box::new(move |world, access| {
        Ok(Box::new(Prepared::<_, P, Out> { function, state: P::prepare(world, access)?, verdict }))
    })
}

struct Exclusive<F>(F);

impl<F: FnMut(&mut World) -> Result<bool> + Send> Body for Exclusive<F> {
    fn run_exclusive(&mut self, world: &mut World, _: u64) -> Result<bool> {
        (self.0)(world)
    }
}

/// A function, with its name and its place in a schedule.
#[derive(Default)]
pub struct System {
    pub(super) order: Order,
    /// None for a set.
    pub(super) body: Option<Prepare>,
    pub(super) conditions: Vec<Prepare>,
}

#[derive(Clone, Default)]
pub(super) struct Order {
    /// Empty until it is given one, or is added.
    pub name: String,
    /// Empty until it is added.
    pub schedule: String,
    /// The function's full path.
    pub path: &'static str,
    pub sets: Vec<String>,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// Orders or conditions every member of the set called `name` at once. Add it as a system is added.
pub fn system_set(name: &str) -> System {
    System::default().named(name)
}

/// A name, or a system function standing for its own.
pub trait Target<Marker> {
    fn name(self) -> String;
}

impl Target<()> for &str {
    fn name(self) -> String {
        self.into()
    }
}

impl<Marker, F: IntoSystem<Marker>> Target<(Marker,)> for F {
    fn name(self) -> String {
        type_name::<F>().into()
    }
}

/// A function of [`SystemParam`]s, or of `&mut World`, that returns `()` or `Result<()>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system takes up to 12 of Query, Res, ResMut, Commands, Local, Removed, Errors, EventReader, \
            EventWriter and Arena, or else one `&mut World`, and returns `()` or `Result<()>`"
)]
pub trait IntoSystem<Marker>: Sized {
    #[doc(hidden)]
    fn into_system(self) -> System;

    /// Names it. Otherwise it has its function's name.
    fn named(self, name: &str) -> System {
        let mut system = self.into_system();
        system.order.name = name.into();
        system
    }

    /// Makes it a member of a set, such as [`First`](crate::First) or [`Last`](crate::Last).
    fn in_set(self, set: &str) -> System {
        let mut system = self.into_system();
        system.order.sets.push(set.into());
        system
    }

    /// Runs it before a system or set of the same schedule, given by name or as its function.
    fn before<M>(self, other: impl Target<M>) -> System {
        let mut system = self.into_system();
        system.order.before.push(other.name());
        system
    }

    /// Runs it after a system or set of the same schedule, given by name or as its function.
    fn after<M>(self, other: impl Target<M>) -> System {
        let mut system = self.into_system();
        system.order.after.push(other.name());
        system
    }

    /// Runs it only when `condition`, a function of parameters that only read, returns true.
    fn run_if<P: SystemParam + 'static>(self, condition: impl Function<P, bool>) -> System {
        let mut system = self.into_system();
        system.conditions.push(prepare(condition));
        system
    }
}

impl IntoSystem<()> for System {
    fn into_system(self) -> System {
        self
    }
}

impl System {
    pub(super) fn new(path: &'static str, body: Prepare) -> Self {
        Self { order: Order { path, ..Order::default() }, body: Some(body), conditions: Vec::new() }
    }
}

impl<F: Function<P, Out>, P: SystemParam + 'static, Out: Outcome<()> + 'static> IntoSystem<(P, Out)> for F {
    fn into_system(self) -> System {
        System::new(type_name::<F>(), prepare(self))
    }
}

impl<F: FnMut(&mut World) -> Out + Send + 'static, Out: Outcome<()>> IntoSystem<(Out,)> for F {
    fn into_system(mut self) -> System {
        let body = Exclusive(move |world: &mut World| self(world).verdict());
        System::new(
            type_name::<F>(),
            Box::new(|_, access| {
                access.exclusive = true;
                Ok(Box::new(body))
            }),
        )
    }
}

/// A type's name without its modules: `Query<&Spin>`, not `oriel::Query<&game::Spin>`.
pub fn without_paths(name: &str) -> String {
    let name = name.replace("::{{closure}}", "");
    let pieces = name.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != ':');
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}
