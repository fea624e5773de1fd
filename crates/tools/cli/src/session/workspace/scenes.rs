//! The operations that edit scene files.
//!
//! Invariant: an edit that is refused changes nothing, and one that is not is one step of the history.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::written::Node;
use oriel_core::{Error, Result, Value, codes, json, schema::FieldType};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::{
    Workspace,
    contents::{Contents, parse},
    text::Document,
};

pub(super) const ENTITIES: &str = "entities";
pub(super) const OVERRIDES: &str = "overrides";

fn key() -> Parameter {
    Parameter::positional("KEY", Kind::Text).required()
}

fn scene() -> Parameter {
    Parameter::option("FILE", Kind::Text)
}

arguments!(Keyed {
    /// The entity's key in the file.
    key: String = key(),
    /// The file's path under `assets/`; by default the project's first scene.
    scene: Option<String> = scene(),
});

arguments!(Set {
    /// The entity's key in the file.
    key: String = key(),
    /// `Component.field`, a whole `Component`, `parent` or `scene`.
    field: String = Parameter::positional("FIELD", Kind::Text).required(),
    /// The value. An object adds a component, or changes the fields that it has. `null` takes the member out of the file, so that a field has its default.
    value: Value = Parameter::positional("JSON", Kind::Json).required(),
    /// Writes it as an override, for the entity with this path inside the key's `scene`.
    within: Option<String> = Parameter::option("PATH", Kind::Text),
    /// As for `scene get`.
    scene: Option<String> = scene(),
});

arguments!(Add {
    /// A key that the file does not have yet.
    key: String = key(),
    /// Its components, and `parent` and `scene`.
    members: Option<Value> = Parameter::positional("JSON", Kind::Json),
    /// As for `scene get`.
    scene: Option<String> = scene(),
});

arguments!(Rename {
    /// The entity's key in the file.
    key: String = key(),
    /// Its new one.
    to: String = Parameter::positional("NEW", Kind::Text).required(),
    /// As for `scene get`.
    scene: Option<String> = scene(),
});

arguments!(Revert {
    /// The file's path under `assets/`; by default every one.
    scene: Option<String> = scene(),
});

arguments!(Nothing {});

