//! The composed text, and where each piece of it came from.
//!
//! Invariant: a file's tokens keep their lines, counted from where that file starts. So a line alone, which is all
//! that a browser reports, leads back to the file.

use crate::module::Module;

/// A token of one of the game's files.
#[derive(Clone, Copy)]
pub struct Spot {
    pub module: usize,
    pub token: usize,
    /// For text that the engine wrote around that token, what the token's declaration should have looked like.
    pub wanted: Option<&'static str>,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    /// Where each piece starts, in order. None for the engine's own.
    marks: Vec<(usize, Option<Spot>)>,
    /// The line of the present file that is being written.
    line: u32,
    /// Where in that file the last token ended.
    end: usize,
}

impl Output {
    /// Starts a line for a file's first, and returns its number.
    pub fn start_file(&mut self) -> u32 {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        (self.line, self.end) = (1, 0);
        self.text.matches('\n').count() as u32 + 1
    }

    /// Writes `text` in place of a token of the present file.
    pub fn token(&mut self, module: &Module, at: usize, text: &str, spot: Option<Spot>) {
        let token = module.tokens[at];
        if token.line > self.line {
            self.text.extend((self.line..token.line).map(|_| '\n'));
        } else if token.start != self.end {
            self.text.push(' ');
        }
        (self.line, self.end) = (token.line, token.end);
        self.piece(text, spot);
    }

    pub fn piece(&mut self, text: &str, spot: Option<Spot>) {
        self.marks.push((self.text.len(), spot));
        self.text.push_str(text);
    }

    /// What the text at an offset came from.
    pub fn spot(&self, offset: usize) -> Option<Spot> {
        self.marks[..self.marks.partition_point(|mark| mark.0 <= offset)].last()?.1
    }
}
