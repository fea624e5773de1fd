//! `oriel capture` and `oriel tape`.

use std::{fs, path::Path};

use oriel_tape::{Draft, Tape};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    gallery, materials, rpc, sessions,
    support::{Picture, Session, folder, oriel, write},
};

fn third_person() -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", ".", "--template", "third-person"]).value();
    project
}

fn picture(session: &Session, name: &str) -> Picture {
    Picture::read(&session.0.join(name))
}

#[track_caller]
fn replays_exactly(session: &Session, flags: &str) {
    let captured = session.line(format!("capture --out frame.tape {flags}").trim()).value();
    assert_eq!(json!([captured["complete"], captured["leftOut"]]), json!([true, []]));
    let replayed = session.line("tape replay frame.tape --out again.png").value();
    assert_eq!(replayed["difference"], json!({ "pixels": 0, "most": 0, "mean": 0 }), "{flags}");
}

#[test]
fn a_native_tape_of_the_third_person_game_replays_exactly_and_moves_no_time() {
    let project = third_person();
    let session = Session::start(project.path(), &["--size", "128x72"]);
    let stepped = session.line("step 20 --hold KeyW").value();
    session.line("shot --out shot.png").value();
    replays_exactly(&session, "");
    assert!(picture(&session, "again.png") == picture(&session, "shot.png"));
    assert_eq!(session.line("dev status").value()["hash"], stepped["hash"]);
}

/// One test, since Chromium is slow to compile the game's shaders. The game is large enough to leave used memory behind,
/// which a shader that reads past a texture then shows.
#[test]
fn the_third_person_game_looks_the_same_in_chromium_and_a_tape_from_there_replays_natively() {
    let project = third_person();
    let session = Session::start(project.path(), &["--web", "--size", "160x90"]);
    session.line("step 2").value();
    session.line("shot --out shot.png").value();
    assert_eq!(session.line("capture --out frame.tape --chunks 1").value()["complete"], false);
    // The game goes on, and the tape is still of its own frame.
    session.line("step 30 --hold KeyW").value();
    assert_eq!(session.line("capture --out frame.tape --resume").value()["complete"], true);
    session.line("dev stop").value();

    let summary = session.line("tape summary frame.tape").value();
    assert_eq!(json!([summary["host"], summary["adapter"]["backend"], summary["tick"]]), json!(["web", "webgpu", 2]));
    let replayed = session.line("tape replay frame.tape --out again.png").value();
    session.line("run --headless --ticks 2 --size 160x90 --shot native.png").value();
    let [shot, again, native] = ["shot.png", "again.png", "native.png"].map(|name| picture(&session, name).pixels);
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24);
    let [from_tape, from_native] = [again, native].map(|other| shot.iter().zip(&other).filter(differs).count());
    assert!(from_native < shot.len() / 20, "{from_native} pixels differ");
    assert!(from_tape < shot.len() / 50, "{from_tape} pixels differ");
    assert!(replayed["difference"]["mean"].as_f64().unwrap() < 2.0, "{replayed}");
}

#[test]
fn a_games_own_shaders_stencils_and_textures_of_every_shape_replay_exactly_with_many_samples() {
    let project = folder();
    materials::write_project(project.path());
    let session = Session::start(project.path(), &["--size", "128x32"]);
    session.line("step 40").value();
    session.line("set camera Msaa {}").value();
    replays_exactly(&session, "");

    let changes = session.items("tape pixel frame.tape 80 16");
    let own = changes.iter().find(|change| change["shader"].as_str().is_some_and(|it| it.contains(".wgsl/")));
    session.line(&format!("tape inspect frame.tape {} --shader own.wgsl", own.unwrap()["work"])).value();
    assert!(fs::read_to_string(project.path().join("own.wgsl")).unwrap().contains("across > 0.67"));
}

