//! Ambient occlusion, bounce and reflections, traced through what the screen shows.
//!
//! The three share their passes: `prepare` gathers the surfaces, `trace` takes a few samples for each, and `settle` adds
//! up neighbours and earlier frames. Surfaces then read the result in `indirect.wgsl`.
//!
//! Invariant: the work is bounded by the quality, whatever the picture's size. Light comes from the last frame, so each
//! frame adds a bounce.

use oriel_core::lean::may_meet;
use oriel_gpu::{
    Binding, Buffer, CompareFunction, Draw, Face, PrimitiveState, Raster, Shader, ShaderStages, Texture, TextureDesc,
    TextureFormat, TextureViewDimension,
};

use super::{TARGET, mesh, prefilter::BAKED, state};
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

/// Whether this build may meet any of them.
pub const MAY_MEET: bool = may_meet(&["AmbientOcclusion", "ScreenSpaceBounce", "ScreenSpaceReflections", "pipeline"]);
const PREPARE: Shader =
    shader!("prepare": "../../shaders/view.wgsl", "../../shaders/screen.wgsl", "common.wgsl", "prepare.wgsl");
const TRACE: Shader = shader!("trace": "../../shaders/view.wgsl", "../../shaders/prefiltered.wgsl", "common.wgsl",
    "trace.wgsl", "sweep.wgsl", "rays.wgsl");
const SETTLE: Shader = shader!("settle": "../../shaders/view.wgsl", "common.wgsl", "settle.wgsl");

/// For each quality: the most texels that are traced, and the frames that a picture takes to settle.
const QUALITIES: [(u32, u32); 3] = [(150_000, 4), (550_000, 8), (550_000, 24)];
const HIGH: u32 = 3;
/// The frames after which a further bounce hardly shows.
const BOUNCES: u32 = 8;

/// What a view's effects ask for: each one's uniform, and its quality from 1 to 3.
#[derive(Clone, Default)]
pub struct Asked {
    pub sweep: Option<(Buffer, u32)>,
    /// Whether that gathers light, as well as finding what is hidden.
    pub bounces: bool,
    pub reflections: Option<(Buffer, u32)>,
}

fn ask(given: &Given) -> Option<(Buffer, u32)> {
    Some((given.uniform.clone(), (given.variant + 1).min(HIGH)))
}

pub fn occlusion(_: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    if canvas.inputs.scene.effects.find(canvas.view.id, "ScreenSpaceBounce").is_some() {
        return Err(Skipped { reason: "`ScreenSpaceBounce` includes it", hint: "keep one of the two" });
    }
    canvas.inputs.lit.around.asked.sweep = ask(given);
    Ok(())
}

pub fn bounce(_: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    let asked = &mut canvas.inputs.lit.around.asked;
    (asked.sweep, asked.bounces) = (ask(given), true);
    Ok(())
}

pub fn reflections(_: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    canvas.inputs.lit.around.asked.reflections = ask(given);
    Ok(())
}

