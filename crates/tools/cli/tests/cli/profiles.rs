//! `oriel profile` and `oriel schedule`. What is slow here is so by a wide margin, and no time is held to a figure.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, Session, command, folder, oriel, write};

const GAME: &str = r#"import { FixedUpdate, type Scope, Startup, Transform } from 'oriel';
import { Leaf, sway } from './sway.kernel';
export default function game(scope: Scope): void {
  scope.system(Startup, 'plant', ({ commands }) => {
    for (let i = 0; i < 5000; i++) commands.spawn(Leaf());
  });
  scope.system(FixedUpdate, 'drift', { write: [Transform] }, (rows) => {
    for (const row of rows) row.mut(Transform).position.x += 0.001;
  });
  scope.system(FixedUpdate, 'ponder', ({ input }) => {
    let sum = 0;
    for (let i = 0; input.held('KeyP') && i < 300; i++) for (let j = 0; j < 2000; j++) sum += Math.sin(j);
    if (input.held('KeyX') || sum > 1e9) throw new Error('tripped');
  });
  scope.kernel(FixedUpdate, 'sway', { write: [Leaf] }, sway);
}"#;

const KERNEL: &str = r#"import { component, type Span } from 'oriel';
export const Leaf = component('Leaf', { height: 'f32' });
export function sway(span: Span<never, typeof Leaf>): void {
  const leaves = span.mut(Leaf);
  for (let i = 0; i < leaves.length; i++) leaves[i] += 1;
}"#;

const SMOKE: &str = "fn fragment(in: oriel::Fragment) -> vec4f {
    var swirl = in.uv;
    for (var turn = 0; turn < 20000; turn++) { swirl = sin(swirl.yx * 3.0 + in.uv); }
    return vec4f(swirl, 0.0, 0.5);
}";

fn project() -> TempDir {
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    let smoke = json!({ "mesh": "builtin:quad", "material": "smoke.material.json" });
    let scene = json!({ "format": 1, "entities": {
        "camera": { "Transform": { "position": [0, 0, 3] }, "Camera": {} },
        "sun": { "DirectionalLight": {} },
        "box": { "MeshRenderer": { "mesh": "builtin:cube" } },
        "smoke": { "Transform": { "position": [0, 0, 2.5] }, "MeshRenderer": smoke, "Visibility": { "state": "hidden" } },
    } });
    let material = json!({ "passes": { "main": { "shader": "smoke.wgsl", "blend": "blend" } } });
    write(project.path(), "assets/main.scene.json", scene.to_string());
    write(project.path(), "assets/smoke.material.json", material.to_string());
    write(project.path(), "assets/smoke.wgsl", SMOKE);
    write(project.path(), "src/game.ts", GAME);
    write(project.path(), "src/sway.kernel.ts", KERNEL);
    project
}

fn read(session: &Session, file: &str) -> Value {
    serde_json::from_slice(&fs::read(session.0.join(file)).unwrap()).unwrap()
}

