//! Which asset a name in a scene or a material means. Its source is cooked first, if the answer needs that.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use oriel_assets::{BuiltinMesh, Digest, Mesh, Row, texels};
use oriel_core::{Asset, Code, Error, Guid, Result, codes};

use crate::{
    cook::{Cook, cook_alone},
    files,
    import::{Importer, Run, pack},
    link::{Links, Target},
    references::{confine, file_name, named_file, splits},
    source::SourceFile,
};

/// How many sources on each side of a name that means nothing, in the order of paths, may be suggested for it.
const COMPARED: usize = 24;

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

    pub fn resolve(&mut self, from: &SourceFile, name: &str) -> Result<Target> {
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

    pub fn named_row(&mut self, from: &SourceFile, name: &str) -> Result<Row> {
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
