//! Features' passes in the graph of one view.
//!
//! Invariant: the graph holds every draw that a view may make of them, so all their pipelines are built with it, and a
//! frame only chooses among those. A probe's faces have none.

use oriel_assets::{
    AlphaMode, Topology,
    feature::{At, Count, Work},
};
use oriel_core::math::Vec3;
use oriel_frame::{
    channels::{View, main_view},
    features::Id,
};
use oriel_gpu::{Binding, Bundle, Call, Draw, Gpu, Shader, ShaderStages, Target, Texture, TextureDesc, TextureFormat};

use super::{
    Features, MET,
    instance::{Instance, Lent, Live},
    program::Stage,
};
use crate::{
    canvas::Canvas,
    graph::{Gate, Graph, Skipped},
    passes::{TARGET, captures, direct, indirect, paint, radiance_desc, shader},
    scene::Scene,
};

const SHADER: Shader = shader!("sight": "../shaders/view.wgsl", "sight.wgsl");

/// Where in a view features are asked for their passes.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// After opaque surfaces: kernels, then the draws that are opaque or have an order below 0.
    Under,
    /// After blended surfaces: the other draws.
    Over,
    /// Filters of light, or of display colour.
    Filter(At),
}

/// One render pass of a view, or the gates of its kernels.
pub struct Recorded {
    view: u64,
    gates: Vec<(Id, Gate)>,
    bundle: Option<Bundle>,
    draws: Vec<(Id, Count, Draw)>,
    /// Which of those the bundle holds, and how many instances of each.
    chosen: Option<Vec<(usize, u32)>>,
}

pub fn depths_desc(name: &'static str, size: [u32; 2]) -> TextureDesc {
    TextureDesc::new(name, size, TextureFormat::R32Float, TARGET)
}

/// Adds the passes that belong at one place of a view.
pub fn add(graph: &mut Graph, canvas: &mut Canvas, place: Place) {
    let features = &canvas.inputs.scene.features;
    if !MET || features.all.is_empty() || canvas.view.id == captures::VIEW {
        return;
    }
    match place {
        Place::Under => {
            features.look(graph, canvas);
            features.kernels(graph, canvas);
            features.draws(graph, canvas, true);
        }
        Place::Over => features.draws(graph, canvas, false),
        Place::Filter(at) => features.filters(graph, canvas, at),
    }
}

impl Instance {
    fn is_seen(&self, view: &View, size: [u32; 2]) -> bool {
        self.state.is_shown && self.state.bounds.is_none_or(|bounds| view.may_see(size, bounds, self.state.place))
    }
}

impl Features {
    /// The passes that a view has at one time, by their features' order.
    fn stages(&self, view: &View, at: At) -> Vec<(Id, &Instance, &Live, Stage<'_>)> {
        let belongs = |it: &Instance| match at {
            At::Light | At::Display => it.state.is_shown && [0, view.id].contains(&it.state.camera),
            _ => true,
        };
        let all = self
            .all
            .iter()
            .filter(|(_, it)| it.state.layers & view.layers != 0 || it.state.camera == view.id && at > At::Scene);
        let mut all =
            Vec::from_iter(all.filter(|it| belongs(it.1)).filter_map(|(&id, it)| Some((id, it, it.live.as_ref()?))));
        all.sort_unstable_by_key(|it| (it.1.state.order, it.0));
        all.into_iter().flat_map(|(id, it, live)| live.program.at(at).map(move |stage| (id, it, live, stage))).collect()
    }

    /// Whether a view has a filter of its display colour.
    pub fn has_display(&self, view: &View) -> bool {
        MET && !self.stages(view, At::Display).is_empty()
    }

    /// Reports that those filters do not run.
    pub fn skip_display(&self, graph: &mut Graph, view: &View, why: Skipped) {
        if MET {
            self.stages(view, At::Display).iter().for_each(|it| graph.tell(view.id, it.3.name, Err(why)));
        }
    }

    /// Copies the depth of opaque surfaces, if a pass reads it. None can read the depth that it is tested by.
    fn look(&self, graph: &mut Graph, canvas: &mut Canvas) {
        let (view, sight) = (canvas.view, self.sight.borrow());
        let is_main = main_view(&canvas.inputs.scene.views).is_some_and(|main| main.id == view.id);
        let reads = |at| self.stages(view, at).iter().any(|it| it.3.reads_depth());
        let copy = match sight.as_ref().filter(|_| is_main) {
            Some(sight) => {
                let bindings = vec![Binding::Uniform(canvas.inputs.view.clone()), Binding::Write(sight.view.clone())];
                graph.keep_buffer(&sight.view);
                graph.compute("sight", vec![graph.gpu.dispatch(SHADER.entry("keep_view"), bindings, [1; 3])]);
                graph.keep(&sight.depths);
                sight.depths.clone()
            }
            None if [At::View, At::Scene, At::Light, At::Display].into_iter().any(reads) => {
                graph.texture(depths_desc("feature depths", canvas.inputs.size))
            }
            None => return,
        };
        let bindings = vec![Binding::Uniform(canvas.inputs.view.clone()), Binding::Texture(canvas.depth(graph))];
        paint(graph, "feature depths", SHADER.entry("copy_depth"), bindings, &Target::Texture(copy.clone()), None);
        canvas.inputs.lit.depths = Some(copy);
    }

