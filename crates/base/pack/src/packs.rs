//! The packs and instances of a running game.
//!
//! Invariant: the catalog is their only record. Each is a package under its name, a pack as one row and an instance as
//! the rows of its assets, and each change is made whole or not at all.

use std::{collections::BTreeMap, rc::Rc};

use oriel_assets::{Digest, Location, Origin, Pack, Package, Registry, Row, written::Node};
use oriel_core::{
    Asset, Error, Guid, Handle, Map, Place, Result, Value, codes, json,
    schema::{References, Schema},
};
use serde::Serialize;

use crate::{Engine, Product, Surroundings, build, definition};

/// The packs of one World, and their instances.
pub struct Packs<'a> {
    pub(crate) registry: &'a mut Registry,
    schemas: Rc<BTreeMap<String, Schema>>,
    engine: Engine,
}

/// A pack that was admitted, or an instance that was generated.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PackEntry {
    /// Its path in the catalog. That of each of its assets goes on with `#` and a key.
    pub name: String,
    /// Its main asset: an instance's scene, or the pack.
    pub guid: Guid,
    /// The pack that it was generated from. None for a pack.
    pub pack: Option<String>,
    /// The value of every parameter.
    pub parameters: Map<String, Value>,
    /// Its other assets, by key.
    pub assets: BTreeMap<String, Guid>,
}

impl<'a> Packs<'a> {
    /// `schemas` has components by every name that a scene may use.
    #[doc(hidden)]
    pub fn new(registry: &'a mut Registry, schemas: BTreeMap<String, Schema>, engine: Engine) -> Self {
        Self { registry, schemas: schemas.into(), engine }
    }

    /// Adds a pack that is JSON or prepared JavaScript, or replaces the one of that name. Its instances stay as they are.
    pub fn admit(&mut self, name: &str, source: &str) -> Result<PackEntry> {
        let base = |name: &Node| self.pack(name.read()?).map_err(|error| name.blame(error));
        let pack = definition::from_text(source, name, self.engine, base)?;
        self.put(name, vec![Product::new("", &pack, json!({ "parameters": pack.parameters }))])
    }

    /// Runs a pack with some parameters changed, and adds what it yields as `name`, in place of any that was so called.
    pub fn generate(&mut self, pack: &str, name: &str, changes: Value) -> Result<PackEntry> {
        let changes = if changes.is_null() { json!({}) } else { changes };
        let changes = Node::from_value("parameters", changes, &Place { file: name.into(), line: 0, column: 0 });
        let yielded = definition::run(&definition::with_parameters(self.pack(pack)?, &changes)?, self.engine)?;
        let mut products = build(&yielded, id(name), &mut Catalogued(self))?;
        products.last_mut().expect("there is a main asset").facts.insert("pack".into(), pack.into());
        self.put(name, products)
    }

    /// Takes a pack or an instance out of the catalog.
    pub fn withdraw(&mut self, name: &str) -> Result<()> {
        self.get(name)?;
        self.put_all(vec![(name.into(), Vec::new())])
    }

    /// Every pack and instance, in the order of their names.
    pub fn list(&self) -> Vec<PackEntry> {
        let mut all = Vec::<PackEntry>::new();
        let rows = || self.registry.catalog().rows().filter(|row| self.registry.packed(row.guid).is_some());
        for row in rows().filter(|row| row.origin.key.is_empty()) {
            let pack = row.facts.get("pack").and_then(Value::as_str).map(String::from);
            let parameters = row.facts.get("parameters").and_then(Value::as_object).cloned().unwrap_or_default();
            all.push(PackEntry { name: row.path.clone(), guid: row.guid, pack, parameters, assets: BTreeMap::new() });
        }
        for row in rows().filter(|row| !row.origin.key.is_empty()) {
            if let Ok(at) = all.binary_search_by_key(&&row.origin.source, |instance| &instance.name) {
                all[at].assets.insert(row.origin.key.clone(), row.guid);
            }
        }
        all
    }

    pub(crate) fn get(&self, name: &str) -> Result<PackEntry> {
        let all = self.list();
        all.iter().find(|instance| instance.name == name).cloned().ok_or_else(|| {
            Error::from(codes::PackNotFound { name: name.into() })
                .with_nearest(name, all.iter().map(|it| it.name.as_str()))
        })
    }

