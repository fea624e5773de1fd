//! `why`: whether an entity is seen and, if it is not, the first thing that keeps it out.
//!
//! Invariant: an entity is seen if any mesh of its subtree is. The World is asked first, and the renderer only about
//! the meshes that the World cannot rule out.

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::{Error, Result, Value, json};
use oriel_ecs::Entity;
use oriel_feature::RenderFeature;
use oriel_frame::{
    channels::View,
    sight::{Cover, Layer, Sample, Samples},
};
use oriel_scene::{Assets, MaterialSlots, MeshRenderer, SceneInstance};

use super::{
    Guest, GuestOperation, Shown,
    bounds::{Outlines, subtree},
    causes::{self, Cause, DRAWN_BY_FEATURE},
    pixels::Patch,
    whole_of,
};
use crate::{Kind, Parameter, arguments};

/// Exposed light below this is within five steps of black on a display.
const DARK: f32 = 0.0015;

arguments!(Why {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// The picture's size, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(8192)),
    /// Asks instead whether it collides with this entity, and if not, why not.
    touch: Option<String> = Parameter::option("NAME", Kind::Text),
});

pub fn operation() -> GuestOperation {
    GuestOperation::new("why", "Says whether an entity, or a descendant, is seen now, and if not, why not.", why).offered(
        "The reply has `visible`. For something seen it has its `box` (left, top, width, height) and `pixels`. \
         Otherwise it has a `hint` and a `reason`: `hidden`, `disabled`, `no-mesh`, `world-not-drawn`, `no-camera`, \
         `asset-pending`, `asset-failed`, `invalid-transform`, `zero-scale`, `other-layer`, `outside-frustum`, \
         `outside-clip-range`, `too-small`, `facing-away`, `transparent`, `occluded`, `unlit` or `stopped`; with `by`, \
         `side` or `error` where they apply. While particles or a render feature may be all that is seen of it, `visible` \
         is null, and with no mesh its `reason` is `drawn-by-feature`. With `--touch` the reply has `touching`, the `distance` between the two, and the entities that it is `about`; \
         its `reason` is `no-collider`, `different-dimensions`, `same-body`, `disabled`, `invalid`, `loading`, `layers`, \
         `sensor`, `neither-dynamic`, `joined`, `not-stepped` or `apart`.",
        "oriel why player",
    )
}

async fn why(guest: &mut Guest, Why { name, size, touch }: Why) -> Result<Value> {
    if let Some(other) = touch {
        return crate::guest::touch::why(guest, &name, &other);
    }
    let names = guest.names()?;
    let entity = names.find(&name)?;
    let mut reply = json!({ "name": names.name(entity), "visible": false, "reason": null });
    for (_, world) in guest.frames.app.worlds_mut().filter(|(_, world)| world.poison().is_none()) {
        oriel_scene::propagate(world)?;
    }
    let size = size.unwrap_or(guest.frames.app.viewport());
    let of_features = of_features(guest, entity, size)?;
    if of_features.as_ref().is_some_and(|it| it.reason == DRAWN_BY_FEATURE) {
        reply["visible"] = Value::Null;
    }
    let cause = match candidates(guest, entity, size, of_features)? {
        Ok(meshes) => look(guest, meshes, size, &mut reply).await?,
        Err(cause) => Some(cause),
    };
    reply["tick"] = guest.frames.app.tick().into();
    if guest.frames.app.observer().is_some() {
        reply["camera"] = "observer".into();
    }
    let Some(Cause { reason, hint, by, side, error }) = cause else {
        reply["visible"] = true.into();
        return Ok(reply);
    };
    let by = by.map(|by| guest.names().map(|names| names.name(by))).transpose()?;
    let fields = [
        ("reason", json!(reason)),
        ("by", json!(by)),
        ("side", json!(side)),
        ("error", json!(error)),
        ("hint", json!(hint)),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(key, value)| reply[key] = value);
    Ok(reply)
}

/// That a feature of a subtree is drawn, or else why the first is not. None if it has none.
fn of_features(guest: &mut Guest, root: Entity, size: [u32; 2]) -> Result<Option<Cause>> {
    let views = guest.frames.app.views();
    let app = &guest.frames.app;
    let (world, is_drawn) = (app.named_world(&guest.seen)?, app.policy(&guest.seen)?.drawn);
    let all = subtree(world, root).into_iter().filter_map(|entity| {
        let feature = world.try_get::<RenderFeature>(entity)?;
        Some(causes::of_state(world, entity, app.failure_of(&guest.seen, entity)).unwrap_or_else(|| match &views {
            _ if !is_drawn => Cause::not_drawn(),
            Ok(views) => causes::of_feature(world, entity, feature, views, size),
            Err(error) => Cause::no_camera(error),
        }))
    });
    Ok(all.min_by_key(|it| it.reason != DRAWN_BY_FEATURE))
}