const LEVELS: &str = "import { cone, pack } from 'oriel/pack';
const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };
export default pack({}, () => ({
  meshes: { far: cone(1, 1), near: { parts: [triangle], lods: [{ mesh: '#mesh/far', coverage: 0.9 }] } },
}));";

/// The gallery, opening with history, a probe, levels of detail, tiles, a video, particles and a game's own kernel.
fn everything() -> TempDir {
    let (project, at) = (gallery::copy(), |x: f32, y: f32| json!({ "position": [x, y, 0] }));
    let drawn = |mesh, material| json!({ "mesh": mesh, "material": format!("materials/set-{material}.material.json") });
    let scene = json!({ "format": 1, "entities": {
        "camera": { "Transform": { "position": [0, 1, 5] }, "Camera": {}, "Taa": { "samples": 2 }, "AutoExposure": {} },
        "sun": { "DirectionalLight": {} },
        "ball": { "Transform": at(-2.0, 1.0), "MeshRenderer": drawn("builtin:sphere", "chrome"),
            "CubeCamera": { "texture": "maps/blank-cube.png", "update": "continuous" } },
        "screen": { "Transform": at(2.0, 1.0), "MeshRenderer": drawn("builtin:quad", "film"),
            "VideoPlayer": { "video": "films/waves.webm" } },
        "cone": { "Transform": at(0.0, 2.0), "MeshRenderer": { "mesh": "levels.pack.ts#mesh/near" } },
        "map": { "scene": "flat/island.tmx", "Transform": { "position": [-6, 5, -4] } },
        "fountain": { "Transform": at(0.0, 1.0), "ParticlePlayer": { "effect": "particles/sparks.particles.json" } },
        "lawn": { "RenderFeature": { "program": "features/grass.feature.json" } },
    } });
    write(project.path(), "assets/bloom.scene.json", scene.to_string());
    write(project.path(), "assets/levels.pack.ts", LEVELS);
    let grass = project.path().join("assets/features/grass.feature.json");
    fs::write(&grass, fs::read_to_string(&grass).unwrap().replace("16384", "256")).unwrap();
    project
}

#[test]
fn every_kind_of_drawing_is_recorded_replayed_exactly_and_timed() {
    let project = everything();
    let session = Session::start(project.path(), &["--size", "64x36"]);
    for flags in ["--live", ""] {
        session.line("step 3").value();
        replays_exactly(&session, flags);
    }
    // A game's passes, shaders and buffers have its own names, and each tick that waited is a run of its kernel.
    let passes = session.items("tape summary frame.tape");
    let sway = passes.iter().find(|pass| pass["name"] == "sway").unwrap();
    assert_eq!(json!([sway["times"], sway["writes"]]), json!([3, ["blades"]]));
    let works = session.items(&format!("tape summary frame.tape --pass {}", sway["pass"]));
    assert_eq!(works[0]["shader"], "assets/features/grass.wgsl/sway");
    let blade = session.line(&format!("tape inspect frame.tape {} --value blades.0", sway["first"])).value();
    assert!(blade["value"]["lean"][0].as_f64() > Some(0.0), "{blade}");

    // A probe's passes are in submissions of their own.
    assert_eq!(session.line("profile --frames 2 --out all.json").value()["missing"], json!([]));
    let costs = session.items("profile summary all.json --kind pass");
    let runs = |name| costs.iter().find(|cost| cost["name"] == name).unwrap()["runs"].as_u64().unwrap();
    assert!(runs("sway") == 2 && runs("opaque") > 2, "{costs:?}");
}

/// The page's first render worker dies without a word while it reads a tape's second chunk.
const DYING: &str = r#"<canvas></canvas><script type="module">
import { createApp } from './oriel.js';
let isFirst = true;
globalThis.Worker = class extends Worker {
  constructor(url, options) {
    const dying = `const { mapAsync } = GPUBuffer.prototype;
      let chunks = 0;
      GPUBuffer.prototype.mapAsync = function (...given) {
        if (this.size === 4 << 20 && ++chunks === 2) close();
        return mapAsync.apply(this, given);
      };
      import('${url}');`;
    const dies = options.name === 'render' && isFirst;
    isFirst &&= !dies;
    super(dies ? URL.createObjectURL(new Blob([dying], { type: 'text/javascript' })) : url, options);
  }
};
createApp(document.querySelector('canvas'));
</script>"#;

