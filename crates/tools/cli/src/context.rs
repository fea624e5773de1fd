//! Who is asking, and how they are answered.
//!
//! Invariant: but for `oriel mcp`, only this module writes to standard output, and under `--json` it writes one line.

use std::{
    cell::Cell,
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use oriel_core::{Code, Error, Result};
use oriel_inspect::{Reply, envelope};

use crate::Project;

/// What every command is given.
pub struct Context {
    /// The folder that `--project` named.
    pub folder: Option<PathBuf>,
    /// The target that `--on` named.
    pub on: Option<String>,
    /// Whether the reply is for a program.
    pub json: bool,
    answered: Cell<bool>,
}

impl Context {
    pub(crate) fn new(json: bool) -> Self {
        Self { folder: None, on: None, json, answered: Cell::new(false) }
    }

    /// The project that `--project` named, or else the one that the current folder is in.
    pub fn project(&self) -> Result<Project> {
        self.folder.as_deref().map_or_else(Project::enclosing, Project::open)
    }

    /// Prints the reply. A command that goes on serving calls this itself, once it is ready.
    pub fn answer(&self, result: Result<&Reply, &Error>) {
        let is_first = !self.answered.replace(true);
        let line = match result {
            _ if self.json && is_first => envelope(result.map(|reply| &reply.value)),
            Ok(reply) if is_first => reply.text.clone(),
            Ok(reply) if reply.text.is_empty() => return,
            Ok(reply) => return note(&reply.text),
            Err(error) => return note(format_args!("error: {error}")),
        };
        // A reader that has closed its pipe wants no more, which is no failure of the command.
        let _ = writeln!(io::stdout(), "{line}");
    }

    /// Keeps standard output for a command that speaks a protocol there.
    pub(crate) fn forgo_reply(&self) {
        self.answered.set(true);
    }

    pub(crate) fn finish(&self, result: &Result<Reply>) -> ExitCode {
        self.answer(result.as_ref());
        match result {
            Ok(_) => ExitCode::SUCCESS,
            Err(error) if error.code == Code::Usage => ExitCode::from(2),
            Err(_) => ExitCode::FAILURE,
        }
    }
}

/// Tells a person something beside the reply, on standard error.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
