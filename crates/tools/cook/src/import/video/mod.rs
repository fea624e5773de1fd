//! A video's file, taken apart into its pictures' packets, its sound, and a texture for others to name.
//!
//! Invariant: the container is read to its end, so damage to it is found when cooking. Nothing is decoded.

mod codec;
mod mp4;
mod webm;

use std::borrow::Cow;

use oriel_assets::{Audio, Texture, Video, VideoPacket, texels};
use oriel_core::{Result, at_most, json};
use symphonia::core::{
    codecs::CodecParameters,
    formats::{Track, TrackType},
    packet::Packet,
    units::Timestamp,
};

use self::codec::{Codec, Pictures};
use super::{Import, malformed, media, unsupported};

const FORMAT: &str = "video";
const MOST_BYTES: u64 = 1 << 30;

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    at_most("bytes in a video", bytes.len(), MOST_BYTES)?;
    let listed = mp4::pictures(bytes);
    let readable = listed.map_or(Cow::Borrowed(bytes), |listed| mp4::readable(bytes, listed));
    let mut reader = media::open(&readable, FORMAT).map_err(|error| {
        // Its reader says only that an element is missing.
        if webm::is(bytes) { error.with_hint("it may be cut short: copy or export it again") } else { error }
    })?;
    let track = match listed {
        Some(listed) => reader.tracks().iter().find(|track| track.id == listed.track),
        None => reader.default_track(TrackType::Video),
    };
    let unknown = || unsupported(FORMAT, "no track of H.264, HEVC, VP8, VP9 or AV1");
    let (track, sound) = (track.cloned().ok_or_else(unknown)?, reader.default_track(TrackType::Audio).cloned());
    let Pictures { codec, setup, size, .. } = listed.or_else(|| Pictures::of(&track)).ok_or_else(unknown)?;

    let (mut seen, mut heard) = (Vec::new(), Vec::new());
    while let Some(packet) =
        reader.next_packet().map_err(|fault| malformed(FORMAT, format!("after {} pictures: {fault}", seen.len())))?
    {
        import.spend(packet.data.len() as u64 + size_of::<Packet>() as u64)?;
        if packet.track_id == track.id {
            seen.push(packet);
        } else if sound.as_ref().is_some_and(|sound| sound.id == packet.track_id) {
            heard.push(packet);
        }
    }
    for (packet, delay) in seen.iter_mut().zip(mp4::delays(bytes, track.id)) {
        packet.pts = Timestamp::new(packet.pts.get().saturating_add(delay));
    }
    seen.retain(|packet| !packet.data.is_empty());
    let first = seen.first().ok_or_else(|| malformed(FORMAT, "it has no pictures"))?;
    at_most("bytes in a video", seen.iter().map(|packet| packet.data.len() as u64).sum::<u64>(), MOST_BYTES)?;

    let mut video = Video::default();
    [video.width, video.height] = size;
    video.codec = codec.name(setup, &first.data).ok_or_else(|| malformed(FORMAT, "its codec's setup is cut short"))?;
    video.setup = if matches!(codec, Codec::H264 | Codec::Hevc) { setup.into() } else { Vec::new() };
    // The tracks of a WebM file share one clock, and each of an MP4 file says where it starts.
    let earliest = seen.iter().map(|packet| packet.pts.get()).min().unwrap_or(0);
    let start = match heard.first() {
        Some(heard) if webm::is(bytes) => earliest.min(heard.pts.get().max(0)),
        _ => mp4::start(bytes, track.id).unwrap_or(earliest),
    };
    arrange(&mut video, codec, &seen, |time| seconds(&track, time.saturating_sub(start)));
    if video.packets[0].key == 0 {
        return Err(unsupported(FORMAT, "a start that is no key frame, as a cut without encoding may leave"));
    }
    if mp4::is_turned(bytes, track.id) {
        import.warn(unsupported(FORMAT, "a rotation in the container: its pictures are shown as they are stored"));
    }

    // One texel stands for it, but a layout goes by the size of what is shown.
    let blank = Texture::new(1, 1, [0, 0, 0, 255]);
    let mut facts = texels::facts(&blank);
    (facts["width"], facts["height"]) = (video.width.into(), video.height.into());
    video.picture = import.add("picture", &blank, facts)?.guid();
    if let Some(sound) = sound.filter(|_| !heard.is_empty()) {
        match sound_of(bytes, &sound, &heard) {
            Some(audio) => video.sound = import.add("sound", &audio, audio.facts())?.guid(),
            None => import.warn(malformed(FORMAT, "its sound cannot be read, and is left out")),
        }
    }
    let Video { width, height, duration, codec, times, .. } = &video;
    let facts = json!({ "width": width, "height": height, "seconds": duration, "frames": times.len(), "codec": codec });
    import.add("", &video, facts).map(drop)
}

fn seconds(track: &Track, time: i64) -> f64 {
    track.time_base.map_or(0.0, |base| base.calc_time_saturating(Timestamp::new(time)).as_secs_f64())
}

fn end_of(packet: &Packet) -> i64 {
    packet.pts.saturating_add(packet.dur).get()
}

/// Numbers the pictures in the order shown, and finds the packets where decoding can start.
fn arrange(video: &mut Video, codec: Codec, packets: &[Packet], seconds: impl Fn(i64) -> f64) {
    let mut shown = Vec::from_iter((0..packets.len()).filter(|&at| codec.is_shown(&packets[at].data)));
    shown.sort_by_key(|&at| packets[at].pts.get());
    let mut pictures = vec![None; packets.len()];
    (0..).zip(&shown).for_each(|(picture, &at)| pictures[at] = Some(picture));
    // How many pictures the packets so far have yielded, and one more than the last of those to be shown.
    let (mut count, mut reached) = (0, 0);
    for (packet, picture) in packets.iter().zip(pictures) {
        let is_key = reached == count && picture == Some(count) && codec.is_key(&video.setup, &packet.data);
        let (start, length) = (video.data.len() as u32, packet.data.len() as u32);
        video.packets.push(VideoPacket { start, length, picture: picture.unwrap_or(count), key: is_key.into() });
        video.data.extend_from_slice(&packet.data);
        if let Some(picture) = picture {
            (count, reached) = (count + 1, reached.max(picture + 1));
        }
    }
    video.times = shown.iter().map(|&at| seconds(packets[at].pts.get())).collect();
    let said = shown.last().map_or(0.0, |&at| seconds(end_of(&packets[at])));
    video.duration = match video.times[..] {
        [.., last] if said > last => said,
        [.., before, last] if last > before => last + (last - before),
        [.., last] => last + 1.0 / 30.0,
        [] => 0.0,
    };
}

fn sound_of(bytes: &[u8], track: &Track, packets: &[Packet]) -> Option<Audio> {
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return None };
    let mut audio = Audio::default();
    audio.sample_rate = parameters.sample_rate.filter(|&rate| rate > 0)?;
    audio.channels = parameters.channels.as_ref().map_or(2, |channels| channels.count().max(1) as u32);
    audio.data = if webm::is(bytes) { webm::only(bytes, track.id) } else { mp4::only(bytes, track.id, packets) }?;
    let start = mp4::start(bytes, track.id).unwrap_or(packets.first()?.pts.get());
    let length = seconds(track, end_of(packets.last()?).saturating_sub(start));
    audio.frames = (length * f64::from(audio.sample_rate)) as u64;
    (audio.frames > 0).then_some(audio)
}
