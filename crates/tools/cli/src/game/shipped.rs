//! A game's code as players get it, in either language.

use std::{fs, path::Path};

use oriel_core::Result;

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

impl Game<'_> {
    /// Its bindings or its [`PROGRAM`], and the [licences](licenses::FILE) of what is linked into those.
    pub fn shipped(&self, build: Build) -> Result<Tree> {
        if self.is_rust() {
            return compile(build, &self.project.root);
        }
        self.script().and_then(|_| files::read_tree(&runtime::shipping(build)?))
    }
}

/// The same for the package in a folder.
pub(super) fn compile(build: Build, package: &Path) -> Result<Tree> {
    let Compiled { program, libraries } = build.shipped(package)?;
    let mut made = if build.web {
        bindings::bind(&program, Names::Dropped)?
    } else {
        Tree::from([(PROGRAM.into(), fs::read(&program).map_err(|error| files::failure(&program, &error))?)])
    };
    made.insert(licenses::FILE.into(), licenses::of_program(&libraries)?.into());
    Ok(made)
}
