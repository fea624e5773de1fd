//! The navigation meshes of a World, and what a game can ask of them.
//!
//! Invariant: [`Navigation`] is no state. It is made to match the `NavSurface`s at the start of each schedule.

use std::sync::Arc;

use oriel_assets::NavMesh;
use oriel_core::{
    Code, Error, Handle, Result, codes,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Component, Entity, First, FixedUpdate, IntoSystem, QueryState, Resource, Startup, Update, World};
use oriel_plugin::Scope;
use oriel_scene::{Assets, GlobalTransform, Transform, invalid};

use crate::{
    NavPath,
    complaints::Complaints,
    ground::{Ground, Spot},
};

/// Has cooking bake a navigation mesh from the scene file that it is in: from its meshes, models and colliders, but for
/// those that move. The mesh then moves with this entity.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct NavSurface {
    /// Cooking fills this in. If it is given, nothing is baked.
    pub mesh: Handle<NavMesh>,
    /// How far the mesh keeps from walls and drops.
    #[field(unit = "m", min = 0.01, max = 100)]
    pub agent_radius: f32,
    /// The lowest ceiling that can be walked under.
    #[field(unit = "m", min = 0.01, max = 100)]
    pub agent_height: f32,
    /// The highest step that can be walked up or down.
    #[field(unit = "m", min = 0, max = 100)]
    pub step_height: f32,
    /// The steepest ground that can be walked on.
    #[field(unit = "°", min = 0, max = 85)]
    pub max_slope_degrees: f32,
    /// How finely the scene is looked at. With 0 it is a third of `agentRadius`, or up to all of it in a large scene.
    #[field(unit = "m", min = 0, max = 100)]
    pub cell_size: f32,
    /// The size of a box about this entity, outside which nothing is baked. A side of 0 has no end.
    #[field(unit = "m", min = 0)]
    pub size: Vec3,
    /// Whether only what has a `Collider` counts, so that grass and the like need no `NavIgnore`.
    pub colliders_only: bool,
}

impl Default for NavSurface {
    fn default() -> Self {
        Self {
            mesh: Handle::NONE,
            agent_radius: 0.4,
            agent_height: 1.8,
            step_height: 0.35,
            max_slope_degrees: 45.0,
            cell_size: 0.0,
            size: Vec3::ZERO,
            colliders_only: false,
        }
    }
}

/// Leaves this entity and its descendants out of navigation meshes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NavIgnore;

/// Finds ways across the World's navigation meshes. Each question goes to the mesh that is nearest to its first point.
#[derive(Default)]
pub struct Navigation {
    /// In the order of their entities.
    surfaces: Vec<Surface>,
    /// Whether a mesh is on its way.
    pub(crate) is_loading: bool,
    complaints: Complaints,
}

impl Resource for Navigation {}

struct Surface {
    entity: Entity,
    handle: Handle<NavMesh>,
    from: (Arc<NavMesh>, Affine3A),
    ground: Ground,
}

impl Navigation {
    /// Whether there is a mesh to ask.
    pub fn is_ready(&self) -> bool {
        !self.surfaces.is_empty()
    }

    /// The point of a mesh that is nearest to this one.
    pub fn nearest(&self, point: Vec3) -> Result<Vec3> {
        self.start(point, point).map(|(_, spot)| spot.position)
    }

    /// A short way from the ground that is nearest to one point to that which is nearest to another.
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<NavPath> {
        self.start(from, to).map(|(ground, start)| ground.route(start, to))
    }

    /// How far a straight walk from one point towards another gets before it meets a wall or a drop.
    pub fn walk(&self, from: Vec3, to: Vec3) -> Result<Vec3> {
        self.start(from, to).map(|(ground, start)| ground.walk(start, crate::ground::flat(to)).0.position)
    }

    /// The corners of every polygon, each with the number of its island, in which all can be walked to.
    #[doc(hidden)]
    pub fn polygons(&self) -> impl Iterator<Item = (Entity, u32, &[Vec3])> {
        self.surfaces
            .iter()
            .flat_map(|it| it.ground.polygons.iter().map(|own| (it.entity, own.island, &own.corners[..])))
    }

