//! GPU compression, and what each kind of device gets.

use std::io::Cursor;

use half::f16;
use image::{ImageFormat, Rgb, Rgb32FImage};
use ktx2::Format;
use oriel_assets::{
    Digest, TexelFormat, Texture,
    texels::{BlockSupport, for_device},
};
use oriel_core::{Code, json};

use crate::{
    gltf::data_uri,
    ktx2::{describe_blocks, file},
    support::*,
};

const DESKTOP: BlockSupport = BlockSupport { bc: true, astc: false };
const PHONE: BlockSupport = BlockSupport { bc: false, astc: true };
const NEITHER: BlockSupport = BlockSupport { bc: false, astc: false };

/// A slope of colours, with a hard edge across it.
fn picture(width: u32, height: u32, alpha: u8) -> Vec<u8> {
    let texel =
        |(x, y): (u32, u32)| [x * 3, 200 - y * 2, if x > y { 220 } else { 30 }, alpha.into()].map(|it| it as u8);
    png(width, &Vec::from_iter((0..width * height).map(|at| texel((at % width, at / width)))))
}

fn compressed(name: &str, bytes: &[u8]) -> Texture {
    cook_with(name, bytes, json!({ "compression": "gpu" })).all().remove(0)
}

fn mean_error(a: &[u8], b: &[u8]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

/// Its largest level, as the KTX2 importer decodes it.
fn through_ktx2(texture: &Texture, format: Format) -> Texture {
    let blocks = &texture.data[..texture.level_bytes(0) as usize];
    let mut bytes = file(format, [texture.width, texture.height], blocks, b"a\0");
    if format == Format::ASTC_4x4_SRGB_BLOCK {
        describe_blocks(&mut bytes, 162);
    }
    cook_one("t.ktx2", bytes).unwrap().load("t.ktx2")
}

#[test]
fn one_compressed_form_serves_every_device() {
    let source = picture(32, 24, 255);
    let (plain, stored) = (cook_one("t.png", &source).unwrap().load::<Texture>("t.png"), compressed("t.png", &source));
    assert_eq!((stored.format, stored.levels, stored.level_bytes(0)), (TexelFormat::Bc7Srgb, 6, 32 * 24));
    assert_eq!(for_device(stored.clone(), DESKTOP), stored);

    let decoded = for_device(stored.clone(), NEITHER);
    assert!(decoded.format == plain.format && mean_error(&decoded.data, &plain.data) < 2.0);
    assert_eq!(through_ktx2(&stored, Format::BC7_SRGB_BLOCK).data[..3072], decoded.data[..3072]);
    let astc = for_device(stored.clone(), PHONE);
    assert_eq!((astc.format, astc.data.len()), (TexelFormat::Astc4x4Srgb, stored.data.len()));
    let error = mean_error(&through_ktx2(&astc, Format::ASTC_4x4_SRGB_BLOCK).data[..3072], &plain.data[..3072]);
    assert!(error < 2.0, "{error}");
    let clear = for_device(compressed("t.png", &picture(8, 8, 99)), PHONE);
    assert!(clear.format == TexelFormat::Rgba8Srgb && clear.data[3].abs_diff(99) < 3);
}

#[test]
fn every_machine_compresses_to_the_same_bytes() {
    assert_eq!(&Digest::of(&compressed("t.png", &picture(32, 24, 200)).data).to_string()[..16], "2822b2b758d2bd8b");
}

#[test]
fn an_odd_size_is_stretched_to_whole_blocks() {
    for (width, height, cooked) in [(1, 1, [4, 4]), (13, 6, [16, 8]), (3, 41, [4, 44])] {
        let source = picture(width, height, 255);
        let output = cook_with("t.png", &source, json!({ "compression": "gpu" }));
        assert_eq!(
            (&output.main().facts["width"], &output.main().facts["cookedSize"]),
            (&json!(width), &json!(cooked))
        );
        let (plain, texture) = (cook_one("t.png", source).unwrap().load::<Texture>("t.png"), output.load("t.png"));
        let [mean, expected] = [for_device(texture, NEITHER), plain].map(|it| *it.data.last_chunk::<4>().unwrap());
        assert!(mean_error(&mean, &expected) < 2.0, "{mean:?} {expected:?}");
    }
}

#[test]
fn radiance_is_compressed_with_its_range() {
    let mut bytes = Cursor::new(Vec::new());
    Rgb32FImage::from_pixel(4, 24, Rgb([900.0, 2.0, 0.5])).write_to(&mut bytes, ImageFormat::OpenExr).unwrap();
    let cube: Texture =
        cook_with("t.exr", bytes.get_ref(), json!({ "compression": "gpu", "shape": "cube" })).load("t.exr");
    assert_eq!((cube.format, cube.data.len()), (TexelFormat::Bc6h, 6 * 3 * 16));
    for decoded in [through_ktx2(&cube, Format::BC6H_UFLOAT_BLOCK), for_device(cube, PHONE)] {
        let [red, green, ..] = bytemuck::pod_read_unaligned::<[f16; 4]>(&decoded.data[..8]).map(f32::from);
        assert!((red - 900.0).abs() < 20.0 && (green - 2.0).abs() < 0.1, "{red} {green}");
    }
}

#[test]
fn the_setting_reaches_a_models_textures_and_a_materials_copy_but_not_a_volume() {
    let model = Model::new().textured(&data_uri(&picture(4, 4, 255)));
    assert_eq!(compressed("m.glb", &model.glb()).format, TexelFormat::Bc7Srgb);

    let project = Project::new();
    project.write("t.png.meta.json", r#"{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e", "compression": "gpu" }"#);
    let output =
        project.write("t.png", picture(4, 4, 255)).write("a.material.json", r#"{ "normalMap": "t.png" }"#).cooked();
    let formats = Vec::from_iter(output.all::<Texture>().iter().map(|texture| texture.format));
    assert_eq!(formats, [TexelFormat::Bc7, TexelFormat::Bc7Srgb]);

    let volume =
        cook_with("t.png", picture(4, 8, 255), json!({ "compression": "gpu", "shape": "volume", "layers": 2 }));
    assert_eq!(
        (&volume.main().facts["format"], &volume.main().origin.diagnostics[0].code),
        (&json!("rgba8"), &Code::FeatureUnsupported)
    );
}
