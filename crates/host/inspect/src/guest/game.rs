//! The game's own code: its plugins' operations, snippets, and new versions of its assets.

use oriel_assets::{Cooked, Script};
use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_plugin::Offered;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments, page};

arguments!(Call {
    /// The operation's name. Without one, they are listed.
    operation: Option<String> = Parameter::positional("OPERATION", Kind::Text),
    /// Its arguments, as an object. Entities and assets go by name.
    arguments: Option<Value> = Parameter::positional("JSON", Kind::Json),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("call", "Runs an operation that one of the game's plugins offers, or lists them.", call)
            .offered(
                "The reply has its `result`, and the `hash`. A listed item is an operation's schema.",
                r#"oriel call give '{"coins":3}'"#,
            ),
        GuestOperation::new("evaluate", "Runs the script whose cooked form follows.", evaluate),
        GuestOperation::new("schemas", "Gives every schema that the game has.", schemas),
        GuestOperation::new("refresh", "Takes on what was last cooked.", refresh),
        GuestOperation::new("release", "Removes what the asker installed.", release),
    ]
}

async fn call(guest: &mut Guest, Call { operation, arguments, cursor }: Call) -> Result<Value> {
    let mut names = guest.names()?;
    let all = Offered::all(names.world);
    let Some(name) = operation else { return Ok(page(all.iter().map(|offered| json!(offered.schema)), cursor)) };
    let offered = all.iter().find(|offered| offered.schema.name == name).ok_or_else(|| {
        let error = Error::from(codes::UnknownOperation { operation: name.clone() });
        error.with_nearest(&name, all.iter().map(|offered| offered.schema.name.as_str()))
    })?;
    let given = match arguments {
        None => Map::new(),
        Some(Value::Object(given)) => given,
        Some(other) => return Err(codes::Usage { reason: format!("arguments are an object, not {other}") }.into()),
    };
    let arguments = offered.check(&given, &mut names)?;
    let result = oriel_ecs::catch_panic(|| offered.call(names.world, arguments))?;
    guest.edited(json!({ "result": result })).await
}

async fn evaluate(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let script = Script::decode(&std::mem::take(&mut guest.bytes), "eval")?;
    let world = guest.world()?;
    world.insert_resource(oriel_app::SCRIPT_FUNCTIONS);
    let result = oriel_script::evaluate(world, &script)?;
    guest.edited(json!({ "result": result })).await
}

async fn schemas(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let world = guest.world()?;
    let operations: Vec<_> = Offered::all(world).into_iter().map(|offered| offered.schema).collect();
    Ok(json!({ "operations": operations, "components": world.schemas(), "resources": world.resource_schemas() }))
}

async fn refresh(guest: &mut Guest, _: Nothing) -> Result<Value> {
    guest.frames.app.refresh_content().await?;
    guest.frames.app.settle().await?;
    if !guest.is_failed() && std::mem::take(&mut guest.stalled) {
        guest.frames.app.resume();
    }
    let mut status = guest.status();
    status["unstarted"] =
        guest.frames.app.worlds_mut().flat_map(|it| oriel_script::unstarted(it.1)).map(|it| json!(it)).collect();
    Ok(status)
}

async fn release(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let owner = guest.owner;
    guest.release_capture(owner).await?;
    let owned: Vec<_> = guest.installed.extract_if(.., |(_, by, _)| *by == owner).collect();
    for (.., removal) in owned.into_iter().rev() {
        removal(guest).unwrap_or_else(|error| guest.frames.tell_error(error));
    }
    Ok(Value::Null)
}
