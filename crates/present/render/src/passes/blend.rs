//! Draws blended parts by their `order`, and then from back to front.
//!
//! Their order runs across batches, which indirect records cannot express, so the CPU culls and sorts them.
//! Neighbours in that order that share a batch share a draw.
//!
//! Invariant: they are sorted again only when the view, the plan or one of them has changed.

use oriel_core::math::Vec3;
use oriel_frame::channels::View;
use oriel_gpu::{Buffer, BufferUsages, Bundle, Call, Draw, Gpu};

use super::{cull::ENTRY_BYTES, mesh::Shading};
use crate::{graph::Graph, scene::Scene, view::Frustum};

/// One view's order of blended parts.
pub struct Blended {
    list: Buffer,
    bundle: Bundle,
    /// Each blended batch's draw, with no instances.
    templates: Vec<Draw>,
    /// The view, the plan's inputs and the instances' stamp at the last sort.
    sorted_at: Option<(View, [u64; 3], u64)>,
    items: Vec<Item>,
    entries: Vec<[u32; 2]>,
    /// The batch and instance count of each draw in the bundle.
    recorded: Vec<(u32, u32)>,
}

struct Item {
    order: i32,
    distance: f32,
    run: u32,
    slot: u32,
    batch: u32,
}

pub fn blend(graph: &mut Graph, shading: &mut Shading) -> Option<Blended> {
    let Scene { plan, assets, .. } = shading.inputs.scene;
    let batches = &plan.batches[plan.solid_batches..];
    let items = batches.last()?.items.end - plan.solid_items();
    let list = graph.gpu.buffer("blended", u64::from(items) * ENTRY_BYTES, BufferUsages::VERTEX);
    let templates = batches.iter().map(|batch| {
        let (indices, range) = (assets.geometry.indices.clone(), batch.indices.clone());
        let call = Call::Indexed { indices, range, base_vertex: batch.base_vertex as i32, instances: 0..0 };
        shading.draw(graph, &batch.style, (list.clone(), 0), call)
    });
    let templates: Vec<_> = templates.collect();
    let bundle = graph.render("blend", Some(shading.color), Some(shading.depth), templates.clone());
    let recorded = (0..templates.len() as u32).map(|batch| (batch, 0)).collect();
    Some(Blended { list, bundle, templates, sorted_at: None, items: Vec::new(), entries: Vec::new(), recorded })
}

impl Blended {
    /// How many parts it draws.
    pub fn count(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn sort(&mut self, gpu: &Gpu, view: &View, frustum: &Frustum, Scene { plan, instances, .. }: &Scene) {
        let runs = &plan.runs.rows()[plan.solid_runs..];
        let is_still = |stamp| runs.iter().all(|run| instances.groups[run.group as usize].stamp <= stamp);
        if self.sorted_at.is_some_and(|(seen, from, stamp)| seen == *view && from == plan.made_from && is_still(stamp))
        {
            return;
        }
        self.sorted_at = Some((*view, plan.made_from, instances.stamp));

        self.items.clear();
        let ahead = view.rotation * Vec3::NEG_Z;
        for (number, run) in (0..).zip(runs) {
            for &slot in &instances.groups[run.group as usize].slots {
                if let Some(centre) = frustum.centre_of(plan, run, instances.transforms.rows()[slot as usize]) {
                    let batch = run.batch - plan.solid_batches as u32;
                    self.items.push(Item {
                        order: plan.batches[run.batch as usize].style.order,
                        distance: centre.dot(ahead),
                        run: number,
                        slot,
                        batch,
                    });
                }
            }
        }
        self.items.sort_unstable_by(|a, b| {
            a.order.cmp(&b.order).then(b.distance.total_cmp(&a.distance)).then((a.run, a.slot).cmp(&(b.run, b.slot)))
        });
        self.entries.clear();
        self.entries.extend(self.items.iter().map(|item| [item.slot, runs[item.run as usize].material]));
        gpu.write_buffer(&self.list, 0, bytemuck::cast_slice(&self.entries));
        self.record(gpu);
    }

    fn record(&mut self, gpu: &Gpu) {
        let spans = || self.items.chunk_by(|a, b| a.batch == b.batch).map(|span| (span[0].batch, span.len() as u32));
        if spans().eq(self.recorded.iter().copied()) {
            return;
        }
        self.recorded = spans().collect();
        let mut first = 0;
        let draws = self.recorded.iter().map(|&(batch, count)| {
            let mut draw = self.templates[batch as usize].clone();
            if let Call::Indexed { instances, .. } = &mut draw.call {
                *instances = first..first + count;
            }
            first += count;
            draw
        });
        gpu.record(&self.bundle, draws.collect());
    }
}
