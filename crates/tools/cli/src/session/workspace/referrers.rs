//! Refuses an edit that would take a key from under whatever names it.

use oriel_assets::written::{Node, scene::NESTS};
use oriel_core::{Error, Result, codes};

use super::{
    Workspace,
    contents::parse,
    scenes::{ENTITIES, Editing, OVERRIDES},
};

fn in_use(key: &str, user: String, node: &Node) -> Error {
    let (wanted, expected) =
        ("an entity that nothing names".into(), format!("nothing to name `{key}`, but {user} does"));
    let error = Error::from(codes::InvalidValue { field: "KEY".into(), wanted, found: key.into() });
    error.with_expected(expected).with_hint("change or remove that first").in_file(node.place().file)
}

impl Editing<'_> {
    /// Fails if a field of an entity that stays names one that goes.
    pub(super) fn refuse_named(&self, root: &Node, goes: impl Fn(&str) -> bool) -> Result<()> {
        for entity in root.need(ENTITIES)?.children().iter().filter(|it| !goes(it.key())) {
            for (component, field) in
                entity.children().iter().flat_map(|it| it.children().iter().map(move |own| (it, own)))
            {
                let (path, value) = ([ENTITIES, entity.key(), component.key(), field.key()], field.to_value());
                let keys = value.as_array().into_iter().flatten().chain([&value]).filter_map(|it| it.as_str());
                if let Some(key) = keys.filter(|_| self.names_entities(&path)).find(|key| goes(key)) {
                    return Err(in_use(key, format!("`{}`", path[1..].join(".")), field));
                }
            }
        }
        Ok(())
    }

    /// Fails if a scene file that holds this one overrides an entity that goes.
    pub(super) fn refuse_overridden(&self, workspace: &Workspace, goes: impl Fn(&str) -> bool) -> Result<()> {
        let (catalog, unsaved) = (self.contents.assets.catalog(), workspace.drafts.borrow().unsaved());
        let own = catalog.find(self.path)?.guid;
        let holders = catalog.rows().filter(|row| {
            unsaved.contains(&row.path) || row.origin.relations.get(NESTS).is_some_and(|held| held.contains(&own))
        });
        for (path, text) in holders.flat_map(|row| workspace.scene_text(self.contents, Some(row.path.clone()))) {
            let root = parse(&path, &text)?;
            for entity in root.need(ENTITIES)?.children() {
                let held = entity.optional::<&str>("scene")?.and_then(|it| self.contents.find(&path, it, "scene").ok());
                for part in entity.get(OVERRIDES).filter(|_| held == Some(own)).into_iter().flat_map(Node::children) {
                    if let Some(key) = part.key().split('/').find(|key| goes(key)) {
                        return Err(in_use(key, format!("an override of `{}` in `{path}`", entity.key()), part));
                    }
                }
            }
        }
        Ok(())
    }
}
