//! What a game says of its sounds.

use oriel_assets::Audio;
use oriel_core::{Handle, math::Vec3};
use oriel_ecs::Component;
use oriel_frame::sound::{MASTER, OPEN};
use oriel_scene::Transform;

/// Plays a clip for as long as its entity has it. For a sound that needs no entity, see `Sound.play`.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct SoundSource {
    /// What it plays. Another clip starts from its beginning.
    pub clip: Handle<Audio>,
    /// Turning it off keeps `time`. The engine turns it off, and rewinds, at the end of a clip that does not loop.
    pub playing: bool,
    /// Whether it starts again at the clip's end.
    pub looping: bool,
    /// How far into the clip it is, as of the last fixed step. Write it to seek.
    #[field(unit = "s", min = 0)]
    pub time: f32,
    /// A factor on its samples.
    #[field(min = 0, max = 16)]
    pub volume: f32,
    /// A factor on its speed: 2 is an octave higher.
    #[field(min = 0.0625, max = 16)]
    pub pitch: f32,
    /// How long it takes to start, to stop and to reach a new volume.
    #[field(unit = "s", min = 0, max = 600)]
    pub fade: f32,
    /// The `SoundBus` that it is heard through.
    pub bus: String,
    /// Whether it comes from its entity's position.
    pub spatial: bool,
    /// If it is spatial, it has its full volume within this distance, and half at twice that.
    #[field(unit = "m", min = 0.001)]
    pub near: f32,
    /// If it is spatial, it is silent from this distance on.
    #[field(unit = "m", min = 0.001)]
    pub far: f32,
    /// Kept by the engine: the clip that `time` is about.
    pub(crate) timed: Handle<Audio>,
}

impl Default for SoundSource {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl SoundSource {
    /// One that plays a clip once, at once.
    pub fn new(clip: Handle<Audio>) -> Self {
        Self {
            clip,
            playing: true,
            looping: false,
            time: 0.0,
            volume: 1.0,
            pitch: 1.0,
            fade: 0.0,
            bus: MASTER.into(),
            spatial: false,
            near: 5.0,
            far: 100.0,
            timed: Handle::NONE,
        }
    }

    /// What it should have, if it lacks that.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        first_broken(&[
            (!self.clip.is_none(), "a `clip`"),
            (self.time >= 0.0 && self.time.is_finite(), "a finite `time`, 0 or more"),
            ((0.0..=16.0).contains(&self.volume), "a `volume` from 0 to 16"),
            ((0.0625..=16.0).contains(&self.pitch), "a `pitch` from 0.0625 to 16"),
            ((0.0..=600.0).contains(&self.fade), "a `fade` from 0 to 600"),
            (self.near > 0.0 && self.far > self.near && self.far.is_finite(), "a finite `far` beyond a `near` above 0"),
        ])
    }
}

/// A clip to play once, with no entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundCue {
    pub(crate) source: SoundSource,
    pub(crate) position: Option<Vec3>,
}

impl From<Handle<Audio>> for SoundCue {
    fn from(clip: Handle<Audio>) -> Self {
        Self::new(clip)
    }
}

impl SoundCue {
    /// The clip as it is, through `master`.
    pub fn new(clip: Handle<Audio>) -> Self {
        Self { source: SoundSource::new(clip), position: None }
    }

    /// Sets a factor on its samples, from 0 to 16.
    #[must_use]
    pub fn with_volume(self, volume: f32) -> Self {
        Self { source: self.source.with_volume(volume), ..self }
    }

    /// Sets a factor on its speed, from 0.0625 to 16.
    #[must_use]
    pub fn with_pitch(self, pitch: f32) -> Self {
        Self { source: self.source.with_pitch(pitch), ..self }
    }

    /// Sets the bus that it is heard through.
    #[must_use]
    pub fn with_bus(self, bus: impl Into<String>) -> Self {
        Self { source: self.source.with_bus(bus), ..self }
    }

    /// Makes it come from a point in the world.
    #[must_use]
    pub fn with_position(self, position: Vec3) -> Self {
        Self { source: self.source.with_spatial(true), position: Some(position) }
    }

