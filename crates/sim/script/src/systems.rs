//! A script's systems, as a World takes them.
//!
//! Invariant: each is listed in its program's [`Systems`], so none outlives the version of the script that it calls.

use std::sync::{Arc, Weak};

use oriel_core::{Error, Result, codes};
use oriel_ecs::{DynamicTurn, IntoSystem, System, SystemId, World, system_set};

use crate::{
    Js, Outcome,
    context::{Access, misuse},
    kernel::Lanes,
    manifest::{SystemSpec, types_at},
    program::Program,
};

/// The systems that one version of a script has in its World.
#[derive(Default)]
pub(crate) struct Systems {
    /// Dangling until the script runs as a plugin.
    program: Weak<Program>,
    /// Each with its schedule and name.
    listed: Vec<(SystemId, String, String)>,
}

impl Systems {
    /// Puts those of a program in the place of `old`. If that fails, nothing changes.
    pub fn swap(
        world: &mut World,
        old: &[SystemId],
        program: &Arc<Program>,
        specs: &[SystemSpec],
        lanes: &Arc<Lanes>,
    ) -> Result<Self> {
        let system = |spec: &SystemSpec| Ok((spec.schedule.clone().into(), build(world, program, spec, Some(lanes))?));
        let systems = specs.iter().map(system).collect::<Result<_>>()?;
        let ids = world.swap_systems(old, systems)?.into_iter().zip(specs);
        let listed = ids.map(|(id, spec)| (id, spec.schedule.clone(), spec.name.clone())).collect();
        Ok(Self { program: Arc::downgrade(program), listed })
    }

    pub fn ids(&self) -> Vec<SystemId> {
        self.listed.iter().map(|listed| listed.0).collect()
    }

    pub fn add(&mut self, world: &mut World, spec: SystemSpec) -> Result<()> {
        let system = build(world, &self.program()?, &spec, None)?;
        let id = world.add_system(spec.schedule.clone().into(), system)?;
        self.listed.push((id, spec.schedule, spec.name));
        Ok(())
    }

    pub fn replace(&self, world: &mut World, spec: &SystemSpec) -> Result<()> {
        let system = build(world, &self.program()?, spec, None)?;
        self.position(&spec.schedule, &spec.name)?;
        world.replace_system(spec.schedule.clone().into(), &spec.name, system)
    }

    pub fn remove(&mut self, world: &mut World, schedule: &str, name: &str) -> Result<()> {
        let (id, ..) = self.listed.remove(self.position(schedule, name)?);
        world.remove_system(id);
        Ok(())
    }

    fn program(&self) -> Result<Arc<Program>> {
        self.program.upgrade().ok_or_else(|| misuse("systems to be changed only by a script that has started"))
    }

    fn position(&self, schedule: &str, name: &str) -> Result<usize> {
        self.listed.iter().position(|listed| listed.1 == schedule && listed.2 == name).ok_or_else(|| {
            let wanted = format!("one of this script's systems in `{schedule}`, but found `{name}`");
            let names = self.listed.iter().map(|listed| listed.2.as_str());
            Error::from(codes::ScriptMisuse { wanted }).with_nearest(name, names)
        })
    }
}

fn build(world: &World, program: &Arc<Program>, spec: &SystemSpec, lanes: Option<&Arc<Lanes>>) -> Result<System> {
    let queries = spec.queries.iter().map(|terms| terms.spec(world)).collect::<Result<Vec<_>>>()?;
    let (own, name) = (program.clone(), spec.name.clone());
    let mut system = match (spec.callback, spec.kernel.clone().zip(lanes.cloned())) {
        (Some(callback), _) => System::dynamic(&spec.name, queries, types_at(world, &spec.logs)?, move |turn| {
            let DynamicTurn { world, queries, commands, since } = turn;
            let mut context = own.context(Access::Full(world, commands));
            (context.queries, context.since) = (queries, since);
            context.enter(&name, "callback", vec![callback.give()]).map(drop)
        }),
        (None, Some((kernel, lanes))) => System::dynamic(&spec.name, queries.clone(), Vec::new(), move |turn| {
            lanes.run(turn, &queries[0], &name, &kernel)
        }),
        (None, None) => system_set(&spec.name),
    };
    for &condition in &spec.conditions {
        let (program, name) = (program.clone(), spec.name.clone());
        system = system.run_if_world(move |world| {
            let verdict = program.context(Access::Read(world)).enter(&name, "callback", vec![condition.give()])?;
            Ok(matches!(verdict, Js::Bool(true)))
        });
    }
    let system = spec.sets.iter().fold(system, |system, set| system.in_set(set));
    let system = spec.before.iter().fold(system, |system, other| system.before(other.as_str()));
    Ok(spec.after.iter().fold(system, |system, other| system.after(other.as_str())))
}
