//! Lets the first player work the UI, and keeps from the game what that uses.
//!
//! Invariant: events are dealt with one by one, in order, each against the UI as the last one left it. What they do
//! depends only on the components and on [`Hands`], which snapshots hold.

mod edit;
mod focus;
mod keys;
mod pointer;

use oriel_core::{
    Result, codes,
    math::{UVec2, Vec2},
};
use oriel_ecs::{Component, Entity, Participant, Resource, Time, World};
use oriel_input::{Input, InputEvent, Key};
use oriel_scene::Name;
use oriel_shell::Window;
use serde::{Deserialize, Serialize};

use self::pointer::{Grip, MOUSE};
use crate::{Slider, Text, UiEvent, UiEventKind, screen::Screen};

/// What the player is in the middle of.
#[derive(Default, Serialize, Deserialize)]
pub struct Hands {
    /// In pixels. None until the mouse has moved.
    mouse: Option<Vec2>,
    grips: Vec<Grip>,
    modifiers: Vec<Key>,
    /// Which way a gamepad's stick is pushed.
    stick: Vec2,
    /// The way that a gamepad is held, and the seconds until the focus moves again.
    repeat: Option<(Vec2, f32)>,
    /// Whether the player took the focus when nothing had it, and so can give it back.
    borrowed: bool,
}

impl Resource for Hands {}

impl Participant for Hands {
    const NAME: &'static str = "ui";
    const VERSION: u32 = 1;

    fn save(&self, bytes: &mut Vec<u8>) {
        *bytes = postcard::to_extend(self, std::mem::take(bytes)).expect("it is plain data");
    }

    fn load(&self, bytes: &[u8]) -> Result<Self> {
        let malformed =
            |error: postcard::Error| codes::FileMalformed { format: "snapshot".into(), reason: error.to_string() };
        Ok(postcard::from_bytes(bytes).map_err(malformed)?)
    }

    fn forget(&mut self) {
        self.grips.clear();
    }
}

/// All that dealing with input needs.
struct Turn<'a> {
    world: &'a mut World,
    screen: &'a mut Screen,
    hands: &'a mut Hands,
    pixels: UVec2,
}

/// Runs before the game sees this update's input, so the UI is the one that the player saw.
pub fn take_input(world: &mut World) -> Result<()> {
    let mut events = Vec::new();
    world.resource_mut::<Input>()?.intercept(|player, event| {
        events.extend((player == 0).then(|| event.clone()));
        false
    });
    if events.is_empty() && world.resource::<Hands>()?.repeat.is_none() {
        return Ok(());
    }
    let taken = Turn::with(world, |turn| {
        turn.settle(false)?;
        turn.place_labels()?;
        let taken = events.iter().map(|event| turn.event(event).and_then(|taken| turn.refresh().map(|()| taken)));
        let taken = taken.collect::<Result<Vec<_>>>()?;
        turn.repeat(turn.world.resource::<Time>()?.delta)?;
        turn.settle(true).map(|()| taken)
    })?;
    let mut taken = taken.into_iter();
    world.resource_mut::<Input>()?.intercept(|player, _| player == 0 && taken.next() == Some(true));
    Ok(())
}

/// Runs after the game, and lays out what it has changed.
pub fn settle(world: &mut World) -> Result<()> {
    Turn::with(world, |turn| turn.settle(false))
}

