//! Scripts that ask a tool for things, as a playtest does. They have no World.

use std::sync::Arc;

use oriel_assets::Script;
use oriel_core::{Result, Value};

use crate::{
    Context, Js, Limits,
    api::take,
    context::Access,
    engine::Host,
    once::parse,
    program::{FIND, Program},
};

/// The operation by which the tool is given each line that the script prints.
pub const PRINT: &str = "console";
/// The number of the function `tool.ask`, which is past those that a program gives out.
const ASK: u32 = 1 << 30;

/// Answers an operation, given its name and its arguments.
type Tool<'a> = &'a mut dyn FnMut(&str, Value) -> Result<Value>;

struct Conversation<'a, 'b> {
    context: Context<'a>,
    tool: Tool<'b>,
}

/// Calls one of a script's entries with a text, in a realm of its own, and gives the JSON that it returns.
pub fn converse(script: &Script, limits: Limits, (entry, text): (&str, &str), tool: Tool) -> Result<Value> {
    let (program, _) = Program::load(Arc::new(script.clone()), limits, 0)?;
    let mut conversation = Conversation { context: program.context(Access::None), tool };
    conversation.print()?;
    program.engine.call(text, entry, vec![Js::Text(text.into())], &mut conversation).and_then(parse)
}

impl Conversation<'_, '_> {
    fn print(&mut self) -> Result<()> {
        let lines = std::mem::take(&mut self.context.program.memory().lines);
        lines.iter().try_for_each(|line| (self.tool)(PRINT, line.to_string().into()).map(drop))
    }
}

impl Host for Conversation<'_, '_> {
    fn call(&mut self, function: u32, arguments: &mut [Js]) -> Result<Js> {
        if function == ASK {
            let operation: String = take(&self.context, arguments.first_mut(), "ask", "operation")?;
            let given: Value = take(&self.context, arguments.get_mut(1), "ask", "arguments")?;
            return (self.tool)(&operation, given).map(|reply| Js::Text(reply.to_string()));
        }
        if function == FIND && matches!(arguments.first(), Some(Js::Text(name)) if name == "tool.ask") {
            return Ok(Js::Number(ASK.into()));
        }
        let outcome = self.context.call(function, arguments);
        self.print().and(outcome)
    }
}
