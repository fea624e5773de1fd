//! The channels that pose instances by joints and morph weights.

use bytemuck::{Pod, Zeroable};

use crate::Rows;

/// Instances whose pose changed. Emptying a slot takes its pose too; a change of model does not.
pub const POSES: Rows<PoseRow> = Rows::new("poses");
/// The numbers of this frame's `POSES`.
pub const POSE_NUMBERS: Rows<f32> = Rows::new("pose-numbers");

/// One instance's pose. With no joint and no weight, its mesh is drawn as it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PoseRow {
    /// Its slot.
    pub slot: u32,
    /// Where its numbers start: twelve for each joint, the columns of what moves the mesh in its own space, and then
    /// the weights.
    pub first: u32,
    /// How many joints it has.
    pub joints: u32,
    /// How many morph weights.
    pub weights: u32,
}
