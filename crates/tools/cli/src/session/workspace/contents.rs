//! The project's assets and components, as previews and edits need them.
//!
//! Invariant: a draft is read as the cooker reads a scene, so one that is accepted here cooks once it is saved. Only
//! the baking of navigation meshes waits for that.

use std::{collections::BTreeMap, rc::Rc};

use oriel_assets::{
    Cooked, Digest, Registry, Row, Script,
    written::{Node, scene},
};
use oriel_core::{Asset, Error, Guid, Result, codes, schema::Schema};

use super::Workspace;
use crate::{Context, game::Game};

pub struct Contents {
    /// How many cooks the session had done.
    pub cooks: u64,
    pub assets: Registry,
    pub builtin: Vec<Schema>,
    /// The game's own components.
    pub own: Vec<Schema>,
    /// Every component, by each name that a scene may use.
    pub by_name: BTreeMap<String, Schema>,
    /// What `own` was worked out from: Play's generation, and the scripts.
    code: (u64, Vec<Digest>),
}

impl Workspace {
    /// They are read again only after a cook.
    pub(super) fn contents(&self) -> Result<Rc<Contents>> {
        let (cooks, old) = (self.play.cooks.get(), self.contents.borrow().clone());
        if let Some(old) = old.clone().filter(|old| old.cooks == cooks) {
            return Ok(old);
        }
        let (catalog, builtin) = (self.play.project.catalog()?, oriel_app::schemas(|_| Ok(()))?);
        let scripts = catalog.rows().filter(|row| row.kind == Script::KIND).map(|row| row.digest);
        let code: (u64, Vec<Digest>) = (self.play.player().generation, scripts.collect());
        let own = match old {
            Some(old) if old.code == code => old.own.clone(),
            // Code that does not build leaves the components as they were.
            old => self.own_components(&builtin).or_else(|error| old.map(|old| old.own.clone()).ok_or(error))?,
        };
        let qualified = builtin.iter().map(|schema| (format!("oriel.{}", schema.name), schema.clone()));
        let by_name = qualified.chain(builtin.iter().chain(&own).map(|it| (it.name.clone(), it.clone()))).collect();
        let contents = Rc::new(Contents { cooks, assets: Registry::new(catalog), builtin, own, by_name, code });
        self.contents.replace(Some(contents.clone()));
        self.drafts.borrow_mut().look_at_disk();
        Ok(contents)
    }

    fn own_components(&self, builtin: &[Schema]) -> Result<Vec<Schema>> {
        let all = Game::new(&self.play.project, self.play.plan.release).schemas(&Context::new(true))?;
        let is_builtin = |schema: &Schema| {
            schema.name.starts_with("oriel.") || builtin.iter().any(|it| it.name == schema.name && it.doc == schema.doc)
        };
        let own = all.into_iter().filter(|schema| !is_builtin(schema)).map(|schema| (schema.name.clone(), schema));
        Ok(BTreeMap::from_iter(own).into_values().collect())
    }
}

impl Contents {
    /// Checks the text of a scene file, and cooks it. Gives the scenes that it holds too, which `edited` has for drafts.
    pub fn cook(&self, row: &Row, text: &str, edited: &BTreeMap<Guid, Vec<Guid>>) -> Result<(Vec<u8>, Vec<Guid>)> {
        let root = parse(&row.path, text)?;
        let (scene, mut nested) = scene::read(&root, &self.by_name, &mut |name, kind, place| {
            self.find(&row.path, name, kind).map_err(|error| error.at(place))
        })?;
        let (mut met, held) = (Vec::new(), nested.clone());
        while let Some(guid) = nested.pop() {
            if guid == row.guid {
                let chain = vec![row.path.clone(); 2];
                return Err(Error::from(codes::SceneCycle { chain }).in_file(scene.file));
            } else if let Some(other) = self.assets.catalog().get(guid).filter(|_| !met.contains(&guid)) {
                met.push(guid);
                nested.extend(edited.get(&guid).or(other.origin.relations.get(scene::NESTS)).into_iter().flatten());
            }
        }
        Ok((scene.encode(), held))
    }

    /// The asset that a scene names: from `assets/`, or else from its own folder.
    pub fn find(&self, scene: &str, name: &str, kind: &str) -> Result<Guid> {
        let name = name.replace('\\', "/");
        let found = self.assets.resolve(&name);
        let guid = found.or_else(|error| {
            let mut paths = ["", scene].into_iter().map(|from| beside(from, &name));
            paths.find_map(|path| self.assets.resolve(&path).ok()).ok_or(error)
        })?;
        match self.assets.kind(guid).filter(|&found| found != kind) {
            Some(found) => Err(codes::AssetWrongKind { asset: name, wanted: kind.into(), found: found.into() }.into()),
            None => Ok(guid),
        }
    }
}

/// Reads the text of the scene file at a path under `assets/`.
pub fn parse(path: &str, text: &str) -> Result<Node> {
    Node::parse_own(text.as_bytes(), &format!("assets/{path}"), "scene", &["entities"])
}

/// The path that `name` leads to from the folder of `file`.
fn beside(file: &str, name: &str) -> String {
    let mut parts = Vec::from_iter(file.split('/'));
    parts.pop();
    for part in name.split('/').filter(|&part| part != ".") {
        if part != ".." || parts.pop().is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
