//! The poses of instances, and the shapes of their meshes, as rows of the table of values.
//!
//! Row 0 says where the directory is, which gives each slot's pose. A pose is a head and two frames' worth of joints
//! and weights, which take turns, so that the last frame's is there for motion.
//!
//! Invariant: the box of a run holds every pose of its group's instances. So whatever culls, sorts or caches by runs
//! and stamps follows poses without knowing of them.

use std::{ops::Range, rc::Rc};

use oriel_assets::Corners;
use oriel_core::{
    Error, Result, SortedMap,
    lean::may_meet,
    math::{Affine3A, Vec3},
};
use oriel_frame::{
    Frame,
    channels::{INSTANCES, InstanceRow},
    poses::{POSE_NUMBERS, POSES, PoseRow},
};

use super::{instances::Instances, invalid_frame, levels, plan::Plan, values::Values};
use crate::assets::{Assets, shape::Shape};

/// Whether this build may deform a mesh. `pose.wgsl` is kept by the same names.
pub const DEFORMS: bool = may_meet(&["SkinnedMesh", "MorphWeights", "skin"]);

#[derive(Default)]
pub struct Poses {
    poses: SortedMap<u32, Pose>,
    /// The slots whose rows must be written, and those that were in the last frame.
    stale: Vec<u32>,
    moving: Vec<u32>,
    /// Rows to give back.
    freed: Vec<Range<u32>>,
    directory: Range<u32>,
    /// By model: the shape of its mesh, and the first of that's rows.
    models: SortedMap<usize, (Rc<Shape>, u32)>,
    shapes: Vec<(Rc<Shape>, Range<u32>)>,
    /// The shapes of the levels of each mesh that has several, and the one that they make.
    joined: Vec<Joined>,
    /// Each run that can be posed, and how far its pass may move a vertex. Those of a group are neighbours.
    runs: Vec<(u32, Vec3)>,
    made_from: [u64; 3],
    /// The stamp of the instances when the runs were last fitted.
    fitted: u64,
}

type Joined = (Vec<Rc<Shape>>, Rc<Shape>);

#[derive(Default)]
struct Pose {
    joints: Vec<Affine3A>,
    weights: Vec<f32>,
    rows: Range<u32>,
    /// None while its rows are not in use.
    bounds: Option<Corners>,
}

impl Poses {
    pub fn apply(&mut self, frame: &Frame, instances: &Instances) -> Result<()> {
        if frame.header.baseline {
            Vec::from_iter(self.poses.keys().copied()).into_iter().for_each(|slot| self.remove(slot));
        }
        if !self.poses.is_empty() {
            for &InstanceRow { slot, model } in frame.rows(INSTANCES)?.iter() {
                match model {
                    InstanceRow::EMPTY => self.remove(slot),
                    _ => self.stale.extend(self.poses.contains_key(&slot).then_some(slot)),
                }
            }
        }
        let numbers = frame.rows(POSE_NUMBERS)?;
        for &PoseRow { slot, first, joints, weights } in frame.rows(POSES)?.iter() {
            let split =
                numbers.get(first as usize..).and_then(|it| it.split_at_checked((joints as usize).checked_mul(12)?));
            let split = split.and_then(|(joints, rest)| Some((joints, rest.get(..weights as usize)?)));
            let (joints, weights) = split.ok_or_else(|| invalid_frame(format!("the pose of {slot} lacks numbers")))?;
            if (joints.is_empty() && weights.is_empty()) || instances.model_of(slot).is_none() {
                self.remove(slot);
                continue;
            }
            let pose = self.poses.entry(slot).or_default();
            pose.joints.clear();
            pose.joints.extend(joints.as_chunks().0.iter().map(Affine3A::from_cols_array));
            weights.clone_into(&mut pose.weights);
            self.stale.push(slot);
        }
        Ok(())
    }

    fn remove(&mut self, slot: u32) {
        if let Some(pose) = self.poses.remove(&slot) {
            self.freed.push(pose.rows);
            self.stale.push(slot);
        }
    }

