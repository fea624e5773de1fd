//! Pictures: PNG, JPEG and WebP become textures, and Radiance HDR an equirect.

use std::io::Cursor;

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use oriel_assets::{Equirect, TexelFormat, Texture};
use oriel_core::{Handle, Result, json};

use super::{Import, malformed};
use crate::{files::at_most, mipmaps};

const LONGEST_SIDE: u64 = 16384;

pub fn import_texture(import: &mut Import, bytes: &[u8]) -> Result<()> {
    add_texture(import, "", &decode_texture(bytes, import.source.settings.linear)?).map(drop)
}

pub fn import_equirect(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let image = decode(bytes, Some(ImageFormat::Hdr))?.into_rgba32f();
    let mut equirect = Equirect::default();
    (equirect.width, equirect.height) = image.dimensions();
    // The sun can pass the largest half float, and an infinity would spread through the filtered map.
    let bits = |value: f32| f16::from_f32(if value > 0.0 { value.min(f16::MAX.into()) } else { 0.0 }).to_bits();
    equirect.texels = image.pixels().map(|pixel| pixel.0.map(bits)).collect();
    import.add("", &equirect, json!({ "width": equirect.width, "height": equirect.height })).map(drop)
}

/// The bytes say what format they are in, whatever the file is called.
pub fn decode_texture(bytes: &[u8], linear: bool) -> Result<Texture> {
    let image = decode(bytes, None)?.into_rgba8();
    Ok(mipmaps::texture(image.width(), image.height(), image.into_raw(), linear))
}

/// How many bytes an image will unpack to, going by its header.
pub fn unpacked_size(bytes: &[u8]) -> u64 {
    let size = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()
        .and_then(|reader| reader.into_dimensions().ok());
    size.map_or(0, |(width, height)| u64::from(width).min(LONGEST_SIDE) * u64::from(height).min(LONGEST_SIDE) * 16 / 3)
}

pub fn add_texture(import: &mut Import, key: &str, texture: &Texture) -> Result<Handle<Texture>> {
    let space = if texture.format == TexelFormat::Rgba8Srgb { "srgb" } else { "linear" };
    let facts =
        json!({ "width": texture.width, "height": texture.height, "levels": texture.levels, "colorSpace": space });
    import.add(key, texture, facts)
}

fn decode(bytes: &[u8], named: Option<ImageFormat>) -> Result<DynamicImage> {
    let format = image::guess_format(bytes).ok().or(named);
    let format = format.ok_or_else(|| malformed("image", "it does not start as any known format does"))?;
    let name = format!("{format:?}").to_uppercase();
    let refused = |error| malformed(&name, error);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(refused)?;
    let (width, height) = decoder.dimensions();
    at_most("texels along a side", width.max(height), LONGEST_SIDE)?;
    if width == 0 || height == 0 {
        return Err(malformed(&name, "it has no pixels"));
    }
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err(malformed(&name, format!("it is cut short at byte {}", bytes.len())));
    }
    DynamicImage::from_decoder(decoder).map_err(refused)
}

/// Whether the last scan is closed. The decoder would paint the rest of a truncated picture grey.
fn jpeg_ends(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(&[first, marker]) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        at += match (first, marker, bytes.get(at + 2..at + 4)) {
            (0xff, 0xd9, _) => return true,
            (0xff, 0xc0..=0xcf | 0xda..=0xfe, Some(&[high, low])) => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
    }
    false
}
