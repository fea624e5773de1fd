//! A session's targets: previews beside Play, their generations and versions, and what ends them.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::Path,
};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::{Value, json};

use crate::{
    rpc::{ask, card, hang_up, open},
    sessions::project,
    support::{Picture, Session, write},
};

const SIZE: &str = "48x32";

fn preview(session: &Session, asset: &str, name: &str) -> Value {
    session.run(&["preview", "open", asset, "--name", name, "--size", SIZE]).value()
}

fn shot(session: &Session, on: &str) -> (Value, Picture) {
    let reply = session.run(&["shot", "--on", on]).value();
    let picture = Picture::read(Path::new(reply["picture"].as_str().unwrap()));
    (reply, picture)
}

/// Which of red, green and blue the middle of a target's picture is.
fn hue(session: &Session, on: &str) -> Option<usize> {
    let pixel = shot(session, on).1.at(24, 16).map(u32::from);
    (0..3).find(|&at| pixel[at] > 100 && pixel[at] > pixel[(at + 1) % 3] + pixel[(at + 2) % 3])
}

fn listed(session: &Session, name: &str) -> Value {
    let all = session.run(&["workspace"]).value();
    all["targets"].as_array().unwrap().iter().find(|it| it["name"] == name).cloned().unwrap_or_default()
}

fn pid(target: &Value) -> Pid {
    Pid::from_raw(target["pid"].as_i64().unwrap() as i32).unwrap()
}

fn add_assets(project: &Path) {
    let pack = json!({ "format": 1,
        "materials": { "cloth": { "baseColor": "#0000ff", "doubleSided": true } },
        "meshes": { "flag": { "positions": [[-1, -1, 0], [1, -1, 0], [0, 1, 0]], "material": "#material/cloth" } },
        "scenes": { "main": { "entities": { "pole": { "MeshRenderer": { "mesh": "#mesh/flag" } } } } },
        "clips": { "rise": { "channels": [{ "entity": "pole", "property": "scale", "times": [0, 1], "values": [1, 1, 1, 3, 3, 3] }] } },
    });
    write(project, "assets/flag.pack.json", pack.to_string());
    write(project, "assets/paint.material.json", r##"{ "format": 1, "baseColor": "#ff0000" }"##);
    image::RgbImage::from_pixel(4, 2, image::Rgb([0, 255, 0])).save(project.join("assets/grass.png")).unwrap();
    write(
        project,
        "assets/grass.atlas.json",
        r#"{ "texture": "grass.png", "grid": [2, 2], "pixelsPerUnit": 2, "clips": { "other": 1 } }"#,
    );
    let puff = json!({ "bursts": [{ "count": 1 }], "lifetime": 0.2, "size": 9, "color": "#ff0000" });
    write(project, "assets/puff.particles.json", json!({ "emitters": { "puff": puff } }).to_string());
    let samples = (0..4000).flat_map(|at| if at % 20 < 10 { 9000i16 } else { -9000 }.to_le_bytes());
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let format = words(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]);
    let head = [&b"RIFF"[..], &words(&[8036]), b"WAVEfmt ", &format, b"data", &words(&[8000])].concat();
    write(project, "assets/beep.wav", Vec::from_iter(head.into_iter().chain(samples)));
}

