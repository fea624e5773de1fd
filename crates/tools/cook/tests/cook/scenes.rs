//! Scene files.

use std::cell::Cell;

use oriel_assets::{BuiltinMesh, Scene};
use oriel_cook::{Schemas, cook_project};
use oriel_core::{
    Code, json,
    schema::{Field, FieldType, Schema},
};

use crate::support::*;

pub fn scene(entities: &str) -> String {
    format!("{{ \"format\": 1, \"entities\": {{\n{entities}\n}} }}")
}

pub fn nesting(path: &str) -> String {
    scene(&format!(r#""inner": {{ "scene": "{path}" }}"#))
}

#[test]
fn parents_may_come_in_any_order_and_entity_fields_follow_them() {
    let text = scene(r#""c": { "parent": "b", "Portal": { "exit": "c" } }, "x": {}, "b": { "parent": "a" }, "a": {}"#);
    let scene: Scene = cook_one("s.scene.json", text).unwrap().load("s.scene.json");
    let tree: Vec<_> = scene.entities.iter().map(|entity| (entity.name.as_str(), entity.parent)).collect();
    assert_eq!(tree, [("a", None), ("b", Some(0)), ("c", Some(1)), ("x", None)]);
    assert_eq!(fields(&scene, "c", "Portal")["exit"], 2);
}

#[test]
fn assets_are_named_by_path_key_builtin_name_or_guid() {
    let project = Project::new();
    let mesh = project.write("models/m#1.glb", Model::new().glb()).cooked().row("#mesh/Tri").guid;
    let names = [
        "models/m#1.glb#mesh/Tri",
        "../models/m#1.glb#mesh/Tri",
        "models\\m#1.glb#mesh/Tri",
        &mesh.to_string(),
        "builtin:cube",
    ];
    for (name, guid) in names.into_iter().zip([mesh, mesh, mesh, mesh, BuiltinMesh::Cube.handle().guid()]) {
        project.write(
            "levels/s.scene.json",
            scene(&format!(r#""e": {{ "oriel.MeshRenderer": {{ "mesh": {} }} }}"#, json!(name))),
        );
        for output in [project.cooked(), Output::of(&project.file("levels/s.scene.json")).unwrap()] {
            assert_eq!(fields(&output.load("s.scene.json"), "e", "MeshRenderer")["mesh"], json!(guid), "{name}");
            assert_eq!(output.row("s.scene.json").dependencies, [guid]);
        }
    }
}

#[test]
fn each_mistake_has_a_code_a_place_and_the_nearest_name() {
    let cases = [
        (r#""é": { "Transfrom": {} }"#, Code::UnknownComponent, 8, Some("Transform")),
        (r#""a": { "parnet": "a" }"#, Code::UnknownComponent, 8, Some("parent")),
        (r#""a": { "Transform": { "positon": [0, 0, 0] } }"#, Code::UnknownField, 23, Some("position")),
        (r#""a": { "Transform": { "position": 3 } }"#, Code::InvalidValue, 23, None),
        (r#""a": { "Transform": 3 }"#, Code::InvalidValue, 8, None),
        (
            r#""a": { "parent": "bocks" }, "box": {}, "socks!!!!": {}, "blocks": {}"#,
            Code::UnknownSceneKey,
            8,
            Some("blocks"),
        ),
        (r#""a": { "Portal": { "exit": "dor" } }, "door": {}"#, Code::UnknownSceneKey, 20, Some("door")),
        (r#""a": { "Portal": { "exit": 0 } }"#, Code::InvalidValue, 20, None),
        (r#""a": { "scene": "Fxo.glb" }"#, Code::AssetNotFound, 8, Some("Fox.glb")),
        (r#""a": { "MeshRenderer": { "mesh": "builtin:cub" } }"#, Code::AssetNotFound, 26, Some("builtin:cube")),
        (
            r#""a": { "MeshRenderer": { "mesh": "Fox.glb#mesh/Try" } }"#,
            Code::AssetNotFound,
            26,
            Some("Fox.glb#mesh/Tri"),
        ),
        (r#""a": { "MeshRenderer": { "mesh": "Fox.glb" } }"#, Code::AssetWrongKind, 26, None),
        (r#""a": {}, "a": {}"#, Code::DuplicateKey, 10, None),
        (r#""a": { "parent": "b" }, "b": { "parent": "a" }"#, Code::SceneCycle, 32, None),
        (r#""a": { "scene": "s.scene.json" }"#, Code::SceneCycle, 8, None),
        (r#""a/b": {}"#, Code::InvalidValue, 1, None),
        (r#""a": nope"#, Code::FileMalformed, 6, None),
    ];
    let project = Project::new();
    for (entities, code, column, nearest) in cases {
        project.write("Fox.glb", Model::new().glb()).write("s.scene.json", scene(entities));
        assert_eq!(project.problem().detail["file"], "assets/s.scene.json");
        for error in [project.problem(), Output::of(&project.file("s.scene.json")).err().unwrap()] {
            let place = (error.detail["line"].as_u64(), error.detail["column"].as_u64());
            assert_eq!((&error.code, place), (&code, (Some(2), Some(column))), "{entities}: {error}");
            assert_eq!(error.detail.get("nearest").and_then(|name| name.as_str()), nearest, "{entities}");
        }
    }
}

#[test]
fn a_newer_format_is_refused_before_its_fields_are_judged() {
    assert_eq!(refusal("s.scene.json", r#"{ "things": [], "format": 2 }"#).code, Code::FormatTooNew);
    assert_eq!(refusal("s.scene.json", "[".repeat(100_000)).code, Code::FileMalformed);
    assert_eq!(refusal("s.scene.json", b"{ \"entities\": { \"caf\xe9\": {} } }").detail["column"], 21);
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let clean = scene(r#""é": { "Transform": { "position": [1, 2, 3] } }"#);
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy = format!("\u{feff}/* a */ {} // b", clean.replace('\n', "\r\n").replace("] }", ",], }"));
    let entities = |bytes: &[u8]| cook_one("s.scene.json", bytes).unwrap().load::<Scene>(".json").entities;
    assert_eq!(entities(&utf16), entities(clean.as_bytes()));
    assert_eq!(entities(untidy.as_bytes()), entities(clean.as_bytes()));
}

#[test]
fn overrides_are_checked_like_components_and_need_a_scene() {
    let project = Project::new();
    let outer = |members: &str| {
        scene(&format!(r#""a": {{ {members} "overrides": {{ "b/c": {{ "Portal": {{ "exit": "a" }} }} }} }}"#))
    };
    project.write("inner.scene.json", scene("")).write("s.scene.json", outer(r#""scene": "inner.scene.json","#));
    let (path, component) = &project.cooked().load::<Scene>("s.scene.json").entities[0].overrides[0];
    assert_eq!((&**path, &*component.name, &component.fields["exit"]), ("b/c", "Portal", &json!(0)));
    assert_eq!(project.write("s.scene.json", outer("")).problem().detail["line"], 2);
}

#[test]
fn the_edit_that_closes_a_ring_of_scenes_is_the_one_refused() {
    let project = Project::new();
    project.write("a.scene.json", nesting("b.scene.json")).write("b.scene.json", scene(""));
    let good = project.cooked().catalog;
    let error =
        project.write("b.scene.json", scene(r#""x": { "SceneInstance": { "scene": "a.scene.json" } }"#)).problem();
    assert_eq!(error.detail["chain"], json!(["b.scene.json", "a.scene.json", "b.scene.json"]));
    assert_eq!(project.output().catalog, good.with_failures([("b.scene.json".into(), error)].into()));
    project.write("b.scene.json", scene(r#""x": { "Portal": { "scene": "a.scene.json" } }"#));
    assert_eq!(project.counts(), (1, 1), "scenes may name each other without nesting");
}

#[test]
fn a_scene_whose_nested_scene_never_cooked_is_left_out() {
    let project = Project::new();
    let report = project.write("a.scene.json", nesting("b.scene.json")).write("b.scene.json", "{").cook();
    let codes: Vec<_> = report.problems.iter().map(|problem| problem.code.clone()).collect();
    assert_eq!(codes, [Code::FileMalformed, Code::DependencyFailed]);
    assert_eq!(project.output().catalog.rows().count(), 0);
}

#[test]
fn the_game_is_asked_once_and_only_when_a_scene_needs_it() {
    let (project, asked) = (Project::new(), Cell::new(0));
    let cook = |field: &'static str| {
        let game = || {
            asked.set(asked.get() + 1);
            Ok(vec![Schema::new("Spin").with_field(Field::new(field, FieldType::F32))])
        };
        cook_project(&project.root(), Schemas { game: Some(Box::new(game)), ..schemas() }, false, &|_, _| {}).unwrap()
    };
    project.write("a.scene.json", scene(r#""a": { "Transform": {} }"#));
    assert_eq!((cook("speed").cooked, asked.get()), (1, 0));
    let spinning = scene(r#""a": { "Spin": { "speed": 1 } }"#);
    project.write("b.scene.json", &spinning).write("c.scene.json", &spinning);
    assert_eq!((cook("speed").cooked, asked.get()), (2, 1));
    assert_eq!(cook("speed").reused, 3);
    assert_eq!(cook("rate").problems[0].code, Code::UnknownField, "a cached scene is checked against new schemas");
}

#[test]
fn a_game_that_does_not_build_does_not_hide_a_mistake_in_a_built_in_component() {
    for (entities, code) in [
        (r#""a": { "Transform": { "position": 1 } }"#, Code::InvalidValue),
        (r#""a": { "Spin": {} }"#, Code::GameError),
    ] {
        let project = Project::new();
        project.write("a.scene.json", scene(entities));
        let schemas = Schemas { game: Some(Box::new(|| Err(oriel_core::Error::game("no build")))), ..schemas() };
        assert_eq!(cook_project(&project.root(), schemas, false, &|_, _| {}).unwrap().problems[0].code, code);
    }
}

#[test]
fn a_lost_name_gets_its_cause_or_a_suggestion_among_many_sources() {
    let project = Project::new();
    for at in 0..60 {
        project.write(&format!("levels/{at}.scene.json"), scene(""));
    }
    project.write("props/crate.glb", Model::new().glb()).write("props/crate.blend", "BLENDER");
    let error = |name: &str| project.write("a.scene.json", nesting(name)).problem();
    for name in ["props/crat.glb", "crate.glb", "drops/crate.glb"] {
        assert_eq!(error(name).detail["nearest"], "props/crate.glb", "{name}");
    }
    assert_eq!(error("props/crate.blend").code, Code::UnknownFormat);
}
