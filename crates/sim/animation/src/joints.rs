//! Finds the entities that are a model's joints.
//!
//! Invariant: joints are found by their paths of names, all or none, so what is found follows from the World alone.

use oriel_assets::Skeleton;
use oriel_core::{Error, Result, SortedMap, codes, math::Affine3A};
use oriel_ecs::{Changed, ChildOf, Children, Disabled, Entity, Or, QueryState, RemovedState, World};
use oriel_scene::{Hierarchy, Name, SceneInstance, Transform, add_descendants, lineage};

/// Some joints of any skeletons, with their ancestors. A parent comes before its children.
#[derive(Default)]
pub struct Paths {
    pub nodes: Vec<(Option<u32>, String)>,
    places: SortedMap<(Option<u32>, String), u32>,
}

impl Paths {
    /// Adds some joints of a skeleton, and gives the position of each.
    pub fn add(&mut self, skeleton: &Skeleton, joints: impl Iterator<Item = u32> + Clone) -> Vec<u32> {
        let mut places = vec![None; skeleton.joints.len()];
        for joint in joints.clone() {
            let mut next = Some(joint);
            while let Some(at) = next.filter(|&at| places[at as usize].replace(0).is_none()) {
                next = skeleton.joints[at as usize].parent;
            }
        }
        for (at, joint) in skeleton.joints.iter().enumerate() {
            if places[at].is_some() {
                let key = (joint.parent.and_then(|parent| places[parent as usize]), joint.name.clone());
                places[at] = Some(*self.places.entry(key).or_insert_with_key(|key| {
                    self.nodes.push(key.clone());
                    self.nodes.len() as u32 - 1
                }));
            }
        }
        joints.filter_map(|joint| places[joint as usize]).collect()
    }

    /// A joint, then its ancestors.
    pub fn lineage(&self, joint: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(joint), |&at| self.nodes[at as usize].0)
    }

    /// Whether a joint's path ends in these `/`-separated names.
    pub fn ends_with(&self, joint: u32, end: &str) -> bool {
        let mut names = self.lineage(joint).map(|at| &self.nodes[at as usize].1);
        end.rsplit('/').all(|part| names.next().is_some_and(|name| name == part))
    }

    /// The entity of each joint, in the model that `owner` holds or is part of. With `below`, the model may be
    /// anywhere under it, and the answer is None while a scene there is on its way.
    pub fn find(&self, world: &World, owner: Entity, below: bool, asset: &str) -> Result<Option<Vec<Entity>>> {
        let mut best = Vec::new();
        let mut attempt = |tops: &[Entity]| {
            let found = self.find_among(world, tops);
            if found.len() > best.len() {
                best = found;
            }
            best.len() == self.nodes.len()
        };
        let mut inside = vec![owner];
        if below {
            add_descendants(world, &mut inside);
        }
        let mut is_whole = below && inside.iter().any(|&holder| attempt(children(world, holder)));
        if !is_whole && below && is_loading(world, &inside) {
            return Ok(None);
        }
        is_whole = is_whole || lineage(world, owner).skip(1).any(|holder| attempt(children(world, holder)));
        if !is_whole {
            // The first scene has no holder.
            let own = lineage(world, owner).last();
            let others = world.entities().filter(|&it| Some(it) != own && !world.has::<ChildOf>(it));
            is_whole = attempt(own.as_slice()) || attempt(&Vec::from_iter(own.into_iter().chain(others)));
        }
        if is_whole {
            return Ok(Some(best));
        }
        let mut names = Vec::from_iter(self.lineage(best.len() as u32).map(|at| self.nodes[at as usize].1.as_str()));
        names.reverse();
        Err(missing(world, owner, &names.join("/"), asset))
    }

    /// Stops at the first that is not there.
    fn find_among(&self, world: &World, tops: &[Entity]) -> Vec<Entity> {
        let mut found = Vec::<Entity>::new();
        for (parent, name) in &self.nodes {
            let siblings = parent.map_or(tops, |parent| children(world, found[parent as usize]));
            let Some(&entity) = siblings.iter().find(|&&it| is_called(world, it, name)) else { break };
            found.push(entity);
        }
        found
    }
}

pub fn children(world: &World, entity: Entity) -> &[Entity] {
    world.try_get::<Children>(entity).map_or(&[], |children| &children[..])
}

pub fn is_called(world: &World, entity: Entity, name: &str) -> bool {
    world.try_get::<Name>(entity).is_some_and(|own| own.0 == name)
}

/// Whether one of these entities waits for a scene.
pub fn is_loading(world: &World, entities: &[Entity]) -> bool {
    entities.iter().any(|&it| world.try_get::<SceneInstance>(it).is_some_and(SceneInstance::is_pending))
}

pub fn missing(world: &World, owner: Entity, joint: &str, asset: &str) -> Error {
    codes::JointMissing { entity: world.path(owner), joint: joint.into(), asset: asset.into() }.into()
}

/// World from local, by the `Transform`s as they are now. A `GlobalTransform` lags until the step ends.
pub fn place(world: &World, entity: Entity) -> Affine3A {
    let locals = lineage(world, entity).filter_map(|it| world.try_get::<Transform>(it));
    locals.fold(Affine3A::IDENTITY, |below, local| local.matrix() * below)
}

/// Likewise, for its parent.
pub fn parent_place(world: &World, entity: Entity) -> Affine3A {
    world.try_get::<ChildOf>(entity).map_or(Affine3A::IDENTITY, |parent| place(world, parent.0))
}

type Rearranged = Or<(Changed<Name>, Changed<ChildOf>)>;

/// Finds the entities whose paths may have changed. The World logs removals for as long as there is one.
pub struct Renames {
    changed: QueryState<(Entity, Option<&'static Disabled>), Rearranged>,
    unnamed: RemovedState<Name>,
    orphaned: RemovedState<ChildOf>,
}

impl Renames {
    /// It tells only of what happens from now on.
    pub fn new(world: &mut World) -> Result<Self> {
        let (unnamed, orphaned) = (RemovedState::new(world)?, RemovedState::new(world)?);
        let mut changed = QueryState::new(world)?;
        changed.read(world);
        Ok(Self { changed, unnamed, orphaned })
    }

    /// Those since the last call, in order.
    pub fn gather(&mut self, world: &World) -> Vec<Entity> {
        let changed = self.changed.read(world).into_iter().map(|(entity, _)| entity);
        let mut all = Vec::from_iter(changed.chain(self.unnamed.read(world)).chain(self.orphaned.read(world)));
        all.sort_unstable();
        all
    }
}
