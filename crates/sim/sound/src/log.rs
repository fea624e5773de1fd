//! What a run has played, for those who cannot hear it.
//!
//! Invariant: its time is the sum of the updates' deltas, which goes on rising across a restore. It always starts with
//! all that was then playing, so it can be mixed as it is.

use std::collections::BTreeMap;

use oriel_ecs::World;
use oriel_frame::sound::Score;
use oriel_scene::Hierarchy;
use serde::Serialize;

use crate::Conductor;

/// A log with more intents starts again.
const MOST_INTENTS: usize = 250_000;

/// One voice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// How many ticks had passed after the update that started it.
    pub tick: u64,
    /// The same for its end, if it has ended.
    pub ended: Option<u64>,
    /// The clip's path.
    pub clip: String,
    /// Its source's path. A cue has none.
    pub entity: Option<String>,
    /// Its bus.
    pub bus: String,
    /// Seconds into the clip.
    pub from: f32,
    /// Whether it loops.
    pub looping: bool,
    /// Its volume at the start, less what distance took.
    pub volume: f32,
    /// Its pitch at the start.
    pub pitch: f32,
    /// If it is spatial, its side at the start: from -1 on the left to 1.
    pub pan: Option<f32>,
}

/// A log of an App's sounds.
#[derive(Default)]
pub struct SoundLog {
    conductor: Conductor,
    score: Score,
    played: Vec<Played>,
    /// The place in `played` of each voice that has not ended.
    open: BTreeMap<u32, usize>,
}

impl SoundLog {
    /// Takes in an update that lasted `seconds`, and left the main World at `tick`.
    pub fn note<'a>(&mut self, worlds: impl Iterator<Item = (&'a World, f32)> + Clone, seconds: f64, tick: u64) {
        if self.score.intents.len() > MOST_INTENTS {
            *self = Self::default();
        }
        let Self { conductor, score, played, open } = self;
        let intents = conductor.conduct(worlds, |start, asset, world, entity| {
            score.clips.entry(asset.digest).or_insert_with(|| asset.clone());
            open.insert(start.voice, played.len());
            played.push(Played {
                tick,
                ended: None,
                clip: asset.name.clone(),
                entity: entity.map(|entity| world.path(entity)),
                bus: start.bus.clone(),
                from: start.from,
                looping: start.looping,
                volume: start.tone.volume * start.tone.place.map_or(1.0, |[gain, _]| gain),
                pitch: start.tone.pitch,
                pan: start.tone.place.map(|[_, pan]| pan),
            });
        });
        if conductor.voices().count() < open.len() {
            let ended = open.extract_if(.., |&voice, _| !conductor.voices().any(|it| it == voice));
            ended.for_each(|(_, place)| played[place].ended = Some(tick));
        }
        let now = score.seconds;
        score.intents.extend(intents.into_iter().map(|intent| (now, intent)));
        score.seconds += seconds;
    }

    /// Every voice, oldest first.
    pub fn played(&self) -> &[Played] {
        &self.played
    }

    /// What a mixer needs.
    pub fn score(&self) -> &Score {
        &self.score
    }
}