/// Adds the passes of what was asked for, and returns their result.
pub fn trace(graph: &mut Graph, canvas: &mut Canvas) -> Option<Texture> {
    let Asked { sweep, bounces, reflections } = canvas.inputs.lit.around.asked.clone();
    let asked = [sweep, reflections];
    let [sweep, rays] = asked.each_ref().map(|asked| asked.as_ref().map_or(0, |asked| asked.1));
    let (ambient, size) = (canvas.inputs.ambient, canvas.inputs.size);
    let quality = sweep.max(rays);
    let (most, frames) = QUALITIES[quality.checked_sub(1)? as usize];
    // Under `Taa` a picture is a mean of frames, so its `samples` say how much noise is left.
    let is_averaged = canvas.inputs.scene.effects.find(canvas.view.id, "Taa").is_some();
    canvas.settle(if is_averaged { frames.min(BOUNCES) } else { frames });
    // `VARIANT` in `common.wgsl`.
    let variant = sweep | rays << 2 | u32::from(bounces) << 4 | (quality / HIGH) << 5;

    let scale = (1..).find(|scale| size[0] * size[1] <= most * scale * scale).unwrap_or(1);
    let texels = size.map(|side| side.div_ceil(scale));
    let flat = |name, format| TextureDesc::new(name, texels, format, BAKED);
    let layered = |name| TextureDesc {
        layers: 4,
        dimension: TextureViewDimension::D2Array,
        ..flat(name, TextureFormat::Rgba16Float)
    };
    let points = graph.texture(flat("traced points", TextureFormat::Rgba32Float));
    let lights = graph.texture(flat("traced lights", TextureFormat::Rgba16Float));
    let [before, sums] = ["traced before", "traced sums"].map(|name| graph.texture(layered(name)));
    let result = canvas.kept(graph, layered("traced"));

    let (normals, depth, motion) = (canvas.normals(graph), canvas.depth(graph), canvas.motion(graph));
    let backs = if quality == HIGH { back_faces(graph, canvas) } else { depth.clone() };
    let last = if bounces || rays > 0 { canvas.last_color(graph) } else { ambient.blank.clone() };
    let (read, store) = (|it: &Texture| Binding::Texture(it.clone()), |it: &Texture| Binding::Store(it.clone()));

    let prepare = [&depth, &backs, &normals, &motion, &last, &result].map(read);
    let prepare = prepare.into_iter().chain([&points, &lights, &before].map(store)).collect();
    let uniforms = asked.map(|asked| Binding::Uniform(asked.map_or_else(|| ambient.zeros.clone(), |asked| asked.0)));
    let trace = uniforms.into_iter().chain([&points, &lights, &normals].map(read)).chain(ambient.lighting());
    let trace = trace.chain([store(&sums)]).collect();
    let settle = [&points, &normals, &sums, &before].map(read).into_iter().chain([store(&result)]).collect();
    let steps: [(_, _, Vec<_>); 3] =
        [(PREPARE, "prepare", prepare), (TRACE, "trace", trace), (SETTLE, "settle", settle)];
    let steps = steps.map(|(shader, kernel, more)| {
        let bindings = [Binding::Uniform(canvas.inputs.view.clone())].into_iter().chain(more).collect();
        graph.gpu.dispatch(
            shader.entry(kernel).variant(variant),
            bindings,
            [texels[0].div_ceil(8), texels[1].div_ceil(8), 1],
        )
    });
    graph.compute("indirect", steps.into());
    Some(result)
}

/// The depth of the nearest faces that look away, which is where closed meshes end.
fn back_faces(graph: &mut Graph, canvas: &Canvas) -> Texture {
    let (scene, gpu) = (canvas.inputs.scene, graph.gpu);
    let depth = graph.texture(TextureDesc::new("back faces", canvas.inputs.size, TextureFormat::Depth32Float, TARGET));
    let transforms = Binding::Read(scene.instances.transforms.buffer().clone());
    let groups = vec![gpu.bind(ShaderStages::VERTEX, vec![Binding::Uniform(canvas.inputs.view.clone()), transforms])];
    let raster = Raster::new(mesh::SHADER.entry("vertex_depth"), None, graph.formats(None, Some(&depth)));
    let raster = Raster { depth_test: CompareFunction::Greater, depth_write: true, ..raster };
    let draws =
        canvas.visible.batches(scene).filter(|(batch, ..)| batch.style.occludes()).map(|(batch, list, call)| {
            let (buffers, vertices) = mesh::streams(scene, list, 1);
            let primitive = PrimitiveState { cull_mode: Some(Face::Front), ..state::primitive(&batch.style) };
            let pipeline = gpu.render_pipeline(Raster { buffers, primitive, ..raster }, &groups);
            Draw { pipeline, groups: groups.clone(), vertices, call }
        });
    graph.render("back faces", None, Some(&depth), draws.collect());
    depth
}
