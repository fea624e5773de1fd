//! A camera for looking at one thing from all sides.
//!
//! Invariant: its place follows from its fields and its target alone.

use oriel_core::{
    Result,
    math::{Quat, Vec3, exp},
};
use oriel_ecs::{Component, Entity, Time, World};
use oriel_input::{Key, PlayerInput};
use oriel_scene::Camera;

use crate::{Rig, STEEPEST, facing, is_dragging, look, not_negative, position_of};

/// Circles a point. Dragging, the right stick or an axis called `look` turns it; the right or middle button pans; the
/// wheel or the triggers zoom.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct OrbitCamera {
    /// What `focus` is measured from. With none, that is the origin.
    pub target: Option<Entity>,
    /// The point that it looks at.
    #[field(unit = "m")]
    pub focus: Vec3,
    /// How far it is from that.
    #[field(unit = "m", min = 0)]
    pub distance: f32,
    /// The nearest that it comes.
    #[field(unit = "m", min = 0)]
    pub min_distance: f32,
    /// The furthest that it goes.
    #[field(unit = "m", min = 0)]
    pub max_distance: f32,
    /// How far to the left of -Z it looks.
    #[field(unit = "rad")]
    pub yaw: f32,
    /// How far down it looks.
    #[field(unit = "rad")]
    pub pitch: f32,
    /// How strongly input moves it. With 0, it ignores input.
    #[field(min = 0)]
    pub sensitivity: f32,
    /// Whose input it takes.
    pub player: u32,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self {
            target: None,
            focus: Vec3::ZERO,
            distance: 6.0,
            min_distance: 0.1,
            max_distance: 1000.0,
            yaw: 0.0,
            pitch: 0.4,
            sensitivity: 1.0,
            player: 0,
        }
    }
}

impl Rig for OrbitCamera {
    const NAME: &str = "OrbitCamera";
    const FOLLOWS: bool = true;

    fn player(&self) -> u32 {
        self.player
    }

    fn fault(&self) -> Option<&'static str> {
        let sizes = [self.distance, self.sensitivity, self.min_distance, self.max_distance - self.min_distance];
        match (self.focus.is_finite() && (self.yaw + self.pitch).is_finite(), not_negative(&sizes)) {
            (false, _) => Some("a finite `focus`, `yaw` and `pitch`"),
            (_, false) => Some("a `sensitivity` and distances of 0 or more, and `minDistance` at most `maxDistance`"),
            _ => None,
        }
    }

    fn advance(&mut self, world: &World, _: Entity, input: Option<&PlayerInput>) -> Result<Option<(Vec3, Quat)>> {
        if let Some(input) = input {
            let turn = look(world, input, &[Key::MouseLeft])? * self.sensitivity;
            (self.yaw, self.pitch) = (self.yaw + turn.x, self.pitch + turn.y);
            let pulled = (input.triggers().x - input.triggers().y) * world.resource::<Time>()?.delta;
            self.distance *= exp(((input.wheel().y * 0.12 + pulled * 1.5) * self.sensitivity).clamp(-9.0, 9.0));
            if is_dragging(input, &[Key::MouseRight, Key::MouseMiddle]) {
                let slide = Vec3::new(-input.motion().x, input.motion().y, 0.0) * self.distance * self.sensitivity;
                self.focus += facing(self.yaw, self.pitch) * slide * 0.0015;
            }
        }
        self.pitch = self.pitch.clamp(-STEEPEST, STEEPEST);
        self.distance = self.distance.clamp(self.min_distance, self.max_distance);
        let origin = if self.target.is_some() { position_of(world, self.target) } else { Some(Vec3::ZERO) };
        let rotation = facing(self.yaw, self.pitch);
        Ok(origin.map(|origin| (origin + self.focus + rotation * Vec3::Z * self.distance, rotation)))
    }
}
