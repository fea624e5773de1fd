//! The sounds that a World has going.
//!
//! Invariant: all that is kept here follows from the components or is a cue, so a restore can drop it. A take that is
//! over stays for one update, so that whoever listens learns how it ended.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use oriel_core::{Error, Result, codes, math::Vec3};
use oriel_ecs::{Entity, FixedTime, QueryState, Resource, Time, With, World};
use oriel_scene::{Assets, Camera, GlobalTransform, Hierarchy, Viewport, invalid};

use crate::{
    SoundBus, SoundCue, SoundListener, SoundSource,
    buses::Buses,
    clips::{Clips, Known},
    space::Ears,
};

const MOST_CUES: usize = 1024;
const MOST_FAULTS: usize = 256;

/// Plays sounds that need no entity. They are in no hash or snapshot, and a restore ends them.
#[derive(Default)]
pub struct Sound {
    cues: Vec<SoundCue>,
    /// In the order of their numbers, which are never used again.
    pub(crate) takes: BTreeMap<u32, Take>,
    next: u32,
    sourced: BTreeMap<Entity, u32>,
    pub(crate) buses: Buses,
    pub(crate) epoch: u64,
    clips: Clips,
    errors: Vec<Error>,
    reported: BTreeSet<String>,
}

impl Resource for Sound {}

