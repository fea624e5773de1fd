//! Tells the instances that move from those that are still, and says where either kind has changed.
//!
//! Invariant: an instance is restless from when it comes or moves until it has rested for a while. Only its leaving or
//! joining the still ones touches their cached maps, so something that keeps moving never does.

use oriel_core::{Result, math::Vec3};
use oriel_frame::{Frame, channels};
use oriel_gpu::Gpu;

use super::maps::Map;
use crate::{
    scene::{
        instances::Instances,
        plan::{Plan, Run},
    },
    table::Table,
};

/// What has not moved for one or two spells of this many frames is still again.
const REST: u64 = 120;
/// More changes than this in a frame are taken to be everywhere.
const MOST_PLACES: usize = 256;

/// The kinds of caster, in the order of their layers.
pub const STILL: usize = 0;
pub const MOVING: usize = 1;

pub struct Casters {
    /// A bit for each slot.
    pub restless: Table<u32>,
    /// How many of those are set.
    count: u32,
    /// A bit for each slot that moved in this spell.
    stirred: Vec<u32>,
    /// For each model, how many more spells it may have a restless instance.
    spells: Vec<u8>,
    /// Whether one of those has come from 0 or gone to it since batches were last listed.
    has_new_movers: bool,
    /// Whether each batch may have a caster that moves, and a count of the changes to that.
    pub moving_batches: (Vec<bool>, u64),
    /// For each kind, the spheres in which it has changed since maps were last drawn.
    changes: [Vec<(Vec3, f32)>; 2],
    /// How far each model's casters reach from its origin.
    radii: Vec<f32>,
    /// The runs whose shape may change while they stay in place, and whether it does so in every frame.
    lively: Vec<(usize, bool)>,
    /// What the plan that those two follow was made from.
    planned: [u64; 3],
    /// The instances' stamp when maps were last drawn.
    stamp: u64,
}

impl Casters {
    pub fn new(gpu: &Gpu) -> Self {
        let (count, stirred, changes, radii, lively, planned, stamp) = Default::default();
        let (restless, (spells, has_new_movers, moving_batches)) = (Table::new(gpu, "restless"), Default::default());
        Self {
            restless,
            count,
            stirred,
            spells,
            has_new_movers,
            moving_batches,
            changes,
            radii,
            lively,
            planned,
            stamp,
        }
    }

    pub fn any_moving(&self) -> bool {
        self.count > 0 || !self.lively.is_empty()
    }

    /// Notes what a frame changes. Call it before `instances` takes that frame, and again after.
    pub fn note(&mut self, frame: &Frame, instances: &Instances, is_after: bool) -> Result<()> {
        for row in frame.rows(channels::TRANSFORMS)?.iter() {
            // In a crowd that keeps moving, all but the first few tell nothing new.
            let is_stirred =
                self.stirred.get(row.slot as usize / 32).is_some_and(|bits| bits >> (row.slot % 32) & 1 == 1);
            if !is_stirred || self.changes[MOVING].len() <= MOST_PLACES {
                self.note_slot(row.slot, instances, is_after);
            }
        }
        let (swapped, valued) =
            (frame.rows(channels::INSTANCES)?, frame.value(channels::INSTANCE_VALUES)?.unwrap_or_default());
        for slot in swapped.iter().map(|row| row.slot).chain(valued.iter().map(|row| row.0)) {
            self.note_slot(slot, instances, is_after);
        }
        Ok(())
    }

    fn note_slot(&mut self, slot: u32, instances: &Instances, is_after: bool) {
        let (word, bit) = (slot as usize / 32, 1 << (slot % 32));
        let known = self.restless.rows().get(word).copied().unwrap_or(0);
        if is_after && let Some(model) = instances.model_of(slot) {
            if word >= self.stirred.len() || model >= self.spells.len() {
                self.stirred.resize(self.stirred.len().max(word + 1), 0);
                self.spells.resize(self.spells.len().max(model + 1), 0);
            }
            self.has_new_movers |= std::mem::replace(&mut self.spells[model], 2) == 0;
            self.stirred[word] |= bit;
            if known & bit == 0 {
                self.restless.set(word as u32, known | bit);
                self.count += 1;
            }
        }
        let was_still = !is_after && known & bit == 0;
        if was_still {
            self.touch(STILL, slot, instances);
        }
        // What is lively is among the movers even while it stays in place.
        if !was_still || !self.lively.is_empty() {
            self.touch(MOVING, slot, instances);
        }
    }

