//! `oriel serve` and `oriel ticket`.

use std::path::PathBuf;

use oriel_app::Invitation;
use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_server::{Options, SECRET, Ticket};

use super::cook::cook;
use crate::{Context, files, game::Game, rooms::Rooms, ship};

arguments!(Serve {
    /// The address to listen on; by default 127.0.0.1. Give 0.0.0.0 to let other machines in.
    host: Option<String> = Parameter::option("ADDRESS", Kind::Text),
    /// The port; 8080 by default, and any free one for 0.
    port: Option<u16> = Parameter::option("N", Kind::Whole(0, 65535)),
    /// The folder of checkpoints; by default `.oriel/rooms`.
    state: Option<PathBuf> = Parameter::option("FOLDER", Kind::Path),
    /// The most rooms that run at once; 256 by default.
    rooms: Option<u32> = Parameter::option("N", Kind::Whole(1, 65535)),
    /// The most connections at once; 4096 by default.
    connections: Option<u32> = Parameter::option("N", Kind::Whole(1, 1 << 20)),
    /// How long a tick may take before its room is ended; 5 by default.
    tick_seconds: Option<f64> = Parameter::option("S", Kind::Number(0.1, 1e6)),
    /// How long a room runs with nobody in it; 60 by default.
    idle_seconds: Option<f64> = Parameter::option("S", Kind::Number(0.0, 1e6)),
    /// How long rooms may play on after SIGTERM; 20 by default.
    drain_seconds: Option<f64> = Parameter::option("S", Kind::Number(0.0, 1e6)),
    /// How long the checkpoint of a room that nobody visits is kept; 24 by default.
    keep_hours: Option<f64> = Parameter::option("H", Kind::Number(0.0, 1e6)),
    /// Serves only native clients, so that nothing is built for the browser.
    no_web: bool = Parameter::flag(),
    /// Builds the game with all optimisations.
    release: bool = Parameter::flag(),
});

arguments!(Issue {
    /// The room's id.
    room: String = Parameter::positional("ROOM", Kind::Text).required(),
    /// Who it is for. The same player gets the same seat, from any machine.
    player: String = Parameter::positional("PLAYER", Kind::Text).required(),
    /// What they are called in the room.
    name: Option<String> = Parameter::option("NAME", Kind::Text),
    /// How long it lets them in, and in again; a day by default.
    seconds: Option<u32> = Parameter::option("S", Kind::Whole(0, u32::MAX.into())),
});

pub fn operation() -> Operation<Context> {
    Operation::new("serve", "Hosts the game's site and its shared rooms.", serve)
        .with_description(
            "The reply comes once it listens, and has its `address`, the `link` of a new room, and the name of the \
            `build`. It goes on until SIGTERM or Ctrl-C. With `ORIEL_TICKET_SECRET` set, each player needs a ticket.",
        )
        .with_example("oriel serve --port 8080")
}

pub fn ticket() -> Operation<Context> {
    Operation::new("ticket", "Signs a ticket that lets one player into one room.", issue)
        .with_description(
            "It needs the server's `ORIEL_TICKET_SECRET`. The reply has the `ticket`, and a link's `path`.",
        )
        .with_example("oriel ticket lobby ann --name Ann")
}

fn serve(context: &Context, serve: Serve) -> Result<Reply> {
    let project = context.project()?;
    let state = files::absolute(&serve.state.unwrap_or(project.cache().join("rooms")))?;
    let given = json!({
        "host": serve.host, "port": serve.port, "state": state.to_string_lossy(), "rooms": serve.rooms,
        "connections": serve.connections, "tickSeconds": serve.tick_seconds, "idleSeconds": serve.idle_seconds,
        "drainSeconds": serve.drain_seconds, "keepHours": serve.keep_hours,
    });
    let options = Options::from_json(if let Value::Object(given) = given { given } else { Map::new() })?;
    let game = Game::new(&project, serve.release);
    let warnings = cook(context, &game, false)?.warnings;
    let site = if serve.no_web { None } else { Some(ship::site(&game)?) };
    Rooms::start(&game, site.as_ref(), options)?.run(|listening| {
        let (mut value, build) = (Rooms::describe(listening), &listening.build);
        let [address, link] = ["address", "link"].map(|key| value[key].as_str().unwrap_or_default());
        let text = format!("Serving build {build} at {address}\nA room: {link}");
        value["warnings"] = json!(warnings);
        context.answer(Ok(&Reply { value, text }));
    })?;
    Ok(Reply { value: Value::Null, text: String::new() })
}

fn issue(_: &Context, Issue { room, player, name, seconds }: Issue) -> Result<Reply> {
    let invalid = |field: &str, wanted: &str, found: &str| {
        Error::from(codes::InvalidValue { field: field.into(), wanted: wanted.into(), found: found.into() })
    };
    let secret = Ticket::secret()?.ok_or_else(|| invalid(SECRET, "the server's secret", "no such variable"))?;
    if !Invitation::is_room(&room) {
        return Err(invalid("room", "1 to 64 letters, digits, `-` and `_`", &room));
    }
    let exp = Ticket::now() + f64::from(seconds.unwrap_or(24 * 3600));
    let ticket = Ticket { room: room.clone(), sub: player, name, exp }.sign(&secret);
    let path = format!("rooms/{room}/?ticket={ticket}");
    Ok(Reply { value: json!({ "ticket": ticket, "path": path }), text: path })
}
