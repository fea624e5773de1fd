//! One World of an App, with its plugins and its loads.
//!
//! Invariant: what has loaded reaches the World only through [`Stage::pump`], between updates.

use std::task::{Context, Poll};

use oriel_assets::Loader;
use oriel_core::Result;
use oriel_ecs::{FixedTime, World};
use oriel_input::{Bindings, Input};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::{Assets, Mirror, Spawner};

use crate::{
    App, AppCommands, AppSettings,
    features::READS_INPUT,
    invalid,
    recording::{Arrivals, Turn},
};

/// How an App treats one of its Worlds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldPolicy {
    /// Whether its meshes and lights are in the picture.
    pub drawn: bool,
    /// Whether it is left out of updates. It misses the time, but not the input, that passes meanwhile.
    pub paused: bool,
    /// How many of its seconds pass in one of the App's.
    pub time_scale: f64,
}

impl Default for WorldPolicy {
    fn default() -> Self {
        Self { drawn: true, paused: false, time_scale: 1.0 }
    }
}

impl WorldPolicy {
    /// Sets whether it is drawn.
    pub fn with_drawn(self, drawn: bool) -> Self {
        Self { drawn, ..self }
    }

    /// Sets whether it is paused.
    pub fn with_paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Sets how fast its time passes.
    pub fn with_time_scale(self, time_scale: f64) -> Self {
        Self { time_scale, ..self }
    }

    pub(crate) fn check(self) -> Result<Self> {
        if self.time_scale.is_finite() && self.time_scale >= 0.0 {
            return Ok(self);
        }
        Err(invalid("WorldPolicy.timeScale", "a finite number, 0 or more", self.time_scale))
    }
}

pub(crate) struct Stage {
    pub name: String,
    pub world: World,
    pub policy: WorldPolicy,
    /// What the renderer knows of it. None until it is next published.
    pub mirror: Option<Mirror>,
    /// What has reached it since the last turn.
    pub arrived: Arrivals,
    /// Whether it has had all that it needs to start.
    ready: bool,
    pub spawner: Spawner,
    plugins: Plugins,
    loader: Loader,
}

impl Stage {
    /// Gives a World the engine's plugins.
    pub fn new(name: &str, mut world: World, settings: &AppSettings, scene: Option<&str>) -> Result<Self> {
        let mut plugins = Plugins::new();
        let (catalog, data) = (settings.content.catalog.clone(), settings.data.clone());
        let bindings = READS_INPUT.then(|| Bindings::from_json(&settings.bindings)).transpose()?;
        plugins.start(&mut world, move |scope: &mut Scope| {
            scope.resource(AppCommands::default())?;
            if READS_INPUT {
                oriel_input::plugin(scope, bindings.unwrap_or_default())?;
            }
            oriel_shell::plugin(scope, data)?;
            oriel_scene::plugin(scope, catalog)?;
            crate::features::plugins(scope)
        })?;
        let first = scene.map(|scene| world.resource::<Assets>()?.find(scene)).transpose()?;
        let (spawner, loader) = (Spawner::new(&mut world, first)?, Loader::new(settings.content.source()));
        let (policy, arrived) = Default::default();
        Ok(Self { name: name.into(), world, policy, mirror: None, arrived, ready: false, plugins, spawner, loader })
    }

    pub fn add_plugin(&mut self, plugin: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<()> {
        self.plugins.start(&mut self.world, plugin).map(drop)
    }

    /// Hands over what has loaded, in the order asked, and spawns the scenes that this allows, until `self.arrived`
    /// is `most`. Pending if it stopped for want of a load.
    pub fn pump(&mut self, most: Arrivals, context: &mut Context) -> Poll<Result<()>> {
        loop {
            Assets::announce(&mut self.world, !self.ready)?;
            // A followed asset may declare the components that a scene uses.
            let held_back = self.world.resource::<Assets>()?.awaits_followed();
            let mut waiting = self.arrived.scenes < most.scenes;
            if waiting && !held_back {
                match self.spawner.spawn_next(&mut self.world)? {
                    Poll::Ready(true) => {
                        self.arrived.scenes += 1;
                        continue;
                    }
                    Poll::Ready(false) => waiting = false,
                    Poll::Pending => {}
                }
            }
            self.ready |= !held_back && self.spawner.has_first();
            crate::features::load_named(&mut self.world)?;
            let registry = self.world.resource_mut::<Assets>()?.registry();
            registry.take_requests().into_iter().for_each(|asset| self.loader.request(asset));
            let next = if waiting || self.arrived.loads < most.loads {
                std::task::ready!(self.loader.poll(context))
            } else {
                None
            };
            let Some((asset, bytes)) = next else { return Poll::Ready(Ok(())) };
            registry.deliver(&asset, bytes);
            self.arrived.loads += 1;
        }
    }

    /// Whether its first scene, and every asset that was followed from the start, is there, so that it can run.
    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Runs one turn. `tick` is the main World's fixed step, which a stepped turn lasts.
    pub fn update(&mut self, turn: &Turn, tick: f64) -> Result<()> {
        if READS_INPUT {
            let input = self.world.resource_mut::<Input>()?;
            input.begin_update(turn.viewport, &turn.events);
            let results = turn.rumbled.iter().filter(|(world, ..)| *world == self.name);
            results.for_each(|&(_, player, result)| input.show_rumble_result(player, result));
        }
        for (_, mail) in turn.mail.iter().filter(|(world, _)| world.as_ref().is_none_or(|it| *it == self.name)) {
            oriel_shell::deliver(&mut self.world, mail)?;
        }
        if self.policy.paused || !self.is_ready() {
            return Ok(());
        }
        if oriel_frame::features::MET {
            self.world.resource_mut::<oriel_feature::Runs>()?.viewport = turn.viewport;
        }
        let scale = self.policy.time_scale;
        let in_time = self.name == App::MAIN || (scale == 1.0 && self.world.resource::<FixedTime>()?.step == tick);
        let one_step = turn.delta.is_none() && in_time;
        oriel_scene::interpolate(&mut self.world, !one_step)?;
        if one_step { self.world.step() } else { self.world.update(turn.delta.unwrap_or(tick) * scale) }
    }

    /// Stops its plugins, last first, and gives up the World.
    pub fn dismantle(mut self) -> World {
        self.plugins.stop_all(&mut self.world);
        self.world
    }
}
