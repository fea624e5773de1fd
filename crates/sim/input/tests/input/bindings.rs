use oriel_core::{
    Code, json,
    math::{Vec2, vec2},
};
use oriel_input::{
    Bindings,
    InputEvent::{Motion, Press, Release},
    Key, ScriptedInput,
};

use crate::{Game, bindings};

#[test]
fn each_press_of_an_action_is_seen_once_at_any_frame_rate() {
    for seconds in [0.001, 0.007, 1.0 / 60.0, 0.1] {
        let mut game = Game::summing(|input, _| input.presses("jump") as f32);
        for _ in 0..25 {
            game.update(seconds, &[Press(Key::Space), Release(Key::Space), Press(Key::PadSouth)]);
            game.update(seconds, &[Release(Key::PadSouth)]);
        }
        game.update(0.1, &[]);
        assert_eq!(game.seen(), [50.0, 50.0], "at {seconds} s a frame");
    }
}

#[test]
fn an_action_is_down_while_any_of_its_keys_is() {
    let mut game = Game::new();
    let mut jump = |item| {
        let input = game.play(item);
        (input.pressed("jump"), input.held("jump"), input.released("jump"))
    };
    assert_eq!(jump(json!({ "press": "Space" })), (true, true, false));
    assert_eq!(jump(json!({ "press": "jump" })), (false, true, false));
    assert_eq!(jump(json!({ "release": "Space" })), (false, true, false));
    assert_eq!(jump(json!({ "release": "jump" })), (false, false, true));
}

#[test]
fn neither_a_diagonal_nor_a_second_device_makes_an_axis_longer_than_one() {
    let mut game = Game::new();
    assert_eq!(game.play(json!({ "leftStick": [0, -0.5] })).vector("move"), vec2(0.0, -0.5));
    assert_eq!(game.play(json!({ "press": "KeyE" })).value("zoom"), 0.5);
    let both = game.play(json!({ "press": ["KeyW", "KeyD"], "leftStick": [0.6, 0.6] })).vector("move");
    assert!(both.abs_diff_eq(Vec2::ONE.normalize(), 1e-6), "{both}");
    assert_eq!(game.play(json!({ "axes": { "look": [0.25, 2] } })).vector("look"), vec2(0.25, 2.0));
}

#[test]
fn the_mouse_turns_an_axis_equally_far_at_any_frame_rate() {
    for seconds in [0.003, 0.1] {
        let mut game = Game::summing(|input, delta| input.vector("look").y * delta);
        (0..10).for_each(|_| _ = game.update(seconds, &[Motion(vec2(0.0, 8.0))]));
        game.update(0.1, &[]);
        assert!(game.seen().iter().all(|sum| (sum - 20.0).abs() < 1e-3), "{:?}", game.seen());
    }
}

#[test]
fn an_unknown_action_is_up_and_is_reported_once() {
    let mut game = Game::new();
    let input = game.play(json!({ "press": "Space" }));
    assert!(!input.held("jmup") && !input.pressed("jmup") && input.vector("mvoe") == Vec2::ZERO);
    let errors = input.take_errors();
    let meant: Vec<_> = errors.iter().map(|error| (error.code.clone(), error.detail["nearest"].clone())).collect();
    assert_eq!(meant, [(Code::UnknownAction, json!("jump")), (Code::UnknownAction, json!("move"))]);
    assert!(!input.held("jmup") && input.take_errors().is_empty());
}

#[test]
fn bad_bindings_say_what_is_wrong() {
    let error = |tables| Bindings::from_json(&tables).unwrap_err();
    assert_eq!(error(json!({ "actions": { "jump": ["space"] } })).detail["nearest"], "Space");
    assert_eq!(error(json!({ "axes": { "move": "LeftStik" } })).detail["nearest"], "LeftStick");
    assert_eq!(error(json!({ "actions": { "jump": vec!["Space"; 33] } })).code, Code::LimitExceeded);
    let sources = [json!(["KeyA", "KeyD"]), json!([["KeyA"]]), json!({ "from": "Wheel" }), json!(3)];
    let tables = [json!({ "actions": { "Jump": [] } }), json!({ "action": {} }), json!({ "axes": 1 })];
    for tables in sources.map(|source| json!({ "axes": { "move": source } })).into_iter().chain(tables) {
        assert_eq!(error(tables).code, Code::InvalidValue);
    }
}

#[test]
fn an_input_file_says_what_is_wrong_with_an_item() {
    let read = |item| ScriptedInput::from_json(&item, &bindings());
    let events = read(json!({ "press": ["KeyW", "Space"], "tick": 3.0, "player": 1 })).unwrap();
    assert_eq!(events[1], ScriptedInput { tick: 3, player: 1, event: Press(Key::Space) });

    let error = |item| read(item).unwrap_err();
    assert_eq!(error(json!({ "tick": 0, "press": "w" })).detail["nearest"], "KeyW");
    assert_eq!(error(json!({ "tick": 0, "press": "jumps" })).detail["nearest"], "jump");
    assert_eq!(error(json!({ "tick": 0, "axes": { "mov": 1 } })).detail["nearest"], "move");
    assert_eq!(error(json!({ "tick": 0, "pres": "KeyW" })).detail["nearest"], "press");
    let far = json!({ "tick": 0, "leftStick": [2, 0] });
    for item in
        [json!({ "press": "KeyW" }), json!({ "tick": -1, "press": "KeyW" }), json!({ "tick": 0 }), json!(4), far]
    {
        assert_eq!(error(item).code, Code::InvalidValue);
    }
}
