//! A game's own materials are drawn and reloaded alike, natively and in Chromium.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Picture, Session, folder, oriel, write};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// The texture is read in a branch, which browsers refuse unless they are told otherwise.
const SURFACE: &str = "fn surface(in: oriel::Fragment) -> oriel::Surface {
    var surface = oriel::default_surface(in);
    surface.color = material::tint.rgb;
    if in.uv.x > 0.5 {
        surface.color *= material::map::read(in).rgb * step(0.5, oriel::time());
    }
    return surface;
}";

const WHOLE: &str = r#"import "lib/look.wgsl";
struct Out { @builtin(position) clip: vec4f, @location(0) across: f32 }
fn vertex(in: oriel::Vertex) -> Out {
    return Out(oriel::clip_position(in.position * vec3f(1.5, 1.0, 1.0)), in.uv.x);
}
fn fragment(in: Out) -> vec4f {
    return look::texel(in.across);
}"#;

const LOOK: &str = "fn texel(across: f32) -> vec4f {
    let layer = material::layers::sample(vec2f(0.5), 1);
    let face = material::faces::sample(vec3f(0.0, 1.0, 0.0));
    let slice = material::slices::sample(vec3f(0.5, 0.5, 0.0));
    return select(select(layer, face, across > 0.33), slice, across > 0.67);
}";

const PAINT: &str = "fn fragment(in: oriel::Fragment) -> vec4f { return material::body; }";

const RIM: &str = "fn vertex(in: oriel::Vertex) -> oriel::Vertex {
    var out = in;
    out.position *= 1.5;
    return out;
}
fn fragment(in: oriel::Fragment) -> vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }";

fn outline(compare: &str) -> String {
    let body = json!({ "shader": "paint.wgsl", "stencil": { "reference": 7, "pass": "replace" } });
    let stencil = json!({ "reference": 7, "compare": compare });
    let rim = json!({ "shader": "rim.wgsl", "reach": 0.25, "depth": { "test": "always" }, "stencil": stencil });
    json!({ "parameters": { "body": "color" }, "passes": { "body": body, "rim": rim } }).to_string()
}

/// A strip of pictures four texels across, one of each colour, with these settings.
fn image(project: &Path, name: &str, colors: &[[u8; 4]], mut settings: Value) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 4 * colors.len() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let texels: Vec<_> = colors.iter().flat_map(|color| color.repeat(16)).collect();
    encoder.write_header().unwrap().write_image_data(&texels).unwrap();
    write(project, &format!("assets/{name}"), bytes);
    settings["id"] = format!("0f8fad5b-d9cb-469f-a165-7086772895{:02x}", name.as_bytes()[0]).into();
    write(project, &format!("assets/{name}.meta.json"), settings.to_string());
}

/// Four quads, a metre across and two apart: the standard material, a surface function, a whole pass and an outline.
pub fn write_project(project: &Path) {
    oriel(project, &["new", ".", "--template", "empty", "--lang", "ts"]).value();
    write(project, "src/game.ts", "export default function game(): void {}\n");
    let camera = json!({ "projection": "orthographic", "height": 2, "tonemap": "linear", "background": [0, 0, 0] });
    let mut entities = json!({
        "camera": { "Transform": { "position": [0, 0, 5] }, "Camera": camera },
        "sun": { "DirectionalLight": { "direction": [0, -1, -1] } },
    });
    for (name, x) in [("standard", -3), ("surface", -1), ("whole", 1), ("red", 3)] {
        let renderer = json!({ "mesh": "builtin:quad", "material": format!("{name}.material.json") });
        entities[name] = json!({ "Transform": { "position": [x, 0, 0] }, "MeshRenderer": renderer });
    }
    image(project, "map.png", &[GREEN], json!({ "compression": "gpu" }));
    image(project, "layers.png", &[BLACK, RED], json!({ "shape": "array", "layers": 2 }));
    image(project, "faces.png", &[BLACK, BLACK, GREEN, BLACK, BLACK, BLACK], json!({ "shape": "cube" }));
    image(project, "slices.png", &[BLUE, RED], json!({ "shape": "volume", "layers": 2 }));
    let surface = json!({
        "parameters": { "tint": { "type": "color", "default": [0.5, 0.5, 0.1] }, "map": "texture" },
        "values": { "map": "map.png" },
        "passes": { "main": { "shader": "surface.wgsl" } },
    });
    let whole = json!({
        "parameters": { "layers": "texture-array", "faces": "texture-cube", "slices": "texture-3d" },
        "values": {
            "layers": "layers.png",
            "faces": "faces.png",
            "slices": { "texture": "slices.png", "sampler": "edge.sampler.json" },
        },
        "passes": { "main": { "shader": "whole.wgsl" } },
    });
    let red = json!({ "parent": "outline.material.json", "values": { "body": "#ff0000" } });
    for (name, text) in [
        ("main.scene.json", json!({ "format": 1, "entities": entities }).to_string()),
        ("standard.material.json", json!({ "baseColor": [0.5, 0.5, 0.1] }).to_string()),
        ("surface.material.json", surface.to_string()),
        ("whole.material.json", whole.to_string()),
        ("outline.material.json", outline("not-equal")),
        ("red.material.json", red.to_string()),
        ("edge.sampler.json", json!({ "wrap": "clamp" }).to_string()),
    ] {
        write(project, &format!("assets/{name}"), text);
    }
    for (name, text) in [("surface", SURFACE), ("whole", WHOLE), ("lib/look", LOOK), ("paint", PAINT), ("rim", RIM)] {
        write(project, &format!("assets/{name}.wgsl"), text);
    }
}

