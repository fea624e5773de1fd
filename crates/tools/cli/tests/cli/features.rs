//! A game's own passes, from their files to the picture and back.

use oriel::{App, AppSettings, Offscreen, cooked_content, prelude::*};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Picture, Session, new_ts_project, oriel, write};

pub const SIDE: u32 = 32;

/// A cooked project under an orthographic camera that shows 8 metres, at 4 pixels to each.
pub struct Set {
    pub app: App,
    pub renderer: Offscreen,
    _project: TempDir,
}

/// The same before it is cooked.
pub fn project(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let project = new_ts_project();
    let lens = json!({ "projection": "orthographic", "height": 8, "tonemap": "linear", "background": [0, 0, 0] });
    let scene = json!({ "entities": { "camera": { "Transform": { "position": [0, 0, 5] }, "Camera": lens } } });
    write(project.path(), "assets/main.scene.json", scene.to_string());
    write(project.path(), "oriel.toml", format!("format = 1\nname = \"Features\"\nviewport = [{SIDE}, {SIDE}]\n"));
    write(project.path(), "src/game.ts", "export default function game(): void {}");
    files.iter().for_each(|(path, text)| write(project.path(), &format!("assets/{path}"), text));
    project
}

/// The problem that cooking finds in each of these files, as its code, its file and line, and what was expected.
pub fn problem(files: &[(&str, &str)]) -> String {
    let project = project(files);
    let reply = oriel(project.path(), &["cook"]).reply;
    let error = reply["error"]["detail"]["problems"].get(0).unwrap_or(&reply["error"]);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let place = format!("{}:{}", text(&error["detail"]["file"]), error["detail"]["line"]);
    format!("{} {place} {} {}", text(&error["code"]), text(&error["expected"]), text(&error["hint"]))
}

impl Set {
    pub fn new(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let project = project(files);
        oriel(project.path(), &["cook"]).value();
        let settings = AppSettings::default().with_content(cooked_content(project.path()).unwrap());
        let mut app =
            App::with_settings(settings.with_scene("main.scene.json").with_viewport([SIDE; 2]), |_| Ok(())).unwrap();
        app.start().unwrap();
        Self { renderer: Offscreen::new(&mut app).unwrap(), app, _project: project }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut().unwrap()
    }

    pub fn find<T: oriel::Asset>(&mut self, name: &str) -> Handle<T> {
        self.world().resource::<Assets>().unwrap().find(name).unwrap()
    }

    pub fn step(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.app.step_frame().unwrap());
        self
    }

    pub fn draw(&mut self) -> Picture {
        let pixels = self.renderer.draw(&mut self.app).unwrap().rgba.as_chunks().0.to_vec();
        assert_eq!(self.app.take_errors(), []);
        Picture { size: [SIDE; 2], pixels }
    }

    /// The colour that is drawn at each of these places of the world.
    pub fn colors<const N: usize>(&mut self, places: [(f32, f32); N]) -> [[u8; 3]; N] {
        let picture = self.draw();
        places.map(|(x, y)| picture.at((16.0 + x * 4.0) as u32, (16.0 - y * 4.0) as u32)).map(|[r, g, b, _]| [r, g, b])
    }

    pub fn lose_device(&mut self) {
        self.renderer = Offscreen::new(&mut self.app).unwrap();
    }
}

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];

/// It counts its steps and sums the first number of each one's data. Its memory is 6 steps, and 2 more are kept.
const TALLY: [(&str, &str); 2] = [
    (
        "tally.feature.json",
        r#"{ "shader": "tally.wgsl", "feedback": "tally", "memory": 0.095, "parameters": { "by": { "type": "i32", "default": -1 } },
             "passes": { "count": { "at": "step", "workgroups": 1 } } }"#,
    ),
    (
        "tally.wgsl",
        "struct Tally { steps: atomic<u32>, sums: vec2f, down: i32 }
         var<storage, read_write> tally: Tally;
         @compute @workgroup_size(1) fn count() {
             atomicAdd(&tally.steps, 1u);
             tally.sums += vec2f(oriel::data(0u), f32(oriel::is_first_step()));
             tally.down += feature::by;
         }",
    ),
];

