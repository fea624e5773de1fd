//! Identity, the cache and publication.

use std::fs;

use oriel_assets::Texture;
use oriel_cook::{Freshness, cook_project};
use oriel_core::Code;

use crate::{evidence::about, scenes::nesting, support::*};

/// A scene that nests a model, whose buffer is a file of its own.
pub fn small_project() -> Project {
    let (model, project) = (Model::new(), Project::new());
    project.write("m.gltf", model.gltf(Some("m.bin"))).write("m.bin", &model.binary);
    project.write("main.scene.json", nesting("m.gltf")).write("t.png", png(1, &[[1; 4]]));
    project
}

#[test]
fn only_what_changed_is_cooked_again() {
    let project = small_project();
    assert_eq!(project.counts(), (3, 0));
    assert_eq!(project.counts(), (0, 3));
    assert_eq!(project.write("t.png", png(1, &[[1; 4]])).counts(), (0, 3), "the same bytes, written again");
    assert_eq!(project.write("t.png", png(1, &[[2; 4]])).counts(), (1, 2));
    assert_eq!(project.write("t.png", png(1, &[[1; 4]])).counts(), (0, 3), "an edit that is undone");
    assert_eq!(project.output().load::<Texture>("t.png").data, [1; 4]);
    assert_eq!(project.write("m.bin", [0; 36]).counts(), (1, 2), "a file that a model reads");
    assert_eq!(cook_project(&project.root(), schemas(), true, &|_, _| {}).unwrap().cooked, 3);
}

#[test]
fn the_same_sources_give_the_same_bytes_anywhere() {
    assert_eq!(small_project().cooked().catalog.encode(), small_project().cooked().catalog.encode());
}

#[test]
fn a_guid_moves_with_its_sidecar_and_is_never_given_out_again() {
    let project = small_project();
    let guid = project.cooked().row("t.png").guid;
    for end in ["", ".meta.json"] {
        fs::rename(project.file(&format!("t.png{end}")), project.file(&format!("u.png{end}"))).unwrap();
    }
    let output = project.write("t.png", png(1, &[[3; 4]])).cooked();
    assert_eq!(output.row("u.png").guid, guid);
    assert_ne!(output.row("t.png").guid, guid);
}

#[test]
fn a_copied_sidecar_is_reported_and_the_original_keeps_its_guid() {
    let project = small_project();
    let before = project.cooked().catalog;
    for end in ["", ".meta.json"] {
        fs::copy(project.file(&format!("t.png{end}")), project.file(&format!("a.png{end}"))).unwrap();
    }
    for _ in 0..2 {
        let error = project.problem();
        assert_eq!(error.code, Code::DuplicateSourceId);
        assert_eq!([&error.detail["file"], &error.detail["other"]], ["assets/a.png.meta.json", "assets/t.png"]);
        assert_eq!(project.output().catalog, before.clone().with_failures([("a.png".into(), error)].into()));
    }
}

#[test]
fn a_broken_source_or_sidecar_keeps_its_last_good_version() {
    for (file, text) in [("m.gltf", "{"), ("m.bin", ""), ("t.png.meta.json", "<<<<<<< HEAD"), ("main.scene.json", "")] {
        let project = small_project();
        let before = project.cooked().catalog;
        assert_eq!(project.write(file, text).problem().code, Code::FileMalformed, "{file}");
        let after = project.output().catalog;
        assert!(after.rows().eq(before.rows()), "{file}");
        assert_eq!(Vec::from_iter(after.failures().values().map(|error| &error.code)), [&Code::FileMalformed]);
        assert_eq!(fs::read(project.file(file)).unwrap(), text.as_bytes(), "cooking never overwrites it");
    }
}

#[test]
fn a_deleted_source_stays_only_while_a_last_good_scene_needs_it() {
    let project = small_project();
    let before = project.cooked().catalog;
    fs::remove_file(project.file("m.gltf")).unwrap();
    assert_eq!(project.problem().code, Code::AssetNotFound);
    assert!(project.output().catalog.rows().eq(before.rows()));
    fs::remove_file(project.file("main.scene.json")).unwrap();
    assert_eq!(project.cooked().catalog.rows().count(), 1);
}

