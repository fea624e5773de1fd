//! Scripts that are run once and freed: for their schemas, as a pack, or as code that a tool sent.

use std::sync::Arc;

use oriel_assets::Script;
use oriel_core::{Error, Result, Value, codes, schema::Schema};
use oriel_ecs::{Batch, Random, World};

use crate::{
    Js, Limits,
    context::{Access, misuse},
    manifest::Kind,
    program::Program,
    scripts,
};

/// The schemas of the components that a script declares. Its modules are run, but not its plugin function.
pub fn schemas(script: &Script) -> Result<Vec<Schema>> {
    let (_, types) = Program::load(Arc::new(script.clone()), Limits::default(), 0)?;
    let components = types.iter().filter(|spec| spec.role == Kind::Component);
    components.map(|spec| Ok(spec.layout()?.schema().clone())).collect()
}

/// Calls `run(input, bytes)` of a script's default export, which gives a string and bytes, in a realm of its own with
/// no World. `Math.random` always starts alike, and what it prints is dropped.
pub fn run(script: &Script, input: &str, bytes: &[u8], limits: Limits) -> Result<(String, Vec<u8>)> {
    let (program, _) = Program::load(Arc::new(script.clone()), limits, 0)?;
    let mut context = program.context(Access::None);
    let text = context.enter("a pack", "run", vec![Js::Text(input.into()), Js::Bytes(bytes.into())])?;
    match (text, context.enter("a pack", "bytes", Vec::new())?) {
        (Js::Text(text), Js::Bytes(bytes)) => Ok((text, bytes)),
        _ => Err(misuse("`run` to give a string and a Uint8Array")),
    }
}

/// Calls a script's default export with what a system gets, between updates, and gives its result. A failure does not
/// poison the World.
pub fn evaluate(world: &mut World, script: &Script) -> Result<Value> {
    let failed = |cause| Error::from(codes::EvalFailed {}).with_cause(cause);
    let (limits, seed) = (scripts::limits(world), world.resource::<Random>()?.seed());
    let (program, _) = Program::load(Arc::new(script.clone()), limits, seed).map_err(failed)?;
    call_with_commands(&program, world, "eval", "evaluate", Vec::new()).map_err(failed)?;
    scripts::tidy(world);
    let result = program.context(Access::Read(world)).enter("eval", "result", Vec::new());
    result.and_then(parse).map_err(|error| {
        let coded = error.cause.clone().filter(|cause| cause.code == oriel_core::Code::EvalUnserialisable);
        coded.unwrap_or_else(|| failed(error))
    })
}

/// Calls an entry outside any system, and applies its commands unless it fails.
pub(crate) fn call_with_commands(
    program: &Program,
    world: &mut World,
    label: &str,
    entry: &str,
    arguments: Vec<Js>,
) -> Result<Js> {
    let mut commands = Batch::default();
    let outcome = program.context(Access::Full(world, &mut commands)).enter(label, entry, arguments);
    let result = outcome.inspect_err(|_| commands.discard(world))?;
    world.try_apply(&mut commands, label).map(|()| result)
}

/// The JSON that an entry gave.
pub(crate) fn parse(result: Js) -> Result<Value> {
    let Js::Text(text) = result else { return Ok(Value::Null) };
    serde_json::from_str(&text).map_err(|error| codes::EvalUnserialisable { reason: error.to_string() }.into())
}
