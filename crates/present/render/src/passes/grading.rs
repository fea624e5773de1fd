//! Colour grading: contrast and saturation, then a table from colours to colours.
//!
//! Invariant: a table is looked up by encoded sRGB and holds encoded sRGB, as the tools that write them expect.

use oriel_gpu::{Binding, Shader, TextureViewDimension};

use crate::{
    canvas::Canvas,
    effects::Given,
    graph::{Graph, Skipped},
};

const SHADER: Shader = filter_shader!("grading": "../shaders/srgb.wgsl", "grading.wgsl");
const NO_TABLE: Skipped = Skipped {
    reason: "its `lut` is neither a volume nor a strip of squares",
    hint: "use a `.cube` file, or a picture of N squares side by side that is N pixels high",
};

pub fn grading(graph: &mut Graph, canvas: &mut Canvas, given: &Given) -> Result<(), Skipped> {
    let (mut entry, mut more) = ("plain", vec![Binding::Uniform(given.uniform.clone())]);
    if !given.effect.setting.asset.is_none() {
        let (table, layer) = given.texture(canvas.inputs.scene)?;
        let desc = table.desc();
        entry = match desc.dimension {
            TextureViewDimension::D3 => "by_volume",
            TextureViewDimension::D2Array if desc.size[0] == desc.size[1] * desc.size[1] => "by_strip",
            _ => return Err(NO_TABLE),
        };
        let how = graph.gpu.uniform("table", bytemuck::bytes_of(&[layer, desc.format.has_srgb_suffix().into(), 0, 0]));
        more.extend([Binding::Uniform(how), Binding::Texture(table.clone())]);
    }
    canvas.filter(graph, "grading", SHADER.entry(entry), more);
    Ok(())
}
