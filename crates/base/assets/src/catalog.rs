//! The list of every cooked asset, and where its bytes are.

use std::{collections::BTreeMap, fmt};

use oriel_core::{Error, Guid, Map, Result, Value, codes};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{BuiltinMesh, Source};

/// The BLAKE3 hash of an asset's cooked bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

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
    rows: BTreeMap<Guid, Row>,
    paths: BTreeMap<String, Guid>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    rows: Vec<Row>,
}

impl Catalog {
    /// Its file's name in a cooked folder.
    pub const FILE: &str = "catalog.json";

    /// A catalog of these rows.
    pub fn new(rows: impl IntoIterator<Item = Row>) -> Self {
        let rows: BTreeMap<_, _> = rows.into_iter().map(|row| (row.guid, row)).collect();
        Self { paths: rows.values().map(|row| (row.path.clone(), row.guid)).collect(), rows }
    }

    /// Reads the catalog of a cooked folder.
    pub async fn read(source: &dyn Source) -> Result<Self> {
        Self::decode(&source.read(Self::FILE, None).await?)
    }

    /// Reads its stored form.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let stored: Stored = serde_json::from_slice(bytes).map_err(|error| {
            Error::from(codes::FileMalformed { format: "catalog".into(), reason: error.to_string() })
                .in_file(Self::FILE)
        })?;
        Ok(Self::new(stored.rows))
    }

    /// Its stored form.
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(&Stored { format: 1, rows: self.rows().cloned().collect() }).expect("rows are plain data")
    }

    /// Its rows, in the order of their paths.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.paths.values().map(|guid| &self.rows[guid])
    }

    /// The row of this GUID.
    pub fn get(&self, guid: Guid) -> Option<&Row> {
        self.rows.get(&guid)
    }

    /// The row that a path or a GUID names.
    pub fn find(&self, name: &str) -> Result<&Row> {
        let guid = self.paths.get(name).copied().or_else(|| Guid::parse(name));
        guid.and_then(|guid| self.get(guid)).ok_or_else(|| {
            let real = self.paths.keys().map(String::as_str).chain(BuiltinMesh::ALL.map(BuiltinMesh::name));
            Error::from(codes::AssetNotFound { asset: name.into() }).with_nearest(name, real)
        })
    }
}

impl Digest {
    /// The digest of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hash = blake3::Hash::from_hex(String::deserialize(deserializer)?);
        hash.map(|hash| Self(hash.into())).map_err(de::Error::custom)
    }
}
