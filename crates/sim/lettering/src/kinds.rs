//! What the three kinds of mark have in common.

use oriel_assets::Mesh;
use oriel_core::{Color, Error, Handle, Result, math::Vec3};
use oriel_ecs::{Component, Entity, World};
use oriel_frame::marks::{Mark, Piece};

use crate::{SizeUnit, glyphs::Glyphs};

/// A component that is drawn as a mark.
pub trait Kind: Component {
    /// For errors.
    const CALLED: &'static str;

    /// Its mark but for its place, or else what it should have.
    fn look(&self) -> Result<Mark, &'static str>;

    fn mesh(&self) -> Handle<Mesh> {
        Handle::NONE
    }

    /// Adds the pieces of an entity's component, whose look is sound.
    fn shape(shaping: &mut Shaping) -> Result<()>;
}

/// One mark while its pieces are made.
pub struct Shaping<'a> {
    pub world: &'a mut World,
    /// That World's place among them.
    pub index: usize,
    pub entity: Entity,
    pub mesh: Option<&'a Mesh>,
    pub glyphs: &'a mut Glyphs,
    pub pieces: Vec<Piece>,
    /// What is wrong, though it is drawn as far as it can be.
    pub fault: Option<Error>,
}

/// A mark with no place, given whether it breaks any rule of its own kind.
pub fn mark(
    (size, unit): (f32, SizeUnit),
    color: Color,
    style: &[(bool, u32)],
    rules: &[(bool, &'static str)],
) -> Result<Mark, &'static str> {
    let finite = (is_finite(color), "a finite `color`");
    if let Some((_, wanted)) = rules.iter().chain([&finite]).find(|rule| !rule.0) {
        return Err(*wanted);
    }
    let in_pixels = (unit == SizeUnit::Pixels, Mark::PIXELS);
    let style = style.iter().chain([&in_pixels]).filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum();
    let (columns, rim_color) = ([Vec3::ZERO; 4], Color::TRANSPARENT);
    Ok(Mark { columns, size, rim: 0.0, style, layers: 0, color, rim_color, slot: 0, spare: [0; 3] })
}

pub fn is_finite(color: Color) -> bool {
    <[f32; 4]>::from(color).iter().all(|part| part.is_finite())
}

pub fn is_length(length: f32) -> bool {
    length >= 0.0 && length.is_finite()
}

#[cold]
pub fn invalid<T: Kind>(world: &World, entity: Entity, wanted: &str) -> Error {
    oriel_scene::invalid(world, entity, T::CALLED, wanted)
}
