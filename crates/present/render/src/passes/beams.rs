//! The array that holds spots' IES profiles and cookies.
//!
//! Invariant: it is made again only when the set of them, or one of their versions, changes.

use std::rc::Rc;

use half::f16;
use oriel_assets::{IesProfile, material::Dimension};
use oriel_core::{Error, Guid, SortedSet, at_most, codes};
use oriel_gpu::{
    Binding, Dispatch, Gpu, SamplerDesc, Shader, Texture, TextureDesc, TextureFormat, TextureUsages,
    TextureViewDimension,
};

use crate::assets::Assets;

const SHADER: Shader = shader!("beams": "beams.wgsl");
const SIDE: u32 = 512;
const MOST: u32 = 64;
/// `PROFILE_STEPS` in `direct.wgsl`. Files measure at multiples of half a degree, so their values fall on texels.
const STEPS: usize = 360;

#[derive(Default)]
pub struct Beams {
    pub array: Option<Texture>,
    /// What each layer holds, and what its values are fractions of.
    layers: Vec<(Guid, Version, f32)>,
    /// The problems that have been reported and have not gone away.
    told: Vec<Error>,
}

#[derive(PartialEq)]
enum Version {
    Profile(Rc<IesProfile>),
    /// A pool and a layer of it.
    Cookie(usize, u32),
}

impl Beams {
    /// An asset's layer plus one, and what its values are fractions of. For no asset, those are 0 and 1.
    pub fn find(&self, guid: Guid) -> Option<(u32, f32)> {
        let found = (1..).zip(&self.layers).find(|(_, layer)| layer.0 == guid).map(|(number, layer)| (number, layer.2));
        found.or(guid.is_none().then_some((0, 1.0)))
    }

    /// Holds those of these assets that have arrived.
    pub fn hold(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        named: impl Iterator<Item = Guid>,
        work: &mut Vec<Dispatch>,
        errors: &mut Vec<Error>,
    ) {
        let (mut layers, mut problems) = (Vec::new(), Vec::new());
        for guid in SortedSet::from_iter(named) {
            match (assets.profile(guid), assets.texture(guid)) {
                (Some(profile), _) => {
                    let peak = profile.intensities.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
                    layers.push((guid, Version::Profile(profile.clone()), peak));
                }
                (_, Some(it)) if it.dimension == Dimension::Flat => {
                    layers.push((guid, Version::Cookie(it.pool, it.index), 1.0))
                }
                (_, Some(it)) => {
                    let (wanted, found) = (Dimension::Flat.described().into(), it.dimension.described().into());
                    problems.push(codes::InvalidValue { field: "SpotLight.cookie".into(), wanted, found }.into());
                }
                _ => {}
            }
        }
        problems.extend(at_most("IES profiles and cookies", layers.len(), MOST).err());
        errors.extend(problems.iter().filter(|problem| !self.told.contains(problem)).cloned());
        self.told = problems;
        layers.truncate(MOST as usize);
        if layers != self.layers {
            self.layers = layers;
            self.array = (!self.layers.is_empty()).then(|| self.fill(gpu, assets, work));
        }
    }

    fn fill(&self, gpu: &Gpu, assets: &Assets, work: &mut Vec<Dispatch>) -> Texture {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST;
        let flat = TextureDesc::new("beams", [SIDE; 2], TextureFormat::Rgba16Float, usage);
        let (layers, dimension) = (self.layers.len() as u32, TextureViewDimension::D2Array);
        let array = gpu.texture(TextureDesc { layers, dimension, ..flat });
        for (layer, (_, version, peak)) in (0..).zip(&self.layers) {
            match *version {
                Version::Profile(ref profile) => {
                    gpu.write_texture(&array, layer, bytemuck::cast_slice(&texels(profile, *peak)))
                }
                Version::Cookie(pool, index) => {
                    let bindings = vec![
                        Binding::Uniform(gpu.uniform("cookie", bytemuck::bytes_of(&[index, 0, 0, 0]))),
                        Binding::Texture(assets.textures.array(pool).clone()),
                        Binding::Sampler(gpu.sampler(SamplerDesc::default())),
                        Binding::Store(gpu.layer(&array, 0, layer)),
                    ];
                    work.push(gpu.dispatch(SHADER.entry("copy_cookie"), bindings, [SIDE / 8, SIDE / 8, 1]));
                }
            }
        }
        array
    }
}

/// A layer with angles from the axis across, and angles around it down.
fn texels(profile: &IesProfile, peak: f32) -> Vec<[f16; 4]> {
    let IesProfile { vertical_degrees: down, horizontal_degrees: around, intensities, .. } = profile;
    let along = |plane: usize, angle: f32| {
        let (values, after) = (&intensities[plane * down.len()..], down.partition_point(|&known| known < angle));
        match (after.checked_sub(1), down.get(after)) {
            (_, Some(&next)) if next == angle => values[after],
            (Some(before), Some(next)) => {
                mix(values[before], values[after], (angle - down[before]) / (next - down[before]))
            }
            _ => 0.0,
        }
    };
    let mut texels = vec![[f16::ZERO; 4]; (SIDE * SIDE) as usize];
    for (degrees, row) in texels.chunks_mut(SIDE as usize).take(STEPS + 1).enumerate() {
        let after = around.partition_point(|&known| known <= (degrees % STEPS) as f32);
        let [before, after] = [after + around.len() - 1, after].map(|plane| plane % around.len());
        let [gone, whole] = [degrees as f32, around[after]].map(|angle| (angle - around[before]).rem_euclid(360.0));
        for (step, texel) in row.iter_mut().take(STEPS + 1).enumerate() {
            let [from, to] = [before, after].map(|plane| along(plane, step as f32 / 2.0));
            *texel = [f16::from_f32(mix(from, to, gone / whole.max(1e-6)) / peak); 4];
        }
    }
    texels
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