#[test]
fn each_tick_runs_once_with_its_own_data_however_its_frames_fare() {
    let mut set = Set::new(&TALLY);
    let program = set.find("tally.feature.json");
    let entity = set.world().spawn(RenderFeature::new(program)).unwrap();
    let extract = |time: Res<FixedTime>, mut all: Query<&mut RenderFeature>| {
        for mut feature in &mut all {
            feature.data = vec![time.tick as f32 + 1.0];
        }
    };
    set.world().add_system(FixedUpdate, extract).unwrap();
    // What is heard of a frame, at the next tick.
    let hear = |set: &mut Set| {
        set.draw();
        let feedback = set.step(1).world().resource_mut::<RenderFeedback>().unwrap();
        let heard = std::iter::from_fn(|| feedback.receive()).last().unwrap();
        assert_eq!(heard.entity, entity);
        (heard.tick, heard.numbers)
    };
    let after = |first: u64, last: u64| {
        let count = (last + 1 - first) as f64;
        (last, vec![count, (first..=last).sum::<u64>() as f64, 1.0, -count])
    };
    assert_eq!(hear(set.step(1)), after(1, 1));
    assert_eq!(hear(set.step(4)), after(1, 6), "five ticks in one frame");
    set.draw();
    assert_eq!(hear(&mut set), after(1, 7), "a frame that is drawn twice");
    hear(set.step(4));
    set.app.start_over();
    assert_eq!(hear(&mut set), after(1, 13), "a baseline, which holds steps that have run");
    set.app.publish(Vec::new(), true).unwrap();
    assert_eq!(set.step(1).renderer_error(), "invalid-frame");
    assert_eq!(hear(&mut set), after(1, 15), "a frame that never came");

    let snapshot = set.world().snapshot().unwrap();
    set.lose_device();
    assert_eq!(hear(&mut set), after(9, 16), "a new device runs what is kept");
    hear(set.step(3));
    set.world().restore(&snapshot).unwrap();
    assert_eq!(hear(&mut set), after(9, 16), "and so does a restore");
    assert_eq!(hear(set.step(20)), after(30, 37), "and a frame that is later than its memory");
}

impl Set {
    fn renderer_error(&mut self) -> String {
        let error = self.renderer.draw(&mut self.app).unwrap_err();
        self.app.take_errors();
        json!(error.code).as_str().unwrap().into()
    }
}

#[test]
fn filters_change_their_own_cameras_picture_in_order_and_by_their_parameters() {
    let mut set = Set::new(&[
        (
            "add.feature.json",
            r#"{ "shader": "add.wgsl", "parameters": { "more": { "type": "vec3", "default": [1, 0, 0] } } }"#,
        ),
        (
            "add.wgsl",
            "@fragment fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(oriel::picture(uv).rgb + feature::more, 1.0); }",
        ),
        (
            "turn.feature.json",
            r#"{ "shader": "turn.wgsl", "passes": { "turn": { "at": "display", "fragment": "turn" } } }"#,
        ),
        (
            "turn.wgsl",
            "@fragment fn turn(@location(0) uv: vec2f) -> @location(0) vec4f { return oriel::picture(uv).brga; }",
        ),
    ]);
    let (add, turn) = (set.find("add.feature.json"), set.find("turn.feature.json"));
    let (world, halves) = (set.world(), [(-2.0, 0.0), (2.0, 0.0)]);
    let left = world.find("camera").unwrap();
    let lens = *world.get::<Camera>(left).unwrap();
    world.insert(left, (Viewport::default().with_width(0.5), RenderFeature::new(add))).unwrap();
    let right = world.spawn((lens, Viewport::default().with_left(0.5).with_width(0.5))).unwrap();
    assert_eq!(set.colors(halves), [RED, BLACK]);

    let shared = set.world().spawn(RenderFeature::new(turn)).unwrap();
    set.world().spawn((RenderFeature::new(add).with("more", [0.0, 0.0, 1.0]), ChildOf(right))).unwrap();
    assert_eq!(set.colors(halves), [GREEN, RED]);
    set.world().get_mut::<RenderFeature>(shared).unwrap().active = false;
    set.world().get_mut::<RenderFeature>(left).unwrap().set("more", [1.0; 3]);
    assert_eq!(set.colors(halves), [WHITE, [0, 0, 255]]);

    set.world().get_mut::<RenderFeature>(left).unwrap().set("more", [1.0]);
    (0..2).for_each(|_| drop(set.renderer.draw(&mut set.app).unwrap()));
    let [error] = &set.app.take_errors()[..] else { panic!("it is reported once") };
    assert_eq!(json!([error.detail["entity"], error.detail["wanted"]]), json!(["camera", "3 numbers for `more`"]));
    assert_eq!(set.colors(halves)[0], RED, "and has its default");
}

