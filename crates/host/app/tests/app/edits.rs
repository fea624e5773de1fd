//! Overrides on an instance, and what an edited scene does to the instances that are there.

use oriel_app::App;
use oriel_assets::{BuiltinMesh, SceneEntity};
use oriel_core::{Code, Value, json, math::Vec3};
use oriel_ecs::{Component, Entity};
use oriel_scene::*;

use crate::{
    codes, refresh,
    shelf::{Shelf, entity, handle},
};

#[derive(Component, Default)]
struct Guard {
    speed: f32,
    health: u32,
    target: Option<Entity>,
}

fn start(shelf: &Shelf) -> App {
    let mut app = App::with_settings(shelf.settings().with_scene("main"), |scope| scope.component::<Guard>()).unwrap();
    app.step_frame().unwrap();
    app
}

fn find(app: &App, name: &str) -> Entity {
    app.world().unwrap().find(name).unwrap()
}

fn guard<'a>(app: &'a mut App, name: &str) -> &'a mut Guard {
    let entity = find(app, name);
    app.world_mut().unwrap().get_mut(entity).unwrap()
}

fn paths(app: &App) -> Vec<String> {
    let world = app.world().unwrap();
    let mut paths: Vec<_> = world.entities().map(|entity| world.path(entity)).collect();
    paths.sort();
    paths
}

fn top(name: &str, components: Value) -> SceneEntity {
    entity(name, None, None, components)
}

fn overriding(name: &str, scene: &str, path: &str, components: Value) -> SceneEntity {
    let mut holder = entity(name, None, Some(scene), json!({}));
    holder.overrides = top("", components).components.into_iter().map(|it| (path.into(), it)).collect();
    holder
}

#[test]
fn an_edit_writes_what_differs_and_keeps_the_rest_of_the_game() {
    let wall =
        |x: f32| top("wall", json!({ "Mobility": { "kind": "static" }, "Transform": { "position": [x, 0, 0] } }));
    let coin = || top("coin", json!({}));
    let shelf = Shelf::new([(
        "main",
        vec![
            top("ann", json!({ "Guard": { "speed": 1, "health": 9, "target": 1 }, "PointLight": {} })),
            top("hut", json!({})),
            entity("bob", Some(1), None, json!({ "Guard": { "speed": 4 } })),
            wall(0.0),
            coin(),
        ],
    )]);
    let mut app = start(&shelf);
    let [ann, bob, taken] = ["ann", "bob", "coin"].map(|name| find(&app, name));
    guard(&mut app, "ann").health = 3;
    app.world_mut().unwrap().despawn(taken).unwrap();

    let edited = vec![
        top("tower", json!({ "Camera": {} })),
        top("ann", json!({ "Guard": { "speed": 2, "health": 9, "target": 0 } })),
        entity("bob", Some(0), None, json!({ "Guard": {} })),
        wall(5.0),
        coin(),
    ];
    shelf.put_scene("main", edited);
    refresh(&mut app);
    assert_eq!(paths(&app), ["ann", "tower", "tower/bob", "wall"]);
    assert_eq!([find(&app, "ann"), find(&app, "bob")], [ann, bob]);
    let (tower, Guard { speed, health, target }) = (find(&app, "tower"), guard(&mut app, "ann"));
    assert_eq!((*speed, *health, *target), (2.0, 3, Some(tower)));
    assert_eq!(guard(&mut app, "bob").speed, 0.0, "a field that was deleted has its default again");
    let world = app.world().unwrap();
    assert!(world.has::<Camera>(tower) && !world.has::<PointLight>(ann));
    assert_eq!(world.get::<GlobalTransform>(find(&app, "wall")).unwrap().position(), Vec3::X * 5.0);
    assert_eq!(codes(&mut app), []);
}

