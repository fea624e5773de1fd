//! The input that a playtest gives, so that a game with no session can be played alike.

use oriel_core::{Result, Value};
use oriel_input::ScriptedInput;
use oriel_script::Limits;

use super::{Suite, drive::Drive};
use crate::{Context, Project, input::Scripted, session::Plan};

impl Suite {
    /// The events of its first test, and how many ticks that plays. Its edits are left out.
    pub fn first_input(&self, context: &Context, project: &Project) -> Result<(Vec<ScriptedInput>, u64)> {
        let mut plan = Plan::session(project);
        plan.job.launch.draw = false;
        let mut drive = Drive::start(context, project, plan, None, false, project.cache())?;
        let (mut input, mut now) = (Vec::new(), 0);
        let mut answer = |operation: &str, arguments: Value| match operation {
            "test picture" | oriel_script::PRINT => Ok(Value::Null),
            "step" => {
                let events = Scripted::read(project, None, arguments.get("events").cloned(), &[])?.input;
                input.extend(
                    events.into_iter().map(|event| ScriptedInput { tick: event.tick.saturating_add(now), ..event }),
                );
                let reply = drive.answer(operation, arguments)?;
                now = reply["tick"].as_u64().unwrap_or_default().max(now);
                Ok(reply)
            }
            _ => drive.answer(operation, arguments),
        };
        // Whether it passes is for `oriel test` to say. One that fails gives its input so far.
        let limits = Limits { seconds: 300.0, ..Limits::default() };
        let _ = oriel_script::converse(&self.script, limits, ("runTest", &self.tests[0].name), &mut answer);
        Ok((input, now))
    }
}
