//! What a tool sees of schedules: their systems, and the time that each takes.
//!
//! Invariant: the World reads no clock unless a profiler has lent it one, and then nothing in it depends on the time.

use oriel_core::{
    Result, Value, json,
    lean::Tooled,
    spans::{Kind, Open, Spans},
};

use super::Node;
use crate::{ComponentId, World};

impl Node {
    #[inline(always)]
    pub(super) fn span(&self, world: &World, kind: Kind) -> Tooled<Option<Open>> {
        world.span(kind, &self.order.name, &self.order.schedule)
    }
}

#[doc(hidden)]
impl World {
    /// Notes its schedules, systems and parallel work in `spans` from now on, or with none stops.
    pub fn set_spans(&mut self, spans: Option<Spans>) {
        self.pool.spans = Tooled::new(|| spans);
    }

    /// Where its work is noted, while a profile is taken.
    #[inline(always)]
    pub fn spans(&self) -> Option<&Spans> {
        self.pool.spans()
    }

    /// While a profile is taken, a span that lasts as long as what this returns.
    #[inline(always)]
    pub fn span(&self, kind: Kind, name: &str, schedule: &str) -> Tooled<Option<Open>> {
        Tooled::new(|| self.spans().map(|spans| spans.open(spans.label(kind, name, schedule))))
    }

    /// Every system, in the order of running, with its stage and what it declared.
    pub fn list_systems(&mut self) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for position in 0..self.schedules.lists.len() {
            let stages = self.schedules.stages(position)?;
            for (stage, step) in stages.iter().enumerate().flat_map(|(at, steps)| steps.iter().map(move |it| (at, it)))
            {
                let units = || step.gates.iter().flat_map(|gate| &gate.conditions).chain(&step.node.unit);
                let terms = || units().flat_map(|unit| &unit.access.terms);
                let writes = self.names_of(terms().flat_map(|terms| &terms.writes));
                let logs = units().flat_map(|unit| &unit.access.logs);
                let mut reads = self.names_of(terms().flat_map(|terms| &terms.reads).chain(logs));
                reads.retain(|name| !writes.contains(name));
                all.push(json!({
                    "schedule": self.schedules.lists[position].name.to_string(), "stage": stage,
                    "name": step.node.order.name, "alone": step.runs_alone(), "reads": reads, "writes": writes,
                }));
            }
        }
        Ok(all)
    }
}

impl World {
    fn names_of<'a>(&self, ids: impl Iterator<Item = &'a ComponentId>) -> Vec<String> {
        let mut names: Vec<_> = ids.map(|&id| self.registry[id].name()).collect();
        names.sort();
        names.dedup();
        names
    }
}
