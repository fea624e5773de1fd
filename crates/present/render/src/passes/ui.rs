//! The UI, drawn last over the whole picture.
//!
//! Invariant: colours blend as the display encodes them, as on a web page. The graph knows only whether there has been
//! a UI since the last baseline; a change to one records its draws again, and builds nothing.

use std::cell::RefCell;

use oriel_assets::material::Dimension;
use oriel_core::Result;
use oriel_frame::{
    Frame,
    ui::{self, Quad, Run},
};
use oriel_gpu::{
    Binding, BlendState, Buffer, BufferUsages, Bundle, Call, Draw, Formats, Gpu, Raster, Sampler, SamplerDesc, Shader,
    ShaderStages, Target, Texture, TextureDesc, TextureFormat, TextureUsages, TextureViewDimension,
};

use crate::{assets::Assets, graph::Graph, scene::invalid_frame};

const SHADER: Shader = shader!("ui": "../shaders/srgb.wgsl", "ui.wgsl");

/// Whether this build may meet a UI.
pub const MAY_MEET: bool = oriel_core::lean::may_meet(ui::NAMES);

/// What the frame stream has said of the UI.
#[derive(Default)]
pub struct Overlay {
    count: u32,
    runs: Vec<Run>,
    /// For the quads and for the glyphs: bytes that the GPU has yet to get, and where they go.
    writes: [Vec<(u64, Vec<u8>)>; 2],
    held: Option<Held>,
    /// Counts the changes that need other draws.
    revision: u64,
    /// Those of the present graph.
    passes: RefCell<Vec<Pass>>,
}

struct Pass {
    bundle: Bundle,
    formats: Formats,
    size: [u32; 2],
    /// The revisions that its draws are of.
    recorded: Option<[u64; 3]>,
}

struct Held {
    buffers: [Buffer; 2],
    blank: Texture,
    sampler: Sampler,
}

impl Overlay {
    pub fn apply(this: &mut Option<Self>, frame: &Frame) -> Result<()> {
        let news = frame.value(ui::OVERLAY)?;
        this.take_if(|_| frame.header.baseline && news.is_none());
        let Some(ui::Overlay { count, runs, quads_at, glyphs_at }) = news else { return Ok(()) };
        let (quads, glyphs) = (frame.rows(ui::QUADS)?, frame.rows(ui::GLYPHS)?);
        let fits = count as usize <= ui::MOST_QUADS
            && u64::from(quads_at) + quads.len() as u64 <= u64::from(count)
            && u64::from(glyphs_at) + glyphs.len() as u64 <= ui::MOST_GLYPH_BYTES as u64
            && (glyphs_at as usize | glyphs.len()).is_multiple_of(4)
            && runs.iter().map(|run| run.first).chain([count]).is_sorted();
        if !fits {
            return Err(invalid_frame("its UI is out of bounds".into()));
        }
        let this = this.get_or_insert_default();
        this.writes[0].push((u64::from(quads_at) * size_of::<Quad>() as u64, bytemuck::cast_slice(&quads).to_vec()));
        this.writes[1].push((glyphs_at.into(), glyphs.into_owned()));
        this.revision += u64::from(count != this.count || runs != this.runs);
        (this.count, this.runs) = (count, runs);
        Ok(())
    }

    /// Uploads what has changed.
    pub fn flush(&mut self, gpu: &Gpu) {
        let held = self.held.get_or_insert_with(|| {
            let blank = TextureDesc::new("no image", [1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
            Held {
                buffers: ["ui quads", "ui glyphs"].map(|name| gpu.buffer(name, 1 << 16, BufferUsages::STORAGE)),
                blank: gpu.texture(TextureDesc { dimension: TextureViewDimension::D2Array, ..blank }),
                sampler: gpu.sampler(SamplerDesc::default()),
            }
        });
        for (buffer, writes) in held.buffers.iter_mut().zip(&mut self.writes) {
            for (offset, bytes) in writes.drain(..) {
                let end = offset + bytes.len() as u64;
                if end > buffer.size() {
                    *buffer = gpu.resize_buffer(buffer, end.next_power_of_two());
                    self.revision += 1;
                }
                gpu.write_buffer(buffer, offset, &bytes);
            }
        }
    }

    /// What the graph depends on. Each overlay has its own.
    pub fn id(&self) -> u64 {
        self.held.as_ref().map_or(0, |held| held.blank.id())
    }

    /// Adds its passes to a new graph.
    pub fn add_to(&self, graph: &mut Graph, displays: &[Target], size: [u32; 2]) {
        let pass = |display| {
            let bundle = graph.render("ui", Some(display), None, Vec::new());
            Pass { bundle, formats: graph.formats(Some(display), None), size, recorded: None }
        };
        self.passes.replace(displays.iter().map(pass).collect());
    }

    /// Brings the draws of those passes up to date.
    pub fn record(&self, gpu: &Gpu, assets: &Assets) {
        let Some(Held { buffers: [quads, glyphs], blank, sampler }) = &self.held else { return };
        let now = Some([self.revision, assets.revision, assets.textures.revision]);
        for Pass { bundle, formats, size: [width, height], recorded } in
            self.passes.borrow_mut().iter_mut().filter(|pass| pass.recorded != now)
        {
            let raster = Raster::new(SHADER.entry("corner"), Some(SHADER.entry("paint")), *formats);
            let raster = Raster { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..raster };
            let ends = self.runs.iter().skip(1).map(|run| run.first).chain([self.count]);
            let draws = self.runs.iter().zip(ends).map(|(run, end)| {
                // An image that is on its way is clear.
                let layer = assets.texture(run.texture).filter(|layer| layer.dimension == Dimension::Flat);
                let (texture, layer) = layer.map_or((blank, 0), |it| (assets.textures.array(it.pool), it.index));
                let bindings = vec![
                    Binding::Uniform(gpu.uniform("ui", bytemuck::cast_slice(&[*width, *height, run.first, layer]))),
                    Binding::Read(quads.clone()),
                    Binding::Read(glyphs.clone()),
                    Binding::Texture(texture.clone()),
                    Binding::Sampler(sampler.clone()),
                ];
                let (groups, call) =
                    (vec![gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings)], Call::Vertices((end - run.first) * 6));
                Draw { pipeline: gpu.render_pipeline(raster, &groups), groups, vertices: Vec::new(), call }
            });
            // An empty run has built its pipeline, so a UI that is hidden at first shows with no hitch.
            gpu.record(bundle, draws.filter(|draw| !matches!(draw.call, Call::Vertices(0))).collect());
            *recorded = now;
        }
    }
}
