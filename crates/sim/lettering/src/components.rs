//! What a game says of its marks. Their colours are shown as they are, with no light, fog or tone mapping.

use oriel_assets::{Font, Mesh};
use oriel_core::{
    Color, Handle,
    math::{Vec2, Vec3},
};
use oriel_ecs::{Component, Label};
use oriel_scene::Transform;
use oriel_ui::TextAlign;

/// Words in the world, sharp at any distance and angle. They run along +X and are read from +Z.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Lettering {
    /// What it says. `\n` starts a line.
    pub value: String,
    /// The height of its font's em square.
    #[field(min = 0)]
    pub size: f32,
    /// Of `size` and `width`. In pixels, it always faces the camera.
    pub unit: SizeUnit,
    /// Which way it is turned.
    pub facing: Facing,
    /// Its colour.
    pub color: Color,
    /// Its font, ahead of those of the `UiTheme`.
    pub font: Handle<Font>,
    /// 400 is regular and 700 bold. It needs a variable font, as the built-in one is.
    #[field(min = 1, max = 1000)]
    pub weight: u16,
    /// Where its lines are in its width. `auto` centres them.
    pub align: TextAlign,
    /// The point of its box that is at its entity, from 0, 0 at the bottom left to 1, 1.
    pub pivot: Vec2,
    /// Longer lines are broken; 0 breaks none.
    #[field(min = 0)]
    pub width: f32,
    /// From one line to the next, as a multiple of `size`.
    #[field(min = 0.1, max = 10)]
    pub line_height: f32,
    /// The width of a rim around its letters, as a share of `size`.
    #[field(min = 0, max = 0.25)]
    pub outline: f32,
    /// The rim's colour.
    pub outline_color: Color,
    /// Whether it shows through what stands before it.
    pub through: bool,
}

/// A wide line through some points, which always faces the camera.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Polyline {
    /// In its entity's space.
    pub points: Vec<Vec3>,
    /// A factor on `color` for each point, or none.
    pub colors: Vec<Color>,
    /// Whether the last point is joined to the first.
    pub closed: bool,
    /// A mesh whose lines are drawn too, with their vertex colours.
    pub mesh: Handle<Mesh>,
    /// How wide it is, whatever its entity's scale.
    #[field(min = 0)]
    pub width: f32,
    /// Of `width`.
    pub unit: SizeUnit,
    /// Its colour.
    pub color: Color,
    /// The shape of its corners.
    pub join: LineJoin,
    /// The shape of its ends.
    pub cap: LineCap,
    /// Whether it shows through what stands before it.
    pub through: bool,
}

/// Discs or squares that face the camera.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct PointCloud {
    /// In its entity's space.
    pub points: Vec<Vec3>,
    /// A factor on `color` for each point, or none.
    pub colors: Vec<Color>,
    /// A mesh whose points are drawn too, with their vertex colours.
    pub mesh: Handle<Mesh>,
    /// How wide each is, whatever its entity's scale.
    #[field(min = 0)]
    pub size: f32,
    /// Of `size`.
    pub unit: SizeUnit,
    /// Their colour.
    pub color: Color,
    /// Whether they are discs, and not squares.
    pub round: bool,
    /// Whether they show through what stands before them.
    pub through: bool,
}

/// What the size of lettering, a line or a point is measured in.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeUnit {
    /// It is smaller from afar.
    #[default]
    Metres,
    /// Of the picture, at any distance.
    Pixels,
}

/// Which way lettering is turned.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// As its entity is.
    #[default]
    Fixed,
    /// Flat to the picture of each camera.
    Camera,
    /// Likewise, but standing along the world's Y axis.
    Upright,
}

/// The shape of a line's corners.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineJoin {
    /// An arc.
    #[default]
    Round,
    /// A point, unless that would be over four widths long.
    Miter,
    /// Cut off.
    Bevel,
}

/// The shape of a line's ends.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineCap {
    /// Half a disc.
    #[default]
    Round,
    /// Half a square.
    Square,
    /// Cut off at its point.
    Butt,
}

impl Default for Lettering {
    fn default() -> Self {
        Self::new("")
    }
}

impl Lettering {
    /// These words, in white, a quarter of a metre high.
    pub fn new(value: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            size: 0.25,
            unit: SizeUnit::Metres,
            facing: Facing::Fixed,
            color: Color::WHITE,
            font: Handle::NONE,
            weight: 500,
            align: TextAlign::Auto,
            pivot: Vec2::splat(0.5),
            width: 0.0,
            line_height: 1.25,
            outline: 0.0,
            outline_color: Color::BLACK,
            through: false,
        }
    }
}

impl Default for Polyline {
    fn default() -> Self {
        Self::new([])
    }
}

impl Polyline {
    /// A white line through these, 4 pixels wide.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (points, (colors, closed, mesh, join, cap, through)) = (points.into_iter().collect(), Default::default());
        Self {
            points,
            colors,
            closed,
            mesh,
            width: 4.0,
            unit: SizeUnit::Pixels,
            color: Color::WHITE,
            join,
            cap,
            through,
        }
    }
}

impl Default for PointCloud {
    fn default() -> Self {
        Self::new([])
    }
}

impl PointCloud {
    /// White discs at these, 8 pixels wide.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (points, (colors, mesh, through)) = (points.into_iter().collect(), Default::default());
        Self { points, colors, mesh, size: 8.0, unit: SizeUnit::Pixels, color: Color::WHITE, round: true, through }
    }
}
