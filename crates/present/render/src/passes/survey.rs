//! Draws the layers of a survey: which instance is at each pixel, how far away, facing where and how bright.
//!
//! Invariant: it has a graph and lists of its own, so it changes neither the picture nor any view's history. It is
//! for tools, and visits every instance.

use oriel_assets::Topology;
use oriel_core::{Error, Result, SortedMap, at_most, codes};
use oriel_frame::{
    channels::View,
    sight::{Cover, Layer, Samples, Survey},
};
use oriel_gpu::{
    Buffer, BufferUsages, Call, CompareFunction, Draw, Formats, Gpu, LIMITS, PrimitiveState, PrimitiveTopology, Raster,
    Target, Texture, TextureDesc, TextureFormat, TextureUsages,
};

use super::{Inputs, clusters::clusters, cull::ENTRY_BYTES, depth_desc, environment::Ambient, mesh::Shading};
use crate::{
    graph::{Compiled, Graph},
    scene::{Scene, plan::Batch, style::Stage},
    view::{Frustum, ViewState},
};

/// `SURVEY` in `material.wgsl`: where a variant says what its fragments write in place of colour.
const SURVEY: u32 = 24;

/// What was asked of the frame in hand, and the last of each layer.
#[derive(Default)]
pub struct Surveyor {
    pub asked: Survey,
    /// A copy of the shared indices, while `Wires` is asked for.
    indices: Vec<u32>,
    layers: SortedMap<Layer, Drawn>,
}

/// One layer, as each view of the screen saw it.
#[derive(Clone)]
struct Drawn {
    size: [u32; 2],
    subject_parts: u32,
    views: Vec<(View, Texture)>,
}

/// A frame's scene, the states of its views and the screen's size.
pub type Surveyed<'a> = (&'a Scene, &'a Ambient, &'a [ViewState], [u32; 2]);

/// Makes the draws of one layer.
struct Drafter<'a> {
    shading: Shading<'a>,
    view: &'a View,
    subject: &'a [u32],
}

impl Surveyor {
    /// Reads what only the GPU holds. Call it once the frame's assets are there.
    pub async fn prepare(&mut self, gpu: &Gpu, scene: &Scene) -> Result<()> {
        if self.asked.layers.contains(&Layer::Wires) {
            self.indices = bytemuck::pod_collect_to_vec(&gpu.read_buffer(&scene.assets.geometry.indices).await?);
        }
        Ok(())
    }

    /// The passes that draw what was asked for. With no view to draw, those layers are dropped.
    pub fn passes(&mut self, gpu: &Gpu, seen: Option<Surveyed>, errors: &mut Vec<Error>) -> Compiled {
        let (asked, indices) = (std::mem::take(&mut self.asked), std::mem::take(&mut self.indices));
        let Survey { layers, subject } = &asked;
        self.layers.retain(|layer, _| !layers.contains(layer));
        let Some((scene, ambient, states, size)) = seen.filter(|_| !layers.is_empty()) else {
            return Compiled::default();
        };
        let (mut graph, Scene { plan, instances, .. }) = (Graph::new(gpu, Compiled::default()), scene);
        let finest = plan.runs.rows().iter().filter(|run| run.level == 0);
        let slots = finest.flat_map(|run| &instances.groups[run.group as usize].slots);
        let subject_parts = slots.filter(|slot| subject.binary_search(slot).is_ok()).count() as u32;
        for (view, state) in scene.views.iter().zip(states).filter(|(view, _)| view.target == 0) {
            let inputs = Inputs::new(scene, ambient, &state.uniform, view.size(size));
            let clusters = clusters(&mut graph, &inputs);
            for &layer in layers {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
                let samples = gpu.texture(TextureDesc::new("survey", inputs.size, TextureFormat::Rgba32Float, usage));
                let (color, depth) =
                    (Target::Texture(samples.clone()), graph.texture(depth_desc(gpu, scene, inputs.size)));
                let shading = Shading::new(&graph, &inputs, clusters.clone(), &color, &depth);
                let mut drafter = Drafter { shading, view, subject };
                let mut draws = match layer {
                    Layer::Shown | Layer::Seen => drafter.surfaces(&graph, layer == Layer::Shown),
                    Layer::Alone => drafter.alone(&graph),
                    Layer::Wires => {
                        drafter.wires(&graph, &indices).map_err(|error| errors.push(error)).unwrap_or_default()
                    }
                };
                let depth = (layer != Layer::Alone).then_some(&depth);
                draws.extend(super::sprites::surveyed(
                    gpu,
                    &inputs,
                    view,
                    (&asked, layer),
                    graph.formats(Some(&color), depth),
                ));
                draws.extend(super::marks::surveyed(gpu, &inputs, (&asked, layer), graph.formats(Some(&color), depth)));
                graph.render("survey", Some(&color), depth, draws);
                graph.output(&samples);
                let drawn = self.layers.entry(layer).or_insert(Drawn { size, subject_parts, views: Vec::new() });
                drawn.views.push((*view, samples));
            }
        }
        graph.compile()
    }

    /// The bytes of a `Readback::Layer`. Only `Shown` is kept once it has been read.
    pub async fn read(&mut self, gpu: &Gpu, layer: Layer) -> Result<Vec<u8>> {
        let kept = if layer == Layer::Shown { self.layers.get(&layer).cloned() } else { self.layers.remove(&layer) };
        let Drawn { size, subject_parts, views } = kept.ok_or(codes::NoPicture {})?;
        let mut whole = Samples::new(size, subject_parts);
        for (nth, (view, texture)) in views.iter().enumerate() {
            whole.lay(nth, view, &bytemuck::pod_collect_to_vec(&gpu.read_texture(texture).await?));
        }
        Ok(whole.write())
    }
}

