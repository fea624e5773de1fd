//! Tells a renderer of the UI, as quads in pixels.
//!
//! Invariant: a frame holds only the quads and the glyphs that the renderer lacks, so an unchanged UI adds nothing to
//! it. A tree is painted again only when it has changed.

mod atlas;
mod brush;
mod looks;
mod sticks;
mod words;

use oriel_core::{
    Error, Guid, Result, SortedMap, codes,
    lean::{TOOLED, may_meet},
    math::{UVec2, Vec2},
};
use oriel_ecs::{Entity, World};
use oriel_frame::{
    FrameWriter,
    channels::View,
    ui::{self, Overlay, Quad, Run},
};
use oriel_scene::{Describer, Seen};

use self::{atlas::Atlas, brush::Drawing, sticks::Sticks};
use crate::{ELEMENTS, screen::Screen};

/// How many frames a texture is kept after its last use, so that a menu which comes back has its images.
const GRACE: u64 = 600;

/// The UI's part in the frame stream.
#[derive(Default)]
pub struct Painter {
    worlds: Vec<Painted>,
    atlas: Atlas,
    /// What the renderer has.
    sent: Vec<Quad>,
    sent_runs: Vec<Run>,
    /// Whether a World has been described for this frame.
    begun: bool,
    changed: bool,
    hidden: bool,
    overflowed: bool,
    frame: u64,
}

#[derive(Default)]
struct Painted {
    /// By root, each with its tree's version.
    trees: SortedMap<Entity, (u64, Drawing)>,
    version: u64,
    /// The trees that are in sight, from back to front, each with its origin in pixels.
    placed: Vec<(Entity, Vec2)>,
    spare: Vec<(Entity, Vec2)>,
    sticks: Sticks,
    /// The textures that the renderer holds for it, and the last frame that changed while each was in use.
    held: SortedMap<Guid, u64>,
}