impl Turn<'_> {
    fn with<T>(world: &mut World, work: impl FnOnce(&mut Turn) -> Result<T>) -> Result<T> {
        let pixels = world.resource::<Input>()?.viewport();
        Screen::with(world, pixels, |world, screen| {
            let mut hands = std::mem::take(world.resource_mut::<Hands>()?);
            let result = work(&mut Turn { world, screen, hands: &mut hands, pixels });
            *world.resource_mut::<Hands>()? = hands;
            result
        })
    }

    /// Says whether the game must not see it.
    fn event(&mut self, event: &InputEvent) -> Result<bool> {
        let mouse = self.mouse();
        Ok(match *event {
            InputEvent::Pointer(pixel) => {
                self.hands.mouse = Some(pixel);
                self.drag(MOUSE, pixel / self.screen.scale)?;
                self.focus_hovered()?;
                false
            }
            InputEvent::Press(Key::MouseLeft) => mouse.map_or(Ok(false), |at| self.press(MOUSE, at))?,
            InputEvent::Release(Key::MouseLeft) => self.lift(MOUSE).map(|()| false)?,
            InputEvent::Press(Key::MouseRight | Key::MouseMiddle) => {
                mouse.is_some_and(|at| self.screen.hit(at).is_some())
            }
            InputEvent::Motion(_) => self.hands.grips.iter().any(|grip| grip.finger == MOUSE && grip.is_taken()),
            InputEvent::Wheel(notches) => mouse.map_or(Ok(false), |at| self.wheel(at, notches))?,
            InputEvent::Touch(finger, pixel) => {
                let at = pixel / self.screen.scale;
                self.hands.mouse = None;
                self.drag(finger.into(), at)?.map_or_else(|| self.press(finger.into(), at), Ok)?
            }
            InputEvent::Lift(finger) => self.lift(finger.into()).map(|()| false)?,
            InputEvent::Press(key) => self.key(key, false)?,
            InputEvent::Repeat(key) => self.key(key, true)?,
            InputEvent::Release(key) => {
                self.let_go(key);
                false
            }
            InputEvent::LeftStick(stick) => self.push(stick).map(|()| false)?,
            InputEvent::Text(ref text) => self.edit(edit::Edit::Type(text))?,
            InputEvent::Compose(ref text) => self.edit(edit::Edit::Draft(text))?,
            InputEvent::Unplug => self.push(Vec2::ZERO).map(|()| self.hands.repeat = None).map(|()| false)?,
            InputEvent::Blur => {
                *self.hands = Hands { mouse: self.hands.mouse, borrowed: self.hands.borrowed, ..Hands::default() };
                false
            }
            _ => false,
        })
    }

    /// Where the mouse is, in units, unless it is hidden and held.
    fn mouse(&self) -> Option<Vec2> {
        let is_locked = self.world.resource::<Window>().is_ok_and(Window::is_pointer_locked);
        self.hands.mouse.filter(|_| !is_locked).map(|pixel| pixel / self.screen.scale)
    }

    fn refresh(&mut self) -> Result<()> {
        let version = self.screen.version;
        self.screen.refresh(self.world, self.pixels)?;
        if self.screen.version == version { Ok(()) } else { self.place_labels() }
    }

    /// A picture of another size may have moved them. Only those that can be worked matter here.
    fn place_labels(&mut self) -> Result<()> {
        let is_worked = |node: &crate::tree::Node| {
            node.element.control.is_some() || node.element.scroll.is_some() || node.element.ui.modal
        };
        let matters = self.screen.trees.values().any(|tree| tree.follows() && tree.nodes.iter().any(is_worked));
        if matters { self.screen.follow_camera(self.world, self.pixels) } else { Ok(()) }
    }

    /// Changes a component, if there is one. It counts as written only if it then differs, which is the answer.
    fn change<T: Component + Clone + PartialEq>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T),
    ) -> Result<bool> {
        let Some(old) = self.world.try_get::<T>(entity) else { return Ok(false) };
        let mut new = old.clone();
        change(&mut new);
        let differs = new != *old;
        if differs {
            *self.world.get_mut::<T>(entity)? = new;
        }
        Ok(differs)
    }

    fn send(&mut self, entity: Entity, kind: UiEventKind) -> Result<()> {
        let name = self.world.try_get::<Name>(entity).map(|name| name.0.clone()).unwrap_or_default();
        let value = self.world.try_get::<Slider>(entity).map_or(0.0, |slider| slider.value);
        let typed = self.world.try_get::<Text>(entity).filter(|_| self.world.has::<crate::TextField>(entity));
        let text = typed.map(|text| text.value.clone()).unwrap_or_default();
        self.world.send(UiEvent { entity, name, kind, value, text })
    }

    /// Moves a slider to the nearest number that it can have.
    fn slide(&mut self, entity: Entity, to: impl FnOnce(&Slider) -> f32) -> Result<()> {
        let moved = self.change(entity, |slider: &mut Slider| {
            let (wanted, Slider { min, max, step, .. }) = (to(slider), *slider);
            let stepped =
                if step > 0.0 && wanted < max { min + ((wanted - min) / step).round() * step } else { wanted };
            slider.value = stepped.max(min).min(max);
        })?;
        if moved { self.send(entity, UiEventKind::Change) } else { Ok(()) }
    }
}
