//! `why`, `pick`, the debug views and the observer, in a native session and in a browser's.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Picture, Session, new_ts_project, triangle, write};

const SIZE: [u32; 2] = [160, 120];

/// A camera at the origin, and one entity for each way of not being seen.
fn stage(project: &Path) {
    write(project, "oriel.toml", "format = 1\nname = \"Sight\"\nviewport = [160, 120]\n");
    let thing = |mesh: &str, material: Option<&str>, position: [f32; 3], scale: f32| {
        let material = material.map(|name| format!("{name}.material.json"));
        json!({
            "Transform": { "position": position, "scale": [scale, scale, scale] },
            "MeshRenderer": { "mesh": format!("builtin:{mesh}"), "material": material },
        })
    };
    let cube = |position, scale| thing("cube", None, position, scale);
    let with = |mut entity: Value, key: &str, value: Value| {
        entity[key] = value;
        entity
    };
    let mut away = thing("quad", None, [2.0, 2.0, -10.0], 1.0);
    away["Transform"]["rotation"] = json!([0, 1, 0, 0]);
    let entities = json!({
        "camera": { "Camera": { "far": 100, "near": 1 } },
        "sun": { "DirectionalLight": { "direction": [0, 0, -1] } },
        "box": cube([0.0, 0.0, -5.7], 1.0),
        "behindBox": cube([0.0, 0.0, -10.0], 0.5),
        "pane": thing("quad", Some("glass"), [-2.0, 0.0, -6.0], 1.0),
        "behindPane": cube([-3.3, 0.0, -10.0], 0.5),
        "attic": { "Visibility": { "state": "hidden" } },
        "ghost": with(cube([0.0, 2.0, -10.0], 1.0), "parent", json!("attic")),
        "off": with(cube([0.0, 2.0, -10.0], 1.0), "Disabled", json!({})),
        "left": cube([-30.0, 0.0, -10.0], 1.0),
        "back": cube([0.0, 0.0, 10.0], 1.0),
        "distant": cube([0.0, 30.0, -200.0], 9.0),
        "close": cube([0.0, 0.0, -0.5], 0.1),
        "speck": cube([2.0, 0.0, -10.0], 0.0001),
        "shrunk": { "Transform": { "scale": [0, 0, 0] } },
        "point": with(cube([0.0, 0.0, 0.0], 1.0), "parent", json!("shrunk")),
        "away": away,
        "clear": thing("cube", Some("clear"), [-2.0, 2.0, -10.0], 1.0),
        "cut": thing("cube", Some("cut"), [-4.0, 2.0, -10.0], 1.0),
        "model": { "scene": "sail.gltf", "Transform": { "position": [2, -3, -10] } },
        "row": { "MeshRenderer": { "mesh": "builtin:cube" }, "Instances": { "positions": [[-4, -3, -10], [-2, -3, -10]] } },
        "late": {},
        "moved": thing("quad", Some("moving"), [-46.0, 2.0, -10.0], 1.0),
        "vast": { "Transform": { "scale": [1e30, 1e30, 1e30] } },
        "endless": with(cube([0.0; 3], 1e30), "parent", json!("vast")),
        "spare": cube([4.0, 0.0, -10.0], 1.0),
    });
    write(project, "assets/main.scene.json", json!({ "entities": entities }).to_string());
    write(project, "assets/sail.gltf", triangle(json!({ "name": "sail" })));
    for (name, mode, alpha) in
        [("glass", "blend", 0.3), ("clear", "blend", 0.0), ("cut", "mask", 0.1), ("lost", "opaque", 1.0)]
    {
        let material = json!({ "alphaMode": mode, "baseColor": [1, 1, 1, alpha] });
        write(project, &format!("assets/{name}.material.json"), material.to_string());
    }
    write(project, "assets/none.scene.json", r#"{ "entities": {} }"#);
    write(project, "assets/moving.material.json", r#"{ "passes": { "main": { "shader": "moving.wgsl" } } }"#);
    write(project, "assets/moving.wgsl", MOVING);
    write(project, "src/game.ts", GAME);
}

/// Draws a mesh 50 m to the right of where it is.
const MOVING: &str = "struct Out { @location(0) glow: f32, @builtin(position) clip: vec4f }
fn vertex(in: oriel::Vertex) -> Out { return Out(1.0, oriel::clip_position(in.position + vec3f(50, 0, 0))); }
fn fragment(in: Out) -> vec4f { return vec4f(in.glow); }";

/// Asks for a scene in every update, so that between two updates it has never come. Its first tick is not drawn.
const GAME: &str = "import { SceneInstance, type Scope, Update } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(Update, 'ask', ({ app, commands, fixedTime, world }) => {
    app.setPolicy('main', { drawn: fixedTime.tick > 1 });
    commands.insert(world.find('late'), SceneInstance({ scene: 'none.scene.json' }));
  });
}";

