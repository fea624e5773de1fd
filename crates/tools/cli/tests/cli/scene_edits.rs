//! Editing scene files through a session.

use std::fs;

use serde_json::json;

use crate::{
    sessions::project,
    support::{Session, write},
};

const FILE: &str = "assets/main.scene.json";
const SCENE: &str = r#"// The first level.
{ "format": 1,
  "entities": {
    "camera": { "Transform": { "position": [0.0, 0, /* back */ 6] }, "oriel.Camera": {} },
    // Don't move this.
    "box": {
      "MeshRenderer": { "mesh": "builtin:cube" },
      "Walker": { "speed": 3, "friend": "hat", }, // brisk
    },
    "hat": { "parent": "box", "Disabled": {} }, // é
    "tree": { "scene": "tree.scene.json" } // last
  } }
"#;

fn start(project: &tempfile::TempDir) -> Session<'_> {
    write(project.path(), FILE, SCENE);
    write(
        project.path(),
        "assets/tree.scene.json",
        r#"{ "entities": { "trunk": {}, "leaf": { "parent": "trunk" } } }"#,
    );
    Session::start(project.path(), &["--no-gpu"])
}

fn scene(session: &Session, line: &str) -> crate::support::Answer {
    session.line(&format!("scene {line}"))
}

#[test]
fn an_edit_changes_only_its_own_text_and_undoing_it_gives_the_same_bytes_in_any_encoding() {
    let project = project();
    let session = start(&project);
    let hat = "    \"hat\": { \"parent\": \"box\", \"Disabled\": {} }, // é\n";
    let cases: [(&str, &[(&str, &str)]); 13] = [
        ("set camera Transform.position [0,2,7]", &[("0, /* back */ 6", "2, /* back */ 7")]),
        ("set camera Camera.near 1", &[("Camera\": {}", "Camera\": { \"near\": 1 }")]),
        ("set camera Transform null", &[("\"Transform\": { \"position\": [0.0, 0, /* back */ 6] }, ", "")]),
        (
            "set box Walker {\"speed\":4,\"mood\":\"cross\"}",
            &[("3, \"friend\": \"hat\"", "4, \"friend\": \"hat\", \"mood\": \"cross\"")],
        ),
        (
            "set box Transform.scale [2,2,2]",
            &[("// brisk\n", "// brisk\n      \"Transform\": { \"scale\": [2, 2, 2] },\n")],
        ),
        ("set box MeshRenderer.mesh null", &[("{ \"mesh\": \"builtin:cube\" }", "{}")]),
        ("set box Walker null", &[("      \"Walker\": { \"speed\": 3, \"friend\": \"hat\", }, // brisk\n", "")]),
        ("set hat Disabled null", &[(", \"Disabled\": {}", "")]),
        (
            "set tree Walker.speed 1 --within leaf",
            &[("json\" }", "json\", \"overrides\": { \"leaf\": { \"Walker\": { \"speed\": 1 } } } }")],
        ),
        ("add é {\"parent\":\"box\"}", &[(" // last\n", ", // last\n    \"é\": { \"parent\": \"box\" }\n")]),
        ("remove tree", &[(", // é\n    \"tree\": { \"scene\": \"tree.scene.json\" } // last", " // é")]),
        ("remove box", &[(&SCENE[SCENE.find("    \"box").unwrap()..SCENE.find(hat).unwrap()], ""), (hat, "")]),
        ("rename hat cap", &[("\"hat\"", "\"cap\"")]),
    ];
    fn windows(text: &str) -> String {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }
    let utf16 = |text: &str| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [|text| text.into(), |text| windows(text).into(), utf16];
    for (encode, step) in encodings.into_iter().zip([1, 3, 9]) {
        write(project.path(), FILE, encode(SCENE));
        let save = || (scene(&session, "save").value(), fs::read(project.path().join(FILE)).unwrap()).1;
        for (line, changes) in cases.iter().skip(step / 3).step_by(step) {
            assert_eq!(scene(&session, line).value()["unsaved"], json!(["main.scene.json"]), "{line}");
            let (saved, wanted) =
                (save(), changes.iter().fold(SCENE.to_owned(), |text, (old, new)| text.replace(old, new)));
            assert!(saved == encode(&wanted), "{line}:\n{}", String::from_utf8_lossy(&saved));
            scene(&session, "undo").value();
            assert!(save() == encode(SCENE), "{line}");
        }
    }
}

