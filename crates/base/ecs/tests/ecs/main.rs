//! The rules of the World, through its public API.

mod commands;
mod components;
mod model;
mod parallel;
mod persist;
mod queries;
mod relationships;
mod schedules;
mod scratch;
mod sorted;
mod time;

use std::sync::{Arc, Mutex};

use oriel_core::{Code, Error, Map, Result, Value, json, math::Vec3};
use oriel_ecs::*;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
struct Health(u32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
struct Position(Vec3);

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Title(String);

#[derive(Component, Default)]
#[component(sparse)]
struct Stunned;

#[derive(Resource, Debug, Default, PartialEq)]
struct Score(u32);

#[derive(Event, Debug, Default)]
struct Ping(u32);

/// What systems and hooks saw, kept outside the World.
#[derive(Default)]
struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T: Send + 'static> Log<T> {
    fn new() -> Self {
        Self(Arc::default())
    }

    fn writer(&self) -> impl Fn(T) + Send + Sync + use<T> {
        let items = self.0.clone();
        move |item| items.lock().unwrap().push(item)
    }

    /// A system that writes `item`.
    fn system(&self, item: T) -> impl Fn() + use<T>
    where
        T: Clone,
    {
        let write = self.writer();
        move || write(item.clone())
    }

    fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[track_caller]
fn failure<T>(result: Result<T>) -> Error {
    result.err().expect("a failure")
}

#[track_caller]
fn code<T>(result: Result<T>) -> Code {
    failure(result).code.clone()
}

/// The code of each error, from the outermost to its first cause.
fn chain(error: &Error) -> Vec<Code> {
    std::iter::successors(Some(error), |error| error.cause.as_ref()).map(|error| error.code.clone()).collect()
}

fn fields(object: Value) -> Map<String, Value> {
    object.as_object().unwrap().clone()
}

fn spawn_all<B: Bundle>(world: &mut World, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
    bundles.into_iter().map(|bundle| world.spawn(bundle).unwrap()).collect()
}

fn matching<F: QueryFilter>(world: &mut World) -> Vec<Entity> {
    world.query::<Entity, F>().unwrap().iter().collect()
}
