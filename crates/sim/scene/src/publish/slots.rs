//! Hands out dense, stable numbers.
//!
//! Invariant: a number given back is not handed out again in the same frame, so no frame names a slot twice.

/// The numbers of one kind of thing.
#[derive(Default)]
pub struct Slots {
    count: u32,
    free: Vec<u32>,
    freed: Vec<u32>,
}

impl Slots {
    /// One that is not in use.
    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count - 1
        })
    }

    /// Frees one, from the next frame on.
    pub fn give_back(&mut self, slot: u32) {
        self.freed.push(slot);
    }

    /// Lets those that were given back be used again.
    pub fn end_frame(&mut self) {
        self.free.append(&mut self.freed);
    }
}
