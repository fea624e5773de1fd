//! What a scene or a material learns from outside itself: other assets, and the schemas of components.
//!
//! Invariant: every answer is recorded, and a receipt is reused only if each question still gets the same one.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use oriel_assets::{BuiltinMesh, Cooked, Digest, Mesh, Row, TextureShape, texels};
use oriel_core::{Asset, Code, Error, Guid, Place, Result, codes, schema::Schema};
use serde::{Deserialize, Serialize};

use crate::{
    Schemas,
    cook::{Cook, cook_alone},
    files,
    import::{Importer, Run, confine, file_name, pack},
    source::SourceFile,
};

/// How many sources on each side of a name that means nothing, in the order of paths, may be suggested for it.
const COMPARED: usize = 24;

/// The answers that one import got.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Links {
    /// By name as written.
    pub assets: BTreeMap<String, Link>,
    /// The digests of the assets whose bytes it read, by name as written.
    pub loaded: BTreeMap<String, Digest>,
    /// The hash of the schemas, and whether they were the game's.
    pub schemas: Option<(Digest, bool)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    pub target: Target,
    /// The line and column of each field that holds the name. There is at least one.
    pub places: Vec<(u32, u32)>,
}

/// What a name means.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub guid: Guid,
    pub kind: String,
    /// For an image file that is cooked as colour, its path from the folder of the file that names it.
    pub srgb_file: Option<String>,
    /// For a texture, how its images are arranged.
    pub shape: TextureShape,
    /// Whether its sidecar asks for compression.
    pub compressed: bool,
}

/// Components by every name that a scene may use.
pub struct SchemaSet {
    pub by_name: Rc<BTreeMap<String, Schema>>,
    digest: Digest,
}

/// The engine's schemas, and the game's once they are needed.
pub struct Components<'a> {
    schemas: Schemas<'a>,
    builtin: Rc<SchemaSet>,
    game: Option<Result<Rc<SchemaSet>>>,
}

impl SchemaSet {
    fn new(builtin: &[Schema], game: &[Schema]) -> Rc<Self> {
        let qualified = builtin.iter().map(|schema| (format!("oriel.{}", schema.name), schema.clone()));
        let plain = builtin.iter().chain(game).map(|schema| (schema.name.clone(), schema.clone()));
        let by_name = Rc::new(BTreeMap::from_iter(qualified.chain(plain)));
        Rc::new(Self { digest: Digest::of(&serde_json::to_vec(&by_name).expect("schemas are plain data")), by_name })
    }
}

impl<'a> Components<'a> {
    pub fn new(schemas: Schemas<'a>) -> Self {
        Self { builtin: SchemaSet::new(&schemas.builtin, &[]), schemas, game: None }
    }

    pub fn get(&mut self, with_game: bool) -> Result<Rc<SchemaSet>> {
        if let Some(ask) = self.schemas.game.take_if(|_| with_game) {
            self.game = Some(ask().map(|game| SchemaSet::new(&self.schemas.builtin, &game)));
        }
        self.game.clone().filter(|_| with_game).unwrap_or_else(|| Ok(self.builtin.clone()))
    }
}

/// Answers one import's questions.
pub struct Linker<'a, 'b> {
    cook: &'a mut Cook<'b>,
    source: &'a SourceFile,
    pub schemas: Rc<SchemaSet>,
    pub links: Links,
}

impl<'a, 'b> Linker<'a, 'b> {
    pub fn new(cook: &'a mut Cook<'b>, source: &'a SourceFile, with_game: bool) -> Result<Self> {
        let schemas = cook.components.get(with_game)?;
        let used = source.importer.is_scene().then_some((schemas.digest, with_game));
        Ok(Self { cook, source, schemas, links: Links { schemas: used, ..Links::default() } })
    }

    /// What the source gave, if it is a pack that has run already.
    pub fn ran(&self) -> Option<Result<Arc<pack::Ran>>> {
        self.cook.ran.get(&self.source.file).cloned()
    }

    /// The asset of this kind that `name`, written at `place`, means.
    pub fn asset(&mut self, name: &str, kind: &str, place: &Place) -> Result<Target> {
        if !self.links.assets.contains_key(name) {
            let target = self.cook.resolve(self.source, name).map_err(|error| error.at(place))?;
            self.links.assets.insert(name.into(), Link { target, places: Vec::new() });
        }
        let Link { target, places } = self.links.assets.get_mut(name).expect("it was just added");
        places.push((place.line, place.column));
        if target.kind != kind {
            let error = codes::AssetWrongKind { asset: name.into(), wanted: kind.into(), found: target.kind.clone() };
            let error = Error::from(error).at(place);
            return Err(match (target.kind.as_str(), kind) {
                ("video", "texture") => error.with_hint(format!("name `{name}#picture`, and add a `VideoPlayer`")),
                ("video", "audio") => error.with_hint(format!("name `{name}#sound`")),
                _ => error,
            });
        }
        Ok(target.clone())
    }

