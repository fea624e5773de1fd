//! Lists the point, spot and area lights that reach each cell of the frustum.
//!
//! Invariant: a cell lists its lights in the order of their slots and never loses one, so shading gives the same sum
//! as a loop over all lights would. A cell that overflows is only slower.

use oriel_gpu::{Binding, Buffer, BufferUsages, Shader};

use super::Inputs;
use crate::{graph::Graph, scene::Scene};

const SHADER: Shader = shader!("clusters": "../shaders/view.wgsl", "../shaders/local.wgsl", "clusters.wgsl");
const SLICES: u32 = 32;

/// How the frustum is cut into cells.
pub struct Grid {
    /// The side of a tile, in pixels: a power of two.
    pub tile: u32,
    /// Tiles across and down, and slices in depth.
    pub cells: [u32; 3],
    /// The words that a cell has: a count, then slots. Without lights there are no cells, and it is 0.
    pub stride: u32,
}

impl Grid {
    pub fn new([width, height]: [u32; 2], scene: &Scene) -> Self {
        let tile = width.max(height).div_ceil(40).next_power_of_two().max(16);
        let lights = scene.lights.table.rows().len() as u32;
        let stride = if lights == 0 { 0 } else { (lights + 1).next_power_of_two().clamp(16, 128) };
        Self { tile, cells: [width.div_ceil(tile), height.div_ceil(tile), SLICES], stride }
    }
}

pub fn clusters(graph: &mut Graph, inputs: &Inputs) -> Buffer {
    let Grid { cells, stride, .. } = Grid::new(inputs.size, inputs.scene);
    let lists = graph.buffer("clusters", u64::from(cells.iter().product::<u32>() * stride * 4), BufferUsages::STORAGE);
    if stride > 0 {
        let lights = inputs.scene.lights.table.buffer().clone();
        let bindings =
            vec![Binding::Uniform(inputs.view.clone()), Binding::Read(lights), Binding::Write(lists.clone())];
        graph.compute(
            "clusters",
            vec![graph.gpu.dispatch(SHADER.entry("assign"), bindings, cells.map(|cells| cells.div_ceil(4)))],
        );
    }
    lists
}
