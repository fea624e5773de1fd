//! Time, and the update that it drives.
//!
//! Invariant: time moves only here, and only by the delta that the host hands over.

use oriel_core::{Error, Result, codes};

use crate::{FixedUpdate, Resource, Startup, Update, World};

/// Time as `Update` sees it.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// The length of this update.
    #[field(unit = "s")]
    pub delta: f32,
    /// The sum of all updates, this one included.
    #[field(unit = "s")]
    pub elapsed: f64,
    /// The number of updates, this one included.
    pub frame: u64,
    /// The longest update. What a delta has over it is dropped.
    #[field(unit = "s", min = 0)]
    pub max_delta: f64,
    /// All the time dropped by `max_delta` and by `FixedTime::max_steps`.
    #[field(unit = "s")]
    pub dropped_seconds: f64,
}

impl Default for Time {
    fn default() -> Self {
        Self { delta: 0.0, elapsed: 0.0, frame: 0, max_delta: 0.25, dropped_seconds: 0.0 }
    }
}

/// Time as `FixedUpdate` sees it.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FixedTime {
    /// The length of a step, for arithmetic. The World copies it from `step`.
    #[field(unit = "s")]
    pub delta: f32,
    /// The length of a step. Set this to change it.
    #[field(unit = "s", min = 0.000001)]
    pub step: f64,
    /// The number of steps that have ended.
    pub tick: u64,
    /// The sum of the steps that have ended.
    #[field(unit = "s")]
    pub elapsed: f64,
    /// How far `Time` is past the last step, in steps: from 0 up to 1.
    pub overstep: f32,
    /// The most steps in one update. Further ones are dropped.
    pub max_steps: u32,
    /// The number of steps dropped by `max_steps`.
    pub dropped_updates: u64,
    /// Time that no step has used yet.
    #[field(unit = "s", min = 0)]
    accumulator: f64,
}

impl Default for FixedTime {
    fn default() -> Self {
        Self::new(1.0 / 60.0)
    }
}

impl FixedTime {
    /// Steps of this many seconds.
    #[doc(hidden)]
    pub fn new(step: f64) -> Self {
        let delta = step as f32;
        Self { delta, step, tick: 0, elapsed: 0.0, overstep: 0.0, max_steps: 16, dropped_updates: 0, accumulator: 0.0 }
    }

    /// Adds time, and returns how many steps are due and how many seconds were dropped.
    fn accumulate(&mut self, delta: f64) -> (u32, f64) {
        self.accumulator += delta;
        // Deltas that add up to a step, but for rounding, make one.
        let due = (self.accumulator / self.step + 1e-9) as u64;
        let steps = due.min(self.max_steps.into());
        self.accumulator = (self.accumulator - due as f64 * self.step).max(0.0);
        self.overstep = ((self.accumulator / self.step) as f32).min(1f32.next_down());
        self.dropped_updates += due - steps;
        (steps as u32, (due - steps) as f64 * self.step)
    }
}

fn check_seconds(field: &str, seconds: f64, least: f64) -> Result<()> {
    if seconds.is_finite() && seconds >= least {
        return Ok(());
    }
    let wanted = format!("a finite number of seconds, at least {least}");
    Err(Error::from(codes::InvalidValue { field: field.into(), wanted, found: seconds.to_string() }))
}

impl World {
    /// Advances by `delta` seconds: `Startup` if it has not run, then the fixed steps that are due, then `Update`.
    pub fn update(&mut self, delta: f64) -> Result<()> {
        check_seconds("delta", delta, 0.0)?;
        self.advance_time(Some(delta))
    }

    /// Advances by exactly one fixed step, with one `Update`.
    pub fn step(&mut self) -> Result<()> {
        self.advance_time(None)
    }

    /// Runs `Startup`, unless this World has run it. The first update does this too.
    pub fn start(&mut self) -> Result<()> {
        self.check_idle()?;
        self.check_schedules()?;
        if !std::mem::replace(&mut self.schedules.started, true) {
            self.run_stages(&Startup, 0)?;
        }
        Ok(())
    }

    fn advance_time(&mut self, delta: Option<f64>) -> Result<()> {
        self.start()?;
        self.check_schedules()?;
        self.rebase();
        let max_delta = self.resource::<Time>()?.max_delta;
        check_seconds("Time.maxDelta", max_delta, 0.0)?;
        let fixed = self.resource_mut::<FixedTime>()?;
        check_seconds("FixedTime.step", fixed.step, 0.000001)?;
        fixed.delta = fixed.step as f32;
        let used = delta.map_or(fixed.step, |delta| delta.min(max_delta));
        let (steps, dropped) = if delta.is_some() { fixed.accumulate(used) } else { (1, 0.0) };
        let time = self.resource_mut::<Time>()?;
        time.delta = used as f32;
        time.elapsed += used;
        time.frame += 1;
        time.dropped_seconds += dropped + (delta.unwrap_or(used) - used);
        self.run_stages(&Update, steps)?;
        self.trim_logs();
        Ok(())
    }

    pub(crate) fn run_fixed_step(&mut self) -> Result<()> {
        self.run_stages(&FixedUpdate, 0)?;
        let fixed = self.resource_mut::<FixedTime>()?;
        fixed.tick += 1;
        fixed.elapsed += fixed.step;
        Ok(())
    }
}
