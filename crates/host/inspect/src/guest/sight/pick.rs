//! `pick`: what is at a pixel.
//!
//! Invariant: it answers from the frame that was shown and that frame's camera, whatever has happened since.

use oriel_core::{Result, Value, codes, json, math::Vec3};
use oriel_frame::sight::{Layer, Samples};
use oriel_scene::Instances;

use super::{Guest, GuestOperation, Shown, rounded};
use crate::{Kind, Parameter, arguments};

arguments!(Pick {
    /// Pixels from the left.
    x: u32 = Parameter::positional("X", Kind::Whole(0, u32::MAX as u64)).required(),
    /// Pixels from the top.
    y: u32 = Parameter::positional("Y", Kind::Whole(0, u32::MAX as u64)).required(),
    /// Draws the game as it is now, at the viewport's size, in place of the last shot.
    now: bool = Parameter::flag(),
});

pub fn operation() -> GuestOperation {
    GuestOperation::new(
        "pick",
        "Says what is at a pixel of the last shot or, with none, of the game as it is now.",
        pick,
    )
    .offered(
        "The reply has the `name`, or null for nothing, and that frame's `tick` and `size`. For something it also \
             has its `id`, the `position` and `normal` of that point in the world, its `distance` ahead of the \
             camera, the `row` of its `Instances` and, if there are several, the `camera`.",
        "oriel pick 640 360",
    )
}

async fn pick(guest: &mut Guest, Pick { x, y, now }: Pick) -> Result<Value> {
    let kept = guest.sight.kept.take().filter(|_| !now);
    let is_kept = kept.is_some();
    let shown = match kept {
        Some(kept) => kept,
        None => guest.draw(None, &[Layer::Shown], Vec::new()).await?,
    };
    let reply = guest.layer(Layer::Shown).await.and_then(|samples| describe(guest, &shown, &samples, [x, y]));
    guest.sight.kept = is_kept.then_some(shown);
    reply
}

fn describe(guest: &mut Guest, shown: &Shown, samples: &Samples, pixel @ [x, y]: [u32; 2]) -> Result<Value> {
    let size @ [width, height] = samples.size;
    if x >= width || y >= height {
        let wanted = format!("a pixel of the {width}x{height} picture");
        return Err(codes::InvalidValue { field: "X Y".into(), wanted, found: format!("{x} {y}") }.into());
    }
    let mut reply = json!({ "name": null, "tick": shown.tick, "size": size });
    let at = (y * width + x) as usize;
    let (sample, view) = (samples.pixels[at], shown.view_at(samples, at));
    let Some(occupant) = sample.slot().map(|slot| shown.occupant(slot)) else { return Ok(reply) };
    let entity = occupant.entity;
    match guest
        .about(shown, occupant, |names| (names.name(entity), names.id(entity), names.world.has::<Instances>(entity)))
    {
        Some((name, id, has_rows)) => {
            (reply["name"], reply["id"]) = (name.into(), id.into());
            if has_rows {
                reply["row"] = occupant.row.into();
            }
        }
        None => (reply["name"], reply["gone"]) = (entity.to_string().into(), true.into()),
    }
    if let Some((world, _)) = shown.worlds.get(occupant.world as usize).filter(|(world, _)| *world != guest.seen) {
        reply["world"] = world.as_str().into();
    }
    if shown.views.len() > 1 {
        reply["camera"] = json!(guest.frames.app.camera_name(view.id));
    }
    let distance = view.distance(sample.depth);
    let normal = Vec3::from(sample.normal_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0));
    reply["position"] = json!(view.point_at(size, pixel, distance).to_array().map(rounded));
    reply["normal"] = json!(normal.to_array().map(|part| rounded((part * 100.0).round() / 100.0)));
    reply["distance"] = rounded(distance);
    Ok(reply)
}
