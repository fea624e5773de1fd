//! What has been cooked before, found by content.
//!
//! Invariant: a receipt is written after its pack, under a key that hashes everything known before importing. What
//! the import then read is listed in the receipt, and checked before it is reused. All of this can be deleted.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, SystemTime},
};

use oriel_assets::{AssetRef, Catalog, Cooked, Digest, Location, Material, MeshPart, Origin, Row};
use oriel_core::{Error, Guid, Result, json};
use serde::{Deserialize, Serialize};

use crate::{
    files,
    import::{Import, script::Modules},
    link::Links,
    references::locate,
    source::SourceFile,
};

/// Raise this when an importer gives other bytes for the same source.
const REVISION: u32 = 6;
/// A pack starts with its mark and its format.
const PACK_HEADER: &[u8] = b"ORPK\x01\0\0\0";
/// How long a pack outlives its use, for games that are still running and edits that are undone.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

/// What was cooked from what.
#[derive(Clone, Serialize, Deserialize)]
pub struct Receipt {
    /// Its name in the cache.
    pub key: Digest,
    /// The other files that were asked for, as the source spells them. None for one that was missing.
    pub inputs: BTreeMap<String, Option<Digest>>,
    /// What linking read, for a source that is a program.
    pub modules: Option<Modules>,
    pub links: Links,
    /// Never empty. The main asset is last, and ends the pack.
    pub rows: Vec<Row>,
}

/// How the last cook of one source went.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub id: Guid,
    /// The receipt of its last good version.
    pub key: Option<Digest>,
    /// Why that was cooked.
    pub reason: String,
    /// Why it failed, and its fingerprint then.
    pub failure: Option<(Error, Option<Digest>)>,
}

/// A file's length and times, which stand for its digest until they change.
type Stamp = (u64, SystemTime, (i64, i64));

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    format: u32,
    sources: BTreeMap<String, Entry>,
    stamps: BTreeMap<String, (Stamp, Digest)>,
}

/// A cooked folder, and the receipts of what is in it.
pub struct Cache<'a> {
    pub cooked: PathBuf,
    folder: PathBuf,
    cooker: Digest,
    ledger: Ledger,
    stamps: Mutex<BTreeMap<String, (Stamp, Digest)>>,
    distrust: Box<dyn Fn(&str) -> bool + Sync + 'a>,
    lock: Option<fs::File>,
}

impl Receipt {
    pub fn main(&self) -> &Row {
        &self.rows[self.rows.len() - 1]
    }
}

impl<'a> Cache<'a> {
    pub fn of_project(project: &Path) -> Result<Self> {
        fs::metadata(project).map_err(files::failure(project))?;
        Ok(Self::at(project.join(".oriel/cooked"), project.join(".oriel/cache")))
    }

    pub fn in_folder(out: &Path) -> Self {
        Self::at(out.into(), out.join("cache"))
    }

    fn at(cooked: PathBuf, folder: PathBuf) -> Self {
        // A kind that gains a field changes the cooker too.
        let shapes = json!([
            env!("CARGO_PKG_VERSION"),
            REVISION,
            Material::default().encode(),
            MeshPart::default(),
            oriel_shade::revision(),
            crate::import::particles::revision()
        ]);
        let (cooker, (ledger, stamps, lock)) = (Digest::of(shapes.to_string().as_bytes()), Default::default());
        Self { cooked, folder, cooker, ledger, stamps, distrust: Box::new(|_| false), lock }
    }

    /// Waits for any other cook of this folder, then reads what the last one left.
    pub fn lock(mut self) -> Result<Self> {
        for folder in [self.cooked.join("packs"), self.folder.join("receipts")] {
            fs::create_dir_all(&folder).map_err(files::failure(&folder))?;
        }
        let file = self.folder.join("lock");
        let lock = fs::File::create(&file).and_then(|lock| lock.lock().map(|()| lock));
        self.lock = Some(lock.map_err(files::failure(&file))?);
        Ok(self.with_ledger())
    }

    /// Reads what the last cook left.
    pub fn with_ledger(self) -> Self {
        let bytes = fs::read(self.folder.join("ledger.json")).unwrap_or_default();
        let ledger = serde_json::from_slice(&bytes).ok().filter(|ledger: &Ledger| ledger.format == 1);
        Self { ledger: ledger.unwrap_or_default(), ..self }
    }

    /// Has the sources whose paths pass `distrust` cooked again, whatever is cached.
    pub fn distrusting(self, distrust: impl Fn(&str) -> bool + Sync + 'a) -> Self {
        Self { distrust: Box::new(distrust), ..self }
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        self.ledger.sources.get(path)
    }

