//! Turns verified bytes into assets: the engine's kinds, and those that a game adds.
//!
//! Invariant: a version is decoded as it arrives, so one that does not decode never replaces one that did. What a
//! game's decoder made is dropped with that decoder.

use std::sync::Arc;

use oriel_core::{Asset, Error, Guid, Handle, Result, codes};

use super::Registry;
use crate::{AssetRef, Decoded, Digest, Payload, kinds::decode_cooked};

/// Reads the cooked bytes of a game's own kind.
pub type Decoder = Box<dyn Fn(&[u8]) -> Result<Decoded> + Send + Sync>;

/// One version of an asset.
pub(super) struct Held {
    pub digest: Digest,
    /// Kept only for a game's own kind, whose decoder may come and go.
    bytes: Option<Arc<[u8]>>,
    /// None while its kind has no decoder. An error if one that came after the bytes refused them.
    pub decoded: Option<Result<Decoded>>,
}

impl Registry {
    /// An asset that was asked for, or None while it is on its way. While it is stale, this is its last version.
    pub fn get<T: Asset + Send + Sync>(&self, handle: Handle<T>) -> Result<Option<Arc<T>>> {
        let guid = self.of_kind(handle.guid(), T::KIND)?;
        self.held(guid)?.map(|held| self.typed(guid, held)).transpose()
    }

    /// Like [`Self::get`], for the cooked bytes of a game's own kind. It needs no decoder.
    pub fn bytes(&self, guid: Guid) -> Result<Option<Arc<[u8]>>> {
        let own = |held: &Held| held.bytes.clone().ok_or_else(|| self.wrong_kind(guid, "that the game added"));
        self.held(guid)?.map(own).transpose()
    }

    pub(super) fn typed<T: Asset + Send + Sync>(&self, guid: Guid, held: &Held) -> Result<Arc<T>> {
        let missing = || codes::AssetLoaderMissing { asset: self.path(guid), kind: T::KIND.into() };
        let decoded = held.decoded.clone().ok_or_else(missing)??;
        decoded.downcast().map_err(|_| self.wrong_kind(guid, std::any::type_name::<T>()))
    }

    fn wrong_kind(&self, guid: Guid, wanted: &str) -> Error {
        let found = self.kind(guid).unwrap_or("another").into();
        codes::AssetWrongKind { asset: self.path(guid), wanted: wanted.into(), found }.into()
    }

    /// Adds a kind of the game's own, and decodes those of it that have come already.
    pub fn add_decoder(&mut self, kind: &str, decoder: Decoder) -> Result<()> {
        let (guid, digest, payload) = (Guid::NONE, Digest::of(&[]), Payload::Inline(Vec::new()));
        let empty =
            AssetRef { guid, kind: kind.into(), name: String::new(), digest, dependencies: Vec::new(), payload };
        if self.decoders.contains_key(kind) || decode_cooked(&empty, &[]).is_some() {
            return Err(codes::DuplicateAssetLoader { kind: kind.into() }.into());
        }
        self.decoders.insert(kind.into(), decoder);
        self.decode_again(kind);
        Ok(())
    }

    /// Undoes [`Self::add_decoder`].
    pub fn remove_decoder(&mut self, kind: &str) {
        self.decoders.remove(kind);
        self.decode_again(kind);
    }

    fn decode_again(&mut self, kind: &str) {
        for (guid, slot) in self.loads.slots.iter_mut() {
            let row = self.catalog.get(*guid).filter(|row| row.kind == kind);
            if let (Some(row), Some(Held { bytes: Some(bytes), decoded, .. })) = (row, &mut slot.held) {
                *decoded = self.decoders.get(kind).map(|decoder| decoder(bytes).map_err(|it| it.in_file(&row.path)));
            }
        }
    }

    pub(super) fn decode(&self, asset: &AssetRef, bytes: Vec<u8>) -> Result<Held> {
        let (decoded, bytes) = match decode_cooked(asset, &bytes) {
            Some(decoded) => (Some(decoded), None),
            None => (self.decoders.get(&asset.kind).map(|decoder| decoder(&bytes)), Some(bytes.into())),
        };
        let decoded = decoded.transpose().map_err(|error| error.in_file(&asset.name))?;
        Ok(Held { digest: asset.digest, bytes, decoded: decoded.map(Ok) })
    }
}
