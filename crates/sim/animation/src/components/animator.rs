//! Playing a graph.

use oriel_assets::AnimationGraph;
use oriel_core::Handle;
use oriel_ecs::Component;
use oriel_scene::Transform;

use super::{Cadence, Playback};

/// Plays an animation graph on the model at or under this entity.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform, Playback), builders)]
#[non_exhaustive]
pub struct Animator {
    /// The graph. With none, the model keeps its pose.
    pub graph: Handle<AnimationGraph>,
    /// Multiplies the rate of its states and fades. 0 pauses it.
    #[field(min = 0)]
    pub speed: f32,
    /// When it advances.
    pub cadence: Cadence,
    /// The parameters that have been set. The rest have their defaults.
    pub(crate) names: Vec<String>,
    /// Their values. A flag is 0 or 1.
    pub(crate) values: Vec<f32>,
    /// States to go to when it next advances, whatever the transitions say.
    pub(crate) next: Vec<String>,
    /// How long the cross-fade to those takes.
    #[field(unit = "s", min = 0)]
    pub fade: f32,
    /// Kept by the engine: the state that each layer is in.
    pub(crate) states: Vec<String>,
}

impl Default for Animator {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl Animator {
    /// Plays this graph from its start.
    pub fn new(graph: Handle<AnimationGraph>) -> Self {
        let (names, values, next, states) = Default::default();
        Self { graph, speed: 1.0, cadence: Cadence::Fixed, names, values, next, fade: 0.2, states }
    }

    /// Sets a parameter to a number or a flag.
    pub fn set(&mut self, name: &str, value: impl Into<f64>) {
        let at = self.names.iter().position(|it| it == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        self.values.resize(self.names.len(), 0.0);
        self.values[at] = value.into() as f32;
    }

    /// What a parameter was last set to.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.values.get(self.names.iter().position(|it| it == name)?).copied()
    }

    /// Sets a trigger, which holds until the graph has next advanced.
    pub fn trigger(&mut self, name: &str) {
        self.set(name, true);
    }

    /// Cross-fades to the start of a state of any layer, whatever the transitions say.
    pub fn play(&mut self, state: &str) {
        self.next.retain(|it| it != state);
        self.next.push(state.into());
    }

    /// The state of the first layer. Empty until the graph has started.
    pub fn state(&self) -> &str {
        self.states.first().map_or("", String::as_str)
    }

    /// The state of each layer.
    pub fn states(&self) -> &[String] {
        &self.states
    }
}
