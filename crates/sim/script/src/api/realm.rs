//! What every script has, a pack too: a console, `Math.random`, errors and declarations.

use oriel_core::{Error, LogLevel, LogLine, Map, Value, codes, json};
use oriel_ecs::Random;

use crate::{
    Json,
    context::{Access, misuse},
    functions,
    manifest::TypeSpec,
};

/// Later lines are dropped, until a World's log takes these.
const MOST_LINES: usize = 10_000;

functions! { realm:
    /// Prints a line, at the game's innermost place in a stack.
    fn log(cx, level: Json<LogLevel> as "string", text: String, stack: String) -> () {
        let place = cx.program.engine.sources.frames(&stack).next();
        let lines = &mut cx.program.memory().lines;
        lines.extend((lines.len() < MOST_LINES).then_some(LogLine { level: level.0, text, place }));
        Ok(())
    }

    /// Draws from the World's stream `Math.random`. Code that runs again on each reload has a stream of its own.
    fn random(cx) -> f64 {
        if matches!(cx.access, Access::None) || cx.manifest.is_some() {
            return Ok(cx.program.memory().random.stream("Math.random, while starting").f64());
        }
        Ok(cx.world_mut()?.resource_mut::<Random>()?.stream("Math.random").f64())
    }

    /// The error with this code and detail, as the table of codes words it.
    fn error(_, code: String, detail: Json<Map<String, Value>>) -> Value {
        let row = codes::TABLE.iter().flat_map(|section| section.1).find(|row| row.code == code);
        let row = row.ok_or_else(|| misuse(format!("an error code, but found `{code}`")))?;
        let fill = |text: &str| {
            let show = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            detail.0.iter().fold(text.to_owned(), |text, (key, value)| text.replace(&format!("{{{key}}}"), &show(value)))
        };
        Ok(json!({ "code": code, "expected": fill(row.expected), "hint": fill(row.hint), "detail": detail.0 }))
    }

    /// Declares a component, a resource or an event.
    fn declare(cx, spec: Value) -> () {
        let name = spec["name"].as_str().unwrap_or_default().to_owned();
        let invalid = |reason: String| Error::from(codes::InvalidDeclaration { name: name.clone(), reason });
        let spec: TypeSpec = serde_json::from_value(spec).map_err(|error| invalid(error.to_string()))?;
        let types = cx.types.as_mut().ok_or_else(|| invalid("it is not at the top level of a module".into()))?;
        if types.iter().any(|other| (other.role, &other.name) == (spec.role, &spec.name)) {
            return Err(invalid("another type has that name".into()));
        }
        spec.layout()?;
        types.push(spec);
        Ok(())
    }
}
