//! Some clips, made ready to be blended. Every entity that plays the same ones shares it.
//!
//! Invariant: a pose has a value for each property that any of the clips moves, and for no other. Where a clip says
//! nothing of one, the layers beneath show, and under them the rest pose.

use oriel_assets::{Channel, Property, graph::Layer};
use oriel_core::{Guid, SortedMap, math::Vec4};

use super::{
    keys::{Moment, arc, unit_or},
    root::Root,
    tracks::Sample,
};
use crate::{joints::Paths, library::Clip};

/// A morph weight past this is left out.
const MOST_WEIGHTS: u32 = 1024;

/// One property of one joint.
pub struct Target {
    pub joint: u32,
    pub property: Property,
    pub rest: Vec4,
}

pub struct Program {
    /// Its graph's GUID, or else those of its clips.
    pub key: Vec<Guid>,
    pub name: String,
    pub paths: Paths,
    /// In the order of their joints.
    pub targets: Vec<Target>,
    /// Each with the target of each of its channels.
    pub clips: Vec<(Clip, Vec<Option<u32>>)>,
    /// For each channel of each, whether its keys are at other times than those of the channel before.
    retimed: Vec<Vec<bool>>,
    /// For each layer, whether it may move each target. One that may move all has no list.
    masks: Vec<Vec<bool>>,
    /// A name in a mask that is no joint.
    pub stranger: Option<String>,
    /// Of its keys, so that an edit of a clip reaches a pose that is still.
    pub digest: u32,
}

/// For each target, the sum of a layer's weighted values and of their weights.
pub type Sums = Vec<(Vec4, f32)>;

pub fn mix(digest: u32, word: u32) -> u32 {
    (digest.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b1)
}

impl Program {
    pub fn new(key: Vec<Guid>, name: String, clips: Vec<Clip>, layers: &[Layer]) -> Self {
        let (mut paths, mut found, mut digest) = (Paths::default(), SortedMap::new(), 0);
        let mut moved = Vec::new();
        for Clip { keys, skeleton, .. } in &clips {
            let joints = paths.add(skeleton, keys.channels.iter().map(|channel| channel.joint));
            let ids = keys.channels.iter().zip(joints).map(|(channel, joint)| {
                let (own, property) = (&skeleton.joints[channel.joint as usize], channel.property);
                let (rank, rest) = match property {
                    Property::Position => (0, own.position.extend(0.0)),
                    Property::Rotation => (1, own.rotation.into()),
                    Property::Scale => (2, own.scale.extend(0.0)),
                    Property::Weight(target) if target < MOST_WEIGHTS => (3 + target, Vec4::ZERO),
                    _ => return None,
                };
                digest = channel.times.iter().chain(&channel.values).map(|it| it.to_bits()).fold(digest, mix);
                found.entry((joint, rank)).or_insert(Target { joint, property, rest });
                Some((joint, rank))
            });
            moved.push(Vec::from_iter(ids));
        }
        let (ids, targets): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let places =
            |moved: Vec<Option<_>>| moved.iter().map(|id| Some(ids.binary_search(id.as_ref()?).ok()? as u32)).collect();

        let mask = |Layer { mask, .. }: &Layer| {
            let rule = |joint| mask.iter().rfind(|it| paths.ends_with(joint, it.trim_start_matches('!')));
            let is_open = mask.iter().all(|it| it.starts_with('!'));
            let moves = |it: &Target| paths.lineage(it.joint).find_map(rule).map_or(is_open, |it| !it.starts_with('!'));
            if mask.is_empty() { Vec::new() } else { Vec::from_iter(targets.iter().map(moves)) }
        };
        let masks = Vec::from_iter(layers.iter().map(mask));
        let digest = masks.iter().flatten().map(|&it| it.into()).fold(digest, mix);
        let stranger = stranger(&clips, layers);
        let retimed = |Clip { keys, .. }: &Clip| {
            let is_retimed = |at: usize| at == 0 || keys.channels[at].times != keys.channels[at - 1].times;
            Vec::from_iter((0..keys.channels.len()).map(is_retimed))
        };
        let retimed = clips.iter().map(retimed).collect();
        let clips = clips.into_iter().zip(moved.into_iter().map(places)).collect();
        Self { key, name, paths, targets, clips, retimed, masks, stranger, digest }
    }

    /// Works out a pose. `layers` says how much each counts.
    pub fn blend(&self, samples: &[Sample], layers: &[f32], root: Option<&Root>, sums: &mut Sums, pose: &mut [Vec4]) {
        pose.iter_mut().zip(&self.targets).for_each(|(value, target)| *value = target.rest);
        // One clip alone needs no sums.
        if let ([only], [1.0], None) = (samples, layers, root)
            && only.weight == 1.0
            && self.masks.iter().all(Vec::is_empty)
        {
            return self.each_value(only, |target, channel, value| {
                // A key itself may be only roughly of length 1.
                let own = &mut pose[target as usize];
                *own = if matches!(channel.property, Property::Rotation) { unit_or(value, *own) } else { value };
            });
        }
        for samples in samples.chunk_by(|a, b| a.layer == b.layer) {
            let layer = samples[0].layer as usize;
            if layers[layer] == 0.0 {
                continue;
            }
            sums.clear();
            sums.resize(self.targets.len(), (Vec4::ZERO, 0.0));
            for sample @ &Sample { weight, .. } in samples.iter().filter(|it| it.weight > 0.0) {
                self.each_value(sample, |target, channel, value| {
                    let sum = &mut sums[target as usize];
                    let value = root.map_or(value, |root| root.hold(target, value, channel));
                    // A quaternion and its negative are one rotation.
                    let is_opposed = channel.property == Property::Rotation && value.dot(sum.0) < 0.0;
                    *sum = (sum.0 + value * if is_opposed { -weight } else { weight }, sum.1 + weight);
                });
            }
            for (at, (value, &(sum, weight))) in pose.iter_mut().zip(&*sums).enumerate() {
                if weight == 0.0 || self.masks.get(layer).is_some_and(|mask| mask.get(at) == Some(&false)) {
                    continue;
                }
                let share = weight * layers[layer];
                *value = match (self.targets[at].property, share > 1.0 - 1e-6) {
                    (Property::Rotation, true) => unit_or(sum, *value),
                    (Property::Rotation, false) => arc(*value, unit_or(sum, *value), share),
                    (_, true) => sum / weight,
                    (_, false) => value.lerp(sum / weight, share),
                };
            }
        }
    }

    /// Calls `each` with every target that a sample's clip moves, its channel and its value.
    #[inline(always)]
    fn each_value(&self, sample: &Sample, mut each: impl FnMut(u32, &Channel, Vec4)) {
        let ((clip, targets), retimed) = (&self.clips[sample.clip as usize], &self.retimed[sample.clip as usize]);
        let mut moment = Moment::default();
        for (at, channel) in clip.keys.channels.iter().enumerate() {
            if retimed[at] {
                moment = Moment::new(&channel.times, sample.time);
            }
            if let Some(target) = targets[at] {
                each(target, channel, moment.of(channel));
            }
        }
    }
}

fn stranger(clips: &[Clip], layers: &[Layer]) -> Option<String> {
    let mut names = layers.iter().flat_map(|layer| &layer.mask).map(|name| name.trim_start_matches('!')).peekable();
    names.peek()?;
    let mut all = Paths::default();
    clips.iter().for_each(|clip| drop(all.add(&clip.skeleton, 0..clip.skeleton.joints.len() as u32)));
    names.find(|name| !(0..all.nodes.len() as u32).any(|joint| all.ends_with(joint, name))).map(String::from)
}
