//! The outline of one WGSL file: what it imports and declares, and which of its words are names.
//!
//! Invariant: its brackets match and nothing in it is nested deeply, so that naga's recursion is bounded. All other
//! faults of syntax are naga's to find.

use std::{collections::BTreeMap, ops::Range};

use oriel_core::{Error, Place, Result, at_most};

use crate::{
    File, MOST_FILES, invalid,
    lex::{Kind, Token, tokens},
    output::Output,
};

/// The most brackets and operators that one place may lie within.
const DEEPEST: usize = 200;

pub struct Module {
    pub name: String,
    pub text: String,
    pub tokens: Vec<Token>,
    pub roles: Vec<Role>,
    /// Each name at the top of the file, and its token.
    pub declared: BTreeMap<String, usize>,
    pub imports: Vec<Import>,
    /// For an opening bracket, the token that closes it. For any other token, itself.
    closers: Vec<usize>,
}

/// What composing does with a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A word that is looked up in scope.
    Name,
    /// A member, an attribute, a number or a sign.
    Literal,
    /// It is left out.
    Dropped,
}

/// Whose a file is, which decides what it may declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Engine,
    Material,
    Feature,
}

pub struct Import {
    pub path: String,
    pub alias: String,
    pub token: usize,
    /// Its place among the shader's files, once that is known.
    pub module: usize,
}

