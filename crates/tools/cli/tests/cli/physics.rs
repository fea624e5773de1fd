//! Physics from a scene file and a script, in a native session and in a browser's.

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Session, new_ts_project, write};

const GAME: &str = "import { CharacterController, FixedUpdate, type Scope } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'run', { write: [CharacterController] }, (rows, { input }) => {
    for (const row of rows) {
      const legs = row.mut(CharacterController);
      legs.velocity.x = 2;
      if (legs.grounded && input.pressed('Space')) legs.velocity.y = 6;
    }
  });
}";

fn project() -> TempDir {
    let project = new_ts_project();
    let at = |x: f32, y: f32| json!({ "position": [x, y, 0] });
    let mut entities = json!({
        "camera": { "FollowCamera": { "target": "hero" } },
        "floor": { "Transform": at(0.0, -0.5), "Collider": { "size": [40, 1, 40] } },
        "hero": { "Transform": at(-3.0, 0.0), "CharacterController": {} },
        "ghost": { "Transform": at(9.0, 0.5), "RigidBody": {}, "Collider": { "mask": 2 } },
        "bob": { "Transform": at(-6.0, 4.0), "RigidBody": {}, "Joint": { "kind": "ball", "anchor": [1, 0, 0] } },
        "ledge": { "Transform": at(0.0, -0.5), "Collider2d": { "size": [40, 1] } },
    });
    for nth in 0..6 {
        let place = at(nth as f32 * 0.3, 0.6 + nth as f32 * 1.1);
        let drawn = json!({ "mesh": "builtin:cube" });
        entities[format!("crate{nth}")] =
            json!({ "Transform": place, "MeshRenderer": drawn, "RigidBody": {}, "Collider": { "shape": "hull" } });
        entities[format!("tile{nth}")] = json!({ "Transform": place, "RigidBody2d": {}, "Collider2d": {} });
    }
    write(project.path(), "assets/main.scene.json", json!({ "entities": entities }).to_string());
    write(project.path(), "oriel.toml", "format = 1\nname = \"Physics\"\nviewport = [32, 32]\n");
    write(project.path(), "src/game.ts", GAME);
    project
}

/// Gives the hash that it ends with.
fn play(flags: &[&str]) -> serde_json::Value {
    let project = project();
    let session = Session::start(project.path(), flags);
    session.run(&["step", "20"]).value();
    let why = |a, b| session.run(&["why", a, "--touch", b]).value();
    assert_eq!(why("hero", "floor")["touching"], true);
    assert_eq!(why("ghost", "floor")["reason"], "layers");
    assert_eq!(why("bob", "floor")["about"], json!(["bob"]));
    assert_eq!(why("tile0", "floor")["reason"], "different-dimensions");

    session.run(&["step", "15", "--hold", "Space"]).value();
    assert_eq!(why("hero", "floor")["reason"], "apart");
    session.run(&["snapshot", "save", "jump"]).value();
    let [first, again] = [(); 2].map(|()| {
        let stepped = session.run(&["step", "120"]).value();
        assert_eq!(stepped["errors"], json!([]));
        session.run(&["snapshot", "restore", "jump"]).value();
        stepped["hash"].clone()
    });
    assert_eq!(first, again);
    first
}

#[test]
fn a_native_session_says_why_things_do_not_touch_and_repeats_from_mid_jump() {
    play(&["--no-gpu"]);
}

#[test]
fn a_browser_ends_with_the_same_hash() {
    assert_eq!(play(&["--web"]), play(&["--no-gpu"]));
}
