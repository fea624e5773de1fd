//! What is known about each asset, found out without cooking.
//!
//! Invariant: this writes nothing, and what it could not check is never reported as current or passed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use oriel_assets::{AssetRef, BuiltinMesh, Catalog, Digest, Mesh, Row, check_cooked};
use oriel_core::{Asset, Error, Guid, Map, Result, Value, math::Vec3, schema::Schema};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Schemas,
    cache::Cache,
    cook::{Cook, Done},
    files,
    import::Run,
    source::{SourceFile, Sources},
};

/// One asset, or one source that has none yet.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    /// Its path in the catalog.
    pub path: String,
    /// None for a source that has no sidecar yet.
    pub guid: Option<Guid>,
    /// None for a source that has never cooked.
    pub kind: Option<String>,
    /// Its source's path under `assets/`. None for a built-in asset.
    pub source: Option<String>,
    /// Whether the catalog has its source as it is now.
    pub freshness: Freshness,
    /// Why it would be cooked, if it is stale, or else why it last was.
    pub reason: String,
    /// Whether its cooked bytes are sound.
    pub artifact: Artifact,
    /// Why it failed to cook, or failed its check.
    pub problems: Vec<Error>,
    /// What its importer left out.
    pub warnings: Vec<Error>,
    /// The hash of its cooked bytes.
    pub digest: Option<Digest>,
    /// The other files that its source read.
    pub inputs: Vec<String>,
    /// The assets that it names, by path.
    pub dependencies: Vec<String>,
    /// The assets that name it.
    pub dependents: Vec<String>,
    /// A model's animation clips.
    pub clips: Vec<String>,
    /// A model's or a mesh's extent along each axis, in metres.
    pub size: Option<[f32; 3]>,
    /// The catalog's facts about it.
    pub facts: Map<String, Value>,
}

/// How an asset stands to its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Freshness {
    /// It is built in.
    NotNeeded,
    /// Its source has not been cooked.
    NotCooked,
    /// It is out of date, and a cook is running.
    Cooking,
    /// Cooking would change nothing.
    Current,
    /// Its source, or something that it was made from, has changed or gone.
    Stale,
    /// Its source has never cooked, and failed last time.
    Failed,
    /// Its source fails, and the catalog has the last version that did not.
    LastKnownGood,
    /// Telling would take building the game.
    #[default]
    Unknown,
}

/// Whether an asset's cooked bytes have its length and digest, and decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Artifact {
    /// They were not read, or their kind is not known.
    #[default]
    NotChecked,
    /// They do.
    Passed,
    /// They do not.
    Failed,
}

/// Describes every asset of a project in the order of their paths, then the built-in ones. `builtin` are the engine's
/// component schemas. `verify` also reads and checks all cooked bytes.
pub fn evidence(project: &Path, builtin: Vec<Schema>, verify: bool) -> Result<Vec<Evidence>> {
    evidence_verifying(project, builtin, |_| verify)
}

/// Likewise, checking the bytes of only some rows.
pub fn evidence_verifying(
    project: &Path,
    builtin: Vec<Schema>,
    verify: impl Fn(&Row) -> bool + Sync,
) -> Result<Vec<Evidence>> {
    let cache = Cache::of_project(project)?.with_ledger();
    let file = cache.cooked.join(Catalog::FILE);
    let catalog =
        if file.exists() { Catalog::decode(&files::read(&file, Catalog::FILE)?)? } else { Catalog::default() };
    let mut cook = Cook::new(Sources::scan(project)?, cache, Schemas { builtin, game: None });
    cook.only_looking = true;
    let sources = judge_sources(&mut cook, &catalog);
    Ok(describe(&cook.cache, &catalog, sources, verify))
}

/// Describes and checks what [`crate::cook_files`] has just left in `out`.
pub fn evidence_of_files(out: &Path, catalog: &Catalog) -> Vec<Evidence> {
    let cache = Cache::in_folder(out).with_ledger();
    let sources = catalog.rows().filter(|row| row.origin.key.is_empty()).map(|row| {
        let (path, reason) = (row.path.clone(), "it was asked for".into());
        let inputs = inputs(&cache, &path);
        (path.clone(), Evidence { path, freshness: Freshness::Current, reason, inputs, ..Evidence::default() })
    });
    describe(&cache, catalog, sources.collect(), |_| true)
}

fn inputs(cache: &Cache, path: &str) -> Vec<String> {
    cache.last_receipt(path).into_iter().flat_map(|last| last.inputs.into_keys()).collect()
}

