//! Composes a game's WGSL with the engine's, and validates it.
//!
//! Internal to Oriel: games use the `oriel` WGSL module, which is `oriel.wgsl`. Knows nothing of files or the GPU.
//!
//! Invariant: the engine's text is never rewritten. A game's names are, wherever one is declared at the top of its
//! file or is also the engine's, so neither side can see or clash with the other but through a `::` path.

mod compose;
pub mod feature;
mod lex;
mod module;
mod output;
mod parameters;
mod stages;
mod validate;

use oriel_assets::{
    Digest,
    material::{Declaration, Program},
};
use oriel_core::{Error, Place, Result, at_most, codes};

use crate::{
    compose::Scope,
    module::{Dialect, Module},
    output::Output,
    stages::Stages,
};
pub use crate::{compose::as_written, validate::fault_in};

const PUBLIC: &str = include_str!("oriel.wgsl");
/// Derivatives in a branch are allowed, as they are natively, so that browsers draw what cooks.
const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n";
const PRIVATE: &str = include_str!("stages.wgsl");
/// What every lit shader starts with, as in the renderer's `lit_shader!`.
pub const LIT: &str = concat!(
    include_str!("../../../present/render/src/shaders/view.wgsl"),
    include_str!("../../../present/render/src/shaders/screen.wgsl"),
    include_str!("../../../present/render/src/shaders/surface.wgsl"),
    include_str!("../../../present/render/src/shaders/local.wgsl"),
    include_str!("../../../present/render/src/shaders/brdf.wgsl"),
    include_str!("../../../present/render/src/shaders/sheen.wgsl"),
    include_str!("../../../present/render/src/shaders/layers.wgsl"),
    include_str!("../../../present/render/src/shaders/area.wgsl"),
    include_str!("../../../present/render/src/shaders/shadow_map.wgsl"),
    include_str!("../../../present/render/src/shaders/shadows.wgsl"),
    include_str!("../../../present/render/src/shaders/direct.wgsl"),
    include_str!("../../../present/render/src/shaders/prefiltered.wgsl"),
    include_str!("../../../present/render/src/shaders/indirect.wgsl"),
    include_str!("../../../present/render/src/shaders/fog.wgsl"),
    include_str!("../../../present/render/src/shaders/lighting.wgsl"),
    include_str!("../../../present/render/src/shaders/material.wgsl"),
    include_str!("../../../present/render/src/shaders/pose.wgsl"),
);

const MOST_FILES: usize = 64;
const MOST_BYTES: usize = 1 << 20;
/// Compilers follow one declaration to the next by recursion.
const MOST_DECLARATIONS: usize = 512;

/// One of a game's files.
pub struct File {
    /// Its path in errors, which is the same however it was reached.
    pub name: String,
    /// Its WGSL.
    pub text: String,
}

/// Changes whenever the engine's part of a program does.
pub fn revision() -> Digest {
    Digest::of(
        [&[LIT, PRIVATE, PUBLIC, stages::VERTEX, stages::FRAGMENT][..], &parameters::TEMPLATES, &feature::TEXTS]
            .concat()
            .concat()
            .as_bytes(),
    )
}

/// The program of a pass whose shader is at `path`. `read` is given that path, and those of its imports from the same
/// place.
pub fn compile(declaration: &Declaration, path: &str, read: &mut dyn FnMut(&str) -> Result<File>) -> Result<Program> {
    let modules = gather(path, Dialect::Material, read)?;
    let engine = |text: String| Module::parse(File { name: "oriel".into(), text }, Dialect::Engine);
    let (public, private) =
        (engine(PUBLIC.into())?, engine([DIRECTIVES, LIT, PRIVATE].concat() + &parameters::wgsl(declaration))?);
    let scope = Scope { owner: "material", declaration, modules: &modules, public: &public, private: &private };
    let stages = Stages::find(&scope)?;

    let mut output = Output::default();
    private.write_plain(&mut output);
    public.write_plain(&mut output);
    stages.write(&scope, &mut output)?;
    let files = (0..modules.len()).map(|index| Ok((modules[index].name.clone(), scope.write(index, &mut output)?)));
    let files = files.collect::<Result<_>>()?;
    let of_stage =
        |stage: Option<_>| if stage? == naga::ShaderStage::Vertex { stages.vertex } else { Some(stages.fragment) };
    validate::validate(&output, &scope, of_stage)?;
    Ok(Program {
        engine: Program::ENGINE.into(),
        layout: declaration.digest(),
        digest: Digest::of(output.text.as_bytes()),
        wgsl: output.text,
        files,
        moves: stages.vertex.is_some(),
        discards: modules.iter().any(|module| module.mentions("discard")),
    })
}

/// The file at `path`, then all that it imports, each once. WGSL needs no order, so files may import each other.
fn gather(path: &str, dialect: Dialect, read: &mut dyn FnMut(&str) -> Result<File>) -> Result<Vec<Module>> {
    let (mut modules, mut paths) = (Vec::<Module>::new(), Vec::new());
    let mut add = |modules: &mut Vec<Module>, paths: &mut Vec<String>, path: String| {
        let file = read(&path)?;
        if let Some(known) = modules.iter().position(|module| module.name == file.name) {
            return Ok(known);
        }
        at_most("files in one shader", modules.len() + 1, MOST_FILES)?;
        let bytes: usize = modules.iter().map(|module| module.text.len()).sum();
        at_most("bytes of WGSL in one shader", bytes + file.text.len(), MOST_BYTES)?;
        modules.push(Module::parse(file, dialect)?);
        paths.push(path);
        let declarations: usize = modules.iter().map(|module| module.declared.len()).sum();
        at_most("declarations in one shader", declarations, MOST_DECLARATIONS).map(|()| modules.len() - 1)
    };
    add(&mut modules, &mut paths, path.replace('\\', "/"))?;
    let mut next = 0;
    while next < modules.len() {
        for index in 0..modules[next].imports.len() {
            let import = &modules[next].imports[index];
            let (path, place) = (beside(&paths[next], &import.path), modules[next].place(import.token));
            let missing = Error::from(codes::ReferenceMissing { reference: import.path.clone() });
            let found = add(&mut modules, &mut paths, path)
                .map_err(|error| if error.code == missing.code { missing } else { error }.at(&place))?;
            modules[next].imports[index].module = found;
        }
        next += 1;
    }
    Ok(modules)
}

/// The path that `relative` means in the file at `path`.
fn beside(path: &str, relative: &str) -> String {
    let mut parts: Vec<_> = path.split('/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        if part != ".." || parts.pop_if(|last| !["..", "."].contains(last)).is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

#[cold]
fn invalid(reason: impl Into<String>, place: &Place) -> Error {
    Error::from(codes::InvalidShader { reason: reason.into() }).at(place)
}
