//! Mixes with no device, as fast as it can.
//!
//! Invariant: each intent is obeyed at its own frame and streams are never late, so a score always gives the same mix.

use std::{
    convert::Infallible,
    io::{self, Seek, Write},
    rc::Rc,
};

use hound::{SampleFormat, WavSpec, WavWriter};
use kira::{
    AudioManager, AudioManagerSettings,
    backend::{Backend, Renderer},
};
use oriel_assets::{Loader, Source};
use oriel_core::{Error, Result, codes};
use oriel_frame::sound::{Clip, Intent, Score};

use crate::Mixer;

/// Frames a second.
pub const RATE: u32 = 48_000;
/// Frames between looks at the streams.
const STRIDE: usize = 1024;
const MOST_SECONDS: u64 = 3600;

struct NoDevice(Option<Renderer>);

impl Backend for NoDevice {
    type Error = Infallible;
    type Settings = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// A mixer whose caller takes the frames.
pub struct Offline {
    /// What it plays.
    pub mixer: Mixer,
    manager: AudioManager<NoDevice>,
}

impl Default for Offline {
    fn default() -> Self {
        let (mixer, Ok(mut manager)) = (Mixer::default(), AudioManager::new(AudioManagerSettings::default()));
        mixer.play_through(&mut manager);
        Self { mixer, manager }
    }
}

impl Offline {
    /// Fills `samples` with left and right in turn, as a device would ask.
    pub fn render(&mut self, samples: &mut [f32]) {
        if let Some(renderer) = &mut self.manager.backend_mut().0 {
            renderer.on_start_processing();
            renderer.process(samples, 2);
        }
    }
}

/// What can be said of a mix to someone who cannot hear it. Pairs are left and right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mix {
    /// Its length.
    pub seconds: f64,
    /// The largest sample, of at most 1.
    pub peak: [f32; 2],
    /// The root of the mean square.
    pub rms: [f64; 2],
    /// How many samples were too large, and were cut.
    pub clipped: u64,
}

impl Mix {
    /// Writes a score as a 16-bit stereo WAV file called `file`. Its clips come from `source`, which must not be late.
    pub fn write(score: &Score, source: Rc<dyn Source>, out: impl Write + Seek, file: &str) -> Result<Self> {
        if score.seconds > MOST_SECONDS as f64 {
            let (what, found) = ("seconds in a mix".into(), score.seconds.ceil() as u64);
            return Err(codes::LimitExceeded { what, found, limit: MOST_SECONDS }.into());
        }
        let (mut offline, mut loader) = (Offline::default(), Loader::new(source));
        score.clips.values().for_each(|asset| loader.request(asset.clone()));
        while let Some((asset, bytes)) = loader.ready() {
            offline.mixer.obey(Intent::Clip(Clip::of(&asset, &bytes?)?))?;
        }
        let failed =
            |error: hound::Error| Error::from(codes::FileAccess { file: file.into(), reason: error.to_string() });
        let spec = WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut writer = WavWriter::new(io::BufWriter::new(out), spec).map_err(failed)?;
        let (mut mix, mut done, mut samples) = (Self::default(), 0, [0.0; STRIDE * 2]);
        let intents = score.intents.iter().map(|(time, intent)| (*time, Some(intent)));
        for (time, intent) in intents.chain([(score.seconds, None)]) {
            let due = (time * f64::from(RATE)).round() as usize;
            while done < due {
                let samples = &mut samples[..(due - done).min(STRIDE) * 2];
                offline.mixer.tend()?;
                offline.render(samples);
                done += samples.len() / 2;
                for (&sample, side) in samples.iter().zip([0, 1].into_iter().cycle()) {
                    mix.peak[side] = mix.peak[side].max(sample.abs());
                    mix.rms[side] += f64::from(sample * sample);
                    mix.clipped += u64::from(sample.abs() >= 1.0);
                    writer.write_sample((sample * 32767.0).round() as i16).map_err(failed)?;
                }
            }
            intent.map_or(Ok(()), |intent| offline.mixer.obey(intent.clone()))?;
        }
        writer.finalize().map_err(failed)?;
        let rms = mix.rms.map(|sum| (sum / done.max(1) as f64).sqrt());
        Ok(Self { seconds: done as f64 / f64::from(RATE), rms, ..mix })
    }
}