fn finds_what_is_slow(host: &[&str]) {
    let project = project();
    let session = Session::start(project.path(), &[host, &["--size", "48x48"]].concat());
    session.line("profile --frames 5 --out before.json").value();
    session.line("set smoke Visibility.state visible").value();
    session.line("shot").value();
    let slow = session.line("profile --frames 5 --hold KeyP --out after.json --trace trace.json").value();
    session.line("dev stop").value();
    assert_eq!(json!([slow["frames"], slow["stopped"], slow["tick"]]), json!([5, "frames", 10]));

    let top = |kind| session.line(&format!("profile summary after.json --kind {kind}")).value()["items"][0].take();
    let system = top("system");
    assert_eq!(json!([system["name"], system["within"], system["runs"]]), json!(["ponder", "FixedUpdate", 5]));
    assert!(["p50", "p95", "p99", "max"].map(|key| system[key].as_f64().unwrap()).is_sorted());
    let changes = session.items("profile compare before.json after.json");
    let verdict = |name: &str, kind: &str| {
        &changes.iter().find(|it| it["name"] == name && it["kind"] == kind).unwrap()["verdict"]
    };
    assert_eq!(verdict("ponder", "system"), "slower");
    assert!(session.items("profile compare after.json after.json").iter().all(|it| it["verdict"] == "same"));
    assert_eq!(top("pass")["name"], "blend", "{slow}");
    assert!(["new", "slower"].iter().any(|it| verdict("blend", "pass") == it));

    // One clock: the renderer takes a frame up after the engine began to publish it, and the GPU ends it after that.
    let frames = read(&session, "after.json")["frames"].take();
    let first = frames[0]["receipt"]["frame"].as_u64().unwrap();
    for (number, frame) in (first..).zip(frames.as_array().unwrap()) {
        let start = |name: &str| {
            frame["events"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["start"].as_f64()
        };
        // Each worker's reading is rounded by itself.
        let published = start("publish").map(|ms| ms - 4.0 * slow["resolution"].as_f64().unwrap());
        assert!(
            [published, start("apply"), start("encode"), frame["receipt"]["completed"].as_f64()].is_sorted(),
            "{frame}"
        );
        assert_eq!(frame["receipt"]["frame"], number);
    }
    let events = session.items("profile frames after.json --frame 2");
    assert!(events.iter().any(|it| it["name"] == "blend" && it["thread"] == "gpu" && it["start"].is_null()));
    // A driver that waits for the slow pass must not make the renderer look slow.
    assert!(events.iter().any(|it| it["name"] == "driver" && it["thread"] == "render" && it["kind"] == "wait"));

    let trace = read(&session, "trace.json")["traceEvents"].take();
    let named = |name: &'static str| trace.as_array().unwrap().iter().filter(move |event| event["name"] == name);
    let track = |name| {
        &named("thread_name").find(|it| it["tid"] == named(name).next().unwrap()["tid"]).unwrap()["args"]["name"]
    };
    assert_eq!(
        json!(["ponder", "encode", "blend"].map(track)),
        json!(["engine", "render", "gpu (lengths measured, starts not)"])
    );
    let longest = named("ponder").map(|event| event["dur"].as_f64().unwrap()).fold(0.0, f64::max);
    assert!((longest / 1000.0 - system["max"].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn a_slow_system_and_a_slow_pass_are_found_from_profiles_alone() {
    finds_what_is_slow(&[]);
}

#[test]
fn they_are_found_in_chromium_too_with_its_workers_on_one_clock() {
    finds_what_is_slow(&["--web"]);
}

/// A page that draws by itself, with an adapter that has no optional features.
const PLAIN: &str = r#"<canvas></canvas><script type="module">
import { createApp } from './oriel.js';
Object.defineProperty(GPUAdapter.prototype, 'features', { value: new Set() });
createApp(document.querySelector('canvas'));
</script>"#;

#[test]
fn a_browsers_lanes_are_in_the_profile_and_an_adapter_without_timestamps_gives_no_times() {
    let project = project();
    write(project.path(), "page/index.html", PLAIN);
    let session =
        Session::start(project.path(), &["--web", "--size", "32x32", "--workers", "kernels=true,render=false"]);
    let lanes = session.line("profile --frames 3 --kind lane --out plain.json").value();
    assert_eq!(lanes["items"][0]["name"], "sway");
    assert_eq!(json!([lanes["gpu"], lanes["missing"]]), json!([null, ["the GPU: its adapter has no timestamps"]]));
    assert!(lanes["render"]["max"].is_f64() && session.items("profile summary plain.json --kind pass").is_empty());
}

#[test]
fn a_profile_is_bounded_changes_no_hash_and_says_what_it_could_not_measure() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let whole = session.line("profile --frames 8 --out whole.json").value();
    assert_eq!(whole["hash"], session.line("run --no-gpu --ticks 8").value()["hash"]);
    assert!(
        whole["gpu"].is_null() && whole["render"].is_null() && whole["missing"][0].as_str().unwrap().contains("GPU")
    );
    assert!(session.items("profile summary whole.json --kind pass").is_empty());
    assert!(session.items("profile frames whole.json").iter().all(|it| it["gpu"].is_null() && it["engine"].is_f64()));

    let most = whole["events"].as_u64().unwrap() / 2;
    let cut = session.line(&format!("profile --frames 1000 --events {most}")).value();
    assert!(
        cut["stopped"] == "events" && cut["events"].as_u64() <= Some(most) && cut["tick"].as_u64() < Some(16),
        "{cut}"
    );
    session.line("profile --events 2").error("limit-exceeded");

    session.line("resume").value();
    assert_eq!(session.line("profile --frames 3 --kind wait").value()["items"].as_array().unwrap().len(), 2);
    assert_eq!(session.line("pause").value()["errors"], json!([]));
    let failed = session.line("profile --hold KeyX").value();
    assert!(failed["stopped"] == "error" && failed["errors"].to_string().contains("tripped"), "{failed}");

    let text = command(project.path()).args(["profile", "summary", "whole.json"]).output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    let row = |start: &[&str]| text.lines().any(|line| line.split_whitespace().take(3).eq(start.iter().copied()));
    assert!(row(&["kind", "name", "within"]) && row(&["system", "sway", "FixedUpdate"]), "{text}");
}

#[test]
fn the_schedule_is_listed_in_order_and_drawn() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let systems = session.items("schedule --out schedule.png");
    let own = systems.iter().filter(|it| ["plant", "drift", "ponder", "sway"].iter().any(|name| it["name"] == *name));
    let own: Value = own.map(|it| json!([it["schedule"], it["name"], it["writes"]])).collect();
    let fixed = |name, writes: &[&str]| json!(["FixedUpdate", name, writes]);
    assert_eq!(
        own,
        json!([
            ["Startup", "plant", []],
            fixed("drift", &["Transform"]),
            fixed("ponder", &[]),
            fixed("sway", &["Leaf"])
        ])
    );
    assert!(Picture::read(&project.path().join("schedule.png")).size[1] as usize > 14 * systems.len());
}

/// Twenty frames, in which `outer` takes 1 ms beside a system of 1 to 20 ms, and a pass takes 2 ms in every other one.
fn known() -> Value {
    let frame = |number: u32| {
        let (start, ms) = (f64::from(number) * 100.0, f64::from(number + 1));
        let passes = number.is_multiple_of(2).then(|| json!([["sky", 0.5], ["sky", 1.5]]));
        json!({
            "tick": number, "start": start, "end": start + 50.0,
            "events": [
                { "thread": 0, "kind": "phase", "name": "outer", "start": start, "end": start + ms + 1.0 },
                { "thread": 0, "kind": "system", "name": "inner", "within": "Update", "start": start, "end": start + ms },
            ],
            "receipt": { "frame": number + 1, "submitted": start, "completed": start + 9.0, "draws": 1, "uploadedBytes": 0, "passes": passes },
        })
    };
    json!({
        "format": 1, "engine": "0.1.0", "host": "web", "adapter": null, "resolution": 0.1, "stopped": "frames", "missing": [],
        "threads": ["engine", "render"], "frames": (0..20).map(frame).collect::<Value>(),
    })
}

#[test]
fn figures_leave_out_what_is_nested_and_what_was_not_timed_and_a_broken_profile_is_refused() {
    let here = folder();
    let run = |line: &str| oriel(here.path(), &line.split(' ').collect::<Vec<_>>());
    write(here.path(), "known.json", format!("\u{feff}{:#}", known()).replace('\n', "\r\n"));
    let summary = run("profile summary known.json").value();
    let figures = |it: &Value| json!(["name", "runs", "mean", "p50", "p95", "max"].map(|key| &it[key]));
    assert_eq!(
        summary["items"].as_array().unwrap().iter().map(figures).collect::<Value>(),
        json!([
            ["inner", 20, 10.5, 10.0, 19.0, 20.0],
            ["sky", 20, 2.0, 2.0, 2.0, 2.0],
            ["outer", 20, 1.0, 1.0, 1.0, 1.0]
        ])
    );
    assert_eq!(json!([summary["engine"]["mean"], summary["gpu"]["mean"], summary["events"]]), json!([11.5, 2.0, 60]));

    let mut blind = known();
    blind["frames"].as_array_mut().unwrap().iter_mut().for_each(|frame| frame["receipt"]["passes"] = Value::Null);
    blind["host"] = "window".into();
    write(here.path(), "blind.json", blind.to_string());
    let compared = run("profile compare known.json blind.json").value();
    let sky = compared["items"].as_array().unwrap().iter().find(|it| it["name"] == "sky").unwrap();
    assert_eq!(json!([sky["verdict"], sky["change"], compared["gpu"]["verdict"]]), json!(["unknown", null, "unknown"]));
    assert_eq!(compared["unlike"], json!([r#"host: "web", then "window""#]));

    for (pointer, value, code) in [
        ("/format", json!(2), "format-too-new"),
        ("/frames", json!([]), "file-malformed"),
        ("/frames/3/start", json!(0), "file-malformed"),
        ("/frames/3/events/1/end", json!(349), "file-malformed"),
        ("/frames/3/events/1/end", json!(0), "file-malformed"),
        ("/frames/3/events/1/thread", json!(2), "file-malformed"),
        ("/frames/3/receipt/frame", json!(1), "file-malformed"),
        ("/frames/2/receipt/passes/0/1", json!(-1), "file-malformed"),
    ] {
        let mut broken = known();
        *broken.pointer_mut(pointer).unwrap() = value;
        write(here.path(), "broken.json", broken.to_string());
        run("profile check broken.json").error(code);
    }
    write(here.path(), "broken.json", &known().to_string()[..900]);
    run("profile trace broken.json --out trace.json").error("file-malformed");
    assert_eq!(run("profile check known.json").value()["frames"], 20);
}
