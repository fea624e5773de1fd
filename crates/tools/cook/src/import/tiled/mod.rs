//! Tiled's maps and tilesets, in XML or JSON. A map's main asset is a scene, and a tileset's an atlas.
//!
//! Invariant: both spellings give the same bytes. They are read as the same nodes, and lengths are rounded to the six
//! digits that the XML has.

mod entities;
mod frames;
mod layers;
mod terrain;
mod values;
mod xml;

use std::{collections::BTreeMap, path::PathBuf};

use oriel_assets::{Grid, Texture, Tile, Tilemap, Tileset};
use oriel_core::{
    Color, Handle, Result, json,
    math::{uvec2, vec2},
};

use self::values::{color, each, point, tags};
use super::{Import, image, keys::Keys, malformed, missing, unsupported};
use crate::{
    Node, files,
    references::{file_name, is_absolute, readings},
};

const FORMAT: &str = "Tiled";

/// Whether a `.json` file is a map or a tileset. One that is damaged still is, so that it is reported.
pub fn is_json(bytes: &[u8]) -> bool {
    let text = files::text(bytes).0;
    text.contains("\"tiledversion\"")
        || ["\"tilesets\"", "\"layers\"", "\"tilewidth\""].iter().all(|key| text.contains(key))
}

fn parse(bytes: &[u8], file: &str) -> Result<Node> {
    const TEXTUAL: &[&str] = &[
        "backgroundcolor",
        "class",
        "color",
        "fontfamily",
        "name",
        "source",
        "template",
        "tintcolor",
        "trans",
        "type",
        "value",
    ];
    let is_xml = files::text(bytes).0.trim_start().starts_with('<');
    if is_xml { xml::parse(bytes, file, FORMAT, TEXTUAL) } else { Node::parse(bytes, file, FORMAT) }
}

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let root = parse(bytes, &import.source.shown)?;
    let (map, images, sizes, sets, keys, tilesets, templates) = Default::default();
    let mut reader = Reader { import, map, images, sizes, sets, keys, tilesets, templates, next_value: 1 };
    if root.get("orientation").is_none() && root.key() != "map" {
        let set = reader.tileset(&root, "")?.1;
        let width = set.tile_size.x as f32;
        let atlas = frames::atlas(&[(1, set)], &reader.sizes, width).map_err(|error| root.blame(error))?;
        return reader.import.add("", &atlas, super::atlas::facts(&atlas)).map(drop);
    }
    reader.map(&root)?;
    let Reader { import, map, sets, sizes, .. } = &mut reader;
    let facts = json!({ "columns": map.size.x, "rows": map.size.y, "layers": map.layers.len() });
    import.add("map", map, facts.clone())?;
    let atlas = frames::atlas(sets, sizes, map.tile_size.x.max(1) as f32).map_err(|error| root.blame(error))?;
    let guid = import.add("atlas", &atlas, super::atlas::facts(&atlas))?.guid();
    let scene = entities::Stage { map, sets, sizes, atlas: (guid, &atlas) }.scene();
    import.add("", &scene.map_err(|error| root.blame(error))?, facts).map(drop)
}

/// How many cell values a tileset takes.
fn span(set: &Tileset) -> u32 {
    set.tiles.iter().map(|tile| tile.id.saturating_add(1)).fold(set.count.max(1), u32::max)
}

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    map: Tilemap,
    /// By file and clear colour.
    images: BTreeMap<(PathBuf, Option<[u8; 4]>), Handle<Texture>>,
    sizes: frames::Sizes,
    /// Each tileset of the map, with its first cell value.
    sets: Vec<(u32, Tileset)>,
    /// Of images, and of tilesets.
    keys: [Keys; 2],
    /// The first cell value of each tileset that has its own file.
    tilesets: BTreeMap<PathBuf, u32>,
    templates: BTreeMap<String, std::rc::Rc<Node>>,
    /// The first cell value past every tileset.
    next_value: u32,
}

