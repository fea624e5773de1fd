//! The renderer as hosts see it.
//!
//! Invariant: every frame gets a `Submitted` receipt and then a `Completed` one, in order, whatever goes wrong. A
//! frame that cannot be applied leaves the picture as it was.

use std::{
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
};

use oriel_assets::Source;
use oriel_core::{Error, Result, at_most, codes, lean::TOOLED, spans::Clock};
use oriel_frame::{
    Frame, FrameReceipt, Header, PassTime, Stage,
    channels::main_view,
    sight::{Layer, SURVEY},
    tools::Ask,
    video::HAS_VIDEO,
};
use oriel_gpu::{AdapterInfo, Census, Completion, Features, Gpu, LIMITS, MaybeSend, Output, Pass, Submission};

use crate::{
    HdrPicture, Picture,
    features::{self, Heard},
    history::Round,
    passes::{Inputs, captures::Captures, environment::Ambient, survey::Surveyor},
    picture::Kept,
    recipe::Recipe,
    scene::{Scene, invalid_frame, probes::MAY_CAPTURE},
    shadows::{self, Shadows},
    tools::Tools,
    views::{MOST_BOUNCES, Views},
};

/// The most times that an exact frame is drawn.
const MOST_ROUNDS: u32 = 512;

/// How a [`Renderer`] starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderOptions {
    /// Whether `Completed` receipts give the GPU's time for each pass.
    pub time_passes: bool,
    /// The host's clock, if a tool follows the game. That may then record and time frames.
    pub clock: Option<Clock>,
}

/// Draws frames on one device.
pub struct Renderer {
    scene: Scene,
    ambient: Ambient,
    views: Views,
    captures: Captures,
    /// The pass that scatters changed rows, kept for its memory.
    upload: Pass,
    kept: Option<Kept>,
    surveyor: Surveyor,
    tools: Tools,
    occlusion: bool,
    /// The number of the last frame received.
    last: u64,
    /// Whether every frame since the last baseline was applied.
    in_step: bool,
    receipts: Arc<Mutex<Receipts>>,
    // Last, so that the device outlives what lives on it.
    gpu: Gpu,
}

trait OnReceipt: Fn(FrameReceipt) + MaybeSend {}
impl<T: Fn(FrameReceipt) + MaybeSend> OnReceipt for T {}

/// The way back to the host, which the thread that sees completions shares.
struct Receipts {
    send: Box<dyn OnReceipt>,
    fault_reported: bool,
}

impl Renderer {
    /// Opens a device. `on_receipt` may be called on another thread, and must not call the renderer.
    pub async fn new(
        output: Output,
        source: Rc<dyn Source>,
        options: RenderOptions,
        on_receipt: impl Fn(FrameReceipt) + MaybeSend + 'static,
    ) -> Result<Self> {
        let tapes = TOOLED && options.clock.is_some();
        let timestamps = options.time_passes || tapes;
        let features = Features { timestamps, bc: true, astc: true, float_depth_stencil: true, tapes, guarded: false };
        let mut opened = Self::with_features(output, source, features, on_receipt).await;
        if let (true, Ok(renderer)) = (TOOLED, &mut opened) {
            renderer.tools.lend(&renderer.gpu, options.clock, options.time_passes);
        }
        opened
    }

    /// Like [`Self::new`], but asks the device for no other optional features than these.
    #[cfg_attr(target_arch = "wasm32", expect(clippy::arc_with_non_send_sync))]
    pub async fn with_features(
        output: Output,
        source: Rc<dyn Source>,
        features: Features,
        on_receipt: impl Fn(FrameReceipt) + MaybeSend + 'static,
    ) -> Result<Self> {
        let gpu = Gpu::new(output, features).await?;
        Ok(Self {
            scene: Scene::new(&gpu, source),
            ambient: Ambient::new(&gpu),
            views: Views::default(),
            captures: Captures::default(),
            upload: Pass::Compute { name: "upload", dispatches: Vec::new() },
            kept: None,
            surveyor: Surveyor::default(),
            tools: Tools::default(),
            occlusion: true,
            last: 0,
            in_step: false,
            receipts: Arc::new(Mutex::new(Receipts { send: Box::new(on_receipt), fault_reported: false })),
            gpu,
        })
    }

