//! `publish`.
//!
//! Invariant: a build is served from a port of its own, so its code shares no origin with the editor and its token.

use std::{path::Path, sync::mpsc::channel};

use oriel_core::{Map, Result, codes};
use oriel_inspect::{Operation, Parameter, Reply, arguments};

use super::Workspace;
use crate::{
    files::Tree,
    server::{Files, Served, Server},
    ship,
};

arguments!(Publish {
    /// As for `build`.
    debug: bool = Parameter::flag(),
});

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
             to this machine.",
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
    let build = Build(ship::read(Path::new(reply["path"].as_str().unwrap_or_default()))?);
    let server = workspace.published.take().map_or_else(|| Server::start(channel().0, None), Ok)?;
    server.show(Box::new(build));
    reply["address"] = server.address().into();
    workspace.published.replace(Some(server));
    Ok(Reply::of(reply))
}
