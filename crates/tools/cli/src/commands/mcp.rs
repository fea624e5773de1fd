//! `oriel mcp`: the commands as tools of the Model Context Protocol, on standard input and output.
//!
//! Invariant: standard output carries only the protocol. A tool is a command, with the same schema and the same reply.

use std::{
    fs,
    io::{self, BufRead, Read, Write},
    path::PathBuf,
};

use data_encoding::BASE64;
use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_inspect::{Operation, Registry, Reply, arguments, envelope};

use crate::{
    Context, registry,
    server::{MOST_BYTES, answer_message},
    session::client,
};

/// The commands that an agent uses most. `command` reaches the rest.
const TOOLS: [&str; 14] = [
    "dev start",
    "dev stop",
    "step",
    "tree",
    "query",
    "get",
    "set",
    "eval",
    "shot",
    "filmstrip",
    "why",
    "logs",
    "test",
    "docs",
];
/// The versions of the protocol in which tools are as they are here, the newest first.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const INSTRUCTIONS: &str = "Oriel runs a game with no screen. Call dev_start; the game then waits, and moves only when \
    you call step. Saved edits reach it by themselves. Look with shot, read with tree, query and get, and search the \
    manual with docs. Every error has a hint.";

arguments!(Mcp {});

pub fn operation() -> Operation<Context> {
    Operation::new("mcp", "Offers the commands to an AI agent, over the Model Context Protocol.", serve)
        .with_description("It speaks on standard input and output until its input ends. Pictures come as images.")
        .with_example("oriel mcp --project my-game")
}

fn serve(context: &Context, _: Mcp) -> Result<Reply> {
    context.forgo_reply();
    let (registry, mut input) = (registry(), io::stdin().lock());
    loop {
        let mut line = Vec::new();
        if !matches!((&mut input).take(MOST_BYTES as u64).read_until(b'\n', &mut line), Ok(1..)) {
            return Ok(Reply { value: Value::Null, text: String::new() });
        }
        // What is left of a line past the limit is dropped, and its start is refused as malformed.
        if line.len() == MOST_BYTES && !line.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
        }
        let mut call = |method: &str, parameters| answer(context, &registry, method, Value::Object(parameters));
        if let Some(answer) = (!line.trim_ascii().is_empty()).then(|| answer_message(&line, &mut call)).flatten() {
            let _ = writeln!(io::stdout(), "{answer}");
        }
    }
}

fn answer(context: &Context, registry: &Registry<Context>, method: &str, mut parameters: Value) -> Result<Value> {
    match method {
        "initialize" => Ok(json!({
            "protocolVersion": VERSIONS.iter().find(|it| parameters["protocolVersion"] == **it).unwrap_or(&VERSIONS[0]),
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "oriel", "version": env!("CARGO_PKG_VERSION") },
            "instructions": INSTRUCTIONS,
        })),
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({ "tools": tools(registry) })),
        "tools/call" => {
            let arguments = object(parameters["arguments"].take())?;
            let tool = parameters["name"].as_str().unwrap_or_default();
            // The protocol counts an unknown tool as a wrong parameter, and not as a tool's failure.
            if tool != "command"
                && let Err(unknown) = registry.find(&tool.replace('_', " "))
            {
                return Err(
                    Error::from(codes::Usage { reason: format!("there is no tool `{tool:.80}`") }).with_cause(unknown)
                );
            }
            Ok(content(&call(context, registry, tool, arguments)))
        }
        _ => Err(codes::UnknownOperation { operation: method.into() }.into()),
    }
}

fn object(arguments: Value) -> Result<Map<String, Value>> {
    match arguments {
        Value::Object(fields) => Ok(fields),
        Value::Null => Ok(Map::new()),
        _ => Err(codes::Usage { reason: "`arguments` must be an object".into() }.into()),
    }
}

fn tools(registry: &Registry<Context>) -> Vec<Value> {
    let tool = |name: &str, description: String, mut schema: Value| {
        schema["properties"]["project"] = json!({ "type": "string", "description": "Another project's folder." });
        if client::takes_target(name) {
            schema["properties"]["on"] = json!({ "type": "string", "description": "A preview, in place of Play." });
        }
        schema["properties"].as_object_mut().map(|properties| properties.shift_remove("foreground"));
        json!({ "name": name.replace(' ', "_"), "description": description, "inputSchema": schema })
    };
    let (own, others): (Vec<_>, Vec<_>) = registry.operations().iter().partition(|it| TOOLS.contains(&it.name));
    let others: Vec<_> =
        others.iter().map(|operation| operation.name).filter(|name| !["mcp", "serve"].contains(name)).collect();
    let general = tool(
        "command",
        "Runs any other command. `help` with {\"command\": [\"NAME\"]} gives the schema of its arguments.".into(),
        json!({
            "type": "object", "required": ["name"],
            "properties": { "name": { "type": "string", "enum": others }, "arguments": { "type": "object" } },
        }),
    );
    let own = own.iter().map(|it| tool(it.name, format!("{} {}", it.summary, it.description), it.schema()));
    own.chain([general]).collect()
}

fn call(context: &Context, registry: &Registry<Context>, tool: &str, mut given: Map<String, Value>) -> Result<Value> {
    let mut own = Context::new(true);
    own.folder = given.remove("project").and_then(|it| it.as_str().map(PathBuf::from)).or(context.folder.clone());
    own.forgo_reply();
    let (name, mut arguments) = match tool {
        "command" => {
            let name = given.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
            (name, object(given.remove("arguments").unwrap_or_default())?)
        }
        _ => (tool.replace('_', " "), given),
    };
    let operation = registry.find(&name)?;
    own.on = arguments.remove("on").and_then(|it| it.as_str().map(String::from));
    client::check_target(&own, &name)?;
    for parameter in &operation.parameters {
        parameter.loosen(&mut arguments);
    }
    let is_endless = name == "run" && !arguments.contains_key("ticks") && !arguments.contains_key("shot");
    if is_endless || ["mcp", "serve"].contains(&name.as_str()) || arguments.contains_key("foreground") {
        let endless = codes::Usage { reason: format!("`{name}` would never reply") };
        return Err(Error::from(endless).with_hint("use `dev_start` and `step`, or give `run` its `ticks`"));
    }
    operation.call(&own, arguments).map(|reply| reply.value)
}

/// A reply as text, with its picture if it made one.
fn content(result: &Result<Value>) -> Value {
    let text = json!({ "type": "text", "text": envelope(result.as_ref()) });
    let path = result.as_ref().ok().and_then(|value| value["picture"].as_str());
    let png = path.and_then(|path| fs::read(path).ok()).filter(|bytes| bytes.starts_with(b"\x89PNG"));
    let image = png.map(|png| json!({ "type": "image", "mimeType": "image/png", "data": BASE64.encode(&png) }));
    let content: Value = [text].into_iter().chain(image).collect();
    json!({ "content": content, "isError": result.is_err() })
}