impl<'a> Drafter<'a> {
    fn surfaces(&mut self, graph: &Graph, all_blended: bool) -> Vec<Draw> {
        let batches = self
            .batches(graph.gpu, |batch, is_subject| all_blended || is_subject || batch.style.stage != Stage::Blended);
        let draws = batches.into_iter().map(|(batch, list, call)| {
            // Of blended surfaces too, the nearest is the one to name.
            let is_blended = batch.style.stage == Stage::Blended;
            let adjust =
                |raster: Raster| Raster { blend: None, depth_write: raster.depth_write || is_blended, ..raster };
            self.shading.draw_as(graph, &batch.style, list, call, 1 << SURVEY, adjust)
        });
        draws.collect()
    }

    /// Each cover is drawn over the last, so a pixel ends as the farthest that any face got there.
    fn alone(&mut self, graph: &Graph) -> Vec<Draw> {
        let (batches, mut draws) = (self.batches(graph.gpu, |_, is_subject| is_subject), Vec::new());
        for cover in [Cover::Culled, Cover::Clear, Cover::Drawn] {
            for (batch, list, call) in batches.iter().cloned() {
                let adjust = |raster: Raster| {
                    let cull_mode = raster.primitive.cull_mode.filter(|_| cover != Cover::Culled);
                    Raster {
                        buffers: raster.buffers,
                        primitive: PrimitiveState { cull_mode, ..raster.primitive },
                        color_write: raster.color_write || cover != Cover::Drawn,
                        ..Raster::new(raster.vertex, raster.fragment, Formats { depth: None, ..raster.formats })
                    }
                };
                let style = if cover == Cover::Drawn { batch.style } else { batch.style.bare() };
                draws.push(self.shading.draw_as(graph, &style, list, call, (2 + cover as u32) << SURVEY, adjust));
            }
        }
        draws
    }

    fn wires(&mut self, graph: &Graph, shared: &[u32]) -> Result<Vec<Draw>> {
        let batches = self.batches(graph.gpu, |batch, _| batch.style.topology == Topology::Triangles);
        let (mut edges, mut ranges) = (Vec::<u32>::new(), SortedMap::new());
        for (Batch { indices, .. }, ..) in &batches {
            ranges.entry(indices.start).or_insert_with(|| {
                let (first, corners) = (edges.len() as u32, shared.get(indices.start as usize..indices.end as usize));
                edges
                    .extend(corners.unwrap_or_default().as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]));
                first..edges.len() as u32
            });
        }
        at_most("triangles in a wireframe", edges.len() as u64 / 6, LIMITS.max_buffer_size / 24)?;
        let lines = filled(graph.gpu, "edges", &edges, BufferUsages::INDEX);
        let draws = batches.into_iter().map(|(batch, list, mut call)| {
            if let Call::Indexed { indices, range, .. } = &mut call {
                (*indices, *range) = (lines.clone(), ranges[&batch.indices.start].clone());
            }
            let adjust = |raster: Raster| Raster {
                buffers: raster.buffers,
                primitive: PrimitiveState { topology: PrimitiveTopology::LineList, ..PrimitiveState::default() },
                depth_test: CompareFunction::GreaterEqual,
                depth_write: true,
                ..Raster::new(raster.vertex, raster.fragment, raster.formats)
            };
            self.shading.draw_as(graph, &batch.style, list, call, 1 << SURVEY, adjust)
        });
        Ok(draws.collect())
    }

    /// Each batch that has wanted instances in the frustum, with the list of them and the call that draws them.
    fn batches(&self, gpu: &Gpu, wanted: impl Fn(&Batch, bool) -> bool) -> Vec<(&'a Batch, (Buffer, u64), Call)> {
        let &Inputs { scene: Scene { plan, instances, assets, .. }, size, .. } = self.shading.inputs;
        let frustum = Frustum::new(self.view, size);
        let (mut entries, mut spans) = (Vec::<u32>::new(), Vec::new());
        for runs in plan.runs.rows().chunk_by(|a, b| a.batch == b.batch) {
            let (batch, first) = (&plan.batches[runs[0].batch as usize], entries.len() as u32 / 2);
            for run in runs {
                let slots = instances.groups[run.group as usize].slots.iter();
                let kept = slots.filter(|slot| wanted(batch, self.subject.binary_search(slot).is_ok()));
                let seen = kept.filter(|&&slot| {
                    frustum.centre_of(plan, run, instances.transforms.rows()[slot as usize]).is_some()
                });
                entries.extend(seen.flat_map(|&slot| [slot, run.material]));
            }
            spans.push((batch, first, entries.len() as u32 / 2 - first));
        }
        let list = filled(gpu, "surveyed", &entries, BufferUsages::VERTEX);
        let draws = spans.into_iter().filter(|span| span.2 > 0).map(|(batch, first, count)| {
            let (indices, range) = (assets.geometry.indices.clone(), batch.indices.clone());
            let call = Call::Indexed { indices, range, base_vertex: batch.base_vertex as i32, instances: 0..count };
            (batch, (list.clone(), u64::from(first) * ENTRY_BYTES), call)
        });
        draws.collect()
    }
}

fn filled(gpu: &Gpu, name: &'static str, words: &[u32], usage: BufferUsages) -> Buffer {
    let buffer = gpu.buffer(name, (words.len() as u64 * 4).max(4), usage);
    gpu.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
    buffer
}
