//! Navigation meshes, from a scene file to a walk.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Picture, Session, new_ts_project, oriel, write};

fn block(position: [f64; 3], scale: [f64; 3]) -> Value {
    json!({ "Transform": { "position": position, "scale": scale }, "MeshRenderer": { "mesh": "builtin:cube" } })
}

fn write_scene(project: &Path, name: &str, entities: Value) {
    write(project, &format!("assets/{name}.scene.json"), json!({ "format": 1, "entities": entities }).to_string());
}

fn write_wall(project: &Path, length: f64) {
    write_scene(project, "wall", json!({ "stone": block([0.0, 1.5, 0.0], [2.0, 3.0, length]) }));
}

/// A floor of 20 m with a wall across its middle, a ramp up to a terrace, and a tower that has no way up.
fn level(project: &Path) {
    let (mut floor, mut ramp) = (block([0.0, -0.5, 0.0], [20.0, 1.0, 20.0]), block([7.0, 0.9, 0.05], [3.0, 0.2, 4.47]));
    let mut grass = block([-3.0, 1.0, 0.0], [1.0, 2.0, 20.0]);
    (floor["NavSurface"], grass["NavIgnore"]) = (json!({}), json!({}));
    ramp["Transform"]["rotation"] = json!([0.2298, 0, 0, 0.9732]);
    write_wall(project, 10.0);
    let entities = json!({
        "floor": floor, "ramp": ramp, "grass": grass,
        "wall": { "scene": "wall.scene.json" },
        "terrace": block([7.0, 1.0, -5.0], [4.0, 2.0, 6.0]),
        "tower": block([-7.0, 2.0, -7.0], [3.0, 4.0, 3.0]),
        "flag": { "Transform": { "position": [7, 2, -6] } },
        "enemy": {
            "Transform": { "position": [-6, 0.5, 1] },
            "MeshRenderer": { "mesh": "builtin:cube" },
            "NavAgent": { "target": "flag", "elevation": 0.5, "speed": 5 },
        },
        "rail": { "Path": { "points": [[0, 5, 0], [3, 5, 4]] } },
        "lift": { "PathFollower": { "path": "rail", "ends": "clamp" } },
    });
    write_scene(project, "main", entities);
}

fn path(session: &Session, from: &str, to: &str) -> (f64, Value) {
    let path = session.run(&["navigation", "path", from, to]).value();
    (path["length"].as_f64().unwrap(), path)
}

#[test]
fn a_scene_is_baked_with_what_it_nests_and_again_after_an_edit_of_that() {
    let project = new_ts_project();
    level(project.path());
    let session = Session::start(project.path(), &["--no-gpu"]);
    // A string that keeps 0.4 m from the wall's corners at (±1, 5) is 12.77 m long.
    let (length, found) = path(&session, "[-4,0,1]", "[4,0,1]");
    assert!((12.77..13.3).contains(&length) && found["complete"] == true, "{found}");
    assert!(found["points"].as_array().unwrap().iter().all(|point| point[1] == 0.0), "{found}");
    assert_eq!(path(&session, "enemy", "[-7,4,-7]").1["complete"], false);
    assert_eq!(path(&session, "enemy", "[-7,0,-7]").1["complete"], true, "no mesh is left inside the tower");
    session.run(&["navigation", "path", "enemy", "[1,2]"]).error("invalid-value");

    let map = session.run(&["navigation", "map"]).value();
    assert_eq!(map["islands"], 3, "the floor, and the tops of the wall and the tower: {map}");
    let picture = Picture::read(Path::new(map["picture"].as_str().unwrap()));
    assert_ne!(picture.at(200, 600), [255; 4]);
    assert_eq!(picture.at(437, 400), [255; 4], "the wall's edge is bare");
    drop(session);

    write_wall(project.path(), 2.0);
    let session = Session::start(project.path(), &["--no-gpu"]);
    assert!((8.0..8.5).contains(&path(&session, "[-4,0,1]", "[4,0,1]").0));
}

#[test]
fn an_agent_climbs_a_ramp_to_its_target_alike_after_restores() {
    let project = new_ts_project();
    level(project.path());
    let test = "import { expect, test } from 'oriel/test';
test('the enemy gets to the flag', (game) => {
  expect(game.eval('navigation.path([-4, 0, 7], [4, 0, 7]).points.length')).toBe(2);
  expect(game.eval(`paths.sample(world.find('rail'), 2.5).position.z`)).toBeCloseTo(2);
  game.until('enemy.NavAgent.state == arrived', { within: 400 });
  expect(game.get('enemy', 'Transform.position.y')).toBeCloseTo(2.5);
  expect(game.get('enemy', 'Transform.position.z')).toBeLessThan(-5.9);
  game.until('lift.PathFollower.finished == true', { within: 120 });
});";
    write(project.path(), "tests/start.test.ts", test);
    assert_eq!(oriel(project.path(), &["test", "--no-gpu", "--determinism"]).value()["passed"], 1);
}

#[test]
fn a_surface_with_no_ground_or_too_much_is_reported_and_the_game_goes_on() {
    let project = new_ts_project();
    for (side, code) in [(0.3, "nav-mesh-empty"), (50_000.0, "limit-exceeded")] {
        write_scene(
            project.path(),
            "main",
            json!({ "floor": block([0.0; 3], [side, 1.0, side]), "ways": { "NavSurface": {} } }),
        );
        let cooked = oriel(project.path(), &["cook"]).value();
        assert_eq!(cooked["warnings"][0]["code"], code, "{cooked}");
        let errors = oriel(project.path(), &["run", "--no-gpu", "--ticks", "5"]).value()["errors"].take();
        assert_eq!(json!([errors[0]["detail"]["entity"], errors[1]]), json!(["ways", null]));
    }
}

#[test]
fn an_agent_that_is_a_character_goes_round_a_collider_and_pushes_a_crate_aside() {
    let project = new_ts_project();
    let solid = |position: [f64; 3], size: [f64; 3]| json!({ "Transform": { "position": position }, "Collider": { "size": size } });
    let entities = json!({
        "floor": solid([0.0, -0.5, 0.0], [12.0, 1.0, 12.0]),
        "wall": solid([0.0, 1.0, 0.0], [1.0, 2.0, 4.0]),
        "ways": { "NavSurface": {} },
        "crate": { "Transform": { "position": [4, 0.5, 0] }, "RigidBody": {}, "Collider": {} },
        "guard": {
            "Transform": { "position": [-4, 0, 0] }, "CharacterController": {}, "NavAgent": { "destinations": [[4, 0, 0]] },
        },
    });
    write_scene(project.path(), "main", entities);
    let test = "import { expect, test } from 'oriel/test';
test('it arrives', (game) => {
  game.step(30);
  expect(game.get('guard', 'CharacterController.velocity.x')).toBeGreaterThan(2);
  game.until('guard.NavAgent.state == arrived', { within: 400 });
  expect(game.get('guard', 'Transform.position')).toBeCloseTo([4, 0, 0], 1);
  expect(game.get('crate', 'Transform.position.x')).toBeGreaterThan(4.4);
});";
    write(project.path(), "tests/start.test.ts", test);
    assert_eq!(oriel(project.path(), &["test", "--no-gpu"]).value()["passed"], 1);
}
