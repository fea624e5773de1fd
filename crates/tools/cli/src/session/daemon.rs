//! The process behind `oriel dev start`.
//!
//! Invariant: it holds its project's lock for as long as it lives, so a free lock means that whatever is left of a
//! session is stale. Its address and token are in a file that only the user can read.

use std::{
    fs::{self, File},
    path::PathBuf,
    sync::{Arc, mpsc::channel},
};

use oriel_core::{Result, codes, json};
use oriel_inspect::Reply;
use serde::{Deserialize, Serialize};

use super::{
    Plan, Session,
    player::POLL,
    stored::write_privately,
    workspace::{Guard, Workspace, site},
};
use crate::{
    Context, Project, files,
    server::{Asked, Door, token},
};

/// `.oriel/session.json`.
#[derive(Serialize, Deserialize)]
pub struct Card {
    pub format: u64,
    pub pid: u32,
    /// The WebSocket's address, without the token.
    pub address: String,
    pub token: String,
}

impl Card {
    pub fn path(project: &Project) -> PathBuf {
        project.cache().join("session.json")
    }

    /// Its server's host and port.
    pub fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap_or_default()
    }
}

/// The file that a session keeps locked.
pub fn lock_file(project: &Project) -> Result<File> {
    let path = project.cache().join("session.lock");
    let open = fs::create_dir_all(project.cache()).and_then(|()| File::create(&path));
    open.map_err(|error| files::failure(&path, &error))
}

/// Starts a session, answers the command once it is ready, and serves it until it is stopped.
pub fn serve(context: &Context, project: Project, plan: Plan) -> Result<()> {
    let (lock, card) = (lock_file(&project)?, Card::path(&project));
    lock.try_lock().map_err(|_| codes::SessionRunning { project: project.root.display().to_string() })?;
    let ((asked, calls), token) = (channel(), token());
    let guard = Arc::new(Guard::new());
    let asking = guard.clone();
    let door = Door {
        token: token.clone(),
        asked,
        stopping: Arc::default(),
        may_stop: Box::new(move |arguments| asking.may_stop(arguments)),
        editor: Box::new(site::Editor),
        outputs: Box::new(site::Outputs(project.cache())),
    };
    let (session, warnings) = Session::start(context, project, plan, Some(door))?;

    let address = format!("ws://{}/rpc", session.player().server.socket);
    write_privately(&card, json!(Card { format: 1, pid: std::process::id(), address, token }).to_string().as_bytes())?;
    let workspace = Workspace::new(session, guard);
    let mut status = workspace.call(0, "dev.status", Default::default())?;
    status["warnings"] = json!(warnings);
    context.answer(Ok(&Reply::of(status)));

    // A project that is deleted takes its session with it.
    while workspace.idle().is_ok() && card.exists() {
        match calls.recv_timeout(POLL) {
            Ok(Asked::Call { owner, method, arguments, reply }) => {
                let _ = reply.send(workspace.call(owner, &method, arguments));
            }
            Ok(Asked::Release(owner)) => workspace.release(owner),
            Err(_) => {}
        }
    }
    let _ = fs::remove_file(&card);
    Ok(())
}