    /// Call it once the plan is made, and before that and the values are flushed.
    pub fn flush(
        &mut self,
        assets: &Assets,
        instances: &mut Instances,
        plan: &mut Plan,
        values: &mut Values,
    ) -> Result<()> {
        let mut failure = None::<Error>;
        self.freed.drain(..).for_each(|rows| _ = values.fit(rows, 0));
        if std::mem::replace(&mut self.made_from, plan.made_from) != plan.made_from {
            failure = self.follow(assets, instances, plan, values).err();
        }
        self.stale.sort_unstable();
        self.stale.dedup();
        for slot in self.moving.drain(..).filter(|slot| self.stale.binary_search(slot).is_err()) {
            if let Some(Pose { rows, bounds: Some(_), .. }) = self.poses.get(&slot) {
                let [shape, now, _, joints] = values.rows.rows()[rows.start as usize];
                values.rows.set(rows.start, [shape, now, now, joints]);
            }
        }
        std::mem::swap(&mut self.stale, &mut self.moving);
        for at in 0..self.moving.len() {
            let (slot, model) = (self.moving[at], instances.model_of(self.moving[at]));
            let head = self.write(slot, model, values).unwrap_or_else(|error| {
                failure = Some(error);
                0
            });
            failure = self.list(slot, head, values).err().or(failure);
            let groups = model.map_or(0..0, |model| model * 2..model * 2 + 2);
            instances.groups[groups].iter_mut().for_each(|group| group.stamp = instances.stamp);
        }
        self.fit_runs(instances, plan);
        failure.map_or(Ok(()), Err)
    }

    /// Whether any pose changed in the last flush.
    pub fn is_moving(&self) -> bool {
        !self.moving.is_empty()
    }

    /// Finds the shapes and runs of a new plan.
    fn follow(&mut self, assets: &Assets, instances: &Instances, plan: &Plan, values: &mut Values) -> Result<()> {
        let mut spare = std::mem::take(&mut self.joined);
        let drawn = instances.drawn_groups().filter_map(|(group, model, _)| {
            let parts = assets.mesh(model.mesh)?;
            let mut shape = parts.first()?.shape.clone()?;
            let coarser = || levels::coarser(assets, model.mesh).flat_map(|level| level.0.first()?.shape.clone());
            if levels::MAY_MEET && coarser().next().is_some() {
                shape = join(Vec::from_iter([shape].into_iter().chain(coarser())), &mut spare, &mut self.joined);
            }
            Some((group, ((parts, model.mesh), shape)))
        });
        let drawn = SortedMap::from_iter(drawn);
        let unused = self.shapes.extract_if(.., |(own, _)| drawn.values().all(|it| !Rc::ptr_eq(&it.1, own)));
        unused.for_each(|(_, rows)| _ = values.fit(rows, 0));
        let margins = (0..).zip(plan.runs.rows()).filter_map(|(number, run)| {
            let indices = &plan.batches[run.batch as usize].indices;
            let (parts, mesh) = drawn.get(&(run.group as usize))?.0;
            let mut parts = parts.iter().chain(levels::coarser(assets, mesh).flat_map(|level| level.0));
            let part = parts.find(|part| part.indices == *indices && part.shape.is_some())?;
            Some((number, (run.extents - part.extents).max(Vec3::ZERO)))
        });
        (self.runs, self.fitted) = (margins.collect(), 0);
        self.runs.sort_unstable_by_key(|run| plan.runs.rows()[run.0 as usize].group);

        let (old, mut outcome) = (std::mem::take(&mut self.models), Ok(()));
        for (group, (_, shape)) in drawn {
            let known = self.shapes.iter().find(|it| Rc::ptr_eq(&it.0, &shape)).map(|it| Ok(it.1.start));
            let first = known.unwrap_or_else(|| {
                let rows = values.fit(0..0, shape.rows.len())?;
                rows.clone().zip(&shape.rows).for_each(|(at, &row)| values.rows.set(at, row));
                self.shapes.push((shape.clone(), rows.clone()));
                Ok(rows.start)
            });
            match first {
                Ok(first) => _ = self.models.insert(group / 2, (shape.clone(), first)),
                Err(error) => outcome = Err(error),
            }
        }
        let shape = |models: &SortedMap<_, (Rc<Shape>, u32)>, slot| {
            models.get(&instances.model_of(slot)?).map(|it| (Rc::as_ptr(&it.0), it.1))
        };
        self.stale.extend(self.poses.keys().filter(|&&slot| shape(&old, slot) != shape(&self.models, slot)));
        outcome
    }

