//! The `third-person` template, played by its own playtests.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    support::{Session, corpus, write},
    templates::{self, win},
};

const WINNING: &str = "gathering";

fn new(language: &str) -> TempDir {
    templates::new("third-person", language)
}

#[test]
fn typescript_wins_with_one_hash_natively_and_in_chromium_and_builds_no_pipeline_in_play() {
    let project = new("ts");
    assert_eq!(win(project.path(), &[WINNING], 1), win(project.path(), &["--no-gpu", "--web"], 4));
}

#[test]
fn rust_wins_with_one_hash_natively_and_in_chromium() {
    let project = new("rust");
    assert_eq!(win(project.path(), &["--no-gpu"], 4), win(project.path(), &["--no-gpu", "--web", WINNING], 1));
}

#[cfg(unix)]
#[test]
fn its_code_art_and_tests_have_the_right_types() {
    templates::check_types(new("ts").path());
}

/// Rewrites one of the project's JSON files, with each of these names in place of the template's.
fn edit(project: &Path, file: &str, names: &[(&str, &str)], change: impl FnOnce(&mut Value)) {
    let mut text = fs::read_to_string(project.join("assets").join(file)).unwrap();
    for (old, new) in names {
        assert!(text.contains(old), "{file} names {old}");
        text = text.replace(old, new);
    }
    let mut value = serde_json::from_str(&text).unwrap();
    change(&mut value);
    write(project, &format!("assets/{file}"), value.to_string());
}

#[test]
fn it_is_won_with_the_character_props_and_sounds_of_another_kit() {
    let Some(kit) = corpus("game-kit") else { return };
    let project = new("ts");
    let project = project.path();
    for part in ["models", "models/Textures", "sounds", "sprites", "fonts"] {
        for file in fs::read_dir(kit.join(part)).unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
            write(project, &format!("assets/{part}/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
    }
    fs::remove_file(project.join("assets/art/fox.pack.ts")).unwrap();

    let main = [
        ("art/fox.pack.ts", "models/character.glb"),
        ("art/sounds.pack.ts#sound/jump", "sounds/jump.ogg"),
        ("art/sounds.pack.ts#sound/land", "sounds/land.ogg"),
        ("art/sounds.pack.ts#sound/step", "sounds/walking.ogg"),
        ("art/sounds.pack.ts#sound/fall", "sounds/fall.ogg"),
    ];
    // The kit's character faces +Z, and its props stand on their origins.
    edit(project, "main.scene.json", &main, |it| {
        it["entities"]["model"]["Transform"] = json!({ "rotation": [0, 1, 0, 0] })
    });
    let clips = [("art/fox.pack.ts#", "models/character.glb#"), ("/run", "/walk"), ("/cheer", "/jump")];
    edit(project, "player.animation.json", &clips, |_| {});
    let coin =
        [("art/props.pack.ts#scene/coin", "models/coin.glb"), ("art/sounds.pack.ts#sound/coin", "sounds/coin.ogg")];
    edit(project, "coin.scene.json", &coin, |_| {});
    edit(project, "crate.scene.json", &[("art/props.pack.ts#scene/crate", "models/brick.glb")], |it| {
        it["entities"]["model"]["Transform"] = json!({ "position": [0, -0.5, 0] });
    });
    edit(project, "level.scene.json", &[("art/sounds.pack.ts#sound/bump", "sounds/break.ogg")], |_| {});
    edit(project, "ui.scene.json", &[("art/props.pack.ts#texture/coin", "sprites/coin.png")], |it| {
        it["entities"]["theme"]["UiTheme"]["fonts"] = json!(["fonts/lilita_one_regular.ttf"]);
    });
    win(project, &["--no-gpu", WINNING], 1);

    let session = Session::start(project, &["--no-gpu"]);
    let run = |line: &str| session.run(&line.split(' ').collect::<Vec<_>>()).value();
    run("step 2");
    run("ui click play");
    let legs = [(); 2].map(|()| {
        run("step 25 --hold KeyW");
        run("get leg-left")["components"]["Transform"]["rotation"].take()
    });
    assert_ne!(legs[0], legs[1], "the kit's own clip swings its leg");
    assert_eq!(run("sound log --clip coin")["items"][0]["clip"], "sounds/coin.ogg");
}
