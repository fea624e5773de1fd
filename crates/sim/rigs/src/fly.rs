//! A camera that goes anywhere.
//!
//! Invariant: its `Transform` is its only state, so a game may write that at any time.

use oriel_core::{
    Result,
    math::{Quat, Vec2, Vec3, asin, atan2, vec3},
};
use oriel_ecs::{Component, Entity, Time, World};
use oriel_input::{Key, PlayerInput};
use oriel_scene::Camera;

use crate::{Rig, STEEPEST, facing, look, not_negative};

/// Flies by WASD, the left stick or an axis called `move`, with E and Q or the triggers for up and down, and Shift for
/// haste. Dragging, the right stick or an axis called `look` turns it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct FlyCamera {
    /// How fast it flies.
    #[field(unit = "m/s", min = 0)]
    pub speed: f32,
    /// How many times faster it is with Shift.
    #[field(min = 0)]
    pub boost: f32,
    /// How strongly input turns it.
    #[field(min = 0)]
    pub sensitivity: f32,
    /// Whose input it takes.
    pub player: u32,
}

impl Default for FlyCamera {
    fn default() -> Self {
        Self { speed: 5.0, boost: 4.0, sensitivity: 1.0, player: 0 }
    }
}

impl Rig for FlyCamera {
    const NAME: &str = "FlyCamera";
    const FOLLOWS: bool = false;

    fn player(&self) -> u32 {
        self.player
    }

    fn fault(&self) -> Option<&'static str> {
        let is_sound = not_negative(&[self.speed, self.boost, self.sensitivity]);
        (!is_sound).then_some("a `speed`, `boost` and `sensitivity` of 0 or more")
    }

    fn advance(&mut self, world: &World, entity: Entity, input: Option<&PlayerInput>) -> Result<Option<(Vec3, Quat)>> {
        let Some(input) = input else { return Ok(None) };
        let turn = look(world, input, &[Key::MouseLeft, Key::MouseRight])? * self.sensitivity;
        let keys = Vec2::new(input.axis(Key::KeyA, Key::KeyD), input.axis(Key::KeyS, Key::KeyW));
        let level = if input.has_axis("move") { input.vector("move") } else { keys + input.left_stick() };
        let rise = input.axis(Key::KeyQ, Key::KeyE) + input.triggers().y - input.triggers().x;
        if (turn, level, rise) == Default::default() {
            return Ok(None);
        }
        let place = oriel_physics::place(world, entity);
        // Its right stays level even when it looks straight down, where its forward says nothing of yaw.
        let (right, down) = (place.right(), asin((-place.forward().y).clamp(-1.0, 1.0)));
        let rotation = facing(atan2(-right.z, right.x) + turn.x, (down + turn.y).clamp(-STEEPEST, STEEPEST));
        let heading = (rotation * vec3(level.x, 0.0, -level.y) + Vec3::Y * rise).clamp_length_max(1.0);
        let haste = if input.held(Key::ShiftLeft) || input.held(Key::ShiftRight) { self.boost } else { 1.0 };
        Ok(Some((place.position + heading * self.speed * haste * world.resource::<Time>()?.delta, rotation)))
    }
}
