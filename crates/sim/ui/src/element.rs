//! One entity's UI components, copied and checked.
//!
//! Invariant: layout and painting see only elements that have passed [`Element::fault`], so every number is finite and
//! in its range.

use oriel_core::{
    Color,
    math::{Vec2, vec2},
};
use oriel_ecs::{Entity, World};

use crate::{Anchor, Bar, Button, Control, Image, Panel, Scroll, Slider, Text, TextField, Ui, UiFollow, UiTheme};

/// No length is greater, in units.
const LONGEST: f32 = 1e6;
pub const MOST_BYTES: usize = 65_536;

#[derive(Clone, PartialEq)]
pub struct Element {
    pub entity: Entity,
    pub ui: Ui,
    pub text: Option<Text>,
    pub panel: Option<Panel>,
    pub image: Option<Image>,
    pub bar: Option<Bar>,
    pub control: Option<Control>,
    pub button: bool,
    pub slider: Option<Slider>,
    pub field: Option<TextField>,
    pub scroll: Option<Scroll>,
    pub follow: Option<UiFollow>,
}

/// A component, and what it should have had.
pub type Fault = (&'static str, &'static str);

fn sized(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| (0.0..=LONGEST).contains(number))
}

fn finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= LONGEST)
}

fn colored(colors: &[Color]) -> bool {
    finite(bytemuck::cast_slice(colors))
}

fn pairs(pairs: &[Vec2]) -> &[f32] {
    bytemuck::cast_slice(pairs)
}

impl Element {
    pub fn read(world: &World, entity: Entity) -> Option<Self> {
        Some(Self {
            entity,
            ui: *world.try_get(entity)?,
            text: world.try_get(entity).cloned(),
            panel: world.try_get(entity).copied(),
            image: world.try_get(entity).copied(),
            bar: world.try_get(entity).copied(),
            control: world.try_get(entity).copied(),
            button: world.has::<Button>(entity),
            slider: world.try_get(entity).copied(),
            field: world.try_get(entity).cloned(),
            scroll: world.try_get(entity).copied(),
            follow: world.try_get(entity).copied(),
        })
    }

    pub fn fault(&self) -> Option<Fault> {
        let Self { ui, text, panel, image, bar, slider, field, scroll, follow, .. } = self;
        let text = |holds: fn(&Text) -> bool| text.as_ref().is_none_or(holds);
        let rules = [
            (sized(&[ui.width, ui.height]), "Ui", "a `width` and a `height` from 0 to a million"),
            (
                sized(pairs(&[ui.share, ui.min_size, ui.max_size])),
                "Ui",
                "a finite `share`, `minSize` and `maxSize`, 0 or more",
            ),
            (sized(&[ui.grow, ui.gap]), "Ui", "a finite `grow` and `gap`, 0 or more"),
            (finite(pairs(&[ui.offset, ui.margin, ui.padding])), "Ui", "a finite `offset`, `margin` and `padding`"),
            (finite(&[ui.opacity]), "Ui", "a finite `opacity`"),
            (text(|it| (1.0..=1000.0).contains(&it.size)), "Text", "a `size` from 1 to 1000"),
            (text(|it| (0.1..=10.0).contains(&it.line_height)), "Text", "a `lineHeight` from 0.1 to 10"),
            (text(|it| (1..=1000).contains(&it.weight)), "Text", "a `weight` from 1 to 1000"),
            (text(|it| sized(&[it.outline])), "Text", "a finite `outline`, 0 or more"),
            (text(|it| colored(&[it.color, it.outline_color])), "Text", "finite colours"),
            (text(|it| it.value.len() <= MOST_BYTES), "Text", "a `value` of at most 65,536 bytes"),
            (
                panel.is_none_or(|it| {
                    sized(&[it.radius, it.border, it.shadow]) && colored(&[it.color, it.border_color])
                }),
                "Panel",
                "finite colours, and a finite `radius`, `border` and `shadow`, 0 or more",
            ),
            (
                image.is_none_or(|it| {
                    sized(&it.slice.to_array())
                        && sized(&it.region.to_array())
                        && sized(&[it.radius])
                        && colored(&[it.color])
                }),
                "Image",
                "a finite `color`, and a finite `slice`, `region` and `radius`, 0 or more",
            ),
            (bar.is_none_or(|it| it.value.is_finite() && colored(&[it.color])), "Bar", "a finite `value` and `color`"),
            (
                slider.is_none_or(|it| {
                    (it.value + it.step + it.max - it.min).is_finite() && it.min < it.max && it.step >= 0.0
                }),
                "Slider",
                "finite numbers, a `max` above its `min`, and a `step` of 0 or more",
            ),
            (
                field.as_ref().is_none_or(|it| it.placeholder.len() <= MOST_BYTES),
                "TextField",
                "a `placeholder` of at most 65,536 bytes",
            ),
            (scroll.is_none_or(|it| it.offset.is_finite()), "Scroll", "a finite `offset`"),
            (
                follow.is_none_or(|it| it.offset.is_finite() && it.range >= 0.0),
                "UiFollow",
                "a finite `offset` and `range`",
            ),
        ];
        rules.into_iter().find(|rule| !rule.0).map(|(_, component, wanted)| (component, wanted))
    }

