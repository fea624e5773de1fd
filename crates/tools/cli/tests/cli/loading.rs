//! Edits, overrides and questions about assets in a running game, from files and over HTTP.

use std::{collections::BTreeMap, fs, path::Path};

use oriel_assets::{Catalog, Registry};
use serde_json::{Value, json};

use crate::support::{Picture, Session, new_ts_project, triangle, write};

/// A camera that sees two metres to each side, a quad on the left, and a model on the right.
fn scene(quad_height: f32) -> String {
    let quad = json!({ "mesh": "builtin:quad", "material": "paint.material.json" });
    let entities = json!({
        "camera": { "Transform": { "position": [0, 0, 5] },
                    "Camera": { "projection": "orthographic", "height": 4, "tonemap": "linear", "background": [0, 0, 0] } },
        "quad": { "Transform": { "position": [-1, quad_height, 0] }, "MeshRenderer": quad },
        "model": { "scene": "sail.gltf", "overrides": { "sail": { "MeshRenderer": { "material": "paint.material.json" } } } },
    });
    json!({ "entities": entities }).to_string()
}

fn dot(rgb: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&rgb).unwrap();
    bytes
}

fn paint(color: &str) -> String {
    json!({ "unlit": true, "baseColor": color, "baseColorMap": "dot.png" }).to_string()
}

/// The colours at these points of the world.
fn colors<const N: usize>(session: &Session, points: [[f32; 2]; N]) -> [[u8; 3]; N] {
    let picture = Picture::read(Path::new(session.run(&["shot"]).value()["picture"].as_str().unwrap()));
    points.map(|[x, y]| *picture.at((32.0 + x * 16.0) as u32, (32.0 - y * 16.0) as u32).first_chunk().unwrap())
}

const QUAD: [f32; 2] = [-1.0, 0.0];
const SAIL: [f32; 2] = [0.25, 0.25];
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const YELLOW: [u8; 3] = [255, 255, 0];

fn follows_its_assets(flags: &[&str]) {
    let folder = new_ts_project();
    let project = folder.path();
    write(project, "oriel.toml", "format = 1\nname = \"Loading\"\nviewport = [64, 64]\n");
    write(project, "assets/main.scene.json", scene(0.0));
    write(project, "assets/sail.gltf", triangle(json!({ "name": "sail" })));
    write(project, "assets/dot.png", dot(YELLOW));
    write(project, "assets/paint.material.json", paint("#ffffff"));
    write(project, "assets/red.material.json", r##"{ "unlit": true, "baseColor": "#ff0000" }"##);
    let session = &Session::start(project, flags);
    let eval = |code: &str| session.run(&["eval", code]).value()["result"].clone();
    assert_eq!(colors(session, [QUAD, SAIL]), [YELLOW; 2]);

    let stored = fs::read(project.join(".oriel/cooked").join(Catalog::FILE)).unwrap();
    let in_memory = pollster::block_on(Catalog::read(&BTreeMap::from([(Catalog::FILE.to_owned(), stored)]))).unwrap();
    let rows: Vec<_> = Registry::new(in_memory).list().filter(|row| row.source == "sail.gltf").collect();
    // JavaScript writes 1.0 as 1.
    let plain = |rows: Value| rows.to_string().replace(".0,", ",").replace(".0]", "]");
    assert_eq!(plain(eval("assets.list().filter((row) => row.source === 'sail.gltf')")), plain(json!(rows)));
    assert!(rows.len() > 1 && rows.iter().all(|row| row.revision.is_some() && row.package.ends_with(".pack")));

    write(project, "assets/dot.png", dot(GREEN));
    assert_eq!(colors(session, [QUAD, SAIL]), [GREEN; 2]);
    write(project, "assets/dot.png", "not a picture");
    assert_eq!(colors(session, [QUAD]), [GREEN]);
    let told =
        eval("const it = assets.evidence(assets.find('dot.png')); [it.freshness, it.artifact, it.problems[0].code]");
    assert_eq!(told, json!(["last-known-good", "not-checked", "file-malformed"]));
    write(project, "assets/dot.png", dot(YELLOW));
    write(project, "assets/paint.material.json", paint("#ff0000"));
    assert_eq!(colors(session, [QUAD]), [RED]);

    session.run(&["set", "quad", "Transform.scale", "[2, 1, 1]"]).value();
    write(project, "assets/paint.material.json", paint("#ffffff"));
    write(project, "assets/main.scene.json", scene(-1.0));
    write(project, "assets/sail.gltf", triangle(json!({ "name": "sail", "translation": [0, 1, 0] })));
    let (wide, raised) = ([-1.9, -1.0], [0.25, 1.25]);
    assert_eq!(colors(session, [QUAD, wide, SAIL, raised]), [BLACK, YELLOW, BLACK, YELLOW]);

    let overrides = [
        ("MaterialValues", "{ parameters: ['baseColor'], values: [[0, 1, 0, 1]] }", [GREEN, YELLOW]),
        ("MaterialSlots", "{ slots: [''], materials: ['red.material.json'] }", [RED, YELLOW]),
        (
            "MaterialOverride",
            "{ material: 'paint.material.json', parameter: 'baseColor', value: [1, 0, 0] }",
            [RED, RED],
        ),
        ("VertexOverride", "{ positions: [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]] }", [BLACK, YELLOW]),
    ];
    for (component, fields, wanted) in overrides {
        eval(&format!("world.insert(world.find('quad'), {component}({fields}))"));
        assert_eq!(colors(session, [wide, raised]), wanted, "{component}");
        eval(&format!("world.remove(world.find('quad'), {component})"));
        assert_eq!(colors(session, [wide, raised]), [YELLOW; 2], "without {component}");
    }
}

#[test]
fn a_native_game_follows_edits_and_overrides_and_tells_of_its_assets() {
    follows_its_assets(&[]);
}

#[test]
#[cfg(unix)]
fn a_game_in_a_browser_does_the_same() {
    follows_its_assets(&["--web"]);
}

#[test]
fn a_script_reads_what_its_own_cooker_gave() {
    let folder = new_ts_project();
    let project = folder.path();
    write(project, "oriel.toml", "format = 1\n[kinds.dialogue]\nendings = [\".talk\"]\nscript = \"talk.ts\"\n");
    write(
        project,
        "talk.ts",
        "import { cooker } from 'oriel/pack'; export default cooker((it) => it.text().split(' '));",
    );
    write(project, "assets/intro.talk", "привет 🦊");
    let session = Session::start(project, &["--no-gpu"]);
    session.run(&["eval", "assets.load('intro.talk')"]).value();
    session.run(&["step", "1"]).value();
    let read = session.run(&["eval", "JSON.parse(assets.text('intro.talk'))"]).value();
    assert_eq!(read["result"], json!(["привет", "🦊"]));
}