    fn lent<'a>(&'a self, gpu: &'a Gpu, canvas: &Canvas<'a>, picture: Option<Texture>) -> Lent<'a> {
        let inputs = &canvas.inputs;
        let [(direct, low), (indirect, high)] =
            [direct::bindings(inputs, &canvas.clusters, None), indirect::bindings(inputs)];
        let (lit, depths) = (([direct, indirect], low | high), inputs.lit.depths.clone());
        Lent { gpu, assets: &inputs.scene.assets, ambient: inputs.ambient, rounds: &self.rounds, lit, depths, picture }
    }

    fn kernels(&self, graph: &mut Graph, canvas: &Canvas) {
        let (lent, mut gates) = (self.lent(graph.gpu, canvas, None), Vec::new());
        for (id, _, live, stage) in self.stages(canvas.view, At::View) {
            let gate = Gate::default();
            live.buffers.iter().for_each(|buffer| graph.keep_buffer(buffer));
            graph.gated(&gate, |graph| graph.compute(stage.name, live.dispatches(&stage, &lent)));
            gates.push((id, gate));
        }
        let recorded = Recorded { view: canvas.view.id, gates, bundle: None, draws: Vec::new(), chosen: None };
        self.recorded.borrow_mut().push(recorded);
    }

    fn draws(&self, graph: &mut Graph, canvas: &Canvas, under: bool) {
        let (lent, color) = (self.lent(graph.gpu, canvas, None), Target::Texture(canvas.color.clone()));
        let (formats, geometry) = (graph.formats(Some(&color), Some(&canvas.attached)), &lent.assets.geometry);
        let mut draws = Vec::new();
        for (id, instance, live, stage) in self.stages(canvas.view, At::Scene) {
            let Work::Draw(drawing) = &stage.pass.work else { continue };
            if under != (instance.state.order < 0 || drawing.blend == AlphaMode::Opaque) {
                continue;
            }
            let draw = live.draw(&stage, &lent, formats, Call::Instances { vertices: drawing.vertices, instances: 0 });
            let parts = lent.assets.mesh(drawing.mesh).unwrap_or_default();
            let parts = parts.iter().filter(|part| part.topology == Topology::Triangles).map(|part| {
                let (indices, range, base_vertex) =
                    (geometry.indices.clone(), part.indices.clone(), part.vertices.start as i32);
                let vertices = geometry.streams.iter().map(|stream| (stream.clone(), 0)).collect();
                Draw { vertices, call: Call::Indexed { indices, range, base_vertex, instances: 0..0 }, ..draw.clone() }
            });
            draws.extend(
                parts.chain(drawing.mesh.is_none().then(|| draw.clone())).map(|it| (id, drawing.instances, it)),
            );
        }
        if !draws.is_empty() {
            let bundle = graph.render(
                "features",
                Some(&color),
                Some(&canvas.attached),
                draws.iter().map(|it| it.2.clone()).collect(),
            );
            let recorded =
                Recorded { view: canvas.view.id, gates: Vec::new(), bundle: Some(bundle), draws, chosen: None };
            self.recorded.borrow_mut().push(recorded);
        }
    }

    fn filters(&self, graph: &mut Graph, canvas: &mut Canvas, at: At) {
        for (_, _, live, stage) in self.stages(canvas.view, at) {
            let turn = if canvas.color.desc().name == "filtered" { "filtered again" } else { "filtered" };
            let next = graph.texture(TextureDesc { name: turn, ..radiance_desc(canvas.inputs.size) });
            let (source, to) = (std::mem::replace(&mut canvas.color, next.clone()), Target::Texture(next));
            let draw = live.draw(
                &stage,
                &self.lent(graph.gpu, canvas, Some(source)),
                graph.formats(Some(&to), None),
                Call::Vertices(3),
            );
            // Not a cover, since a game's shader may discard.
            graph.render(stage.name, Some(&to), None, vec![draw]);
            graph.tell(canvas.view.id, stage.name, Ok(()));
        }
    }

    /// Chooses what each view draws in this frame: what it may see, by order and then from back to front.
    pub fn record(&self, gpu: &Gpu, scene: &Scene, screen: [u32; 2]) {
        for Recorded { view, gates, bundle, draws, chosen } in self.recorded.borrow_mut().iter_mut() {
            let Some(view) = scene.views.iter().find(|it| it.id == *view) else { continue };
            let size = view.size(scene.ground_of(view, screen));
            let seen = |id: &Id| self.all.get(id).filter(|it| it.is_seen(view, size));
            gates.iter().for_each(|(id, gate)| gate.set(seen(id).is_some()));
            let Some(bundle) = bundle else { continue };

            let ahead = view.rotation * Vec3::NEG_Z;
            let mut all = Vec::from_iter(draws.iter().enumerate().filter_map(|(nth, (id, count, _))| {
                seen(id).map(|it| (it.state.order, ahead.dot(it.state.place[3]), nth, it.count(*count)))
            }));
            all.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
            let now = Vec::from_iter(all.into_iter().map(|it| (it.2, it.3)).filter(|it| it.1 > 0));
            if chosen.as_ref() != Some(&now) {
                let counted = now.iter().map(|&(nth, count)| {
                    let mut draw = draws[nth].2.clone();
                    match &mut draw.call {
                        Call::Instances { instances, .. } => *instances = count,
                        Call::Indexed { instances, .. } => *instances = 0..count,
                        _ => {}
                    }
                    draw
                });
                gpu.record(bundle, counted.collect());
                *chosen = Some(now);
            }
        }
    }
}

impl Live {
    fn draw(&self, stage: &Stage, lent: &Lent, formats: oriel_gpu::Formats, call: Call) -> Draw {
        let groups = self.groups(stage, 0, lent).into_iter().map(|it| lent.gpu.bind(ShaderStages::VERTEX_FRAGMENT, it));
        let groups = Vec::from_iter(groups);
        let pipeline = lent.gpu.render_pipeline(stage.raster(formats, lent.lit.1), &groups);
        Draw { pipeline, groups, vertices: Vec::new(), call }
    }
}
