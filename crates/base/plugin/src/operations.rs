//! Operations that plugins offer to whoever inspects the game.
//!
//! Invariant: of several with one name, the last whose plugin still runs is the one that is offered.

use std::sync::Arc;

use oriel_core::{
    Map, Result, Value,
    schema::{References, Schema},
};
use oriel_ecs::{Resource, World};

use crate::Scope;

type Handler = dyn Fn(&mut World, Map<String, Value>) -> Result<Value> + Send + Sync;

/// One operation of a plugin.
#[derive(Clone)]
pub struct Offered {
    /// Its name, description and parameters.
    pub schema: Schema,
    handler: Arc<Handler>,
}

#[derive(Default)]
struct Operations(Vec<Offered>);

impl Resource for Operations {}

impl Scope<'_> {
    /// Adds an operation that `oriel call` and JSON-RPC can run between ticks. The schema gives its name, description
    /// and parameters; `handler` gets every one of those, checked, or else its default.
    pub fn operation(
        &mut self,
        schema: Schema,
        handler: impl Fn(&mut World, Map<String, Value>) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<()> {
        let offered = Offered::add(self.world, schema, handler)?;
        self.on_stop(move |world| offered.remove(world));
        Ok(())
    }
}

impl Offered {
    /// Offers an operation until it is removed.
    pub fn add(
        world: &mut World,
        schema: Schema,
        handler: impl Fn(&mut World, Map<String, Value>) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<Self> {
        if !world.has_resource::<Operations>() {
            world.try_insert_resource(Operations::default())?;
        }
        Ok(world.resource_mut::<Operations>()?.0.push_mut(Self { schema, handler: Arc::new(handler) }).clone())
    }

    /// Stops offering it.
    pub fn remove(&self, world: &mut World) -> Result<()> {
        world.resource_mut::<Operations>()?.0.retain(|other| !Arc::ptr_eq(&other.handler, &self.handler));
        Ok(())
    }

    /// All that a World's plugins offer, in order of name.
    pub fn all(world: &World) -> Vec<Self> {
        let listed = world.resource::<Operations>().map_or(&[][..], |operations| &operations.0);
        let mut all: Vec<Self> = listed.iter().rev().cloned().collect();
        all.sort_by(|a, b| a.schema.name.cmp(&b.schema.name));
        all.dedup_by(|a, b| a.schema.name == b.schema.name);
        all
    }

    /// Every parameter's value: the one given, in canonical form, or else its default.
    pub fn check(&self, given: &Map<String, Value>, references: &mut dyn References) -> Result<Map<String, Value>> {
        let defaults = self.schema.fields.iter().map(|field| Ok((field.name.clone(), field.default.clone())));
        let given = given.iter().map(|(name, value)| Ok((name.clone(), self.schema.check(name, value, references)?)));
        defaults.chain(given).collect()
    }

    /// Runs it with what [`Self::check`] gave.
    pub fn call(&self, world: &mut World, arguments: Map<String, Value>) -> Result<Value> {
        (self.handler)(world, arguments)
    }
}
