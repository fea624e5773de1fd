//! The tree of plugins, and the order in which they start and stop.
//!
//! Invariant: a plugin stops before the provider of anything that it needs does, and before its parent. Plugins that
//! wait are started in the order in which they were added.

use std::{
    any::{Any, TypeId, type_name},
    mem,
};

use oriel_core::{Code, Error, Result, codes};
use oriel_ecs::{ComponentId, World, catch_panic};

use crate::{Plugin, Scope, plugin::Key};

/// Names a plugin that was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PluginId(u64);

/// Where a plugin stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PluginStatus {
    /// It waits for these services.
    Waiting(Vec<String>),
    /// It has started.
    Running,
    /// Its services came, but it failed to start.
    Failed(Error),
    /// It was stopped, and is forgotten.
    Stopped,
}

pub(crate) type Undo = Box<dyn FnOnce(&mut Plugins, &mut World) -> Result<()> + Send>;

type Start<'a> = Box<dyn FnOnce(&mut Scope) -> Result<()> + 'a>;

enum Phase {
    Waiting,
    /// Starting or stopping.
    Busy,
    Running,
    Failed(Error),
}

pub(crate) struct Node {
    pub id: PluginId,
    pub plugin: Plugin,
    parent: Option<PluginId>,
    phase: Phase,
    pub undo: Vec<Undo>,
}

pub(crate) struct Service {
    pub key: Key,
    /// The plugin that isolates it, if one does.
    pub realm: Option<PluginId>,
    pub provider: PluginId,
    /// An `Arc` of the service.
    pub value: Box<dyn Any + Send>,
}

/// One plugin's setting of a resource.
pub(crate) struct Layer {
    pub resource: TypeId,
    pub id: u64,
    /// The value that it replaced.
    pub covered: Option<Box<dyn Any + Send>>,
}

/// The plugins of one World.
#[derive(Default)]
pub struct Plugins {
    /// In order of adding.
    nodes: Vec<Node>,
    issued: u64,
    pub(crate) services: Vec<Service>,
    /// In order of adding.
    pub(crate) layers: Vec<Layer>,
    /// The components that plugins brought, once for each plugin that declares one.
    pub(crate) claims: Vec<ComponentId>,
}

impl Plugins {
    /// No plugins.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a plugin function. If it fails, all that it added is undone.
    pub fn start<F: FnOnce(&mut Scope) -> Result<()>>(&mut self, world: &mut World, plugin: F) -> Result<PluginId> {
        let started = self.start_under(world, None, type_name::<F>(), Box::new(plugin));
        self.start_ready(world);
        started
    }

    /// Adds a plugin, and starts it if its services are there. If it fails to start later, that is reported.
    pub fn add(&mut self, world: &mut World, plugin: Plugin) -> Result<PluginId> {
        let added = self.add_under(world, None, plugin);
        self.start_ready(world);
        added
    }

    /// Stops and forgets a plugin, after those that need it. A clean-up that fails is reported to the World.
    pub fn stop(&mut self, world: &mut World, plugin: PluginId) {
        if self.find(plugin).is_some() {
            self.wind_down(world, plugin);
            self.nodes.retain(|node| node.id != plugin);
        }
    }

    /// Stops every plugin, the latest first.
    pub fn stop_all(&mut self, world: &mut World) {
        while let Some(node) = self.nodes.iter().rfind(|node| node.parent.is_none()) {
            self.stop(world, node.id);
        }
    }

    /// Where a plugin stands.
    pub fn status(&self, plugin: PluginId) -> PluginStatus {
        self.find(plugin).map_or(PluginStatus::Stopped, |node| match &node.phase {
            Phase::Waiting => PluginStatus::Waiting(self.lacking(node).map(Key::name).collect()),
            Phase::Busy | Phase::Running => PluginStatus::Running,
            Phase::Failed(error) => PluginStatus::Failed(error.clone()),
        })
    }

    /// The name and status of every plugin, in order of adding.
    pub fn list(&self) -> impl Iterator<Item = (&str, PluginStatus)> {
        self.nodes.iter().map(|node| (node.plugin.name.as_str(), self.status(node.id)))
    }

    fn find(&self, id: PluginId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }

    pub(crate) fn node(&mut self, id: PluginId) -> &mut Node {
        self.nodes.iter_mut().find(|node| node.id == id).expect("a plugin is known until it has stopped")
    }

    pub(crate) fn issue(&mut self) -> u64 {
        self.issued += 1;
        self.issued
    }

