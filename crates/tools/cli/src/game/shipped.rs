//! A game's code as players get it, in either language.

use std::{collections::BTreeSet, fs, path::Path};

use oriel_core::Result;

use super::{
    Game,
    bindings::{self, Names},
    build::{self, Build, Compiled, Memory},
    runtime,
    words::Words,
};
use crate::{
    files::{self, Tree},
    ship::licenses,
};

/// Among the files of a native game, its program.
pub const PROGRAM: &str = "program";
pub(super) const ANYTHING: &str = "*";

impl Game<'_> {
    /// Its bindings or its [`PROGRAM`], and the [licences](licenses::FILE) of what is linked into those. A Rust
    /// game links only what its code, or one of these `cooked` kinds and components, can reach. A TypeScript game, of
    /// these `modules`, gets the smaller runtime if that will do.
    pub fn shipped(&self, build: Build, cooked: &BTreeSet<String>, modules: &BTreeSet<String>) -> Result<Tree> {
        if !self.is_rust() {
            let whole = Words::of_scripts(&self.project.root, modules).has_rare(cooked);
            return self.script().and_then(|_| files::read_tree(&runtime::shipping(build, whole)?));
        }
        let (root, (words, crates)) = (&self.project.root, build::words(&self.project.root)?);
        let listed =
            if self.has_scripts()? || words.is_open() { ANYTHING.into() } else { words.listed(cooked, &crates) };
        let wants_lanes = build.web && self.project.job().launch.workers.kernels != Some(false);
        self.with_lanes(wants_lanes, |memory| compile(build, root, &listed, memory))
    }
}

/// The same for the package in a folder.
pub(super) fn compile(build: Build, package: &Path, words: &str, memory: Memory) -> Result<Tree> {
    let Compiled { program, libraries } = build.shipped(package, words, memory)?;
    let mut made = if build.web {
        bindings::bind(&program, Names::Dropped)?
    } else {
        Tree::from([(PROGRAM.into(), fs::read(&program).map_err(|error| files::failure(&program, &error))?)])
    };
    made.insert(licenses::FILE.into(), licenses::of_program(&libraries)?.into());
    Ok(made)
}
