//! Follows the catalog, and adds packages that were made at run time to it.
//!
//! Invariant: cooked rows and packed rows are checked together, so a change to either is taken whole or not at all.

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::{Error, Guid, Map, Result, SortedMap, Value};
use serde::Serialize;

use super::Registry;
use crate::{Catalog, Digest, Location, Origin, Row};

/// Rows that were made at run time, with their bytes.
pub type Package = Vec<(Row, Vec<u8>)>;

/// One asset of the catalog.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AssetRow {
    /// Its identity.
    pub guid: Guid,
    /// Its kind, such as `mesh`.
    pub kind: String,
    /// Its source's path under `assets/`, then `#key` unless it is that source's main asset.
    pub path: String,
    /// The pack file that holds its cooked bytes, or the package that was added at run time.
    pub package: String,
    /// Its source's path under `assets/`.
    pub source: String,
    /// Its key inside that source. Empty for the main asset.
    pub key: String,
    /// The hash of the source's bytes.
    pub revision: Option<Digest>,
    /// The hash of its cooked bytes.
    pub digest: Digest,
    /// The assets that load with it.
    pub dependencies: Vec<Guid>,
    /// Other assets, by what they are to this one, such as `nests` or `clips`.
    pub relations: BTreeMap<String, Vec<Guid>>,
    /// Its importer's warnings.
    pub diagnostics: Vec<Error>,
    /// What is known without loading it, such as `triangles` or `width`.
    pub facts: Map<String, Value>,
}

/// What happened to one row, or to a source that has none.
pub struct RowNews {
    /// None for a source that has never cooked.
    pub guid: Guid,
    /// Its path.
    pub path: String,
    /// Its kind, if it has one.
    pub kind: String,
    /// What happened.
    pub change: RowChange,
}

/// What can happen to a row.
#[derive(Clone, Copy)]
pub enum RowChange {
    /// It is new.
    Added,
    /// It has other bytes or another path.
    Changed,
    /// It is gone.
    Removed,
    /// Its source stopped cooking, or fails in another way.
    Broken,
}

impl Registry {
    /// Every row, in the order of their paths.
    pub fn list(&self) -> impl Iterator<Item = AssetRow> {
        self.catalog.rows().cloned().map(|Row { guid, kind, path, digest, location, dependencies, facts, origin }| {
            let Origin { source, key, revision, relations, diagnostics } = origin;
            let package = self.packed.get(&guid).map_or(location.pack, |packed| packed.0.clone());
            AssetRow {
                guid,
                kind,
                path,
                package,
                source,
                key,
                revision,
                digest,
                dependencies,
                relations,
                diagnostics,
                facts,
            }
        })
    }

    /// Takes on a later catalog, or none of it, and fetches the new version of whatever is loaded.
    pub fn adopt(&mut self, cooked: &Catalog) -> Result<()> {
        let packed = self.catalog.rows().filter(|row| self.packed.contains_key(&row.guid));
        let next = cooked.with_rows(cooked.rows().chain(packed).cloned())?;
        self.switch_to(next, |_| {})
    }

    /// Replaces all the assets of some packages that were made at run time, or none. An empty list withdraws one.
    pub fn put_packages(&mut self, packages: Vec<(String, Package)>) -> Result<()> {
        let names = BTreeSet::from_iter(packages.iter().map(|(name, _)| name.clone()));
        let others =
            self.catalog.rows().filter(|row| self.packed.get(&row.guid).is_none_or(|it| !names.contains(&it.0)));
        let own = packages.iter().flat_map(|(_, assets)| assets).map(|(row, bytes)| {
            let location = Location { pack: "run-time".into(), offset: 0, length: bytes.len() as u64 };
            Row { location, digest: Digest::of(bytes), ..row.clone() }
        });
        let next = self.catalog.with_rows(others.cloned().chain(own));
        let next = next.map_err(|error| {
            error.with_hint("give the package's assets names that are free, and all that they need")
        })?;
        self.switch_to(next, |packed| {
            packed.retain(|_, (owner, _)| !names.contains(owner));
            for (name, assets) in packages {
                packed.extend(assets.into_iter().map(|(row, bytes)| (row.guid, (name.clone(), bytes))));
            }
        })
    }

    /// The bytes of an asset, if it is of such a package.
    pub fn packed(&self, guid: Guid) -> Option<&[u8]> {
        self.packed.get(&guid).map(|(_, bytes)| &bytes[..])
    }

    /// The rows and bytes that [`Self::put_packages`] was last given for a package.
    pub fn package(&self, package: &str) -> impl Iterator<Item = (&Row, &[u8])> {
        self.catalog.rows().filter_map(move |row| {
            self.packed.get(&row.guid).filter(|(owner, _)| owner == package).map(|(_, bytes)| (row, &bytes[..]))
        })
    }

    fn switch_to(&mut self, next: Catalog, pack: impl FnOnce(&mut SortedMap<Guid, (String, Vec<u8>)>)) -> Result<()> {
        let Some(delta) = self.catalog.delta_to(&next)? else { return Ok(()) };
        let before = std::mem::replace(&mut self.catalog, next);
        pack(&mut self.packed);

        // A pack that was rewritten moves its unchanged assets too, which is no news.
        let differs =
            |row: &&Row| before.get(row.guid).is_some_and(|it| it.digest != row.digest || it.path != row.path);
        let added = delta.added.iter().map(|row| (row, RowChange::Added));
        let changed = delta.changed.iter().filter(differs).map(|row| (row, RowChange::Changed));
        let removed = delta.removed.iter().filter_map(|&guid| Some((before.get(guid)?, RowChange::Removed)));
        let first = self.news.len();
        self.news.extend(added.chain(changed).chain(removed).map(|(row, change)| RowNews {
            guid: row.guid,
            path: row.path.clone(),
            kind: row.kind.clone(),
            change,
        }));
        let retried = delta.changed.iter().map(|row| row.guid).filter(|&guid| self.has_failed(guid));
        self.renew(self.news[first..].iter().map(|news| news.guid).chain(retried).collect());

        for (source, _) in delta.failures.iter().filter(|&(source, error)| before.failures().get(source) != Some(error))
        {
            let (guid, kind) =
                self.catalog.find_path(source).map(|row| (row.guid, row.kind.clone())).unwrap_or_default();
            self.news.push(RowNews { guid, path: source.clone(), kind, change: RowChange::Broken });
        }
        Ok(())
    }

    /// What has happened to rows since the last call.
    pub fn take_news(&mut self) -> Vec<RowNews> {
        std::mem::take(&mut self.news)
    }
}
