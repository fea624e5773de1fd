//! Tells the renderer of poses.
//!
//! Invariant: a mesh's pose is sent only in a frame in which its weights changed, it or a joint was drawn somewhere
//! new, or it took another slot.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::{Mutex, PoisonError},
};

use oriel_core::Result;
use oriel_ecs::{Changed, Component, Disabled, Entity, QueryState, RemovedState, World};
use oriel_frame::{
    FrameWriter,
    poses::{POSE_NUMBERS, POSES, PoseRow},
};
use oriel_scene::{Describer, GlobalTransform, Poses, Seen, columns::IDENTITY};

use super::{Bound, weights};
use crate::{MorphWeights, SkinnedMesh, faults::Faults, joints::Renames, library::Library};

/// How many meshes one thread takes at a time.
const SHARE: usize = 128;

/// Describes skinned and morphed meshes.
#[derive(Default)]
pub struct Skins {
    worlds: BTreeMap<usize, Told>,
    rows: Vec<PoseRow>,
    /// For each share of the meshes, their numbers one after another. Those from `shares` on are kept for their memory.
    numbers: Vec<Mutex<Vec<f32>>>,
    shares: usize,
    /// How many numbers those have.
    length: usize,
    due: Vec<Entity>,
}

type Any = (Entity, Option<&'static Disabled>);

/// Finds the entities that gained, changed or lost a `T`.
struct Changes<T: Component>(QueryState<Any, Changed<T>>, RemovedState<T>);

/// What the renderer knows of one World.
struct Told {
    skins: Changes<SkinnedMesh>,
    morphs: Changes<MorphWeights>,
    /// None while there is no skin.
    joints: Option<(Renames, QueryState<Any, Changed<GlobalTransform>>)>,
    globals: QueryState<(&'static GlobalTransform, Any)>,
    /// Each entity with a skin, and its joints if they were found.
    skinned: BTreeMap<Entity, Option<Bound>>,
    /// By entity index: the meshes whose pose depends on it.
    followers: Vec<Vec<Entity>>,
    /// Drawn between two steps in the last frame, so due again even if nothing moves.
    smoothed: Vec<Entity>,
    revision: u64,
    /// Of skins, and of weights.
    faults: [Faults; 2],
}

impl Describer for Skins {
    fn describe(&mut self, Seen { world, index, mirror, drawn, .. }: Seen) -> Result<()> {
        if !drawn {
            return Ok(());
        }
        let told = match self.worlds.entry(index) {
            Entry::Occupied(told) => told.into_mut(),
            Entry::Vacant(room) => room.insert(Told::new(world)?),
        };
        told.gather(world, mirror.refreshed(), &mut self.due)?;
        self.due.retain(|&entity| !mirror.slots_of(entity).is_empty());

        let bound_of = |entity: &Entity| told.skinned.get(entity)?.as_ref();
        for &entity in &self.due {
            let joints = bound_of(&entity).map_or(0, |it| it.binds.joints.len().min(it.binds.inverses.len())) as u32;
            let weights = weights(world, entity).map(|weights| weights.len() as u32);
            let row = PoseRow { slot: 0, first: self.length as u32, joints, weights: *weights.as_ref().unwrap_or(&0) };
            told.faults[1].note(entity, weights.map(drop));
            self.rows.extend(mirror.slots_of(entity).iter().map(|&slot| PoseRow { slot, ..row }));
            self.length += (row.joints * 12 + row.weights) as usize;
        }
        let (first, shares) = (self.shares, self.due.len().div_ceil(SHARE));
        self.shares += shares;
        self.numbers.resize_with(self.numbers.len().max(self.shares), Mutex::default);
        let (poses, globals, due, lists) = (Poses::new(world)?, told.globals.read(world), &self.due, &self.numbers);
        let reading = &*world;
        reading.share(shares, &|share| {
            let numbers = &mut *lists[first + share].lock().unwrap_or_else(PoisonError::into_inner);
            numbers.clear();
            for &entity in due.iter().skip(share * SHARE).take(SHARE) {
                if let Some(bound) = bound_of(&entity) {
                    let place = |it| poses.shown(it, globals.find(it).map_or(&IDENTITY, |row| row.0.columns()));
                    bound.each_matrix(entity, place, |matrix| numbers.extend_from_slice(matrix));
                }
                numbers.extend_from_slice(weights(reading, entity).unwrap_or_default());
            }
        });
        told.faults.iter_mut().for_each(|faults| faults.report(world));
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        frame.rows(POSES, &self.rows);
        let lists = self.numbers[..std::mem::take(&mut self.shares)].iter_mut();
        frame.joined_rows(POSE_NUMBERS, lists.map(|it| &it.get_mut().unwrap_or_else(PoisonError::into_inner)[..]));
        self.rows.clear();
        self.length = 0;
    }
}

impl<T: Component> Changes<T> {
    fn new(world: &mut World) -> Result<Self> {
        Ok(Self(QueryState::new(world)?, RemovedState::new(world)?))
    }

    fn gather(&mut self, world: &World, list: &mut Vec<Entity>) {
        list.extend(self.1.read(world).chain(self.0.read(world).into_iter().map(|(entity, _)| entity)));
    }
}

impl Told {
    fn new(world: &mut World) -> Result<Self> {
        let (skins, morphs, globals) = (Changes::new(world)?, Changes::new(world)?, QueryState::new(world)?);
        let (joints, skinned, followers, smoothed, revision, faults) = Default::default();
        Ok(Self { skins, morphs, joints, globals, skinned, followers, smoothed, revision, faults })
    }

    /// Lists the meshes whose pose is due, in order. `refreshed` are those whose slots or mesh may have changed.
    fn gather(&mut self, world: &mut World, refreshed: &[Entity], due: &mut Vec<Entity>) -> Result<()> {
        let mut loose = Vec::new();
        due.clear();
        self.morphs.gather(world, due);
        self.skins.gather(world, &mut loose);
        if self.joints.is_none() && !loose.is_empty() {
            self.joints = Some((Renames::new(world)?, QueryState::new(world)?));
        }
        if let Some(id) = world.id_of::<MorphWeights>() {
            due.extend(refreshed.iter().filter(|&&it| world.has_id(it, id)));
        }
        let revision = world.resource::<Library>()?.revision;
        if let Some((renames, moved)) = &mut self.joints {
            let follow = |list: &mut Vec<Entity>, entity: Entity| {
                let meshes = self.followers.get(entity.index() as usize).map_or(&[][..], Vec::as_slice);
                // A model's joints mostly come one after another.
                if !list.ends_with(meshes) {
                    list.extend(meshes);
                }
            };
            let (renamed, is_renewed) =
                (renames.gather(world), std::mem::replace(&mut self.revision, revision) != revision);
            if is_renewed || !renamed.is_empty() {
                loose.extend(self.skinned.iter().filter(|it| is_renewed || it.1.is_none()).map(|it| it.0));
            }
            renamed.into_iter().for_each(|entity| follow(&mut loose, entity));
            loose.extend(refreshed.iter().filter(|it| self.skinned.contains_key(it)));
            moved.read(world).into_iter().for_each(|(entity, _)| follow(due, entity));
            due.append(&mut self.smoothed);
            Poses::new(world)?.smoothed().for_each(|entity| follow(&mut self.smoothed, entity));
            due.extend(&self.smoothed);
        }
        loose.sort_unstable();
        loose.dedup();
        loose.iter().for_each(|&entity| self.bind(world, entity));
        if self.skinned.is_empty() {
            (self.joints, self.followers) = Default::default();
        }
        due.extend(loose);
        due.sort_unstable();
        due.dedup();
        Ok(())
    }

    fn bind(&mut self, world: &World, mesh: Entity) {
        let needs = |bound: &Bound| Vec::from_iter(bound.joints.iter().chain([&mesh]).map(|it| it.index() as usize));
        for index in self.skinned.remove(&mesh).flatten().iter().flat_map(needs) {
            self.followers[index].retain(|&it| it != mesh);
        }
        let bound = Bound::new(world, mesh);
        self.faults[0].note(mesh, bound.as_ref().map(drop).map_err(Clone::clone));
        let bound = bound.ok().flatten();
        for index in bound.iter().flat_map(needs) {
            self.followers.resize_with(self.followers.len().max(index + 1), Vec::new);
            self.followers[index].push(mesh);
        }
        if world.has::<SkinnedMesh>(mesh) {
            self.skinned.insert(mesh, bound);
        }
    }
}
