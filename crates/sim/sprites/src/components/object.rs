//! What a map's author placed freely.

use oriel_core::{Map, Value, math::Vec2};
use oriel_ecs::{Component, Label};
use oriel_scene::Transform;

/// An object of a Tiled map. Its entity is at the object's own position, and turned as that is.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct MapObject {
    /// Its class, or else its tile's.
    pub class: String,
    /// The number by which other objects' properties name it.
    pub id: u32,
    /// What it is.
    pub shape: MapShape,
    /// Its width and height.
    #[field(unit = "m")]
    pub size: Vec2,
    /// Its outline or its line, on its entity. A point has none.
    #[field(unit = "m")]
    pub points: Vec<Vec2>,
    /// Its custom properties and its tile's, as the text of a JSON object. A text's words are in `text`.
    pub properties: String,
}

/// What a `MapObject` is.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapShape {
    /// A rectangle.
    #[default]
    Rectangle,
    /// An ellipse.
    Ellipse,
    /// A point.
    Point,
    /// A closed outline.
    Polygon,
    /// An open line.
    Polyline,
    /// A tile, which has a `Sprite`.
    Tile,
    /// Some text, which is not drawn.
    Text,
}

impl MapObject {
    /// One of its custom properties.
    pub fn property(&self, name: &str) -> Option<Value> {
        serde_json::from_slice::<Map<String, Value>>(self.properties.as_bytes()).ok()?.remove(name)
    }
}
