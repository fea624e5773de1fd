//! `oriel runtime`.

use oriel_core::{Result, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{Context, game};

arguments!(Runtime {
    /// Asks for the optimised one. An optimised `oriel` has no other.
    release: bool = Parameter::flag(),
    /// Asks for the one that `oriel build` puts in a game, which is optimised and answers no tool. `web-whole` is
    /// for games that use a rare feature.
    ship: Option<String> = Parameter::option("web|web-whole|native", Kind::Choice(&["web", "web-whole", "native"])),
});

pub fn operation() -> Operation<Context> {
    Operation::new("runtime", "Prints the folder of the runtime that plays TypeScript games in a browser.", runtime)
        .with_description(
            "It is looked for in `oriel-runtime/` beside the command, then in the user's cache. \
             If it is in neither, it is built, which takes cargo. The reply has `path`.",
        )
        .with_example("oriel runtime")
}

fn runtime(_: &Context, Runtime { release, ship }: Runtime) -> Result<Reply> {
    let shipping = |kind| game::runtime::shipping(game::Build { release: true, web: kind != "native" }, kind != "web");
    let path = ship.map_or_else(|| game::runtime::web(release), shipping)?.display().to_string();
    Ok(Reply { value: json!({ "path": path }), text: path })
}
