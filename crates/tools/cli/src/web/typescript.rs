//! Turns TypeScript into JavaScript. It checks no types.

use std::path::Path;

use oriel_core::{Error, Result, codes};
use oxc_allocator::Allocator;
use oxc_codegen::Codegen;
use oxc_diagnostics::Diagnostics;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

use crate::files;

/// The module in `source` without its types. `file` names it in errors.
pub fn strip_types(file: &Path, source: &str) -> Result<String> {
    let check = |found: &Diagnostics| match found.errors().next() {
        None => Ok(()),
        Some(error) => {
            let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
            let invalid = codes::ScriptInvalid { reason: error.message.to_string() };
            Err(Error::from(invalid).at(&files::place(file, source, offset)))
        }
    };
    let arena = Allocator::default();
    let mut parsed = Parser::new(&arena, source, SourceType::ts().with_module(true)).parse();
    check(&parsed.diagnostics)?;
    let analysed = SemanticBuilder::new().with_enum_eval(true).build(&parsed.program);
    check(&analysed.diagnostics)?;
    let scoping = analysed.semantic.into_scoping();
    let transformer = Transformer::new(&arena, file, &TransformOptions::default());
    check(&transformer.build_with_scoping(scoping, &mut parsed.program).diagnostics)?;
    Ok(Codegen::new().build(&parsed.program).code)
}
