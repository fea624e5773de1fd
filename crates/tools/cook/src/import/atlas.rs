//! `NAME.atlas.json`.

use oriel_assets::{Atlas, AtlasClip, AtlasFrame, Texture, TileCollision};
use oriel_core::{
    Asset, Handle, Result, Value, at_most, json,
    math::{Vec2, Vec4, vec4},
};

use super::{Import, invalid_numbers};
use crate::{Node, link::Linker};

const MEMBERS: &[&str] =
    &["texture", "grid", "margin", "spacing", "frames", "pixelsPerUnit", "pixelated", "clips", "tiles"];

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let root = Node::parse_own(bytes, &import.source.shown, "atlas", MEMBERS)?;
    let named = root.need("texture")?;
    let row = linker.row(named.read()?, Texture::KIND, &named.place())?;
    let size = ["width", "height"].map(|side| row.facts.get(side).and_then(Value::as_u64).unwrap_or(1) as u32);
    let mut regions = cut(&root, size)?;
    let cell = regions.first().map_or(Atlas::PIXELS_PER_UNIT, |region| region.z);
    for node in root.list("frames")? {
        let region @ [x, y, width, height] = node.read::<[f32; 4]>()?;
        if x.min(y) < 0.0 || width.min(height) < 1.0 || x + width > size[0] as f32 || y + height > size[1] as f32 {
            return Err(invalid_numbers(
                node,
                &format!("x, y, width and height within {} by {} texels", size[0], size[1]),
            ));
        }
        regions.push(region.into());
    }
    if regions.is_empty() {
        return Err(root.invalid("an object with `grid` or `frames`"));
    }

    let mut atlas = Atlas::default();
    atlas.pixels_per_unit = root.get("pixelsPerUnit").map_or(Ok(cell), |node| node.within(0.001..=1e6))?;
    atlas.pixelated = root.or("pixelated", false)?;
    atlas.frames = regions.into_iter().map(|region| frame(Handle::new(row.guid), region)).collect();
    let last = atlas.frames.len() as u32 - 1;
    for node in root.get("clips").map_or(Ok(&[][..]), Node::members)? {
        atlas.clips.push(clip(node, last)?);
    }
    for node in root.list("tiles")? {
        describe_tiles(node, &mut atlas)?;
    }
    import.add("", &atlas, facts(&atlas)).map(drop)
}

pub fn frame(texture: Handle<Texture>, region: Vec4) -> AtlasFrame {
    let mut frame = AtlasFrame::default();
    (frame.texture, frame.region) = (texture, region);
    frame
}

pub fn facts(atlas: &Atlas) -> Value {
    json!({ "frames": atlas.frames.len(), "clips": Vec::from_iter(atlas.clips.iter().take(50).map(|clip| &clip.name)) })
}

/// The regions of its grid, row by row.
fn cut(root: &Node, size: [u32; 2]) -> Result<Vec<Vec4>> {
    let Some(grid) = root.get("grid") else { return Ok(Vec::new()) };
    let [margin, spacing] = ["margin", "spacing"].map(|key| root.get(key).map_or(Ok(0), |it| it.within(0..=8192u32)));
    let (margin, spacing, cell) = (margin?, spacing?, grid.read::<Vec<u32>>()?);
    let count = |axis: usize| (size[axis].saturating_sub(margin) + spacing) / cell[axis].saturating_add(spacing);
    if cell.len() != 2 || cell.contains(&0) || count(0) * count(1) == 0 {
        return Err(invalid_numbers(
            grid,
            &format!("a width and a height that fit in {} by {} texels", size[0], size[1]),
        ));
    }
    at_most("frames in an atlas", count(0) * count(1), Atlas::MOST_FRAMES).map_err(|error| grid.blame(error))?;
    let start = |axis: usize, nth: u32| (margin + nth * (cell[axis] + spacing)) as f32;
    let region = |nth: u32| vec4(start(0, nth % count(0)), start(1, nth / count(0)), cell[0] as f32, cell[1] as f32);
    Ok((0..count(0) * count(1)).map(region).collect())
}

/// One frame, a list of them, or `{ "from", "to" }`.
fn frames(node: &Node, last: u32) -> Result<Vec<u32>> {
    let all: Vec<_> = match (node.items(), node.members()) {
        (Ok(items), _) => items.iter().map(|item| item.within(0..=last)).collect::<Result<_>>()?,
        (_, Ok(_)) => {
            node.only("a range of frames", &["from", "to"])?;
            (node.need("from")?.within(0..=last)?..=node.need("to")?.within(0..=last)?).collect()
        }
        _ => vec![node.within(0..=last)?],
    };
    if all.is_empty() { Err(node.invalid("at least one frame")) } else { Ok(all) }
}

fn clip(node: &Node, last: u32) -> Result<AtlasClip> {
    if node.members().is_ok() {
        node.only("a clip", &["frames", "fps", "seconds", "loop"])?;
    }
    let shown = frames(if node.members().is_ok() { node.need("frames")? } else { node }, last)?;
    let mut seconds = vec![1.0 / node.get("fps").map_or(Ok(10.0), |fps| fps.within(0.001..=1000.0f32))?; shown.len()];
    if let Some(given) = node.get("seconds") {
        seconds = given.items()?.iter().map(|item| item.within(0.001..=1e6)).collect::<Result<_>>()?;
        if seconds.len() != shown.len() {
            return Err(given.invalid("one number for each of its frames"));
        }
    }
    let mut clip = AtlasClip::default();
    (clip.name, clip.looping) = (node.key().into(), node.or("loop", true)?);
    clip.frames = shown.into_iter().zip(seconds).collect();
    Ok(clip)
}

fn describe_tiles(node: &Node, atlas: &mut Atlas) -> Result<()> {
    node.only("tiles", &["frames", "collision", "clip", "class", "properties"])?;
    let clips = Vec::from_iter(atlas.clips.iter().map(|clip| clip.name.as_str()).zip(0..));
    let clip = node.get("clip").map(|name| name.choice(&clips)).transpose()?;
    let collision = node.get("collision").map(|it| match it.items() {
        Ok(points) if points.len() < 3 => Err(it.invalid("an outline of at least 3 points")),
        Ok(_) => Ok(TileCollision::Shapes(vec![it.read::<Vec<[f32; 2]>>()?.into_iter().map(Vec2::from).collect()])),
        Err(_) => {
            let one_way = it.choice(&[("solid", false), ("oneWay", true)])?;
            Ok(if one_way { TileCollision::OneWay } else { TileCollision::Solid })
        }
    });
    let (collision, properties) = (collision.transpose()?, node.get("properties").map_or(Ok(&[][..]), Node::members)?);
    for number in frames(node.need("frames")?, atlas.frames.len() as u32 - 1)? {
        let frame = &mut atlas.frames[number as usize];
        frame.clip = clip.or(frame.clip);
        collision.iter().for_each(|collision| frame.collision = collision.clone());
        node.optional::<&str>("class")?.into_iter().for_each(|class| frame.class = class.into());
        frame.properties.extend(properties.iter().map(|member| (member.key().into(), member.to_value())));
    }
    Ok(())
}