/// One unbroken playing of a clip.
pub(crate) struct Take {
    pub entity: Option<Entity>,
    pub clip: Arc<Known>,
    /// As it last was. A source whose `time` differs has been sought.
    pub source: SoundSource,
    position: Vec3,
    /// Where it began, until the end of its first update.
    pub began: Option<f32>,
    pub place: Option<[f32; 2]>,
    pub end: Option<End>,
    /// Whether an update has ended with it as it is.
    told: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum End {
    /// Its clip ran out.
    Finished,
    /// It was stopped, over so many seconds.
    Stopped(f32),
}

pub(crate) struct Queries {
    sources: QueryState<(Entity, &'static SoundSource)>,
    buses: QueryState<(Entity, &'static SoundBus)>,
    listeners: QueryState<Entity, With<SoundListener>>,
    cameras: QueryState<(Entity, &'static Camera)>,
}

impl Queries {
    pub fn new(world: &mut World) -> Result<Self> {
        let (sources, buses) = (QueryState::new(world)?, QueryState::new(world)?);
        Ok(Self { sources, buses, listeners: QueryState::new(world)?, cameras: QueryState::new(world)? })
    }

    /// Runs `work` with the World's `Sound` beside it, unless there is no sound at all.
    pub fn lend(&mut self, world: &mut World, work: fn(&mut Sound, &mut Self, &mut World) -> Result<()>) -> Result<()> {
        let is_idle = |it: &Sound| it.cues.is_empty() && it.takes.is_empty() && it.errors.is_empty();
        let is_idle = world.resource::<Sound>().ok().is_none_or(is_idle);
        if is_idle && self.sources.read(world).is_empty() && self.buses.read(world).is_empty() {
            return Ok(());
        }
        let mut sound = std::mem::take(world.resource_mut::<Sound>()?);
        if std::mem::replace(&mut sound.epoch, world.epoch()) != world.epoch() {
            (sound.takes, sound.sourced) = Default::default();
        }
        sound.buses = Buses::of(world, self.buses.read(world).iter().collect(), &mut sound.errors);
        let done = sound.follow(self, world).and_then(|()| work(&mut sound, self, world));
        for error in sound.errors.drain(..) {
            // A count in a message must not make it news again.
            let key = error.detail.get("what").map_or_else(|| error.expected.clone(), ToString::to_string);
            if sound.reported.len() < MOST_FAULTS && sound.reported.insert(key) {
                world.report(error);
            }
        }
        *world.resource_mut::<Sound>()? = sound;
        done
    }

    fn ears(&mut self, world: &World, errors: &mut Vec<Error>) -> Ears {
        let listener = self.listeners.read(world).iter().next();
        let Some(entity) = listener.or_else(|| {
            let active = self.cameras.read(world).into_iter().filter(|(_, camera)| camera.active);
            // Not a minimap or a mirror. The bits of a float that is not negative keep its order.
            let share = |entity| Viewport::share_of(world, entity).to_bits();
            active
                .min_by_key(|(entity, camera)| (Reverse((share(*entity), camera.priority)), entity.index()))
                .map(|(entity, _)| entity)
        }) else {
            return Ears::default();
        };
        world.try_get::<GlobalTransform>(entity).and_then(Ears::at).unwrap_or_else(|| {
            errors.push(invalid(world, entity, "Transform", "finite numbers"));
            Ears::default()
        })
    }
}

impl Sound {
    /// Plays a clip, or a [`SoundCue`], once. A cue that makes no sense is reported and left out.
    pub fn play(&mut self, cue: impl Into<SoundCue>) {
        if self.cues.len() <= MOST_CUES {
            self.cues.push(cue.into());
        }
    }

    /// Has an error reported at the end of the update, unless it has been before.
    #[doc(hidden)]
    pub fn refuse(&mut self, error: Error) {
        if self.errors.len() < MOST_FAULTS {
            self.errors.push(error);
        }
    }

    fn begin(&mut self, entity: Option<Entity>, clip: Arc<Known>, source: SoundSource, position: Vec3) {
        let (began, place, end) = (Some(source.time), None, None);
        self.takes.insert(self.next, Take { entity, clip, source, position, began, place, end, told: false });
        self.sourced.extend(entity.map(|entity| (entity, self.next)));
        self.next = self.next.wrapping_add(1);
    }

    fn end(&mut self, entity: Entity, end: End) {
        if let Some(take) = self.sourced.remove(&entity).and_then(|number| self.takes.get_mut(&number)) {
            (take.end, take.told) = (Some(end), false);
        }
    }

    /// Gives each source that is playing a take, and no other.
    fn follow(&mut self, queries: &mut Queries, world: &mut World) -> Result<()> {
        let (sources, registry) = (queries.sources.read(world), world.resource::<Assets>()?.known());
        let mut ended = Vec::new();
        for (&entity, number) in &self.sourced {
            let Some(take) = self.takes.get_mut(number) else { continue };
            let unbroken = |now: &SoundSource| {
                let kept = |it: &SoundSource| (it.clip, it.playing, it.time, it.looping, it.spatial);
                kept(now) == kept(&take.source) && now.bus == take.source.bus && now.fault().is_none()
            };
            match sources.find(entity).map(|(_, now)| now) {
                Some(now) if unbroken(now) && !take.clip.is_stale(registry) => {
                    let was = &mut take.source;
                    (was.volume, was.pitch, was.fade, was.near, was.far) =
                        (now.volume, now.pitch, now.fade, now.near, now.far);
                }
                now => ended.push((entity, now.filter(|now| now.fault().is_none()).unwrap_or(&take.source).fade)),
            }
        }
        ended.into_iter().for_each(|(entity, fade)| self.end(entity, End::Stopped(fade)));

        let mut begun = Vec::new();
        for (entity, source) in sources.iter().filter(|(entity, it)| it.playing && !self.sourced.contains_key(entity)) {
            let clip = match source.fault() {
                Some(wanted) => Err(invalid(world, entity, "SoundSource", wanted)),
                None => self.clips.get(registry, source.clip.guid()).map_err(|cause| {
                    invalid(world, entity, "SoundSource", "a `clip` that is a sound of this project").with_cause(cause)
                }),
            };
            match clip {
                Ok(clip) => begun.push((entity, clip)),
                Err(error) => self.errors.push(error),
            }
        }
        for (entity, clip) in begun {
            let was = world.get::<SoundSource>(entity)?;
            // Written only if it must be, so that a source is no more changed after a restore than without one.
            if was.timed != was.clip {
                let source = world.get_mut::<SoundSource>(entity)?;
                source.time = if source.timed.is_none() { source.time } else { 0.0 };
                source.timed = source.clip;
            }
            let source = world.get::<SoundSource>(entity)?.clone();
            if !self.buses.has(&source.bus) {
                self.errors.push(self.buses.unknown(&source.bus, world.path(entity)));
            }
            self.begin(Some(entity), clip, source, Vec3::ZERO);
        }
        Ok(())
    }

    /// Moves every source on by a fixed step.
    pub(crate) fn advance(&mut self, _: &mut Queries, world: &mut World) -> Result<()> {
        let (delta, mut finished) = (world.resource::<FixedTime>()?.delta, Vec::new());
        for (&entity, number) in &self.sourced {
            let Some(take) = self.takes.get_mut(number).filter(|it| !self.buses.is_paused(&it.source.bus)) else {
                continue;
            };
            let source = world.get_mut::<SoundSource>(entity)?;
            source.time += delta * source.pitch;
            if source.looping {
                source.time %= take.clip.seconds;
            } else if source.time >= take.clip.seconds {
                (source.playing, source.time) = (false, 0.0);
                finished.push(entity);
            }
            take.source.time = source.time;
        }
        finished.into_iter().for_each(|entity| self.end(entity, End::Finished));
        Ok(())
    }

    /// Ends an update: moves cues on, starts the new ones, and places every take.
    pub(crate) fn settle(&mut self, queries: &mut Queries, world: &mut World) -> Result<()> {
        let delta = world.resource::<Time>()?.delta;
        self.takes.retain(|_, take| !(take.told && take.end.is_some()));
        let mut cues = 0;
        for take in self.takes.values_mut().filter(|take| take.entity.is_none()) {
            take.source.time += if self.buses.is_paused(&take.source.bus) { 0.0 } else { delta * take.source.pitch };
            take.end = (take.source.time >= take.clip.seconds).then_some(End::Finished);
            cues += 1;
        }
        self.takes.values_mut().filter(|take| take.told).for_each(|take| take.began = None);
        for (count, cue) in (cues..).zip(std::mem::take(&mut self.cues)) {
            self.cue(world, cue, count).unwrap_or_else(|error| self.errors.push(error));
        }

        let mut ears = None;
        for take in self.takes.values_mut() {
            take.told = true;
            if !take.source.spatial {
                continue;
            }
            if let Some((entity, pose)) = take.entity.and_then(|it| Some((it, world.try_get::<GlobalTransform>(it)?))) {
                take.position = pose.position();
                if !take.position.is_finite() {
                    self.errors.push(invalid(world, entity, "Transform", "finite numbers"));
                    take.position = Vec3::MAX;
                }
            }
            let ears = *ears.get_or_insert_with(|| queries.ears(world, &mut self.errors));
            take.place = Some(ears.hear(take.position, take.source.near, take.source.far));
        }
        Ok(())
    }

    /// `count` others are playing.
    fn cue(&mut self, world: &World, SoundCue { source, position }: SoundCue, count: usize) -> Result<()> {
        if count >= MOST_CUES {
            let (what, limit) = ("sounds from `play` at once".into(), MOST_CUES as u64);
            return Err(codes::LimitExceeded { what, found: limit + 1, limit }.into());
        }
        let (registry, position) = (world.resource::<Assets>()?.known(), position.unwrap_or_default());
        if let Some(wanted) = source.fault().or((!position.is_finite()).then_some("a finite `position`")) {
            let (field, found) = (format!("play({})", registry.path(source.clip.guid())), "a cue without".into());
            return Err(codes::InvalidValue { field, wanted: wanted.into(), found }.into());
        }
        let clip = self.clips.get(registry, source.clip.guid())?;
        if !self.buses.has(&source.bus) {
            self.errors.push(self.buses.unknown(&source.bus, clip.asset.name.clone()));
        }
        self.begin(None, clip, source, position);
        Ok(())
    }
}
