use std::{fs, path::Path};

use serde_json::json;

use crate::support::{Answer, Picture, folder, new_project, new_ts_project, oriel, triangle, write};

const SCENE: &str = r#"{ "format": 1,
  "entities": {
    "camera": { "Transform": { "position": [0, 0, 6] }, "Camera": { "fovDegrees": 45 } },
    "sun":    { "DirectionalLight": { "direction": [-1, -2, -3] } },
    "box":    { "Transform": {}, "MeshRenderer": { "mesh": "builtin:cube" }, "Spin": { "speed": 1.5 } },
    "flag":   { "parent": "box", "scene": "models/flag.gltf", "Transform": { "position": [0, 1, 0] } },
    "ghost":  { "MeshRenderer": { "mesh": "builtin:sphere" }, "Visibility": { "state": "hidden" } } } }"#;

/// A game whose only system runs this statement in each tick.
fn game(statement: &str) -> String {
    format!("use oriel::prelude::*;\nfn tick() {{\n    {statement};\n}}\n{}", {
        "fn game(scope: &mut Scope) -> Result<()> { scope.system(FixedUpdate, tick) }\noriel::main!(game);\n"
    })
}

fn tick_once(project: &Path) -> Answer {
    oriel(project, &["run", "--no-gpu", "--ticks", "1"])
}

#[test]
fn the_template_plays_a_scene_with_its_own_component_and_repeats() {
    let here = folder();
    oriel(here.path(), &["new", "my game", "--lang", "rust"]).value();
    write(here.path(), "my game/assets/main.scene.json", SCENE);
    write(here.path(), "my game/assets/models/flag.gltf", triangle(json!({})));
    let run = |flags: &[&str]| {
        oriel(here.path(), &[&["run", "--project", "my game", "--size", "96x64"], flags].concat()).value()
    };

    let first = run(&["--headless", "--shot", "first.png"]);
    let later = run(&["--headless", "--ticks", "30", "--shot", "later.png"]);
    assert_eq!(json!([first["tick"], later["tick"], later["errors"]]), json!([1, 30, []]));
    assert_ne!(first["hash"], later["hash"]);
    assert_eq!(run(&["--no-gpu", "--ticks", "30", "--threads", "1"])["hash"], later["hash"]);

    let [first, later] = ["first.png", "later.png"].map(|name| Picture::read(&here.path().join(name)));
    assert_eq!(first.size, [96, 64]);
    assert!(first.at(48, 32)[0] > 100 && first.at(2, 2)[0] < 60, "a lit box on a dark ground");
    assert!(first != later, "the box has turned");

    oriel(here.path(), &["render", "my game/assets/main.scene.json", "--out", "scene.png", "--size", "8x8"]).value();
    assert_eq!(oriel(here.path(), &["test", "--project", "my game", "--no-gpu"]).value()["passed"], 1);
    assert!(fs::read_to_string(here.path().join("my game/AGENTS.md")).unwrap().contains("src/main.rs"));
}

#[test]
fn seed_and_input_reach_the_game_from_the_callers_folder() {
    let (here, project) = (folder(), new_ts_project());
    let system = "({ input }) => console.log('held', input.held('KeyW'), 'drew', Math.random())";
    write(
        project.path(),
        "src/game.ts",
        format!("export default (scope) => scope.system('FixedUpdate', 'say', {system});"),
    );
    write(here.path(), "keys.json", "\u{feff}[{\"tick\":1,\"press\":\"KeyW\"},\r\n{\"tick\":2,\"release\":\"KeyW\"}]");
    let said = |seed: &str| {
        let flags = ["--no-gpu", "--ticks", "3", "--input", "keys.json", "--seed", seed];
        let answer =
            oriel(here.path(), &[&["run", "--project", project.path().to_str().unwrap()], &flags[..]].concat());
        let lines = answer.stderr.lines().filter_map(|line| line.split_once("held ")?.1.split_once(" drew "));
        let said: (Vec<String>, Vec<String>) = lines.map(|(held, drew)| (held.into(), drew.into())).unzip();
        answer.value();
        said
    };
    let (one, two) = (said("1"), said("2"));
    assert_eq!(one.0, ["false", "true", "false"]);
    assert_ne!(one.1, two.1);
}

