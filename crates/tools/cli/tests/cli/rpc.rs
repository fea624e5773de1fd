//! JSON-RPC, with a session and with `oriel mcp`, and what it refuses.

use std::{fs, net::TcpStream};

use serde_json::{Value, json};
use tungstenite::{HandshakeError, Message, WebSocket, client::IntoClientRequest};

use crate::{
    sessions::project,
    support::{Session, command, write},
};

pub type Socket = WebSocket<TcpStream>;

pub fn card(session: &Session) -> Value {
    serde_json::from_slice(&fs::read(session.0.join(".oriel/session.json")).unwrap()).unwrap()
}

/// Connects with these headers, or gives the status of the refusal.
fn connect(session: &Session, token: &str, headers: &[(&'static str, &str)]) -> Result<Socket, u16> {
    let address = card(session)["address"].as_str().unwrap().to_owned();
    let mut request = format!("{address}?token={token}").into_client_request().unwrap();
    headers.iter().for_each(|(name, value)| drop(request.headers_mut().insert(*name, value.parse().unwrap())));
    match tungstenite::client(request, TcpStream::connect(address.split('/').nth(2).unwrap()).unwrap()) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(refusal))) => Err(refusal.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

pub fn open(session: &Session) -> Socket {
    connect(session, card(session)["token"].as_str().unwrap(), &[]).unwrap()
}

pub fn send(socket: &mut Socket, text: impl ToString) -> Value {
    socket.send(Message::text(text.to_string())).unwrap();
    serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap()
}

pub fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params })
}

#[test]
fn a_wrong_token_a_foreign_page_malformed_json_and_an_oversized_message_are_refused_and_the_session_lives_on() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let token = card(&session)["token"].as_str().unwrap().to_owned();
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(project.path().join(".oriel/session.json")).unwrap()) & 0o77,
        0
    );
    assert!(card(&session)["address"].as_str().unwrap().starts_with("ws://127.0.0.1:"));

    for wrong in ["", "0", &token[1..]] {
        assert_eq!(connect(&session, wrong, &[]).err(), Some(403));
    }
    for header in [
        ("Origin", "https://game.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Host", "game.example"),
    ] {
        assert_eq!(connect(&session, &token, &[header]).err(), Some(403), "{header:?}");
    }
    let mut socket = connect(&session, "", &[("Authorization", &format!("Bearer {token}"))]).unwrap();
    for (text, number, code) in [
        ("{\"jsonrpc\":".to_owned(), -32700, "request-malformed"),
        ("[".repeat(10_000), -32700, "request-malformed"),
        ("[]".into(), -32600, "request-malformed"),
        (json!({ "id": 1, "method": "step" }).to_string(), -32600, "request-malformed"),
        (request("stp", json!({})).to_string(), -32601, "unknown-operation"),
        (request("step", json!({ "ticks": -1 })).to_string(), -32602, "usage"),
        (request("get", json!({ "name": "nobody" })).to_string(), -32000, "entity-not-found"),
    ] {
        let error = &send(&mut socket, &text)["error"];
        assert_eq!(json!([error["code"], error["data"]["code"]]), json!([number, code]));
    }
    let oversized = send(&mut open(&session), request("get", json!({ "name": "a".repeat(5 << 20) })));
    assert_eq!(oversized["error"]["data"]["code"], "limit-exceeded");
    assert_eq!(send(&mut socket, request("step", json!({ "ticks": 2 })))["result"]["tick"], 2);
}