    /// Writes a slot's pose, and gives its first row, or 0 if it is drawn unposed.
    fn write(&mut self, slot: u32, model: Option<usize>, values: &mut Values) -> Result<u32> {
        let Some(pose) = self.poses.get_mut(&slot) else { return Ok(0) };
        let (old, was_drawn) = (std::mem::take(&mut pose.rows), pose.bounds.take().is_some());
        let Some((shape, shape_row)) = model.and_then(|model| self.models.get(&model)) else {
            return values.fit(old, 0).map(|_| 0);
        };
        let joints = pose.joints.get(..shape.reach.joints.len()).unwrap_or_default();
        let len = joints.len() * 3 + shape.reach.targets.len().div_ceil(4);
        pose.rows = values.fit(old.clone(), 1 + 2 * len)?;
        let (head, first) = (pose.rows.start, pose.rows.start + 1);
        let shown = values
            .rows
            .rows()
            .get(head as usize)
            .filter(|it| was_drawn && old == pose.rows && it[0] == *shape_row as f32);
        let last = shown.map(|head| head[1] as u32);
        let now = if last == Some(first) { first + len as u32 } else { first };
        values.rows.set(head, [*shape_row, now, last.unwrap_or(now), joints.len() as u32].map(|it| it as f32));

        let matrices =
            joints.iter().flat_map(|it| [0, 1, 2].map(|row| it.matrix3.row(row).extend(it.translation[row]).into()));
        let weight = |at: usize| pose.weights.get(at).copied().unwrap_or(0.0);
        let weights = (0..).step_by(4).map(|at| [at, at + 1, at + 2, at + 3].map(weight));
        (now..).zip(matrices.chain(weights).take(len)).for_each(|(at, row)| values.rows.set(at, row));
        pose.bounds = Some(shape.reach.around(&pose.weights, joints));
        Ok(head)
    }

    /// Writes a slot's place in the directory.
    fn list(&mut self, slot: u32, head: u32, values: &mut Values) -> Result<()> {
        let (row, old) = (slot as usize / 4, self.directory.clone());
        if row >= old.len() {
            if head == 0 {
                return Ok(());
            }
            self.directory = values.fit(0..0, (row + 1).next_power_of_two())?;
            for (at, from) in self.directory.clone().zip(old.clone().map(Some).chain(std::iter::repeat(None))) {
                values.rows.set(at, from.map_or([0.0; 4], |from| values.rows.rows()[from as usize]));
            }
            values.rows.set(0, [self.directory.start as f32, self.directory.len() as f32, 0.0, 0.0]);
            values.fit(old, 0)?;
        }
        let at = self.directory.start + row as u32;
        let mut heads = values.rows.rows()[at as usize];
        heads[slot as usize % 4] = head as f32;
        values.rows.update(at, heads);
        Ok(())
    }

    fn fit_runs(&mut self, instances: &Instances, plan: &mut Plan) {
        let (since, mut last) = (std::mem::replace(&mut self.fitted, instances.stamp), None);
        for &(number, margin) in &self.runs {
            let mut run = plan.runs.rows()[number as usize];
            let (group, model) = (&instances.groups[run.group as usize], self.models.get(&(run.group as usize / 2)));
            let Some((shape, _)) = model.filter(|_| since == 0 || group.stamp > since) else { continue };
            last.take_if(|(known, _)| *known != run.group);
            let (_, Corners { min, max }) = *last.get_or_insert_with(|| {
                let rest = shape.reach.around(&[], &[]);
                let all = group.slots.iter().map(|slot| self.poses.get(slot).and_then(|it| it.bounds).unwrap_or(rest));
                (run.group, all.reduce(Corners::union).unwrap_or(rest))
            });
            if levels::MAY_MEET && run.ladder != 0 {
                plan.ladders.bound(run.ladder, Corners { min, max });
            }
            (run.centre, run.extents) = (min.midpoint(max), (max - min) / 2.0 + shape.envelope + margin);
            plan.runs.update(number, run);
        }
    }
}

/// The one shape of these levels, which is in `used` afterwards. It is made only if `spare` lacks it too.
fn join(levels: Vec<Rc<Shape>>, spare: &mut Vec<Joined>, used: &mut Vec<Joined>) -> Rc<Shape> {
    let is_it = |known: &Joined| known.0.iter().map(Rc::as_ptr).eq(levels.iter().map(Rc::as_ptr));
    used.extend(spare.extract_if(.., |known| is_it(known)));
    if let Some(known) = used.iter().find(|known| is_it(known)) {
        return known.1.clone();
    }
    let shape = Rc::new(Shape::joined(&levels));
    used.push((levels, shape.clone()));
    shape
}
