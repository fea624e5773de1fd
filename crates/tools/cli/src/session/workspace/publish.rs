//! `publish`.
//!
//! Invariant: a build is served from a port of its own, so its code shares no origin with the editor and its token.

use std::{path::Path, sync::mpsc::channel};

use oriel_core::{Code, Map, Result, codes};
use oriel_inspect::{Operation, Parameter, Reply, arguments};
use oriel_server::Options;

use super::Workspace;
use crate::{
    files::Tree,
    game::Game,
    rooms::Rooms,
    server::{Files, Served, Server},
    ship,
};

arguments!(Publish {
    /// As for `build`.
    debug: bool = Parameter::flag(),
});

/// What serves the last build.
pub enum Published {
    Site(Server),
    Rooms(Rooms),
}

struct Build(Tree);

impl Files for Build {
    fn get(&self, path: &str) -> Option<Served<'_>> {
        Some(Served { headers: String::new(), body: self.0.get(path)?.into() })
    }
}

pub fn operation() -> Operation<Workspace> {
    Operation::new("publish", "Makes a web build in `dist/web`, and gives its link.", publish)
        .with_description(
            "Every scene must be saved. The reply is that of `build`, with the `address` at which the session serves it \
             to this machine. A multiplayer game's is the link of a new room.",
        )
        .with_example("oriel publish")
}

fn publish(workspace: &Workspace, Publish { debug }: Publish) -> Result<Reply> {
    let scenes = workspace.drafts.borrow().unsaved();
    if !scenes.is_empty() {
        return Err(codes::SceneUnsaved { scenes }.into());
    }
    let mut reply =
        workspace.command("build", Map::from_iter([("web".into(), true.into()), ("debug".into(), debug.into())]))?;
    let site = ship::read(Path::new(reply["path"].as_str().unwrap_or_default()))?;
    // The last server's rooms end here, but its port is kept, so that its links lead to the new build.
    let (server, port) = match workspace.published.take() {
        Some(Published::Site(server)) => (Some(server), 0),
        Some(Published::Rooms(rooms)) => (None, rooms.host.listening.socket.port()),
        None => (None, 0),
    };
    let project = &workspace.play.project;
    let options = Options { port, state: project.cache().join("rooms"), ..Options::default() };
    let published = match Rooms::start(&Game::new(project, false), Some(&site), options) {
        Ok(rooms) => {
            reply["address"] = Rooms::describe(&rooms.host.listening)["link"].take();
            Published::Rooms(rooms)
        }
        Err(error) if [Code::NotMultiplayer, Code::NotAvailable].contains(&error.code) => {
            let server = server.map_or_else(|| Server::start(channel().0, None), Ok)?;
            server.show(Box::new(Build(site)));
            reply["address"] = server.address().into();
            Published::Site(server)
        }
        Err(error) => return Err(error),
    };
    workspace.published.replace(Some(published));
    Ok(Reply::of(reply))
}