impl Describer for Painter {
    fn describe(&mut self, mut seen: Seen) -> Result<()> {
        if !seen.drawn {
            return Ok(());
        }
        self.changed |= TOOLED && std::mem::replace(&mut self.hidden, seen.hides_ui) != seen.hides_ui;
        self.worlds.resize_with(self.worlds.len().max(seen.index + 1), Painted::default);
        let pixels = UVec2::from(seen.size);
        // Only before anything is painted, since the Worlds share their glyphs.
        if const { may_meet(ELEMENTS) } && !std::mem::replace(&mut self.begun, true) {
            let painted = self.worlds[seen.index].version;
            let may_fit = self.atlas.refused && Screen::with(seen.world, pixels, |_, it| Ok(it.version != painted))?;
            if may_fit || self.atlas.is_cluttered() {
                self.atlas = Atlas::default();
                self.worlds.iter_mut().for_each(|painted| (painted.trees, painted.version) = (SortedMap::new(), 0));
            }
        }
        let painted = &mut self.worlds[seen.index];
        if const { may_meet(&["TouchStick", "TouchButton"]) } {
            self.changed |= painted.sticks.paint(seen.world, pixels)?;
        }
        if !const { may_meet(ELEMENTS) } {
            return Ok(());
        }
        self.atlas.world = seen.index;
        if !Screen::with(seen.world, pixels, |world, screen| {
            Ok(painted.paint(world, screen, seen.views, pixels, &mut self.atlas))
        })? {
            return Ok(());
        }
        self.changed = true;
        for &(_, texture) in painted.trees.values().flat_map(|(_, drawing)| &drawing.images) {
            if painted.held.contains_key(&texture) || seen.textures.hold(seen.world, texture).is_ok() {
                painted.held.insert(texture, self.frame);
            }
        }
        let unused = painted.held.take_if(|_, used| *used + GRACE < self.frame).into_iter();
        unused.for_each(|(texture, _)| seen.textures.let_go(texture));

        let quads = self.worlds.iter().flat_map(Painted::drawings).map(|(drawing, _)| drawing.quads.len()).sum();
        let excess = match self.atlas.refused {
            true => Some(("bytes of glyphs on the screen", ui::MOST_GLYPH_BYTES + 1, ui::MOST_GLYPH_BYTES)),
            false => (quads > ui::MOST_QUADS).then_some(("boxes and glyphs on the screen", quads, ui::MOST_QUADS)),
        };
        if let Some((what, found, limit)) = excess.filter(|_| !std::mem::replace(&mut self.overflowed, true)) {
            let error = codes::LimitExceeded { what: what.into(), found: found as u64, limit: limit as u64 };
            seen.world.report(Error::from(error).with_hint("show less text, or in fewer sizes"));
        }
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        (self.frame, self.begun) = (self.frame + 1, false);
        if !std::mem::take(&mut self.changed) {
            return;
        }
        let (mut quads, mut runs) = (Vec::with_capacity(self.sent.len()), vec![Run::default()]);
        for (drawing, origin) in self.worlds.iter().flat_map(Painted::drawings) {
            if (TOOLED && self.hidden) || quads.len() + drawing.quads.len() > ui::MOST_QUADS {
                continue;
            }
            for &(at, texture) in &drawing.images {
                match runs.last_mut().filter(|run| run.texture.is_none() || run.texture == texture) {
                    Some(run) => run.texture = texture,
                    None => runs.push(Run { first: (quads.len() + at) as u32, texture }),
                }
            }
            let moved = |[left, top, right, bottom]: [f32; 4]| {
                [left + origin.x, top + origin.y, right + origin.x, bottom + origin.y]
            };
            quads.extend(drawing.quads.iter().map(|quad| Quad {
                rect: moved(quad.rect),
                clip: moved(quad.clip),
                ..*quad
            }));
        }
        let differs = |at: &usize| self.sent.get(*at) != Some(&quads[*at]);
        let first = (0..quads.len()).find(differs).unwrap_or(0);
        let end = (0..quads.len()).rfind(differs).map_or(0, |last| last + 1);
        let (glyphs_at, glyphs) = self.atlas.take_new();
        if end > 0 || !glyphs.is_empty() || quads.len() != self.sent.len() || runs != self.sent_runs {
            let (count, quads_at) = (quads.len() as u32, first as u32);
            frame.value(ui::OVERLAY, &Overlay { count, runs: runs.clone(), quads_at, glyphs_at });
            frame.rows(ui::QUADS, &quads[first..end]);
            frame.rows(ui::GLYPHS, glyphs);
        }
        (self.sent, self.sent_runs) = (quads, runs);
    }
}

impl Painted {
    /// Says whether anything changed.
    fn paint(&mut self, world: &World, screen: &mut Screen, views: &[View], pixels: UVec2, atlas: &mut Atlas) -> bool {
        screen.follow(world, views, pixels);
        let trees = &screen.trees;
        std::mem::swap(&mut self.placed, &mut self.spare);
        self.placed.clear();
        self.placed
            .extend(screen.stack.iter().filter_map(|root| Some((*root, (trees[root].origin? * screen.scale).round()))));
        // Of neighbouring labels, the nearer is in front.
        let order = |root: Entity| Some(trees[&root].nodes[0].element.ui.order).filter(|_| trees[&root].follows());
        for labels in self.placed.chunk_by_mut(|a, b| order(a.0).is_some() && order(a.0) == order(b.0)) {
            labels.sort_unstable_by_key(|(root, _)| (std::cmp::Reverse(trees[root].distance.to_bits()), *root));
        }
        if std::mem::replace(&mut self.version, screen.version) == screen.version && self.placed == self.spare {
            return false;
        }
        self.trees.retain(|root, (version, _)| trees.get(root).is_some_and(|tree| tree.version == *version));
        for (root, _) in &self.placed {
            let tree = &trees[root];
            self.trees.entry(*root).or_insert_with(|| (tree.version, looks::paint(tree, screen, atlas)));
        }
        true
    }

    fn drawings(&self) -> impl Iterator<Item = (&Drawing, Vec2)> {
        let trees = self.placed.iter().filter_map(|(root, origin)| Some((&self.trees.get(root)?.1, *origin)));
        [(&self.sticks.drawing, Vec2::ZERO)].into_iter().chain(trees)
    }
}
