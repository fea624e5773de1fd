//! Draws who reads and writes what: a row for each step, and a column for each thing, in the order first written.

use oriel_core::Value;
use oriel_render::Picture;

use super::drawing::{BLACK, Canvas, Color, LETTER, PALETTE, WHITE};

const CELL: i64 = 14;
const MARGIN: i64 = 8;
/// Past these, a picture says no more than the list does.
const MOST_ROWS: usize = 500;
const MOST_COLUMNS: usize = 200;
const MOST_LETTERS: usize = 56;
const MARKS: [(&str, &str, Color); 2] = [("reads", "R", PALETTE[2]), ("writes", "W", PALETTE[0])];

/// `items` have the lists `reads` and `writes`. A rule is drawn wherever their `group` changes, or is null.
pub fn chart(items: &[Value], title: impl Fn(&Value) -> String, group: impl Fn(&Value) -> Value) -> Picture {
    let items = &items[..items.len().min(MOST_ROWS)];
    let short = |text: &str| text.chars().take(MOST_LETTERS).collect::<String>();
    let mut things: Vec<&Value> = Vec::new();
    for thing in
        ["writes", "reads"].into_iter().flat_map(|key| items.iter().filter_map(move |it| it[key].as_array())).flatten()
    {
        if things.len() < MOST_COLUMNS && !things.contains(&thing) {
            things.push(thing);
        }
    }
    let titles: Vec<_> = items.iter().map(|item| short(&title(item))).collect();
    let names: Vec<_> = things.iter().map(|thing| short(thing.as_str().unwrap_or_default())).collect();
    let [left, top] = [&titles, &names].map(|texts| texts.iter().map(|it| width(it)).max().unwrap_or(0) + 2 * MARGIN);
    let (right, bottom) = (left + CELL * things.len() as i64, top + CELL * items.len() as i64);
    let mut canvas = Canvas::new((right + MARGIN) as u32, (bottom + MARGIN) as u32, WHITE);

    let mut last = Value::Null;
    for ((y, item), title) in (top..).step_by(CELL as usize).zip(items).zip(&titles) {
        if std::mem::replace(&mut last, group(item)) != last || last.is_null() {
            canvas.line([MARGIN, y], [right, y], [215; 3]);
        }
        canvas.text([MARGIN, y + 2], title, BLACK, WHITE);
    }
    for ((x, thing), name) in (left..).step_by(CELL as usize).zip(things).zip(&names) {
        canvas.paste([x + 2, top - MARGIN / 2 - width(name)], &upright(name));
        let mark =
            |item: &Value| MARKS.iter().rfind(|mark| item[mark.0].as_array().is_some_and(|it| it.contains(thing)));
        let marks: Vec<_> =
            (top..).step_by(CELL as usize).zip(items).filter_map(|(y, it)| Some((y, mark(it)?))).collect();
        // Pale until its first use, and dark from there to its last.
        for (from, to, shade) in
            marks.first().zip(marks.last()).into_iter().flat_map(|(a, b)| [(top, a.0, 230), (a.0, b.0, 110)])
        {
            canvas.line([x + CELL / 2, from + 2], [x + CELL / 2, to + 2], [shade; 3]);
        }
        marks.into_iter().for_each(|(y, &(_, letter, color))| canvas.text([x + 3, y + 2], letter, WHITE, color));
    }
    canvas.0
}

fn width(text: &str) -> i64 {
    LETTER * text.chars().count() as i64
}

/// Text that reads from the bottom up.
fn upright(text: &str) -> Picture {
    let (long, thick) = (width(text) as usize, LETTER as usize + 2);
    let mut flat = Canvas::new(long as u32, thick as u32, WHITE);
    flat.text([0, 0], text, BLACK, WHITE);
    let pixels = flat.0.rgba.as_chunks::<4>().0;
    let turned = (0..long).rev().flat_map(|x| (0..thick).flat_map(move |y| pixels[y * long + x]));
    Picture::new(thick as u32, long as u32, turned.collect())
}
