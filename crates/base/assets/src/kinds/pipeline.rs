//! Which effects a camera has, in what order, and how it shades.
//!
//! Invariant: the catalog's facts say all that one holds, so a simulation reads it without loading it.

use oriel_core::{Asset, Value, json};
use serde::{Deserialize, Serialize};

use crate::Cooked;

/// What a `*.pipeline.json` file cooks to. A camera's `Pipeline` names one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RenderPipeline {
    /// Whether base materials are shaded through a G-buffer.
    pub deferred: bool,
    /// The names of the effects' components, in the order that they run in.
    pub effects: Vec<String>,
}

#[doc(hidden)]
impl RenderPipeline {
    /// Each stage of a view, with the effects that may come in any order within it.
    pub const STAGES: [(&str, &[&str]); 5] = [
        ("surfaces", &["AmbientOcclusion", "ScreenSpaceBounce", "ScreenSpaceReflections"]),
        ("samples", &["Msaa"]),
        ("light", &["Taa", "DepthOfField", "AutoExposure", "Bloom", "Vignette"]),
        ("display colour", &["ColorGrading", "Outline", "Fxaa"]),
        ("the finished picture", &["Distortion"]),
    ];

    pub fn new(deferred: bool, effects: Vec<String>) -> Self {
        Self { deferred, effects }
    }

    /// The stage of an effect that a pipeline can list.
    pub fn stage_of(effect: &str) -> Option<usize> {
        Self::STAGES.iter().position(|(_, names)| names.contains(&effect))
    }

    pub fn facts(&self) -> Value {
        json!({ "deferred": self.deferred, "effects": self.effects })
    }
}

impl Asset for RenderPipeline {
    const KIND: &'static str = "pipeline";
}

impl Cooked for RenderPipeline {
    const FORMAT: u32 = 1;
}
