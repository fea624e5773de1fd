//! What a camera sees, where its picture goes, and when it is drawn.

use oriel_assets::{RenderPipeline, Texture};
use oriel_core::Handle;
use oriel_ecs::{Component, Entity, World};

use crate::Camera;

/// Confines a camera to a part of the screen or of a target. Its sides are fractions of that.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct Viewport {
    /// Its left edge.
    #[field(min = 0, max = 1)]
    pub left: f32,
    /// Its top edge.
    #[field(min = 0, max = 1)]
    pub top: f32,
    /// Its width. What would be past the right edge is left off.
    #[field(min = 0.0001, max = 1)]
    pub width: f32,
    /// Its height.
    #[field(min = 0.0001, max = 1)]
    pub height: f32,
    /// Above 0, the picture keeps this ratio of width to height, in the middle of that part.
    #[field(min = 0, max = 100)]
    pub aspect: f32,
    /// Whether cameras of lower priority that it covers are still drawn, to show through a clear background.
    pub overlay: bool,
    /// An entity with a `RenderTarget` to draw to. With none, it is the camera's own, or else the screen.
    pub target: Entity,
}

/// On a camera, the layers that it sees; without one it sees all. On anything else, the layers that its meshes and
/// its descendants' are in; without one they are in the first.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(builders)]
#[non_exhaustive]
pub struct Layers {
    /// A bit for each of the 32 layers: 1 is the first, 2 the second, and 3 both.
    pub mask: u32,
}

/// A picture that cameras draw to in place of the screen. Its entity is its identity: spawn one to create it, change
/// its size to resize it, and despawn it to free it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct RenderTarget {
    /// Any flat texture. Materials that name it show this picture in its place.
    pub texture: Handle<Texture>,
    /// Its width.
    #[field(unit = "px", min = 1, max = 8192)]
    pub width: u32,
    /// Its height.
    #[field(unit = "px", min = 1, max = 8192)]
    pub height: u32,
    /// Whether it holds light that is not tone mapped, as a mirror's must. A `Portal`'s always does.
    pub hdr: bool,
}

/// Has a camera draw once, and hold that picture until it is asked for another.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct HeldPicture {
    /// Change this to ask.
    pub requests: u32,
}

/// Draws to this entity's `RenderTarget` what the main camera would see through a `builtin:quad` here: a reflection,
/// or the view out of `exit`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(requires(Camera, RenderTarget), builders)]
#[non_exhaustive]
pub struct Portal {
    /// The entity that it leads out of, on the side of its +Z. With none, it is a mirror.
    pub exit: Entity,
}

/// Gives a camera the effects that a `*.pipeline.json` lists, in that order, and no others.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct Pipeline {
    /// The asset. An effect that it lists has its component's settings, or else the defaults.
    pub asset: Handle<RenderPipeline>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { left: 0.0, top: 0.0, width: 1.0, height: 1.0, aspect: 0.0, overlay: false, target: Entity::NONE }
    }
}

impl Viewport {
    /// A part of the screen.
    pub fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { left, top, width, height, ..Self::default() }
    }

    /// How much of the screen a camera asks for. The main one has the most.
    #[doc(hidden)]
    pub fn share_of(world: &World, camera: Entity) -> f32 {
        let Self { left, top, width, height, target, .. } = world.try_get(camera).copied().unwrap_or_default();
        let is_on_screen = target == Entity::NONE && !world.has::<RenderTarget>(camera);
        if is_on_screen { width.min(1.0 - left) * height.min(1.0 - top) } else { 0.0 }
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self { mask: 1 }
    }
}

impl Default for RenderTarget {
    fn default() -> Self {
        Self { texture: Handle::NONE, width: 512, height: 512, hdr: false }
    }
}

impl HeldPicture {
    /// Asks for a new picture.
    pub fn request(&mut self) {
        self.requests = self.requests.wrapping_add(1);
    }
}
