//! Group 0 of whatever is lit: the view, the scene's tables, its lights and their shadows.
//!
//! Invariant: it has four textures and five storage buffers, and its layout is the same whatever the scene has.

use oriel_core::lean::may_meet;
use oriel_gpu::{
    Binding, Buffer, Dispatch, Gpu, Sampler, SamplerDesc, Shader, Texture, TextureDesc, TextureFormat, TextureUsages,
};

use super::Inputs;
use crate::shadows::{self, Atlas};

const LOBES: Shader = shader!("lobes": "../shaders/sheen.wgsl", "lobes.wgsl");
/// `LOBE_TEXELS` in `brdf.wgsl`.
const LOBE_TEXELS: u32 = 32;

/// A game's own shader is cooked whole, so it names the bindings of shadows even if the game has none.
const BINDS_SHADOWS: bool = shadows::MET || may_meet(&["material"]) || crate::features::MET;

// Bits of `LIGHTING` in `surface.wgsl`.
const AREAS: u32 = 1;
const BEAMS: u32 = 1 << 1;
const SHADOWS: u32 = 1 << 2;
const SKY_SHADOWS: u32 = 1 << 3;
const CONTACT_SHADOWS: u32 = 1 << 4;

/// What every scene's lighting reads.
pub struct Fixtures {
    lobes: Texture,
    sampler: Sampler,
    /// What is bound where there are no shadows.
    no_shadows: Option<Atlas>,
    /// The kernel that fills `lobes`.
    bake: Dispatch,
    is_baked: bool,
}

impl Fixtures {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let lobes = gpu.texture(TextureDesc::new("lobes", [LOBE_TEXELS; 2], TextureFormat::Rgba16Float, usage));
        let bake = gpu.dispatch(
            LOBES.entry("sum_lobes"),
            vec![Binding::Store(lobes.clone())],
            [LOBE_TEXELS / 8, LOBE_TEXELS / 8, 1],
        );
        let no_shadows = if BINDS_SHADOWS { Some(Atlas::new(gpu)) } else { None };
        Self { lobes, sampler: gpu.sampler(SamplerDesc::default()), no_shadows, bake, is_baked: false }
    }

    /// The kernel that must run before anything is lit, the first time that it is asked for.
    pub fn unbaked(&mut self) -> Option<Dispatch> {
        (!std::mem::replace(&mut self.is_baked, true)).then(|| self.bake.clone())
    }
}

/// The bindings, and the bits of `LIGHTING` that go with them. With `caster`, they are for drawing into that shadow map.
pub fn bindings(inputs: &Inputs, clusters: &Buffer, caster: Option<&Buffer>) -> (Vec<Binding>, u32) {
    let Inputs { scene, ambient, lit, .. } = inputs;
    let beams = scene.lights.beams.array.as_ref().filter(|_| const { may_meet(&["SpotLight"]) });
    let mut bindings = vec![
        Binding::Uniform(inputs.view.clone()),
        Binding::Read(scene.instances.transforms.buffer().clone()),
        Binding::Read(scene.values.rows.buffer().clone()),
        Binding::Read(scene.lights.table.buffer().clone()),
        Binding::Read(clusters.clone()),
        Binding::Read(scene.values.heads.buffer().clone()),
        Binding::Texture(scene.fixtures.lobes.clone()),
        Binding::Sampler(scene.fixtures.sampler.clone()),
        Binding::Texture(lit.behind.as_ref().or(lit.distances.as_ref()).unwrap_or(&ambient.blank).clone()),
        Binding::Texture(beams.unwrap_or(ambient.blank_of(oriel_assets::material::Dimension::Array)).clone()),
    ];
    let mut bits = (AREAS * u32::from(scene.lights.has_areas)) | (BEAMS * u32::from(beams.is_some()));
    if BINDS_SHADOWS && let Some(none) = &scene.fixtures.no_shadows {
        let shadows = scene.shadows.as_ref().filter(|_| shadows::MET && caster.is_none());
        bindings.extend(shadows.map_or(none, |shadows| &shadows.atlas).bindings(caster));
        bits |= shadows.map_or(0, |shadows| SHADOWS | (SKY_SHADOWS * u32::from(shadows.has_sky())));
        bits |= CONTACT_SHADOWS * u32::from(lit.distances.is_some() && lit.behind.is_none());
    }
    (bindings, bits)
}
