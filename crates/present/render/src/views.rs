//! The states of a frame's views, and the graph that draws them.
//!
//! Invariant: there is a state for each of the scene's views, in their order, once [`Views::prepare`] has run.

use oriel_frame::{EffectReport, FrameReceipt};
use oriel_gpu::{Gpu, Pass};

use crate::{
    features, graph::Compiled, history::Round, passes::environment::Ambient, recipe::Recipe, scene::Scene, targets,
    view::ViewState,
};

/// The most rounds that are spent on targets which show in each other.
pub const MOST_BOUNCES: u32 = 4;

#[derive(Default)]
pub struct Views {
    pub states: Vec<ViewState>,
    pub graph: Compiled,
    /// What `graph` was built from.
    signature: Vec<u64>,
    /// What receipts have said of effects, and of targets.
    told: (Vec<EffectReport>, Vec<u64>),
}

impl Views {
    /// Builds the graph again if its shape has changed, and says whether it had. It also brings the UI's draws up to date.
    pub fn prepare(&mut self, gpu: &Gpu, recipe: &Recipe) -> bool {
        let is_reshaped = !recipe.signature().eq(self.signature.iter().copied());
        if is_reshaped {
            self.signature = recipe.signature().collect();
            let mut old = std::mem::take(&mut self.states);
            self.states.extend(recipe.scene.views.iter().map(|view| {
                let known = old.iter().position(|state| state.id == view.id);
                known.map_or_else(|| ViewState::new(gpu, view.id), |place| old.swap_remove(place))
            }));
            self.graph = recipe.build(gpu, std::mem::take(&mut self.graph), &mut self.states);
        }
        recipe.scene.overlay().inspect(|overlay| overlay.record(gpu, &recipe.scene.assets));
        if features::MET {
            recipe.scene.features.record(gpu, recipe.scene, recipe.size);
        }
        is_reshaped
    }

    /// Decides which views and targets this frame draws, and returns how many rounds they take to settle.
    pub fn decide(&mut self, scene: &mut Scene, baseline: bool, is_whole: bool) -> u32 {
        for (state, view) in self.states.iter_mut().zip(&scene.views) {
            if baseline || scene.targets.get(view.target).is_some_and(|target| !target.is_drawn) {
                state.history.forget();
                state.history.release();
            }
            state.history.decide(view, is_whole);
        }
        let due = || self.states.iter().zip(&scene.views).filter(|(state, _)| state.history.due.get());
        for target in scene.targets.all.iter_mut().filter(|_| targets::MAY_MEET) {
            target.due.set(due().any(|(_, view)| view.target == target.said.id));
            target.is_drawn |= target.due.get();
        }
        // One target may show in another that is drawn before it.
        let bounces = scene.targets.all.iter().filter(|target| target.due.get()).count() as u32;
        due().map(|(state, _)| state.history.settles).fold(bounces.clamp(1, MOST_BOUNCES), u32::max)
    }

    /// Drops every view's history.
    pub fn forget(&mut self) {
        self.states.iter_mut().for_each(|state| state.history.forget());
    }

    /// Uploads the values of one round.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, ambient: &Ambient, size: [u32; 2], round: Round) {
        for (state, view) in self.states.iter_mut().zip(&scene.views) {
            state.history.round = round;
            state.update(gpu, view, view.size(scene.ground_of(view, size)), scene, ambient);
        }
    }

    /// The passes of a round that another follows.
    pub fn unseen(&self) -> impl Iterator<Item = &Pass> {
        self.graph.passes().filter(|pass| !pass.is_shown())
    }

    /// Adds to a receipt what is news of effects and targets. After a baseline all is news.
    pub fn tell(&mut self, scene: &Scene, baseline: bool, receipt: &mut FrameReceipt) {
        if baseline || self.graph.told != self.told.0 {
            self.told.0.clone_from(&self.graph.told);
            receipt.effects = Some(self.graph.told.clone());
        }
        let drawn = || scene.targets.all.iter().filter(|target| target.is_drawn).map(|target| target.said.id);
        if targets::MAY_MEET && (baseline || !drawn().eq(self.told.1.iter().copied())) {
            self.told.1 = drawn().collect();
            receipt.targets = Some(self.told.1.clone());
        }
    }
}
