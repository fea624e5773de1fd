//! The formats of KTX2 that need no transcoder, and how each becomes RGBA.

use half::f16;
use ktx2::Format;
use oriel_assets::texels::{half, half_block, rgba_block, unblocked};

pub enum Layout {
    /// For each of red, green and so on that a texel has, its byte.
    Bytes(&'static [usize]),
    /// How many channels a texel has, the length of one, and what reads it.
    Numbers(usize, usize, fn(&[u8]) -> f32),
    /// One word holds red, green and blue.
    Packed(fn(u32) -> [f32; 3]),
    /// The length of a block, and what decodes it.
    Blocks(usize, fn(&[u8]) -> [[u8; 4]; 16]),
    /// BC6H, and whether it is signed.
    HalfBlocks(bool),
}

impl Layout {
    pub fn of(format: Format) -> Option<Self> {
        let unorm16 =
            |channels| Self::Numbers(channels, 2, |at| f32::from(u16::from_le_bytes([at[0], at[1]])) / 65535.0);
        let float16 = |channels| Self::Numbers(channels, 2, |at| f16::from_le_bytes([at[0], at[1]]).into());
        let float32 = |channels| Self::Numbers(channels, 4, bytemuck::pod_read_unaligned);
        Some(match format {
            Format::R8_UNORM | Format::R8_SRGB => Self::Bytes(&[0]),
            Format::R8G8_UNORM | Format::R8G8_SRGB => Self::Bytes(&[0, 1]),
            Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Self::Bytes(&[0, 1, 2]),
            Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Self::Bytes(&[0, 1, 2, 3]),
            Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Self::Bytes(&[2, 1, 0]),
            Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Self::Bytes(&[2, 1, 0, 3]),
            Format::R16_UNORM => unorm16(1),
            Format::R16G16_UNORM => unorm16(2),
            Format::R16G16B16_UNORM => unorm16(3),
            Format::R16G16B16A16_UNORM => unorm16(4),
            Format::R16_SFLOAT => float16(1),
            Format::R16G16_SFLOAT => float16(2),
            Format::R16G16B16_SFLOAT => float16(3),
            Format::R16G16B16A16_SFLOAT => float16(4),
            Format::R32_SFLOAT => float32(1),
            Format::R32G32_SFLOAT => float32(2),
            Format::R32G32B32_SFLOAT => float32(3),
            Format::R32G32B32A32_SFLOAT => float32(4),
            // Each is a half float without its sign and its lowest bits.
            Format::B10G11R11_UFLOAT_PACK32 => Self::Packed(|word| {
                [word << 4 & 0x7ff0, word >> 7 & 0x7ff0, word >> 17 & 0x7fe0]
                    .map(|bits| f16::from_bits(bits as u16).into())
            }),
            Format::E5B9G9R9_UFLOAT_PACK32 => Self::Packed(|word| {
                let scale = (1u32 << (word >> 27)) as f32 / (1 << 24) as f32;
                [0, 9, 18].map(|shift| (word >> shift & 511) as f32 * scale)
            }),
            Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => {
                Self::Blocks(8, |block| rgba_block(bcdec_rs::bc1, block).map(|[r, g, b, _]| [r, g, b, 255]))
            }
            Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => {
                Self::Blocks(8, |block| rgba_block(bcdec_rs::bc1, block))
            }
            Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => {
                Self::Blocks(16, |block| rgba_block(bcdec_rs::bc2, block))
            }
            Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => {
                Self::Blocks(16, |block| rgba_block(bcdec_rs::bc3, block))
            }
            Format::BC4_UNORM_BLOCK => Self::Blocks(8, |block| channel(block).map(|red| [red, 0, 0, 255])),
            Format::BC5_UNORM_BLOCK => Self::Blocks(16, |block| {
                let (red, green) = (channel(block), channel(&block[8..]));
                std::array::from_fn(|at| [red[at], green[at], 0, 255])
            }),
            Format::BC6H_UFLOAT_BLOCK => Self::HalfBlocks(false),
            Format::BC6H_SFLOAT_BLOCK => Self::HalfBlocks(true),
            Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => {
                Self::Blocks(16, |block| rgba_block(bcdec_rs::bc7, block))
            }
            _ => return None,
        })
    }

    /// Whether it becomes half floats, rather than bytes.
    pub fn is_float(&self) -> bool {
        !matches!(self, Self::Bytes(_) | Self::Blocks(..))
    }

    /// How many bytes an image of this size has.
    pub fn length(&self, size: [u32; 3]) -> usize {
        let (side, bytes) = match *self {
            Self::Bytes(order) => (1, order.len()),
            Self::Numbers(channels, length, _) => (1, channels * length),
            Self::Packed(_) => (1, 4),
            Self::Blocks(length, _) => (4, length),
            Self::HalfBlocks(_) => (4, 16),
        };
        let [width, height, depth] = size.map(|side| side as usize);
        width.div_ceil(side) * height.div_ceil(side) * depth * bytes
    }

    /// The RGBA of some whole images of this size. A channel that they lack is 0, or 1 for alpha.
    pub fn texels(&self, stored: &[u8], size: [u32; 3]) -> Vec<u8> {
        let (texels, channels) = (stored.chunks(self.length([1; 3])), [0, 1, 2, 3]);
        let halves = |rgba: [f32; 4]| bytemuck::cast::<_, [u8; 8]>(rgba.map(half));
        match *self {
            Self::Bytes(order) => {
                let widen = |texel: &[u8]| channels.map(|at| order.get(at).map_or([0, 0, 0, 255][at], |&at| texel[at]));
                texels.flat_map(widen).collect()
            }
            Self::Numbers(_, length, read) => {
                let widen =
                    |texel: &[u8]| channels.map(|at| texel.chunks(length).nth(at).map_or((at / 3) as f32, read));
                texels.map(widen).flat_map(halves).collect()
            }
            Self::Packed(read) => {
                let colors = texels.map(bytemuck::pod_read_unaligned).map(read);
                colors.flat_map(|[red, green, blue]| halves([red, green, blue, 1.0])).collect()
            }
            Self::Blocks(length, decode) => unblocked(stored, length, size, decode),
            Self::HalfBlocks(signed) => unblocked(stored, 16, size, |block| half_block(block, signed)),
        }
    }
}

fn channel(block: &[u8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(block, &mut values, 4, false);
    values
}
