//! What can be learnt about assets without cooking.

use std::fs;

use oriel_cook::{Artifact, Evidence, Freshness, Schemas, cook_project, evidence, rebuild};
use oriel_core::{Code, schema::Schema};

use crate::{cache::small_project, gltf_extensions::animated, scenes::scene, support::*};

pub fn about(project: &Project, path: &str, verify: bool) -> Evidence {
    evidence(&project.root(), schemas().builtin, verify).unwrap().into_iter().find(|it| it.path == path).unwrap()
}

#[test]
fn freshness_follows_a_source_through_its_life() {
    let project = small_project();
    let now = |path| about(&project, path, false);
    assert_eq!((now("m.gltf").freshness, now("builtin:cube").freshness), (Freshness::NotCooked, Freshness::NotNeeded));
    assert!(
        !project.file("m.gltf.meta.json").exists() && !project.root().join(".oriel").exists(),
        "asking writes nothing"
    );
    project.counts();
    assert_eq!([now("m.gltf#mesh/Tri").freshness, now("main.scene.json").freshness], [Freshness::Current; 2]);
    project.write("m.bin", [0; 36]);
    assert_eq!((now("m.gltf").freshness, now("m.gltf").reason.as_str()), (Freshness::Stale, "`m.bin` changed"));
    project.write("t.png", "broken").write("new.png", "broken").cook();
    assert_eq!((now("m.gltf").freshness, now("m.gltf").reason.as_str()), (Freshness::Current, "`m.bin` changed"));
    assert_eq!((now("t.png").freshness, now("new.png").freshness), (Freshness::LastKnownGood, Freshness::Failed));
    assert_eq!(now("t.png").problems[0].code, Code::FileMalformed);
    project.write("t.png", png(1, &[[5; 4]]));
    assert_eq!((now("t.png").freshness, now("t.png").problems), (Freshness::Stale, vec![]));
    fs::remove_file(project.file("m.gltf")).unwrap();
    assert_eq!([now("m.gltf").freshness, now("main.scene.json").freshness], [Freshness::Stale; 2]);
}

#[test]
fn a_running_cook_shows_and_the_games_components_are_unknown() {
    let project = Project::new();
    project.write("a.scene.json", scene(r#""a": { "Spin": {} }"#));
    let game = || {
        assert_eq!(about(&project, "a.scene.json", false).freshness, Freshness::Cooking);
        Ok(vec![Schema::new("Spin")])
    };
    cook_project(&project.root(), Schemas { game: Some(Box::new(game)), ..schemas() }, false, &|_, _| {}).unwrap();
    assert_eq!(about(&project, "a.scene.json", false).freshness, Freshness::Unknown);
}

#[test]
fn a_damaged_pack_fails_its_check_until_it_is_rebuilt() {
    let project = small_project();
    let pack = project.root().join(".oriel/cooked").join(&project.cooked().row("t.png").location.pack);
    assert_eq!(
        [false, true].map(|verify| about(&project, "t.png", verify).artifact),
        [Artifact::NotChecked, Artifact::Passed]
    );
    fs::write(&pack, vec![0; fs::read(&pack).unwrap().len()]).unwrap();
    let damaged = about(&project, "t.png", true);
    assert_eq!((damaged.artifact, &damaged.problems[0].code), (Artifact::Failed, &Code::AssetCorrupt));
    assert_eq!(rebuild(&project.root(), &damaged.guid.unwrap().to_string(), schemas()).unwrap().cooked, 1);
    assert_eq!(about(&project, "t.png", true).artifact, Artifact::Passed);
}

#[test]
fn a_model_tells_its_size_clips_and_neighbours() {
    let project = small_project();
    project.write("a.glb", animated().glb()).counts();
    let (model, clips) = (about(&project, "m.gltf", false), about(&project, "a.glb", false).clips);
    assert_eq!(
        (model.size, model.inputs, clips),
        (Some([1.0, 1.0, 0.0]), vec!["m.bin".into()], vec!["a.glb#clip/Wave".into()])
    );
    assert_eq!([model.dependents, model.dependencies], [["main.scene.json"], ["m.gltf#mesh/Tri"]]);
}

#[test]
fn a_model_that_reads_an_image_is_among_its_dependents() {
    let project = small_project();
    project.write("kit/a.glb", Model::new().textured("../t.png").glb()).counts();
    assert_eq!(about(&project, "t.png", false).dependents, ["kit/a.glb"]);
}
