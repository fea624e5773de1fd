//! A pack's clips and skins. Each moves the entities of one of its scenes, which are the joints of its skeleton.

use oriel_assets::{
    AnimationClip, Channel, Interpolation, Joint, Property, Scene, SceneEntity, Skeleton, Skin,
    written::{Node, graph},
};
use oriel_core::{
    Handle, Result, codes,
    math::{Mat4, Quat, Vec3},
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

/// World from local, for each of a scene's entities.
pub fn places(scene: &Scene) -> Vec<Mat4> {
    let mut worlds = Vec::<Mat4>::new();
    for joint in skeleton(scene).joints {
        let above = joint.parent.map_or(Mat4::IDENTITY, |parent| worlds[parent as usize]);
        worlds.push(above * Mat4::from_scale_rotation_translation(joint.scale, joint.rotation, joint.position));
    }
    worlds
}

/// The position of the entity whose key this is.
fn joint(entity: &Node, scene: &Scene) -> Result<u32> {
    let (key, keys) = (entity.read()?, || scene.entities.iter().map(|entity| entity.name.as_str()));
    let unknown = || entity.blame(codes::UnknownSceneKey { key: String::from(key) }).with_nearest(key, keys());
    keys().position(|name| name == key).map(|at| at as u32).ok_or_else(unknown)
}

/// It is bound where the scene has its joints, so a mesh for it is made in the scene's space.
pub fn skin(node: &Node, scene: &Scene, skeleton: Handle<Skeleton>) -> Result<Skin> {
    node.only("skin", &["joints", "scene"])?;
    let (mut skin, places) = (Skin::default(), places(scene));
    skin.skeleton = skeleton;
    for key in node.need("joints")?.items()? {
        let joint = joint(key, scene)?;
        skin.joints.push(joint);
        let bind = places[joint as usize].try_inverse();
        skin.inverse_binds.push(bind.ok_or_else(|| key.invalid("an entity whose scale is not 0"))?);
    }
    Ok(skin)
}

impl Reader<'_> {
    pub fn clip(&mut self, node: &Node, scene: &Scene, skeleton: Handle<Skeleton>) -> Result<AnimationClip> {
        node.only("clip", &["channels", "scene", "duration", "events"])?;
        let (written, mut clip) = (node.need("channels")?.items()?, AnimationClip::default());
        clip.channels = written.iter().map(|channel| self.channel(channel, scene)).collect::<Result<_>>()?;
        let last = clip.channels.iter().flat_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        (clip.skeleton, clip.duration) = (skeleton, node.or("duration", last)?);
        clip.markers = graph::markers(node, "time", clip.duration)?;
        Ok(clip)
    }

    fn channel(&mut self, node: &Node, scene: &Scene) -> Result<Channel> {
        node.only("channel", &["entity", "property", "target", "times", "values", "interpolation"])?;
        let mut channel = Channel::default();
        channel.joint = joint(node.need("entity")?, scene)?;
        let properties = [
            ("position", Property::Position),
            ("rotation", Property::Rotation),
            ("scale", Property::Scale),
            ("weight", Property::Weight(node.get("target").map_or(Ok(0), |target| target.within(0..=1023))?)),
        ];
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
