//! Sessions: time, state and pictures, in each host.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, Session, folder, oriel, write};

const GAME: &str = r#"import { component, FixedUpdate, resource, type Scope, Transform } from 'oriel';
const Walker = component('Walker', { speed: 'f32', mood: { enum: ['calm', 'cross'] }, friend: 'entity' });
const Score = resource('Score', { value: 'u32' });
export default function game(scope: Scope): void {
  scope.resource(Score);
  scope.system(FixedUpdate, 'walk', { write: [Transform], read: [Walker] }, (rows, { fixedTime, input, world }) => {
    for (const row of rows) row.mut(Transform).position.x += input.axis('KeyA', 'KeyD') * row.get(Walker).speed * fixedTime.delta;
    if (input.pressed('Space')) world.resource(Score).value += 1;
    if (input.held('KeyL')) console.log('at tick', fixedTime.tick);
    if (input.held('KeyX')) throw new Error('tripped');
    while (input.held('KeyZ'));
  });
}"#;

pub fn project() -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    let scene = json!({ "format": 1, "entities": {
        "camera": { "Transform": { "position": [0, 0, 6] }, "Camera": {} },
        "sun": { "DirectionalLight": { "direction": [-1, -2, -3] } },
        "box": { "MeshRenderer": { "mesh": "builtin:cube" }, "Walker": { "speed": 3 } },
        "hat": { "parent": "box", "Disabled": {} },
    } });
    write(project.path(), "assets/main.scene.json", scene.to_string());
    write(project.path(), "src/game.ts", GAME);
    let input = json!([{ "tick": 5, "press": "KeyD" }, { "tick": 25, "release": "KeyD", "press": "Space" }]);
    write(project.path(), "input.json", input.to_string());
    project
}

fn names(list: &Value) -> Vec<Value> {
    list["items"].as_array().unwrap().iter().map(|item| item["name"].clone()).collect()
}

fn time_repeats(host: &[&str]) {
    let project = project();
    let run = ["run", "--headless", "--ticks", "40", "--input", "input.json", "--size", "96x64", "--shot", "run.png"];
    let expected = oriel(project.path(), &run).value();
    let session = Session::start(project.path(), &[host, &["--size", "96x64"]].concat());
    let ask = |arguments: &[&str]| session.run(arguments).value();

    // Events past a step's end wait for the next, also across a snapshot.
    ask(&["record", "start"]);
    let middle = ask(&["step", "10", "--input", "input.json"]);
    assert_eq!(ask(&["snapshot", "save", "middle"]), json!({ "tick": 10, "hash": middle["hash"] }));
    ask(&["shot", "--out", "middle.png"]);
    let end = ask(&["step", "30", "--report", "Score.value,count(Walker)"]);
    assert_eq!(json!([end["tick"], end["hash"], end["errors"]]), json!([40, expected["hash"], []]));
    assert_eq!(end["report"], json!({ "Score.value": 1, "count(Walker)": 1 }));
    assert_eq!(ask(&["record", "stop", "--out", "walk.replay"])["frames"], 40);

    assert_eq!(ask(&["shot", "--out", "end.png"])["tick"], 40);
    let [run, middle_seen, end_seen] =
        ["run.png", "middle.png", "end.png"].map(|it| Picture::read(&project.path().join(it)));
    let unlike = |other: &Picture| {
        let is_unlike = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
        run.pixels.iter().zip(&other.pixels).filter(is_unlike).count()
    };
    assert!(unlike(&end_seen) < 20 && unlike(&middle_seen) > 100, "{} {}", unlike(&end_seen), unlike(&middle_seen));

    let changes = ask(&["snapshot", "diff", "middle"]);
    let fields: Vec<_> =
        changes["items"].as_array().unwrap().iter().map(|it| json!([it["entity"], it["field"]])).collect();
    assert!(fields.contains(&json!(["box", "Transform.position"])) && fields.contains(&json!([null, "Score.value"])));
    assert!(!fields.iter().any(|it| it[0] == "camera"), "{fields:?}");

    assert_eq!(ask(&["snapshot", "restore", "middle"])["hash"], middle["hash"]);
    assert_eq!(ask(&["step", "30"])["hash"], expected["hash"]);
    assert_eq!(ask(&["dev", "restart"])["tick"], 0);
    let replayed = ask(&["replay", "walk.replay"]);
    assert_eq!(json!([replayed["hash"], replayed["matches"]]), json!([expected["hash"], true]));

    let back = ask(&["step", "600", "--hold", "KeyA", "--until", "box.Transform.position.x < 0.025 || tick > 900"]);
    assert_eq!(json!([back["stopped"], back["tick"]]), json!(["until", 60]));
    let still = ask(&["trace", "box.Transform.position.x", "--ticks", "2"])["samples"].clone();
    assert_eq!(json!([still[0][0], still[2][0], still[0][1]]), json!([60, 62, still[2][1]]), "the key is up again");

    ask(&["resume"]);
    while ask(&["dev", "status"])["tick"].as_u64() < Some(65) {}
    let paused = ask(&["pause"]);
    ask(&["shot"]);
    assert_eq!(json!([paused["state"], paused["hash"]]), json!(["paused", ask(&["dev", "status"])["hash"]]));
}