    /// A pack that was admitted, or that of a cooked source, which has to be loaded.
    fn pack(&self, name: &str) -> Result<Pack> {
        let (catalog, inside) = (self.registry.catalog(), format!("{name}#{}", Pack::KIND));
        let Some(row) = catalog.find_path(&inside).or(catalog.find(name).ok()).filter(|row| row.kind == Pack::KIND)
        else {
            let packs = catalog.rows().filter(|row| row.kind == Pack::KIND).map(|row| row.origin.source.as_str());
            return Err(Error::from(codes::PackNotFound { name: name.into() }).with_nearest(name, packs));
        };
        if let Some(bytes) = self.registry.packed(row.guid) {
            return oriel_assets::Cooked::decode(bytes, name);
        }
        let hint = || format!("load `{}`, and wait until it has come", row.path);
        let loaded = self.registry.get(Handle::<Pack>::new(row.guid)).map_err(|error| error.with_hint(hint()))?;
        let pending =
            || Error::from(codes::AssetNotLoaded { asset: row.path.clone(), released: false }).with_hint(hint());
        loaded.as_deref().cloned().ok_or_else(pending)
    }

    fn put(&mut self, name: &str, products: Vec<Product>) -> Result<PackEntry> {
        let rows = products.into_iter().map(|Product { key, kind, bytes, dependencies, facts, relations }| {
            let (guid, path) =
                (id(name).derive(&key), if key.is_empty() { name.into() } else { format!("{name}#{key}") });
            let origin = Origin { source: name.into(), key, relations, ..Origin::default() };
            let location = Location { pack: String::new(), offset: 0, length: bytes.len() as u64 };
            (Row { guid, kind, path, digest: Digest::of(&bytes), location, dependencies, facts, origin }, bytes)
        });
        self.put_all(vec![(name.into(), rows.collect())])?;
        self.get(name)
    }

    /// Replaces some packages, all or none.
    pub(crate) fn put_all(&mut self, packages: Vec<(String, Package)>) -> Result<()> {
        let (registry, catalog) = (&*self.registry, self.registry.catalog());
        for (name, package) in &packages {
            let is_pack = |row: &Row| row.kind == Pack::KIND;
            let taken = match registry.resolve(name).map(|guid| (catalog.get(guid), registry.packed(guid))) {
                Ok((Some(row), Some(_))) => package.iter().any(|(new, _)| is_pack(new) != is_pack(row)),
                found => found.is_ok(),
            };
            if taken || name.is_empty() || name.contains('#') {
                let wanted = "a name with no `#` that no asset of another sort has".into();
                return Err(codes::InvalidValue { field: "name".into(), wanted, found: json!(name).to_string() }.into());
            }
        }
        let by_name = BTreeMap::from_iter(packages.iter().map(|(name, package)| (name, package)));
        let dropped =
            |row: &&Row| by_name.get(&row.origin.source).is_some_and(|new| new.iter().all(|it| it.0.guid != row.guid));
        let staying = catalog.rows().filter(|row| !by_name.contains_key(&row.origin.source));
        for user in staying.filter(|row| registry.packed(row.guid).is_some()) {
            if let Some(lost) = user.dependencies.iter().filter_map(|&guid| catalog.get(guid)).find(dropped) {
                return Err(codes::PackInUse { asset: lost.path.clone(), user: user.path.clone() }.into());
            }
        }
        self.registry.put_packages(packages)
    }
}

/// The id of the pack or the instance with this name, in any game.
pub fn id(name: &str) -> Guid {
    Guid::NONE.derive("pack").derive(name)
}

impl Surroundings for Packs<'_> {
    fn schemas(&self) -> Rc<BTreeMap<String, Schema>> {
        self.schemas.clone()
    }

    fn asset(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid> {
        (&*self.registry).asset(name, kind).expect("a registry knows assets").map_err(|error| error.at(place))
    }

    fn facts(&mut self, name: &str, kind: &str, place: &Place) -> Result<Map<String, Value>> {
        let guid = self.asset(name, kind, place)?;
        Ok(self.registry.catalog().get(guid).map(|row| row.facts.clone()).unwrap_or_default())
    }
}

/// A World without the assets that `add` made, which a catalog or a snapshot could not name.
struct Catalogued<'a, 'b>(&'a mut Packs<'b>);

impl Surroundings for Catalogued<'_, '_> {
    fn schemas(&self) -> Rc<BTreeMap<String, Schema>> {
        self.0.schemas()
    }

    fn asset(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid> {
        let guid = self.0.asset(name, kind, place)?;
        if self.0.registry.catalog().get(guid).is_some() || self.0.registry.path(guid).starts_with("builtin:") {
            return Ok(guid);
        }
        let error = Error::from(codes::AssetNotFound { asset: name.into() }).at(place);
        Err(error.with_hint("a pack cannot use what `assets.add` made: yield it from a pack too"))
    }

    fn facts(&mut self, name: &str, kind: &str, place: &Place) -> Result<Map<String, Value>> {
        self.asset(name, kind, place).and_then(|_| self.0.facts(name, kind, place))
    }
}
