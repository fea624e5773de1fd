//! Paints the sticks and buttons of a touch screen, which `oriel-input` works. They lie behind the rest of the UI.

use oriel_core::{
    Color, Result,
    math::{UVec2, Vec2, vec2},
};
use oriel_ecs::{Entity, QueryState, World};
use oriel_input::{Input, InputDevice, TouchButton, TouchStick};

use super::brush::{Brush, Drawing, Shape};
use crate::{gather::Reported, rect::Rect};

type All<T> = QueryState<(Entity, &'static T)>;

#[derive(Default)]
pub struct Sticks {
    pub drawing: Drawing,
    /// Whether there are any, shown or not.
    any: bool,
    queries: Option<(All<TouchStick>, All<TouchButton>)>,
    reported: Reported,
}

impl Sticks {
    /// Says whether they look different, or are the first: the renderer then prepares for the first touch.
    pub fn paint(&mut self, world: &mut World, pixels: UVec2) -> Result<bool> {
        let (sticks, buttons) = match &mut self.queries {
            Some(queries) => queries,
            None => self.queries.insert((QueryState::new(world)?, QueryState::new(world)?)),
        };
        let (is_touched, size) = (world.resource::<Input>()?.device() == InputDevice::Touch, pixels.as_vec2());
        let (mut brush, mut any, mut faulty) = (Brush::new(1.0), false, Vec::new());
        let mut is_sound = |entity: Entity, component: &'static str, center: Vec2, radius: f32| {
            let holds = center.is_finite() && radius.is_finite() && radius > 0.0;
            faulty.extend((!holds).then_some((entity, component)));
            any = true;
            holds
        };
        let mut disc = |center: Vec2, push: Vec2, radius: f32, fill: Color, rim: f32| {
            let side = size.min_element();
            let rect = Rect::around(center * size + push * side, Vec2::splat(2.0 * radius * side));
            if rect.size().is_finite() {
                brush.shape(
                    Shape::new(rect, Shape::ROUND, fill).with_border(side / 300.0, Color::WHITE.with_alpha(rim)),
                );
            }
        };
        let base = Color::BLACK.with_alpha(0.25);
        let knob = |held: bool| Color::WHITE.with_alpha(if held { 0.75 } else { 0.4 });
        for (entity, &TouchStick { center, radius, value, always, .. }) in sticks.read(world).iter() {
            if is_sound(entity, "TouchStick", center, radius) && (always || is_touched) {
                disc(center, Vec2::ZERO, radius, base, 0.45);
                disc(center, value * vec2(0.8, -0.8) * radius, radius * 0.45, knob(value != Vec2::ZERO), 0.3);
            }
        }
        for (entity, &TouchButton { center, radius, held, always, .. }) in buttons.read(world).iter() {
            if is_sound(entity, "TouchButton", center, radius) && (always || is_touched) {
                disc(center, Vec2::ZERO, radius, base, 0.45);
                disc(center, Vec2::ZERO, radius * if held { 0.7 } else { 0.8 }, knob(held), 0.0);
            }
        }
        for (entity, component) in faulty {
            self.reported.fault(world, entity, (component, "a finite `center`, and a finite `radius` above 0"));
        }
        let differs = brush.drawing != self.drawing || any != self.any;
        (self.drawing, self.any) = (brush.drawing, any);
        Ok(differs)
    }
}
