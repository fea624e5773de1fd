//! Finds state that systems keep outside the World.
//!
//! It reads names, not values: a system is a function written in a call of `.system(…)`, and it runs every top-level
//! function that it names, however indirectly. So it misses a change through an alias, and never runs the game.

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::{Error, Place, Result, codes};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping, SymbolId};

use crate::{
    graph::{Binding, Graph},
    source::Source,
};

/// Methods that change an array, a map or a set.
const CHANGING: [&str; 12] =
    ["push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "set", "add", "delete", "clear"];

/// What the functions of one module do to variables that outlive a call.
#[derive(Default)]
pub struct Effects {
    /// By the slot whose declaration holds the functions. None stands for all the module's systems.
    of: BTreeMap<Option<usize>, Effect>,
    /// The slots that start as an array, a map or a set. A vector's `set` is most likely scratch work.
    collections: BTreeSet<usize>,
    /// Variables of an enclosing function that a system changes.
    captured: BTreeMap<String, Place>,
}

#[derive(Default)]
struct Effect {
    names: BTreeSet<usize>,
    /// Where each slot is first changed, and whether only by one of [`CHANGING`].
    changes: BTreeMap<(usize, bool), Place>,
}

struct Reader<'b> {
    source: &'b Source<'b>,
    scoping: &'b Scoping,
    slots: &'b BTreeMap<SymbolId, usize>,
    effects: Effects,
    /// The slot of the top-level declaration that is being read.
    owner: Option<usize>,
    /// The call of `.system` that is being read.
    system: Option<Span>,
    /// How many functions are around the node, inside that call or else in all.
    depth: u32,
    collections: BTreeSet<SymbolId>,
}

impl Effects {
    pub fn of(source: &Source, program: &Program, scoping: &Scoping, slots: &BTreeMap<SymbolId, usize>) -> Self {
        let (effects, collections) = Default::default();
        let mut reader = Reader { source, scoping, slots, effects, owner: None, system: None, depth: 0, collections };
        for statement in &program.body {
            let first = statement.as_declaration().and_then(|it| crate::compile::declared(it).first().copied());
            reader.owner = first.and_then(|id| slots.get(&id.symbol_id()).copied());
            reader.visit_statement(statement);
        }
        let collections = reader.collections.iter().filter_map(|symbol| slots.get(symbol).copied()).collect();
        Self { collections, ..reader.effects }
    }
}

impl Reader<'_> {
    fn symbol(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id.get()?).symbol_id()
    }

    fn effect(&mut self) -> Option<&mut Effect> {
        let key = if self.system.is_some() { None } else { Some(self.owner?) };
        Some(self.effects.of.entry(key).or_default())
    }

    fn change(&mut self, name: &IdentifierReference, by_method: bool) {
        let Some(symbol) = self.symbol(name).filter(|_| self.depth > 0) else { return };
        let place = self.source.place(name.span.start);
        if let Some(&slot) = self.slots.get(&symbol) {
            if let Some(effect) = self.effect() {
                effect.changes.entry((slot, by_method)).or_insert(place);
            }
        } else if self.system.is_some_and(|call| !call.contains_inclusive(self.scoping.symbol_span(symbol)))
            && (!by_method || self.collections.contains(&symbol))
        {
            self.effects.captured.entry(name.name.into()).or_insert(place);
        }
    }

    /// Changes the variable that a chain of members starts from.
    fn change_inside(&mut self, mut object: &Expression, by_method: bool) {
        while let Some(member) = object.without_parentheses().as_member_expression() {
            object = member.object();
        }
        if let Expression::Identifier(name) = object.without_parentheses() {
            self.change(name, by_method);
        }
    }
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        if it.reference_id.get().is_some_and(|id| self.scoping.get_reference(id).is_write()) {
            self.change(it, false);
        }
        let slot = self.symbol(it).and_then(|symbol| self.slots.get(&symbol).copied());
        if let (Some(slot), Some(effect)) = (slot, self.effect()) {
            effect.names.insert(slot);
        }
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        if let Some(member) = it.as_member_expression() {
            self.change_inside(member.object(), false);
        }
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        let is_collection = match it.init.as_ref().map(Expression::without_parentheses) {
            Some(Expression::ArrayExpression(_)) => true,
            Some(Expression::NewExpression(new)) => {
                ["Array", "Map", "Set"].iter().any(|name| new.callee.is_specific_id(name))
            }
            _ => false,
        };
        self.collections.extend(it.id.get_binding_identifier().filter(|_| is_collection).map(|id| id.symbol_id()));
        walk::walk_variable_declarator(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        match &it.callee {
            Expression::StaticMemberExpression(method) if method.property.name == "system" => {
                self.visit_expression(&method.object);
                let outside = (self.system.replace(it.span), std::mem::take(&mut self.depth));
                self.visit_arguments(&it.arguments);
                (self.system, self.depth) = outside;
                return;
            }
            Expression::StaticMemberExpression(method) if CHANGING.contains(&method.property.name.as_str()) => {
                self.change_inside(&method.object, true);
            }
            _ => {}
        }
        walk::walk_call_expression(self, it);
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.depth += 1;
        walk::walk_function(self, it, flags);
        self.depth -= 1;
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.depth += 1;
        walk::walk_arrow_function_expression(self, it);
        self.depth -= 1;
    }
}

/// One warning for each variable, in the order of their places.
pub fn warnings(graph: &Graph) -> Result<Vec<Error>> {
    let mut waiting: Vec<_> = (0..graph.modules.len()).map(|module| (module, None)).collect();
    let (mut seen, mut changed) = (BTreeSet::new(), BTreeMap::new());
    while let Some((module, key)) = waiting.pop() {
        let Some(effect) = graph.modules[module].effects.of.get(&key) else { continue };
        for &slot in &effect.names {
            if let Some(Binding::Slot(other, slot)) = graph.binding(module, slot)?
                && seen.insert((other, slot))
            {
                waiting.push((other, Some(slot)));
            }
        }
        for (&(slot, by_method), place) in &effect.changes {
            if let Some(Binding::Slot(other, slot)) = graph.binding(module, slot)?
                && graph.modules[other].is_own()
                && (!by_method || graph.modules[other].effects.collections.contains(&slot))
            {
                changed.entry((other, slot)).or_insert((&graph.modules[other].slots[slot].name, place));
            }
        }
    }
    let captured = graph.modules.iter().flat_map(|module| &module.effects.captured);
    let mut all: Vec<_> = changed.into_values().chain(captured).collect();
    all.sort_by_key(|&(_, place)| (&place.file, place.line, place.column));
    let warn = |(name, place): (&String, _)| Error::from(codes::StateOutsideWorld { variable: name.clone() }).at(place);
    Ok(all.into_iter().map(warn).collect())
}
