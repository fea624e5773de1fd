//! Plugins: functions of a [`Scope`].
//!
//! Internal to Oriel: games use the `oriel` crate.
//!
//! Invariant: whatever a plugin adds through its scope is undone, in reverse, when it stops or fails to start.

use oriel_core::Result;
use oriel_ecs::{Component, IntoSystem, Resource, Schedule, World};

type Undo = Box<dyn FnOnce(&mut World) + Send>;

/// The plugins of one World.
#[derive(Default)]
pub struct Plugins {
    started: Vec<Vec<Undo>>,
}

/// Names a plugin that was started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PluginId(usize);

/// What a plugin adds things through.
pub struct Scope<'a> {
    world: &'a mut World,
    undo: Vec<Undo>,
}

impl Plugins {
    /// No plugins.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a plugin. If it fails, all that it added is undone.
    pub fn start(&mut self, world: &mut World, plugin: impl FnOnce(&mut Scope) -> Result<()>) -> Result<PluginId> {
        let mut scope = Scope { world, undo: Vec::new() };
        let outcome = plugin(&mut scope);
        self.started.push(scope.undo);
        let id = PluginId(self.started.len() - 1);
        if outcome.is_err() {
            self.stop(world, id);
        }
        outcome.map(|()| id)
    }

    /// Stops a plugin, and undoes all that it added.
    pub fn stop(&mut self, world: &mut World, plugin: PluginId) {
        std::mem::take(&mut self.started[plugin.0]).into_iter().rev().for_each(|undo| undo(world));
    }

    /// Stops every plugin, the latest first.
    pub fn stop_all(&mut self, world: &mut World) {
        (0..self.started.len()).rev().for_each(|index| self.stop(world, PluginId(index)));
    }
}

impl Scope<'_> {
    /// The World. What is done to it directly is not undone.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// Makes a component known by name, to scenes, scripts and commands.
    pub fn component<T: Component>(&mut self) -> Result<()> {
        self.world.register::<T>().map(drop)
    }

    /// Adds a resource.
    pub fn resource<T: Resource>(&mut self, value: T) -> Result<()> {
        self.world.try_insert_resource(value)?;
        self.undo.push(Box::new(|world| drop(world.remove_resource::<T>())));
        Ok(())
    }

    /// Adds a system.
    pub fn system<M>(&mut self, schedule: Schedule, system: impl IntoSystem<M>) -> Result<()> {
        let id = self.world.add_system(schedule, system)?;
        self.undo.push(Box::new(move |world| _ = world.remove_system(id)));
        Ok(())
    }

    /// Starts another plugin, which stops with this one.
    pub fn plugin(&mut self, plugin: impl FnOnce(&mut Scope) -> Result<()>) -> Result<()> {
        plugin(self)
    }
}