    /// Applies a frame, draws it and presents it. It waits only for an exact frame's assets, and for new shaders; errors travel in
    /// receipts.
    pub async fn draw(&mut self, frame: &[u8]) {
        let uploaded = self.census().counts().uploaded;
        let mut receipt = FrameReceipt::default();
        let mut stopwatch = self.tools.begin_frame(&self.gpu);
        let applied = self.apply(frame, &mut receipt.errors);
        stopwatch.lap("apply");
        let submission = match applied {
            Some(header) if self.gpu.fault().is_none() => {
                self.scene.assets.settle(&self.gpu, header.exact, &mut receipt).await;
                if HAS_VIDEO && let Some(films) = self.scene.films.first_mut() {
                    films.settle(&self.gpu, &mut self.scene.assets, header.exact, &mut receipt).await;
                }
                if TOOLED {
                    receipt.errors.extend(self.surveyor.prepare(&self.gpu, &self.scene).await.err());
                }
                stopwatch.lap("assets");
                let checked = header.exact.then(|| self.gpu.check());
                let submission = self.render(header, &mut receipt).await;
                stopwatch.lap("encode");
                if let Some(checked) = checked {
                    self.gpu.verdict(checked).await;
                }
                submission
            }
            _ => self.gpu.submit([]),
        };
        let kept = self.kept.as_ref().filter(|_| applied.is_some_and(|header| header.exact));
        self.tools.end_frame(&self.gpu, kept.map(|kept| &kept.display), &mut stopwatch);
        (receipt.frame, receipt.needs_baseline) = (self.last, !self.in_step);
        receipt.stats.instances = self.scene.instances.count;
        receipt.stats.uploaded_bytes = self.census().counts().uploaded - uploaded;

        let FrameReceipt { frame, pending, needs_baseline, stats, .. } = receipt;
        send(&self.receipts, receipt, self.gpu.fault());
        let receipts = self.receipts.clone();
        let heard = if features::MET { self.scene.features.listen(&self.gpu) } else { None };
        self.gpu.when_done(submission, move |Completion { passes, fault }| {
            let passes = passes.into_iter().map(|(name, seconds)| PassTime { name: name.into(), seconds }).collect();
            let (stage, feedback) = (Stage::Completed, heard.map(Heard::take).unwrap_or_default());
            let receipt =
                FrameReceipt { frame, stage, pending, needs_baseline, stats, passes, feedback, ..Default::default() };
            stopwatch.complete(&receipt);
            send(&receipts, receipt, fault.as_ref());
        });
    }

    /// The picture of the last exact frame.
    pub async fn picture(&mut self) -> Result<Picture> {
        self.kept()?.picture(&self.gpu).await
    }

    /// The linear luminance of the last exact frame.
    pub async fn hdr(&mut self) -> Result<HdrPicture> {
        self.kept()?.hdr(&self.gpu).await
    }

    /// The last of this layer that a survey drew.
    pub(crate) async fn layer(&mut self, layer: Layer) -> Result<Vec<u8>> {
        self.surveyor.read(&self.gpu, layer).await
    }

    /// Does what the profiler or a capture asks.
    pub(crate) async fn serve(&mut self, ask: Ask) -> Result<Vec<u8>> {
        self.tools.answer(&self.gpu, ask).await
    }

    /// What a target holds.
    pub(crate) async fn target(&mut self, id: u64) -> Result<Picture> {
        self.scene.targets.picture(&self.gpu, id).await
    }

    /// With no display, what the last frame that was not exact would have shown on one, premultiplied.
    pub async fn unseen_screen(&mut self) -> Result<Picture> {
        let screen = self.gpu.hidden_screen().ok_or(codes::NoPicture {})?;
        let [width, height] = screen.desc().size;
        Ok(Picture { width, height, rgba: self.gpu.read_texture(&screen).await? })
    }

    /// The adapter in use.
    pub fn adapter(&self) -> AdapterInfo {
        self.gpu.adapter().clone()
    }

