use std::fs;

use serde_json::json;

use crate::support::{new_project, oriel, triangle, write};

#[test]
fn a_list_cooks_nothing_and_a_move_keeps_the_guid() {
    let project = new_project();
    let run = |line: &[&str]| oriel(project.path(), line);
    write(project.path(), "assets/a.gltf", triangle(json!({})));
    write(project.path(), "assets/b.scene.json", r#"{ "entities": { "a": { "scene": "a.gltf" } } }"#);
    assert_eq!(run(&["asset", "list"]).value()["items"][0]["freshness"], "not-cooked");
    assert_eq!(run(&["check"]).value()["problems"], json!([]));
    let before = run(&["asset", "list", "a.gltf"]).value();
    assert_eq!(
        [&before["freshness"], &before["artifact"], &before["dependents"][0]],
        ["current", "not-checked", "b.scene.json"]
    );
    assert_eq!(run(&["asset", "mv", "a.gltf", "models/"]).value()["rewritten"], json!(["b.scene.json"]));
    assert_eq!(run(&["asset", "list", before["guid"].as_str().unwrap()]).value()["path"], "models/a.gltf");
    assert_eq!(run(&["asset", "list", "a.gltf"]).error("asset-not-found")["detail"]["nearest"], "models/a.gltf");
}

#[test]
fn a_damaged_pack_fails_verify_and_check_until_it_is_rebuilt() {
    let project = new_project();
    let run = |line: &[&str]| oriel(project.path(), line);
    run(&["cook"]).value();
    for pack in fs::read_dir(project.path().join(".oriel/cooked/packs")).unwrap().flatten() {
        fs::write(pack.path(), vec![0; pack.metadata().unwrap().len() as usize]).unwrap();
    }
    run(&["asset", "verify"]).error("asset-corrupt");
    run(&["check"]).error("asset-corrupt");
    assert_eq!(run(&["asset", "rebuild", "main.scene.json"]).value()["cooked"], 1);
    assert_eq!(run(&["asset", "verify"]).value()["items"][0]["artifact"], "passed");
}
