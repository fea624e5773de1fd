//! `NAME.scene.json`.

use oriel_assets::written::scene;
use oriel_core::{Result, json};

use super::Import;
use crate::{Node, link::Linker};

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "scene", &["entities"])?;
    let schemas = linker.schemas.by_name.clone();
    let (mut scene, nested) =
        scene::read(&root, &schemas, &mut |name, kind, place| Ok(linker.asset(name, kind, place)?.guid))?;
    super::navigation::bake(import, &mut scene, linker)?;
    import.add("", &scene, json!({ "entities": scene.entities.len() }))?;
    import.relate(scene::NESTS, nested);
    Ok(())
}
