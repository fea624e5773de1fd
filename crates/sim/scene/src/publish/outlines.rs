//! Tells the renderer which instances are outlined.
//!
//! Invariant: its cost follows the entities that are outlined. Those whose lines look alike share one.

use oriel_core::{Color, Result, lean::TOOLED};
use oriel_ecs::{Children, Entity, World};
use oriel_frame::{
    FrameWriter,
    channels::{OUTLINES, Outlined},
};

use super::{Describer, Highlights, Latest, Seen, effects::check_fields, looks::Faults};
use crate::Outline;

/// The describer of `Outline`s and of [`Highlights`].
#[derive(Default)]
pub struct Outlines {
    all: Latest<Vec<Outlined>>,
    faults: Faults,
    highlighted: Vec<u32>,
    /// Those of sprites have no slot here, but still need the line.
    has_highlights: bool,
}

impl Describer for Outlines {
    fn describe(&mut self, Seen { world, mirror, drawn, .. }: Seen) -> Result<()> {
        let (id, mut errors) = (world.id_of::<Outline>().filter(|_| drawn), Vec::new());
        for entity in id.into_iter().flat_map(|id| world.holders(id)) {
            let Outline { color, width, through } = *world.get(entity)?;
            let is_alike = |it: &Outlined| (it.color, it.width, it.through) == (color, width, through);
            let all = &mut self.all.next;
            if !all.iter().chain(&self.all.sent).any(is_alike) {
                let checked = check_fields(world, entity, id);
                if self.faults.pass(world, (entity, "Outline"), checked, &mut errors).is_none() {
                    continue;
                }
            }
            let at = all.iter().position(is_alike).unwrap_or_else(|| {
                all.push(Outlined { slots: Vec::new(), color, width, through });
                all.len() - 1
            });
            if width > 0.0 && color.a > 0.0 {
                all[at].slots.extend(members(world, entity).into_iter().flat_map(|it| mirror.slots_of(it)));
            }
        }
        if TOOLED && drawn {
            let members = Highlights::members(world);
            let slots = members.iter().flat_map(|&it| mirror.slots_of(it));
            self.highlighted.extend(slots);
            self.has_highlights |= !members.is_empty();
        }
        errors.into_iter().for_each(|error| world.report(error));
        Ok(())
    }

    fn write(&mut self, frame: &mut FrameWriter) {
        if TOOLED && std::mem::take(&mut self.has_highlights) {
            let slots = std::mem::take(&mut self.highlighted);
            self.all.next.push(Outlined { slots, color: Color::hex(0xffa726), width: 2.0, through: true });
        }
        self.all.changed().into_iter().for_each(|all| frame.value(OUTLINES, all));
        self.all.next.clear();
    }
}

/// An entity and its descendants, but for those under an `Outline` of their own.
fn members(world: &World, root: Entity) -> Vec<Entity> {
    let (mut all, mut next) = (vec![root], 0);
    while let Some(&entity) = all.get(next) {
        let children = world.try_get::<Children>(entity).into_iter().flat_map(|children| children.iter());
        all.extend(children.filter(|&&child| !world.has::<Outline>(child)));
        next += 1;
    }
    all
}
