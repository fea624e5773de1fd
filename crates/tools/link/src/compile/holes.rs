//! Puts a numbered marker wherever linking chooses the text, and refuses what one synchronous function cannot do.

use std::collections::BTreeMap;

use oriel_core::{Error, Result, codes};
use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::{ast::*, builder::AstBuilder};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_semantic::{IsGlobalReference, ScopeFlags, Scoping, SymbolId};
use oxc_span::{GetSpan, SPAN};

use crate::{
    embedded::{self, REALM},
    module::{Hole, Module},
    source::Source,
};

struct Cutter<'a, 'b> {
    arena: &'a Allocator,
    ast: AstBuilder<'a>,
    source: &'b Source<'b>,
    scoping: &'b Scoping,
    module: &'b Module,
    slots: &'b BTreeMap<SymbolId, usize>,
    marker: &'b str,
    holes: Vec<Hole>,
    /// How many functions are around the node.
    depth: u32,
    refusal: Option<Error>,
}

/// Returns the holes by their numbers. Each slot's own comes first, and becomes its symbol's name.
pub fn cut<'a>(
    arena: &'a Allocator,
    source: &Source,
    program: &mut Program<'a>,
    scoping: &mut Scoping,
    module: &Module,
    slots: &BTreeMap<SymbolId, usize>,
    marker: &str,
) -> Result<Vec<Hole>> {
    let (ast, holes) = (AstBuilder::new(arena), (0..slots.len()).map(Hole::Slot).collect());
    let mut cutter = Cutter { arena, ast, source, scoping, module, slots, marker, holes, depth: 0, refusal: None };
    cutter.visit_program(program);
    cutter.keep_names(program);
    let Cutter { holes, refusal, .. } = cutter;
    for (&symbol, slot) in slots {
        scoping.set_symbol_name(symbol, format!("{marker}{slot}$").as_str().into());
    }
    refusal.map_or(Ok(holes), Err)
}

impl<'a> Cutter<'a, '_> {
    /// An expression that is printed as this text.
    fn text(&self, span: Span, text: &str) -> Expression<'a> {
        Expression::new_identifier(span, self.arena.alloc_str(text), &self.ast)
    }

    fn mark(&mut self, hole: Hole) -> String {
        self.holes.push(hole);
        format!("{}{}$", self.marker, self.holes.len() - 1)
    }

    fn hole(&mut self, span: Span, hole: Hole) -> Expression<'a> {
        let marked = self.mark(hole);
        self.text(span, &marked)
    }

    fn refuse(&mut self, span: Span, feature: &str, instead: &str) {
        let error = codes::ScriptUnsupported { feature: feature.into(), instead: instead.into() };
        self.refusal.get_or_insert(Error::from(error).at(&self.source.place(span.start)));
    }

    fn refuse_await(&mut self, span: Span) {
        if self.depth == 0 {
            self.refuse(span, "`await` outside a function", "import what it waits for, or load it as an asset");
        }
    }

    /// Drops the imports, and follows each function and class with a hole for its name.
    fn keep_names(&mut self, program: &mut Program<'a>) {
        let (mut hoisted, mut rest) = (Vec::new(), Vec::new());
        for statement in program.body.take_in(&self.ast) {
            let (ids, is_hoisted): (Vec<_>, _) = match &statement {
                Statement::ImportDeclaration(_) => continue,
                Statement::FunctionDeclaration(function) => (function.id.iter().collect(), true),
                Statement::ClassDeclaration(class) => (class.id.iter().collect(), false),
                Statement::VariableDeclaration(variables) => {
                    let names_it = |init: &Expression| init.without_parentheses().is_anonymous_function_definition();
                    let naming = variables.declarations.iter().filter(|it| it.init.as_ref().is_some_and(names_it));
                    (naming.filter_map(|it| it.id.get_binding_identifier()).collect(), false)
                }
                _ => (Vec::new(), false),
            };
            let slots: Vec<usize> = ids.iter().map(|id| self.slots[&id.symbol_id()]).collect();
            rest.push(statement);
            for slot in slots {
                let hole = self.hole(SPAN, Hole::KeepName(slot));
                if is_hoisted { &mut hoisted } else { &mut rest }
                    .push(Statement::new_expression_statement(SPAN, hole, &self.ast));
            }
        }
        program.body.extend(hoisted.into_iter().chain(rest));
    }

    fn replace_member(&mut self, member: &StaticMemberExpression<'a>) -> Option<Expression<'a>> {
        let property = member.property.name.as_str();
        match &member.object {
            // The one that oxc wrote for `**` has no place in the source.
            Expression::Identifier(object) if object.span.is_empty() && object.name == "Math" && property == "pow" => {
                Some(self.hole(member.span, Hole::Realm("pow")))
            }
            Expression::Identifier(object) if !member.optional => {
                let symbol = self.scoping.get_reference(object.reference_id.get()?).symbol_id()?;
                let slot = *self.slots.get(&symbol).filter(|&&slot| self.module.slots[slot].import.is_some())?;
                Some(self.hole(member.span, Hole::Member(slot, property.into())))
            }
            // Packages expect a bundler to fill this in.
            Expression::StaticMemberExpression(env) if property == "NODE_ENV" && env.property.name == "env" => {
                let is_process = env.object.is_global_reference_name("process".into(), self.scoping);
                is_process.then(|| self.text(member.span, "\"production\""))
            }
            _ => None,
        }
    }
}

