//! The steps that features have taken, which a renderer runs whenever it next draws.
//!
//! Invariant: a tick adds one step at most to a feature, whether or not anyone draws. Steps are in snapshots, and not
//! in the hash.

use std::sync::Arc;

use oriel_core::{
    Guid, Result, SortedMap, codes,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Entity, FixedTime, Participant, QueryState, Resource, World};
use oriel_frame::features::{Step, Steps};
use oriel_scene::{GlobalTransform, views_of};

use crate::{Facts, Library, RenderFeature, WhenCulled, is_same};

/// The most numbers of data in all the steps that one feature keeps.
const MOST_KEPT: usize = 1 << 24;
/// The most steps that it keeps, however short they are.
const MOST_STEPS: usize = 1 << 14;

/// The steps of a World's features.
#[derive(Default)]
pub struct Runs {
    /// The screen's size, by which features are culled.
    pub viewport: [u32; 2],
    /// Whether any gave feedback in the last tick.
    pub has_feedback: bool,
    /// For each entity, its program and its steps.
    pub(crate) all: SortedMap<Entity, (Guid, Steps)>,
}

impl Resource for Runs {}

impl Participant for Runs {
    const NAME: &'static str = "oriel.features";
    const VERSION: u32 = 1;

    fn save(&self, bytes: &mut Vec<u8>) {
        let all = self.all.iter().map(|(entity, (program, steps))| (entity.to_bits(), *program, steps.packed(0)));
        let saved = (self.has_feedback, Vec::from_iter(all));
        *bytes = postcard::to_extend(&saved, std::mem::take(bytes)).expect("steps are plain data");
    }

    fn load(&self, bytes: &[u8]) -> Result<Self> {
        let (has_feedback, saved): (bool, Vec<(u64, Guid, Steps)>) = postcard::from_bytes(bytes)
            .map_err(|reason| codes::FileMalformed { format: "snapshot".into(), reason: reason.to_string() })?;
        let mut all = SortedMap::new();
        all.extend(saved.into_iter().map(|it| (Entity::from_bits(it.0), (it.1, it.2.unpacked(None)))));
        Ok(Self { viewport: self.viewport, has_feedback, all })
    }

    fn forget(&mut self) {
        self.all.clear();
    }
}

impl Facts {
    /// How many steps are kept of a feature with so much data.
    pub(crate) fn keeps(&self, delta: f32, data: usize) -> usize {
        // Two more, so that what the oldest did is over, and the next has one before it.
        ((self.memory / delta).ceil() as usize).min(MOST_STEPS).min(MOST_KEPT / data.max(1)) + 2
    }
}

pub fn columns(matrix: Affine3A) -> [Vec3; 4] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.translation].map(Vec3::from)
}

pub fn mixed(mark: u64, word: u64) -> u64 {
    let product = (mark ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

/// Adds this tick's step to each feature that has passes for one.
pub fn step(
    world: &mut World,
    features: &mut QueryState<(Entity, &'static RenderFeature)>,
    library: &mut Library<Facts>,
) -> Result<()> {
    let all = Vec::from_iter(features.read(world).iter().filter(|it| it.1.active || it.1.culled).map(|it| it.0));
    let Runs { viewport, all: mut old, .. } = std::mem::take(world.resource_mut::<Runs>()?);
    let (mut runs, mut views) = (Runs { viewport, ..Runs::default() }, None);
    let (tick, delta) = world.resource::<FixedTime>().map(|time| (time.tick, time.delta))?;
    for entity in all {
        let feature = world.get::<RenderFeature>(entity)?;
        if !feature.active {
            world.get_mut::<RenderFeature>(entity)?.culled = false;
            continue;
        }
        let (program, was_culled) = (feature.program.guid(), feature.culled);
        let Some(facts) = library.get(world, program) else { continue };
        runs.has_feedback |= facts.has_feedback;
        if facts.memory == 0.0 {
            continue;
        }
        let place = world.try_get::<GlobalTransform>(entity).map_or(Affine3A::IDENTITY, GlobalTransform::matrix);
        let (place, known) = (columns(place), old.remove(&entity).filter(|it| it.0 == program));
        let is_dropped = was_culled && facts.when_culled == WhenCulled::Restart;
        let fresh = || Steps { after: mixed(entity.to_bits(), tick), ..Steps::default() };
        let mut steps = known.map(|it| it.1).filter(|it| !is_dropped || it.list.is_empty()).unwrap_or_else(fresh);
        if !was_culled {
            add(&mut steps, Step { tick, delta, place, ..Step::default() }, feature);
            steps.trim(facts.keeps(delta, feature.given().len()));
        }
        runs.all.insert(entity, (program, steps));

        let bounds = facts.bounds.filter(|_| facts.when_culled != WhenCulled::Continue && !viewport.contains(&0));
        let culled = bounds.is_some_and(|bounds| {
            // A World with no camera of its own is seen through another's.
            let views = views.get_or_insert_with(|| views_of(world, None).unwrap_or_default());
            !views.is_empty() && !views.iter().any(|view| view.may_see(view.size(viewport), bounds, place))
        });
        if culled != was_culled {
            world.get_mut::<RenderFeature>(entity)?.culled = culled;
        }
    }
    world.resource_mut().map(|slot| *slot = runs)
}

/// Gives `step` the feature's values and data, which it shares with the step before where it can, and its mark.
fn add(steps: &mut Steps, mut step: Step, feature: &RenderFeature) {
    let (last, values, data) = (steps.list.back(), feature.named(), feature.given());
    let same_values = last.and_then(|it| it.values.clone()).filter(|it| **it == values);
    let same_data = last.and_then(|it| it.data.clone()).filter(|it| is_same(it, data));

    let named = values.iter().flat_map(|(name, it)| name.bytes().map(f32::from).chain(it.iter().copied()));
    let news = if same_data.is_some() { &[] } else { data };
    let numbers =
        step.place.iter().flat_map(Vec3::to_array).chain([step.delta]).chain(named).chain(news.iter().copied());
    let first = mixed(mixed(steps.latest(), step.tick), data.len() as u64);
    step.mark = numbers.fold(first, |mark, number| mixed(mark, number.to_bits().into()));
    step.values = same_values.or_else(|| Some(Arc::new(values)));
    step.data = same_data.or_else(|| Some(Arc::new(data.into())));
    steps.list.push_back(step);
}
