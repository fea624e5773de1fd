//! Turns statements into a module that exports them as a function.
//!
//! Invariant: every statement but an import stays on its line, so errors name the lines that the user wrote.

use std::collections::BTreeSet;

use oriel_core::Result;
use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::GetSpan;

use crate::source::Source;

/// A snippet's file name in errors.
pub const NAME: &str = "eval.ts";
const CONTEXT: &str = "{ world, commands, input, assets, scripts, packs, app, page, storage, window, random, time, \
    fixedTime, physics, physics2d, debug, animation, paths, navigation, sound, ui, cameras, targets, shadows, \
    tiles, features, net }";

/// Names in `offered` that it uses and does not declare are imported from `oriel`.
pub fn to_module(text: &str, offered: &BTreeSet<String>) -> Result<String> {
    // Someone who writes `{ a: 1 }` means an object, not a block.
    let as_object = text.trim_start().starts_with('{').then(|| wrap(&format!("({text}\n)"), offered));
    as_object.filter(Result::is_ok).unwrap_or_else(|| wrap(text, offered))
}

fn wrap(text: &str, offered: &BTreeSet<String>) -> Result<String> {
    let (arena, source) = (Allocator::default(), Source::new(NAME, text)?);
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&arena, source.text, source.kind()).with_options(options).parse();
    source.check(&parsed.diagnostics)?;
    let program = &parsed.program;

    let (mut body, mut imports) = (source.text.to_owned(), String::new());
    // From the end, so that the spans that remain still hold.
    match (program.body.last(), program.directives.last()) {
        (Some(Statement::ExpressionStatement(last)), _) => body.insert_str(last.span.start as usize, ";return "),
        (None, Some(string)) => body.insert_str(string.span.start as usize, ";return "),
        _ => {}
    }
    for statement in program.body.iter().rev().filter(|statement| statement.is_module_declaration()) {
        let span = statement.span();
        if !matches!(statement, Statement::ImportDeclaration(_)) {
            return Err(source.invalid("a snippet has no exports: its value is its last expression", span.start));
        }
        let import = span.source_text(source.text);
        imports.insert_str(0, &format!("{import};\n"));
        let blank = format!(";{}", "\n".repeat(import.matches('\n').count()));
        body.replace_range(span.start as usize..span.end as usize, &blank);
    }
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    let is_used = |name: &&String| scoping.root_unresolved_references().keys().any(|used| used.as_str() == *name);
    let used: Vec<_> = offered.iter().filter(is_used).map(String::as_str).collect();
    // The inner block lets it declare a parameter's name again.
    Ok(format!(
        "export default ({CONTEXT}) => {{{{{body}\n}}}};\n{imports}import {{ {} }} from 'oriel';",
        used.join(", ")
    ))
}
