//! A project's Rust game: built by cargo, and run as a child process that answers one request.

mod build;
mod child;

use std::{cell::OnceCell, io, path::PathBuf, process::Command};

use build::Build;
pub use build::{cargo, cargo_version};
use child::{Child, Ended};
use oriel_core::{Result, codes, json};
use oriel_native::Request;
use serde::de::DeserializeOwned;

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

    /// Builds it for the browser.
    pub fn wasm(&self) -> Result<PathBuf> {
        Build { release: self.release, web: true }.program(self.project)
    }

    /// Starts it in its project's folder, and waits for its answer.
    pub fn ask<T: DeserializeOwned>(&self, context: &Context, request: &Request) -> Result<T> {
        let build = Build { release: self.release, web: false };
        let program = self.program.get_or_init(|| build.program(self.project)).clone()?;
        let scratch = files::scratch()?;
        let (question, answer) = (scratch.path().join("request.json"), scratch.path().join("reply.json"));
        files::write(&question, json!(request).to_string())?;

        let mut command = Command::new(&program);
        command.current_dir(&self.project.root).args([&question, &answer]);
        if context.json {
            command.stdout(io::stderr());
        }
        let child = Child::start(&mut command).map_err(|error| files::failure(&program, &error))?;
        let Ended { status, last_words } = child.wait();
        let reply = files::read_text(&answer).ok().and_then(|text| serde_json::from_str(&text).ok());
        reply.unwrap_or_else(|| Err(codes::GameCrashed { status: status.to_string(), output: last_words }.into()))
    }
}
