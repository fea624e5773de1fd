//! What a scene or a material learns from outside itself: other assets, and the schemas of components.
//!
//! Invariant: every answer is recorded, and a receipt is reused only if each question still gets the same one.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use oriel_assets::{Cooked, Digest, Row, TextureShape};
use oriel_core::{Error, Guid, Place, Result, codes, schema::Schema};
use serde::{Deserialize, Serialize};

use crate::{Schemas, cook::Cook, import::pack, source::SourceFile};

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
    pub digest: Digest,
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
