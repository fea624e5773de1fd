use oriel_core::{
    json,
    math::{Vec2, vec2},
};
use oriel_ecs::{First, IntoSystem, ResMut, Update};
use oriel_input::{Controls, Input, InputDevice, InputEvent, InputEvent::*, Key};

use crate::Game;

#[test]
fn text_is_seen_once_by_each_schedule_and_has_no_control_characters() {
    let mut game = Game::summing(|input, _| input.text().chars().count() as f32);
    assert_eq!(game.update(0.001, &[Text("é\n".into()), Text("中\u{8}".into())]).text(), "é中");
    assert_eq!(game.update(0.1, &[]).text(), "");
    assert_eq!(game.seen(), [2.0, 2.0]);
    assert_eq!(game.update(0.1, &[Text("中".repeat(30_000))]).text().len(), 65_535);
}

#[test]
fn the_first_finger_is_the_mouse_too_and_a_tap_within_a_frame_is_seen() {
    let mut game = Game::new();
    let input =
        game.update(0.02, &[Touch(7, vec2(10.0, 20.0)), Touch(8, Vec2::ONE), Lift(8), Touch(7, vec2(13.0, 24.0))]);
    let touches: Vec<_> = input.touches().map(|it| (it.finger, it.start, it.pressed, it.released)).collect();
    assert_eq!(touches, [(8, Vec2::ONE, true, true), (7, vec2(10.0, 20.0), true, false)]);
    assert_eq!((input.pointer(), input.motion()), (vec2(13.0, 24.0), vec2(3.0, 4.0)));
    assert!(input.held(Key::MouseLeft) && input.device() == InputDevice::Touch);

    let input = game.update(0.02, &[Blur]);
    assert!(input.released(Key::MouseLeft) && input.touches().all(|it| it.released && !it.pressed));
    assert_eq!(game.update(0.02, &[]).touches().count(), 0);
}

#[test]
fn a_trigger_that_trembles_is_pressed_once() {
    let mut game = Game::summing(|input, _| input.presses("fire") as f32);
    for pull in [0.3, 0.55, 0.45, 0.52, 0.48] {
        game.play(json!({ "triggers": [0, pull] }));
    }
    assert_eq!((game.seen(), game.input().held("fire")), ([1.0, 1.0], true));
    assert!(game.play(json!({ "triggers": [0, 0.2] })).released("fire"));
}

#[test]
fn a_pad_that_is_pulled_out_lets_go_of_all_that_was_its_own() {
    let mut game = Game::new();
    let input = game.play(json!({ "press": ["PadSouth", "KeyW"], "leftStick": [1, 0], "pad": true }));
    assert!(input.has_pad() && input.held("jump") && input.left_stick() == Vec2::X);
    let input = game.play(json!({ "pad": false }));
    assert!(!input.has_pad() && input.released("jump") && input.vector("move") == Vec2::Y);
}

#[test]
fn a_real_stick_has_a_dead_zone_and_still_reaches_one() {
    let steadied = |x| LeftStick(vec2(x, 0.0)).steadied().pair().unwrap().x;
    assert_eq!([0.14, -1.0].map(steadied), [0.0, -1.0]);
    assert!((0.0..0.02).contains(&steadied(0.16)) && steadied(0.16) > 0.0);
}

#[test]
fn what_is_intercepted_reaches_no_key_and_no_action_but_a_release_always_passes() {
    let mut game = Game::new();
    game.play(json!({ "press": "KeyW" }));
    let take_all = |mut input: ResMut<Input>| input.intercept(|_, _| true);
    game.world.add_system(Update, take_all.in_set(First).before("input")).unwrap();
    let input = game.play(json!({ "press": "Space", "release": "KeyW", "wheel": [0, 1] }));
    assert!(!input.pressed("jump") && input.released(Key::KeyW) && input.wheel() == Vec2::ZERO);
    assert!(!game.play(json!({ "release": "Space" })).released(Key::Space));
}

#[test]
fn a_snapshot_keeps_a_press_that_no_step_has_seen_and_the_hash_does_not() {
    let (mut game, mut idle) = (Game::summing(|input, _| input.presses("jump") as f32), Game::new());
    game.update(0.001, &[Press(Key::Space), Plug(3), LeftStick(Vec2::X)]);
    idle.update(0.001, &[]);
    assert_eq!(game.world.hash(), idle.world.hash());
    let snapshot = game.world.snapshot().unwrap();
    game.update(0.1, &[Unplug, Blur]);
    game.world.restore(&snapshot).unwrap();
    game.update(0.1, &[]);
    assert_eq!(game.seen()[1], 2.0);

    let events: Vec<InputEvent> = game.input().events_to(&[Controls::default()]).into_iter().map(|it| it.1).collect();
    let input = game.update(0.1, &events);
    assert!(!input.held("jump") && !input.has_pad() && input.left_stick() == Vec2::ZERO);
}
