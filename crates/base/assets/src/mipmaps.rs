//! Mip chains.
//!
//! Invariant: each texel is the mean of the area that it covers, taken in linear light, so no level is darker than
//! the last, and an odd size loses no row.

use oriel_core::Color;

use crate::{TexelFormat, Texture};

/// Steps of linear light: several for each sRGB code, even the darkest.
const STEPS: usize = 16383;

/// Adds every smaller level to a valid texture that has only its largest.
pub fn complete(mut texture: Texture) -> Texture {
    let transfer = Transfer::new(texture.format != TexelFormat::Rgba8Srgb);
    let largest = std::mem::take(&mut texture.data);
    texture.levels = texture.most_levels();
    texture.data.reserve(largest.len() / 2 * 3);
    for image in largest.chunks(largest.len() / texture.shape.counts().0 as usize) {
        let mut start = texture.data.len();
        texture.data.extend_from_slice(image);
        for level in 0..texture.levels - 1 {
            let next = halve(&texture.data[start..], texture.level_size(level).map(|side| side as usize), &transfer);
            start = texture.data.len();
            texture.data.extend(next);
        }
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

fn halve(rgba: &[u8], [width, height, depth]: [usize; 3], transfer: &Transfer) -> Vec<u8> {
    let (texels, columns, lines) = (rgba.as_chunks::<4>().0, taps(width), taps(height));
    // For each row of the next level, where the rows under it start, and their shares.
    let rows = taps(depth).into_iter().flat_map(|(front, through)| {
        lines.iter().map(move |(top, down)| {
            let slices = (front..).zip(&through);
            let rows = slices
                .flat_map(|(z, deep)| (*top..).zip(down).map(move |(y, tall)| ((z * height + y) * width, deep * tall)));
            rows.collect::<Vec<_>>()
        })
    });
    let mut next = Vec::with_capacity(rgba.len() / 4);
    for under in rows {
        for (left, across) in &columns {
            let (mut red, mut green, mut blue, mut alpha, mut total) = (0.0, 0.0, 0.0, 0.0, 0.0);
            for (row, vertical) in &under {
                for (&[r, g, b, a], horizontal) in texels[row + left..].iter().zip(across) {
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
