//! Names every variable of the shared scope.
//!
//! Invariant: a name is no other variable's, no global's that any module uses, and is not hidden by an inner
//! declaration in any module that refers to it.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use oriel_core::Result;

use crate::{
    graph::{Binding, Found, Graph},
    module::{Export, Hole},
};

/// What the text around the modules uses, and `default`, which is the name of a slot but a keyword too.
const RESERVED: [&str; 5] = ["__host", "__orielName", "Object", "Symbol", "default"];

/// What one hole is filled with.
pub enum Filling<'a> {
    Variable(Binding),
    Member(Binding, &'a str),
    KeepName(Binding, &'a str),
    /// The code does not have this hole.
    Unused,
}

pub struct Bindings<'a> {
    /// For each module that is needed, those of its holes.
    pub fillings: BTreeMap<usize, Vec<Filling<'a>>>,
    /// The members of each namespace that is needed as an object.
    pub namespaces: BTreeMap<usize, BTreeMap<String, Binding>>,
    pub names: BTreeMap<Binding, String>,
}

/// The modules that refer to each variable, and their own name for it, if they have one.
type Users<'a> = BTreeMap<Binding, BTreeSet<(usize, Option<&'a str>)>>;

impl<'a> Bindings<'a> {
    pub fn of(graph: &'a Graph) -> Result<Self> {
        let all = 0..graph.modules.len();
        let shown = all.clone().filter(|&module| graph.modules[module].has_kernels()).chain([graph.entry()]);
        let mut needed: Vec<_> = shown.map(Binding::Namespace).collect();
        let mut modules: Vec<_> = all.rev().filter(|module| !graph.optional.contains(module)).collect();
        let (mut users, mut fillings, mut namespaces) = (Users::new(), BTreeMap::new(), BTreeMap::new());
        while !(needed.is_empty() && modules.is_empty()) {
            for binding in std::mem::take(&mut needed) {
                users.entry(binding).or_default();
                match binding {
                    Binding::Slot(module, _) => modules.push(module),
                    Binding::Namespace(module) if namespaces.contains_key(&module) => {}
                    Binding::Namespace(module) => {
                        let members = graph.exports(module);
                        needed.extend(members.values());
                        namespaces.insert(module, members);
                    }
                }
            }
            while let Some(module) = modules.pop() {
                if let Entry::Vacant(entry) = fillings.entry(module) {
                    entry.insert(fill(graph, module, &mut users, &mut needed)?);
                }
            }
        }
        Ok(Self { fillings, namespaces, names: choose_names(graph, &users) })
    }
}

/// Adds the variables that it is the first to use to `needed`.
fn fill<'a>(
    graph: &'a Graph,
    module: usize,
    users: &mut Users<'a>,
    needed: &mut Vec<Binding>,
) -> Result<Vec<Filling<'a>>> {
    let own = &graph.modules[module];
    for export in own.exports.values() {
        if let Export::From(import) = export {
            graph.import(module, import, false)?;
        }
    }
    let slots = (0..own.slots.len()).map(|slot| graph.binding(module, slot)).collect::<Result<Vec<_>>>()?;
    let mut used = |binding, name| {
        needed.extend((!users.contains_key(&binding)).then_some(binding));
        users.entry(binding).or_default().insert((module, name));
        binding
    };
    let printed = own.printed_holes();
    let fillings = own.holes.iter().enumerate().map(|(number, hole)| {
        let slot = match *hole {
            Hole::Slot(slot) | Hole::Member(slot, _) | Hole::KeepName(slot) => slot,
            Hole::Realm(name) => match graph.export(0, name) {
                Found::Value(binding) => return Filling::Variable(used(binding, None)),
                _ => panic!("the realm exports `{name}`"),
            },
        };
        let Some(binding) = slots[slot].filter(|_| printed[number]) else { return Filling::Unused };
        let name = own.slots[slot].name.as_str();
        match (hole, binding) {
            (Hole::Member(_, property), Binding::Namespace(other))
                if let Found::Value(member) = graph.export(other, property) =>
            {
                Filling::Variable(used(member, None))
            }
            (Hole::Member(_, property), _) => Filling::Member(used(binding, Some(name)), property),
            (Hole::KeepName(_), _) => Filling::KeepName(binding, name),
            _ => Filling::Variable(used(binding, Some(name))),
        }
    });
    Ok(fillings.collect())
}

fn choose_names(graph: &Graph, users: &Users) -> BTreeMap<Binding, String> {
    let globals = graph.modules.iter().flat_map(|module| module.globals.iter().cloned());
    let mut taken: BTreeSet<String> = globals.chain(RESERVED.map(String::from)).collect();
    let (mut names, mut tried) = (BTreeMap::new(), BTreeMap::<&str, u32>::new());
    // From the entry back, so that the project's names are the ones that stay as they are in stacks.
    for (&binding, users) in users.iter().rev() {
        let wanted = match binding {
            Binding::Slot(module, slot) => graph.modules[module].slots[slot].name.as_str(),
            Binding::Namespace(_) => "$module",
        };
        let is_hidden = |name: &str| {
            users.iter().any(|&(module, own)| own != Some(name) && graph.modules[module].inner.contains(name))
        };
        let mut name = wanted.to_owned();
        while taken.contains(&name) || is_hidden(&name) {
            let count = tried.entry(wanted).or_default();
            *count += 1;
            name = format!("{wanted}${count}");
        }
        taken.insert(name.clone());
        names.insert(binding, name);
    }
    names
}
