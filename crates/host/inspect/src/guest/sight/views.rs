//! Paints a frame's layers as pictures. Where there is nothing, each is black.

use oriel_core::{Value, json, math::ln};
use oriel_frame::sight::{Sample, Samples};
use serde::Deserialize;

use super::{Shown, rounded};

/// One of [`super::VIEWS`].
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Look {
    Depth,
    Normals,
    Ids,
    Wireframe,
}

/// The grey of the farthest surface, which must not pass for nothing.
const FARTHEST: f32 = 40.0;

/// Gives the bytes of a `Readback::Picture`, and adds to `reply` what is needed to read them.
pub fn paint(look: Look, shown: &Shown, samples: &Samples, wires: &[Sample], reply: &mut Value) -> Vec<u8> {
    let distance = |at: usize| shown.view_at(samples, at).distance(samples.pixels[at].depth);
    let surfaces = || (0..samples.pixels.len()).filter(|&at| samples.pixels[at].slot().is_some()).map(distance);
    let (nearest, farthest) = (surfaces().fold(f32::MAX, f32::min), surfaces().fold(f32::MIN, f32::max));
    if look == Look::Depth && nearest <= farthest {
        reply["distances"] = json!([rounded(nearest), rounded(farthest)]);
    }
    // By ratio, so that a floor which runs to the horizon leaves greys for what is near.
    let lift = (farthest - nearest) / 1000.0 + f32::EPSILON - nearest.min(0.0);
    let share =
        |distance: f32| ln((distance + lift) / (nearest + lift)) / ln((farthest + lift) / (nearest + lift)).max(1e-3);

    let mut last = (None, [0; 3]);
    let mut color_of = |slot: Option<u32>| {
        if last.0 != slot {
            last = (slot, slot.map_or([0; 3], |slot| color(shown, slot)));
        }
        last.1
    };
    let pixels = samples.pixels.iter().enumerate().map(|(at, sample)| match (look, sample.slot()) {
        (Look::Wireframe, _) if wires.get(at).is_some_and(|wire| shows(shown, samples, at, wire)) => {
            color_of(wires[at].slot())
        }
        (_, None) => [0; 3],
        (Look::Wireframe, _) => [28; 3],
        (Look::Depth, _) => [(255.5 - (255.0 - FARTHEST) * share(distance(at))) as u8; 3],
        (Look::Normals, _) => sample.normal_bytes(),
        (Look::Ids, slot) => color_of(slot),
    });
    let size = samples.size.into_iter().flat_map(u32::to_le_bytes);
    size.chain(pixels.flat_map(|[r, g, b]| [r, g, b, 255])).collect()
}

/// A bright colour that follows from the entity, so that it is the same in every picture.
fn color(shown: &Shown, slot: u32) -> [u8; 3] {
    let occupant = shown.occupant(slot);
    let parts = [occupant.entity.to_bits(), occupant.world.into(), occupant.row.into()];
    let mixed =
        parts.iter().fold(0, |mixed: u64, part| (mixed ^ part ^ (mixed >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let [r, g, b, ..] = mixed.to_be_bytes();
    [r, g, b].map(|byte| 96 + (u16::from(byte) * 5 / 8) as u8)
}

/// Whether an edge is on or before the surface. A line's depth is taken up to a pixel away from its triangle's.
fn shows(shown: &Shown, samples: &Samples, at: usize, wire: &Sample) -> bool {
    let width = samples.size[0] as usize;
    let around = [at, at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
    let behind = around.into_iter().filter_map(|at| samples.pixels.get(at)).map(|it| it.depth).fold(1.0, f32::min);
    let view = shown.view_at(samples, at);
    let (distance, size) = (view.distance(wire.depth), view.size(samples.size));
    let pixel = 2.0 * view.half_size(size, distance).y / size[1] as f32;
    wire.slot().is_some() && distance <= view.distance(behind) + pixel
}
