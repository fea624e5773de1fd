use oriel_core::math::{Vec2, Vec3, ivec2, vec2, vec3};
use oriel_ecs::{Children, Entity, World};
use oriel_physics::{CharacterController2d, Collider2d, RigidBody2d};
use oriel_scene::Transform;
use oriel_sprites::{Tile, TileCollider, TileLayer};

use crate::{lab, layer, run};

fn level(rows: &[&str]) -> (World, Entity) {
    let (mut world, atlas) = lab();
    let ground = world.spawn((layer(atlas, rows), TileCollider::default().with_friction(0.0))).unwrap();
    run(&mut world, 1);
    (world, ground)
}

fn edges(world: &World, ground: Entity) -> Vec<[Vec2; 2]> {
    world.get::<Collider2d>(ground).unwrap().points.as_chunks::<2>().0.to_vec()
}

fn at(world: &World, entity: Entity) -> Vec3 {
    world.get::<Transform>(entity).unwrap().position
}

#[test]
fn tiles_merge_across_chunks_into_whole_edges_and_follow_an_edit() {
    let floor = "#".repeat(40);
    let (mut world, ground) = level(&[&floor, &floor]);
    assert_eq!(edges(&world, ground).len(), 4);
    assert!(edges(&world, ground).contains(&[Vec2::ZERO, vec2(40.0, 0.0)]));
    world.get_mut::<TileLayer>(ground).unwrap().set_tile(ivec2(16, 0), None).unwrap();
    run(&mut world, 1);
    assert_eq!(edges(&world, ground).len(), 8);
    world.remove::<TileCollider>(ground).unwrap();
    run(&mut world, 1);
    assert!(!world.has::<Collider2d>(ground));
}

#[test]
fn slopes_join_in_one_line_and_flip_and_a_half_block_hides_half_a_wall() {
    let (mut world, ground) = level(&["./", "/#_"]);
    let all = edges(&world, ground);
    assert!(all.contains(&[vec2(0.0, -2.0), vec2(2.0, 0.0)]) && all.contains(&[vec2(2.0, 0.0), vec2(2.0, -1.5)]));
    assert_eq!(all.len(), 5);
    let flipped = Tile::new(2).with_flips(true, false, false);
    world.get_mut::<TileLayer>(ground).unwrap().set_tile(ivec2(5, 0), Some(flipped)).unwrap();
    run(&mut world, 1);
    assert!(edges(&world, ground).contains(&[vec2(5.0, 0.0), vec2(6.0, -1.0)]));
}

#[test]
fn a_box_and_a_character_cross_a_hundred_joins_at_full_speed() {
    let (mut world, _) = level(&[&"#".repeat(110)]);
    let body = RigidBody2d::dynamic().with_velocity(vec2(20.0, 0.0));
    let crate_ =
        world.spawn((Transform::at(vec3(4.0, 0.5, 0.0)), body, Collider2d::default().with_friction(0.0))).unwrap();
    let legs = CharacterController2d::default().with_velocity(vec2(20.0, 0.0)).with_step_height(0.0);
    let hero = world.spawn((Transform::at(vec3(1.0, 0.51, 0.0)), legs, Collider2d::default())).unwrap();
    run(&mut world, 300);
    for (entity, x) in [(crate_, 104.0), (hero, 101.0)] {
        assert!(at(&world, entity).abs_diff_eq(vec3(x, 0.5, 0.0), 0.05), "{}", at(&world, entity));
    }
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_from() {
    let (mut world, ground) = level(&["======", "", "######"]);
    assert_eq!(world.get::<Children>(ground).unwrap().iter().count(), 1);
    let legs = CharacterController2d::default().with_velocity(vec2(0.0, 8.0));
    let hero = world.spawn((Transform::at(vec3(1.0, -2.0, 0.0)), legs)).unwrap();
    let thrown = RigidBody2d::dynamic().with_velocity(vec2(0.0, 8.0));
    let ball = world.spawn((Transform::at(vec3(4.0, -1.5, 0.0)), thrown, Collider2d::ball(0.4))).unwrap();
    run(&mut world, 150);
    assert!(at(&world, hero).y.abs() < 0.03 && (at(&world, ball).y - 0.4).abs() < 0.03, "{}", at(&world, ball));
    world.get_mut::<CharacterController2d>(hero).unwrap().drops = true;
    run(&mut world, 60);
    assert!((at(&world, hero).y + 2.0).abs() < 0.03);
}

#[test]
fn an_edit_is_in_the_hash_and_a_restore_repeats_what_follows_it() {
    let (mut world, ground) = level(&["==#", "", "###"]);
    let hero = world.spawn((Transform::at(vec3(0.5, 0.0, 0.0)), CharacterController2d::default())).unwrap();
    run(&mut world, 5);
    let before = world.hash();
    world.get_mut::<TileLayer>(ground).unwrap().set_tile(ivec2(0, 0), None).unwrap();
    assert_ne!(world.hash(), before);
    let snapshot = world.snapshot().unwrap();
    let hashes = [(); 2].map(|()| {
        run(&mut world, 60);
        assert!((at(&world, hero).y + 2.0).abs() < 0.03);
        let hash = world.hash();
        world.restore(&snapshot).unwrap();
        hash
    });
    assert_eq!(hashes[0], hashes[1]);
}
