//! Playing one clip at a time, and what all playing shares.

use oriel_assets::{AnimationClip, AnimationGraph};
use oriel_core::{Handle, math::Vec3};
use oriel_ecs::{Component, Entity, Event, Label};
use oriel_scene::Transform;

/// Plays a clip on the model at or under this entity. Naming another clip cross-fades to it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform, Playback), builders)]
#[non_exhaustive]
pub struct AnimationPlayer {
    /// The clip. With none, the model keeps its pose.
    pub clip: Handle<AnimationClip>,
    /// How far it has played. Write it to seek. A new clip starts from its beginning, unless this is written too.
    #[field(unit = "s", min = 0)]
    pub time: f32,
    /// Multiplies its rate. 0 pauses it, and a negative one plays it backwards.
    pub speed: f32,
    /// Whether it starts again at its end. Otherwise it holds its last pose.
    pub looping: bool,
    /// How long the cross-fade to a new clip takes.
    #[field(unit = "s", min = 0)]
    pub fade: f32,
    /// When it advances.
    pub cadence: Cadence,
}

impl Default for AnimationPlayer {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl AnimationPlayer {
    /// Loops this clip.
    pub fn new(clip: Handle<AnimationClip>) -> Self {
        Self { clip, time: 0.0, speed: 1.0, looping: true, fade: 0.2, cadence: Cadence::Fixed }
    }
}

/// When a model's clips and pose stages run.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cadence {
    /// In each fixed step. A frame with no step advances nothing, and is drawn between the last two.
    #[default]
    Fixed,
    /// In each `Update`, by its delta.
    Frame,
}

/// Kept by the engine: what an `AnimationPlayer` or an `Animator` is blending. Each list has an item for each clip or
/// state that is playing or fading out, oldest first.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Playback {
    /// An `Animator`'s graph.
    pub(crate) graph: Handle<AnimationGraph>,
    /// Their layers in that graph.
    pub(crate) layers: Vec<u32>,
    /// Their states in those layers.
    pub(crate) states: Vec<u32>,
    /// An `AnimationPlayer`'s clips.
    pub(crate) clips: Vec<Handle<AnimationClip>>,
    /// How far each has played: seconds of a clip, or lengths of a state.
    pub(crate) times: Vec<f64>,
    /// Those of a layer add up to 1.
    pub(crate) weights: Vec<f32>,
    /// How long each takes to fade in.
    #[field(unit = "s")]
    pub(crate) fades: Vec<f32>,
    /// The rate of each clip.
    pub(crate) speeds: Vec<f32>,
    /// Whether each clip loops.
    pub(crate) loops: Vec<bool>,
    /// The player's `time` as the engine last left it.
    #[field(unit = "s")]
    pub(crate) time: f32,
    /// A digest of the pose that was last written, which is not written again.
    pub(crate) pose: u32,
}

/// Takes the travel out of one joint's clips, and gives it to this entity, which also has the player or animator.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct RootMotion {
    /// The joint's name, or an end of its path. By default, the uppermost whose position is animated.
    pub joint: String,
    /// Whether rising and falling are taken too.
    pub vertical: bool,
    /// Whether turning about this entity's Y axis is taken too.
    pub turning: bool,
    /// Whether this entity's `Transform` is moved. Otherwise the game moves it, by `velocity` and `turn`.
    pub apply: bool,
    /// Kept by the engine: how fast the clips travelled when they last advanced, in the world.
    #[field(unit = "m/s")]
    pub velocity: Vec3,
    /// Kept by the engine: how fast they turned.
    #[field(unit = "rad/s")]
    pub turn: f32,
}

impl Default for RootMotion {
    fn default() -> Self {
        Self { joint: String::new(), vertical: false, turning: false, apply: true, velocity: Vec3::ZERO, turn: 0.0 }
    }
}

/// Something happened in a clip or a state that is playing. Those that are fading out send nothing.
#[derive(Event, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The entity with the `AnimationPlayer` or `Animator`.
    pub entity: Entity,
    /// What happened.
    pub kind: AnimationEventKind,
    /// The marker's name, the state's, or the last part of the clip's path.
    pub name: String,
}

/// What an [`AnimationEvent`] tells of.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationEventKind {
    /// One of its `events` was passed.
    #[default]
    Marker,
    /// It began.
    Entered,
    /// It does not loop, and reached its end.
    Finished,
}
