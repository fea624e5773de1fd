//! A camera behind a character.
//!
//! Invariant: it lags and eases only in fixed steps, so it moves alike at any frame rate. It turns in every update.

use oriel_core::{
    Result,
    math::{Quat, Vec2, Vec3, exp, vec3},
};
use oriel_ecs::{Component, Entity, FixedTime, World};
use oriel_input::{Key, PlayerInput};
use oriel_physics::{CastFilter, Collider, HAS_3D, Physics};
use oriel_scene::Camera;

use crate::{Rig, STEEPEST, facing, look, not_negative, position_of};

/// A target that moves more metres than this at once has been teleported, and the camera cuts to it.
const LONGEST_CHASE: f32 = 5.0;
/// The seconds in which it backs out again by about two thirds, once a wall is out of the way.
const EASING: f32 = 0.25;

/// Stays behind a target, and in front of any wall. Dragging, the right stick or an axis called `look` turns it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Camera), builders)]
#[non_exhaustive]
pub struct FollowCamera {
    /// What it follows. With none, it stays where it is.
    pub target: Option<Entity>,
    /// How far above the target's position it looks.
    #[field(unit = "m")]
    pub height: f32,
    /// How far it is from there, with nothing in the way.
    #[field(unit = "m", min = 0)]
    pub distance: f32,
    /// How far to the left of -Z it looks. Turn the player's input by this about Y, so that forward is into the picture.
    #[field(unit = "rad")]
    pub yaw: f32,
    /// How far down it looks.
    #[field(unit = "rad")]
    pub pitch: f32,
    /// The least pitch.
    #[field(unit = "rad")]
    pub min_pitch: f32,
    /// The greatest.
    #[field(unit = "rad")]
    pub max_pitch: f32,
    /// How far behind a moving target it trails.
    #[field(unit = "s", min = 0)]
    pub lag: f32,
    /// How far it keeps from fixed and kinematic colliders.
    #[field(unit = "m", min = 0)]
    pub radius: f32,
    /// The layers of the colliders that it keeps out of.
    pub mask: u32,
    /// How strongly input turns it. With 0, it ignores input.
    #[field(min = 0)]
    pub sensitivity: f32,
    /// Whose input it takes.
    pub player: u32,
    /// Kept by the engine: the target that it last saw.
    followed: Option<Entity>,
    /// Kept by the engine: where that was.
    #[field(unit = "m")]
    seen: Vec3,
    /// Kept by the engine: how far it trails.
    #[field(unit = "m")]
    trail: Vec3,
    /// Kept by the engine: how far walls have pushed it in.
    #[field(unit = "m")]
    pushed: f32,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self {
            target: None,
            height: 1.5,
            distance: 6.0,
            yaw: 0.0,
            pitch: 0.35,
            min_pitch: -0.5,
            max_pitch: 1.3,
            lag: 0.1,
            radius: 0.25,
            mask: u32::MAX,
            sensitivity: 1.0,
            player: 0,
            followed: None,
            seen: Vec3::ZERO,
            trail: Vec3::ZERO,
            pushed: 0.0,
        }
    }
}

impl FollowCamera {
    /// One that follows this entity.
    pub fn new(target: Entity) -> Self {
        Self::default().with_target(Some(target))
    }

    /// The level direction in the world that a stick means, whose +Y is into the picture.
    pub fn heading(&self, stick: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * vec3(stick.x, 0.0, -stick.y)
    }

    /// How much of a move its ball can make.
    fn room(&self, world: &World, from: Vec3, direction: Vec3, distance: f32) -> f32 {
        let filter = self.target.into_iter().fold(CastFilter::default(), CastFilter::with_ignore);
        let filter = filter.with_mask(self.mask).with_dynamic(false);
        let cast = |physics: &Physics| {
            match physics.cast_shape(&Collider::ball(self.radius), from, direction, distance, filter) {
                Ok(hit) if hit.is_none_or(|hit| hit.distance > 0.0) => hit.map(|hit| hit.distance),
                // Its ball has no size, or starts in a wall.
                _ => Some(physics.cast_ray(from, direction, distance, filter).ok()??.distance - self.radius),
            }
        };
        let found = if HAS_3D { world.resource().ok().and_then(cast) } else { None };
        found.map_or(distance, |room| room.max(0.0))
    }
}

impl Rig for FollowCamera {
    const NAME: &str = "FollowCamera";
    const FOLLOWS: bool = true;

    fn player(&self) -> u32 {
        self.player
    }

    fn fault(&self) -> Option<&'static str> {
        let sizes = [self.distance, self.lag, self.radius, self.sensitivity, self.max_pitch - self.min_pitch];
        match ((self.height + self.yaw + self.pitch).is_finite(), not_negative(&sizes)) {
            (false, _) => Some("a finite `height`, `yaw` and `pitch`"),
            (_, false) => {
                Some("a `distance`, `lag`, `radius` and `sensitivity` of 0 or more, and `minPitch` at most `maxPitch`")
            }
            _ => None,
        }
    }

    fn advance(&mut self, world: &World, _: Entity, input: Option<&PlayerInput>) -> Result<Option<(Vec3, Quat)>> {
        let Some(position) = position_of(world, self.target) else { return Ok(None) };
        let moved = position - std::mem::replace(&mut self.seen, position);
        let is_chasing = moved.length() <= LONGEST_CHASE && self.trail.is_finite();
        if std::mem::replace(&mut self.followed, self.target) != self.target || !is_chasing {
            (self.trail, self.pushed) = (Vec3::ZERO, 0.0);
        } else if input.is_none() {
            let delta = world.resource::<FixedTime>()?.delta;
            // What is too small to see goes, so that a camera at rest stops changing.
            let trail = (self.trail - moved) * exp(-delta / self.lag);
            self.trail = if trail.length() > 1e-4 { trail } else { Vec3::ZERO };
            self.pushed = (self.pushed * exp(-delta / EASING) - 1e-4).max(0.0);
        }
        if let Some(input) = input {
            let turn = look(world, input, &[Key::MouseLeft, Key::MouseRight])? * self.sensitivity;
            (self.yaw, self.pitch) = (self.yaw + turn.x, self.pitch + turn.y);
        }
        self.pitch = self.pitch.clamp(self.min_pitch, self.max_pitch).clamp(-STEEPEST, STEEPEST);

        // It may not trail through a corner that its target has gone round.
        let (head, rotation) = (position + Vec3::Y * self.height, facing(self.yaw, self.pitch));
        let focus = head + self.trail.normalize_or_zero() * self.room(world, head, self.trail, self.trail.length());
        let back = rotation * Vec3::Z;
        self.pushed = self.pushed.max(self.distance - self.room(world, focus, back, self.distance)).min(self.distance);
        Ok(Some((focus + back * (self.distance - self.pushed), rotation)))
    }
}
