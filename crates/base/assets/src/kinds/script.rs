//! A program, linked into one text.

use oriel_core::{Asset, Place};
use serde::{Deserialize, Serialize};

use crate::{Cooked, cooked::require};

/// JavaScript with all its modules inside, the engine's too, so that it can be evaluated any number of times and freed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Script {
    /// One expression: a function that takes the host's object, runs the modules, and returns the entry's exports.
    #[doc(hidden)]
    pub text: String,
    /// The sources, from the project's folder. Those of the engine start with `oriel:`.
    #[doc(hidden)]
    pub files: Vec<String>,
    /// Where the parts of `text` came from, in its order.
    #[doc(hidden)]
    pub marks: Vec<ScriptMark>,
}

/// The start of a run of a [`Script`]'s text that came from one line. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptMark {
    /// Its line and column in the text.
    pub at: (u32, u32),
    /// Its source, in [`Script::files`].
    pub file: u32,
    /// Its line and column there.
    pub from: (u32, u32),
}

impl Script {
    /// The path of a TypeScript game, in its project and in its catalog.
    pub const GAME: &str = "src/game.ts";

    /// The source of a place in the text, as a stack names it. None for the lines that linking added.
    #[doc(hidden)]
    pub fn locate(&self, line: u32, column: u32) -> Option<Place> {
        let next = self.marks.partition_point(|mark| mark.at <= (line, column));
        // A column in a line's indentation comes before its first mark.
        let near = [next.checked_sub(1), Some(next)].into_iter().flatten();
        let mark = near.filter_map(|index| self.marks.get(index)).find(|mark| mark.at.0 == line)?;
        Some(Place { file: self.files.get(mark.file as usize)?.clone(), line: mark.from.0, column: mark.from.1 })
    }
}

impl Asset for Script {
    const KIND: &'static str = "script";
}

impl Cooked for Script {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        require(self.marks.is_sorted_by_key(|mark| mark.at), "marks out of order")?;
        require(self.marks.iter().all(|mark| (mark.file as usize) < self.files.len()), "a mark of no file")
    }
}
