use oriel_assets::BuiltinMesh;
use oriel_core::{Code, json, math::Vec3};
use oriel_ecs::{Changed, ChildOf, Entity, QueryState, World};
use oriel_scene::*;

use crate::{codes, empty_app, replica::Replica};

fn named(world: &mut World, name: &str, parent: Option<Entity>) -> Entity {
    let entity = world.spawn((Name::new(name), Transform::at(Vec3::X))).unwrap();
    parent.inspect(|&parent| world.insert(entity, ChildOf(parent)).unwrap());
    entity
}

#[test]
fn a_name_is_a_path_or_the_only_end_of_one() {
    let mut app = empty_app();
    let world = app.world_mut().unwrap();
    let (left, right) = (named(world, "left", None), named(world, "right", None));
    let (hand, _) = (named(world, "hand", Some(left)), named(world, "hand", Some(right)));
    let thumb = named(world, "thumb", Some(hand));

    assert_eq!(world.path(thumb), "left/hand/thumb");
    assert_eq!(["thumb", "hand/thumb", "left/hand"].map(|name| world.find(name).unwrap()), [thumb, thumb, hand]);
    assert_eq!(world.find("hand").unwrap_err().detail["paths"], json!(["left/hand", "right/hand"]));
    assert_eq!(world.find("thmub").unwrap_err().detail["nearest"], "thumb");
    assert_eq!(world.find("and/thumb").unwrap_err().code, Code::EntityNotFound);
}

#[test]
fn only_a_moved_subtree_is_written() {
    let mut app = empty_app();
    let world = app.world_mut().unwrap();
    let root = named(world, "root", None);
    let limbs: Vec<_> = (0..100).map(|_| named(world, "limb", Some(root))).collect();
    let tips: Vec<_> = limbs.iter().map(|&limb| named(world, "tip", Some(limb))).collect();
    let mut written = QueryState::<Entity, Changed<GlobalTransform>>::new(world).unwrap();
    app.step_frame().unwrap();
    assert_eq!(written.read(app.world().unwrap()).count(), 201);

    app.world_mut().unwrap().get_mut::<Transform>(limbs[40]).unwrap().scale = Vec3::splat(2.0);
    app.step_frame().unwrap();
    let world = app.world().unwrap();
    assert_eq!(written.read(world).count(), 2);
    assert_eq!(world.get::<GlobalTransform>(tips[40]).unwrap().position(), Vec3::X * 4.0);
}

#[test]
fn a_very_deep_chain_needs_no_deep_stack() {
    let mut app = empty_app();
    let world = app.world_mut().unwrap();
    let tip = (0..50_000).fold(None, |parent, _| Some(named(world, "link", parent))).unwrap();
    app.step_frame().unwrap();
    assert_eq!(app.world().unwrap().get::<GlobalTransform>(tip).unwrap().position().x, 50_000.0);
}

#[test]
fn a_static_entity_that_moves_is_reported_once_and_still_drawn_right() {
    let (mut app, mut replica) = (empty_app(), Replica::default());
    let world = app.world_mut().unwrap();
    world.spawn(Camera::default()).unwrap();
    let cart = named(world, "cart", None);
    let rock = named(world, "rock", Some(cart));
    world.insert(rock, (Mobility::STATIC, MeshRenderer::new(BuiltinMesh::Cube))).unwrap();
    app.step_frame().unwrap();
    app.world_mut().unwrap().get_mut::<Transform>(cart).unwrap();
    app.step_frame().unwrap();
    assert_eq!(codes(&mut app), [], "a write that moves nothing keeps the promise");

    for _ in 0..3 {
        app.world_mut().unwrap().get_mut::<Transform>(cart).unwrap().position.x += 1.0;
        app.step_frame().unwrap();
    }
    assert_eq!(replica.follow(&mut app).positions(), [Vec3::X * 5.0]);
    assert_eq!(app.last_error().unwrap().detail["entity"], "cart/rock");
    assert_eq!(codes(&mut app), [Code::StaticEntityMoved]);
}

#[test]
fn a_static_entity_may_be_placed_anew_by_a_restore_or_while_it_makes_no_promise() {
    let mut app = empty_app();
    let empty = app.world().unwrap().snapshot().unwrap();
    for x in [1.0, 2.0] {
        let world = app.world_mut().unwrap();
        world.restore(&empty).unwrap();
        let rock = world.spawn((Mobility::STATIC, Transform::at(Vec3::X * x))).unwrap();
        app.step_frame().unwrap();
        app.world_mut().unwrap().remove::<Mobility>(rock).unwrap();
        app.world_mut().unwrap().insert(rock, (Mobility::STATIC, Transform::at(Vec3::Y))).unwrap();
        app.step_frame().unwrap();
    }
    assert_eq!(codes(&mut app), []);
}

#[test]
fn only_a_light_may_be_stationary() {
    let mut app = empty_app();
    let world = app.world_mut().unwrap();
    let lamp = world.spawn((Mobility::STATIONARY, PointLight::default())).unwrap();
    world.spawn(Mobility::STATIONARY).unwrap();
    for intensity in [1.0, 2.0] {
        app.world_mut().unwrap().get_mut::<PointLight>(lamp).unwrap().intensity = intensity;
        app.step_frame().unwrap();
    }
    assert_eq!(codes(&mut app), [Code::MobilityWrongKind]);
}
