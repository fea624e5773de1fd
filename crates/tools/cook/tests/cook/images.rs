//! Textures, skies and material files.

use std::io::Cursor;

use half::f16;
use image::{ImageFormat, Rgb, Rgb32FImage, RgbImage};
use oriel_assets::{Equirect, Material, TexelFormat, Texture, TextureShape, Wrap};
use oriel_core::{Code, json};

use crate::support::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn smallest(texture: &Texture) -> [u8; 4] {
    *texture.data.last_chunk().unwrap()
}

fn texture(width: u32, texels: &[[u8; 4]]) -> Texture {
    cook_one("t.png", png(width, texels)).unwrap().load("t.png")
}

#[test]
fn colour_is_averaged_as_light_and_data_as_numbers() {
    assert_eq!(smallest(&texture(2, &[BLACK, WHITE])), [188, 188, 188, 255]);
    let project = Project::new();
    let sidecar = r#"{ "format": 1, "id": "0f8fad5b-d9cb-469f-a165-70867728950e", "colorSpace": "linear" }"#;
    let output = project.write("t.png", png(2, &[BLACK, WHITE])).write("t.png.meta.json", sidecar).cooked();
    assert_eq!(smallest(&output.load("t.png")), [128, 128, 128, 255]);
}

#[test]
fn a_flat_colour_is_the_same_at_every_level() {
    for code in [1, 2, 17, 128, 254] {
        assert!(texture(5, &[[code; 4]; 35]).data.iter().all(|&byte| byte == code), "{code}");
    }
}

#[test]
fn an_odd_size_loses_no_texel_and_a_clear_one_leaves_no_fringe() {
    let odd = texture(3, &[BLACK, BLACK, WHITE]);
    assert_eq!((odd.levels, smallest(&odd)), (2, [156, 156, 156, 255]));
    assert_eq!(smallest(&texture(2, &[[0; 4], WHITE])), [255, 255, 255, 128]);
}

#[test]
fn radiance_keeps_its_range_and_never_becomes_infinite() {
    let mut bytes = Cursor::new(Vec::new());
    Rgb32FImage::from_fn(2, 1, |x, _| Rgb([[512.0, 1e9][x as usize]; 3]))
        .write_to(&mut bytes, ImageFormat::Hdr)
        .unwrap();
    let sky: Equirect = cook_one("sky.HDR", bytes.get_ref()).unwrap().load("sky.HDR");
    assert_eq!([sky.texels[0][0], sky.texels[1][0]].map(f16::from_bits), [f16::from_f32(512.0), f16::MAX]);
    assert_eq!(refusal("sky.hdr", &bytes.get_ref()[..bytes.get_ref().len() - 2]).code, Code::FileMalformed);
}

#[test]
fn a_picture_that_is_cut_short_or_is_a_web_page_is_refused() {
    for (name, format) in [("t.jpg", ImageFormat::Jpeg), ("t.png", ImageFormat::Png), ("t.webp", ImageFormat::WebP)] {
        let mut bytes = Cursor::new(Vec::new());
        RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 7) as u8, (y * y) as u8]))
            .write_to(&mut bytes, format)
            .unwrap();
        let bytes = bytes.into_inner();
        assert_eq!(cook_one("misnamed.png", &bytes).unwrap().main().facts["width"], 64);
        assert_eq!(refusal(name, &bytes[..bytes.len() * 3 / 4]).code, Code::FileMalformed, "{name}");
        assert_eq!(refusal(name, "<!doctype html>").code, Code::FileMalformed);
    }
    assert_eq!(refusal("t.psd", "8BPS").code, Code::UnknownFormat);
}

#[test]
fn a_picture_past_the_limit_is_refused() {
    assert_eq!(refusal("t.png", png(16385, &vec![BLACK; 16385])).code, Code::LimitExceeded);
}

#[test]
fn a_material_file_shares_colour_textures_and_cooks_data_as_data() {
    let project = Project::new();
    let text = r##"{ "format": 1, "baseColor": "#ff0000", "roughness": 0.25, "baseColorMap": "maps/t.png",
        "normalMap": { "texture": "maps/t.png", "wrap": "clamp", "strength": 2 }, }"##;
    let output = project.write("maps/t.png", png(1, &[WHITE])).write("looks/red.material.json", text).cooked();
    let material: Material = output.load("red.material.json");
    assert_eq!([material.numbers("baseColor"), material.numbers("roughness")].concat(), [1.0, 0.0, 0.0, 1.0, 0.25]);
    assert_eq!(material.texture("baseColorMap").texture.guid(), output.row("maps/t.png").guid);
    assert_eq!(
        (material.texture("normalMap").sampler.wrap, material.texture("normalMap").strength),
        ([Wrap::Clamp; 2], 2.0)
    );
    let normals = output.catalog.get(material.texture("normalMap").texture.guid()).unwrap();
    assert_eq!(output.load::<Texture>(&normals.path).format, TexelFormat::Rgba8);
    assert_eq!(project.write("maps/t.png", png(1, &[BLACK])).counts(), (2, 0));
}

