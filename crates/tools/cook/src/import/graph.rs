//! `NAME.animation.json`.

use oriel_assets::written::graph;
use oriel_core::{Result, json};

use super::Import;
use crate::{Node, link::Linker};

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "animation graph", graph::FIELDS)?;
    let graph = graph::read(&root, &mut |name, kind, place| Ok(linker.asset(name, kind, place)?.guid))?;
    let states = Vec::from_iter(graph.states().map(|state| &state.name));
    let parameters = Vec::from_iter(graph.parameters.iter().map(|parameter| &parameter.name));
    import.add("", &graph, json!({ "states": states, "parameters": parameters })).map(drop)
}
