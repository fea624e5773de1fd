//! Packs and instances as one run of bytes: a mark, a format, the length of their rows, those as JSON, then each asset.
//!
//! Invariant: restoring runs no code, and trusts nothing until its digest, its kind's check and its GUID have passed.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{AssetRef, BuiltinMesh, Location, Package, Row, check_cooked};
use oriel_core::{Error, Result, codes};

use crate::{PackEntry, Packs, packs::id};

const MARK: &[u8; 4] = b"ORPS";
const FORMAT: u32 = 1;
const NAME: &str = "snapshot of packs";

fn malformed(reason: impl ToString) -> Error {
    Error::from(codes::FileMalformed { format: NAME.into(), reason: reason.to_string() }).with_hint("export it again")
}

impl Packs<'_> {
    /// Some packs and instances, and any others that they need. With no names, all of them.
    pub fn export(&self, names: &[String]) -> Result<Vec<u8>> {
        let mut waiting = names.iter().map(|name| Ok(self.get(name)?.name)).collect::<Result<Vec<_>>>()?;
        if names.is_empty() {
            waiting.extend(self.list().into_iter().map(|instance| instance.name));
        }
        let (registry, mut chosen) = (&*self.registry, BTreeSet::new());
        while let Some(name) = waiting.pop() {
            if chosen.insert(name.clone()) {
                let needed = registry.package(&name).flat_map(|(row, _)| &row.dependencies);
                let rows = needed.filter_map(|&guid| registry.packed(guid).and(registry.catalog().get(guid)));
                waiting.extend(rows.map(|row| row.origin.source.clone()));
            }
        }
        let (mut rows, mut payload) = (Vec::new(), Vec::new());
        for (row, bytes) in chosen.iter().flat_map(|name| registry.package(name)) {
            rows.push(Row {
                location: Location { offset: payload.len() as u64, ..row.location.clone() },
                ..row.clone()
            });
            payload.extend_from_slice(bytes);
        }
        let rows = serde_json::to_vec(&rows).expect("rows are plain data");
        Ok([MARK, &FORMAT.to_le_bytes(), &(rows.len() as u32).to_le_bytes(), &rows[..], &payload].concat())
    }

    /// Adds all that a snapshot holds, with the same GUIDs, in place of whatever has their names.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<Vec<PackEntry>> {
        let packages = decode(snapshot)?;
        let rows = || packages.values().flatten().map(|(row, _)| row);
        let builtin = BuiltinMesh::ALL.map(|mesh| mesh.handle().guid());
        let known: BTreeSet<_> =
            rows().chain(self.registry.catalog().rows()).map(|row| row.guid).chain(builtin).collect();
        for row in rows() {
            if let Some(lost) = row.dependencies.iter().find(|guid| !known.contains(guid)) {
                let hint =
                    format!("restore it in the project that it came from: `{}` needs this asset of it", row.path);
                return Err(Error::from(codes::AssetNotFound { asset: lost.to_string() }).with_hint(hint));
            }
        }
        let names: BTreeSet<_> = packages.keys().cloned().collect();
        self.put_all(Vec::from_iter(packages))?;
        Ok(self.list().into_iter().filter(|instance| names.contains(&instance.name)).collect())
    }
}

fn decode(snapshot: &[u8]) -> Result<BTreeMap<String, Package>> {
    let header = snapshot.strip_prefix(MARK).and_then(<[u8]>::split_first_chunk::<8>);
    let (header, rest) = header.ok_or_else(|| malformed("it does not start as one does"))?;
    let [format, length] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header).map(u32::from_le_bytes);
    if format > FORMAT {
        return Err(codes::FormatTooNew { format: NAME.into(), found: format.into(), newest: FORMAT.into() }.into());
    }
    let (rows, mut payload) = rest.split_at_checked(length as usize).ok_or_else(|| malformed("it is cut short"))?;
    let mut packages = BTreeMap::<_, Package>::new();
    for row in serde_json::from_slice::<Vec<Row>>(rows).map_err(malformed)? {
        let split = usize::try_from(row.location.length).ok().and_then(|length| payload.split_at_checked(length));
        let (bytes, asset);
        ((bytes, payload), asset) = (split.ok_or_else(|| malformed("it is cut short"))?, AssetRef::from(row.clone()));
        let checked = asset
            .verify(bytes)
            .and_then(|()| check_cooked(&asset, bytes).unwrap_or(Err(malformed("a kind is unknown"))));
        checked.map_err(|error| error.with_hint("export it again, with this version of Oriel"))?;
        let (name, key) = row.path.split_once('#').unwrap_or((&row.path, ""));
        if (name, key) != (&row.origin.source, &row.origin.key) || row.guid != id(name).derive(key) {
            return Err(malformed(format!("`{}` has the GUID or the origin of another", row.path)));
        }
        packages.entry(row.origin.source.clone()).or_default().push((row, bytes.into()));
    }
    match packages.iter().find(|(_, package)| package.iter().all(|(row, _)| !row.origin.key.is_empty())) {
        Some((name, _)) => Err(malformed(format!("`{name}` has no main asset"))),
        None => Ok(packages),
    }
}