fn why(session: &Session, name: &str) -> Value {
    session.run(&["why", name]).value()
}

fn every_cause_is_named(session: &Session) {
    let cases = [
        ("ghost", json!({ "reason": "hidden", "by": "attic" })),
        ("attic", json!({ "reason": "hidden", "by": "attic" })),
        ("off", json!({ "reason": "disabled" })),
        ("sun", json!({ "reason": "no-mesh" })),
        ("left", json!({ "reason": "outside-frustum", "side": "left" })),
        ("back", json!({ "reason": "outside-frustum", "side": "behind" })),
        ("distant", json!({ "reason": "outside-clip-range", "side": "far" })),
        ("close", json!({ "reason": "outside-clip-range", "side": "near" })),
        ("behindBox", json!({ "reason": "occluded", "by": "box" })),
        ("speck", json!({ "reason": "too-small" })),
        ("point", json!({ "reason": "zero-scale", "by": "shrunk" })),
        ("endless", json!({ "reason": "invalid-transform" })),
        ("away", json!({ "reason": "facing-away" })),
        ("clear", json!({ "reason": "transparent" })),
        ("cut", json!({ "reason": "transparent" })),
        // A face 1 m across, 5.2 m from a 45 degree lens, is 28 of 120 pixels.
        ("box", json!({ "reason": null, "box": [66, 46, 28, 28], "pixels": 784 })),
        ("pane", json!({ "reason": null })),
        ("behindPane", json!({ "reason": null })),
        ("moved", json!({ "reason": null })),
        ("model", json!({ "reason": null })),
    ];
    for (name, wanted) in cases {
        let reply = why(session, name);
        assert_eq!(reply["visible"], wanted["reason"].is_null(), "{reply}");
        wanted.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&reply[key], value, "{reply}"));
    }
    for (name, field, off, on, reason) in [
        ("sun", "DirectionalLight.illuminance", "0", "4000", "unlit"),
        ("camera", "Camera.active", "false", "true", "no-camera"),
    ] {
        session.run(&["set", name, field, off]).value();
        assert_eq!(why(session, "box")["reason"], reason);
        session.run(&["set", name, field, on]).value();
    }

    let cooked = session.0.join(".oriel/cooked");
    let catalog: Value = serde_json::from_slice(&fs::read(cooked.join("catalog.json")).unwrap()).unwrap();
    let row = catalog["rows"].as_array().unwrap().iter().find(|row| row["path"] == "lost.material.json").unwrap();
    fs::write(cooked.join(row["location"]["pack"].as_str().unwrap()), "damaged").unwrap();
    session.run(&["set", "spare", "MeshRenderer.material", "lost.material.json"]).value();
    let reply = why(session, "spare");
    assert_eq!([&reply["reason"], &reply["error"]["code"]], ["asset-failed", "asset-corrupt"], "{reply}");
    let instance = json!({ "SceneInstance": { "scene": "none.scene.json", "overrides": [r#"{ "nobody": {} }"#] } });
    session.run(&["spawn", "unfit", &instance.to_string()]).value();
    let reply = why(session, "unfit");
    assert_eq!([&reply["reason"], &reply["error"]["code"]], ["asset-failed", "entity-not-found"], "{reply}");
}

fn shot(session: &Session, flags: &[&str]) -> (Value, Picture) {
    let reply = session.run(&[&["shot"], flags].concat()).value();
    let picture = Picture::read(Path::new(reply["picture"].as_str().unwrap()));
    (reply, picture)
}

fn views_show_what_is_where(session: &Session) {
    let (reply, depth) = shot(session, &["--view", "depth", "--labels"]);
    assert_eq!((depth.size, &reply["distances"][0]), (SIZE, &json!(5.2)));
    assert_eq!([depth.at(80, 60), depth.at(150, 5)], [[255; 4], [0, 0, 0, 255]]);
    assert_eq!(reply["labels"][0], json!({ "name": "box", "box": [66, 46, 28, 28], "pixels": 784 }));
    assert!(reply["labels"].as_array().unwrap().iter().any(|label| label["name"] == "model"), "{reply}");

    let [r, g, b, _] = shot(session, &["--view", "normals"]).1.at(80, 60);
    assert!(r.abs_diff(128) <= 1 && g.abs_diff(128) <= 1 && b == 255);
    let ids = shot(session, &["--view", "ids"]).1;
    assert!(ids.at(70, 50) == ids.at(90, 70) && ids.at(70, 50) != ids.at(32, 60));
    // The face's diagonal is an edge, and the cube behind it is not seen through.
    let wires = shot(session, &["--view", "wireframe"]).1;
    let lit = |y| (69..91).filter(|&x| wires.at(x, y)[0] > 60).count();
    assert!((52..68).all(|y| (1..=2).contains(&lit(y))), "{:?}", Vec::from_iter((52..68).map(lit)));
}

fn pick_answers_from_the_frame_that_was_shown(session: &Session) {
    let pick = |flags: &[&str]| session.run(&[&["pick"], flags].concat()).value();
    shot(session, &["--size", "320x240"]);
    session.run(&["set", "box", "Transform.position", "[0, 50, 0]"]).value();
    session.run(&["set", "camera", "Transform.position", "[0, 0, -1]"]).value();
    why(session, "row");
    let hit = pick(&["160", "120"]);
    assert_eq!((&hit["name"], &hit["distance"], &hit["position"][2]), (&json!("box"), &json!(5.2), &json!(-5.2)));
    assert_eq!([&pick(&["300", "5"])["name"], &pick(&["64", "120"])["name"]], [&Value::Null, &json!("pane")]);
    assert_eq!(pick(&["276", "62"])["distance"], 10.0, "a game's own shader gives its depth");
    assert_eq!(pick(&["102", "207"])["row"], 1);
    session.run(&["despawn", "pane"]).value();
    assert_eq!(pick(&["64", "120"])["gone"], true);
    session.run(&["pick", "320", "0"]).error("invalid-value");
    assert_eq!(pick(&["80", "60", "--now"])["name"], "behindBox");
}

fn the_observer_looks_without_touching(session: &Session) {
    let hash = || session.run(&["dev", "status"]).value()["hash"].clone();
    let (before, picture) = (hash(), shot(session, &[]).1);
    let placed = session.run(&["observer", "focus", "left"]).value();
    assert_eq!((&placed["active"], &placed["lookAt"]), (&json!(true), &json!([-30.0, 0.0, -10.0])));
    let seen = why(session, "left");
    let [left, top, width, height] = [0, 1, 2, 3].map(|at| seen["box"][at].as_u64().unwrap());
    assert!(left > 0 && top > 0 && left + width < 160 && top + height < 120 && height > 80, "{seen}");

    session.run(&["observer", "set", "--eye=-30,0,-10"]).error("invalid-value");
    session.run(&["observer", "set", "--eye=0,0,-14", "--look-at=0,0,0"]).value();
    assert_eq!(session.run(&["observer", "get"]).value()["eye"], json!([0.0, 0.0, -14.0]));
    assert_ne!(why(session, "away")["reason"], "facing-away");
    assert_eq!(session.run(&["observer", "release"]).value()["active"], false);
    assert!(hash() == before && shot(session, &[]).1 == picture);
}

fn look_around(flags: &[&str]) {
    let project = new_ts_project();
    stage(project.path());
    let session = &Session::start(project.path(), flags);
    views_show_what_is_where(session);
    every_cause_is_named(session);
    pick_answers_from_the_frame_that_was_shown(session);
    the_observer_looks_without_touching(session);

    session.run(&["step", "1"]).value();
    assert_eq!(why(session, "left")["reason"], "world-not-drawn");
    // A paused session has waited for every load, so only a running one can have one pending.
    session.run(&["resume"]).value();
    let running = (0..500).map(|_| why(session, "late")).find(|reply| reply["tick"].as_u64() > Some(1));
    assert_eq!(running.unwrap()["reason"], "asset-pending");
}

#[test]
fn a_native_session_says_what_is_seen_and_why_the_rest_is_not() {
    look_around(&[]);
}

#[test]
fn with_no_gpu_it_says_what_the_world_alone_can_tell() {
    let project = new_ts_project();
    stage(project.path());
    let session = &Session::start(project.path(), &["--no-gpu"]);
    let reasons = ["ghost", "left", "distant", "point"].map(|name| why(session, name)["reason"].clone());
    assert_eq!(reasons, ["hidden", "outside-frustum", "outside-clip-range", "zero-scale"]);
    session.run(&["why", "box"]).error("not-available");
}

#[test]
#[cfg(unix)]
fn a_browser_session_says_the_same() {
    look_around(&["--web"]);
}
