//! Takes a module's imports and exports out of its syntax, and leaves plain declarations.

use std::collections::BTreeMap;

use oriel_core::Result;
use oxc_allocator::{Allocator, ArenaVec, TakeIn};
use oxc_ast::{ast::*, builder::AstBuilder};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::SPAN;

use crate::{
    module::{Export, Import, Module, Request, Slot},
    source::Source,
};

/// What a module imports and exports, by the names that it has for them.
#[derive(Default)]
pub struct Interface {
    requests: Vec<Request>,
    imports: BTreeMap<String, Import>,
    /// The local name of each export.
    locals: BTreeMap<String, String>,
    passed_on: BTreeMap<String, Import>,
    stars: Vec<usize>,
    /// The name that was made up for a default export that had none.
    anonymous: String,
}

/// The slot name of a default export that has no name of its own. No variable can be called this.
pub const DEFAULT: &str = "default";

impl Interface {
    /// Import declarations stay in `program`, so that its scopes can be worked out.
    pub fn take<'a>(arena: &'a Allocator, source: &Source, program: &mut Program<'a>, marker: &str) -> Self {
        let mut this = Self { anonymous: format!("{marker}default"), ..Self::default() };
        let ast = AstBuilder::new(arena);
        for statement in program.body.take_in(&ast) {
            program.body.extend(this.unwrap(&ast, arena, source, statement));
        }
        this
    }

    fn unwrap<'a>(
        &mut self,
        ast: &AstBuilder<'a>,
        arena: &'a Allocator,
        source: &Source,
        statement: Statement<'a>,
    ) -> Option<Statement<'a>> {
        let import = |request, name: Option<&str>, at: Span| Import {
            request,
            name: name.map(String::from),
            place: source.place(at.start),
        };
        match statement {
            Statement::ImportDeclaration(ref declaration) => {
                let request = self.request(source, &declaration.source);
                for specifier in declaration.specifiers.iter().flatten() {
                    let (name, at) = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(it) => (Some(it.imported.name().as_str()), it.span),
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => (Some(DEFAULT), it.span),
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => (None, it.span),
                    };
                    self.imports.insert(specifier.local().name.into(), import(request, name, at));
                }
                return Some(statement);
            }
            Statement::ExportAllDeclaration(all) => {
                let request = self.request(source, &all.source);
                match &all.exported {
                    Some(name) => drop(self.passed_on.insert(name.name().to_string(), import(request, None, all.span))),
                    None => self.stars.push(request),
                }
            }
            Statement::ExportFromDeclaration(from) => {
                let request = self.request(source, &from.source);
                for it in &from.specifiers {
                    let passed = import(request, Some(it.local.name().as_str()), it.span);
                    self.passed_on.insert(it.exported.name().to_string(), passed);
                }
            }
            Statement::ExportNamedDeclaration(named) => {
                let names = |it: &ExportSpecifier| (it.exported.name().to_string(), it.local.name().to_string());
                self.locals.extend(named.specifiers.iter().map(names));
            }
            Statement::ExportDeclaration(export) => {
                let declaration = export.unbox().declaration;
                self.locals.extend(declared(&declaration).iter().map(|id| (id.name.into(), id.name.into())));
                return Some(declaration.into());
            }
            Statement::ExportDefaultDeclaration(export) => return self.unwrap_default(ast, arena, export.unbox()),
            other => return Some(other),
        }
        None
    }

    fn unwrap_default<'a>(
        &mut self,
        ast: &AstBuilder<'a>,
        arena: &'a Allocator,
        export: ExportDefaultDeclaration<'a>,
    ) -> Option<Statement<'a>> {
        let anonymous = Ident::from(arena.alloc_str(&self.anonymous));
        let named = |id: &mut Option<_>| id.get_or_insert_with(|| BindingIdentifier::new(SPAN, anonymous, ast)).name;
        let (name, statement) = match export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(mut it) => {
                (named(&mut it.id), Statement::FunctionDeclaration(it))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(mut it) => {
                (named(&mut it.id), Statement::ClassDeclaration(it))
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(_) => return None,
            expression => {
                let id = BindingPattern::new_binding_identifier(SPAN, anonymous, ast);
                let value = Some(expression.into_expression());
                let one =
                    ArenaVec::from_value_in(VariableDeclarator::new(export.span, id, None, value, false, ast), ast);
                let kind = VariableDeclarationKind::Const;
                (anonymous, Statement::new_variable_declaration(export.span, kind, one, false, ast))
            }
        };
        self.locals.insert(DEFAULT.into(), name.into());
        Some(statement)
    }

    fn request(&mut self, source: &Source, specifier: &StringLiteral) -> usize {
        self.requests
            .push(Request { specifier: specifier.value.to_string(), place: source.place(specifier.span.start) });
        self.requests.len() - 1
    }

    /// Gives `module` its slots, exports and names, and returns the slot of each top-level symbol.
    pub fn bind(
        mut self,
        source: &Source,
        scoping: &Scoping,
        module: &mut Module,
    ) -> Result<BTreeMap<SymbolId, usize>> {
        let (mut slots, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        for symbol in scoping.symbol_ids() {
            let name = scoping.symbol_name(symbol);
            if scoping.symbol_scope_id(symbol) != scoping.root_scope_id() {
                module.inner.insert(name.into());
                continue;
            }
            let import = self.imports.remove(name);
            if import.is_some() && scoping.get_resolved_references(symbol).any(|reference| reference.is_write()) {
                let reason = format!("`{name}` is an import, so it cannot be assigned to");
                return Err(source.invalid(reason, scoping.symbol_span(symbol).start));
            }
            slots.insert(symbol, module.slots.len());
            by_name.insert(name, module.slots.len());
            let name = if name == self.anonymous { DEFAULT } else { name };
            module.slots.push(Slot { name: name.into(), import, is_used: !scoping.symbol_is_unused(symbol) });
        }
        let export = |local: &str| by_name.get(local).map_or(Export::Type, |&slot| Export::Slot(slot));
        module.exports.extend(self.locals.into_iter().map(|(name, local)| (name, export(&local))));
        module.exports.extend(self.passed_on.into_iter().map(|(name, import)| (name, Export::From(import))));
        module.globals = scoping.root_unresolved_references().keys().map(|name| name.to_string()).collect();
        (module.requests, module.stars) = (self.requests, self.stars);
        Ok(slots)
    }
}

/// The names that a declaration declares.
pub fn declared<'a, 'b>(declaration: &'b Declaration<'a>) -> Vec<&'b BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
        }
        other => other.id().into_iter().collect(),
    }
}
