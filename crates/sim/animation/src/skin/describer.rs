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
use oriel_scene::{Describer, GlobalTransform, Poses, Seen};

use super::{Bound, weights};
use crate::{MorphWeights, SkinnedMesh, faults::Faults, joints::Renames, library::Library};

/// How many meshes one thread takes at a time.
const SHARE: usize = 32;

/// Describes skinned and morphed meshes.
#[derive(Default)]
pub struct Skins {
    worlds: BTreeMap<usize, Told>,
    rows: Vec<PoseRow>,
    numbers: Vec<f32>,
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
        let mut due = told.gather(world, mirror.refreshed())?;
        due.retain(|&entity| !mirror.slots_of(entity).is_empty());

        let (start, mut jobs) = (self.numbers.len(), Vec::new());
        for entity in due {
            let (bound, weights) = (told.skinned.get(&entity).and_then(Option::as_ref), weights(world, entity));
            told.faults[1].note(entity, weights.as_ref().map(drop).map_err(Clone::clone));
            let (joints, weights) = (bound.map_or(0, |bound| bound.binds.joints.len()), weights.unwrap_or_default());
            let row = PoseRow {
                slot: 0,
                first: self.numbers.len() as u32,
                joints: joints as u32,
                weights: weights.len() as u32,
            };
            self.rows.extend(mirror.slots_of(entity).iter().map(|&slot| PoseRow { slot, ..row }));
            self.numbers.resize(self.numbers.len() + joints * 12, 0.0);
            self.numbers.extend(weights);
            jobs.push((entity, bound, joints * 12 + weights.len()));
        }
        let (poses, mut rest) = (Poses::new(world)?, &mut self.numbers[start..]);
        let jobs = jobs.into_iter().map(|(entity, bound, len)| Mutex::new((entity, bound, rest.split_off_mut(..len))));
        let jobs = Vec::from_iter(jobs);
        world.share(jobs.len().div_ceil(SHARE), &|share| {
            for job in jobs.iter().skip(share * SHARE).take(SHARE) {
                let (entity, Some(bound), Some(numbers)) = &mut *job.lock().unwrap_or_else(PoisonError::into_inner)
                else {
                    continue;
                };
                let matrices = bound.matrices(*entity, |it| poses.of(it));
                numbers.as_chunks_mut().0.iter_mut().zip(matrices).for_each(|(to, it)| *to = it.to_cols_array());
            }
        });
        drop(jobs);
        told.faults.iter_mut().for_each(|faults| faults.report(world));
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        frame.rows(POSES, &self.rows);
        frame.rows(POSE_NUMBERS, &self.numbers);
        self.rows.clear();
        self.numbers.clear();
    }
}

impl<T: Component> Changes<T> {
    fn new(world: &mut World) -> Result<Self> {
        Ok(Self(QueryState::new(world)?, RemovedState::new(world)?))
    }

    fn gather(&mut self, world: &World) -> Vec<Entity> {
        self.1.read(world).chain(self.0.read(world).into_iter().map(|(entity, _)| entity)).collect()
    }
}

impl Told {
    fn new(world: &mut World) -> Result<Self> {
        let (skins, morphs) = (Changes::new(world)?, Changes::new(world)?);
        let (joints, skinned, followers, smoothed, revision, faults) = Default::default();
        Ok(Self { skins, morphs, joints, skinned, followers, smoothed, revision, faults })
    }

    /// The meshes whose pose is due, in order. `refreshed` are those whose slots or mesh may have changed.
    fn gather(&mut self, world: &mut World, refreshed: &[Entity]) -> Result<Vec<Entity>> {
        let (mut due, mut loose) = (self.morphs.gather(world), self.skins.gather(world));
        if self.joints.is_none() && !loose.is_empty() {
            self.joints = Some((Renames::new(world)?, QueryState::new(world)?));
        }
        due.extend(refreshed.iter().filter(|&&it| world.has::<MorphWeights>(it)));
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
            moved.read(world).into_iter().for_each(|(entity, _)| follow(&mut due, entity));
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
        Ok(due)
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
