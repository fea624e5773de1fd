//! Layers, their cells and their objects.

use std::rc::Rc;

use oriel_assets::{Chunk, LayerContent, MapLayer, MapObject, ObjectShape, Tilemap};
use oriel_core::{
    Map, Result, Value, at_most,
    math::{Vec2, ivec2, uvec2},
};

use super::{
    Reader, fault,
    values::{color, each, flag, point, rounded, tags},
};
use crate::{
    Node,
    import::{base64, inflate},
};

const MOST_CELLS: u64 = 1 << 26;

impl Reader<'_, '_> {
    /// Reads the layers of the map or of a group. The parsers bound how deep groups go.
    pub(super) fn layers(&mut self, owner: &Node, group: Option<u32>) -> Result<()> {
        for node in each(owner, "layers", &["layer", "objectgroup", "imagelayer", "group"]) {
            let mut layer = MapLayer::default();
            (layer.tags, layer.group, layer.visible) = (tags(node)?, group, flag(node, "visible", true)?);
            layer.tint = color(node.get("tintcolor"))?.unwrap_or_default();
            layer.tint.a *= rounded(node.or("opacity", 1.0)?);
            layer.offset = point(node, ["offsetx", "offsety"], 0.0)?;
            layer.parallax = point(node, ["parallaxx", "parallaxy"], 1.0)?;
            layer.in_listed_order = node.or("draworder", "")? == "index";
            let kind = if node.key() == "layers" { node.need("type")?.read()? } else { node.key() };
            layer.content = match kind {
                "layer" | "tilelayer" => LayerContent::Tiles(self.chunks(node)?),
                "objectgroup" => LayerContent::Objects(self.objects(node, true)?),
                "imagelayer" => LayerContent::Image(
                    self.image(node, "")?,
                    [flag(node, "repeatx", false)?, flag(node, "repeaty", false)?],
                ),
                "group" => LayerContent::Group,
                _ => return Err(fault(node, format!("a layer is of the unknown type `{kind}`"))),
            };
            self.map.layers.push(layer);
            if kind == "group" {
                self.layers(node, Some(self.map.layers.len() as u32 - 1))?;
            }
        }
        Ok(())
    }

    fn chunks(&mut self, layer: &Node) -> Result<Vec<Chunk>> {
        // XML says on a `data` element what JSON says on the layer.
        let data = layer.get("data").filter(|data| data.members().is_ok()).unwrap_or(layer);
        let (encoding, compression) = (data.or("encoding", "")?, data.or("compression", "")?);
        let mut pieces: Vec<_> = each(data, "chunks", &["chunk"]).map(|chunk| (chunk, chunk)).collect();
        let text =
            data.get("#text").and_then(|text| text.read::<&str>().ok()).is_some_and(|text| !text.trim().is_empty());
        if text || data.get("data").or(data.get("tile")).is_some() {
            pieces.push((layer, data));
        }
        let chunks = pieces.into_iter().map(|(place, content)| {
            let mut chunk = Chunk::default();
            chunk.origin = ivec2(place.or("x", 0)?, place.or("y", 0)?);
            chunk.size = uvec2(place.need("width")?.read()?, place.need("height")?.read()?);
            let count = chunk.size.as_u64vec2().element_product();
            at_most("cells in a layer", count, MOST_CELLS).map_err(|error| place.blame(error))?;
            self.import.spend(count * 4)?;
            chunk.cells =
                cells(content, encoding, compression, count as usize).map_err(|error| content.blame(error))?;
            if chunk.cells.len() as u64 != count {
                return Err(fault(
                    content,
                    format!("a layer has {} cells, but its size takes {count}", chunk.cells.len()),
                ));
            }
            Ok(chunk)
        });
        chunks.collect()
    }

    /// `templates` is false in a tileset, where a template could name that tileset again.
    pub(super) fn objects(&mut self, group: &Node, templates: bool) -> Result<Vec<MapObject>> {
        let objects = each(group, "objects", &["object"]).map(|node| {
            let mut object = MapObject::default();
            object.visible = true;
            if let Some(name) = node.get("template").filter(|_| templates) {
                self.apply_template(&mut object, name)?;
            }
            overlay(&mut object, node)?;
            (object.id, object.position) = (node.or("id", 0)?, point(node, ["x", "y"], 0.0)?);
            Ok(object)
        });
        objects.collect()
    }

