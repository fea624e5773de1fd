//! The channels of cameras: their views, their effects and their targets.
//!
//! Invariant: a view holds the whole mapping between the world and the picture, viewport and distortion included, so
//! whoever has a frame's views can say where things landed in it.

use oriel_core::{
    Color, Guid,
    math::{Quat, Vec2, Vec3, vec2},
};
use serde::{Deserialize, Serialize};

use crate::Channel;

/// All views, in drawing order. Those of one target are neighbours, and those of the screen come last.
pub const VIEWS: Channel<Vec<View>> = Channel::new("views");
/// Views that are not drawn, but may soon be. Their pipelines are built.
pub const STANDBY: Channel<Vec<View>> = Channel::new("standby");
/// All effects of all views.
pub const EFFECTS: Channel<Vec<Effect>> = Channel::new("effects");
/// All targets.
pub const TARGETS: Channel<Vec<Target>> = Channel::new("targets");
/// All outlines.
pub const OUTLINES: Channel<Vec<Outlined>> = Channel::new("outlines");

/// One camera's picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The same for as long as its history holds.
    pub id: u64,
    /// Where the eye is.
    pub position: Vec3,
    /// How it is turned. It looks along its own -Z.
    pub rotation: Quat,
    /// Its lens.
    pub lens: Lens,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane.
    pub far: f32,
    /// Multiplies luminance before tone mapping.
    pub exposure: f32,
    /// The curve from there to the display.
    pub tonemap: Tonemap,
    /// What shows where there is no object and no sky. It is not tone mapped.
    pub background: Color,
    /// The layers that it sees, a bit for each.
    pub layers: u32,
    /// The id of the [`Target`] that it draws to, or 0 for the screen.
    pub target: u64,
    /// Its left, top, width and height there, as fractions.
    pub viewport: [f32; 4],
    /// With a number, it is drawn again only when that changes.
    pub held: Option<u32>,
    /// With none, it looks straight ahead and has the aspect of its viewport.
    pub opening: Option<Opening>,
    /// How much more its middle is magnified than its corners. See [`Self::undistorted`].
    pub distortion: f32,
    /// Whether deferred shading is asked for.
    pub deferred: bool,
    /// Multiplies the coverages below which coarser levels of detail are drawn.
    pub lod_bias: f32,
}

/// A projection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lens {
    /// With this full vertical angle, in radians.
    Perspective(f32),
    /// With this full height, in metres.
    Orthographic(f32),
}

/// A rectangle that a perspective lens looks through, such as a mirror.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// How far right and up its middle is, at a distance of one.
    pub shift: Vec2,
    /// Its width over its height.
    pub aspect: f32,
    /// Whether left and right change places in the picture.
    pub flipped: bool,
}

/// A curve from exposed luminance to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tonemap {
    /// Khronos PBR Neutral.
    Neutral,
    /// Stephen Hill's fit of ACES, after dividing by 0.6, and encoded with a power of 1/2.2.
    Aces,
    /// Clamps.
    Linear,
    /// AgX, with its base look.
    Agx,
}

/// One effect of one view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// The view's id.
    pub view: u64,
    /// Its component's name.
    pub name: String,
    /// Its place in the view's pipeline, or none if that leaves it out. Equal ones have the renderer's order.
    pub rank: Option<u32>,
    /// What it was set to.
    pub setting: Setting,
}

/// What an effect is set to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// What the shape of its passes depends on.
    pub variant: u32,
    /// Its uniform, which may change in every frame.
    pub numbers: Vec<f32>,
    /// A texture that it reads, or none.
    pub asset: Guid,
}

/// A picture that views draw to in place of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// Its identity, which is never 0.
    pub id: u64,
    /// The texture that it stands in for in materials, or none.
    pub texture: Guid,
    /// Its width and height.
    pub size: [u32; 2],
    /// Whether it holds exposed light, and not display colour.
    pub hdr: bool,
}

