//! The channels that describe a 3D scene. A renderer applies them in the order given here.

use bytemuck::{Pod, Zeroable};
use oriel_assets::AssetRef;
use oriel_core::{Color, Guid, math::Vec3};
use serde::{Deserialize, Serialize};

pub use crate::views::*;
use crate::{Channel, Rows};

/// Assets that the renderer should hold, have a new version, or are no longer needed. Dependencies come first.
pub const ASSETS: Channel<Vec<AssetChange>> = Channel::new("assets");
/// Models by id. None frees an id, which no instance uses once this frame is applied.
pub const MODELS: Channel<Vec<(u32, Option<Model>)>> = Channel::new("models");
/// For models of this frame's `MODELS` that have them, the materials of named slots. They come before `Model::material`.
pub const MODEL_SLOTS: Channel<Vec<(u32, SlotMaterials)>> = Channel::new("model-slots");
/// Instances that came, went, or changed model. A slot appears once at most.
pub const INSTANCES: Rows<InstanceRow> = Rows::new("instances");
/// Instances that moved; one that came is always here. A slot appears once at most.
pub const TRANSFORMS: Rows<TransformRow> = Rows::new("transforms");
/// Instances whose own material values changed, each with all that it now has. Emptying a slot takes its values too;
/// a change of model does not.
pub const INSTANCE_VALUES: Channel<Vec<(u32, NamedNumbers)>> = Channel::new("instance-values");
/// All overrides of material parameters. A material and a parameter appear together once at most.
pub const MATERIAL_OVERRIDES: Channel<Vec<ParameterOverride>> = Channel::new("material-overrides");
/// The time in seconds of the World that gives the camera, for shaders.
pub const TIME: Channel<f32> = Channel::new("time");
/// Point lights that came, went or changed. A slot appears once at most.
pub const POINT_LIGHTS: Rows<PointLightRow> = Rows::new("point-lights");
/// All directional lights.
pub const SUNS: Channel<Vec<Sun>> = Channel::new("suns");
/// The light from afar, if any.
pub const ENVIRONMENT: Channel<Option<Environment>> = Channel::new("environment");

/// A change to the assets that the renderer holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AssetChange {
    /// Fetch this. An older version stays in use until it has arrived whole.
    Put(AssetRef),
    /// Release this.
    Drop(Guid),
}

/// What many instances share: a mesh and its materials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Model {
    /// The mesh.
    pub mesh: Guid,
    /// The material for every part, or none for the mesh's own.
    pub material: Guid,
    /// The layers that it is in, a bit for each.
    pub layers: u32,
}

/// Materials, by the name of the slot that each is for.
pub type SlotMaterials = Vec<(String, Guid)>;

/// Values of material parameters, by name.
pub type NamedNumbers = Vec<(String, Vec<f32>)>;

/// A value in place of one of a material's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterOverride {
    /// The material.
    pub material: Guid,
    /// The parameter's name.
    pub parameter: String,
    /// One to four numbers, or none for a texture.
    pub numbers: Vec<f32>,
    /// The texture, or none for numbers.
    pub texture: Guid,
}

/// What is in an instance slot. Slots are dense and stable; a freed one is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct InstanceRow {
    /// The slot.
    pub slot: u32,
    /// Its model's id, or [`InstanceRow::EMPTY`].
    pub model: u32,
}

impl InstanceRow {
    /// The model of a slot that draws nothing.
    pub const EMPTY: u32 = u32::MAX;
}

/// Where an instance is.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TransformRow {
    /// Its slot.
    pub slot: u32,
    /// World from model, as columns: the X, Y and Z axes, then the position. It may mirror and shear.
    pub columns: [Vec3; 4],
}

/// A point light. Lights have slots of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PointLightRow {
    /// Its slot.
    pub slot: u32,
    /// Where it is.
    pub position: Vec3,
    /// Where its light ends, in metres. 0 empties the slot.
    pub range: f32,
    /// Candela in each of red, green and blue.
    pub intensity: [f32; 3],
}

/// A directional light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// The unit direction in which its light travels.
    pub direction: Vec3,
    /// Lux in each of red, green and blue.
    pub illuminance: [f32; 3],
}

/// Light from every direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// An equirect asset, or none for `gradient`.
    pub map: Guid,
    /// The colours straight up, at the horizon and straight down.
    pub gradient: [Color; 3],
    /// The luminance of a value of 1, in candela per square metre.
    pub luminance: f32,
    /// Turns it about +Y, in radians.
    pub rotation: f32,
    /// Whether it is also drawn as the background.
    pub sky: bool,
}

/// Whether this build may have anything to send in [`INSTANCE_VALUES`].
pub const HAS_OWN_VALUES: bool = oriel_core::lean::may_meet(&["MaterialValues"]);
/// Likewise for [`MATERIAL_OVERRIDES`].
pub const HAS_OVERRIDES: bool = oriel_core::lean::may_meet(&["MaterialOverride"]);
