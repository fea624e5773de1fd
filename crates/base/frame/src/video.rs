//! The channel of videos.

use oriel_assets::AssetRef;
use oriel_core::{Guid, lean::may_meet};
use serde::{Deserialize, Serialize};

use crate::Channel;

/// Whether this build may play a video.
pub const HAS_VIDEO: bool = may_meet(&["VideoPlayer"]);

/// Every video that is shown. A texture appears once at most.
pub const FILMS: Channel<Vec<Film>> = Channel::new("films");

/// A video, and where it has got to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Film {
    /// The texture that its pictures stand in for.
    pub texture: Guid,
    /// The renderer fetches it.
    pub video: AssetRef,
    /// Seconds from its start.
    pub time: f64,
}