/// The colours of a row of pixels, each 1/16 m across.
#[derive(Debug, PartialEq)]
struct Seen {
    standard: [u8; 4],
    /// Its left half, then its right.
    surface: [[u8; 4]; 2],
    /// Near each end of the widened quad, and between.
    whole: [[u8; 4]; 3],
    /// The middle, the rim, and outside.
    outline: [[u8; 4]; 3],
}

/// Takes a picture, and returns it with the errors that are new.
fn shoot(session: &Session) -> (Seen, Vec<Value>) {
    let reply = session.run(&["shot", "--out", ".oriel/shot.png"]).value();
    let picture = Picture::read(&session.0.join(".oriel/shot.png"));
    let at = |x| picture.at(x, 16);
    let (surface, whole, outline) = ([44, 52].map(at), [69, 80, 90].map(at), [112, 122, 126].map(at));
    (Seen { standard: at(16), surface, whole, outline }, reply["errors"].as_array().cloned().unwrap_or_default())
}

#[track_caller]
fn see(session: &Session) -> Seen {
    let (seen, errors) = shoot(session);
    assert!(errors.is_empty(), "{errors:?}");
    seen
}

fn edit(project: &Path, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.join("assets").join(file)).unwrap();
    assert!(text.contains(old), "{old} is not in {file}");
    write(project, &format!("assets/{file}"), text.replace(old, new));
}

/// Makes an edit that is reported at its line and leaves the picture alone, then takes it back.
#[track_caller]
fn breaks(session: &Session, (file, line): (&str, u32), [old, new]: [&str; 2], code: &str) {
    let before = see(session);
    edit(session.0, file, old, new);
    let (seen, errors) = shoot(session);
    let found: Vec<_> =
        errors.iter().map(|it| json!([it["code"], it["detail"]["file"], it["detail"]["line"]])).collect();
    assert_eq!((seen, found), (before, vec![json!([code, format!("assets/{file}"), line])]), "{errors:?}");
    edit(session.0, file, new, old);
}

fn draws_and_reloads(session: &Session) {
    let (project, first) = (session.0, see(session));
    let lit = first.standard;
    assert!(lit[0] > 100 && lit[0] == lit[1] && lit[2] < lit[0] - 40, "{lit:?}");
    assert_eq!(first.surface[0], lit, "a surface function has the standard lighting");
    assert_eq!((first.whole, first.outline), ([RED, GREEN, BLUE], [RED, GREEN, BLACK]));

    // Its right half is dark until the time has come, and then has the map's green.
    session.run(&["step", "40"]).value();
    let [dark, late] = [first.surface[1], see(session).surface[1]];
    assert!(dark[1] < 40 && late[0] < 40 && late[1].abs_diff(lit[1]) <= 2, "{dark:?} {late:?}");

    edit(project, "surface.wgsl", "tint.rgb", "tint.bgr");
    edit(project, "lib/look.wgsl", "select(layer, face", "select(face, layer");
    edit(project, "rim.wgsl", "0.0, 1.0, 0.0", "0.0, 0.0, 1.0");
    let seen = see(session);
    assert_eq!((seen.standard, seen.surface[0]), (lit, [lit[2], lit[1], lit[0], 255]));
    assert_eq!((seen.whole, seen.outline), ([GREEN, RED, BLUE], [RED, BLUE, BLACK]));

    write(project, "assets/outline.material.json", outline("equal"));
    assert_eq!(see(session).outline, [BLUE, BLACK, BLACK]);
    write(project, "assets/outline.material.json", outline("not-equal"));
    edit(project, "red.material.json", "#ff0000", "#ffffff");
    assert_eq!(see(session).outline, [WHITE, BLUE, BLACK]);

    breaks(session, ("surface.wgsl", 3), ["tint.bgr", "tint.bgq"], "invalid-shader");
    breaks(session, ("lib/look.wgsl", 3), ["::faces", "::face"], "unknown-field");
    breaks(session, ("rim.wgsl", 3), ["*= 1.5", "*= vec2f(1.5)"], "invalid-shader");

    let own = r#"{ "parameters": ["body"], "values": [[0, 1, 0]] }"#;
    session.run(&["set", "red", "MaterialValues", own]).value();
    assert_eq!(see(session).outline, [GREEN, BLUE, BLACK]);
}

#[test]
fn materials_are_drawn_and_reloaded_natively() {
    let project = folder();
    write_project(project.path());
    draws_and_reloads(&Session::start(project.path(), &["--size", "128x32"]));

    let facts = oriel(project.path(), &["asset", "inspect", "red.material.json"]).value();
    assert_eq!((&facts["lineage"], &facts["passes"][1]["name"]), (&json!(["outline.material.json"]), &json!("rim")));
}

#[cfg(unix)]
#[test]
fn materials_are_drawn_and_reloaded_in_chromium_whose_own_refusals_keep_the_picture() {
    let project = folder();
    write_project(project.path());
    let session = Session::start(project.path(), &["--web", "--size", "128x32"]);
    draws_and_reloads(&session);
    // naga lets these bounds pass, and Tint does not.
    breaks(&session, ("lib/look.wgsl", 5), ["across > 0.67", "clamp(across, 1.0, 0.0) > 0.67"], "shader-refused");
    edit(project.path(), "lib/look.wgsl", "slice, across", "vec4f(1.0), across");
    assert_eq!(see(&session).whole, [GREEN, RED, WHITE]);
}