#[test]
fn a_render_worker_that_dies_settles_its_capture_and_the_next_one_records() {
    let project = sessions::project();
    write(project.path(), "page/index.html", DYING);
    let session = Session::start(project.path(), &["--web", "--size", "32x32"]);
    let begun = session.line("capture --out frame.tape --size 2048x1100 --chunks 1").value();
    assert!(begun["chunks"].as_u64() > Some(2) && begun["received"] == 1, "{begun}");
    session.line("capture --out frame.tape --resume").error("capture-lost");
    assert!(!project.path().join("frame.tape.part").exists());
    assert_eq!(session.line("report").value()["renderer"]["generation"], 2);
    assert_eq!(session.line("capture --out frame.tape").value()["complete"], true);
}

/// The paths of the values in which two replies differ.
fn differences(one: &Value, other: &Value, path: &str) -> Vec<String> {
    let pairs: Vec<_> = match one {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value, &other[key])).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item, &other[at])).collect(),
        _ => return Vec::from_iter((one != other).then(|| path[1..].into())),
    };
    pairs.into_iter().flat_map(|(key, one, other)| differences(one, other, &format!("{path}.{key}"))).collect()
}

#[test]
fn a_wrong_uniform_is_found_from_tapes_alone() {
    let project = sessions::project();
    let session = Session::start(project.path(), &["--size", "64x48"]);
    let behind = json!({ "MeshRenderer": { "mesh": "builtin:cube" }, "Transform": { "position": [0, 0, 50] } });
    session.run(&["spawn", "behind", &behind.to_string()]).value();
    session.line("capture --out good.tape").value();
    session.line("set sun DirectionalLight.color [1,0,1]").value();
    session.line("capture --out bad.tape").value();
    session.line("dev stop").value();

    // The first work that leaves another value in the box's pixel.
    let [good, bad] = ["good", "bad"].map(|tape| session.items(&format!("tape pixel {tape}.tape 32 24")));
    let (right, wrong) = good.iter().zip(&bad).find(|(good, bad)| good["after"] != bad["after"]).unwrap();
    assert_eq!(json!([wrong["name"], wrong["before"]]), json!(["opaque", [0, 0, 0, 0]]));
    let inspect =
        |tape, change: &Value, flags| session.line(&format!("tape inspect {tape}.tape {}{flags}", change["work"]));
    let (before, after) = (inspect("good", right, "").value(), inspect("bad", wrong, " --out light.png").value());
    assert_eq!(differences(&before["uniforms"], &after["uniforms"], ""), ["view.suns.0.illuminance.1"]);
    assert_eq!(inspect("bad", wrong, " --value view.suns.0.illuminance").value()["value"][1], 0);
    assert_eq!(inspect("bad", wrong, " --value view.sons").error("unknown-field")["detail"]["nearest"], "suns");

    // The rest of what it says is as true: of two cubes the GPU kept one, and the target is as that draw left it.
    let (view, call) = (&after["uniforms"]["view"], &after["call"]);
    assert_eq!(json!([view["eye"], view["size"], view["items"]]), json!([[0, 0, 6], [64, 48], 2]));
    assert!(call["indirect"].is_object() && json!([call["indices"], call["instances"]]) == json!([36, 1]), "{call}");
    assert_eq!(after["pipeline"]["color"]["format"], after["targets"][0]["format"]);
    assert!(after["bindings"].as_array().unwrap().iter().any(|it| it["name"] == "view" && it["kind"] == "uniform"));
    assert!(before["targets"][0]["most"][1].as_f64() > after["targets"][0]["most"][1].as_f64());
    let ([red, green, ..], corner) =
        (picture(&session, "light.png").at(32, 24), picture(&session, "light.png").at(1, 1));
    assert!(red > 100 && green < red / 2 && corner == [0, 0, 0, 255], "{red} {green} {corner:?}");
    let beside = session.items("tape pixel bad.tape 1 1");
    assert!(!beside.is_empty() && beside.iter().all(|change| change["work"] != wrong["work"]));

    let (summary, passes) =
        (session.line("tape summary bad.tape").value(), session.items("tape summary bad.tape --all"));
    assert_eq!(summary["works"], passes.iter().map(|pass| pass["works"].as_u64().unwrap()).sum::<u64>());
    assert!(summary["draws"].as_u64() > Some(0) && summary["dispatches"].as_u64() > Some(0));
    let works = session.items(&format!("tape summary bad.tape --pass {}", wrong["pass"]));
    assert!(works.iter().any(|work| work["work"] == wrong["work"] && work["shader"] == wrong["shader"]));
    session.line(&format!("tape inspect bad.tape {}", summary["works"])).error("invalid-value");
    session.line("tape pixel bad.tape 64 0").error("invalid-value");
}

