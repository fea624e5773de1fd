//! A game's code as players get it, in either language.

use std::{collections::BTreeSet, fs, path::Path};

use oriel_assets::{Pack, Script};
use oriel_core::{Asset, Result};

use super::{
    Game,
    bindings::{self, Names},
    build::{Build, Compiled},
    runtime,
};
use crate::{
    files::{self, Tree},
    ship::licenses,
};

/// Among the files of a native game, its program.
pub const PROGRAM: &str = "program";
pub(super) const ANY_KIND: &str = "*";

impl Game<'_> {
    /// Its bindings or its [`PROGRAM`], and the [licences](licenses::FILE) of what is linked into those. A Rust
    /// game can decode only these kinds of asset, and those that it can make.
    pub fn shipped(&self, build: Build, kinds: &BTreeSet<String>) -> Result<Tree> {
        if self.is_rust() {
            // A script or a pack may make an asset of any kind.
            let is_open = [Script::KIND, Pack::KIND].iter().any(|kind| kinds.contains(*kind));
            let kinds =
                if is_open { ANY_KIND.into() } else { kinds.iter().map(|kind| format!("{kind},")).collect::<String>() };
            return compile(build, &self.project.root, &kinds);
        }
        self.script().and_then(|_| files::read_tree(&runtime::shipping(build)?))
    }
}

/// The same for the package in a folder.
pub(super) fn compile(build: Build, package: &Path, kinds: &str) -> Result<Tree> {
    let Compiled { program, libraries } = build.shipped(package, kinds)?;
    let mut made = if build.web {
        bindings::bind(&program, Names::Dropped)?
    } else {
        Tree::from([(PROGRAM.into(), fs::read(&program).map_err(|error| files::failure(&program, &error))?)])
    };
    made.insert(licenses::FILE.into(), licenses::of_program(&libraries)?.into());
    Ok(made)
}
