//! From a view's light to where it is seen: its camera's effects, tone mapping, and its viewport or target.
//!
//! Invariant: a lone view of the whole screen with no effect on its colours is tone mapped straight to the display.
//! A held view is drawn to a texture of its own, and only that is shown in the frames between.

use oriel_assets::feature::At;
use oriel_core::lean::may_meet;
use oriel_frame::channels::{View, main_view};
use oriel_gpu::{Target, Texture, TextureDesc};

use crate::{
    canvas::Canvas,
    effects::{self, Slot},
    features::{self, Place},
    graph::{Graph, Skipped},
    passes::{
        lines, marks, mips,
        present::{self, Ground, Placed},
        radiance_desc, tonemap,
    },
    recipe::Recipe,
    targets,
    view::ViewState,
};

/// Whether this build may meet a view that is not tone mapped straight to the display.
const MAY_PLACE: bool =
    effects::MAY_MEET || features::MET || targets::MAY_MEET || may_meet(&["Viewport", "HeldPicture"]);
const MAY_WIDEN: bool = may_meet(&["DisplayP3"]);

const NOT_TONE_MAPPED: Skipped = Skipped {
    reason: "it works on display colour, and the camera's target holds light",
    hint: "put it on the camera that sees the target, or set `RenderTarget.hdr` to false",
};
const NO_DISPLAY: Skipped =
    Skipped { reason: "there is no display, and pictures are sRGB", hint: "run in a browser or a window" };
const NARROW_DISPLAY: Skipped = Skipped {
    reason: "this window or canvas offers only sRGB, which is shown",
    hint: "use a browser, or a system with colour management",
};

/// Where a frame's picture goes.
pub struct Outputs {
    /// The screen, the kept picture, or both.
    last: Vec<Target>,
    /// Under Display-P3, what all is drawn to first, since it can hold colours outside sRGB.
    wide: Option<Target>,
}

impl Outputs {
    /// What views and overlays draw to, in sRGB.
    pub fn displays(&self) -> &[Target] {
        self.wide.as_ref().map_or(&self.last, std::slice::from_ref)
    }

    pub fn finish(&self, graph: &mut Graph) {
        if let Some(Target::Texture(wide)) = self.wide.as_ref().filter(|_| MAY_WIDEN) {
            self.last.iter().for_each(|to| present::gamut(graph, wide, matches!(to, Target::Screen(_)), to));
        }
    }
}

