//! Draws a line round chosen instances: marks their pixels, then finds each other pixel's distance to the nearest.
//!
//! Invariant: its cost follows what is outlined, and a change of colour or width is only an upload. It has the same
//! three pipelines whatever is outlined, so choosing something builds none.

use oriel_core::{Error, Result, SortedMap, at_most, lean::TOOLED};
use oriel_frame::{
    Frame,
    channels::{OUTLINES, Outlined},
};
use oriel_gpu::{
    Binding, Buffer, BufferUsages, Call, Draw, Gpu, Raster, Shader, ShaderStages, Target, Texture, TextureDesc,
    TextureFormat,
};

use super::{TARGET, cull::ENTRY_BYTES, mesh, paint, sprites};
use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
    scene::Scene,
};

const MARK: Shader =
    shader!("mark": "../shaders/view.wgsl", "../shaders/screen.wgsl", "../shaders/pose.wgsl", "mark.wgsl");
const SHADER: Shader = filter_shader!("outline": "../shaders/srgb.wgsl", "outline.wgsl");
/// The rows of `lines` in `outline.wgsl`.
const MOST_LINES: usize = 256;
const NOTHING_CHOSEN: Skipped =
    Skipped { reason: "no entity has an `Outline`", hint: "add one to what is to stand out" };

#[derive(Default)]
pub struct Outlines {
    all: Vec<Outlined>,
    /// `lines` in `outline.wgsl`, once there has been one.
    lines: Option<Buffer>,
    is_stale: bool,
    revision: u64,
}

impl Outlines {
    pub fn apply(&mut self, frame: &Frame, errors: &mut Vec<Error>) -> Result<()> {
        let Some(mut all) = frame.value(OUTLINES)?.or(frame.header.baseline.then(Vec::new)) else { return Ok(()) };
        errors.extend(at_most("outlines that look different", all.len(), MOST_LINES).err());
        all.truncate(MOST_LINES);
        let is_alike = |(new, old): (&Outlined, &Outlined)| new.slots == old.slots && new.through == old.through;
        self.revision += u64::from(all.len() != self.all.len() || !all.iter().zip(&self.all).all(is_alike));
        (self.is_stale, self.all) = (!all.is_empty(), all);
        Ok(())
    }

    pub fn flush(&mut self, gpu: &Gpu) {
        if std::mem::take(&mut self.is_stale) {
            let widest = self.all.iter().map(|it| it.width).fold(0.0, f32::max);
            let rows: Vec<[[f32; 4]; 2]> =
                self.all.iter().map(|it| [it.color.into(), [it.width, widest, 0.0, 0.0]]).collect();
            let lines =
                self.lines.get_or_insert_with(|| gpu.buffer("lines", MOST_LINES as u64 * 32, BufferUsages::UNIFORM));
            gpu.write_buffer(lines, 0, bytemuck::cast_slice(&rows));
        }
    }

    /// What the shape of its passes depends on: which slots, of which models, and where the plan has those.
    pub fn signature(&self, scene: &Scene) -> u64 {
        let slots = self.all.iter().flat_map(|it| &it.slots);
        let models = slots.map(|&slot| scene.instances.model_of(slot).map_or(0, |model| model as u64 + 1));
        let plan = scene.plan.made_from.into_iter().filter(|_| !self.all.is_empty());
        let sprites = scene.sprites.iter().filter(|_| TOOLED).flat_map(|it| it.highlight_signature());
        models
            .chain(plan)
            .chain(sprites)
            .fold(self.revision, |sum, it| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(it))
    }
}

