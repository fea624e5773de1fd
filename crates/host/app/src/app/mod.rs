//! Worlds in one loop and one picture.
//!
//! Invariant: all that a World gets from outside goes through one [`Turn`], so a recording of turns is the run.

mod content;
mod feedback;
mod input;
mod mail;
mod picture;
mod rooms;
mod sight;
mod sound;
mod time;
pub(crate) mod views;
mod worlds;

use std::{any::Any, collections::VecDeque};

use oriel_core::{Error, Result, SortedMap, codes};
use oriel_ecs::{FixedTime, Resource, World};
use oriel_plugin::Scope;
use oriel_scene::Publisher;

pub use self::mail::KeptStore;
use crate::{AppSettings, Recording, recording::Turn, stage::Stage};

/// An App that nobody asks for its errors keeps this many.
const MOST_ERRORS: usize = 1000;

/// Holds Worlds, hands them time and input, and describes them to a renderer that it does not own.
pub struct App {
    settings: AppSettings,
    /// The main World is first.
    stages: Vec<Stage>,
    camera_world: String,
    state: AppState,
    /// When `advance` last ran, if time has been counted since.
    last_beat: Option<f64>,
    /// The turn being gathered.
    turn: Turn,
    recording: Option<Recording>,
    replaying: VecDeque<Turn>,
    /// Whether queued commands are being run.
    obeying: bool,
    post: mail::Post,
    /// The last that a rumble was given.
    rumble_ticket: u32,
    /// A `SoundLog`. Its type is hidden, so that a shipped game links none of it.
    sound_log: Option<Box<dyn Any>>,
    publisher: Publisher,
    asked: sight::Asked,
    heard: views::Heard,
    /// The renderer's latest error for each asset that it has named.
    complaints: SortedMap<String, Error>,
    errors: Vec<Error>,
    last_error: Option<Error>,
    listeners: Vec<Listener>,
}

type Listener = Box<dyn FnMut(&Error)>;
type Command = Box<dyn FnOnce(&mut App) -> Result<()> + Send + Sync>;

/// Where an App is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AppState {
    /// Made, but not started.
    Ready,
    /// [`App::advance`] moves time.
    Running,
    /// It is still drawn, but [`App::advance`] does not count time.
    Paused,
    /// Its host's loop ends. It can be started again.
    Stopped,
    /// Its Worlds are gone.
    Disposed,
}

/// Lets systems and plugins use the App that runs their World.
#[derive(Default)]
pub struct AppCommands(Vec<Command>);

impl Resource for AppCommands {}

impl AppCommands {
    /// Runs `command` once every World has finished this update. An error from it is reported.
    pub fn queue(&mut self, command: impl FnOnce(&mut App) -> Result<()> + Send + Sync + 'static) {
        self.0.push(Box::new(command));
    }
}

impl App {
    /// The name of the World that an App starts with.
    pub const MAIN: &str = "main";

    /// An App with default settings, whose main World runs `game`.
    pub fn new(game: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<Self> {
        Self::with_settings(AppSettings::default(), game)
    }

    /// An App whose main World runs `game`.
    pub fn with_settings(settings: AppSettings, game: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<Self> {
        let world = new_world(&settings)?;
        let mut app = Self::assemble(settings, world)?;
        app.add_plugin(Self::MAIN, game)?;
        Ok(app)
    }

    /// An App around the caller's World, which keeps its own seed, fixed step and threads, and gains the engine's
    /// plugins. [`Self::dispose`] gives it back.
    pub fn assemble(settings: AppSettings, world: World) -> Result<Self> {
        let stages = vec![Stage::new(Self::MAIN, world, &settings, settings.scene.as_deref())?];
        let turn = Turn { viewport: settings.viewport, ..Turn::default() };
        let (last_beat, recording, replaying, errors, last_error, listeners) = Default::default();
        let (camera_world, state) = (Self::MAIN.into(), AppState::Ready);
        Ok(Self {
            settings,
            stages,
            camera_world,
            state,
            last_beat,
            turn,
            recording,
            replaying,
            obeying: false,
            rumble_ticket: 0,
            sound_log: None,
            post: mail::Post::Kept(SortedMap::new()),
            publisher: Publisher::new(crate::features::describers),
            asked: Default::default(),
            heard: Default::default(),
            complaints: SortedMap::new(),
            errors,
            last_error,
            listeners,
        })
    }

    /// Stops every plugin, last first, and gives back the main World. A second call does nothing.
    pub fn dispose(&mut self) -> Option<World> {
        self.state = AppState::Disposed;
        let mut main = None;
        while let Some(stage) = self.stages.pop() {
            main = Some(self.dismantle(stage));
        }
        main
    }

    /// Calls `listener` with every error from now on, fatal or not.
    pub fn on_error(&mut self, listener: impl FnMut(&Error) + 'static) {
        self.listeners.push(Box::new(listener));
    }

    /// The latest error, fatal or not.
    pub fn last_error(&self) -> Option<&Error> {
        self.last_error.as_ref()
    }

    /// The errors since the last call that no other call has returned.
    pub fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }

    fn report(&mut self, error: Error) {
        self.announce(&error);
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(error);
        }
    }

    fn announce(&mut self, error: &Error) {
        self.listeners.iter_mut().for_each(|listener| listener(error));
        self.last_error = Some(error.clone());
    }

    fn dismantle(&mut self, stage: Stage) -> World {
        let mut world = stage.dismantle();
        world.take_errors().into_iter().for_each(|error| self.report(error));
        world
    }

    fn alive(&self) -> Result<()> {
        if self.state == AppState::Disposed { Err(codes::AppDisposed {}.into()) } else { Ok(()) }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.dispose();
    }
}

fn new_world(settings: &AppSettings) -> Result<World> {
    let mut world = World::new(settings.seed);
    world.insert_resource(FixedTime::new(settings.fixed_step));
    settings.threads.into_iter().for_each(|threads| world.set_threads(threads));
    Ok(world)
}
