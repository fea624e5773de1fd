//! The reasons for not being seen that the World can tell with no picture.
//!
//! Invariant: it goes by components and bounds alone, so it answers the same with no GPU.

use oriel_assets::{Corners, LoadState};
use oriel_core::{
    Code, Error, codes,
    math::{Affine3A, Vec2, Vec3},
};
use oriel_ecs::{Disabled, Entity, World};
use oriel_feature::{Facts, Library, RenderFeature};
use oriel_frame::channels::{View, main_view};
use oriel_lettering::{Lettering, PointCloud, Polyline};
use oriel_scene::{Assets, Camera, Hierarchy, Layers, MeshRenderer, SceneInstance, Transform, Visibility, lineage};

use oriel_sprites::{Sprite, TileLayer};

use super::bounds::{corners, places};

/// The reason of a feature that nothing keeps out. A survey leaves features out, so it may or may not be seen.
pub const DRAWN_BY_FEATURE: &str = "drawn-by-feature";

/// Why something is not seen.
#[derive(Clone, Default)]
pub struct Cause {
    pub reason: &'static str,
    pub hint: &'static str,
    /// The entity at fault.
    pub by: Option<Entity>,
    /// Where it is, from the camera.
    pub side: Option<&'static str>,
    pub error: Option<Error>,
}

impl Cause {
    pub fn new(reason: &'static str, hint: &'static str) -> Self {
        Self { reason, hint, ..Self::default() }
    }

    pub fn failed(error: Option<Error>) -> Self {
        Self {
            error,
            ..Self::new("asset-failed", "correct what `error` names; `oriel asset verify` checks every asset")
        }
    }

    pub fn not_drawn() -> Self {
        Self::new("world-not-drawn", "give its World a `WorldPolicy` that is `drawn`")
    }

    pub fn no_camera(error: &Error) -> Self {
        let error = Some(error.clone()).filter(|error| error.code != Code::NoCamera);
        Self { error, ..Self::new("no-camera", "add an entity with a valid, active `Camera`") }
    }

    pub fn no_mesh() -> Self {
        Self::new(
            "no-mesh",
            "give it, or a descendant, a `Sprite`, or a `MeshRenderer` with a mesh and any `Instances` a row",
        )
    }
}

/// What keeps an entity out of every camera's picture. `failure` is what the App knows of its assets.
pub fn of_state(world: &World, entity: Entity, failure: Option<&Error>) -> Option<Cause> {
    if world.has::<Disabled>(entity) {
        return Some(Cause { by: Some(entity), ..Cause::new("disabled", "remove its `Disabled`") });
    } else if !world.is_visible(entity) {
        let by = lineage(world, entity).find(|&it| world.try_get(it) == Some(&Visibility::HIDDEN));
        return Some(Cause { by, ..Cause::new("hidden", "set `Visibility.state` of `by` to \"inherited\"") });
    } else if world.try_get::<SceneInstance>(entity).is_some_and(SceneInstance::is_pending) {
        return Some(Cause::new("asset-pending", "its scene is spawned before the next tick or shot; ask again"));
    }
    let named = world.try_get::<MeshRenderer>(entity).into_iter().flat_map(|it| [it.mesh.guid(), it.material.guid()]);
    let named =
        named.chain(world.try_get::<Sprite>(entity).into_iter().flat_map(|it| [it.texture.guid(), it.atlas.guid()]));
    let assets = world.resource::<Assets>().ok()?;
    let lost = named.filter(|guid| !guid.is_none()).find(|&guid| assets.state(guid) == LoadState::NotFound);
    let lost = lost.map(|guid| codes::AssetNotFound { asset: guid.to_string() }.into());
    failure.cloned().or(lost).map(|error| Cause::failed(Some(error)))
}

/// What keeps a mesh with these bounds out of all these views of a picture: the main one's reason, if it sees its layer.
pub fn of_views(world: &World, entity: Entity, bounds: Corners, views: &[View], size: [u32; 2]) -> Option<Cause> {
    let by = lineage(world, entity).find(|&it| world.has::<Layers>(it) && !world.has::<Camera>(it));
    let mask = by.and_then(|by| world.try_get::<Layers>(by)).copied().unwrap_or_default().mask;
    let seeing: Vec<_> = views.iter().filter(|view| view.layers & mask != 0).copied().collect();
    let Some(main) = main_view(&seeing) else {
        let hint = "give it and a camera `Layers` whose masks share a bit";
        return Some(Cause { by, ..Cause::new("other-layer", hint) });
    };
    let of_view = |view: &View| of_place(world, entity, bounds, view, view.size(size));
    of_view(main).filter(|_| seeing.iter().all(|view| of_view(view).is_some()))
}

/// What keeps a mesh with these bounds out of this view. Of several instances, the first one's reason is given.
fn of_place(world: &World, entity: Entity, bounds: Corners, view: &View, size: [u32; 2]) -> Option<Cause> {
    let of_one = |place: Affine3A| {
        if !place.is_finite() {
            let by = lineage(world, entity)
                .filter(|&it| world.try_get::<Transform>(it).is_some_and(|it| !it.matrix().is_finite()))
                .last();
            return Some(Cause {
                by,
                ..Cause::new("invalid-transform", "give the `Transform` of `by` finite numbers")
            });
        }
        // Flattened along one axis, it still has faces.
        let [x, y, z] = [place.x_axis, place.y_axis, place.z_axis].map(Vec3::from);
        let has_area = [x.cross(y), y.cross(z), z.cross(x)] != [Vec3::ZERO; 3];
        if has_area { outside(corners(bounds, place), view, size) } else { Some(zero_scale(world, entity)) }
    };
    let causes: Option<Vec<_>> = places(world, entity).into_iter().map(of_one).collect();
    causes.map(|causes| causes.into_iter().next().unwrap_or_else(Cause::no_mesh))
}

