//! Draws the scene into the cubes of reflection probes and cube cameras.
//!
//! Invariant: a frame draws one face, and those that are out of date take turns. An exact frame draws all of those
//! whole. A capture sees no reflection probe, so what it holds does not depend on the order.

use bytemuck::{Pod, Zeroable};
use oriel_core::math::{Mat3, Quat, Vec3, cos, sin};
use oriel_frame::{
    air::{Capture, Refresh},
    channels::{View, main_view},
};
use oriel_gpu::{Binding, Buffer, BufferUsages, Dispatch, Gpu, Pass, Shader, Texture, TextureViewDimension};

use super::{
    environment::Ambient,
    prefilter::{self, Source},
};
use crate::{
    graph::{Compiled, Graph},
    recipe::Recipe,
    scene::{Scene, probes::Captured},
    view::ViewState,
};

/// The id of the view that draws a face, which no camera has.
pub const VIEW: u64 = 0;
const SHADER: Shader = shader!("captures": "../shaders/cube.wgsl", "captures.wgsl");

#[derive(Default)]
pub struct Captures {
    studios: Vec<Studio>,
    /// What the studios were built from.
    signature: Vec<u64>,
    /// The capture that is being drawn, as it was when that began, its exposure, and its next face.
    turn: Option<(Capture, f32, u32)>,
    /// The place of the last that began.
    last: usize,
}

/// What draws all captures of one size.
struct Studio {
    side: u32,
    eye: ViewState,
    shot: Buffer,
    pair: Buffer,
    /// Gathers the faces.
    sharp: Texture,
    /// Draws one.
    graph: Compiled,
    /// By a cube's id: what fills it from `sharp`.
    finishes: Vec<(u64, Pass)>,
}

/// `Shot` in `captures.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shot {
    right: Vec3,
    face: u32,
    down: Vec3,
    scale: f32,
    turn: [f32; 4],
}

impl Captures {
    /// Builds the passes again if their shape has changed, so that no drawing waits for a pipeline.
    pub fn prepare(&mut self, gpu: &Gpu, recipe: &Recipe) {
        let captures = &recipe.scene.probes.captures;
        if captures.is_empty() {
            return *self = Self::default();
        }
        let cubes = || captures.iter().map(|capture| cube_of(recipe.scene, capture).id());
        if recipe.signature().chain(cubes()).eq(self.signature.iter().copied()) {
            return;
        }
        self.signature = recipe.signature().chain(cubes()).collect();
        self.studios.retain(|studio| captures.iter().any(|capture| capture.said.side == studio.side));
        for Captured { said, .. } in captures {
            if self.studios.iter().all(|studio| studio.side != said.side) {
                self.studios.push(Studio::new(gpu, said.side));
            }
        }
        self.studios.iter_mut().for_each(|studio| studio.build(gpu, recipe));
    }

    /// Whether [`Self::draw`] has anything to do.
    pub fn is_due(&self, scene: &Scene) -> bool {
        self.turn.is_some() || scene.probes.captures.iter().any(|capture| capture.is_stale)
    }

    /// Readies an exact frame whose targets are drawn before its captures, and says whether any capture is due. A new
    /// picture in a target is a change, and a probe that is due lights nothing meanwhile.
    pub fn start_over(&mut self, gpu: &Gpu, scene: &mut Scene) -> bool {
        let begun = self.turn.take().map(|(said, ..)| said.id);
        for Captured { said, exposure, is_stale, .. } in &mut scene.probes.captures {
            *is_stale |= said.refresh != Refresh::Once || begun == Some(said.id);
            exposure.take_if(|_| *is_stale);
        }
        scene.probes.upload(gpu);
        self.is_due(scene)
    }

    /// Submits this frame's faces, and returns how many draws they took. `is_whole` says that no asset is on its way.
    pub fn draw(&mut self, gpu: &Gpu, scene: &mut Scene, ambient: &Ambient, exact: bool, is_whole: bool) -> u32 {
        let mut draws = 0;
        if exact && let Some((begun, ..)) = self.turn.take() {
            scene.probes.captures.iter_mut().for_each(|capture| capture.is_stale |= capture.said.id == begun.id);
        }
        while let Some((said, exposure, face)) = self.turn.take().or_else(|| self.begin(scene, is_whole)) {
            let is_it =
                |it: &Captured| (it.said.id, it.said.side, it.cube.is_some()) == (said.id, said.side, said.is_camera());
            let place = scene.probes.captures.iter().position(is_it);
            let Some((place, studio)) = place.zip(self.studios.iter_mut().find(|it| it.side == said.side)) else {
                continue;
            };
            draws += studio.shoot(gpu, scene, ambient, &said, exposure, face);
            if face < 5 {
                self.turn = Some((said, exposure, face + 1));
            } else {
                studio.finish(gpu, scene, &scene.probes.captures[place]);
                scene.probes.captures[place].exposure = Some(exposure);
                scene.probes.upload(gpu);
            }
            if !exact {
                break;
            }
        }
        draws
    }

