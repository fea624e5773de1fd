//! What the reader of MP4 files leaves out: some codecs, when pictures are shown, and how to write a track by itself.
//!
//! Invariant: bytes that are no MP4 file, or that end early, have nothing to say.

use std::borrow::Cow;

use symphonia::core::packet::Packet;

use super::codec::{Codec, Pictures};

type Name = [u8; 4];

const TABLES: [&Name; 3] = [b"mdia", b"minf", b"stbl"];

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

/// The name and contents of each box.
fn boxes(mut rest: &[u8]) -> impl Iterator<Item = (&Name, &[u8])> {
    std::iter::from_fn(move || {
        let (head, size) = match number(rest, 0, 4)? {
            0 => (8, rest.len() as u64),
            1 => (16, number(rest, 8, 8)?),
            size => (8, size),
        };
        let whole;
        (whole, rest) = rest.split_at_checked(size.try_into().ok()?)?;
        Some((whole.get(4..)?.first_chunk()?, whole.get(head..)?))
    })
}

fn all<'a>(bytes: &'a [u8], name: &Name) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let name = *name;
    boxes(bytes).filter(move |found| *found.0 == name).map(|found| found.1)
}

fn find<'a>(bytes: &'a [u8], path: &[&Name]) -> Option<&'a [u8]> {
    path.iter().try_fold(bytes, |bytes, name| all(bytes, name).next())
}

/// The width of the times in a box of this version.
fn time_width(contents: &[u8]) -> usize {
    if contents.first() == Some(&1) { 8 } else { 4 }
}

/// Each track, with its id.
fn tracks(file: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    all(find(file, &[b"moov"]).unwrap_or_default(), b"trak").filter_map(|track| {
        let head = find(track, &[b"tkhd"])?;
        Some((number(head, 4 + 2 * time_width(head), 4)? as u32, track))
    })
}

fn track(file: &[u8], id: u32) -> Option<&[u8]> {
    tracks(file).find(|track| track.0 == id).map(|track| track.1)
}

fn table<'a>(file: &'a [u8], id: u32, name: &Name) -> Option<&'a [u8]> {
    find(find(track(file, id)?, &TABLES)?, &[name])
}

/// The first track of pictures in a codec that is played.
pub fn pictures(file: &[u8]) -> Option<Pictures<'_>> {
    tracks(file).find_map(|(track, contents)| {
        let (name, entry) = boxes(find(find(contents, &TABLES)?, &[b"stsd"])?.get(8..)?).next()?;
        let (codec, setup) = match name {
            b"avc1" | b"avc3" => (Codec::H264, b"avcC"),
            b"hvc1" | b"hev1" => (Codec::Hevc, b"hvcC"),
            b"vp08" => (Codec::Vp8, b"vpcC"),
            b"vp09" => (Codec::Vp9, b"vpcC"),
            b"av01" => (Codec::Av1, b"av1C"),
            _ => return None,
        };
        let size = [number(entry, 24, 2)? as u32, number(entry, 26, 2)? as u32];
        Some(Pictures { track, codec, setup: find(entry.get(78..)?, &[setup])?, size })
    })
}

/// The file, with a setup of its pictures hidden if it is longer than the reader takes, as x265's is.
pub fn readable<'a>(file: &'a [u8], pictures: Pictures) -> Cow<'a, [u8]> {
    let mut readable = Cow::Borrowed(file);
    if pictures.setup.len() > 1000 {
        let start = pictures.setup.as_ptr().addr() - file.as_ptr().addr();
        readable.to_mut()[start - 4..start].copy_from_slice(b"free");
    }
    readable
}

/// Whether a track's matrix turns or mirrors its pictures, as a phone's may.
pub fn is_turned(file: &[u8], id: u32) -> bool {
    let head = track(file, id).and_then(|track| find(track, &[b"tkhd"])).unwrap_or_default();
    [0, 16].iter().filter_map(|at| number(head, 28 + 3 * time_width(head) + at, 4)).any(|scale| scale as i32 <= 0)
}