    /// The nearest spot within reach, on the surface of this entity or on any.
    pub(crate) fn locate(&self, point: Vec3, reach: f32, surface: Entity) -> Option<(&Ground, Spot)> {
        let allowed = self.surfaces.iter().filter(|it| surface == Entity::NONE || surface == it.entity);
        let found = allowed.filter_map(|it| Some((&it.ground, it.ground.nearest(point, reach, None)?)));
        found.min_by(|a, b| a.1.position.distance_squared(point).total_cmp(&b.1.position.distance_squared(point)))
    }

    fn start(&self, from: Vec3, to: Vec3) -> Result<(&Ground, Spot)> {
        if let Some(wild) = [from, to].into_iter().find(|&point| !is_sane(point)) {
            let (field, wanted) = ("point".into(), "finite numbers".into());
            return Err(codes::InvalidValue { field, wanted, found: wild.to_string() }.into());
        }
        self.locate(from, f32::INFINITY, Entity::NONE)
            .ok_or_else(|| codes::NavMeshMissing { user: "a query".into() }.into())
    }
}

/// Whether a point can be squared without overflowing.
pub(crate) fn is_sane(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(1e9)).all()
}

/// Has a mesh loaded before the game starts, and again after each edit.
fn ask_for(world: &mut World, mesh: Handle<NavMesh>) -> Result<()> {
    world.resource_mut::<Assets>().map(|assets| assets.follow(mesh, |_, _| Ok(())))
}

pub(crate) fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<NavSurface>()?;
    scope.component::<NavIgnore>()?;
    scope.resource(Navigation::default())?;
    scope.on_add::<NavSurface>(|world, entity, commands| {
        if let Some(mesh) = world.try_get::<NavSurface>(entity).map(|it| it.mesh).filter(|mesh| !mesh.is_none()) {
            commands.run(move |world| ask_for(world, mesh));
        }
    })?;
    for schedule in [Startup, Update, FixedUpdate] {
        let mut all = QueryState::<(Entity, &NavSurface, &GlobalTransform), ()>::new(scope.world())?;
        let system = move |world: &mut World| {
            let wanted = all.read(world).iter().map(|(entity, it, place)| (entity, it.mesh, place.matrix())).collect();
            refresh(world, wanted)
        };
        scope.system(schedule, system.named("oriel.placeNavMeshes").in_set(First).after("oriel.propagateFirst"))?;
    }
    Ok(())
}

fn refresh(world: &mut World, mut wanted: Vec<(Entity, Handle<NavMesh>, Affine3A)>) -> Result<()> {
    let navigation = world.resource::<Navigation>()?;
    if wanted.is_empty() && !navigation.is_ready() && !navigation.is_loading {
        return Ok(());
    }
    wanted.sort_unstable_by_key(|it| it.0);
    let Navigation { surfaces: mut old, mut complaints, .. } = std::mem::take(world.resource_mut::<Navigation>()?);
    let (mut surfaces, mut is_loading) = (Vec::new(), false);
    for &(entity, handle, matrix) in &wanted {
        let refuse = |world: &World, wanted| invalid(world, entity, "NavSurface", wanted);
        let found: Result<_, Error> = match handle.is_none() {
            true => Err(refuse(world, "a `mesh`, which cooking bakes if it is in a scene file and finds ground")),
            false => world.resource::<Assets>()?.get(handle),
        };
        match found {
            Ok(Some(mesh)) => {
                let is_same =
                    |it: &Surface| it.entity == entity && Arc::ptr_eq(&it.from.0, &mesh) && it.from.1 == matrix;
                if let Some(at) = old.iter().position(is_same) {
                    surfaces.push(old.swap_remove(at));
                } else if let Some(ground) = Ground::new(&mesh, &matrix) {
                    surfaces.push(Surface { entity, handle, from: (mesh, matrix), ground });
                } else {
                    complaints.add(entity, refuse(world, "a finite `Transform`"));
                }
            }
            Ok(None) => is_loading = true,
            // A restore calls no hook, nor does a write of the field.
            Err(error) if error.code == Code::AssetNotLoaded => is_loading = ask_for(world, handle).is_ok(),
            Err(error) => complaints.add(entity, error),
        }
    }
    for gone in old.iter().filter(|gone| wanted.iter().all(|it| it.1 != gone.handle)) {
        world.resource_mut::<Assets>()?.unfollow(gone.handle);
    }
    complaints.report(world);
    *world.resource_mut::<Navigation>()? = Navigation { surfaces, is_loading, complaints };
    Ok(())
}