    /// Sets the metres within which it has its full volume, as for a [`SoundSource`].
    #[must_use]
    pub fn with_near(self, near: f32) -> Self {
        Self { source: self.source.with_near(near), ..self }
    }

    /// Sets the metres from which it is silent.
    #[must_use]
    pub fn with_far(self, far: f32) -> Self {
        Self { source: self.source.with_far(far), ..self }
    }
}

/// The ears: +X is to their right. Without one, they are the camera's.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(requires(Transform), limit = 1)]
#[non_exhaustive]
pub struct SoundListener {}

/// Mixes the sounds that name it, through its effects in the order of its fields. There is always one called `master`,
/// which is what is heard; add one of that name to change it.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct SoundBus {
    /// What sounds and other buses know it by.
    pub name: String,
    /// Holds every sound that it mixes, or that a bus with it as `output` does, where that has got to.
    pub paused: bool,
    /// Takes away what is lower; 0 takes nothing.
    #[field(unit = "Hz", min = 0, max = 20000)]
    pub high_pass: f32,
    /// Takes away what is higher; 20,000 takes nothing.
    #[field(unit = "Hz", min = 10, max = 20000)]
    pub low_pass: f32,
    /// How loud each echo is beside the one before; 0 for none.
    #[field(min = 0, max = 0.95)]
    pub echo: f32,
    /// The time between echoes.
    #[field(unit = "s", min = 0.01, max = 2)]
    pub echo_seconds: f32,
    /// The share that is reverberation: 0 for none, and 1 for a bus that others send to.
    #[field(min = 0, max = 1)]
    pub reverb: f32,
    /// How long reverberation takes to fall by 60 dB.
    #[field(unit = "s", min = 0.1, max = 10)]
    pub reverb_seconds: f32,
    /// A factor on all that leaves it.
    #[field(min = 0, max = 16)]
    pub volume: f32,
    /// How long it takes to reach a new volume or cutoff.
    #[field(unit = "s", min = 0, max = 600)]
    pub fade: f32,
    /// The bus that it goes on to. `master` goes to none.
    pub output: String,
    /// Other buses that get a copy.
    pub sends: Vec<String>,
    /// A factor from 0 to 16 for each of `sends`; 1 where there is none.
    pub send_volumes: Vec<f32>,
}

impl Default for SoundBus {
    fn default() -> Self {
        Self::new(MASTER)
    }
}

impl SoundBus {
    /// One that changes nothing, and goes on to `master`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            paused: false,
            high_pass: 0.0,
            low_pass: OPEN,
            echo: 0.0,
            echo_seconds: 0.3,
            reverb: 0.0,
            reverb_seconds: 1.5,
            volume: 1.0,
            fade: 0.0,
            output: MASTER.into(),
            sends: Vec::new(),
            send_volumes: Vec::new(),
        }
    }

    /// What it should have, if it lacks that.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let is_volume = |volume: &f32| (0.0..=16.0).contains(volume);
        first_broken(&[
            ((0.0..=OPEN).contains(&self.high_pass), "a `highPass` from 0 to 20000"),
            ((10.0..=OPEN).contains(&self.low_pass), "a `lowPass` from 10 to 20000"),
            ((0.0..=0.95).contains(&self.echo), "an `echo` from 0 to 0.95"),
            ((0.01..=2.0).contains(&self.echo_seconds), "`echoSeconds` from 0.01 to 2"),
            ((0.0..=1.0).contains(&self.reverb), "a `reverb` from 0 to 1"),
            ((0.1..=10.0).contains(&self.reverb_seconds), "`reverbSeconds` from 0.1 to 10"),
            (is_volume(&self.volume), "a `volume` from 0 to 16"),
            ((0.0..=600.0).contains(&self.fade), "a `fade` from 0 to 600"),
            (self.send_volumes.iter().all(is_volume), "`sendVolumes` from 0 to 16"),
            (self.send_volumes.len() <= self.sends.len(), "no more `sendVolumes` than `sends`"),
            (self.sends.len() <= 8, "at most 8 `sends`"),
        ])
    }
}

fn first_broken(rules: &[(bool, &'static str)]) -> Option<&'static str> {
    rules.iter().find(|(holds, _)| !holds).map(|(_, wanted)| *wanted)
}
