//! Textures, skies and material files.

use std::io::Cursor;

use half::f16;
use image::{ImageFormat, Rgb, Rgb32FImage, RgbImage};
use oriel_assets::{Equirect, Material, TexelFormat, Texture, TextureShape, Wrap};
use oriel_core::{Code, Color, json};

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
    assert_eq!(refusal("t.psd", "8BPS").code, Code::FormatUnknown);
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
    assert_eq!((material.base_color, material.roughness), (Color::rgb(1.0, 0.0, 0.0), 0.25));
    assert_eq!(material.base_color_map.texture.guid(), output.row("maps/t.png").guid);
    assert_eq!((material.normal_map.sampler.wrap, material.normal_map.strength), ([Wrap::Clamp; 2], 2.0));
    let normals = output.catalog.get(material.normal_map.texture.guid()).unwrap();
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
}

/// A KTX2 file of one sRGB level, one texel wide, with one key and value.
pub fn ktx2(texels: &[[u8; 4]], pair: &[u8]) -> Vec<u8> {
    let (pairs, length) = ((4 + pair.len() as u32).next_multiple_of(4), texels.len() as u32 * 4);
    let header = [43, 1, 1, texels.len() as u32, 0, 0, 1, 1, 0, 104, 28, 132, pairs, 0, 0, 0, 0];
    let (level, format) = ([132 + pairs, 0, length, 0, length, 0], [28, 0, 24 << 16 | 2, 0x02_01_01, 0, 4, 0]);
    let words = [&header[..], &level, &format, &[pair.len() as u32]].concat();
    let mut bytes = [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), pair].concat();
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    [&bytes, texels.as_flattened()].concat()
}

#[test]
fn ktx2_is_turned_upright_and_swizzled() {
    let open = |pair| cook_one("t.ktx2", ktx2(&[[1, 2, 3, 4], WHITE], pair)).unwrap().load::<Texture>("t.ktx2");
    assert_eq!(open(b"KTXorientation\0ru\0").data[..4], WHITE);
    let swizzled = open(b"KTXswizzle\0bg01\0");
    assert_eq!((&swizzled.data[..4], swizzled.format), (&[3, 2, 0, 255][..], TexelFormat::Rgba8Srgb));
}
