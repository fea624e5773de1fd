//! What a camera does to its picture. Each goes on the camera's entity, but for `Outline`.

use oriel_assets::Texture;
use oriel_core::{Color, Handle};
use oriel_ecs::Component;
pub use oriel_frame::channels::Setting;

/// A component that the renderer has an effect for, under the same name.
#[doc(hidden)]
pub trait Effect: Component + Clone + Default + PartialEq {
    /// Whether one that is on no camera applies to every view that has none of its own.
    const OF_WORLD: bool = false;

    fn setting(&self) -> Setting {
        Setting::default()
    }
}

fn numbers(numbers: &[f32]) -> Setting {
    Setting { numbers: numbers.into(), ..Setting::default() }
}

/// Smooths the edges of meshes, with four samples in each pixel.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Msaa {}

/// Smooths the steps that it finds in the finished picture. It is the cheapest, and the least true.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fxaa {}

/// Smooths edges, highlights and noise, by blending each frame with those before it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Taa {
    /// How many frames a shot is the mean of. It does not change what play costs.
    #[field(min = 1, max = 256)]
    pub samples: u32,
    /// The width that a pixel's samples are spread over. More is softer.
    #[field(unit = "px", min = 0, max = 4)]
    pub spread: f32,
}

/// Makes bright things glow, by spreading a share of all light over its surroundings.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Bloom {
    /// The share that is spread.
    #[field(min = 0, max = 1)]
    pub intensity: f32,
    /// How far: 0 is a tight halo, and 1 a veil over the whole picture.
    #[field(min = 0, max = 1)]
    pub spread: f32,
    /// Only exposed light above this is spread. 1 is white.
    #[field(min = 0)]
    pub threshold: f32,
}

/// Moves the exposure from the camera's `ev100` to what the picture needs, as an eye does.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct AutoExposure {
    /// How much brighter than middle grey the typical surface is shown.
    #[field(unit = "EV", min = -10, max = 10)]
    pub compensation: f32,
    /// The lowest exposure value, below which the dark stays dark.
    #[field(unit = "EV", min = -30, max = 30)]
    pub min_ev100: f32,
    /// The highest. It wins if it is below the lowest.
    #[field(unit = "EV", min = -30, max = 30)]
    pub max_ev100: f32,
    /// The time to get 63% of the way to brighter light.
    #[field(unit = "s", min = 0)]
    pub to_bright: f32,
    /// Likewise to dimmer light.
    #[field(unit = "s", min = 0)]
    pub to_dark: f32,
}

/// Blurs what is out of focus, as the lens of a 35 mm camera with this field of view would.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct DepthOfField {
    /// How far ahead things are sharp.
    #[field(unit = "m", min = 0.001)]
    pub distance: f32,
    /// The focal length over the aperture. Half as much is twice the blur.
    #[field(min = 0.001)]
    pub f_stop: f32,
    /// The largest radius of blur, as a fraction of the picture's height.
    #[field(min = 0, max = 0.1)]
    pub max_blur: f32,
}

/// Darkens the picture towards its corners.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Vignette {
    /// The share of light that the corners lose.
    #[field(min = 0, max = 1)]
    pub intensity: f32,
    /// Where it starts, from 0 in the middle to 1 in the corners.
    #[field(min = 0, max = 0.99)]
    pub radius: f32,
}

/// Changes colours after tone mapping: their contrast and saturation, and then by a table.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct ColorGrading {
    /// A `.cube` file, a volume, or a picture of N squares side by side that is N pixels high.
    pub lut: Handle<Texture>,
    /// How much of the table's change is made.
    #[field(min = 0, max = 1)]
    pub strength: f32,
    /// 1 leaves it as it is.
    #[field(min = 0, max = 4)]
    pub contrast: f32,
    /// 0 is grey, and 1 leaves it as it is. Under `DisplayP3`, more may go past sRGB.
    #[field(min = 0, max = 4)]
    pub saturation: f32,
}

