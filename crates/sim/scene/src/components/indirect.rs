//! Light that comes by way of other surfaces: what a camera finds on its own screen, and what probes hold.

use oriel_assets::Texture;
use oriel_core::{Handle, math::Vec3};
use oriel_ecs::{Component, Label};

use crate::{Effect, Setting, Transform};

/// How much work an effect may do.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For phones and small views.
    Low,
    /// For most games.
    #[default]
    Medium,
    /// For strong GPUs and still pictures.
    High,
}

/// On a camera: shades creases and contacts from the environment and from probes.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// Nothing farther from a point shades it.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub radius: f32,
    /// How deep things are taken to be. At high quality, closed meshes that are deeper are measured.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub thickness: f32,
    /// 1 is true to life.
    #[field(min = 0, max = 1)]
    pub strength: f32,
    /// How many samples it takes.
    pub quality: Quality,
}

/// On a camera: surfaces in view light each other, over any number of bounces. What gives light also hides the
/// environment, so this includes ambient occlusion.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct ScreenSpaceBounce {
    /// Nothing farther from a point lights it.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub radius: f32,
    /// How deep things are taken to be. At high quality, closed meshes that are deeper are measured.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub thickness: f32,
    /// 1 is true to life.
    #[field(min = 0, max = 1)]
    pub strength: f32,
    /// How many samples it takes.
    pub quality: Quality,
}

/// On a camera: surfaces reflect what is in view. Where a ray finds nothing, they reflect probes and the environment.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct ScreenSpaceReflections {
    /// How far a ray goes.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub distance: f32,
    /// How deep things are taken to be. At high quality, closed meshes that are deeper are measured.
    #[field(unit = "m", min = 0, max = 1e6)]
    pub thickness: f32,
    /// Rougher surfaces send no rays.
    #[field(min = 0, max = 1)]
    pub max_roughness: f32,
    /// How many samples it takes.
    pub quality: Quality,
}

/// Known light, which takes the place of the environment's on matte surfaces near it.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct LightProbe {
    /// Red, green and blue on a surface whose normal in the world is (x, y, z): spherical harmonics, as factors of
    /// 1, x, y, z, xy, yz, zx, x² - y² and 3z² - 1. One to nine of them; one is light that is the same from all sides.
    #[field(unit = "lx")]
    pub irradiance: Vec<Vec3>,
    /// It counts fully within half of this, and not at all beyond.
    #[field(unit = "m", min = 0.001)]
    pub radius: f32,
}

/// When the scene is drawn again for a probe or a cube camera. Moving it or changing its fields always does that.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProbeUpdate {
    /// Only while assets are still arriving.
    Once,
    /// When a light or a material changes, or something moves within its `far`.
    #[default]
    OnChange,
    /// Always.
    Continuous,
}

/// Draws the scene around it, and lights what is in its box with that, in place of the environment.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct ReflectionProbe {
    /// The sides of its box, which is centred on it and turns and scales with its `Transform`.
    #[field(unit = "m", min = 0.001)]
    pub size: Vec3,
    /// How far outside the box it fades away.
    #[field(unit = "m", min = 0)]
    pub blend: f32,
    /// Whether what it sees is taken to be on the walls of its box, so that reflections in a room line up.
    pub box_projection: bool,
    /// The texels along a face, rounded up to a power of two. All probes get the most that any asks for.
    #[field(min = 64, max = 512)]
    pub resolution: u32,
    /// Nothing nearer is drawn.
    #[field(unit = "m", min = 0.0001)]
    pub near: f32,
    /// Nothing farther is drawn.
    #[field(unit = "m", min = 0)]
    pub far: f32,
    /// The layers that it sees, a bit for each.
    pub layers: u32,
    /// When it is drawn again.
    pub update: ProbeUpdate,
    /// Change this to have it drawn again.
    pub revision: u32,
}

/// Draws the scene around it into a cube, which materials then read in place of `texture`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct CubeCamera {
    /// The cube texture that it stands in for. It gives exposed light along the world's axes, with mip levels.
    pub texture: Handle<Texture>,
    /// The texels along a face, rounded up to a power of two.
    #[field(min = 16, max = 1024)]
    pub resolution: u32,
    /// Nothing nearer is drawn.
    #[field(unit = "m", min = 0.0001)]
    pub near: f32,
    /// Nothing farther is drawn.
    #[field(unit = "m", min = 0)]
    pub far: f32,
    /// The layers that it sees, a bit for each.
    pub layers: u32,
    /// When it is drawn again.
    pub update: ProbeUpdate,
    /// Change this to have it drawn again.
    pub revision: u32,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { radius: 1.5, thickness: 0.5, strength: 1.0, quality: Quality::default() }
    }
}

impl Default for ScreenSpaceBounce {
    fn default() -> Self {
        Self { radius: 4.0, thickness: 0.5, strength: 1.0, quality: Quality::default() }
    }
}

impl Default for ScreenSpaceReflections {
    fn default() -> Self {
        Self { distance: 30.0, thickness: 0.5, max_roughness: 0.6, quality: Quality::default() }
    }
}

impl Default for LightProbe {
    fn default() -> Self {
        Self { irradiance: vec![Vec3::splat(1000.0)], radius: 5.0 }
    }
}

impl Default for ReflectionProbe {
    fn default() -> Self {
        let CubeCamera { resolution, near, far, layers, update, revision, .. } = CubeCamera::default();
        Self {
            size: Vec3::splat(10.0),
            blend: 1.0,
            box_projection: true,
            resolution,
            near,
            far,
            layers,
            update,
            revision,
        }
    }
}

impl Default for CubeCamera {
    fn default() -> Self {
        let (texture, update) = (Handle::NONE, ProbeUpdate::default());
        Self { texture, resolution: 128, near: 0.1, far: 100.0, layers: u32::MAX, update, revision: 0 }
    }
}

fn traced(quality: Quality, numbers: [f32; 3]) -> Setting {
    Setting { variant: quality as u32, numbers: numbers.into(), ..Setting::default() }
}

impl Effect for AmbientOcclusion {
    fn setting(&self) -> Setting {
        traced(self.quality, [self.radius, self.thickness, self.strength])
    }
}

impl Effect for ScreenSpaceBounce {
    fn setting(&self) -> Setting {
        traced(self.quality, [self.radius, self.thickness, self.strength])
    }
}

impl Effect for ScreenSpaceReflections {
    fn setting(&self) -> Setting {
        traced(self.quality, [self.distance, self.thickness, self.max_roughness])
    }
}
