//! Gives each of a game's names its meaning, and its spelling in the composed module.
//!
//! Invariant: within a file a word is always spelt alike, so WGSL's own scoping and shadowing still hold.

use oriel_assets::material::Declaration;
use oriel_core::{Error, Result};

use crate::{
    lex::is_letter,
    module::{Module, Role},
    output::{Output, Spot},
    parameters, stages,
};

/// All that a game's files can name.
pub struct Scope<'a> {
    /// The name of the module of its parameters.
    pub owner: &'static str,
    pub declaration: &'a Declaration,
    /// The game's files, the pass's own first.
    pub modules: &'a [Module],
    pub public: &'a Module,
    pub private: &'a Module,
}

/// The spelling of a name of one of the game's files.
pub fn own_name(module: usize, name: &str) -> String {
    format!("m{module}_{name}")
}

/// A name of a composed module, as its author wrote it.
pub fn as_written(name: &str) -> &str {
    without_prefix(name).unwrap_or(name)
}

/// What follows the prefix of [`own_name`], if `word` has such a prefix.
fn without_prefix(word: &str) -> Option<&str> {
    let (number, name) = word.strip_prefix('m')?.split_once('_')?;
    number.parse::<usize>().is_ok().then_some(name)
}

impl Scope<'_> {
    /// Writes one of the game's files, and returns the line that it starts at.
    pub fn write(&self, index: usize, output: &mut Output) -> Result<u32> {
        let (module, first, mut at) = (&self.modules[index], output.start_file(), 0);
        while at < module.tokens.len() {
            let (mut text, next) = self.spell(index, at)?;
            if [at, at + 2].map(|at| module.word(at)) == ["var", "storage"] {
                // A feature's buffer. Its number is chosen for each pass.
                text.insert_str(0, "@group(2) @binding(999) ");
            }
            if module.roles[at] != Role::Dropped {
                output.token(module, at, &text, Some(Spot { module: index, token: at, wanted: None }));
            }
            at = next;
        }
        Ok(first)
    }

    /// The spelling of a token, or of the path that it starts, and the token that follows.
    pub fn spell(&self, index: usize, at: usize) -> Result<(String, usize)> {
        let module = &self.modules[index];
        let word = module.word(at);
        if module.roles[at] != Role::Name {
            return Ok((word.into(), at + 1));
        }
        if module.word(at + 1) != "::" {
            let declares = |module: &Module| module.declared.contains_key(word);
            let is_taken = [module, self.public, self.private].into_iter().any(declares)
                || stages::NAMES.contains(&word)
                || without_prefix(word).is_some();
            return Ok((if is_taken { own_name(index, word) } else { word.into() }, at + 1));
        }
        let name = module.word(at + 2);
        let spelling = match word {
            _ if word == self.owner => return parameters::spell(self.declaration, module, at + 2),
            "oriel" if self.public.find("struct", name).is_some() && module.word(at + 3) == "(" => {
                let reason = format!("`oriel::{name}` may gain members, so copy one or declare a `var`, and set those");
                return Err(module.invalid(at, reason));
            }
            "oriel" => member(module, at, self.public).map(|()| name.into())?,
            _ => {
                let other = self.imported(index, at)?;
                member(module, at, &self.modules[other]).map(|()| own_name(other, name))?
            }
        };
        Ok((spelling, at + 3))
    }

    /// The file that the word at `at` is an import's name for.
    pub fn imported(&self, index: usize, at: usize) -> Result<usize> {
        let module = &self.modules[index];
        let (word, imports) = (module.word(at), &module.imports);
        imports.iter().find(|import| import.alias == word).map(|import| import.module).ok_or_else(|| {
            let real = imports.iter().map(|import| import.alias.as_str()).chain(["oriel", self.owner]);
            module.invalid(at, format!("nothing is imported as `{word}`")).with_nearest(word, real)
        })
    }

    /// A compiler's message, with names as the game wrote them.
    pub fn unspell(&self, message: &str) -> String {
        let words = message.split_inclusive(|c| !is_letter(c)).map(|piece| {
            let word = piece.trim_end_matches(|c| !is_letter(c));
            // naga's own sentences have words such as "Vertex" too.
            let is_type = self.public.find("struct", word).is_some() && !piece.ends_with(' ');
            let written = without_prefix(word)
                .map(String::from)
                .or_else(|| parameters::unspell(self.owner, self.declaration, word))
                .or_else(|| is_type.then(|| format!("oriel::{word}")));
            written.map_or(piece.into(), |written| written + &piece[word.len()..])
        });
        let paths = self.declaration.parameters.iter().map(|parameter| format!("{}::{}", self.owner, parameter.name));
        paths.fold(words.collect(), |text: String, path| text.replace(&format!("{path}()"), &path))
    }
}

/// Refuses the path at `at` unless `owner` declares its second word.
fn member(module: &Module, at: usize, owner: &Module) -> Result<(), Error> {
    let name = module.word(at + 2);
    if owner.declared.contains_key(name) {
        return Ok(());
    }
    let reason = format!("`{}` has no `{name}`", module.word(at));
    Err(module.invalid(at + 2, reason).with_nearest(name, owner.declared.keys().map(String::as_str)))
}
