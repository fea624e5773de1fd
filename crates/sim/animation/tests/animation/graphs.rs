use oriel_animation::{AnimationEventKind::*, Animator};
use oriel_assets::{
    AnimationGraph,
    written::{Node, graph},
};
use oriel_core::{Guid, Place, Result, Value, json};

use crate::*;

fn read(written: Value) -> Result<AnimationGraph> {
    graph::read(&Node::from_value("", written, &Place::default()), &mut |name, _, _| Ok(Guid::NONE.derive(name)))
}

/// The clip `xN` holds every joint at N along X. `short` and `long` take the hip from 0 to 1, in 1 and 3 seconds.
fn animated(written: Value) -> Bench {
    let mut bench = Bench::new();
    for x in [0.0, 10.0, 20.0, 40.0] {
        bench.clip(&format!("x{x}"), (0..4).map(|joint| slide(joint, x, x, 1.0)));
    }
    bench.clip("short", [slide(0, 0.0, 1.0, 1.0)]);
    bench.clip("long", [slide(0, 0.0, 1.0, 3.0)]);
    let graph = bench.assets().add("graph", &read(written).unwrap()).unwrap();
    bench.give(Animator::new(graph));
    bench
}

fn hip_at(bench: &mut Bench, parameters: &[(&str, f32)]) -> f32 {
    parameters.iter().for_each(|&(name, value)| bench.own::<Animator>().set(name, value));
    bench.step(1);
    bench.local("hip").position.x
}

#[test]
fn a_blend_along_one_parameter_mixes_the_two_neighbours() {
    let clips = json!([{ "clip": "x40", "at": 6 }, { "clip": "x0", "at": 0 }, { "clip": "x10", "at": 2 }]);
    let mut bench =
        animated(json!({ "parameters": { "v": 0 }, "states": { "move": { "blend": "v", "clips": clips } } }));
    for (v, x) in [(-5.0, 0.0), (0.5, 2.5), (2.0, 10.0), (3.0, 17.5), (99.0, 40.0)] {
        near(hip_at(&mut bench, &[("v", v)]), x);
    }
}

#[test]
fn a_blend_over_two_parameters_meets_each_clip_at_its_place() {
    let corners = [("x0", [0, 0]), ("x10", [1, 0]), ("x20", [0, 1]), ("x40", [1, 1])];
    let clips = corners.map(|(clip, at)| json!({ "clip": clip, "at": at }));
    let states = json!({ "move": { "blend": ["x", "y"], "clips": clips } });
    let mut bench = animated(json!({ "parameters": { "x": 0, "y": 0 }, "states": states }));
    for (x, y, expected) in [(1.0, 0.0, 10.0), (0.0, 1.0, 20.0), (0.5, 0.5, 17.5), (0.5, 1.0, 30.0), (7.0, 7.0, 40.0)] {
        near(hip_at(&mut bench, &[("x", x), ("y", y)]), expected);
    }
}

#[test]
fn blended_clips_of_different_lengths_stay_in_step() {
    let clips = json!([{ "clip": "short", "at": 0 }, { "clip": "long", "at": 1 }]);
    let state = json!({ "blend": "v", "clips": clips, "events": [{ "name": "step", "at": 0.4 }] });
    let mut bench = animated(json!({ "parameters": { "v": 0.5 }, "states": { "move": state } }));
    bench.step(30);
    near(bench.local("hip").position.x, 0.5);
    assert_eq!(bench.heard(Marker), ["step", "step"]);
}

