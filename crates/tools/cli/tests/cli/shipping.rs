//! Builds for players. They are unoptimised here; `./x test --full` makes and verifies the real ones.

use std::{fs, io::Read, path::Path, process::Command};

use serde_json::{Value, json};

use crate::support::{Picture, folder, new_ts_project, oriel, repository, write};

const SCENE: &str = r#"{ "format": 1, "entities": {
    "camera": { "Transform": { "position": [0, 0, 3] }, "Camera": {} },
    "sun": { "DirectionalLight": { "direction": [-1, -2, -3] } },
    "box": { "Transform": {}, "MeshRenderer": { "mesh": "builtin:cube" } } } }"#;
const GAME: &str = "import { FixedUpdate, MeshRenderer, Transform } from 'oriel';
import { speed } from 'pace';
export default (scope) => scope.system(FixedUpdate, 'turn', { write: [Transform], read: [MeshRenderer] }, (rows, { input }) => {
  for (const row of rows) if (input.held('KeyW')) row.mut(Transform).rotateY(speed);
});";
/// The name of an operation, which only what answers a session has.
const OF_SESSIONS: &[u8] = b"Lists the hierarchy, each parent";

fn make_game(here: &Path) {
    write(here, "oriel.toml", "format = 1\nname = \"Turn & Turn\"\nviewport = [64, 48]");
    write(here, "assets/main.scene.json", SCENE);
    write(here, "src/game.ts", GAME);
    write(here, "node_modules/pace/index.js", "export const speed = 0.01;");
    write(here, "node_modules/pace/package.json", r#"{ "name": "pace", "version": "1.2.3", "license": "ISC" }"#);
    write(here, "node_modules/pace/LICENSE.md", "Pace may be kept.");
    let test = "import { test } from 'oriel/test';
        test('turns', (game) => { game.step(5); game.step(10, { hold: 'KeyW' }); game.step(5); });";
    write(here, "tests/start.test.ts", test);
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(str::from_utf8(part).unwrap())
}

fn report(build: &Path) -> Value {
    serde_json::from_slice(&fs::read(build.join("build.json")).unwrap()).unwrap()
}

#[test]
fn a_web_build_repeats_holds_only_what_players_need_and_plays_wherever_it_is_served() {
    let project = new_ts_project();
    let here = project.path();
    make_game(here);
    write(here, "assets/gone.material.json", "{}");
    oriel(here, &["cook"]).value();
    fs::remove_file(here.join("assets/gone.material.json")).unwrap();
    fs::remove_file(here.join("assets/gone.material.json.meta.json")).unwrap();
    write(here, "page/plugin.ts", "export { default } from './ui/my menu';");
    let menu = "import type { App } from 'oriel/page'; import { name } from '@dom/title';
        export default (app: App) => console.log(app.canvas.id, name);";
    write(here, "page/ui/my menu.ts", menu);
    write(here, "node_modules/@dom/title/index.js", "export const name = location.host;");
    write(here, "node_modules/@dom/title/package.json", r#"{ "name": "@dom/title", "license": "MIT" }"#);

    let build = |out| oriel(here, &["build", "--web", "--debug", "--out", out]).value();
    let built = build("game.zip");
    assert!(built["sizes"]["code"]["brotli"].as_u64() < built["sizes"]["code"]["bytes"].as_u64(), "{built}");
    fs::remove_dir_all(here.join(".oriel")).unwrap();
    build("site");
    let mut zip = zip::ZipArchive::new(fs::File::open(here.join("game.zip")).unwrap()).unwrap();
    let names: Vec<String> = zip.file_names().map(String::from).collect();
    for (index, name) in names.iter().enumerate() {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        assert!(bytes == fs::read(here.join("site").join(name)).unwrap(), "{name} differs after a cold cook");
        assert_eq!(file.last_modified(), Some(zip::DateTime::default()));
        assert!(!name.ends_with(".ts") && !name.contains("terminal") && !holds(&bytes, OF_SESSIONS), "{name}");
        assert!(!holds(&bytes, here.to_str().unwrap().as_bytes()), "{name} names the author's folder");
    }
    assert_eq!(names.iter().filter(|name| name.ends_with(".pack")).count(), 2, "the scene and the script: {names:?}");
    let development = Path::new(oriel(here, &["runtime"]).value()["path"].as_str().unwrap()).join("game_bg.wasm");
    assert!(holds(&fs::read(development).unwrap(), OF_SESSIONS), "the mark is one that can be found");
    let licenses = fs::read_to_string(here.join("site/licenses.txt")).unwrap();
    for part in ["Oriel ", "\nwgpu ", "pace 1.2.3 (ISC)", "Pace may be kept.", "the authors of @dom/title"] {
        assert!(licenses.contains(part), "{part}");
    }
    assert!(licenses.contains("The Inter Project Authors") && licenses.contains("SIL OPEN FONT LICENSE"));
    assert!(!licenses.contains("\nsyn "), "only what is linked");

    let verified = oriel(here, &["verify", "game.zip"]).value();
    write(here, "turn.json", r#"[{ "tick": 5, "press": "KeyW" }, { "tick": 15, "release": "KeyW" }]"#);
    let native = oriel(here, &["run", "--no-gpu", "--ticks", "80", "--input", "turn.json"]).value();
    assert_eq!(json!([verified["tick"], verified["hash"]]), json!([80, native["hash"]]), "the playtest's input");
    assert_eq!(verified["runs"].as_array().unwrap().len(), 4);

    write(here, "node_modules/pace/index.js", "export const speed = 0.02;");
    let own = "<script type=module>import { createApp } from './oriel.js'; createApp(document.createElement('canvas'))</script>";
    write(here, "site/index.html", own);
    write(here, "site/index.html.br", "stale");
    oriel(here, &["verify", "site"]).error("file-malformed");
    fs::remove_file(here.join("site/index.html.br")).unwrap();
    oriel(here, &["verify", "site"]).error("hash-mismatch");
    write(here, "site/index.html", "<script type=module src=page.js></script>");
    write(here, "site/page.js", "import './oriel.js'; import plugin from './plugin.js'; plugin(undefined);");
    assert!(
        oriel(here, &["verify", "site"]).error("page-failed")["detail"]["reason"].to_string().contains("my%20menu.js")
    );
    write(here, "site/index.html", "<script type=module src='/oriel.js'></script>");
    assert_eq!(oriel(here, &["verify", "site"]).error("fetch-failed")["detail"]["address"], "/oriel.js");
    let pack = names.iter().find(|name| name.ends_with(".pack")).unwrap();
    write(&here.join("site"), pack, "damaged");
    assert!(oriel(here, &["verify", "site"]).error("file-malformed")["detail"]["reason"].to_string().contains(pack));

    write(here, "site/CNAME", "game.example");
    build("site");
    let files = report(&here.join("site"))["files"].take();
    let stale =
        names.iter().filter(|name| name.starts_with("cooked/") && files.get(name.trim_end_matches(".br")).is_none());
    assert!(stale.clone().count() > 0 && stale.clone().all(|name| !here.join("site").join(name).exists()));
    assert!(here.join("site/CNAME").exists(), "what the author added stays");
}

#[test]
fn a_native_build_runs_by_itself_from_any_folder_in_either_language() {
    let (project, out) = (new_ts_project(), folder());
    make_game(project.path());
    for (project, name) in [(project.path(), "turn-turn"), (&repository().join("examples/collect"), "collect")] {
        let (built, moved) = (out.path().join("built"), out.path().join(name));
        let entry =
            oriel(project, &["build", "--native", "--debug", "--out", built.to_str().unwrap()]).value()["entry"].take();
        assert!(entry.as_str().unwrap().starts_with(name), "{entry}");
        fs::rename(built, &moved).unwrap();
        let program = moved.join(entry.as_str().unwrap());
        let bytes = fs::read(&program).unwrap();
        assert!([OF_SESSIONS, b"/link?token=", b"oxc_parser", b"oriel_cook"].iter().all(|mark| !holds(&bytes, mark)));

        let play = |flags: &[&str]| Command::new(&program).current_dir(out.path()).args(flags).output().unwrap();
        let hash = oriel(project, &["run", "--no-gpu", "--ticks", "30"]).value()["hash"].take();
        let flags: &[&str] = if name == "collect" { &["--no-gpu"] } else { &["--headless", "--shot", "end.png"] };
        let played = play(&[flags, &["--ticks", "30"]].concat());
        assert!(played.status.success() && holds(&played.stdout, hash.as_str().unwrap().as_bytes()), "{played:?}");
        assert!(holds(&play(&["--ticks", "many"]).stderr, b"usage"));
        fs::remove_dir_all(moved.join("data")).unwrap();
        assert!(holds(&play(&[]).stderr, b"not-launched"));
    }
    assert!(Picture::read(&out.path().join("end.png")).at(32, 24)[0] > 100, "a lit box");
}

#[test]
fn a_build_replaces_only_a_build_and_refuses_a_faulty_page_before_compiling() {
    let project = new_ts_project();
    let here = project.path();
    let build = |out| oriel(here, &["build", "--web", "--debug", "--out", out]);
    oriel(here, &["build"]).error("usage");
    build("assets/site").error("usage");
    write(here, "mine.zip", "mine");
    for out in ["src", ".", "mine.zip", "oriel.toml"] {
        build(out).error("output-exists");
    }
    oriel(here, &["verify", "mine.zip"]).error("file-malformed");
    oriel(here, &["verify", "src"]).error("file-malformed");
    oriel(here, &["verify", "none.zip"]).error("file-not-found");

    for (source, code) in [
        ("\nimport './absent';", "module-not-found"),
        ("\nimport { Transform } from 'oriel'; console.log(Transform);", "module-not-found"),
        ("\nconst broken = ;", "invalid-script"),
    ] {
        write(here, "page/main.ts", source);
        let detail = build("site").error(code)["detail"].take();
        assert_eq!(json!([detail["file"], detail["line"]]), json!(["page/main.ts", 2]));
    }
    write(here, "page/main.ts", "");
    write(here, "page/main.js", "");
    build("site").error("page-file-clash");
    assert!(!here.join("site").exists());
}

#[cfg(unix)]
#[test]
fn check_knows_the_types_of_a_page() {
    let project = new_ts_project();
    let here = project.path();
    std::os::unix::fs::symlink(repository().join("node_modules"), here.join("node_modules")).unwrap();
    let settings =
        r#"{ "extends": "../tsconfig.json", "compilerOptions": { "lib": ["es2023", "dom"] }, "include": ["."] }"#;
    write(here, "page/tsconfig.json", settings);
    let main =
        "import { createApp } from 'oriel/page';\ncreateApp(document.createElement('canvas')).setQuality('low');";
    write(here, "page/main.ts", main);
    oriel(here, &["check"]).value();
    write(here, "page/main.ts", main.replace("low", "lowest"));
    let detail = oriel(here, &["check"]).error("invalid-type")["detail"].take();
    assert_eq!(json!([detail["file"], detail["line"]]), json!(["page/main.ts", 2]));
}
