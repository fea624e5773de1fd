//! The scripts of one World: installing them, reloading them, and resuming after one has thrown.
//!
//! Invariant: a script starts, or is replaced, only between updates. A checkpoint is of the code that is running.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use oriel_assets::Script;
use oriel_core::{Error, Guid, Handle, Result, codes};
use oriel_ecs::{ComponentId, IntoSystem, Last, Random, Resource, Snapshot, Time, Update, World};
use oriel_plugin::{PluginOwned, Scope};
use oriel_scene::{AssetEvent, Assets};

use crate::{Limits, kernel::Lanes, program::Program, running::Running};

/// Checkpoints copy about this many bytes a frame, but are at most `MOST_FRAMES` apart.
const BYTES_A_FRAME: usize = 64 << 10;
const MOST_FRAMES: u64 = 300;

#[derive(Default)]
struct Scripts {
    /// None until it has started.
    installed: BTreeMap<Guid, Option<Running>>,
    /// Why the latest version of each did not start.
    unstarted: BTreeMap<Guid, Error>,
    /// To be stopped when the update ends.
    leaving: Vec<Guid>,
    limits: Limits,
    /// Whether the system that does that has been added.
    tidied: bool,
    checkpoint: Option<Checkpoint>,
}

impl Resource for Scripts {}

struct Checkpoint {
    snapshot: Snapshot,
    epoch: u64,
    frame: u64,
}

fn scripts(world: &World) -> Option<&Scripts> {
    world.has_resource::<Scripts>().then(|| world.resource().ok())?
}

fn scripts_mut(world: &mut World) -> &mut Scripts {
    if !world.has_resource::<Scripts>() {
        world.insert_resource(Scripts::default());
    }
    world.resource_mut().expect("just inserted")
}

impl Scripts {
    fn running(&self) -> impl Iterator<Item = &Running> {
        self.installed.values().flatten()
    }

    fn types(&self) -> Vec<ComponentId> {
        self.running().flat_map(|running| &running.types).copied().collect()
    }
}

/// The plugin that runs the script at this path of the catalog, and each later version of it. Scenes and `Startup`
/// wait for it.
pub fn script(path: &str) -> impl FnOnce(&mut Scope) -> Result<()> + use<> {
    let path = path.to_owned();
    move |scope| {
        let script = scope.world().resource::<Assets>()?.find(&path)?;
        install_script(scope.world(), script)?;
        scope.on_stop(move |world| {
            stop(world, script.guid());
            Ok(())
        });
        Ok(())
    }
}

/// Loads a script and starts it between updates, unless it is installed already. Each later version takes its place.
pub fn install_script(world: &mut World, script: Handle<Script>) -> Result<()> {
    let (guid, assets) = (script.guid(), world.resource::<Assets>()?);
    assets.find::<Script>(&guid.to_string())?;
    let name = assets.path(guid);
    world.register::<PluginOwned>()?;
    world.register_event::<AssetEvent>()?;
    if !std::mem::replace(&mut scripts_mut(world).tidied, true) {
        world.add_system(Update, tidy.named("oriel.scripts").in_set(Last))?;
    }
    let scripts = scripts_mut(world);
    scripts.leaving.retain(|&other| other != guid);
    if let Entry::Vacant(entry) = scripts.installed.entry(guid) {
        entry.insert(None);
        world.resource_mut::<Assets>()?.follow(script, move |world, script| {
            let failed = || Error::from(codes::PluginFailed { plugin: name.clone() });
            scripts_mut(world).unstarted.remove(&guid);
            let outcome = start(world, guid, &name, script).map_err(|cause| failed().with_cause(cause));
            outcome.inspect_err(|error| drop(scripts_mut(world).unstarted.insert(guid, error.clone())))
        });
    }
    Ok(())
}

/// Stops an installed script when this update, or else the next, ends, and undoes all that it added.
pub fn dispose_script(world: &mut World, script: Handle<Script>) {
    scripts_mut(world).leaving.push(script.guid());
}

