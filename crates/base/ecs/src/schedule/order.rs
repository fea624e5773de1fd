//! Puts a schedule's systems in order, and finds those that may run together.
//!
//! Invariant: the order depends only on the order of adding and on what was declared. A stage is a run of
//! neighbours in it of which none can observe another, so running them at once changes nothing.

use std::sync::Arc;

use oriel_core::{Error, Result, codes};

use super::{First, FixedSteps, Last, List, Node, Schedules, Unit, without_paths};

pub(super) struct Step {
    pub node: Arc<Node>,
    /// The sets and the system whose conditions must hold.
    pub gates: Vec<Arc<Node>>,
}

pub(super) type Stage = Vec<Step>;

impl Node {
    pub(super) fn is_fixed_steps(&self) -> bool {
        self.order.name == FixedSteps
    }

    fn is_set(&self) -> bool {
        self.unit.is_none() && !self.is_fixed_steps()
    }

    fn answers_to(&self, name: &str) -> bool {
        self.order.name == name || self.order.path == name || self.order.sets.iter().any(|set| set == name)
    }
}

impl Step {
    fn answers_to(&self, name: &str) -> bool {
        self.gates.iter().any(|node| node.answers_to(name))
    }

    fn units(&self) -> impl Iterator<Item = &Unit> {
        self.gates.iter().flat_map(|gate| &gate.conditions).chain(&self.node.unit)
    }

    pub(super) fn runs_alone(&self) -> bool {
        self.node.unit.is_none() || self.units().any(|unit| unit.access.exclusive)
    }

    /// Whether `later` must wait for this one to end.
    fn holds_up(&self, later: &Self) -> bool {
        fn terms(step: &Step) -> impl Iterator<Item = &crate::query::Terms> {
            step.units().flat_map(|unit| &unit.access.terms)
        }
        self.runs_alone()
            || later.runs_alone()
            || self.units().any(|unit| unit.access.commands > 0)
            || terms(self).any(|a| terms(later).any(|b| a.conflict(b).is_some()))
    }
}

impl List {
    /// A node, after the sets that it is in, directly or through other sets.
    fn gates(&self, node: &Arc<Node>) -> Vec<Arc<Node>> {
        let mut gates = vec![node.clone()];
        while let Some(set) = self.nodes.iter().find(|set| {
            let is_joined = gates.iter().any(|gate| gate.order.sets.contains(&set.order.name));
            set.is_set() && is_joined && gates.iter().all(|gate| gate.id != set.id)
        }) {
            gates.push(set.clone());
        }
        gates.reverse();
        gates
    }

    fn knows(&self, name: &str) -> bool {
        name == First || name == Last || self.nodes.iter().any(|node| node.answers_to(name))
    }
}

impl Schedules {
    pub(super) fn stages(&mut self, position: usize) -> Result<Arc<[Stage]>> {
        if let Some(stages) = &self.lists[position].stages {
            return Ok(stages.clone());
        }
        let list = &self.lists[position];
        list.nodes.iter().try_for_each(|node| self.check_names(list, node))?;
        let systems = list.nodes.iter().filter(|node| !node.is_set());
        let steps: Vec<_> = systems.map(|node| Step { node: node.clone(), gates: list.gates(node) }).collect();
        let earlier = predecessors(&steps);
        let order = sort(&steps, &earlier).map_err(|cycle| {
            let cycle = cycle.iter().rev().map(|&step| steps[step].node.order.name.clone()).collect();
            codes::ScheduleCycle { schedule: list.name.to_string(), cycle }
        })?;
        let mut steps: Vec<_> = steps.into_iter().map(Some).collect();
        let (mut stages, mut members) = (Vec::<Stage>::new(), Vec::new());
        for (index, step) in order.into_iter().filter_map(|index| Some((index, steps[index].take()?))) {
            let ordered = earlier[index].iter().any(|other| members.contains(other));
            match stages.last_mut().filter(|stage| !ordered && !stage.iter().any(|other| other.holds_up(&step))) {
                Some(stage) => stage.push(step),
                None => {
                    stages.push(vec![step]);
                    members.clear();
                }
            }
            members.push(index);
        }
        Ok(self.lists[position].stages.insert(stages.into()).clone())
    }

    fn check_names(&self, list: &List, node: &Node) -> Result<()> {
        let Some(name) = node.order.before.iter().chain(&node.order.after).find(|name| !list.knows(name)) else {
            return Ok(());
        };
        let other = self.lists.iter().find(|other| other.knows(name));
        let name = without_paths(name);
        Err(other.map_or_else(
            || list.unknown(&name),
            |other| {
                let (system, schedule, other) =
                    (node.order.name.clone(), list.name.to_string(), other.name.to_string());
                Error::from(codes::ScheduleScopeMismatch { system, schedule, name: name.clone(), other })
            },
        ))
    }
}

/// For each step, those that were declared to run before it.
fn predecessors(steps: &[Step]) -> Vec<Vec<usize>> {
    let precedes = |a: &Step, b: &Step| {
        a.gates.iter().flat_map(|gate| &gate.order.before).any(|name| b.answers_to(name))
            || b.gates.iter().flat_map(|gate| &gate.order.after).any(|name| a.answers_to(name))
    };
    steps.iter().map(|step| (0..steps.len()).filter(|&other| precedes(&steps[other], step)).collect()).collect()
}

/// `First`, the fixed steps, the rest, then `Last`; within each, the order of adding. A step that must run before
/// another is pulled forward to it. Fails with a cycle.
fn sort(steps: &[Step], earlier: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    const REST: u8 = 2;
    const LAST: u8 = 3;
    let phase = |step: &Step| match () {
        () if step.answers_to(First) => 0,
        () if step.node.is_fixed_steps() => 1,
        () if step.answers_to(Last) => LAST,
        () => REST,
    };
    let mut phases: Vec<_> = steps.iter().map(phase).collect();
    // What follows `Last` goes with it, instead of pulling it ahead of the rest.
    while let Some(step) =
        (0..steps.len()).find(|&it| phases[it] == REST && earlier[it].iter().any(|&e| phases[e] == LAST))
    {
        phases[step] = LAST;
    }
    fn visit(
        step: usize,
        earlier: &[Vec<usize>],
        path: &mut Vec<usize>,
        order: &mut Vec<usize>,
    ) -> Result<(), Vec<usize>> {
        if let Some(at) = path.iter().position(|&other| other == step) {
            return Err(path.split_off(at));
        }
        if !order.contains(&step) {
            path.push(step);
            earlier[step].iter().try_for_each(|&other| visit(other, earlier, path, order))?;
            order.extend(path.pop());
        }
        Ok(())
    }
    let mut order = Vec::new();
    for phase in 0..=LAST {
        let mut members = (0..steps.len()).filter(|&step| phases[step] == phase);
        members.try_for_each(|step| visit(step, earlier, &mut Vec::new(), &mut order))?;
    }
    Ok(order)
}
