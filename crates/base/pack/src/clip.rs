//! A pack's clips. Each moves the entities of one of its scenes, which are the joints of its skeleton.

use oriel_assets::{
    AnimationClip, Channel, Interpolation, Joint, Property, Scene, SceneEntity, Skeleton, written::Node,
};
use oriel_core::{
    Handle, Result, codes,
    math::{Quat, Vec3},
};
use serde::de::DeserializeOwned;

use crate::{contents::Reader, refuse};

/// A scene's entities, in their rest pose.
pub fn skeleton(scene: &Scene) -> Skeleton {
    fn field<T: DeserializeOwned>(entity: &SceneEntity, name: &str) -> Option<T> {
        let transform = entity.components.iter().find(|it| it.name.trim_start_matches("oriel.") == "Transform")?;
        serde_json::from_value(transform.fields.get(name)?.clone()).ok()
    }
    let mut skeleton = Skeleton::default();
    for entity in &scene.entities {
        let mut joint = Joint::default();
        (joint.name, joint.parent) = (entity.name.clone(), entity.parent);
        joint.position = field(entity, "position").unwrap_or(Vec3::ZERO);
        joint.rotation = field(entity, "rotation").unwrap_or(Quat::IDENTITY);
        joint.scale = field(entity, "scale").unwrap_or(Vec3::ONE);
        skeleton.joints.push(joint);
    }
    skeleton
}

impl Reader<'_> {
    pub fn clip(&mut self, node: &Node, scene: &Scene, skeleton: Handle<Skeleton>) -> Result<AnimationClip> {
        node.only("clip", &["channels", "scene", "duration"])?;
        let (written, mut clip) = (node.need("channels")?.items()?, AnimationClip::default());
        clip.channels = written.iter().map(|channel| self.channel(channel, scene)).collect::<Result<_>>()?;
        let last = clip.channels.iter().flat_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        (clip.skeleton, clip.duration) = (skeleton, node.or("duration", last)?);
        Ok(clip)
    }

    fn channel(&mut self, node: &Node, scene: &Scene) -> Result<Channel> {
        node.only("channel", &["entity", "property", "times", "values", "interpolation"])?;
        let (entity, mut channel) = (node.need("entity")?, Channel::default());
        let (key, keys) = (entity.read()?, || scene.entities.iter().map(|entity| entity.name.as_str()));
        let unknown = || entity.blame(codes::SceneKeyUnknown { key: String::from(key) }).with_nearest(key, keys());
        channel.joint = keys().position(|name| name == key).ok_or_else(unknown)? as u32;
        let properties =
            [("position", Property::Position), ("rotation", Property::Rotation), ("scale", Property::Scale)];
        channel.property = node.need("property")?.choice(&properties)?;
        if let Some(way) = node.get("interpolation") {
            let ways =
                [("step", Interpolation::Step), ("linear", Interpolation::Linear), ("cubic", Interpolation::Cubic)];
            channel.interpolation = way.choice(&ways)?;
        }
        (channel.times, channel.values) = (self.arrays.floats(node, "times")?, self.arrays.floats(node, "values")?);
        channel.check().map_err(|found| refuse(node, "a valid channel", found))?;
        Ok(channel)
    }
}
