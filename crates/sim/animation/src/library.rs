//! The clips, graphs and skins that a World's components name.
//!
//! Invariant: it changes only between updates, and an entity uses only what it named before the update began. So
//! whether an asset happened to be loaded already, as after a restore, never changes a run.

use std::sync::Arc;

use oriel_assets::{AnimationClip, AnimationGraph, Registry, Skeleton, Skin};
use oriel_core::{Asset, Error, Guid, Handle, Result, SortedMap, codes, lean::may_meet, math::Affine3A};
use oriel_ecs::{Changed, Component, Disabled, Entity, QueryState, Resource, World};
use oriel_scene::{Assets, Hierarchy, columns::Columns};

use crate::{AnimationPlayer, Animator, Playback, SkinnedMesh, joints::Paths};

/// A clip, with what it needs.
#[derive(Clone)]
pub struct Clip {
    pub guid: Guid,
    pub path: String,
    pub keys: Arc<AnimationClip>,
    pub skeleton: Arc<Skeleton>,
}

/// A graph, with its clips in the order of their GUIDs.
pub struct Graph {
    pub graph: Arc<AnimationGraph>,
    pub clips: Vec<Clip>,
}

/// A skin, with the paths of its joints.
pub struct Binds {
    pub paths: Paths,
    /// For each joint number, a position in `paths`.
    pub joints: Vec<u32>,
    /// For each, what takes the mesh into that joint's space.
    pub inverses: Vec<Columns>,
}

/// Assets of one kind. Each is None while it is on its way.
pub struct Shelf<T>(SortedMap<Guid, Result<Option<Arc<T>>>>, fn(&Registry, Guid) -> Result<Option<T>>);

type Watch<T> = QueryState<(Entity, &'static T, Option<&'static Disabled>), Changed<T>>;
type Watches = (Watch<AnimationPlayer>, Watch<Animator>, Watch<Playback>, Watch<SkinnedMesh>);

pub struct Library {
    pub clips: Shelf<Clip>,
    pub graphs: Shelf<Graph>,
    pub skins: Shelf<Binds>,
    /// Counts the times that any of them may have changed.
    pub revision: u64,
    /// By entity index: what its player and its animator named before this update.
    named: Vec<(Entity, [Guid; 2])>,
    /// The clips, graphs and skins that were named since the last update, kept for their memory.
    wanted: [Vec<Guid>; 3],
    arrivals: u64,
    epoch: u64,
    /// Out while it reads the World that holds it.
    watches: Option<Box<Watches>>,
}

impl Resource for Library {}

impl<T> Shelf<T> {
    /// None while it is on its way. The error names `entity`.
    pub fn get(&self, world: &World, entity: Entity, asset: impl Into<Guid>) -> Result<Option<&Arc<T>>> {
        let guid = asset.into();
        match self.0.get(&guid) {
            Some(Ok(found)) => Ok(found.as_ref()),
            None => Ok(None),
            Some(Err(cause)) => {
                let (entity, asset) = (world.path(entity), world.resource::<Assets>()?.path(guid));
                Err(Error::from(codes::AnimationMissing { entity, asset }).with_cause(cause.clone()))
            }
        }
    }

    /// Asks for what is new, and takes what has come. Says whether anything has.
    fn stock(&mut self, wanted: &[Guid], registry: &mut Registry, renew: bool) -> bool {
        wanted.iter().filter(|guid| !guid.is_none()).for_each(|&guid| _ = self.0.entry(guid).or_insert(Ok(None)));
        let mut changed = false;
        for (&guid, held) in self.0.iter_mut().filter(|(_, held)| renew || !matches!(held, Ok(Some(_)))) {
            let found = if registry.kind(guid).is_some() {
                registry.load(guid);
                self.1(registry, guid)
            } else {
                Err(codes::AssetNotFound { asset: guid.to_string() }.into())
            };
            changed |= matches!(found, Ok(Some(_))) || found.is_err() != held.is_err();
            // The last good version keeps playing.
            if matches!(found, Ok(Some(_))) || !matches!(held, Ok(Some(_))) {
                *held = found.map(|found| found.map(Arc::new));
            }
        }
        changed
    }
}

impl Library {
    pub fn new(world: &mut World) -> Result<Self> {
        let watches =
            (QueryState::new(world)?, QueryState::new(world)?, QueryState::new(world)?, QueryState::new(world)?);
        Ok(Self {
            clips: Shelf(SortedMap::new(), clip),
            graphs: Shelf(SortedMap::new(), if const { may_meet(&[AnimationGraph::KIND]) } { graph } else { absent }),
            skins: Shelf(SortedMap::new(), skin),
            revision: 0,
            named: Vec::new(),
            wanted: Default::default(),
            arrivals: 0,
            epoch: world.epoch(),
            watches: Some(Box::new(watches)),
        })
    }

