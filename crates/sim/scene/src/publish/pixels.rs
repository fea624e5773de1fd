//! Fits a camera to the pixels of its picture.
//!
//! Invariant: for a `PixelCamera`, a texel covers a whole number of pixels, and the world's origin is on a pixel's corner.

use oriel_core::lean::may_meet;
use oriel_ecs::{Entity, World};
use oriel_frame::channels::{Lens, Tonemap, View};

use crate::{Camera, PixelCamera, Viewport};

pub const MAY_MEET: bool = may_meet(&["PixelCamera", "Viewport"]);

/// Changes a view, if its camera has a `PixelCamera` or an `aspect`. `picture` is the size of the screen or the target that it is on.
pub fn fit_to_pixels(world: &World, view: &mut View, picture: [u32; 2]) {
    let entity = Entity::from_bits(view.id);
    let art = world.try_get::<Camera>(entity).zip(world.try_get::<PixelCamera>(entity));
    let texels = art.map(|(camera, pixels)| camera.height * pixels.pixels_per_unit);
    if let Some(viewport) = world.try_get::<Viewport>(entity).filter(|it| it.aspect > 0.0) {
        letterbox(view, picture, viewport.aspect, texels);
    }
    let Some(((_, pixels), texels)) = art.zip(texels) else { return };
    let [width, height] = view.size(picture).map(|side| side as f32);
    let per_metre = zoom(height, texels) * pixels.pixels_per_unit;
    if per_metre.is_normal() && per_metre > 0.0 {
        let snap = |at: f32, side: f32| ((at * per_metre - side / 2.0).round() + side / 2.0) / per_metre;
        (view.position.x, view.position.y) = (snap(view.position.x, width), snap(view.position.y, height));
        (view.lens, view.tonemap) = (Lens::Orthographic(height / per_metre), Tonemap::Linear);
    }
}

/// The most whole pixels for each of so many texels, and at least one.
fn zoom(pixels: f32, texels: f32) -> f32 {
    (pixels / texels + 1e-3).floor().max(1.0)
}

/// Shrinks a viewport about its middle. For art that is so many `texels` high, it shows those and no more.
fn letterbox(view: &mut View, picture: [u32; 2], aspect: f32, texels: Option<f32>) {
    let ([x, y, room_x, room_y], [across, down]) =
        (view.rect(picture).map(|it| it as f32), picture.map(|it| it.max(1) as f32));
    let most = room_y.min(room_x / aspect);
    let height = texels.map_or(most, |texels| (zoom(most, texels) * texels).min(room_y));
    let (width, height) = ((height * aspect).round().min(room_x), height.round());
    let (left, top) = (x + ((room_x - width) / 2.0).floor(), y + ((room_y - height) / 2.0).floor());
    view.viewport = [left / across, top / down, width / across, height / down];
}
