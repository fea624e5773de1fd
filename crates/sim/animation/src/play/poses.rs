//! Works out the poses that are due, on many threads, and writes them to their joints.
//!
//! Invariant: a pose depends on nothing but its own samples, and poses are written in order, so the number of threads
//! changes nothing. A value that is the same already is not written.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use oriel_assets::Property;
use oriel_core::{
    Result,
    math::{Quat, Vec4},
};
use oriel_ecs::{Entity, QueryState, World};
use oriel_scene::Transform;

use super::{
    bindings::Binding,
    program::Sums,
    root::Root,
    tracks::{Advance, Sample},
};
use crate::MorphWeights;

/// How many poses one thread takes at a time.
const SHARE: usize = 128;

struct Job {
    binding: Arc<Binding>,
    samples: Range<usize>,
    layers: Range<usize>,
    root: Option<Root>,
}

pub struct Poses {
    jobs: Vec<Job>,
    samples: Vec<Sample>,
    layers: Vec<f32>,
    /// For each share of the jobs, their values one after another, and room to work them out.
    values: Vec<Mutex<(Vec<Vec4>, Sums)>>,
    /// A mesh, one of its morph targets and that one's weight.
    morphs: Vec<(Entity, usize, f32)>,
    transforms: QueryState<&'static mut Transform>,
}

impl Poses {
    pub fn new(world: &mut World) -> Result<Self> {
        let (jobs, samples, layers, values, morphs) = Default::default();
        Ok(Self { jobs, samples, layers, values, morphs, transforms: QueryState::new(world)? })
    }

    pub fn add(&mut self, binding: Arc<Binding>, advance: &Advance, root: Option<Root>) {
        let (samples, layers) = (self.samples.len(), self.layers.len());
        self.samples.extend(&advance.samples);
        self.layers.extend(&advance.layers);
        self.jobs.push(Job { binding, samples: samples..self.samples.len(), layers: layers..self.layers.len(), root });
    }

    pub fn write(&mut self, world: &mut World) -> Result<()> {
        let shares = self.jobs.len().div_ceil(SHARE);
        self.values.resize_with(shares.max(self.values.len()), Mutex::default);
        let Self { jobs, samples, layers, values, .. } = &*self;
        world.share(shares, &|share| {
            let (values, sums) = &mut *values[share].lock().unwrap_or_else(PoisonError::into_inner);
            values.clear();
            for job in jobs.iter().skip(share * SHARE).take(SHARE) {
                let (program, first) = (&job.binding.program, values.len());
                values.resize(first + program.targets.len(), Vec4::ZERO);
                let (samples, layers) = (&samples[job.samples.clone()], &layers[job.layers.clone()]);
                program.blend(samples, layers, job.root.as_ref(), sums, &mut values[first..]);
            }
        });

        let mut transforms = self.transforms.query(world);
        for (jobs, values) in self.jobs.chunks(SHARE).zip(&mut self.values) {
            let mut values = values.get_mut().unwrap_or_else(PoisonError::into_inner).0.iter();
            for Job { binding, .. } in jobs {
                for (target, &value) in binding.program.targets.iter().zip(&mut values) {
                    let joint = binding.joints[target.joint as usize];
                    let is_finite = (value.x + value.y + value.z + value.w).is_finite();
                    let (true, Some(mut transform)) = (is_finite, transforms.find_mut(joint)) else { continue };
                    let (vector, turn) = (value.truncate(), Quat::from_vec4(value));
                    match target.property {
                        Property::Position if transform.position != vector => transform.position = vector,
                        Property::Rotation if transform.rotation != turn => transform.rotation = turn,
                        Property::Scale if transform.scale != vector => transform.scale = vector,
                        Property::Weight(target) => self.morphs.push((joint, target as usize, value.x)),
                        _ => {}
                    }
                }
            }
        }
        for (joint, target, weight) in self.morphs.drain(..) {
            match world.try_get::<MorphWeights>(joint) {
                Some(own) if own.weights.get(target) == Some(&weight) => continue,
                Some(_) => {}
                None => world.insert(joint, MorphWeights::default())?,
            }
            let weights = &mut world.get_mut::<MorphWeights>(joint)?.weights;
            weights.resize(weights.len().max(target + 1), 0.0);
            weights[target] = weight;
        }
        self.jobs.clear();
        self.samples.clear();
        self.layers.clear();
        Ok(())
    }
}
