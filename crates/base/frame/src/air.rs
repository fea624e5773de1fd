//! The channels of the sky and of probes.

use oriel_core::{
    Color, Guid,
    math::{Quat, Vec3, exp, vec2, vec3},
};
use serde::{Deserialize, Serialize};

use crate::Channel;

/// The air that takes the place of the environment's map and gradient, if any.
pub const ATMOSPHERE: Channel<Option<Atmosphere>> = Channel::new("atmosphere");
/// The light probes in use.
pub const LIGHT_PROBES: Channel<Vec<Irradiance>> = Channel::new("light-probes");
/// All reflection probes, the smallest first, and then all cube cameras.
pub const CAPTURES: Channel<Vec<Capture>> = Channel::new("captures");

/// The most light probes in use at once.
pub const MOST_IRRADIANCES: usize = 64;
/// The most reflection probes, and the most cube cameras.
pub const MOST_CAPTURES: usize = 16;

/// A clear sky.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atmosphere {
    /// The unit direction towards the sun.
    pub to_sun: Vec3,
    /// How much dust and mist there is. A clear day has 1.
    pub haze: f32,
    /// The sun's light above the air, with a unit of the environment's `luminance`.
    pub illuminance: Vec3,
    /// The reflectance of the ground.
    pub ground: Color,
    /// The sky's own light, in the same unit.
    pub night: Vec3,
}

impl Atmosphere {
    /// The share of light from a unit direction that reaches the ground. `atmosphere.wgsl` has the same air.
    pub fn transmittance(&self, toward: Vec3) -> Vec3 {
        let (cosine, heights, level) = (toward.y.max(0.0), vec2(8.0, 1.2), vec2(35.34, 91.24));
        let crossed = heights * level / ((level - 1.0) * cosine + 1.0);
        let ozone = 15.0 / (1.0 - 0.992 * (1.0 - cosine * cosine)).sqrt();
        let depth = vec3(5.802e-3, 13.558e-3, 33.1e-3) * crossed.x + vec3(0.65e-3, 1.881e-3, 0.085e-3) * ozone;
        let above_horizon = (toward.y * 50.0 + 0.5).clamp(0.0, 1.0);
        (-depth - 0.025 * self.haze * crossed.y).map(exp) * above_horizon
    }
}

/// Light that is known near a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Irradiance {
    /// The point.
    pub centre: Vec3,
    /// How far it counts. Above 0.
    pub radius: f32,
    /// Lux, as factors of 1, x, y, z, xy, yz, zx, x² - y² and 3z² - 1 of a normal.
    pub terms: [Vec3; 9],
}

/// The scene as seen from a point, in every direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// Its identity.
    pub id: u64,
    /// The point.
    pub position: Vec3,
    /// Nothing nearer is drawn.
    pub near: f32,
    /// Nothing farther is drawn.
    pub far: f32,
    /// The layers that it sees.
    pub layers: u32,
    /// The texels along a face: a power of two.
    pub side: u32,
    /// When it is drawn again, besides when any of the above changes.
    pub refresh: Refresh,
    /// A change to this has it drawn again.
    pub revision: u32,
    /// What reads it.
    pub reader: Reader,
}

impl Capture {
    /// Whether it is a cube camera's.
    pub fn is_camera(&self) -> bool {
        matches!(self.reader, Reader::Materials(_))
    }
}

/// When a [`Capture`] is drawn again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refresh {
    /// Never.
    Once,
    /// When what it may see has changed.
    OnChange,
    /// As soon as it is its turn.
    Continuous,
}

/// What a [`Capture`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reader {
    /// It lights what is in a box.
    Lighting(Room),
    /// It stands in for this cube texture in materials.
    Materials(Guid),
}

/// A box around a capture's point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// How it is turned.
    pub rotation: Quat,
    /// Half of its sides.
    pub half_size: Vec3,
    /// How far outside it the light fades away.
    pub blend: f32,
    /// Whether what was captured is taken to lie on its walls, and not far away.
    pub projected: bool,
}
