//! Instances: a transform in each stable slot, and lists of the slots that draw alike.
//!
//! Invariant: an instance is a member of one group, that of its model and handedness. A group's members fill the
//! start of its range in one shared table, and zeros fill the rest. A range is a power of two long and seldom moves,
//! so most comings and goings change two rows and leave the plan alone.

use std::ops::Range;

use oriel_core::{Error, Guid, Result, SortedMap, at_most, math::Vec3};
use oriel_frame::{
    Frame,
    channels::{self, InstanceRow, Model, TransformRow},
};
use oriel_gpu::{Dispatch, Gpu};

use super::invalid_frame;
use crate::{assets::geometry::Space, table::Table};

const MAX_INSTANCES: u32 = Table::<[Vec3; 4]>::LIMIT;
const MAX_MODELS: u32 = 1 << 20;
const MAX_MEMBERS: u32 = 1 << 24;

/// The instances of one model that all are, or all are not, mirrored.
#[derive(Default)]
pub struct Group {
    pub slots: Vec<u32>,
    pub range: Range<u32>,
    /// The last [`Instances::stamp`] at which one of them came, went or moved.
    pub stamp: u64,
    /// Whether it waits for another range.
    unfit: bool,
}

/// Where a slot is listed. A group's number is twice its model's id, plus one if it is mirrored.
#[derive(Clone, Copy)]
struct Membership {
    group: u32,
    index: u32,
}

const NOWHERE: Membership = Membership { group: u32::MAX, index: 0 };

pub struct Instances {
    pub transforms: Table<[Vec3; 4]>,
    /// Each member's slot plus one.
    pub members: Table<u32>,
    pub groups: Vec<Group>,
    pub count: u32,
    /// Counts the changes to models and ranges.
    pub revision: u64,
    /// Counts the frames applied.
    pub stamp: u64,
    /// For the models that have them, the materials of named slots.
    pub slots: SortedMap<usize, Vec<(String, Guid)>>,
    models: Vec<Option<Model>>,
    memberships: Vec<Membership>,
    space: Space,
    unfit: Vec<u32>,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Self {
        let (transforms, members) = (Table::new(gpu, "transforms"), Table::new(gpu, "members"));
        let (groups, count, revision, stamp, slots, models, memberships, unfit) = Default::default();
        let space = Space::new("places in the lists of instances", MAX_MEMBERS);
        Self { transforms, members, groups, count, revision, stamp, slots, models, memberships, space, unfit }
    }

    pub fn clear(&mut self) {
        self.transforms.truncate(0);
        self.members.truncate(0);
        self.groups.iter().for_each(|group| self.space.free(group.range.clone()));
        (self.groups, self.count, self.slots, self.models, self.memberships, self.unfit) = Default::default();
        self.revision += 1;
    }

    /// Each group that has a range: its number, its model and whether it is mirrored.
    pub fn drawn_groups(&self) -> impl Iterator<Item = (usize, Model, bool)> {
        let ranged = self.groups.iter().enumerate().filter(|(_, group)| !group.range.is_empty());
        ranged.filter_map(|(number, _)| Some((number, self.models[number / 2]?, number % 2 == 1)))
    }

    /// The id of the model in a slot, if it holds an instance.
    pub fn model_of(&self, slot: u32) -> Option<usize> {
        let membership = self.memberships.get(slot as usize).filter(|found| found.group != NOWHERE.group)?;
        Some(membership.group as usize / 2)
    }

    pub fn apply(&mut self, frame: &Frame, errors: &mut Vec<Error>) -> Result<()> {
        self.stamp += 1;
        let models = frame.value(channels::MODELS)?.unwrap_or_default();
        let mut ids = 0;
        for &(id, model) in &models {
            ids = ids.max(u64::from(id) + 1);
            if id < MAX_MODELS {
                self.set_model(id as usize, model);
            }
        }
        let named = frame.value(channels::MODEL_SLOTS)?.unwrap_or_default();
        self.slots.extend(named.into_iter().map(|(id, slots)| (id as usize, slots)));
        let mut slots = 0;
        // Transforms come first, so that a new instance joins the group of its handedness at once.
        for row in frame.rows(channels::TRANSFORMS)?.iter() {
            if row.slot < MAX_INSTANCES {
                self.set_transform(row);
            } else {
                slots = slots.max(u64::from(row.slot) + 1);
            }
        }
        for row in frame.rows(channels::INSTANCES)?.iter().filter(|row| row.slot < MAX_INSTANCES) {
            self.set_instance(row)?;
        }
        errors.extend(
            [at_most("models", ids, MAX_MODELS), at_most("instances", slots, MAX_INSTANCES)]
                .into_iter()
                .filter_map(Result::err),
        );

        for &(id, _) in models.iter().filter(|(id, _)| matches!(self.models.get(*id as usize), Some(None))) {
            for number in [id * 2, id * 2 + 1] {
                if !self.groups[number as usize].slots.is_empty() {
                    return Err(invalid_frame(format!("model {id} was freed, but has instances")));
                }
                self.unfit.push(number);
            }
        }
        Ok(())
    }

