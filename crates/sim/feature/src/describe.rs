//! Tells a renderer of features.
//!
//! Invariant: a feature is sent only when it differs or has taken steps, and then only with the data and the steps
//! that this renderer lacks.

use std::sync::Arc;

use oriel_assets::FeatureProgram;
use oriel_core::{Guid, Result, SortedMap};
use oriel_ecs::{Entity, FixedTime, QueryState, Random, World};
use oriel_frame::{
    FrameWriter,
    features::{Change, FEATURES, Id, MOST_DATA, State, Steps},
};
use oriel_scene::{Camera, Describer, Hierarchy, Layers, Poses, Seen, lineage};

use crate::{
    Facts, Faults, Library, RenderFeature, Runs, is_same,
    steps::{columns, mixed},
};

/// How many frames a program that nothing names is held for, so that one which is used now and then is compiled once.
const GRACE: u64 = 3600;

/// The describer of `RenderFeature`s.
#[derive(Default)]
pub struct Features {
    worlds: SortedMap<usize, Watched>,
    known: SortedMap<Id, Known>,
    /// The programs that the renderer holds, each with the last frame that named it.
    held: SortedMap<Guid, u64>,
    changes: Vec<(Id, Option<Change>)>,
    frame: u64,
}

struct Watched {
    features: QueryState<(Entity, &'static RenderFeature)>,
    library: Library<Facts>,
    faults: Faults,
}

/// What the renderer was told of one.
#[derive(Default)]
struct Known {
    state: State,
    data: Arc<Vec<f32>>,
    /// The mark of the last step that was sent.
    mark: u64,
    /// The last frame that had it.
    frame: u64,
}

impl Describer for Features {
    fn describe(&mut self, Seen { world, index, drawn, mut textures, .. }: Seen) -> Result<()> {
        if !self.worlds.contains_key(&index) {
            let (features, (library, faults)) = (QueryState::new(world)?, Default::default());
            self.worlds.insert(index, Watched { features, library, faults });
        }
        let Watched { features, library, faults } = self.worlds.get_mut(&index).expect("it was just added");
        let mut errors = Vec::new();
        for (entity, feature) in features.read(world).iter().filter(|it| drawn && !it.1.program.is_none()) {
            let (id, program) = ((index as u32, entity.to_bits()), feature.program.guid());
            let is_held = self.held.contains_key(&program);
            let facts = library.get(world, program);
            let facts = facts.filter(|_| is_held || textures.hold_of::<FeatureProgram>(world, program).is_ok());
            let Some(facts) = facts else {
                let wanted = "a cooked `*.feature.json` for `program`".into();
                errors.extend(faults.note(world, entity, "RenderFeature", Some(wanted)));
                continue;
            };
            self.held.insert(program, self.frame);
            let too_much = (feature.data.len() > MOST_DATA).then(|| format!("at most {MOST_DATA} numbers in `data`"));
            let wanted = too_much.or_else(|| facts.check(&feature.parameters, &feature.values).err());
            errors.extend(faults.note(world, entity, "RenderFeature", wanted));

            let (known, state) = (self.known.entry(id).or_default(), state_of(world, entity, feature, &facts)?);
            let run = world.resource::<Runs>()?.all.get(&entity).filter(|it| it.0 == program);
            let none = Steps::default();
            let steps = run.map_or(&none, |it| &it.1);
            let steps = (steps.latest() != known.mark).then(|| steps.packed(steps.find(known.mark).unwrap_or(0)));
            let data = if facts.memory == 0.0 { feature.given() } else { &[] };
            let data = (!is_same(data, &known.data)).then(|| Arc::new(data.to_vec()));
            known.frame = self.frame;
            if state != known.state || steps.is_some() || data.is_some() {
                known.state = state.clone();
                known.mark = steps.as_ref().map_or(known.mark, Steps::latest);
                known.data = data.as_ref().unwrap_or(&known.data).clone();
                self.changes.push((id, Some(Change { state, data, steps })));
            }
        }
        errors.into_iter().for_each(|error| world.report(error));
        for (program, _) in self.held.take_if(|_, named| *named + GRACE < self.frame) {
            textures.let_go(program);
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        let gone = self.known.take_if(|_, known| known.frame != self.frame);
        self.changes.extend(gone.into_iter().map(|(id, _)| (id, None)));
        if !self.changes.is_empty() {
            frame.value(FEATURES, &std::mem::take(&mut self.changes));
        }
        self.frame += 1;
    }
}

fn state_of(world: &World, entity: Entity, feature: &RenderFeature, facts: &Facts) -> Result<State> {
    let (poses, time) = (Poses::new(world)?, world.resource::<FixedTime>()?);
    // A camera's layers say what it sees, and not where it is.
    let layers =
        lineage(world, entity).filter(|&it| !world.has::<Camera>(it)).find_map(|it| world.try_get::<Layers>(it));
    let is_stepping = facts.memory > 0.0 && feature.active && !feature.culled;
    Ok(State {
        asset: feature.program.guid(),
        camera: lineage(world, entity).find(|&it| world.has::<Camera>(it)).map_or(0, |it| it.to_bits()),
        layers: layers.copied().unwrap_or_default().mask,
        order: feature.order,
        is_shown: feature.active && world.is_visible(entity),
        bounds: facts.bounds,
        place: columns(poses.of(entity)),
        values: feature.named(),
        seed: (mixed(mixed(0, world.resource::<Random>()?.seed()), entity.to_bits()) >> 16) as u32,
        keeps: facts.keeps(time.delta, feature.given().len()) as u32,
        lag: if is_stepping { poses.lag()? } else { 0.0 },
        feedback: (facts.has_feedback && feature.active).then_some(time.tick),
    })
}