#[test]
fn two_projects_of_one_name_each_run_their_own_game() {
    let here = folder();
    // Both are written before either is built, so the second looks older than the first one's build.
    for side in ["left", "right"] {
        oriel(here.path(), &["new", &format!("{side}/game"), "--lang", "rust"]).value();
        write(here.path(), &format!("{side}/game/src/lib.rs"), format!("pub const SIDE: &str = \"{side}\";"));
        write(here.path(), &format!("{side}/game/src/main.rs"), game(r#"println!("I am {}", game_game::SIDE)"#));
    }
    for side in ["left", "right", "left"] {
        let answer = tick_once(&here.path().join(side).join("game"));
        assert!(answer.stderr.contains(&format!("I am {side}")), "{answer:?}");
    }
}

#[test]
fn a_game_that_does_not_compile_or_dies_is_a_coded_error() {
    let project = new_project();
    let run = |statement: &str| {
        write(project.path(), "src/main.rs", game(statement));
        tick_once(project.path())
    };
    let detail = run("let _: u32 = \"three\"").error("build-failed")["detail"].take();
    assert!(detail["file"].as_str().unwrap().ends_with("main.rs") && detail["line"] == 3, "{detail}");
    assert!(detail["messages"].as_str().unwrap().contains("mismatched types"));

    let many: String = (0..200).map(|index| format!("absent_{index}();\n")).collect();
    assert!(run(&many).error("build-failed")["detail"]["messages"].as_str().unwrap().contains("absent_"));

    let cause = run("panic!(\"boom\")").error("system-failed")["cause"]["detail"].take();
    assert_eq!(json!([cause["message"], cause["file"], cause["line"]]), json!(["boom", "src/main.rs", 3]));

    let detail = run("eprintln!(\"goodbye\"); std::process::abort()").error("game-crashed")["detail"].take();
    assert!(detail["output"].as_str().unwrap().contains("goodbye"), "{detail}");

    write(project.path(), "Cargo.toml", "[package");
    assert!(
        tick_once(project.path()).error("build-failed")["detail"]["messages"].as_str().unwrap().contains("Cargo.toml")
    );
    fs::remove_file(project.path().join("src/main.rs")).unwrap();
    tick_once(project.path()).error("file-not-found");
}

#[test]
fn a_bad_input_file_names_its_place_and_the_nearest_key() {
    let project = new_project();
    let run = || oriel(project.path(), &["run", "--no-gpu", "--ticks", "1", "--input", "keys.json"]);
    run().error("file-not-found");
    write(project.path(), "keys.json", "[{\"tick\":0,\"press\":\"KeyW\"},\n{\"tick\":1,\"press\":\"Spcae\"}]");
    let detail = run().error("unknown-key")["detail"].take();
    assert_eq!(json!([detail["file"], detail["line"], detail["nearest"]]), json!(["keys.json", 2, "Space"]));
    write(project.path(), "keys.json", "[{\"tick\":0,");
    run().error("file-malformed");
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_needs_a_display() {
    let error = oriel(new_project().path(), &["run"]).error("no-display");
    assert!(error["hint"].as_str().unwrap().contains("--headless"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_ends_when_the_command_is_killed() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };
    let project = new_project();
    write(project.path(), "src/main.rs", game(r#"println!("alive")"#));
    let mut command = crate::support::command(project.path());
    let mut oriel = command.args(["run", "--no-gpu"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(oriel.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "alive");
    oriel.kill().unwrap();
    oriel.wait().unwrap();
    assert!(lines.nth(600).is_none(), "the game went on for ten seconds");
}