    /// The optional features that its device has.
    pub fn features(&self) -> Features {
        self.gpu.features()
    }

    /// What lives on the GPU.
    pub fn census(&self) -> &Census {
        self.gpu.census()
    }

    /// How many parts of instances the last frame shaded, in all its views. The rest were culled.
    pub async fn shaded(&mut self) -> Result<u32> {
        let mut count = 0;
        for view in &self.views.states {
            count += view.culling.survivors(&self.gpu, &self.scene.plan).await?;
            count += view.blended.as_ref().map_or(0, |blended| blended.count());
        }
        Ok(count)
    }

    /// How many parts of instances are in the layer of a shadow map that was drawn last.
    pub async fn cast(&mut self) -> Result<u32> {
        let Some(shadows) = &self.scene.shadows else { return Ok(0) };
        shadows.last_count(&self.gpu, &self.scene).await
    }

    /// Switches occlusion culling, which starts on. It changes the work and never the picture.
    pub fn set_occlusion_culling(&mut self, on: bool) {
        self.occlusion = on;
    }

    /// Likewise, the culling of casters that shade nothing visible.
    pub fn set_caster_culling(&mut self, on: bool) {
        self.scene.culls_casters = on;
    }

    /// Loses the device on purpose, as a driver reset would.
    pub fn lose_device(&mut self) {
        self.gpu.lose();
    }

    fn kept(&self) -> Result<&Kept> {
        self.kept.as_ref().ok_or_else(|| self.gpu.fault().cloned().unwrap_or_else(|| codes::NoPicture {}.into()))
    }

    /// Returns the frame's header if it was applied.
    fn apply(&mut self, bytes: &[u8], errors: &mut Vec<Error>) -> Option<Header> {
        let (expected, frame) = (self.last.wrapping_add(1), Frame::parse(bytes));
        self.last = frame.as_ref().map_or(expected, |frame| frame.header.frame);
        let applied = frame.and_then(|frame| match frame.header {
            // Losing track was reported when it happened.
            Header { baseline: false, .. } if !self.in_step => Ok(None),
            Header { baseline: false, frame, .. } if frame != expected => {
                Err(invalid_frame(format!("frame {frame} came in place of frame {expected}")))
            }
            // Nothing would ever take the scene's changes from it.
            header if self.gpu.fault().is_some() => Ok(Some(header)),
            header => {
                if TOOLED {
                    self.surveyor.asked = frame.value(SURVEY)?.filter(|_| header.exact).unwrap_or_default();
                }
                self.scene.apply(&self.gpu, &frame, errors).map(|()| Some(header))
            }
        });
        let header = applied.map_err(|error| errors.push(error)).ok().flatten();
        self.in_step = header.is_some();
        header
    }

