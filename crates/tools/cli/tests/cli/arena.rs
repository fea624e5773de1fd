//! The `arena` template, alone and in a session with clients.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    support::{Picture, Session, oriel},
    templates,
};

fn new(language: &str) -> TempDir {
    templates::new("arena", language)
}

fn step(session: &Session, ticks: u32, events: Value) -> Value {
    let reply = session.run(&["step", &ticks.to_string(), "--events", &events.to_string()]).value();
    assert_eq!(reply["errors"], json!([]));
    reply
}

fn seen(session: &Session, peer: u32, name: &str, component: &str) -> Value {
    session.run(&["net", "view", &peer.to_string()]).value();
    session.run(&["get", name]).value()["components"][component].clone()
}

/// One opens the gate and another scores, at 150 ms with jitter.
fn play_together<'a>(project: &'a Path, flags: &[&str]) -> Session<'a> {
    let session = Session::start(project, &[&["--clients", "3", "--size", "160x90"], flags].concat());
    session.run(&["net", "link", "--round-trip", "150", "--jitter", "20"]).value();
    step(&session, 60, json!([]));
    step(&session, 1, json!([{ "tick": 0, "player": 1, "press": "KeyW" }]));
    let z = |peer| seen(&session, peer, "player1", "Transform")["position"][2].as_f64().unwrap();
    assert!((z(1) - 3.9).abs() < 0.002 && z(0) == 4.0, "it moves on the tick of the press, and only there");

    let third = |tick: u32, verb: &str, key: &str| json!({ "tick": tick, "player": 3, verb: key });
    let events = [third(70, "press", "KeyW"), third(87, "release", "KeyW"), third(90, "press", "kick")];
    step(&session, 190, json!([events[0], events[1], events[2], { "tick": 70, "player": 1, "release": "KeyW" }]));
    assert_eq!(seen(&session, 2, "gate", "Gate")["open"], true);
    assert_eq!(seen(&session, 2, "banner", "Text")["value"], "Player 3 scores!");
    assert_eq!(seen(&session, 2, "score", "Text")["value"], "1 goal");

    session.run(&["net", "link", "--client", "1", "--drop", "20"]).value();
    step(&session, 19, json!([]));
    assert_eq!(seen(&session, 0, "player1", "Player")["away"], true);
    step(&session, 90, json!([]));
    let diff = session.run(&["net", "diff"]).value();
    assert_eq!(json!([diff["agree"], diff["clients"][0]["player"]]), json!([true, 1]), "{diff}");
    assert_eq!(seen(&session, 3, "player1/label", "Text")["value"], "Player 1");
    session.run(&["net", "view", "4"]).error("invalid-value");
    session
}

#[test]
fn typescript_plays_alone_and_together_and_any_client_can_be_looked_at() {
    let project = new("ts");
    assert_eq!(oriel(project.path(), &["test", "--no-gpu"]).value()["passed"], 2);
    let session = play_together(project.path(), &[]);
    session.run(&["net", "view", "0"]).value();
    session.run(&["set", "player2", "Transform.position", "[7,0,0]"]).value();
    step(&session, 1, json!([]));
    let diff = session.run(&["net", "diff"]).value();
    assert_eq!(json!([diff["first"]["tick"], diff["first"]["entity"]]), json!([diff["tick"], "player2"]));
    let [server, client] = ["0", "2"].map(|peer| {
        session.run(&["shot", "--client", peer, "--out", "shot.png"]).value();
        let picture = Picture::read(&project.path().join("shot.png"));
        let is_red = |at: &usize| matches!(picture.pixels[*at], [r, g, b, _] if r > 100 && g < r / 2 && b > g);
        (0..picture.pixels.len()).find(is_red).expect("the second player is red") % 160
    });
    assert!(server > 100 && client < 80, "the client has yet to hear that it moved: {server}, {client}");
}

#[test]
fn rust_plays_alone_and_together() {
    let project = new("rust");
    assert_eq!(oriel(project.path(), &["test", "--no-gpu"]).value()["passed"], 2);
    play_together(project.path(), &["--no-gpu"]);
}

#[cfg(unix)]
#[test]
fn its_code_and_tests_have_the_right_types() {
    templates::check_types(new("ts").path());
}

#[test]
fn only_an_edit_of_the_game_starts_the_peers_again_and_their_links_stay() {
    let project = new("ts");
    let session = Session::start(project.path(), &["--clients", "1", "--no-gpu"]);
    let ask = |arguments: &[&str]| session.run(arguments).value();
    ask(&["net", "link", "--round-trip", "150"]);
    step(&session, 5, json!([]));
    crate::support::write(project.path(), "in.json", "[]");
    assert_eq!(step(&session, 1, json!([]))["tick"], 6);
    assert_eq!(ask(&["eval", "net.players().length"])["result"], 1);
    ask(&["snapshot", "save", "now"]);
    session.run(&["snapshot", "restore", "now"]).error("not-available");

    crate::support::write(project.path(), "assets/red.material.json", r#"{ "format": 1 }"#);
    assert_eq!(step(&session, 1, json!([]))["tick"], 1);
    assert_eq!(ask(&["net", "link"])["links"][0]["roundTrip"], 150);
}
