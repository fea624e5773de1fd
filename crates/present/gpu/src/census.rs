//! Counts what lives on the GPU.
//!
//! Invariant: every counted object owns a [`Tally`], so it leaves the census exactly when it is freed.

use std::{cell::Cell, rc::Rc};

/// A live view of one device's [`Counts`]. It may outlive the device, to show that nothing leaked.
#[derive(Clone, Default)]
pub struct Census(Rc<Cell<Counts>>);

/// What a device holds, and what it has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Buffers, textures, bind groups, pipelines and bundles that are alive.
    pub objects: u64,
    /// The bytes in those buffers and textures.
    pub bytes: u64,
    /// Objects ever made.
    pub created: u64,
    /// Bytes ever uploaded.
    pub uploaded: u64,
}

/// One object's place in the census.
pub(crate) struct Tally {
    census: Census,
    bytes: u64,
    /// Never used twice on one device.
    pub id: u64,
}

impl Census {
    /// The counts now.
    pub fn counts(&self) -> Counts {
        self.0.get()
    }

    pub(crate) fn enter(&self, bytes: u64) -> Tally {
        self.0.update(|c| Counts { objects: c.objects + 1, bytes: c.bytes + bytes, created: c.created + 1, ..c });
        Tally { census: self.clone(), bytes, id: self.counts().created }
    }

    pub(crate) fn upload(&self, bytes: usize) {
        self.0.update(|c| Counts { uploaded: c.uploaded + bytes as u64, ..c });
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        self.census.0.update(|c| Counts { objects: c.objects - 1, bytes: c.bytes - self.bytes, ..c });
    }
}