#[test]
fn each_kind_of_asset_has_a_preview_with_a_world_of_its_own_beside_play() {
    let project = project();
    add_assets(project.path());
    let session = Session::start(project.path(), &["--size", SIZE]);
    let played = listed(&session, "play")["hash"].take();
    for (asset, wanted) in
        [("paint.material.json", 0), ("grass.png", 1), ("flag.pack.json#mesh/flag", 2), ("grass.atlas.json", 1)]
    {
        preview(&session, asset, "one");
        assert_eq!(hue(&session, "one"), Some(wanted), "{asset}");
    }
    let sprite = json!({ "Sprite": { "atlas": "grass.atlas.json" }, "SpriteAnimation": { "clip": "other" } });
    let cover = json!({ "Ui": { "anchor": "fill" }, "Panel": { "color": "#ff0000" } });
    write(
        project.path(),
        "assets/menu.scene.json",
        json!({ "entities": { "tuft": sprite, "cover": cover } }).to_string(),
    );
    preview(&session, "menu.scene.json", "one");
    assert_eq!(hue(&session, "one"), Some(0));
    session.run(&["observer", "set", "--ui", "hidden", "--on", "one"]).value();
    assert_eq!(hue(&session, "one"), Some(1));
    assert_eq!(session.run(&["get", "tuft", "--on", "one"]).value()["components"]["Sprite"]["frame"], 1);

    preview(&session, "puff.particles.json", "effect");
    assert_eq!(hue(&session, "effect"), None);
    // Its one particle has died by then, and it has begun again.
    session.run(&["step", "20", "--on", "effect"]).value();
    assert_eq!(hue(&session, "effect"), Some(0));
    preview(&session, "flag.pack.json#clip/rise", "clip");
    let moved = session.run(&["step", "30", "--report", "pole.Transform.scale.x", "--on", "clip"]).value();
    assert!((1.5..2.1).contains(&moved["report"]["pole.Transform.scale.x"].as_f64().unwrap()), "{moved}");
    preview(&session, "beep.wav", "sound");
    session.run(&["step", "20", "--on", "sound"]).value();
    assert!(session.run(&["sound", "mix", "--on", "sound"]).value()["peak"]["left"].as_f64().unwrap() > 0.1);

    // It has the game's components, and none of its systems. Nobody looks at it, so it draws nothing.
    let opened = preview(&session, "main.scene.json", "scene");
    let held = session.run(&["step", "9", "--hold", "KeyD", "--report", "box.Transform.position.x", "--on", "scene"]);
    assert_eq!(held.value()["report"]["box.Transform.position.x"], 0.0);
    session.run(&["resume", "--on", "scene"]).value();
    assert!((0..1000).any(|_| listed(&session, "scene")["tick"].as_u64().unwrap() > 12));
    assert_eq!(listed(&session, "scene")["frames"], opened["frames"]);
    let resized = session.run(&["resize", "20x30", "--on", "scene"]).value();
    assert_eq!(resized["frames"], opened["frames"].as_u64().unwrap() + 1);
    assert_eq!(shot(&session, "scene").1.size, [20, 30]);
    assert_eq!(listed(&session, "play")["hash"], played);

    session.run(&["preview", "open", "src/game.ts"]).error("not-available");
    session.run(&["preview", "open", "gras.png"]).error("asset-not-found");
    session.run(&["preview", "open", "grass.png", "--name", "play"]).error("invalid-value");
    session.run(&["cook", "--on", "scene"]).error("usage");
}