    pub fn flush(&mut self, gpu: &Gpu, scatters: &mut Vec<Dispatch>, errors: &mut Vec<Error>) {
        if !self.unfit.is_empty() {
            self.refit(errors);
        }
        self.transforms.flush(gpu, scatters);
        self.members.flush(gpu, scatters);
    }

    fn set_model(&mut self, id: usize, model: Option<Model>) {
        if id >= self.models.len() {
            self.models.resize(id + 1, None);
            self.groups.resize_with(id * 2 + 2, Group::default);
        }
        self.models[id] = model;
        self.slots.remove(&id);
        self.unfit.extend(model.map(|_| id as u32 * 2));
        self.revision += 1;
    }

    /// It copies by columns, since WebAssembly that is compiled for size would call out to copy the whole.
    #[inline(always)]
    fn set_transform(&mut self, TransformRow { slot, columns }: &TransformRow) {
        let (slot, own) = (*slot, self.transforms.edit(*slot));
        (own[0], own[1], own[2], own[3]) = (columns[0], columns[1], columns[2], columns[3]);
        let group = self.memberships.get(slot as usize).map_or(NOWHERE.group, |membership| membership.group);
        if group == NOWHERE.group {
            return;
        }
        self.groups.as_mut_slice()[group as usize].stamp = self.stamp;
        if group % 2 != u32::from(mirrors(columns)) {
            self.leave(slot);
            self.join(slot, group ^ 1);
        }
    }

    fn set_instance(&mut self, &InstanceRow { slot, model }: &InstanceRow) -> Result<()> {
        self.leave(slot);
        // That covers an empty slot, too.
        if model >= MAX_MODELS {
            return Ok(());
        }
        let (Some(Some(_)), Some(columns)) =
            (self.models.get(model as usize), self.transforms.rows().get(slot as usize))
        else {
            return Err(invalid_frame(format!("instance {slot} has no transform, or its model {model} is unknown")));
        };
        self.join(slot, model * 2 + u32::from(mirrors(columns)));
        Ok(())
    }

    fn join(&mut self, slot: u32, group: u32) {
        let slots = &mut self.groups[group as usize].slots;
        let index = slots.len() as u32;
        slots.push(slot);
        self.memberships.resize(self.memberships.len().max(slot as usize + 1), NOWHERE);
        self.memberships[slot as usize] = Membership { group, index };
        self.count += 1;
        self.write(group, index);
    }

    fn leave(&mut self, slot: u32) {
        let Some(membership) = self.memberships.get_mut(slot as usize).filter(|found| found.group != NOWHERE.group)
        else {
            return;
        };
        let Membership { group, index } = std::mem::replace(membership, NOWHERE);
        let slots = &mut self.groups[group as usize].slots;
        slots.swap_remove(index as usize);
        let last = slots.len() as u32;
        if let Some(&moved) = slots.get(index as usize) {
            self.memberships[moved as usize].index = index;
            self.write(group, index);
        }
        self.count -= 1;
        self.write(group, last);
    }

    /// Copies one place of a group's list to the table, unless the group needs another range.
    fn write(&mut self, number: u32, index: u32) {
        let group = &mut self.groups[number as usize];
        group.stamp = self.stamp;
        let (len, room) = (group.slots.len(), group.range.len());
        if !group.unfit && (len > room || len * 4 + 4 < room) {
            group.unfit = true;
            self.unfit.push(number);
        }
        if !group.unfit && (index as usize) < room {
            self.members.set(group.range.start + index, group.member(index));
        }
    }

    fn refit(&mut self, errors: &mut Vec<Error>) {
        self.revision += 1;
        for number in self.unfit.drain(..) {
            // A model with no instance keeps one empty place, so that its pipelines are built before it is shown.
            let waits = number % 2 == 0 && self.groups[number as usize + 1].slots.is_empty();
            let least = usize::from(waits && self.models[number as usize / 2].is_some());
            let group = &mut self.groups[number as usize];
            let room = if group.slots.is_empty() { least } else { group.slots.len().next_power_of_two() };
            self.space.free(group.range.clone());
            group.range = self.space.take(room).map_err(|error| errors.push(error)).unwrap_or_default();
            group.slots.shrink_to(room);
            group.unfit = false;
            group.range.clone().for_each(|at| self.members.set(at, group.member(at - group.range.start)));
        }
        self.members.truncate(self.space.end());
    }
}

impl Group {
    fn member(&self, index: u32) -> u32 {
        self.slots.get(index as usize).map_or(0, |slot| slot + 1)
    }
}

#[inline(always)]
fn mirrors([x, y, z, _]: &[Vec3; 4]) -> bool {
    (x.y * y.z - y.y * x.z) * z.x + (x.z * y.x - y.z * x.x) * z.y + (x.x * y.y - y.x * x.y) * z.z < 0.0
}
