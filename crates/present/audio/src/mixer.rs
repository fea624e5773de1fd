//! Obeys intents, and keeps streams ahead of the desk. A device and a file are mixed by this one.

use std::{collections::BTreeMap, sync::Arc};

use kira::{AudioManager, Frame, backend::Backend};
use oriel_assets::Digest;
use oriel_core::Result;
use oriel_frame::sound::{Clip, Intent, Start};

use crate::{
    decode::Decoder,
    desk::Shared,
    voice::{Frames, Voice},
};

/// Seconds of play that a stream is decoded ahead.
const AHEAD: f64 = 0.5;

/// How much is playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// Voices, streamed or not.
    pub voices: usize,
    /// Those that are streamed.
    pub streams: usize,
    /// What those have decoded ahead.
    pub buffered_bytes: usize,
    /// How often one has run dry.
    pub underruns: u64,
}

enum Loaded {
    Whole(Arc<[Frame]>, u32),
    Streamed(Clip),
}

struct Stream {
    voice: u32,
    looping: bool,
    decoder: Decoder,
    /// Whether it has given a frame since it last started.
    has_given: bool,
}

/// Voices, buses and the clips that they play.
#[derive(Default)]
pub struct Mixer {
    desk: Shared,
    clips: BTreeMap<Digest, Loaded>,
    streams: Vec<Stream>,
}

impl Mixer {
    pub(crate) fn play_through<B: Backend>(&self, manager: &mut AudioManager<B>) {
        manager.play(self.desk.clone()).expect("a new manager has room for a sound");
    }

    /// Fails if a clip cannot be decoded. A voice whose clip it lacks is silent.
    pub fn obey(&mut self, intent: Intent) -> Result<()> {
        match intent {
            Intent::Clip(clip) if clip.streamed => _ = self.clips.insert(clip.digest, Loaded::Streamed(clip)),
            Intent::Clip(clip) => {
                let (mut decoder, mut frames) = (Decoder::new(&clip, 0.0)?, Vec::new());
                while decoder.read(&mut frames)? {}
                self.clips.insert(clip.digest, Loaded::Whole(frames.into(), decoder.rate));
            }
            Intent::Forget => self.clips.clear(),
            Intent::Buses(buses) => self.desk.lock().route(buses),
            Intent::Start(start) => self.start(start)?,
            Intent::Change(voice, tone) => self.desk.lock().voice(voice).into_iter().for_each(|it| it.change(tone)),
            Intent::Stop(voice, fade) => self.desk.lock().voice(voice).into_iter().for_each(|it| it.stop(fade)),
        }
        Ok(())
    }

    fn start(&mut self, start: Start) -> Result<()> {
        let from = f64::from(start.from);
        let (frames, rate) = match self.clips.get(&start.clip) {
            None => return Ok(()),
            Some(Loaded::Whole(frames, rate)) => {
                (Frames::Whole(frames.clone(), (from * f64::from(*rate)) as usize), *rate)
            }
            Some(Loaded::Streamed(clip)) => {
                let decoder = Decoder::new(clip, from.min(clip.seconds))?;
                let rate = decoder.rate;
                let mut stream = Stream { voice: start.voice, looping: start.looping, decoder, has_given: true };
                let (first, is_last) = stream.read((f64::from(rate) * f64::from(start.tone.pitch) * AHEAD) as usize)?;
                self.streams.extend((!is_last).then_some(stream));
                (Frames::Stream(first.into(), is_last), rate)
            }
        };
        let voice = Voice::new(start, frames, rate);
        self.desk.lock().voices.push(voice);
        Ok(())
    }

    /// Frees the voices that are over, and tops up each stream. One that fails ends, and the last failure is given.
    pub fn tend(&mut self) -> Result<()> {
        let over: Vec<_> = self.desk.lock().voices.extract_if(.., |voice| voice.is_over()).collect();
        drop(over);
        let (desk, mut outcome) = (&self.desk, Ok(()));
        self.streams.retain_mut(|stream| {
            let lacking = match desk.lock().voice(stream.voice) {
                Some(Voice { frames: Frames::Stream(queue, _), speed, .. }) => {
                    ((*speed * AHEAD) as usize).saturating_sub(queue.len())
                }
                _ => return false,
            };
            let (more, is_last) = stream.read(lacking).unwrap_or_else(|error| {
                outcome = Err(error);
                (Vec::new(), true)
            });
            if let Some(Voice { frames: Frames::Stream(queue, ended), .. }) = desk.lock().voice(stream.voice) {
                queue.extend(more);
                *ended = is_last;
            }
            !is_last
        });
        outcome
    }

    /// How much is playing now.
    pub fn figures(&self) -> Figures {
        let desk = self.desk.lock();
        let mut figures = Figures { voices: desk.voices.len(), underruns: desk.underruns, ..Figures::default() };
        for voice in &desk.voices {
            if let Frames::Stream(queue, _) = &voice.frames {
                figures.streams += 1;
                figures.buffered_bytes += queue.len() * size_of::<Frame>();
            }
        }
        figures
    }
}

impl Stream {
    /// At least `count` frames, unless it says that they are the last.
    fn read(&mut self, count: usize) -> Result<(Vec<Frame>, bool)> {
        let mut frames = Vec::new();
        while frames.len() < count {
            let before = frames.len();
            if self.decoder.read(&mut frames)? {
                self.has_given |= frames.len() > before;
            } else if self.looping && std::mem::take(&mut self.has_given) {
                self.decoder = Decoder::new(&self.decoder.clip, 0.0)?;
            } else {
                return Ok((frames, true));
            }
        }
        Ok((frames, false))
    }
}
