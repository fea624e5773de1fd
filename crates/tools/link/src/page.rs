//! Makes a page's TypeScript, and the packages that it imports, into modules that a browser loads as they are.
//!
//! Invariant: unlike a script, each stays a module of its own and sees the browser's globals. Only its types go, and
//! each import becomes a relative address.

use std::collections::BTreeMap;

use oriel_assets::Digest;
use oriel_core::{Error, Result, codes};
use oxc_allocator::Allocator;
use oxc_ast::{ast::*, builder::AstBuilder};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_codegen::Codegen;
use oxc_parser::Parser;
use oxc_transformer::TransformOptions;

use crate::{
    compile, embedded,
    graph::MOST_MODULES,
    resolve::{Files, Origin},
    source::{Source, at_most},
};

/// A project's folder whose files are the root of its site.
pub const PAGE_FOLDER: &str = "page";
/// The address of the module that `oriel/page` means.
pub const PAGE_ENGINE: &str = "oriel.js";

/// One module of a site.
pub struct PageModule {
    /// Its source's path from the project's folder.
    pub source: String,
    /// Its path in the site.
    pub address: String,
    /// Its JavaScript.
    pub text: String,
}

/// These modules, and all that they import but for the JavaScript in [`PAGE_FOLDER`], which a site has unchanged.
pub fn modules(files: &mut Files, mut waiting: Vec<Origin>) -> Result<Vec<PageModule>> {
    let mut made = BTreeMap::new();
    while let Some(origin) = waiting.pop() {
        if made.contains_key(&origin) {
            continue;
        }
        let (name, text) = files.read(&origin)?;
        at_most(&name, "modules in a page", made.len() as u64 + 1, MOST_MODULES)?;
        let source = Source::new(&name, &text)?;
        let text = if name.ends_with(".json") {
            compile::json_module(&source)?
        } else {
            rewrite(&source, |specifier| {
                let (address, found) = locate(files, &origin, &name, specifier)?;
                waiting.extend(found);
                Ok(address)
            })?
        };
        made.insert(origin.clone(), PageModule { address: address_of(&name), source: name, text });
    }
    Ok(made.into_values().collect())
}

/// What to write for a specifier, and the module that has to be made for it.
fn locate(files: &mut Files, from: &Origin, name: &str, specifier: &str) -> Result<(String, Option<Origin>)> {
    let up = "../".repeat(address_of(name).matches('/').count());
    let relative = |address: &str| {
        let escaped = address.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
        format!("{}{escaped}", if up.is_empty() { "./" } else { &up })
    };
    if specifier.contains("://") || specifier.starts_with("data:") {
        return Ok((specifier.into(), None));
    }
    if specifier == "oriel/page" || specifier == relative(PAGE_ENGINE) {
        return Ok((relative(PAGE_ENGINE), None));
    }
    if embedded::is_named_by(specifier) {
        let missing = codes::ModuleNotFound { module: specifier.into(), reason: "a page has no World".into() };
        return Err(Error::from(missing).with_hint("use `oriel/page`, and speak to the game through the app's port"));
    }
    let found = files.resolve(from, specifier)?;
    let Origin::File(path) = &found else { unreachable!("the engine's modules were refused above") };
    let name = files.name_of(path);
    let is_static = in_page(&name).is_some_and(|path| path.ends_with(".js") || path.ends_with(".mjs"));
    Ok((relative(&address_of(&name)), (!is_static).then_some(found)))
}

fn in_page(name: &str) -> Option<&str> {
    let path = name.strip_prefix(PAGE_FOLDER)?.strip_prefix('/')?;
    Some(path).filter(|path| !path.split('/').any(|part| part == "node_modules" || part.starts_with('.')))
}

fn address_of(name: &str) -> String {
    match in_page(name) {
        Some(path) if path.ends_with(".json") => format!("{path}.js"),
        Some(path) => path.strip_suffix(".ts").map_or(path.into(), |stem| format!("{stem}.js")),
        // Some hosts hide `node_modules`, and no address can go above the site.
        None => {
            let stem = name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
            format!("modules/{:.10}-{stem}.js", Digest::of(name.as_bytes()).to_string())
        }
    }
}

fn rewrite(source: &Source, locate: impl FnMut(&str) -> Result<String>) -> Result<String> {
    let arena = Allocator::default();
    let mut parsed = Parser::new(&arena, source.text, source.kind()).parse();
    source.check(&parsed.diagnostics)?;
    compile::transform(&arena, source, &mut parsed.program, &TransformOptions::default())?;
    let mut rewriter = Rewriter { arena: &arena, source, locate, failure: None, exports: false };
    rewriter.visit_program(&mut parsed.program);
    if rewriter.exports && !parsed.module_record.has_module_syntax {
        return Err(codes::ModuleNotEsm { module: source.name.into(), found: source.name.into() }.into());
    }
    rewriter.failure.map_or_else(|| Ok(Codegen::new().build(&parsed.program).code), Err)
}

struct Rewriter<'a, 'b, Locate> {
    arena: &'a Allocator,
    source: &'b Source<'b>,
    locate: Locate,
    failure: Option<Error>,
    /// Whether it names what CommonJS would give it.
    exports: bool,
}

impl<'a, Locate: FnMut(&str) -> Result<String>> Rewriter<'a, '_, Locate> {
    fn point(&mut self, specifier: &mut StringLiteral<'a>) {
        match (self.locate)(specifier.value.as_str()) {
            Ok(address) => (specifier.value, specifier.raw) = (self.arena.alloc_str(&address).into(), None),
            Err(error) => drop(self.failure.get_or_insert(error.at(&self.source.place(specifier.span.start)))),
        }
    }
}

// JSON becomes JavaScript, so each `with { type: 'json' }` goes.
impl<'a, Locate: FnMut(&str) -> Result<String>> VisitMut<'a> for Rewriter<'a, '_, Locate> {
    fn visit_import_declaration(&mut self, it: &mut ImportDeclaration<'a>) {
        self.point(&mut it.source);
        it.with_clause = None;
    }

    fn visit_export_all_declaration(&mut self, it: &mut ExportAllDeclaration<'a>) {
        self.point(&mut it.source);
    }

    fn visit_export_from_declaration(&mut self, it: &mut ExportFromDeclaration<'a>) {
        self.point(&mut it.source);
        it.with_clause = None;
    }

    fn visit_import_expression(&mut self, it: &mut ImportExpression<'a>) {
        if let Expression::StringLiteral(specifier) = &mut it.source {
            self.point(specifier);
            it.options = None;
        }
        walk_mut::walk_import_expression(self, it);
    }

    fn visit_identifier_reference(&mut self, it: &mut IdentifierReference<'a>) {
        self.exports |= matches!(it.name.as_str(), "module" | "exports");
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        // Packages expect a bundler to fill this in.
        if let Expression::StaticMemberExpression(member) = it
            && member.property.name == "NODE_ENV"
            && member.object.is_specific_member_access("process", "env")
        {
            *it = Expression::new_identifier(member.span, "\"production\"", &AstBuilder::new(self.arena));
        }
        walk_mut::walk_expression(self, it);
    }
}
