//! Why two things touch, or do not.

use oriel_ecs::{Entity, World};

use crate::{HAS_2D, HAS_3D, three, two};

/// What physics says of two entities.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Whether a collider of each touches, and stops, the other.
    pub touching: bool,
    /// Why not, as a word for programs.
    pub reason: Option<&'static str>,
    /// What to do about that.
    pub hint: String,
    /// The entities that it is about: two colliders, or one at fault.
    pub about: Vec<Entity>,
    /// How many metres apart the two are, if that is known.
    pub distance: Option<f32>,
}

impl Verdict {
    pub(crate) fn no(reason: &'static str, about: &[Entity], hint: impl Into<String>) -> Self {
        Self { touching: false, reason: Some(reason), hint: hint.into(), about: about.into(), distance: None }
    }
}

/// Of all pairs of a collider at or under `a` and one at or under `b`, tells of that which is nearest to touching.
pub fn why_touch(world: &World, a: Entity, b: Entity) -> Verdict {
    let in_3d = if HAS_3D { three::engine::why_touch(world, a, b) } else { Err(vec![a, b]) };
    let in_2d = if HAS_2D { two::engine::why_touch(world, a, b) } else { Err(vec![a, b]) };
    let lacking = match (in_3d, in_2d) {
        (Ok(verdict), _) | (_, Ok(verdict)) => return verdict,
        (Err(in_3d), Err(in_2d)) => [a, b].into_iter().find(|it| in_3d.contains(it) && in_2d.contains(it)),
    };
    match lacking {
        Some(entity) => {
            Verdict::no("no-collider", &[entity], "give it a `Collider`; a mesh or a `RigidBody` has no shape")
        }
        None => Verdict::no("different-dimensions", &[a, b], "give both a `Collider`, or both a `Collider2d`"),
    }
}
