//! Turns one source into a [`Module`].

mod holes;
mod interface;
mod pieces;

use std::path::Path;

use oriel_assets::Digest;
use oriel_core::{Error, Place, Result, Value, codes};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_transformer::{TransformOptions, Transformer};

use self::interface::Interface;
pub use self::interface::declared;
use crate::{
    embedded::REALM,
    module::{Export, Module},
    source::Source,
    state::Effects,
};

pub fn module(name: &str, text: &str, digest: Digest) -> Result<Module> {
    let source = Source::new(name, text)?;
    if name.ends_with(".json") {
        return compile(&Source::new(name, &json_module(&source)?)?, digest);
    }
    compile(&source, digest)
}

pub fn strip_types(source: &Source, options: CodegenOptions) -> Result<String> {
    let arena = Allocator::default();
    let mut parsed = Parser::new(&arena, source.text, source.kind()).parse();
    source.check(&parsed.diagnostics)?;
    // Only the editor has JSX.
    let mut lowering = TransformOptions::default();
    lowering.jsx.import_source = Some("preact".into());
    transform(&arena, source, &mut parsed.program, &lowering)?;
    Ok(Codegen::new().with_options(options).build(&parsed.program).code)
}

fn compile(source: &Source, digest: Digest) -> Result<Module> {
    let arena = Allocator::default();
    let parsed = Parser::new(&arena, source.text, source.kind()).parse();
    source.check(&parsed.diagnostics)?;
    let mut program = parsed.program;
    transform(&arena, source, &mut program, &TransformOptions::default())?;
    // Apart from the types, since oxc does not lower `a[0]! **= 2` while it still has them.
    if source.name != REALM && source.text.match_indices("**").any(|(at, _)| !source.text[..at].ends_with('/')) {
        let mut options = TransformOptions::default();
        options.env.es2016.exponentiation_operator = true;
        transform(&arena, source, &mut program, &options)?;
    }

    // No text holds its own digest, so no string or name is mistaken for a hole.
    let marker = format!("${:.12}_", digest.to_string());
    let interface = Interface::take(&arena, source, &mut program, &marker);
    let mut scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
    let mut module = Module { name: source.name.into(), ..Module::default() };
    let slots = interface.bind(source, &scoping, &mut module)?;
    for name in parsed.module_record.exported_bindings.keys() {
        module.exports.entry(name.to_string()).or_insert(Export::Type);
    }
    let uses = |name: &&str| module.globals.contains(*name);
    module.is_commonjs = !parsed.module_record.has_module_syntax && ["module", "exports", "require"].iter().any(uses);
    if module.is_own() {
        module.effects = Effects::of(source, &program, &scoping, &slots);
    }
    module.holes = holes::cut(&arena, source, &mut program, &mut scoping, &module, &slots, &marker)?;

    program.hashbang = None;
    program.directives.clear();
    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        source_map_path: Some(source.name.into()),
        ..CodegenOptions::default()
    };
    let printed = Codegen::new().with_options(options).with_scoping(Some(scoping)).build(&program);
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens()).map(|token| {
        ((token.get_dst_line(), token.get_dst_col()), (token.get_src_line() + 1, token.get_src_col() + 1))
    });
    module.pieces = pieces::split(&printed.code, &marker, tokens);
    module.code = printed.code;
    Ok(module)
}

pub fn transform<'a>(
    arena: &'a Allocator,
    source: &Source,
    program: &mut Program<'a>,
    options: &TransformOptions,
) -> Result<()> {
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(program);
    source.check(&analysed.diagnostics)?;
    let scoping = analysed.semantic.into_scoping();
    let transformer = Transformer::new(arena, Path::new(source.name), options);
    source.check(&transformer.build_with_scoping(scoping, program).diagnostics)
}

/// `JSON.parse` keeps a key named `__proto__` as data, which an object literal would not.
pub fn json_module(source: &Source) -> Result<String> {
    serde_json::from_str::<serde::de::IgnoredAny>(source.text).map_err(|error| {
        let place = Place { file: source.name.into(), line: error.line() as u32, column: error.column() as u32 };
        Error::from(codes::InvalidScript { reason: error.to_string() }).with_expected("valid JSON").at(&place)
    })?;
    Ok(format!("export default JSON.parse({});", Value::from(source.text)))
}