pub fn operations() -> Vec<Operation<Workspace>> {
    const REPLY: &str = "The reply is that of `scene set`.";
    let undo = |workspace: &Workspace, _: Nothing| workspace.retrace(true);
    let redo = |workspace: &Workspace, _: Nothing| workspace.retrace(false);
    vec![
        Operation::new("scene get", "Gives an entity as its scene file writes it, with any edits.", get)
            .with_description("The reply has the `scene`, and the entity's `members`.")
            .with_example("oriel scene get player"),
        Operation::new("scene set", "Edits one member of an entity in a scene file.", set)
            .with_description(
                "Previews show edits at once; the file and Play get them with `scene save`. The reply has the `scene`, \
                 the `edit` in words, whether it `changed` anything, and the scenes that are `unsaved`.",
            )
            .with_example("oriel scene set player Transform.position [0,2,0]"),
        Operation::new("scene add", "Adds an entity at the end of a scene file.", add)
            .with_description(REPLY)
            .with_example(r#"oriel scene add crate '{"MeshRenderer":{"mesh":"builtin:cube"}}'"#),
        Operation::new("scene remove", "Takes an entity and its descendants out of a scene file.", remove)
            .with_description(REPLY)
            .with_example("oriel scene remove crate"),
        Operation::new("scene rename", "Changes an entity's key, and the members of its file that name it.", rename)
            .with_description(REPLY)
            .with_example("oriel scene rename crate barrel"),
        Operation::new("scene undo", "Takes back the last edit of any scene, saved or not.", undo)
            .with_description(REPLY)
            .with_example("oriel scene undo"),
        Operation::new("scene redo", "Makes the edit again that was last undone.", redo)
            .with_description(REPLY)
            .with_example("oriel scene redo"),
        Operation::new("scene save", "Writes every scene that has edits.", save)
            .with_description(
                "If one of their files has changed meanwhile, it fails with `file-changed` and writes nothing. The reply \
                 lists those `saved`.",
            )
            .with_example("oriel scene save"),
        Operation::new("scene revert", "Drops the edits that are not saved, and their history.", revert)
            .with_description("The reply lists the scenes `reverted`.")
            .with_example("oriel scene revert"),
    ]
}

impl Workspace {
    /// The path and the present text of a scene file.
    pub(super) fn scene_text(&self, contents: &Contents, scene: Option<String>) -> Result<(String, String)> {
        let project = &self.play.project;
        let row = contents.assets.catalog().find(&scene.unwrap_or_else(|| project.settings.scene.clone()))?;
        if !row.path.to_lowercase().ends_with(".scene.json") {
            let wrong =
                codes::AssetWrongKind { asset: row.path.clone(), wanted: "scene file".into(), found: row.kind.clone() };
            return Err(
                Error::from(wrong).with_hint("to change a part of a model, use `--within` on the entity that holds it")
            );
        }
        let mut drafts = self.drafts.borrow_mut();
        drafts.look_at_disk();
        Ok((row.path.clone(), drafts.of(&project.root.join("assets"), row)?.text.clone()))
    }

    /// Gives a scene the text that `change` makes of it.
    fn edit(
        &self,
        scene: Option<String>,
        what: String,
        change: impl FnOnce(&Editing) -> Result<String>,
    ) -> Result<Reply> {
        let contents = self.contents()?;
        let (path, text) = self.scene_text(&contents, scene)?;
        let edited =
            change(&Editing { contents: &contents, path: &path, text: &text, document: Document::new(&text) })?;
        let changed = self.drafts.borrow_mut().edit(&contents, &path, what.clone(), edited)?;
        Ok(self.edited(&path, &what, changed))
    }

    fn retrace(&self, is_undo: bool) -> Result<Reply> {
        let contents = self.contents()?;
        self.drafts.borrow_mut().look_at_disk();
        let (scene, what) = self.drafts.borrow_mut().retrace(&contents, is_undo)?;
        Ok(self.edited(&scene, &what, true))
    }

    fn edited(&self, scene: &str, what: &str, changed: bool) -> Reply {
        Reply::of(
            json!({ "scene": scene, "edit": what, "changed": changed, "unsaved": self.drafts.borrow().unsaved() }),
        )
    }
}

pub(super) struct Editing<'a> {
    pub contents: &'a Contents,
    pub path: &'a str,
    text: &'a str,
    document: Document<'a>,
}

impl Editing<'_> {
    fn need(&self, key: &str) -> Result<()> {
        if self.document.has(&[ENTITIES, key]) { Ok(()) } else { entity(&parse(self.path, self.text)?, key).map(drop) }
    }

    fn refuse_taken(&self, key: &str) -> Result<()> {
        let taken = || codes::InvalidValue {
            field: "KEY".into(),
            wanted: "a key that no other entity has".into(),
            found: key.into(),
        };
        if self.document.has(&[ENTITIES, key]) { Err(taken().into()) } else { Ok(()) }
    }

    /// Whether the strings at this path of the file are keys of its entities.
    pub fn names_entities(&self, path: &[&str]) -> bool {
        let ([_, _, component, field] | [_, _, OVERRIDES, _, component, field]) = path else {
            return matches!(path, [_, _, "parent"]);
        };
        let schema = self.contents.by_name.get(*component);
        let mut ty = schema.and_then(|schema| schema.fields.iter().find(|it| it.name == *field)).map(|it| &it.ty);
        while let Some(FieldType::Array(item, _) | FieldType::List(item)) = ty {
            ty = Some(item);
        }
        ty == Some(&FieldType::Entity)
    }
}

fn entity<'a>(root: &'a Node, key: &str) -> Result<&'a Node> {
    let all = root.need(ENTITIES)?;
    all.get(key).ok_or_else(|| {
        let unknown = Error::from(codes::UnknownSceneKey { key: key.into() }).in_file(root.place().file);
        unknown
            .with_hint("`oriel origin NAME` says which file has it")
            .with_nearest(key, all.children().iter().map(Node::key))
    })
}

fn get(workspace: &Workspace, Keyed { key, scene }: Keyed) -> Result<Reply> {
    let (path, text) = workspace.scene_text(&*workspace.contents()?, scene)?;
    Ok(Reply::of(json!({ "scene": path, "members": entity(&parse(&path, &text)?, &key)?.to_value() })))
}

