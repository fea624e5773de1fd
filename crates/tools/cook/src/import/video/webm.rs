//! Writes one track of a WebM file by itself.
//!
//! Invariant: its blocks and its description are copied as they are, so this knows no codec.

const HEADER: u32 = 0x1a45_dfa3;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_a966;
const TRACKS: u32 = 0x1654_ae6b;
const TRACK: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const CLUSTER: u32 = 0x1f43_b675;
const TIMESTAMP: u32 = 0xe7;
const SIMPLE_BLOCK: u32 = 0xa3;
const BLOCK_GROUP: u32 = 0xa0;
const BLOCK: u32 = 0xa1;

pub fn is(file: &[u8]) -> bool {
    file.starts_with(&HEADER.to_be_bytes())
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// Takes a number whose leading zeros give its width. It comes with the bit that ends those, and without.
fn take(rest: &mut &[u8]) -> Option<(u64, u64)> {
    let width = rest.first().filter(|&&first| first != 0)?.leading_zeros() as usize + 1;
    let marked = number(rest.split_off(..width)?);
    Some((marked, marked ^ (1 << (7 * width))))
}

/// Each element's id and contents. A segment or a cluster, whose size a recording leaves open, is followed by its own.
fn elements(mut rest: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (id, size) = (take(&mut rest)?.0 as u32, take(&mut rest)?.1);
        let size = if matches!(id, SEGMENT | CLUSTER) { 0 } else { usize::try_from(size).ok()? };
        Some((id, rest.split_off(..size)?))
    })
}

fn child(contents: &[u8], id: u32) -> Option<&[u8]> {
    elements(contents).find(|found| found.0 == id).map(|found| found.1)
}

fn element(id: u32, contents: &[u8]) -> Vec<u8> {
    let width = (1..8).find(|width| contents.len() as u64 + 1 < 1 << (7 * width)).unwrap_or(8usize);
    let size = (contents.len() as u64 | 1 << (7 * width)).to_be_bytes();
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &size[8 - width..], contents].concat()
}

/// A file with only this track.
pub fn only(file: &[u8], track: u32) -> Option<Vec<u8>> {
    let is_own = |mut block: &[u8]| take(&mut block).is_some_and(|(_, number)| number == u64::from(track));
    let mut entries = elements(child(file, TRACKS)?).filter(|entry| entry.0 == TRACK);
    let (_, entry) = entries.find(|entry| child(entry.1, TRACK_NUMBER).map(number) == Some(track.into()))?;
    let mut clusters = Vec::<Vec<u8>>::new();
    for (id, contents) in elements(file) {
        let is_kept = match id {
            SIMPLE_BLOCK => is_own(contents),
            BLOCK_GROUP => child(contents, BLOCK).is_some_and(is_own),
            _ => id == TIMESTAMP,
        };
        if id == CLUSTER {
            clusters.push(Vec::new());
        } else if is_kept {
            clusters.last_mut()?.extend(element(id, contents));
        }
    }
    let mut segment = [element(INFO, child(file, INFO)?), element(TRACKS, &element(TRACK, entry))].concat();
    segment.extend(clusters.iter().flat_map(|cluster| element(CLUSTER, cluster)));
    Some([element(HEADER, child(file, HEADER)?), element(SEGMENT, &segment)].concat())
}
