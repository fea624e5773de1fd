//! A feature's program, once this device has compiled every pass of it.
//!
//! Invariant: a version that the device refuses any pass of is not loaded at all, so the last good one stays.

use std::sync::{Mutex, PoisonError};

use oriel_assets::{
    Cooked, FeatureProgram,
    feature::{At, Bound, Pass, Work},
    material::{Cull, Layout},
};
use oriel_core::{Error, Result, codes};
use oriel_gpu::{
    CompareFunction, Entry, Face, Formats, Gpu, LoadedShader, PrimitiveState, Raster, Shader, TextureFormat,
};

use crate::{
    assets::{geometry::LAYOUTS, materials::file_of},
    passes::{COVER, radiance_desc, state},
};

pub struct Loaded {
    pub asset: FeatureProgram,
    pub layout: Layout,
    /// The most rounds of any pass, and at least one.
    pub rounds: u32,
    shaders: Vec<(&'static str, LoadedShader, Vec<&'static str>)>,
}

/// One pass of a loaded program.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub name: &'static str,
    pub pass: &'a Pass,
    shader: Shader,
    entries: &'a [&'static str],
}

/// The GPU layer's names last for good. Each is leaked once, however often its program is loaded.
pub fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.iter().find(|known| **known == name) {
        return known;
    }
    let name = String::from(name).leak();
    names.push(name);
    name
}

pub async fn load(gpu: &Gpu, bytes: &[u8], name: &str) -> Result<Loaded> {
    let (asset, mut shaders) = (FeatureProgram::decode(bytes, name)?, Vec::new());
    for pass in &asset.passes {
        let (name, program) = (lasting(&pass.name), &pass.module.program);
        let entries = Vec::from_iter(pass.module.entries.iter().map(|entry| lasting(entry)));
        let stage = |shader| Stage { name, pass, shader, entries: &entries };
        let depth = (pass.at == At::Scene).then_some(TextureFormat::Depth32Float);
        let formats = Formats { color: Some(radiance_desc([1; 2]).format), depth, multisampled: false };
        let loaded = match pass.work {
            Work::Compute { .. } => {
                gpu.load_kernel(file_of(program), &program.wgsl, |shader| stage(shader).entry(0, 0)).await
            }
            _ => gpu.load_shader(file_of(program), &program.wgsl, |shader| stage(shader).raster(formats, 0)).await,
        };
        let loaded =
            loaded.map_err(|it| Error::from(codes::ShaderRefused { reason: it.reason }).at(&program.place(it.line)))?;
        shaders.push((name, loaded, entries));
    }
    let rounds = asset.passes.iter().map(|it| if let Work::Compute { rounds, .. } = it.work { rounds } else { 1 });
    Ok(Loaded { layout: asset.declaration.layout(), rounds: rounds.fold(1, u32::max), asset, shaders })
}

impl Loaded {
    /// The passes that run at one time, in the order written.
    pub fn at(&self, at: At) -> impl Iterator<Item = Stage<'_>> {
        let all = self.asset.passes.iter().zip(&self.shaders).filter(move |it| it.0.at == at);
        all.map(|(pass, (name, shader, entries))| Stage { name, pass, shader: shader.shader(), entries })
    }

    pub fn has(&self, at: At) -> bool {
        self.at(at).next().is_some()
    }

    /// Whether a step reads a camera, or the depth that it sees.
    pub fn is_sighted(&self) -> bool {
        self.at(At::Step).any(|it| it.pass.module.shared[0] != 0 || it.reads_depth())
    }
}

impl Stage<'_> {
    pub fn reads_depth(&self) -> bool {
        self.pass.module.own.contains(&Bound::Depths)
    }

    /// One of its entry points. One that binds nothing of the lighting has one pipeline whatever the scene has.
    pub fn entry(&self, nth: usize, lighting: u32) -> Entry {
        let is_lit = !matches!(self.pass.module.shared, [0 | 1, 0]);
        self.shader.entry(self.entries[nth]).with("LIGHTING", if is_lit { lighting } else { 0 })
    }

    pub fn raster(&self, formats: Formats, lighting: u32) -> Raster {
        let Work::Draw(drawing) = &self.pass.work else {
            return Raster::new(COVER.entry("cover"), Some(self.entry(0, lighting)), formats);
        };
        let cull_mode = match drawing.cull {
            Cull::Back => Some(Face::Back),
            Cull::Front => Some(Face::Front),
            Cull::None => None,
        };
        Raster {
            buffers: if drawing.mesh.is_none() { &[] } else { &LAYOUTS[1..] },
            primitive: PrimitiveState { cull_mode, ..Default::default() },
            blend: state::blend(drawing.blend),
            depth_test: if drawing.depth_test { CompareFunction::GreaterEqual } else { CompareFunction::Always },
            depth_write: drawing.depth_write,
            ..Raster::new(self.entry(0, lighting), Some(self.entry(1, lighting)), formats)
        }
    }
}
