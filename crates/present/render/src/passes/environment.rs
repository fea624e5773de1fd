//! Bakes the environment into the pair of cubes that image-based light reads.
//!
//! Invariant: the cubes are baked again only when the map, the gradient or the physical sky changes. Rotation,
//! luminance and exposure are applied as they are read.

use oriel_assets::material::Dimension;
use oriel_core::Color;
use oriel_gpu::{
    AddressMode, Binding, Buffer, BufferUsages, Dispatch, Gpu, Pass, Sampler, SamplerDesc, Shader, Texture,
    TextureDesc, TextureFormat, TextureUsages, TextureViewDimension,
};

use super::{
    atmosphere::{self, SkyMap},
    prefilter::{self, Source},
};
use crate::scene::Scene;

const CAPTURE: Shader = shader!("capture": "../shaders/cube.wgsl", "../shaders/surroundings.wgsl", "capture.wgsl");

pub struct Ambient {
    /// Counts the changes to its bindings.
    pub revision: u64,
    /// For bindings that a shader's variant does not read.
    pub blank: Texture,
    pub blank_pairs: Texture,
    /// A uniform or storage buffer of them.
    pub zeros: Buffer,
    blank_array: Texture,
    blank_cube: Texture,
    blank_volume: Texture,
    gradient: Buffer,
    sampler: Sampler,
    sky: Option<SkyMap>,
    baked: Option<Baked>,
}

struct Baked {
    map: Option<Texture>,
    /// The gradient that the cubes hold, if there is no map.
    gradient: Option<[Color; 3]>,
    cubes: Texture,
    steps: Vec<Dispatch>,
}

impl Ambient {
    pub fn new(gpu: &Gpu) -> Self {
        let blank =
            gpu.texture(TextureDesc::new("blank", [1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING));
        Self {
            revision: 0,
            blank_array: gpu.level(&blank, 0, TextureViewDimension::D2Array),
            blank_volume: gpu.texture(TextureDesc { dimension: TextureViewDimension::D3, ..*blank.desc() }),
            blank,
            blank_cube: prefilter::cube(gpu, "blank", 1),
            blank_pairs: prefilter::pairs(gpu, "blank", 1, 1),
            zeros: gpu.buffer("zeros", 256, BufferUsages::UNIFORM | BufferUsages::STORAGE),
            gradient: gpu.uniform("gradient", bytemuck::bytes_of(&[Color::BLACK; 3])),
            sampler: gpu
                .sampler(SamplerDesc { wrap: [AddressMode::Repeat, AddressMode::ClampToEdge], ..Default::default() }),
            sky: None,
            baked: None,
        }
    }

    /// What is bound for a material's slot that has no texture.
    pub fn blank_of(&self, dimension: Dimension) -> &Texture {
        match dimension {
            Dimension::Flat | Dimension::Array => &self.blank_array,
            Dimension::Cube => &self.blank_cube,
            Dimension::Volume => &self.blank_volume,
        }
    }

    /// Whether there is an environment, and it has arrived.
    pub fn is_there(&self) -> bool {
        self.baked.is_some()
    }

    /// Whether it is a physical sky.
    pub fn is_air(&self) -> bool {
        atmosphere::MAY_MEET && self.sky.is_some()
    }

    /// Whether the environment is the background.
    pub fn is_sky(&self, scene: &Scene) -> bool {
        self.baked.is_some() && scene.environment.is_some_and(|environment| environment.sky)
    }

    /// Its cubes, and a sampler for them.
    pub fn lighting(&self) -> [Binding; 2] {
        let cubes = self.baked.as_ref().map_or(&self.blank_pairs, |baked| &baked.cubes);
        [Binding::Texture(cubes.clone()), Binding::Sampler(self.sampler.clone())]
    }

    /// The variant of `surroundings.wgsl`, and its bindings after `first`.
    pub fn surroundings(&self, first: Binding) -> (u32, Vec<Binding>) {
        self.surroundings_of(self.baked.as_ref().and_then(|baked| baked.map.as_ref()), first)
    }

    /// The pass that brings the cubes up to date. It is usually empty.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene) -> Pass {
        let mut dispatches = Vec::new();
        if atmosphere::MAY_MEET {
            let air = scene.environment.and(scene.atmosphere);
            self.sky = air.map(|_| self.sky.take().unwrap_or_else(|| SkyMap::new(gpu)));
            dispatches.extend(self.sky.as_mut().zip(air).and_then(|(sky, air)| sky.update(gpu, air)));
        }
        let wanted = scene.environment.and_then(|environment| match &self.sky {
            Some(sky) => Some((Some(&sky.map), None)),
            None if environment.map.is_none() => Some((None, Some(environment.gradient))),
            None => scene.assets.equirect(environment.map).map(|map| (Some(map), None)),
        });
        let source = |map: Option<&Texture>| map.map(Texture::id);
        let is_new = wanted.map(|(map, _)| source(map)) != self.baked.as_ref().map(|baked| source(baked.map.as_ref()));
        if is_new {
            self.revision += 1;
            self.baked = wanted.map(|(map, _)| self.prepare(gpu, map));
        }
        if let Some((baked, (_, gradient))) = self.baked.as_mut().zip(wanted)
            && (is_new || baked.gradient != gradient || !dispatches.is_empty())
        {
            baked.gradient = gradient;
            gpu.write_buffer(&self.gradient, 0, bytemuck::cast_slice(gradient.as_slice()));
            dispatches.extend(baked.steps.iter().cloned());
        }
        Pass::Compute { name: "environment", dispatches }
    }

    fn surroundings_of(&self, map: Option<&Texture>, first: Binding) -> (u32, Vec<Binding>) {
        let texture = Binding::Texture(map.unwrap_or(&self.blank).clone());
        (
            map.is_some().into(),
            vec![first, Binding::Uniform(self.gradient.clone()), texture, Binding::Sampler(self.sampler.clone())],
        )
    }

    /// Makes the cubes for a map, or else the gradient, and the steps that fill them.
    fn prepare(&self, gpu: &Gpu, map: Option<&Texture>) -> Baked {
        let side = map.map_or(64, |map| (map.desc().size[0] / 4).next_power_of_two().clamp(64, 256));
        let (sharp, cubes) =
            (prefilter::faces(gpu, "environment", side), prefilter::pairs(gpu, "prefiltered", side, 1));
        let (variant, bindings) = self.surroundings_of(map, prefilter::store(gpu, &sharp, 0));
        let source = if map.is_none() || self.is_air() { Source::Smooth } else { Source::Photograph };
        let mut steps =
            vec![gpu.dispatch(CAPTURE.entry("capture").variant(variant), bindings, [side / 8, side / 8, 6])];
        steps.extend(prefilter::reduce(gpu, &sharp, &self.zeros));
        steps.extend(prefilter::blur(gpu, &sharp, source, &cubes, &self.zeros));
        Baked { map: map.cloned(), gradient: None, cubes, steps }
    }
}
