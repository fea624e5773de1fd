//! One version of a script in a World: starting it, in place of another or not, and stopping it.
//!
//! Invariant: all that can fail is done beside the old version, and is undone if it does. Only then do values move.

use std::sync::Arc;

use oriel_core::{Error, Result, codes, json};
use oriel_ecs::{Batch, ComponentId, Entity, HookId, World};
use oriel_plugin::{Offered, PluginOwned};

use crate::{
    Outcome,
    context::Access,
    kernel::Lanes,
    manifest::{Hook, Manifest, TypeSpec},
    once::{call_with_commands, parse},
    program::Program,
    systems::Systems,
};

/// A script, and all that it has added to its World.
pub(crate) struct Running {
    pub program: Arc<Program>,
    pub types: Vec<ComponentId>,
    name: String,
    hooks: Vec<HookId>,
    operations: Vec<Offered>,
    entities: Vec<Entity>,
}

impl Running {
    pub fn new(name: String, program: Program) -> Self {
        let (types, hooks, operations, entities) = Default::default();
        Self { program: program.into(), types, name, hooks, operations, entities }
    }

    /// Takes the place of `old`, which is left as it was if this fails. `shared` holds other scripts' types.
    pub fn start(
        &mut self,
        world: &mut World,
        types: &[TypeSpec],
        lanes: Lanes,
        old: Option<&Self>,
        shared: &[ComponentId],
    ) -> Result<()> {
        let before = old.map_or(&[][..], |old| &old.types);
        let own: Vec<_> = before.iter().copied().filter(|id| !shared.contains(id)).collect();
        own.iter().try_for_each(|&id| world.set_declared(id, false))?;
        let mut commands = Batch::default();
        let staged = types.iter().try_for_each(|spec| self.declare(world, spec, shared));
        let manifest = staged.and_then(|()| self.stage(world, &mut commands, lanes, old)).or_else(|error| {
            commands.discard(world);
            withdraw(world, &self.types, &[before, shared].concat());
            own.iter().try_for_each(|&id| world.set_declared(id, true)).and(Err(error))
        })?;

        commands.claim(world);
        old.inspect(|old| old.leave(world));
        for &id in &self.types {
            let namesake = |other: &&ComponentId| {
                let key = |id| (world.role(id), &world.declaration(id).schema().name);
                key(**other) == key(id)
            };
            let past = before.iter().chain(shared).find(namesake).copied();
            past.filter(|&past| past != id).into_iter().for_each(|past| world.migrate(past, id));
            give_first_values(world, id, past, &manifest).unwrap_or_else(|error| world.report(error));
        }
        withdraw(world, &own, &self.types);
        self.adopt(world, manifest, commands).unwrap_or_else(|error| world.report(error));
        Ok(())
    }

    /// Undoes all that it added, but for the types that other scripts have too.
    pub fn stop(&self, world: &mut World, shared: &[ComponentId]) {
        let systems = std::mem::take(&mut self.program.memory().systems);
        systems.ids().into_iter().for_each(|system| _ = world.remove_system(system));
        self.leave(world);
        withdraw(world, &self.types, shared);
    }

    fn declare(&mut self, world: &mut World, spec: &TypeSpec, shared: &[ComponentId]) -> Result<()> {
        let (role, declaration) = (spec.role.into(), spec.declaration(world)?);
        let same =
            |id: &&ComponentId| world.role(**id) == role && world.declaration(**id).schema() == declaration.schema();
        let known = shared.iter().find(same).copied();
        if known.is_none() && shared.iter().any(|&id| world.role(id) == role && world.component_name(id) == spec.name) {
            let reason = "another script that is running has declared it otherwise".into();
            let error = Error::from(codes::InvalidDeclaration { name: spec.name.clone(), reason });
            return Err(error.with_hint("declare it alike in both; after changing it in both, restart the game"));
        }
        self.types.push(known.map_or_else(|| world.declare_as(role, declaration), Ok)?);
        Ok(())
    }

    /// Runs the plugin function and, as the last step that can fail, swaps its systems in.
    fn stage(&mut self, world: &mut World, commands: &mut Batch, lanes: Lanes, old: Option<&Self>) -> Result<Manifest> {
        let mut context = self.program.context(Access::Full(world, commands));
        context.manifest = Some(Manifest::default());
        context.enter(&self.name, "start", Vec::new())?;
        let manifest = context.manifest.unwrap_or_default();
        let lanes = Arc::new(lanes.with_kernels(world, &manifest.systems)?);
        let replaced = old.map(|old| old.program.memory().systems.ids()).unwrap_or_default();
        let systems = Systems::swap(world, &replaced, &self.program, &manifest.systems, &lanes)?;
        self.program.memory().systems = systems;
        old.inspect(|old| old.program.memory().systems = Systems::default());
        Ok(manifest)
    }

    /// Adds the rest of what the plugin function asked for.
    fn adopt(&mut self, world: &mut World, manifest: Manifest, mut commands: Batch) -> Result<()> {
        for Hook { component, adding, callback } in manifest.hooks {
            let program = self.program.clone();
            self.hooks.push(world.hook(component, adding, move |world, entity, commands| {
                let mut context = program.context(Access::Hook(world, commands.reborrow()));
                if let Err(error) = context.enter("a hook", "callback", vec![callback.give(), entity.give()]) {
                    commands.run(|_| Err(error));
                }
            }));
        }
        for (schema, callback) in manifest.operations {
            let (program, name) = (self.program.clone(), schema.name.clone());
            self.operations.push(Offered::add(world, schema, move |world, arguments| {
                let arguments = vec![callback.give(), json!(arguments).give()];
                parse(call_with_commands(&program, world, &name, "callback", arguments)?)
            })?);
        }
        world.try_apply(&mut commands, &self.name)?;
        self.entities = manifest.entities;
        self.entities.iter().try_for_each(|&entity| world.insert(entity, PluginOwned))
    }

    /// Undoes all but its systems and types.
    fn leave(&self, world: &mut World) {
        let mut outcomes = vec![call_with_commands(&self.program, world, &self.name, "stop", Vec::new()).map(drop)];
        for &entity in self.entities.iter().rev() {
            // After a restore the handle may be another entity's, which then lacks the mark.
            outcomes.extend(world.has::<PluginOwned>(entity).then(|| world.despawn(entity)));
        }
        self.hooks.iter().for_each(|&hook| world.remove_hook(hook));
        outcomes.extend(self.operations.iter().map(|operation| operation.remove(world)));
        for cause in outcomes.into_iter().filter_map(Result::err) {
            world.report(Error::from(codes::PluginCleanupFailed { plugin: self.name.clone() }).with_cause(cause));
        }
        self.program.flush_log(world);
    }
}

/// Writes what `scope.resource` gave, to the fields that the resource did not have before.
fn give_first_values(world: &mut World, id: ComponentId, past: Option<ComponentId>, manifest: &Manifest) -> Result<()> {
    for (name, value) in manifest.values.iter().filter(|given| given.0 == id).flat_map(|given| &given.1) {
        if past.is_none_or(|past| world.declaration(past).schema().field_index(name).is_err()) {
            world.write_field(Entity::NONE, id, world.declaration(id).schema().field_index(name)?, value)?;
        }
    }
    Ok(())
}

fn withdraw(world: &mut World, types: &[ComponentId], kept: &[ComponentId]) {
    for &id in types.iter().rev().filter(|id| !kept.contains(id)) {
        world.withdraw(id);
        // A relationship's list empties with the relationship, but keeps its name.
        let _ = world.set_declared(id, false);
    }
}