    /// The nearest plugin, from this one up, that isolates the service.
    pub(crate) fn realm(&self, id: PluginId, key: Key) -> Option<PluginId> {
        let mut line = std::iter::successors(self.find(id), |node| self.find(node.parent?));
        line.find(|node| node.plugin.isolates.contains(&key)).map(|node| node.id)
    }

    /// The service as this plugin sees it.
    pub(crate) fn service(&self, id: PluginId, key: Key) -> Option<&Service> {
        let realm = self.realm(id, key);
        self.services.iter().find(|service| service.key == key && service.realm == realm)
    }

    fn lacking(&self, node: &Node) -> impl Iterator<Item = Key> {
        let runs = |service: &Service| self.find(service.provider).is_some_and(|it| matches!(it.phase, Phase::Running));
        node.plugin.needs.iter().copied().filter(move |&key| !self.service(node.id, key).is_some_and(runs))
    }

    fn is_ready(&self, node: &Node) -> bool {
        matches!(node.phase, Phase::Waiting) && self.lacking(node).next().is_none()
    }

    fn insert(&mut self, parent: Option<PluginId>, plugin: Plugin) -> PluginId {
        let id = PluginId(self.issue());
        self.nodes.push(Node { id, plugin, parent, phase: Phase::Waiting, undo: Vec::new() });
        if let Some(parent) = parent {
            self.node(parent).undo.push(Box::new(move |plugins, world| {
                plugins.stop(world, id);
                Ok(())
            }));
        }
        id
    }

    pub(crate) fn start_under(
        &mut self,
        world: &mut World,
        parent: Option<PluginId>,
        path: &str,
        function: Start,
    ) -> Result<PluginId> {
        let id = self.insert(parent, Plugin::bare(path));
        self.call(world, id, function).map(|()| id).inspect_err(|_| self.stop(world, id))
    }

    pub(crate) fn add_under(
        &mut self,
        world: &mut World,
        parent: Option<PluginId>,
        plugin: Plugin,
    ) -> Result<PluginId> {
        let id = self.insert(parent, plugin);
        if self.find(id).is_some_and(|node| self.is_ready(node)) {
            self.call_kept(world, id).inspect_err(|_| self.stop(world, id))?;
        }
        Ok(id)
    }

    fn start_ready(&mut self, world: &mut World) {
        while let Some(id) = self.nodes.iter().find(|node| self.is_ready(node)).map(|node| node.id) {
            self.call_kept(world, id).unwrap_or_else(|error| world.report(error));
        }
    }

    fn call_kept(&mut self, world: &mut World, id: PluginId) -> Result<()> {
        let mut function = self.node(id).plugin.function.take().expect("a plugin that waits keeps its function");
        let outcome = self.call(world, id, Box::new(&mut function));
        self.node(id).plugin.function = Some(function);
        outcome
    }

    fn call(&mut self, world: &mut World, id: PluginId, function: Start) -> Result<()> {
        self.node(id).phase = Phase::Busy;
        let mut scope = Scope { world, plugins: self, id };
        let Err(cause) = catch_panic(|| function(&mut scope)).and_then(|()| scope.check_promises()) else {
            self.node(id).phase = Phase::Running;
            return Ok(());
        };
        self.wind_down(world, id);
        let node = self.node(id);
        // The innermost plugin is the one to name.
        let error = match cause.code == Code::PluginFailed {
            true => cause,
            false => Error::from(codes::PluginFailed { plugin: node.plugin.name.clone() }).with_cause(cause),
        };
        node.phase = Phase::Failed(error.clone());
        Err(error)
    }

    /// Undoes a plugin, after those that need it, and leaves it waiting.
    fn wind_down(&mut self, world: &mut World, id: PluginId) {
        self.node(id).phase = Phase::Busy;
        while let Some(dependant) = self.nodes.iter().rfind(|node| self.depends_on(node, id)) {
            self.wind_down(world, dependant.id);
        }
        for undo in mem::take(&mut self.node(id).undo).into_iter().rev() {
            if let Err(cause) = catch_panic(|| undo(self, world)) {
                let error = codes::PluginCleanupFailed { plugin: self.node(id).plugin.name.clone() };
                world.report(Error::from(error).with_cause(cause));
            }
        }
        self.services.retain(|service| service.provider != id);
        self.node(id).phase = Phase::Waiting;
    }

    fn depends_on(&self, node: &Node, provider: PluginId) -> bool {
        let provided = |&key: &Key| self.service(node.id, key).is_some_and(|service| service.provider == provider);
        matches!(node.phase, Phase::Running) && node.plugin.needs.iter().any(provided)
    }
}
