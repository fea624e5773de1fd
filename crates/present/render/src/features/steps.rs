//! Runs the steps that have come since the last frame, and reads feedback after it.
//!
//! Invariant: a step is submitted once, before any view, however often its frame is drawn. The last goes with the frame
//! itself, so a game that takes one in each frame has one submission.

use std::{
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
};

use oriel_assets::feature::{At, Number, Work};
use oriel_frame::channels::main_view;
use oriel_gpu::{Binding, Buffer, BufferUsages, Dispatch, Gpu, Pass, Texture};

use super::{
    Features,
    instance::{Lent, Live},
    passes::depths_desc,
    program::Stage,
};
use crate::{assets::Assets, recipe::Recipe, view};

/// What the main camera last saw, for steps that read it.
pub struct Sight {
    /// A copy of its uniform.
    pub view: Buffer,
    pub depths: Texture,
    is_drawn: bool,
}

/// Where a frame's feedback gathers, in the form of `FrameReceipt::feedback`.
#[derive(Clone, Default)]
pub struct Heard(Arc<Mutex<Vec<Vec<u64>>>>);

impl Heard {
    pub fn take(self) -> Vec<Vec<u64>> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Live {
    /// Each round of a kernel.
    pub fn dispatches(&self, stage: &Stage, lent: &Lent) -> Vec<Dispatch> {
        let Work::Compute { workgroups, rounds } = stage.pass.work else { return Vec::new() };
        let run =
            |round| lent.gpu.dispatch_groups(stage.entry(0, lent.lit.1), self.groups(stage, round, lent), workgroups);
        (0..rounds).map(run).collect()
    }
}

impl Features {
    /// Starts a new graph, and binds the steps anew.
    pub fn begin(&self, gpu: &Gpu, recipe: &Recipe) {
        let (Recipe { scene, ambient, size, .. }, mut sight) = (recipe, self.sight.borrow_mut());
        self.recorded.borrow_mut().clear();
        let all = || self.all.values().filter_map(|instance| instance.live.as_ref());
        let desc = depths_desc("sighted depths", main_view(&scene.views).map_or([1; 2], |view| view.size(*size)));
        let fitting = sight.take().filter(|sight| *sight.depths.desc() == desc);
        let new = || {
            let view = gpu.buffer("sighted view", view::UNIFORM_BYTES, BufferUsages::UNIFORM | BufferUsages::STORAGE);
            Sight { view, depths: gpu.texture(desc), is_drawn: false }
        };
        *sight = all().any(|live| live.program.is_sighted()).then(|| fitting.unwrap_or_else(new));
        let lit = ([Vec::from_iter(sight.iter().map(|it| Binding::Uniform(it.view.clone()))), Vec::new()], 0);
        let depths = sight.as_ref().map(|it| it.depths.clone());
        let lent = Lent { gpu, assets: &scene.assets, ambient, rounds: &self.rounds, lit, depths, picture: None };
        for live in all() {
            live.kernels.replace(live.program.at(At::Step).map(|it| (it.name, live.dispatches(&it, &lent))).collect());
        }
    }

    /// Whether the views must be drawn before the steps run, since those read what the last frame cannot give them.
    pub fn needs_sight(&mut self, exact: bool) -> bool {
        let Some(sight) = self.sight.get_mut() else { return false };
        let is_blind = !std::mem::replace(&mut sight.is_drawn, true);
        let mut waiting = self.all.values().filter(|it| it.pending() > 0).filter_map(|it| it.live.as_ref());
        (exact || is_blind) && waiting.any(|live| live.program.is_sighted())
    }

    /// Submits every step that waits, but for the last of each feature, which [`Self::due`] gives.
    pub fn step(&mut self, gpu: &Gpu, assets: &Assets) {
        self.last_step.clear();
        for left in (1..=self.all.values().map(|it| it.pending()).max().unwrap_or(0)).rev() {
            if !self.last_step.is_empty() {
                _ = gpu.submit(&std::mem::take(&mut self.last_step));
            }
            // The features of one program share its passes.
            let mut firsts = Vec::new();
            for instance in self.all.values_mut().filter(|it| it.pending() == left) {
                instance.step(gpu, assets);
                let Some(live) = &instance.live else { continue };
                let (program, kernels) = (Rc::as_ptr(&live.program), live.kernels.borrow());
                let first =
                    firsts.iter().find(|it: &&(_, usize)| it.0 == program).map(|it| it.1).unwrap_or_else(|| {
                        let first = self.last_step.len();
                        firsts.push((program, first));
                        self.last_step
                            .extend(kernels.iter().map(|it| Pass::Compute { name: it.0, dispatches: Vec::new() }));
                        first
                    });
                for (pass, (_, own)) in self.last_step[first..].iter_mut().zip(kernels.iter()) {
                    if let Pass::Compute { dispatches, .. } = pass {
                        dispatches.extend_from_slice(own);
                    }
                }
            }
        }
        self.is_due.set(true);
        self.is_unread = true;
    }

    /// The passes of the last step, the first time that they are asked for.
    pub fn due(&self) -> &[Pass] {
        if self.is_due.take() { &self.last_step } else { &[] }
    }

    /// Reads the feedback of the frame that was just submitted. It is all there once that frame is complete.
    pub fn listen(&mut self, gpu: &Gpu) -> Option<Heard> {
        let (is_drawn, mut heard) = (std::mem::take(&mut self.is_unread), None);
        for (&(world, entity), instance) in self.all.iter().filter(|_| is_drawn) {
            let (Some(tick), Some(live)) = (instance.state.feedback, &instance.live) else { continue };
            let Some(index) = live.program.asset.feedback.map(|index| index as usize) else { continue };
            let Heard(all) = heard.get_or_insert_with(Heard::default).clone();
            let numbers = live.program.asset.buffers[index].numbers.clone();
            gpu.read_later(&live.buffers[index], move |bytes| {
                let numbers = numbers.iter().map(|&(word, number)| {
                    let bits = u32::from_le_bytes(bytes.as_chunks().0[word as usize]);
                    f64::to_bits(match number {
                        Number::F32 => f32::from_bits(bits).into(),
                        Number::I32 => bits.cast_signed().into(),
                        Number::U32 => bits.into(),
                    })
                });
                let words = [world.into(), entity, tick].into_iter().chain(numbers).collect();
                all.lock().unwrap_or_else(PoisonError::into_inner).push(words);
            });
        }
        heard
    }
}