    /// Whether an entity named this clip or graph before the update began.
    pub fn admits(&self, entity: Entity, asset: impl Into<Guid>) -> bool {
        let guid = asset.into();
        self.named.get(entity.index() as usize).is_some_and(|it| it.0 == entity && it.1.contains(&guid))
    }
}

/// Asks for the assets that components name, and takes those that have come. Call it between updates.
pub fn load_named(world: &mut World) -> Result<()> {
    fn changed<T: Component>(watch: &mut Watch<T>, world: &World, mut each: impl FnMut(Entity, &T)) {
        watch.read(world).into_iter().for_each(|(entity, component, _)| each(entity, component));
    }
    let epoch = world.epoch();
    let Ok(library) = world.resource_mut::<Library>() else { return Ok(()) };
    let Some(mut watches) = library.watches.take() else { return Ok(()) };
    let mut named = std::mem::take(&mut library.named);
    if std::mem::replace(&mut library.epoch, epoch) != epoch {
        named.clear();
    }
    let mut wanted = std::mem::take(&mut library.wanted);
    wanted.iter_mut().for_each(Vec::clear);
    let mut want = |kind: usize, guid| {
        if wanted[kind].last() != Some(&guid) {
            wanted[kind].push(guid);
        }
    };
    let mut name = |entity: Entity, kind: usize, guid| {
        let index = entity.index() as usize;
        named.resize(named.len().max(index + 1), (Entity::NONE, [Guid::NONE; 2]));
        if named[index].0 != entity {
            named[index] = (entity, [Guid::NONE; 2]);
        }
        if std::mem::replace(&mut named[index].1[kind], guid) != guid {
            want(kind, guid);
        }
    };
    changed(&mut watches.0, world, |entity, player| name(entity, 0, player.clip.guid()));
    changed(&mut watches.1, world, |entity, animator| name(entity, 1, animator.graph.guid()));
    changed(&mut watches.2, world, |_, playback| playback.clips.iter().for_each(|clip| want(0, clip.guid())));
    changed(&mut watches.3, world, |_, mesh| want(2, mesh.skin.guid()));

    let library = world.resource_mut::<Library>()?;
    (library.named, library.watches) = (named, Some(watches));
    if wanted.iter().all(Vec::is_empty) && library.clips.0.len() + library.graphs.0.len() + library.skins.0.len() == 0 {
        library.wanted = wanted;
        return Ok(());
    }
    let mut library = world.remove_resource::<Library>().expect("it was just written");
    let stocked = world.resource_mut::<Assets>().map(|assets| {
        let renew = std::mem::replace(&mut library.arrivals, assets.arrivals()) != assets.arrivals();
        let changed = library.clips.stock(&wanted[0], assets.registry(), renew)
            | library.graphs.stock(&wanted[1], assets.registry(), renew)
            | library.skins.stock(&wanted[2], assets.registry(), renew);
        library.revision += u64::from(changed);
    });
    library.wanted = wanted;
    world.insert_resource(library);
    stocked
}

fn corrupt(registry: &Registry, guid: Guid) -> Error {
    codes::AssetCorrupt { asset: registry.path(guid), reason: "it names a joint that its skeleton lacks".into() }.into()
}

fn absent<T>(registry: &Registry, guid: Guid) -> Result<Option<T>> {
    Err(codes::AssetNotFound { asset: registry.path(guid) }.into())
}

fn clip(registry: &Registry, guid: Guid) -> Result<Option<Clip>> {
    let Some(keys) = registry.get(Handle::<AnimationClip>::new(guid))? else { return Ok(None) };
    let Some(skeleton) = registry.get(keys.skeleton)? else { return Ok(None) };
    if keys.channels.iter().any(|channel| channel.joint as usize >= skeleton.joints.len()) {
        return Err(corrupt(registry, guid));
    }
    Ok(Some(Clip { guid, path: registry.path(guid), keys, skeleton }))
}

fn graph(registry: &Registry, guid: Guid) -> Result<Option<Graph>> {
    let Some(graph) = registry.get(Handle::<AnimationGraph>::new(guid))? else { return Ok(None) };
    let named = oriel_assets::Cooked::dependencies(&*graph);
    let clips = named.into_iter().map(|guid| clip(registry, guid)).collect::<Result<Option<_>>>()?;
    Ok(clips.map(|clips| Graph { graph, clips }))
}

fn skin(registry: &Registry, guid: Guid) -> Result<Option<Binds>> {
    let Some(skin) = registry.get(Handle::<Skin>::new(guid))? else { return Ok(None) };
    let Some(skeleton) = registry.get(skin.skeleton)? else { return Ok(None) };
    if skin.joints.iter().any(|&joint| joint as usize >= skeleton.joints.len()) {
        return Err(corrupt(registry, guid));
    }
    let mut paths = Paths::default();
    let joints = paths.add(&skeleton, skin.joints.iter().copied());
    let inverses = skin.inverse_binds.iter().map(|&bind| Affine3A::from_mat4(bind).to_cols_array()).collect();
    Ok(Some(Binds { paths, joints, inverses }))
}
