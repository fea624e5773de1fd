//! An App's Worlds: adding, reaching and removing them.

use oriel_assets::Digest;
use oriel_core::{Error, Result, codes};
use oriel_ecs::{FixedTime, World};
use oriel_input::Input;
use oriel_plugin::Scope;

use super::{App, new_world};
use crate::{WorldPolicy, invalid, stage::Stage};

impl App {
    /// The main World.
    pub fn world(&self) -> Result<&World> {
        self.named_world(Self::MAIN)
    }

    /// The main World, to change between updates.
    pub fn world_mut(&mut self) -> Result<&mut World> {
        self.named_world_mut(Self::MAIN)
    }

    /// The World of this name.
    pub fn named_world(&self, name: &str) -> Result<&World> {
        Ok(&self.stages[self.position(name)?].world)
    }

    /// The World of this name, to change between updates.
    pub fn named_world_mut(&mut self, name: &str) -> Result<&mut World> {
        Ok(&mut self.stage(name)?.world)
    }

    /// Every World with its name, the main one first.
    #[doc(hidden)]
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = (&str, &mut World)> {
        self.stages.iter_mut().map(|stage| (stage.name.as_str(), &mut stage.world))
    }

    /// Adds a World that runs `plugin`. It is updated after those that are there, gets the same input, and is drawn
    /// in the same picture.
    pub fn add_world(&mut self, name: &str, plugin: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<()> {
        self.alive()?;
        if self.position(name).is_ok() {
            return Err(codes::DuplicateWorld { world: name.into() }.into());
        }
        self.stages.push(self.new_stage(name, None, plugin)?);
        Ok(())
    }

    /// Replaces a World, poisoned or not, with a new one that runs `plugin` from the beginning. The main World gets
    /// its first scene again. If `plugin` fails, the old World stays.
    pub fn rebuild_world(&mut self, name: &str, plugin: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<()> {
        let position = self.position(name)?;
        let scene = self.settings.scene.as_deref().filter(|_| position == 0);
        let mut stage = self.new_stage(name, scene, plugin)?;
        stage.policy = self.stages[position].policy;
        let old = std::mem::replace(&mut self.stages[position], stage);
        self.dismantle(old);
        self.start_over();
        Ok(())
    }

    /// Stops a World's plugins and gives it up. If it gave the camera, the main World does again.
    pub fn remove_world(&mut self, name: &str) -> Result<World> {
        let position = self.position(name)?;
        if position == 0 {
            return Err(invalid("name", "a World other than the main one, which `dispose` ends", name));
        }
        if self.camera_world == name {
            self.camera_world = Self::MAIN.into();
        }
        let stage = self.stages.remove(position);
        self.start_over();
        Ok(self.dismantle(stage))
    }

    /// Starts a plugin in a World. It lasts as long as the App has that World.
    pub fn add_plugin(&mut self, world: &str, plugin: impl FnOnce(&mut Scope) -> Result<()> + 'static) -> Result<()> {
        self.stage(world)?.add_plugin(plugin)
    }

    /// How a World is treated.
    pub fn policy(&self, world: &str) -> Result<WorldPolicy> {
        Ok(self.stages[self.position(world)?].policy)
    }

    /// Changes how a World is treated, from the next update on.
    pub fn set_policy(&mut self, world: &str, policy: WorldPolicy) -> Result<()> {
        let old = std::mem::replace(&mut self.stage(world)?.policy, policy.check()?);
        if old.drawn && !policy.drawn {
            self.start_over();
        }
        Ok(())
    }

    /// Chooses the World whose camera the picture is seen through. It need not be drawn itself.
    pub fn set_camera_world(&mut self, world: &str) -> Result<()> {
        self.position(world).map(|_| self.camera_world = world.into())
    }

    /// How many fixed steps the main World has taken.
    pub fn tick(&self) -> u64 {
        self.world().and_then(World::resource::<FixedTime>).map_or(0, |time| time.tick)
    }

    /// The state hash, in hex. With one World it is that World's; with more it covers them all.
    pub fn hash(&self) -> String {
        let hashes = self.stages.iter().map(|stage| stage.world.hash().to_string());
        let combine = |all: String, next: String| Digest::of((all + &next).as_bytes()).to_string()[..next.len()].into();
        hashes.reduce(combine).unwrap_or_default()
    }

    fn new_stage(
        &self,
        name: &str,
        scene: Option<&str>,
        plugin: impl FnOnce(&mut Scope) -> Result<()> + 'static,
    ) -> Result<Stage> {
        let mut stage = Stage::new(name, new_world(&self.settings)?, &self.settings, scene)?;
        // Keys that are down now are down for it too.
        if crate::features::READS_INPUT {
            stage.world.resource_mut::<Input>()?.follow(self.world()?.resource()?);
        }
        stage.add_plugin(plugin).map(|()| stage)
    }

    fn stage(&mut self, name: &str) -> Result<&mut Stage> {
        self.position(name).map(|position| &mut self.stages[position])
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.alive()?;
        let names = || self.stages.iter().map(|stage| stage.name.as_str());
        names().position(|real| real == name).ok_or_else(|| {
            let worlds = names().map(String::from).collect();
            Error::from(codes::UnknownWorld { world: name.into(), worlds }).with_nearest(name, names())
        })
    }
}
