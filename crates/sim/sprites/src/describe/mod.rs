//! Tells a renderer of sprites and tile layers.
//!
//! Invariant: its work follows what changed. A still sprite costs nothing, and one that only moved costs 16 bytes.

mod layers;
mod library;
mod looks;
mod places;
mod roster;

use oriel_core::{Guid, Result, SortedMap, lean::TOOLED};
use oriel_ecs::World;
use oriel_frame::{
    FrameWriter,
    sprites::{self, AxesRow, FrameRow, LookRow, PageRow, PositionRow, SURVEYED, Tiles},
};
use oriel_scene::{Describer, Highlights, Occupant, Seen, Slots};

use self::roster::Roster;
use crate::{Atlases, Sprite, TileLayer};

/// The describer of `Sprite`s and `TileLayer`s.
#[derive(Default)]
pub struct Sprites {
    /// By the place of each World.
    rosters: Vec<Option<Roster>>,
    out: Out,
    /// The highlighted slots of the next frame, and of the last.
    highlighted: [Vec<u32>; 2],
}

/// What all Worlds share, and the changes gathered for the next frame.
#[derive(Default)]
struct Out {
    slots: Slots,
    page_slots: Slots,
    /// How many places among frames have been given out.
    frame_count: u32,
    images: Vec<Guid>,
    numbers: SortedMap<Guid, u32>,
    /// How many images the renderer knows of, once it knows of anything.
    images_sent: Option<usize>,
    looks: Vec<LookRow>,
    positions: Vec<PositionRow>,
    axes: Vec<AxesRow>,
    frames: Vec<FrameRow>,
    pages: Vec<PageRow>,
    layers: Vec<(u32, Tiles)>,
}

impl Out {
    /// A texture's number, which it keeps until the next baseline.
    fn image(&mut self, texture: Guid) -> u32 {
        if texture.is_none() {
            return 0;
        }
        *self.numbers.entry(texture).or_insert_with(|| {
            self.images.push(texture);
            self.images.len() as u32
        })
    }
}

fn has_any(world: &World) -> bool {
    [world.id_of::<Sprite>(), world.id_of::<TileLayer>()]
        .into_iter()
        .flatten()
        .any(|id| world.holders(id).next().is_some())
}

impl Describer for Sprites {
    fn describe(&mut self, Seen { world, index, drawn, mut textures, .. }: Seen) -> Result<()> {
        if !drawn || !world.has_resource::<Atlases>() {
            return Ok(());
        }
        self.rosters.resize_with(self.rosters.len().max(index + 1), || None);
        let roster = match &mut self.rosters[index] {
            Some(roster) => roster,
            none if has_any(world) => none.insert(Roster::new(world, index)?),
            _ => return Ok(()),
        };
        roster.describe(world, &mut textures, &mut self.out)?;
        if TOOLED {
            self.highlighted[0].extend(Highlights::members(world).into_iter().filter_map(|it| roster.slot_of(it)));
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        let out = &mut self.out;
        if out.images_sent.map_or(!out.looks.is_empty() || !out.images.is_empty(), |sent| sent != out.images.len()) {
            frame.value(sprites::IMAGES, &out.images);
            out.images_sent = Some(out.images.len());
        }
        frame.rows(sprites::LOOKS, &out.looks);
        frame.rows(sprites::POSITIONS, &out.positions);
        frame.rows(sprites::AXES, &out.axes);
        frame.rows(sprites::FRAMES, &out.frames);
        frame.rows(sprites::PAGES, &std::mem::take(&mut out.pages));
        if !out.layers.is_empty() {
            frame.value(sprites::LAYERS, &std::mem::take(&mut out.layers));
        }
        if TOOLED {
            let [next, sent] = &mut self.highlighted;
            if next != sent {
                frame.value(sprites::HIGHLIGHTED, next);
            }
            *sent = std::mem::take(next);
        }
        out.looks.clear();
        out.positions.clear();
        out.axes.clear();
        out.frames.clear();
        out.slots.end_frame();
        out.page_slots.end_frame();
    }

    fn occupants(&self) -> Vec<(u32, Occupant)> {
        let rosters = (0..).zip(&self.rosters).filter_map(|(world, roster)| Some((world, roster.as_ref()?)));
        let all = rosters.flat_map(|(world, roster)| {
            roster.slots().map(move |(entity, slot)| (SURVEYED + slot, Occupant { world, entity, row: 0 }))
        });
        all.collect()
    }
}
