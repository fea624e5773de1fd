//! Packs in a running game.

use std::collections::BTreeMap;

use oriel_assets::Script;
use oriel_core::Result;
use oriel_ecs::World;
pub use oriel_pack::{PackEntry, Packs};
use oriel_scene::Assets;

use crate::{Limits, run};

const LIMITS: Limits = Limits { seconds: 30.0, bytes: 512 << 20 };

/// Runs a pack's code, alike when cooking and in a game.
pub fn run_pack(script: &Script, input: &str) -> Result<(String, Vec<u8>)> {
    run(script, input, &[], LIMITS)
}

/// The packs of a World, to admit some, generate instances, withdraw them, or export or restore them.
pub fn packs(world: &mut World) -> Result<Packs<'_>> {
    let mut schemas = BTreeMap::new();
    for schema in world.schemas() {
        let qualified = format!("oriel.{}", schema.name);
        if world.component_id(&qualified).is_ok() {
            schemas.entry(qualified).or_insert_with(|| schema.clone());
        }
        schemas.insert(schema.name.clone(), schema);
    }
    Ok(Packs::new(world.resource_mut::<Assets>()?.registry(), schemas, run_pack))
}
