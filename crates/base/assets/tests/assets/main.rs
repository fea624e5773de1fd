//! Catalogs, the registry and the kinds, through the public API.

mod catalog;
mod kinds;
mod pictures;
mod registry;

use std::collections::BTreeMap;

use oriel_assets::{Catalog, Cooked, Digest, Location, Origin, Row};
use oriel_core::{Guid, Handle};

/// A cooked folder, with a pack for each asset.
#[derive(Clone, Default)]
struct Folder {
    rows: BTreeMap<Guid, Row>,
    files: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    fn put<T: Cooked>(&mut self, path: &str, asset: &T) -> Handle<T> {
        let (guid, bytes) = (Guid::NONE.derive("test").derive(path), asset.encode());
        let (digest, (source, key)) = (Digest::of(&bytes), path.split_once('#').unwrap_or((path, "")));
        let row = Row {
            guid,
            kind: T::KIND.into(),
            path: path.into(),
            digest,
            location: Location { pack: format!("packs/{digest}.pack"), offset: 0, length: bytes.len() as u64 },
            dependencies: asset.dependencies(),
            facts: Default::default(),
            origin: Origin { source: source.into(), key: key.into(), ..Origin::default() },
        };
        self.files.insert(row.location.pack.clone(), bytes);
        self.rows.insert(guid, row);
        self.publish();
        Handle::new(guid)
    }

    fn publish(&mut self) {
        self.files.insert(Catalog::FILE.into(), self.catalog().encode());
    }

    fn catalog(&self) -> Catalog {
        Catalog::new(self.rows.values().cloned()).with_scope("Game")
    }
}
