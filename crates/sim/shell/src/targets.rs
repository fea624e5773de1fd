//! What a game knows of the pictures in its render targets.

use std::collections::VecDeque;

use oriel_core::lean::may_meet;
use oriel_ecs::{Entity, Resource};
use serde::{Deserialize, Serialize};

/// A game that takes none of its pictures keeps the last this many.
const MOST_WAITING: usize = 64;

/// The pictures of the entities that have a `RenderTarget`. They are the GPU's, so a game that acts on them repeats only
/// on the same one, or from a recording.
#[derive(Default)]
pub struct Targets {
    drawn: Vec<u64>,
    inbox: VecDeque<TargetPixels>,
    outbox: Vec<Entity>,
}

impl Resource for Targets {}

/// Whether a target holds a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TargetState {
    /// No camera has drawn to it since it was made, was resized or lost its device.
    Uninitialised,
    /// It holds the last picture that was drawn to it.
    Drawn,
}

/// The answer to [`Targets::read`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TargetPixels {
    target: u64,
    /// Its width in pixels, or 0 if it was uninitialised.
    pub width: u32,
    /// Its height.
    pub height: u32,
    /// sRGB with straight alpha, top row first. Light above white is clipped.
    pub rgba: Vec<u8>,
}

/// What a renderer has to say of targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TargetNews {
    /// These hold a picture, and no others.
    Drawn(Vec<u64>),
    /// One was read.
    Read(TargetPixels),
}

impl Targets {
    /// Whether a target held a picture when this update began.
    pub fn state(&self, target: Entity) -> TargetState {
        if self.drawn.contains(&target.to_bits()) { TargetState::Drawn } else { TargetState::Uninitialised }
    }

    /// Asks for a target's picture, as this update leaves the World. The next update waits for the answer.
    pub fn read(&mut self, target: Entity) {
        if !self.outbox.contains(&target) {
            self.outbox.push(target);
        }
    }

    /// Takes the oldest answer.
    pub fn receive(&mut self) -> Option<TargetPixels> {
        self.inbox.pop_front()
    }
}

#[doc(hidden)]
impl Targets {
    /// Whether this build may meet one.
    pub const MAY_MEET: bool = may_meet(&["Targets"]);

    pub fn take_reads(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.outbox)
    }

    pub(crate) fn hear(&mut self, news: TargetNews) {
        match news {
            TargetNews::Drawn(drawn) => self.drawn = drawn,
            TargetNews::Read(pixels) => {
                self.inbox.drain(..(self.inbox.len() + 1).saturating_sub(MOST_WAITING));
                self.inbox.push_back(pixels);
            }
        }
    }
}

impl TargetPixels {
    /// From the bytes of a picture that was read back, or none.
    #[doc(hidden)]
    pub fn new(target: Entity, read: &[u8]) -> Self {
        let (head, rgba) = read.split_at_checked(8).unwrap_or((&[0; 8], &[]));
        let [width, height] = [0, 1].map(|side| u32::from_le_bytes(head.as_chunks().0[side]));
        Self { target: target.to_bits(), width, height, rgba: rgba.into() }
    }

    /// The entity that was read.
    pub fn target(&self) -> Entity {
        Entity::from_bits(self.target)
    }

    /// Whether it had a picture to give.
    pub fn state(&self) -> TargetState {
        if self.rgba.is_empty() { TargetState::Uninitialised } else { TargetState::Drawn }
    }
}