#[test]
fn a_preview_reports_the_version_that_it_shows() {
    let project = project();
    add_assets(project.path());
    let session = Session::start(project.path(), &["--size", SIZE]);
    let first = preview(&session, "paint.material.json", "paint")["version"].take();
    write(project.path(), "assets/paint.material.json", r##"{ "format": 1, "baseColor": "#00ff00" }"##);
    let undrawn = listed(&session, "paint");
    assert!(first.is_string() && undrawn["version"] == first && undrawn["latest"] != first, "{undrawn}");
    assert_eq!(
        (shot(&session, "paint").0["version"].take(), hue(&session, "paint")),
        (undrawn["latest"].clone(), Some(1))
    );

    write(project.path(), "assets/paint.material.json", "{");
    assert_eq!(hue(&session, "paint"), Some(1));
    let broken = listed(&session, "paint");
    assert_eq!(json!([broken["version"], broken["problem"]]), json!([undrawn["latest"], "file-malformed"]));

    // This one cooks, but its bytes are damaged before they are loaded.
    write(project.path(), "assets/paint.material.json", r##"{ "format": 1, "baseColor": "#0000ff" }"##);
    session.run(&["dev", "status"]).value();
    let catalog = oriel_cli::Project::open(project.path()).unwrap().catalog().unwrap();
    let location = &catalog.find("paint.material.json").unwrap().location;
    let pack = project.path().join(".oriel/cooked").join(&location.pack);
    let mut bytes = fs::read(&pack).unwrap();
    bytes[location.offset as usize] ^= 1;
    fs::write(pack, bytes).unwrap();
    assert_eq!(hue(&session, "paint"), Some(1));
    let damaged = listed(&session, "paint");
    assert_eq!(json!([damaged["version"], damaged["problem"]]), json!([undrawn["latest"], "asset-corrupt"]));
}

#[test]
fn a_highlight_outlines_a_subtree_changes_no_state_and_removes_only_what_it_added() {
    let project = project();
    add_assets(project.path());
    let map = json!({ "atlas": "grass.atlas.json", "cellSize": [1, 1], "legend": { "#": 0 }, "layers": { "ground": { "rows": ["##"] } } });
    write(project.path(), "assets/lawn.tilemap.json", map.to_string());
    let session = Session::start(project.path(), &["--size", "96x48"]);
    let ball = |x: f32| json!({ "MeshRenderer": { "mesh": "builtin:sphere" }, "Transform": { "position": [x, 0, 0] } });
    let (mut child, mut own) = (ball(2.0), ball(-2.5));
    (child["parent"], own["Outline"]) = (json!("box"), json!({ "color": "#00ff00" }));
    session.run(&["spawn", "child", &child.to_string()]).value();
    let hash = session.run(&["spawn", "own", &own.to_string()]).value()["hash"].take();
    // Whether there is orange in each third of the picture.
    let orange = || {
        let picture = shot(&session, "play").1;
        let is_orange = |[red, green, blue, _]: [u8; 4]| red > 230 && (140..190).contains(&green) && blue < 70;
        [0..36, 38..58, 60..96].map(|mut part| part.any(|x| is_orange(picture.at(x, 24))))
    };
    let (plain, mut socket) = (shot(&session, "play").1, open(&session));
    session.run(&["snapshot", "save", "plain"]).value();
    session.run(&["highlight", "box"]).value();
    ask(&mut socket, "highlight", json!({ "names": ["own", "child"] })).unwrap();
    session.run(&["highlight", "nobody"]).error("entity-not-found");
    assert_eq!((orange(), listed(&session, "play")["hash"].take()), ([true; 3], hash));
    hang_up(socket);
    assert_eq!(orange(), [false, true, true]);
    assert_eq!(session.run(&["snapshot", "restore", "plain"]).value()["exact"], true);
    session.run(&["highlight"]).value();
    assert!(shot(&session, "play").1 == plain);

    // With that, the game has no outline of its own.
    session.run(&["despawn", "own"]).value();
    let sprite = json!({ "Sprite": { "atlas": "grass.atlas.json" }, "Transform": { "position": [2.5, 0, 1] } });
    let lawn = json!({ "scene": "lawn.tilemap.json", "Transform": { "position": [-3.5, 0.5, 1] } });
    for (name, members, wanted) in [("sprite", sprite, [false, false, true]), ("lawn", lawn, [true, false, false])] {
        session.run(&["spawn", name, &members.to_string()]).value();
        session.run(&["highlight", name]).value();
        assert_eq!(orange(), wanted, "{name}");
    }
    let bounds = |name| session.run(&["observer", "focus", name]).value()["bounds"]["min"].take();
    assert_eq!([bounds("sprite"), bounds("lawn")], [json!([2.0, -0.5, 1.0]), json!([-3.5, -0.5, 1.0])]);
}

#[test]
fn a_target_that_is_replaced_or_lost_has_a_new_identity_and_nothing_of_the_old_one() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let set_speed = |on: &str| session.run(&["set", "box", "Walker.speed", "8", "--on", on]);
    let get = |on| session.run(&["get", "box", "--on", on]).value();
    let play = text(&listed(&session, "play")["target"]);
    let now = session.run(&["dev", "restart", "--on", &play]).value()["target"].take();
    assert_eq!(set_speed(&play).error("stale-target")["detail"]["now"], now);

    let (first, second) =
        (preview(&session, "main.scene.json", "scene"), preview(&session, "main.scene.json", "scene"));
    assert!(test_kill_process(pid(&first)).is_err());
    set_speed(&text(&first["target"])).error("stale-target");
    session.run(&["preview", "close", &text(&first["target"])]).error("stale-target");
    set_speed(&text(&second["target"])).value();
    let id = text(&get("scene")["id"]);

    kill_process(pid(&second), Signal::KILL).unwrap();
    assert!((0..1000).any(|_| listed(&session, "scene")["state"] == "ended"));
    assert_eq!(get("scene")["components"]["Walker"]["speed"], 3.0);
    set_speed(&text(&second["target"])).error("stale-target");
    assert_ne!(get("scene")["id"], id);

    let third = listed(&session, "scene");
    let game = fs::read_to_string(project.path().join("src/game.ts")).unwrap();
    write(project.path(), "src/game.ts", game.replace("speed: 'f32'", "speed: 'f32', age: 'u32'"));
    assert_eq!(get("scene")["components"]["Walker"]["age"], 0);
    set_speed(&text(&third["target"])).error("stale-target");

    let mut socket = open(&session);
    let lent = ask(&mut socket, "preview.open", json!({ "asset": "main.scene.json", "name": "lent" })).unwrap();
    hang_up(socket);
    set_speed("lent").error("unknown-target");
    assert!(test_kill_process(pid(&lent)).is_err());
}

#[test]
fn a_capture_that_times_out_says_what_it_awaited_and_an_unconfirmed_clean_up_is_reported() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let (frozen, mut socket) = (preview(&session, "main.scene.json", "scene"), open(&session));
    ask(&mut socket, "observer.focus", json!({ "on": "scene" })).unwrap();
    kill_process(pid(&frozen), Signal::STOP).unwrap();
    for command in ["shot", "capture"] {
        let late = session.run(&[command, "--on", "scene", "--timeout", "0.1"]).error("target-timeout");
        assert!(late["detail"]["awaited"].as_str().unwrap().contains("between ticks"), "{late}");
    }
    assert_eq!(
        json!([listed(&session, "scene")["state"], listed(&session, "play")["state"]]),
        json!(["busy", "paused"])
    );
    hang_up(socket);
    listed(&session, "scene");

    // Its requests have kept their order, and no late reply is taken for another's.
    kill_process(pid(&frozen), Signal::CONT).unwrap();
    assert_eq!(session.run(&["observer", "get", "--on", "scene"]).value()["active"], false);
    let errors = session.run(&["dev", "status", "--on", "scene"]).value()["errors"].take();
    assert!(errors[0]["detail"]["awaited"].as_str().unwrap().contains("removal"), "{errors}");
    kill_process(pid(&frozen), Signal::STOP).unwrap();
    assert_eq!(session.run(&["preview", "close", "scene"]).value()["closed"], frozen["target"]);
    assert!(test_kill_process(pid(&frozen)).is_err());
}

