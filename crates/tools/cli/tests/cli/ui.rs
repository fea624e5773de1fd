//! The UI through the command: its pictures in every host, its two commands, and playtests.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    hosts::Display,
    support::{Picture, Session, answer, command, new_ts_project, oriel, write},
};

/// Four texels by four: a yellow rim round a green middle.
const PACK: &str = "import { pack, texture } from 'oriel/pack';
const inside = (at: number) => at > 0.25 && at < 0.75;
export default pack({}, () => ({
  textures: { frame: texture(4, 4, (u, v) => [inside(u) && inside(v) ? 0 : 1, 1, 0]) },
}));";

const GAME: &str = "import { type Scope, Text, UiEvent, Update, Visibility } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(Update, 'menu', { events: [UiEvent] }, (_, { world, events }) => {
    for (const { name, kind, value, text } of events(UiEvent)) {
      world.mut(world.find('said'), Text).value = `${kind} ${name} ${text || value}`;
      if (name === 'resume') world.insert(world.find('menu'), Visibility({ state: 'hidden' }));
    }
  });
}";

const PLAYTEST: &str = "import { expect, test } from 'oriel/test';
test('the menu is worked by the mouse, keys and a gamepad', (game) => {
  const said = () => game.ui('said')[0]?.text;
  game.step(1);
  expect(game.ui().filter((it) => it.clippedBy || it.overflows || it.overlaps)).toEqual([]);
  game.click('volume', { at: 0.5 });
  expect(said()).toBe('change volume 2');
  game.step(2, { hold: 'PadRight' });
  expect(said()).toBe('change volume 3');
  game.click('name');
  game.step(2, { input: [{ tick: 0, text: 'Zoë' }, { tick: 1, press: 'Enter' }] });
  expect(said()).toBe('submit name Zoë');
  game.click('resume');
  expect(game.ui('menu')).toEqual([]);
});";

/// A unit is a pixel, on a blue ground.
fn project() -> TempDir {
    let frame = json!({ "texture": "art.pack.ts#texture/frame", "slice": [1, 1, 1, 1], "pixelated": true });
    let entities = json!({
        "camera": { "Camera": { "background": "#0000ff", "fovDegrees": 90 } },
        "theme": { "UiTheme": { "size": 0, "margin": 0 } },
        "frame": { "Ui": { "width": 40, "height": 30 }, "Image": frame },
        "veil": { "Ui": { "offset": [0, 40], "width": 40, "height": 30 }, "Panel": { "color": "#ff000080", "radius": 12, "border": 0, "shadow": 0 } },
        "bar": { "Ui": { "offset": [0, 70] }, "Text": { "value": "I", "size": 60, "weight": 900, "shadow": false } },
        "said": { "Ui": { "anchor": "bottomRight" }, "Text": { "value": "Ready", "size": 16 } },
        "stick": { "TouchStick": { "center": [0.125, 0.875], "radius": 0.1, "always": true } },
        "enemy": { "Transform": { "position": [-2, 0, -4] } },
        "health": { "parent": "enemy", "UiFollow": {}, "Ui": { "width": 30, "height": 10 }, "Bar": { "value": 0.5 } },
        "menu": { "Ui": { "anchor": "topRight", "width": 180, "padding": [10, 10], "modal": true }, "Panel": {} },
        "resume": { "parent": "menu", "Button": {}, "Text": { "value": "Resume" } },
        "volume": { "parent": "menu", "Ui": { "width": 160 }, "Slider": { "max": 4, "step": 1 } },
        "name": { "parent": "menu", "Ui": { "width": 160 }, "TextField": { "placeholder": "Name" } },
    });
    let project = new_ts_project();
    write(project.path(), "oriel.toml", "format = 1\nviewport = [320, 240]");
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    write(project.path(), "assets/art.pack.ts", PACK);
    write(project.path(), "src/game.ts", GAME);
    write(project.path(), "tests/start.test.ts", PLAYTEST);
    project
}

