//! Atlases, and maps that are rows of text.

use oriel_assets::{Atlas, Scene, TileCollision};
use oriel_core::{Code, json, math::vec4};

use crate::support::*;

const ATLAS: &str = r#"{ "texture": "t.png", "grid": [2, 1], "spacing": 1, "frames": [[0, 0, 5, 1]],
  "clips": { "spin": { "frames": { "from": 1, "to": 2 }, "fps": 4 } },
  "tiles": [{ "frames": [0, 1], "collision": "solid", "class": "rock" }, { "frames": 1, "clip": "spin" }] }"#;

fn project(atlas: &str) -> Project {
    let project = Project::new();
    project.write("t.png", png(8, &[[255; 4]; 8])).write("t.atlas.json", atlas);
    project
}

#[test]
fn an_atlas_cuts_its_grid_and_describes_its_tiles() {
    let atlas: Atlas = project(ATLAS).cooked().load("t.atlas.json");
    assert_eq!(Vec::from_iter(atlas.frames.iter().map(|it| it.region.x)), [0.0, 3.0, 6.0, 0.0]);
    assert_eq!((atlas.frames[3].region, atlas.pixels_per_unit), (vec4(0.0, 0.0, 5.0, 1.0), 2.0));
    let second = &atlas.frames[1];
    assert_eq!((&second.collision, second.class.as_str(), second.clip), (&TileCollision::Solid, "rock", Some(0)));
    assert_eq!(atlas.clips[0].frames, [(1, 0.25), (2, 0.25)]);
}

#[test]
fn a_bad_atlas_is_refused_at_its_line() {
    let cases = [
        ("[2, 1]", "[9, 1]", 1),
        ("5, 1]", "5, 2]", 1),
        ("\"to\": 2", "\"to\": 4", 2),
        ("\"spin\" }", "\"spun\" }", 3),
    ];
    for (old, new, line) in cases {
        let error = project(&ATLAS.replace(old, new)).cook().problems.remove(0);
        assert_eq!((&error.code, &error.detail["line"]), (&Code::InvalidValue, &json!(line)), "{error}");
    }
}

#[test]
fn a_grid_or_a_frame_out_of_bounds_is_shown_by_its_numbers() {
    for (old, new, found) in [("[2, 1]", "[9, 1]", "[9,1]"), ("5, 1]", "5, 2]", "[0,0,5,2]")] {
        assert_eq!(project(&ATLAS.replace(old, new)).cook().problems[0].detail["found"], found);
    }
}

#[test]
fn a_tile_that_joins_needs_sixteen_frames() {
    let map = r#"{ "atlas": "t.atlas.json", "legend": { "x": { "tile": 0, "joins": "x" } }, "layers": { "a": { "rows": ["x"] } } }"#;
    let error = project(ATLAS).write("m.tilemap.json", map).cook().problems.remove(0);
    assert!(error.code == Code::InvalidValue && error.expected.contains("16 frames"), "{error}");
}

#[test]
fn a_tiled_map_is_a_scene_with_an_entity_for_each_layer_and_object() {
    let project = project(ATLAS);
    let solid = crate::tiled::TMX
        .replace("<data ", r#"<properties><property name="solid" type="bool" value="true"/></properties><data "#);
    let scene: Scene = project.write("m.tmx", solid).cooked().load("m.tmx");
    let summary = scene.entities.iter().map(|entity| {
        let components = entity.components.iter().map(|it| it.name.trim_start_matches("oriel."));
        format!("{} {:?}: {}", entity.name, entity.parent, Vec::from_iter(components).join(" "))
    });
    let wanted = [
        "7 None: Transform",
        "Floor Some(0): Transform TileLayer TileCollider",
        "layer None: Visibility Transform",
        "Wall Some(2): Transform MapObject",
        "object Some(2): Transform MapObject",
    ];
    assert_eq!(Vec::from_iter(summary), wanted);
    assert_eq!(scene.entities[1].components[1].fields["color"], json!([1.0, 1.0, 1.0, 0.5]));
    assert_eq!(scene.entities[3].components[1].fields["properties"], r#"{"hp":3}"#);
}

#[test]
fn a_turned_hexagon_is_refused_by_name() {
    let hexagonal = crate::tiled::TMX.replace("\"orthogonal\"", "\"hexagonal\" hexsidelength=\"1\"");
    let error = refusal("m.tmx", hexagonal.replace("2147483650", "536870914"));
    assert!(error.code == Code::FeatureUnsupported && error.to_string().contains("hexagonal"), "{error}");
}
