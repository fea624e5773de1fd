//! Moving an App through time: live, tick by tick, or from a recording.

use std::{
    future::poll_fn,
    task::{Context, Poll, Waker},
};

use oriel_core::{Code, Error, Result, codes};
use oriel_ecs::{FixedTime, catch_panic};

use super::{App, AppCommands, AppState};
use crate::{
    Recording,
    features::READS_INPUT,
    invalid,
    recording::{Arrivals, Turn},
};

impl App {
    /// Where it is in its life.
    pub fn state(&self) -> AppState {
        self.state
    }

    /// Runs `Startup` in each World that has not had it, and lets [`Self::advance`] move time.
    pub fn start(&mut self) -> Result<()> {
        self.alive()?;
        if matches!(self.state, AppState::Ready | AppState::Stopped) {
            (self.state, self.last_beat) = (AppState::Running, None);
        }
        let _ = self.pump(&mut Context::from_waker(Waker::noop()))?;
        let ready = self.stages.iter_mut().filter(|stage| stage.is_ready());
        let failures = ready.filter_map(|stage| stage.world.start().err()).collect();
        self.gather_errands(false);
        self.finish(failures)
    }

    /// Ends the host's loop. The Worlds stay as they are.
    pub fn stop(&mut self) {
        if self.state != AppState::Disposed {
            self.state = AppState::Stopped;
        }
    }

    /// Stops counting time, if it is running.
    pub fn pause(&mut self) {
        if self.state == AppState::Running {
            self.state = AppState::Paused;
        }
    }

    /// Counts time again from the next [`Self::advance`], if it is paused.
    pub fn resume(&mut self) {
        if self.state == AppState::Paused {
            (self.state, self.last_beat) = (AppState::Running, None);
        }
    }

    /// If it is running, updates by the time since the last call. `now` is in seconds, on any steady clock.
    pub fn advance(&mut self, now: f64) -> Result<()> {
        if self.state != AppState::Running {
            // A paused game is still drawn, so it shows edits.
            if self.state == AppState::Paused {
                let _ = self.pump(&mut Context::from_waker(Waker::noop()))?;
            }
            return self.alive();
        }
        let delta = self.last_beat.replace(now).map_or(0.0, |last| now - last);
        self.update(delta)
    }

    /// Updates every World by `delta` seconds, whatever the App's state. A World that fails does not hold up the
    /// others; the first failure is returned.
    pub fn update(&mut self, delta: f64) -> Result<()> {
        if !(delta.is_finite() && delta >= 0.0) {
            return self.finish(vec![invalid("delta", "a finite number of seconds, 0 or more", delta)]);
        }
        self.take_turn(Some(delta))
    }

    /// Runs exactly one tick, whatever the App's state: one fixed step and one `Update` of the main World. The
    /// others get the time of that step.
    pub fn step_frame(&mut self) -> Result<()> {
        self.take_turn(None)
    }

    /// Waits for every asset that has been asked for, and spawns every scene. Before each tick, this keeps load
    /// times out of a run. Reads from disk are never late, so only a browser needs it.
    pub async fn settle(&mut self) -> Result<()> {
        poll_fn(|context| self.pump(context)).await.map(|()| self.gather_errors())
    }

    /// Starts to record all that the Worlds get from outside: deltas, input, the viewport and when assets arrive.
    pub fn record(&mut self) {
        self.stages.iter_mut().for_each(|stage| stage.arrived = Arrivals::default());
        self.recording = Some(Recording::new(self.hash()));
    }

    /// Ends the recording, if there is one.
    pub fn take_recording(&mut self) -> Option<Recording> {
        self.recording.take()
    }

    /// Makes each of the next updates play one recorded frame, in place of its own delta and input.
    pub fn replay(&mut self, recording: Recording) -> Result<()> {
        let found = self.hash();
        if found != recording.start {
            return Err(codes::ReplayMismatch { recorded: recording.start, found }.into());
        }
        self.stages.iter_mut().for_each(|stage| stage.arrived = Arrivals::default());
        self.replaying = recording.frames.into();
        Ok(())
    }

    /// Whether recorded frames remain to be played.
    pub fn is_replaying(&self) -> bool {
        !self.replaying.is_empty()
    }

    fn take_turn(&mut self, delta: Option<f64>) -> Result<()> {
        let tick = self.world()?.resource::<FixedTime>()?.step;
        let loaded = self.pump(&mut Context::from_waker(Waker::noop()))?;
        if self.is_replaying() && loaded.is_pending() {
            return Ok(());
        }
        self.turn.delta = delta;
        if oriel_shell::Targets::MAY_MEET {
            self.tell_of_targets();
        }
        for stage in self.stages.iter_mut().filter(|stage| stage.arrived != Arrivals::default()) {
            self.turn.arrived.push((stage.name.clone(), std::mem::take(&mut stage.arrived)));
        }
        if READS_INPUT {
            self.gather_rumble_results()?;
        }
        let recorded = self.replaying.pop_front();
        let turn = recorded.as_ref().unwrap_or(&self.turn);
        let seconds = turn.delta.unwrap_or(tick);
        self.recording.iter_mut().for_each(|recording| recording.frames.push(turn.clone()));
        let failures = self.stages.iter_mut().filter_map(|stage| stage.update(turn, tick).err()).collect();
        self.turn.events.clear();
        self.turn.arrived.clear();
        self.turn.mail.clear();
        self.turn.rumbled.clear();
        self.gather_errands(recorded.is_some());
        if oriel_core::lean::TOOLED {
            self.log_sound(seconds);
        }
        self.finish(failures)
    }

    /// Hands over all that has loaded or, in a replay, as much as had at this point.
    fn pump(&mut self, context: &mut Context) -> Poll<Result<()>> {
        let mut all = Poll::Ready(Ok(()));
        for index in 0..self.stages.len() {
            let stage = &mut self.stages[index];
            let recorded =
                |turn: &Turn| turn.arrived.iter().find(|it| it.0 == stage.name).map(|it| it.1).unwrap_or_default();
            match stage.pump(self.replaying.front().map_or(Arrivals::ALL, recorded), context) {
                Poll::Ready(Ok(())) => {}
                Poll::Ready(Err(error)) => return Poll::Ready(self.finish(vec![error])),
                Poll::Pending => all = Poll::Pending,
            }
        }
        all
    }

    /// Gathers what the Worlds reported, does what they asked, and returns the first failure.
    fn finish(&mut self, failures: Vec<Error>) -> Result<()> {
        self.gather_errors();
        let mut failures = failures.into_iter();
        let first = failures.next().inspect(|error| self.announce(error));
        failures.filter(|error| error.code != Code::WorldPoisoned).for_each(|error| self.report(error));
        // What is queued during an update that a command runs waits for the next, so this cannot recurse for ever.
        if !std::mem::replace(&mut self.obeying, true) {
            self.obey();
            self.obeying = false;
        }
        first.map_or(Ok(()), Err)
    }

    fn obey(&mut self) {
        let queues = self.stages.iter_mut().filter_map(|stage| stage.world.resource_mut::<AppCommands>().ok());
        let commands: Vec<_> = queues.flat_map(|queue| queue.0.drain(..)).collect();
        for command in commands {
            catch_panic(|| command(self)).unwrap_or_else(|error| self.report(error));
        }
    }

    pub(super) fn gather_errors(&mut self) {
        for index in 0..self.stages.len() {
            self.stages[index].world.take_errors().into_iter().for_each(|error| self.report(error));
        }
    }
}
