//! A project's game, in either language: a child process that answers one request, or WebAssembly for a page.
//!
//! A Rust game is built by cargo. A TypeScript game is an asset, which the prebuilt runtime plays.

mod bindings;
mod build;
mod child;
pub mod engine;
mod fingerprint;
mod profile;
pub mod runtime;
mod shipped;
pub mod sources;
mod words;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    process::Command,
};

pub use bindings::Bindings;
pub use build::{Build, cargo, cargo_version, user_cache};
pub use child::{Asking, Output};
use oriel_assets::Script;
use oriel_core::{Asset, Error, Result, codes, schema::Schema};
use oriel_link::Linker;
use oriel_native::Request;
use serde::de::DeserializeOwned;
pub use shipped::PROGRAM;

use self::{build::Memory, words::Words};
use crate::{Context, Project, files, ship::licenses};

/// Among a game's bindings, the folder of those with shared memory.
pub const SHARED: &str = "shared/";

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
            Command::new(self.program.get_or_init(|| build.program(&self.project.root, Memory::Own)).clone()?)
        } else {
            self.script().and_then(|_| runtime::command())?
        };
        command.current_dir(&self.project.root);
        Ok(command)
    }

    /// What a page loads to run it, with lanes for a Rust game's kernels if the page is `isolated`.
    pub fn bindings(&self, isolated: bool) -> Result<Bindings> {
        if !self.is_rust() {
            return self.script().and_then(|_| files::read_tree(&runtime::web(self.release)?));
        }
        self.with_lanes(isolated, |memory| {
            let wasm = Build { release: self.release, web: true }.program(&self.project.root, memory)?;
            bindings::generate(&wasm, &self.project.cache().join(if memory == Memory::Own { "web" } else { "threads" }))
        })
    }

    /// What `make` gives for a Rust game and, if lanes are wanted and would be used, what it gives with shared memory.
    fn with_lanes(&self, wanted: bool, make: impl Fn(Memory) -> Result<Bindings>) -> Result<Bindings> {
        let mut made = make(Memory::Own)?;
        // A script's arrays over shared memory could not be taken back from it.
        let uses_lanes = |words: Words| words.has_kernels() && !words.is_open();
        if wanted && !self.has_scripts()? && uses_lanes(build::words(&self.project.root)?.0) {
            let hint = "lanes need `rustup component add rust-src`; or set `kernels = false` under `[workers]`";
            let shared = make(Memory::Shared).map_err(|error| error.with_hint(hint))?;
            let code = shared.into_iter().filter(|(path, _)| path != licenses::FILE);
            made.extend(code.map(|(path, bytes)| (format!("{SHARED}{path}"), bytes)));
        }
        Ok(made)
    }

    /// Whether it was cooked with a script, which may reach anything.
    fn has_scripts(&self) -> Result<bool> {
        Ok(self.project.catalog()?.rows().any(|row| row.kind == Script::KIND))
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
