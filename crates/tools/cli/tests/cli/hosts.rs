//! One game on every host.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::{Picture, answer, command, corpus, folder, new_project, new_ts_project, oriel, repository, write};

const FOX_SCENE: &str = r#"{ "entities": {
    "camera": { "Transform": { "position": [0, 0.5, 4] }, "Camera": { "background": [0, 0, 0] } },
    "sun": { "DirectionalLight": { "direction": [-1, -2, -3] }, "EnvironmentLight": {} },
    "fox": { "scene": "Fox.glb", "Transform": { "scale": [0.015, 0.015, 0.015] }, "Player": {} } } }"#;

const GAME: &str = r#"use oriel::prelude::*;

#[derive(Component, Default)]
struct Player;

fn steer(time: Res<FixedTime>, input: Res<Input>, mut players: Query<&mut Transform, With<Player>>) {
    for mut transform in &mut players {
        transform.rotate_y(1.5 * time.delta);
        transform.position.x += input.axis(Key::KeyA, Key::KeyD) * 2.0 * time.delta;
    }
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.component::<Player>()?;
    scope.system(FixedUpdate, steer)
}

oriel::main!(game);
"#;

const CLICK_TO_LEAVE: &str = "export default (scope) => scope.system('Update', 'leave', ({ input, app }) => {
  if (!input.held('KeyQ') || !input.pressed('MouseLeft')) return;
  console.log('clicked at', input.pointer());
  app.stop();
});";

/// An X server of the test's own.
pub struct Display {
    server: Child,
    pub name: String,
}

impl Display {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "640x480x24"]);
        let mut server = server.stdout(Stdio::piped()).spawn().expect("Xvfb, which `./x test` installs");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, name: format!(":{number}") }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// The mean column of the orange pixels, and how many there are.
fn orange(picture: &Picture) -> (u32, usize) {
    let is_orange = |[r, _, b, _]: &[u8; 4]| *r > 90 && b < &(r / 2);
    let columns = (0..).zip(&picture.pixels).filter(|(_, pixel)| is_orange(pixel));
    let columns: Vec<u32> = columns.map(|(at, _)| at % picture.size[0]).collect();
    (columns.iter().sum::<u32>() / columns.len().max(1) as u32, columns.len())
}

