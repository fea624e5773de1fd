//! Moving the observer: by meaning, in interactions, and while the game plays.

use serde_json::{Value, json};

use crate::{
    rpc::{ask, hang_up, open},
    sessions::project,
    support::Session,
};

#[track_caller]
fn assert_stands(reply: &Value, wanted: [[f64; 3]; 2]) {
    let found: [[f64; 3]; 2] = serde_json::from_value(json!([reply["eye"], reply["lookAt"]])).unwrap();
    let mut pairs = found.as_flattened().iter().zip(wanted.as_flattened());
    assert!(pairs.all(|(found, wanted)| (found - wanted).abs() < 0.02), "{found:?} is not {wanted:?}");
}

#[test]
fn each_move_of_the_observer_does_what_it_is_called() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    for (line, wanted) in [
        ("move 1,2,3", [[1.0, 2.0, 7.0], [1.0, 2.0, -3.0]]),
        ("look 1.5708", [[0.0, 0.0, 10.0], [-10.0, 0.0, 10.0]]),
        ("look 0 -0.6435", [[0.0, 0.0, 10.0], [0.0, 6.0, 2.0]]),
        ("orbit 1.5708", [[10.0, 0.0, 0.0], [0.0; 3]]),
        ("orbit 0 5", [[0.0, 10.0, 0.0], [0.0; 3]]),
        ("pan 0.5 -0.25", [[10.0, -5.0, 10.0], [10.0, -5.0, 0.0]]),
        ("dolly 0.25", [[0.0, 0.0, 2.5], [0.0; 3]]),
    ] {
        session.run(&["observer", "set", "--eye=0,0,10", "--look-at=0,0,0", "--fov", "90"]).value();
        assert_stands(&session.line(&format!("observer {line}")).value(), wanted);
    }
    session.run(&["observer", "set", "--height", "8"]).value();
    assert_eq!(session.run(&["observer", "dolly", "0.5"]).value()["height"], 4.0);
    assert!(session.run(&["observer", "set", "--fov", "30"]).value()["height"].is_null());
    assert_eq!(session.run(&["observer", "focus"]).value()["bounds"]["max"], json!([0.5, 0.5, 0.5]));
    for x in [1, 2, 3, 4, 5, 6, 7, 8, 900] {
        let cube = json!({ "MeshRenderer": { "mesh": "builtin:cube" }, "Transform": { "position": [x, 0, 0] } });
        session.run(&["spawn", &format!("at{x}"), &cube.to_string()]).value();
    }
    assert_eq!(session.run(&["observer", "focus"]).value()["bounds"]["max"][0], 900.5);
    assert_eq!(session.run(&["observer", "focus", "--most"]).value()["bounds"]["max"][0], 8.5);
}

#[test]
fn an_interaction_is_kept_or_taken_back_whole_and_belongs_to_its_connection() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let now = || session.run(&["observer", "get"]).value();
    let before = session.run(&["observer", "set", "--eye=0,0,10", "--look-at=0,0,0", "--ev100", "9"]).value();
    let mut socket = open(&session);
    let meddle = |socket: &mut _| {
        let interaction = ask(socket, "observer.begin", json!({})).unwrap()["interaction"].take();
        ask(socket, "observer.pan", json!({ "right": 1, "interaction": interaction })).unwrap();
        ask(socket, "observer.set", json!({ "height": 3, "ev100": 12 })).unwrap();
        json!({ "interaction": interaction })
    };

    let first = meddle(&mut socket);
    assert!(now()["lookAt"] != before["lookAt"] && now()["ev100"] == 12.0);
    for line in [&["observer", "dolly", "2"][..], &["observer", "release"], &["observer", "begin"]] {
        session.run(line).error("observer-busy");
    }
    assert_eq!(session.run(&["observer", "commit", "1"]).error("interaction-ended")["detail"]["outcome"], "unknown");
    assert_eq!(ask(&mut socket, "observer.abort", first.clone()), Ok(before.clone()));
    assert_eq!(ask(&mut socket, "observer.commit", first).unwrap_err(), "interaction-ended");
    assert_eq!(
        ask(&mut socket, "observer.dolly", json!({ "factor": 2, "interaction": 1 })).unwrap_err(),
        "interaction-ended"
    );

    meddle(&mut socket);
    hang_up(socket);
    assert_eq!(now(), before, "a dropped connection rolls back, and the observer is its earlier owner's");

    let mut socket = open(&session);
    let third = meddle(&mut socket);
    let kept = ask(&mut socket, "observer.commit", third.clone()).unwrap();
    assert_eq!(json!([kept["height"], kept["interaction"]]), json!([3.0, null]));
    let fourth = meddle(&mut socket);
    assert_eq!(ask(&mut socket, "observer.commit", third).unwrap()["interaction"], fourth["interaction"]);
    assert_eq!(ask(&mut socket, "observer.abort", fourth), Ok(kept));
    hang_up(socket);
    assert_eq!(now()["active"], false);
}

#[test]
fn in_play_the_picture_passes_to_the_observer_and_back_while_the_world_runs_and_takes_input() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let mut socket = open(&session);
    ask(&mut socket, "resume", json!({ "events": [{ "tick": 0, "press": "KeyD" }] })).unwrap();
    let place = || session.run(&["get", "box"]).value()["components"]["Transform"]["position"][0].as_f64().unwrap();
    for (line, active) in [(&["observer", "orbit", "1"][..], true), (&["observer", "release"], false)] {
        assert_eq!(session.run(line).value()["active"], active);
        let before = place();
        assert!((0..1000).any(|_| place() > before));
        assert_eq!(session.run(&["dev", "status"]).value()["state"], "running");
    }
    assert_stands(&session.run(&["observer", "get"]).value(), [[0.0, 0.0, 6.0], [0.0, 0.0, 5.0]]);
    hang_up(socket);
    session.run(&["step"]).value();
    assert_eq!(session.run(&["input"]).value()["keys"], json!([]));
}
