use std::fs;

use serde_json::json;

use crate::support::{corpus, folder, new_project, oriel, triangle, write};

#[test]
fn cook_reuses_what_has_not_changed_unless_cold() {
    let project = new_project();
    write(project.path(), "assets/a.gltf", triangle(json!({})));
    for (line, counts) in [(&["cook"][..], [2, 0]), (&["cook"], [0, 2]), (&["cook", "--cold"], [2, 0])] {
        let value = oriel(project.path(), line).value();
        assert_eq!(json!([value["cooked"], value["reused"]]), json!(counts), "{line:?}");
    }
}

#[test]
fn a_source_that_does_not_cook_fails_cook_and_run_and_each_is_named() {
    let project = new_project();
    write(project.path(), "assets/a.gltf", &triangle(json!({}))[..90]);
    write(project.path(), "assets/b.glb", "glTF");
    for line in [&["cook"][..], &["run", "--no-gpu", "--ticks", "1"]] {
        let answer = oriel(project.path(), line);
        assert!(answer.stderr.contains("b.glb"), "{}", answer.stderr);
        assert!(answer.error("file-malformed")["detail"]["file"].as_str().unwrap().ends_with("a.gltf"));
    }
}

#[test]
fn an_asset_is_the_same_by_file_by_path_and_by_guid() {
    let project = new_project();
    write(project.path(), "assets/models/a.gltf", triangle(json!({})));
    let inspect = |name: &str| oriel(project.path(), &["asset", "inspect", name]);
    let model = inspect("assets/models/a.gltf").value();
    assert_eq!(model["triangles"], 1);
    assert_eq!(inspect("models/a.gltf").value(), model);
    assert_eq!(inspect(model["guid"].as_str().unwrap()).value(), model);
    let mesh = model["contains"]["items"].as_array().unwrap().iter().find(|part| part["kind"] == "mesh").unwrap();
    assert_eq!(inspect(mesh["guid"].as_str().unwrap()).value()["triangles"], 1);
    assert_eq!(inspect("models/b.gltf").error("asset-not-found")["detail"]["nearest"], "models/a.gltf");
}

#[test]
fn a_lone_file_needs_no_project_and_gets_nothing_beside_it() {
    let here = folder();
    write(here.path(), "a.gltf", triangle(json!({})));
    assert_eq!(oriel(here.path(), &["asset", "inspect", "a.gltf"]).value()["triangles"], 1);
    assert_eq!(fs::read_dir(here.path()).unwrap().count(), 1);
    oriel(here.path(), &["asset", "inspect", "b.gltf"]).error("file-not-found");
    oriel(here.path(), &["asset", "inspect", "0b5d7f0e-3c55-5b8a-9d0e-6f1f4a6c2e11"]).error("project-not-found");
}

#[test]
fn a_long_list_of_parts_comes_in_pages() {
    let Some(model) = corpus("gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.glb") else { return };
    let (mut cursor, mut paths) = (json!(0), Vec::new());
    while !cursor.is_null() {
        let line = ["asset", "inspect", model.to_str().unwrap(), "--cursor", &cursor.to_string()];
        let contains = oriel(folder().path(), &line).value()["contains"].take();
        paths.extend(contains["items"].as_array().unwrap().iter().map(|part| part["path"].to_string()));
        cursor = contains["next"].clone();
    }
    assert!(paths.len() > 100 && paths.is_sorted_by(|a, b| a != b));
}

#[test]
fn inspecting_gives_the_evidence_and_tells_of_a_broken_source_by_its_last_good_version() {
    let project = new_project();
    write(project.path(), "assets/a.gltf", triangle(json!({})));
    write(project.path(), "assets/b.scene.json", r#"{ "entities": { "a": { "scene": "a.gltf" } } }"#);
    write(project.path(), "assets/c.glb", "glTF");
    let inspect = |name: &str| oriel(project.path(), &["asset", "inspect", name]);
    let model = inspect("a.gltf").value();
    assert_eq!(
        [&model["freshness"], &model["artifact"], &model["dependents"][0]],
        ["current", "passed", "b.scene.json"]
    );
    assert!(model["size"][0].as_f64().unwrap() > 0.0 && model["dependencies"][0].as_str().unwrap().contains("#mesh/"));
    inspect("c.glb").error("file-malformed");
    write(project.path(), "assets/a.gltf", "{");
    let broken = inspect("a.gltf").value();
    assert_eq!([&broken["freshness"], &broken["problems"][0]["code"]], ["last-known-good", "file-malformed"]);
}