impl Module {
    pub fn parse(File { name, text }: File, dialect: Dialect) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let tokens = tokens(&text, &name)?;
        let (roles, declared, imports, closers) = Default::default();
        let mut module = Self { name, text, tokens, roles, declared, imports, closers };
        module.closers = module.match_brackets()?;
        module.roles = module.find_roles();
        let mut at = 0;
        while at < module.tokens.len() {
            at = module.outline(at, dialect)?;
        }
        Ok(module)
    }

    /// A token's text. Empty past either end.
    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.text[token.start..token.end])
    }

    /// The text of the token before.
    pub fn before(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    /// The token that follows this one, or the bracket that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.closers.get(at).unwrap_or(&at) + 1
    }

    pub fn place(&self, at: usize) -> Place {
        let (line, column) = self.tokens.get(at).or(self.tokens.last()).map_or((1, 1), |it| (it.line, it.column));
        Place { file: self.name.clone(), line, column }
    }

    pub fn invalid(&self, at: usize, reason: impl Into<String>) -> Error {
        invalid(reason, &self.place(at))
    }

    pub fn mentions(&self, word: &str) -> bool {
        (0..self.tokens.len()).any(|at| self.word(at) == word)
    }

    /// The token of a name that `keyword` declares.
    pub fn find(&self, keyword: &str, name: &str) -> Option<usize> {
        self.declared.get(name).copied().filter(|&at| self.before(at) == keyword)
    }

    /// The members of the struct, or the parameters of the function, whose name is at `at`: for each, its attributes
    /// and its name's token, then its type.
    pub fn members(&self, at: usize) -> Vec<(Range<usize>, Range<usize>)> {
        let (mut members, end) = (Vec::new(), self.after(at + 1) - 1);
        let (mut start, mut colon, mut templates, mut at) = (at + 2, None, 0, at + 2);
        while at <= end {
            match self.word(at) {
                ":" => colon = colon.or(Some(at)),
                "<" => templates += 1,
                ">" => templates -= 1,
                "," | "}" | ")" if templates == 0 => {
                    members.extend(colon.take().filter(|&it| it > start).map(|it| (start..it - 1, it + 1..at)));
                    start = at + 1;
                }
                _ => {}
            }
            at = self.after(at);
        }
        members
    }

    /// Writes it as it is, without its comments.
    pub fn write_plain(&self, output: &mut Output) {
        output.start_file();
        for at in 0..self.tokens.len() {
            output.token(self, at, self.word(at), None);
        }
    }

    fn match_brackets(&self) -> Result<Vec<usize>> {
        let mut closers: Vec<_> = (0..self.tokens.len()).collect();
        // Each open bracket, with the depth just inside it.
        let (mut open, mut depth) = (Vec::new(), 0);
        for (at, token) in self.tokens.iter().enumerate() {
            let level = |open: &[(usize, usize)]| open.last().map_or(0, |last| last.1);
            match self.word(at) {
                "(" | "[" | "{" => {
                    depth += 2;
                    open.push((at, depth));
                }
                sign @ (")" | "]" | "}") => {
                    let fits = |last: &mut (usize, usize)| {
                        matches!((self.word(last.0), sign), ("(", ")") | ("[", "]") | ("{", "}"))
                    };
                    let (opener, inside) =
                        open.pop_if(fits).ok_or_else(|| self.invalid(at, format!("this `{sign}` closes nothing")))?;
                    closers[opener] = at;
                    depth = if sign == "}" && self.word(at + 1) != "else" { level(&open) } else { inside - 1 };
                }
                "," | ";" => depth = level(&open),
                "." | "::" if self.tokens.get(at + 2).is_some_and(|_| self.word(at + 2) != ".") => {}
                _ => depth += usize::from(token.kind == Kind::Sign),
            }
            at_most("brackets and operators around one place", depth, DEEPEST).map_err(|it| it.at(&self.place(at)))?;
        }
        match open.pop() {
            Some((at, _)) => Err(self.invalid(at, format!("this `{}` is never closed", self.word(at)))),
            None => Ok(closers),
        }
    }

    fn find_roles(&self) -> Vec<Role> {
        let is_name = |at: usize| self.tokens[at].kind == Kind::Word && ![".", "@"].contains(&self.before(at));
        let role = |at| if is_name(at) { Role::Name } else { Role::Literal };
        let mut roles: Vec<_> = (0..self.tokens.len()).map(role).collect();
        for at in 0..self.tokens.len() {
            match (self.before(at), self.word(at), self.word(at + 1)) {
                ("@", "builtin" | "interpolate" | "diagnostic", "(") => {
                    roles[at..self.after(at + 1)].fill(Role::Literal)
                }
                ("struct", _, "{") => self.members(at).iter().for_each(|(before, _)| roles[before.end] = Role::Literal),
                _ => {}
            }
        }
        roles
    }

    /// Takes note of a token at the top of the file, and returns the next such.
    fn outline(&mut self, at: usize, dialect: Dialect) -> Result<usize> {
        let refusal = match (self.word(at), self.word(at + 1)) {
            ("import", _) => return self.import(at, if dialect == Dialect::Feature { "feature" } else { "material" }),
            ("@", "group" | "binding") if dialect == Dialect::Feature => {
                "a feature's bindings are numbered for it, so remove `@group` and `@binding`"
            }
            ("@", _) if dialect != Dialect::Material => return Ok(at + 2),
            // The entry points are the engine's, but habit may mark the functions that they call.
            ("@", "vertex" | "fragment") => return Ok(self.leave_out(at..at + 2)),
            ("@", "location") if self.before(at) == ">" => return Ok(self.leave_out(at..self.after(at + 2))),
            ("@", "compute") => "a material has no compute stage",
            ("@", _) => return Ok(at + 2),
            ("enable" | "requires" | "diagnostic", _) => "a game's WGSL takes no directive",
            ("override", _) => "a game's WGSL has no `override`; use `const`, or a parameter",
            ("var", _) if dialect == Dialect::Feature => match [2, 4].map(|ahead| self.word(at + ahead)) {
                ["private" | "workgroup", _] | ["storage", "read_write"] => "",
                _ => "a buffer is `var<storage, read_write> NAME: TYPE`, and a parameter is read as `feature::NAME`",
            },
            ("var", _) if self.word(at + 2) != "private" => {
                "bindings follow from a material's parameters; read one as `material::NAME`"
            }
            _ => "",
        };
        if dialect != Dialect::Engine && !refusal.is_empty() {
            return Err(self.invalid(at, refusal));
        }
        let name = match self.word(at) {
            "var" if self.word(at + 1) == "<" => (at..self.tokens.len()).find(|&it| self.before(it) == ">"),
            "var" | "fn" | "struct" | "alias" | "const" | "override" => Some(at + 1),
            _ => None,
        };
        if let Some(name) = name.filter(|&name| self.roles.get(name) == Some(&Role::Name))
            && self.declared.insert(self.word(name).into(), name).is_some()
        {
            return Err(self.invalid(name, format!("`{}` is declared twice", self.word(name))));
        }
        Ok(name.unwrap_or_default().max(self.after(at)))
    }

    /// `import "PATH";` or `import "PATH" as NAME;`.
    fn import(&mut self, at: usize, owner: &str) -> Result<usize> {
        let is = |offset: usize, kind| self.tokens.get(at + offset).is_some_and(|token| token.kind == kind);
        let path = self.word(at + 1).trim_matches('"');
        let stem = path.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let (alias, end) = match [2, 4].map(|offset| self.word(at + offset)) {
            [";", _] if is(1, Kind::Quoted) => (stem, at + 3),
            ["as", ";"] if is(1, Kind::Quoted) && is(3, Kind::Word) => (self.word(at + 3), at + 5),
            _ => {
                return Err(self
                    .invalid(at, format!("an import is `import \"PATH\" as NAME;`; `oriel` and `{owner}` need none")));
            }
        };
        if ["oriel", owner].contains(&alias) || self.imports.iter().any(|import| import.alias == alias) {
            return Err(self.invalid(at, format!("`{alias}` is taken; import this file `as` another name")));
        }
        at_most("imports in one file", self.imports.len() + 1, MOST_FILES).map_err(|it| it.at(&self.place(at)))?;
        self.imports.push(Import { path: path.into(), alias: alias.into(), token: at + 1, module: 0 });
        Ok(self.leave_out(at..end))
    }

    fn leave_out(&mut self, tokens: Range<usize>) -> usize {
        self.roles.iter_mut().take(tokens.end).skip(tokens.start).for_each(|role| *role = Role::Dropped);
        tokens.end
    }
}
