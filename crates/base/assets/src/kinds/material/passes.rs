//! A material's passes: a program, and the render state that it is drawn with.

use std::sync::Arc;

use oriel_core::Place;
use serde::{Deserialize, Serialize};

use super::AlphaMode;
use crate::{Digest, cooked::require};

/// What a material says of one pass. What it leaves out is its parent's, or else the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "`PassState` describes the fields that it shares")]
pub struct Pass {
    /// Empty for whichever is the first.
    pub name: String,
    /// None for the standard one.
    pub program: Option<Arc<Program>>,
    /// How far its program moves a vertex, in the mesh's own units. Unless that is known, it is never culled.
    pub reach: Option<f32>,
    pub order: Option<i32>,
    pub blend: Option<AlphaMode>,
    pub cull: Option<Cull>,
    pub depth_test: Option<Compare>,
    pub depth_write: Option<bool>,
    pub depth_bias: Option<i32>,
    pub color_write: Option<bool>,
    pub stencil: Option<Stencil>,
    pub unlit: Option<bool>,
    pub shadow: Option<bool>,
}

/// How a pass is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PassState {
    /// Lower is drawn sooner, among the passes whose order matters.
    pub order: i32,
    /// What alpha means.
    pub blend: AlphaMode,
    /// Which faces are left out.
    pub cull: Cull,
    /// Which fragments pass, by their distance against that of what is there.
    pub depth_test: Compare,
    /// Whether they write their depth.
    pub depth_write: bool,
    /// How many of the smallest steps of depth they are moved towards the eye.
    pub depth_bias: i32,
    /// Whether they write their colour.
    pub color_write: bool,
    /// Its use of the stencil buffer, if any.
    pub stencil: Option<Stencil>,
    /// Whether a surface shows its colour as it is, with no lighting.
    pub unlit: bool,
    /// Whether it casts shadows, if it is its material's first.
    pub shadow: bool,
}

/// Which faces are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Cull {
    Back,
    Front,
    None,
}

/// A test of a fragment's value against the stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

/// What becomes of a stencil value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum StencilOperation {
    Keep,
    Zero,
    Replace,
    Invert,
    Increment,
    Decrement,
    IncrementWrap,
    DecrementWrap,
}

/// A use of the stencil buffer, alike for both faces. The default does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stencil {
    /// The fragment's value.
    pub reference: u8,
    /// Which fragments pass.
    pub compare: Compare,
    /// For those that pass this test and that of depth.
    pub pass: StencilOperation,
    /// For those that fail this one.
    pub fail: StencilOperation,
    /// For those that fail only that of depth.
    pub depth_fail: StencilOperation,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that are written.
    pub write_mask: u8,
}

/// A game's WGSL, composed with the engine's and validated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The version of Oriel that composed it, which is the only one that can draw it.
    pub engine: String,
    /// The digest of the declaration that it was composed against.
    pub layout: Digest,
    /// The hash of `wgsl`.
    pub digest: Digest,
    /// A whole module, with the entry points `pass_vertex` and `pass_fragment`.
    pub wgsl: String,
    /// The game's files, the pass's own first, each with the line of `wgsl` that its first line is.
    pub files: Vec<(String, u32)>,
    /// Whether the game's code places vertices.
    pub moves: bool,
    /// Whether it may discard fragments.
    pub discards: bool,
}

impl Default for Stencil {
    fn default() -> Self {
        let [pass, fail, depth_fail] = [StencilOperation::Keep; 3];
        Self { reference: 0, compare: Compare::Always, pass, fail, depth_fail, read_mask: 255, write_mask: 255 }
    }
}

impl Pass {
    /// The most passes of a material.
    pub const MOST: usize = 8;

    /// Its state, with defaults for what nobody said.
    pub fn state(&self) -> PassState {
        let blend = self.blend.unwrap_or_default();
        PassState {
            order: self.order.unwrap_or(0),
            blend,
            cull: self.cull.unwrap_or(Cull::Back),
            depth_test: self.depth_test.unwrap_or(Compare::LessEqual),
            depth_write: self.depth_write.unwrap_or(blend <= AlphaMode::Mask),
            depth_bias: self.depth_bias.unwrap_or(0),
            color_write: self.color_write.unwrap_or(true),
            stencil: self.stencil.filter(|&stencil| stencil != Stencil::default()),
            unlit: self.unlit.unwrap_or(false),
            shadow: self.shadow.unwrap_or(true),
        }
    }

    /// Takes on all that `newer` says.
    pub(super) fn replace(&mut self, newer: &Self) {
        if newer.program.is_some() {
            // A reach was a promise about the old program.
            (self.program, self.reach) = (newer.program.clone(), None);
        }
        macro_rules! take {
            ($($field:ident),*) => { $(self.$field = newer.$field.or(self.$field);)* };
        }
        take!(reach, order, blend, cull, depth_test, depth_write, depth_bias, color_write, stencil, unlit, shadow);
    }

    pub(super) fn check(&self) -> Result<(), String> {
        require(self.reach.is_none_or(|reach| (0.0..=f32::MAX).contains(&reach)), "a reach that is not a distance")?;
        match self.program.as_deref() {
            Some(Program { engine, .. }) if engine != Program::ENGINE => {
                Err(format!("a shader that Oriel {engine} cooked, which Oriel {} must cook again", Program::ENGINE))
            }
            _ => Ok(()),
        }
    }
}

impl Program {
    /// This version of Oriel.
    pub const ENGINE: &str = env!("CARGO_PKG_VERSION");

    /// Where a line of `wgsl` was written. The game's files come last, so an earlier line is the engine's, and gives
    /// only the pass's own file.
    pub fn place(&self, line: u32) -> Place {
        match self.files.iter().rfind(|(_, first)| *first <= line) {
            Some((file, first)) => Place { file: file.clone(), line: line - first + 1, column: 0 },
            None => Place { file: self.files.first().map(|own| own.0.clone()).unwrap_or_default(), ..Place::default() },
        }
    }
}
