//! Turns the effects on cameras, and the pipelines that choose among them, into a frame's list.
//!
//! Invariant: an effect whose fields are out of range is reported once and left out, and the rest are drawn.

use oriel_assets::{Registry, RenderPipeline, Texture};
use oriel_core::{
    Asset, Error, Guid, Map, Result, Value,
    lean::{TOOLED, may_meet},
};
use oriel_ecs::{Component, ComponentId, Entity, World};
use oriel_frame::channels::{self, View};

use super::{Highlights, Outbox, looks::Faults, memo::Memo, view::OBSERVER};
use crate::{components::*, tree::is_shown};

type Find = for<'a> fn(&World, Entity, &'a mut Memo<Setting>) -> Option<(Entity, &'a Setting)>;

struct Kind {
    name: &'static str,
    register: fn(&mut World) -> Result<ComponentId>,
    id: fn(&World) -> Option<ComponentId>,
    /// The component that applies to a camera, with the entity that has it.
    find: Find,
    default: fn() -> Setting,
}

/// An effect, unless this build cannot meet its component. A pipeline may name any.
macro_rules! kind {
    ($component:ident) => {
        if may_meet(&[stringify!($component), "pipeline"]) {
            Some(Kind {
                name: stringify!($component),
                register: World::register::<$component>,
                id: World::id_of::<$component>,
                find: find::<$component>,
                default: || <$component>::default().setting(),
            })
        } else {
            None
        }
    };
}

const KINDS: &[Option<Kind>] = &[
    kind!(AmbientOcclusion),
    kind!(ScreenSpaceBounce),
    kind!(ScreenSpaceReflections),
    kind!(Fog),
    kind!(VolumetricFog),
    kind!(Msaa),
    kind!(Taa),
    kind!(DepthOfField),
    kind!(AutoExposure),
    kind!(Bloom),
    kind!(Vignette),
    kind!(ColorGrading),
    kind!(Outline),
    kind!(Fxaa),
    kind!(Distortion),
    kind!(DisplayP3),
    kind!(LevelOfDetail),
];

/// Whether this build may meet any effect.
pub const MAY_MEET: bool = {
    let mut rest = KINDS;
    while let [None, others @ ..] = rest {
        rest = others;
    }
    !rest.is_empty()
};

/// The flaws of the game's lens, which an observer does without.
const OF_LENS: [&str; 3] = ["DepthOfField", "Vignette", "Distortion"];

pub fn register(world: &mut World) -> Result<()> {
    KINDS.iter().flatten().try_for_each(|kind| (kind.register)(world).map(drop))
}

fn find<'a, T: Effect>(
    world: &World,
    camera: Entity,
    settings: &'a mut Memo<Setting>,
) -> Option<(Entity, &'a Setting)> {
    let shared = || world.holders(world.id_of::<T>()?).find(|&it| !world.has::<Camera>(it) && is_shown(world, it));
    let holder = if world.has::<T>(camera) { camera } else { T::OF_WORLD.then(shared)?? };
    let effect = world.try_get::<T>(holder)?;
    Some((holder, settings.get(holder, effect, || effect.setting())))
}

/// What an entity's component should have, if a field is not finite or is out of its range. Rust code can write any.
pub fn check_fields(world: &World, entity: Entity, id: Option<ComponentId>) -> Result<(), String> {
    let Some((id, fields)) = id.and_then(|id| Some((id, world.get_fields(entity, id).ok()?))) else { return Ok(()) };
    fields.iter().try_for_each(|(name, value)| {
        let checked = world.declaration(id).schema().check(name, value, &mut ());
        let wanted = |error: Error| error.detail.get("wanted").and_then(Value::as_str).unwrap_or_default().to_owned();
        checked.map(drop).map_err(|error| format!("{} for `{name}`", wanted(error)))
    })
}

