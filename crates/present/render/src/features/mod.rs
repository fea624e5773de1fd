//! A game's own passes. It knows what the frame stream and their programs say, and nothing of what they are for.
//!
//! Invariant: a change of a feature's numbers, data or place is an upload, and one of what is drawn or in what order
//! records its draws again. Only a feature that comes, goes or changes its program or its cameras builds a graph.

mod instance;
mod passes;
pub mod program;
mod steps;

use std::cell::{Cell, RefCell};

use oriel_core::{Result, SortedMap};
pub use oriel_frame::features::MET;
use oriel_frame::{
    Frame,
    features::{FEATURES, Id},
};
use oriel_gpu::{Buffer, BufferUsages, Gpu, Pass};

use self::{instance::Instance, passes::Recorded, steps::Sight};
pub use self::{
    passes::{Place, add},
    steps::Heard,
};
use crate::assets::Assets;

#[derive(Default)]
pub struct Features {
    all: SortedMap<Id, Instance>,
    /// Counts the changes that need another graph.
    revision: u64,
    /// A buffer that holds each number, for as many rounds as a kernel has.
    rounds: Vec<Buffer>,
    /// What the present graph has of them in each view.
    recorded: RefCell<Vec<Recorded>>,
    sight: RefCell<Option<Sight>>,
    /// The passes of this frame's last step.
    last_step: Vec<Pass>,
    /// Whether those have yet to be submitted.
    is_due: Cell<bool>,
    /// Whether this frame was drawn, and has yet to be read.
    is_unread: bool,
}

impl Features {
    pub fn apply(&mut self, frame: &Frame) -> Result<()> {
        let (changes, baseline) = (frame.value(FEATURES)?.unwrap_or_default(), frame.header.baseline);
        // A baseline keeps the buffers of those that it names, since they may have run its steps already.
        let mut old = if baseline { std::mem::take(&mut self.all) } else { SortedMap::new() };
        self.revision += u64::from(!old.is_empty());
        for (id, change) in changes {
            self.revision += u64::from(match change {
                Some(change) => {
                    self.all.entry(id).or_insert_with(|| old.remove(&id).unwrap_or_default()).apply(change, baseline)
                }
                None => self.all.remove(&id).is_some(),
            });
        }
        Ok(())
    }

    /// Gives each its program's buffers, and uploads its data.
    pub fn flush(&mut self, gpu: &Gpu, assets: &Assets) {
        for instance in self.all.values_mut() {
            self.revision += u64::from(instance.flush(gpu, assets));
            for round in self.rounds.len() as u32..instance.live.as_ref().map_or(0, |live| live.program.rounds) {
                let buffer = gpu.buffer("feature round", 4, BufferUsages::STORAGE);
                gpu.write_buffer(&buffer, 0, &round.to_le_bytes());
                self.rounds.push(buffer);
            }
        }
    }

    /// What the shape of their passes depends on.
    pub fn signature(&self, assets: &Assets) -> [u64; 2] {
        [self.revision, if self.all.is_empty() { 0 } else { assets.revision }]
    }
}
