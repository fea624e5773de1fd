//! `oriel editor`.

use std::process::{Command, Stdio};

use oriel_core::{Map, Result, json};
use oriel_inspect::{Operation, Parameter, Reply, arguments};

use crate::{
    Context, registry,
    session::{client, workspace::site},
};

arguments!(Editor {
    /// Only gives the address. So does `--json`.
    no_open: bool = Parameter::flag(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("editor", "Opens the project's session as a web page.", editor)
        .with_description(
            "It starts a session if there is none, which lasts until `oriel dev stop`. The reply has the page's \
             `address`, which holds the session's token.",
        )
        .with_example("oriel editor")
}

fn editor(context: &Context, Editor { no_open }: Editor) -> Result<Reply> {
    let project = context.project()?;
    site::check()?;
    if client::find(&project)?.is_none() {
        registry().find("dev start")?.call(context, Map::new())?;
    }
    let card = client::card(&project)?;
    let address = format!("http://{}/{}#{}", card.host(), crate::server::EDITOR, card.token);
    if !no_open && !context.json && super::doctor::display().is_ok() {
        show(&address);
    }
    Ok(Reply {
        text: format!("The editor is at {address}\n`oriel dev stop` ends it."),
        value: json!({ "address": address }),
    })
}

/// If no browser opens, the address is still printed.
fn show(address: &str) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let _ = Command::new(opener).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}
