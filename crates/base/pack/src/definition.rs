//! A pack before it yields anything: its data or its code, and its parameters.
//!
//! Invariant: a pack's parameters are all that it declared, each of the type of its default.

use std::mem::discriminant;

use oriel_assets::{
    Cooked, Pack, PackBody, Script, ScriptMark,
    written::{Content, Node, text},
};
use oriel_core::{Error, Map, Place, Result, Value, at_most, codes, json};
use serde::Deserialize;

use crate::{Engine, contents::GROUPS};

/// How much JSON a pack may yield, apart from its typed arrays.
const MOST_TEXT: u64 = 32 << 20;
/// How the first line of a prepared pack starts. It goes on with a [`Header`].
const PREPARED: &str = "//oriel-pack ";

#[derive(Deserialize)]
struct Header {
    format: u64,
    #[serde(default)]
    file: String,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    marks: Vec<ScriptMark>,
}

fn parse(bytes: &[u8], file: &str) -> Result<Node> {
    at_most("bytes of JSON in a pack", bytes.len(), MOST_TEXT).map_err(|error| error.in_file(file))?;
    let fields: Vec<_> = ["pack", "parameters"].into_iter().chain(GROUPS.map(|group| group.field)).collect();
    Node::parse_own(bytes, file, "pack", &fields)
}

/// Reads a pack's JSON. `base` gets the pack that it names, if it is an instance of another.
pub fn from_data(bytes: &[u8], file: &str, base: impl FnOnce(&Node) -> Result<Pack>) -> Result<Pack> {
    let root = parse(bytes, file)?;
    let parameters = root.get("parameters");
    let Some(name) = root.get("pack") else {
        let defaults = parameters.map_or(Ok(&[][..]), Node::members)?.iter();
        let defaults = defaults.map(|node| (node.key().into(), node.to_value())).collect();
        return Ok(Pack::new(file, PackBody::Data(text(bytes).0.into()), defaults));
    };
    root.only("an instance of a pack", &["format", "$schema", "pack", "parameters"])?;
    let pack = base(name)?;
    match parameters {
        Some(changes) => with_parameters(pack, changes),
        None => Ok(pack),
    }
}

/// Asks a linked pack for its parameters. That runs its modules, but builds nothing.
pub fn from_script(script: Script, file: &str, engine: Engine) -> Result<Pack> {
    let defaults = parse_output(&engine(&script, "")?.0, file)?;
    let defaults: Map<_, _> = defaults.members()?.iter().map(|node| (node.key().into(), node.to_value())).collect();
    Ok(Pack::new(file, PackBody::Script(script), defaults))
}

/// A linked pack as one text of JavaScript, which [`from_text`] reads.
pub fn prepared(script: &Script, file: &str) -> String {
    let header = json!({ "format": 1, "file": file, "files": script.files, "marks": script.marks });
    format!("{PREPARED}{header}\n{}", script.text)
}

/// Whether a text starts as one that [`prepared`] gave does.
pub fn is_prepared(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(PREPARED)
}

/// Reads a pack that is data, or was prepared.
pub fn from_text(source: &str, name: &str, engine: Engine, base: impl FnOnce(&Node) -> Result<Pack>) -> Result<Pack> {
    let Some(rest) = source.trim_start_matches('\u{feff}').strip_prefix(PREPARED) else {
        return from_data(source.as_bytes(), name, base).map_err(|error| match error.code.as_str() {
            "file-malformed" => error.with_hint("correct its JSON; code has to go through `oriel pack prepare` first"),
            _ => error,
        });
    };
    let malformed = |reason: String| {
        let error = Error::from(codes::FileMalformed { format: "prepared pack".into(), reason });
        error.with_hint("run `oriel pack prepare` again").in_file(name)
    };
    let (header, code) = rest.split_once('\n').unwrap_or((rest, ""));
    let Header { format, file, files, marks } =
        serde_json::from_str(header).map_err(|error| malformed(error.to_string()))?;
    if format > 1 {
        return Err(
            Error::from(codes::FormatTooNew { format: "prepared pack".into(), found: format, newest: 1 }).in_file(name)
        );
    }
    let mut script = Script::default();
    (script.text, script.files, script.marks) = (code.into(), files, marks);
    script.check().map_err(malformed)?;
    from_script(script, &file, engine)
}

