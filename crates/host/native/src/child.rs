//! A Rust game's `main`: it is the `oriel` command's child, and answers one request.
//!
//! The request and the reply are files, which leaves standard output to the game.

use std::{env, fs, path::Path, process::ExitCode};

use oriel_core::{Error, Result, codes, json};
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};

use crate::{Session, files::file_error, run};

/// What the `oriel` command asks of a game.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Its components' schemas.
    Schemas,
    /// To run, and then give the outcome.
    Run(Box<Session>),
}

/// Answers the request in the file named by the first argument, into the file named by the second.
pub fn main(game: fn(&mut Scope) -> Result<()>) -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let answered = match arguments.as_slice() {
        [request, reply] => answer(request.as_ref(), reply.as_ref(), game),
        _ => Err(codes::NotLaunched {}.into()),
    };
    answered.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn answer(request: &Path, reply: &Path, game: fn(&mut Scope) -> Result<()>) -> Result<()> {
    let bytes = fs::read(request).map_err(|error| file_error(request, error))?;
    let request = serde_json::from_slice(&bytes).map_err(|error| {
        Error::from(codes::FileMalformed { format: "request".into(), reason: error.to_string() })
            .with_hint("build the game with the same version of Oriel as the `oriel` command")
    });
    let answer = request.and_then(|request| match request {
        Request::Schemas => oriel_app::schemas(game).map(|schemas| json!(schemas)),
        Request::Run(session) => run(&session, game).map(|outcome| json!(outcome)),
    });
    fs::write(reply, json!(answer).to_string()).map_err(|error| file_error(reply, error))
}
