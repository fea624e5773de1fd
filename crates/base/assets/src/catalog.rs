//! The list of every cooked asset, and where its bytes are.
//!
//! Invariant: rows that come from outside are checked as a whole before any is used, so a bad catalog or a bad change
//! never replaces a good one.

use std::collections::BTreeMap;

use oriel_core::{Error, Guid, Map, Result, SortedMap, SortedSet, Value, codes};
use serde::{Deserialize, Serialize, de};

use crate::{BuiltinMesh, Digest, Source};

/// A run of bytes in a pack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The pack's path from the catalog's folder.
    pub pack: String,
    /// Where the run starts.
    pub offset: u64,
    /// How long it is.
    pub length: u64,
}

/// One asset in a [`Catalog`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its identity.
    pub guid: Guid,
    /// Its kind, such as `mesh`.
    pub kind: String,
    /// Its source's path under `assets/`, then `#key` unless it is that source's main asset.
    pub path: String,
    /// The hash of its cooked bytes.
    pub digest: Digest,
    /// Where those are.
    pub location: Location,
    /// The assets that it names.
    pub dependencies: Vec<Guid>,
    /// What can be known without loading it, such as `triangles` or `width`.
    pub facts: Map<String, Value>,
    /// What it was cooked from.
    #[serde(default)]
    pub origin: Origin,
}

/// Where an asset came from, and what its importer had to say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Its source's path under `assets/`.
    pub source: String,
    /// Its key inside that source. Empty for the main asset.
    pub key: String,
    /// The hash of the source's bytes.
    pub revision: Option<Digest>,
    /// Other assets, by what they are to this one, such as `nests` or `clips`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub relations: BTreeMap<String, Vec<Guid>>,
    /// The importer's warnings. A source's main asset holds them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Error>,
}

/// Every cooked asset of a project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    scope: String,
    rows: SortedMap<Guid, Row>,
    paths: SortedMap<String, Guid>,
    failures: BTreeMap<String, Error>,
}

/// What changed between two revisions of a [`Catalog`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delta {
    /// The scope of both.
    pub scope: String,
    /// The revision that it applies to.
    pub from: Digest,
    /// The revision that it leads to.
    pub to: Digest,
    /// Rows that are new.
    pub added: Vec<Row>,
    /// Rows that differ.
    pub changed: Vec<Row>,
    /// Rows that are gone.
    pub removed: Vec<Guid>,
    /// All that [`Catalog::failures`] then gives.
    #[serde(default)]
    pub failures: BTreeMap<String, Error>,
}

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<Rows> {
    format: u64,
    #[serde(default)]
    scope: String,
    #[serde(default = "Option::default")]
    rows: Option<Rows>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    failures: BTreeMap<String, Error>,
}

fn malformed(reason: impl ToString) -> Error {
    Error::from(codes::FileMalformed { format: "catalog".into(), reason: reason.to_string() })
        .with_hint("run `oriel cook`, and copy the whole cooked folder again")
        .in_file(Catalog::FILE)
}

fn same(what: &str, wanted: impl ToString, found: impl ToString) -> Result<()> {
    let (wanted, found) = (wanted.to_string(), found.to_string());
    if wanted == found { Ok(()) } else { Err(codes::CatalogMismatch { what: what.into(), wanted, found }.into()) }
}

impl Catalog {
    /// Its file's name in a cooked folder.
    pub const FILE: &str = "catalog.json";

    /// A catalog of these rows, which are trusted.
    pub fn new(rows: impl IntoIterator<Item = Row>) -> Self {
        let rows = SortedMap::from_iter(rows.into_iter().map(|row| (row.guid, row)));
        Self { paths: rows.values().map(|row| (row.path.clone(), row.guid)).collect(), rows, ..Self::default() }
    }

    /// Says which project it belongs to.
    pub fn with_scope(self, scope: impl Into<String>) -> Self {
        Self { scope: scope.into(), ..self }
    }

    /// Says which sources did not cook.
    pub fn with_failures(self, failures: BTreeMap<String, Error>) -> Self {
        Self { failures, ..self }
    }

    /// Why each source that did not cook failed, by its path. Any rows that it has are its last good version.
    pub fn failures(&self) -> &BTreeMap<String, Error> {
        &self.failures
    }

    /// Reads the catalog of a cooked folder.
    pub async fn read(source: &dyn Source) -> Result<Self> {
        Self::decode(&source.read(Self::FILE, None).await?)
    }

