//! A part's triangles as a pass that draws only depth needs them.
//!
//! Vertices that differ only in normals, UVs or colours are one vertex there. A cube has 8 and not 24, and a skinned
//! mesh with flat faces is posed a sixth as often.
//!
//! Invariant: the triangles are the same and in the same order, in every pose.

use oriel_assets::{MeshPart, Topology};
use oriel_core::math::Vec3;

/// A larger part would hold up the frame that loads it.
const MOST_VERTICES: usize = 1 << 18;

#[derive(Default)]
pub struct Welded {
    /// Empty unless they save a fifth of the vertices.
    pub indices: Vec<u32>,
    /// Whether the triangles bound a solid, and face out of it.
    pub is_closed: bool,
}

pub fn weld(part: &MeshPart) -> Welded {
    if part.topology != Topology::Triangles || part.positions.len() > MOST_VERTICES {
        return Welded::default();
    }
    let (twins, distinct) = first_twins(part);
    let indices: Vec<_> = part.indices.iter().map(|&index| twins[index as usize]).collect();
    // Each edge of a closed surface is walked once in each direction, so their hashes cancel.
    let edge = |from: u32, to: u32| scramble(u64::from(from) << 32 | u64::from(to));
    let (mut unmatched, mut volume) = (0_u64, 0.0);
    for &[a, b, c] in indices.as_chunks().0 {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            unmatched = unmatched.wrapping_add(edge(from, to)).wrapping_sub(edge(to, from));
        }
        let [p, q, r] = [a, b, c].map(|index| part.positions[index as usize] - part.positions[0]);
        volume += p.cross(q).dot(r);
    }
    let is_worth_it = distinct * 5 <= twins.len() * 4;
    Welded { indices: if is_worth_it { indices } else { Vec::new() }, is_closed: unmatched == 0 && volume > 0.0 }
}

/// For each vertex, the first that is always in the same place; and how many such there are.
fn first_twins(part: &MeshPart) -> (Vec<u32>, usize) {
    let is_twin = |a: usize, b: usize| {
        part.positions[a] == part.positions[b]
            && part.influences.iter().all(|set| (set.joints[a], set.weights[a]) == (set.joints[b], set.weights[b]))
            && part.targets.iter().all(|target| target.positions.get(a) == target.positions.get(b))
    };
    let (mut table, mut distinct) = (vec![u32::MAX; (part.positions.len() * 2).next_power_of_two()], 0);
    let twins = part.positions.iter().enumerate().map(|(vertex, &position)| {
        // Adding zero makes -0 the same as 0.
        let hash =
            (position + Vec3::ZERO).to_array().iter().fold(0, |hash, it| scramble(hash ^ u64::from(it.to_bits())));
        // A vertex that finds no place soon stays by itself, so no mesh can make this slow.
        for step in 0..16 {
            let place = (hash as usize).wrapping_add(step) & (table.len() - 1);
            if table[place] == u32::MAX {
                table[place] = vertex as u32;
                break;
            } else if is_twin(table[place] as usize, vertex) {
                return table[place];
            }
        }
        distinct += 1;
        vertex as u32
    });
    (twins.collect(), distinct)
}

fn scramble(bits: u64) -> u64 {
    let once = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = once(once(bits));
    bits ^ bits >> 29
}
