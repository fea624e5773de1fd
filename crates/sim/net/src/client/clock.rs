//! Keeps a client just far enough ahead that its input reaches the server in time.
//!
//! Invariant: it goes only by what the server saw of inputs that were sent since the clock was last set. A small error
//! is made up by the pace, and a large one by a jump. One stall moves nothing.

use oriel_core::Result;
use oriel_ecs::{FixedTime, World};

/// How many ticks early input should be, and how many more it may be before the clock jumps back.
const MARGIN: i64 = 2;
const MOST_SPARE: i64 = 6;
/// How many reports are judged together, and how many of the worst are taken for a stall.
const REPORTS: usize = 10;
const OUTLIERS: usize = 2;
/// The furthest that a client runs ahead, in ticks, and so the longest replay.
pub const MOST_LEAD: u64 = 120;

#[derive(Default)]
pub struct Clock {
    /// How often it has been set.
    pub number: u8,
    /// How far ahead of an update's tick it last had to be.
    lead: u64,
    reports: Vec<i32>,
    /// Whether it has been judged since it was set by guess.
    is_measured: bool,
    /// Ticks too late, or too early if negative.
    error: i64,
}

impl Clock {
    pub fn pace(&self) -> f64 {
        1.0 + self.error as f64 * 0.01
    }

    /// The tick to go on from, given only that of an update.
    pub fn start_over(&mut self, server: u64) -> u64 {
        let lead = self.lead.max(MARGIN as u64 + 1);
        *self = Self { number: self.number.wrapping_add(1), lead, ..Self::default() };
        server + lead
    }

    /// Takes in by how many ticks input was early, and gives the tick to jump to, if it should.
    pub fn judge(&mut self, slack: i32, now: u64, server: u64) -> Option<u64> {
        self.reports.push(slack);
        if self.is_measured && self.reports.len() < REPORTS {
            return None;
        }
        self.reports.sort_unstable();
        self.error = MARGIN - i64::from(*self.reports.get(OUTLIERS).unwrap_or(&slack));
        self.reports.clear();
        self.is_measured = true;
        self.lead = (now - server).saturating_add_signed(self.error).clamp(1, MOST_LEAD);
        if (-MOST_SPARE..MARGIN).contains(&self.error) {
            return None;
        }
        (self.number, self.error) = (self.number.wrapping_add(1), 0);
        Some(server + self.lead)
    }
}

pub fn set(world: &mut World, tick: u64) -> Result<()> {
    let time = world.resource_mut::<FixedTime>()?;
    (time.tick, time.elapsed) = (tick, tick as f64 * time.step);
    Ok(())
}