impl<'a> VisitMut<'a> for Cutter<'a, '_> {
    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        let replacement = match it {
            Expression::StaticMemberExpression(member) => self.replace_member(member),
            Expression::ImportMeta(meta) => Some(self.text(meta.span, "({})")),
            // `delete` takes a member, never a variable.
            Expression::UnaryExpression(unary) if unary.operator.is_delete() => {
                return walk_mut::walk_expression(self, unary.argument.without_parentheses_mut());
            }
            Expression::AwaitExpression(_) => {
                self.refuse_await(it.span());
                None
            }
            Expression::ImportExpression(_) => {
                self.refuse(it.span(), "`import()`", "use an `import` statement, or load a plugin as an asset");
                None
            }
            _ => None,
        };
        match replacement {
            Some(replacement) => *it = replacement,
            None => walk_mut::walk_expression(self, it),
        }
    }

    /// A script sees the same globals in every host: the standard ones, the realm's in place of some, and no other.
    fn visit_identifier_reference(&mut self, it: &mut IdentifierReference<'a>) {
        if !it.is_global_reference(self.scoping) {
            return;
        }
        let name = match it.name.as_str() {
            "__standard" if self.module.name == REALM => {
                format!("{{{}}}", Vec::from_iter(embedded::STANDARD.iter().copied()).join(","))
            }
            _ if self.module.name == REALM => return,
            "Math" => self.mark(Hole::Realm("ownMath")),
            "Date" if !self.module.is_own() => self.mark(Hole::Realm("packageDate")),
            "Date" => self.mark(Hole::Realm("ownDate")),
            "console" => self.mark(Hole::Realm("ownConsole")),
            "Function" if !self.module.is_engine() => self.mark(Hole::Realm("ownFunction")),
            "globalThis" => self.mark(Hole::Realm("ownGlobals")),
            "__host" if self.module.is_engine() => return,
            "arguments" if self.depth > 0 => return,
            name if embedded::STANDARD.contains(name) => return,
            name => format!("{name}$absent"),
        };
        it.name = self.arena.alloc_str(&name).into();
    }

    fn visit_function(&mut self, it: &mut Function<'a>, flags: ScopeFlags) {
        self.depth += 1;
        walk_mut::walk_function(self, it, flags);
        self.depth -= 1;
    }

    fn visit_arrow_function_expression(&mut self, it: &mut ArrowFunctionExpression<'a>) {
        self.depth += 1;
        walk_mut::walk_arrow_function_expression(self, it);
        self.depth -= 1;
    }

    fn visit_for_of_statement(&mut self, it: &mut ForOfStatement<'a>) {
        if it.r#await {
            self.refuse_await(it.span);
        }
        walk_mut::walk_for_of_statement(self, it);
    }

    fn visit_variable_declaration(&mut self, it: &mut VariableDeclaration<'a>) {
        if it.kind == VariableDeclarationKind::AwaitUsing {
            self.refuse_await(it.span);
        }
        walk_mut::walk_variable_declaration(self, it);
    }

    fn visit_decorator(&mut self, it: &mut Decorator<'a>) {
        self.refuse(it.span, "decorators", "call the decorator as a plain function");
    }

    fn visit_accessor_property(&mut self, it: &mut AccessorProperty<'a>) {
        self.refuse(it.span, "`accessor` fields", "use a plain field, or `get` and `set`");
    }
}
