//! Paints the sticks and buttons of a touch screen, which `oriel-input` works. They lie behind the rest of the UI.

use oriel_core::{
    Color, Result,
    math::{UVec2, Vec2, vec2},
};
use oriel_ecs::{QueryState, World};
use oriel_input::{Input, InputDevice, TouchButton, TouchStick};

use super::brush::{Brush, Drawing, Shape};
use crate::rect::Rect;

#[derive(Default)]
pub struct Sticks {
    pub drawing: Drawing,
    queries: Option<(QueryState<&'static TouchStick>, QueryState<&'static TouchButton>)>,
}

impl Sticks {
    /// Says whether they look different.
    pub fn paint(&mut self, world: &mut World, pixels: UVec2) -> Result<bool> {
        let (sticks, buttons) = match &mut self.queries {
            Some(queries) => queries,
            None => self.queries.insert((QueryState::new(world)?, QueryState::new(world)?)),
        };
        let (is_touched, size) = (world.resource::<Input>()?.device() == InputDevice::Touch, pixels.as_vec2());
        let mut brush = Brush::new(1.0);
        let mut disc = |center: Vec2, push: Vec2, radius: f32, fill: Color, rim: f32| {
            let rect =
                Rect::around(center * size + push * size.min_element(), Vec2::splat(2.0 * radius * size.min_element()));
            if rect.size().is_finite() {
                let shape = Shape::new(rect, Shape::ROUND, fill);
                brush.shape(shape.with_border(size.min_element() / 300.0, Color::WHITE.with_alpha(rim)));
            }
        };
        let (base, knob) =
            (Color::BLACK.with_alpha(0.25), |held: bool| Color::WHITE.with_alpha(if held { 0.75 } else { 0.4 }));
        for stick in sticks.read(world).iter().filter(|stick| stick.always || is_touched) {
            disc(stick.center, Vec2::ZERO, stick.radius, base, 0.45);
            let push = stick.value * vec2(1.0, -1.0) * stick.radius * 0.8;
            disc(stick.center, push, stick.radius * 0.45, knob(push != Vec2::ZERO), 0.3);
        }
        for button in buttons.read(world).iter().filter(|button| button.always || is_touched) {
            disc(button.center, Vec2::ZERO, button.radius, base, 0.45);
            disc(
                button.center,
                Vec2::ZERO,
                button.radius * if button.held { 0.7 } else { 0.8 },
                knob(button.held),
                0.0,
            );
        }
        let differs = brush.drawing != self.drawing;
        self.drawing = brush.drawing;
        Ok(differs)
    }
}
