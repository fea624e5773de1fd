//! What the game has of its players' input.

use oriel_core::{Map, Result, Value, json};
use oriel_input::{Input, Key, MAX_PLAYERS};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Whose {
    /// The player, counting from 0.
    player: Option<u32> = Parameter::option("N", Kind::Whole(0, MAX_PLAYERS as u64 - 1)),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![GuestOperation::new("input", "Gives what a player is holding, and every action and axis.", input).offered(
        "The reply has the `keys` that are down, `actions`, `axes`, `pointer`, `touches`, `pad` and `device`.",
        "oriel input",
    )]
}

async fn input(guest: &mut Guest, Whose { player }: Whose) -> Result<Value> {
    let all = guest.world()?.resource::<Input>()?;
    let (input, [actions, axes]) = (all.player(player.unwrap_or(0)), all.bindings().names());
    let pad =
        json!({ "leftStick": input.left_stick(), "rightStick": input.right_stick(), "triggers": input.triggers() });
    Ok(json!({
        "keys": input.held_keys().map(Key::name).collect::<Vec<_>>(),
        "actions": actions.into_iter().map(|name| (name.into(), input.held(name).into())).collect::<Map<String, Value>>(),
        "axes": axes.into_iter().map(|name| (name.into(), json!(input.vector(name)))).collect::<Map<String, Value>>(),
        "pointer": input.pointer(),
        "touches": input.touches().collect::<Vec<_>>(),
        "pad": input.has_pad().then_some(pad),
        "device": input.device(),
    }))
}
