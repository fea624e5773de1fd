//! Turns a command line into a call of an operation.
//!
//! Invariant: no command or flag is named here but those that every command shares. Values are only given their
//! JSON shape; the operation checks them.

use std::{ffi::OsString, path::PathBuf};

use clap::{
    Arg, ArgAction, ArgMatches, Command,
    error::{ContextKind, ErrorKind},
};
use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Registry};

use crate::Context;

/// An operation, and what to call it with.
pub struct Call<'a> {
    pub operation: &'a Operation<Context>,
    pub arguments: Map<String, Value>,
    pub project: Option<PathBuf>,
    pub on: Option<String>,
}

const SHARED_FLAGS: [&str; 5] = ["--project", "--on", "--json", "--help", "--version"];

/// Reads a command line, whose first word is the program.
pub fn parse<'a>(registry: &'a Registry<Context>, words: &[OsString]) -> Result<Call<'a>> {
    let matches =
        grammar(registry, false).try_get_matches_from(words).map_err(|error| explain(registry, words, &error))?;
    let (name, matches) = innermost(&matches);
    let project = matches.get_one::<String>("project").map(PathBuf::from);
    if matches.get_flag("version") {
        return Ok(Call { operation: registry.find("version")?, arguments: Map::new(), project, on: None });
    }
    if name.is_empty() || matches.get_flag("help") {
        let arguments = Map::from_iter([("command".into(), json!(name))]);
        return Ok(Call { operation: registry.find("help")?, arguments, project, on: None });
    }
    let operation = registry.find(&name.join(" "))?;
    let given = |parameter: &Parameter| Some((parameter.name.clone(), value(parameter, matches)?));
    let on = matches.get_one::<String>("on").cloned();
    Ok(Call { operation, arguments: operation.parameters.iter().filter_map(given).collect(), project, on })
}

/// With `choices` it is for a shell. In parsing they are left to the operation, whose errors say more.
pub fn grammar(registry: &Registry<Context>, choices: bool) -> Command {
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let project = Arg::new("project").long("project").value_name("DIR");
    let on = Arg::new("on").long("on").value_name("TARGET");
    let shared = [project, on, switch("json"), switch("help").short('h'), switch("version").short('V')];
    let root = Command::new("oriel").args_override_self(true).args(shared.map(|flag| flag.global(true)));
    registry.operations().iter().fold(root, |root, operation| {
        let arguments = || operation.parameters.iter().map(|parameter| argument(parameter, choices));
        let leaf = |name: &'static str| Command::new(name).about(operation.summary).args(arguments());
        match operation.name.split_once(' ') {
            None => root.subcommand(leaf(operation.name)),
            Some((group, name)) if root.find_subcommand(group).is_some() => {
                root.mut_subcommand(group, |group| group.subcommand(leaf(name)))
            }
            Some((group, name)) => root.subcommand(Command::new(group).subcommand(leaf(name))),
        }
    })
}

fn argument(parameter: &Parameter, choices: bool) -> Arg {
    let argument = Arg::new(parameter.name.clone()).help(parameter.doc);
    let argument = if parameter.positional { argument } else { argument.long(parameter.long()) };
    match parameter.kind {
        Kind::Flag => argument.action(ArgAction::SetTrue),
        Kind::Choice(labels) if choices => argument.value_parser(labels.to_vec()),
        Kind::Words => argument.num_args(1..),
        Kind::List => argument.value_name(parameter.placeholder).action(ArgAction::Append).value_delimiter(','),
        Kind::Point => argument.value_name(parameter.placeholder).allow_hyphen_values(true),
        _ => argument.value_name(parameter.placeholder).allow_negative_numbers(true),
    }
}

/// The words that name the command, and what was given to it.
fn innermost(mut matches: &ArgMatches) -> (Vec<&str>, &ArgMatches) {
    let mut name = Vec::new();
    while let Some((word, inner)) = matches.subcommand() {
        name.push(word);
        matches = inner;
    }
    (name, matches)
}

fn value(parameter: &Parameter, matches: &ArgMatches) -> Option<Value> {
    if parameter.kind == Kind::Flag {
        return matches.get_flag(&parameter.name).then_some(true.into());
    }
    let texts: Vec<&str> = matches.get_many::<String>(&parameter.name)?.map(String::as_str).collect();
    match parameter.kind {
        Kind::Words | Kind::List => Some(json!(texts)),
        kind => Some(kind.read(texts.first()?)),
    }
}

/// Says what is wrong with a command line, and offers the nearest real name.
fn explain(registry: &Registry<Context>, words: &[OsString], error: &clap::Error) -> Error {
    let partial = grammar(registry, false).ignore_errors(true).try_get_matches_from(words).unwrap_or_default();
    let name = innermost(&partial).0.join(" ");
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let word = part(ContextKind::InvalidArg);
    let reason = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            return registry.unknown(format!("{name} {}", part(ContextKind::InvalidSubcommand)).trim());
        }
        ErrorKind::UnknownArgument => format!("`{word}` is not one of them"),
        ErrorKind::InvalidValue => format!("`{word}` needs its value"),
        ErrorKind::TooManyValues => format!("`{word}` takes no value"),
        kind => kind.to_string(),
    };
    let usage =
        Error::from(codes::Usage { reason }).with_hint(format!("run `{}`", format!("oriel help {name}").trim()));
    let Some(flag) = word.strip_prefix("--").filter(|_| error.kind() == ErrorKind::UnknownArgument) else {
        return usage;
    };
    let own = registry.find(&name).into_iter().flat_map(|operation| &operation.parameters);
    let own = own.filter(|parameter| !parameter.positional).map(|parameter| format!("--{}", parameter.long()));
    let flags: Vec<String> = own.chain(SHARED_FLAGS.map(String::from)).collect();
    usage.with_nearest(&format!("--{flag}"), flags.iter().map(String::as_str))
}
