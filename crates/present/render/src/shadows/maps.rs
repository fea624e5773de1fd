//! Where each shadow map looks, and where it lies in the atlas.
//!
//! Invariant: a map follows from its light and its view alone, with no history. A cascade's size does not depend on where
//! its view is or looks, and it moves in steps of many whole texels, so its edges never crawl and it is seldom drawn again.

use bytemuck::{Pod, Zeroable};
use oriel_core::math::{Mat3, Vec2, Vec3};
use oriel_frame::{
    channels::{Lens, View, main_view},
    lights::{Budget, Shadowed},
};

use super::sky::Part;
use crate::{
    scene::{Scene, lights::LocalLight},
    view::Frustum,
};

/// Each cascade reaches this many times as far as the one before.
const CASCADE_RATIO: f32 = 2.5;
/// A cascade is this much wider than its part of the view, for its steps and its fading edge.
const CASCADE_MARGIN: f32 = 1.15;
const CASCADE_STEPS: f32 = 16.0;

/// `ShadowMap` in `shadow_map.wgsl`, which says what each field is.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Map {
    origin: Vec3,
    near: f32,
    right: Vec3,
    texel: f32,
    up: Vec3,
    softness: f32,
    back: Vec3,
    reach: f32,
    corner: Vec2,
    side: f32,
    pub layer: u32,
    bias: f32,
    contact: f32,
    pub count: u32,
    spread: f32,
    power: Vec3,
    pub distance: f32,
}

/// A view that reads shadows.
pub struct Eye {
    pub view: View,
    /// Half of its width and height: in perspective, at a distance of one.
    pub reach: Vec2,
    /// In pixels.
    pub size: [u32; 2],
}

/// The scene's views: the main one, then the others on the screen, then those of targets.
pub fn eyes(scene: &Scene, screen: [u32; 2]) -> impl Iterator<Item = Eye> {
    let main = main_view(&scene.views);
    let others = scene.views.iter().rev().filter(move |view| main.is_none_or(|main| main.id != view.id));
    let eye = move |view: &View| {
        let [.., width, height] = view.rect(scene.ground_of(view, screen));
        let size = [width.max(1), height.max(1)];
        Eye { view: *view, reach: Frustum::new(view, size).reach(), size }
    };
    main.into_iter().chain(others).map(eye)
}

impl Map {
    fn new(asked: &Shadowed, origin: Vec3, [right, back]: [Vec3; 2], half: f32, reach: f32) -> Self {
        let (&Shadowed { softness, bias, contact, .. }, side) = (asked, asked.side as f32);
        let distance = asked.distance.max(1e-6);
        let (right, up, texel) = (right / half, back.cross(right) / half, 2.0 * half / side);
        Self { origin, right, texel, up, softness, back, reach, side, bias, contact, distance, ..Zeroable::zeroed() }
    }

    /// One cascade of a sun that is towards `back`.
    pub fn cascade(asked: &Shadowed, back: Vec3, level: u32, Eye { view, reach, .. }: &Eye) -> Self {
        let (depth, slope2) = (asked.distance.min(view.far - view.near), reach.length_squared());
        let (ahead, radius) = if let Lens::Perspective(_) = view.lens {
            let far = view.near + (level + 1..asked.maps).fold(depth, |far, _| far / CASCADE_RATIO);
            let near = if level == 0 { view.near } else { view.near + (far - view.near) / CASCADE_RATIO };
            let ahead = far.min((near + far) / 2.0 * (1.0 + slope2));
            (ahead, ((far - ahead) * (far - ahead) + slope2 * far * far).sqrt())
        } else {
            let half = depth / asked.maps as f32 / 2.0;
            (view.near + half * (2 * level + 1) as f32, (half * half + slope2).sqrt())
        };
        let (right, half) = (level_with(back), radius * CASCADE_MARGIN);
        let (axes, step) = (Mat3::from_cols(right, back.cross(right), back), 2.0 * half / CASCADE_STEPS);
        let centre = axes.transpose() * (view.position + view.rotation.normalize() * Vec3::NEG_Z * ahead);
        Self::new(asked, axes * ((centre / step).round() * step), [right, back], half, half)
    }

    /// A spot's one map, or else a face of a cube in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn face(asked: &Shadowed, light: &LocalLight, face: u32) -> Self {
        let (axes, half) = if asked.maps == 1 {
            let cosine = light.spread.x.clamp(0.05, 0.999_999);
            ([light.across, -light.axis], (1.0 - cosine * cosine).sqrt() / cosine)
        } else {
            let back = Vec3::AXES[face as usize / 2 % 3] * if face.is_multiple_of(2) { -1.0 } else { 1.0 };
            ([level_with(back), back], 1.0)
        };
        // The margin keeps the filter inside.
        let half = half / (1.0 - (4.0 * asked.softness + 6.0) / asked.side as f32).max(0.4);
        Self { near: (light.range * 1e-3).min(0.02), ..Self::new(asked, light.position, axes, half, light.range) }
    }

    /// The map for one part of the environment, which is towards `back` in the world.
    pub fn sky(asked: &Shadowed, centre: Vec3, back: Vec3, &Part { power, spread, .. }: &Part) -> Self {
        Self { power, spread, ..Self::new(asked, centre, [level_with(back), back], asked.distance, asked.distance) }
    }

    /// Its left, top, width and height in its layer.
    pub fn rect(&self) -> [u32; 4] {
        [self.corner.x, self.corner.y, self.side, self.side].map(|texels| texels as u32)
    }

    /// Whether its light comes from outside everything.
    pub fn is_parallel(&self) -> bool {
        self.near == 0.0
    }

    /// Where a point that is `offset` from `start` is in a cascade, whose sides and far end are at 1 or -1.
    pub fn local(&self, start: Vec3, offset: Vec3) -> Vec3 {
        Mat3::from_cols(self.right, self.up, self.back / self.reach).mul_transpose_vec3(start - self.origin + offset)
    }

    /// How far from a point, in those units, its test may read: it is lifted, and then filtered.
    pub fn slack(&self) -> f32 {
        (self.softness + 2.0) * (self.bias.abs() + 1.0) * 2.0 / self.side
    }

    /// Whether a sphere may be in it. `is_wanted` in `cast.wgsl` does the same for a box.
    pub fn reaches(&self, centre: Vec3, radius: f32) -> bool {
        let local = Mat3::from_cols(self.right, self.up, self.back).transpose() * (centre - self.origin);
        let half = if self.near > 0.0 { radius - local.z } else { 1.0 };
        let is_beside = local.x.abs().max(local.y.abs()) - radius * self.right.length() > half;
        !(is_beside || local.z + radius < -self.reach)
    }
}

fn level_with(back: Vec3) -> Vec3 {
    Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X)
}

/// Lays maps out along a Z curve, largest first, which leaves no gap. Returns the side of a page, and how many there are.
pub fn pack(maps: &mut [Map]) -> (u32, u32) {
    let (page, mut used) = (Budget::PAGE.pow(2), 0);
    for side in (Budget::LEAST_SIDE.ilog2()..=Budget::PAGE.ilog2()).rev().map(|power| 1_u32 << power) {
        for map in maps.iter_mut().filter(|map| map.side == side as f32) {
            let every_other = |bits: u32| (0..16).map(|bit| (bits >> (2 * bit) & 1) << bit).sum::<u32>() as f32;
            (map.corner, map.layer) =
                (Vec2::new(every_other(used % page), every_other(used % page / 2)), used / page * 2);
            used += side * side;
        }
    }
    (1 << used.clamp(1, page).next_power_of_two().ilog2().div_ceil(2), used.div_ceil(page).max(1))
}
