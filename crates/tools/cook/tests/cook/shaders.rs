//! A game's WGSL: its names, its imports and its errors.

use oriel_core::{Code, Error, json};

use crate::{
    materials::{BODY, NOISE, RIM, project},
    support::Project,
};

const END: &str = "fn fragment(in: oriel::Fragment) -> vec4f { return vec4f(1); }";

/// Cooks with `text` as one of the shaders.
fn problem(project: &Project, file: &str, text: &str) -> Option<Error> {
    crate::materials::write_shaders(project).write(&format!("shaders/{file}"), text).cook().problems.pop()
}

#[test]
fn an_error_names_the_games_file_and_line_and_speaks_of_its_names() {
    let project = project();
    let edit = |text: &str, old: &str, new: &str| text.replacen(old, new, 1);
    let before = |text: &str| format!("\n{text}\n{END}");
    for (file, text, line, said) in [
        ("body.wgsl", edit(BODY, "4.0);", "4.0)"), 6, "`;`"),
        ("body.wgsl", edit(BODY, "tint", "tnit"), 5, "did you mean `tint`"),
        ("body.wgsl", edit(BODY, "grain", "grian"), 5, "did you mean `grain`"),
        ("body.wgsl", edit(BODY, "noise::", "nois::"), 5, "did you mean `noise`"),
        ("body.wgsl", edit(BODY, "lib/noise", "lib/absent"), 1, "`lib/absent.wgsl`"),
        ("body.wgsl", edit(BODY, "tint.rgb", "tint"), 5, "`material::tint * grain"),
        ("body.wgsl", edit(BODY, "default_surface(in)", "Surface()"), 4, "may gain members"),
        ("body.wgsl", edit(BODY, "in.uv", "in.uvs"), 5, "uvs"),
        ("body.wgsl", edit(BODY, "return surface", "return in.normal"), 6, "oriel::Surface"),
        ("body.wgsl", edit(BODY, "Fragment)", "Fragment, more: f32)"), 3, "must be `fn surface("),
        ("body.wgsl", edit(BODY, "nested */", "nested"), 4, "never closed"),
        ("lib/noise.wgsl", edit(NOISE, "* GAIN", "* GAINS"), 3, "`GAINS`"),
        ("lib/noise.wgsl", edit(NOISE, "::sample", ""), 3, "is a texture"),
        ("lib/noise.wgsl", edit(NOISE, "(uv).r", "(vec3f(uv, 1.0)).r"), 3, "vec"),
        ("lib/noise.wgsl", edit(NOISE, "const GAIN", "const grain"), 2, "twice"),
        ("rim.wgsl", edit(RIM, "location(0)", "location(8)"), 2, "below 8"),
        ("rim.wgsl", edit(RIM, "@builtin(position)", "@location(1)"), 2, "@builtin(position)"),
        ("rim.wgsl", edit(RIM, "material::width", "dpdx(1.0)"), 2, "derivatives"),
        ("rim.wgsl", edit(RIM, "-> Out", "-> vec4f"), 2, "must return"),
        ("rim.wgsl", RIM.replace("fn fragment", "fn main"), 1, "`fn surface` or `fn fragment`"),
        ("rim.wgsl", before("@group(1) @binding(0) var mine: sampler;"), 2, "material::NAME"),
        ("rim.wgsl", before("enable f16;"), 2, "directive"),
        ("rim.wgsl", before("import oriel::Surface;"), 2, "need none"),
        // Nothing of the engine's can be reached but the public module.
        ("rim.wgsl", before("fn f() -> f32 { return view.time; }"), 2, "`view`"),
        ("rim.wgsl", before("fn f() -> f32 { return time(); }"), 2, "`time`"),
        ("rim.wgsl", before("fn f() -> f32 { return oriel::handedness(); }"), 2, "has no `handedness`"),
        ("rim.wgsl", before(&format!("const a = {}1;", "1 + ".repeat(5000))), 2, "at most 200"),
        ("rim.wgsl", before(&format!("const a = {};", "(".repeat(5000))), 2, "at most 200"),
    ] {
        for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let error = problem(&project, file, &text).unwrap_or_else(|| panic!("it cooks: {text}"));
            let place = (&error.detail["file"], error.detail.get("line"));
            assert_eq!(place, (&json!(format!("assets/shaders/{file}")), Some(&json!(line))), "{error}");
            assert!(error.to_string().contains(said) && !error.to_string().contains("m0_"), "{said}: {error}");
        }
    }
    let error = problem(&project, "rim.wgsl", &format!("/* é */ const a = oriel::nope;\n{END}")).unwrap();
    assert_eq!((&error.code, &error.detail["column"]), (&Code::InvalidShader, &json!(26)));
}

#[test]
fn a_game_may_use_any_name_of_the_engines_or_of_wgsls_own() {
    let project = project();
    project.write("shaders/ring.wgsl", "import \"./lib/../rim.wgsl\" as back; fn shade() -> f32 { return back::PI; }");
    let text = "import \"ring.wgsl\";
        const PI = 3.0;
        const m1_shade = 2.0;
        var<private> view: Varyings;
        struct Varyings { view: f32, position: array<f32, 2> }
        struct Carried { @builtin(position) position: vec4f, @location(0) ids: vec2<f32>, }
        fn saturate(unit: f32) -> f32 { let values = unit; let größe = values; return größe * ring::shade(); }
        fn position(pass_vertex: f32) -> f32 { return saturate(pass_vertex) + view.view + m1_shade + 1e-3; }
        fn vertex(in: oriel::Vertex) -> Carried { return Carried(vec4f(position(oriel::time())), in.uv); }
        fn fragment(in: Carried) -> vec4f { return vec4f(in.ids, unpack2x16float(0x3c00u >> 1u)); }";
    assert_eq!(problem(&project, "rim.wgsl", text), None);
    // As deep as is allowed.
    assert_eq!(
        problem(&project, "rim.wgsl", &format!("fn f(a: f32) -> f32 {{ return {}a; }} {END}", "a + ".repeat(190))),
        None
    );
}
