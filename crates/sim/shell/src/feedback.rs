//! What a game hears from the buffers of its render features.

use std::collections::VecDeque;

use oriel_core::lean::may_meet;
use oriel_ecs::{Entity, Resource};

/// The feedback of the entities that have a `RenderFeature`. It is the GPU's, so a game that acts on it repeats only
/// on the same one, or from a recording.
#[derive(Default)]
pub struct RenderFeedback {
    inbox: VecDeque<FeatureFeedback>,
}

impl Resource for RenderFeedback {}

/// A feature's feedback buffer, as one frame left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeatureFeedback {
    /// The entity that has the feature.
    pub entity: Entity,
    /// The frame's number.
    pub frame: u64,
    /// How many ticks its World had run when that frame was published.
    pub tick: u64,
    /// Each number of the buffer, in the order declared.
    pub numbers: Vec<f64>,
}

impl RenderFeedback {
    /// Takes the oldest.
    pub fn receive(&mut self) -> Option<FeatureFeedback> {
        self.inbox.pop_front()
    }
}

#[doc(hidden)]
impl RenderFeedback {
    /// Whether this build may meet one.
    pub const MAY_MEET: bool = may_meet(&["render-feature", "RenderFeedback"]);

    pub(crate) fn hear(&mut self, words: &[u64]) {
        if let &[entity, tick, frame, ref numbers @ ..] = words {
            let numbers = numbers.iter().copied().map(f64::from_bits).collect();
            crate::keep(&mut self.inbox, FeatureFeedback { entity: Entity::from_bits(entity), frame, tick, numbers });
        }
    }
}