/// Draws a line round this entity's meshes and its descendants'. A `Portal` or an `hdr` target shows none.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Outline {
    /// Its colour, which is not lit or tone mapped.
    #[field(min = 0)]
    pub color: Color,
    /// Its width.
    #[field(unit = "px", min = 0, max = 32)]
    pub width: f32,
    /// Whether it also goes round what is hidden behind other things.
    pub through: bool,
}

/// Bends the picture as a wide lens does. Picking and labels follow.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Distortion {
    /// Above 0 it is a barrel, whose middle is magnified by this much more than 1. Below, it is a pincushion.
    #[field(min = -0.25, max = 1)]
    pub amount: f32,
}

/// On the main camera, asks for Display-P3 in place of sRGB. The report's `effects` say whether that was granted.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DisplayP3 {}

/// Says how soon meshes give way to their coarser levels. One that is on no camera is for all that have none.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct LevelOfDetail {
    /// Multiplies the coverage of each level. At 2 they come at half the distance, and at 0 never.
    #[field(min = 0, max = 1000)]
    pub bias: f32,
}

impl Effect for Msaa {}
impl Effect for Fxaa {}
impl Effect for DisplayP3 {}

impl Effect for Outline {
    const OF_WORLD: bool = true;
}

impl Effect for LevelOfDetail {
    const OF_WORLD: bool = true;

    fn setting(&self) -> Setting {
        numbers(&[self.bias])
    }
}

impl Effect for Taa {
    fn setting(&self) -> Setting {
        Setting { variant: self.samples | ((self.spread * 64.0) as u32) << 16, ..numbers(&[self.spread]) }
    }
}

impl Effect for Bloom {
    fn setting(&self) -> Setting {
        numbers(&[self.intensity, self.spread, self.threshold])
    }
}

impl Effect for AutoExposure {
    fn setting(&self) -> Setting {
        numbers(&[self.compensation, self.min_ev100, self.max_ev100, self.to_bright, self.to_dark])
    }
}

impl Effect for DepthOfField {
    fn setting(&self) -> Setting {
        numbers(&[self.distance, self.f_stop, self.max_blur])
    }
}

impl Effect for Vignette {
    fn setting(&self) -> Setting {
        numbers(&[self.intensity, self.radius])
    }
}

impl Effect for ColorGrading {
    fn setting(&self) -> Setting {
        Setting { asset: self.lut.guid(), ..numbers(&[self.strength, self.contrast, self.saturation]) }
    }
}

impl Effect for Distortion {
    fn setting(&self) -> Setting {
        numbers(&[self.amount])
    }
}

impl Default for LevelOfDetail {
    fn default() -> Self {
        Self { bias: 1.0 }
    }
}

impl Default for Taa {
    fn default() -> Self {
        Self { samples: 16, spread: 1.0 }
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self { intensity: 0.08, spread: 0.65, threshold: 0.0 }
    }
}

impl Default for AutoExposure {
    fn default() -> Self {
        Self { compensation: 0.0, min_ev100: -4.0, max_ev100: 18.0, to_bright: 0.4, to_dark: 1.5 }
    }
}

impl Default for DepthOfField {
    fn default() -> Self {
        Self { distance: 5.0, f_stop: 0.5, max_blur: 0.02 }
    }
}

impl Default for Vignette {
    fn default() -> Self {
        Self { intensity: 0.6, radius: 0.3 }
    }
}

impl Default for ColorGrading {
    fn default() -> Self {
        Self { lut: Handle::NONE, strength: 1.0, contrast: 1.0, saturation: 1.0 }
    }
}

impl Default for Outline {
    fn default() -> Self {
        Self { color: Color::rgb(1.0, 0.45, 0.02), width: 3.0, through: false }
    }
}

impl Default for Distortion {
    fn default() -> Self {
        Self { amount: 0.2 }
    }
}
