//! Material and sampler files: roots, children, slots and passes.

use oriel_assets::{
    Cooked, Material, Sampler, TexelChannel, Wrap,
    material::{Declaration, Resolved},
};
use oriel_core::{Code, Value, json, math::vec2};

use crate::support::*;

pub const ROOT: &str = r##"{ "format": 1,
  "parameters": {
    "tint": { "type": "color", "default": "#ff0000" },
    "width": { "type": "f32", "default": 0.5, "min": 0, "max": 2 },
    "steps": "i32",
    "noise": { "type": "texture", "colorSpace": "linear", "default": { "texture": "t.png", "channel": "g" } } },
  "passes": {
    "body": { "shader": "shaders/body.wgsl", "stencil": { "reference": 1, "pass": "replace" } },
    "rim": { "shader": "shaders/rim.wgsl", "reach": 2, "cull": "front", "depth": { "test": "less", "bias": 1 } } } }"##;

pub const BODY: &str = r#"import "lib/noise.wgsl";

fn surface(in: oriel::Fragment) -> oriel::Surface {
    var surface = oriel::default_surface(in); /* a /* nested */ comment */
    surface.color = material::tint.rgb * noise::grain(in.uv * 4.0);
    return surface;
}"#;

pub const NOISE: &str =
    "const GAIN = 0.5;\nfn grain(uv: vec2f) -> f32 {\n    return material::noise::sample(uv).r * GAIN;\n}";

pub const RIM: &str = "struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) steps: i32 }
fn vertex(in: oriel::Vertex) -> Out {
    return Out(oriel::clip_position(in.position + in.normal * material::width), material::steps + 1);
}
fn fragment(in: Out) -> vec4f { return material::tint / f32(in.steps); }";

pub fn write_shaders(project: &Project) -> &Project {
    project.write("shaders/body.wgsl", BODY).write("shaders/lib/noise.wgsl", NOISE).write("shaders/rim.wgsl", RIM)
}

pub fn project() -> Project {
    let project = Project::new();
    write_shaders(&project).write("t.png", png(1, &[[9; 4]])).write("looks/root.material.json", ROOT);
    project
}

fn child(rest: &str) -> String {
    format!("{{ \"parent\": \"looks/root.material.json\",\n {rest} }}")
}

