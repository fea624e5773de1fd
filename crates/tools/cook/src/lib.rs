//! Turns source files into packs and a catalog.
//!
//! Internal to Oriel: use the `oriel` command. Invariant: the same sources give the same bytes, and a cooked folder
//! is whole at every moment, because its catalog is replaced last and in one step.

mod builtin;
mod cache;
mod cook;
mod evidence;
mod files;
mod geometry;
mod import;
mod link;
mod moving;
mod publish;
mod references;
mod resolve;
mod source;

use std::path::{Path, PathBuf};

use oriel_assets::Catalog;
pub use oriel_assets::{Artifact, Evidence, Freshness, written::Node};
use oriel_core::{Error, Guid, Result, schema::Schema};
pub use oriel_pack::is_prepared;
use serde::Serialize;

use crate::{cache::Cache, cook::Cook, source::Sources};
pub use crate::{
    evidence::{evidence, evidence_of_files, evidence_verifying},
    import::pack::prepare_pack,
    moving::move_source,
};

/// What one cook did. It counts sources, not the assets inside them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// How many were imported.
    pub cooked: u32,
    /// How many came from the cache.
    pub reused: u32,
    /// Why some failed. Each of those keeps its last good version, if it has one.
    pub problems: Vec<Error>,
    /// What was left out of those that did not fail.
    pub warnings: Vec<Error>,
}

/// The components that scenes are checked against.
#[derive(Default)]
pub struct Schemas<'a> {
    /// The engine's.
    pub builtin: Vec<Schema>,
    /// Gets the game's. That builds the game, so it is called only when a scene does not check against `builtin`.
    pub game: Option<Box<dyn FnOnce() -> Result<Vec<Schema>> + 'a>>,
}

/// Cooks `PROJECT/assets` into `PROJECT/.oriel/cooked`. `cold` ignores the cache. `progress` is told how many
/// sources are done, and of how many.
pub fn cook_project(
    project: &Path,
    schemas: Schemas,
    cold: bool,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report> {
    cook_distrusting(project, schemas, |_| cold, progress)
}

/// Cooks a project, importing again the source of the asset that a path or a GUID names, whatever is cached.
pub fn rebuild(project: &Path, name: &str, schemas: Schemas) -> Result<Report> {
    let sources = Sources::scan(project)?;
    let source = match sources.list.iter().find(|source| source.path == name) {
        Some(source) => source.path.clone(),
        None => Cache::of_project(project)?.catalog().find(name)?.origin.source.clone(),
    };
    cook_distrusting(project, schemas, |path| path == source, &|_, _| {})
}

/// The files of a project's script plugins.
pub fn plugins(project: &Path) -> Result<Vec<PathBuf>> {
    let files = Sources::scan(project)?.list.into_iter().map(|source| source.file);
    Ok(files.filter(|file| import::script::IMPORTER.takes(file)).collect())
}

fn cook_distrusting(
    project: &Path,
    schemas: Schemas,
    distrust: impl Fn(&str) -> bool + Sync,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report> {
    let cache = Cache::of_project(project)?.lock()?.distrusting(distrust);
    let sources = Sources::of_project(project, &cache)?;
    Cook::new(sources, cache, schemas).run(progress).map(|(_, report)| report)
}

/// Cooks files that need no project, and whatever they name, writing only under `out`. Returns each file's main
/// asset too, so it fails if any of them does.
pub fn cook_files(files: &[&Path], out: &Path, schemas: Schemas) -> Result<(Catalog, Vec<Guid>, Report)> {
    let mut sources = Sources::default();
    let main = files.iter().map(|file| sources.add_loose(file).map(|index| sources.list[index].guid("")));
    let main = main.collect::<Result<_>>()?;
    let (catalog, report) = Cook::new(sources, Cache::in_folder(out).lock()?, schemas).run(&|_, _| {})?;
    match report.problems.first() {
        Some(problem) => Err(problem.clone()),
        None => Ok((catalog, main, report)),
    }
}

/// Reads a JSON file that a person may have written. An object with the same key twice is refused.
pub fn read_json(path: &Path) -> Result<Node> {
    let shown = path.display().to_string();
    Node::parse(&files::read(path, &shown)?, &shown, "JSON")?.without_repeats()
}