/// `sources` has what holds for all the assets of each source.
fn describe(
    cache: &Cache,
    catalog: &Catalog,
    sources: BTreeMap<String, Evidence>,
    verify: impl Fn(&Row) -> bool + Sync,
) -> Vec<Evidence> {
    let builtin = BuiltinMesh::ALL.map(|mesh| (mesh.handle().guid(), mesh.name()));
    let paths: BTreeMap<_, _> = catalog.rows().map(|row| (row.guid, row.path.as_str())).chain(builtin).collect();
    let named = |guids: &[Guid]| guids.iter().filter_map(|guid| paths.get(guid)).map(|&path| path.into()).collect();
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for row in catalog.rows() {
        row.dependencies.iter().for_each(|&guid| users.entry(guid).or_default().push(row.path.clone()));
    }
    let orphan = Evidence { freshness: Freshness::Stale, reason: "its source is gone".into(), ..Evidence::default() };
    let rows = Vec::from_iter(catalog.rows()).into_par_iter().map(|row| {
        let corner = |end: &str| serde_json::from_value::<Vec3>(row.facts.get("bounds")?[end].clone()).ok();
        let mut evidence = Evidence {
            path: row.path.clone(),
            guid: Some(row.guid),
            kind: Some(row.kind.clone()),
            source: Some(row.origin.source.clone()),
            warnings: row.origin.diagnostics.clone(),
            digest: Some(row.digest),
            dependencies: named(&row.dependencies),
            clips: row.origin.relations.get("clips").map(|clips| named(clips)).unwrap_or_default(),
            size: corner("max").zip(corner("min")).map(|(max, min)| (max - min).into()),
            facts: row.facts.clone(),
            ..sources.get(&row.origin.source).unwrap_or(&orphan).clone()
        };
        if let Some(checked) = verify(row).then(|| check(cache, row)).flatten() {
            evidence.artifact = if checked.is_ok() { Artifact::Passed } else { Artifact::Failed };
            evidence.problems.extend(checked.err());
        }
        evidence
    });
    let mut all: Vec<_> = rows.collect();
    let listed: BTreeSet<_> = catalog.rows().map(|row| &row.origin.source).collect();
    all.extend(sources.into_values().filter(|source| !listed.contains(&source.path)));
    all.sort_by(|a, b| a.path.cmp(&b.path));
    all.extend(builtin.map(|(guid, name)| {
        let (path, guid, kind) = (name.into(), Some(guid), Some(Mesh::KIND.into()));
        Evidence { path, guid, kind, freshness: Freshness::NotNeeded, ..Evidence::default() }
    }));
    for evidence in &mut all {
        evidence.dependents = evidence.guid.and_then(|guid| users.remove(&guid)).unwrap_or_default();
    }
    all
}

/// What holds for all the assets of each source, by its path.
fn judge_sources(cook: &mut Cook, catalog: &Catalog) -> BTreeMap<String, Evidence> {
    let (sources, cache) = (cook.sources.list.clone(), &cook.cache);
    let found: Vec<_> = sources.par_iter().map(|source| cache.find(source)).collect();
    for (index, found) in
        found.iter().enumerate().filter(|&(index, _)| matches!(sources[index].importer.run, Run::Alone(_)))
    {
        // One that is out of date answers with its last good version, as one that failed does.
        let receipt = found.clone().and_then(|found| found.map_err(Error::game));
        cook.record(index, receipt.map(|receipt| Done { receipt, reason: None }));
    }
    let busy = cook.cache.is_busy();
    let judged = sources.iter().zip(found).map(|(source, found)| {
        let mut evidence = judge(cook, catalog, source, found);
        if busy && [Freshness::NotCooked, Freshness::Stale].contains(&evidence.freshness) {
            evidence.freshness = Freshness::Cooking;
        }
        (source.path.clone(), evidence)
    });
    judged.collect()
}

fn judge(
    cook: &mut Cook,
    catalog: &Catalog,
    source: &SourceFile,
    found: Result<Result<crate::cache::Receipt, String>>,
) -> Evidence {
    let entry = cook.cache.entry(&source.path).cloned().unwrap_or_default();
    let listed = catalog.find_path(&source.path).is_some();
    let last_failure =
        entry.failure.filter(|(_, then)| *then == cook.cache.fingerprint(source)).map(|failure| failure.0);
    let problems = Vec::from_iter(found.as_ref().err().cloned().or(last_failure));
    let (freshness, reason) = match found {
        Ok(Ok(receipt)) if problems.is_empty() && listed => {
            if receipt.rows.iter().any(|row| catalog.get(row.guid) != Some(row)) {
                (Freshness::Stale, "the catalog has another version".into())
            } else if receipt.links.schemas.is_some_and(|(_, of_game)| of_game) {
                (Freshness::Unknown, "it uses the game's components, which may have changed".into())
            } else {
                let changed = cook.changed_link(source, &receipt.links);
                changed.map_or((Freshness::Current, entry.reason), |reason| (Freshness::Stale, reason))
            }
        }
        Ok(Err(reason)) if problems.is_empty() && listed => (Freshness::Stale, reason),
        _ if problems.is_empty() => (Freshness::NotCooked, "it is new".into()),
        _ => (if listed { Freshness::LastKnownGood } else { Freshness::Failed }, entry.reason),
    };
    Evidence {
        path: source.path.clone(),
        guid: (!source.id.is_none()).then(|| source.guid("")),
        source: Some(source.path.clone()),
        inputs: inputs(&cook.cache, &source.path),
        freshness,
        reason,
        problems,
        ..Evidence::default()
    }
}

/// None if the bytes are whole, but of a kind that cannot be decoded here.
fn check(cache: &Cache, row: &Row) -> Option<Result<()>> {
    match cache.bytes(row) {
        Ok(bytes) => check_cooked(&AssetRef::from(row.clone()), &bytes),
        Err(error) => Some(Err(error)),
    }
}
