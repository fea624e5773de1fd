//! Group 1 of whatever is lit: the light of its surroundings, and the air in front of it.
//!
//! Invariant: it has four textures and two storage buffers, and its layout is the same whatever the scene has.

use oriel_assets::material::Dimension;
use oriel_gpu::{Binding, Buffer, Texture};

use super::{Inputs, traced::Asked};
use crate::scene::probes;

// Bits of `LIGHTING`, as in `indirect.wgsl` and `fog.wgsl`.
const TRACED: u32 = 16;
const BOUNCED: u32 = 17;
const LIGHT_PROBES: u32 = 18;
const REFLECTION_PROBES: u32 = 19;
const FOG: u32 = 20;
const VOLUMETRIC_FOG: u32 = 21;

/// What a view's effects leave for this group.
#[derive(Clone, Default)]
pub struct Around {
    pub asked: Asked,
    /// What was traced for those.
    pub traced: Option<Texture>,
    /// The uniform of `Fog`.
    pub fog: Option<Buffer>,
    /// The cells of `VolumetricFog`, and its uniform.
    pub volume: Option<(Texture, Buffer)>,
    /// Whether the view is a face of a probe or a cube camera.
    pub is_capture: bool,
}

/// The bindings of `indirect.wgsl` and `fog.wgsl`, and the bits of `LIGHTING` that go with them.
pub fn bindings(Inputs { scene, ambient, lit, .. }: &Inputs) -> (Vec<Binding>, u32) {
    let Around { asked, traced, fog, volume, is_capture } = &lit.around;
    let irradiance = scene.probes.irradiance.as_ref().filter(|_| probes::MAY_MEET);
    let reflections = scene.probes.reflections.as_ref().filter(|_| probes::MAY_CAPTURE && !is_capture);
    let (zeros, mut bindings) = (&ambient.zeros, Vec::from(ambient.lighting()));
    let textures = [
        reflections.map_or(&ambient.blank_pairs, |it| &it.0),
        traced.as_ref().unwrap_or(ambient.blank_of(Dimension::Array)),
        volume.as_ref().map_or(ambient.blank_of(Dimension::Volume), |it| &it.0),
    ];
    bindings.extend(textures.map(|texture| Binding::Texture(texture.clone())));
    bindings.extend([irradiance, reflections.map(|it| &it.1)].map(|it| Binding::Read(it.unwrap_or(zeros).clone())));
    let uniforms = [fog.as_ref(), volume.as_ref().map(|it| &it.1)];
    bindings.extend(uniforms.map(|it| Binding::Uniform(it.unwrap_or(zeros).clone())));
    let bits = [
        (TRACED, traced.is_some()),
        (BOUNCED, asked.bounces),
        (LIGHT_PROBES, irradiance.is_some()),
        (REFLECTION_PROBES, reflections.is_some()),
        (FOG, fog.is_some()),
        (VOLUMETRIC_FOG, volume.is_some()),
    ];
    (bindings, bits.into_iter().map(|(bit, is_set)| u32::from(is_set) << bit).sum())
}
