//! What any entity of a scene may have.

use oriel_assets::Scene;
use oriel_core::{Handle, Value, json};
use oriel_ecs::{Component, Entity, Label};

use crate::Transform;

/// What an entity is called. Its path is its ancestors' names and its own, joined by `/`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(
    /// The name.
    pub String,
);

impl Name {
    /// A name from any text.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}

/// Shows or hides an entity's meshes and lights, and its descendants'. Without one, an entity follows its parent.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(builders)]
#[non_exhaustive]
pub struct Visibility {
    /// Whether it is shown.
    pub state: VisibilityState,
}

/// Whether an entity is shown.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VisibilityState {
    /// As its parent is; a root is shown.
    #[default]
    Inherited,
    /// Not shown.
    Hidden,
    /// Shown, even under a hidden parent.
    Visible,
}

impl Visibility {
    /// As its parent is.
    pub const INHERITED: Self = Self { state: VisibilityState::Inherited };
    /// Not shown.
    pub const HIDDEN: Self = Self { state: VisibilityState::Hidden };
    /// Shown, even under a hidden parent.
    pub const VISIBLE: Self = Self { state: VisibilityState::Visible };
}

/// A promise about whether an entity moves. A broken one is reported once, and the entity is still drawn right.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Mobility {
    /// The promise.
    pub kind: MobilityKind,
}

/// Whether an entity moves.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MobilityKind {
    /// It may move, as an entity with no `Mobility` may.
    #[default]
    Movable,
    /// It stays where it was placed.
    Static,
    /// For lights only: it stays where it was placed, but its colour and intensity may change.
    Stationary,
}

impl Mobility {
    /// It may move.
    pub const MOVABLE: Self = Self { kind: MobilityKind::Movable };
    /// It stays where it was placed.
    pub const STATIC: Self = Self { kind: MobilityKind::Static };
    /// A light that stays where it was placed.
    pub const STATIONARY: Self = Self { kind: MobilityKind::Stationary };
}

/// Spawns a scene or a model under this entity, between ticks, once it has loaded. Naming another replaces it.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(Transform))]
pub struct SceneInstance {
    /// The scene.
    pub scene: Handle<Scene>,
    /// Fields to set as it is spawned. Each is JSON such as `{"tail": {"Transform": {"scale": [2, 2, 2]}}}`.
    pub overrides: Vec<String>,
    /// Kept by the engine: the scene that it last dealt with.
    pub(crate) spawned: Handle<Scene>,
    /// Kept by the engine: that scene's top entities.
    pub(crate) roots: Vec<Entity>,
}

impl SceneInstance {
    /// An instance of this scene.
    pub fn new(scene: Handle<Scene>) -> Self {
        Self { scene, ..Self::default() }
    }

    /// Sets some fields of a component on one of the scene's entities, and adds the component if need be. `entity`
    /// is a path within the instance, or a unique end of one. If an override does not fit, nothing is spawned.
    #[must_use]
    pub fn with_override(mut self, entity: &str, component: &str, fields: Value) -> Self {
        self.overrides.push(json!({ entity: { component: fields } }).to_string());
        self
    }

    /// Whether the scene is still on its way. One that fails to load is reported, and has no roots.
    pub fn is_pending(&self) -> bool {
        self.scene != self.spawned
    }

    /// The scene's top entities, which are children of this one.
    pub fn roots(&self) -> &[Entity] {
        &self.roots
    }
}
