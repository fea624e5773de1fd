//! The effects that cameras have asked for, and the passes that make each.
//!
//! Invariant: a change of an effect's numbers is an upload, and only a change of its shape builds a graph. Each effect
//! of a view that is drawn is reported, whether it runs or not.

use oriel_core::lean::may_meet;
use oriel_frame::channels::Effect;
use oriel_gpu::{Buffer, BufferUsages, Gpu, Texture};

use crate::{
    canvas::Canvas,
    graph::{Graph, Skipped},
    passes,
    scene::Scene,
};

/// When in a view an effect runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// Before surfaces are shaded, which may read what it leaves in `Inputs::lit`.
    Prepass,
    /// Over opaque surfaces, and under blended ones.
    Opaque,
    /// It brings four samples down to one. Surfaces have four only for its sake.
    Resolve,
    /// On exposed light.
    Light,
    /// On encoded colour, after tone mapping.
    Display,
    /// On the finished picture, whose pixels it may move.
    Output,
}

struct Kind {
    name: &'static str,
    slot: Slot,
    add: fn(&mut Graph, &mut Canvas, &Given) -> Result<(), Skipped>,
}

/// An effect, unless this build cannot meet its component. A pipeline may name any.
macro_rules! kind {
    ($name:literal, $slot:expr, $add:expr) => {
        if may_meet(&[$name, "pipeline"]) { Some(Kind { name: $name, slot: $slot, add: $add }) } else { None }
    };
}

/// In the order that they run in, within a slot, unless a pipeline gives another.
const KINDS: &[Option<Kind>] = &[
    kind!("AmbientOcclusion", Slot::Prepass, passes::traced::occlusion),
    kind!("ScreenSpaceBounce", Slot::Prepass, passes::traced::bounce),
    kind!("ScreenSpaceReflections", Slot::Prepass, passes::traced::reflections),
    kind!("Fog", Slot::Prepass, passes::fog::fog),
    kind!("VolumetricFog", Slot::Prepass, passes::fog::volume),
    kind!("Msaa", Slot::Resolve, passes::msaa::msaa),
    kind!("Taa", Slot::Light, passes::taa::taa),
    kind!("DepthOfField", Slot::Light, passes::focus::focus),
    kind!("AutoExposure", Slot::Light, passes::exposure::exposure),
    kind!("Bloom", Slot::Light, passes::bloom::bloom),
    kind!("Vignette", Slot::Light, passes::lens::vignette),
    kind!("ColorGrading", Slot::Display, passes::grading::grading),
    kind!("Outline", Slot::Display, passes::outline::outline),
    kind!("Fxaa", Slot::Display, passes::fxaa::fxaa),
    kind!("Distortion", Slot::Output, passes::lens::distortion),
];

/// Whether this build may meet any effect.
pub const MAY_MEET: bool = {
    let mut rest = KINDS;
    while let [None, others @ ..] = rest {
        rest = others;
    }
    !rest.is_empty()
};

/// Lavapipe 22 corrupts its memory when a branch depends on a stage's fourth uniform, so numbers can be read as storage.
const USAGE: BufferUsages = BufferUsages::UNIFORM.union(BufferUsages::STORAGE);

const LEFT_OUT: Skipped =
    Skipped { reason: "the camera's pipeline does not list it", hint: "add its name to that pipeline's `effects`" };

/// One effect of one view, as its passes see it.
pub struct Given {
    pub effect: Effect,
    /// Its setting's numbers, padded with zeros.
    pub uniform: Buffer,
    pub variant: u32,
}

#[derive(Default)]
pub struct Effects {
    /// What the frame said, until it is uploaded.
    pub said: Option<Vec<Effect>>,
    all: Vec<Given>,
    revision: u64,
}

impl Given {
    /// The texture that it names, and the layer there.
    pub fn texture<'a>(&self, scene: &'a Scene) -> Result<(&'a Texture, u32), Skipped> {
        let layer = scene.assets.texture(self.effect.setting.asset).ok_or(Skipped {
            reason: "its texture has not reached the GPU",
            hint: "wait for it to load, or correct what the error about it names",
        })?;
        Ok((scene.assets.textures.array(layer.pool), layer.index))
    }

    fn has_shape_of(&self, other: &Effect) -> bool {
        let Effect { view, name, rank, setting } = &self.effect;
        (view, name, rank, setting.variant, setting.numbers.len(), setting.asset)
            == (
                &other.view,
                &other.name,
                &other.rank,
                other.setting.variant,
                other.setting.numbers.len(),
                other.setting.asset,
            )
    }
}

impl Effects {
    pub fn flush(&mut self, gpu: &Gpu) {
        let Some(said) = self.said.take() else { return };
        let mut old = std::mem::take(&mut self.all);
        for effect in said {
            let (numbers, variant) = (&effect.setting.numbers, effect.setting.variant);
            let known = old.iter().position(|given| given.has_shape_of(&effect)).map(|at| old.swap_remove(at));
            self.revision += u64::from(known.is_none());
            let is_same = known.as_ref().is_some_and(|given| given.effect.setting.numbers == *numbers);
            let bytes = (numbers.len().max(1) as u64 * 4).next_multiple_of(16);
            let uniform = known.map_or_else(|| gpu.buffer("effect", bytes, USAGE), |it| it.uniform);
            if !is_same {
                gpu.write_buffer(&uniform, 0, bytemuck::cast_slice(numbers));
            }
            self.all.push(Given { effect, uniform, variant });
        }
        self.revision += u64::from(!old.is_empty());
    }

    /// What the shape of their passes depends on.
    pub fn signature(&self, scene: &Scene) -> [u64; 2] {
        let layers = self.all.iter().map(|given| given.texture(scene).map_or(0, |(_, layer)| u64::from(layer) + 1));
        [self.revision, layers.fold(0, |sum: u64, layer| sum.wrapping_mul(257).wrapping_add(layer))]
    }

    /// A view's effect of this name, if it is to run.
    pub fn find(&self, view: u64, name: &str) -> Option<&Given> {
        self.all.iter().find(|Given { effect, .. }| effect.view == view && effect.name == name && effect.rank.is_some())
    }

    /// Whether any of a view's effects is to run in a slot.
    pub fn has(&self, view: u64, slot: Slot) -> bool {
        MAY_MEET && self.of(view, slot).any(|(_, given)| given.effect.rank.is_some())
    }

    /// Adds the passes of a view's effects in a slot.
    pub fn add(&self, graph: &mut Graph, canvas: &mut Canvas, slot: Slot) {
        if !MAY_MEET {
            return;
        }
        let mut left: Vec<_> = self.of(canvas.view.id, slot).collect();
        while let Some(next) = (0..left.len()).min_by_key(|&at| left[at].1.effect.rank) {
            let (kind, given) = left.remove(next);
            let outcome = given.effect.rank.ok_or(LEFT_OUT).and_then(|_| (kind.add)(graph, canvas, given));
            graph.tell(canvas.view.id, kind.name, outcome);
        }
    }

    /// Reports that a view's effects in a slot do not run.
    pub fn skip(&self, graph: &mut Graph, view: u64, slot: Slot, why: Skipped) {
        self.of(view, slot).for_each(|(kind, _)| graph.tell(view, kind.name, Err(why)));
    }

    fn of(&self, view: u64, slot: Slot) -> impl Iterator<Item = (&'static Kind, &Given)> {
        KINDS.iter().flatten().filter(move |kind| kind.slot == slot).filter_map(move |kind| {
            Some((kind, self.all.iter().find(|given| given.effect.view == view && given.effect.name == kind.name)?))
        })
    }
}
