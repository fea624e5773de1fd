//! Fog, and the sun's disc behind it.
//!
//! Invariant: each surface fogs itself as it is shaded, in `fog.wgsl`, so fog is right on blended surfaces and under
//! MSAA. Only the background needs a draw.

use oriel_core::lean::may_meet;
use oriel_gpu::{
    AddressMode, Binding, BlendState, Call, CompareFunction, Draw, Raster, SamplerDesc, Shader, TextureDesc,
    TextureFormat, TextureViewDimension,
};

use super::{direct, mesh::Shading, prefilter::BAKED};
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

/// Whether this build may meet anything that lies over the background.
pub const HAS_BACKDROP: bool = may_meet(&["Fog", "VolumetricFog", "PhysicalSky"]);
const BACKDROP: Shader = lit_shader!("backdrop": "../shaders/fullscreen.wgsl", "backdrop.wgsl");
const VOLUME: Shader = lit_shader!("volume": "volume.wgsl");
/// For each quality: the most cells along the picture's longer side, and the cells in depth.
const GRIDS: [(u32, u32); 3] = [(96, 32), (160, 64), (256, 96)];
const SETTLES: u32 = 8;

pub fn fog(_: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    canvas.inputs.lit.around.fog = Some(given.uniform.clone());
    Ok(())
}

pub fn volume(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    let (gpu, ambient, size) = (graph.gpu, canvas.inputs.ambient, canvas.inputs.size);
    let has_texture = !given.effect.setting.asset.is_none();
    let blank = ambient.blank_of(oriel_assets::material::Dimension::Volume);
    let densities = if has_texture { given.texture(canvas.inputs.scene)?.0 } else { blank };
    if densities.desc().dimension != TextureViewDimension::D3 {
        return Err(Skipped { reason: "its texture is not a volume", hint: "give it a 3D texture, or none" });
    }
    let (most, layers) = GRIDS[(given.variant as usize).min(2)];
    let pixels = size[0].max(size[1]).div_ceil(most).max(4);
    let [x, y] = size.map(|side| side.div_ceil(pixels));
    let flat = TextureDesc::new("fog", [x, y], TextureFormat::Rgba16Float, BAKED);
    let desc = |name| TextureDesc { name, layers, dimension: TextureViewDimension::D3, ..flat };
    let (history, [cells, sums]) =
        (canvas.kept(graph, desc("last fog")), ["fog", "fog sums"].map(|it| graph.texture(desc(it))));
    canvas.settle(SETTLES);

    // Contact shadows are for surfaces.
    let inputs = super::Inputs { lit: Default::default(), ..canvas.inputs };
    let (lights, bits) = direct::bindings(&inputs, &canvas.clusters, None);
    let kernel = |name, own: &[Binding], workgroups| {
        let own = [&[Binding::Read(given.uniform.clone())], own].concat();
        let kernel = VOLUME.entry(name).variant(has_texture.into()).with("LIGHTING", bits);
        gpu.dispatch_groups(kernel, vec![lights.clone(), ambient.lighting().into(), own], workgroups)
    };
    let wrap = AddressMode::Repeat;
    let repeating =
        Binding::Sampler(gpu.sampler(SamplerDesc { wrap: [wrap; 2], wrap_depth: wrap, ..Default::default() }));
    let light = [
        Binding::Texture(history.clone()),
        Binding::Store(cells.clone()),
        Binding::Texture(densities.clone()),
        repeating,
    ];
    let sum = [Binding::Texture(cells), Binding::Store(sums.clone()), Binding::Store(history)];
    let steps = vec![
        kernel("light_cells", &light, [x, y, layers].map(|side| side.div_ceil(4))),
        kernel("sum_cells", &sum, [x.div_ceil(8), y.div_ceil(8), 1]),
    ];
    graph.compute("volumetric fog", steps);
    canvas.inputs.lit.around.volume = Some((sums, given.uniform.clone()));
    Ok(())
}

/// The draw that follows the sky's, if it has anything to add.
pub fn backdrop(graph: &Graph, shading: &Shading) -> Option<Draw> {
    let (around, ambient) = (&shading.inputs.lit.around, shading.inputs.ambient);
    let has_sun = ambient.is_air() && ambient.is_sky(shading.inputs.scene) && !around.is_capture;
    (has_sun || around.fog.is_some() || around.volume.is_some()).then(|| {
        let [vertex, fragment] =
            ["fullscreen", "backdrop"].map(|name| shading.lit(BACKDROP.entry(name).variant(has_sun.into())));
        let raster = Raster::new(vertex, Some(fragment), graph.formats(Some(shading.color), Some(shading.depth)));
        let (blend, groups) = (Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), shading.groups.clone());
        let pipeline =
            graph.gpu.render_pipeline(Raster { blend, depth_test: CompareFunction::GreaterEqual, ..raster }, &groups);
        Draw { pipeline, groups, vertices: Vec::new(), call: Call::Vertices(3) }
    })
}
