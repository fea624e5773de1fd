//! Animations. A channel of morph weights becomes one channel for each target.

use oriel_assets::{AnimationClip, Channel, Interpolation, Property};
use oriel_core::Result;

use super::{Document, FORMAT, fault, position};
use crate::{
    Node,
    import::{Import, model::Model, unsupported},
};

pub fn read(import: &mut Import, document: &Document, model: &mut Model) -> Result<()> {
    for animation in document.root.list("animations")? {
        let (mut clip, samplers) = (AnimationClip::default(), animation.list("samplers")?);
        for node in animation.list("channels")? {
            let sampler = &samplers[position(samplers, node.need("sampler")?)?];
            for channel in channels(import, document, model, node.need("target")?, sampler)? {
                channel.check().map_err(|reason| fault(sampler, format!("an animation has {reason}")))?;
                clip.duration = channel.times.iter().copied().fold(clip.duration, f32::max);
                clip.channels.push(channel);
            }
        }
        if let Some(extras) = animation.get("extras") {
            // Other tools may mean something else by the name.
            clip.markers = oriel_assets::written::graph::markers(extras, "time", clip.duration).unwrap_or_default();
        }
        model.clips.push((animation.or("name", "")?.into(), clip));
    }
    Ok(())
}

fn channels(
    import: &mut Import,
    document: &Document,
    model: &Model,
    target: &Node,
    sampler: &Node,
) -> Result<Vec<Channel>> {
    let mut channel = Channel::default();
    let (node, path) = (target.get("node"), target.need("path")?.read()?);
    channel.property = match (node, path) {
        (Some(_), "translation") => Property::Position,
        (Some(_), "rotation") => Property::Rotation,
        (Some(_), "scale") => Property::Scale,
        (Some(_), "weights") => Property::Weight(0),
        _ => {
            import.warn(target.blame(unsupported(FORMAT, format!("a `{path}` channel, which is left out"))));
            return Ok(Vec::new());
        }
    };
    let node = position(&model.nodes, target.need("node")?)?;
    channel.joint = node as u32;
    if let Some(name) = sampler.get("interpolation") {
        let kinds =
            [("LINEAR", Interpolation::Linear), ("STEP", Interpolation::Step), ("CUBICSPLINE", Interpolation::Cubic)];
        channel.interpolation = name.choice(&kinds)?;
    }
    channel.times = document.flat(import, sampler.need("input")?, 1)?;
    let values = document.flat(import, sampler.need("output")?, channel.property.width())?;
    if path != "weights" {
        channel.values = values;
        return Ok(vec![channel]);
    }
    let part = model.nodes[node].mesh.and_then(|mesh| model.meshes[mesh].mesh.parts.first());
    let targets = part.map_or(0, |part| part.targets.len());
    import.spend((targets * (channel.times.len() * 4 + size_of::<Channel>())) as u64)?;
    let of_target = |target: usize| {
        let mut channel = channel.clone();
        channel.property = Property::Weight(target as u32);
        channel.values = values.iter().skip(target).step_by(targets).copied().collect();
        channel
    };
    Ok((0..targets).map(of_target).collect())
}
