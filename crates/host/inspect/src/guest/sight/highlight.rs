//! `highlight`: outlines that belong to a tool.
//!
//! Invariant: no component or material is written, and each asker replaces only its own.

use oriel_core::{Result, Value, json};
use oriel_scene::Highlights;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Highlight {
    /// Paths, unique ends of them, or ids. With none, the asker's outlines go.
    names: Vec<String> = Parameter::positional("NAME", Kind::Words),
});

pub fn operation() -> GuestOperation {
    GuestOperation::new("highlight", "Outlines entities and their descendants in pictures.", highlight).offered(
        "It replaces what the same connection highlighted before, and changes no hash. The reply has the ids that are \
         `highlighted`.",
        "oriel highlight player",
    )
}

fn clear(guest: &mut Guest) -> Result<()> {
    let owner = guest.owner;
    for (_, world) in guest.frames.app.worlds_mut().filter(|(_, world)| world.has_resource::<Highlights>()) {
        world.resource_mut::<Highlights>()?.0.retain(|(by, _)| *by != owner);
    }
    Ok(())
}

async fn highlight(guest: &mut Guest, Highlight { names: wanted }: Highlight) -> Result<Value> {
    let (owner, names) = (guest.owner, guest.names()?);
    let entities: Vec<_> = wanted.iter().map(|name| names.find(name)).collect::<Result<_>>()?;
    let reply = json!({ "highlighted": Vec::from_iter(entities.iter().map(|&entity| names.id(entity))) });
    clear(guest)?;
    let world = guest.world()?;
    if !world.has_resource::<Highlights>() {
        world.insert_resource(Highlights::default());
    }
    world.resource_mut::<Highlights>()?.0.extend(entities.into_iter().map(|entity| (owner, entity)));
    guest.on_release(&format!("highlights of {owner}"), clear);
    Ok(reply)
}
