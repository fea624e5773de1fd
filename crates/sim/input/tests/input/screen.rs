use oriel_core::{
    Code, json,
    math::{Vec2, vec2},
};
use oriel_input::{InputDevice, InputEvent, Key, TouchButton, TouchStick};

use crate::Game;

/// In a picture of 1000 by 500, it is at (200, 400) and has a radius of 50.
fn stick() -> TouchStick {
    TouchStick::default().with_center(vec2(0.2, 0.8)).with_radius(0.1)
}

#[test]
fn a_stick_and_a_button_keep_their_fingers_from_the_game() {
    let mut game = Game::new();
    let stick = game.world.spawn(stick()).unwrap();
    game.world.spawn(TouchButton::default().with_action("jump").with_center(vec2(0.9, 0.8))).unwrap();
    assert_eq!(game.play(json!({ "touch": [225, 400] })).vector("move"), vec2(0.5, 0.0));
    assert!(game.play(json!({ "touch": [900, 400], "finger": 1 })).pressed("jump"));
    let input = game.play(json!({ "touch": [200, 0] }));
    assert_eq!((input.vector("move"), input.touches().count(), input.held(Key::MouseLeft)), (Vec2::Y, 0, false));
    assert_eq!(input.device(), InputDevice::Touch);
    assert_eq!(game.world.get::<TouchStick>(stick).unwrap().value, Vec2::Y);

    assert_eq!(game.play(json!({ "lift": 0 })).vector("move"), Vec2::ZERO);
    assert!(game.input().held("jump") && game.update(0.02, &[InputEvent::Blur]).released("jump"));
}

#[test]
fn a_finger_that_slides_onto_a_stick_stays_the_game_s() {
    let mut game = Game::new();
    game.world.spawn(stick()).unwrap();
    game.play(json!({ "touch": [500, 100] }));
    let input = game.play(json!({ "touch": [220, 400] }));
    assert_eq!((input.vector("move"), input.pointer()), (Vec2::ZERO, vec2(220.0, 400.0)));
}

#[test]
fn a_stick_that_is_despawned_under_a_finger_comes_to_rest() {
    let mut game = Game::new();
    let stick = game.world.spawn(stick().with_axis("look")).unwrap();
    assert_eq!(game.play(json!({ "touch": [150, 400] })).vector("look"), Vec2::NEG_X);
    game.world.despawn(stick).unwrap();
    assert_eq!(game.update(0.02, &[]).vector("look"), Vec2::ZERO);
}

#[test]
fn a_control_for_an_unknown_action_is_reported() {
    let mut game = Game::new();
    game.world.spawn(TouchButton::default().with_action("jupm").with_center(Vec2::ZERO)).unwrap();
    let errors = game.play(json!({ "touch": [0, 0] })).take_errors();
    assert_eq!(errors.iter().map(|error| error.code.clone()).collect::<Vec<_>>(), [Code::UnknownAction]);
}

#[test]
fn a_stick_for_an_unknown_axis_is_reported_once_before_it_is_touched() {
    let mut game = Game::new();
    game.world.spawn(stick()).unwrap();
    game.world.spawn(stick().with_axis("lok")).unwrap();
    let errors = game.update(0.02, &[]).take_errors();
    let [error] = &errors[..] else { panic!("{errors:?}") };
    assert_eq!((&error.code, &error.detail["nearest"]), (&Code::UnknownAction, &json!("look")));
    assert_eq!(game.update(0.02, &[]).take_errors(), []);
}