    pub fn id_before(&self, path: &str) -> Option<Guid> {
        self.entry(path).map(|entry| entry.id)
    }

    /// The catalog that is published now. Empty if there is none that can be read.
    pub fn catalog(&self) -> Catalog {
        let bytes = fs::read(self.cooked.join(Catalog::FILE)).unwrap_or_default();
        Catalog::decode(&bytes).unwrap_or_default()
    }

    /// A row's cooked bytes, once they have passed its length and digest.
    pub fn bytes(&self, row: &Row) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = fs::File::open(self.cooked.join(&row.location.pack)).and_then(|mut pack| {
            pack.seek(SeekFrom::Start(row.location.offset))?;
            pack.take(row.location.length).read_to_end(&mut bytes)
        });
        read.map_err(files::failure(&row.location.pack))?;
        AssetRef::from(row.clone()).verify(&bytes).map(|()| bytes)
    }

    fn digest(&self, file: &Path, shown: &str) -> Result<Digest> {
        let metadata = files::examine(file, shown)?;
        let modified = metadata.modified().map_err(files::failure(shown))?;
        // Tools that copy files put the old modification time back, but cannot do so for this one.
        #[cfg(unix)]
        let changed =
            (std::os::unix::fs::MetadataExt::ctime(&metadata), std::os::unix::fs::MetadataExt::ctime_nsec(&metadata));
        #[cfg(not(unix))]
        let changed = (0, 0);
        let (name, stamp) = (file.to_string_lossy().into_owned(), (metadata.len(), modified, changed));
        // A file written just now could be written again within the clock's resolution.
        let settled = modified > SystemTime::UNIX_EPOCH && modified.elapsed().is_ok_and(|age| age.as_secs() >= 2);
        let digest = match self.ledger.stamps.get(&name) {
            Some(&(known, digest)) if known == stamp => digest,
            _ => Digest::of(&files::read(file, shown)?),
        };
        if settled {
            self.stamps.lock().expect("inserting does not panic").insert(name, (stamp, digest));
        }
        Ok(digest)
    }

    fn key(&self, source: &SourceFile, content: Digest) -> Digest {
        Digest::of(json!([self.cooker, source.path, source.id, source.settings, content]).to_string().as_bytes())
    }

    /// Changes when the source, its sidecar or the engine does.
    pub fn fingerprint(&self, source: &SourceFile) -> Option<Digest> {
        self.digest(&source.file, &source.shown).ok().map(|content| self.key(source, content))
    }

    /// Whether a cook holds the lock now.
    pub fn is_busy(&self) -> bool {
        fs::File::open(self.folder.join("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// The receipt of a source's last good version.
    pub fn last_receipt(&self, path: &str) -> Option<Receipt> {
        self.receipt(self.entry(path)?.key?)
    }

    fn receipt(&self, key: Digest) -> Option<Receipt> {
        let bytes = fs::read(self.folder.join(format!("receipts/{key}.json"))).ok()?;
        serde_json::from_slice(&bytes).ok().filter(|receipt: &Receipt| !receipt.rows.is_empty())
    }

    /// The receipt that stands for a source's files as they are now, or else why it has to be cooked.
    pub fn find(&self, source: &SourceFile) -> Result<Result<Receipt, String>> {
        if let Some(fault) = &source.fault {
            return Err(fault.clone());
        }
        let content = self.digest(&source.file, &source.shown)?;
        if (self.distrust)(&source.path) {
            return Ok(Err("it was asked for".into()));
        }
        let Some(receipt) = self.receipt(self.key(source, content)) else {
            let last = self.last_receipt(&source.path);
            return Ok(Err(match last {
                None => "it is new".into(),
                Some(last) if last.main().origin.revision != Some(content) => "it changed".into(),
                Some(_) => "its sidecar or the engine changed".into(),
            }));
        };
        for (reference, &before) in &receipt.inputs {
            let now = locate(source, reference)?.map(|file| self.digest(&file, reference)).transpose()?;
            if now != before {
                return Ok(Err(format!("`{reference}` changed")));
            }
        }
        let digest = |file: &Path| self.digest(file, "").ok();
        if let Some(reason) = receipt.modules.as_ref().and_then(|modules| modules.change(source, digest)) {
            return Ok(Err(reason));
        }
        let Location { pack, offset, length } = &receipt.main().location;
        let whole =
            fs::metadata(self.cooked.join(pack)).is_ok_and(|found| found.len().checked_sub(*offset) == Some(*length));
        Ok(if whole { Ok(receipt) } else { Err("its pack is missing or cut short".into()) })
    }

    /// Writes the pack and the receipt of a finished import.
    pub fn store(&self, import: Import, content: Digest, links: Links) -> Result<Receipt> {
        let Import { source, products, inputs, modules, warnings, .. } = import;
        let mut pack = PACK_HEADER.to_vec();
        let mut rows = Vec::new();
        for product in products {
            let (key, bytes) = (product.key, product.bytes);
            let main = key.is_empty();
            rows.push(Row {
                guid: source.guid(&key),
                kind: product.kind,
                path: if main { source.path.clone() } else { format!("{}#{key}", source.path) },
                digest: Digest::of(&bytes),
                location: Location { pack: String::new(), offset: pack.len() as u64, length: bytes.len() as u64 },
                dependencies: product.dependencies,
                facts: product.facts,
                origin: Origin {
                    source: source.path.clone(),
                    key,
                    revision: Some(content),
                    relations: product.relations,
                    diagnostics: if main { warnings.clone() } else { Vec::new() },
                },
            });
            pack.extend_from_slice(&bytes);
        }
        assert!(rows.last().is_some_and(|row| row.origin.key.is_empty()), "an importer adds its main asset last");
        let name = format!("packs/{}.pack", &Digest::of(&pack).to_string()[..32]);
        files::replace(&self.cooked.join(&name), &pack)?;
        rows.iter_mut().for_each(|row| row.location.pack.clone_from(&name));
        let receipt = Receipt { key: self.key(source, content), inputs, modules, links, rows };
        let bytes = serde_json::to_vec(&receipt).expect("a receipt is plain data");
        files::replace(&self.folder.join(format!("receipts/{}.json", receipt.key)), &bytes)?;
        Ok(receipt)
    }

    /// Writes the pack of an asset that has no source, and gives its row.
    pub fn store_builtin(&self, guid: Guid, name: &str, product: oriel_pack::Product) -> Result<Row> {
        let (digest, length) = (Digest::of(&product.bytes), product.bytes.len() as u64);
        let pack = format!("packs/{:.32}.pack", digest.to_string());
        files::update(&self.cooked.join(&pack), &[PACK_HEADER, &product.bytes].concat())?;
        let location = Location { pack, offset: PACK_HEADER.len() as u64, length };
        let (kind, facts, origin) = (product.kind, product.facts, Origin { source: name.into(), ..Origin::default() });
        Ok(Row { guid, kind, path: name.into(), digest, location, dependencies: Vec::new(), facts, origin })
    }

    /// Publishes a catalog whose packs are all written, then records how each source went.
    pub fn publish(&self, catalog: &Catalog, sources: BTreeMap<String, Entry>) -> Result<()> {
        let (file, bytes) = (self.cooked.join(Catalog::FILE), catalog.encode());
        let before = fs::read(&file).unwrap_or_default();
        let stamps = std::mem::take(&mut *self.stamps.lock().expect("inserting does not panic"));
        let ledger = Ledger { format: 1, sources, stamps };
        if before != bytes {
            files::replace(&file, &bytes)?;
            self.sweep(catalog, &Catalog::decode(&before).unwrap_or_default(), &ledger);
        }
        let bytes = serde_json::to_vec(&ledger).expect("the ledger is plain data");
        files::update(&self.folder.join("ledger.json"), &bytes).map(drop)
    }

    /// Deletes what has been out of use for longer than [`GRACE`]. Whatever cannot be deleted is only waste.
    fn sweep(&self, catalog: &Catalog, before: &Catalog, ledger: &Ledger) {
        let packs = |catalog: &Catalog| -> BTreeSet<_> {
            catalog.rows().map(|row| self.cooked.join(&row.location.pack)).collect()
        };
        let mut used = packs(catalog);
        for retired in packs(before).difference(&used) {
            let _ = fs::File::options().write(true).open(retired).and_then(|file| file.set_modified(SystemTime::now()));
        }
        let keys = ledger.sources.values().filter_map(|entry| entry.key);
        used.extend(keys.map(|key| self.folder.join(format!("receipts/{key}.json"))));
        let folders = [self.cooked.join("packs"), self.folder.join("receipts")];
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            let draft = entry.file_name().as_encoded_bytes().starts_with(b".");
            if draft || !used.contains(&entry.path()) && age().is_some_and(|age| age > GRACE) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