    /// Likewise, but its row, at its last good version. The asker is cooked again when its bytes change.
    pub fn row(&mut self, name: &str, kind: &str, place: &Place) -> Result<Row> {
        self.asset(name, kind, place)?;
        let row = self.cook.named_row(self.source, name).map_err(|error| error.at(place))?;
        self.links.loaded.insert(name.into(), row.digest);
        Ok(row)
    }

    /// Likewise, with the asset itself.
    pub fn load<T: Cooked>(&mut self, name: &str, place: &Place) -> Result<(Row, T)> {
        let row = self.row(name, T::KIND, place)?;
        let asset = T::decode(&self.cook.cache.bytes(&row)?, &row.path)?;
        Ok((row, asset))
    }
}

/// The ways to read `name` as a file and a key inside it. A file's own name may hold a `#`.
pub fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let at_marks = name.match_indices('#').take(8).map(|(at, _)| (&name[..at], &name[at + 1..]));
    [(name, "")].into_iter().chain(at_marks)
}

pub fn named_file(base: &Path, path: &str) -> PathBuf {
    files::tidy(&base.join(path.replace('\\', "/").trim_start_matches('/')))
}

fn failed(name: &str, cause: &Error) -> Error {
    Error::from(codes::DependencyFailed { asset: name.into() }).with_cause(cause.clone())
}

