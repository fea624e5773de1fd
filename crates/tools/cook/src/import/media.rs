//! Sound. The file's bytes are kept, but read to their end first, so damage is found when cooking.

use std::io::Cursor;

use oriel_assets::Audio;
use oriel_core::Result;
use symphonia::core::{
    codecs::{CodecParameters, audio::well_known::CODEC_ID_MP3},
    errors::Error as Fault,
    formats::{FormatReader, TrackType, probe::Hint},
    io::MediaSourceStream,
};

use super::{Import, malformed, unsupported};

/// Opens a container.
pub fn open<'a>(bytes: &'a [u8], format: &str) -> Result<Box<dyn FormatReader + 'a>> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let reader = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    reader.map_err(|fault| malformed(format, fault))
}

pub fn import_audio(import: &mut Import, bytes: &[u8]) -> Result<()> {
    const FORMAT: &str = "audio";
    let mut reader = open(bytes, FORMAT)?;
    let track = reader.default_track(TrackType::Audio).cloned();
    let track = track.ok_or_else(|| malformed(FORMAT, "it has no audio track"))?;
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
    let mut mp3 = (parameters.codec == CODEC_ID_MP3).then(Mp3::default);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Fault::IoError(_)) if streamed => break,
            Err(fault) => return Err(damaged(audio.frames, &fault)),
        };
        mp3.iter_mut().for_each(|mp3| mp3.pass(bytes, &packet.data));
        let samples = decoder.decode(&packet).map_err(|fault| damaged(audio.frames, &fault))?;
        (audio.sample_rate, audio.channels) = (samples.spec().rate(), samples.spec().channels().count() as u32);
        audio.frames += samples.frames() as u64;
    }
    let unfinished = mp3.as_ref().is_some_and(|mp3| mp3.is_unfinished(bytes));
    let counted = !streamed && mp3.is_none_or(|mp3| mp3.counted);
    // Encoders differ by a packet in what they count.
    let short = |promised: u64| audio.frames + if unfinished { 0 } else { (promised / 20).min(1152) } < promised;
    if let Some(promised) = track.num_frames.filter(|&promised| counted && short(promised)) {
        return Err(damaged(audio.frames, &format!("it is cut short of {promised}")));
    }
    // A recording of a stream also stops in the middle of a frame, and people do use those.
    if unfinished {
        import.warn(damaged(audio.frames, &"it stops in the middle of a frame, so it may be cut short"));
    }
    audio.data = bytes.into();
    import.add("", &audio, audio.facts()).map(drop)
}

/// Where an MP3 file's frames are. Its reader stops at half a frame without a word.
#[derive(Default)]
struct Mp3 {
    /// The end of the last whole frame.
    end: usize,
    /// Whether a frame before the first of sound says how many follow. Otherwise the length is an estimate.
    counted: bool,
}

impl Mp3 {
    fn pass(&mut self, bytes: &[u8], frame: &[u8]) {
        let Some(skipped) = bytes[self.end..].windows(frame.len().max(1)).position(|found| found == frame) else {
            return;
        };
        if self.end == 0 {
            let tags = [b"\0\0Xing", b"\0\0Info", b"\0\0VBRI"];
            let mut before = bytes[skipped.saturating_sub(2048)..skipped].windows(6);
            self.counted = before.any(|found| tags.iter().any(|&tag| tag == found));
        }
        self.end += skipped + frame.len();
    }

    fn is_unfinished(&self, bytes: &[u8]) -> bool {
        matches!(bytes[self.end..], [0xff] | [0xff, 0xe0..=0xfe, ..])
    }
}