/// A reference in the file that the source names as `file`, as the source itself would write it.
fn beside(file: &str, reference: &str) -> String {
    let folder = file.rfind(['/', '\\']).filter(|_| !is_absolute(reference)).map_or("", |last| &file[..=last]);
    format!("{folder}{reference}")
}

impl Reader<'_, '_> {
    fn map(&mut self, root: &Node) -> Result<()> {
        let pair = |x, y| Ok::<_, oriel_core::Error>(uvec2(root.need(x)?.read()?, root.need(y)?.read()?));
        let (columns, even) = (root.or("staggeraxis", "y")? == "x", root.or("staggerindex", "odd")? == "even");
        let staggered = |side| Grid::Staggered { columns, even, side };
        let map = &mut self.map;
        map.tags = tags(root)?;
        map.grid = root.need("orientation")?.choice(&[
            ("orthogonal", Grid::Orthogonal),
            ("isometric", Grid::Isometric),
            ("staggered", staggered(0)),
            ("hexagonal", staggered(root.or("hexsidelength", 0)?)),
        ])?;
        let order = root.or("renderorder", "")?;
        map.reversed = [order.starts_with("left"), order.ends_with("up")];
        (map.size, map.tile_size) = (pair("width", "height")?, pair("tilewidth", "tileheight")?);
        map.parallax_origin = point(root, ["parallaxoriginx", "parallaxoriginy"], 0.0)?;
        if map.tile_size.min_element() == 0 {
            return Err(root.invalid("a map with a `tilewidth` and a `tileheight` above 0"));
        }
        map.background = color(root.get("backgroundcolor"))?.unwrap_or(Color::TRANSPARENT);
        for node in each(root, "tilesets", &["tileset"]) {
            self.use_tileset(node, "", Some(node.need("firstgid")?.within(1..=!Tilemap::FLIPS)?))?;
        }
        self.layers(root, None)
    }

    fn path(&self, reference: &str) -> PathBuf {
        let [path, _] = readings(self.import.source.folder(), reference);
        path
    }

    /// Reads a tileset or a template that has its own file.
    fn open(&mut self, reference: &str, named_at: &Node) -> Result<Node> {
        let bytes = self.import.read(reference).map_err(|error| named_at.blame(error))?;
        let shown = std::path::Path::new(&self.import.source.shown).with_file_name(reference);
        parse(&bytes.ok_or_else(|| named_at.blame(missing(reference)))?, &shown.display().to_string())
    }

    /// Puts a tileset in the map, and returns its first cell value. A template's has none yet, and may be there already.
    fn use_tileset(&mut self, node: &Node, file: &str, first: Option<u32>) -> Result<u32> {
        let reference = node.optional("source")?.map(|source| beside(file, source));
        if let Some(&known) = reference.as_ref().and_then(|reference| self.tilesets.get(&self.path(reference)))
            && first.is_none()
        {
            return Ok(known);
        }
        let first = first.unwrap_or(self.next_value);
        let (handle, set) = match reference {
            Some(reference) => {
                self.tilesets.insert(self.path(&reference), first);
                let root = self.open(&reference, node)?;
                self.tileset(&root, &reference)?
            }
            None => self.tileset(node, file)?,
        };
        self.map.tilesets.push((first, handle));
        self.next_value = self.next_value.max(first.saturating_add(span(&set)));
        self.sets.push((first, set));
        Ok(first)
    }

