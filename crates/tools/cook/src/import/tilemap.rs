//! `NAME.tilemap.json`: layers of tiles as rows of text.
//!
//! Invariant: it is read as the scene file that it stands for, so its components are checked as any others are.

use std::collections::BTreeMap;

use oriel_assets::{
    Atlas,
    written::{Content, scene},
};
use oriel_core::{
    Result, Value, at_most, json,
    math::{IVec2, Vec2, ivec2, vec2},
};

use super::Import;
use crate::{Node, link::Linker};

const SIDE: i32 = 16;
const MOST_CHUNKS: u64 = 1 << 14;
/// Up, right, down and left, which count 1, 2, 4 and 8.
const NEIGHBOURS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// A layer's cells, by the row and the column of their chunks.
#[derive(Default)]
pub struct Cells(BTreeMap<(i32, i32), [u32; (SIDE * SIDE) as usize]>);

impl Cells {
    pub fn set(&mut self, cell: IVec2, value: u32) -> Result<()> {
        if value == 0 {
            return Ok(());
        }
        let farthest = cell.x.unsigned_abs().max(cell.y.unsigned_abs());
        at_most("cells from a map's origin to a tile", farthest, u16::MAX)?;
        let (chunk, within) = (cell.div_euclid(IVec2::splat(SIDE)), cell.rem_euclid(IVec2::splat(SIDE)));
        self.0.entry((chunk.y, chunk.x)).or_insert([0; _])[(within.y * SIDE + within.x) as usize] = value;
        at_most("chunks of 16 by 16 tiles in a layer", self.0.len(), MOST_CHUNKS)
    }

    /// The fields of a `TileLayer` that hold them.
    pub fn fields(&self) -> Value {
        let chunks = Vec::from_iter(self.0.keys().flat_map(|&(row, column)| [column, row]));
        json!({ "chunks": chunks, "cells": Vec::from_iter(self.0.values().flatten()) })
    }
}

/// What a character stands for.
#[derive(Default)]
struct Meaning<'a> {
    /// As a cell holds it.
    tile: u32,
    /// The characters that count as its neighbours, if its frame depends on them.
    joins: Option<&'a str>,
    entity: Option<(&'a str, &'a Node)>,
}

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "tile map", &["atlas", "cellSize", "legend", "layers"])?;
    let named = root.need("atlas")?;
    let (row, atlas) = linker.load::<Atlas>(named.read()?, &named.place())?;
    let first = atlas.frames.first().map_or(Vec2::ONE, |it| vec2(it.region.z, it.region.w) / atlas.pixels_per_unit);
    let size = root.optional::<[f32; 2]>("cellSize")?.map_or(first, Vec2::from);
    let mut legend = BTreeMap::from([' ', '.'].map(|blank| (blank, Meaning::default())));
    for node in root.need("legend")?.members()? {
        let mut characters = node.key().chars();
        let (Some(symbol), None) = (characters.next(), characters.next()) else {
            return Err(node.invalid("an entry whose key is one character"));
        };
        legend.insert(symbol, meaning(node, &atlas)?);
    }

    let (mut entities, mut counts) = (Vec::new(), BTreeMap::<&str, u32>::new());
    for (nth, layer) in root.need("layers")?.members()?.iter().enumerate() {
        let rows = layer.need("rows")?.items()?;
        let text =
            rows.iter().map(|row| Ok(Vec::from_iter(row.read::<&str>()?.chars()))).collect::<Result<Vec<_>>>()?;
        let (mut cells, place, width) =
            (Cells::default(), entities.len(), text.iter().map(Vec::len).max().unwrap_or(0));
        for (y, (line, node)) in (0..).zip(text.iter().zip(rows)) {
            for (x, symbol) in (0..).zip(line) {
                let unknown = || node.invalid(&format!("characters of the legend, which has no `{symbol}`"));
                let Meaning { tile, joins, entity } = *legend.get(symbol).ok_or_else(unknown)?;
                let joined = joins.map_or(0, |joins| joined(&text, width, ivec2(x, y), joins));
                cells.set(ivec2(x, y), tile + joined).map_err(|error| node.blame(error))?;
                if let Some((name, entity)) = entity {
                    let count = counts.entry(name).and_modify(|count| *count += 1).or_insert(1);
                    let key = if *count == 1 { name.into() } else { format!("{name}.{count}") };
                    let foot = vec2(x as f32 + 0.5, -(y as f32 + 1.0)) * size;
                    entities.push(placed(entity, &key, layer.key(), foot)?);
                }
            }
        }
        let mut fields = cells.fields();
        (fields["atlas"], fields["cellSize"], fields["layer"]) = (json!(row.guid.to_string()), json!(size), json!(nth));
        entities.insert(place, with_fields(layer, layer.key(), "TileLayer", fields, &["rows"])?);
    }
    let whole = root.with_content(Content::Object(vec![object(&root, "entities", entities)]));
    let schemas = linker.schemas.by_name.clone();
    // The atlas is linked already, under the name that was written.
    let own = row.guid.to_string();
    let (scene, nested) = scene::read(&whole, &schemas, &mut |name, kind, place| {
        if name == own { Ok(row.guid) } else { Ok(linker.asset(name, kind, place)?.guid) }
    })?;
    super::scene::add(import, &scene, nested)
}

