//! Plays particle effects, by telling each one's `RenderFeature` how many particles a tick gives.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: it uses nothing of a feature that a game could not, and
//! what follows from culling is only in derived fields.

mod plan;

use oriel_assets::FeatureProgram;
use oriel_core::{Handle, Result};
use oriel_ecs::{Component, Entity, FixedTime, FixedUpdate, IntoSystem, Last, QueryState, Startup, With, World};
use oriel_feature::{Facts, Faults, Library, RenderFeature, STEP, WhenCulled, set_named};
use oriel_plugin::Scope;

use self::plan::Plan;

/// Plays a particle effect where its entity is.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(RenderFeature), builders)]
#[non_exhaustive]
pub struct ParticlePlayer {
    /// A `*.particles.json`.
    pub effect: Handle<FeatureProgram>,
    /// Whether it emits. An effect that ends clears it, and setting it again plays that from its start.
    pub playing: bool,
    /// The fixed steps that it has played for. Set it to 0 to start over.
    pub tick: u32,
    /// Multiplies each emitter's rate.
    #[field(min = 0)]
    pub rate: f32,
    /// How many particles each emitter gives at the next tick, playing or not. It then goes back to 0.
    pub emit: u32,
    /// Whether its entity is despawned once it has stopped and its last particle has died.
    pub despawn: bool,
    /// The names of the effect's parameters that it sets, each once.
    pub parameters: Vec<String>,
    /// For each of those, one to four numbers.
    pub values: Vec<Vec<f32>>,
    /// The ticks since it could last emit, counted until its particles have died.
    quiet: u32,
    /// How many of its ticks it has lost while it was culled.
    #[field(derived)]
    lost: u32,
    /// For each emitter, the part of a particle that it owes.
    #[field(derived)]
    owed: Vec<f32>,
}

impl Default for ParticlePlayer {
    fn default() -> Self {
        Self::new(Handle::NONE)
    }
}

impl ParticlePlayer {
    /// Plays this effect.
    pub fn new(effect: Handle<FeatureProgram>) -> Self {
        let (tick, emit, despawn, parameters, values, quiet, lost, owed) = Default::default();
        Self { effect, playing: true, tick, rate: 1.0, emit, despawn, parameters, values, quiet, lost, owed }
    }

    /// Sets a parameter's numbers.
    pub fn set(&mut self, parameter: &str, numbers: impl Into<Vec<f32>>) {
        set_named(&mut self.parameters, &mut self.values, parameter, numbers.into());
    }

    /// Like [`Self::set`].
    #[must_use]
    pub fn with(mut self, parameter: &str, numbers: impl Into<Vec<f32>>) -> Self {
        self.set(parameter, numbers);
        self
    }

    /// What it should have, if it has not.
    fn fault(&self, facts: &Facts) -> Option<String> {
        let rate = (!(0.0..=f32::MAX).contains(&self.rate)).then(|| "a finite `rate`, 0 or more".into());
        rate.or_else(|| facts.check(&self.parameters, &self.values).err())
    }

    /// Plays one tick, and leaves in `feature` what that gives.
    fn advance(&mut self, feature: &mut RenderFeature, plan: &Plan, facts: &Facts, delta: f32) {
        self.lost = self.lost.min(self.tick);
        let clock = self.playing.then_some(self.tick - self.lost);
        let lasts = (facts.memory / delta).ceil() as u32;
        self.quiet = if self.playing || self.emit > 0 { 0 } else { self.quiet.saturating_add(1).min(lasts + 1) };
        (feature.program, feature.active) = (self.effect, self.quiet <= lasts);
        if feature.active && !feature.culled {
            plan.emit(clock, self.rate, self.emit, delta, &mut self.owed, &mut feature.data);
        }
        self.emit = 0;
        if self.playing {
            self.tick = self.tick.saturating_add(1);
            if feature.culled {
                self.lost = if facts.when_culled == WhenCulled::Restart { self.tick } else { self.lost + 1 };
            }
            if plan.is_over(self.tick, delta) {
                (self.playing, self.tick) = (false, 0);
            }
        }
    }
}

/// Adds the player.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.on_add::<ParticlePlayer>(|_, entity, commands| commands.run(move |world| prepare(world, entity)))?;
    // A scene may write a `RenderFeature` after the player, over what that was given.
    let prepare_all = |world: &mut World| -> Result<()> {
        let all = Vec::from_iter(world.query::<Entity, With<ParticlePlayer>>()?.iter());
        all.into_iter().try_for_each(|entity| prepare(world, entity))
    };
    scope.system(Startup, prepare_all.named("oriel.prepareParticles").in_set(Last))?;
    let mut players = QueryState::<(Entity, &ParticlePlayer, &RenderFeature)>::new(scope.world())?;
    let (mut plans, mut library, mut faults) = <(Library<Plan>, Library<Facts>, Faults)>::default();
    let play = move |world: &mut World| -> Result<()> {
        let all = Vec::from_iter(players.read(world).iter().map(|it| (it.0, it.1.clone(), it.2.clone())));
        let delta = world.resource::<FixedTime>()?.delta;
        for (entity, mut player, mut feature) in all {
            let effect = player.effect.guid();
            let known = plans.get(world, effect).zip(library.get(world, effect));
            let wanted = match &known {
                Some((_, facts)) => player.fault(facts),
                None => (!effect.is_none()).then(|| "a cooked `*.particles.json` for `effect`".into()),
            };
            // Its feature keeps the last values that were good, and so has nothing to report again.
            if wanted.is_none() {
                (feature.parameters, feature.values) = (player.parameters.clone(), player.values.clone());
            }
            faults.note(world, entity, "ParticlePlayer", wanted).into_iter().for_each(|error| world.report(error));
            match &known {
                Some((plan, facts)) => player.advance(&mut feature, plan, facts, delta),
                None => feature.program = Handle::NONE,
            }
            if !world.contains(entity) {
                // It went with an ancestor.
            } else if player.despawn && !feature.active {
                world.despawn(entity)?;
            } else {
                put(world, entity, player)?;
                put(world, entity, feature)?;
            }
        }
        Ok(())
    };
    scope.system(FixedUpdate, play.named("oriel.playParticles").in_set(Last).before(STEP))
}

/// Gives a new player's feature its program at once, so that a frame before its first tick builds its pipelines.
fn prepare(world: &mut World, entity: Entity) -> Result<()> {
    let Some(effect) = world.try_get::<ParticlePlayer>(entity).map(|player| player.effect) else { return Ok(()) };
    if world.has::<RenderFeature>(entity) && Library::<Plan>::default().get(world, effect.guid()).is_some() {
        world.get_mut::<RenderFeature>(entity)?.program = effect;
    }
    Ok(())
}

/// Writes a component only if it differs, so that one which is idle counts as unchanged.
fn put<T: Component + PartialEq>(world: &mut World, entity: Entity, value: T) -> Result<()> {
    if *world.get::<T>(entity)? != value {
        *world.get_mut(entity)? = value;
    }
    Ok(())
}
