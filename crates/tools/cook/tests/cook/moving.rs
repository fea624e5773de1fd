//! Moving sources.

use std::fs;

use oriel_cook::move_source;
use oriel_core::{Code, Guid, Result};

use crate::{cache::small_project, formats, scenes::scene, support::*, tiled};

fn mv(project: &Project, from: &str, to: &str) -> Result<Vec<String>> {
    move_source(&project.root(), from, to, schemas())
}

fn guids(project: &Project) -> Vec<Guid> {
    let report = project.cook();
    assert_eq!((report.problems, report.warnings), (vec![], vec![]));
    let mut guids = Vec::from_iter(project.output().catalog.rows().map(|row| row.guid));
    guids.sort();
    guids
}

#[test]
fn a_move_keeps_guids_and_rewrites_only_the_names() {
    let project = small_project();
    let text = |path: &str| {
        let entities = format!(
            "\"m.gltf\": {{ \"scene\": \"{path}\" }}, // m.gltf\r\n\"é\": {{ \"parent\": \"m.gltf\", \"MeshRenderer\": {{ \"mesh\": \"{path}#mesh/Tri\", }} }}"
        );
        format!("\u{feff}{}", scene(&entities))
    };
    let before = guids(project.write("main.scene.json", text("m.gltf")));
    assert_eq!(mv(&project, "m.gltf", "my models/").unwrap(), ["my models/m.gltf", "main.scene.json"]);
    assert_eq!(fs::read_to_string(project.file("main.scene.json")).unwrap(), text("my models/m.gltf"));
    assert_eq!(guids(&project), before);
    assert!(!project.file("m.gltf.meta.json").exists());
    assert_eq!(mv(&project, "m.bin", "100% data/é#.bin").unwrap(), ["my models/m.gltf"]);
    assert_eq!(guids(&project), before);
}

#[test]
fn a_folder_moves_whole_and_a_relative_name_follows_its_file() {
    let project = small_project();
    project.write("kit/t2.png", png(1, &[[2; 4]])).write("kit/m.glb", Model::new().textured("t2.png").glb());
    let before = guids(project.write("kit/a.material.json", r#"{ "normalMap": { "texture": "t2.png" } }"#));
    assert_eq!(mv(&project, "kit", "props/kit2").unwrap(), [""; 0]);
    assert_eq!(mv(&project, "props/kit2/a.material.json", "b.material.json").unwrap(), ["b.material.json"]);
    assert_eq!(guids(&project), before);
}

#[test]
fn a_move_that_would_lose_something_is_not_begun() {
    let project = small_project();
    project.write("b.glb", Model::new().glb()).write("a.mtl", b"# \xe9\nnewmtl Wood\nmap_Kd t.png");
    let before = project.write("a.obj", formats::OBJ.replace("my looks", "a")).cooked().catalog;
    let moves = [
        ("t.png", "u.png"),
        ("m.gltf", "b.glb"),
        ("m.gltf", "../m.gltf"),
        ("m.gltf", "m.txt"),
        ("main.scene.json", "x.scene.json"),
        (".", "x"),
    ];
    for (from, to) in moves {
        assert_eq!(mv(&project, from, to).unwrap_err().code, Code::MoveRefused, "{from} to {to}");
    }
    assert_eq!(mv(&project, "m.glft", "n.gltf").unwrap_err().detail["nearest"], "m.gltf");
    assert_eq!(project.cooked().catalog, before);
}

#[test]
fn paths_in_binary_models_material_libraries_and_maps_are_rewritten() {
    let project = Project::new();
    project.write("t.png", png(2, &[[2; 4]; 2])).write("m.glb", Model::new().textured("t.png").glb());
    project
        .write("m.obj", formats::OBJ)
        .write("my looks.mtl", "newmtl Wood\r\nmap_Kd -s 1 2 -clamp on C:\\art\\t.png\r\n");
    project.write(
        "props.tsx",
        "<tileset tilewidth='1' tileheight='1'><tile id='4'><image source='t.png'/></tile></tileset>",
    );
    project.write("crate.tx", r#"<template><tileset firstgid="1" source="props.tsx"/><object gid="5"/></template>"#);
    project.write("a.tmx", tiled::TMX.replace(r#"<object id="2">"#, r#"<object template="crate.tx">"#));
    let before = guids(project.write("b.json", tiled::TMJ));

    let rewritten = mv(&project, "t.png", "it's R&D/t 100%.png").unwrap();
    assert_eq!(rewritten, ["a.tmx", "b.json", "m.glb", "my looks.mtl", "props.tsx"]);
    let library = fs::read_to_string(project.file("my looks.mtl")).unwrap();
    assert_eq!(library, "newmtl Wood\r\nmap_Kd -s 1 2 -clamp on it's R&D/t 100%.png\r\n");
    assert_eq!(mv(&project, "props.tsx", "sets/").unwrap(), ["crate.tx", "sets/props.tsx"]);
    for (at, name) in ["m.glb", "m.obj", "my looks.mtl", "crate.tx", "a.tmx", "b.json"].into_iter().enumerate() {
        assert!(!mv(&project, name, &format!("{at}/")).unwrap().is_empty(), "{name}");
    }
    // A texture's key holds its file's name, but everything still cooks with no warning.
    assert_eq!(guids(&project).len(), before.len());
}

#[test]
fn a_material_librarys_paths_are_written_from_its_own_folder() {
    let project = Project::new();
    project.write("m.obj", formats::OBJ).write("my looks.mtl", "newmtl Wood\nmap_Kd t.png\n");
    let before = guids(project.write("t.png", png(1, &[[2; 4]])));
    for (from, to, path) in [("my looks.mtl", "kit/", "../t.png"), ("t.png", "kit/maps/", "maps/t.png")] {
        mv(&project, from, to).unwrap();
        let library = fs::read_to_string(project.file("kit/my looks.mtl")).unwrap();
        assert_eq!(library, format!("newmtl Wood\nmap_Kd {path}\n"));
        assert_eq!(guids(&project), before);
    }
}
