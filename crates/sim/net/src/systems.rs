//! A room's part in each update.
//!
//! Invariant: a World has these systems only once it has had a `Multiplayer`. Alone, it is its own server and its own
//! first player, so the game is written once.

use oriel_core::Result;
use oriel_ecs::{First, FixedTime, FixedUpdate, IntoSystem, Last, Update, World};
use oriel_input::Input;
use oriel_plugin::Scope;

use crate::{
    Client, Multiplayer, Net, PlayerEvent, PlayerEventKind, Replicated,
    net::{Outgoing, Side},
    rules,
    wire::is_shared,
};

/// Adds the components, the event and [`Net`].
pub fn plugin(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    world.register::<Multiplayer>()?;
    world.register::<Replicated>()?;
    world.register_event::<PlayerEvent>()?;
    // Not through the scope, since the systems outlast it too.
    world.insert_resource(Net::default());
    scope.on_add::<Multiplayer>(|_, _, commands| commands.run(add_systems))
}

fn add_systems(world: &mut World) -> Result<()> {
    if !std::mem::replace(&mut world.resource_mut::<Net>()?.is_running, true) {
        // Added late, so after the UI has taken its input, and after physics.
        world.add_system(Update, take_input.named("oriel.netInput").in_set(First).before("input"))?;
        world.add_system(FixedUpdate, begin.named("oriel.netBegin").in_set(First))?;
        world.add_system(FixedUpdate, end.named("oriel.netEnd").in_set(Last).before("oriel.propagateLast"))?;
        world.add_system(Update, send.named("oriel.netSend").in_set(Last))?;
    }
    Ok(())
}

/// The devices here are player 0, for the UI, and also the player that this machine is in the room.
fn take_input(world: &mut World) -> Result<()> {
    let &Net { side, player, .. } = world.resource()?;
    if matches!(side, Side::Alone | Side::Client) && player > 0 {
        let events = world.resource_mut::<Input>()?.echo(player, is_shared);
        if side == Side::Client {
            Client::lend(world, |client, _| client.take_input(events))?;
        }
    }
    Ok(())
}

fn begin(world: &mut World) -> Result<()> {
    match world.resource::<Net>()?.side {
        Side::Alone if world.resource::<FixedTime>()?.tick == 0 => {
            // What would keep a room from opening is better heard of now.
            rules::checked_settings(world).map(drop).unwrap_or_else(|error| world.report(error));
            world.send(PlayerEvent { player: 1, name: "Player 1".into(), kind: PlayerEventKind::Joined })
        }
        Side::Client => Client::lend(world, Client::begin_tick)?,
        _ => Ok(()),
    }
}

fn end(world: &mut World) -> Result<()> {
    if world.resource::<Net>()?.side == Side::Client { Client::lend(world, Client::end_tick)? } else { Ok(()) }
}

/// A server takes its own, once its tick is over.
fn send(world: &mut World) -> Result<()> {
    let net = world.resource_mut::<Net>()?;
    let side = net.side;
    if side != Side::Server {
        for outgoing in std::mem::take(&mut net.outbox) {
            let sent = match side {
                Side::Client => Client::lend(world, |client, world| client.send(world, outgoing))?,
                _ => send_to_self(world, outgoing),
            };
            sent.unwrap_or_else(|error| world.report(error));
        }
    }
    Ok(())
}

fn send_to_self(world: &mut World, Outgoing { event, fields, to }: Outgoing) -> Result<()> {
    let (_, settings) = rules::settings(world)?;
    if settings.client_events.contains(&event) {
        rules::deliver(world, &event, fields, Some(1))
    } else if !settings.server_events.contains(&event) {
        Err(rules::unlisted(&event))
    } else if to.is_none_or(|player| player == 1) {
        rules::deliver(world, &event, fields, None)
    } else {
        Ok(())
    }
}
