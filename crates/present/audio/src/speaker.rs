//! Plays through the system's device, from a thread of its own.
//!
//! Invariant: the game never waits for it. Opening the device and decoding happen on that thread, and with no device
//! intents are dropped.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use kira::{AudioManager, AudioManagerSettings, DefaultBackend};
use oriel_core::{Error, codes};
use oriel_frame::sound::Intent;

use crate::{Figures, Mixer};

const TENDING: Duration = Duration::from_millis(50);
const TELLING: Duration = Duration::from_millis(250);

/// What a [`Speaker`] says.
#[derive(Debug)]
pub enum SpeakerNews {
    /// There is no device. It says nothing more.
    Unavailable(Error),
    /// A clip could not be played.
    Failed(Error),
    /// These have changed.
    Figures(Figures),
}

/// The way to the device. Dropping it ends all sound.
pub struct Speaker(Sender<Vec<Intent>>);

impl Speaker {
    /// Starts opening the default device.
    pub fn open(tell: impl Fn(SpeakerNews) + Send + 'static) -> Self {
        let (sender, intents) = channel();
        thread::spawn(move || serve(&intents, &tell));
        Self(sender)
    }

    /// Has these obeyed soon.
    pub fn play(&self, intents: Vec<Intent>) {
        let _ = self.0.send(intents);
    }
}

fn serve(intents: &Receiver<Vec<Intent>>, tell: &dyn Fn(SpeakerNews)) {
    let mut manager = match AudioManager::<DefaultBackend>::new(AudioManagerSettings::default()) {
        Ok(manager) => manager,
        Err(error) => return tell(SpeakerNews::Unavailable(codes::NoSoundDevice { reason: error.to_string() }.into())),
    };
    let (mut mixer, mut told, mut due) = (Mixer::default(), None, Instant::now());
    mixer.play_through(&mut manager);
    loop {
        let batch = match intents.recv_timeout(TENDING) {
            Err(RecvTimeoutError::Disconnected) => return,
            batch => batch.unwrap_or_default(),
        };
        let mut outcomes: Vec<_> = batch.into_iter().map(|intent| mixer.obey(intent)).collect();
        outcomes.push(mixer.tend());
        outcomes.into_iter().filter_map(Result::err).for_each(|error| tell(SpeakerNews::Failed(error)));
        if Instant::now() >= due {
            let figures = mixer.figures();
            due = Instant::now() + TELLING;
            if told.replace(figures) != Some(figures) {
                tell(SpeakerNews::Figures(figures));
            }
        }
    }
}