#[test]
fn the_report_counts_the_last_frames_work() {
    let project = crate::support::new_ts_project();
    let session = Session::start(project.path(), &["--size", "32x18"]);
    let last = || {
        session.run(&["shot", "--out", "now.png"]).value();
        session.run(&["report"]).value()["lastFrame"].clone()
    };
    let still = [last(), last()][1].clone();
    assert!(still["instances"] == 1 && still["instanceBytes"] == 0 && still["draws"] != 0, "{still}");
    session.run(&["set", "box", "Transform.position", "[1,0,0]"]).value();
    assert_eq!(last()["instanceBytes"], 48);
}

#[test]
fn a_native_session_steps_restores_and_replays_as_a_run_does() {
    time_repeats(&[]);
}

#[test]
fn a_browser_session_steps_restores_and_replays_as_a_run_does() {
    time_repeats(&["--web"]);
}

#[test]
fn state_is_read_and_written_by_name_and_a_refused_edit_changes_nothing() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let ask = |arguments: &[&str]| session.run(arguments).value();
    assert_eq!(names(&ask(&["tree"])), ["camera", "sun", "box", "hat"]);
    assert_eq!(names(&ask(&["find", "HA"])), ["box/hat"], "a disabled entity is listed");
    assert_eq!(ask(&["get", "box"])["components"]["MeshRenderer"]["mesh"], "builtin:cube");

    assert_eq!(ask(&["set", "box", "Transform.position.y", "-2"])["value"], -2.0);
    assert_eq!(ask(&["set", "box", "Walker.mood", "cross"])["value"], "cross");
    assert_eq!(ask(&["set", "box", "Walker.friend", "hat"])["value"], ask(&["get", "hat"])["id"]);
    assert_eq!(ask(&["set-resource", "Score.value", "7"])["value"], 7);
    let made = ask(&["spawn", "pet", r#"{"parent": "box", "Walker": {"speed": 1}}"#]);
    assert_eq!(made["name"], "box/pet");
    let cross =
        ask(&["query", "Walker", "--filter", "Walker.mood == cross && Score.value >= 7", "--fields", "Walker.speed"]);
    assert_eq!(json!([cross["total"], cross["items"][0]["fields"]]), json!([1, { "Walker.speed": 3.0 }]));
    assert_eq!(names(&ask(&["query", "Walker", "--without", "MeshRenderer"])), ["box/pet"]);
    assert_eq!(ask(&["set", "pet", "Walker", "null"])["value"], Value::Null);
    assert!(names(&ask(&["systems", "FixedUpdate"])).contains(&json!("walk")));

    let hash = ask(&["dev", "status"])["hash"].clone();
    for (code, arguments) in [
        ("entity-not-found", &["get", "bax"][..]),
        ("unknown-component", &["set", "box", "Walkr.speed", "1"]),
        ("unknown-field", &["set", "box", "Walker.sped", "1"]),
        ("invalid-value", &["set", "box", "Transform.position", "[1,2]"]),
        ("invalid-value", &["set", "box", "Walker", r#"{"speed": 9, "mood": "glad"}"#]),
        ("asset-not-found", &["spawn", "odd", r#"{"Walker": {}, "MeshRenderer": {"mesh": "no.glb"}}"#]),
        ("invalid-expression", &["step", "5", "--until", "box.Transform.position > 1"]),
        ("invalid-expression", &["step", "5", "--until", "box.Transform.position.q > 1"]),
        ("unknown-component", &["step", "5", "--until", "box.Transfrm.position.x > 1"]),
        ("unknown-snapshot", &["snapshot", "restore", "none"]),
        ("invalid-value", &["snapshot", "save", "../outside"]),
        ("file-malformed", &["replay", "oriel.toml"]),
        ("not-available", &["shot"]),
    ] {
        session.run(arguments).error(code);
    }
    assert_eq!(ask(&["dev", "status"])["hash"], hash);

    let (pet, camera) = (made["id"].as_str().unwrap(), ask(&["get", "camera"])["id"].clone());
    assert_eq!(ask(&["despawn", "box"])["despawned"], 3);
    session.run(&["get", pet]).error("stale-entity");
    ask(&["dev", "restart"]);
    session.run(&["get", camera.as_str().unwrap()]).error("foreign-entity");
}

#[test]
fn pages_cover_a_large_world_once_and_a_structural_change_between_them_is_an_error() {
    let project = project();
    let mut entities = json!({ "root": {} });
    (0..300).for_each(|number| entities[format!("leaf-{number}")] = json!({ "parent": "root" }));
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    let session = Session::start(project.path(), &["--no-gpu"]);
    assert_eq!(session.run(&["get", "root"]).value()["components"]["Children"]["value"]["length"], 300);
    for command in ["tree", "query"] {
        let (mut page, mut seen) = (session.run(&[command]).value(), Vec::new());
        let second = page["next"].as_str().unwrap().to_owned();
        while let Some(next) = page["next"].as_str() {
            seen.extend(names(&page));
            page = session.run(&[command, "--cursor", next]).value();
        }
        seen.extend(names(&page));
        seen.dedup();
        assert_eq!(seen.len(), 301);

        session.run(&["set", "leaf-1", "Transform.position.x", "1"]).value();
        session.run(&[command, "--cursor", &second]).value();
        session.run(&["spawn", "late"]).value();
        session.run(&["despawn", "late"]).value();
        session.run(&[command, "--cursor", &second]).error("stale-cursor");
    }
}

fn failures_are_survived(host: &[&str]) {
    let project = project();
    let session = Session::start(project.path(), &[host, &["--no-gpu"]].concat());
    let ask = |arguments: &[&str]| session.run(arguments).value();
    ask(&["step", "20", "--hold", "KeyL,KeyD"]);
    let logged = &ask(&["logs"])["items"];
    assert_eq!(
        json!([logged[0]["text"], logged[0]["count"], logged[0]["at"]]),
        json!(["at tick 19", 20, "src/game.ts:9"])
    );

    assert_eq!(ask(&["eval", "world.get(world.find('box'), Transform).scale.x + 1"])["result"], 2);
    session.run(&["eval", "1 +"]).error("invalid-script");
    session.run(&["eval", "throw new Error('no')"]).error("eval-failed");
    session.run(&["eval", "const a = {}; a.a = a; a"]).error("eval-unserialisable");

    // A broken edit is told once, stays a problem, and leaves the old code running.
    write(project.path(), "src/game.ts", GAME.replace("scope.resource(Score);", "scope.resource(Score;"));
    let broken = ask(&["step", "1", "--hold", "Space", "--report", "Score.value"]);
    assert_eq!(json!([broken["errors"][0]["code"], broken["report"]["Score.value"]]), json!(["invalid-script", 1]));
    let status = ask(&["dev", "status"]);
    assert_eq!(json!([status["errors"], status["problems"][0]["detail"]["line"]]), json!([[], 5]));
    write(project.path(), "src/game.ts", GAME);
    assert_eq!(ask(&["dev", "status"])["problems"], json!([]));

    // So does one that compiles, but throws as it starts.
    write(project.path(), "src/game.ts", GAME.replace("scope.resource(Score);", "throw new Error('unready');"));
    for _ in 0..2 {
        assert!(ask(&["dev", "status"])["problems"].to_string().contains("unready"));
    }
    write(project.path(), "src/game.ts", GAME);
    assert_eq!(ask(&["dev", "status"])["problems"], json!([]));

    // One broken source does not hide the next.
    for (file, count) in [("assets/a.png", 1), ("assets/b.png", 2)] {
        write(project.path(), file, "not a picture");
        let status = ask(&["dev", "status"]);
        assert_eq!(status["errors"][0]["detail"]["file"], file);
        assert_eq!(status["problems"].as_array().unwrap().len(), count);
    }
    ["assets/a.png", "assets/b.png"].iter().for_each(|file| std::fs::remove_file(project.path().join(file)).unwrap());

    let before = ask(&["snapshot", "save", "before"]);
    let failed = ask(&["step", "9", "--hold", "KeyX"]);
    assert_eq!(json!([failed["stopped"], failed["errors"][0]["code"]]), json!(["error", "system-failed"]));
    session.run(&["step"]).error("world-poisoned");
    ask(&["get", "box"]);
    assert_eq!(ask(&["snapshot", "restore", "before"])["hash"], before["hash"]);

    ask(&["step", "9", "--hold", "KeyX"]);
    write(project.path(), "src/game.ts", GAME.replace("throw new Error('tripped')", "console.warn('mended')"));
    let mended = ask(&["step", "3", "--hold", "KeyX"]);
    assert_eq!(json!([mended["stopped"], mended["errors"]]), json!(["ticks", []]));

    let endless = session.run(&["step", "1", "--hold", "KeyZ"]).reply.to_string();
    assert!(endless.contains(r#""code":"script-timeout""#) && endless.contains(r#""system":"walk""#), "{endless}");
    assert_eq!(ask(&["dev", "restart"])["state"], "paused");
}

#[test]
fn a_native_session_outlives_broken_edits_a_throw_and_an_endless_loop() {
    failures_are_survived(&[]);
}

#[test]
fn a_browser_session_outlives_broken_edits_a_throw_and_an_endless_loop() {
    failures_are_survived(&["--web"]);
}

#[test]
fn a_filmstrip_and_a_plot_show_time_passing() {
    let project = project();
    let session = Session::start(project.path(), &["--size", "120x80"]);
    let strip = session.run(&["filmstrip", "30", "--frames", "2", "--hold", "KeyD", "--out", "strip.png"]).value();
    assert_eq!(strip["ticks"], json!([0, 30]));
    let strip = Picture::read(&project.path().join("strip.png"));
    // The box leaves the middle of the frame for its right.
    let is_box = |x| strip.at(x, 40) != strip.at(2, 40);
    assert_eq!((strip.size, [60, 84, 182, 206].map(is_box)), ([242, 80], [true, false, false, true]));

    let plot = session.run(&["trace", "box.Transform.position.x", "--hold", "KeyA", "--out", "plot.png"]).value();
    let range = &plot["ranges"]["box.Transform.position.x"];
    assert!(
        (range[0].as_f64().unwrap() + 1.5).abs() < 0.01 && (range[1].as_f64().unwrap() - 1.5).abs() < 0.01,
        "{range}"
    );
    let plot = Picture::read(&project.path().join("plot.png"));
    let line_at = |x| (20..400).find(|&y| plot.at(x, y) == [230, 60, 50, 255]).unwrap();
    assert!(line_at(100) + 250 < line_at(680), "the line falls");
}

#[test]
fn a_rust_game_is_rebuilt_with_its_state_and_offers_its_own_operations() {
    let project = folder();
    oriel(project.path(), &["new", ".", "--lang", "rust"]).value();
    let game = r#"use oriel::{prelude::*, schema::{Field, FieldType, Schema}};
        #[derive(Resource, Default)]
        struct Score { value: u32 }
        fn game(scope: &mut Scope) -> Result<()> {
            scope.resource(Score::default())?;
            scope.operation(Schema::new("give").with_field(Field::new("coins", FieldType::U32)), |world, arguments| {
                let score = world.resource_mut::<Score>()?;
                score.value += arguments["coins"].as_u64().unwrap() as u32;
                println!("now {}", score.value);
                Ok(score.value.into())
            })?;
            scope.system(FixedUpdate, |mut score: ResMut<Score>| score.value += 1)
        }
        oriel::main!(game);"#;
    write(project.path(), "src/main.rs", game);
    write(project.path(), "assets/main.scene.json", r#"{ "format": 1, "entities": {} }"#);
    let session = Session::start(project.path(), &["--no-gpu"]);
    let score = || session.run(&["step", "2", "--report", "Score.value"]).value();
    assert_eq!(session.run(&["call", "give", r#"{"coins": 100}"#]).value()["result"], 100);
    session.run(&["call", "give", r#"{"coins": -1}"#]).error("invalid-value");
    assert_eq!(session.run(&["call", "gve"]).error("unknown-operation")["detail"]["nearest"], "give");
    assert_eq!(session.run(&["eval", "fixedTime.tick + 5"]).value()["result"], 5);
    session.run(&["snapshot", "save", "old"]).value();
    assert_eq!(session.run(&["logs"]).value()["items"][0]["text"], "now 100");

    write(project.path(), "src/main.rs", game.replace("+= 1)", "+= one)"));
    let broken = score();
    assert_eq!(json!([broken["errors"][0]["code"], broken["report"]["Score.value"]]), json!(["build-failed", 102]));
    write(
        project.path(),
        "src/main.rs",
        game.replace("+= 1)", "+= 10)").replace("{ value: u32", "{ best: f32, value: u32"),
    );
    let rebuilt = score();
    assert_eq!(json!([rebuilt["tick"], rebuilt["report"]["Score.value"], rebuilt["errors"]]), json!([4, 122, []]));
    assert_eq!(session.run(&["snapshot", "restore", "old"]).value()["exact"], false);
    assert_eq!(score()["report"]["Score.value"], 120);
}

#[cfg(unix)]
#[test]
fn projects_have_sessions_of_their_own_and_a_dead_one_is_cleaned_up() {
    let (first, second) = (project(), project());
    oriel(first.path(), &["step"]).error("no-session");
    let sessions = [&first, &second].map(|project| Session::start(project.path(), &["--no-gpu"]));
    sessions[0].run(&["dev", "start"]).error("session-running");
    sessions[0].run(&["step", "3"]).value();
    let [killed, other] = sessions.each_ref().map(|session| session.run(&["dev", "status"]).value());
    assert_eq!(json!([killed["tick"], other["tick"]]), json!([3, 0]));

    std::process::Command::new("sh").arg("-c").arg(format!("kill -KILL {}", killed["pid"])).status().unwrap();
    while sessions[0].run(&["dev", "status"]).reply["value"]["running"] != false {}
    assert!(!first.path().join(".oriel/session.json").exists());
    assert_eq!(sessions[0].run(&["dev", "start", "--no-gpu"]).value()["tick"], 0);

    // It ends by itself, which frees its lock.
    let lock = fs::File::open(second.path().join(".oriel/session.lock")).unwrap();
    fs::remove_file(second.path().join(".oriel/session.json")).unwrap();
    lock.lock_shared().unwrap();
}