impl Cook<'_> {
    /// Why `links` no longer hold, if they do not.
    pub fn changed_link(&mut self, source: &SourceFile, links: &Links) -> Option<String> {
        if let Some((digest, with_game)) = links.schemas
            && !self.components.get(with_game).is_ok_and(|schemas| schemas.digest == digest)
        {
            return Some("the components changed".into());
        }
        let mut assets = links.assets.iter();
        let (name, _) = assets.find(|&(name, link)| {
            let same = |&digest: &Digest, row: Result<Row>| row.is_ok_and(|row| row.digest == digest);
            self.resolve(source, name).ok().as_ref() != Some(&link.target)
                || links.loaded.get(name).is_some_and(|digest| !same(digest, self.named_row(source, name)))
        })?;
        Some(format!("`{name}` changed"))
    }

    fn resolve(&mut self, from: &SourceFile, name: &str) -> Result<Target> {
        let guid = Guid::parse(name);
        let means = |mesh: &BuiltinMesh| mesh.name() == name || guid == Some(mesh.handle().guid());
        if let Some(mesh) = BuiltinMesh::ALL.into_iter().find(means) {
            return Ok(Target { guid: mesh.handle().guid(), kind: Mesh::KIND.into(), ..Target::default() });
        }
        let (index, guid) = self.identify(from, name)?;
        let source = &self.sources.list[index];
        // Known without cooking it, so scenes may name each other.
        if let Run::Linked(kind, _) = source.importer.run
            && guid == source.guid("")
        {
            return Ok(Target { guid, kind: kind.into(), ..Target::default() });
        }
        let (row, source) = (self.row(index, guid, name)?, &self.sources.list[index]);
        let shape = texels::shape_in(&row.facts);
        let srgb = row.origin.key.is_empty() && row.facts.get("colorSpace").is_some_and(|space| space == "srgb");
        let srgb_file = srgb.then(|| files::relative(from.folder(), &source.file));
        Ok(Target { guid, kind: row.kind.clone(), srgb_file, shape, compressed: source.settings.compress })
    }

    /// The source that a name leads to, and the GUID that it means there.
    fn identify(&mut self, from: &SourceFile, name: &str) -> Result<(usize, Guid)> {
        let found = match Guid::parse(name) {
            Some(guid) => self.owner(from, guid).map(|index| (index, guid)),
            None => self.source_of(from, name)?.map(|(index, key)| (index, self.sources.list[index].guid(key))),
        };
        let (index, guid) = found.ok_or_else(|| self.not_found(from, name))?;
        self.sources.list[index].fault.as_ref().map_or(Ok((index, guid)), |fault| Err(failed(name, fault)))
    }

    fn named_row(&mut self, from: &SourceFile, name: &str) -> Result<Row> {
        let (index, guid) = self.identify(from, name)?;
        let row = self.row(index, guid, name)?;
        // What is out of date may cook to anything.
        self.results[&index].as_ref().err().filter(|_| self.only_looking).map_or(Ok(row), |error| Err(error.clone()))
    }

    /// The row of an asset of a source, or its last good one if that source fails.
    fn row(&mut self, index: usize, guid: Guid, name: &str) -> Result<Row> {
        self.settle(index)?;
        let source = &self.sources.list[index];
        let rows = match &self.results[&index] {
            Ok(done) => &done.receipt.rows,
            Err(error) if error.code == Code::AssetCycle => return Err(error.clone()),
            Err(error) => {
                let last = self.cache.last_receipt(&source.path);
                let row = last.and_then(|last| last.rows.into_iter().find(|row| row.guid == guid));
                return row.ok_or_else(|| failed(name, error));
            }
        };
        rows.iter().find(|row| row.guid == guid).cloned().ok_or_else(|| {
            let file = splits(name).last().map_or(name, |(file, _)| file);
            let real: Vec<_> = rows.iter().map(|row| row.path.replacen(&source.path, file, 1)).collect();
            Error::from(codes::AssetNotFound { asset: name.into() })
                .with_hint("use a key that `oriel asset inspect FILE` lists")
                .with_nearest(name, real.iter().map(String::as_str))
        })
    }

    /// The source that holds a GUID. A scene that is cooked alone has to look through its project for it.
    fn owner(&mut self, from: &SourceFile, guid: Guid) -> Option<usize> {
        if !self.owners.contains_key(&guid) && !self.sources.in_project {
            let project = from.project.as_deref()?;
            let catalog = crate::cache::Cache::of_project(project).ok()?.catalog();
            return self.join(&from.root.join(&catalog.get(guid)?.origin.source)).ok();
        }
        // The GUIDs inside a pack are known only once it has run.
        for index in 0..self.sources.list.len() {
            if self.owners.contains_key(&guid) {
                break;
            }
            if pack::IMPORTER.takes(&self.sources.list[index].file) {
                drop(self.settle(index));
            }
        }
        self.owners.get(&guid).copied()
    }

    /// The source that a path names, from `assets/` or else from the file that holds it, and the key after it.
    fn source_of<'n>(&mut self, from: &SourceFile, name: &'n str) -> Result<Option<(usize, &'n str)>> {
        for (path, key) in splits(name) {
            for base in [&from.root, from.folder()] {
                let file = named_file(base, path);
                if let Some(&index) = self.sources.by_file.get(&file) {
                    return Ok(Some((index, key)));
                }
                if !self.sources.in_project && file.is_file() {
                    confine(from, &file, name)?;
                    let beside = Path::new(&from.shown).with_file_name(files::relative(from.folder(), &file));
                    return Ok(Some((self.join(&beside)?, key)));
                }
            }
        }
        Ok(None)
    }

    fn join(&mut self, file: &Path) -> Result<usize> {
        let index = self.sources.add_loose(file)?;
        if !self.results.contains_key(&index)
            && let Some(result) = cook_alone(&self.sources.list[index], &self.cache)
        {
            self.record(index, result);
        }
        Ok(index)
    }

    fn not_found(&self, from: &SourceFile, name: &str) -> Error {
        let places = [&from.root, from.folder()].map(|base| named_file(base, name));
        let there = places.iter().find(|file| file.starts_with(&from.root) && file.is_file());
        if let Some(Err(error)) = there.map(|file| Importer::of(file)) {
            return error.with_expected(format!("`{name}` to be of a format that Oriel imports"));
        }
        // A deleted folder can break thousands of names at once, so each is compared with only the likeliest few.
        let by_file = &self.sources.by_file;
        let neighbours = places.iter().flat_map(|file| {
            let (before, after) = (by_file.range::<PathBuf, _>(..file), by_file.range::<PathBuf, _>(file..));
            before.rev().take(COMPARED).chain(after.take(COMPARED)).map(|(file, _)| file)
        });
        let last = file_name(name);
        let namesakes = self.sources.list.iter().filter(|source| source.path.ends_with(last)).take(COMPARED);
        let likely = neighbours.chain(namesakes.map(|source| &source.file));
        let mut real: BTreeSet<_> = likely.map(|file| files::relative(&from.root, file)).collect();
        if !self.sources.in_project {
            let entries = places[0].parent().map(fs::read_dir).into_iter().flatten().flatten().flatten();
            real.extend(entries.map(|entry| files::relative(&from.root, &entry.path())));
        }
        let real = real.iter().map(String::as_str).chain(BuiltinMesh::ALL.map(BuiltinMesh::name));
        Error::from(codes::AssetNotFound { asset: name.into() }).with_nearest(name, real)
    }
}