#[test]
fn a_shot_shows_each_look_and_is_the_same_after_a_lost_device_and_a_restore() {
    let project = project();
    let session = Session::start(project.path(), &[]);
    let shot = || Picture::read(session.run(&["shot"]).value()["picture"].as_str().unwrap().as_ref());
    let first = shot();
    let wanted = [
        ("the nine-slice's left edge", [0, 15], [255, 255, 0]),
        ("its middle, from the next pixel on", [1, 15], [0, 255, 0]),
        ("its far corner", [39, 29], [255, 255, 0]),
        ("half red, blended as a page would", [20, 55], [128, 0, 127]),
        ("outside a round corner", [0, 40], [0, 0, 255]),
        ("the stem of a letter", [9, 108], [255, 255, 255]),
        ("beside it", [24, 108], [0, 0, 255]),
        ("the stick's base", [40, 193], [0, 0, 191]),
        ("the empty half of the label's bar", [108, 115], [0, 0, 102]),
    ];
    for (what, [x, y], color) in wanted {
        assert!((0..3).all(|at| first.at(x, y)[at].abs_diff(color[at]) <= 1), "{what} is {:?}", first.at(x, y));
    }
    assert!(first.at(92, 115)[1] > 180, "the full half is {:?}", first.at(92, 115));

    session.run(&["snapshot", "save", "open"]).value();
    session.run(&["lose-device"]).value();
    assert!(shot() == first);
    assert_eq!(session.run(&["ui", "click", "resume"]).value()["errors"], json!([]));
    assert!(first.at(145, 100) != [0, 0, 255, 255] && shot().at(145, 100) == [0, 0, 255, 255], "the menu goes");
    let refused = session.run(&["ui", "click", "resume"]).error("ui-unreachable");
    assert_eq!(refused["detail"], json!({ "entity": "menu/resume", "reason": "it is not shown" }));
    session.run(&["snapshot", "restore", "open"]).value();
    assert!(shot() == first);

    let tree = session.run(&["ui", "tree", "menu", "--size", "100x400"]).value();
    let menu = &tree["items"][0];
    assert_eq!(json!([menu["box"][0], menu["clippedBy"], tree["items"][1]["text"]]), json!([-80, "screen", "Resume"]));
}

#[test]
fn a_label_lands_on_its_entity_under_a_barrel_distortion() {
    let project = project();
    let entities = json!({
        "camera": { "Camera": { "background": "#0000ff", "fovDegrees": 90 }, "Distortion": { "amount": 0.5 } },
        "dot": { "Transform": { "position": [-2, 1.5, -4], "scale": [0.15, 0.15, 0.15] }, "MeshRenderer": { "mesh": "builtin:sphere" } },
        "label": { "parent": "dot", "UiFollow": {}, "Ui": { "anchor": "center", "width": 6, "height": 6 }, "Panel": { "color": "#00ff00", "radius": 0, "border": 0, "shadow": 0 } },
    });
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    write(project.path(), "src/game.ts", "export default () => {};");
    oriel(project.path(), &["run", "--headless", "--ticks", "1", "--shot", "shot.png"]).value();
    let picture = Picture::read(&project.path().join("shot.png"));
    let middle = |is_part: fn(&[u8; 4]) -> bool| {
        let places: Vec<u32> = (0..).zip(&picture.pixels).filter(|it| is_part(it.1)).map(|it| it.0).collect();
        let mean = |of: fn(&u32) -> u32| places.iter().map(of).sum::<u32>() as f32 / places.len() as f32;
        [mean(|at| at % 320), mean(|at| at / 320)]
    };
    let (label, dot) = (middle(|it| it[1] == 255), middle(|it| it[1] < 128 && it[2] < 128));
    // With a plain lens both would be at 100, 75.
    assert!(dot[0] < 85.0 && (0..2).all(|axis| (label[axis] - dot[axis]).abs() < 1.5), "{label:?} {dot:?}");
}

#[test]
fn a_playtest_works_the_menu_and_repeats_through_restores() {
    assert_eq!(oriel(project().path(), &["test", "--no-gpu", "--determinism"]).value()["passed"], 1);
}

