//! What a World knows of a clip without loading it.

use std::{collections::BTreeMap, sync::Arc};

use oriel_assets::{AssetRef, Audio, Cooked, Payload, Registry};
use oriel_core::{Asset, Guid, Result, codes};

/// Clips that a game makes come and go, so only this many are remembered.
const MOST_KNOWN: usize = 1024;

pub(crate) struct Known {
    pub asset: AssetRef,
    pub seconds: f32,
}

impl Known {
    /// Whether the catalog has another version by now. One that the game made lasts as long as it plays.
    pub fn is_stale(&self, registry: &Registry) -> bool {
        registry.catalog().get(self.asset.guid).is_some_and(|row| row.digest != self.asset.digest)
    }
}

#[derive(Default)]
pub(crate) struct Clips(BTreeMap<Guid, Arc<Known>>);

impl Clips {
    pub fn get(&mut self, registry: &Registry, guid: Guid) -> Result<Arc<Known>> {
        let asset = registry.describe(guid)?;
        if let Some(known) = self.0.get(&guid).filter(|known| known.asset.digest == asset.digest) {
            return Ok(known.clone());
        }
        if asset.kind != Audio::KIND {
            let AssetRef { name, kind, .. } = asset;
            return Err(codes::AssetWrongKind { asset: name, wanted: Audio::KIND.into(), found: kind }.into());
        }
        let listed = registry.catalog().get(guid).and_then(|row| row.facts.get("seconds")?.as_f64());
        let seconds = match (listed, &asset.payload) {
            (None, Payload::Inline(bytes)) => Audio::decode(bytes, &asset.name)?.facts()["seconds"].as_f64(),
            _ => listed,
        };
        let lacking = || codes::AssetCorrupt { asset: asset.name.clone(), reason: "it has no length".into() };
        let seconds = seconds.map(|seconds| seconds as f32).filter(|seconds| *seconds > 0.0).ok_or_else(lacking)?;
        if self.0.len() == MOST_KNOWN {
            self.0.clear();
        }
        let known = Arc::new(Known { asset, seconds });
        self.0.insert(guid, known.clone());
        Ok(known)
    }
}
