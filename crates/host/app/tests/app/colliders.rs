//! Colliders whose meshes must be loaded.

use oriel_app::App;
use oriel_assets::{BuiltinMesh, LoadState, Material, Mesh};
use oriel_core::{Code, Handle, json, math::Vec3};
use oriel_physics::{Collider, ColliderShape, RigidBody};
use oriel_scene::{Hierarchy, SceneInstance, Transform};

use crate::shelf::{Shelf, entity, handle};

fn block(size: Vec3, material: Handle<Material>) -> Mesh {
    let mut mesh = BuiltinMesh::Cube.mesh();
    mesh.parts[0].positions.iter_mut().for_each(|corner| *corner *= size);
    mesh.parts[0].material = material;
    mesh
}

/// A level whose top is at 1, a ball that rests on it, and a model that is not yet spawned.
fn shelf() -> Shelf {
    let shelf = Shelf::new([]);
    let paint = shelf.put("paint", &Material::default());
    for (name, size) in [("slab", Vec3::new(20.0, 2.0, 20.0)), ("crate", Vec3::splat(2.0))] {
        let drawn = json!({ "MeshRenderer": { "mesh": shelf.put(name, &block(size, paint)).guid().to_string() } });
        shelf.put_scene(&format!("{name}.glb"), vec![entity("node", None, None, drawn)]);
    }
    let ball = json!({ "Transform": { "position": [5, 1.5, 0] }, "RigidBody": {}, "Collider": { "shape": "ball" } });
    let level = entity("level", None, Some("slab.glb"), json!({ "Collider": { "shape": "mesh" } }));
    shelf.put_scene("main", vec![level, entity("ball", None, None, ball)]);
    shelf
}

fn start(shelf: &Shelf) -> App {
    App::with_settings(shelf.settings().with_scene("main"), |_| Ok(())).unwrap()
}

fn run(app: &mut App, ticks: u32) -> Vec<String> {
    let tick = |_| {
        app.step_frame().unwrap();
        app.hash()
    };
    (0..ticks).map(tick).collect()
}

#[track_caller]
fn rests_at(app: &App, name: &str, height: f32) {
    let world = app.world().unwrap();
    let found = world.get::<Transform>(world.find(name).unwrap()).unwrap().position.y;
    assert!((found - height).abs() < 0.02, "{name} is at {found}");
}

#[test]
fn nothing_falls_through_a_level_that_is_late_and_an_edit_reshapes_it() {
    let shelf = shelf();
    shelf.held.borrow_mut().insert("slab".into());
    let mut app = start(&shelf);
    run(&mut app, 30);
    shelf.held.borrow_mut().clear();
    run(&mut app, 60);
    rests_at(&app, "ball", 1.5);
    assert_eq!(crate::assets(&mut app).state(handle("paint")), LoadState::Unloaded);

    shelf.put("slab", &block(Vec3::new(20.0, 1.0, 20.0), Handle::NONE));
    crate::refresh(&mut app);
    run(&mut app, 60);
    rests_at(&app, "ball", 1.0);
    assert_eq!(crate::codes(&mut app), []);
}

#[test]
fn a_prop_falls_alike_whether_or_not_its_mesh_was_loaded_before() {
    let shelf = shelf();
    let mut app = start(&shelf);
    run(&mut app, 5);
    let hull = (RigidBody::dynamic(), Collider::new(ColliderShape::Hull), oriel_scene::Name::new("prop"));
    let prop = (hull, Transform::at(Vec3::Y * 4.0), SceneInstance::new(handle("crate.glb")));
    app.world_mut().unwrap().spawn(prop).unwrap();
    let before = app.world().unwrap().snapshot().unwrap();
    let mut first = run(&mut app, 1);
    let waiting = app.world().unwrap().snapshot().unwrap();
    first.extend(run(&mut app, 89));
    rests_at(&app, "prop", 2.0);

    app.world_mut().unwrap().restore(&before).unwrap();
    assert!(run(&mut app, 90) == first);
    let mut fresh = start(&shelf);
    fresh.world_mut().unwrap().restore(&waiting).unwrap();
    assert!(run(&mut fresh, 89) == first[1..]);
}

#[test]
fn a_mesh_that_does_not_load_is_reported_and_the_game_goes_on() {
    let shelf = shelf();
    shelf.files.borrow_mut().insert("slab".into(), b"damaged".into());
    let mut app = start(&shelf);
    run(&mut app, 61);
    assert_eq!(crate::codes(&mut app), [Code::InvalidComponent]);
    rests_at(&app, "ball", 1.5 - 9.81 / 2.0 - 0.02);
}