/// The hash and the picture after some typing.
fn play(project: &Path, display: &Display, flags: &[&str]) -> (Value, Picture) {
    let keys = json!([{ "tick": 1, "press": "ArrowUp" }, { "tick": 2, "text": "Zoë" }]);
    write(project, "keys.json", keys.to_string());
    let mut run = command(project);
    run.env("DISPLAY", &display.name).args(["run", "--ticks", "4", "--input", "keys.json", "--shot", "shot.png"]);
    let value = answer(run.args(flags)).value();
    assert_eq!(value["errors"], json!([]));
    (value["hash"].clone(), Picture::read(&project.join("shot.png")))
}

#[test]
fn a_window_shows_what_a_headless_run_does() {
    let (project, display) = (project(), Display::start());
    assert!(play(project.path(), &display, &[]) == play(project.path(), &display, &["--headless"]));
}

#[test]
fn a_browser_shows_what_a_headless_run_does() {
    let (project, display) = (project(), Display::start());
    let (hash, native) = play(project.path(), &display, &["--headless"]);
    let (web_hash, web) = play(project.path(), &display, &["--headless", "--web"]);
    let most = native.pixels.as_flattened().iter().zip(web.pixels.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(hash == web_hash && native.size == web.size && most <= Some(3), "a channel is {most:?} apart");
}

#[test]
fn the_built_in_font_is_cooked_only_for_a_project_that_names_text() {
    let project = new_ts_project();
    let has_font = || {
        oriel(project.path(), &["cook"]).value();
        let items = oriel(project.path(), &["asset", "list"]).value()["items"].take();
        items.as_array().unwrap().iter().any(|item| item["kind"] == "font")
    };
    assert!(!has_font());
    let game = "import { Startup, Text } from 'oriel';
    export default (scope) => scope.system(Startup, 'say', ({ world }) => void world.spawn(Text({ value: 'Ωж→' })));";
    write(project.path(), "src/game.ts", game);
    write(project.path(), "assets/main.scene.json", r#"{ "entities": { "camera": { "Camera": {} } } }"#);
    assert!(has_font());
    assert_eq!(oriel(project.path(), &["run", "--no-gpu", "--ticks", "2"]).value()["errors"], json!([]));
}

#[test]
fn the_built_in_font_is_set_and_drawn_as_a_shaper_does_its_file() {
    let project = new_ts_project();
    let write = |path, contents: &[u8]| write(project.path(), path, contents);
    let value = "AVATAR Towy fjord, Żółć Γάμμα Ђурђев e\u{301}c\u{327}a\u{200b}b";
    let mut entities = json!({ "camera": { "Camera": {} }, "lines": { "Ui": { "anchor": "topLeft" } }, "theme": { "UiTheme": { "size": 0 } } });
    let weights = [100, 250, 400, 500, 700, 900];
    for weight in weights {
        let text = json!({ "value": value, "weight": weight, "size": 32, "wrap": false, "shadow": false });
        entities[format!("w{weight}")] = json!({ "parent": "lines", "Ui": { "align": "start" }, "Text": text });
    }
    write("assets/main.scene.json", json!({ "entities": entities }).to_string().as_bytes());
    write("assets/inter.ttf", damascene_fonts_inter::INTER_VARIABLE);
    write("src/game.ts", b"export default function game(): void {}");
    let session = Session::start(project.path(), &["--size", "960x360"]);
    let look = || {
        session.line("step 2").value();
        session.line("shot --out now.png").value();
        Picture::read(&project.path().join("now.png")).pixels
    };
    let baked = look();
    session.line(r#"set theme UiTheme.fonts ["inter.ttf"]"#).value();
    let shaped = look();
    let ink = shaped.iter().filter(|pixel| pixel[0] > 128).count();
    let apart = baked.iter().zip(&shaped).filter(|(one, other)| one[0].abs_diff(other[0]) > 64).count();
    assert!(ink > 20_000 && apart < ink / 200 && baked != shaped, "{apart} of {ink} pixels differ");
}
