//! Lights and shadows, from a game's files to its picture.

use std::{f32::consts::PI, path::Path};

use serde_json::{Value, json};

use crate::support::{Picture, Session, new_ts_project, write};

/// A Lambertian wall, two metres across, under these lights. A luminance of 1 is white.
fn stage(project: &Path, mut entities: Value) -> Session<'_> {
    let ev100 = -1.2_f32.log2();
    let camera = json!({ "projection": "orthographic", "height": 2, "tonemap": "linear", "ev100": ev100 });
    let wall = json!({ "mesh": "builtin:quad", "material": "wall.material.json" });
    entities["camera"] = json!({ "Transform": { "position": [0, 0, 5] }, "Camera": camera });
    entities["wall"] = json!({ "Transform": { "scale": [2, 2, 2] }, "MeshRenderer": wall });
    write(project, "src/game.ts", "export default function game(): void {}\n");
    write(project, "assets/wall.material.json", r#"{ "baseColor": [1, 1, 1], "specular": 0 }"#);
    write(project, "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    Session::start(project, &["--size", "33x33"])
}

fn shoot(session: &Session) -> (Picture, Value) {
    let reply = session.run(&["shot", "--out", ".oriel/shot.png"]).value();
    (Picture::read(&session.0.join(".oriel/shot.png")), reply["errors"].clone())
}

/// An IES file that has 2 cd along its axis, and these at 45 degrees from it.
fn profile(planes: &[(u32, u32)]) -> String {
    let angles: String = planes.iter().map(|plane| format!("{} ", plane.0)).collect();
    let values: String = planes.iter().map(|plane| format!("2 {} 0\n", plane.1)).collect();
    format!("IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 {} 1 2 0 0 0\n1 1 9\n0 45 90\n{angles}\n{values}", planes.len())
}

#[test]
fn a_spot_gives_the_candelas_of_its_ies_file_under_every_symmetry_and_a_roll() {
    let project = new_ts_project();
    // What each file holds, then its candelas at 0, 90, 180 and 270 degrees around.
    let files = [
        (&[(0, 2)][..], [2, 2, 2, 2]),
        (&[(0, 1), (90, 3)], [1, 3, 1, 3]),
        (&[(0, 1), (90, 3), (180, 2)], [1, 3, 2, 3]),
        (&[(90, 1), (180, 3), (270, 2)], [3, 1, 3, 2]),
        (&[(0, 1), (90, 2), (180, 3), (270, 4), (360, 1)], [1, 2, 3, 4]),
    ];
    for (nth, (planes, _)) in files.iter().enumerate() {
        write(project.path(), &format!("assets/{nth}.ies"), profile(planes));
    }
    // It is as high as 12 pixels are wide.
    let height = 24.0 / 33.0_f32;
    let lamp = json!({ "Transform": { "position": [0, 0, height] }, "SpotLight": { "profile": "0.ies" } });
    let session = stage(project.path(), json!({ "lamp": lamp }));
    let rolled = (4, PI / 2.0, [4, 1, 2, 3]);
    for (nth, roll, wanted) in (0..).zip(files).map(|(nth, file)| (nth, 0.0, file.1)).chain([rolled]) {
        let fields = json!({ "profile": format!("{nth}.ies"), "roll": roll });
        session.run(&["set", "lamp", "SpotLight", &fields.to_string()]).value();
        let (picture, _) = shoot(&session);
        let found = [[28, 16], [16, 4], [4, 16], [16, 28]].map(|[x, y]| {
            let luminance = ((f32::from(picture.at(x, y)[0]) / 255.0 + 0.055) / 1.055).powf(2.4);
            luminance * PI * height * height * 8.0_f32.sqrt()
        });
        assert!(found.iter().zip(wanted).all(|(found, it)| (found / it as f32 - 1.0).abs() < 0.02), "{nth}: {found:?}");
    }
}

#[test]
fn a_light_past_the_shadow_budget_is_named_and_a_script_can_ask_first() {
    let project = new_ts_project();
    let lamp = json!({ "Transform": { "position": [-0.5, 0, 1] }, "PointLight": { "intensity": 3 } });
    let card = json!({ "position": [0, 0, 0.5], "scale": [0.3, 0.3, 0.3] });
    let entities = json!({
        "big": { "Transform": { "position": [99, 0, 0] }, "PointLight": {}, "Shadows": { "resolution": 64 } },
        "card": { "Transform": card, "MeshRenderer": { "mesh": "builtin:quad" } },
        "lamp": lamp,
        "sky": { "EnvironmentLight": { "luminance": 0 } },
    });
    let session = stage(project.path(), entities);
    let eval = |code: &str| session.run(&["eval", code]).value()["result"].clone();
    let check = |side: u32| {
        eval(&format!(
            "let said = 'fits'; try {{ shadows.check(world.find('sky'), {{ resolution: {side} }}) }} catch (e) {{ said = e.code }} said"
        ))
    };
    assert_eq!([check(512), check(1024)], ["fits", "shadow-budget-exceeded"]);
    assert!(shoot(&session).0.at(24, 16)[0] > 100);

    session.run(&["set", "sky", "Shadows", r#"{ "resolution": 1024 }"#]).value();
    session.run(&["set", "lamp", "Shadows", r#"{ "resolution": 100 }"#]).value();
    let (picture, errors) = shoot(&session);
    assert_eq!((&errors[0]["code"], &errors[0]["detail"]["entity"]), (&json!("shadow-budget-exceeded"), &json!("sky")));
    assert_eq!((errors.as_array().unwrap().len(), picture.at(24, 16)[0]), (1, 0), "the others keep theirs");
    let budget = eval("shadows.budget()");
    assert_eq!(budget["freeMaps"], 192 - 12);
    assert_eq!(budget["lights"][1], json!({ "name": "lamp", "maps": 6, "resolution": 128, "granted": true }));
    assert_eq!(budget["lights"][2]["granted"], false);
}