/// The time in a track at which the film starts, if its edit list says.
pub fn start(file: &[u8], id: u32) -> Option<i64> {
    let list = find(track(file, id)?, &[b"edts", b"elst"])?;
    let width = time_width(list);
    let times = list.get(8..)?.chunks_exact(2 * width + 4).filter(|edit| edit[width] & 0x80 == 0);
    times.filter_map(|edit| number(edit, width, width)).next().map(|time| time as i64)
}

/// How long after it is decoded each of a track's samples is shown.
pub fn delays(file: &[u8], id: u32) -> impl Iterator<Item = i64> + use<> {
    let listed = table(file, id, b"ctts").and_then(|list| list.get(8..)).unwrap_or_default().chunks_exact(8);
    let mut runs = Vec::from_iter(listed.filter_map(|run| Some((number(run, 0, 4)?, number(run, 4, 4)?))));
    let is_own = |part: &&[u8]| find(part, &[b"tfhd"]).and_then(|head| number(head, 4, 4)) == Some(id.into());
    let parts = all(file, b"moof").flat_map(|fragment| all(fragment, b"traf")).filter(is_own);
    for run in parts.flat_map(|part| all(part, b"trun")) {
        let (Some(flags), Some(count)) = (number(run, 1, 3), number(run, 4, 4)) else { break };
        if flags & 0x800 == 0 {
            runs.push((count, 0));
            continue;
        }
        // It is the last of a sample's words.
        let [head, stride] = [flags & 5, flags & 0xf00].map(|words| words.count_ones() as usize * 4);
        let samples = run.get(8 + head..).unwrap_or_default().chunks_exact(stride).take(count as usize);
        runs.extend(samples.filter_map(|sample| Some((1, number(sample, stride - 4, 4)?))));
    }
    runs.into_iter().flat_map(|(count, delay)| std::iter::repeat_n(i64::from(delay as i32), count as usize))
}

fn boxed(name: &Name, contents: &[u8]) -> Vec<u8> {
    [&(contents.len() as u32 + 8).to_be_bytes()[..], name, contents].concat()
}

fn words(name: &Name, head: &[u32], rest: impl IntoIterator<Item = u32>) -> Vec<u8> {
    boxed(name, &Vec::from_iter(head.iter().copied().chain(rest).flat_map(u32::to_be_bytes)))
}

/// A box's contents, with others for the box at the end of `path`, and without any box that is called `without`.
fn replaced(contents: &[u8], path: &[&Name], new: &[u8], without: &Name) -> Vec<u8> {
    let Some((next, rest)) = path.split_first() else { return new.into() };
    let kept = boxes(contents).filter(|(name, _)| *name != without);
    kept.flat_map(|(name, inner)| match name == *next {
        true => boxed(name, &replaced(inner, rest, new, without)),
        false => boxed(name, inner),
    })
    .collect()
}

/// A file with only the track that has these packets, whose tables come first.
pub fn only(file: &[u8], id: u32, packets: &[Packet]) -> Option<Vec<u8>> {
    let (own, description, count) = (track(file, id)?, table(file, id, b"stsd")?, packets.len() as u32);
    let (kind, timing) = (find(file, &[b"ftyp"])?, find(file, &[b"moov", b"mvhd"])?);
    let runs =
        Vec::from_iter(packets.chunk_by(|a, b| a.dur == b.dur).map(|run| [run.len(), run[0].dur.get() as usize]));
    // The edits of a file in fragments were written before its length was known.
    let without = if find(file, &[b"moov", b"mvex"]).is_some() { b"edts" } else { b"udta" };
    let head = |first: u32| {
        let tables = [
            boxed(b"stsd", description),
            words(b"stts", &[0, runs.len() as u32], runs.iter().flatten().map(|&word| word as u32)),
            words(b"stsc", &[0, 1, 1, count, 1], []),
            words(b"stsz", &[0, 0, count], packets.iter().map(|packet| packet.data.len() as u32)),
            words(b"stco", &[0, 1, first], []),
        ];
        let movie = [boxed(b"mvhd", timing), boxed(b"trak", &replaced(own, &TABLES, &tables.concat(), without))];
        [boxed(b"ftyp", kind), boxed(b"moov", &movie.concat())].concat()
    };
    let samples = Vec::from_iter(packets.iter().flat_map(|packet| packet.data.iter().copied()));
    Some([head(head(0).len() as u32 + 8), boxed(b"mdat", &samples)].concat())
}
