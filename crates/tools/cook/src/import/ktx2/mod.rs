//! KTX2: plain texels, BC, Basis Universal and ASTC, flat or as an array, a cube or a volume.
//!
//! Invariant: the result is RGBA in bytes or half floats, top row first, with the file's own mip chain if that is whole
//! and else one level.

mod layout;

use std::borrow::Cow;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use half::f16;
use ktx2::{Header, Reader, SupercompressionScheme, TransferFunction};
use oriel_assets::{TexelFormat, Texture, TextureShape};
use oriel_core::{Result, at_most};

use self::layout::Layout;
use super::{malformed, unsupported};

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
    at_most("texels along a side", sides.into_iter().max().unwrap_or(0), Texture::LONGEST_SIDE)?;
    at_most("layers in an array", header.layer_count, Texture::MOST_LAYERS)?;
    at_most("bytes in a texture", unpacked_size(bytes), 2_u64 << 30)?;
    let shape = match (header.face_count, header.layer_count, header.pixel_depth) {
        (1, 0, 0) => TextureShape::Flat,
        (6, 0, 0) => TextureShape::Cube,
        (1, layers, 0) => TextureShape::Array(layers),
        (1, 0, depth) => TextureShape::Volume(depth),
        _ => return Err(unsupported(FORMAT, "an array of cubes or of volumes")),
    };
    let srgb = reader.transfer_function() == Some(TransferFunction::SRGB);
    let mut texture = Texture::new(header.pixel_width, header.pixel_height.max(1), []).with_shape(shape);
    texture.levels = if header.level_count == texture.most_levels() { header.level_count } else { 1 };
    if reader.levels().any(|level| level.uncompressed_byte_length > unpacked_size(bytes) * 4 + 65536) {
        return Err(malformed(FORMAT, "a level is larger than its size allows"));
    }
    let coding = match header.format.and_then(Layout::of) {
        Some(layout) => Coding::Plain(layout),
        None => Coding::Basis(Box::new(Transcoder::new(bytes).map_err(|error| refused(&header, error))?)),
    };
    let float = match &coding {
        Coding::Plain(layout) => layout.is_float(),
        Coding::Basis(transcoder) => matches!(
            transcoder.source_format(),
            SourceFormat::UastcHdr4x4 | SourceFormat::AstcHdr6x6 | SourceFormat::UastcHdr6x6
        ),
    };
    texture.format = match (float, srgb) {
        (true, _) => TexelFormat::Rgba16Float,
        (_, true) => TexelFormat::Rgba8Srgb,
        _ => TexelFormat::Rgba8,
    };

    let text = |key| reader.key_value_data().find(|pair| pair.0 == key).map_or(&[][..], |pair| pair.1);
    let (upwards, swizzle) = (text("KTXorientation").get(1) == Some(&b'u'), text("KTXswizzle").first_chunk::<4>());
    let levels = (0..texture.levels).map(|level| match &coding {
        Coding::Plain(layout) => plain_level(&reader, layout, &texture, level),
        Coding::Basis(transcoder) => basis_level(&header, transcoder, &texture, level),
    });
    let levels = levels.collect::<Result<Vec<_>>>()?;
    for image in 0..shape.counts().0 as usize {
        for (level, texels) in (0..).zip(&levels) {
            let [width, height, depth] = texture.level_size(level).map(|side| side as usize);
            let pitch = width * texture.format.block().1 as usize;
            for slice in texels.chunks(pitch * height).skip(image * depth).take(depth) {
                let rows = (0..height).map(|row| if upwards { height - 1 - row } else { row });
                rows.for_each(|row| texture.data.extend_from_slice(&slice[row * pitch..][..pitch]));
            }
        }
    }
    match swizzle {
        Some(letters) if float => rearrange(&mut texture.data, letters, f16::ONE.to_le_bytes()),
        Some(letters) => rearrange(&mut texture.data, letters, [255]),
        None => {}
    }
    Ok(texture)
}

enum Coding<'a> {
    Plain(Layout),
    Basis(Box<Transcoder<'a>>),
}

/// Applies a swizzle to texels whose channels are as long as `one`.
fn rearrange<const N: usize>(texels: &mut [u8], letters: &[u8; 4], one: [u8; N]) {
    for texel in texels.as_chunks_mut::<N>().0.as_chunks_mut::<4>().0 {
        let pick = |letter| b"rgba".iter().position(|&name| name == letter).map(|channel| texel[channel]);
        *texel = letters.map(|letter| pick(letter).unwrap_or(if letter == b'1' { one } else { [0; N] }));
    }
}

fn refused(header: &Header, error: basisu::Error) -> oriel_core::Error {
    match header.format {
        Some(format) => unsupported(FORMAT, format!("the format {format:?}")),
        None => malformed(FORMAT, format!("its Basis data cannot be decoded: {error:?}")),
    }
}

/// The texels of every image at one level.
fn basis_level(header: &Header, transcoder: &Transcoder, texture: &Texture, level: u32) -> Result<Vec<u8>> {
    let float = texture.format == TexelFormat::Rgba16Float;
    let (target, mut texels) = (if float { TargetFormat::RgbaHalf } else { TargetFormat::Rgba32 }, Vec::new());
    for image in 0..texture.shape.counts().0 {
        let (layer, face) = (image / header.face_count, image % header.face_count);
        let image = transcoder.transcode_image(level, layer, face, target, DecodeFlags::NONE);
        let image = image.map_err(|error| refused(header, error))?;
        if image.len() as u64 != texture.level_bytes(level) {
            return Err(malformed(FORMAT, "a level has the wrong size"));
        }
        texels.extend(image);
    }
    Ok(texels)
}

/// Likewise.
fn plain_level(reader: &Reader<&[u8]>, layout: &Layout, texture: &Texture, level: u32) -> Result<Vec<u8>> {
    let size = texture.level_size(level);
    let length = layout.length(size) * texture.shape.counts().0 as usize;
    let stored = reader.levels().nth(level as usize).ok_or_else(|| malformed(FORMAT, "a level is missing"))?;
    let plain = match reader.header().supercompression_scheme {
        None => Cow::from(stored.data),
        Some(SupercompressionScheme::Zstandard) => super::inflate("zstd", stored.data, length)?.into(),
        Some(SupercompressionScheme::ZLIB) => super::inflate("zlib", stored.data, length)?.into(),
        Some(other) => return Err(unsupported(FORMAT, format!("the compression {other:?}"))),
    };
    if plain.len() != length {
        return Err(malformed(FORMAT, format!("level {level} has {} bytes, not {length}", plain.len())));
    }
    Ok(layout.texels(&plain, size))
}
