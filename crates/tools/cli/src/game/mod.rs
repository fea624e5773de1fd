//! A project's game, in either language: a child process that answers one request, or WebAssembly for a page.
//!
//! A Rust game is built by cargo. A TypeScript game is an asset, which the prebuilt runtime plays.

mod bindings;
mod build;
mod child;
mod fingerprint;
mod profile;
pub mod runtime;
mod shipped;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    process::Command,
};

pub use bindings::Bindings;
pub use build::{Build, cargo, cargo_version};
pub use child::{Asking, Output};
use oriel_assets::Script;
use oriel_core::{Error, Result, codes, schema::Schema};
use oriel_link::Linker;
use oriel_native::Request;
use serde::de::DeserializeOwned;
pub use shipped::PROGRAM;

use crate::{Context, Project, files};

/// A game, which is built when it is first needed.
pub struct Game<'a> {
    pub project: &'a Project,
    release: bool,
    program: OnceCell<Result<PathBuf>>,
}

impl<'a> Game<'a> {
    pub fn new(project: &'a Project, release: bool) -> Self {
        Self { project, release, program: OnceCell::new() }
    }

    /// Whether it is compiled, so that an edit of its code needs a new process.
    pub fn is_rust(&self) -> bool {
        ["Cargo.toml", "src/main.rs"].iter().any(|file| self.project.root.join(file).exists())
    }

    /// Starts it natively in its project's folder, once it is given the files of its request and its reply.
    pub fn command(&self) -> Result<Command> {
        let mut command = if self.is_rust() {
            let build = Build { release: self.release, web: false };
            Command::new(self.program.get_or_init(|| build.program(&self.project.root)).clone()?)
        } else {
            self.script().and_then(|_| runtime::command())?
        };
        command.current_dir(&self.project.root);
        Ok(command)
    }

    /// What a page loads to run it.
    pub fn bindings(&self) -> Result<Bindings> {
        if !self.is_rust() {
            return self.script().and_then(|_| files::read_tree(&runtime::web(self.release)?));
        }
        let wasm = Build { release: self.release, web: true }.program(&self.project.root)?;
        bindings::generate(&wasm, &self.project.cache().join("web"))
    }

    /// Its components, after those of the plugins under `assets/`, which it may load.
    pub fn schemas(&self, context: &Context) -> Result<Vec<Schema>> {
        let mut linker = Linker::new(&self.project.root);
        let mut declared_by = |file: &Path| oriel_script::schemas(&linker.file(file)?);
        let own = if self.is_rust() { self.ask(context, &Request::Schemas)? } else { declared_by(&self.script()?)? };
        // One that fails is reported when it is cooked or loaded, and must not fail the scenes that do not use it.
        let plugins =
            oriel_cook::plugins(&self.project.root)?.into_iter().flat_map(|file| declared_by(&file)).flatten();
        Ok(plugins.chain(own).collect())
    }

    /// Starts it, and waits for its answer.
    pub fn ask<T: DeserializeOwned>(&self, context: &Context, request: &Request) -> Result<T> {
        Asking::start(self.command()?, request, Output::Shown { json: context.json })?.wait()
    }

    fn script(&self) -> Result<PathBuf> {
        Some(self.project.root.join(Script::GAME)).filter(|file| file.exists()).ok_or_else(|| {
            Error::from(codes::FileNotFound { file: Script::GAME.into() })
                .with_hint("write the game there, or in Rust in `src/main.rs`; `oriel new` makes either")
        })
    }
}