/// An entity's `T`, unless its fields are wrong, which is reported once.
pub fn checked<T: Component + Copy + PartialEq>(
    world: &World,
    of: (Entity, &'static str),
    faults: &mut Faults,
    errors: &mut Vec<Error>,
) -> Option<T> {
    let component = *world.try_get::<T>(of.0)?;
    let verdict = faults.1.get(of.0, &component, || check_fields(world, of.0, world.id_of::<T>())).clone();
    faults.pass(world, of, verdict, errors).map(|()| component)
}

#[derive(Default)]
pub struct Effects {
    faults: Faults,
    settings: Memo<Setting>,
    /// The textures that effects name, each with whether the renderer could be given it.
    held: Vec<(Guid, bool)>,
}

impl Effects {
    /// Adds the effects of each view's camera, and tells the view of those that change its mapping or its shading.
    pub fn describe(&mut self, world: &World, registry: &Registry, views: &mut [(Entity, View)], out: &mut Outbox) {
        let first = out.effects.next.len();
        for (camera, view) in views {
            let pipeline =
                const { may_meet(&["pipeline"]) }.then(|| self.pipeline(world, *camera, registry, out)).flatten();
            view.deferred = pipeline.is_some_and(|facts| facts.get("deferred") == Some(&Value::Bool(true)));
            let listed = pipeline.and_then(|facts| facts.get("effects")?.as_array());
            for kind in KINDS.iter().flatten().filter(|kind| view.id != OBSERVER || !OF_LENS.contains(&kind.name)) {
                let listed = listed.filter(|_| RenderPipeline::stage_of(kind.name).is_some());
                let place = listed.map(|names| names.iter().position(|name| name == kind.name).map(|at| at as u32));
                // A highlight needs the pass, whatever the game has chosen.
                let is_owed = TOOLED && kind.name == "Outline" && !Highlights::of(world).is_empty();
                let place = if is_owed { Some(place.flatten().or(Some(0))) } else { place };
                let (holder, setting) = match (kind.find)(world, *camera, &mut self.settings) {
                    Some((holder, setting)) => (Some(holder), setting),
                    None if place.flatten().is_some() => (None, &(kind.default)()),
                    None => continue,
                };
                let spare = out.spare_effects.pop().map(|effect| (effect.name, effect.setting.numbers));
                let (mut name, mut numbers) = spare.unwrap_or_default();
                name.clear();
                name.push_str(kind.name);
                numbers.clone_from(&setting.numbers);
                let (rank, setting) = (place.unwrap_or(Some(0)), Setting { numbers, ..*setting });
                let effect = channels::Effect { view: view.id, name, rank, setting };
                if let Some(holder) = holder.filter(|_| !out.effects.sent.contains(&effect)) {
                    let checked = check_fields(world, holder, (kind.id)(world));
                    if self.faults.pass(world, (holder, kind.name), checked, &mut out.errors).is_none() {
                        continue;
                    }
                }
                if kind.name == "Distortion" && effect.rank.is_some() {
                    view.distortion = effect.setting.numbers[0];
                }
                if const { may_meet(&["LevelOfDetail"]) } && kind.name == "LevelOfDetail" {
                    view.lod_bias = effect.setting.numbers[0];
                }
                out.effects.next.push(effect);
            }
        }
        self.faults.forget_the_dead(world);
        self.settings.forget_the_dead(world);
        self.hold(first, registry, out);
    }

    /// The facts of a camera's pipeline, if it has one.
    fn pipeline<'a>(
        &mut self,
        world: &World,
        camera: Entity,
        registry: &'a Registry,
        out: &mut Outbox,
    ) -> Option<&'a Map<String, Value>> {
        let asset = world.try_get::<Pipeline>(camera)?.asset.guid();
        let row = registry.catalog().get(asset).filter(|row| row.kind == RenderPipeline::KIND);
        let facts = row.map(|row| &row.facts).ok_or_else(|| "a cooked `*.pipeline.json` for `asset`".into());
        self.faults.pass(world, (camera, "Pipeline"), facts, &mut out.errors)
    }

    /// Has the renderer hold the textures that the effects from `first` on name, and no others.
    fn hold(&mut self, first: usize, registry: &Registry, out: &mut Outbox) {
        let named = out.effects.next[first..].iter().map(|effect| effect.setting.asset).filter(|guid| !guid.is_none());
        // One that failed is tried again once there is such an asset.
        let is_kept = |&mut (guid, is_held): &mut (Guid, bool)| {
            named.clone().any(|it| it == guid) && (is_held || registry.kind(guid) != Some(Texture::KIND))
        };
        for (guid, _) in self.held.extract_if(.., |held| !is_kept(held)).filter(|held| held.1) {
            out.models.let_go(guid);
        }
        for guid in named {
            if self.held.iter().all(|held| held.0 != guid) {
                let failure = out.models.hold::<Texture>(guid, registry).err();
                self.held.push((guid, failure.is_none()));
                out.errors.extend(failure);
            }
        }
    }
}
