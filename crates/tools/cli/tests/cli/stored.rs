//! Files that a release wrote keep opening. `../stored/N` has a project with one of each format, and is never edited:
//! a new version of a format gets a new folder.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{Picture, Session, folder, oriel, write};

fn project() -> TempDir {
    let (stored, copy) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1"), folder());
    for file in WalkDir::new(&stored).into_iter().flatten().filter(|it| it.path().is_file()) {
        write(
            copy.path(),
            file.path().strip_prefix(&stored).unwrap().to_str().unwrap(),
            fs::read(file.path()).unwrap(),
        );
    }
    write(copy.path(), ".oriel/snapshots/pushed.snapshot", fs::read(stored.join("pushed.snapshot")).unwrap());
    copy
}

/// Where the cart is, and how often it was pushed.
fn state(session: &Session) -> Value {
    let code = "[world.get(world.find('cart'), Transform).position.x, world.resource('Pushes').count]";
    session.run(&["eval", code]).value()["result"].clone()
}

#[test]
fn sources_cook_with_their_identities() {
    let project = project();
    assert_eq!(oriel(project.path(), &["check"]).value()["warnings"], json!([]));
    let listed = oriel(project.path(), &["asset", "list"]).value();
    let items = listed["items"].as_array().unwrap();
    assert!(items.len() == 12 && items.iter().all(|it| it["kind"].is_string()), "{listed}");
    let material = items.iter().find(|it| it["path"] == "red.material.json").unwrap();
    assert_eq!(material["guid"], "3ab5a417-ef00-5355-8ec3-edba60ca783f");
}

#[test]
fn input_saves_snapshots_replays_and_packs_open_even_after_a_component_has_grown() {
    for has_grown in [false, true] {
        let project = project();
        let read = |path| fs::read_to_string(project.path().join(path)).unwrap();
        if has_grown {
            write(
                project.path(),
                "src/game.ts",
                read("src/game.ts").replace("speed: 'f32'", "mass: 'f32', speed: 'f32'"),
            );
        }
        let session = Session::start(project.path(), &["--no-gpu"]);
        let load = format!("app.load({})", read("pushed.save.json"));
        let ways: [&[&str]; 4] = [
            &["step", "6", "--input", "push.input.json"],
            &["replay", "push.replay"],
            &["snapshot", "restore", "pushed"],
            &["eval", &load],
        ];
        for way in ways {
            session.run(&["dev", "restart"]).value();
            assert_eq!(state(&session), json!([0, 0]));
            let reply = session.run(way).value();
            assert!(!(has_grown && reply["exact"] == true), "{reply}");
            session.run(&["step", "1"]).value();
            assert_eq!(state(&session), json!([0.5, 4]), "{}", way[0]);
        }
        session.run(&["pack", "restore", "flags.packs"]).value();
        assert!(session.run(&["pack", "list"]).value().to_string().contains("b4a72b9d-a95c-52f9-be1b-3453c94b58e6"));
    }
}

#[test]
fn a_tape_and_a_profile_open() {
    let project = project();
    let ask = |arguments: &[&str]| oriel(project.path(), arguments).value();
    assert_eq!(ask(&["tape", "summary", "frame.tape"])["works"], 15);
    ask(&["tape", "replay", "frame.tape", "--out", "again.png"]);
    let [red, green, ..] = Picture::read(&project.path().join("again.png")).at(19, 9);
    assert!(red > 200 && green < 60, "the cart is red, but is {red} and {green}");
    assert_eq!(ask(&["profile", "summary", "frames.profile.json"])["events"], 328);
}