/// Writes a tape with sound digests, whose first record is changed and whose contents are zeros.
fn forge(from: &Path, to: &Path, pointer: &str, value: Value) {
    let mut head = json!(Tape::open(from).unwrap().head);
    *head.pointer_mut(pointer).unwrap() = value;
    let mut draft = Draft::create(to, serde_json::from_value(head).unwrap()).unwrap();
    (0..draft.head.chunks()).for_each(|chunk| draft.push(&vec![0; draft.head.chunk_bytes(chunk)]).unwrap());
    assert!(draft.finish().unwrap());
}

#[test]
fn a_damaged_tape_is_refused_and_what_is_left_out_is_said() {
    let project = sessions::project();
    let (session, here) = (Session::start(project.path(), &["--size", "32x32"]), project.path());
    session.line("capture --out whole.tape").value();
    let left_out = session.line("capture --out part.tape --limit 1000").value()["leftOut"].clone();
    session.line("dev stop").value();
    assert!(left_out.as_array().unwrap().iter().any(|it| it["why"] == "too-large" && it["texture"].is_u64()));
    assert_eq!(session.line("tape summary part.tape").value()["leftOut"], left_out);
    let replayed = session.line("tape replay part.tape").value();
    assert!(replayed["leftOut"] == left_out && replayed["difference"]["pixels"].as_u64() > Some(0), "{replayed}");

    let whole = fs::read(here.join("whole.tape")).unwrap();
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
    let flips = [0, 8, 12, 15, 20, 60, whole.len() / 2, whole.len() - 1].map(flipped);
    let cuts = [0, 10, 30, whole.len() / 2, whole.len() - 1].map(|end| whole[..end].to_vec());
    for damaged in flips.into_iter().chain(cuts).chain([[&whole[..], b"\n"].concat()]) {
        write(here, "damaged.tape", damaged);
        session.line("tape summary damaged.tape").error("file-malformed");
        session.line("tape replay damaged.tape --out never.png").error("file-malformed");
    }
    write(here, "damaged.tape", flipped(9));
    assert_eq!(session.line("tape summary damaged.tape").error("format-too-new")["detail"]["found"], 257);

    for (pointer, value, code) in [
        ("/frame/buffers/0/size", json!(1u64 << 40), "file-malformed"),
        ("/frame/textures/0/levels", json!(40), "file-malformed"),
        ("/frame/textures/0/size", json!([0, 0]), "file-malformed"),
        ("/frame/bytes", json!(16), "file-malformed"),
        ("/frame/shaders", json!([]), "file-malformed"),
        ("/frame/groups", json!([]), "file-malformed"),
        ("/frame/commands", json!([{ "submit": [9999] }]), "file-malformed"),
        ("/frame/shaders/0/wgsl", json!("not WGSL"), "tape-unplayable"),
        ("/frame/groups/0/bindings", json!([]), "tape-unplayable"),
    ] {
        forge(&here.join("whole.tape"), &here.join("forged.tape"), pointer, value);
        session.line("tape replay forged.tape --out never.png").error(code);
    }
    assert!(!here.join("never.png").exists());
}

