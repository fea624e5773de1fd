//! Tells a host what to play, and fetches the clips for it.
//!
//! Invariant: nothing here reaches a World. A clip that is late makes its voice late, and not the game.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{Digest, Loader};
use oriel_core::{Error, Value, json, lean::TOOLED};
use oriel_frame::sound::{Clip, HAS_SOUND, Intent};
use oriel_sound::{Conductor, SoundLog};

use crate::{App, AppState, Content, Host, Launch};

/// A host forgets its clips once they would take this many bytes, and is sent again those that it then needs.
const MOST_BYTES: f64 = 256e6;
/// What a second of a decoded clip takes.
const DECODED_RATE: f64 = 48_000.0 * 8.0;

/// Takes an App, its host and whether anyone is there to hear, and gives what failed to load. It is a closure so that
/// a game with no sound links none of this.
pub type Sounding = Box<dyn FnMut(&App, &mut dyn Host, bool) -> Vec<Error>>;

pub fn sounding(launch: &Launch, content: &Content) -> Option<Sounding> {
    if !HAS_SOUND || launch.headless || launch.measure.is_some() {
        return None;
    }
    let (conductor, asked, bytes) = Default::default();
    let mut player = Player { conductor, loader: Loader::new(content.source()), asked, bytes };
    Some(Box::new(move |app, host, is_there| player.play(app, host, is_there)))
}

struct Player {
    conductor: Conductor,
    loader: Loader,
    /// The clips that the host has, will have, or cannot have.
    asked: BTreeSet<Digest>,
    bytes: f64,
}

impl Player {
    fn play(&mut self, app: &App, host: &mut dyn Host, is_there: bool) -> Vec<Error> {
        let is_heard = is_there && app.state() == AppState::Running;
        let (mut intents, mut errors) = (Vec::new(), Vec::new());
        if self.bytes > MOST_BYTES && self.loader.pending() == 0 {
            (self.asked, self.bytes) = Default::default();
            intents.push(Intent::Forget);
        }
        let (asked, loader) = (&mut self.asked, &mut self.loader);
        let changes = self.conductor.conduct(app.sounding().filter(|_| is_heard), |_, asset, _, _| {
            if asked.insert(asset.digest) {
                loader.request(asset.clone());
            }
        });
        while let Some((asset, bytes)) = self.loader.ready() {
            match bytes.and_then(|bytes| Clip::of(&asset, &bytes)) {
                Ok(clip) => {
                    self.bytes += if clip.streamed { clip.data.len() as f64 } else { clip.seconds * DECODED_RATE };
                    intents.push(Intent::Clip(clip));
                }
                Err(error) => errors.push(error),
            }
        }
        intents.extend(changes);
        if !intents.is_empty() {
            host.play(intents);
        }
        errors
    }
}

/// For an outcome: how often each clip was played and, if that is wanted, the score.
pub fn summary(app: &App, launch: &Launch) -> Value {
    if !TOOLED {
        return Value::Null;
    }
    let silence = SoundLog::default();
    let log = app.sound_log().unwrap_or(&silence);
    let mut counts = BTreeMap::<&str, u64>::new();
    log.played().iter().for_each(|played| *counts.entry(&played.clip).or_default() += 1);
    json!({ "played": counts, "score": launch.mix.then(|| log.score().encode()) })
}
