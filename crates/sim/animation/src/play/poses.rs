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
use oriel_ecs::{QueryState, World};
use oriel_scene::Transform;

use super::{
    bindings::Binding,
    root::Root,
    tracks::{Advance, Sample},
};
use crate::MorphWeights;

/// How many poses one thread takes at a time.
const SHARE: usize = 32;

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
    /// For each share of the jobs, their values one after another.
    values: Vec<Mutex<Vec<Vec4>>>,
    transforms: QueryState<&'static mut Transform>,
}

impl Poses {
    pub fn new(world: &mut World) -> Result<Self> {
        let (jobs, samples, layers, values) = Default::default();
        Ok(Self { jobs, samples, layers, values, transforms: QueryState::new(world)? })
    }

    pub fn add(&mut self, binding: Arc<Binding>, advance: &Advance, root: Option<Root>) {
        let (samples, layers) = (self.samples.len(), self.layers.len());
        self.samples.extend(&advance.samples);
        self.layers.extend(&advance.layers);
        self.jobs.push(Job { binding, samples: samples..self.samples.len(), layers: layers..self.layers.len(), root });
    }

    pub fn write(&mut self, world: &mut World) -> Result<()> {
        let shares = self.jobs.len().div_ceil(SHARE);
        self.values.resize_with(shares, Mutex::default);
        let Self { jobs, samples, layers, values, .. } = &*self;
        world.share(shares, &|share| {
            let (mut values, mut sums) = (values[share].lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
            values.clear();
            for job in jobs.iter().skip(share * SHARE).take(SHARE) {
                let (program, first) = (&job.binding.program, values.len());
                values.resize(first + program.targets.len(), Vec4::ZERO);
                let (samples, layers) = (&samples[job.samples.clone()], &layers[job.layers.clone()]);
                program.blend(samples, layers, job.root.as_ref(), &mut sums, &mut values[first..]);
            }
        });

        let values = self.values.iter_mut().flat_map(|it| &*it.get_mut().unwrap_or_else(PoisonError::into_inner));
        let targets = self.jobs.iter().flat_map(|Job { binding, .. }| {
            binding.program.targets.iter().map(|target| (binding.joints[target.joint as usize], target.property))
        });
        let (mut transforms, mut morphs) = (self.transforms.query(world), Vec::new());
        for ((joint, property), &value) in targets.zip(values).filter(|(_, value)| value.is_finite()) {
            let Some(mut transform) = transforms.find_mut(joint) else { continue };
            let mut posed = *transform;
            match property {
                Property::Position => posed.position = value.truncate(),
                Property::Rotation => posed.rotation = Quat::from_vec4(value),
                Property::Weight(target) => morphs.push((joint, target as usize, value.x)),
                _ => posed.scale = value.truncate(),
            }
            transform.set_if_different(posed);
        }
        for (joint, target, weight) in morphs {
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
