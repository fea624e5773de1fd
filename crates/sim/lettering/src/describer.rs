//! Tells a renderer of marks.
//!
//! Invariant: pieces are made again only when their component, fonts or mesh have changed, and a mark is sent only when
//! it differs. A fault is reported once.

use std::sync::Arc;

use oriel_assets::{Font, Mesh};
use oriel_core::{Error, Handle, Result, SortedMap, codes, math::Vec3};
use oriel_ecs::{Changed, Entity, QueryState, World};
use oriel_frame::{
    FrameWriter,
    marks::{HAS_LETTERING, MARKS, MOST_MARKS, MOST_PIECES, Mark, PIECES, Piece, SHAPES, SURVEYED},
};
use oriel_scene::{Assets, Camera, Describer, Hierarchy, Layers, Occupant, Poses, Seen, enabled, lineage};
use oriel_ui::text::Fonts;

use crate::{
    HAS_STROKES, Lettering, PointCloud, Polyline,
    glyphs::{Glyphs, theme_fonts},
    kinds::{Kind, Shaping, invalid},
};

/// The describer of `Lettering`, `Polyline` and `PointCloud`.
#[derive(Default)]
pub struct Marks {
    worlds: Vec<Told>,
    out: Outbox,
}

#[derive(Default)]
struct Told {
    lines: Watched<Polyline>,
    points: Watched<PointCloud>,
    letterings: Watched<Lettering>,
    /// The version of the fonts, and those of the theme, that texts were shaped with.
    fonts: Option<(u64, Vec<Handle<Font>>)>,
}

#[derive(Default)]
struct Watched<T: Kind> {
    changed: Option<QueryState<Entity, Changed<T>>>,
    entries: SortedMap<Entity, Entry>,
}

/// What the renderer has of one component.
#[derive(Default)]
struct Entry {
    slot: u32,
    mark: Option<Mark>,
    pieces: usize,
    mesh: Option<Arc<Mesh>>,
    is_shaped: bool,
    is_there: bool,
    fault: Option<Error>,
}

#[derive(Default)]
struct Outbox {
    glyphs: Glyphs,
    slots: u32,
    free: Vec<u32>,
    /// The pieces of all marks.
    total: usize,
    has_overflowed: bool,
    marks: Vec<Mark>,
    shapes: Vec<[u32; 2]>,
    pieces: Vec<Piece>,
}

