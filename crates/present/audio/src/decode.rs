//! Turns a sound's file into frames, a packet at a time.

use std::io::Cursor;

use kira::Frame;
use oriel_core::{Error, Result, codes};
use oriel_film::Soundtrack;
use oriel_frame::sound::Clip;
use symphonia::core::{
    codecs::{CodecParameters, audio::AudioDecoder},
    errors::Error as Fault,
    formats::{FormatReader, SeekMode, SeekTo, TrackType, probe::Hint},
    io::MediaSourceStream,
    units::Timestamp,
};

pub struct Decoder {
    pub clip: Clip,
    /// Frames a second.
    pub rate: u32,
    source: Source,
}

enum Source {
    Packets(Packets),
    /// A video's sound, whose codecs only its decoder has.
    Film(Soundtrack),
}

struct Packets {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// Frames that lie before where it was asked to start.
    skip: usize,
    samples: Vec<f32>,
}

#[cold]
fn failed(clip: &Clip, reason: impl ToString) -> Error {
    codes::SoundFailed { asset: clip.name.clone(), reason: reason.to_string() }.into()
}

impl Decoder {
    /// One that starts `from` seconds in.
    pub fn new(clip: &Clip, from: f64) -> Result<Self> {
        let (rate, source) = match Soundtrack::new(&clip.data, &clip.name, from) {
            Some(track) => (Soundtrack::RATE, Source::Film(track?)),
            None => Packets::new(clip, from).map(|(rate, packets)| (rate, Source::Packets(packets)))?,
        };
        Ok(Self { clip: clip.clone(), rate, source })
    }

    /// Appends some frames. False at the end.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool> {
        match &mut self.source {
            Source::Packets(packets) => packets.read(&self.clip, frames),
            Source::Film(track) => {
                let more = track.read()?;
                frames.extend(more.iter().flatten().map(|&[left, right]| Frame::new(finite(left), finite(right))));
                Ok(more.is_some())
            }
        }
    }
}

fn finite(sample: f32) -> f32 {
    if sample.is_finite() { sample } else { 0.0 }
}

impl Packets {
    /// With their frames a second.
    fn new(clip: &Clip, from: f64) -> Result<(u32, Self)> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(clip.data.clone())), Default::default());
        let reader =
            symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
        let mut reader = reader.map_err(|fault| failed(clip, fault))?;
        let track = reader.default_track(TrackType::Audio).cloned().ok_or_else(|| failed(clip, "it has no sound"))?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(failed(clip, "its codec is unknown"));
        };
        let rate = parameters.sample_rate.filter(|rate| *rate > 0).ok_or_else(|| failed(clip, "it has no rate"))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default());
        let decoder = decoder.map_err(|fault| failed(clip, fault))?;
        let mut skip = (from * f64::from(rate)) as i64;
        // A file that cannot seek is read through instead.
        let to = SeekTo::Timestamp { ts: Timestamp::new(skip), track_id: track.id };
        if let Some(Ok(sought)) = (skip > 0).then(|| reader.seek(SeekMode::Accurate, to)) {
            skip -= sought.actual_ts.get().clamp(0, skip);
        }
        Ok((rate, Self { reader, decoder, track: track.id, skip: skip as usize, samples: Vec::new() }))
    }

    /// Appends a packet's frames, of which only the first two channels count. False at the end.
    fn read(&mut self, clip: &Clip, frames: &mut Vec<Frame>) -> Result<bool> {
        let packet = match self.reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track => packet,
            Ok(Some(_)) => return Ok(true),
            // Cooking has accepted it, so this is a recording that just stops.
            Ok(None) | Err(Fault::IoError(_)) => return Ok(false),
            Err(fault) => return Err(failed(clip, fault)),
        };
        let decoded = match self.decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // The first packets after a seek may lean on those before them.
            Err(Fault::DecodeError(_)) => return Ok(true),
            Err(fault) => return Err(failed(clip, fault)),
        };
        let channels = decoded.spec().channels().count().max(1);
        decoded.copy_to_vec_interleaved(&mut self.samples);
        let all = self.samples.chunks_exact(channels);
        let skipped = self.skip.min(all.len());
        self.skip -= skipped;
        frames.extend(all.skip(skipped).map(|it| Frame::new(finite(it[0]), finite(it[1.min(channels - 1)]))));
        Ok(true)
    }
}