#[test]
fn a_lost_pack_or_a_damaged_cache_is_made_again() {
    let project = small_project();
    let before = project.cooked();
    fs::write(project.root().join(".oriel/cooked").join(&before.row("t.png").location.pack), "x").unwrap();
    assert_eq!(project.counts(), (1, 2));
    for file in files_in(&project.root().join(".oriel"), &["json"]) {
        fs::write(file, "{").unwrap();
    }
    assert_eq!(project.cooked().catalog, before.catalog);
}

#[test]
fn cooking_files_writes_nothing_beside_them() {
    let project = small_project();
    let list = || files_in(&project.root(), &["json", "gltf", "bin", "png", "pack", "tmp"]);
    let before = list();
    let output = Output::of(&project.file("main.scene.json")).unwrap();
    assert_eq!(list(), before);
    assert_eq!(output.row("#mesh/Tri").guid, project.cooked().row("#mesh/Tri").guid);
    assert_eq!(Output::of(&project.file("gone.glb")).err().unwrap().code, Code::FileNotFound);
}

#[test]
fn hidden_files_and_links_back_up_are_not_sources() {
    let project = small_project();
    project.write("._t.png", "resource fork").write("notes.txt", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.file("up")).unwrap();
    assert_eq!(project.counts(), (3, 0));
}

#[test]
fn in_a_fresh_clone_the_file_that_an_id_was_made_for_keeps_it() {
    let project = small_project();
    let guid = project.cooked().row("t.png").guid;
    for end in ["", ".meta.json"] {
        fs::copy(project.file(&format!("t.png{end}")), project.file(&format!("a.png{end}"))).unwrap();
    }
    fs::remove_dir_all(project.root().join(".oriel")).unwrap();
    assert_eq!(project.problem().detail["file"], "assets/a.png.meta.json");
    assert_eq!(project.output().row("t.png").guid, guid);
    let copy = about(&project, "a.png", false);
    assert_eq!((copy.freshness, copy.guid), (Freshness::Failed, None));
    assert_eq!(copy.problems[0].code, Code::DuplicateSourceId);
}

#[test]
fn a_sidecar_with_only_settings_is_given_an_id_and_keeps_the_one_that_it_had() {
    let project = Project::new();
    let id = "0f8fad5b-d9cb-469f-a165-70867728950e";
    project.write("t.png", png(1, &[[1; 4]])).write("t.png.meta.json", format!(r#"{{ "id": "{id}" }}"#));
    let guid = project.cooked().row("t.png").guid;
    project.write("t.png.meta.json", "\u{feff}// {é}\r\n{ \"colorSpace\": \"linear\" }");
    let output = project.write("u.png", png(1, &[[1; 4]])).write("u.png.meta.json", "{}").cooked();
    assert_eq!((output.row("t.png").guid, output.row("t.png").facts["colorSpace"].as_str()), (guid, Some("linear")));
    let written = fs::read_to_string(project.file("t.png.meta.json")).unwrap();
    assert_eq!(written, format!("// {{é}}\r\n{{ \"id\": \"{id}\", \"colorSpace\": \"linear\" }}"));
    assert!(fs::read_to_string(project.file("u.png.meta.json")).unwrap().contains("\"id\""));
    assert_eq!(project.counts(), (0, 2));
}

#[test]
fn a_setting_that_would_do_nothing_is_refused() {
    let cases = [
        ("t.png", r#"{ "lods": 2 }"#, Code::UnknownField),
        ("m.gltf", r#"{ "colorSpace": "linear" }"#, Code::UnknownField),
        ("t.png", r#"{ "layers": 2 }"#, Code::InvalidValue),
    ];
    for (file, sidecar, code) in cases {
        let project = small_project();
        let error = project.write(&format!("{file}.meta.json"), sidecar).cook().problems.remove(0);
        assert_eq!(error.code, code, "{sidecar}");
    }
}
