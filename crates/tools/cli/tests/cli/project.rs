use std::{fs, process::Command};

use oriel_cli::Project;

use crate::support::{folder, new_project, oriel, write};

#[test]
fn any_folder_name_makes_a_project_that_cargo_accepts() {
    let here = folder();
    for name in ["My \"First\" Game", "oriel", "3d", "test", "日本語", "deep/er/game"] {
        oriel(here.path(), &["new", name, "--lang", "rust"]).value();
        let root = here.path().join(name);
        assert_eq!(Project::open(&root).unwrap().settings.name, name.rsplit('/').next().unwrap());
        let resolved =
            Command::new("cargo").args(["tree", "--offline", "--depth=1"]).current_dir(&root).output().unwrap();
        assert!(resolved.status.success(), "{name}: {}", String::from_utf8_lossy(&resolved.stderr));
    }
}

#[test]
fn new_never_overwrites() {
    let here = folder();
    write(here.path(), "game/src/main.rs", "mine");
    assert_eq!(oriel(here.path(), &["new", "game"]).error("project-exists")["detail"]["entry"], "src/main.rs");
    assert_eq!(fs::read_to_string(here.path().join("game/src/main.rs")).unwrap(), "mine");
    assert_eq!(fs::read_dir(here.path().join("game")).unwrap().count(), 1);
    oriel(here.path(), &["new", "game/src/main.rs"]).error("file-access");
}

#[test]
fn a_template_that_is_not_there_is_refused_by_name() {
    let here = folder();
    let error = oriel(here.path(), &["new", "game", "--template", "racing"]).error("usage");
    assert!(error["expected"].as_str().unwrap().contains("racing"));
    assert!(!here.path().join("game").exists());
}

#[test]
fn a_project_is_found_from_a_folder_inside_it() {
    let project = new_project();
    assert_eq!(oriel(&project.path().join("src"), &["cook"]).value()["cooked"], 1);
    oriel(folder().path(), &["cook"]).error("project-not-found");
}

#[test]
fn settings_read_the_same_with_a_byte_order_mark_and_crlf() {
    let here = folder();
    write(
        here.path(),
        "oriel.toml",
        "\u{feff}format = 1\r\nname = \"Épée\"\r\nfixedStep = 0.02\r\nviewport = [64, 48]\r\nseed = 7\r\n",
    );
    let settings = Project::open(here.path()).unwrap().settings;
    assert_eq!((&*settings.name, settings.fixed_step, settings.viewport, settings.seed), ("Épée", 0.02, [64, 48], 7));
    let wide: Vec<u8> = "\u{feff}format = 1\r\nname = 'Épée'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    write(here.path(), "oriel.toml", wide);
    assert_eq!(Project::open(here.path()).unwrap().settings.name, "Épée");
    write(here.path(), "oriel.toml", b"format = 1\nname = '\xe9'");
    assert_eq!(oriel(here.path(), &["cook"]).error("file-malformed")["detail"]["line"], 2);
    write(here.path(), "oriel.toml", "format = 1");
    assert_eq!(Project::open(here.path()).unwrap().settings.fixed_step, 1.0 / 60.0);
}

#[test]
fn bad_settings_name_their_line() {
    let here = folder();
    let error = |text: &str, code: &str| {
        write(here.path(), "oriel.toml", text);
        let detail = oriel(here.path(), &["cook"]).error(code)["detail"].clone();
        assert!(detail["file"].as_str().unwrap().ends_with("oriel.toml"));
        detail
    };
    let unknown = error("format = 1\r\n\r\nfixed_step = 0.1\r\n", "unknown-field");
    assert_eq!((&unknown["line"], &unknown["nearest"]), (&3.into(), &"fixedStep".into()));
    assert_eq!(error("format = 1\n[action]", "unknown-field")["nearest"], "actions");
    for bad in ["fixedStep = 0", "fixedStep = nan", "viewport = [0, 9]", "viewport = \"9x9\"", "seed = -1", "name = 3"]
    {
        assert_eq!(error(&format!("format = 1\n{bad}"), "invalid-value")["line"], 2, "{bad}");
    }
    assert_eq!(error("format = 1\nname = \"open", "file-malformed")["line"], 2);
    assert_eq!(error("aKeyOfTomorrow = 1\nformat = 2", "format-too-new")["found"], 2);
    error("", "file-malformed");
}

#[test]
fn a_first_scene_that_is_not_there_gets_the_nearest_one() {
    let project = new_project();
    write(project.path(), "oriel.toml", "format = 1\nscene = \"mian.scene.json\"");
    assert_eq!(oriel(project.path(), &["cook"]).error("asset-not-found")["detail"]["nearest"], "main.scene.json");
}