impl Recipe<'_> {
    /// Chooses the outputs, and fills with black what no view will cover.
    pub fn outputs(&self, graph: &mut Graph) -> Outputs {
        let screen = (graph.gpu.has_display() || self.kept.is_none()).then_some(Target::Screen(self.size));
        let is_wide = MAY_WIDEN && self.negotiate(graph, screen.is_some());
        let wide =
            is_wide.then(|| Target::Texture(graph.texture(TextureDesc { name: "wide", ..radiance_desc(self.size) })));
        let last = screen.into_iter().chain(self.kept.map(|kept| Target::Texture(kept.display.clone()))).collect();
        let outputs = Outputs { last, wide };
        if let Some(kept) = self.kept {
            graph.output(&kept.display);
            graph.output(&kept.radiance);
        }
        if self.scene.views.iter().find(|view| view.target == 0).is_none_or(|view| view.viewport != View::WHOLE) {
            let radiance = self.kept.map(|kept| Target::Texture(kept.radiance.clone()));
            outputs.displays().iter().chain(&radiance).for_each(|display| graph.black(display));
        }
        outputs
    }

    /// Whether the screen shows Display-P3.
    fn negotiate(&self, graph: &mut Graph, has_screen: bool) -> bool {
        let asks = main_view(&self.scene.views).filter(|view| self.scene.effects.find(view.id, "DisplayP3").is_some());
        let is_wide = graph.gpu.negotiate_p3(asks.is_some() && has_screen);
        if let Some(view) = asks {
            let why_not = if has_screen { NARROW_DISPLAY } else { NO_DISPLAY };
            graph.tell(view.id, "DisplayP3", if is_wide { Ok(()) } else { Err(why_not) });
        }
        is_wide
    }

    /// Draws a view, and shows it.
    pub fn view(&self, graph: &mut Graph, view: &View, state: &mut ViewState, displays: &[Target]) {
        let (views, effects) = (&self.scene.views, &self.scene.effects);
        let nth = views.iter().position(|it| it.id == view.id).unwrap_or(views.len());
        let rect @ [x, y, width, height] = view.rect(self.ground_of(view));
        let is_plain = view.target == 0 && view.viewport == View::WHOLE && view.held.is_none();
        let is_plain = is_plain && !self.scene.features.has_display(view);
        let is_direct = is_plain && !effects.has(view.id, Slot::Display) && !effects.has(view.id, Slot::Output);
        let due = state.history.due.clone();
        state.history.begin();
        let picture = graph.gated(&due, |graph| {
            let mut canvas = self.light(graph, view, state, [width, height]);
            effects.add(graph, &mut canvas, Slot::Light);
            features::add(graph, &mut canvas, Place::Filter(At::Light));
            if let Some(kept) = self.kept.filter(|_| view.target == 0) {
                graph.copy_to(&canvas.color, &kept.radiance, [x, y, 0]);
            }
            if MAY_PLACE && !is_direct {
                return Some(self.develop(graph, canvas));
            }
            displays.iter().for_each(|to| tonemap::tonemap(graph, &canvas.inputs, view.tonemap, &canvas.color, to));
            displays.iter().for_each(|to| marks::marks(graph, &mut canvas, to, true));
            displays.iter().for_each(|to| lines::lines(graph, &mut canvas, to));
            // None of these runs, but each is told of.
            [Slot::Display, Slot::Output].into_iter().for_each(|slot| effects.add(graph, &mut canvas, slot));
            None
        });
        state.history.end();
        if let Some(picture) = picture.as_ref().filter(|_| MAY_PLACE) {
            let mut earlier = views[..nth].iter().filter(|other| other.target == view.target);
            let is_over = earlier.any(|other| overlap(rect, other.rect(self.ground_of(other))));
            self.place(graph, nth, &Placed { view, uniform: &state.uniform, picture, rect, is_over }, displays);
        }
    }

    /// Turns light into the view's finished picture.
    fn develop(&self, graph: &mut Graph, mut canvas: Canvas) -> Texture {
        let (view, effects, desc) = (canvas.view, &self.scene.effects, radiance_desc(canvas.inputs.size));
        let slots = [Slot::Display, Slot::Output];
        if self.scene.targets.get(view.target).is_some_and(|target| target.said.hdr) {
            slots.into_iter().for_each(|slot| effects.skip(graph, view.id, slot, NOT_TONE_MAPPED));
            self.scene.features.skip_display(graph, view, NOT_TONE_MAPPED);
            let light = Target::Texture(canvas.color.clone());
            marks::marks(graph, &mut canvas, &light, false);
        } else {
            let mapped = graph.texture(TextureDesc { name: "tone mapped", ..desc });
            let light = std::mem::replace(&mut canvas.color, mapped.clone());
            tonemap::tonemap(graph, &canvas.inputs, view.tonemap, &light, &Target::Texture(mapped));
            effects.add(graph, &mut canvas, Slot::Display);
            features::add(graph, &mut canvas, Place::Filter(At::Display));
            let graded = Target::Texture(canvas.color.clone());
            marks::marks(graph, &mut canvas, &graded, true);
            lines::lines(graph, &mut canvas, &graded);
            effects.add(graph, &mut canvas, Slot::Output);
        }
        if view.held.is_none() {
            return canvas.color;
        }
        let held = canvas.kept(graph, TextureDesc { name: "held", ..desc });
        graph.copy(&canvas.color, &held, 0);
        held
    }

    fn place(&self, graph: &mut Graph, nth: usize, placed: &Placed, displays: &[Target]) {
        let id = placed.view.target;
        if id == 0 {
            displays.iter().for_each(|to| present::present(graph, placed, Ground::Display, to));
        } else if let Some(target) = self.scene.targets.get(id) {
            let ground = if target.said.hdr { Ground::Light } else { Ground::Color };
            graph.output(&target.texture);
            graph.gated(&target.due, |graph| {
                present::present(graph, placed, ground, &Target::Texture(graph.gpu.layer(&target.texture, 0, 0)));
                if self.scene.views.get(nth + 1).is_none_or(|next| next.target != id) {
                    mips::fill(graph, &target.texture);
                }
            });
        }
    }
}

fn overlap(one: [u32; 4], other: [u32; 4]) -> bool {
    (0..2).all(|axis| one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2])
}