#[test]
fn introspect_describes_all_and_what_a_connection_installed_ends_with_it() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let mut socket = open(&session);
    let all = send(&mut socket, request("introspect", json!({})))["result"].take();
    let named = |list: &str, name: &str| all[list].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(named("methods", "snapshot.save")["schema"]["required"], json!(["name"]));
    assert_eq!(named("components", "Walker")["fields"][0]["name"], "speed");

    // A notification runs, and has no answer.
    let batch = json!([{ "jsonrpc": "2.0", "method": "step" }, request("record.start", json!({}))]);
    let answers = send(&mut socket, batch);
    assert_eq!(json!([answers.as_array().unwrap().len(), answers[0]["result"]["tick"]]), json!([1, 1]));
    socket.close(None).unwrap();
    while socket.read().is_ok() {}
    session.run(&["record", "stop", "--out", "none.replay"]).error("usage");

    session.run(&["record", "start"]).value();
    drop(open(&session));
    session.run(&["step"]).value();
    assert_eq!(session.run(&["record", "stop", "--out", "one.replay"]).value()["frames"], 1);
}

#[test]
fn a_connection_that_once_recorded_leaves_a_later_recording_of_another_owner() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let mut socket = open(&session);
    assert_eq!(send(&mut socket, request("record.start", json!({})))["result"]["tick"], 0);
    session.run(&["record", "start"]).value();
    socket.close(None).unwrap();
    while socket.read().is_ok() {}
    session.run(&["step", "2"]).value();
    assert_eq!(session.run(&["record", "stop", "--out", "two.replay"]).value()["frames"], 2);
}

#[test]
fn a_connections_packs_and_observer_go_with_it_and_those_of_commands_stay() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let (mut socket, pack) = (open(&session), json!({ "format": 1, "materials": { "cloth": {} } }));
    session.run(&["pack", "admit", "--name", "kept", "--data", &pack.to_string()]).value();
    let observer = || session.run(&["observer", "get"]).reply;
    let (unobserved, count) =
        (observer(), || session.run(&["pack", "list"]).value()["items"].as_array().unwrap().len());
    for (method, params) in [
        ("pack.admit", json!({ "name": "lent", "data": pack })),
        ("pack.generate", json!({ "pack": "lent", "name": "one" })),
        ("observer.focus", json!({ "name": "box" })),
    ] {
        let answer = send(&mut socket, request(method, params));
        assert!(answer["error"].is_null(), "{answer}");
    }
    assert!(count() == 3 && observer() != unobserved);
    socket.close(None).unwrap();
    while socket.read().is_ok() {}
    assert_eq!((count(), observer()), (1, unobserved));
}

#[test]
fn an_mcp_tool_takes_values_as_a_command_line_writes_them() {
    let project = project();
    let tool = |name: &str, arguments: Value| {
        let params = json!({ "name": name, "arguments": arguments });
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        write(project.path(), ".request", request.to_string());
        let input = fs::File::open(project.path().join(".request")).unwrap();
        let output = command(project.path()).arg("mcp").stdin(input).output().unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
        serde_json::from_str::<Value>(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    };
    let _session = Session(project.path());
    assert_eq!(tool("dev_start", json!({ "noGpu": true, "size": "64x48" }))["ok"], true);
    let stepped = tool("step", json!({ "ticks": "2", "hold": "KeyD,Space", "report": "Score.value,tick" }));
    assert_eq!(stepped["value"]["report"], json!({ "Score.value": 1, "tick": 2 }), "{stepped}");
    assert_eq!(tool("eval", json!({ "code": "input.viewport()" }))["value"]["result"], json!([64, 48]));
    assert!(tool("step", json!({ "n": 2 }))["error"]["hint"].as_str().unwrap().contains("ticks"));
    assert_eq!(tool("command", json!({ "name": "help", "arguments": "{}" }))["error"]["code"], "usage");
}

/// The result of a request, or the code of its error.
#[track_caller]
pub fn ask(socket: &mut Socket, method: &str, params: Value) -> Result<Value, String> {
    let mut answer = send(socket, request(method, params));
    answer["error"]["data"]["code"].as_str().map(String::from).map_or_else(|| Ok(answer["result"].take()), Err)
}

/// Closes a connection. What it installed has gone before any later request runs.
pub fn hang_up(mut socket: Socket) {
    socket.close(None).unwrap();
    while socket.read().is_ok() {}
}
