//! `oriel help` and `oriel version`.

use oriel_core::{Result, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, Signature, arguments};

use crate::{Context, game::engine, registry};

const SHARED: &str = "Every command takes `--project DIR`, and `--json` for a reply of one line of JSON.";

arguments!(Help {
    /// The command to explain.
    command: Vec<String> = Parameter::positional("COMMAND", Kind::Words),
});

arguments!(Version {});

pub fn operation() -> Operation<Context> {
    Operation::new("help", "Lists the commands, or explains one.", help)
        .with_description(
            "The reply is a list, or one command's `usage`, `example` and the JSON `schema` of its arguments. In the whole \
             list a command of two words has no `summary`: ask for its first word.",
        )
        .with_example("oriel help asset inspect")
}

pub fn version() -> Operation<Context> {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    let reply = |_: &Context, _: Version| {
        let revision = engine::repository().map(|(_, revision)| revision);
        let text = format!("oriel {VERSION}{}", revision.map(|it| format!(" ({it})")).unwrap_or_default());
        Ok(Reply { value: json!({ "version": VERSION, "revision": revision }), text })
    };
    Operation::new("version", "Prints the version.", reply)
        .with_description(
            "`--version` does the same. The reply has `version`, and the `revision` that cargo installed or null.",
        )
        .with_example("oriel --version")
}

fn help(_: &Context, help: Help) -> Result<Reply> {
    let (registry, name) = (registry(), help.command.join(" "));
    let in_group = |operation: &&Operation<_>| {
        name.is_empty() || operation.name.split_once(' ').is_some_and(|(group, _)| group == name)
    };
    // A command that also names a group, as `profile` does, is explained as a command.
    let group: Vec<_> =
        registry.operations().iter().filter(in_group).filter(|_| registry.find(&name).is_err()).collect();
    if group.is_empty() { registry.find(&name).map(explain) } else { Ok(list(&group, name.is_empty())) }
}

fn list(operations: &[&Operation<Context>], is_whole: bool) -> Reply {
    let rows = columns(operations.iter().map(|operation| (operation.name.into(), operation.summary)).collect());
    // Summaries of them all would not fit a reply.
    let is_brief = |name: &str| is_whole && name.contains(' ');
    let items = operations.iter().map(|operation| match is_brief(operation.name) {
        true => json!({ "name": operation.name }),
        false => json!({ "name": operation.name, "summary": operation.summary }),
    });
    let text = format!("Usage: oriel COMMAND [ARGUMENTS]\n\n{rows}{SHARED}\n`oriel help COMMAND` explains one.");
    Reply { value: json!({ "items": items.collect::<Vec<_>>(), "next": null }), text }
}

fn explain(operation: &Operation<Context>) -> Reply {
    let Signature { name, summary, description, example, parameters } = &**operation;
    let (usage, schema) = (operation.usage(), operation.schema());
    let rows = columns(parameters.iter().map(|parameter| (parameter.usage(), parameter.doc)).collect());
    Reply {
        text: format!("Usage: {usage}\n\n{summary} {description}\n\n{rows}{SHARED}\nExample: {example}"),
        value: json!({
            "name": name, "summary": summary, "description": description,
            "usage": usage, "example": example, "schema": schema,
        }),
    }
}

fn columns(rows: Vec<(String, &str)>) -> String {
    let Some(width) = rows.iter().map(|(left, _)| left.len()).max() else { return String::new() };
    rows.iter().map(|(left, right)| format!("  {left:width$}  {right}\n")).collect::<String>() + "\n"
}
