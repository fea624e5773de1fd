//! Packs through the command: cooked, and in a session of each host.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Picture, Session, folder, oriel, write};

const BALL: &str = "import { noise, pack, sphere, texture } from 'oriel/pack';
export default pack({ color: '#ff0000' }, ({ color }) => ({
  meshes: { ball: sphere(1, 8).deform(([x, y, z]) => [x + Math.random() / 9, y, z]).withMaterial('#material/skin') },
  materials: { skin: { parent: 'flat.material.json', baseColor: color } },
  textures: { cloud: texture(4, 4, (u, v) => [noise(u * 3, v), Math.sin(u), v ** 1.5]) },
}));";

const SCENE: &str = r#"{ "entities": { "camera": { "Transform": { "position": [0, 0, 6] }, "Camera": {} }, "spot": { "SceneInstance": {} } } }"#;

/// It makes an instance of the cooked pack, and a blue square beside that.
const GAME: &str = "import { MeshRenderer, type Scope, Startup, Transform, Update } from 'oriel';
import { box } from 'oriel/pack';
export default function game(scope: Scope): void {
  scope.system(Startup, 'square', ({ assets, commands }) => {
    assets.load('ball.pack.ts#pack');
    assets.add('blue', { material: { baseColor: '#0000ff', unlit: true } });
    const mesh = assets.add('square', { mesh: box().withMaterial('blue') });
    commands.spawn(Transform({ position: [2, 0, 0] }), MeshRenderer({ mesh }));
  });
  scope.system(Update, 'grow', ({ assets, packs }) => {
    if (assets.state('ball.pack.ts#pack') !== 'loaded' || packs.list().length > 0) return;
    packs.admit('dot', { meshes: { dot: box(0.1) } });
    packs.generate('dot', 'a dot');
    packs.generate('ball.pack.ts', 'own', { color: '#00ff00' });
    const snapshot = packs.export(['own']);
    packs.withdraw('own');
    packs.restore(snapshot);
  });
}";

#[test]
fn a_game_and_a_tool_generate_the_same_instances_in_each_host() {
    let project = folder();
    let root = project.path();
    oriel(root, &["new", "."]).value();
    write(root, "assets/flat.material.json", r#"{ "unlit": true }"#);
    write(root, "assets/ball.pack.ts", BALL);
    write(root, "assets/main.scene.json", SCENE);
    write(root, "src/game.ts", GAME);
    oriel(root, &["pack", "prepare", "assets/ball.pack.ts", "--out", "ball.js"]).value();

    let mut guid = Value::Null;
    for (host, source) in [(&[][..], "assets/ball.pack.ts"), (&["--web"], "ball.js")] {
        let session = Session::start(root, &[&["--size", "64x32"], host].concat());
        // Which channel is brightest, on the ball and on the square.
        let colors = || {
            assert_eq!(session.run(&["step", "2"]).value()["errors"], json!([]));
            session.run(&["shot", "--out", "shot.png"]).value();
            let picture = Picture::read(&root.join("shot.png"));
            [32, 44].map(|x| picture.at(x, 16)[..3].iter().position(|&channel| channel > 160))
        };
        assert_eq!(colors(), [None, Some(2)]);
        session.run(&["set", "spot", "SceneInstance.scene", "own"]).value();
        assert_eq!(colors(), [Some(1), Some(2)]);

        assert_eq!(session.run(&["pack", "admit", source]).value()["parameters"]["color"], "#ff0000");
        session.run(&["pack", "generate", "ball", "own", "--parameters", r#"{ "colour": 1 }"#]).error("unknown-field");
        let instance = session.run(&["pack", "generate", "ball", "own"]).value();
        assert_eq!(colors()[0], Some(0));
        let file = if host.is_empty() { "native.packs" } else { "web.packs" };
        session.run(&["pack", "export", "--names", "own", "--out", file]).value();
        session.run(&["pack", "withdraw", "own"]).value();
        assert_eq!(session.run(&["pack", "list"]).value()["items"].as_array().unwrap().len(), 3);
        let restored = session.run(&["pack", "restore", "native.packs"]).value();
        assert!(restored["items"][0]["guid"] == instance["guid"] && (guid.is_null() || guid == instance["guid"]));
        assert_eq!(colors()[0], Some(0));
        guid = instance["guid"].clone();
    }
    assert!(fs::read(root.join("native.packs")).unwrap() == fs::read(root.join("web.packs")).unwrap());
}
