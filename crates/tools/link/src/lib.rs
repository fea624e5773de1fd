//! Links TypeScript and JavaScript modules into one [`Script`].
//!
//! Internal to Oriel: use the `oriel` command. Invariant: a script behaves as its modules would, though they all share
//! one scope: each binding has a name of its own there, and an import is that very variable. Types are not checked.

mod bindings;
mod compile;
mod embedded;
mod emit;
mod graph;
mod module;
mod page;
mod resolve;
mod snippet;
mod source;
mod state;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    thread,
};

use oriel_assets::{Digest, Script};
use oriel_core::{Error, Result};
use oxc_codegen::CodegenOptions;

pub use crate::{
    embedded::{ENGINE_SOURCES, engine_digest},
    page::{PAGE_ENGINE, PAGE_FOLDER, PageModule},
};
use crate::{
    graph::Graph,
    resolve::{Files, Origin},
    source::Source,
};

/// oxc recurses as deeply as a source nests. Only the part that is used takes memory.
const STACK: usize = 512 << 20;

/// Links the scripts of one project, as its files are now: make another after they change.
pub struct Linker {
    files: Files,
    compiled: usize,
}

impl Linker {
    /// A linker whose files are named from `root`, and whose relative imports must stay inside it.
    pub fn new(root: &Path) -> Self {
        Self { files: Files::new(root), compiled: 0 }
    }

    /// Links a file, given from the root or absolutely.
    pub fn file(&mut self, path: &Path) -> Result<Script> {
        deeply(|| emit::script(&self.graph(self.files.origin_of(path)?)?))
    }

    /// Links a module given as text, as if it were the file `name` under the root.
    pub fn text(&mut self, name: &str, source: &str) -> Result<Script> {
        deeply(|| emit::script(&self.graph(Origin::Text { name: name.into(), source: source.into() })?))
    }

    /// Links statements into a script whose default export takes a system's context, and returns their last expression.
    ///
    /// They see `world`, `commands` and the rest of that context. They may import, but need not for what `oriel` exports.
    pub fn snippet(&mut self, source: &str) -> Result<Script> {
        deeply(|| {
            let text = |source: String| Origin::Text { name: snippet::NAME.into(), source };
            let engine = self.graph(text("export * from 'oriel';".into()))?;
            let module = snippet::to_module(source, &engine.exports(engine.entry()).into_keys().collect())?;
            let mut script = emit::script(&self.graph(text(module))?)?;
            // Its first line follows the opening of the function, so a column there means nothing to its writer.
            let own = script.files.iter().position(|file| file == snippet::NAME);
            let on_first = script.marks.iter_mut().filter(|it| Some(it.file as usize) == own && it.from.0 == 1);
            on_first.for_each(|mark| mark.from.1 = 1);
            Ok(script)
        })
    }

    /// Makes these files of the page's, and what they import, into modules for a browser.
    pub fn page(&mut self, paths: &[PathBuf]) -> Result<Vec<PageModule>> {
        let entries = paths.iter().map(|path| self.files.origin_of(path)).collect::<Result<_>>()?;
        deeply(|| page::modules(&mut self.files, entries))
    }

    /// A warning for each variable of the project's that a system of this file changes, itself or through a call.
    pub fn state_outside_world(&mut self, path: &Path) -> Result<Vec<Error>> {
        deeply(|| state::warnings(&self.graph(self.files.origin_of(path)?)?))
    }

    /// Every file that was read or looked for so far. Linking gives the same result while none of them changes.
    pub fn inputs(&self) -> &BTreeMap<PathBuf, Option<Digest>> {
        &self.files.inputs
    }

    /// How many modules it had to compile. The rest were compiled before by this process, and have not changed.
    pub fn compiled(&self) -> usize {
        self.compiled
    }

    fn graph(&mut self, entry: Origin) -> Result<Graph> {
        Graph::load(&mut self.files, entry, &mut self.compiled)
    }
}

/// A TypeScript module without its types, and otherwise as it is. `name` is for errors.
pub fn strip_types(name: &str, source: &str) -> Result<String> {
    deeply(|| compile::strip_types(&Source::new(name, source)?, CodegenOptions::default()))
}

/// A module without its types, comments and spaces.
pub fn compact(name: &str, source: &str) -> Result<String> {
    deeply(|| compile::strip_types(&Source::new(name, source)?, CodegenOptions::minify()))
}

fn deeply<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).expect("a thread can start");
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