    async fn render(&mut self, Header { exact, size, baseline, .. }: Header, receipt: &mut FrameReceipt) -> Submission {
        if let Pass::Compute { dispatches, .. } = &mut self.upload {
            dispatches.clear();
            receipt.stats.instance_bytes = self.scene.flush(&self.gpu, size, dispatches, &mut receipt.errors);
        }
        let bake = self.ambient.update(&self.gpu, &self.scene);

        let fits = at_most("pixels along a picture's side", size[0].max(size[1]), LIMITS.max_texture_dimension_2d);
        let drawn = fits.map_err(|error| receipt.errors.push(error)).is_ok() && !size.contains(&0);
        if exact {
            let fitting = self.kept.take().filter(|kept| kept.display.desc().size == size);
            let exposure = main_view(&self.scene.views).map_or(1.0, |view| view.exposure);
            self.kept = drawn.then(|| Kept { exposure, ..fitting.unwrap_or_else(|| Kept::new(&self.gpu, size)) });
        }
        if !drawn {
            if TOOLED {
                self.surveyor.passes(&self.gpu, None, &mut receipt.errors);
            }
            return self.gpu.submit([&self.upload, &bake]);
        }
        let Self { gpu, scene, ambient, views, captures, .. } = self;
        let kept = self.kept.as_ref().filter(|_| exact);
        let recipe = Recipe { scene, ambient, size, kept, occlusion: self.occlusion };
        let is_reshaped = views.prepare(gpu, &recipe);
        if MAY_CAPTURE {
            captures.prepare(gpu, &recipe);
        }
        if shadows::MET
            && let Some(mut shadows) = scene.shadows.take()
        {
            let inputs = views.states.last().map(|state| Inputs::new(scene, ambient, &state.uniform, size));
            shadows.prepare(gpu, inputs.as_ref(), is_reshaped);
            scene.shadows = Some(shadows);
        }
        gpu.compile().await;
        let filled = |scene: &Scene| scene.targets.shown().filter(|target| MAY_CAPTURE && target.is_drawn).count();
        let were_filled = filled(scene);
        let settles = views.decide(scene, baseline, receipt.pending == 0);
        views.tell(scene, baseline, receipt);

        // `settled` counts the rounds since history was last dropped.
        let (mut before, mut rounds, mut settled) = (Some([&self.upload, &bake]), 0, 0);
        receipt.stats.draws = opening(before, scene).map(Pass::draws).sum();
        // A capture may see a target. In play it waits for one's first picture; an exact frame draws them beforehand.
        let may_capture = MAY_CAPTURE && (exact || filled(scene) == were_filled);
        if may_capture && exact && scene.targets.shown().any(|it| it.due.get()) && captures.start_over(gpu, scene) {
            views.forget();
            for _ in 0..settles.min(MOST_BOUNCES) {
                views.update(gpu, scene, ambient, size, Round::Settling);
                _ = gpu.submit(opening(before.take(), scene).chain(views.unseen()));
            }
        }
        if features::MET {
            if scene.features.needs_sight(exact) {
                views.update(gpu, scene, ambient, size, Round::Settled);
                _ = gpu.submit(opening(before.take(), scene).chain(views.unseen()));
            }
            scene.features.step(gpu, &scene.assets);
        }
        loop {
            if exact && settled == 0 {
                views.forget();
            }
            (rounds, settled) = (rounds + 1, settled + 1);
            let is_last = !exact || settled >= settles || rounds == MOST_ROUNDS;
            let round = if is_last { Round::Settled } else { Round::Settling };
            views.update(gpu, scene, ambient, size, if exact { round } else { Round::Live });
            if may_capture && rounds == 1 && captures.is_due(scene) {
                _ = gpu.submit(opening(before.take(), scene));
                receipt.stats.draws += captures.draw(gpu, scene, ambient, exact, receipt.pending == 0);
            }
            if is_last {
                break;
            }
            _ = gpu.submit(opening(before.take(), scene).chain(views.unseen()));
        }
        receipt.stats.draws += views.graph.passes().map(Pass::draws).sum::<u32>();
        receipt.pipelines = gpu.take_built();
        let seen = Some((&*scene, &*ambient, &views.states[..], size));
        let survey = if TOOLED { self.surveyor.passes(gpu, seen, &mut receipt.errors) } else { Default::default() };
        // A tool's pipelines are no hitch of the game's.
        gpu.take_built();
        gpu.submit(opening(before, scene).chain(views.graph.passes()).chain(survey.passes()))
    }
}

/// The passes that a frame runs once, before any view: these, if they have not run, then those of shadows, and
/// then the last step of features.
fn opening<'a>(first: Option<[&'a Pass; 2]>, scene: &'a Scene) -> impl Iterator<Item = &'a Pass> {
    let shadows = scene.shadows.as_ref().filter(|_| shadows::MET && first.is_some());
    let step = if features::MET { scene.features.due() } else { &[] };
    first.into_iter().flatten().chain(shadows.into_iter().flat_map(Shadows::passes)).chain(step)
}

/// Sends a receipt, with the device's fault if that is news.
fn send(receipts: &Mutex<Receipts>, mut receipt: FrameReceipt, fault: Option<&Error>) {
    let mut receipts = receipts.lock().unwrap_or_else(PoisonError::into_inner);
    receipt.errors.extend(fault.filter(|_| !receipts.fault_reported).cloned());
    receipts.fault_reported |= fault.is_some();
    (receipts.send)(receipt);
}
