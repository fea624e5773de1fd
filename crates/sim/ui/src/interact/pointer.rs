//! The mouse, the wheel and fingers.
//!
//! Invariant: a pointer belongs to whatever it came down on, the game included, until it is lifted. Only a drag takes
//! it from a control, and gives it to what scrolls that control.

use oriel_core::{Result, math::Vec2};
use oriel_ecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Turn, edit::Edit};
use crate::{Scroll, UiEventKind, reach::NOTCH};

/// No finger's number.
pub const MOUSE: u64 = u64::MAX;
/// A press that has moved this many units is a drag.
const SLOP: f32 = 12.0;
/// More fingers than this are the game's.
const MOST_GRIPS: usize = 32;

/// A pointer that is down. Places are in units, and entities are their bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Grip {
    pub finger: u64,
    start: Vec2,
    at: Vec2,
    hold: Hold,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Hold {
    Game,
    /// It may become a click on this control, or a drag.
    Press(Option<u64>),
    Slider(u64),
    Selection(u64),
    /// The offset then, and what it moves by for each unit of the pointer's.
    Scroll(u64, Vec2, Vec2),
}

impl Grip {
    pub fn is_taken(&self) -> bool {
        !matches!(self.hold, Hold::Game)
    }
}

impl Turn<'_> {
    /// Says whether the UI takes it.
    pub(super) fn press(&mut self, finger: u64, at: Vec2) -> Result<bool> {
        let hit = self.screen.hit(at);
        let thumb = hit.and_then(|hit| {
            hit.lineage().flat_map(|node| [(node, 0), (node, 1)]).find_map(|(node, axis)| {
                let (_, travel) = node.thumb(axis).filter(|(thumb, _)| thumb.contains(hit.point))?;
                Some(Hold::Scroll(node.entity().to_bits(), node.scrolled(), Vec2::AXES[axis] * node.reach / travel))
            })
        });
        let control = hit.and_then(|hit| hit.control()).map(|node| &node.element);
        let hold = thumb.unwrap_or(match control {
            Some(it) if it.slider.is_some() => Hold::Slider(it.entity.to_bits()),
            Some(it) if it.field.is_some() => Hold::Selection(it.entity.to_bits()),
            _ if hit.is_some() => Hold::Press(control.map(|it| it.entity.to_bits())),
            _ => Hold::Game,
        });
        let (control, grip) = (control.map(|it| it.entity), Grip { finger, start: at, at, hold });
        self.hands.grips.retain(|grip| grip.finger != finger);
        if self.hands.grips.len() == MOST_GRIPS {
            return Ok(false);
        }
        self.hands.grips.push(grip);

        // A click on a button of the HUD must leave Space and the arrows to the game.
        let (has_focus, is_field) = (self.focused().is_some(), matches!(hold, Hold::Selection(_)));
        self.hands.borrowed |= is_field && !has_focus;
        if self.hands.borrowed && !is_field {
            self.focus(None)?;
        } else if control.is_some() && (has_focus || is_field) {
            self.focus(control)?;
        }
        self.work(grip, self.is_shifted()).map(|()| grip.is_taken())
    }

    /// Moves a pointer. Says whether the UI has it, or None if it is not down.
    pub(super) fn drag(&mut self, finger: u64, at: Vec2) -> Result<Option<bool>> {
        let Some(grip) = self.hands.grips.iter_mut().find(|grip| grip.finger == finger) else { return Ok(None) };
        grip.at = at;
        if matches!(grip.hold, Hold::Press(_))
            && at.distance(grip.start) > SLOP
            && let Some(hit) = self.screen.hit(grip.start)
        {
            let axis = usize::from((at - grip.start).y.abs() > (at - grip.start).x.abs());
            if let Some(node) = hit.lineage().find(|node| node.reach[axis] > 0.0) {
                grip.hold = Hold::Scroll(node.entity().to_bits(), node.scrolled(), Vec2::NEG_ONE);
            }
        }
        let grip = *grip;
        self.work(grip, true).map(|()| Some(grip.is_taken()))
    }

    pub(super) fn lift(&mut self, finger: u64) -> Result<()> {
        let grip = self.hands.grips.extract_if(.., |grip| grip.finger == finger).last();
        let clicked = grip.filter(|grip| matches!(grip.hold, Hold::Press(_))).and_then(|grip| self.held_by(&grip));
        clicked.map_or(Ok(()), |entity| self.send(entity, UiEventKind::Click))
    }

    pub(super) fn wheel(&mut self, at: Vec2, notches: Vec2) -> Result<bool> {
        let Some(hit) = self.screen.hit(at) else { return Ok(false) };
        if let Some((node, by)) = hit.scroller(notches * NOTCH) {
            self.scroll_to(node.entity(), node.scrolled() + by)?;
        }
        Ok(true)
    }

    pub(super) fn control_at(&self, at: Vec2) -> Option<Entity> {
        Some(self.screen.hit(at)?.control()?.entity())
    }

    /// The control that a pointer is holding down.
    pub(super) fn held_by(&self, grip: &Grip) -> Option<Entity> {
        match grip.hold {
            Hold::Press(Some(bits)) => self.control_at(grip.at).filter(|entity| entity.to_bits() == bits),
            Hold::Slider(bits) => Some(Entity::from_bits(bits)),
            _ => None,
        }
    }

    pub(super) fn scroll_to(&mut self, entity: Entity, offset: Vec2) -> Result<()> {
        let Some(reach) = self.screen.node(entity).map(|node| node.reach) else { return Ok(()) };
        self.change(entity, |scroll: &mut Scroll| scroll.offset = offset.clamp(Vec2::ZERO, reach)).map(drop)
    }

    /// Has what a pointer holds follow it.
    fn work(&mut self, Grip { start, at, hold, .. }: Grip, select: bool) -> Result<()> {
        let found = |bits: u64| {
            let (tree, index) = self.screen.find(Entity::from_bits(bits))?;
            Some((&tree.nodes[index], at - tree.origin?)).filter(|(node, _)| node.element.is_enabled())
        };
        match hold {
            Hold::Game | Hold::Press(_) => Ok(()),
            Hold::Scroll(bits, from, rate) => self.scroll_to(Entity::from_bits(bits), from + (at - start) * rate),
            Hold::Slider(bits) => {
                let Some((node, at)) = found(bits) else { return Ok(()) };
                let share = (at.x - node.track().min.x) / node.track().size().x;
                self.slide(node.entity(), |slider| slider.min + (slider.max - slider.min) * share)
            }
            Hold::Selection(bits) => {
                let Some((node, at)) = found(bits) else { return Ok(()) };
                let (Some(paragraph), Some(text), lines) = (&node.paragraph, &node.element.text, node.lines()) else {
                    return Ok(());
                };
                let Some((line, rect)) = lines.first() else { return Ok(()) };
                let stops = paragraph.graphemes(line).into_iter();
                let stops = stops.flat_map(|(bytes, [start, end])| [(bytes.start, start), (bytes.end, end)]);
                let off = |stop: &(usize, f32)| (rect.min.x + stop.1 * text.size - at.x).abs();
                let byte = stops.min_by(|a, b| off(a).total_cmp(&off(b))).map_or(0, |stop| stop.0);
                self.edit(Edit::Place(byte, select)).map(drop)
            }
        }
    }
}
