//! Native placement, device loss, storage and the page's stand-in. `web/tests` has the browser's.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{
    sessions,
    support::{Picture, Session, oriel, write},
};

/// Counts its starts in storage, and stops once that is written. Its score comes from its page.
const GAME: &str = r#"import { component, resource, type Scope, Startup, Update } from 'oriel';
component('Walker', { speed: 'f32' });
const Score = resource('Score', { value: 'u32' });
export default function game(scope: Scope): void {
  scope.resource(Score);
  scope.system(Startup, 'ask', ({ storage }) => storage.read('starts'));
  scope.system(Update, 'count', ({ storage, page, app, world }) => {
    for (let done; (done = storage.receive()); ) {
      if (done.action === 'read') storage.write('starts', Number(done.value) + 1);
      else { world.resource(Score).value += 1; console.log('score', world.resource(Score).value); app.stop(); }
    }
    for (let message; (message = page.receive()); ) world.resource(Score).value += Number(message);
    page.show('score', world.resource(Score).value);
  });
}"#;

fn project() -> TempDir {
    let project = sessions::project();
    write(project.path(), "src/game.ts", GAME);
    project
}

#[test]
fn every_placement_gives_one_hash_and_one_picture() {
    let project = sessions::project();
    let run = |workers: &str| {
        let flags = ["--ticks", "30", "--input", "input.json", "--size", "64x48", "--shot", "end.png"];
        let outcome = oriel(project.path(), &[&["run", "--headless", "--workers", workers], &flags[..]].concat());
        (outcome.value()["hash"].clone(), Picture::read(&project.path().join("end.png")))
    };
    let usual = run("engine=auto");
    for workers in ["engine=true", "engine=false", "render=false,kernels=false"] {
        assert!(run(workers) == usual, "{workers}");
    }
    let refused = |workers| oriel(project.path(), &["run", "--no-gpu", "--ticks", "1", "--workers", workers]);
    refused("engine=false,render=true").error("worker-unavailable");
    refused("render=maybe").error("invalid-value");
    assert_eq!(refused("rendr=true").error("unknown-field")["detail"]["nearest"], "render");

    write(project.path(), "oriel.toml", "format = 1\n[workers]\nrender = false\nkernels = \"auto\"\n");
    let report = Session::start(project.path(), &["--size", "64x48"]).run(&["report"]).value();
    assert_eq!(
        report["workers"]["render"],
        json!({ "requested": false, "enabled": false, "why": "turned off", "missing": [] })
    );
}

#[test]
fn a_lost_device_is_replaced_twice_with_the_state_and_the_picture_kept() {
    let project = sessions::project();
    let session = Session::start(project.path(), &["--size", "64x48"]);
    let hash = session.run(&["step", "9", "--hold", "KeyD"]).value()["hash"].clone();
    let shot = || Picture::read(session.run(&["shot"]).value()["picture"].as_str().unwrap().as_ref());
    let before = shot();
    for losses in 1..=2 {
        let renderer = session.run(&["lose-device"]).value();
        assert_eq!(renderer, json!({ "state": "alive", "generation": losses + 1, "losses": losses }));
        assert!(shot() == before);
        let status = session.run(&["dev", "status"]).value();
        assert_eq!(json!([status["hash"], status["errors"]]), json!([hash, []]));
    }
    let cause = &session.run(&["lose-device"]).error("game-ended")["cause"];
    assert_eq!(json!([cause["code"], cause["cause"]["code"]]), json!(["recovery-failed", "gpu-device-lost"]));
}

#[test]
fn saves_outlast_live_runs_but_not_stepped_ones_and_a_game_can_resume() {
    let project = project();
    let save = project.path().join(".oriel/storage/save-starts.json");
    let play = |flags: &[&str]| oriel(project.path(), &[&["run", "--no-gpu"], flags].concat());
    for starts in ["1", "2"] {
        assert!(play(&[]).stderr.contains("score 1"));
        assert_eq!(fs::read_to_string(&save).unwrap(), starts);
    }
    assert_eq!(play(&["--ticks", "9"]).value()["tick"], 2, "it is answered in memory, a tick later each time");
    assert_eq!(fs::read_to_string(&save).unwrap(), "2");

    write(project.path(), "oriel.toml", "format = 1\nresume = true\n");
    assert!(play(&[]).stderr.contains("score 1") && play(&[]).stderr.contains("score 2"));

    fs::remove_file(&save).and_then(|()| fs::create_dir(&save)).unwrap();
    assert_eq!(play(&[]).value()["errors"][0]["code"], "storage-failed");
}

#[test]
fn messages_from_the_page_are_part_of_a_replay() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let ask = |arguments: &[&str]| session.run(arguments).value();
    ask(&["step", "2"]);
    ask(&["record", "start"]);
    ask(&["page", "40"]);
    ask(&["step", "1"]);
    assert_eq!(ask(&["page"])["shown"], json!({ "score": 41 }));
    ask(&["record", "stop", "--out", "shop.replay"]);
    assert_eq!(ask(&["replay", "shop.replay"])["matches"], true);
}
