//! Keys and gamepads.
//!
//! Invariant: while nothing has the focus, the UI takes no key but Tab, and that only if there is a control to go to.

use oriel_core::{Result, math::Vec2};
use oriel_input::Key;

use super::{Turn, edit::Edit};
use crate::{Slider, TextField, UiEventKind, reach::NOTCH};

const SHIFT: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];
const COMMAND: [Key; 4] = [Key::ControlLeft, Key::ControlRight, Key::MetaLeft, Key::MetaRight];
/// The seconds until a gamepad that is held moves the focus again: the first time, and after that.
const REPEAT: [f32; 2] = [0.4, 0.1];

fn way_of(key: Key) -> Option<Vec2> {
    Some(match key {
        Key::ArrowUp | Key::PadUp => Vec2::NEG_Y,
        Key::ArrowDown | Key::PadDown => Vec2::Y,
        Key::ArrowLeft | Key::PadLeft => Vec2::NEG_X,
        Key::ArrowRight | Key::PadRight => Vec2::X,
        _ => return None,
    })
}

fn is_pad(key: Key) -> bool {
    key.name().starts_with("Pad")
}

impl Turn<'_> {
    pub(super) fn is_shifted(&self) -> bool {
        SHIFT.iter().any(|key| self.hands.modifiers.contains(key))
    }

    /// Says whether the UI takes it.
    pub(super) fn key(&mut self, key: Key, is_repeat: bool) -> Result<bool> {
        if (SHIFT.contains(&key) || COMMAND.contains(&key)) && !self.hands.modifiers.contains(&key) {
            self.hands.modifiers.push(key);
        }
        if key == Key::Tab {
            return self.tab();
        }
        let Some(focus) = self.focused() else { return Ok(false) };
        let field = self.world.try_get::<TextField>(focus);
        let (is_field, is_drafting) = (field.is_some(), field.is_some_and(|field| !field.draft.is_empty()));
        let (select, by_word) = (self.is_shifted(), COMMAND.iter().any(|key| self.hands.modifiers.contains(key)));
        let is_typed = is_field && !is_pad(key);
        match key {
            // The input method has them.
            _ if is_typed && is_drafting => {}
            Key::Escape if self.hands.borrowed || (is_field && self.screen.modal().is_none()) => self.focus(None)?,
            Key::Escape => return Ok(false),
            Key::Enter | Key::NumpadEnter | Key::PadSouth | Key::Space if !(is_field && key == Key::Space) => {
                if !is_repeat && !self.world.has::<Slider>(focus) {
                    self.send(focus, if is_field { UiEventKind::Submit } else { UiEventKind::Click })?;
                }
            }
            Key::ArrowLeft | Key::ArrowRight if is_field => {
                self.edit(Edit::Move { forward: key == Key::ArrowRight, by_word, select })?;
            }
            Key::Backspace | Key::Delete if is_field => {
                _ = self.edit(Edit::Erase { forward: key == Key::Delete, by_word })?
            }
            Key::Home if is_field => _ = self.edit(Edit::Place(0, select))?,
            Key::End if is_field => _ = self.edit(Edit::Place(usize::MAX, select))?,
            Key::KeyA if is_field && by_word => {
                self.edit(Edit::Place(0, false))?;
                self.edit(Edit::Place(usize::MAX, true))?;
            }
            Key::PageUp | Key::PageDown => {
                let Some((tree, index)) = self.screen.find(focus) else { return Ok(false) };
                let Some(node) = tree.lineage(index).find(|node| node.reach.y > 0.0) else { return Ok(false) };
                let page = node.rect.size().y * if key == Key::PageUp { -0.9 } else { 0.9 };
                self.scroll_to(node.entity(), node.scrolled() + Vec2::Y * page)?;
            }
            _ => {
                let Some(way) = way_of(key) else { return Ok(is_typed && !key.name().starts_with("Mouse")) };
                self.hands.repeat = is_pad(key).then_some((way, REPEAT[0]));
                self.go(way)?;
            }
        }
        Ok(true)
    }

    pub(super) fn let_go(&mut self, key: Key) {
        self.hands.modifiers.retain(|held| *held != key);
        self.hands.repeat.take_if(|(way, _)| way_of(key) == Some(*way));
    }

    /// The left stick acts as the direction pad does. It lets go nearer the middle than it takes hold.
    pub(super) fn push(&mut self, stick: Vec2) -> Result<()> {
        let stick = Vec2::new(stick.x, -stick.y);
        if stick.dot(self.hands.stick) > 0.35 {
            return Ok(());
        }
        let way = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X].into_iter().find(|way| stick.dot(*way) > 0.6);
        let last = std::mem::replace(&mut self.hands.stick, way.unwrap_or_default());
        self.hands.repeat.take_if(|(way, _)| *way == last);
        let Some(way) = way.filter(|_| self.focused().is_some()) else { return Ok(()) };
        self.hands.repeat = Some((way, REPEAT[0]));
        self.go(way)
    }

    pub(super) fn repeat(&mut self, delta: f32) -> Result<()> {
        let Some((way, wait)) = self.hands.repeat else { return Ok(()) };
        self.hands.repeat = self.focused().map(|_| (way, if wait > delta { wait - delta } else { REPEAT[1] }));
        if wait > delta { Ok(()) } else { self.go(way) }
    }

    fn tab(&mut self) -> Result<bool> {
        let (mut order, focus) = (self.focusable(), self.focused());
        order.retain(|&entity| self.screen.find(entity).is_some_and(|(tree, _)| !tree.follows()));
        if self.is_shifted() {
            order.reverse();
        }
        let after = order.iter().skip_while(|&&entity| Some(entity) != focus).nth(1);
        let Some(&next) = after.or(order.first()) else { return Ok(false) };
        self.hands.borrowed |= focus.is_none();
        self.focus(Some(next)).map(|()| true)
    }

    /// Moves what has the focus if that can move this way, and otherwise the focus.
    fn go(&mut self, way: Vec2) -> Result<()> {
        let Some(node) = self.focused().and_then(|focus| self.screen.node(focus)) else { return Ok(()) };
        let (focus, offset) = (node.entity(), (node.scrolled() + way * NOTCH).clamp(Vec2::ZERO, node.reach));
        if node.element.slider.is_some() && way.x != 0.0 {
            self.slide(focus, |it| it.value + way.x * if it.step > 0.0 { it.step } else { (it.max - it.min) / 20.0 })
        } else if offset != node.scrolled() {
            self.scroll_to(focus, offset)
        } else {
            self.neighbour(focus, way).map_or(Ok(()), |next| self.focus(Some(next)))
        }
    }
}
