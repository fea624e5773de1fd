//! Draws debug lines over a view's display colour, faintly where a surface is before them.
//!
//! Invariant: there is no pass while there is no line, and lines that change are an upload. The buffer is drawn whole,
//! and its spare rows are zeros, which draw nothing.

use oriel_core::{Result, lean::may_meet};
use oriel_frame::{
    Frame,
    lines::{LINES, LINES_CHANGED, Line, MOST_LINES},
};
use oriel_gpu::{Binding, BlendState, Buffer, BufferUsages, Call, Draw, Gpu, Raster, Shader, ShaderStages, Target};

use crate::{canvas::Canvas, graph::Graph};

const SHADER: Shader =
    shader!("lines": "../shaders/view.wgsl", "../shaders/screen.wgsl", "../shaders/srgb.wgsl", "lines.wgsl");
const ROW: u64 = size_of::<Line>() as u64;

/// Whether this build may meet any line.
pub const MAY_MEET: bool = may_meet(&["DebugDraw", "PhysicsSettings"]);

#[derive(Default)]
pub struct Lines {
    /// What the frame said, until it is uploaded.
    said: Option<Vec<Line>>,
    rows: Option<Buffer>,
}

impl Lines {
    pub fn apply(&mut self, frame: &Frame) -> Result<()> {
        if frame.value(LINES_CHANGED)?.is_some() || frame.header.baseline {
            self.said = Some(frame.rows(LINES)?.iter().copied().take(MOST_LINES).collect());
        }
        Ok(())
    }

    pub fn flush(&mut self, gpu: &Gpu) {
        let Some(mut said) = self.said.take() else { return };
        let old = self.rows.take();
        if said.is_empty() {
            return;
        }
        let bytes = said.len().max(64).next_power_of_two() as u64 * ROW;
        let rows = old.filter(|rows| (bytes..=bytes * 4).contains(&rows.size()));
        let rows = rows.unwrap_or_else(|| gpu.buffer("debug lines", bytes, BufferUsages::STORAGE));
        said.resize((rows.size() / ROW) as usize, bytemuck::Zeroable::zeroed());
        gpu.write_buffer(&rows, 0, bytemuck::cast_slice(&said));
        self.rows = Some(rows);
    }

    /// What the shape of its pass depends on.
    pub fn signature(&self) -> u64 {
        self.rows.as_ref().map_or(0, Buffer::id)
    }
}

/// A camera that draws to a texture is part of the scene, and so shows none.
pub fn lines(graph: &mut Graph, canvas: &mut Canvas, to: &Target) {
    let Some(rows) = canvas.inputs.scene.lines.rows.clone().filter(|_| MAY_MEET && canvas.view.target == 0) else {
        return;
    };
    let call = Call::Vertices((rows.size() / ROW) as u32 * 6);
    let depth = Binding::Texture(canvas.depth(graph));
    let bindings = vec![Binding::Uniform(canvas.inputs.view.clone()), Binding::Read(rows), depth];
    let groups = vec![graph.gpu.bind(ShaderStages::VERTEX_FRAGMENT, bindings)];
    let raster = Raster::new(SHADER.entry("widen"), Some(SHADER.entry("stroke")), graph.formats(Some(to), None));
    let raster = Raster { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..raster };
    let pipeline = graph.gpu.render_pipeline(raster, &groups);
    graph.render("lines", Some(to), None, vec![Draw { pipeline, groups, vertices: Vec::new(), call }]);
}
