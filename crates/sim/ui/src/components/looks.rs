//! What an element shows. One may have several: they are drawn in the order panel, image, bar, text.

use oriel_assets::{Font, Texture};
use oriel_core::{Color, Handle, math::Vec4};
use oriel_ecs::{Component, Label};

use crate::Ui;

/// Words, shaped and wrapped to the element's width. They come before its children.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Text {
    /// What it says. `\n` starts a line.
    pub value: String,
    /// The height of its font's em square.
    #[field(unit = "units", min = 1, max = 1000)]
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// Its font, ahead of those of the `UiTheme`.
    pub font: Handle<Font>,
    /// 400 is regular and 700 bold. It needs a variable font, as the built-in one is.
    #[field(min = 1, max = 1000)]
    pub weight: u16,
    /// Where its lines are in its width.
    pub align: TextAlign,
    /// Whether a line that is too long is broken.
    pub wrap: bool,
    /// From one line to the next, as a multiple of `size`.
    #[field(min = 0.1, max = 10)]
    pub line_height: f32,
    /// The width of a rim around its letters, up to a quarter of `size`.
    #[field(unit = "units", min = 0)]
    pub outline: f32,
    /// The rim's colour.
    pub outline_color: Color,
    /// Whether it has a soft shadow where it lies straight on the game's picture.
    pub shadow: bool,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            value: String::new(),
            size: 24.0,
            color: Color::WHITE,
            font: Handle::NONE,
            weight: 500,
            align: TextAlign::Auto,
            wrap: true,
            line_height: 1.25,
            outline: 0.0,
            outline_color: Color::BLACK,
            shadow: true,
        }
    }
}

impl Text {
    /// These words, in the default style.
    pub fn new(value: impl Into<String>) -> Self {
        Self { value: value.into(), ..Self::default() }
    }
}

/// Where lines are in their width.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TextAlign {
    /// At the side where its script starts. In a button, the centre.
    #[default]
    Auto,
    Left,
    Center,
    Right,
}

/// A rounded box behind an element. The game does not get a click on it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Panel {
    /// Its colour.
    pub color: Color,
    /// Of its corners. One that fills the screen has none, nor a border or a shadow.
    #[field(unit = "units", min = 0)]
    pub radius: f32,
    /// The width of its rim, which lies inside it.
    #[field(unit = "units", min = 0)]
    pub border: f32,
    /// The rim's colour.
    pub border_color: Color,
    /// How far its shadow spreads. Only an element of the screen, or an anchored one, casts it.
    #[field(unit = "units", min = 0)]
    pub shadow: f32,
}

impl Default for Panel {
    fn default() -> Self {
        let (color, border_color) = (Color::hex(0x141926).with_alpha(0.9), Color::WHITE.with_alpha(0.1));
        Self { color, radius: 20.0, border: 1.0, border_color, shadow: 24.0 }
    }
}

/// A texture in an element. By itself it has a unit for each texel.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Image {
    /// The texture.
    pub texture: Handle<Texture>,
    /// Multiplies it.
    pub color: Color,
    /// How it fills a box of another shape.
    pub fit: ImageFit,
    /// Makes it a nine-slice panel: the left, top, right and bottom edges that keep their size as the rest stretches.
    #[field(unit = "texels", min = 0)]
    pub slice: Vec4,
    /// The x, y, width and height of the part to show. With no width, it is all shown.
    #[field(unit = "texels", min = 0)]
    pub region: Vec4,
    /// Of its corners.
    #[field(unit = "units", min = 0)]
    pub radius: f32,
    /// Whether enlarged texels stay square.
    pub pixelated: bool,
}

impl Image {
    /// All of this texture.
    pub fn new(texture: Handle<Texture>) -> Self {
        Self { texture, ..Self::default() }
    }
}

/// How an image fills a box of another shape.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFit {
    /// All of it is shown, in its own shape.
    #[default]
    Contain,
    /// It covers the box, in its own shape, and the rest is cut off.
    Cover,
    /// It takes the box's shape.
    Stretch,
}

/// A bar that is partly filled, such as one of health.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Bar {
    /// How much is filled, from 0 to 1.
    pub value: f32,
    /// The colour of that part.
    pub color: Color,
}

impl Default for Bar {
    fn default() -> Self {
        Self { value: 1.0, color: Color::hex(0x46d17d) }
    }
}