    /// Reads and checks its stored form.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        // A later format may shape its rows otherwise, so the number is read first.
        let found = serde_json::from_slice::<Stored<de::IgnoredAny>>(bytes).map_err(malformed)?.format;
        if found > FORMAT {
            let error = codes::FormatTooNew { format: "catalog".into(), found, newest: FORMAT };
            return Err(Error::from(error).in_file(Self::FILE));
        }
        let stored: Stored<Vec<Row>> = serde_json::from_slice(bytes).map_err(malformed)?;
        let rows = stored.rows.ok_or_else(|| malformed("it has no `rows`"))?;
        Ok(Self::checked(rows)?.with_scope(stored.scope).with_failures(stored.failures))
    }

    /// A catalog of the same project with these rows in place of its own, once they are checked.
    pub(crate) fn with_rows(&self, rows: impl Iterator<Item = Row>) -> Result<Self> {
        Ok(Self::checked(rows.collect())?.with_scope(&self.scope).with_failures(self.failures.clone()))
    }

    fn checked(rows: Vec<Row>) -> Result<Self> {
        let mut guids = SortedSet::from_iter(BuiltinMesh::ALL.map(|mesh| mesh.handle().guid()));
        let mut paths = SortedSet::new();
        for row in &rows {
            let Location { pack, offset, length } = &row.location;
            let plain = |part: &str| {
                !part.is_empty()
                    && !part.starts_with('.')
                    && part.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c))
            };
            let fault = if row.guid.is_none() || !guids.insert(row.guid) || !paths.insert(&row.path) {
                "has no GUID and path of its own"
            } else if row.kind.is_empty() {
                "has no kind"
            } else if !pack.split('/').all(plain) || offset.checked_add(*length).is_none() {
                "is not in a pack inside the cooked folder"
            } else {
                continue;
            };
            return Err(malformed(format!("the row `{}` {fault}", row.path)));
        }
        if let Some(row) = rows.iter().find(|row| row.dependencies.iter().any(|guid| !guids.contains(guid))) {
            return Err(malformed(format!("the row `{}` depends on one that is not there", row.path)));
        }
        Ok(Self::new(rows))
    }

    /// Its stored form.
    pub fn encode(&self) -> Vec<u8> {
        let (scope, failures) = (self.scope.clone(), self.failures.clone());
        let stored = Stored { format: FORMAT, scope, rows: Some(Vec::from_iter(self.rows())), failures };
        serde_json::to_vec(&stored).expect("rows are plain data")
    }

    /// The name of its project.
    pub fn scope(&self) -> &str {
        &self.scope
    }

    /// The hash of its stored form.
    pub fn revision(&self) -> Digest {
        Digest::of(&self.encode())
    }

    /// What turns it into `newer`. None if they are the same.
    pub fn delta_to(&self, newer: &Self) -> Result<Option<Delta>> {
        same("scope", &self.scope, &newer.scope)?;
        let differing = newer.rows().filter(|row| self.get(row.guid) != Some(row)).cloned();
        let (changed, added) = differing.partition(|row| self.get(row.guid).is_some());
        let removed = self.rows().map(|row| row.guid).filter(|&guid| newer.get(guid).is_none()).collect();
        let delta = || Delta {
            scope: self.scope.clone(),
            from: self.revision(),
            to: newer.revision(),
            added,
            changed,
            removed,
            failures: newer.failures.clone(),
        };
        Ok((self != newer).then(delta))
    }

    /// Makes a change, or none of it. After a refusal, [`Self::refresh`] catches up.
    pub fn apply(&mut self, delta: &Delta) -> Result<()> {
        same("scope", &self.scope, &delta.scope)?;
        same("revision", self.revision(), delta.from)?;
        let mut rows = self.rows.clone();
        for guid in delta.removed.iter().chain(delta.changed.iter().map(|row| &row.guid)) {
            rows.remove(guid).ok_or_else(|| malformed(format!("a change names the row {guid}, which is not there")))?;
        }
        let new = delta.added.iter().chain(&delta.changed).cloned();
        let next = self.with_rows(rows.into_values().chain(new))?.with_failures(delta.failures.clone());
        same("revision", delta.to, next.revision())?;
        *self = next;
        Ok(())
    }

    /// Reads the catalog again, and says what changed. Call it whenever the folder may have been cooked. On an error
    /// it stays as it was.
    pub async fn refresh(&mut self, source: &dyn Source) -> Result<Option<Delta>> {
        let newer = Self::read(source).await?;
        let delta = self.delta_to(&newer)?;
        *self = newer;
        Ok(delta)
    }

    /// Its rows, in the order of their paths.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.paths.values().map(|guid| &self.rows[guid])
    }

    /// The row of this GUID.
    pub fn get(&self, guid: Guid) -> Option<&Row> {
        self.rows.get(&guid)
    }

    /// The row with exactly this path.
    pub fn find_path(&self, path: &str) -> Option<&Row> {
        self.get(*self.paths.get(path)?)
    }

    /// The row that a path or a GUID names.
    pub fn find(&self, name: &str) -> Result<&Row> {
        self.find_path(name).or_else(|| self.get(Guid::parse(name)?)).ok_or_else(|| {
            let real = self.paths.keys().map(String::as_str).chain(BuiltinMesh::ALL.map(BuiltinMesh::name));
            let error = Error::from(codes::AssetNotFound { asset: name.into() });
            match self.failures.get(name.split('#').next().unwrap_or(name)) {
                Some(failure) => error.with_hint("correct its source, which does not cook").with_cause(failure.clone()),
                None => error.with_nearest(name, real),
            }
        })
    }
}
