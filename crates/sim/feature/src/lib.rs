//! A game's own render features, as a World has them: a component, the steps that it has taken, and its channel.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: nothing that follows from a camera or from the GPU is in
//! the hash. It loads no program, since the catalog's facts say all that it needs.

mod describe;
mod facts;
mod steps;

use oriel_assets::FeatureProgram;
use oriel_core::{Handle, Result};
use oriel_ecs::{Component, FixedUpdate, IntoSystem, Last, QueryState, World};
use oriel_plugin::Scope;
use oriel_scene::Transform;

pub use self::{
    describe::Features,
    facts::{Facts, Faults, FromFacts, Library, WhenCulled},
    steps::Runs,
};

/// The system that notes each feature's step. What is written to one later in a tick is seen by its next step.
pub const STEP: &str = "oriel.stepFeatures";

/// Runs a game's own passes on the GPU, with buffers that are this entity's own.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct RenderFeature {
    /// A `*.feature.json`.
    pub program: Handle<FeatureProgram>,
    /// Whether its passes run. One that has steps starts from zeros when it is active again.
    pub active: bool,
    /// Lower runs sooner. Below 0, it draws under sprites and blended surfaces.
    pub order: i32,
    /// The names of the numeric parameters that it sets, each once.
    pub parameters: Vec<String>,
    /// For each of those, one to four numbers.
    pub values: Vec<Vec<f32>>,
    /// What the game has extracted from the World, which its shaders read with `oriel::data`.
    #[field(derived)]
    pub data: Vec<f32>,
    /// Whether its next step is held back, because no camera saw its bounds and its program asks for that.
    #[field(derived)]
    pub culled: bool,
}

impl Default for RenderFeature {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl RenderFeature {
    /// Runs this program, with its own defaults.
    pub fn new(program: Handle<FeatureProgram>) -> Self {
        let (order, parameters, values, data, culled) = Default::default();
        Self { program, active: true, order, parameters, values, data, culled }
    }

    /// Sets a parameter's numbers.
    pub fn set(&mut self, parameter: &str, numbers: impl Into<Vec<f32>>) {
        set_named(&mut self.parameters, &mut self.values, parameter, numbers.into());
    }

    /// Like [`Self::set`].
    #[must_use]
    pub fn with(mut self, parameter: &str, numbers: impl Into<Vec<f32>>) -> Self {
        self.set(parameter, numbers);
        self
    }

    fn named(&self) -> Vec<(String, Vec<f32>)> {
        self.parameters.iter().cloned().zip(self.values.iter().cloned()).collect()
    }

    /// Its data, or none if that is past the limit.
    fn given(&self) -> &[f32] {
        if self.data.len() > oriel_frame::features::MOST_DATA { &[] } else { &self.data }
    }
}

/// Sets a name's numbers in two lists that go together.
pub fn set_named(names: &mut Vec<String>, values: &mut Vec<Vec<f32>>, name: &str, numbers: Vec<f32>) {
    match names.iter().zip(values.iter_mut()).find(|(known, _)| *known == name) {
        Some((_, value)) => *value = numbers,
        None => {
            names.push(name.into());
            values.push(numbers);
        }
    }
}

/// Whether two lists have the same bits, so that one which holds a NaN is not news for ever.
fn is_same(one: &[f32], other: &[f32]) -> bool {
    bytemuck::cast_slice::<f32, u32>(one) == bytemuck::cast_slice::<f32, u32>(other)
}

/// Adds the component, and the system that notes its steps.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.participant(Runs::default())?;
    let (mut features, mut library) = (QueryState::new(scope.world())?, Library::default());
    let step = move |world: &mut World| steps::step(world, &mut features, &mut library);
    scope.system(FixedUpdate, step.named(STEP).in_set(Last).after("oriel.propagateLast"))
}
