//! A Rust game's `main`: it is the `oriel` command's child, and answers one request.
//!
//! The request and the reply are files, which leaves standard output to the game.

use std::{
    env, fs, panic,
    path::Path,
    process::ExitCode,
    sync::mpsc::{Receiver, channel},
};

use oriel_core::{Code, Error, Place, Result, codes, file_error, json};
use oriel_plugin::Scope;
use serde::{Deserialize, Serialize};

use crate::{Job, run};

/// What the `oriel` command asks of a game.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Its components' schemas.
    Schemas,
    /// To run, and then give the outcome.
    Run(Box<Job>),
}

/// Answers the request in the file named by the first argument, into the file named by the second.
pub fn main(game: fn(&mut Scope) -> Result<()>) -> ExitCode {
    if let Some(status) = crate::rooms::room_if_asked(game) {
        return status;
    }
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let answered = match arguments.as_slice() {
        [request, reply] => answer(request.as_ref(), reply.as_ref(), game),
        _ => Err(codes::NotLaunched {}.into()),
    };
    answered.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn answer(request: &Path, reply: &Path, game: fn(&mut Scope) -> Result<()>) -> Result<()> {
    let bytes = fs::read(request).map_err(|error| file_error(request.display(), &error))?;
    let request = serde_json::from_slice(&bytes).map_err(|error| {
        Error::from(codes::FileMalformed { format: "request".into(), reason: error.to_string() })
            .with_hint("build the game with the same version of Oriel as the `oriel` command")
    });
    let panics = follow_panics();
    let answer = request.and_then(|request| match request {
        Request::Schemas => oriel_app::schemas(game).map(|schemas| json!(schemas)),
        Request::Run(job) => run(&Job { game: Some(game), ..*job }, game).map(|outcome| json!(outcome)),
    });
    let answer = answer.map_err(|error| place_panic(error, &panics.try_iter().collect::<Vec<_>>()));
    fs::write(reply, json!(answer).to_string()).map_err(|error| file_error(reply.display(), &error))
}

/// Each panic's message and place. Only a hook is told the place, and only a program's `main` may set one.
fn follow_panics() -> Receiver<(String, Place)> {
    let ((sender, panics), print) = (channel(), panic::take_hook());
    panic::set_hook(Box::new(move |panic| {
        if let (Some(message), Some(at)) = (panic.payload_as_str(), panic.location()) {
            let _ =
                sender.send((message.into(), Place { file: at.file().into(), line: at.line(), column: at.column() }));
        }
        print(panic);
    }));
    panics
}

fn place_panic(error: Error, panics: &[(String, Place)]) -> Error {
    if let Some(cause) = error.cause.clone() {
        return error.with_cause(place_panic(cause, panics));
    }
    let same = |(message, _): &&(String, Place)| error.code == Code::Panicked && error.detail["message"] == *message;
    match panics.iter().rfind(same) {
        Some((_, place)) => error.at(place),
        None => error,
    }
}
