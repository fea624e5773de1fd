//! The part of a cooked folder that a build holds.
//!
//! Invariant: it has exactly the packs that the catalog names, and every asset in them has matched its digest.

use std::{collections::BTreeSet, fs};

use oriel_assets::{Catalog, Cooked, Digest, Font, Mesh, Scene, Script};
use oriel_core::{Asset, Error, Result, codes};

use super::Part;
use crate::{
    Project,
    files::{self, Tree},
};

pub struct Content {
    catalog: Vec<u8>,
    packs: Tree,
    /// The packs that hold scripts.
    scripts: BTreeSet<String>,
    /// The modules that those were linked from.
    pub sources: BTreeSet<String>,
    /// The kinds of its assets, the components of its scenes, `LevelOfDetail` if a mesh has levels, and `opentype` if
    /// it has a font of its own.
    pub names: BTreeSet<String>,
}

impl Content {
    pub fn of(project: &Project) -> Result<Self> {
        let catalog = project.catalog()?;
        let (mut packs, mut scripts, mut sources) = (Tree::new(), BTreeSet::new(), BTreeSet::new());
        let mut names: BTreeSet<_> = catalog.rows().map(|row| row.kind.clone()).collect();
        for row in catalog.rows() {
            let (pack, file) = (&row.location.pack, project.cooked().join(&row.location.pack));
            if !packs.contains_key(pack) {
                packs.insert(pack.clone(), fs::read(&file).map_err(|error| files::failure(&file, &error))?);
            }
            let bytes = packs[pack].get(row.location.offset as usize..).unwrap_or_default();
            let bytes = bytes.get(..row.location.length as usize).filter(|bytes| Digest::of(bytes) == row.digest);
            let bytes = bytes.ok_or_else(|| {
                let reason = "its bytes are not those that were cooked".into();
                Error::from(codes::AssetCorrupt { asset: row.path.clone(), reason })
                    .with_hint("run `oriel cook --cold`")
            })?;
            if row.kind == Scene::KIND {
                for entity in Scene::decode(bytes, &row.path)?.entities {
                    let components = entity.components.into_iter().chain(entity.overrides.into_iter().map(|it| it.1));
                    names.extend(components.map(|it| it.name.trim_start_matches("oriel.").into()));
                }
            } else if row.kind == Mesh::KIND {
                let is_mesh = |guid: &_| catalog.get(*guid).is_none_or(|it| it.kind == Mesh::KIND);
                names.extend(row.dependencies.iter().any(is_mesh).then(|| "LevelOfDetail".into()));
            } else if row.kind == Font::KIND && row.path != Font::BUILTIN {
                names.insert("opentype".into());
            } else if row.kind == Script::KIND {
                scripts.insert(pack.clone());
                sources.extend(Script::decode(bytes, &row.path)?.files);
            }
        }
        // An importer's warnings are for the author, and may name the author's folders.
        let rows = catalog.rows().cloned().map(|mut row| {
            row.origin.diagnostics.clear();
            row
        });
        Ok(Self { names, catalog: Catalog::new(rows).with_scope(catalog.scope()).encode(), packs, scripts, sources })
    }

    /// Adds its files under a folder, and gives the catalog's path up to its usual name. Packs are already named by
    /// their contents; if `hashed`, the catalog is too.
    pub fn add_to(self, parts: &mut Vec<(String, Vec<u8>, Part)>, folder: &str, hashed: bool) -> String {
        let hash = if hashed { format!("{:.16}.", Digest::of(&self.catalog).to_string()) } else { String::new() };
        let start = format!("{folder}/{hash}");
        parts.push((format!("{start}{}", Catalog::FILE), self.catalog, Part::Content));
        for (pack, bytes) in self.packs {
            let part = if self.scripts.contains(&pack) { Part::Code } else { Part::Content };
            parts.push((format!("{folder}/{pack}"), bytes, part));
        }
        start
    }
}
