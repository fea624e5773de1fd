//! Block compression for the GPU.
//!
//! Invariant: the encoders are plain Rust with no fused or approximate arithmetic, and each block is encoded on its
//! own, so every machine and every count of threads gives the same bytes.

use basisu::fastenc::{bc6h_enc, bc7f};
use half::f16;
use oriel_assets::{TexelFormat, Texture, TextureShape, texels};
use rayon::prelude::*;

/// What kind of texture this is, if it is one that blocks cannot hold.
pub fn obstacle(texture: &Texture) -> Option<&'static str> {
    if matches!(texture.shape, TextureShape::Volume(_)) {
        return Some("a volume");
    }
    let floats = if texture.format == TexelFormat::Rgba16Float { texture.data.as_chunks::<8>().0 } else { &[] };
    let lost = |[red, green, blue, alpha]: [f16; 4]| red.min(green).min(blue) < f16::ZERO || alpha != f16::ONE;
    floats.iter().copied().map(bytemuck::cast).any(lost).then_some("floats that are negative or have alpha")
}

/// A texture whose sides are multiples of 4, in BC7 or BC6H blocks.
pub fn compressed(texture: &Texture) -> Texture {
    let (format, data) = match texture.format {
        TexelFormat::Rgba16Float => (TexelFormat::Bc6h, blocks(texture, bc6h)),
        TexelFormat::Rgba8Srgb => (TexelFormat::Bc7Srgb, blocks(texture, bc7)),
        _ => (TexelFormat::Bc7, blocks(texture, bc7)),
    };
    let mut compressed = Texture::new(texture.width, texture.height, data).with_format(format);
    (compressed.shape, compressed.levels) = (texture.shape, texture.levels);
    compressed
}

fn blocks<const N: usize>(texture: &Texture, encode: fn([[u8; N]; 16]) -> [u8; 16]) -> Vec<u8> {
    let surfaces = texels::surfaces(texture);
    let rows =
        Vec::from_iter(surfaces.flat_map(|(size, all)| (0..size[1].div_ceil(4)).map(move |row| (all, size, row))));
    let blocks = rows.into_par_iter().flat_map_iter(|(all, size, row)| texels::block_row(all, size, row).map(encode));
    blocks.collect::<Vec<_>>().into_flattened()
}

fn bc7(texels: [[u8; 4]; 16]) -> [u8; 16] {
    let mut block = [0; 16];
    bc7f::fast_pack_bc7_auto_rgba(&mut block, &texels, bc7f::flags::DEFAULT_PARTIALLY_ANALYTICAL);
    block
}

fn bc6h(texels: [[u8; 8]; 16]) -> [u8; 16] {
    const SIGN: u16 = 0x8000;
    let (halves, mut block) = (bytemuck::cast::<_, [[u16; 4]; 16]>(texels), [0; 16]);
    let rgb = std::array::from_fn(|at| halves[at / 3][at % 3] & !SIGN);
    bc6h_enc::fast_encode_bc6h(&rgb, &mut block, &Default::default());
    block
}