    /// Whether another is laid out as this one is, and differs at most in how it is placed and painted.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        let shape = |it: &Self| {
            let text = it.text.as_ref().map(|text| (text.size, text.font, text.weight, text.wrap, text.line_height));
            let image = it.image.map(|image| (image.texture, image.slice, image.region));
            let has = [it.panel.is_some(), it.bar.is_some(), it.slider.is_some(), it.field.is_some(), it.button];
            let ui = Ui { offset: Vec2::ZERO, opacity: 1.0, ..it.ui };
            (ui, text, image, has, it.scroll.is_some(), it.follow.is_some())
        };
        shape(self) == shape(other) && self.words() == other.words()
    }

    /// What its text shows.
    pub fn words(&self) -> Option<String> {
        let value = &self.text.as_ref()?.value;
        let Some(field) = &self.field else { return Some(value.clone()) };
        let (before, after) = value.split_at(field.ends(value)[0]);
        let words =
            if self.shows_placeholder() { field.placeholder.clone() } else { [before, &field.draft, after].concat() };
        Some(words.replace(['\n', '\r'], " "))
    }

    pub fn shows_placeholder(&self) -> bool {
        self.field
            .as_ref()
            .zip(self.text.as_ref())
            .is_some_and(|(field, text)| field.draft.is_empty() && text.value.is_empty())
    }

    pub fn fills(&self) -> bool {
        self.ui.anchor == Anchor::Fill
    }

    /// Whether its content is centred, unless it says otherwise.
    pub fn centres(&self) -> bool {
        self.button || self.fills()
    }

    pub fn is_sliced(&self) -> bool {
        self.image.is_some_and(|image| image.slice.max_element() > 0.0)
    }

    /// Whether the game has given it a background.
    pub fn is_styled(&self) -> bool {
        self.panel.is_some() || self.is_sliced()
    }

    pub fn has_background(&self) -> bool {
        self.is_styled() || self.button || self.field.is_some()
    }

    pub fn clips(&self) -> bool {
        self.ui.clip || self.scroll.is_some()
    }

    pub fn is_enabled(&self) -> bool {
        self.control.is_some_and(|control| control.enabled)
    }

    pub fn padding(&self, has_children: bool) -> Vec2 {
        let usual = match self.image.filter(|_| self.is_sliced()) {
            Some(Image { slice, .. }) => vec2(slice.x.max(slice.z), slice.y.max(slice.w)),
            None if self.field.is_some() => vec2(16.0, 10.0),
            None if self.button => vec2(24.0, 12.0),
            None if self.panel.is_some() && has_children => vec2(28.0, 24.0),
            None if self.panel.is_some() && self.text.is_some() => vec2(18.0, 10.0),
            // Room for the ring around what has the focus, and for the bar.
            None if self.scroll.is_some() => vec2(14.0, 6.0),
            None => Vec2::ZERO,
        };
        Vec2::select(self.ui.padding.cmplt(Vec2::ZERO), usual, self.ui.padding)
    }
}

impl UiTheme {
    pub(crate) fn fault(&self) -> Option<Fault> {
        let holds = sized(&[self.size, self.margin, self.radius]) && colored(&[self.accent, self.control]);
        let wanted = "finite colours, a finite `margin` and `radius`, and a `size` of 0, or from 1 to a million";
        (!holds || (self.size > 0.0 && self.size < 1.0)).then_some(("UiTheme", wanted))
    }
}
