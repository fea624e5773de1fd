//! What is playing on one entity, and how it fades.
//!
//! Invariant: the weights of a layer's tracks add up to 1, and its last track is the one that is fading in. So a
//! fade that is interrupted goes on from the pose that it had reached.

use oriel_assets::{AnimationClip, Marker};
use oriel_core::{Guid, Handle};

use crate::{AnimationEventKind, Playback};

/// With more tracks in a layer, the lightest is cut.
const MOST_TRACKS: usize = 8;

/// One item of each of a [`Playback`]'s lists.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Track {
    pub layer: u32,
    pub state: u32,
    pub clip: Handle<AnimationClip>,
    pub time: f64,
    pub weight: f32,
    pub fade: f32,
    pub speed: f32,
    pub looping: bool,
}

/// What a clip or a state played in one advance, in its own lengths.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: f64,
    pub to: f64,
    pub looping: bool,
}

/// One clip's part in a pose.
#[derive(Clone, Copy)]
pub struct Sample {
    pub layer: u32,
    /// Its position in the program.
    pub clip: u32,
    pub span: Span,
    /// Where that ends, in seconds.
    pub time: f32,
    pub weight: f32,
}

/// What one advance of one entity came to.
#[derive(Default)]
pub struct Advance {
    pub tracks: Vec<Track>,
    /// Layer by layer.
    pub samples: Vec<Sample>,
    /// Those that a player's samples name.
    pub clips: Vec<Guid>,
    /// How much each layer counts.
    pub layers: Vec<f32>,
    pub events: Vec<(AnimationEventKind, String)>,
}

impl Playback {
    /// Those that a tool has spoiled are left out.
    pub(crate) fn tracks(&self) -> impl Iterator<Item = Track> {
        let track = |at: usize| {
            Some(Track {
                layer: *self.layers.get(at)?,
                state: *self.states.get(at)?,
                clip: *self.clips.get(at)?,
                time: *self.times.get(at).filter(|time| time.is_finite())?,
                weight: *self.weights.get(at).filter(|weight| (0.0..=1.0).contains(*weight))?,
                fade: *self.fades.get(at)?,
                speed: *self.speeds.get(at).filter(|speed| speed.is_finite())?,
                looping: *self.loops.get(at)?,
            })
        };
        (0..self.layers.len()).filter_map(track)
    }

    pub(crate) fn set_tracks(&mut self, tracks: &[Track]) {
        fn fill<T>(list: &mut Vec<T>, tracks: &[Track], field: fn(&Track) -> T) {
            list.clear();
            list.extend(tracks.iter().map(field));
        }
        fill(&mut self.layers, tracks, |it| it.layer);
        fill(&mut self.states, tracks, |it| it.state);
        fill(&mut self.clips, tracks, |it| it.clip);
        fill(&mut self.times, tracks, |it| it.time);
        fill(&mut self.weights, tracks, |it| it.weight);
        fill(&mut self.fades, tracks, |it| it.fade);
        fill(&mut self.speeds, tracks, |it| it.speed);
        fill(&mut self.loops, tracks, |it| it.looping);
    }
}

impl Advance {
    /// Starts from some tracks. One that faded out has had its last say, which put its joints back at rest.
    pub fn begin(&mut self, tracks: impl Iterator<Item = Track>) {
        self.tracks.clear();
        self.tracks.extend(tracks);
        for at in (0..self.tracks.len()).rev() {
            if self.tracks[at].weight == 0.0 && self.current(self.tracks[at].layer) != Some(at) {
                self.tracks.remove(at);
            }
        }
        self.samples.clear();
        self.clips.clear();
        self.layers.clear();
        self.events.clear();
    }

    /// The position of the track that a layer is playing.
    pub fn current(&self, layer: u32) -> Option<usize> {
        self.tracks.iter().rposition(|track| track.layer == layer)
    }

    /// Starts to fade a track in.
    pub fn enter(&mut self, track: Track, name: &str) {
        let own = || (0..self.tracks.len()).filter(|&at| self.tracks[at].layer == track.layer);
        let (count, lightest) =
            (own().count(), own().min_by(|&a, &b| self.tracks[a].weight.total_cmp(&self.tracks[b].weight)));
        lightest.filter(|_| count >= MOST_TRACKS).map(|at| self.tracks.remove(at));
        self.tracks.push(Track { weight: 0.0, ..track });
        self.events.push((AnimationEventKind::Entered, name.into()));
    }

    pub fn fade(&mut self, layer: u32, delta: f32) {
        let Some(current) = self.current(layer) else { return };
        let (earlier, rest) = self.tracks.split_at_mut(current);
        let (current, others) = (&mut rest[0], earlier.iter().filter(|it| it.layer == layer).map(|it| it.weight));
        let (others, risen) = (others.sum::<f32>(), current.weight + delta / current.fade);
        // Steps that add up to the fade, but for rounding, end it.
        current.weight = if others > 0.0 && current.fade > 0.0 && risen < 1.0 - 1e-5 { risen } else { 1.0 };
        for track in earlier.iter_mut().filter(|it| it.layer == layer && it.weight > 0.0) {
            track.weight = (track.weight / others).min(1.0) * (1.0 - current.weight);
        }
    }

    /// Sends those of `markers` that a span passed, once each. Their times are parts of `length`.
    pub fn pass(&mut self, span: Span, markers: &[Marker], length: f32) {
        let passed =
            markers.iter().filter(|marker| length > 0.0 && span.passes(f64::from(marker.time) / f64::from(length)));
        self.events.extend(passed.map(|marker| (AnimationEventKind::Marker, marker.name.clone())));
    }
}

impl Span {
    /// Where in its clip it ends, from 0 to 1.
    pub fn end(self) -> f64 {
        if self.looping { self.to - self.to.floor() } else { self.to }
    }

    /// Whether it reached an end that it stops at.
    pub fn finishes(self) -> bool {
        !self.looping && ((self.from < 1.0 && self.to >= 1.0) || (self.from > 0.0 && self.to <= 0.0))
    }

    /// A moment belongs to the span that starts at it, or that stops there for good.
    fn passes(self, moment: f64) -> bool {
        let Self { from, to, looping } = self;
        match (looping, to >= from) {
            (true, true) => (from - moment).ceil() < (to - moment).ceil(),
            (true, false) => (from - moment).floor() > (to - moment).floor(),
            _ if self.finishes() && moment == to => true,
            (false, true) => from <= moment && moment < to,
            (false, false) => to < moment && moment <= from,
        }
    }
}
