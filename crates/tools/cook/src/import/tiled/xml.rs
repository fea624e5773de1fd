//! XML as nodes, so that one reader serves a format that has both spellings.
//!
//! An element is an object. Its attributes, its children by tag, and its `#text` are members, whose keys may repeat.

use oriel_assets::written::{Content, Cursor, Node};
use oriel_core::{Error, Place, Result, Value, at_most, codes};

use crate::files;

const MOST_DEPTH: u64 = 256;

/// The root element. An attribute that reads as a number is one, unless `textual` names it.
pub fn parse(bytes: &[u8], file: &str, format: &str, textual: &[&str]) -> Result<Node> {
    let text = files::text(bytes).0;
    at_most("levels of nested elements", depth(&text), MOST_DEPTH).map_err(|error| error.in_file(file))?;
    // Old versions of Tiled write a DOCTYPE. The parser fetches nothing, and bounds the growth of entities.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).map_err(|error| {
        let place = Place { file: file.into(), line: error.pos().row, column: error.pos().col };
        Error::from(codes::FileMalformed { format: format.into(), reason: error.to_string() }).at(&place)
    })?;
    element(&mut Cursor::new(&text, file), document.root_element(), textual, 1)
}

/// How deep the tags nest, counted before a parser that recurses meets them.
fn depth(mut text: &str) -> u64 {
    let (mut depth, mut deepest) = (0u64, 0);
    while let Some((_, tag)) = text.split_once('<') {
        let skipped =
            [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|(start, _)| tag.starts_with(start));
        if let Some((_, end)) = skipped {
            text = tag.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }
        // A `>` between quotes does not end the tag, and a `<` is met again as the start of another.
        let mut quote = None;
        let end = tag.find(|c| {
            quote = if quote == Some(c) { None } else { quote.or(['"', '\''].contains(&c).then_some(c)) };
            c == '<' || c == '>' && quote.is_none()
        });
        let (tag, rest) = tag.split_at(end.unwrap_or(tag.len()));
        match tag.as_bytes() {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!', ..] | [.., b'/'] => {}
            _ => depth += 1,
        }
        (text, deepest) = (rest, deepest.max(depth));
    }
    deepest
}

fn element(cursor: &mut Cursor, written: roxmltree::Node, textual: &[&str], depth: u64) -> Result<Node> {
    let start = written.range().start;
    let node = cursor.node(start, written.tag_name().name().into());
    at_most("levels of nested elements", depth, MOST_DEPTH).map_err(|error| node.blame(error))?;
    let mut scalar = |key: &str, value: Value| cursor.node(start, key.into()).holding(value);
    let mut members = Vec::new();
    for attribute in written.attributes() {
        let number = attribute.value().parse().ok().filter(|_| !textual.contains(&attribute.name()));
        members.push(scalar(attribute.name(), number.map_or_else(|| attribute.value().into(), Value::Number)));
    }
    members.extend(written.text().map(|text| scalar("#text", text.into())));
    for child in written.children().filter(roxmltree::Node::is_element) {
        members.push(element(cursor, child, textual, depth + 1)?);
    }
    Ok(node.with_content(Content::Object(members)))
}