    fn apply_template(&mut self, object: &mut MapObject, name: &Node) -> Result<()> {
        let file: &str = name.read()?;
        if !self.templates.contains_key(file) {
            let template = Rc::new(self.open(file, name)?);
            self.templates.insert(file.into(), template);
        }
        let template = self.templates[file].clone();
        overlay(object, template.need("object")?)?;
        self.import.spend(serde_json::to_vec(object).map_or(0, |bytes| bytes.len() as u64))?;
        // A template counts tiles from its own tileset.
        if let ObjectShape::Tile(cell) = &mut object.shape {
            let tileset = template.need("tileset")?;
            let tile = (*cell & !Tilemap::FLIPS).saturating_sub(tileset.or("firstgid", 1)?);
            *cell = *cell & Tilemap::FLIPS | self.use_tileset(tileset, file, None)?.saturating_add(tile);
        }
        Ok(())
    }
}

fn cells(content: &Node, encoding: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    match (encoding, content.get("data").or(content.get("#text"))) {
        ("base64", Some(text)) => {
            let bytes = base64(text.read::<&str>()?.as_bytes())?;
            let bytes = if compression.is_empty() { bytes } else { inflate(compression, &bytes, count * 4 + 3)? };
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        (_, Some(list)) if list.key() == "data" => list.read(),
        ("csv", Some(text)) => {
            let words = text.read::<&str>()?.split(',').map(str::trim).filter(|word| !word.is_empty());
            words
                .map(|word| word.parse().map_err(|_| fault(text, format!("`{word:.40}` is not a cell's value"))))
                .collect()
        }
        _ => each(content, "", &["tile"]).map(|tile| tile.or("gid", 0)).collect(),
    }
}

/// Sets what `node` says, and leaves the rest as a template made it.
fn overlay(object: &mut MapObject, node: &Node) -> Result<()> {
    let own = tags(node)?;
    for (to, text) in [(&mut object.tags.name, own.name), (&mut object.tags.class, own.class)] {
        if !text.is_empty() {
            *to = text;
        }
    }
    object.tags.properties.extend(own.properties);
    for (to, key) in
        [(&mut object.size.x, "width"), (&mut object.size.y, "height"), (&mut object.rotation_degrees, "rotation")]
    {
        *to = node.optional(key)?.map_or(*to, rounded);
    }
    object.visible = flag(node, "visible", object.visible)?;
    for member in node.members()?.iter().filter(|member| member.scalar() != Some(&Value::Bool(false))) {
        object.shape = match member.key() {
            "gid" => ObjectShape::Tile(member.read()?),
            "ellipse" => ObjectShape::Ellipse,
            "point" => ObjectShape::Point,
            "polygon" => ObjectShape::Polygon(outline(member)?),
            "polyline" => ObjectShape::Polyline(outline(member)?),
            "text" => ObjectShape::Text(text(member)?),
            _ => continue,
        };
    }
    Ok(())
}

fn outline(node: &Node) -> Result<Vec<Vec2>> {
    let Some(text) = node.get("points") else {
        return node.items()?.iter().map(|corner| point(corner, ["x", "y"], 0.0)).collect();
    };
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite()).map(rounded);
    let corner = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
    text.read::<&str>()?
        .split_whitespace()
        .map(|pair| corner(pair).ok_or_else(|| text.invalid("pairs of numbers")))
        .collect()
}

fn text(node: &Node) -> Result<Map<String, Value>> {
    let mut style = Map::new();
    for member in node.members()? {
        let is_flag = ["bold", "italic", "kerning", "strikeout", "underline", "wrap"].contains(&member.key());
        let value = if is_flag { flag(node, member.key(), false)?.into() } else { member.to_value() };
        style.insert(member.key().trim_start_matches('#').into(), value);
    }
    style.sort_keys();
    Ok(style)
}
