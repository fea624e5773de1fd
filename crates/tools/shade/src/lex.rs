//! Splits WGSL into as much as composing needs: words, numbers, quoted paths and signs.
//!
//! Invariant: only blanks and comments lie between tokens. Tokens that touch in the source touch in the output, so an
//! operator or a number that is split here is whole again there.

use oriel_core::{Place, Result};

use crate::invalid;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Quoted,
    /// One character, or `::`.
    Sign,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub line: u32,
    pub column: u32,
}

/// `text` has only `\n` between its lines.
pub fn tokens(text: &str, file: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut start, mut line, mut column) = (Vec::new(), 0, 1, 1);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let unclosed =
            |what| invalid(format!("this {what} is never closed"), &Place { file: file.into(), line, column });
        let (kind, length) = match first {
            _ if is_blank(first) => (None, run(is_blank)),
            _ if rest.starts_with("//") => (None, run(|c| c != '\n')),
            _ if rest.starts_with("/*") => (None, block_comment(rest).ok_or_else(|| unclosed("comment"))?),
            _ if rest.starts_with("::") => (Some(Kind::Sign), 2),
            '0'..='9' => (Some(Kind::Number), run(|c| c.is_ascii_alphanumeric() || c == '.')),
            '"' => {
                let end = rest[1..].find(['"', '\n']).filter(|&end| rest[end + 1..].starts_with('"'));
                (Some(Kind::Quoted), end.ok_or_else(|| unclosed("quote"))? + 2)
            }
            _ if is_letter(first) => (Some(Kind::Word), run(is_letter)),
            _ => (Some(Kind::Sign), 1),
        };
        tokens.extend(kind.map(|kind| Token { kind, start, end: start + length, line, column }));
        for c in rest[..length].chars() {
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        start += length;
    }
    Ok(tokens)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || ['\u{feff}', '\u{200e}', '\u{200f}'].contains(&c)
}

/// Which letters beyond ASCII a name may have is left to naga.
pub fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !is_blank(c)
}

/// The length of the comment that `text` starts with. Comments nest.
fn block_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}
