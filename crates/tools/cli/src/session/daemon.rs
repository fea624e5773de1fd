//! The process behind `oriel dev start`.
//!
//! Invariant: it holds its project's lock for as long as it lives, so a free lock means that whatever is left of a
//! session is stale. Its address and token are in a file that only the user can read.

use std::{
    fs::{self, File},
    path::PathBuf,
    sync::{Arc, mpsc::channel},
};

use oriel_core::{Result, Value, codes, json};
use oriel_inspect::Reply;
use serde::{Deserialize, Serialize};

use super::{Plan, Session, player::POLL, stored::write_privately};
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
    let door = Door { token: token.clone(), asked, stopping: Arc::default() };
    let (session, warnings) = Session::start(context, project, plan, Some(door))?;

    let address = format!("ws://{}/rpc", session.player().server.socket);
    write_privately(&card, json!(Card { format: 1, pid: std::process::id(), address, token }).to_string().as_bytes())?;
    let mut status = session.call("dev status", Default::default())?;
    status["warnings"] = json!(warnings);
    context.answer(Ok(&Reply::of(status)));

    // A project that is deleted takes its session with it.
    while session.idle().is_ok() && card.exists() {
        match calls.recv_timeout(POLL) {
            Ok(Asked::Call { owner, method, arguments, reply }) => {
                session.owner.set(owner);
                let _ = reply.send(session.call(&method, arguments));
            }
            Ok(Asked::Release(owner)) => {
                session.owner.set(owner);
                // A game that has ended has nothing left to remove.
                let _ = session.ask("release", Value::Null);
            }
            Err(_) => {}
        }
    }
    let _ = fs::remove_file(&card);
    Ok(())
}
