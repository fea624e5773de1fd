//! The small values that Tiled spells one way in XML and another in JSON.

use oriel_assets::Tags;
use oriel_core::{Color, Map, Result, Value, json, math::Vec2};

use crate::Node;

/// The entries of `owner`'s list: its items in JSON, and in XML the elements inside it or else those with `tags`.
pub fn each<'a>(owner: &'a Node, list: &str, tags: &'a [&str]) -> impl Iterator<Item = &'a Node> + use<'a> {
    let listed = owner.get(list).map_or(&[][..], Node::children).iter().filter(|entry| entry.key() != "#text");
    listed.chain(owner.children().iter().filter(|member| tags.contains(&member.key())))
}

pub fn flag(owner: &Node, key: &str, default: bool) -> Result<bool> {
    owner.get(key).map_or(Ok(default), |node| node.read().or_else(|_| node.within(0..=1u32).map(|bit| bit == 1)))
}

pub fn rounded(number: f64) -> f32 {
    format!("{number:.5e}").parse::<f32>().unwrap_or_default().clamp(f32::MIN, f32::MAX) + 0.0
}

pub fn point(owner: &Node, keys: [&str; 2], default: f64) -> Result<Vec2> {
    Ok(Vec2::new(rounded(owner.or(keys[0], default)?), rounded(owner.or(keys[1], default)?)))
}

/// `#rrggbb` or `#aarrggbb`, with or without the `#`.
pub fn rgba(node: &Node) -> Result<[u8; 4]> {
    let digits = node.read::<&str>()?.trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| [6, 8].contains(&digits.len()));
    let [alpha, red, green, blue] = number.ok_or_else(|| node.invalid("a colour"))?.to_be_bytes();
    Ok([red, green, blue, if digits.len() == 6 { 255 } else { alpha }])
}

pub fn color(node: Option<&Node>) -> Result<Option<Color>> {
    let parts = node.map(rgba).transpose()?.map(|bytes| bytes.map(|byte| f32::from(byte) / 255.0));
    Ok(parts.map(|[red, green, blue, alpha]| Color::srgb(red, green, blue).with_alpha(alpha)))
}

pub fn tags(owner: &Node) -> Result<Tags> {
    let mut tags = Tags::default();
    // `type` is an old name for the class of a tile or an object. JSON also uses it to say what anything else is.
    let typed = ["tile", "tiles", "object", "objects"].contains(&owner.key());
    tags.class = owner.or("class", if typed { owner.or("type", "")? } else { "" })?.into();
    tags.name = owner.or("name", "")?.into();
    tags.properties = properties(owner)?;
    Ok(tags)
}

fn properties(owner: &Node) -> Result<Map<String, Value>> {
    let mut all = Map::new();
    for property in each(owner, "properties", &[]) {
        let written = property.get("value").or(property.get("#text"));
        let mut value = match (property.or("type", "string")?, written) {
            ("class", _) if property.get("value").is_none() => properties(property)?.into(),
            ("bool" | "int" | "float" | "object", Some(text)) if text.read::<&str>().is_ok() => {
                serde_json::from_str(text.read()?).map_err(|_| text.invalid("a value of its type"))?
            }
            (_, written) => written.map_or(json!(""), Node::to_value),
        };
        value.sort_all_objects();
        all.insert(property.need("name")?.read::<&str>()?.into(), value);
    }
    all.sort_keys();
    Ok(all)
}