#[test]
fn a_preview_shows_edits_at_once_and_play_gets_them_when_they_are_saved() {
    let project = project();
    let session = start(&project);
    session.run(&["preview", "open", "main.scene.json"]).value();
    let get = |name, field: &str, on| {
        session.run(&["get", name, "--fields", field, "--on", on]).value()["fields"][field].take()
    };
    let speeds = || json!([get("box", "Walker.speed", "preview"), get("box", "Walker.speed", "play")]);
    for (line, code) in [
        ("set box Walker.sped 1", "unknown-field"),
        ("set box Walker.speed \"fast\"", "invalid-value"),
        ("set box MeshRenderer.mesh tree.scene.json", "asset-wrong-kind"),
        ("set bx Walker.speed 1", "unknown-scene-key"),
        ("set box parent hat", "scene-cycle"),
        ("set trunk scene main.scene.json --scene tree.scene.json", "scene-cycle"),
        ("remove hat", "invalid-value"),
        ("add box", "invalid-value"),
        ("add thing 5", "invalid-value"),
        ("rename box a/b", "invalid-value"),
        ("revert --scene man.scene.json", "asset-not-found"),
        ("undo", "nothing-to-undo"),
    ] {
        scene(&session, line).error(code);
    }
    assert_eq!(scene(&session, "set box Walker.speed 3.0").value()["changed"], false);
    scene(&session, "set box Walker.speed 5").value();
    assert_eq!(speeds(), json!([5.0, 3.0]));
    assert_eq!(scene(&session, "undo").value()["unsaved"], json!([]));
    assert_eq!(speeds(), json!([3.0, 3.0]));
    scene(&session, "redo").value();
    scene(&session, "set leaf Walker.speed 9 --scene tree.scene.json").value();
    assert_eq!(get("leaf", "Walker.speed", "preview"), 9.0);
    assert_eq!(fs::read_to_string(project.path().join(FILE)).unwrap(), SCENE);
    session.run(&["dev", "stop"]).error("scene-unsaved");
    session.run(&["publish"]).error("scene-unsaved");
    assert_eq!(scene(&session, "save").value()["saved"], json!(["main.scene.json", "tree.scene.json"]));
    assert_eq!(speeds(), json!([5.0, 5.0]));

    let line = session.run(&["origin", "leaf"]).value()["items"].take();
    let brief = |at: usize| json!([line[at]["name"], line[at]["scene"], line[at]["place"], line[at]["holder"]]);
    assert_eq!(brief(0), json!(["leaf", "tree.scene.json", 0, line[2]["id"]]));
    assert_eq!(brief(2), json!(["tree", "main.scene.json", 2, null]));
    let last = session.run(&["tree", "--depth", "0", "--skip", "2"]).value();
    assert_eq!(json!([last["roots"], last["items"][0]["name"]]), json!([3, "tree"]));
}

#[test]
fn a_file_that_changed_on_disk_is_never_overwritten() {
    let project = project();
    let session = start(&project);
    let (theirs, on_disk) = (SCENE.replace("brisk", "slow"), || fs::read_to_string(project.path().join(FILE)).unwrap());
    scene(&session, "set box Walker.speed 5").value();
    write(project.path(), FILE, &theirs);
    assert_eq!(session.run(&["workspace"]).value()["conflicts"], json!(["main.scene.json"]));
    assert_eq!(scene(&session, "save").error("file-changed")["detail"]["file"], FILE);
    assert_eq!(on_disk(), theirs);

    scene(&session, "revert").value();
    scene(&session, "set box Walker.speed 6").value();
    scene(&session, "save").value();
    assert_eq!(on_disk(), theirs.replace("\"speed\": 3", "\"speed\": 6"));
    write(project.path(), FILE, SCENE);
    scene(&session, "undo").error("nothing-to-undo");
    assert_eq!(scene(&session, "get box").value()["members"]["Walker"]["speed"], 3);
}

#[test]
fn an_edit_that_would_break_another_entity_or_scene_is_refused() {
    let project = project();
    write(project.path(), "assets/a.scene.json", r#"{ "format": 1, "entities": { "leaf": {} } }"#);
    write(project.path(), "assets/b.scene.json", r#"{ "format": 1, "entities": {} }"#);
    let session = start(&project);
    let edit = |scene: &str, words: &[&str]| session.run(&[&["scene"], words, &["--scene", scene]].concat());
    let refusal = |scene, words: &[&str]| edit(scene, words).error("invalid-value")["expected"].to_string();

    edit("b.scene.json", &["add", "x", r#"{"scene":"a.scene.json","overrides":{"leaf":{"Transform":{}}}}"#]).value();
    edit("a.scene.json", &["add", "y", r#"{"scene":"b.scene.json"}"#]).error("scene-cycle");
    assert!(refusal("a.scene.json", &["rename", "leaf", "twig"]).contains("`x` in `b.scene.json`"));
    session.run(&["scene", "save"]).value();
    assert!(refusal("a.scene.json", &["remove", "leaf"]).contains("`x` in `b.scene.json`"));
    assert!(refusal("main.scene.json", &["remove", "hat"]).contains("`box.Walker.friend`"));

    edit("b.scene.json", &["remove", "x"]).value();
    edit("a.scene.json", &["add", "y", r#"{"scene":"b.scene.json"}"#]).value();
    edit("a.scene.json", &["rename", "leaf", "twig"]).value();
}

#[test]
fn a_previews_own_light_goes_out_when_the_scene_gets_one() {
    let project = project();
    let session = start(&project);
    session.run(&["preview", "open", "main.scene.json", "--name", "level"]).value();
    let suns = || session.run(&["query", "DirectionalLight", "--on", "level"]).value()["items"].clone();
    assert_eq!(suns()[0]["name"], "(preview)");
    session.run(&["scene", "add", "sun", r#"{"DirectionalLight":{}}"#]).value();
    assert_eq!(json!([suns()[0]["name"], suns()[1]]), json!(["sun", null]));
}