#[test]
fn transitions_follow_tests_triggers_and_ends() {
    let mut bench = animated(json!({
        "parameters": { "speed": 0, "grounded": true, "hit": "trigger" },
        "start": "idle",
        "states": { "idle": { "clip": "x0" }, "run": { "clip": "x10" }, "hurt": { "clip": "x40", "loop": false } },
        "transitions": [
            { "to": "hurt", "when": "hit", "fade": 0 },
            { "from": "hurt", "to": "idle", "fade": 0 },
            { "from": "idle", "to": "run", "when": ["speed >= 2", "grounded"], "fade": 0.4 },
        ],
    }));
    near(hip_at(&mut bench, &[("speed", 1.0)]), 0.0);
    near(hip_at(&mut bench, &[("speed", 2.0), ("grounded", 0.0)]), 0.0);
    near(hip_at(&mut bench, &[("grounded", 1.0)]), 2.5);
    bench.own::<Animator>().trigger("hit");
    near(hip_at(&mut bench, &[("speed", 0.0)]), 40.0);
    bench.step(9);
    assert_eq!((bench.heard(Finished), bench.own::<Animator>().state()), (vec!["hurt".into()], "hurt"));
    bench.step(5);
    bench.own::<Animator>().play("run");
    near(hip_at(&mut bench, &[]), 5.0);
    assert_eq!(bench.heard(Entered), ["idle", "run", "hurt", "idle", "run"]);
}

#[test]
fn a_layer_moves_only_its_mask_by_its_weight() {
    let states = json!({ "off": {}, "wave": { "clip": "x40" } });
    let layer = json!({ "mask": ["knee", "!ankle/toe"], "weight": "w", "states": states, "start": "off" });
    let mut bench =
        animated(json!({ "parameters": { "w": 0.5 }, "states": { "idle": { "clip": "x10" } }, "layers": [layer] }));
    let all = |bench: &Bench| JOINTS.map(|name| bench.local(name).position.x);
    bench.step(1);
    assert_eq!(all(&bench), [10.0; 4]);
    bench.own::<Animator>().play("wave");
    bench.step(3);
    assert_eq!(all(&bench), [10.0, 25.0, 25.0, 10.0]);
    assert_eq!(bench.own::<Animator>().states(), ["idle", "wave"]);
}

#[test]
fn a_wrong_name_is_reported_once_and_the_graph_plays_on() {
    let mut bench = animated(json!({ "parameters": { "speed": 0 }, "states": { "idle": { "clip": "short" } } }));
    bench.own::<Animator>().play("idel");
    assert_eq!(bench.fails(Code::UnknownAnimationName, "hero").detail["nearest"], "idle");
    bench.own::<Animator>().set("speed", f32::NAN);
    bench.fails(Code::InvalidComponent, "hero");
    bench.own::<Animator>().set("sped", 1);
    bench.fails(Code::UnknownAnimationName, "hero");
    near(bench.local("hip").position.x, 0.9);

    let layers = json!([{ "mask": "tail", "states": { "wag": {} } }]);
    animated(json!({ "states": { "idle": { "clip": "x0" } }, "layers": layers })).fails(Code::JointMissing, "hero");
}

#[test]
fn a_graph_that_makes_no_sense_is_refused_by_its_field() {
    let one = json!({ "a": {} });
    let twice = json!([{ "clip": "x", "at": 1 }, { "clip": "y", "at": 1 }]);
    let cases = [
        ("states", json!({ "states": {} })),
        ("start", json!({ "states": one, "start": "b" })),
        ("to", json!({ "states": one, "transitions": [{ "to": "b" }] })),
        ("when", json!({ "states": one, "transitions": [{ "to": "a", "when": "fast" }] })),
        ("when", json!({ "parameters": { "v": 0 }, "states": one, "transitions": [{ "to": "a", "when": "v > x" }] })),
        ("fade", json!({ "states": one, "transitions": [{ "to": "a", "fade": -1 }] })),
        ("at", json!({ "parameters": { "v": 0 }, "states": { "a": { "blend": "v", "clips": twice } } })),
        ("a", json!({ "states": one, "layers": [{ "states": one }] })),
    ];
    for (field, written) in cases {
        let error = read(written).unwrap_err();
        assert_eq!((&error.code, error.detail["field"].as_str()), (&Code::InvalidValue, Some(field)), "{error}");
    }
}
