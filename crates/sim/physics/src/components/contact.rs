//! What physics tells a game: contacts as they happen, and what a cast found.

use oriel_core::math::{Vec2, Vec3};
use oriel_ecs::{Entity, Event};

/// Which colliders a cast or an overlap can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastFilter {
    /// Only those on one of these layers.
    pub mask: u32,
    /// Not this entity's collider, nor any of its body's.
    pub ignore: Option<Entity>,
    /// Whether sensors count.
    pub sensors: bool,
    /// Whether dynamic bodies and characters count.
    pub dynamic: bool,
}

impl Default for CastFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignore: None, sensors: false, dynamic: true }
    }
}

impl CastFilter {
    /// Sets `mask`.
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets `ignore`.
    #[must_use]
    pub fn with_ignore(self, entity: Entity) -> Self {
        Self { ignore: Some(entity), ..self }
    }

    /// Sets `sensors`.
    #[must_use]
    pub fn with_sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Sets `dynamic`.
    #[must_use]
    pub fn with_dynamic(self, dynamic: bool) -> Self {
        Self { dynamic, ..self }
    }
}

macro_rules! reports {
    ($contact:ident, $hit:ident, $vector:ty) => {
        /// Two colliders began or ceased to touch. One that has ceased may have been despawned.
        #[derive(Event, Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $contact {
            /// One collider's entity: the sensor if there is one, or else the character if there is one.
            pub a: Entity,
            /// The other's.
            pub b: Entity,
            /// Whether they began.
            pub started: bool,
            /// Whether one is a sensor. Such a contact, like one that ends, has no point, normal or speed.
            pub sensor: bool,
            /// Where they met.
            #[field(unit = "m")]
            pub point: $vector,
            /// From `a` towards `b`, of unit length.
            pub normal: $vector,
            /// How fast they were closing.
            #[field(unit = "m/s")]
            pub speed: f32,
        }

        impl $contact {
            /// What `entity` touched, if it is one of the two.
            pub fn other(&self, entity: Entity) -> Option<Entity> {
                (entity == self.a).then_some(self.b).or((entity == self.b).then_some(self.a))
            }
        }

        /// The first collider in the way of a ray or a shape.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $hit {
            /// The collider's entity.
            pub entity: Entity,
            /// How far the ray or shape went, in metres: 0 if it began inside.
            pub distance: f32,
            /// Where it touched.
            pub point: $vector,
            /// Out of the collider there.
            pub normal: $vector,
        }
    };
}

reports!(Contact, CastHit, Vec3);
reports!(Contact2d, CastHit2d, Vec2);
