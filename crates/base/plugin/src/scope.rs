//! What a plugin adds things through. Each method does one thing and records how to undo it.

use std::{
    any::{Any, TypeId, type_name},
    sync::Arc,
};

use oriel_core::{Error, Result, codes};
use oriel_ecs::{
    Bundle, Commands, Component, ComponentId, Declaration, During, Entity, HookId, IntoSystem, Label, Participant,
    Resource, Schedule, State, SystemId, World,
};

use crate::{
    Plugin, PluginId, Plugins,
    plugin::Key,
    plugins::{Layer, Service},
};

/// A plugin's way into the World. All that is added through it is undone when the plugin stops.
pub struct Scope<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) plugins: &'a mut Plugins,
    pub(crate) id: PluginId,
}

/// Marks an entity that a plugin spawned, and that ends with that plugin.
#[derive(Component, Default)]
#[component(sparse)]
pub struct PluginOwned;

type Boxed = Option<Box<dyn Any + Send>>;

impl Scope<'_> {
    /// The World. What is done to it directly is not undone.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// Runs `clean_up` when the plugin stops. If it fails, that is reported and the rest is still undone.
    pub fn on_stop(&mut self, clean_up: impl FnOnce(&mut World) -> Result<()> + Send + 'static) {
        self.plugins.node(self.id).undo.push(Box::new(|_, world| clean_up(world)));
    }

    fn undo(&mut self, undo: impl FnOnce(&mut Plugins, &mut World) + Send + 'static) {
        self.plugins.node(self.id).undo.push(Box::new(|plugins, world| {
            undo(plugins, world);
            Ok(())
        }));
    }

    /// Makes a component known by name, to scenes, scripts and commands. When the last plugin that declares it
    /// stops, entities lose it.
    pub fn component<T: Component>(&mut self) -> Result<()> {
        let known = self.world.id_of::<T>().is_some_and(|id| self.world.is_declared(id));
        self.world.register::<T>().map(|id| self.claim(id, known))
    }

    /// Like [`Self::component`], for one that has no Rust type.
    pub fn declare(&mut self, declaration: Declaration) -> Result<ComponentId> {
        self.world.declare(declaration).inspect(|&id| self.claim(id, false))
    }

    /// Like [`Self::resource`], for one that has no Rust type.
    pub fn declare_resource(&mut self, declaration: Declaration) -> Result<ComponentId> {
        self.world.declare_resource(declaration).inspect(|&id| self.claim(id, false))
    }

    /// A type that the World knew before any plugin declared it is not a plugin's to take away.
    fn claim(&mut self, id: ComponentId, known: bool) {
        if known && !self.plugins.claims.contains(&id) {
            return;
        }
        self.plugins.claims.push(id);
        self.undo(move |Plugins { claims, .. }, world| {
            claims.iter().position(|&claim| claim == id).into_iter().for_each(|at| _ = claims.swap_remove(at));
            if !claims.contains(&id) {
                world.withdraw(id);
            }
        });
    }

    /// Adds a resource. One that it replaces comes back when the plugin stops.
    pub fn resource<T: Resource>(&mut self, value: T) -> Result<()> {
        let covered = self.world.remove_resource::<T>().map(|value| Box::new(value) as _);
        self.world.try_insert_resource(value)?;
        self.cover(TypeId::of::<T>(), covered, |world, covered| match covered.and_then(|it| it.downcast::<T>().ok()) {
            Some(value) => world.insert_resource(*value),
            None => drop(world.remove_resource::<T>()),
        });
        Ok(())
    }

    fn cover(&mut self, resource: TypeId, covered: Boxed, put_back: fn(&mut World, Boxed)) {
        let id = self.plugins.issue();
        self.plugins.layers.push(Layer { resource, id, covered });
        self.undo(move |Plugins { layers, .. }, world| {
            let at = layers.partition_point(|layer| layer.id < id);
            let covered = layers.remove(at).covered;
            // If a later plugin has replaced this value, that one keeps its own, and inherits what this one covered.
            match layers[at..].iter_mut().find(|layer| layer.resource == resource) {
                Some(above) => above.covered = covered,
                None => put_back(world, covered),
            }
        });
    }

    /// Adds a resource that has no schema, but that snapshots hold.
    pub fn participant<T: Participant>(&mut self, value: T) -> Result<()> {
        self.world.add_participant::<T>()?;
        self.resource(value)
    }

    /// Adds a system, or a `system_set`.
    pub fn system<M>(&mut self, schedule: Schedule, system: impl IntoSystem<M>) -> Result<()> {
        self.world.add_system(schedule, system).map(|id| self.own_system(id))
    }

    fn own_system(&mut self, id: SystemId) {
        self.undo(move |_, world| _ = world.remove_system(id));
    }

    /// Adds a game state, which starts as `initial`. Its `During` entities end with the plugin.
    pub fn state<S: Label>(&mut self, initial: S) -> Result<()> {
        self.component::<During<S>>()?;
        self.resource(State::new(initial))?;
        self.on_stop(|world| world.despawn_during::<S>(|_| true));
        self.world.drive_state::<S>().map(|id| self.own_system(id))
    }

    /// Spawns an entity that lasts no longer than the plugin.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Result<Entity> {
        self.component::<PluginOwned>()?;
        let entity = self.world.spawn((bundle, PluginOwned))?;
        // After a restore the handle may be another entity's, which then lacks the mark.
        self.on_stop(move |world| if world.has::<PluginOwned>(entity) { world.despawn(entity) } else { Ok(()) });
        Ok(entity)
    }

    /// Calls `hook` just after an entity gains a `T`.
    pub fn on_add<T: Component>(
        &mut self,
        hook: impl Fn(&World, Entity, &mut Commands) + Send + Sync + 'static,
    ) -> Result<()> {
        self.world.on_add::<T>(hook).map(|id| self.own_hook(id))
    }

    /// Calls `hook` just before an entity loses its `T`, or is despawned with it.
    pub fn on_remove<T: Component>(
        &mut self,
        hook: impl Fn(&World, Entity, &mut Commands) + Send + Sync + 'static,
    ) -> Result<()> {
        self.world.on_remove::<T>(hook).map(|id| self.own_hook(id))
    }

    fn own_hook(&mut self, id: HookId) {
        self.undo(move |_, world| world.remove_hook(id));
    }

    /// Starts another plugin function, which stops with this one.
    pub fn plugin<F: FnOnce(&mut Scope) -> Result<()>>(&mut self, plugin: F) -> Result<()> {
        self.plugins.start_under(self.world, Some(self.id), type_name::<F>(), Box::new(plugin)).map(drop)
    }

    /// Adds a plugin that needs or provides services. It runs while they are there and this one runs.
    pub fn add(&mut self, plugin: Plugin) -> Result<PluginId> {
        self.plugins.add_under(self.world, Some(self.id), plugin)
    }

    /// Offers a service that this plugin declared with `provides`. Others get it once this plugin has started.
    pub fn provide<T: ?Sized + Send + Sync + 'static>(&mut self, service: Arc<T>) -> Result<()> {
        let key = Key::of::<T>();
        if !self.plugins.node(self.id).plugin.provides.contains(&key) {
            return Err(self.misuse(key, "it is not in the plugin's `provides`"));
        }
        if let Some(other) = self.plugins.service(self.id, key).map(|service| service.provider) {
            let [plugin, provider] = [self.id, other].map(|id| self.plugins.node(id).plugin.name.clone());
            return Err(codes::ServiceConflict { plugin, service: key.name(), provider }.into());
        }
        let realm = self.plugins.realm(self.id, key);
        self.plugins.services.push(Service { key, realm, provider: self.id, value: Box::new(service) });
        Ok(())
    }

    /// A service that this plugin declared with `needs`. Move it into the systems that use it.
    pub fn service<T: ?Sized + 'static>(&mut self) -> Result<Arc<T>> {
        let key = Key::of::<T>();
        let declared = self.plugins.node(self.id).plugin.needs.contains(&key);
        let service = self.plugins.service(self.id, key).filter(|_| declared);
        let service = service.and_then(|service| service.value.downcast_ref::<Arc<T>>()).cloned();
        service.ok_or_else(|| self.misuse(key, "it is not in the plugin's `needs`"))
    }

    pub(crate) fn check_promises(&mut self) -> Result<()> {
        for key in self.plugins.node(self.id).plugin.provides.clone() {
            if self.plugins.service(self.id, key).is_none_or(|service| service.provider != self.id) {
                return Err(self.misuse(key, "it never called `provide`"));
            }
        }
        Ok(())
    }

    fn misuse(&mut self, key: Key, reason: &str) -> Error {
        let plugin = self.plugins.node(self.id).plugin.name.clone();
        codes::ServiceMisuse { plugin, service: key.name(), reason: reason.into() }.into()
    }
}