/// The meshes of a subtree that may be seen, or else why the first is not. With none at all, it gives `otherwise`.
fn candidates(
    guest: &mut Guest,
    root: Entity,
    size: [u32; 2],
    otherwise: Option<Cause>,
) -> Result<Result<Vec<Entity>, Cause>> {
    let views = guest.frames.app.views();
    let app = &guest.frames.app;
    let (world, is_drawn) = (app.named_world(&guest.seen)?, app.policy(&guest.seen)?.drawn);
    let (mut meshes, mut first, mut outlines) = (Vec::new(), None, Outlines::default());
    for entity in subtree(world, root) {
        let is_mesh = world.has::<MeshRenderer>(entity);
        let is_flat = causes::is_flat(world, entity);
        if !is_mesh && !is_flat && !world.has::<SceneInstance>(entity) {
            continue;
        }
        let of_view = || match (&views, outlines.of(world, entity).or(is_flat.then(Default::default))) {
            _ if !is_mesh && !is_flat => None,
            (_, None) => Some(Cause::no_mesh()),
            _ if !is_drawn => Some(Cause::not_drawn()),
            // A shader may move vertices past any bounds, so a picture has the last word on where they are.
            (Ok(views), Some(bounds)) => causes::of_views(world, entity, bounds, views, size)
                .filter(|it| it.side.is_none() || !guest.frames.launch.draw),
            (Err(error), _) => Some(Cause::no_camera(error)),
        };
        match causes::of_state(world, entity, app.failure_of(&guest.seen, entity)).or_else(of_view) {
            Some(cause) => first = first.or(Some(cause)),
            None => meshes.extend((is_mesh || is_flat).then_some(entity)),
        }
    }
    let or_nothing =
        || first.or(otherwise).or_else(|| causes::of_state(world, root, None)).unwrap_or_else(Cause::no_mesh);
    Ok(if meshes.is_empty() { Err(or_nothing()) } else { Ok(meshes) })
}

/// Draws the meshes among the rest and alone, and adds what can be measured to `reply`.
async fn look(guest: &mut Guest, meshes: Vec<Entity>, size: [u32; 2], reply: &mut Value) -> Result<Option<Cause>> {
    let shown = guest.draw(Some(size), &[Layer::Seen, Layer::Alone], meshes.clone()).await?;
    let (seen, alone) = (guest.layer(Layer::Seen).await?, guest.layer(Layer::Alone).await?);
    let (own_world, own) = (shown.worlds.iter().position(|it| it.0 == guest.seen), BTreeSet::from_iter(&meshes));
    let is_own = |sample: Sample| {
        let occupant = sample.slot().map(|slot| shown.occupant(slot));
        occupant.is_some_and(|it| Some(it.world as usize) == own_world && own.contains(&it.entity))
    };
    let patch = Patch::of(&seen, |_, sample| is_own(sample));
    if patch.pixels > 0 {
        (reply["box"], reply["pixels"]) = (json!(patch.area()), patch.pixels.into());
        let is_lit = seen.pixels.iter().any(|&sample| sample.light >= DARK && is_own(sample));
        let hint = "it is drawn black: add a light that reaches it, lower `Camera.ev100`, or brighten its material";
        return Ok((!is_lit).then(|| Cause::new("unlit", hint)));
    }
    let cover = alone.pixels.iter().filter_map(|sample| sample.cover()).max();
    if let Some(area) = Patch::of(&alone, |_, sample| cover.is_some() && sample.cover() == cover).area() {
        reply["box"] = json!(area);
    }
    Ok(Some(match cover {
        Some(Cover::Drawn) => {
            reply["by"] = json!(occluder(guest, &shown, &seen, &alone));
            Cause::new("occluded", "move it, `by` or the camera; with no `by`, a depth or stencil test leaves it out")
        }
        Some(Cover::Clear) => Cause::new("transparent", "raise its material's alpha, or lower its `alphaCutoff`"),
        Some(Cover::Culled) => {
            Cause::new("facing-away", "turn it, move the camera out of it, or make its material `doubleSided`")
        }
        None if causes::is_flat(guest.world()?, meshes[0]) => match complaint(guest, &meshes) {
            Some(error) => Cause::failed(Some(error)),
            None => causes::of_flat(guest.world()?, meshes[0], &shown.views, size),
        },
        None if alone.subject_parts == 0 => Cause::failed(complaint(guest, &meshes)),
        None => {
            let world = guest.world()?;
            let bounds = Outlines::default().of(world, meshes[0]).unwrap_or_default();
            let sees = |view: &&View| causes::of_views(world, meshes[0], bounds, &[**view], size).is_none();
            match shown.views.iter().find(sees) {
                Some(view) => causes::of_no_pixel(world, meshes[0], bounds, view, view.size(size)),
                None => causes::of_views(world, meshes[0], bounds, &shown.views, size).unwrap_or_default(),
            }
        }
    }))
}

/// The name of what is most often in the subject's place.
fn occluder(guest: &mut Guest, shown: &Shown, seen: &Samples, alone: &Samples) -> Option<String> {
    let covered = seen.pixels.iter().zip(&alone.pixels).filter(|(_, own)| own.cover() == Some(Cover::Drawn));
    let mut counts = BTreeMap::<_, u64>::new();
    covered.filter_map(|(other, _)| other.slot()).for_each(|slot| *counts.entry(slot).or_default() += 1);
    let occupant = shown.occupant(counts.into_iter().max_by_key(|&(_, count)| count)?.0);
    guest.about(shown, occupant, |names| names.name(whole_of(names.world, occupant.entity)))
}

/// Why the renderer lacks an asset of these meshes.
fn complaint(guest: &Guest, meshes: &[Entity]) -> Option<Error> {
    let app = &guest.frames.app;
    let world = app.named_world(&guest.seen).ok()?;
    let assets = world.resource::<Assets>().ok()?;
    meshes.iter().find_map(|&entity| {
        let renderer = world.try_get::<MeshRenderer>(entity)?;
        let slots = world.try_get::<MaterialSlots>(entity).into_iter().flat_map(|slots| &slots.materials);
        let named = slots.chain([&renderer.material]).map(|material| material.guid()).chain([renderer.mesh.guid()]);
        let mut needed = named.flat_map(|guid| assets.known().with_dependencies(guid));
        app.failure_of(&guest.seen, entity)
            .or_else(|| needed.find_map(|guid| app.complaint(&assets.path(guid))))
            .cloned()
    })
}