fn meaning<'a>(node: &'a Node, atlas: &Atlas) -> Result<Meaning<'a>> {
    if node.members().is_err() {
        return Ok(Meaning { tile: frame(node, atlas, false)? + 1, ..Meaning::default() });
    }
    node.only("a legend's entry", &["tile", "joins", "flipX", "flipY", "flipDiagonal", "name", "entity"])?;
    let mut meaning = Meaning { joins: node.optional("joins")?, ..Meaning::default() };
    if node.get("tile").is_some() || meaning.joins.is_some() {
        meaning.tile = frame(node.need("tile")?, atlas, meaning.joins.is_some())? + 1;
        for (key, bit) in [("flipX", 31), ("flipY", 30), ("flipDiagonal", 29)] {
            meaning.tile |= u32::from(node.or(key, false)?) << bit;
        }
    }
    if let Some(entity) = node.get("entity") {
        meaning.entity = Some((node.need("name")?.read()?, entity));
    }
    Ok(meaning)
}

/// A frame that the atlas has, with the 15 after it if it `joins`.
fn frame(node: &Node, atlas: &Atlas, joins: bool) -> Result<u32> {
    let (count, needed) = (atlas.frames.len() as u32, if joins { 16 } else { 1 });
    let wanted = if joins { "the first of the 16 frames that `joins` needs" } else { "a frame" };
    let lacking = || node.invalid(wanted).with_hint(format!("add frames to its atlas, which has {count}"));
    node.within(0..=count.checked_sub(needed).ok_or_else(lacking)?)
}

/// Which of a cell's neighbours are among `joins`. Beyond the rows, all are.
fn joined(text: &[Vec<char>], width: usize, cell: IVec2, joins: &str) -> u32 {
    let is_joined = |IVec2 { x, y }: IVec2| {
        let line = text.get(y as usize).filter(|_| (x as usize) < width);
        line.is_none_or(|line| line.get(x as usize).is_some_and(|&symbol| joins.contains(symbol)))
    };
    (0..).zip(NEIGHBOURS).map(|(bit, way)| u32::from(is_joined(cell + way)) << bit).sum()
}

/// A copy of a legend's entity, whose own position counts from `foot`.
fn placed(entity: &Node, key: &str, parent: &str, foot: Vec2) -> Result<Node> {
    let own = entity.get("Transform").map_or(Ok(None), |it| it.optional::<[f32; 3]>("position"))?.unwrap_or_default();
    let position = json!({ "position": [own[0] + foot.x, own[1] + foot.y, own[2]] });
    let mut members = with_fields(entity, key, "Transform", position, &["parent"])?.members()?.to_vec();
    members.push(Node::from_value("parent", parent.into(), &entity.place()));
    Ok(object(entity, key, members))
}

/// An entity under another key and without some members. One of its components gets `fields`, where it has none of its
/// own; a `position` is always replaced.
fn with_fields(entity: &Node, key: &str, component: &str, fields: Value, without: &[&str]) -> Result<Node> {
    let own = entity.get(component).map_or(Ok(&[][..]), Node::members)?.iter().filter(|it| it.key() != "position");
    let given = Node::from_value(component, fields, &entity.place());
    let given = given.children().iter().filter(|field| own.clone().all(|it| it.key() != field.key()));
    let merged = object(entity, component, given.chain(own.clone()).cloned().collect());
    let others = entity.members()?.iter().filter(|it| it.key() != component && !without.contains(&it.key()));
    Ok(object(entity, key, [merged].into_iter().chain(others.cloned()).collect()))
}

fn object(at: &Node, key: &str, members: Vec<Node>) -> Node {
    Node::from_value(key, Value::Null, &at.place()).with_content(Content::Object(members))
}