#[test]
fn a_capture_resumes_from_its_first_damaged_chunk_and_a_pending_one_is_always_settled() {
    let project = sessions::project();
    let (session, here) = (Session::start(project.path(), &["--size", "32x32"]), project.path());
    let begun = session.line("capture --out big.tape --size 1024x768 --chunks 2").value();
    assert!(begun["chunks"].as_u64() > Some(2) && begun["complete"] == false, "{begun}");
    assert!(
        session.line("tape summary big.tape").error("file-not-found")["hint"].as_str().unwrap().contains("--resume")
    );
    let part = fs::read(here.join("big.tape.part")).unwrap();
    write(here, "big.tape.part", &part[..part.len() - 5]);
    assert_eq!(session.line("capture --out big.tape --resume --chunks 0").value()["received"], 1);
    session.line("step 30 --hold KeyD").value();
    session.line("shot").value();
    assert_eq!(session.line("capture --out big.tape --resume").value()["complete"], true);
    assert_eq!(session.line("tape replay big.tape").value()["difference"]["pixels"], 0);

    let begin = || session.line("capture --out left.tape --chunks 0").value();
    let is_lost = || {
        session.line("capture --out left.tape --resume").error("capture-lost");
        assert!(!here.join("left.tape.part").exists() && !here.join("left.tape").exists());
    };
    begin();
    let part = fs::read(here.join("left.tape.part")).unwrap();
    assert_eq!(session.line("capture --out left.tape --cancel").value()["cancelled"], true);
    assert!(!here.join("left.tape.part").exists());
    write(here, "left.tape.part", part);
    is_lost();
    for ending in ["lose-device", "capture --chunks 0"] {
        begin();
        session.line(ending).value();
        is_lost();
    }

    // A connection's capture goes with it. It can read tapes too.
    let mut socket = rpc::open(&session);
    let summary = rpc::send(&mut socket, rpc::request("tape.summary", json!({ "tape": here.join("big.tape") })));
    assert_eq!(summary["result"]["size"], json!([1024, 768]));
    let begun = rpc::send(&mut socket, rpc::request("capture", json!({ "out": here.join("left.tape"), "chunks": 0 })));
    assert_eq!(begun["result"]["complete"], false);
    socket.close(None).unwrap();
    while socket.read().is_ok() {}
    is_lost();
}

#[test]
fn the_render_graph_is_listed_in_order_and_drawn() {
    let project = sessions::project();
    let session = Session::start(project.path(), &["--size", "32x32"]);
    let place = |passes: &[Value], name: &str| passes.iter().position(|pass| pass["name"] == name);
    let passes = session.items("graph --out graph.png");
    let [cull, opaque, tonemap] = ["cull", "opaque", "tonemap"].map(|name| place(&passes, name).unwrap());
    assert!(cull < opaque && opaque < tonemap);
    let has = |pass: usize, key: &str, name: &str| passes[pass][key].as_array().unwrap().contains(&json!(name));
    assert!(has(cull, "writes", "records") && has(opaque, "reads", "records"));
    assert!(has(opaque, "writes", "radiance") && has(tonemap, "reads", "radiance") && has(tonemap, "writes", "screen"));

    session.line("set camera Fxaa {}").value();
    let more = session.items("graph --out more.png");
    assert!(place(&passes, "fxaa").is_none() && place(&more, "fxaa").is_some());
    assert!(picture(&session, "more.png").size[1] > picture(&session, "graph.png").size[1]);
}
