//! Image files, for the cooker and for a running game.
//!
//! Invariant: a picture's size is checked from its header, before memory is taken for it.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use oriel_core::{Error, Result, at_most, codes};

use crate::Texture;

/// What a running game decodes: as RGBA it takes 256 MiB.
const MOST_TEXELS: u64 = 8192 * 8192;

impl Texture {
    /// Decodes a PNG or JPEG file of up to 8192 × 8192 texels into one sRGB image, turned as its EXIF data says.
    pub fn from_image(bytes: &[u8]) -> Result<Self> {
        // A tool may link more decoders than a game does, and both must answer alike.
        if !matches!(image::guess_format(bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)) {
            return Err(malformed("image", "it does not start as a PNG or a JPEG file does"));
        }
        let image = decode(bytes, true, MOST_TEXELS)?.into_rgba8();
        Ok(Self::new(image.width(), image.height(), image.into_raw()))
    }
}

/// Decodes an image of any format that is linked in. `upright` turns a photograph as its EXIF data asks.
pub fn decode_image(bytes: &[u8], upright: bool) -> Result<DynamicImage> {
    decode(bytes, upright, u64::MAX)
}

fn decode(bytes: &[u8], upright: bool, most_texels: u64) -> Result<DynamicImage> {
    let format =
        image::guess_format(bytes).map_err(|_| malformed("image", "it does not start as any known format does"))?;
    let name = format!("{format:?}").to_uppercase();
    let refused = |error| malformed(&name, error);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(refused)?;
    let (width, height) = decoder.dimensions();
    let (side, texels) = (u64::from(width.max(height)), u64::from(width) * u64::from(height));
    at_most("texels along a side", side, Texture::LONGEST_SIDE)?;
    at_most("texels", texels, most_texels)?;
    if texels == 0 {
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

fn malformed(format: &str, reason: impl ToString) -> Error {
    codes::FileMalformed { format: format.into(), reason: reason.to_string() }.into()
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
