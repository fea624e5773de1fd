//! Work on a texture's texels, for the cooker and the renderer.
//!
//! Invariant: a compressed texture is stored once, as BC7 or BC6H, and [`for_device`] makes of it something that any
//! WebGPU device takes.

mod astc;
mod resample;

use half::f16;
use oriel_core::{Map, Value, json};

pub use self::resample::resized;
pub(crate) use self::resample::with_mipmaps;
use crate::{TexelFormat, Texture, TextureShape};

/// The families of compressed formats that a device samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockSupport {
    /// BC1 to BC7, as on desktops.
    pub bc: bool,
    /// ASTC, as on phones.
    pub astc: bool,
}

/// A valid texture in a format that the device samples, and of a size within WebGPU's default limits.
pub fn for_device(texture: Texture, support: BlockSupport) -> Texture {
    let size = drawable_size(&texture);
    if size != texture.level_size(0) {
        return resized(&decompressed(texture), size);
    }
    if support.bc || !texture.format.is_compressed() {
        return texture;
    }
    let plain = decompressed(texture);
    // One line of colours for each block cannot follow alpha too. BC7 may round an opaque texel down by one.
    let opaque = || plain.format != TexelFormat::Rgba16Float && plain.data.chunks(4).all(|texel| texel[3] >= 254);
    if !support.astc || !opaque() {
        return plain;
    }
    let blocks = surfaces(&plain).flat_map(|(size, texels)| {
        (0..size[1].div_ceil(4)).flat_map(move |row| block_row::<4>(texels, size, row).map(astc::encode))
    });
    let format = if plain.format.is_srgb() { TexelFormat::Astc4x4Srgb } else { TexelFormat::Astc4x4 };
    Texture { data: blocks.flatten().collect(), format, ..plain }
}

/// The size of its largest level that every device takes.
pub fn drawable_size(texture: &Texture) -> [u32; 3] {
    let longest = if let TextureShape::Volume(_) = texture.shape { 2048 } else { 8192 };
    let mut sizes = (0..).map(|level| texture.level_size(level));
    sizes.find(|size| size.iter().all(|&side| side <= longest)).expect("sizes fall to 1")
}

/// What a catalog says of a texture.
pub fn facts(texture: &Texture) -> Value {
    let Texture { width, height, levels, format, shape, .. } = *texture;
    let space = if format.is_srgb() { "srgb" } else { "linear" };
    let format = match format {
        TexelFormat::Bc7 | TexelFormat::Bc7Srgb => "bc7",
        TexelFormat::Bc6h => "bc6h",
        TexelFormat::Rgba16Float => "rgba16float",
        _ => "rgba8",
    };
    let mut facts =
        json!({ "width": width, "height": height, "levels": levels, "colorSpace": space, "format": format });
    let (shape, layers) = match shape {
        TextureShape::Flat => return facts,
        TextureShape::Array(layers) => ("array", layers),
        TextureShape::Cube => ("cube", 6),
        TextureShape::Volume(layers) => ("volume", layers),
    };
    (facts["shape"], facts["layers"]) = (shape.into(), layers.into());
    facts
}

/// The shape that [`facts`] tells of.
pub fn shape_in(facts: &Map<String, Value>) -> TextureShape {
    let layers = facts.get("layers").and_then(Value::as_u64).unwrap_or(1) as u32;
    match facts.get("shape").and_then(Value::as_str) {
        Some("array") => TextureShape::Array(layers),
        Some("volume") => TextureShape::Volume(layers),
        Some("cube") => TextureShape::Cube,
        _ => TextureShape::Flat,
    }
}

/// Each level of each image of a valid texture, with its size.
pub fn surfaces(texture: &Texture) -> impl Iterator<Item = ([u32; 3], &[u8])> {
    let mut rest = &texture.data[..];
    (0..texture.shape.counts().0).flat_map(|_| 0..texture.levels).map(move |level| {
        let bytes;
        (bytes, rest) = rest.split_at(texture.level_bytes(level) as usize);
        (texture.level_size(level), bytes)
    })
}

/// The nearest finite half float. NaN becomes 0.
pub fn half(value: f32) -> f16 {
    f16::from_f32(if value.is_nan() { 0.0 } else { value.clamp(f16::MIN.into(), f16::MAX.into()) })
}

/// One row of a picture's 4 by 4 blocks, each row by row. Texels past an edge repeat it.
pub fn block_row<const N: usize>(texels: &[u8], size: [u32; 3], row: u32) -> impl Iterator<Item = [[u8; N]; 16]> {
    let (texels, [width, height, _]) = (texels.as_chunks::<N>().0, size.map(|side| side as usize));
    (0..width).step_by(4).map(move |left| {
        let top = row as usize * 4;
        std::array::from_fn(|at| texels[(top + at / 4).min(height - 1) * width + (left + at % 4).min(width - 1)])
    })
}

/// The texels of pictures that are stored in 4 by 4 blocks of `length` bytes.
pub fn unblocked<const N: usize>(
    blocks: &[u8],
    length: usize,
    size: [u32; 3],
    decode: impl Fn(&[u8]) -> [[u8; N]; 16],
) -> Vec<u8> {
    let [width, height, _] = size.map(|side| side as usize);
    let mut texels = Vec::with_capacity(blocks.len() / length * 16);
    for (row, top) in blocks.chunks(width.div_ceil(4) * length).zip((0..height).step_by(4).cycle()) {
        let decoded: Vec<_> = row.chunks(length).map(&decode).collect();
        for y in 0..(height - top).min(4) {
            texels.extend((0..width).map(|x| decoded[x / 4][y * 4 + x % 4]));
        }
    }
    texels.into_flattened()
}

/// Decodes a block with one of `bcdec_rs`'s functions for RGBA.
pub fn rgba_block(decode: fn(&[u8], &mut [u8], usize), block: &[u8]) -> [[u8; 4]; 16] {
    let mut texels = [[0; 4]; 16];
    decode(block, texels.as_flattened_mut(), 16);
    texels
}

/// Decodes a block of BC6H.
pub fn half_block(block: &[u8], signed: bool) -> [[u8; 8]; 16] {
    let mut texels = [[0; 3]; 16];
    bcdec_rs::bc6h_half(block, texels.as_flattened_mut(), 12, signed);
    texels.map(|[red, green, blue]| bytemuck::cast([red, green, blue, f16::ONE.to_bits()]))
}

fn decompressed(texture: Texture) -> Texture {
    let format = match texture.format {
        TexelFormat::Bc7Srgb => TexelFormat::Rgba8Srgb,
        TexelFormat::Bc7 => TexelFormat::Rgba8,
        TexelFormat::Bc6h => TexelFormat::Rgba16Float,
        _ => return texture,
    };
    let decoded = surfaces(&texture).map(|(size, blocks)| match format {
        TexelFormat::Rgba16Float => unblocked(blocks, 16, size, |block| half_block(block, false)),
        _ => unblocked(blocks, 16, size, |block| rgba_block(bcdec_rs::bc7, block)),
    });
    Texture { data: decoded.collect::<Vec<_>>().concat(), format, ..texture }
}
