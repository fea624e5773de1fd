//! Where an element is, and how it arranges its children.

use oriel_assets::Font;
use oriel_core::{
    Color, Handle,
    math::{Vec2, Vec3},
};
use oriel_ecs::{Component, Entity, Label};

/// An element of the UI: a box that lays out its children as a flex container does. Every other UI component brings
/// one. An element whose parent is no element is placed on the screen. A hidden one takes no room.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Ui {
    /// Where it sits in its parent, or on the screen.
    pub anchor: Anchor,
    /// Moves it right and down, and moves nothing else but its children.
    #[field(unit = "units")]
    pub offset: Vec2,
    /// 0 leaves it to the content and the parent.
    #[field(unit = "units", min = 0)]
    pub width: f32,
    /// 0 leaves it to the content and the parent.
    #[field(unit = "units", min = 0)]
    pub height: f32,
    /// Width and height as shares of the parent's, where 1 is all. One that is above 0 replaces `width` or `height`.
    #[field(min = 0)]
    pub share: Vec2,
    /// The least width and height.
    #[field(unit = "units", min = 0)]
    pub min_size: Vec2,
    /// The greatest width and height. 0 is no limit.
    #[field(unit = "units", min = 0)]
    pub max_size: Vec2,
    /// Its part of the room that its parent has left over.
    #[field(min = 0)]
    pub grow: f32,
    /// Room outside it: at the left and right, and above and below.
    #[field(unit = "units")]
    pub margin: Vec2,
    /// Room inside it, likewise. Below 0, it is what suits its `Panel`, `Image`, `Button` or `TextField`.
    #[field(unit = "units")]
    pub padding: Vec2,
    /// Which way its children follow each other.
    pub direction: Flow,
    /// Whether children that do not fit start another row or column.
    pub wrap: bool,
    /// Room between its children.
    #[field(unit = "units", min = 0)]
    pub gap: f32,
    /// Places its children across `direction`.
    pub align: Align,
    /// Places its children along `direction`.
    pub justify: Justify,
    /// Whether what reaches outside it is cut off.
    pub clip: bool,
    /// Fades it and its children.
    #[field(min = 0, max = 1)]
    pub opacity: f32,
    /// Among siblings, or on the screen, a higher one is drawn in front.
    pub order: i32,
    /// While it is shown, it has the focus, and neither the game nor the UI behind it gets the pointer.
    pub modal: bool,
}

impl Default for Ui {
    fn default() -> Self {
        Self {
            anchor: Anchor::Flow,
            offset: Vec2::ZERO,
            width: 0.0,
            height: 0.0,
            share: Vec2::ZERO,
            min_size: Vec2::ZERO,
            max_size: Vec2::ZERO,
            grow: 0.0,
            margin: Vec2::ZERO,
            padding: Vec2::NEG_ONE,
            direction: Flow::Column,
            wrap: false,
            gap: 12.0,
            align: Align::Auto,
            justify: Justify::Auto,
            clip: false,
            opacity: 1.0,
            order: 0,
            modal: false,
        }
    }
}

impl Ui {
    /// An element at this anchor.
    pub fn at(anchor: Anchor) -> Self {
        Self { anchor, ..Self::default() }
    }
}

/// A place in a parent. All but `Flow` lie over their siblings, and take no room from them.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Anchor {
    /// After its earlier siblings. On the screen, the top left.
    #[default]
    Flow,
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    /// All of it.
    Fill,
}

/// Which way children follow each other.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Downwards.
    #[default]
    Column,
    /// To the right.
    Row,
}

/// Where children are across their flow.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Align {
    /// A column stretches them. A row, a button and an element that fills its parent centre them.
    #[default]
    Auto,
    Start,
    Center,
    End,
    Stretch,
}

/// Where children are along their flow.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Justify {
    /// At the start. A button and an element that fills its parent centre them.
    #[default]
    Auto,
    Start,
    Center,
    End,
    SpaceBetween,
    SpaceEvenly,
}

/// Keeps an element of the screen over a place in the world. It is hidden while that is behind the camera, and while
/// its target is hidden or gone. Its `anchor` is the part of it that lies on the place: by default the bottom.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct UiFollow {
    /// What it follows: by default its parent or, if it has none, its own `Transform`.
    pub target: Option<Entity>,
    /// The camera in whose view it is: by default that of the largest view.
    pub camera: Option<Entity>,
    /// From there to the place, along the world's axes.
    #[field(unit = "m")]
    pub offset: Vec3,
    /// It is hidden when it is farther from the camera than this. 0 is no limit.
    #[field(unit = "m", min = 0)]
    pub range: f32,
}

/// The scale, fonts and colours of a World's UI.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(limit = 1, builders)]
#[non_exhaustive]
pub struct UiTheme {
    /// How many units the picture's shorter side has. With 0, a unit is a pixel.
    #[field(unit = "units", min = 0)]
    pub size: f32,
    /// Room between the screen's edge and what is anchored to it.
    #[field(unit = "units", min = 0)]
    pub margin: f32,
    /// Each character comes from the first that has it: a text's own font, then these, then the built-in one.
    pub fonts: Vec<Handle<Font>>,
    /// The colour of what has the focus, and of the filled part of a slider.
    pub accent: Color,
    /// The colour of a button.
    pub control: Color,
    /// The corners of a button or a text field.
    #[field(unit = "units", min = 0)]
    pub radius: f32,
}

impl Default for UiTheme {
    fn default() -> Self {
        let (accent, control) = (Color::hex(0x3b74f2), Color::hex(0x343c52));
        Self { size: 720.0, margin: 24.0, fonts: Vec::new(), accent, control, radius: 12.0 }
    }
}