    /// Adds a tileset.
    fn tileset(&mut self, node: &Node, file: &str) -> Result<(Handle<Tileset>, Tileset)> {
        let mut set = Tileset::default();
        set.tags = tags(node)?;
        set.tile_size =
            uvec2(node.need("tilewidth")?.within(1..=u32::MAX)?, node.need("tileheight")?.within(1..=u32::MAX)?);
        (set.margin, set.spacing) = (node.or("margin", 0)?, node.or("spacing", 0)?);
        set.image = self.image(node, file)?;
        // Old files leave the counts to be worked out from the image.
        let fits = |json: &str, xml: &str, tile: u32| {
            let side =
                node.get(json).or(node.get("image").and_then(|image| image.get(xml))).map_or(Ok(0), Node::read::<u32>);
            side.map(|side| {
                side.saturating_sub(set.margin).saturating_add(set.spacing) / tile.saturating_add(set.spacing)
            })
        };
        let (columns, rows) =
            (fits("imagewidth", "width", set.tile_size.x)?, fits("imageheight", "height", set.tile_size.y)?);
        (set.columns, set.count) = (node.or("columns", columns)?, node.or("tilecount", columns.saturating_mul(rows))?);
        set.offset =
            node.get("tileoffset").map(|offset| point(offset, ["x", "y"], 0.0)).transpose()?.unwrap_or_default();
        let alignment = node.or("objectalignment", "unspecified")?;
        let share = |low: &str, high: &str| {
            0.5 + 0.5 * (f32::from(alignment.contains(high)) - f32::from(alignment.contains(low)))
        };
        set.anchor = (alignment != "unspecified").then(|| vec2(share("left", "right"), share("bottom", "top")));
        if node.or("tilerendersize", "tile")? != "tile" {
            self.import.warn(node.blame(unsupported(FORMAT, "`tilerendersize`, so tiles keep their own size")));
        }
        for written in each(node, "tiles", &["tile"]) {
            let mut tile = Tile::default();
            (tile.id, tile.tags, tile.image) =
                (written.need("id")?.read()?, tags(written)?, self.image(written, file)?);
            let [corner, size] = [["x", "y"], ["width", "height"]].map(|keys| point(written, keys, 0.0));
            tile.region = (corner?, size?).into();
            for frame in each(written, "animation", &[]) {
                tile.animation.push((frame.need("tileid")?.read()?, frame.need("duration")?.read::<f32>()? / 1000.0));
            }
            if let Some(group) = written.get("objectgroup") {
                tile.objects = self.objects(group, false)?;
            }
            set.tiles.push(tile);
        }
        set.wang_sets = terrain::read(self.import, node)?;
        let key = format!("tileset/{}", self.keys[1].next(&set.tags.name));
        Ok((self.import.add(&key, &set, json!({ "tiles": set.count }))?, set))
    }

    /// The image of a tileset, a tile or a layer, if it has one.
    fn image(&mut self, owner: &Node, file: &str) -> Result<Handle<Texture>> {
        let Some(node) = owner.get("image") else { return Ok(Handle::NONE) };
        let Some(source) = node.get("source").or(node.scalar().map(|_| node)) else {
            self.import.warn(node.blame(unsupported(FORMAT, "an embedded image, which is left out")));
            return Ok(Handle::NONE);
        };
        let reference = beside(file, source.read()?);
        let clear = node.get("trans").or(owner.get("transparentcolor")).map(values::rgba).transpose()?;
        let id = (self.path(&reference), clear);
        if file_name(&reference).is_empty() || self.images.contains_key(&id) {
            return Ok(self.images.get(&id).copied().unwrap_or_default());
        }
        let mut handle = Handle::NONE;
        if let Some(bytes) = self.import.read_optional(&[&reference], Some(source.place()))? {
            self.import.spend(image::unpacked_size(&bytes))?;
            let mut texture = image::read_flat(&bytes, false).map_err(|error| source.blame(error))?;
            texture
                .data
                .as_chunks_mut()
                .0
                .iter_mut()
                .filter(|texel| Some(**texel) == clear)
                .for_each(|texel| texel[3] = 0);
            let key = format!("texture/{}", self.keys[0].next(file_name(&reference)));
            let size = vec2(texture.width as f32, texture.height as f32);
            handle = image::add_texture(self.import, &key, &texture.with_mipmaps())?;
            self.sizes.insert(handle.guid(), size);
        }
        self.images.insert(id, handle);
        Ok(handle)
    }
}

fn fault(node: &Node, reason: impl std::fmt::Display) -> oriel_core::Error {
    node.blame(malformed(FORMAT, reason))
}
