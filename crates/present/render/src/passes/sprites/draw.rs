//! One view's draws of sprites and tiles.
//!
//! Invariant: they are recorded again only when the runs, the strips or something that they bind has changed.

use oriel_frame::{
    channels::View,
    sight::{Layer, Survey},
    sprites::{Look, SIDE, SURVEYED},
};
use oriel_gpu::{
    BindGroup, Binding, BlendState, Buffer, BufferUsages, Bundle, Call, CompareFunction, Draw, Entry, Formats, Gpu,
    Raster, RenderPipeline, Shader, ShaderStages, Target, Texture, VertexLayout, VertexStepMode, vertex_attr_array,
};

use super::{
    MAY_MEET, Run, Sprites,
    strips::{Strip, Strips},
};
use crate::{graph::Graph, passes::Inputs, view::Frustum};

const SHADER: Shader = shader!("sprites": "../../shaders/view.wgsl", "sprites.wgsl");
const SLOTS: &[VertexLayout] =
    &[VertexLayout { stride: 4, step: VertexStepMode::Instance, attributes: &vertex_attr_array![0 => Uint32] }];
const STRIPS: &[VertexLayout] = &[VertexLayout {
    stride: size_of::<Strip>() as u64,
    step: VertexStepMode::Instance,
    attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Uint32x3, 3 => Uint32x2],
}];

/// What one view keeps.
pub struct SpritePass {
    bundle: Bundle,
    painter: Painter,
    /// The runs that its bundle has, and the ids of all that those bind.
    recorded: (Vec<Run>, Vec<u64>),
}

/// Turns runs into draws.
struct Painter {
    view: Buffer,
    /// For sprites, and for tiles.
    pipelines: [RenderPipeline; 2],
    strips: Strips,
}

/// Adds the pass, if there have been any sprites. It draws nothing until it is updated.
pub fn sprites(graph: &mut Graph, inputs: &Inputs, color: &Target, depth: &Texture) -> Option<SpritePass> {
    let sprites = inputs.scene.sprites.as_deref().filter(|_| MAY_MEET)?;
    let adjust = |raster| Raster { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..raster };
    let formats = graph.formats(Some(color), Some(depth));
    let painter = Painter::new(graph.gpu, sprites, inputs.view, (SHADER.entry("paint"), formats), adjust);
    let bundle = graph.render("sprites", Some(color), Some(depth), Vec::new());
    Some(SpritePass { bundle, painter, recorded: Default::default() })
}

/// Their draws in one layer of a survey. They write no depth, so the last in their order is the one to be named.
pub fn surveyed(gpu: &Gpu, inputs: &Inputs, view: &View, (asked, layer): (&Survey, Layer), to: Formats) -> Vec<Draw> {
    let Some(sprites) = inputs.scene.sprites.as_deref().filter(|_| layer != Layer::Wires) else { return Vec::new() };
    let is_wanted = |slot: &u32| layer != Layer::Alone || asked.subject.binary_search(&(SURVEYED + slot)).is_ok();
    let slots = Vec::from_iter(sprites.order.slots().iter().copied().filter(is_wanted));
    let list = gpu.buffer("surveyed sprites", (slots.len() as u64 * 4).max(4), BufferUsages::VERTEX);
    gpu.write_buffer(&list, 0, bytemuck::cast_slice(&slots));
    let entries: &[_] = if layer == Layer::Alone { &["reach", "cover"] } else { &["sight"] };
    let draws = entries.iter().flat_map(|&entry| {
        let mut painter = Painter::new(gpu, sprites, inputs.view, (SHADER.entry(entry), to), |raster| raster);
        painter.strips.update(gpu, sprites, view, &Frustum::new(view, inputs.size));
        painter.draws(gpu, sprites, &sprites.runs_of(&slots), &list)
    });
    draws.collect()
}

/// Draws that write `number` at each pixel of the highlighted ones, wherever the view goes.
pub fn highlighted(gpu: &Gpu, inputs: &Inputs, number: u32, to: Formats) -> Vec<Draw> {
    let Some(sprites) = inputs.scene.sprites.as_deref().filter(|it| !it.highlighted.is_empty()) else {
        return Vec::new();
    };
    let slots = &sprites.highlighted;
    let list = gpu.buffer("highlighted sprites", slots.len() as u64 * 4, BufferUsages::VERTEX);
    gpu.write_buffer(&list, 0, bytemuck::cast_slice(slots));
    let mut painter = Painter::new(gpu, sprites, inputs.view, (SHADER.entry("mark").with("MARK", number), to), |it| it);
    let layers = sprites.layers.iter().filter(|(slot, _)| slots.contains(slot));
    let chunks = layers.flat_map(|(&slot, tiles)| (0..tiles.chunks.len()).map(move |nth| (slot, nth)));
    painter.strips.list(gpu, sprites, chunks.collect());
    painter.draws(gpu, sprites, &sprites.runs_of(slots), &list)
}