/// The same pack, with some parameters changed.
pub fn with_parameters(mut pack: Pack, changes: &Node) -> Result<Pack> {
    changes.only("the pack's parameters", &Vec::from_iter(pack.parameters.keys().map(String::as_str)))?;
    for change in changes.members()? {
        let (default, value) = (&mut pack.parameters[change.key()], change.to_value());
        if !default.is_null() && discriminant(default) != discriminant(&value) {
            return Err(change.invalid(&format!("a value of the same type as {:.80}", default.to_string())));
        }
        *default = value;
    }
    Ok(pack)
}

/// What a pack yielded, before any name in it is looked up.
pub struct Yield {
    pub(crate) root: Node,
    /// The bytes of its typed arrays.
    pub(crate) arrays: Vec<u8>,
    pub(crate) parameters: Map<String, Value>,
}

/// Runs a pack's code, or fills in its data. That needs nothing from outside it.
pub fn run(pack: &Pack, engine: Engine) -> Result<Yield> {
    let (root, arrays) = match &pack.body {
        PackBody::Data(text) => {
            let root = parse(text.as_bytes(), &pack.file)?;
            let groups = root.members()?.iter().filter(|member| GROUPS.iter().any(|group| group.field == member.key()));
            let mut room = 0;
            let groups = groups.map(|group| filled(group, &pack.parameters, &mut room)).collect::<Result<_>>()?;
            (root.with_content(Content::Object(groups)), Vec::new())
        }
        PackBody::Script(script) => {
            let (text, arrays) = engine(script, &json!(pack.parameters).to_string())?;
            (parse_output(&text, &pack.file)?, arrays)
        }
    };
    Ok(Yield { root, arrays, parameters: pack.parameters.clone() })
}

/// JSON that code made. Its faults are put at `file`, with no line.
pub fn parse_output(text: &str, file: &str) -> Result<Node> {
    at_most("bytes of JSON from a pack", text.len(), MOST_TEXT)
        .map_err(|error| error.with_hint("yield long lists as typed arrays").in_file(file))?;
    let malformed = |reason| Error::from(codes::FileMalformed { format: "pack".into(), reason }).in_file(file);
    let value: Value = serde_json::from_str(text).map_err(|error| malformed(error.to_string()))?;
    Ok(Node::from_value("the pack", value, &Place { file: file.into(), line: 0, column: 0 }))
}

/// A node with each `{ "$parameter": NAME }` replaced. `grown` counts the bytes that this adds.
fn filled(node: &Node, parameters: &Map<String, Value>, grown: &mut usize) -> Result<Node> {
    if let Some(written) = node.get("$parameter") {
        let (name, names) = (written.read::<&str>()?, || parameters.keys().map(String::as_str));
        let value = parameters.get(name).ok_or_else(|| {
            let (owner, fields) = ("the pack's parameters".into(), names().map(String::from).collect());
            written.blame(codes::UnknownField { owner, field: name.into(), fields }).with_nearest(name, names())
        })?;
        *grown += value.to_string().len();
        at_most("bytes of parameters in a pack", *grown, MOST_TEXT).map_err(|error| written.blame(error))?;
        return Ok(node.holding(value.clone()));
    }
    if node.children().is_empty() {
        return Ok(node.clone());
    }
    let children = node.children().iter().map(|child| filled(child, parameters, grown)).collect::<Result<_>>()?;
    Ok(node.with_content(if node.members().is_ok() { Content::Object(children) } else { Content::List(children) }))
}