    /// Settles what has rested, and notes what changes by itself. Call it once in a frame, when the plan is made.
    pub fn update(&mut self, plan: &Plan, instances: &Instances) {
        if std::mem::replace(&mut self.planned, plan.made_from) != plan.made_from {
            self.survey(plan);
        }
        for at in 0..self.lively.len() {
            let (run, always) = self.lively[at];
            // A pose changes its bounds.
            self.widen(&plan.runs.rows()[run]);
            let group = &instances.groups[plan.runs.rows()[run].group as usize];
            let has_changed = always || group.stamp > self.stamp;
            for &slot in group.slots.iter().take(MOST_PLACES + 1).filter(|_| has_changed) {
                self.touch(MOVING, slot, instances);
            }
        }
        if self.count > 0 && instances.stamp / REST != self.stamp / REST {
            for (word, stirred) in (0..).zip(std::mem::replace(&mut self.stirred, vec![0; self.restless.rows().len()]))
            {
                let rested = self.restless.rows()[word as usize] & !stirred;
                for slot in (0..32).filter(|bit| rested >> bit & 1 == 1).map(|bit| word * 32 + bit) {
                    [STILL, MOVING].into_iter().for_each(|kind| self.touch(kind, slot, instances));
                }
                self.restless.update(word, stirred);
                self.count -= rested.count_ones();
            }
            self.has_new_movers |= self.spells.contains(&1);
            self.spells.iter_mut().for_each(|spells| *spells = spells.saturating_sub(1));
        }
        if std::mem::take(&mut self.has_new_movers) {
            self.list_batches(plan);
        }
        self.stamp = instances.stamp;
    }

    /// Whether casters of a kind have changed within a map.
    pub fn changed_in(&self, kind: usize, map: &Map) -> bool {
        let places = &self.changes[kind];
        places.len() > MOST_PLACES || places.iter().any(|&(centre, radius)| map.reaches(centre, radius))
    }

    pub fn forget_changes(&mut self) {
        self.changes.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    fn touch(&mut self, kind: usize, slot: u32, instances: &Instances) {
        if self.changes[kind].len() <= MOST_PLACES
            && let Some(&radius) = instances.model_of(slot).and_then(|model| self.radii.get(model))
            && radius > 0.0
        {
            let [x, y, z, place] = instances.transforms.rows()[slot as usize];
            // No shear stretches more than this.
            let stretch = (x.length_squared() + y.length_squared() + z.length_squared()).sqrt();
            self.changes[kind].push((place, radius * stretch));
        }
    }

    fn list_batches(&mut self, plan: &Plan) {
        let mut moving = Vec::from_iter(plan.batches.iter().map(|batch| batch.style.is_lively()));
        for run in plan.runs.rows() {
            moving[run.batch as usize] |= self.spells.get(run.group as usize / 2).is_some_and(|&spells| spells > 0);
        }
        let (known, revision) = &mut self.moving_batches;
        *revision += u64::from(*known != moving);
        *known = moving;
    }

    /// After a new plan, any caster may look different.
    fn survey(&mut self, plan: &Plan) {
        (self.radii, self.lively, self.has_new_movers) = (Vec::new(), Vec::new(), true);
        self.changes.iter_mut().for_each(|places| places.resize(MOST_PLACES + 1, Default::default()));
        for (number, run) in plan.runs.rows().iter().enumerate() {
            let style = &plan.batches[run.batch as usize].style;
            if style.casts() {
                self.widen(run);
                self.lively.extend(style.is_lively().then_some((number, style.shader.is_some())));
            }
        }
    }

    fn widen(&mut self, run: &Run) {
        let radius = if run.is_unbounded() { 1e18 } else { run.centre.length() + run.extents.length() };
        let model = run.group as usize / 2;
        self.radii.resize(self.radii.len().max(model + 1), 0.0);
        self.radii[model] = self.radii[model].max(radius);
    }
}
