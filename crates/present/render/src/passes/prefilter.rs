//! Blurs a cube of light for every roughness, into the pair of cubes that `prefiltered.wgsl` reads.
//!
//! Invariant: every texel counts by its solid angle at every step, so a lamp keeps its energy wherever it is.

use oriel_gpu::{
    Binding, Buffer, Dispatch, Entry, Gpu, Shader, Texture, TextureDesc, TextureFormat, TextureUsages,
    TextureViewDimension,
};

const SHADER: Shader = shader!("prefilter": "../shaders/cube.wgsl", "prefilter.wgsl");
pub const BAKED: TextureUsages = TextureUsages::STORAGE_BINDING.union(TextureUsages::TEXTURE_BINDING);
/// The side of a pair's last level, as `roughness_of` in the shader has it.
const ROUGHEST: u32 = 16;

/// How hard a source is to blur. The number is how many times the samples are halved.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// It may hold the sun.
    Photograph = 0,
    Scene = 2,
    Smooth = 4,
}

fn cube_desc(name: &'static str, side: u32) -> TextureDesc {
    let face = TextureDesc::new(name, [side; 2], TextureFormat::Rgba16Float, BAKED);
    TextureDesc { layers: 6, levels: side.ilog2() + 1, dimension: TextureViewDimension::Cube, ..face }
}

/// A cube with all its levels.
pub fn cube(gpu: &Gpu, name: &'static str, side: u32) -> Texture {
    gpu.texture(cube_desc(name, side))
}

/// A cube that kernels read, as an array of its faces. In a kernel, SwiftShader filters a cube with memory from beyond
/// the edges of its faces that nothing has written, and one NaN there spoils every blur.
pub fn faces(gpu: &Gpu, name: &'static str, side: u32) -> Texture {
    gpu.texture(TextureDesc { dimension: TextureViewDimension::D2Array, ..cube_desc(name, side) })
}

/// Room for `count` pairs.
pub fn pairs(gpu: &Gpu, name: &'static str, side: u32, count: u32) -> Texture {
    let face = TextureDesc::new(name, [side; 2], TextureFormat::Rgba16Float, BAKED);
    let levels = (side / ROUGHEST).max(1).ilog2() + 1;
    gpu.texture(TextureDesc { layers: 12 * count, levels, dimension: TextureViewDimension::CubeArray, ..face })
}

/// The first binding of `cube.wgsl`.
pub fn store(gpu: &Gpu, target: &Texture, level: u32) -> Binding {
    Binding::Store(gpu.level(target, level, TextureViewDimension::D2Array))
}

/// Runs a kernel of `cube.wgsl` for each texel of some layers of a level. `more` follow that level's binding.
pub fn fill(gpu: &Gpu, kernel: Entry, (target, level): (&Texture, u32), layers: u32, more: Vec<Binding>) -> Dispatch {
    let first = store(gpu, target, level);
    let [x, y] = target.desc().level_size(level).map(|side| side.div_ceil(8));
    gpu.dispatch(kernel, [first].into_iter().chain(more).collect(), [x, y, layers])
}

fn reading(gpu: &Gpu, source: Texture, pair: &Buffer) -> Vec<Binding> {
    vec![Binding::Texture(source), Binding::Sampler(gpu.sampler(Default::default())), Binding::Uniform(pair.clone())]
}

/// Fills the levels of some [`faces`] from the first, whose alpha is each texel's solid angle. `zeros` is a uniform of them.
pub fn reduce(gpu: &Gpu, sharp: &Texture, zeros: &Buffer) -> Vec<Dispatch> {
    let halve = |level| {
        let above = gpu.level(sharp, level - 1, TextureViewDimension::D2Array);
        fill(gpu, SHADER.entry("resample").variant(2), (sharp, level), 6, reading(gpu, above, zeros))
    };
    (1..sharp.desc().levels).map(halve).collect()
}

/// Fills the pair whose number the uniform `pair` holds, from a reduced cube of its size.
pub fn blur(gpu: &Gpu, sharp: &Texture, source: Source, pairs: &Texture, pair: &Buffer) -> Vec<Dispatch> {
    let blur = |level| {
        let (kernel, variant, layers) = match pairs.desc().level_size(level)[0] {
            _ if level == 0 => ("resample", 1, 6),
            ROUGHEST => ("convolve", if source == Source::Smooth { 8 } else { 16 }, 12),
            side => ("prefilter", (((1 << 19) / (side * side)).min(256) >> source as u32).max(16), 12),
        };
        fill(gpu, SHADER.entry(kernel).variant(variant), (pairs, level), layers, reading(gpu, sharp.clone(), pair))
    };
    (0..pairs.desc().levels).map(blur).collect()
}
