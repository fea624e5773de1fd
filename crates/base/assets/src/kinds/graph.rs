//! Which clips play when.
//!
//! Invariant: in a graph that passed its check, every number that names a state or a parameter is in range.

use oriel_core::{Asset, Guid, Handle, math::Vec2};
use serde::{Deserialize, Serialize};

use crate::{AnimationClip, Cooked, Marker, cooked::require};

/// Layers of states, each of which blends clips, and the rules for going from one state to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationGraph {
    #[doc(hidden)]
    pub parameters: Vec<Parameter>,
    /// Each is laid over those before it.
    #[doc(hidden)]
    pub layers: Vec<Layer>,
}

/// A number that a game sets. A flag is 0 or 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its value until it is set.
    pub default: f32,
    /// Whether it goes back to 0 after one tick.
    pub is_trigger: bool,
}

/// A number that is written in the graph, or read from a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    /// This number.
    Fixed(f32),
    /// That of the parameter at this position.
    Parameter(u32),
}

/// One machine of states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// The joints that it moves, with their descendants; one after `!` is left out. With none, it moves all.
    pub mask: Vec<String>,
    /// How much it counts, from 0 to 1.
    pub weight: Amount,
    /// There is at least one.
    pub states: Vec<State>,
    /// The state that it starts in.
    pub start: u32,
    /// The first that is due is taken.
    pub transitions: Vec<Transition>,
}

/// Clips that play in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// No other state of the graph has it.
    pub name: String,
    /// Each with the place at which it alone is seen. With none, the layers beneath show.
    pub clips: Vec<(Handle<AnimationClip>, Vec2)>,
    /// The place among those that is seen.
    pub axes: [Amount; 2],
    /// Multiplies its rate.
    pub speed: Amount,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Their times are shares of its length.
    pub markers: Vec<Marker>,
}

/// A way from some states to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    /// With none, any state but `to`.
    pub from: Vec<u32>,
    /// Where it leads.
    pub to: u32,
    /// All must hold.
    pub when: Vec<Condition>,
    /// How many of its lengths the state must have played.
    pub after: f32,
    /// The length of the cross-fade, in seconds.
    pub fade: f32,
}

/// A test of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// Its position.
    pub parameter: u32,
    /// Whether the test holds when the parameter is less than `value`, equal to it, and greater.
    pub holds: [bool; 3],
    /// What it is compared with.
    pub value: f32,
}

impl AnimationGraph {
    #[doc(hidden)]
    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.layers.iter().flat_map(|layer| &layer.states)
    }
}

impl Asset for AnimationGraph {
    const KIND: &'static str = "animation-graph";
}

impl Cooked for AnimationGraph {
    const FORMAT: u32 = 1;

    fn dependencies(&self) -> Vec<Guid> {
        let clips = self.states().flat_map(|state| &state.clips).map(|clip| clip.0.guid());
        Vec::from_iter(std::collections::BTreeSet::from_iter(clips))
    }

    fn check(&self) -> Result<(), String> {
        let is_parameter = |at: u32| (at as usize) < self.parameters.len();
        let is_sound = |amount: &Amount| match *amount {
            Amount::Fixed(number) => number.is_finite(),
            Amount::Parameter(at) => is_parameter(at),
        };
        require(self.parameters.iter().all(|it| it.default.is_finite()), "a default that is not finite")?;
        self.layers.iter().try_for_each(|Layer { weight, states, start, transitions, .. }| {
            let mut named = transitions.iter().flat_map(|it| it.from.iter().chain([&it.to])).chain([start]);
            require(named.all(|&state| (state as usize) < states.len()), "a state that is not there")?;
            let mut amounts = states.iter().flat_map(|it| it.axes.iter().chain([&it.speed])).chain([weight]);
            let mut tests = transitions.iter().flat_map(|it| &it.when);
            require(amounts.all(is_sound) && tests.all(|it| is_parameter(it.parameter)), "an unknown parameter")?;
            let mut places = states.iter().flat_map(|it| &it.clips);
            require(places.all(|clip| clip.1.is_finite()), "a place that is not finite")
        })
    }
}
