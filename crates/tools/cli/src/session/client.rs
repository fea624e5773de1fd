//! How a command reaches its project's session.

use std::{fs, net::TcpStream};

use oriel_core::{Code, Error, Map, Result, Value, at_most, codes, json};
use oriel_inspect::{Kind, Operation, Reply, Signature};
use tungstenite::Message;

use super::{
    daemon::{Card, lock_file},
    operations,
};
use crate::{Context, Project, files, server::MOST_BYTES};

/// The session that is running, if one is. What a dead one left is removed.
pub fn find(project: &Project) -> Result<Option<Card>> {
    let path = Card::path(project);
    let Ok(text) = fs::read_to_string(&path) else { return Ok(None) };
    if lock_file(project)?.try_lock_shared().is_ok() {
        let _ = fs::remove_file(&path);
        return Ok(None);
    }
    serde_json::from_str(&text).map(Some).map_err(lost)
}

/// The session, which must be running.
pub fn card(project: &Project) -> Result<Card> {
    find(project)?.ok_or(codes::NoSession { project: project.root.display().to_string() }.into())
}

/// Whether a command can act on a preview.
pub fn takes_target(command: &str) -> bool {
    operations::registry().find(command).is_ok() && crate::commands::of_files::<Context>().all(|it| it.name != command)
}

/// Fails if `--on` was given to a command that has no use for it.
pub fn check_target(context: &Context, command: &str) -> Result<()> {
    match context.on.is_some() && !takes_target(command) {
        true => Err(codes::Usage { reason: format!("`{command}` acts on no target, so it takes no `--on`") }.into()),
        false => Ok(()),
    }
}

fn lost(reason: impl ToString) -> Error {
    codes::SessionLost { reason: reason.to_string() }.into()
}

/// Runs an operation in the project's session, as the owner that all commands share.
pub fn call(project: &Project, name: &str, arguments: Map<String, Value>) -> Result<Value> {
    let card @ Card { address, token, .. } = &card(project)?;
    let request =
        json!({ "jsonrpc": "2.0", "id": 1, "method": name.replace(' ', "."), "params": arguments }).to_string();
    at_most("bytes in a message", request.len(), MOST_BYTES)?;
    let stream = TcpStream::connect(card.host()).map_err(lost)?;
    stream.set_nodelay(true).map_err(lost)?;
    let (mut socket, _) =
        tungstenite::client(format!("{address}?token={token}&owner=session"), stream).map_err(lost)?;
    socket.send(Message::text(request)).map_err(lost)?;
    let mut answer: Value = serde_json::from_slice(&socket.read().map_err(lost)?.into_data()).map_err(lost)?;
    match answer.get_mut("error") {
        Some(error) => Err(serde_json::from_value(error["data"].take()).map_err(lost)?),
        None => Ok(answer["result"].take()),
    }
}

/// Ends the project's session and waits until it has gone. Says whether there was one.
pub fn stop(project: &Project, expect: Option<&str>, discard: bool) -> Result<bool> {
    if find(project)?.is_none() {
        return Ok(false);
    }
    match call(
        project,
        "dev stop",
        Map::from_iter([("expect".into(), json!(expect)), ("discard".into(), json!(discard))]),
    ) {
        Err(error) if [Code::SessionMismatch, Code::SceneUnsaved].contains(&error.code) => Err(error),
        // It may be gone before its answer is.
        _ => lock_file(project)?.lock_shared().map(|()| true).map_err(lost),
    }
}

/// The command for one of a session's operations.
pub fn command(signature: &Signature) -> Operation<Context> {
    let Signature { name, parameters, .. } = signature.clone();
    Operation::relay(signature.clone(), move |context: &Context, mut arguments| {
        for parameter in parameters.iter().filter(|parameter| parameter.kind == Kind::Path) {
            if let Some(Value::String(path)) = arguments.get_mut(&parameter.name) {
                *path = files::absolute(path.as_ref())?.to_string_lossy().into();
            }
        }
        arguments.extend(context.on.clone().map(|target| ("on".into(), target.into())));
        call(&context.project()?, name, arguments).map(Reply::of)
    })
}
