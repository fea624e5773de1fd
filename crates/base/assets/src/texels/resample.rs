//! Mip chains, and other changes of size.
//!
//! Invariant: each texel is the mean of the area that it covers, taken in linear light, so no level is darker than
//! the last, and an odd size loses no row.

use half::f16;
use oriel_core::Color;

use super::surfaces;
use crate::{TexelFormat, Texture, TextureShape};

/// Steps of linear light: several for each sRGB code, even the darkest.
const STEPS: usize = 16383;

/// Adds every smaller level to a valid, uncompressed texture that has only its largest.
pub(crate) fn with_mipmaps(mut texture: Texture) -> Texture {
    let (resample, largest) = (resampler(texture.format), std::mem::take(&mut texture.data));
    texture.levels = texture.most_levels();
    texture.data.reserve(largest.len() / 2 * 3);
    for image in largest.chunks(largest.len() / texture.shape.counts().0 as usize) {
        let mut start = texture.data.len();
        texture.data.extend_from_slice(image);
        for level in 1..texture.levels {
            let next = resample(&texture.data[start..], texture.level_size(level - 1), texture.level_size(level));
            start = texture.data.len();
            texture.data.extend(next);
        }
    }
    texture
}

/// A valid, uncompressed texture at another width, height and depth. It has mipmaps if it had them.
pub fn resized(texture: &Texture, size @ [width, height, depth]: [u32; 3]) -> Texture {
    let (resample, largest) = (resampler(texture.format), surfaces(texture).step_by(texture.levels as usize));
    let data: Vec<_> = largest.flat_map(|(from, texels)| resample(texels, from, size)).collect();
    let shape = if let TextureShape::Volume(_) = texture.shape { TextureShape::Volume(depth) } else { texture.shape };
    let resized = Texture::new(width, height, data).with_format(texture.format).with_shape(shape);
    if texture.levels > 1 { with_mipmaps(resized) } else { resized }
}

fn resampler(format: TexelFormat) -> impl Fn(&[u8], [u32; 3], [u32; 3]) -> Vec<u8> {
    let transfer = Transfer::new(!format.is_srgb());
    move |texels, from, to| {
        if format == TexelFormat::Rgba16Float {
            let read = |texel: [u8; 8]| (bytemuck::cast::<_, [f16; 4]>(texel).map(f16::to_f32), 1.0);
            let write = |mean: [f32; 4]| bytemuck::cast(mean.map(super::half));
            return resample(texels, from, to, read, write);
        }
        let Transfer { decode, encode, weight } = &transfer;
        let read = |[r, g, b, a]: [u8; 4]| {
            ([decode[r as usize], decode[g as usize], decode[b as usize], a.into()], weight[a as usize])
        };
        let code = |light: f32| encode[((light * STEPS as f32 + 0.5) as usize).min(STEPS)];
        resample(texels, from, to, read, |[r, g, b, a]| [code(r), code(g), code(b), (a + 0.5) as u8])
    }
}

struct Transfer {
    decode: [f32; 256],
    encode: Vec<u8>,
    /// How much a texel of each alpha counts. A clear one's colour is arbitrary, and would show as a fringe.
    weight: [f32; 256],
}

impl Transfer {
    fn new(linear: bool) -> Self {
        let light = |code: f32| if linear { code / 255.0 } else { Color::srgb(code / 255.0, 0.0, 0.0).r };
        let mut encode = Vec::with_capacity(STEPS + 1);
        for code in 0..=255 {
            let end = (light(f32::from(code) + 0.5) * STEPS as f32).ceil() as usize;
            encode.resize(end.min(STEPS + 1), code);
        }
        let weight = std::array::from_fn(|alpha| if linear { 1.0 } else { alpha as f32 + 0.25 });
        Self { decode: std::array::from_fn(|code| light(code as f32)), encode, weight }
    }
}

/// For each of `to` texels along a side, the first of the `from` that are under it, and their shares.
fn taps(from: u32, to: u32) -> Vec<(usize, Vec<f32>)> {
    let (from, to) = (from as usize, to as usize);
    let tap = |at: usize| {
        let (start, end) = (at * from, (at + 1) * from);
        let share = |under: usize| (end.min((under + 1) * to) - start.max(under * to)) as f32 / from as f32;
        (start / to, (start / to..end.div_ceil(to)).map(share).collect())
    };
    (0..to).map(tap).collect()
}

/// `read` gives a texel's linear values, and how much its colour counts.
fn resample<const N: usize>(
    texels: &[u8],
    from: [u32; 3],
    to: [u32; 3],
    read: impl Fn([u8; N]) -> ([f32; 4], f32),
    write: impl Fn([f32; 4]) -> [u8; N],
) -> Vec<u8> {
    let (texels, [width, height, _]) = (texels.as_chunks::<N>().0, from.map(|side| side as usize));
    let [columns, lines, slices] = [0, 1, 2].map(|axis| taps(from[axis], to[axis]));
    // For each new row, where the rows under it start, and their shares.
    let rows = slices.iter().flat_map(|(front, through)| {
        lines.iter().map(move |(top, down)| {
            let slices = (*front..).zip(through);
            let rows = slices
                .flat_map(|(z, deep)| (*top..).zip(down).map(move |(y, tall)| ((z * height + y) * width, deep * tall)));
            rows.collect::<Vec<_>>()
        })
    });
    let mut next = Vec::with_capacity(columns.len() * lines.len() * slices.len() * N);
    for under in rows {
        for (left, across) in &columns {
            let (mut red, mut green, mut blue, mut alpha, mut total) = (0.0, 0.0, 0.0, 0.0, 0.0);
            for (row, vertical) in &under {
                for (&texel, horizontal) in texels[row + left..].iter().zip(across) {
                    let (([r, g, b, a], counts), share) = (read(texel), vertical * horizontal);
                    let weight = share * counts;
                    (red, green, blue) = (red + weight * r, green + weight * g, blue + weight * b);
                    (alpha, total) = (alpha + share * a, total + weight);
                }
            }
            next.extend_from_slice(&write([red / total, green / total, blue / total, alpha]));
        }
    }
    next
}
