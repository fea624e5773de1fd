//! What a game says of its videos, and what the catalog does.

use oriel_assets::{Registry, Texture, Video};
use oriel_core::{Asset, Guid, Handle};
use oriel_ecs::{Component, Entity, Query};
use oriel_sound::SoundSource;

/// Each has a decoder of its own.
const MOST_PLAYERS: usize = 16;

/// Plays a video: whatever names its texture, such as `film.mp4#picture`, shows it. Its sound plays through this entity's
/// `SoundSource`, whose `volume`, `bus` and distances are the game's to set, and whose other fields follow this.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(SoundSource), builders)]
#[non_exhaustive]
pub struct VideoPlayer {
    /// What it plays. Another video starts from its beginning.
    pub video: Handle<Video>,
    /// Any flat texture, to show it in place of. With none, it is the video's own.
    pub texture: Handle<Texture>,
    /// Turning it off holds the picture. The engine turns it off at the end of a video that does not loop; turning it on
    /// there starts again.
    pub playing: bool,
    /// Whether it starts again at the video's end.
    pub looping: bool,
    /// How far into the video it is, as of the last fixed step. Write it to seek.
    #[field(unit = "s", min = 0)]
    pub time: f64,
    /// A factor on its speed, and so on its sound's pitch.
    #[field(min = 0.0625, max = 16)]
    pub speed: f32,
    /// Kept by the engine: the video that `time` is about.
    pub(crate) timed: Handle<Video>,
}

impl Default for VideoPlayer {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

/// What the catalog says of a player's video.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub seconds: f64,
    pub texture: Guid,
    /// With its length.
    pub sound: Option<(Guid, f64)>,
}

/// A player, and its video or else what it should have.
pub(crate) type Checked = (Entity, VideoPlayer, Result<Known, &'static str>);

impl VideoPlayer {
    /// One that plays a video once, at once.
    pub fn new(video: Handle<Video>) -> Self {
        Self { video, texture: Handle::NONE, playing: true, looping: false, time: 0.0, speed: 1.0, timed: Handle::NONE }
    }

    /// Its time, which is 0 if it has just been given another video.
    pub(crate) fn now(&self) -> f64 {
        if self.timed.is_none() || self.timed == self.video { self.time } else { 0.0 }
    }

    fn check(&self, registry: &Registry) -> Result<Known, &'static str> {
        let row = |guid: Guid, kind: &str| registry.catalog().get(guid).filter(|row| row.kind == kind);
        let length = |guid, kind: &str| row(guid, kind)?.facts.get("seconds")?.as_f64().filter(|it| *it > 0.0);
        let (Some(video), Some(seconds)) =
            (row(self.video.guid(), Video::KIND), length(self.video.guid(), Video::KIND))
        else {
            return Err("a `video` that is one of this project");
        };
        let mut parts = video.dependencies.iter().copied();
        let own = parts.clone().find(|&part| row(part, Texture::KIND).is_some()).unwrap_or(Guid::NONE);
        let sound = parts.find_map(|part| Some((part, length(part, "audio")?)));
        let texture = if self.texture.is_none() { own } else { self.texture.guid() };
        if !(self.time >= 0.0 && self.time.is_finite()) {
            Err("a finite `time`, 0 or more")
        } else if !(0.0625..=16.0).contains(&self.speed) {
            Err("a `speed` from 0.0625 to 16")
        } else if registry.kind(texture) != Some(Texture::KIND) {
            Err("a `texture` that exists, or none")
        } else {
            Ok(Known { seconds, texture, sound })
        }
    }
}

/// A World's players, in the order of their entities. Of two that want one texture, the first has it.
pub(crate) fn checked(players: Query<(Entity, &'static VideoPlayer)>, registry: &Registry) -> Vec<Checked> {
    let mut all: Vec<Checked> = players.iter().map(|(entity, it)| (entity, *it, it.check(registry))).collect();
    all.sort_unstable_by_key(|(entity, ..)| entity.index());
    let mut taken = Vec::new();
    for (.., known) in &mut all {
        match *known {
            Ok(Known { texture, .. }) if taken.contains(&texture) => {
                *known = Err("a `texture` that no other player shows its video in");
            }
            Ok(_) if taken.len() == MOST_PLAYERS => *known = Err("a World with at most 16 players of video"),
            Ok(Known { texture, .. }) => taken.push(texture),
            Err(_) => {}
        }
    }
    all
}