#[test]
fn a_fox_steered_by_keys_looks_the_same_in_a_window_headless_and_in_a_browser() {
    let Some(fox) = corpus("gltf/Fox/Fox.glb") else { return };
    let (project, display) = (new_project(), Display::start());
    let here = project.path();
    write(here, "assets/Fox.glb", fs::read(fox).unwrap());
    write(here, "assets/main.scene.json", FOX_SCENE);
    write(here, "src/main.rs", GAME);
    write(here, "keys.json", r#"[{ "tick": 0, "press": "KeyD" }, { "tick": 30, "release": "KeyD" }]"#);
    let run = |flags: &[&str]| {
        let mut run = command(here);
        run.env("DISPLAY", &display.name).args(["run", "--ticks", "60", "--size", "240x160", "--shot", "shot.png"]);
        let value = answer(run.args(flags)).value();
        assert_eq!(value["errors"], json!([]));
        (value["hash"].clone(), Picture::read(&here.join("shot.png")))
    };

    let (hash, headless) = run(&["--input", "keys.json", "--headless"]);
    let (window_hash, window) = run(&["--input", "keys.json"]);
    let (browser_hash, browser) = run(&["--input", "keys.json", "--headless", "--web"]);
    assert_eq!([window_hash, browser_hash], [hash.clone(), hash]);
    assert!(window == headless, "one driver draws both");
    assert!(run(&["--input", "keys.json", "--workers", "engine=false"]).1 == window, "and with a single thread");
    let apart = |(a, b): &(&[u8; 4], &[u8; 4])| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    let differing = headless.pixels.iter().zip(&browser.pixels).filter(apart).count();

    let ((column, area), (unmoved, _)) = (orange(&headless), orange(&run(&["--headless"]).1));
    assert!(area > 1500 && differing < area / 20, "{differing} pixels differ, of a fox of {area}");
    // One metre, seen from four through a lens of 45 degrees.
    assert!((45..=52).contains(&(column - unmoved)), "it moved from column {unmoved} to {column}");
}

#[test]
fn a_real_keyboard_and_mouse_reach_a_game_in_a_window() {
    let (project, display) = (new_ts_project(), Display::start());
    write(project.path(), "src/game.ts", CLICK_TO_LEAVE);
    write(project.path(), "assets/main.scene.json", r#"{ "entities": { "camera": { "Camera": {} } } }"#);
    // Cooks it, so that the wait below is for the window alone.
    oriel(project.path(), &["run", "--no-gpu", "--ticks", "1"]).value();
    let played = thread::scope(|threads| {
        let mut run = command(project.path());
        run.env("DISPLAY", &display.name).args(["run", "--size", "64x48", "--ticks", "3600"]);
        let playing = threads.spawn(move || answer(&mut run));
        while !playing.is_finished() {
            let script = "search --name . windowfocus mousemove --window %1 20 30 keydown q click 1 keyup q";
            let script = script.replace("click 1", "mousedown 1 sleep 0.3 mouseup 1");
            Command::new("xdotool").env("DISPLAY", &display.name).args(script.split(' ')).output().unwrap();
            thread::sleep(Duration::from_millis(100));
        }
        playing.join().unwrap()
    });
    assert!(played.stderr.contains("clicked at [20,30]"), "{played:?}");
    assert!(played.value()["tick"].as_u64().unwrap() < 3600, "the game stopped itself");
}

fn play(example: &str, input: &Path, flags: &[&str]) -> (Value, String) {
    let project = repository().join("examples").join(example);
    let answer = oriel(&project, &[&["run", "--no-gpu", "--input", input.to_str().unwrap()], flags].concat());
    let said = answer.stderr.clone();
    let value = answer.value();
    assert_eq!((&value["tick"], &value["errors"]), (&json!(600), &json!([])));
    (value["hash"].clone(), said)
}

#[test]
fn the_sample_game_can_be_won() {
    let (_, said) = play("collect", "tests/win.input.json".as_ref(), &["--ticks", "600"]);
    assert!(said.contains("8 of 8 gems: you win"), "{said}");
}

#[test]
fn going_back_to_a_snapshot_repeats_the_run_on_any_host_and_thread_count() {
    let here = folder();
    let wind = |from: u64| {
        [json!({ "tick": from, "press": "ArrowLeft" }), json!({ "tick": from + 99, "release": "ArrowLeft" })]
    };
    let tap =
        |tick: u64, key: &str| [json!({ "tick": tick, "press": key }), json!({ "tick": tick + 1, "release": key })];
    write(here.path(), "straight.json", json!(wind(400)).to_string());
    // Saved after 300 ticks and restored after 600, so the wind of tick 400 comes again 300 later.
    write(
        here.path(),
        "rewound.json",
        json!([tap(299, "KeyS"), wind(400), tap(599, "KeyR"), wind(700)].concat()).to_string(),
    );
    write(here.path(), "calm.json", json!([tap(299, "KeyS"), wind(400), tap(599, "KeyR")].concat()).to_string());
    let hash = |input: &str, flags: &[&str]| play("rewind", &here.path().join(input), flags).0;

    let straight = hash("straight.json", &["--ticks", "600"]);
    for flags in [["--threads", "1"], ["--threads", "8"], ["--web", "--headless"]] {
        assert_eq!(hash("rewound.json", &[&["--ticks", "900"], &flags[..]].concat()), straight, "{flags:?}");
    }
    assert_ne!(hash("calm.json", &["--ticks", "900"]), straight, "the restore undid the first wind");
}