#[test]
fn a_draw_shows_extracted_data_among_the_scenes_surfaces_and_a_still_one_sends_nothing() {
    let mut set = Set::new(&[
        (
            "marks.feature.json",
            r#"{ "shader": "marks.wgsl", "parameters": { "count": "i32" }, "bounds": { "min": [-3, -1, -1], "max": [3, 1, 1] },
                 "passes": { "marks": { "at": "scene", "mesh": "builtin:quad", "instances": "count" } } }"#,
        ),
        (
            "marks.wgsl",
            "@vertex fn vertex(in: oriel::Vertex, @builtin(instance_index) nth: u32) -> @builtin(position) vec4f {
                 return oriel::clip_position(in.position + vec3f(oriel::data(nth), 0.0, 0.0));
             }
             @fragment fn fragment() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }",
        ),
        ("red.material.json", r#"{ "baseColor": [1, 0, 0], "unlit": true }"#),
    ]);
    let (program, red, places) =
        (set.find("marks.feature.json"), set.find("red.material.json"), [(-2.0, 0.0), (0.0, 0.0), (2.0, 0.0)]);
    let marks =
        set.world().spawn(RenderFeature::new(program).with("count", [2.0]).with_data(vec![-2.0, 0.0, 2.0])).unwrap();
    set.world().spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(red), Transform::at(Vec3::Z))).unwrap();
    assert_eq!(set.colors(places), [GREEN, RED, BLACK]);
    set.world().get_mut::<RenderFeature>(marks).unwrap().set("count", [3.0]);
    set.world().insert(marks, Transform::at(Vec3::Z * 2.0)).unwrap();
    assert_eq!(set.colors(places), [GREEN; 3]);
    set.world().get_mut::<RenderFeature>(marks).unwrap().data = vec![2.0, 8.0, 8.0];
    assert_eq!(set.colors(places), [BLACK, RED, GREEN]);
    set.world().insert(marks, Transform::at(vec3(-8.0, 0.0, 2.0))).unwrap();
    assert_eq!(set.colors(places), [BLACK, RED, BLACK], "what it draws outside its bounds goes with them");

    let frame = set.step(1).app.publish(Vec::new(), false).unwrap();
    assert!(!frame.windows(8).any(|name| name == b"features"));
}