#[test]
fn a_child_replaces_values_and_named_passes_and_shares_the_programs_that_it_leaves() {
    let project = project();
    project
        .write("thin.material.json", child(r#""values": { "width": 0.1 }, "passes": { "rim": { "cull": "none" } }"#));
    let plain = r#"{ "parent": "thin.material.json", "passes": { "rim": { "shader": "shaders/body.wgsl" } } }"#;
    let output = project.write("a.material.json", plain).cooked();
    let names = ["root.material.json", "thin.material.json", "a.material.json"];
    let [root, thin, last] = names.map(|name| output.row(name));

    assert_eq!(last.facts["lineage"], json!(["looks/root.material.json", "thin.material.json"]));
    assert_eq!((&root.facts["lineage"], &thin.dependencies), (&json!([]), &vec![root.guid]));
    let rim = [root, thin, last].map(|row| &row.facts["passes"][1]);
    assert_eq!(rim.map(|pass| &pass["cull"]), ["front", "none", "none"]);
    assert_eq!(rim.map(|pass| &pass["reach"]), [&json!(2.0), &json!(2.0), &Value::Null]);
    assert!(rim[0]["digest"] == rim[1]["digest"] && rim[2]["digest"] == root.facts["passes"][0]["digest"]);
    assert_eq!(rim[0]["shader"], "assets/shaders/rim.wgsl");
    assert!(thin.location.length < 100, "a child holds no copy of a program");

    let lay = |parent: Resolved, name| parent.strict_child(&output.load(name)).unwrap();
    let resolved = names.into_iter().fold(Resolved::standard().clone(), lay);
    let numbers: Vec<_> = resolved.values.iter().flat_map(|value| value.numbers().to_vec()).collect();
    assert_eq!(numbers, [1.0, 0.0, 0.0, 1.0, 0.1, 0.0]);
    assert_eq!(resolved.values[3].slot().unwrap().channel, Some(TexelChannel::Green));
    assert_eq!(Declaration::from_facts(&last.facts).unwrap(), *resolved.declaration);
}

#[test]
fn the_short_form_is_a_child_of_the_standard_material_and_so_can_be_a_parent() {
    let project = Project::new();
    let short = r#"{ "roughness": 1, "doubleSided": true }"#;
    let long =
        r#"{ "parent": "builtin:standard", "values": { "roughness": 1 }, "passes": { "main": { "cull": "none" } } }"#;
    project.write("short.material.json", short).write("long.material.json", long);
    project.write("m.glb", Model::new().textured(&crate::gltf::data_uri(&png(1, &[[9; 4]]))).glb());
    let output = project.write("worn.material.json", r#"{ "parent": "m.glb#material/Skin", "metallic": 0 }"#).cooked();
    let [short, long] = ["short", "long"].map(|name| output.load::<Material>(&format!("{name}.material.json")));
    assert_eq!(Resolved::standard().strict_child(&short), Resolved::standard().strict_child(&long));
    let worn = &output.row("worn.material.json").facts;
    assert_eq!(worn["lineage"], json!(["builtin:standard", "m.glb#material/Skin"]));
    assert_eq!(worn["passes"], output.row("#material/Skin").facts["passes"]);
}

#[test]
fn editing_a_shader_recooks_only_its_users() {
    let project = project();
    project.write("child.material.json", child("")).write("flat.material.json", "{}");
    project.write("other.material.json", r#"{ "parameters": {}, "passes": { "a": { "shader": "other.wgsl" } } }"#);
    let other = "fn fragment(in: oriel::Fragment) -> vec4f { return vec4f(1); }";
    assert_eq!(project.write("other.wgsl", other).counts(), (5, 0));
    assert_eq!(project.counts(), (0, 5));
    assert_eq!(project.write("other.wgsl", other.replace('1', "2")).counts(), (1, 4));
    assert_eq!(project.write("shaders/lib/noise.wgsl", NOISE.replace("0.5", "0.25")).counts(), (2, 3));

    // A broken edit is one problem, and every last good version stays.
    let before = project.output().catalog;
    assert_eq!(project.write("shaders/lib/noise.wgsl", "fn grain(").problem().code, Code::InvalidShader);
    assert!(project.output().catalog.rows().eq(before.rows()));
}

#[test]
fn a_slot_names_a_sampler_that_is_an_asset_of_its_own() {
    let project = project();
    project.write("sharp.sampler.json", r#"{ "wrap": ["clamp", "mirror"], "nearest": true, "mipmaps": false }"#);
    let slot = r#"{ "baseColorMap": { "texture": "t.png", "sampler": "sharp.sampler.json", "physicalSize": 2 } }"#;
    let output = project.write("a.material.json", slot).cooked();
    let expected = Sampler::default().with_wrap([Wrap::Clamp, Wrap::Mirror]).with_nearest(true).with_mipmaps(false);
    assert_eq!(output.load::<Sampler>("sharp.sampler.json"), expected);
    let (material, sampler) = (output.load::<Material>("a.material.json"), output.row("sharp.sampler.json").guid);
    let slot = material.texture("baseColorMap");
    assert_eq!((slot.sampler_asset.guid(), slot.physical_size), (sampler, Some(vec2(2.0, 2.0))));
    assert!(material.dependencies().contains(&sampler));
    assert_eq!(project.write("sharp.sampler.json", "{}").counts(), (1, 3));
}

#[test]
fn what_does_not_fit_is_refused_at_its_line() {
    let project = project();
    let root = |parameters: &str| format!("{{ \"passes\": {{}},\n \"parameters\": {{ {parameters} }} }}");
    let textures = Vec::from_iter((0..9).map(|number| format!(r#""t{number}": "texture""#))).join(",");
    for (text, code, said) in [
        (child(r#""values": { "widht": 1 }"#), Code::UnknownField, "did you mean `width`"),
        (child(r#""roughness": 1"#), Code::UnknownField, "root declares"),
        (child(r#""values": { "width": 3 }"#), Code::InvalidValue, "at most 2"),
        (child(r#""values": { "steps": 1.5 }"#), Code::InvalidValue, "whole"),
        (child(r#""values": { "tint": [1, -1, 1] }"#), Code::InvalidValue, "at least 0"),
        (child(r#""values": { "noise": "shaders/../looks/root.material.json" }"#), Code::AssetWrongKind, "texture"),
        (child(r#""values": { "noise": { "texture": "t.png", "physicalSize": 0 } }"#), Code::InvalidValue, "metres"),
        (child(r#""parameters": { "more": "f32" }"#), Code::InvalidValue, "adds no parameter"),
        (child(r#""passes": { "rin": {} }"#), Code::UnknownField, "did you mean `rim`"),
        (child(r#""passes": { "rim": { "stencil": { "reference": 256 } } }"#), Code::InvalidValue, "255"),
        (child(r#""passes": { "rim": { "shader": "absent.wgsl" } }"#), Code::ReferenceMissing, "absent.wgsl"),
        (child(r#""passes": { "rim": { "shader": "../../x.wgsl" } }"#), Code::ReferenceOutside, "x.wgsl"),
        ("{\n \"parent\": \"a.material.json\" }".into(), Code::AssetCycle, "a.material.json"),
        (root(r#""a b": "f32""#), Code::InvalidValue, "`a b`"),
        (root(r#""a": "vec33""#), Code::InvalidValue, "vec3"),
        (root(r#""a": { "type": "f32", "min": 2, "max": 1 }"#), Code::InvalidValue, "at least 2"),
        (root(r#""a": { "type": "texture-3d", "default": "t.png" }"#), Code::InvalidValue, "volume"),
        (root(&textures), Code::LimitExceeded, "8 texture"),
    ] {
        let error = project.write("a.material.json", &text).problem();
        assert!(error.code == code && error.to_string().contains(said), "{text}: {error}");
        assert_eq!((&error.detail["file"], &error.detail["line"]), (&json!("assets/a.material.json"), &json!(2)));
    }
    assert_eq!(project.write("a.material.json", root("")).problem().code, Code::InvalidValue);
}

#[test]
fn a_root_that_drops_a_parameter_fails_the_child_that_sets_it() {
    let project = project();
    project.write("a.material.json", child(r#""values": { "steps": 2 }"#)).cooked();
    project.write("shaders/rim.wgsl", BODY).write("looks/root.material.json", ROOT.replace(r#""steps": "i32","#, ""));
    let error = project.problem();
    assert_eq!((&error.code, &error.detail["file"]), (&Code::UnknownField, &json!("assets/a.material.json")));
}
