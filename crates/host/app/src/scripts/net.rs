//! The World's place in its room.

use oriel_core::{Map, Value, json};
use oriel_ecs::ComponentId;
use oriel_net::Net;
use oriel_script::{Json, functions};

functions! { net:
    /// Whether this World decides what happens: it is a room's server, or is played alone.
    fn is_server(cx) -> bool {
        Ok(cx.world()?.resource::<Net>()?.is_server())
    }

    /// False for a game that is played alone, and for every game until `Startup` has run.
    fn is_in_room(cx) -> bool {
        Ok(cx.world()?.resource::<Net>()?.is_in_room())
    }

    /// The number of the player at this machine: 1 when alone, and 0 on a server.
    fn player(cx) -> u32 {
        Ok(cx.world()?.resource::<Net>()?.player())
    }

    /// All who have a seat, in order of number.
    fn players(cx) -> Value as "{ player: number; name: string; connected: boolean }[]" {
        Ok(json!(cx.world()?.resource::<Net>()?.players()))
    }

    /// False while a client is trying to get back into its room.
    fn is_connected(cx) -> bool {
        Ok(cx.world()?.resource::<Net>()?.is_connected())
    }

    /// The seconds from a client to its server and back, to about a tick.
    fn round_trip(cx) -> f32 {
        Ok(cx.world()?.resource::<Net>()?.round_trip())
    }

    /// Sends an event to the other side, or from the server to one player.
    fn send(cx, event: ComponentId, fields: Json<Map<String, Value>>, to: Option<u32>) -> () {
        let Json(mut fields) = fields;
        cx.resolve_all(event, &mut fields)?;
        let world = cx.world_mut()?;
        let schema = world.declaration(event).schema();
        fields.iter().try_for_each(|(field, value)| schema.check(field, value, &mut ()).map(drop))?;
        let name = schema.name.clone();
        world.resource_mut::<Net>().map(|net| net.send_fields(name, fields, to))
    }
}
