//! The channel of a game's own render features, and the steps that their buffers follow from.
//!
//! Invariant: a step's mark is a hash of it and of every step before it. So whoever has run up to a mark can find its
//! place in any later list, whatever was missed, sent again or restored meanwhile, and runs no step twice.

use std::{collections::VecDeque, sync::Arc};

use oriel_core::{Guid, lean::may_meet, math::Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Channel,
    channels::{NamedNumbers, View},
};

/// Whether this build may meet any.
pub const MET: bool = may_meet(&["render-feature", "RenderFeature", "ParticlePlayer"]);
/// The most numbers in a feature's data.
pub const MOST_DATA: usize = 1 << 22;

/// Features that came or changed, or with none went. A baseline drops those that it does not name.
pub const FEATURES: Channel<Vec<(Id, Option<Change>)>> = Channel::new("features");

/// A World's place among the Worlds, and an entity of it.
pub type Id = (u32, u64);

/// What is news of one entity's feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// How it is now.
    pub state: State,
    /// Its data, if that is news. One that has steps has the data of its last.
    pub data: Option<Arc<Vec<f32>>>,
    /// Its steps since the last that was sent or, if that is not kept, all that are. They are packed.
    pub steps: Option<Steps>,
}

/// A feature as it is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Its program.
    pub asset: Guid,
    /// The one view whose picture it filters, or 0 for all.
    pub camera: u64,
    /// The layers that it is in.
    pub layers: u32,
    /// Lower is drawn sooner.
    pub order: i32,
    /// Whether it is active and visible.
    pub is_shown: bool,
    /// The least and the greatest corner of what it draws, in its own space.
    pub bounds: Option<[Vec3; 2]>,
    /// World from model, as columns.
    pub place: [Vec3; 4],
    /// The parameters that it sets. One that its program does not accept is left out by the renderer.
    pub values: NamedNumbers,
    /// Its own random number.
    pub seed: u32,
    /// How many steps are kept.
    pub keeps: u32,
    /// The seconds by which the picture is behind its last step.
    pub lag: f32,
    /// The World's tick, while it gives feedback.
    pub feedback: Option<u64>,
}

/// A feature as one tick left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its identity.
    pub mark: u64,
    /// The tick.
    pub tick: u64,
    /// Its seconds.
    pub delta: f32,
    /// World from model, as columns.
    pub place: [Vec3; 4],
    /// Its parameters. In a packed list, none for those of the step before.
    pub values: Option<Arc<NamedNumbers>>,
    /// Its data, likewise.
    pub data: Option<Arc<Vec<f32>>>,
}

/// Some steps in a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// The mark that the first follows.
    pub after: u64,
    /// Oldest first.
    pub list: VecDeque<Step>,
}

impl Steps {
    /// The mark that the next would follow.
    pub fn latest(&self) -> u64 {
        self.list.back().map_or(self.after, |step| step.mark)
    }

    /// How many of them lead up to a mark, if it is one of theirs.
    pub fn find(&self, mark: u64) -> Option<usize> {
        self.list.iter().rposition(|step| step.mark == mark).map(|at| at + 1).or((mark == self.after).then_some(0))
    }

    /// Keeps the last `most`, and returns how many went.
    pub fn trim(&mut self, most: usize) -> usize {
        let excess = self.list.len().saturating_sub(most);
        self.after = self.list.drain(..excess).next_back().map_or(self.after, |step| step.mark);
        excess
    }

    /// Those past the first `known`, without what each shares with the one before it.
    pub fn packed(&self, known: usize) -> Self {
        fn news<T>(now: &Option<Arc<T>>, before: Option<&Option<Arc<T>>>) -> Option<Arc<T>> {
            now.clone().filter(|now| !matches!(before, Some(Some(before)) if Arc::ptr_eq(now, before)))
        }
        let before = |at: usize| at.checked_sub(1).map(|at| &self.list[at]);
        let list = self.list.iter().enumerate().skip(known).map(|(at, step)| Step {
            values: news(&step.values, before(at).map(|it| &it.values)),
            data: news(&step.data, before(at).map(|it| &it.data)),
            ..*step
        });
        Self { after: before(known).map_or(self.after, |step| step.mark), list: list.collect() }
    }

    /// Undoes [`Self::packed`], given the step before the first.
    #[must_use]
    pub fn unpacked(mut self, before: Option<&Step>) -> Self {
        let (mut values, mut data) = before.map(|it| (it.values.clone(), it.data.clone())).unwrap_or_default();
        for step in &mut self.list {
            (values, data) = (step.values.take().or(values), step.data.take().or(data));
            (step.values, step.data) = (values.clone(), data.clone());
        }
        self
    }
}

impl View {
    /// Whether a box, in the space of these columns, may be in a view of this size.
    pub fn may_see(&self, size: [u32; 2], bounds: [Vec3; 2], [x, y, z, position]: [Vec3; 4]) -> bool {
        // A bit for each side of the frustum that a corner is beyond.
        let beyond = (0..8_usize).map(|nth| {
            let corner = x * bounds[nth % 2].x + y * bounds[nth / 2 % 2].y + z * bounds[nth / 4].z;
            let at = self.relative(corner + position);
            let half = self.half_size(size, at.z).extend(self.far);
            at.cmpgt(half).bitmask() << 3 | at.cmplt((-half).with_z(self.near)).bitmask()
        });
        self.opening.is_some() || beyond.fold(u32::MAX, |all, sides| all & sides) == 0
    }
}