#[test]
fn an_edit_that_does_not_fit_or_load_changes_nothing_and_the_next_one_does() {
    let version =
        |speed: Value, extra: &str| vec![top(extra, json!({})), top("ann", json!({ "Guard": { "speed": speed } }))];
    let shelf = Shelf::new([("main", version(json!(1), "one"))]);
    let mut app = start(&shelf);
    shelf.put_scene("main", version(json!("fast"), "two"));
    refresh(&mut app);
    shelf.put_scene("main", version(json!(2), "two"));
    shelf.files.borrow_mut().get_mut("main").unwrap().pop();
    refresh(&mut app);
    assert_eq!(codes(&mut app), [Code::InvalidValue, Code::AssetCorrupt]);
    assert_eq!(paths(&app), ["ann", "one"]);
    shelf.put_scene("main", version(json!(3), "two"));
    refresh(&mut app);
    assert_eq!((paths(&app), guard(&mut app, "ann").speed), (vec!["ann".into(), "two".into()], 3.0));
}

fn post(speed: f32, health: u32) -> Vec<SceneEntity> {
    vec![
        top("post", json!({})),
        entity("guard", Some(0), None, json!({ "Guard": { "speed": speed, "health": health } })),
    ]
}

#[test]
fn an_edit_of_a_nested_scene_reaches_every_instance_but_not_what_is_overridden() {
    let main = |speed: f32| {
        let fast = overriding("fast", "post", "guard", json!({ "Guard": { "speed": speed, "target": 0 } }));
        vec![entity("plain", None, Some("post"), json!({})), fast]
    };
    let shelf = Shelf::new([("main", main(9.0)), ("post", post(1.0, 1))]);
    let mut app = start(&shelf);
    shelf.put_scene("post", post(2.0, 2));
    refresh(&mut app);
    let plain = find(&app, "plain");
    let read = |app: &mut App, name| (guard(app, name).speed, guard(app, name).health, guard(app, name).target);
    assert_eq!(read(&mut app, "plain/post/guard"), (2.0, 2, None));
    assert_eq!(read(&mut app, "fast/post/guard"), (9.0, 2, Some(plain)));

    guard(&mut app, "plain/post/guard").health = 50;
    shelf.put_scene("main", main(7.0));
    refresh(&mut app);
    assert_eq!((guard(&mut app, "fast/post/guard").speed, guard(&mut app, "plain/post/guard").health), (7.0, 50));
    assert_eq!((paths(&app).len(), codes(&mut app)), (6, vec![]));
}

#[test]
fn overrides_from_code_are_all_applied_or_nothing_is_spawned() {
    let shelf = Shelf::new([("main", vec![top("outsider", json!({}))]), ("post", post(1.0, 1))]);
    let mut app = start(&shelf);
    let good = SceneInstance::new(handle("post"))
        .with_override("guard", "Guard", json!({ "speed": 5, "target": "post" }))
        .with_override("post", "MeshRenderer", json!({ "mesh": "builtin:cube" }));
    for (entity, fields, code) in [
        ("outsider", json!({}), Code::EntityNotFound),
        ("guard", json!({ "sped": 1 }), Code::UnknownField),
        ("guard", json!({ "health": -1 }), Code::InvalidValue),
        ("post/guard", json!({ "speed": 6 }), Code::InvalidValue),
        ("guard", json!(7), Code::InvalidComponent),
    ] {
        let holder = app.world_mut().unwrap().spawn(good.clone().with_override(entity, "Guard", fields)).unwrap();
        app.step_frame().unwrap();
        assert_eq!((codes(&mut app), paths(&app).len()), (vec![code], 2));
        app.world_mut().unwrap().despawn(holder).unwrap();
    }
    app.world_mut().unwrap().spawn(good).unwrap();
    app.step_frame().unwrap();
    let (post, Guard { speed, health, target }) = (find(&app, "post"), guard(&mut app, "guard"));
    assert_eq!((*speed, *health, *target), (5.0, 1, Some(post)));
    assert_eq!(app.world().unwrap().get::<MeshRenderer>(post).unwrap().mesh, BuiltinMesh::Cube.handle());
}

#[test]
fn an_instance_that_failed_is_spawned_once_its_scene_is_mended() {
    let shelf = Shelf::new([("main", vec![]), ("post", vec![top("post", json!({ "Gaurd": {} }))])]);
    let mut app = start(&shelf);
    app.world_mut().unwrap().spawn((Name::new("late"), SceneInstance::new(handle("post")))).unwrap();
    app.step_frame().unwrap();
    shelf.put_scene("post", post(1.0, 1));
    refresh(&mut app);
    assert_eq!((paths(&app).len(), codes(&mut app)), (3, vec![Code::UnknownComponent]));
}
