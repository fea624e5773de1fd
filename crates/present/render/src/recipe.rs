//! Which passes draw a frame, and in what order.
//!
//! Invariant: the graph depends on nothing but [`Recipe::signature`], and is built again when that changes.

use oriel_frame::channels::View;
use oriel_gpu::{Gpu, Target, Texture};

use crate::{
    graph::{Compiled, Graph},
    passes::{
        self, Inputs, blend, clusters,
        cull::{Phase, cull},
        environment::Ambient,
        mesh::Shading,
        occluders, opaque, ordered, pyramid, tonemap,
    },
    picture::Kept,
    scene::Scene,
    view::ViewState,
};

/// All that decides a frame's graph.
pub struct Recipe<'a> {
    pub scene: &'a Scene,
    pub ambient: &'a Ambient,
    pub size: [u32; 2],
    /// Where an exact frame's pictures go.
    pub kept: Option<&'a Kept>,
    pub occlusion: bool,
}

impl Recipe<'_> {
    pub fn signature(&self) -> impl Iterator<Item = u64> {
        let Scene { assets, instances, plan, values, point_lights, views, .. } = self.scene;
        let tables = [instances.transforms.buffer(), instances.members.buffer(), point_lights.buffer()];
        let plan_tables = [plan.runs.buffer(), plan.batch_rows.buffer(), values.rows.buffer(), values.heads.buffer()];
        let geometry = assets.geometry.streams.iter().chain([&assets.geometry.indices]);
        let buffers = tables.into_iter().chain(plan_tables).chain(geometry).map(|buffer| buffer.id());
        let settings = [self.size[0], self.size[1], clusters::Grid::new(self.size, self.scene).stride];
        let switches = [self.occlusion, self.ambient.is_sky(self.scene)];
        let revisions = [plan.revision, assets.textures.revision, self.ambient.revision];
        buffers
            .chain(settings.map(u64::from))
            .chain(switches.map(u64::from))
            .chain(revisions)
            .chain([self.kept.map_or(0, |kept| kept.display.id())])
            .chain(views.iter().flat_map(|view| [view.id, view.tonemap as u64]))
    }

    /// Builds the graph that replaces `last`. `states` are those of the scene's views.
    pub fn build(&self, gpu: &Gpu, last: Compiled, states: &mut [ViewState]) -> Compiled {
        let mut graph = Graph::new(gpu, last);
        let screen = (gpu.has_display() || self.kept.is_none()).then_some(Target::Screen(self.size));
        let displays: Vec<_> =
            screen.into_iter().chain(self.kept.map(|kept| Target::Texture(kept.display.clone()))).collect();
        if let Some(kept) = self.kept {
            graph.output(&kept.display);
            graph.output(&kept.radiance);
            graph.black(&Target::Texture(kept.radiance.clone()));
        }
        if states.is_empty() {
            displays.iter().for_each(|display| graph.black(display));
        }
        for (view, state) in self.scene.views.iter().zip(states) {
            self.view(&mut graph, view, state, &displays);
        }
        graph.compile()
    }

    fn view(&self, graph: &mut Graph, view: &View, state: &mut ViewState, displays: &[Target]) {
        let inputs = &Inputs { scene: self.scene, ambient: self.ambient, view: &state.uniform, size: self.size };
        let (radiance, depth) =
            (self.radiance(graph), &graph.texture(passes::depth_desc(graph.gpu, self.scene, self.size)));
        let color = &Target::Texture(radiance.clone());

        state.culling.fit(graph.gpu, &self.scene.plan);
        let phase = if self.occlusion {
            let likely = cull(graph, inputs, &state.culling, Phase::Occluders);
            occluders::occluders(graph, inputs, &likely, depth);
            Phase::Unoccluded(pyramid::pyramid(graph, depth))
        } else {
            Phase::InFrustum
        };
        let visible = cull(graph, inputs, &state.culling, phase);
        let clusters = clusters::clusters(graph, inputs);
        let shading = &mut Shading::new(graph, inputs, clusters, color, depth);
        opaque::opaque(graph, shading, &visible);
        ordered::ordered(graph, shading, &visible);
        state.blended = blend::blend(graph, shading);
        for display in displays {
            tonemap::tonemap(graph, inputs, view.tonemap, &radiance, display);
        }
    }

    fn radiance(&self, graph: &mut Graph) -> Texture {
        let Some(kept) = self.kept else { return graph.texture(passes::radiance_desc(self.size)) };
        graph.discard(&kept.radiance);
        kept.radiance.clone()
    }
}
