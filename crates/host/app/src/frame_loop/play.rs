//! The runs that no tool steers: live, for a number of ticks, or as a benchmark.

use oriel_core::{Result, schema::Schema};
use oriel_ecs::Role;
use oriel_frame::Readback;
use oriel_plugin::Scope;

use crate::{App, AppState, FrameLoop, Measured, News, Outcome, Wake};

/// A stepped run that someone watches catches up by at most this many seconds a frame.
const MOST_CATCH_UP: f64 = 0.25;

/// The schemas of the engine's components and a game's.
pub fn schemas(game: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<Vec<Schema>> {
    Ok(App::new(game)?.world()?.schemas())
}

/// Each of the engine's components, resources and events, with which of those it is.
pub fn builtin_types() -> Result<Vec<(&'static str, Schema)>> {
    let (app, roles) =
        (App::new(|_| Ok(()))?, [("component", Role::Component), ("resource", Role::Resource), ("event", Role::Event)]);
    let world = app.world()?;
    let all = roles.into_iter().flat_map(|(name, role)| world.schemas_of(role).into_iter().map(move |it| (name, it)));
    // Its fields are no game's to use.
    Ok(all.filter(|(_, schema)| schema.name != "Random").collect())
}

impl FrameLoop {
    /// Runs the game until it stops, its ticks are done, its host closes or it fails.
    pub async fn play(mut self) -> Result<Outcome> {
        let played = self.play_through().await;
        self.finish(played).await
    }

    async fn play_through(&mut self) -> Result<(Option<Measured>, Vec<u8>)> {
        self.start().await?;
        if self.launch.headless && self.launch.ticks.is_some() && !self.is_member() {
            self.host.tell(&News::Ready, &[]);
        } else {
            self.show_first().await?;
        }
        let mut measured = None;
        match (self.launch.measure, self.launch.ticks) {
            (Some(measure), _) => measured = Some(self.measure(measure).await?),
            (None, Some(ticks)) if self.launch.headless && !self.is_member() => self.step_until(ticks).await?,
            (None, Some(ticks)) => self.step_in_time(ticks).await?,
            (None, None) => self.live().await?,
        }
        if self.launch.ticks.is_some() || self.launch.shot {
            self.app.settle().await?;
            self.exact_frame().await?;
        }
        if !self.launch.shot {
            return Ok((measured, Vec::new()));
        }
        self.app.check_picture()?;
        Ok((measured, self.read_back(Readback::Picture).await?))
    }

    async fn live(&mut self) -> Result<()> {
        while self.beat().await? {
            self.advance()?;
            self.present()?;
        }
        Ok(())
    }

    async fn step_until(&mut self, ticks: u64) -> Result<()> {
        while self.keys.ticks < ticks && self.app.state() != AppState::Stopped {
            self.step().await?;
        }
        Ok(())
    }

    /// Steps at the speed of play, whatever the display's rate.
    async fn step_in_time(&mut self, ticks: u64) -> Result<()> {
        let (mut last, mut played) = (None, 0.0);
        while self.keys.ticks < ticks && self.beat().await? {
            let now = self.host.now();
            played += last.replace(now).map_or(0.0, |last| now - last).min(MOST_CATCH_UP);
            let due = ticks.min((played / self.launch.fixed_step) as u64 + 1);
            if due > self.keys.ticks {
                self.step_until(due).await?;
                self.present()?;
            }
        }
        Ok(())
    }

    /// Waits for a credit and then for the display. False once the App has stopped or the player has left.
    async fn beat(&mut self) -> Result<bool> {
        Ok(self.app.state() != AppState::Stopped && matches!(self.wait(true).await?, Wake::Beat))
    }
}
