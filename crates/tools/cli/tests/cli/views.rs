//! Cameras, targets and effects, as a script and a tool see them.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, Session, new_ts_project, oriel, write};

/// A red square before the main camera, with these entities too.
fn project(more: Value) -> TempDir {
    let project = new_ts_project();
    let mut entities = json!({
        "camera": { "Transform": { "position": [0, 0, 3] }, "Camera": { "tonemap": "linear" } },
        "square": { "MeshRenderer": { "mesh": "builtin:quad", "material": "red.material.json" } },
    });
    more.as_object().unwrap().iter().for_each(|(name, entity)| entities[name] = entity.clone());
    write(project.path(), "assets/main.scene.json", json!({ "entities": entities }).to_string());
    write(project.path(), "assets/red.material.json", r#"{ "baseColor": [1, 0, 0], "unlit": true }"#);
    write(project.path(), "oriel.toml", "format = 1\nname = \"Views\"\nviewport = [96, 64]\n");
    write(project.path(), "src/game.ts", "export default function game(): void {}");
    project
}

fn eval(session: &Session, code: &str) -> Value {
    session.run(&["eval", code]).value()["result"].take()
}

fn target_is_made_resized_read_lost_and_destroyed(flags: &[&str]) {
    let project = project(json!({}));
    let session = Session::start(project.path(), flags);
    let run = |line: &str| session.run(&Vec::from_iter(line.split(' '))).value();
    let state = || {
        run("step 1");
        eval(&session, "targets.state(world.find('film'))")
    };
    let read = || {
        eval(&session, "targets.read(world.find('film'))");
        run("step 1");
        eval(
            &session,
            "const it = targets.receive()!; const at = (it.height / 2 * it.width + it.width / 2) * 4; [it.state, it.width, ...it.rgba.slice(at, at + 4)]",
        )
    };
    eval(&session, "world.spawn(Name('film'), RenderTarget({ width: 8, height: 8 }))");
    assert_eq!(json!([state(), read()]), json!(["uninitialised", ["uninitialised", 0]]));

    let eye = r#"{"Transform":{"position":[0,0,2]},"Camera":{"tonemap":"linear"},"Viewport":{"target":"film"}}"#;
    run(&format!("spawn eye {eye}"));
    assert_eq!(json!([state(), read()]), json!(["drawn", ["drawn", 8, 255, 0, 0, 255]]));
    run("set film RenderTarget.width 12");
    assert_eq!(read(), json!(["drawn", 12, 255, 0, 0, 255]));

    run("set eye Camera.active false");
    assert_eq!(json!([state(), read()[0]]), json!(["drawn", "drawn"]), "it keeps its picture");
    run("lose-device");
    assert_eq!(json!([state(), read()[0]]), json!(["uninitialised", "uninitialised"]));
    assert_eq!(
        run("report")["targets"],
        json!([{ "name": "film", "width": 12, "height": 8, "state": "uninitialised" }])
    );
    run("set eye Camera.active true");
    assert_eq!(read(), json!(["drawn", 12, 255, 0, 0, 255]));

    run("despawn eye");
    eval(&session, "const film = world.find('film'); targets.read(film); world.despawn(film)");
    assert_eq!(run("step 1")["errors"][0]["code"], "invalid-value");
    assert_eq!(run("report")["targets"], json!([]));
}

#[test]
fn a_script_makes_resizes_reads_and_destroys_a_target_that_outlives_its_device() {
    target_is_made_resized_read_lost_and_destroyed(&[]);
}

#[cfg(unix)]
#[test]
fn a_script_does_the_same_with_a_target_in_chromium() {
    target_is_made_resized_read_lost_and_destroyed(&["--web"]);
}

#[test]
fn a_held_picture_is_of_the_tick_that_asked_though_nobody_looked_then() {
    let project = project(json!({ "camera": { "Transform": { "position": [0, 0, 3] }, "HeldPicture": {} } }));
    let session = Session::start(project.path(), &[]);
    let run = |line: &str| session.run(&Vec::from_iter(line.split(' '))).value();
    let is_red = || {
        run("shot --out now.png");
        Picture::read(&project.path().join("now.png")).at(48, 32)[0] > 200
    };
    run("set square Visibility {\"state\":\"hidden\"}");
    run("step 1");
    assert!(is_red());
    for line in ["set camera HeldPicture.requests 1", "step 1", "set square Visibility.state \"inherited\"", "step 1"] {
        run(line);
    }
    assert!(!is_red());
}

#[test]
fn picks_labels_and_a_scripts_rays_land_through_a_viewport_and_its_distortion() {
    let project = project(json!({
        "bent": {
            "Transform": { "position": [-0.9, -1, 6] }, "Camera": { "priority": 1 },
            "Viewport": { "left": 0.4, "width": 0.6 }, "Distortion": { "amount": 0.6 },
        },
        "camera": { "Transform": { "position": [0, 0, 3] }, "Viewport": { "width": 0.4 }, "Layers": { "mask": 2 } },
    }));
    let session = Session::start(project.path(), &[]);
    session.run(&["eval", "cameras.project(world.find('bent'), [0, 0, 0])"]).error("eval-failed");
    session.run(&["step", "1"]).value();
    let label = session.run(&["shot", "--labels"]).value()["labels"][0].take();
    let [left, top, width, height] = [0, 1, 2, 3].map(|at| label["box"][at].as_f64().unwrap());
    let pixel = eval(&session, "cameras.project(world.find('bent'), [0, 0, 0])");
    let [x, y] = [0, 1].map(|at| pixel[at].as_f64().unwrap());
    assert!((left + width / 2.0 - x).abs() < 1.5 && (top + height / 2.0 - y).abs() < 1.5, "{label} and {pixel}");
    assert!(y < 17.5, "undistorted, it would be at 19.1, and it is at {y}");

    session.run(&["shot", "--out", "now.png"]).value();
    assert!(Picture::read(&project.path().join("now.png")).at(x as u32, y as u32)[0] > 200);
    let picked = session.run(&["pick", &(x as u32).to_string(), &(y as u32).to_string()]).value();
    assert_eq!(json!([picked["name"], picked["camera"]]), json!(["square", "bent"]));
    assert!((0..3).all(|axis| picked["position"][axis].as_f64().unwrap().abs() < 0.08), "{picked}");

    let code = format!("const it = cameras.ray(world.find('bent'), {pixel})!; it.direction.x / it.direction.z");
    assert!((eval(&session, &code).as_f64().unwrap() + 0.15).abs() < 1e-3);
    assert_eq!(eval(&session, "cameras.ray(world.find('bent'), [5, 5])"), Value::Null);
    session.run(&["set", "bent", "Camera.active", "false"]).value();
    assert_eq!(session.run(&["why", "square"]).value()["reason"], "other-layer");
}

#[test]
fn the_report_says_which_effects_ran_and_counts_only_the_pipelines_that_nothing_foretold() {
    let project = project(json!({
        "camera": { "Transform": { "position": [0, 0, 3] }, "Pipeline": { "asset": "a.pipeline.json" }, "Bloom": {} },
        "later": { "Transform": { "position": [0, 0, 3] }, "Camera": { "active": false, "priority": 1, "tonemap": "agx" }, "Taa": {} },
        "ghost": { "MeshRenderer": { "mesh": "builtin:sphere" }, "Visibility": { "state": "hidden" } },
    }));
    write(project.path(), "assets/a.pipeline.json", r#"{ "effects": ["Vignette"] }"#);
    let session = Session::start(project.path(), &[]);
    let after = |line: &str| {
        session.run(&Vec::from_iter(line.split(' '))).value();
        session.run(&["shot"]).value();
        session.run(&["report"]).value()
    };
    let report = after("set ghost Visibility.state \"inherited\"");
    let [bloom, vignette] = [0, 1].map(|at| &report["effects"][at]);
    assert_eq!(json!([bloom["name"], bloom["ran"]]), json!(["Bloom", false]));
    assert!(bloom["reason"].as_str().unwrap().contains("pipeline") && bloom["hint"].is_string());
    assert_eq!(vignette, &json!({ "name": "Vignette", "camera": "camera", "ran": true }));

    let report = after("set later Camera.active true");
    assert_eq!(report["effects"], json!([{ "name": "Taa", "camera": "later", "ran": true }]));
    assert!(report["pipelines"]["duringPlay"] == 0 && report["pipelines"]["ahead"] != 0, "{}", report["pipelines"]);
    let pipelines = after("set later Fxaa {}")["pipelines"].take();
    assert!(pipelines["duringPlay"] != 0 && pipelines["latest"].to_string().contains("fxaa"), "{pipelines}");
}

#[test]
fn an_aspect_letterboxes_and_pixel_art_then_shows_exactly_its_height() {
    let camera = json!({ "Transform": { "position": [0, 0, 3] }, "Viewport": { "aspect": 2 },
        "Camera": { "projection": "orthographic", "height": 2, "background": "#ffffff" } });
    let project = project(json!({ "camera": camera }));
    let session = Session::start(project.path(), &[]);
    let lit = || {
        session.line("step 1").value();
        session.line("shot --out now.png").value();
        let picture = Picture::read(&project.path().join("now.png"));
        let across = (0..96).filter(|&x| picture.at(x, 32)[0] > 100).count();
        let corner = eval(&session, "cameras.project(world.find('camera'), [-2, 1, 0]).toJSON().map(Math.round)");
        json!([across, (0..64).filter(|&y| picture.at(48, y)[0] > 100).count(), corner])
    };
    assert_eq!(lit(), json!([96, 48, [0, 8]]));
    session.line(r#"set camera PixelCamera {"pixelsPerUnit":10}"#).value();
    assert_eq!(lit(), json!([80, 40, [8, 12]]));
}

#[test]
fn render_settles_its_edges_unless_it_is_given_one_sample() {
    let project = project(json!({}));
    let partial = |samples| {
        let line = "render assets/main.scene.json --out a.png --size 32x32 --background transparent --samples";
        oriel(project.path(), &Vec::from_iter(line.split(' ').chain([samples]))).value();
        Picture::read(&project.path().join("a.png")).pixels.iter().filter(|it| !matches!(it[3], 0 | 255)).count()
    };
    assert!(partial("1") == 0 && partial("8") > 30);
}
