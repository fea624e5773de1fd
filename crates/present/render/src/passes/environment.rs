//! Bakes the environment into what image-based light reads: a cube prefiltered for each roughness, and a cube of
//! irradiance.
//!
//! Invariant: the cubes are baked again only when the map or the gradient changes. Rotation, luminance and exposure
//! are applied as they are read.

use oriel_assets::material::Dimension;
use oriel_core::Color;
use oriel_gpu::{
    AddressMode, Binding, Buffer, Dispatch, Entry, Gpu, Pass, Sampler, SamplerDesc, Shader, Texture, TextureDesc,
    TextureFormat, TextureUsages, TextureViewDimension,
};

use crate::scene::Scene;

const CAPTURE: Shader = shader!("capture": "../shaders/cube.wgsl", "../shaders/surroundings.wgsl", "capture.wgsl");
const FILTER: Shader = shader!("environment": "../shaders/cube.wgsl", "environment.wgsl");
const BAKED: TextureUsages = TextureUsages::STORAGE_BINDING.union(TextureUsages::TEXTURE_BINDING);

pub struct Ambient {
    /// Counts the changes to its bindings.
    pub revision: u64,
    /// For bindings that a shader's variant does not read.
    pub blank: Texture,
    blank_array: Texture,
    blank_cube: Texture,
    blank_volume: Texture,
    gradient: Buffer,
    sampler: Sampler,
    baked: Option<Baked>,
}

struct Baked {
    map: Option<Texture>,
    /// The gradient that the cubes hold, if there is no map.
    gradient: Option<[Color; 3]>,
    specular: Texture,
    irradiance: Texture,
    steps: Vec<Dispatch>,
}

impl Ambient {
    pub fn new(gpu: &Gpu) -> Self {
        let blank_cube = cube(gpu, "blank", 1, 1);
        let blank =
            gpu.texture(TextureDesc::new("blank", [1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING));
        Self {
            revision: 0,
            blank_array: gpu.level(&blank, 0, TextureViewDimension::D2Array),
            blank_volume: gpu.texture(TextureDesc { dimension: TextureViewDimension::D3, ..*blank.desc() }),
            blank,
            blank_cube,
            gradient: gpu.uniform("gradient", bytemuck::bytes_of(&[Color::BLACK; 3])),
            sampler: gpu
                .sampler(SamplerDesc { wrap: [AddressMode::Repeat, AddressMode::ClampToEdge], ..Default::default() }),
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

    /// The levels of the prefiltered cube, if there is an environment and it has arrived.
    pub fn levels(&self) -> Option<u32> {
        self.baked.as_ref().map(|baked| baked.specular.desc().levels)
    }

    /// Whether the environment is the background.
    pub fn is_sky(&self, scene: &Scene) -> bool {
        self.baked.is_some() && scene.environment.is_some_and(|environment| environment.sky)
    }

    /// The bindings of `indirect.wgsl`.
    pub fn lighting(&self) -> [Binding; 3] {
        let cubes = self.baked.as_ref().map_or([&self.blank_cube; 2], |baked| [&baked.specular, &baked.irradiance]);
        let [specular, irradiance] = cubes.map(|texture| Binding::Texture(texture.clone()));
        [specular, irradiance, Binding::Sampler(self.sampler.clone())]
    }

    /// The variant of `surroundings.wgsl`, and its bindings after `first`.
    pub fn surroundings(&self, first: Binding) -> (u32, Vec<Binding>) {
        self.surroundings_of(self.baked.as_ref().and_then(|baked| baked.map.as_ref()), first)
    }

    /// The pass that brings the cubes up to date. It is usually empty.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene) -> Pass {
        let mut dispatches = Vec::new();
        let wanted = scene.environment.and_then(|environment| match environment.map.is_none() {
            true => Some((None, Some(environment.gradient))),
            false => scene.assets.equirect(environment.map).map(|map| (Some(map), None)),
        });
        let source = |map: Option<&Texture>| map.map(Texture::id);
        let is_new = wanted.map(|(map, _)| source(map)) != self.baked.as_ref().map(|baked| source(baked.map.as_ref()));
        if is_new {
            self.revision += 1;
            self.baked = wanted.map(|(map, _)| self.prepare(gpu, map));
        }
        if let Some((baked, (_, gradient))) = self.baked.as_mut().zip(wanted)
            && (is_new || baked.gradient != gradient)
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
        let sharp = cube(gpu, "environment", side, side.ilog2() + 1);
        // The roughest level is eight texels across.
        let (specular, irradiance) = (cube(gpu, "specular", side, side.ilog2() - 2), cube(gpu, "irradiance", 16, 1));
        let store = |cube: &Texture, level| Binding::Store(gpu.level(cube, level, TextureViewDimension::D2Array));
        let filter = |kernel, source: &Texture, target: &Texture, level| {
            let bindings =
                vec![store(target, level), Binding::Texture(source.clone()), Binding::Sampler(self.sampler.clone())];
            fill(gpu, kernel, bindings, level)
        };

        let (variant, bindings) = self.surroundings_of(map, store(&sharp, 0));
        let mut steps = vec![fill(gpu, CAPTURE.entry("capture").variant(variant), bindings, 0)];
        for level in 1..sharp.desc().levels {
            steps.push(filter(
                FILTER.entry("resample").variant(2),
                &gpu.level(&sharp, level - 1, TextureViewDimension::Cube),
                &sharp,
                level,
            ));
        }
        steps.push(filter(FILTER.entry("resample").variant(1), &sharp, &specular, 0));
        // A gradient is smooth, so few samples do; a map may hold the sun.
        let (samples, source_side) = if map.is_some() { (32, 16) } else { (8, 8) };
        for level in 1..specular.desc().levels {
            steps.push(filter(FILTER.entry("prefilter").variant(samples), &sharp, &specular, level));
        }
        steps.push(filter(FILTER.entry("irradiance").variant(source_side), &sharp, &irradiance, 0));
        Baked { map: map.cloned(), gradient: None, specular, irradiance, steps }
    }
}

fn cube(gpu: &Gpu, name: &'static str, side: u32, levels: u32) -> Texture {
    let face = TextureDesc::new(name, [side; 2], TextureFormat::Rgba16Float, BAKED);
    gpu.texture(TextureDesc { layers: 6, levels, dimension: TextureViewDimension::Cube, ..face })
}

/// Runs `kernel` once for each texel of the storage texture that is the first binding, which shows `level`.
fn fill(gpu: &Gpu, kernel: Entry, bindings: Vec<Binding>, level: u32) -> Dispatch {
    let Some(Binding::Store(target)) = bindings.first() else { unreachable!("the first binding is the target") };
    let ([x, y], layers) = (target.desc().level_size(level).map(|side| side.div_ceil(8)), target.desc().layers);
    gpu.dispatch(kernel, bindings, [x, y, layers])
}
