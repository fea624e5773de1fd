//! TypeScript games, from `oriel new` to a running game.

use std::fs;

use serde_json::json;

use crate::support::{Picture, answer, command, folder, new_ts_project, oriel, repository, write};

const SPINNING: &str = r#"{ "format": 1, "entities": {
    "camera": { "Transform": { "position": [0, 0, 6] }, "Camera": { "fovDegrees": 45 } },
    "sun":    { "DirectionalLight": { "direction": [-1, -2, -3] } },
    "box":    { "Transform": {}, "MeshRenderer": { "mesh": "builtin:cube" }, "Spin": { "speed": 1.5 } } } }"#;

#[cfg(unix)]
#[test]
fn a_copy_of_the_command_makes_and_plays_a_game_with_no_rust_installed() {
    use std::{env, os::unix::fs::symlink, path::PathBuf, process::Command};
    let here = folder();
    let (bin, cache) = (here.path().join("bin"), here.path().join("cache"));
    fs::create_dir(&bin).unwrap();
    // A file that this process wrote could not be run while another of its threads starts a program.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_oriel")).arg(&bin).status().unwrap().success());
    for program in env::split_paths(&env::var_os("PATH").unwrap()).flat_map(fs::read_dir).flatten().flatten() {
        if !["cargo", "rust"].iter().any(|start| program.file_name().to_string_lossy().starts_with(start)) {
            // The first of a name wins, as on the PATH.
            let _ = symlink(program.path(), bin.join(program.file_name()));
        }
    }
    let bare = |line: &str| {
        let mut oriel = Command::new(bin.join("oriel"));
        answer(oriel.current_dir(here.path()).env("PATH", &bin).env("XDG_CACHE_HOME", &cache).args(line.split(' ')))
    };
    bare("new game").value();
    write(here.path(), "game/assets/main.scene.json", SPINNING);
    let run = |flags: &str| bare(&format!("run --project game --headless --size 96x64 {flags}"));
    let first = run("--shot first.png").value();
    let native = run("--ticks 30 --shot native.png").value();
    assert_ne!(first["hash"], native["hash"]);

    run("--web --ticks 30").error("runtime-missing");
    let runtime = PathBuf::from(oriel(here.path(), &["runtime"]).value()["path"].as_str().unwrap());
    fs::create_dir(bin.join("oriel-runtime")).unwrap();
    symlink(&runtime, bin.join("oriel-runtime").join(runtime.file_name().unwrap())).unwrap();
    let web = run("--web --ticks 30 --shot web.png").value();
    assert_eq!(json!([web["hash"], web["errors"], native["errors"]]), json!([native["hash"], [], []]));

    let [first, native, web] =
        ["first", "native", "web"].map(|name| Picture::read(&here.path().join(format!("{name}.png"))));
    assert!([&native, &web].iter().all(|shot| shot.at(48, 32)[0] > 100 && shot.at(2, 2)[0] < 60), "a lit box");
    assert!(first != native, "the box has turned");
}

#[test]
fn a_game_is_cooked_again_when_any_module_changes_and_its_last_good_version_stays() {
    let project = new_ts_project();
    let here = project.path();
    let cook = || oriel(here, &["cook"]);
    let game = || oriel(here, &["asset", "list", "src/game.ts"]).value();
    let parts = |field: &str| format!("import {{ component }} from 'oriel';\ncomponent('Spin', {{ {field}: 'f32' }});");
    write(here, "src/game.ts", "import './parts'; import 'dice'; export default () => {};");
    write(here, "src/parts.ts", parts("speed"));
    write(here, "node_modules/dice/index.js", "export const sides = 6 + Date.now();");
    write(here, "assets/main.scene.json", SPINNING.replace(r#""Transform": {}"#, r#""Extra": {}"#));
    write(here, "assets/mods/extra.plugin.ts", "export { default } from './helper';");
    write(
        here,
        "assets/mods/helper.ts",
        "import { component } from 'oriel'; component('Extra'); export default () => {};",
    );
    assert_eq!(cook().value()["cooked"], 3);
    assert_eq!(cook().value()["cooked"], 0);

    write(here, "node_modules/dice/index.js", "export const sides = 8;");
    assert_eq!(game()["reason"], "`node_modules/dice/index.js` changed");
    assert_eq!(cook().value()["cooked"], 1);
    let good = game()["digest"].take();

    write(here, "src/parts.ts", parts("speed") + "\nconst broken = ;");
    let detail = cook().error("invalid-script")["detail"].take();
    assert_eq!(json!([detail["file"], detail["line"]]), json!(["src/parts.ts", 3]));
    let kept = game();
    assert_eq!(json!([kept["freshness"], kept["digest"]]), json!(["last-known-good", good]));

    write(here, "src/parts.ts", parts("speeds"));
    assert_eq!(cook().error("unknown-field")["detail"]["nearest"], "speeds", "the scene is checked against the game");
    fs::remove_file(here.join("src/game.ts")).unwrap();
    oriel(here, &["run", "--no-gpu", "--ticks", "1"]).error("file-not-found");
}

#[cfg(unix)]
#[test]
fn check_finds_wrong_types_and_state_outside_the_world() {
    let project = new_ts_project();
    let here = project.path();
    let without_tsc = answer(command(here).arg("check").env("PATH", here)).value();
    assert_eq!(json!([without_tsc["typesChecked"], without_tsc["warnings"]]), json!([false, []]));

    // As in a clone, or after the engine has changed.
    fs::remove_dir_all(here.join(".oriel")).unwrap();
    std::os::unix::fs::symlink(repository().join("node_modules"), here.join("node_modules")).unwrap();
    let template = fs::read_to_string(here.join("src/game.ts")).unwrap();
    let counting = template.replace("for (const row", "console.log(frames++);\nfor (const row");
    write(here, "src/game.ts", format!("{counting}let frames = 0;"));
    let checked = oriel(here, &["check"]).value();
    let warning = &checked["warnings"][0];
    assert_eq!(
        json!([checked["typesChecked"], warning["code"], warning["detail"]["variable"], warning["detail"]["line"]]),
        json!([true, "state-outside-world", "frames", 8])
    );

    write(here, "src/game.ts", template.replace(".speed *", ".sped *"));
    let detail = oriel(here, &["check"]).error("invalid-type")["detail"].take();
    assert_eq!(json!([detail["file"], detail["line"], detail["rule"]]), json!(["src/game.ts", 8, "TS2551"]));
}

#[test]
fn the_example_and_the_benchmark_have_the_right_types() {
    let check = |project| oriel(&repository().join(project), &["check"]).value();
    let example = check("examples/bricks");
    assert_eq!(json!([example["typesChecked"], example["warnings"]]), json!([true, []]));
    // Its peers keep their state in variables, as they must.
    assert_eq!(check("bench/script")["typesChecked"], true);
}
