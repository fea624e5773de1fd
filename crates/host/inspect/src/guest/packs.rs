//! Packs and their instances, for a tool. They are withdrawn when it goes away.

use oriel_core::{Result, Value, json};
use oriel_script::{PackEntry, packs};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments, page};

arguments!(Named {
    /// A pack that was admitted, or an instance that was generated.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
});

arguments!(Generate {
    /// A pack that was admitted, or a cooked one's path under `assets/`.
    pack: String = Parameter::positional("PACK", Kind::Text).required(),
    /// The instance's name. Its scene is `NAME`, and its other assets are `NAME#KEY`.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
    /// The parameters to change, as an object.
    parameters: Option<Value> = Parameter::option("JSON", Kind::Json),
});

arguments!(List {
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Export {
    /// Which packs and instances; all by default.
    names: Vec<String> = Parameter::option("NAMES", Kind::List),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new(
            "pack generate",
            "Runs a pack in the game, and adds what it yields to the catalog.",
            generate,
        )
        .offered(
            "An instance of that name is replaced, wherever it is used. The reply has its `name`, the `guid` of its \
                 scene, its `pack`, all `parameters`, and a page of its `assets`.",
            "oriel pack generate tree pine --parameters '{\"height\": 6}'",
        ),
        GuestOperation::new("pack withdraw", "Takes a pack or an instance out of the game's catalog.", withdraw)
            .offered("An instance that another needs is refused.", "oriel pack withdraw pine"),
        GuestOperation::new("pack list", "Lists the packs that were admitted, and the instances.", list)
            .offered("An item has `name`, `guid`, `parameters`, and `pack` if it is an instance.", "oriel pack list"),
        GuestOperation::new("admit pack", "Admits the text that follows.", admit),
        GuestOperation::new("export packs", "Gives a snapshot of packs.", export),
        GuestOperation::new("restore packs", "Takes back what `export packs` gave.", restore),
    ]
}

fn brief(entry: &PackEntry) -> Value {
    json!({ "name": entry.name, "guid": entry.guid, "pack": entry.pack, "parameters": entry.parameters })
}

/// One that another owner's instance still needs is refused, which is reported.
fn own(guest: &mut Guest, entry: &PackEntry) {
    let (name, world) = (entry.name.clone(), guest.seen.clone());
    guest.on_release(&format!("pack {name} of {world}"), move |guest| {
        let mut packs = packs(guest.frames.app.named_world_mut(&world)?)?;
        if packs.list().iter().any(|entry| entry.name == name) { packs.withdraw(&name) } else { Ok(()) }
    });
}

async fn admit(guest: &mut Guest, Named { name }: Named) -> Result<Value> {
    let source = std::mem::take(&mut guest.bytes);
    let entry = packs(guest.world()?)?.admit(&name, &String::from_utf8_lossy(&source))?;
    own(guest, &entry);
    Ok(brief(&entry))
}

async fn generate(guest: &mut Guest, Generate { pack, name, parameters }: Generate) -> Result<Value> {
    let assets = guest.world()?.resource_mut::<oriel_scene::Assets>()?;
    if let Ok(cooked) = assets.resolve(&format!("{pack}#pack")) {
        assets.load(cooked);
        guest.frames.app.settle().await?;
    }
    let entry = packs(guest.world()?)?.generate(&pack, &name, parameters.unwrap_or_default())?;
    own(guest, &entry);
    guest.frames.app.settle().await?;
    let mut reply = brief(&entry);
    reply["assets"] = page(entry.assets.iter().map(|(key, guid)| json!({ "key": key, "guid": guid })), 0);
    Ok(reply)
}

async fn withdraw(guest: &mut Guest, Named { name }: Named) -> Result<Value> {
    packs(guest.world()?)?.withdraw(&name).map(|()| json!({ "name": name }))
}

async fn list(guest: &mut Guest, List { cursor }: List) -> Result<Value> {
    Ok(page(packs(guest.world()?)?.list().iter().map(brief), cursor))
}

async fn export(guest: &mut Guest, Export { names }: Export) -> Result<Value> {
    guest.bytes = packs(guest.world()?)?.export(&names)?;
    Ok(json!({ "bytes": guest.bytes.len() }))
}

async fn restore(guest: &mut Guest, List { cursor }: List) -> Result<Value> {
    let snapshot = std::mem::take(&mut guest.bytes);
    let restored = packs(guest.world()?)?.restore(&snapshot)?;
    restored.iter().for_each(|entry| own(guest, entry));
    guest.frames.app.settle().await?;
    Ok(page(restored.iter().map(brief), cursor))
}
