//! Image files that a running game decodes.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use oriel_assets::Texture;
use oriel_core::Code;

fn file(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(3, 2, [200, 40, 10].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_png_or_a_jpeg_becomes_a_texture_unless_it_is_cut_short() {
    for bytes in [ImageFormat::Png, ImageFormat::Jpeg].map(file) {
        let texture = Texture::from_image(&bytes).unwrap();
        assert_eq!((texture.width, texture.height, texture.data.len()), (3, 2, 24));
        assert!(texture.data.iter().zip([200, 40, 10, 255]).all(|(found, wanted)| found.abs_diff(wanted) < 4));
        for length in [0, 9, bytes.len() - 20] {
            assert_eq!(Texture::from_image(&bytes[..length]).unwrap_err().code, Code::FileMalformed);
        }
    }
}

#[test]
fn a_picture_that_claims_too_many_texels_is_refused_from_its_header() {
    let mut bytes = file(ImageFormat::Jpeg);
    let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice(&[16_000u16.to_be_bytes(); 2].concat());
    let error = Texture::from_image(&bytes).unwrap_err();
    assert_eq!((&error.code, &error.detail["found"]), (&Code::LimitExceeded, &256_000_000.into()));
}