    fn begin(&mut self, scene: &mut Scene, is_whole: bool) -> Option<(Capture, f32, u32)> {
        let (captures, exposure) = (&mut scene.probes.captures, main_view(&scene.views).map_or(1.0, |it| it.exposure));
        let mut turns = (1..=captures.len()).map(|step| (self.last + step) % captures.len());
        self.last = turns.find(|&place| captures[place].is_stale)?;
        let capture = &mut captures[self.last];
        (capture.is_stale, capture.is_early) = (false, !is_whole);
        Some((capture.said, exposure, 0))
    }
}

/// What a capture ends up in.
fn cube_of<'a>(scene: &'a Scene, capture: &'a Captured) -> &'a Texture {
    let probes = scene.probes.reflections.as_ref().map(|(cubes, _)| cubes);
    capture.cube.as_ref().or(probes).expect("a capture is a cube camera's or a probe's")
}

impl Studio {
    fn new(gpu: &Gpu, side: u32) -> Self {
        let [shot, pair] =
            ["shot", "pair"].map(|name| gpu.buffer(name, size_of::<Shot>() as u64, BufferUsages::UNIFORM));
        let (eye, sharp) = (ViewState::new(gpu, VIEW), prefilter::faces(gpu, "capture", side));
        Self { side, eye, shot, pair, sharp, graph: Compiled::default(), finishes: Vec::new() }
    }

    fn build(&mut self, gpu: &Gpu, recipe: &Recipe) {
        let (&Recipe { scene, ambient, .. }, sharp) = (recipe, &self.sharp);
        let mut graph = Graph::new(gpu, std::mem::take(&mut self.graph));
        // Each face sees other things, so the last one's are no guide to good occluders.
        let (recipe, view) = (Recipe { occlusion: false, ..*recipe }, View { id: VIEW, ..View::default() });
        let seen = recipe.light(&mut graph, &view, &mut self.eye, [self.side; 2]).color;
        let more =
            [Binding::Texture(seen)].into_iter().chain(ambient.lighting()).chain([Binding::Uniform(self.shot.clone())]);
        graph.compute("face", vec![prefilter::fill(gpu, SHADER.entry("face"), (sharp, 0), 1, more.collect())]);
        graph.output(sharp);
        self.graph = graph.compile();

        self.finishes.clear();
        for capture in scene.probes.captures.iter().filter(|capture| capture.said.side == self.side) {
            let cube = cube_of(scene, capture);
            if self.finishes.iter().all(|finish| finish.0 != cube.id()) {
                let mut dispatches = prefilter::reduce(gpu, sharp, &ambient.zeros);
                dispatches.extend(match capture.cube {
                    Some(_) => (0..cube.desc().levels).map(|level| publish(gpu, sharp, cube, level)).collect(),
                    None => prefilter::blur(gpu, sharp, Source::Scene, cube, &self.pair),
                });
                self.finishes.push((cube.id(), Pass::Compute { name: "capture", dispatches }));
            }
        }
    }

    fn shoot(&mut self, gpu: &Gpu, scene: &Scene, ambient: &Ambient, said: &Capture, exposure: f32, face: u32) -> u32 {
        let back = Vec3::AXES[face as usize / 2] * if face.is_multiple_of(2) { -1.0 } else { 1.0 };
        let up = Vec3::AXES[(face as usize / 2 + 1) % 3];
        let right = up.cross(back);
        let (rotation, Capture { position, near, far, layers, .. }) =
            (Quat::from_mat3(&Mat3::from_cols(right, up, back)), *said);
        let view = View { position, rotation, near, far, layers, exposure, ..View::default() };
        self.eye.update(gpu, &view, [self.side; 2], scene, ambient);

        let (luminance, turn) = scene.environment.map_or((0.0, 0.0), |it| (it.luminance, it.rotation));
        let shot = Shot { right, face, down: -up, scale: luminance * exposure, turn: [cos(turn), sin(turn), 0.0, 0.0] };
        gpu.write_buffer(&self.shot, 0, bytemuck::bytes_of(&shot));
        _ = gpu.submit(self.graph.passes());
        self.graph.passes().map(Pass::draws).sum()
    }

    fn finish(&self, gpu: &Gpu, scene: &Scene, capture: &Captured) {
        gpu.write_buffer(&self.pair, 0, bytemuck::bytes_of(&capture.pair));
        let cube = cube_of(scene, capture).id();
        _ = gpu.submit(self.finishes.iter().filter(|finish| finish.0 == cube).map(|finish| &finish.1));
    }
}

fn publish(gpu: &Gpu, sharp: &Texture, cube: &Texture, level: u32) -> Dispatch {
    let source = Binding::Texture(gpu.level(sharp, level, TextureViewDimension::D2Array));
    prefilter::fill(gpu, SHADER.entry("publish"), (cube, level), 6, vec![source])
}
