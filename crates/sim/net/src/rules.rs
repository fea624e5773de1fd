//! All that the two ends of a room have in common before a message passes.
//!
//! Invariant: every end has run the same first scene and `Startup`, so the entities that were there then have the same
//! handles everywhere. The name of the build covers that, and is compared before anything else is said.

use oriel_assets::Digest;
use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_ecs::{Disabled, Entity, FixedTime, Role, World};

use crate::{
    Multiplayer, Replicated,
    layout::{Layout, map_entities},
};

pub struct Rules {
    pub settings: Multiplayer,
    pub layout: Layout,
    pub build: String,
    /// Seconds in a tick.
    pub step: f64,
    /// In order.
    common: Vec<Entity>,
}

impl Rules {
    /// Those of a World that has just run `Startup`. `code` stands for its sources and assets.
    pub fn of(world: &mut World, code: &str) -> Result<Self> {
        let (settings, layout) = checked_settings(world)?;
        let (step, mut common) = (world.resource::<FixedTime>()?.step, Vec::from_iter(world.entities()));
        common.sort_unstable();
        let mut facts = json!([code, step, layout.describe(), format!("{settings:?}")]).to_string().into_bytes();
        common.iter().for_each(|entity| facts.extend(entity.to_bits().to_le_bytes()));
        let build = format!("{}-{:.12}", env!("CARGO_PKG_VERSION"), Digest::of(&facts).to_string());
        Ok(Self { settings, layout, build, step, common })
    }

    pub fn is_common(&self, entity: Entity) -> bool {
        self.common.binary_search(&entity).is_ok()
    }

    /// How many ticks last this long.
    pub fn ticks(&self, seconds: f64) -> u64 {
        (seconds / self.step).round() as u64
    }
}

pub fn settings(world: &mut World) -> Result<(Entity, Multiplayer)> {
    let query = world.query::<(Entity, &Multiplayer), ()>()?;
    let found = query.iter().next().map(|(entity, settings)| (entity, settings.clone()));
    found.ok_or_else(|| codes::NotMultiplayer {}.into())
}

/// The World's settings, if all that they name exists, and their layout.
pub fn checked_settings(world: &mut World) -> Result<(Multiplayer, Layout)> {
    let (entity, settings) = settings(world)?;
    let invalid = |wanted: &str| oriel_scene::invalid(world, entity, "Multiplayer", wanted);
    let schema = world.declaration(world.component_id("oriel.Multiplayer")?).schema();
    for (field, value) in world.get_fields(entity, world.component_id("oriel.Multiplayer")?)? {
        schema.check(&field, &value, &mut ()).map_err(|cause| invalid("numbers in their ranges").with_cause(cause))?;
    }
    for event in settings.client_events.iter().chain(&settings.server_events) {
        let wanted = "only events that a script declares or a system reads";
        world.type_named(Role::Event, event).map_err(|cause| invalid(wanted).with_cause(cause))?;
    }
    if settings.client_events.iter().any(|event| settings.server_events.contains(event)) {
        return Err(invalid("no event in both `clientEvents` and `serverEvents`"));
    }
    let layout = Layout::new(world, &settings);
    let layout = layout.map_err(|cause| invalid("only types and fields that exist").with_cause(cause))?;
    Ok((settings, layout))
}

/// Every entity that is marked, disabled or not.
pub fn replicated(world: &mut World) -> Result<Vec<Entity>> {
    Ok(world.query::<(Entity, &Replicated, Option<&Disabled>), ()>()?.iter().map(|row| row.0).collect())
}

/// Replaces the entities among an event's fields.
pub fn map_event(
    world: &World,
    event: &str,
    fields: &mut Map<String, Value>,
    map: &dyn Fn(u64) -> Option<u64>,
) -> Result<()> {
    for field in &world.declaration(world.type_named(Role::Event, event)?).schema().fields {
        fields.get_mut(&field.name).into_iter().for_each(|value| map_entities(&field.ty, value, map));
    }
    Ok(())
}

/// Sends an event to the World's systems. One `from` a player says so, whatever it claimed, and its text is plain.
pub fn deliver(world: &mut World, event: &str, mut fields: Map<String, Value>, from: Option<u32>) -> Result<()> {
    let id = world.type_named(Role::Event, event)?;
    if let Some(player) = from {
        fields.values_mut().for_each(make_plain);
        if world.declaration(id).schema().fields.iter().any(|field| field.name == "player") {
            fields.insert("player".into(), player.into());
        }
    }
    world.send_fields(id, &fields)
}

fn make_plain(value: &mut Value) {
    match value {
        Value::String(text) => text.retain(is_plain),
        Value::Array(items) => items.iter_mut().for_each(make_plain),
        _ => {}
    }
}

/// Whether a character can neither steer a terminal nor turn the text after it around.
pub fn is_plain(letter: char) -> bool {
    !letter.is_control() && !matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The error for an event that `Multiplayer` does not list.
#[cold]
pub fn unlisted(event: &str) -> Error {
    let wanted = "an event in `Multiplayer.clientEvents` or `serverEvents`".into();
    codes::InvalidValue { field: "net.send(event)".into(), wanted, found: event.into() }.into()
}
