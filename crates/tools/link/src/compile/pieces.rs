//! Splits printed code at its holes, and wherever it moves to another line of its own or of its source.

use crate::module::Piece;

/// A line and a column.
type Position = (u32, u32);

/// `tokens` pairs a position in `code`, from 0 and in UTF-16 units as source maps have it, with one in the source.
pub fn split(code: &str, marker: &str, tokens: impl Iterator<Item = (Position, Position)>) -> Vec<Piece> {
    let mut cuts = marks(code, tokens);
    for (start, _) in code.match_indices(marker) {
        let (number, _) = code[start + marker.len()..].split_once('$').expect("a hole's number ends with `$`");
        let hole = Piece::Hole(number.parse().expect("a hole has a number"));
        cuts.push((start, start + marker.len() + number.len() + 1, hole));
    }
    cuts.sort_by_key(|&(start, end, _)| (start, end));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (start, end, piece) in cuts {
        if start > done {
            pieces.push(Piece::Code(done..start));
        }
        pieces.push(piece);
        done = done.max(end);
    }
    pieces.push(Piece::Code(done..code.len()));
    pieces
}

fn marks(code: &str, tokens: impl Iterator<Item = (Position, Position)>) -> Vec<(usize, usize, Piece)> {
    let (mut letters, mut at, mut lines) = (code.chars(), (0, 0), None);
    let mut marks = Vec::new();
    for (printed, (line, column)) in tokens {
        if lines.replace((printed.0, line)) == Some((printed.0, line)) {
            continue;
        }
        while at < printed {
            at = match letters.next() {
                Some('\n' | '\u{2028}' | '\u{2029}') => (at.0 + 1, 0),
                Some(letter) => (at.0, at.1 + letter.len_utf16() as u32),
                None => break,
            };
        }
        let offset = code.len() - letters.as_str().len();
        marks.push((offset, offset, Piece::Mark(line, column)));
    }
    marks
}
