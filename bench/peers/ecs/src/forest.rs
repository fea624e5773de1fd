//! The scene of the `hierarchy` workload, and scattered choices. Bevy's side includes this file too.

pub const NODES: usize = 100_000;
pub const MOVED: usize = NODES / 100;
/// Six levels, with four children to a node.
const TREE: usize = 1365;

pub fn parent(node: usize) -> Option<usize> {
    (node % TREE).checked_sub(1).map(|place| node / TREE * TREE + place / 4)
}

/// A node's position, and its turn about Y.
pub fn pose(node: usize) -> ([f32; 3], f32) {
    ([(node % 5) as f32, 1.0, (node % 3) as f32], (node % 11) as f32 * 0.02)
}

/// `count` different numbers below `among`, scattered, and others for each `round`.
pub fn scattered(count: usize, among: usize, round: u64) -> Vec<usize> {
    let (mut state, mut all) = (round, Vec::from_iter(0..among));
    for place in 0..count {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        all.swap(place, place + (state >> 33) as usize % (among - place));
    }
    all[..count].to_vec()
}

/// The choices of each run, made beforehand so that making them disturbs no cache.
pub fn rounds(count: usize, among: usize) -> impl Iterator<Item = Vec<usize>> {
    Vec::from_iter((0..8).map(|round| scattered(count, among, round))).into_iter().cycle()
}
