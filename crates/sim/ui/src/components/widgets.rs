//! What a player can work, and the news of it.

use oriel_core::math::Vec2;
use oriel_ecs::{Component, Entity, Event, Label};

use crate::{Text, Ui};

/// Lets an element be clicked and have the focus. A `Button`, a `Slider` and a `TextField` bring one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Control {
    /// Without this it is dimmed, and does nothing.
    pub enabled: bool,
    /// Whether keys and gamepads work it. Set it to move the focus here, as soon as the element is shown.
    pub focused: bool,
    /// Kept by the engine: whether the mouse is over it.
    #[field(derived)]
    pub hovered: bool,
    /// Kept by the engine: whether it is being held down.
    #[field(derived)]
    pub pressed: bool,
    /// Kept by the engine: whether its `focused` has taken effect.
    #[field(derived)]
    pub(crate) active: bool,
}

impl Default for Control {
    fn default() -> Self {
        Self { enabled: true, focused: false, hovered: false, pressed: false, active: false }
    }
}

/// A control that looks like a button, around the element's `Text` and children. A `Panel` or a nine-slice `Image`
/// gives it another look.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(requires(Control))]
#[non_exhaustive]
pub struct Button {}

/// A control that picks a number.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Control), builders)]
#[non_exhaustive]
pub struct Slider {
    /// The number.
    pub value: f32,
    /// The number at its left end.
    pub min: f32,
    /// The number at its right end.
    pub max: f32,
    /// What the number moves by. With 0 a pointer moves it freely, and a key by a twentieth of the way.
    #[field(min = 0)]
    pub step: f32,
}

impl Default for Slider {
    fn default() -> Self {
        Self { value: 0.0, min: 0.0, max: 1.0, step: 0.0 }
    }
}

impl Slider {
    /// How far along it is, from 0 to 1.
    pub(crate) fn share(&self) -> f32 {
        ((self.value - self.min) / (self.max - self.min)).clamp(0.0, 1.0)
    }
}

/// A control that edits the element's `Text`, as one line. While it has the focus, the game gets no typing.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Control, Text), builders)]
#[non_exhaustive]
pub struct TextField {
    /// Shown, dimmed, while the text is empty.
    pub placeholder: String,
    /// The most characters that can be typed into it.
    #[field(max = 10_000)]
    pub max_length: u32,
    /// Kept by the engine: the bytes of UTF-8 before the caret. Past the end is the end.
    #[field(derived)]
    pub(crate) caret: u32,
    /// Kept by the engine: likewise, for the other end of the selection.
    #[field(derived)]
    pub(crate) mark: u32,
    /// Kept by the engine: how far the text has moved to the left.
    #[field(unit = "units", derived)]
    pub(crate) shift: f32,
    /// Kept by the engine: what an input method is putting together at the caret.
    #[field(derived)]
    pub(crate) draft: String,
}

impl Default for TextField {
    fn default() -> Self {
        let (placeholder, draft) = Default::default();
        Self { placeholder, max_length: 256, caret: u32::MAX, mark: u32::MAX, shift: 0.0, draft }
    }
}

impl TextField {
    /// The caret and the mark, within a text that the game may have replaced.
    pub(crate) fn ends(&self, text: &str) -> [usize; 2] {
        [self.caret, self.mark].map(|end| text.floor_char_boundary(end as usize))
    }
}

/// Clips an element's content, and lets the wheel, a drag and the focus move it. Give the element a size or a
/// `maxSize`; otherwise it scrolls when the screen is too small for it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(requires(Ui), builders)]
#[non_exhaustive]
pub struct Scroll {
    /// How far the content has moved left and up. The engine keeps it within the content.
    #[field(unit = "units")]
    pub offset: Vec2,
}

/// A player worked a control. It is sent before the update's fixed steps.
#[derive(Event, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UiEvent {
    /// The control.
    pub entity: Entity,
    /// Its `Name`, if it has one.
    pub name: String,
    /// What happened.
    pub kind: UiEventKind,
    /// A slider's number.
    pub value: f32,
    /// A text field's text.
    pub text: String,
}

/// What can happen to a control.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UiEventKind {
    /// A pointer went down and came up on it, or a key or a gamepad pressed it.
    #[default]
    Click,
    /// A slider's number or a text field's text changed.
    Change,
    /// Enter was pressed in a text field.
    Submit,
}

impl UiEvent {
    /// Whether it is a click on a control of this name.
    pub fn is_click(&self, name: &str) -> bool {
        self.kind == UiEventKind::Click && self.name == name
    }
}