pub fn outline(graph: &mut Graph, canvas: &mut Canvas, _: &Given) -> Result<(), Skipped> {
    let Outlines { all, lines, .. } = &canvas.inputs.scene.outlines;
    let lines = Binding::Uniform(lines.clone().ok_or(NOTHING_CHOSEN)?);
    let desc = TextureDesc::new("marks", canvas.inputs.size, TextureFormat::Rg16Float, TARGET);
    let [marks, rows] = [desc, TextureDesc { name: "nearest marks", ..desc }].map(|desc| graph.texture(desc));
    mark(graph, canvas, &marks);
    let bindings = canvas.bindings(graph, &marks, vec![lines.clone()]);
    paint(graph, "outline rows", SHADER.entry("along_rows"), bindings, &Target::Texture(rows.clone()), None);
    let plain = canvas.color.clone();
    canvas.filter(graph, "outline", SHADER.entry("outline"), vec![lines, Binding::Texture(rows)]);
    let has_sprites = TOOLED && canvas.inputs.scene.sprites.as_ref().is_some_and(|it| !it.highlighted.is_empty());
    if !has_sprites && all.iter().all(|it| it.slots.is_empty()) {
        // The graph drops those passes, and their pipelines are ready.
        canvas.color = plain;
    }
    Ok(())
}

/// Writes the number of its line, plus one, at each pixel of what is outlined.
fn mark(graph: &mut Graph, canvas: &mut Canvas, marks: &Texture) {
    let (gpu, scene, depth, to) = (graph.gpu, canvas.inputs.scene, canvas.depth(graph), Target::Texture(marks.clone()));
    let mut draws = Vec::new();
    for (number, outlined) in (1u32..).zip(&scene.outlines.all) {
        let mut by_model = SortedMap::<_, Vec<u32>>::new();
        outlined.slots.iter().for_each(|&slot| by_model.entry(scene.instances.model_of(slot)).or_default().push(slot));
        let bindings = vec![
            Binding::Uniform(canvas.inputs.view.clone()),
            Binding::Read(scene.instances.transforms.buffer().clone()),
            Binding::Uniform(gpu.uniform("mark", bytemuck::bytes_of(&[number, outlined.through.into(), 0, 0]))),
            Binding::Texture(depth.clone()),
            Binding::Read(scene.values.rows.buffer().clone()),
            Binding::Read(canvas.visible.levels.clone()),
        ];
        let groups = vec![gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings)];
        let list = gpu.buffer("outlined", ENTRY_BYTES, BufferUsages::VERTEX);
        let raster = Raster::new(MARK.entry("place"), Some(MARK.entry("mark")), graph.formats(Some(&to), None));
        let pipeline = gpu.render_pipeline(Raster { buffers: mesh::streams(scene, (list, 0), 1).0, ..raster }, &groups);
        for run in scene.plan.runs.rows().iter().filter(|run| run.layers & canvas.view.layers != 0) {
            let batch = &scene.plan.batches[run.batch as usize];
            let slots = by_model.get(&Some(run.group as usize / 2));
            let Some(slots) = slots.filter(|_| batch.style.topology == oriel_assets::Topology::Triangles) else {
                continue;
            };
            let level = if run.ladder == 0 { 0 } else { run.level + 1 };
            let entries: Vec<_> = slots.iter().map(|&slot| [slot, level]).collect();
            let list = gpu.buffer("outlined", entries.len() as u64 * ENTRY_BYTES, BufferUsages::VERTEX);
            gpu.write_buffer(&list, 0, bytemuck::cast_slice(&entries));
            let (indices, range) = (scene.assets.geometry.indices.clone(), batch.indices.clone());
            let call = Call::Indexed {
                indices,
                range,
                base_vertex: batch.base_vertex as i32,
                instances: 0..entries.len() as u32,
            };
            draws.push(Draw {
                pipeline: pipeline.clone(),
                groups: groups.clone(),
                vertices: mesh::streams(scene, (list, 0), 1).1,
                call,
            });
        }
    }
    if TOOLED {
        let (last, formats) = (scene.outlines.all.len() as u32, graph.formats(Some(&to), None));
        draws.extend(sprites::highlighted(gpu, &canvas.inputs, last, formats));
    }
    graph.render("outline marks", Some(&to), None, draws);
}