#[test]
fn a_misspelt_material_field_gets_the_nearest() {
    let error = refusal("a.material.json", "{\n  \"roughnes\": 1 }");
    assert_eq!((&error.detail["nearest"], &error.detail["line"]), (&json!("roughness"), &json!(2)));
    assert_eq!(refusal("a.material.json", r#"{ "metallic": 2 }"#).code, Code::InvalidValue);
}

#[test]
fn a_sidecar_cuts_a_strip_into_layers_which_a_material_refuses() {
    let project = Project::new();
    let sidecar = |shape: &str| format!(r#"{{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e", {shape} }}"#);
    project.write("t.png", png(1, &[BLACK, WHITE].repeat(3)));
    for (shape, expected, height) in
        [(r#""shape": "cube""#, TextureShape::Cube, 1), (r#""shape": "array", "layers": 3"#, TextureShape::Array(3), 2)]
    {
        let texture: Texture = project.write("t.png.meta.json", sidecar(shape)).cooked().load("t.png");
        assert_eq!((texture.shape, texture.height), (expected, height));
    }
    assert_eq!(project.write("a.material.json", r#"{ "baseColorMap": "t.png" }"#).problem().code, Code::InvalidValue);
    let report = project.write("t.png.meta.json", sidecar(r#""shape": "volume", "layers": 4"#)).cook();
    assert!(report.problems.iter().any(|problem| problem.code == Code::FileMalformed));
    let report =
        project.write("t.png", png(2, &[BLACK; 12])).write("t.png.meta.json", sidecar(r#""shape": "cube""#)).cook();
    assert!(report.problems.iter().any(|problem| problem.expected.starts_with("6 equal squares")));
}

#[test]
fn radiance_with_a_shape_is_a_texture_of_half_floats() {
    let mut bytes = Cursor::new(Vec::new());
    let picture = Rgb32FImage::from_fn(2, 12, |x, y| Rgb([(x * 8 * (y / 2 + 1)) as f32; 3]));
    picture.write_to(&mut bytes, ImageFormat::OpenExr).unwrap();
    let shapes = [
        (json!({ "shape": "cube" }), TextureShape::Cube, 24.0),
        (json!({ "shape": "flat" }), TextureShape::Flat, 14.0),
        (json!({ "shape": "array", "layers": 2 }), TextureShape::Array(2), 20.0),
        (json!({ "shape": "volume", "layers": 6 }), TextureShape::Volume(6), 14.0),
    ];
    for (settings, shape, mean) in shapes {
        let texture: Texture = cook_with("t.exr", bytes.get_ref(), settings).load("t.exr");
        assert_eq!((texture.shape, texture.format), (shape, TexelFormat::Rgba16Float));
        assert_eq!(bytemuck::cast::<[u8; 8], [f16; 4]>(*texture.data.last_chunk().unwrap())[0].to_f32(), mean);
    }
}

#[test]
fn a_picture_too_large_to_draw_is_scaled_down_with_a_warning() {
    let mut radiance = Cursor::new(Vec::new());
    Rgb32FImage::from_pixel(8200, 2, Rgb([4.0; 3])).write_to(&mut radiance, ImageFormat::Hdr).unwrap();
    let outputs = [("t.png", png(8200, &[BLACK, WHITE].repeat(8200))), ("t.hdr", radiance.into_inner())];
    let [picture, sky] = outputs.map(|(name, bytes)| cook_one(name, bytes).unwrap());
    for row in [picture.main(), sky.main()] {
        assert_eq!((&row.facts["width"], &row.facts["cookedSize"]), (&json!(8200), &json!([4100, 1])));
        assert_eq!(row.origin.diagnostics[0].code, Code::LimitExceeded);
    }
    let (texture, sky) = (picture.load::<Texture>("t.png"), sky.load::<Equirect>("t.hdr"));
    assert_eq!((texture.width, texture.levels, texture.data[0]), (4100, 13, 188));
    assert_eq!((sky.width, f16::from_bits(sky.texels[0][0]).to_f32()), (4100, 4.0));
}