#[test]
fn what_a_gpu_would_refuse_is_refused_when_it_is_cooked() {
    const COLOR: &str = "@fragment fn fragment() -> @location(0) vec4f { return vec4f(); }";
    let (step, scene) =
        (r#"{ "at": "step", "compute": "go", "workgroups": 1 }"#, r#"{ "at": "scene", "vertices": 3 }"#);
    let kernel = |top: &str, body: &str| format!("{top}\n@compute @workgroup_size(1) fn go() {{ {body} }}");
    let vertex = |top: &str, takes: &str, body: &str| {
        format!("{top}\n@vertex fn vertex({takes}) -> @builtin(position) vec4f {{ {body} return vec4f(); }}\n{COLOR}")
    };
    for (pass, wgsl, said) in [
        (step, kernel("", "let x: u32 = 1.5;"), ["invalid-shader assets/it.wgsl:2", "`x`"]),
        (step, kernel("var<storage, read_write> all: array<u32>;", "all[0] = 1u;"), ["it.wgsl:1", "array<T, LENGTH>"]),
        (
            step,
            kernel("var<storage, read_write> all: array<vec4f, 9000000>;", "all[0].x = 1.0;"),
            ["limit-exceeded", "it.wgsl:1"],
        ),
        (
            step,
            kernel("@group(0) @binding(0) var<uniform> it: f32;", ""),
            ["it.wgsl:1", "numbered for it, so remove `@group`"],
        ),
        (step, kernel("", "let it = feature::amout;"), ["unknown-field assets/it.wgsl:2", "of its feature or effect"]),
        (step, kernel("", "let it = oriel::picture(vec2f());"), ["it.wgsl:2", "only a pass at \"light\""]),
        (step, kernel("", "let it = oriel::through_air(vec4f(), vec4f(), true);"), ["it.wgsl:2", "no lighting"]),
        (step, "@compute @workgroup_size(512) fn go() {}".into(), ["it.wgsl:1", "at most 256"]),
        (step, "fn go() {}".into(), ["it.wgsl:1", "@compute"]),
        (scene, vertex("var<storage, read_write> it: f32;", "", "it = 1.0;"), ["invalid-shader", "it.wgsl:2"]),
        (scene, vertex("", "in: oriel::Vertex", ""), ["it.wgsl:2", "has a `mesh`"]),
        (
            scene,
            vertex("", "", "").replace("fragment()", "fragment(@location(0) it: f32)"),
            ["it.wgsl:3", "its vertex shader gives"],
        ),
        (r#"{ "at": "lihgt" }"#, COLOR.into(), ["invalid-value assets/it.feature.json:1", "did you mean `light`"]),
    ] {
        let file = format!(r#"{{ "shader": "it.wgsl", "passes": {{ "pass": {pass} }} }}"#);
        let found = problem(&[("it.feature.json", &file), ("it.wgsl", &wgsl)]);
        assert!(said.iter().all(|it| found.contains(it)), "{wgsl}\n{found}");
    }
}

#[test]
fn the_manuals_kernel_gives_its_feedback() {
    let page = std::fs::read_to_string(crate::support::repository().join("docs/features.md")).unwrap();
    let section = page.split_once("## Feedback").unwrap().1;
    let block = |fence: &str| section.split_once(fence).unwrap().1.split_once("```").unwrap().0;
    let mut set = Set::new(&[
        ("count.feature.json", block("```json count.feature.json")),
        ("count.wgsl", block("```wgsl count.wgsl")),
    ]);
    let mut feature = RenderFeature::new(set.find("count.feature.json"));
    feature.data = vec![1.0, -1.0, 2.0];
    set.world().spawn(feature).unwrap();
    set.step(2).draw();
    let feedback = set.step(1).world().resource_mut::<RenderFeedback>().unwrap();
    assert_eq!(std::iter::from_fn(|| feedback.receive()).last().unwrap().numbers, [4.0]);
}

fn a_script_extracts_and_hears_across_a_device_loss(flags: &[&str]) {
    let project = project(&TALLY);
    let game = "import { FixedUpdate, RenderFeature, type Scope } from 'oriel';
        export default function game(scope: Scope): void {
          scope.system(FixedUpdate, 'extract', { read: [RenderFeature] }, (rows, { fixedTime, features }) => {
            const numbers = [fixedTime.tick + 1];
            for (const row of rows) features.setData(row.entity, fixedTime.tick % 2 ? numbers : new Float64Array(numbers));
          });
        }";
    write(project.path(), "src/game.ts", game);
    let session = Session::start(project.path(), flags);
    session.run(&["spawn", "tally", r#"{"RenderFeature":{"program":"tally.feature.json"}}"#]).value();
    let hear = |ticks: &str| {
        assert_eq!(session.run(&["step", ticks]).value()["errors"], json!([]));
        let code = "const all = [];
            for (let it; (it = features.receive()); ) all.push([it.entity === world.find('tally'), it.tick, ...it.numbers.slice(0, 2)]);
            all";
        session.run(&["eval", code]).value()["result"].take()
    };
    assert_eq!(hear("4"), json!([[true, 1, 1, 1], [true, 2, 2, 3], [true, 3, 3, 6]]));
    session.run(&["shot", "--out", "shot.png"]).value();
    session.run(&["lose-device"]).value();
    assert_eq!(hear("2"), json!([[true, 4, 4, 10], [true, 5, 5, 15]]));

    let refusal = session.run(&["eval", "features.setData(world.find('tally'), 7)"]).reply.to_string();
    assert!(refusal.contains("invalid-value") && refusal.contains("setData(numbers)"), "{refusal}");
}

#[test]
fn a_script_extracts_and_hears_natively() {
    a_script_extracts_and_hears_across_a_device_loss(&[]);
}

#[cfg(unix)]
#[test]
fn a_script_extracts_and_hears_in_chromium() {
    a_script_extracts_and_hears_across_a_device_loss(&["--web"]);
}
