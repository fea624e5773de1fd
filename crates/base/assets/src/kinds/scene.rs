//! A tree of entities, with components given by name.

use oriel_core::{Asset, Guid, Handle, Map, Value};
use serde::{Deserialize, Serialize};

use crate::Cooked;

/// Entities to spawn together: a scene file, or the nodes of a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scene {
    /// The source file, for errors.
    #[doc(hidden)]
    pub file: String,
    /// A parent comes before its children.
    #[doc(hidden)]
    pub entities: Vec<SceneEntity>,
    /// Every asset that its entities name.
    #[doc(hidden)]
    pub dependencies: Vec<Guid>,
}

/// One entity of a [`Scene`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEntity {
    /// Becomes its `Name`.
    pub name: String,
    /// Its parent's position in the scene.
    pub parent: Option<u32>,
    /// A scene whose entities are spawned under it.
    pub scene: Handle<Scene>,
    /// Its components.
    pub components: Vec<SceneComponent>,
    /// Fields to set on entities of `scene`, each with that entity's path under this one.
    pub overrides: Vec<(String, SceneComponent)>,
}

/// One component of a [`SceneEntity`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneComponent {
    /// The component's name. Importers write `oriel.Name`, which a game's own component cannot shadow.
    pub name: String,
    /// The fields that were given, in canonical form.
    #[serde(with = "as_text")]
    pub fields: Map<String, Value>,
    /// Its line and column in the source file, or zeros.
    pub place: (u32, u32),
}

impl Asset for Scene {
    const KIND: &'static str = "scene";
}

impl Cooked for Scene {
    const FORMAT: u32 = 2;

    fn dependencies(&self) -> Vec<Guid> {
        self.dependencies.clone()
    }

    fn check(&self) -> Result<(), String> {
        let ordered = (0..).zip(&self.entities).all(|(at, entity)| entity.parent.is_none_or(|parent| parent < at));
        if ordered { Ok(()) } else { Err("an entity comes before its parent".into()) }
    }
}

/// The stored form does not describe itself, which JSON values need.
pub(super) mod as_text {
    use oriel_core::{Map, Value};
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    pub fn serialize<S: Serializer>(fields: &Map<String, Value>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(fields).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Map<String, Value>, D::Error> {
        serde_json::from_slice(<&str>::deserialize(deserializer)?.as_bytes()).map_err(de::Error::custom)
    }
}
