//! The fonts that a World has asked for.
//!
//! Invariant: a font arrives, or is replaced, only between ticks, so a recording repeats the layout that follows.

use std::sync::Arc;

use oriel_assets::Font;
use oriel_core::{Guid, Handle, Result, SortedMap, codes, lean::may_meet};
use oriel_ecs::{Resource, World};
use oriel_scene::Assets;

use super::{baked::Baked, opentype, typeface::Typeface};

/// One font at one weight.
#[derive(Clone)]
pub struct Face {
    /// No other face of its World has had it.
    pub id: u32,
    pub(super) font: Arc<dyn Typeface>,
}

#[derive(Default)]
pub struct Fonts {
    /// None for one that has not come.
    files: SortedMap<Guid, Option<Arc<dyn Typeface>>>,
    faces: SortedMap<(Guid, u16), Face>,
    made: u32,
    /// Counts the fonts that have come.
    pub version: u64,
}

impl Resource for Fonts {}

impl Fonts {
    /// Starts to load a font, unless that has been done. Says whether there is such a font.
    pub fn want(world: &mut World, font: Handle<Font>) -> Result<bool> {
        let guid = font.guid();
        if world.resource::<Self>()?.files.contains_key(&guid) {
            return Ok(true);
        }
        if world.resource::<Assets>()?.known().kind(guid).is_none() {
            return Ok(false);
        }
        world.resource_mut::<Self>()?.files.insert(guid, None);
        world.resource_mut::<Assets>()?.follow(font, move |world, font| Self::arrive(world, guid, font));
        Ok(true)
    }

    fn arrive(world: &mut World, guid: Guid, font: Arc<Font>) -> Result<()> {
        let opened: Option<Arc<dyn Typeface>> = if !font.baked.glyphs.is_empty() {
            Some(Arc::new(Baked::new(font)))
        } else if const { may_meet(&["opentype"]) } {
            opentype::open(font)
        } else {
            None
        };
        let Some(font) = opened.filter(|font| font.units_per_em() > 0) else {
            let asset = world.resource::<Assets>()?.path(guid);
            world.report(codes::AssetCorrupt { asset, reason: "it is no TrueType or OpenType font".into() }.into());
            return Ok(());
        };
        let fonts = world.resource_mut::<Self>()?;
        fonts.files.insert(guid, Some(font));
        fonts.faces.retain(|(of, _), _| *of != guid);
        fonts.version += 1;
        Ok(())
    }

    /// A font at a weight, if it has come.
    pub fn face(&mut self, font: Handle<Font>, weight: u16) -> Option<Face> {
        let file = self.files.get(&font.guid())?.as_ref()?;
        let face = self.faces.entry((font.guid(), weight)).or_insert_with(|| {
            self.made += 1;
            Face { id: self.made, font: file.at_weight(weight) }
        });
        Some(face.clone())
    }
}

impl Face {
    pub fn has(&self, character: char) -> bool {
        self.font.has(character)
    }

    /// The ems in one of its font's units.
    pub fn unit(&self) -> f32 {
        1.0 / f32::from(self.font.units_per_em())
    }

    /// How far its baseline is below the middle of a line.
    pub fn drop(&self) -> f32 {
        self.font.middle().map_or(0.35, |middle| middle * self.unit())
    }
}