/// Sets how long one call of a script may take, and how much memory the script may hold, for those that start later.
pub fn set_script_limits(world: &mut World, seconds: f64, bytes: usize) {
    scripts_mut(world).limits = Limits { seconds, bytes };
}

/// Why the latest versions of a World's scripts are not those that run.
pub fn unstarted(world: &World) -> impl Iterator<Item = &Error> {
    scripts(world).into_iter().flat_map(|scripts| scripts.unstarted.values())
}

/// The bytes that a World's scripts hold in QuickJS.
pub fn script_memory(world: &World) -> usize {
    scripts(world).into_iter().flat_map(Scripts::running).map(|running| running.program.engine.memory()).sum()
}

/// Keeps the state from which a fixed script resumes. Call it before each update; a large World skips most calls.
pub fn checkpoint(world: &mut World) {
    let Some(scripts) = scripts(world).filter(|it| it.running().next().is_some() && world.poison().is_none()) else {
        return;
    };
    let (epoch, frame) = (world.epoch(), world.resource::<Time>().map_or(0, |time| time.frame));
    let is_recent = |old: &Checkpoint| {
        old.epoch == epoch
            && frame.wrapping_sub(old.frame) < MOST_FRAMES.min((old.snapshot.size() / BYTES_A_FRAME) as u64)
    };
    if !scripts.checkpoint.as_ref().is_some_and(is_recent) {
        let mut snapshot = scripts_mut(world).checkpoint.take().map(|old| old.snapshot).unwrap_or_default();
        let taken = world.snapshot_into(&mut snapshot).ok();
        scripts_mut(world).checkpoint = taken.map(|()| Checkpoint { snapshot, epoch, frame });
    }
}

pub(crate) fn limits(world: &World) -> Limits {
    scripts(world).map(|scripts| scripts.limits).unwrap_or_default()
}

pub(crate) fn is_running(world: &World, script: Guid) -> bool {
    scripts(world).is_some_and(|scripts| matches!(scripts.installed.get(&script), Some(Some(_))))
}

/// Stops the scripts that were disposed, and logs what conditions and hooks have printed.
pub(crate) fn tidy(world: &mut World) {
    let Some(scripts) = scripts(world) else { return };
    let programs: Vec<_> = scripts.running().map(|running| running.program.clone()).collect();
    programs.iter().for_each(|program| program.flush_log(world));
    std::mem::take(&mut scripts_mut(world).leaving).into_iter().for_each(|script| stop(world, script));
}

fn start(world: &mut World, guid: Guid, name: &str, script: Arc<Script>) -> Result<()> {
    let (limits, seed) = (limits(world), world.resource::<Random>()?.seed());
    let (program, types) = Program::load(script.clone(), limits, seed)?;
    if world.poison().is_some()
        && let Some(checkpoint) = scripts_mut(world).checkpoint.take()
    {
        world.recover(&checkpoint.snapshot)?;
    }
    let scripts = scripts_mut(world);
    let (old, shared) = (scripts.installed.insert(guid, None).flatten(), scripts.types());
    let mut new = Running::new(name.into(), program);
    let outcome = new.start(world, &types, Lanes::new(script, limits, seed), old.as_ref(), &shared);
    let scripts = scripts_mut(world);
    scripts.installed.insert(guid, if outcome.is_ok() { Some(new) } else { old });
    scripts.checkpoint.take_if(|_| outcome.is_ok());
    outcome
}

fn stop(world: &mut World, script: Guid) {
    let scripts = scripts_mut(world);
    scripts.unstarted.remove(&script);
    let Some(running) = scripts.installed.remove(&script) else { return };
    let shared = scripts.types();
    scripts.checkpoint = None;
    world.resource_mut::<Assets>().into_iter().for_each(|assets| assets.unfollow(script));
    running.iter().for_each(|running| running.stop(world, &shared));
}