/// Instances that share one line round them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlined {
    /// Their slots.
    pub slots: Vec<u32>,
    /// The line's colour.
    pub color: Color,
    /// Its width in pixels.
    pub width: f32,
    /// Whether it also goes round what is hidden.
    pub through: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            id: 0,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            lens: Lens::Perspective(std::f32::consts::FRAC_PI_2),
            near: 0.1,
            far: 1000.0,
            exposure: 1.0,
            tonemap: Tonemap::Linear,
            background: Color::BLACK,
            layers: u32::MAX,
            target: 0,
            viewport: Self::WHOLE,
            held: None,
            opening: None,
            distortion: 0.0,
            deferred: false,
            lod_bias: 1.0,
        }
    }
}

/// The largest view of the screen, and of equal ones the first: the one that stands for the game's camera.
pub fn main_view<'a>(views: impl IntoIterator<Item = &'a View>) -> Option<&'a View> {
    let area = |view: &View| view.viewport[2] * view.viewport[3];
    views
        .into_iter()
        .filter(|view| view.target == 0)
        .reduce(|best, view| if area(view) > area(best) { view } else { best })
}

impl View {
    /// The viewport that is all of a picture.
    pub const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

    /// Its left, top, width and height in the pixels of a picture. It has at least one, and neighbours share an edge.
    pub fn rect(&self, picture: [u32; 2]) -> [u32; 4] {
        let [[x, width], [y, height]] = [0, 1].map(|axis| {
            let (start, side) = (self.viewport[axis], picture[axis].max(1));
            let [start, end] = [start, start + self.viewport[axis + 2]].map(|edge| (edge * side as f32 + 0.5) as u32);
            let start = start.min(side - 1);
            [start, end.max(start + 1).min(side) - start]
        });
        [x, y, width, height]
    }

    /// Its width and height in the pixels of a picture.
    pub fn size(&self, picture: [u32; 2]) -> [u32; 2] {
        let [_, _, width, height] = self.rect(picture);
        [width, height]
    }

    /// Where a point of the world lands in a picture, in pixels from its top left, unless it is behind the eye. That
    /// may be outside the viewport.
    pub fn project(&self, picture: [u32; 2], point: Vec3) -> Option<Vec2> {
        let ([x, y, width, height], relative) = (self.rect(picture).map(|it| it as f32), self.relative(point));
        let size = self.size(picture);
        let plain = relative.truncate() / self.half_size(size, relative.z);
        let shown = self.distorted(size, plain) * vec2(0.5, -0.5) + 0.5;
        (relative.z > 0.0).then(|| vec2(x, y) + shown * vec2(width, height))
    }

    /// What the lens sees at a pixel of a picture, from -1 to 1 with Y up, if the pixel is in the viewport.
    pub fn unproject(&self, picture: [u32; 2], pixel: Vec2) -> Option<Vec2> {
        let [x, y, width, height] = self.rect(picture).map(|it| it as f32);
        let shown = ((pixel - vec2(x, y)) / vec2(width, height) - 0.5) * vec2(2.0, -2.0);
        (shown.abs().max_element() <= 1.0).then(|| self.undistorted(self.size(picture), shown))
    }

    /// Where a place of the view's picture, from -1 to 1, was before distortion: `p (1 + k r²) / max(1, 1 + k)`, where
    /// `r` is 1 in the corners. So every pixel has something to show.
    pub fn undistorted(&self, size: [u32; 2], shown: Vec2) -> Vec2 {
        let k = self.distortion;
        shown * (1.0 + k * radius_squared(size, shown)) / (1.0 + k).max(1.0)
    }

    /// The inverse, by Newton's method. Past the corners it goes on in a straight line.
    fn distorted(&self, size: [u32; 2], plain: Vec2) -> Vec2 {
        let k = self.distortion;
        let wanted = plain * (1.0 + k).max(1.0);
        let (r2, mut scale) = (radius_squared(size, wanted).min((1.0 + k) * (1.0 + k)), 1.0);
        for _ in 0..12 {
            let bent = k * r2 * scale * scale;
            scale -= (scale * (1.0 + bent) - 1.0) / (1.0 + 3.0 * bent);
        }
        wanted * scale
    }
}

fn radius_squared([width, height]: [u32; 2], place: Vec2) -> f32 {
    (place * vec2(width as f32, height as f32).normalize()).length_squared()
}
