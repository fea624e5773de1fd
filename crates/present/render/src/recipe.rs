//! Which passes draw a frame, and in what order.
//!
//! Invariant: the graph depends on nothing but [`Recipe::signature`], and is built again when that changes.

use oriel_core::lean::may_meet;
use oriel_frame::channels::{Lens, View};
use oriel_gpu::{Gpu, Target, TextureDesc};

use crate::{
    canvas::Canvas,
    effects::{self, Slot},
    features::{self, Place},
    graph::{Compiled, Graph, Skipped},
    passes::{
        self, Inputs, blend, clusters,
        cull::{Phase, cull},
        environment::Ambient,
        mesh::Shading,
        occluders, opaque, ordered, pyramid,
    },
    picture::Kept,
    scene::{Scene, levels},
    shadows::{self, Shadows},
    view::ViewState,
};

const FORWARD_UNDER_MSAA: Skipped = Skipped {
    reason: "a G-buffer has one sample, so under `Msaa` every surface is shaded forward",
    hint: "use `Taa` or `Fxaa` in place of `Msaa`",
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
        let Scene { assets, instances, plan, values, lights, views, .. } = self.scene;
        let tables = [instances.transforms.buffer(), instances.members.buffer(), lights.table.buffer()];
        let plan_tables = [plan.runs.buffer(), plan.batch_rows.buffer(), values.rows.buffer(), values.heads.buffer()];
        let geometry = assets.geometry.streams.iter().chain([&assets.geometry.indices]);
        let buffers = tables.into_iter().chain(plan_tables).chain(geometry).map(|buffer| buffer.id());
        let settings = [self.size[0], self.size[1], clusters::Grid::new(self.size, self.scene).stride];
        let switches = [self.occlusion, self.ambient.is_sky(self.scene)];
        let revisions = [plan.revision, assets.textures.revision, self.ambient.revision];
        let effects = if effects::MAY_MEET { self.scene.effects.signature(self.scene) } else { [0; 2] };
        let outlines = if const { may_meet(&["Outline"]) } { self.scene.outlines.signature(self.scene) } else { 0 };
        let beams = lights.beams.array.as_ref().map_or(0, |array| array.id());
        let shadows = self.scene.shadows.as_ref().filter(|_| shadows::MET).map_or([0; 3], Shadows::signature);
        buffers
            .chain(self.scene.overlay().map(|overlay| overlay.id()))
            .chain([beams, lights.has_areas.into()])
            .chain(self.scene.sprites.as_ref().map(|sprites| sprites.id()))
            .chain(shadows)
            .chain(plan.ladders.table().map_or([0; 2], |it| [it.buffer().id(), plan.ladders.threads().into()]))
            .chain(self.scene.marks.iter().flat_map(|marks| marks.signature()))
            .chain(self.scene.probes.signature())
            .chain(settings.map(u64::from))
            .chain(switches.map(u64::from))
            .chain(revisions)
            .chain(effects)
            .chain(if features::MET { self.scene.features.signature(assets) } else { [0; 2] })
            .chain([self.kept.map_or(0, |kept| kept.display.id()), outlines, self.scene.lines.signature()])
            .chain(self.scene.targets.all.iter().map(|target| target.texture.id()))
            .chain([views.len() as u64])
            .chain(views.iter().chain(&self.scene.standby).flat_map(|view| self.shape_of(view)))
    }

    fn shape_of(&self, view: &View) -> [u64; 5] {
        let rect = view.rect(self.ground_of(view)).into_iter().fold(0, |all, side| all << 16 | u64::from(side));
        let (is_flipped, is_flat) =
            (view.opening.is_some_and(|it| it.flipped), matches!(view.lens, Lens::Orthographic(_)));
        let switches = [view.held.is_some(), view.viewport == View::WHOLE, view.deferred, is_flipped, is_flat];
        let switches = switches.into_iter().fold(view.layers.into(), |all: u64, it| all * 2 + u64::from(it));
        [view.id, view.target, view.tonemap as u64, rect, switches]
    }

    /// The size of what a view draws to.
    pub fn ground_of(&self, view: &View) -> [u32; 2] {
        self.scene.ground_of(view, self.size)
    }

    /// Builds the graph that replaces `last`. `states` are those of the scene's views.
    pub fn build(&self, gpu: &Gpu, last: Compiled, states: &mut [ViewState]) -> Compiled {
        let mut graph = Graph::new(gpu, last);
        if features::MET {
            self.scene.features.begin(gpu, self);
        }
        let outputs = self.outputs(&mut graph);
        let displays = outputs.displays();
        for (view, state) in self.scene.views.iter().zip(states) {
            self.view(&mut graph, view, state, displays);
        }
        self.scene.overlay().inspect(|overlay| overlay.add_to(&mut graph, displays, self.size));
        if effects::MAY_MEET {
            self.warm(gpu, displays);
        }
        outputs.finish(&mut graph);
        graph.compile()
    }

    /// Builds the pipelines of the views that stand by, in small graphs that never run.
    fn warm(&self, gpu: &Gpu, displays: &[Target]) {
        let small = Self { size: [128; 2], ..*self };
        for view in &self.scene.standby {
            small.view(&mut Graph::new(gpu, Compiled::default()), view, &mut ViewState::new(gpu, view.id), displays);
        }
    }

    /// Draws the scene through an eye, as far as exposed light with one sample.
    pub fn light<'s>(
        &'s self,
        graph: &mut Graph,
        view: &'s View,
        state: &'s mut ViewState,
        size: [u32; 2],
    ) -> Canvas<'s> {
        let (ViewState { uniform, culling, blended, sprites, history, .. }, effects) = (state, &self.scene.effects);
        let mut inputs = Inputs::new(self.scene, self.ambient, uniform, size);
        inputs.lit.around.is_capture = view.id == passes::captures::VIEW;
        let samples = if effects.has(view.id, Slot::Resolve) { 4 } else { 1 };
        if view.deferred && samples > 1 {
            graph.tell(view.id, "deferred", Err(FORWARD_UNDER_MSAA));
        }
        let depth = passes::depth_desc(graph.gpu, self.scene, size);
        let [color, attached] =
            [passes::radiance_desc(size), depth].map(|desc| graph.texture(TextureDesc { samples, ..desc }));
        let single = graph.texture(depth);

        culling.fit(graph.gpu, &self.scene.plan);
        if levels::MAY_MEET {
            culling.levels = passes::levels::choose(graph, &inputs, culling.levels.take());
        }
        // What hides a pixel's middle may not hide its other samples.
        let phase = if self.occlusion && samples == 1 {
            let likely = cull(graph, &inputs, culling, Phase::Occluders);
            occluders::occluders(graph, &inputs, &likely, &single);
            Phase::Unoccluded(pyramid::pyramid(graph, &single))
        } else {
            Phase::InFrustum
        };
        let visible = cull(graph, &inputs, culling, phase);
        let clusters = clusters::clusters(graph, &inputs);
        let (gbuffer, has_depth, prepass, motion, last_color) = Default::default();
        let mut canvas = Canvas {
            inputs,
            view,
            gbuffer,
            visible,
            clusters,
            color,
            attached,
            single,
            has_depth,
            prepass,
            motion,
            last_color,
            history,
        };

        if passes::deferred::MAY_MEET && view.deferred && samples == 1 {
            canvas.gbuffer = Some(passes::deferred::store(graph, &canvas));
        }
        effects.add(graph, &mut canvas, Slot::Prepass);
        if passes::traced::MAY_MEET {
            canvas.inputs.lit.around.traced = passes::traced::trace(graph, &mut canvas);
        }
        if shadows::MET
            && let Some(shadows) = &self.scene.shadows
        {
            graph.tell(view.id, "Shadows", Ok(()));
            if shadows.has_contact() {
                passes::contact::distances(graph, &mut canvas);
            }
        }
        let color = &Target::Texture(canvas.color.clone());
        let shading = &mut Shading::new(graph, &canvas.inputs, canvas.clusters.clone(), color, &canvas.attached);
        opaque::opaque(graph, shading, &canvas);
        ordered::ordered(graph, shading, &canvas.visible);
        canvas.has_depth |= samples == 1;

        effects.add(graph, &mut canvas, Slot::Opaque);
        features::add(graph, &mut canvas, Place::Under);
        if const { may_meet(&["material"]) } {
            passes::glass::glass(graph, &mut canvas);
        }
        let color = &Target::Texture(canvas.color.clone());
        let shading = &mut Shading::new(graph, &canvas.inputs, canvas.clusters.clone(), color, &canvas.attached);
        *blended = blend::blend(graph, shading);
        *sprites = passes::sprites::sprites(graph, &canvas.inputs, color, &canvas.attached);

        features::add(graph, &mut canvas, Place::Over);
        effects.add(graph, &mut canvas, Slot::Resolve);
        if let Some(kept) = &canvas.last_color {
            graph.copy(&canvas.color, kept, 0);
        }
        canvas
    }
}
