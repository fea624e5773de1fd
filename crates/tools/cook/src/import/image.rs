//! Pictures: PNG, JPEG, WebP and KTX2 become textures, and Radiance HDR and OpenEXR equirects.

use std::io::Cursor;

use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use oriel_assets::{Equirect, TexelFormat, Texture, TextureShape};
use oriel_core::{Handle, Result, json};

use super::{Import, ktx2, malformed};
use crate::files::at_most;

const LONGEST_SIDE: u64 = Texture::LONGEST_SIDE as u64;

pub fn import_texture(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let settings = &import.source.settings;
    let mut texture = read_texture(bytes, settings.linear, true)?;
    if texture.shape == TextureShape::Flat && settings.shape != TextureShape::Flat {
        let (images, slices) = settings.shape.counts();
        if texture.levels > 1 || !texture.height.is_multiple_of(images * slices) {
            let reason =
                format!("its sidecar wants {} equal pictures, one under another, with no mipmaps", images * slices);
            return Err(malformed("image", reason));
        }
        (texture.height, texture.shape) = (texture.height / (images * slices), settings.shape);
    }
    add_texture(import, "", &texture.with_mipmaps()).map(drop)
}

pub fn import_equirect(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let image = decode(bytes, false)?.into_rgba32f();
    let mut equirect = Equirect::default();
    (equirect.width, equirect.height) = image.dimensions();
    // The sun can pass the largest half float, and an infinity would spread through the filtered map.
    let bits = |value: f32| f16::from_f32(if value > 0.0 { value.min(f16::MAX.into()) } else { 0.0 }).to_bits();
    equirect.texels = image.pixels().map(|pixel| pixel.0.map(bits)).collect();
    import.add("", &equirect, json!({ "width": equirect.width, "height": equirect.height })).map(drop)
}

/// Whether the bytes start as an image that can be read does, whatever the file is called.
pub fn is_readable(bytes: &[u8]) -> bool {
    bytes.starts_with(ktx2::MARK) || image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

/// A texture with only the levels that its file has. Unless `linear` says otherwise, it is colour, or whatever a KTX2
/// file says. `upright` turns a photograph as its EXIF data asks, which models do not expect.
pub fn read_texture(bytes: &[u8], linear: Option<bool>, upright: bool) -> Result<Texture> {
    let texture = if bytes.starts_with(ktx2::MARK) {
        ktx2::read(bytes)?
    } else {
        let image = decode(bytes, upright)?.into_rgba8();
        Texture::new(image.width(), image.height(), image.into_raw())
    };
    let format =
        linear.map_or(texture.format, |linear| if linear { TexelFormat::Rgba8 } else { TexelFormat::Rgba8Srgb });
    Ok(texture.with_format(format))
}

/// A model's texture, which is one image.
pub fn read_flat(bytes: &[u8], linear: bool) -> Result<Texture> {
    let texture = read_texture(bytes, Some(linear), false)?;
    if texture.shape != TextureShape::Flat {
        return Err(malformed("KTX2", "a material takes one flat image"));
    }
    Ok(texture)
}

/// How many bytes an image will unpack to, going by its header.
pub fn unpacked_size(bytes: &[u8]) -> u64 {
    if bytes.starts_with(ktx2::MARK) {
        return ktx2::unpacked_size(bytes);
    }
    let size = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()
        .and_then(|reader| reader.into_dimensions().ok());
    size.map_or(0, |(width, height)| u64::from(width).min(LONGEST_SIDE) * u64::from(height).min(LONGEST_SIDE) * 16 / 3)
}

pub fn add_texture(import: &mut Import, key: &str, texture: &Texture) -> Result<Handle<Texture>> {
    let space = if texture.format == TexelFormat::Rgba8Srgb { "srgb" } else { "linear" };
    let mut facts =
        json!({ "width": texture.width, "height": texture.height, "levels": texture.levels, "colorSpace": space });
    let layered = match texture.shape {
        TextureShape::Array(layers) => Some(("array", layers)),
        TextureShape::Cube => Some(("cube", 6)),
        TextureShape::Volume(layers) => Some(("volume", layers)),
        _ => None,
    };
    if let Some((shape, layers)) = layered {
        (facts["shape"], facts["layers"]) = (shape.into(), layers.into());
    }
    import.add(key, texture, facts)
}

fn decode(bytes: &[u8], upright: bool) -> Result<DynamicImage> {
    // Some programs start a Radiance file with `#?RGBE`.
    let format = image::guess_format(bytes).ok().or(bytes.starts_with(b"#?").then_some(ImageFormat::Hdr));
    let format = format.ok_or_else(|| malformed("image", "it does not start as any known format does"))?;
    let name = format!("{format:?}").to_uppercase();
    let refused = |error| malformed(&name, error);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    let mut decoder: Box<dyn ImageDecoder> = match format {
        ImageFormat::Hdr => Box::new(image::codecs::hdr::HdrDecoder::new_nonstrict(bytes).map_err(refused)?),
        _ => Box::new(reader.into_decoder().map_err(refused)?),
    };
    let (width, height) = decoder.dimensions();
    at_most("texels along a side", width.max(height), LONGEST_SIDE)?;
    if width == 0 || height == 0 {
        return Err(malformed(&name, "it has no pixels"));
    }
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err(malformed(&name, format!("it is cut short at byte {}", bytes.len())));
    }
    let orientation = decoder.orientation().ok().filter(|_| upright);
    let mut image = DynamicImage::from_decoder(decoder).map_err(refused)?;
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    Ok(image)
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
