//! The engine's ordered map, against the standard library's.

use std::collections::BTreeMap;

use oriel_core::SortedMap;

#[test]
fn a_sorted_map_agrees_with_a_b_tree_as_it_grows_and_empties() {
    let (mut ours, mut theirs, mut state) = (SortedMap::new(), BTreeMap::new(), 1u32);
    for step in 0..30_000u32 {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (key, is_growing) = ((state >> 8) % 3000, step % 10_000 < 5000);
        match (state >> 29, is_growing) {
            (0..4, true) | (0, false) => assert_eq!(ours.insert(key, step), theirs.insert(key, step)),
            (4 | 5, true) => assert_eq!(ours.entry(key).or_insert(step), theirs.entry(key).or_insert(step)),
            (6, _) | (1 | 2, false) => assert_eq!(ours.remove(&key), theirs.remove(&key)),
            (3..6, false) => assert_eq!(ours.pop_first(), theirs.pop_first()),
            _ => assert_eq!(ours.get(&key), theirs.get(&key)),
        }
        if step % 1000 == 999 {
            ours.retain(|it, _| !(key..key + 300).contains(it));
            theirs.retain(|it, _| !(key..key + 300).contains(it));
            assert!(ours.iter().eq(&theirs) && ours.len() == theirs.len());
        }
    }
}
