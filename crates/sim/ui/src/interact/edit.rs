//! Edits the text of the field that has the focus.
//!
//! Invariant: the caret moves, and text is erased and counted, by whole graphemes.

use oriel_core::Result;
use oriel_ecs::Entity;
use unicode_segmentation::UnicodeSegmentation;

use super::Turn;
use crate::{Text, TextField, UiEventKind, element::MOST_BYTES};

pub enum Edit<'a> {
    Type(&'a str),
    Draft(&'a str),
    Move {
        forward: bool,
        by_word: bool,
        select: bool,
    },
    Erase {
        forward: bool,
        by_word: bool,
    },
    /// Puts the caret after so many bytes, and says whether the mark stays.
    Place(usize, bool),
}

/// The next place for a caret.
fn step(text: &str, from: usize, forward: bool, by_word: bool) -> usize {
    let (before, after) = text.split_at(from);
    let word = |rest: &mut dyn Iterator<Item = &str>| -> usize {
        let mut begun = false;
        let in_word = |grapheme: &&str| {
            let is_space = grapheme.trim().is_empty();
            let goes_on = !(begun && (is_space || !by_word));
            begun |= !is_space || !by_word;
            goes_on
        };
        rest.take_while(in_word).map(str::len).sum()
    };
    if forward { from + word(&mut after.graphemes(true)) } else { from - word(&mut before.graphemes(true).rev()) }
}

impl Turn<'_> {
    /// Says whether a text field has the focus.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<bool> {
        let Some(entity) = self.focused() else { return Ok(false) };
        let Some((field, text)) = self.world.try_get::<TextField>(entity).zip(self.world.try_get::<Text>(entity))
        else {
            return Ok(false);
        };
        let (mut value, mut draft, [mut caret, mut mark]) =
            (text.value.clone(), String::new(), field.ends(&text.value));
        let selection = caret.min(mark)..caret.max(mark);
        match edit {
            Edit::Draft(text) => draft = text[..text.floor_char_boundary(1024)].into(),
            Edit::Type(typed) => {
                value.replace_range(selection.clone(), "");
                let typed = &typed[..typed.floor_char_boundary(MOST_BYTES.saturating_sub(value.len()))];
                let room = (field.max_length as usize).saturating_sub(value.graphemes(true).count());
                let typed: String = typed.graphemes(true).take(room).collect();
                value.insert_str(selection.start, &typed);
                [caret, mark] = [selection.start + typed.len(); 2];
            }
            Edit::Erase { forward, by_word } => {
                let other = if selection.is_empty() { step(&value, caret, forward, by_word) } else { mark };
                value.replace_range(caret.min(other)..caret.max(other), "");
                [caret, mark] = [caret.min(other); 2];
            }
            Edit::Move { forward, select: false, .. } if !selection.is_empty() => {
                [caret, mark] = [if forward { selection.end } else { selection.start }; 2];
            }
            Edit::Move { forward, by_word, select } => {
                caret = step(&value, caret, forward, by_word);
                mark = if select { mark } else { caret };
            }
            Edit::Place(byte, select) => {
                caret = value.floor_char_boundary(byte);
                mark = if select { mark } else { caret };
            }
        }
        // A caret at the end stays there when the game replaces the text.
        let [caret, mark] = [caret, mark].map(|end| if end == value.len() { u32::MAX } else { end as u32 });
        self.change(entity, |field: &mut TextField| (field.caret, field.mark, field.draft) = (caret, mark, draft))?;
        if self.change(entity, |text: &mut Text| text.value = value)? {
            self.send(entity, UiEventKind::Change)?;
        }
        Ok(true)
    }

    /// Moves a text that is too long for its field until the caret is in sight.
    pub(super) fn show_caret(&mut self, entity: Entity) -> Result<()> {
        let shift = self.screen.node(entity).and_then(|node| {
            let (field, text, lines) = (node.element.field.as_ref()?, node.element.text.as_ref()?, node.lines());
            let ((line, rect), width) = (lines.first()?, node.words.size().x);
            let caret =
                node.paragraph.as_ref()?.caret(line, field.ends(&text.value)[0] + field.draft.len()) * text.size;
            Some(field.shift.min(caret).max(caret - width).min(rect.size().x - width).max(0.0))
        });
        self.change(entity, |field: &mut TextField| field.shift = shift.unwrap_or_default()).map(drop)
    }
}
