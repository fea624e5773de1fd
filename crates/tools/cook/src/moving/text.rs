//! Finds the paths in each format, and replaces some.
//!
//! Invariant: nothing else in a file changes: its comments, layout, byte-order mark and binary chunks stay.

use std::{ops::Range, path::Path};

use oriel_core::{Result, json};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::refused;
use crate::{
    Node, files,
    import::{has_ending, library_names, map_name, open_container},
};

const NOT_IN_URI: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b':').add(b'"');
const GLB_HEADER: usize = 20;

type Changes = Vec<(Range<usize>, String)>;

/// Whether [`rewrite`] knows a file's format.
pub fn names_files(file: &Path) -> bool {
    ".gltf .glb .obj .mtl .tmx .tsx .tx .tmj .tsj .tj .json".split(' ').any(|end| has_ending(file, end))
}

/// A model, a material library or a file of Tiled's, with the paths that `new` replaces. None if there are none.
pub fn rewrite(file: &Path, shown: &str, new: impl Fn(&str) -> Option<String>) -> Result<Option<Vec<u8>>> {
    let (bytes, is) = (files::read(file, shown)?, |end| has_ending(file, end));
    if is(".gltf") || is(".glb") {
        return rewrite_gltf(&bytes, shown, |uri| Some(utf8_percent_encode(&new(uri)?, NOT_IN_URI).to_string()));
    }
    edit(&bytes, shown, |text| {
        let changed = |name: &str| {
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            Some((start..start + name.len(), new(name)?))
        };
        if is(".mtl") {
            Ok(text.split(['\n', '\r']).filter_map(map_name).filter_map(changed).collect())
        } else if is(".obj") {
            let changes: Changes = library_names(text).filter_map(changed).collect();
            // A name with spaces cannot share its line.
            let parted = |(span, name): (Range<usize>, String)| {
                let (before, after) =
                    (text[..span.start].trim_end(), text[span.end..].lines().next().unwrap_or_default());
                let shared = !before.trim_end_matches('"').trim_end().ends_with("mtllib") || after.contains('.');
                if shared && name.contains(' ') {
                    Err(refused(format!("`{shown}` cannot list `{name}`")))
                } else {
                    Ok((span, name))
                }
            };
            changes.into_iter().map(parted).collect()
        } else if text.trim_start().starts_with('<') {
            xml_changes(text, &new).map_err(|error| refused(format!("`{shown}` is not XML: {error}")))
        } else {
            let is_file = |owner: &Node| owner.or("type", "").is_ok_and(|kind| kind == "file");
            json_changes(text, shown, |owner, member, name| match member.key() {
                "image" | "source" | "template" => new(name),
                "value" if is_file(owner) => new(name),
                _ => None,
            })
        }
    })
}

/// A JSON file with some strings replaced. `new` is given an object, a member of it, and a string that the member
/// holds directly or in a list.
pub fn rewrite_json(
    file: &Path,
    shown: &str,
    new: impl FnMut(&Node, &Node, &str) -> Option<String>,
) -> Result<Option<Vec<u8>>> {
    edit(&files::read(file, shown)?, shown, |text| json_changes(text, shown, new))
}

fn edit(bytes: &[u8], shown: &str, find: impl FnOnce(&str) -> Result<Changes>) -> Result<Option<Vec<u8>>> {
    let (text, damaged) = files::text(bytes);
    let mut changes = find(&text)?;
    if changes.is_empty() {
        return Ok(None);
    }
    if damaged {
        return Err(refused(format!("`{shown}` would have to be rewritten, and is not UTF-8")));
    }
    changes.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut end) = (bytes.strip_suffix(text.as_bytes()).unwrap_or_default().to_vec(), 0);
    for (span, new) in changes {
        edited.extend(text[end..span.start].bytes().chain(new.bytes()));
        end = span.end;
    }
    Ok(Some([&edited, text[end..].as_bytes()].concat()))
}

fn json_changes(text: &str, shown: &str, mut new: impl FnMut(&Node, &Node, &str) -> Option<String>) -> Result<Changes> {
    let root = Node::parse(text.as_bytes(), shown, "JSON")?;
    let (mut waiting, mut changes) = (vec![(&root, &root, &root)], Vec::new());
    while let Some((owner, member, node)) = waiting.pop() {
        if let Some(name) = node.scalar().and_then(|value| new(owner, member, value.as_str()?)) {
            changes.push((node.span(), json!(name).to_string()));
        }
        let in_list = !node.children().is_empty() && node.items().is_ok();
        let children = node.children().iter();
        waiting.extend(children.map(|child| if in_list { (owner, member, child) } else { (node, child, child) }));
    }
    Ok(changes)
}

fn xml_changes(text: &str, new: impl Fn(&str) -> Option<String>) -> Result<Changes, roxmltree::Error> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let (document, mut changes) = (roxmltree::Document::parse_with_options(text, options)?, Vec::new());
    for element in document.descendants() {
        let path = if element.attribute("type") == Some("file") { "value" } else { "source" };
        for attribute in element.attributes().filter(|attribute| [path, "template"].contains(&attribute.name())) {
            let escapes = [("&", "&amp;"), ("<", "&lt;"), ("\"", "&quot;"), ("'", "&apos;")];
            let escaped = |name: String| escapes.iter().fold(name, |name, (from, to)| name.replace(from, to));
            changes.extend(new(attribute.value()).map(|name| (attribute.range_value(), escaped(name))));
        }
    }
    Ok(changes)
}

fn rewrite_gltf(bytes: &[u8], shown: &str, new: impl Fn(&str) -> Option<String>) -> Result<Option<Vec<u8>>> {
    let names_file = |member: &Node, uri: &str| member.key() == "uri" && !uri.starts_with("data:");
    let find = |text: &str| json_changes(text, shown, |_, member, uri| names_file(member, uri).then(|| new(uri))?);
    let text = open_container(bytes)?.0;
    let Some(mut edited) = edit(text, shown, find)? else { return Ok(None) };
    if !bytes.starts_with(b"glTF") {
        return Ok(Some(edited));
    }
    if text.as_ptr().addr() - bytes.as_ptr().addr() != GLB_HEADER {
        return Err(refused(format!("`{shown}` does not start with its JSON chunk")));
    }
    edited.resize(edited.len().next_multiple_of(4), b' ');
    let word = |at: usize| bytemuck::pod_read_unaligned::<u32>(&bytes[at..at + 4]);
    let (total, before, after) = (word(8), word(12), edited.len() as u32);
    let lengths = [total.wrapping_sub(before).wrapping_add(after), after].map(u32::to_le_bytes);
    let rest = &bytes[GLB_HEADER + before as usize..];
    Ok(Some([&bytes[..8], lengths.as_flattened(), b"JSON", &edited, rest].concat()))
}
