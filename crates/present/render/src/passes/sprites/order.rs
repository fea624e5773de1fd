//! The order in which slots are drawn: by layer, then by Z or by height, then by their ties.
//!
//! Invariant: it is sorted only when one of those has changed, and then in linear time.

use oriel_core::math::Vec3;
use oriel_frame::sprites::{Look, LookRow};

const DIGIT: u32 = 11;

#[derive(Default)]
pub struct Order {
    /// By slot. None for an empty one.
    ranks: Vec<Option<Rank>>,
    /// By slot: its depth, as a number that sorts as it does, and whether that is its height.
    depths: Vec<(u32, bool)>,
    /// The slots that are not empty, by their ranks' `tie`.
    tied: Vec<u32>,
    slots: Vec<u32>,
    /// Whether `tied` must be made again, and whether `slots` must.
    is_stale: [bool; 2],
    /// Keys above slots.
    scratch: [Vec<u64>; 2],
}

#[derive(Clone, Copy, PartialEq)]
struct Rank {
    layer: i32,
    tie: u32,
}

impl Order {
    /// From back to front, as of the last sort.
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    pub fn rank(&mut self, &LookRow { slot, layer, tie, look }: &LookRow, position: Vec3) {
        let at = slot as usize;
        self.ranks.resize(self.ranks.len().max(at + 1), None);
        self.depths.resize(self.ranks.len(), (0, false));
        let (rank, by_height) = ((look.flags != 0).then_some(Rank { layer, tie }), look.flags & Look::Y_SORT != 0);
        self.is_stale[0] |= std::mem::replace(&mut self.ranks[at], rank) != rank;
        self.is_stale[1] |= std::mem::replace(&mut self.depths[at].1, by_height) != by_height;
        self.place(slot, position);
    }

    #[inline]
    pub fn place(&mut self, slot: u32, position: Vec3) {
        let (known, by_height) = &mut self.depths[slot as usize];
        // Adding zero makes a negative one positive.
        let bits = (if *by_height { -position.y } else { position.z } + 0.0).to_bits();
        let depth = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        self.is_stale[1] |= std::mem::replace(known, depth) != depth;
    }

    /// Says whether it had to.
    pub fn sort(&mut self) -> bool {
        let Self { ranks, depths, tied, slots, scratch, .. } = self;
        let [has_news, has_moved] = std::mem::take(&mut self.is_stale);
        let rank = |slot: usize| ranks[slot].unwrap_or(Rank { layer: 0, tie: 0 });
        if has_news {
            tied.clear();
            tied.extend((0..).zip(&*ranks).filter(|it| it.1.is_some()).map(|it| it.0));
            sort_by(tied, scratch, |slot| rank(slot).tie);
        }
        if has_news || has_moved {
            slots.clone_from(tied);
            sort_by(slots, scratch, |slot| depths[slot].0);
            let band = |layer: i32| (layer.clamp(-1 << 30, (1 << 30) - 1) + (1 << 30)) as u32;
            let band = |slot: usize| band(rank(slot).layer) << 1 | u32::from(depths[slot].1);
            // In the order of ties, memory is read forwards.
            if tied.iter().any(|&slot| band(slot as usize) != band(tied[0] as usize)) {
                sort_by(slots, scratch, band);
            }
        }
        has_news || has_moved
    }
}

/// A stable radix sort, which skips the digits that all keys share.
fn sort_by(slots: &mut [u32], [from, to]: &mut [Vec<u64>; 2], key: impl Fn(usize) -> u32) {
    from.clear();
    from.extend(slots.iter().map(|&slot| u64::from(key(slot as usize)) << 32 | u64::from(slot)));
    if from.is_sorted_by_key(|item| item >> 32) {
        return;
    }
    to.resize(from.len(), 0);
    let differing = from.iter().fold(0, |all, item| all | item ^ from[0]);
    for shift in [32, 32 + DIGIT, 32 + 2 * DIGIT] {
        let digit = |item: u64| (item >> shift) as usize % (1 << DIGIT);
        if digit(differing) == 0 {
            continue;
        }
        let (mut starts, mut total) = ([0u32; 1 << DIGIT], 0);
        from.iter().for_each(|&item| starts[digit(item)] += 1);
        starts.iter_mut().for_each(|start| total += std::mem::replace(start, total));
        for &item in &*from {
            to[starts[digit(item)] as usize] = item;
            starts[digit(item)] += 1;
        }
        std::mem::swap(from, to);
    }
    slots.iter_mut().zip(&*from).for_each(|(slot, &item)| *slot = item as u32);
}
