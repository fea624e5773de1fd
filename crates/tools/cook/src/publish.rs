//! Makes one catalog from what cooked now and the last good version of what did not.
//!
//! Invariant: in a published catalog every dependency has a row, and no scene is nested in itself.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{BuiltinMesh, Catalog, Row, written::scene::NESTS};
use oriel_core::{Code, Error, Guid, Place, Result, codes};

use crate::{Report, cache::Entry, cook::Cook};

type Rows<'a> = BTreeMap<Guid, &'a Row>;

pub fn publish(mut cook: Cook) -> Result<(Catalog, Report)> {
    let mut before = None;
    // Sources whose last good version no longer fits with the rest.
    let mut dropped = BTreeSet::new();
    let font = crate::builtin::font_row(&cook)?;
    let catalog = loop {
        if cook.sources.in_project && cook.results.values().any(Result::is_err) {
            before.get_or_insert_with(|| cook.cache.catalog());
        }
        let rows = gather(&cook, before.as_ref(), &dropped);
        let mut faults = dangling(&cook, &rows);
        faults.extend(cycle(&cook, &rows));
        if faults.is_empty() {
            break Catalog::new(rows.into_values().cloned().chain(font)).with_scope(&cook.sources.scope);
        }
        for (path, error) in faults.into_iter().collect::<BTreeMap<_, _>>() {
            let index = cook.sources.list.iter().position(|source| source.path == path);
            match index.filter(|index| cook.results[index].is_ok()) {
                Some(index) => cook.record(index, Err(error)),
                None => drop(dropped.insert(path)),
            }
        }
    };

    let mut report = Report::default();
    let (mut entries, mut failures) = (BTreeMap::new(), BTreeMap::new());
    for (source, result) in cook.sources.list.iter().zip(cook.results.into_values()) {
        let mut entry =
            Entry { id: source.id, failure: None, ..cook.cache.entry(&source.path).cloned().unwrap_or_default() };
        match result {
            Ok(done) => {
                *if done.reason.is_some() { &mut report.cooked } else { &mut report.reused } += 1;
                report.warnings.extend_from_slice(&done.receipt.main().origin.diagnostics);
                let same = entry.key.replace(done.receipt.key) == Some(done.receipt.key);
                entry.reason = done.reason.unwrap_or(if same { entry.reason } else { "the cache had it".into() });
            }
            Err(error) => {
                // A game that does not build fails each of its scenes alike.
                if report.problems.last() != Some(&error) {
                    report.problems.push(error.clone());
                }
                failures.insert(source.path.clone(), error.clone());
                entry.failure = Some((error, cook.cache.fingerprint(source)));
            }
        }
        entries.insert(source.path.clone(), entry);
    }
    report.problems.sort_by_key(|problem| problem.code == Code::DependencyFailed);
    let catalog = catalog.with_failures(failures);
    cook.cache.publish(&catalog, entries)?;
    Ok((catalog, report))
}

/// The new rows, then the old rows of each source that failed, with whatever those still need.
fn gather<'a>(cook: &'a Cook, before: Option<&'a Catalog>, dropped: &BTreeSet<String>) -> Rows<'a> {
    let fresh = cook.results.values().flatten().flat_map(|done| &done.receipt.rows);
    let mut rows: Rows = fresh.map(|row| (row.guid, row)).collect();
    let Some(before) = before else { return rows };
    let failed = cook.results.iter().filter(|(_, result)| result.is_err()).map(|(&index, _)| &cook.sources.list[index]);
    let (paths, guids): (BTreeSet<_>, BTreeSet<_>) = failed.map(|source| (&source.path, source.guid(""))).unzip();
    let mut waiting: Vec<_> =
        before.rows().filter(|row| paths.contains(&row.origin.source) || guids.contains(&row.guid)).collect();
    let mut names: BTreeSet<_> = rows.values().map(|row| &row.path).collect();
    while let Some(row) = waiting.pop() {
        if !dropped.contains(&row.origin.source) && !rows.contains_key(&row.guid) && names.insert(&row.path) {
            rows.insert(row.guid, row);
            let named = row.dependencies.iter().chain(row.origin.relations.values().flatten());
            waiting.extend(named.filter_map(|&guid| before.get(guid)));
        }
    }
    rows
}

/// Puts `error` where the source of `row` names `guid`.
fn blame(cook: &Cook, row: &Row, guid: Guid, error: impl Fn(&str) -> Error) -> (String, Error) {
    let done = cook.owners.get(&row.guid).and_then(|index| cook.results[index].as_ref().ok());
    let link = done.and_then(|done| done.receipt.links.assets.iter().find(|(_, link)| link.target.guid == guid));
    let mut error = error(&link.map_or(guid.to_string(), |(name, _)| name.clone()));
    if let Some(&(line, column)) = link.and_then(|(_, link)| link.places.first()) {
        error = error.at(&Place { file: cook.sources.list[cook.owners[&row.guid]].shown.clone(), line, column });
    }
    (row.origin.source.clone(), error)
}

fn dangling(cook: &Cook, rows: &Rows) -> Vec<(String, Error)> {
    let builtin = BuiltinMesh::ALL.map(|mesh| mesh.handle().guid());
    let faults = rows.values().filter_map(|row| {
        let &lost = row.dependencies.iter().find(|guid| !rows.contains_key(guid) && !builtin.contains(guid))?;
        Some(blame(cook, row, lost, |name| codes::DependencyFailed { asset: name.into() }.into()))
    });
    faults.collect()
}

/// Finds a scene that is nested in itself, and blames a member that has just been edited.
fn cycle(cook: &Cook, rows: &Rows) -> Option<(String, Error)> {
    let mut cleared = BTreeSet::new();
    for &start in rows.values().filter(|row| row.origin.relations.contains_key(NESTS)) {
        let mut trail = vec![(start, 0)];
        while let Some((row, next)) = trail.last_mut() {
            let Some(guid) = row.origin.relations.get(NESTS).and_then(|nested| nested.get(*next)) else {
                cleared.insert(row.guid);
                trail.pop();
                continue;
            };
            *next += 1;
            let Some(&nested) = rows.get(guid).filter(|_| !cleared.contains(guid)) else { continue };
            let Some(first) = trail.iter().position(|(row, _)| row.guid == *guid) else {
                trail.push((nested, 0));
                continue;
            };
            let mut ring: Vec<_> = trail[first..].iter().map(|&(row, _)| row).collect();
            let before = cook.cache.catalog();
            let edited = ring.iter().position(|row| before.get(row.guid).is_none_or(|old| old.digest != row.digest));
            ring.rotate_left(edited.unwrap_or(0));
            ring.push(ring[0]);
            let chain = || ring.iter().map(|row| row.path.clone()).collect();
            return Some(blame(cook, ring[0], ring[1].guid, |_| codes::SceneCycle { chain: chain() }.into()));
        }
    }
    None
}