#[test]
fn a_project_is_closed_only_by_one_who_expects_its_session_and_its_assets_are_open_to_connections() {
    let project = project();
    add_assets(project.path());
    let session = Session::start(project.path(), &["--no-gpu"]);
    let first = session.run(&["dev", "status"]).value()["session"].as_str().unwrap().to_owned();
    let second = session.run(&["dev", "start", "--no-gpu", "--replace", "--expect", &first]).value()["session"].take();
    assert_eq!(session.run(&["dev", "stop", "--expect", &first]).error("session-mismatch")["detail"]["found"], second);
    session.run(&["dev", "start", "--no-gpu", "--replace", "--expect", &first]).error("session-mismatch");

    let mut socket = open(&session);
    let materials = ask(&mut socket, "asset.list", json!({ "kind": "material" })).unwrap().to_string();
    assert!(materials.contains("flag.pack.json#material/cloth") && !materials.contains("grass"), "{materials}");
    assert_eq!(ask(&mut socket, "asset.inspect", json!({ "asset": "grass.png" })).unwrap()["width"], 4);
    assert_eq!(ask(&mut socket, "asset.rebuild", json!({ "asset": "grass.png" })).unwrap()["cooked"], 1);

    let address = session.run(&["editor"]).value()["address"].as_str().unwrap().to_owned();
    let (host, token) = (address.split('/').nth(2).unwrap(), address.split_once('#').unwrap().1);
    assert_eq!(card(&session)["token"], token);
    let status = |path: &str| {
        let (mut stream, mut status) = (TcpStream::connect(host).unwrap(), [0; 12]);
        write!(stream, "GET /oriel/{path} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    write(project.path(), ".oriel/pictures/a.png", "");
    let (picture, outside) =
        (format!("files/pictures/a.png?token={token}"), format!("files/session.json?token={token}"));
    let paths = ["editor/", "editor/preact.mjs", &picture, "files/pictures/a.png", &outside];
    assert_eq!(paths.map(status), ["200", "200", "200", "403", "404"]);

    let open = preview(&session, "grass.png", "grass");
    assert_eq!(session.run(&["dev", "stop", "--expect", second.as_str().unwrap()]).value()["stopped"], true);
    assert!(test_kill_process(pid(&open)).is_err());
}