fn set(workspace: &Workspace, Set { key, field, value, within, scene }: Set) -> Result<Reply> {
    let what =
        format!("{} {field} of {}", if value.is_null() { "remove" } else { "set" }, within.as_ref().unwrap_or(&key));
    workspace.edit(scene, what, |editing| {
        editing.need(&key)?;
        let (document, by_name) = (&editing.document, &editing.contents.by_name);
        let mut path = vec![ENTITIES, key.as_str()];
        path.extend(within.iter().flat_map(|inner| [OVERRIDES, inner.as_str()]));
        let skipped = if field.starts_with("oriel.") { "oriel.".len() } else { 0 };
        let (member, rest) = field.split_at(field[skipped..].find('.').map_or(field.len(), |dot| skipped + dot));
        // The file may spell a built-in component in full.
        let in_full = format!("oriel.{member}");
        let is_in_full =
            by_name.get(member) == by_name.get(&in_full) && document.has(&[&path[..], &[in_full.as_str()]].concat());
        path.push(if is_in_full { in_full.as_str() } else { member });
        path.extend(rest.strip_prefix('.'));
        if !value.is_null() {
            return Ok(document.put(&path, value));
        }
        if let Some(inner) = rest.strip_prefix('.') {
            by_name.get(member).ok_or(codes::UnknownComponent { component: member.into() })?.field_index(inner)?;
        }
        let last = path.pop().unwrap_or_default();
        Ok(document.remove(&path, |key| key == last))
    })
}

fn add(workspace: &Workspace, Add { key, members, scene }: Add) -> Result<Reply> {
    workspace.edit(scene, format!("add {key}"), |editing| {
        editing.refuse_taken(&key).map(|()| editing.document.put(&[ENTITIES, &key], members.unwrap_or(json!({}))))
    })
}

fn remove(workspace: &Workspace, Keyed { key, scene }: Keyed) -> Result<Reply> {
    workspace.edit(scene, format!("remove {key}"), |editing| {
        let (root, mut children) = (parse(editing.path, editing.text)?, BTreeMap::<&str, Vec<&str>>::new());
        for entity in root.need(ENTITIES)?.children() {
            entity
                .optional::<&str>("parent")?
                .into_iter()
                .for_each(|it| children.entry(it).or_default().push(entity.key()));
        }
        let (mut waiting, mut gone) = (vec![entity(&root, &key)?.key()], BTreeSet::new());
        while let Some(key) = waiting.pop() {
            gone.insert(key);
            waiting.extend(children.remove(key).into_iter().flatten());
        }
        let is_gone = |key: &str| gone.contains(key);
        editing.refuse_named(&root, is_gone).and_then(|()| editing.refuse_overridden(workspace, is_gone))?;
        Ok(editing.document.remove(&[ENTITIES], |key| gone.contains(key)))
    })
}

fn rename(workspace: &Workspace, Rename { key, to, scene }: Rename) -> Result<Reply> {
    workspace.edit(scene, format!("rename {key} to {to}"), |editing| {
        editing.need(&key).and_then(|()| editing.refuse_taken(&to))?;
        editing.refuse_overridden(workspace, |it| it == key)?;
        Ok(editing.document.rename(&[ENTITIES], &key, &to, |path| editing.names_entities(path)))
    })
}

fn save(workspace: &Workspace, _: Nothing) -> Result<Reply> {
    workspace.drafts.borrow_mut().look_at_disk();
    let saved = workspace.drafts.borrow_mut().save()?;
    workspace.play.catch_up()?;
    workspace.play.with_errors(json!({ "saved": saved }))
}

fn revert(workspace: &Workspace, Revert { scene }: Revert) -> Result<Reply> {
    // One whose file has been deleted is no longer in the catalog.
    let scene = match scene {
        Some(name) if !workspace.drafts.borrow().open.contains_key(&name) => {
            Some(workspace.contents()?.assets.catalog().find(&name)?.path.clone())
        }
        scene => scene,
    };
    let is_meant = |path: &String| scene.as_ref().is_none_or(|scene| scene == path);
    let reverted = workspace.drafts.borrow_mut().forget(|draft| draft.is_unsaved() && is_meant(&draft.row.path));
    Ok(Reply::of(json!({ "reverted": reverted })))
}
