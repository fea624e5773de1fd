//! Holds a game's functions to the way that generated code calls them, so that a mistake is named in the game's file.
//!
//! Invariant: it refuses only what could not compile. A type that it cannot follow is left to the compiler.

use std::ops::Range;

use oriel_core::Result;

use crate::{
    File,
    module::{Dialect, Module},
};

/// A function that a game's file may have. A type of `builtin:NAME` is written `NAME::TYPE`.
pub struct Hook {
    /// What it is called.
    pub name: &'static str,
    /// Its parameters' types.
    pub takes: &'static [&'static str],
    /// Its result's type.
    pub gives: &'static str,
}

/// The names of the hooks that a file has. One with another signature is refused, with `hint`.
pub fn hooks_in(file: File, hooks: &[Hook], hint: &str) -> Result<Vec<&'static str>> {
    let (module, mut found) = (Module::parse(file, Dialect::Feature)?, Vec::new());
    for &Hook { name, takes, gives } in hooks {
        let Some(at) = module.find("fn", name) else { continue };
        let (parameters, end) = (module.members(at), module.after(at + 1));
        let body = (end..module.tokens.len()).find(|&it| module.word(it) == "{").unwrap_or(end);
        let fits = parameters.len() == takes.len()
            && parameters.into_iter().zip(takes).all(|((_, ty), wanted)| may_be(&module, ty, wanted))
            && may_be(&module, end..body, gives);
        if !fits {
            let reason = format!("the hook `{name}` must be `fn {name}({}) -> {gives}`", takes.join(", "));
            return Err(module.invalid(at, reason).with_hint(hint));
        }
        found.push(name);
    }
    Ok(found)
}

fn may_be(module: &Module, tokens: Range<usize>, wanted: &str) -> bool {
    let written = String::from_iter(tokens.map(|at| module.word(at)));
    let written = written.trim_start_matches("->");
    let Some((alias, name)) = written.split_once("::") else {
        return written == wanted || module.find("alias", written).is_some();
    };
    let library = module.imports.iter().find(|it| it.alias == alias).and_then(|it| it.path.strip_prefix("builtin:"));
    library.is_none_or(|library| wanted.split_once("::") == Some((library, name)))
}
