//! What moves a model: its skeleton, the skins bound to that, and clips.

use oriel_core::{
    Asset, Guid, Handle,
    math::{Mat4, Quat, Vec3},
};
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{finite, plain, require},
};

/// Every node of a model, in its rest pose. Skins and clips name nodes by position here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skeleton {
    /// A parent comes before its children.
    pub joints: Vec<Joint>,
}

/// One node of a [`Skeleton`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joint {
    /// The name of its entity in the model's scene.
    pub name: String,
    /// Its parent's position.
    pub parent: Option<u32>,
    /// Relative to its parent.
    pub position: Vec3,
    /// Relative to its parent.
    pub rotation: Quat,
    /// Relative to its parent.
    pub scale: Vec3,
}

/// How a mesh's joint numbers are bound to a skeleton.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skin {
    /// The skeleton.
    #[doc(hidden)]
    pub skeleton: Handle<Skeleton>,
    /// For each joint number, a position in the skeleton.
    #[doc(hidden)]
    pub joints: Vec<u32>,
    /// For each, what takes the mesh into that joint's space.
    #[serde(with = "plain")]
    #[doc(hidden)]
    pub inverse_binds: Vec<Mat4>,
}

/// Keyframes for a skeleton.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationClip {
    /// The skeleton.
    #[doc(hidden)]
    pub skeleton: Handle<Skeleton>,
    /// In seconds.
    pub duration: f32,
    /// What it changes.
    #[doc(hidden)]
    pub channels: Vec<Channel>,
    /// Their times are in seconds.
    #[doc(hidden)]
    pub markers: Vec<Marker>,
}

/// A moment of a clip or of a graph's state, which sends an event when it is played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// The event's name.
    pub name: String,
    /// When.
    pub time: f32,
}

/// The keyframes of one property of one joint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Channel {
    /// A position in the skeleton.
    pub joint: u32,
    /// What changes.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds. There is at least one, and they never fall.
    #[serde(with = "plain")]
    pub times: Vec<f32>,
    /// Each key's value. A cubic key has three: its in-tangent, its value and its out-tangent.
    #[serde(with = "plain")]
    pub values: Vec<f32>,
}

/// What a [`Channel`] changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers.
    #[default]
    Position,
    /// A quaternion.
    Rotation,
    /// Three numbers.
    Scale,
    /// The weight of this morph target of the joint's mesh.
    Weight(u32),
}

/// What happens between two keys, as glTF defines it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    /// The earlier value holds.
    Step,
    /// A straight line, or the shortest arc.
    #[default]
    Linear,
    /// A Hermite curve.
    Cubic,
}

impl Property {
    /// How many numbers one value has.
    pub fn width(self) -> usize {
        match self {
            Self::Position | Self::Scale => 3,
            Self::Rotation => 4,
            Self::Weight(_) => 1,
        }
    }
}

impl Channel {
    /// Says what is wrong, if sampling it could go out of bounds.
    pub fn check(&self) -> Result<(), String> {
        let each = self.property.width() * if self.interpolation == Interpolation::Cubic { 3 } else { 1 };
        require(!self.times.is_empty() && self.times.is_sorted(), "no key times, or some that fall")?;
        require(self.values.len() == self.times.len() * each, "not one value for each key time")?;
        require(finite(&self.times) && finite(&self.values), "a key that is not finite")
    }
}

impl Asset for Skeleton {
    const KIND: &'static str = "skeleton";
}

impl Cooked for Skeleton {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        (0..).zip(&self.joints).try_for_each(|(at, joint)| {
            require(joint.parent.is_none_or(|parent| parent < at), "a joint that comes before its parent")?;
            require(finite(&[joint.position, joint.scale]) && finite(&[joint.rotation]), "a pose that is not finite")
        })
    }
}

impl Asset for Skin {
    const KIND: &'static str = "skin";
}

impl Cooked for Skin {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        vec![self.skeleton.guid()]
    }

    fn check(&self) -> Result<(), String> {
        require(self.joints.len() == self.inverse_binds.len(), "not one matrix for each joint")?;
        require(finite(&self.inverse_binds), "a matrix that is not finite")
    }
}

impl Asset for AnimationClip {
    const KIND: &'static str = "animation-clip";
}

impl Cooked for AnimationClip {
    const FORMAT: u32 = 2;

    fn dependencies(&self) -> Vec<Guid> {
        vec![self.skeleton.guid()]
    }

    fn check(&self) -> Result<(), String> {
        require((0.0..f32::INFINITY).contains(&self.duration), "a duration that is negative or not finite")?;
        self.channels.iter().try_for_each(Channel::check)
    }
}
