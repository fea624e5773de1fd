//! What the whole game shares.

use oriel::{Atlases, math::IVec2, prelude::*};

#[derive(Label, Clone, Copy, Default, PartialEq)]
pub enum Screen {
    #[default]
    Title,
    Play,
    Pause,
    Won,
}

#[derive(Resource, Default)]
pub struct Run {
    /// How many have been gathered.
    pub coins: u32,
    /// How many levels have been finished.
    pub finished: u32,
    /// How long this attempt has taken.
    pub seconds: f32,
    /// The quickest win, or 0 if there has been none.
    pub best: f32,
}

/// The tile layer that is walked on.
#[derive(Component, Default)]
pub struct Ground;

/// The class that its atlas gives the tile in a cell.
pub fn class_at<'a>(atlases: &'a Atlases, layer: &TileLayer, cell: IVec2) -> Option<&'a str> {
    Some(&atlases.get(layer.atlas)?.frames.get(layer.tile(cell)?.frame as usize)?.class)
}

/// Plays a sound, on the bus that a pause holds, and bursts the particles that go with it at a place.
pub fn cue(commands: &mut Commands, name: &'static str, place: Vec3) {
    let particles = match name {
        "jump" | "land" => "dust",
        "crack" => "chips",
        "flag" => "confetti",
        _ => "sparks",
    };
    commands.run(move |world| {
        let assets = world.resource::<Assets>()?;
        let clip = assets.find(&format!("art/sounds.pack.ts#sound/{name}"))?;
        let effect = assets.find(&format!("effects/{particles}.particles.json"))?;
        world.resource_mut::<Sound>()?.play(SoundCue::new(clip).with_bus("effects"));
        world.spawn((Transform::at(place), ParticlePlayer::new(effect).with_despawn(true))).map(drop)
    });
}
