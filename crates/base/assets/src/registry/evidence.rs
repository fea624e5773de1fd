//! What is known about an asset, to the cooker or to a running game.
//!
//! Invariant: what was not checked is never reported as current or passed. A running game sees no sources, so it
//! never says `current`.

use oriel_core::{Error, Guid, Map, Result, Value, math::Vec3};
use serde::Serialize;

use super::{Registry, not_found};
use crate::{Digest, Row};

/// One asset, or one source that has none yet.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Freshness {
    /// It is built in, or the game made it.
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
    /// Telling would take building the game or, in a running game, reading the source.
    #[default]
    Unknown,
}

/// Whether an asset's cooked bytes have its length and digest, and decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Artifact {
    /// They were not read, or their kind is not known.
    #[default]
    NotChecked,
    /// They do.
    Passed,
    /// They do not.
    Failed,
}

impl Evidence {
    /// Adds what a catalog's row says. `path` names the assets that it refers to.
    #[doc(hidden)]
    pub fn with_row(self, row: &Row, path: impl Fn(Guid) -> Option<String>) -> Self {
        let named = |guids: &[Guid]| guids.iter().filter_map(|&guid| path(guid)).collect::<Vec<_>>();
        let corner = |end: &str| serde_json::from_value::<Vec3>(row.facts.get("bounds")?[end].clone()).ok();
        Self {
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
            ..self
        }
    }
}

impl Registry {
    /// Why this World lacks the latest edit of an asset: it did not cook, or did not load.
    pub fn problem(&self, guid: Guid) -> Option<&Error> {
        self.cook_failure(guid).or_else(|| self.failure(guid))
    }

    fn cook_failure(&self, guid: Guid) -> Option<&Error> {
        self.catalog.failures().get(&self.catalog.get(guid)?.origin.source)
    }

    /// All that this World can say of an asset. It reads nothing, so only one that was loaded has been checked.
    pub fn evidence(&self, guid: Guid) -> Result<Evidence> {
        let mut evidence = match self.catalog.get(guid) {
            Some(row) => Evidence::default().with_row(row, |guid| Some(self.path(guid))),
            None => Evidence {
                path: self.path(guid),
                guid: Some(guid),
                kind: Some(self.kind(guid).ok_or_else(|| not_found(guid))?.into()),
                digest: Some(self.describe(guid)?.digest),
                dependencies: self.dependencies(guid).iter().map(|&guid| self.path(guid)).collect(),
                size: self.outline(guid).map(|outline| (outline.bounds.max - outline.bounds.min).into()),
                ..Evidence::default()
            },
        };
        let all = self.catalog.rows().map(|row| row.guid).chain(self.made.keys().copied());
        evidence.dependents = all.filter(|&it| self.dependencies(it).contains(&guid)).map(|it| self.path(it)).collect();

        let slot = self.loads.slots.get(&guid);
        let held = slot.and_then(|slot| slot.held.as_ref());
        let outdated = held.is_some_and(|held| !self.is_present(guid, held));
        let decoded = held.filter(|_| !outdated).and_then(|held| held.decoded.as_ref());
        let failure = slot.and_then(|slot| slot.failure.as_ref()).or(decoded.and_then(|it| it.as_ref().err()));
        evidence.artifact = match (failure, decoded) {
            (Some(_), _) => Artifact::Failed,
            (None, Some(_)) => Artifact::Passed,
            (None, None) => Artifact::NotChecked,
        };
        let uncooked = self.cook_failure(guid);
        evidence.problems = uncooked.into_iter().chain(failure).cloned().collect();
        let (freshness, reason) = match (outdated, failure) {
            _ if evidence.source.is_none() => (Freshness::NotNeeded, "it has no source"),
            _ if uncooked.is_some() => (Freshness::LastKnownGood, "its source does not cook"),
            (true, Some(_)) => (Freshness::LastKnownGood, "its latest version did not load"),
            (true, None) => (Freshness::Stale, "its latest version is on its way"),
            (false, _) => (Freshness::Unknown, "a running game does not read sources"),
        };
        Ok(Evidence { freshness, reason: reason.into(), ..evidence })
    }
}