impl Describer for Marks {
    fn describe(&mut self, Seen { world, index, drawn, .. }: Seen) -> Result<()> {
        self.worlds.resize_with(self.worlds.len().max(index + 1), Told::default);
        let (told, out) = (&mut self.worlds[index], &mut self.out);
        if HAS_STROKES && drawn {
            told.lines.describe(world, index, out)?;
            told.points.describe(world, index, out)?;
        }
        if HAS_LETTERING && drawn {
            let (version, theme) = (world.resource::<Fonts>()?.version, theme_fonts(world));
            if told.fonts.as_ref().is_none_or(|fonts| fonts.0 != version || fonts.1 != theme) {
                told.fonts = Some((version, theme.into()));
                told.letterings.entries.values_mut().for_each(|entry| entry.is_shaped = false);
            }
            told.letterings.describe(world, index, out)?;
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        frame.rows(MARKS, &std::mem::take(&mut self.out.marks));
        frame.rows(SHAPES, &std::mem::take(&mut self.out.shapes));
        frame.rows(PIECES, &std::mem::take(&mut self.out.pieces));
        if HAS_LETTERING && self.out.glyphs.write(frame) {
            self.worlds.iter_mut().for_each(|told| told.fonts = None);
        }
    }

    fn occupants(&self) -> Vec<(u32, Occupant)> {
        let all = (0..).zip(&self.worlds).flat_map(|(world, told)| {
            let kinds = [&told.lines.entries, &told.points.entries, &told.letterings.entries];
            let entries = kinds.into_iter().flat_map(|entries| entries.iter());
            entries.map(move |(&entity, entry)| (SURVEYED + entry.slot, Occupant { world, entity, row: 0 }))
        });
        all.collect()
    }
}

impl<T: Kind> Watched<T> {
    fn describe(&mut self, world: &mut World, index: usize, out: &mut Outbox) -> Result<()> {
        let present: Vec<_> = enabled::<T>(world).map(|(entity, it)| (entity, it.look(), it.mesh())).collect();
        if present.is_empty() && self.entries.is_empty() {
            return Ok(());
        }
        let changed = match &mut self.changed {
            Some(changed) => changed,
            None => self.changed.insert(QueryState::new(world)?),
        };
        for entity in changed.read(world).iter() {
            self.entries.get_mut(&entity).into_iter().for_each(|entry| entry.is_shaped = false);
        }
        present.iter().for_each(|it| self.entries.get_mut(&it.0).into_iter().for_each(|entry| entry.is_there = true));
        for (_, mut gone) in self.entries.take_if(|_, entry| !std::mem::take(&mut entry.is_there)) {
            out.replace(&mut gone, Vec::new());
            out.free.push(gone.slot);
        }

        for (entity, look, mesh) in present {
            if !self.entries.contains_key(&entity) {
                let Some(slot) = out.take_slot(world) else { continue };
                self.entries.insert(entity, Entry { slot, ..Entry::default() });
            }
            let Some(entry) = self.entries.get_mut(&entity) else { continue };
            let loaded = if mesh.is_none() { None } else { world.resource_mut::<Assets>()?.registry().alone(mesh) };
            let (mesh, failure) = loaded.transpose().map_or_else(|error| (None, Some(error)), |mesh| (mesh, None));
            let is_same = mesh.as_ref().map(Arc::as_ptr) == entry.mesh.as_ref().map(Arc::as_ptr);
            if !(entry.is_shaped && is_same && (failure.is_none() || entry.fault.is_some())) {
                let fault = match look {
                    Ok(_) => failure.map(|it| invalid::<T>(world, entity, "a `mesh` that loads").with_cause(it)),
                    Err(wanted) => Some(invalid::<T>(world, entity, wanted)),
                };
                let (glyphs, pieces) = (&mut out.glyphs, Vec::new());
                let mut shaping = Shaping { world, index, entity, mesh: mesh.as_deref(), glyphs, pieces, fault };
                if look.is_ok() {
                    T::shape(&mut shaping)?;
                }
                let Shaping { pieces, fault, .. } = shaping;
                let fault = out.replace(entry, pieces).or(fault);
                let is_news = |it: &&Error| entry.fault.as_ref().is_none_or(|told| told.code != it.code);
                fault.iter().filter(is_news).for_each(|error| world.report(error.clone()));
                (entry.mesh, entry.is_shaped, entry.fault) = (mesh, true, fault);
            }
            let mark = look.ok().map(|look| place(world, entity, Mark { slot: entry.slot, ..look })).transpose()?;
            if std::mem::replace(&mut entry.mark, mark) != mark {
                out.marks.extend(mark);
            }
        }
        Ok(())
    }
}

/// Puts a mark where its entity is drawn, in its layers.
fn place(world: &World, entity: Entity, mark: Mark) -> Result<Mark> {
    let pose = Poses::new(world)?.of(entity);
    if !(pose.is_finite() && world.is_visible(entity)) {
        return Ok(mark);
    }
    let mut above = lineage(world, entity).filter(|&it| !world.has::<Camera>(it));
    let layers = above.find_map(|it| world.try_get::<Layers>(it)).copied().unwrap_or_default().mask;
    Ok(Mark { columns: pose.to_cols_array_2d().map(Vec3::from), layers, ..mark })
}

impl Outbox {
    fn take_slot(&mut self, world: &mut World) -> Option<u32> {
        if self.free.is_empty() && (self.slots as usize) < MOST_MARKS {
            self.free.push(self.slots);
            self.slots += 1;
        }
        if self.free.is_empty() && !std::mem::replace(&mut self.has_overflowed, true) {
            world.report(past("letterings, lines and point clouds", MOST_MARKS + 1, MOST_MARKS));
        }
        self.free.pop()
    }

    /// Gives a mark other pieces or, with an error, none.
    fn replace(&mut self, entry: &mut Entry, mut pieces: Vec<Piece>) -> Option<Error> {
        self.total -= entry.pieces;
        let found = self.total + pieces.len();
        if found > MOST_PIECES {
            pieces.clear();
        }
        if std::mem::replace(&mut entry.pieces, pieces.len()) + pieces.len() > 0 {
            self.shapes.push([entry.slot, pieces.len() as u32]);
        }
        self.total += pieces.len();
        self.pieces.extend(pieces.into_iter().map(|piece| Piece { slot: entry.slot, ..piece }));
        (found > MOST_PIECES).then(|| past("glyphs and points in the world", found, MOST_PIECES))
    }
}

#[cold]
fn past(what: &str, found: usize, limit: usize) -> Error {
    codes::LimitExceeded { what: what.into(), found: found as u64, limit: limit as u64 }.into()
}
