//! KTX2 files that the tests make.

use half::f16;
use ktx2::Format;
use oriel_assets::{TexelFormat, Texture};
use oriel_core::Code;

use crate::support::*;

/// A file of one level, with one key and value. Its descriptor says sRGB, and little else.
pub fn file(format: Format, [width, height]: [u32; 2], data: &[u8], pair: &[u8]) -> Vec<u8> {
    let (pairs, length) = ((4 + pair.len() as u32).next_multiple_of(4), data.len() as u32);
    let header = [format.value(), 1, width, height, 0, 0, 1, 1, 0, 104, 28, 132, pairs, 0, 0, 0, 0];
    let (level, format) = ([132 + pairs, 0, length, 0, length, 0], [28, 0, 24 << 16 | 2, 0x02_01_01, 0, 4, 0]);
    let words = [&header[..], &level, &format, &[pair.len() as u32]].concat();
    let mut bytes = [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), pair].concat();
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    [&bytes, data].concat()
}

/// Gives a file's descriptor a colour model, blocks of 4 by 4 texels and a sample, as the transcoder needs.
pub fn describe_blocks(bytes: &mut Vec<u8>, model: u8) {
    (bytes[116], bytes[120], bytes[121], bytes[124]) = (model, 3, 3, 16);
    bytes.splice(132..132, [0, 0, 127, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255]);
    // The lengths and offsets that this moves.
    for at in [52, 56, 80, 104, 114] {
        bytes[at] += 16;
    }
}

fn open(format: Format, size: [u32; 2], data: &[u8], pair: &[u8]) -> Texture {
    cook_one("t.ktx2", file(format, size, data, pair)).unwrap().load("t.ktx2")
}

const UPRIGHT: &[u8] = b"KTXorientation\0rd\0";

#[test]
fn ktx2_is_turned_upright_and_swizzled() {
    let open = |pair| open(Format::R8G8B8A8_SRGB, [1, 2], &[1, 2, 3, 4, 5, 6, 7, 8], pair);
    assert_eq!(open(b"KTXorientation\0ru\0").data[..4], [5, 6, 7, 8]);
    let swizzled = open(b"KTXswizzle\0bg01\0");
    assert_eq!((&swizzled.data[..4], swizzled.format), (&[3, 2, 0, 255][..], TexelFormat::Rgba8Srgb));
}

#[test]
fn every_float_format_becomes_finite_half_floats() {
    let cases: [(_, &[u8], _); 5] = [
        (Format::R32G32B32_SFLOAT, bytemuck::cast_slice(&[-2.0, 1e9, f32::NAN]), [-2.0, 65504.0, 0.0, 1.0]),
        (Format::R16G16_SFLOAT, &[0, 0x40, 0, 0x7c], [2.0, 65504.0, 0.0, 1.0]),
        (Format::R16_UNORM, &[255, 255], [1.0, 0.0, 0.0, 1.0]),
        (
            Format::B10G11R11_UFLOAT_PACK32,
            &(15u32 << 6 | 16 << 17 | 17 << 27 | 16 << 22).to_le_bytes(),
            [1.0, 2.0, 6.0, 1.0],
        ),
        (Format::E5B9G9R9_UFLOAT_PACK32, &(1u32 | 2 << 9 | 3 << 18 | 25 << 27).to_le_bytes(), [2.0, 4.0, 6.0, 1.0]),
    ];
    for (format, data, expected) in cases {
        let texture = open(format, [1, 1], data, UPRIGHT);
        assert_eq!(bytemuck::pod_read_unaligned::<[f16; 4]>(&texture.data).map(f32::from), expected, "{format:?}");
    }
    let scaled = refusal("t.ktx2", file(Format::R8_SINT, [1, 1], &[0], UPRIGHT));
    assert_eq!(scaled.code, Code::FeatureUnsupported);
}

#[test]
fn blocks_are_decoded_at_any_size() {
    // Each has a first colour or value, which all its indices choose.
    let (red, blue, grey) = ([0, 0xf8, 0, 0, 0, 0, 0, 0], [0x1f, 0, 0, 0, 0, 0, 0, 0], [128, 0, 0, 0, 0, 0, 0, 0]);
    let row = open(Format::BC1_RGB_SRGB_BLOCK, [5, 3], &[red, blue].concat(), UPRIGHT);
    assert_eq!((row.width, &row.data[12..24]), (5, &[255, 0, 0, 255, 0, 0, 255, 255, 255, 0, 0, 255][..]));
    assert_eq!(open(Format::BC3_SRGB_BLOCK, [1, 1], &[grey, red].concat(), UPRIGHT).data, [255, 0, 0, 128]);
    assert_eq!(open(Format::BC5_UNORM_BLOCK, [1, 1], &[grey, blue].concat(), UPRIGHT).data, [128, 31, 0, 255]);
    assert_eq!(refusal("t.ktx2", file(Format::BC7_SRGB_BLOCK, [5, 3], &[0; 16], UPRIGHT)).code, Code::FileMalformed);
}

#[test]
fn hdr_uastc_keeps_its_range() {
    // A block of one colour, in half floats.
    let block: [u16; 8] = [0xfffc, 0xffff, 0xffff, 0xffff, 0x6000, 0x3c00, 0, 0x3c00];
    let mut bytes = file(Format::ASTC_4x4_SFLOAT_BLOCK, [4, 4], bytemuck::cast_slice(&block), UPRIGHT);
    describe_blocks(&mut bytes, 167);
    let texture: Texture = cook_one("t.ktx2", bytes).unwrap().load("t.ktx2");
    assert_eq!(bytemuck::pod_read_unaligned::<[f16; 4]>(&texture.data[..8]).map(f32::from), [512.0, 1.0, 0.0, 1.0]);
}
