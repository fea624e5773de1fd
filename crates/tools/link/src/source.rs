//! One module's text, and places in it.

use oriel_core::{Error, Place, Result, codes};
use oxc_diagnostics::Diagnostics;
use oxc_span::SourceType;

/// The size of the largest module.
pub const MOST_BYTES: u64 = 16 << 20;
/// How many brackets may be open at once.
const DEEPEST: u64 = 5000;

pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// Where each line starts.
    lines: Vec<usize>,
}

/// Refuses more than `limit` of something in the file `name`.
pub fn at_most(name: &str, what: &str, found: u64, limit: u64) -> Result<()> {
    oriel_core::at_most(what, found, limit).map_err(|error| error.in_file(name))
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Result<Self> {
        at_most(name, "bytes in a module", text.len() as u64, MOST_BYTES)?;
        let text = text.trim_start_matches('\u{feff}');
        let (mut lines, mut depth, mut deepest) = (vec![0], 0u64, 0);
        // Brackets in strings count too, which errs only far from any real program.
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'\n' => lines.push(at + 1),
                b'(' | b'[' | b'{' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        at_most(name, "brackets open at once", deepest, DEEPEST)?;
        Ok(Self { name, text, lines })
    }

    pub fn kind(&self) -> SourceType {
        let is_plain = [".js", ".mjs", ".cjs", ".json"].iter().any(|ending| self.name.ends_with(ending));
        if is_plain {
            SourceType::mjs()
        } else {
            SourceType::ts().with_module(true).with_jsx(self.name.ends_with(".tsx"))
        }
    }

    /// The line and column of a byte.
    pub fn place(&self, offset: u32) -> Place {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.lines.partition_point(|&start| start <= offset);
        let column = self.text[self.lines[line - 1]..offset].chars().count() + 1;
        Place { file: self.name.into(), line: line as u32, column: column as u32 }
    }

    pub fn invalid(&self, reason: impl ToString, offset: u32) -> Error {
        Error::from(codes::InvalidScript { reason: reason.to_string() }).at(&self.place(offset))
    }

    /// Fails with the first error that oxc found.
    pub fn check(&self, found: &Diagnostics) -> Result<()> {
        let Some(error) = found.errors().next() else { return Ok(()) };
        // Where there are several labels, the earlier ones are context: the bracket opened, the name first declared.
        let offset = error.labels.iter().map(|label| label.offset()).max().unwrap_or(0);
        Err(self.invalid(&error.message, offset))
    }
}
