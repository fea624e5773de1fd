//! Flat pictures.

use oriel_assets::{Atlas, Texture};
use oriel_core::{
    Color, Handle,
    math::{Vec2, Vec4},
};
use oriel_ecs::Component;
use oriel_scene::Transform;

/// Draws a texture, a frame of an atlas or a plain rectangle in this entity's XY plane.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Sprite {
    /// Its picture, unless it has an `atlas`.
    pub texture: Handle<Texture>,
    /// The x, y, width and height of the part of `texture` to show. With no width, it is all shown.
    #[field(unit = "texels", min = 0)]
    pub region: Vec4,
    /// The atlas that its picture is in.
    pub atlas: Handle<Atlas>,
    /// Which of the atlas's frames, from 0.
    pub frame: u32,
    /// Where it is 0, it follows from its texels: the atlas's `pixelsPerUnit` to a metre, or else 100.
    #[field(unit = "m", min = 0)]
    pub size: Vec2,
    /// Its point that is on the entity, from 0 at the bottom left to 1 at the top right.
    pub anchor: Vec2,
    /// Multiplies it.
    #[field(min = 0)]
    pub color: Color,
    /// Mirrors it from left to right, about its anchor.
    pub flip_x: bool,
    /// Mirrors it from top to bottom, about its anchor.
    pub flip_y: bool,
    /// Swaps its picture's X and Y, before the other flips. With `flipX`, that is a quarter turn clockwise.
    pub flip_diagonal: bool,
    /// Makes it a nine-slice panel: the left, top, right and bottom edges that keep their size as the rest stretches.
    #[field(unit = "texels", min = 0)]
    pub slice: Vec4,
    /// Sprites and tile layers are drawn by rising layer, and then by rising Z.
    pub layer: i32,
    /// Whether, in its layer, it is drawn over those that are higher up, in place of going by Z.
    pub y_sort: bool,
    /// Whether enlarged texels stay square, whatever its atlas says.
    pub pixelated: bool,
}

/// Sets its sprite's `frame` from a clip of its atlas, at the start of each fixed step.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Sprite), builders)]
#[non_exhaustive]
pub struct SpriteAnimation {
    /// The clip's name, or nothing to leave the frame alone. Naming another starts that from its beginning.
    pub clip: String,
    /// 0 holds it, and below 0 it runs backwards.
    pub speed: f32,
    /// How far into the clip it is.
    #[field(unit = "s")]
    pub time: f32,
    /// Kept by the engine: whether a clip that does not loop is at its end.
    pub finished: bool,
    /// Kept by the engine: the clip that `time` is of.
    pub(crate) playing: String,
}

/// Has this entity's sprite or tile layer scroll more slowly, or faster, than the world. Only its picture moves.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Parallax {
    /// 1 scrolls with the world, 0.5 half as fast, and 0 stays on the screen.
    pub factor: Vec2,
    /// The point of the entity that a camera must be over to see it at its own place.
    #[field(unit = "m")]
    pub origin: Vec2,
    /// Whether a sprite repeats for ever along X, and along Y.
    pub repeat: [bool; 2],
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            texture: Handle::NONE,
            region: Vec4::ZERO,
            atlas: Handle::NONE,
            frame: 0,
            size: Vec2::ZERO,
            anchor: Vec2::splat(0.5),
            color: Color::WHITE,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
            slice: Vec4::ZERO,
            layer: 0,
            y_sort: false,
            pixelated: false,
        }
    }
}

impl Sprite {
    /// All of this texture.
    pub fn new(texture: Handle<Texture>) -> Self {
        Self { texture, ..Self::default() }
    }

    /// One frame of an atlas.
    pub fn from_atlas(atlas: Handle<Atlas>, frame: u32) -> Self {
        Self { atlas, frame, ..Self::default() }
    }
}

impl Default for SpriteAnimation {
    fn default() -> Self {
        Self::new("")
    }
}

impl SpriteAnimation {
    /// Plays the clip with this name.
    pub fn new(clip: &str) -> Self {
        Self { clip: clip.into(), speed: 1.0, time: 0.0, finished: false, playing: String::new() }
    }
}

impl Default for Parallax {
    fn default() -> Self {
        Self { factor: Vec2::ONE, origin: Vec2::ZERO, repeat: [false; 2] }
    }
}
