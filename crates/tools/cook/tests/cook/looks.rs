//! Render pipelines, and tables for colour grading.

use oriel_assets::{RenderPipeline, Texture, TextureShape, texels};
use oriel_core::Code;

use crate::support::*;

#[test]
fn a_pipeline_lists_known_effects_once_and_in_the_order_of_their_stages() {
    let text = r#"{ "shading": "deferred", "effects": ["Vignette", "Bloom", "Fxaa"] }"#;
    let pipeline: RenderPipeline = cook_one("a.pipeline.json", text).unwrap().load("a.pipeline.json");
    assert!(pipeline.deferred && pipeline.effects == ["Vignette", "Bloom", "Fxaa"]);
    for (effects, hint) in [
        (r#""Blom""#, "did you mean `Bloom`"),
        (r#""Bloom", "Bloom""#, "once"),
        (r#""Fxaa", "Bloom""#, "move `Bloom`, which works on light, before `Fxaa`"),
    ] {
        let error = refusal("a.pipeline.json", format!(r#"{{ "effects": [{effects}] }}"#));
        assert!(error.code == Code::InvalidValue && error.hint.contains(hint), "{error}");
    }
}

#[test]
fn a_cube_file_is_a_volume_however_it_was_saved() {
    let colors: String = (0..8).map(|at| format!("{} {}\t{}.0\n", at & 1, at >> 1 & 1, at >> 2)).collect();
    let whole = format!("# Made by a tool\nTITLE \"A look\"\nLUT_3D_SIZE 2\nDOMAIN_MAX 1.0 1.0 1.0\n\n{colors}");
    let saved = format!("\u{feff}{}", whole.replace('\n', "\r\n"));
    let table: Texture = cook_one("a.cube", saved).unwrap().load("a.cube");
    assert_eq!(table.shape, TextureShape::Volume(2));
    assert_eq!(table.data[8..16], *[1.0, 0.0, 0.0, 1.0].map(|it| texels::half(it).to_le_bytes()).as_flattened());

    for (text, code) in [
        (whole.replace("SIZE 2", "SIZE 3"), Code::FileMalformed),
        (whole.replace("SIZE 2", "SIZE 4000000"), Code::LimitExceeded),
        (whole.replace("3D", "1D"), Code::FeatureUnsupported),
        (whole.replace("MAX 1.0", "MAX 4"), Code::FeatureUnsupported),
        (whole.replace("1 1\t1.0", "1 nan 1"), Code::FileMalformed),
        (whole.clone() + "0 0 0", Code::FileMalformed),
        (colors, Code::FileMalformed),
    ] {
        assert_eq!(refusal("a.cube", &text).code, code, "{text}");
    }
}
