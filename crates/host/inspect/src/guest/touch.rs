//! `why A --touch B`: whether two entities collide and, if not, the first thing that keeps them apart.

use oriel_core::{Result, Value, json, schema::float_value};

use super::Guest;

pub(crate) fn why(guest: &mut Guest, name: &str, other: &str) -> Result<Value> {
    let names = guest.names()?;
    let (a, b) = (names.find(name)?, names.find(other)?);
    let verdict = oriel_physics::why_touch(names.world, a, b);
    let about: Vec<_> = verdict.about.iter().map(|&entity| names.name(entity)).collect();
    let mut reply = json!({
        "name": names.name(a),
        "touch": names.name(b),
        "touching": verdict.touching,
        "reason": verdict.reason,
        "about": about,
        "distance": verdict.distance.map(float_value),
    });
    if !verdict.touching {
        reply["hint"] = verdict.hint.into();
    }
    reply["tick"] = guest.frames.app.tick().into();
    Ok(reply)
}
