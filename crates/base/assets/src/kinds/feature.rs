//! A game's own passes on the GPU, with their parameters and buffers.
//!
//! Invariant: the catalog's facts say all that a simulation needs of one, so only a renderer loads it.

use oriel_core::{Asset, Guid};
use serde::{Deserialize, Serialize};

use crate::{
    AlphaMode, Cooked, MaterialValue,
    cooked::require,
    material::{Cull, Declaration, Program},
};

/// What a `*.feature.json` or a `*.particles.json` cooks to. A `RenderFeature` or a `ParticlePlayer` names one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FeatureProgram {
    #[doc(hidden)]
    pub declaration: Declaration,
    /// The default of each parameter.
    #[doc(hidden)]
    pub values: Vec<MaterialValue>,
    #[doc(hidden)]
    pub buffers: Vec<Buffer>,
    /// The buffer that is read back after each frame.
    #[doc(hidden)]
    pub feedback: Option<u32>,
    #[doc(hidden)]
    pub passes: Vec<Pass>,
    /// Its facts as JSON, so that a change to them is a new version.
    #[doc(hidden)]
    pub facts: String,
}

/// A `var<storage>` of a game's. Each entity has its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    /// The file that declares it.
    pub file: String,
    /// Its name there.
    pub name: String,
    /// Its size.
    pub bytes: u32,
    /// Which word each of its numbers is, and of what type. Empty unless it is read back.
    pub numbers: Vec<(u32, Number)>,
}

/// How to read a word of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Number {
    F32,
    I32,
    U32,
}

/// One pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    /// Its name in timings and captures.
    pub name: String,
    /// When it runs.
    pub at: At,
    /// What it does.
    pub work: Work,
    /// Its WGSL.
    pub module: Module,
}

/// When a pass runs, in the order of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum At {
    /// Once for each fixed step.
    Step,
    /// For each camera, after its opaque surfaces.
    View,
    /// Among that camera's surfaces.
    Scene,
    /// Over its light.
    Light,
    /// Over its display colour.
    Display,
}

/// What a pass does. Its module's entry points are in the order of these stages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Work {
    /// A kernel, which runs `rounds` times.
    Compute { workgroups: [u32; 3], rounds: u32 },
    /// A vertex and a fragment shader.
    Draw(Drawing),
    /// A fragment shader that replaces the picture.
    Filter,
}

/// A draw of triangles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Drawing {
    /// The mesh of each instance, or none for `vertices` that have no attributes.
    pub mesh: Guid,
    pub vertices: u32,
    pub instances: Count,
    pub blend: AlphaMode,
    pub cull: Cull,
    pub depth_test: bool,
    pub depth_write: bool,
}

/// How many instances are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    /// Always this many.
    Fixed(u32),
    /// As many as the parameter at this position says.
    Parameter(u32),
}

/// The WGSL of one pass, with nothing that its entry points do not reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// Its text, and where that came from.
    pub program: Program,
    /// Its entry points.
    pub entries: Vec<String>,
    /// For each of the two groups of whatever is lit, a bit for each binding that it has. Those are numbered from 0.
    pub shared: [u32; 2],
    /// Its third group.
    pub own: Vec<Bound>,
}

/// A binding of a pass's own group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    /// The entity's place, its step and its parameters.
    Running,
    /// The numbers that the game extracted.
    Data,
    /// Which round of a kernel this is.
    Round,
    /// The depth of opaque surfaces.
    Depths,
    /// The picture so far.
    Picture,
    /// The sampler of that.
    Smoothly,
    /// The texture of the parameter at this position.
    Texture(u32),
    /// Its sampler.
    Sampler(u32),
    /// One of the game's buffers.
    Buffer(u32),
}

impl Pass {
    /// The most passes of a feature.
    pub const MOST: usize = 64;
    /// The most rounds of a kernel.
    pub const MOST_ROUNDS: u32 = 256;
    /// The most workgroups along an axis.
    pub const MOST_WORKGROUPS: u32 = 65_535;
}

impl Buffer {
    /// The most buffers of a feature.
    pub const MOST: usize = 32;
    /// The most bytes in one.
    pub const MOST_BYTES: u32 = 128 << 20;
}

impl FeatureProgram {
    fn fits(&self, Pass { at, work, module, .. }: &Pass) -> bool {
        let slot = |index: u32| self.values.get(index as usize).map(MaterialValue::slot);
        let is_there = |bound: &Bound| match *bound {
            Bound::Texture(index) | Bound::Sampler(index) => slot(index).flatten().is_some(),
            Bound::Buffer(index) => (index as usize) < self.buffers.len(),
            Bound::Picture => *work == Work::Filter,
            _ => true,
        };
        let is_whole = match (at, work, module.entries.len()) {
            (At::Step | At::View, Work::Compute { workgroups, rounds }, 1) => {
                *rounds <= Pass::MOST_ROUNDS && workgroups.iter().all(|&count| count <= Pass::MOST_WORKGROUPS)
            }
            (At::Scene, Work::Draw(Drawing { instances: Count::Parameter(index), .. }), 2) => {
                slot(*index) == Some(None)
            }
            (At::Scene, Work::Draw(_), 2) | (At::Light | At::Display, Work::Filter, 1) => true,
            _ => false,
        };
        is_whole && module.own.iter().all(is_there) && (*at != At::Step || matches!(module.shared, [0 | 1, 0]))
    }
}

impl Asset for FeatureProgram {
    const KIND: &'static str = "render-feature";
}

impl Cooked for FeatureProgram {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        let slots = self.values.iter().filter_map(MaterialValue::slot);
        let meshes =
            self.passes.iter().filter_map(|it| if let Work::Draw(it) = &it.work { Some(it.mesh) } else { None });
        let mut all: Vec<_> = slots.flat_map(|it| [it.texture.guid(), it.sampler_asset.guid()]).chain(meshes).collect();
        all.retain(|guid| !guid.is_none());
        all.sort_unstable();
        all.dedup();
        all
    }

    fn check(&self) -> Result<(), String> {
        let parameters = &self.declaration.parameters;
        let is_typed = parameters.iter().map(|it| it.ty.width()).eq(self.values.iter().map(|it| it.numbers().len()));
        require(is_typed, "values that are not those of its parameters")?;
        let is_sized = |it: &Buffer| {
            (4..=Buffer::MOST_BYTES).contains(&it.bytes) && it.numbers.iter().all(|number| number.0 < it.bytes / 4)
        };
        require(self.buffers.iter().all(is_sized), "a buffer of a size that cannot be bound")?;
        require(self.feedback.is_none_or(|it| (it as usize) < self.buffers.len()), "feedback from no buffer")?;
        require(self.passes.iter().all(|pass| self.fits(pass)), "a pass that does not fit it")?;
        let is_current = self.passes.iter().all(|pass| pass.module.program.engine == Program::ENGINE);
        require(is_current, "a shader that another version of Oriel cooked, which this one must cook again")
    }
}
