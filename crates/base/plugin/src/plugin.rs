//! A plugin that needs or provides services.

use std::any::{TypeId, type_name};

use oriel_core::Result;
use oriel_ecs::without_paths;

use crate::Scope;

/// A service is known by its type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Key(TypeId, &'static str);

impl Key {
    pub fn of<T: ?Sized + 'static>() -> Self {
        Self(TypeId::of::<T>(), type_name::<T>())
    }

    pub fn name(self) -> String {
        without_paths(self.1)
    }
}

pub(crate) type Function = Box<dyn FnMut(&mut Scope) -> Result<()> + Send>;

/// A plugin function, with the services that it needs and provides. It starts when all that it needs are there,
/// stops when one goes, and starts again when they are back.
pub struct Plugin {
    pub(crate) name: String,
    pub(crate) needs: Vec<Key>,
    pub(crate) provides: Vec<Key>,
    pub(crate) isolates: Vec<Key>,
    /// None while it is being called, and for a function that could be called only once.
    pub(crate) function: Option<Function>,
}

impl Plugin {
    /// A plugin with its function's name.
    pub fn new<F: FnMut(&mut Scope) -> Result<()> + Send + 'static>(function: F) -> Self {
        Self { function: Some(Box::new(function)), ..Self::bare(type_name::<F>()) }
    }

    pub(crate) fn bare(path: &str) -> Self {
        let (needs, provides, isolates) = Default::default();
        Self { name: without_paths(path), needs, provides, isolates, function: None }
    }

    /// Sets the name that errors use.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Waits for the service `T`, which [`Scope::service`] then gives.
    pub fn needs<T: ?Sized + 'static>(mut self) -> Self {
        self.needs.push(Key::of::<T>());
        self
    }

    /// Promises to call [`Scope::provide`] with a `T`.
    pub fn provides<T: ?Sized + 'static>(mut self) -> Self {
        self.provides.push(Key::of::<T>());
        self
    }

    /// Gives this plugin and those inside it a `T` of their own: they see none from outside, and theirs is not seen.
    pub fn isolates<T: ?Sized + 'static>(mut self) -> Self {
        self.isolates.push(Key::of::<T>());
        self
    }
}
