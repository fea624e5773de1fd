use oriel_app::App;
use oriel_core::{Code, json, math::Vec3};
use oriel_ecs::{Component, Entity, Startup, World};
use oriel_scene::*;

use crate::{
    codes,
    shelf::{Shelf, entity, handle},
};

#[derive(Component, Default)]
struct Chase {
    target: Option<Entity>,
}

fn shelf() -> Shelf {
    Shelf::new([
        (
            "main",
            vec![
                entity("a", None, Some("pair"), json!({ "Transform": { "position": [5, 0, 0] } })),
                entity("b", None, Some("pair"), json!({})),
            ],
        ),
        (
            "pair",
            vec![
                entity("cat", None, None, json!({ "Chase": { "target": 1 } })),
                entity("mouse", Some(0), None, json!({})),
            ],
        ),
        ("stone", vec![entity("stone", None, None, json!({}))]),
        (
            "broken",
            vec![entity("fine", None, Some("pair"), json!({})), entity("bad", None, None, json!({ "Chsae": {} }))],
        ),
        ("loop", vec![entity("again", None, Some("loop"), json!({}))]),
    ])
}

fn app(shelf: &Shelf, scene: Option<&str>) -> App {
    let mut settings = shelf.settings();
    settings.scene = scene.map(String::from);
    App::with_settings(settings, |scope| scope.component::<Chase>()).unwrap()
}

#[test]
fn the_first_scene_is_there_for_startup_and_references_stay_within_an_instance() {
    let mut app = app(&shelf(), Some("main"));
    let check = |world: &mut World| {
        assert_eq!(world.get::<GlobalTransform>(world.find("a/cat/mouse")?)?.position(), Vec3::X * 5.0);
        for top in ["a", "b"] {
            let chase = world.get::<Chase>(world.find(&format!("{top}/cat"))?)?;
            assert_eq!(chase.target, Some(world.find(&format!("{top}/cat/mouse"))?));
        }
        world.spawn(Name::new("checked")).map(drop)
    };
    app.add_plugin(App::MAIN, move |scope| scope.system(Startup, check)).unwrap();
    app.start().unwrap();
    app.step_frame().unwrap();
    assert_eq!(app.world().unwrap().entity_count(), 7);
}

#[test]
fn a_save_loaded_before_the_start_takes_the_place_of_the_first_scene() {
    let (mut played, mut fresh) = (app(&shelf(), Some("main")), app(&shelf(), Some("main")));
    played.step_frame().unwrap();
    fresh.world_mut().unwrap().load(&played.world().unwrap().save().unwrap()).unwrap();
    played.step_frame().unwrap();
    fresh.step_frame().unwrap();
    assert_eq!(fresh.hash(), played.hash());
    let world = fresh.world().unwrap();
    assert_eq!(world.get::<GlobalTransform>(world.find("a/cat/mouse").unwrap()).unwrap().position(), Vec3::X * 5.0);
}

#[test]
fn a_scene_that_fails_spawns_nothing_and_names_its_place() {
    let mut app = app(&shelf(), None);
    let holder = app.world_mut().unwrap().spawn(SceneInstance::new(handle("stone"))).unwrap();
    app.step_frame().unwrap();
    app.world_mut().unwrap().get_mut::<SceneInstance>(holder).unwrap().scene = handle("broken");
    (0..2).for_each(|_| app.step_frame().unwrap());

    let detail = &app.last_error().unwrap().detail;
    assert_eq!((&detail["file"], &detail["line"], &detail["nearest"]), (&json!("broken"), &json!(7), &json!("Chase")));
    assert_eq!(codes(&mut app), [Code::UnknownComponent]);
    assert_eq!(app.world().unwrap().entity_count(), 2, "the last good scene stays");

    app.world_mut().unwrap().get_mut::<SceneInstance>(holder).unwrap().scene = handle("pair");
    app.step_frame().unwrap();
    assert_eq!(app.world().unwrap().find("stone").unwrap_err().code, Code::EntityNotFound);
    assert_eq!(app.world().unwrap().entity_count(), 3);
}

#[test]
fn a_first_scene_that_is_damaged_or_endless_fails_the_start() {
    assert_eq!(app(&shelf(), Some("loop")).start().unwrap_err().code, Code::LimitExceeded);
    let shelf = shelf();
    shelf.files.borrow_mut().get_mut("pair").unwrap().pop();
    assert_eq!(app(&shelf, Some("main")).start().unwrap_err().code, Code::AssetCorrupt);
}

fn two_instances(shelf: &Shelf) -> App {
    let mut app = app(shelf, None);
    for scene in ["pair", "stone"] {
        app.world_mut().unwrap().spawn(SceneInstance::new(handle(scene))).unwrap();
    }
    app
}

#[test]
fn which_load_ends_first_does_not_change_entity_ids() {
    let hash = |late: &str| {
        let shelf = shelf();
        let mut app = two_instances(&shelf);
        shelf.held.borrow_mut().insert(late.into());
        app.step_frame().unwrap();
        assert!(app.world().unwrap().entity_count() < 5);
        shelf.held.borrow_mut().clear();
        app.step_frame().unwrap();
        assert_eq!(app.world().unwrap().entity_count(), 5);
        app.hash()
    };
    assert_eq!(hash("pair"), hash("stone"));
}

#[test]
fn a_replay_spawns_each_scene_on_the_frame_that_it_first_came() {
    let (first, second) = (shelf(), shelf());
    let mut app = two_instances(&first);
    first.held.borrow_mut().insert("stone".into());
    app.record();
    let mut hashes = Vec::new();
    for frame in 0..5 {
        if frame == 3 {
            first.held.borrow_mut().clear();
        }
        app.update(0.02).unwrap();
        hashes.push(app.hash());
    }

    let mut again = two_instances(&second);
    second.held.borrow_mut().insert("pair".into());
    again.replay(app.take_recording().unwrap()).unwrap();
    again.update(1.0).unwrap();
    assert_eq!(again.tick(), 0, "it waits for a load that is later than it was");
    second.held.borrow_mut().clear();
    for hash in hashes {
        again.update(1.0).unwrap();
        assert_eq!(again.hash(), hash);
    }
}