fn zero_scale(world: &World, entity: Entity) -> Cause {
    let is_flat = |&it: &Entity| world.try_get::<Transform>(it).is_some_and(|it| it.scale.abs().min_element() == 0.0);
    Cause {
        by: lineage(world, entity).find(is_flat),
        ..Cause::new("zero-scale", "give `by` a `Transform.scale` with no 0")
    }
}

fn outside(corners: [Vec3; 8], view: &View, size: [u32; 2]) -> Option<Cause> {
    let corners = corners.map(|corner| view.relative(corner));
    let all = |beyond: &dyn Fn(Vec3, Vec2) -> bool| corners.iter().all(|&it| beyond(it, view.half_size(size, it.z)));
    let sides = [
        ("behind", all(&|it, _| it.z < 0.0)),
        ("left", all(&|it, half| it.x < -half.x)),
        ("right", all(&|it, half| it.x > half.x)),
        ("above", all(&|it, half| it.y > half.y)),
        ("below", all(&|it, half| it.y < -half.y)),
        ("near", all(&|it, _| it.z < view.near)),
        ("far", all(&|it, _| it.z > view.far)),
    ];
    sides.into_iter().find(|side| side.1).map(|(side, _)| beyond(Some(side)))
}

fn beyond(side: Option<&'static str>) -> Cause {
    let cause = match side {
        Some("near" | "far") => Cause::new("outside-clip-range", "move it, or change `Camera.near` or `Camera.far`"),
        _ => Cause::new("outside-frustum", "move it or the camera; `oriel observer focus` looks at it"),
    };
    Cause { side, ..cause }
}

/// Why a mesh whose bounds reach into the view touches no pixel of it.
pub fn of_no_pixel(world: &World, entity: Entity, bounds: Corners, view: &View, size: [u32; 2]) -> Cause {
    let inside = places(world, entity).into_iter().find(|&place| outside(corners(bounds, place), view, size).is_none());
    let place = inside.unwrap_or_default();
    let corners = corners(bounds, place).map(|corner| view.relative(corner));
    let within = |it: &Vec3| it.truncate().abs().cmple(view.half_size(size, it.z)).all();
    if place.matrix3.determinant() == 0.0 {
        zero_scale(world, entity)
    } else if corners.iter().any(|it| it.z > view.far) {
        beyond(Some("far"))
    } else if corners.iter().all(within) && corners.iter().any(|it| it.z < view.near) {
        beyond(Some("near"))
    } else if corners.iter().all(within) || within(&(corners.iter().sum::<Vec3>() / 8.0)) {
        Cause::new("too-small", "it is under a pixel across, or seen edge on: scale it, turn it or bring it nearer")
    } else {
        beyond(None)
    }
}

/// Whether it is a sprite, a tile layer or a mark. Only the renderer knows how far those reach.
pub fn is_flat(world: &World, entity: Entity) -> bool {
    let is_mark = world.has::<Lettering>(entity) || world.has::<Polyline>(entity) || world.has::<PointCloud>(entity);
    is_mark || world.has::<Sprite>(entity) || world.has::<TileLayer>(entity)
}

/// Why such an entity touches no pixel, going by where it is.
pub fn of_flat(world: &World, entity: Entity, views: &[View], size: [u32; 2]) -> Cause {
    let hint = "it is under a pixel across, is seen edge on, has no tile in view, or was refused: see `oriel logs`";
    of_views(world, entity, Corners::default(), views, size).unwrap_or(Cause::new("too-small", hint))
}

/// What keeps an entity's feature or particles out of these views, or else [`DRAWN_BY_FEATURE`].
pub fn of_feature(world: &World, entity: Entity, feature: &RenderFeature, views: &[View], size: [u32; 2]) -> Cause {
    let program = feature.program.guid();
    let row = world.resource::<Assets>().ok().and_then(|assets| assets.known().catalog().get(program));
    let Some((row, facts)) = row.zip(Library::<Facts>::default().get(world, program)) else {
        return Cause::new(
            "no-mesh",
            "give its `ParticlePlayer` a cooked `effect`, or its `RenderFeature` a `program`",
        );
    };
    let [draws, filters] = ["draws", "filters"].map(|key| row.facts.get(key).is_some_and(|it| *it == true));
    if !draws && !filters {
        return Cause::new(
            "no-mesh",
            "its feature has only kernels: add a pass at \"scene\", \"light\" or \"display\"",
        );
    } else if !feature.active {
        return Cause::new("stopped", "set `ParticlePlayer.playing` or, with no player, `RenderFeature.active`");
    }
    // A filter runs wherever its bounds are.
    let bounds = facts.bounds.filter(|_| !filters).map(|[min, max]| Corners { min, max });
    match of_views(world, entity, bounds.unwrap_or_default(), views, size) {
        Some(cause) if cause.reason == "other-layer" => cause,
        Some(cause) if cause.side.is_some() && bounds.is_some() => {
            Cause { hint: "it is culled by its asset's `bounds`: move it or the camera, or widen those", ..cause }
        }
        _ => {
            Cause::new(DRAWN_BY_FEATURE, "its passes run, but `why` cannot count a feature's pixels: see `oriel shot`")
        }
    }
}
