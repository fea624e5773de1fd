//! What an exact frame can be asked beyond its picture: which instance is at each pixel, and how it looks there.
//!
//! Invariant: a survey is drawn by the programs that draw the picture, so it sees what they move and cut out.

use bytemuck::{Pod, Zeroable};
use oriel_core::math::{Vec2, Vec3, tan, vec2};
use serde::{Deserialize, Serialize};

use crate::{
    Channel,
    channels::{Lens, View},
};

/// Layers to draw of this frame's views of the screen, if the frame is exact. It holds for this frame only.
pub const SURVEY: Channel<Survey> = Channel::new("survey");

/// Layers to draw beside a picture. The renderer keeps each until the same one is drawn again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// The layers.
    pub layers: Vec<Layer>,
    /// The slots that `Seen` and `Alone` are about, in rising order.
    pub subject: Vec<u32>,
}

/// A picture of [`Sample`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Layer {
    /// The nearest surface, blended or not.
    Shown,
    /// The nearest edge of a triangle, whether or not a surface hides it.
    Wires,
    /// Like `Shown`, without the blended surfaces that are not the subject's: those hide nothing.
    Seen,
    /// The subject with nothing before it, and with what its materials leave out. See [`Sample::cover`].
    Alone,
}

/// One pixel of a [`Layer`], as `sighted` in `material.wgsl` writes it. Whole numbers are below 2²⁴.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// The slot plus one, or 0 for nothing.
    id: f32,
    /// From 1 at the near plane to 0 at the far one.
    pub depth: f32,
    /// A normal in three bytes or, in `Alone`, a [`Cover`].
    detail: f32,
    /// The exposed light of its brightest channel.
    pub light: f32,
}

/// How far a pixel of the subject got towards being drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    /// Only faces that its material culls are there.
    Culled,
    /// A face is there, but cut out or clear.
    Clear,
    /// It is drawn, unless something hides it.
    Drawn,
}

impl Sample {
    /// The instance that is there.
    pub fn slot(self) -> Option<u32> {
        (self.id as u32).checked_sub(1)
    }

    /// The shading normal in the world's axes, each from 0 for -1 to 255 for 1.
    pub fn normal_bytes(self) -> [u8; 3] {
        let [x, y, z, _] = (self.detail as u32).to_le_bytes();
        [x, y, z]
    }

    /// In `Alone`, what is there.
    pub fn cover(self) -> Option<Cover> {
        self.slot().and([Cover::Culled, Cover::Clear, Cover::Drawn].get(self.detail as usize).copied())
    }
}

/// A layer that was read back.
pub struct Samples {
    /// Its width and height.
    pub size: [u32; 2],
    /// How many parts of the subject's instances had all of their assets.
    pub subject_parts: u32,
    /// Top row first.
    pub pixels: Vec<Sample>,
    /// For each pixel, which of the screen's views it is of.
    pub views: Vec<u8>,
}

impl Samples {
    /// A layer with nothing in it.
    pub fn new(size: [u32; 2], subject_parts: u32) -> Self {
        let count = size[0] as usize * size[1] as usize;
        Self { size, subject_parts, pixels: vec![Sample::default(); count], views: vec![0; count] }
    }

    /// Lays what the `nth` view of the screen saw where its picture went. A clear background hides nothing.
    pub fn lay(&mut self, nth: usize, view: &View, seen: &[Sample]) {
        let [left, top, width, height] = view.rect(self.size);
        let sides = vec2(width as f32, height as f32);
        for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
            let plain = view.unproject(self.size, vec2(x as f32, y as f32) + 0.5).unwrap_or_default();
            let from = ((plain * vec2(0.5, -0.5) + 0.5) * sides).min(sides - 1.0).as_uvec2();
            let (sample, at) = (seen[(from.y * width + from.x) as usize], (y * self.size[0] + x) as usize);
            if sample.slot().is_some() || view.background.a > 0.0 {
                (self.pixels[at], self.views[at]) = (sample, nth as u8);
            }
        }
    }

    /// The bytes of a [`crate::Readback::Layer`].
    pub fn write(&self) -> Vec<u8> {
        let head = [self.size[0], self.size[1], self.subject_parts];
        [bytemuck::cast_slice(&head), bytemuck::cast_slice(&self.pixels), &self.views[..]].concat()
    }

    /// Reads those, if they are whole.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (head, texels) = bytes.split_first_chunk::<12>()?;
        let [width, height, subject_parts]: [u32; 3] = bytemuck::pod_read_unaligned(head);
        let count = (width as usize).checked_mul(height as usize)?;
        let (texels, views) = texels.split_at_checked(count.checked_mul(size_of::<Sample>())?)?;
        let pixels = bytemuck::pod_collect_to_vec(texels);
        (views.len() == count).then(|| Self { size: [width, height], subject_parts, pixels, views: views.into() })
    }
}

impl View {
    /// Half the width and height, in metres, that a picture of this size shows at this distance.
    pub fn half_size(&self, [width, height]: [u32; 2], distance: f32) -> Vec2 {
        let half_height = match self.lens {
            Lens::Perspective(angle) => tan(angle / 2.0) * distance,
            Lens::Orthographic(height) => height / 2.0,
        };
        vec2(half_height * width as f32 / height as f32, half_height)
    }

    /// How far right of the eye a point is, how far up, and how far ahead.
    pub fn relative(&self, point: Vec3) -> Vec3 {
        self.rotation.normalize().inverse() * (point - self.position) * Vec3::new(1.0, 1.0, -1.0)
    }

    /// How far ahead of the eye a [`Sample::depth`] is.
    pub fn distance(&self, depth: f32) -> f32 {
        let range = self.far - self.near;
        match self.lens {
            Lens::Perspective(_) => self.near * (self.far / (depth * range + self.near)),
            Lens::Orthographic(_) => self.far - depth * range,
        }
    }

    /// The point of the world at the middle of a pixel of a picture, this far ahead.
    pub fn point_at(&self, size: [u32; 2], pixel: [u32; 2], distance: f32) -> Vec3 {
        let plain = self.unproject(size, vec2(pixel[0] as f32, pixel[1] as f32) + 0.5).unwrap_or_default();
        let across = plain * self.half_size(self.size(size), distance);
        self.position + self.rotation.normalize() * across.extend(-distance)
    }
}
