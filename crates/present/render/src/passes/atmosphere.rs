//! Works a physical sky out into a map, which is then the environment like any other.
//!
//! Invariant: the map lacks the sun's disc, whose light a directional light gives.

use oriel_core::{lean::may_meet, math::Vec3};
use oriel_frame::air::Atmosphere;
use oriel_gpu::{Binding, Buffer, BufferUsages, Dispatch, Gpu, Shader, Texture, TextureDesc, TextureFormat};

use super::prefilter::BAKED;

/// Whether this build may meet one.
pub const MAY_MEET: bool = may_meet(&["PhysicalSky"]);
const SHADER: Shader = shader!("atmosphere": "atmosphere.wgsl");
const SIDE: u32 = 256;

pub struct SkyMap {
    pub map: Texture,
    uniform: Buffer,
    scatter: Dispatch,
    /// What the map shows.
    shown: Option<Atmosphere>,
}

impl SkyMap {
    pub fn new(gpu: &Gpu) -> Self {
        let map = gpu.texture(TextureDesc::new("sky", [SIDE; 2], TextureFormat::Rgba16Float, BAKED));
        let uniform = gpu.buffer("atmosphere", 64, BufferUsages::UNIFORM);
        let bindings = vec![Binding::Store(map.clone()), Binding::Uniform(uniform.clone())];
        let scatter = gpu.dispatch(SHADER.entry("scatter"), bindings, [SIDE / 8, SIDE / 8, 1]);
        Self { map, uniform, scatter, shown: None }
    }

    /// The kernel that has the map show this air, unless it does.
    pub fn update(&mut self, gpu: &Gpu, air: Atmosphere) -> Option<Dispatch> {
        (self.shown.replace(air) != Some(air)).then(|| {
            let rows = [air.to_sun, air.illuminance, Vec3::from(air.ground.scaled_rgb(1.0)), air.night];
            gpu.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&rows.map(|row| row.extend(air.haze))));
            self.scatter.clone()
        })
    }
}
