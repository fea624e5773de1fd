//! What is known about each asset, found out without cooking.
//!
//! Invariant: this writes nothing, and what it could not check is never reported as current or passed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use oriel_assets::{Artifact, AssetRef, BuiltinMesh, Catalog, Evidence, Freshness, Mesh, Row, check_cooked};
use oriel_core::{Asset, Error, Result, schema::Schema};
use rayon::prelude::*;

use crate::{
    Schemas,
    cache::Cache,
    cook::{Cook, Done},
    files,
    import::Run,
    references::locate,
    source::{SourceFile, Sources},
};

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
    let mut cook = Cook::new(Sources::scan(project)?.fault_copies(&cache), cache, Schemas { builtin, game: None });
    cook.only_looking = true;
    let sources = judge_sources(&mut cook, &catalog);
    let mut readers = readers(&cook.sources, &sources);
    let mut all = describe(&cook.cache, &catalog, sources, verify);
    for evidence in &mut all {
        let mut more = readers.remove(&evidence.path).unwrap_or_default();
        more.retain(|reader| !evidence.dependents.contains(reader));
        evidence.dependents.extend(more);
    }
    Ok(all)
}

/// For each source, the others that read its file. A model cooks its own copy of an image, but needs it all the same.
fn readers(sources: &Sources, judged: &BTreeMap<String, Evidence>) -> BTreeMap<String, BTreeSet<String>> {
    let mut readers = BTreeMap::<_, BTreeSet<_>>::new();
    for source in &sources.list {
        let files = judged[&source.path].inputs.iter().filter_map(|input| locate(source, input).ok()?);
        for &index in files.filter(|file| *file != source.file).filter_map(|file| sources.by_file.get(&file)) {
            readers.entry(sources.list[index].path.clone()).or_default().insert(source.path.clone());
        }
    }
    readers
}

/// Describes and checks what [`crate::cook_files`] has just left in `out`.
pub fn evidence_of_files(out: &Path, catalog: &Catalog) -> Vec<Evidence> {
    let cache = Cache::in_folder(out).with_ledger();
    let sources = catalog.rows().filter(|row| row.origin.key.is_empty()).map(|row| {
        let mut evidence = standing(&row.path, Freshness::Current, "it was asked for".into());
        evidence.inputs = inputs(&cache, &row.path);
        (row.path.clone(), evidence)
    });
    describe(&cache, catalog, sources.collect(), |_| true)
}

fn standing(path: &str, freshness: Freshness, reason: String) -> Evidence {
    let mut evidence = Evidence::default();
    (evidence.path, evidence.freshness, evidence.reason) = (path.into(), freshness, reason);
    evidence
}

fn inputs(cache: &Cache, path: &str) -> Vec<String> {
    let Some(last) = cache.last_receipt(path) else { return Vec::new() };
    last.inputs.keys().chain(last.modules.iter().flat_map(|modules| modules.found())).cloned().collect()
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
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for row in catalog.rows() {
        row.dependencies.iter().for_each(|&guid| users.entry(guid).or_default().push(row.path.clone()));
    }
    let orphan = standing("", Freshness::Stale, "its source is gone".into());
    let own = standing("", Freshness::Current, "the project shows text".into());
    let rows = Vec::from_iter(catalog.rows()).into_par_iter().map(|row| {
        let sourceless = if row.path == oriel_assets::Font::BUILTIN { &own } else { &orphan };
        let of_source = sources.get(&row.origin.source).unwrap_or(sourceless).clone();
        let mut evidence = of_source.with_row(row, |guid| paths.get(&guid).map(|&path| path.into()));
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
        let mut evidence = standing(name, Freshness::NotNeeded, String::new());
        (evidence.guid, evidence.kind) = (Some(guid), Some(Mesh::KIND.into()));
        evidence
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
    let mut evidence = standing(&source.path, freshness, reason);
    (evidence.guid, evidence.source) = ((!source.id.is_none()).then(|| source.guid("")), Some(source.path.clone()));
    (evidence.inputs, evidence.problems) = (inputs(&cook.cache, &source.path), problems);
    evidence
}

/// None if the bytes are whole, but of a kind that cannot be decoded here.
fn check(cache: &Cache, row: &Row) -> Option<Result<()>> {
    match cache.bytes(row) {
        Ok(bytes) => check_cooked(&AssetRef::from(row.clone()), &bytes),
        Err(error) => Some(Err(error)),
    }
}
