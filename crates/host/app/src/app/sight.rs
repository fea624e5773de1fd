//! What a tool that looks at an App needs. None of it changes a World.

use oriel_core::{Error, Result};
use oriel_ecs::Entity;
use oriel_frame::{
    channels::{View, main_view},
    sight::Layer,
};
use oriel_scene::{Hierarchy, Observer, Occupant, Origin};

use super::App;

/// What the next frame is to survey.
#[derive(Clone, Default)]
pub(super) struct Asked {
    pub layers: Vec<Layer>,
    pub world: String,
    pub subject: Vec<Entity>,
}

#[doc(hidden)]
impl App {
    /// The camera that pictures are seen through in place of the game's, if there is one.
    pub fn observer(&mut self) -> &mut Option<Observer> {
        &mut self.publisher.observer
    }

    /// The main one of [`Self::views`].
    pub fn view(&mut self) -> Result<View> {
        Ok(*main_view(&self.views()?).expect("with no view there is an error"))
    }

    /// What the screen would now be seen through, in drawing order.
    pub fn views(&mut self) -> Result<Vec<View>> {
        let (observer, name) = (self.publisher.observer, self.camera_world.clone());
        let (size, world) = (self.viewport(), self.named_world_mut(&name)?);
        let mut views = oriel_scene::views_of(world, observer)?;
        views.iter_mut().for_each(|view| oriel_scene::fit_to_pixels(world, view, size));
        Ok(views)
    }

    /// The path of the camera that a view is of.
    pub fn camera_name(&self, view: u64) -> Option<String> {
        let (world, camera) = (self.named_world(&self.camera_world).ok()?, Entity::from_bits(view));
        world.contains(camera).then(|| world.path(camera))
    }

    /// Has the next frame, which must be exact, draw these layers. `subject` are entities of `world`.
    pub fn survey(&mut self, layers: &[Layer], world: &str, subject: Vec<Entity>) {
        self.asked = Asked { layers: layers.into(), world: world.into(), subject };
    }

    /// What the last frame had in each slot.
    pub fn occupants(&self) -> Vec<Occupant> {
        let mut all = Vec::new();
        for (world, stage) in (0..).zip(&self.stages) {
            for (entity, slots) in stage.mirror.iter().flat_map(|mirror| mirror.slots()) {
                for (row, &slot) in (0..).zip(slots) {
                    all.resize(all.len().max(slot as usize + 1), Occupant::default());
                    all[slot as usize] = Occupant { world, entity, row };
                }
            }
        }
        all
    }

    /// What it had besides, such as sprites, by the number that a survey gives each.
    pub fn other_occupants(&self) -> oriel_core::SortedMap<u32, Occupant> {
        let mut all = oriel_core::SortedMap::new();
        all.extend(self.publisher.occupants());
        all
    }

    /// Why an entity's scene did not spawn, or why the renderer could not be told of its mesh.
    pub fn failure_of(&self, world: &str, entity: Entity) -> Option<&Error> {
        let stage = self.stages.iter().find(|stage| stage.name == world)?;
        stage.spawner.failure_of(entity).or_else(|| stage.mirror.as_ref()?.failure_of(entity))
    }

    /// The scene that an entity of a World is written in.
    pub fn origin_of(&self, world: &str, entity: Entity) -> Option<Origin> {
        let stage = self.stages.iter().find(|stage| stage.name == world)?;
        stage.spawner.origin_of(&stage.world, entity)
    }

    /// Lets an asset's new version start with no [`Self::complaint`].
    pub fn forget_complaint(&mut self, asset: &str) {
        self.complaints.remove(asset);
    }

    /// What the renderer last had to say against the asset with this path.
    pub fn complaint(&self, asset: &str) -> Option<&Error> {
        self.complaints.get(asset)
    }
}
