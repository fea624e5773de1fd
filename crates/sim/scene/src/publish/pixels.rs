//! Fits a camera to the pixels of its picture.
//!
//! Invariant: a texel covers a whole number of pixels, and the world's origin is on a pixel's corner.

use oriel_core::lean::may_meet;
use oriel_ecs::{Entity, World};
use oriel_frame::channels::{Lens, Tonemap, View};

use crate::{Camera, PixelCamera};

pub const MAY_MEET: bool = may_meet(&["PixelCamera"]);

/// Changes a view, if its camera has a `PixelCamera`. `picture` is the size of the screen or the target that it is on.
pub fn fit_to_pixels(world: &World, view: &mut View, picture: [u32; 2]) {
    let entity = Entity::from_bits(view.id);
    let Some((camera, pixels)) = world.try_get::<Camera>(entity).zip(world.try_get::<PixelCamera>(entity)) else {
        return;
    };
    let [width, height] = view.size(picture).map(|side| side as f32);
    let zoom = (height / (camera.height * pixels.pixels_per_unit) + 1e-3).floor().max(1.0);
    let per_metre = zoom * pixels.pixels_per_unit;
    if per_metre.is_normal() && per_metre > 0.0 {
        let snap = |at: f32, side: f32| ((at * per_metre - side / 2.0).round() + side / 2.0) / per_metre;
        (view.position.x, view.position.y) = (snap(view.position.x, width), snap(view.position.y, height));
        (view.lens, view.tonemap) = (Lens::Orthographic(height / per_metre), Tonemap::Linear);
    }
}
