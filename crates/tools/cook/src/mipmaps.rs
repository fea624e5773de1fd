//! Mip chains.
//!
//! Invariant: each texel is the mean of the area that it covers, taken in linear light, so no level is darker than
//! the last, and an odd size loses no row.

use oriel_assets::{TexelFormat, Texture};
use oriel_core::Color;

/// Steps of linear light: several for each sRGB code, even the darkest.
const STEPS: usize = 16383;

/// A texture with every level, from the RGBA bytes of its largest.
pub fn texture(width: u32, height: u32, rgba: Vec<u8>, linear: bool) -> Texture {
    let mut texture = Texture::default();
    (texture.width, texture.height, texture.levels) = (width, height, width.max(height).ilog2() + 1);
    texture.format = if linear { TexelFormat::Rgba8 } else { TexelFormat::Rgba8Srgb };
    texture.data = rgba;
    let transfer = Transfer::new(linear);
    let (mut start, mut size) = (0, [width as usize, height as usize]);
    while size != [1, 1] {
        let next = halve(&texture.data[start..], size, &transfer);
        (start, size) = (texture.data.len(), size.map(|side| (side / 2).max(1)));
        texture.data.extend(next);
    }
    texture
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

/// For each texel of the next level, the first of the texels under it, and their shares.
fn taps(side: usize) -> Vec<(usize, Vec<f32>)> {
    let half = (side / 2).max(1);
    let shares = |at: usize| match side {
        1 => vec![1.0],
        _ if side.is_multiple_of(2) => vec![0.5; 2],
        _ => [half - at, half, at + 1].map(|share| share as f32 / side as f32).into(),
    };
    (0..half).map(|at| (at * 2, shares(at))).collect()
}

fn halve(rgba: &[u8], [width, height]: [usize; 2], transfer: &Transfer) -> Vec<u8> {
    let (texels, columns) = (rgba.as_chunks::<4>().0, taps(width));
    let mut next = Vec::with_capacity(rgba.len() / 4);
    for (top, down) in taps(height) {
        for (left, across) in &columns {
            let (mut red, mut green, mut blue, mut alpha, mut total) = (0.0, 0.0, 0.0, 0.0, 0.0);
            for (y, vertical) in down.iter().enumerate() {
                for (&[r, g, b, a], horizontal) in texels[(top + y) * width + left..].iter().zip(across) {
                    let share = vertical * horizontal;
                    let weight = share * transfer.weight[usize::from(a)];
                    red += weight * transfer.decode[usize::from(r)];
                    green += weight * transfer.decode[usize::from(g)];
                    blue += weight * transfer.decode[usize::from(b)];
                    alpha += share * f32::from(a);
                    total += weight;
                }
            }
            let code = |sum: f32| transfer.encode[((sum / total * STEPS as f32 + 0.5) as usize).min(STEPS)];
            next.extend_from_slice(&[code(red), code(green), code(blue), (alpha + 0.5) as u8]);
        }
    }
    next
}
