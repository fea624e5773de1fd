//! KTX2: plain 8-bit texels, Basis Universal and ASTC, flat or as an array, a cube or a volume.
//!
//! Invariant: the result is RGBA, top row first, with the file's own mip chain if that is whole and else one level.

use std::borrow::Cow;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Format, Header, Reader, SupercompressionScheme, TransferFunction};
use oriel_assets::{TexelFormat, Texture, TextureShape};
use oriel_core::Result;

use super::{malformed, unsupported};
use crate::files::at_most;

pub const MARK: &[u8] = b"\xabKTX 20";
const FORMAT: &str = "KTX2";

fn open(bytes: &[u8]) -> Result<Reader<&[u8]>> {
    // The library panics at a block of 256 texels along a side, so the format descriptor is looked over first.
    if let Some(index) = bytes.first_chunk().and_then(|start| Header::from_bytes(start).ok()).map(|it| it.index) {
        let descriptor = bytes.get(index.dfd_byte_offset as usize..).unwrap_or_default();
        let mut blocks = descriptor.get(4..index.dfd_byte_length as usize).unwrap_or_default();
        while let Some(block) = blocks.first_chunk::<16>() {
            if block[..4] == [0; 4] && block[12..].contains(&255) {
                return Err(malformed(FORMAT, "its blocks of texels are impossibly large"));
            }
            blocks = blocks.get(usize::from(u16::from_le_bytes([block[6], block[7]])).max(8)..).unwrap_or_default();
        }
    }
    Reader::new(bytes).map_err(|error| malformed(FORMAT, error))
}

/// How many bytes it will unpack to, going by its header.
pub fn unpacked_size(bytes: &[u8]) -> u64 {
    open(bytes).map_or(0, |reader| {
        let Header { pixel_width, pixel_height, pixel_depth, layer_count, face_count, .. } = reader.header();
        let counts = [pixel_width, pixel_height, pixel_depth, layer_count, face_count];
        counts.iter().fold(16, |size: u64, &count| size.saturating_mul(count.max(1).into())) / 3
    })
}

pub fn read(bytes: &[u8]) -> Result<Texture> {
    let reader = open(bytes)?;
    let header = reader.header();
    let sides = [header.pixel_width, header.pixel_height, header.pixel_depth, header.layer_count];
    at_most("texels along a side", sides.into_iter().max().unwrap_or(0), Texture::LONGEST_SIDE.into())?;
    at_most("bytes in a texture", unpacked_size(bytes), 2 << 30)?;
    let shape = match (header.face_count, header.layer_count, header.pixel_depth) {
        (1, 0, 0) => TextureShape::Flat,
        (6, 0, 0) => TextureShape::Cube,
        (1, layers, 0) => TextureShape::Array(layers),
        (1, 0, depth) => TextureShape::Volume(depth),
        _ => return Err(unsupported(FORMAT, "an array of cubes or of volumes")),
    };
    let srgb = reader.transfer_function() == Some(TransferFunction::SRGB);
    let mut texture = Texture::new(header.pixel_width, header.pixel_height.max(1), []).with_shape(shape);
    texture.format = if srgb { TexelFormat::Rgba8Srgb } else { TexelFormat::Rgba8 };
    texture.levels = if header.level_count == texture.most_levels() { header.level_count } else { 1 };

    let text = |key| reader.key_value_data().find(|pair| pair.0 == key).map_or(&[][..], |pair| pair.1);
    let (upwards, swizzle) = (text("KTXorientation").get(1) == Some(&b'u'), text("KTXswizzle").first_chunk::<4>());
    let levels = (0..texture.levels).map(|level| level_texels(&reader, &texture, level)).collect::<Result<Vec<_>>>()?;
    for image in 0..shape.counts().0 as usize {
        for (level, texels) in (0..).zip(&levels) {
            let [width, height, depth] = texture.level_size(level).map(|side| side as usize);
            for slice in texels.chunks(width * height * 4).skip(image * depth).take(depth) {
                let rows = (0..height).map(|row| if upwards { height - 1 - row } else { row });
                rows.for_each(|row| texture.data.extend_from_slice(&slice[row * width * 4..][..width * 4]));
            }
        }
    }
    if let Some(swizzle) = swizzle {
        for texel in texture.data.as_chunks_mut::<4>().0 {
            let pick = |letter| b"rgba".iter().position(|&name| name == letter).map(|channel| texel[channel]);
            *texel = swizzle.map(|letter| pick(letter).unwrap_or(if letter == b'1' { 255 } else { 0 }));
        }
    }
    Ok(texture)
}

/// The RGBA bytes of every image at one level.
fn level_texels(reader: &Reader<&[u8]>, texture: &Texture, level: u32) -> Result<Vec<u8>> {
    let (header, images) = (reader.header(), texture.shape.counts().0);
    let count = texture.level_size(level).iter().chain([&images]).map(|&side| side as usize).product::<usize>();
    let stored = reader.levels().nth(level as usize).ok_or_else(|| malformed(FORMAT, "a level is missing"))?;
    if reader.levels().any(|level| level.uncompressed_byte_length > unpacked_size(reader.data()) * 4 + 65536) {
        return Err(malformed(FORMAT, "a level is larger than its size allows"));
    }
    let channels = match header.format {
        Some(Format::R8_UNORM | Format::R8_SRGB) => 1,
        Some(Format::R8G8_UNORM | Format::R8G8_SRGB) => 2,
        Some(Format::R8G8B8_UNORM | Format::R8G8B8_SRGB) => 3,
        Some(Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB) => 4,
        format => {
            let refused = |error| match format {
                Some(format) => unsupported(FORMAT, format!("the format {format:?}")),
                None => malformed(FORMAT, format!("its Basis data cannot become 8-bit texels: {error:?}")),
            };
            let transcoder = Transcoder::new(reader.data()).map_err(refused)?;
            let mut texels = Vec::new();
            for image in 0..images {
                let (layer, face) = (image / header.face_count, image % header.face_count);
                texels.extend(
                    transcoder
                        .transcode_image(level, layer, face, TargetFormat::Rgba32, DecodeFlags::NONE)
                        .map_err(refused)?,
                );
            }
            return Some(texels)
                .filter(|texels| texels.len() == count * 4)
                .ok_or_else(|| malformed(FORMAT, "a level has the wrong size"));
        }
    };
    let plain = match header.supercompression_scheme {
        None => Cow::from(stored.data),
        Some(SupercompressionScheme::Zstandard) => super::inflate("zstd", stored.data, count * channels)?.into(),
        Some(SupercompressionScheme::ZLIB) => super::inflate("zlib", stored.data, count * channels)?.into(),
        Some(other) => return Err(unsupported(FORMAT, format!("the compression {other:?}"))),
    };
    if plain.len() != count * channels {
        return Err(malformed(FORMAT, format!("level {level} has {} bytes, not {}", plain.len(), count * channels)));
    }
    let widen = |texel: &[u8]| [0, 1, 2, 3].map(|at| texel.get(at).copied().unwrap_or(if at == 3 { 255 } else { 0 }));
    Ok(plain.chunks(channels).flat_map(widen).collect())
}
