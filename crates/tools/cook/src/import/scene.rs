//! `NAME.scene.json`.

use oriel_assets::{Scene, written::scene};
use oriel_core::{Guid, Result, json};

use super::Import;
use crate::{Node, link::Linker};

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "scene", &["entities"])?;
    let schemas = linker.schemas.by_name.clone();
    let (mut scene, nested) =
        scene::read(&root, &schemas, &mut |name, kind, place| Ok(linker.asset(name, kind, place)?.guid))?;
    super::navigation::bake(import, &mut scene, linker)?;
    add(import, &scene, nested)
}

/// Adds a scene as the main asset, with the scenes that it nests.
pub fn add(import: &mut Import, scene: &Scene, nested: Vec<Guid>) -> Result<()> {
    let mut facts = json!({ "entities": scene.entities.len() });
    let mut components =
        scene.entities.iter().flat_map(|it| it.components.iter().chain(it.overrides.iter().map(|it| &it.1)));
    if components.any(|it| crate::builtin::COMPONENTS.contains(&it.name.trim_start_matches("oriel."))) {
        facts["text"] = true.into();
    }
    import.add("", scene, facts)?;
    import.relate(scene::NESTS, nested);
    Ok(())
}
