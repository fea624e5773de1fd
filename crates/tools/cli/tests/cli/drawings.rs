//! Each kind of drawing that is no mesh, as a script makes it, in each host and on a second device.

use serde_json::json;
use tempfile::TempDir;

use crate::{
    features::{self, BLACK, SIDE},
    support::{Picture, Session, write},
};

/// Each is in a cell of its own, two metres or eight pixels across, in the top two rows.
const GAME: &str = "import {
  Lettering, ParticlePlayer, PointCloud, Polyline, RenderFeature, type Scope, Sprite, Startup, TileLayer, Transform, vec3,
} from 'oriel';

const cell = (nth: number) => Transform.at(vec3((nth % 4) * 2 - 3, 3 - Math.floor(nth / 4) * 2, 0));

export default function game(scope: Scope): void {
  scope.system(Startup, 'draw', ({ world, tiles, features }) => {
    world.spawn(cell(0), Sprite({ color: '#ff0000', size: [1, 1] }));
    tiles.set(world.spawn(cell(1), TileLayer({ atlas: 'green.atlas.json' })), [0, 0], 0);
    world.spawn(cell(2), Lettering({ value: 'I', size: 2.6, weight: 900, color: '#0000ff' }));
    world.spawn(cell(3), Polyline({ points: [[-0.4, 0, 0], [0.4, 0, 0]], width: 3, color: '#ffff00' }));
    world.spawn(cell(4), PointCloud({ points: [[0, 0, 0]], size: 5, color: '#ff00ff' }));
    world.spawn(cell(5), ParticlePlayer({ effect: 'fizz.particles.json', parameters: ['tint'], values: [[0, 1, 1]] }));
    features.setData(world.spawn(RenderFeature('patch.feature.json')), [0.625, 0.375]);
  });
}";
const COLORS: [[u8; 3]; 8] =
    [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [255, 0, 255], [0, 255, 255], [255; 3], BLACK];

fn project() -> TempDir {
    let fizz = r#"{ "parameters": { "tint": "color" }, "emitters": { "it": { "rate": 60, "lifetime": 0.2, "color": "$tint",
        "size": 0.5, "speed": 3, "spreadDegrees": 180, "planar": true, "billboard": { "round": false } } } }"#;
    let patch = "@fragment fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
        return select(oriel::picture(uv), vec4f(1.0), distance(uv, vec2f(oriel::data(0u), oriel::data(1u))) < 0.08);
    }";
    let project = features::project(&[
        ("green.atlas.json", r#"{ "texture": "green.png", "grid": [2, 2] }"#),
        ("fizz.particles.json", fizz),
        ("patch.feature.json", r#"{ "shader": "patch.wgsl" }"#),
        ("patch.wgsl", patch),
    ]);
    image::RgbImage::from_pixel(2, 2, COLORS[1].into()).save(project.path().join("assets/green.png")).unwrap();
    write(project.path(), "src/game.ts", GAME);
    project
}

/// The brightest of a cell's pixels.
fn brightest(picture: &Picture, cell: u32) -> [u8; 3] {
    let side = SIDE / 4;
    let pixels = (0..side * side).map(|at| picture.at(cell % 4 * side + at % side, cell / 4 * side + at / side));
    pixels.map(|[r, g, b, _]| [r, g, b]).max_by_key(|it| it.map(u32::from).iter().sum::<u32>()).unwrap()
}

/// Gives the hash.
fn draw_and_lose(project: &TempDir, flags: &[&str]) -> String {
    let session = Session::start(project.path(), flags);
    let shot = || Picture::read(session.run(&["shot"]).value()["picture"].as_str().unwrap().as_ref());
    session.run(&["step", "9"]).value();
    let early = shot();
    session.run(&["step", "11"]).value();
    let before = shot();
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(|cell| brightest(&before, cell)), COLORS, "{flags:?}");
    assert!(early != before, "the particles move");

    session.run(&["lose-device"]).value();
    assert!(shot() == before, "{flags:?}");
    let status = session.run(&["dev", "status"]).value();
    assert_eq!(status["errors"], json!([]));
    status["hash"].as_str().unwrap().into()
}

#[cfg(unix)]
#[test]
fn each_is_drawn_and_comes_back_after_a_loss_with_one_hash_natively_and_in_chromium() {
    let project = project();
    assert_eq!(draw_and_lose(&project, &[]), draw_and_lose(&project, &["--web"]));
}

#[cfg(unix)]
#[test]
fn its_script_has_the_right_types() {
    crate::templates::check_types(project().path());
}