impl Sprites {
    /// What the draws of [`highlighted`] depend on.
    pub fn highlight_signature(&self) -> impl Iterator<Item = u64> {
        let kinds = self.highlighted.iter().flat_map(|&slot| {
            let look = &self.looks.rows()[slot as usize];
            [slot, look.flags & Look::TILES, self.banks.of(look.image)].map(u64::from)
        });
        let bound = tables(self).map(Buffer::id).into_iter().chain(self.banks.bound().iter().copied());
        kinds.chain(bound.chain([self.revision]).filter(|_| !self.highlighted.is_empty()))
    }
}

impl SpritePass {
    /// Brings its draws up to date.
    pub fn update(&mut self, gpu: &Gpu, sprites: &Sprites, view: &View, frustum: &Frustum) {
        let has_new_strips = self.painter.strips.update(gpu, sprites, view, frustum);
        let bound = || {
            tables(sprites)
                .into_iter()
                .chain([&sprites.list])
                .map(Buffer::id)
                .chain(sprites.banks.bound().iter().copied())
        };
        if has_new_strips || self.recorded.0 != sprites.runs || !bound().eq(self.recorded.1.iter().copied()) {
            gpu.record(&self.bundle, self.painter.draws(gpu, sprites, &sprites.runs, &sprites.list));
            self.recorded = (sprites.runs.clone(), bound().collect());
        }
    }
}

impl Painter {
    fn new(
        gpu: &Gpu,
        sprites: &Sprites,
        view: &Buffer,
        (fragment, formats): (Entry, Formats),
        adjust: fn(Raster) -> Raster,
    ) -> Self {
        let groups = [rows(gpu, sprites, view), sprites.banks.all()[0].clone()];
        let pipelines = [("sprite", SLOTS), ("tile", STRIPS)].map(|(vertex, buffers)| {
            let raster = Raster::new(SHADER.entry(vertex), Some(fragment), formats);
            gpu.render_pipeline(
                adjust(Raster { buffers, depth_test: CompareFunction::GreaterEqual, ..raster }),
                &groups,
            )
        });
        Self { view: view.clone(), pipelines, strips: Strips::new(gpu) }
    }

    fn draws(&self, gpu: &Gpu, sprites: &Sprites, runs: &[Run], list: &Buffer) -> Vec<Draw> {
        let (rows, banks, mut draws) = (rows(gpu, sprites, &self.view), sprites.banks.all(), Vec::new());
        for &run in runs {
            let (kind, from, quads, instances, banks) = match run {
                Run::Sprites { first, end, bank } => (0, list, 1, first..end, &banks[bank as usize..][..1]),
                // An atlas may have textures in any bank, and each draw leaves out the tiles of the others.
                Run::Tiles { slot } => {
                    (1, &self.strips.buffer, SIDE as u32, self.strips.ranges.get(&slot).cloned().unwrap_or(0..0), banks)
                }
            };
            draws.extend(banks.iter().filter(|_| !instances.is_empty()).map(|bank| Draw {
                pipeline: self.pipelines[kind].clone(),
                groups: vec![rows.clone(), bank.clone()],
                vertices: vec![(from.clone(), 0)],
                call: Call::Indexed {
                    indices: sprites.quads.clone(),
                    range: 0..quads * 6,
                    base_vertex: 0,
                    instances: instances.clone(),
                },
            }));
        }
        draws
    }
}

fn tables(Sprites { looks, positions, axes, banks, frames, pages, .. }: &Sprites) -> [&Buffer; 6] {
    [looks.buffer(), positions.buffer(), axes.buffer(), banks.images(), frames.buffer(), pages.buffer()]
}

fn rows(gpu: &Gpu, sprites: &Sprites, view: &Buffer) -> BindGroup {
    let tables = tables(sprites).map(|table| Binding::Read(table.clone()));
    gpu.bind(ShaderStages::VERTEX, [Binding::Uniform(view.clone())].into_iter().chain(tables).collect())
}
