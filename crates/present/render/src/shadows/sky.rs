//! Cuts an environment into parts, each of which casts one shadow.
//!
//! Invariant: the parts cover the sphere once. Bright places get small ones, so a sun's shadow is sharp and points the
//! right way, and dim places are not left out.

use std::{f32::consts::PI, ops::Range};

use half::f16;
use oriel_assets::Equirect;
use oriel_core::{
    Color,
    math::{Vec3, cos, sin, vec3},
};
use oriel_frame::lights::Budget;

const ROWS: usize = 64;
const COLUMNS: usize = 2 * ROWS;

/// A part of the environment.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// The middle of its light, before the environment is turned.
    pub toward: Vec3,
    /// The sum of its values over its solid angle.
    pub power: Vec3,
    /// That solid angle.
    pub spread: f32,
}

/// Columns and rows of the grid.
type Region = [Range<usize>; 2];

pub fn of_map(map: &Equirect) -> Vec<Part> {
    let (width, height) = (map.width as usize, map.height as usize);
    let span = |cell: usize, cells: usize, texels: usize| cell * texels / cells..((cell + 1) * texels).div_ceil(cells);
    cut(|column, row| {
        let (across, down) = (span(column, COLUMNS, width), span(row, ROWS, height));
        let count = (across.len() * down.len()) as f32;
        let texels = down.flat_map(|y| &map.texels[y * width..][across.clone()]);
        texels.map(|texel| Vec3::from_slice(&texel.map(|bits| f16::from_bits(bits).to_f32()))).sum::<Vec3>() / count
    })
}

/// As `surroundings.wgsl` mixes the colours straight up, at the horizon and straight down.
pub fn of_gradient(gradient: [Color; 3]) -> Vec<Part> {
    let [zenith, horizon, ground] = gradient.map(|color| Vec3::from(color.scaled_rgb(1.0)));
    cut(|_, row| {
        let height = cos(polar(row));
        let level = 1.0 - height.abs();
        if height > 0.0 { zenith } else { ground }.lerp(horizon, level * level * level)
    })
}

fn polar(row: usize) -> f32 {
    (row as f32 + 0.5) / ROWS as f32 * PI
}

/// Halves the light of the region that matters most, across its longer side, until there are enough.
fn cut(value: impl Fn(usize, usize) -> Vec3) -> Vec<Part> {
    let cell = |at: usize| {
        let (down, around) = (polar(at / COLUMNS), polar(at % COLUMNS) - PI);
        let spread = sin(down) * (PI / ROWS as f32) * (PI / ROWS as f32);
        // The floor keeps black places from having no middle.
        let power = value(at % COLUMNS, at / COLUMNS).max(Vec3::splat(1e-6)).min(Vec3::splat(1e5)) * spread;
        let toward = vec3(cos(around) * sin(down), cos(down), sin(around) * sin(down)) * power.element_sum();
        Part { toward, power, spread }
    };
    let cells = Vec::from_iter((0..ROWS * COLUMNS).map(cell));
    let sum = |[across, down]: &Region| {
        down.clone().flat_map(|row| &cells[row * COLUMNS..][across.clone()]).fold(Part::default(), |sum, cell| Part {
            toward: sum.toward + cell.toward,
            power: sum.power + cell.power,
            spread: sum.spread + cell.spread,
        })
    };
    let worth = |([across, down], part): &(Region, Part)| {
        part.power.element_sum() * part.spread.sqrt() * f32::from(across.len() * down.len() > 1)
    };
    let whole = [0..COLUMNS, 0..ROWS];
    let mut regions = vec![(whole.clone(), sum(&whole))];
    while regions.len() < Budget::SKY_MAPS as usize {
        let most = (0..regions.len()).max_by(|&a, &b| worth(&regions[a]).total_cmp(&worth(&regions[b])));
        let (region, part) = regions.swap_remove(most.unwrap_or_default());
        let [across, down] = &region;
        let width = across.len() as f32 * sin(polar(down.start.midpoint(down.end - 1)));
        let axis = usize::from(down.len() > 1 && (across.len() == 1 || width < down.len() as f32));
        let with = |range: Range<usize>| if axis == 0 { [range, down.clone()] } else { [across.clone(), range] };
        let (Range { start, end }, mut left) = (region[axis].clone(), part.power.element_sum() / 2.0);
        let is_past = |&line: &usize| {
            left -= sum(&with(line - 1..line)).power.element_sum();
            left <= 0.0
        };
        let middle = (start + 1..end).find(is_past).unwrap_or(end - 1);
        regions.extend([with(start..middle), with(middle..end)].map(|half| (half.clone(), sum(&half))));
    }
    regions
        .into_iter()
        .map(|(_, part)| Part { toward: (part.toward / part.power.element_sum()).normalize_or(Vec3::Y), ..part })
        .collect()
}
