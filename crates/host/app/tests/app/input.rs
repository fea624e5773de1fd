use oriel_app::App;
use oriel_core::math::vec2;
use oriel_ecs::{FixedUpdate, Res, ResMut, Resource, Update};
use oriel_input::{Input, InputEvent, Key};

use crate::empty_app;

#[derive(Resource, Default)]
struct Presses {
    update: u32,
    fixed: u32,
}

#[test]
fn one_update_and_one_fixed_step_see_each_press() {
    let mut app = App::new(|scope| {
        scope.resource(Presses::default())?;
        scope.system(Update, |input: Res<Input>, mut seen: ResMut<Presses>| {
            seen.update += u32::from(input.pressed(Key::Space));
        })?;
        scope.system(FixedUpdate, |input: Res<Input>, mut seen: ResMut<Presses>| {
            seen.fixed += u32::from(input.pressed(Key::Space));
        })
    })
    .unwrap();
    let seen = |app: &App| app.world().unwrap().resource::<Presses>().map(|it| (it.update, it.fixed)).unwrap();
    app.input(0, InputEvent::Press(Key::Space));
    app.input(0, InputEvent::Release(Key::Space));
    (0..2).for_each(|_| app.update(0.001).unwrap());
    assert_eq!(seen(&app), (1, 0));
    (0..2).for_each(|_| app.update(0.1).unwrap());
    assert_eq!(seen(&app), (1, 1));
}

#[test]
fn players_are_apart_and_blur_releases_only_its_own() {
    let mut app = empty_app();
    app.input(0, InputEvent::Press(Key::KeyA));
    app.input(2, InputEvent::Press(Key::MouseForward));
    app.input(2, InputEvent::Pointer(vec2(3.0, 4.0)));
    app.step_frame().unwrap();
    app.input(0, InputEvent::Blur);
    assert!(app.world().unwrap().resource::<Input>().unwrap().held(Key::KeyA), "it is frozen until the next update");
    app.step_frame().unwrap();

    let input = app.world().unwrap().resource::<Input>().unwrap();
    assert!(!input.held(Key::KeyA) && input.released(Key::KeyA) && !input.held(Key::MouseForward));
    assert!(input.player(2).held(Key::MouseForward) && !input.player(9).held(Key::MouseForward));
    assert_eq!((input.player(2).pointer(), input.viewport().x), (vec2(3.0, 4.0), 1280));
}
