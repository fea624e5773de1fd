//! Sound and video. The file's bytes are kept, but read to their end first, so damage is found when cooking.

use std::io::Cursor;

use oriel_assets::{Audio, Video};
use oriel_core::{Result, json};
use symphonia::core::{
    codecs::{CodecParameters, video::well_known as video},
    errors::Error as Fault,
    formats::{FormatReader, Track, TrackType, probe::Hint},
    io::MediaSourceStream,
};

use super::{Import, malformed, unsupported};

/// The container, and its default track of one type.
fn open<'a>(bytes: &'a [u8], format: &str, ty: TrackType) -> Result<(Box<dyn FormatReader + 'a>, Track)> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let reader = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let reader = reader.map_err(|fault| malformed(format, fault))?;
    let track =
        reader.default_track(ty).cloned().ok_or_else(|| malformed(format, format!("it has no {format} track")))?;
    Ok((reader, track))
}

pub fn import_audio(import: &mut Import, bytes: &[u8]) -> Result<()> {
    const FORMAT: &str = "audio";
    let (mut reader, track) = open(bytes, FORMAT, TrackType::Audio)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err(unsupported(FORMAT, "an unknown codec"));
    };
    let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
    let mut decoder = decoder.map_err(|_| unsupported(FORMAT, "a codec other than PCM, Vorbis, MP3 and FLAC"))?;
    let mut audio = Audio::default();
    let damaged =
        |frames: u64, fault: &dyn std::fmt::Display| malformed(FORMAT, format!("after {frames} frames: {fault}"));
    // A program that streams a WAV file cannot go back to write its length.
    let streamed = bytes.starts_with(b"RIFF") && bytes.get(4..8) == Some(&[0xff; 4]);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Fault::IoError(_)) if streamed => break,
            Err(fault) => return Err(damaged(audio.frames, &fault)),
        };
        let samples = decoder.decode(&packet).map_err(|fault| damaged(audio.frames, &fault))?;
        (audio.sample_rate, audio.channels) = (samples.spec().rate(), samples.spec().channels().count() as u32);
        audio.frames += samples.frames() as u64;
    }
    // An MP3 file with no table of contents has only an estimate.
    if let Some(promised) = track.num_frames.filter(|&promised| !streamed && audio.frames < promised - promised / 20) {
        return Err(damaged(audio.frames, &format!("it is cut short of {promised}")));
    }
    audio.data = bytes.into();
    let seconds = audio.frames as f64 / f64::from(audio.sample_rate.max(1));
    import
        .add("", &audio, json!({ "seconds": seconds, "sampleRate": audio.sample_rate, "channels": audio.channels }))
        .map(drop)
}

pub fn import_video(import: &mut Import, bytes: &[u8]) -> Result<()> {
    const FORMAT: &str = "video";
    let (mut reader, track) = open(bytes, FORMAT, TrackType::Video)?;
    let unknown = || unsupported(FORMAT, "a codec other than H.264, HEVC, VP8, VP9 and AV1");
    let Some(CodecParameters::Video(parameters)) = &track.codec_params else { return Err(unknown()) };
    let mut film = Video::default();
    film.codec = String::from(match parameters.codec {
        video::CODEC_ID_H264 => "h264",
        video::CODEC_ID_HEVC => "hevc",
        video::CODEC_ID_VP8 => "vp8",
        video::CODEC_ID_VP9 => "vp9",
        video::CODEC_ID_AV1 => "av1",
        _ => return Err(unknown()),
    });
    (film.width, film.height) = (parameters.width.unwrap_or(0).into(), parameters.height.unwrap_or(0).into());
    film.has_audio = reader.first_track(TrackType::Audio).is_some();
    while let Some(packet) =
        reader.next_packet().map_err(|fault| malformed(FORMAT, format!("after {} pictures: {fault}", film.frames)))?
    {
        if let Some(base) = track.time_base.filter(|_| packet.track_id == track.id) {
            let end = base.calc_time_saturating(packet.pts).as_secs_f64()
                + base.calc_duration_saturating(packet.dur).as_secs_f64();
            (film.frames, film.duration) = (film.frames + 1, film.duration.max(end));
        }
    }
    film.data = bytes.into();
    let facts = json!({ "width": film.width, "height": film.height, "seconds": film.duration, "frames": film.frames, "codec": film.codec });
    import.add("", &film, facts).map(drop)
}
