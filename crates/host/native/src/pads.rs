//! Gamepads, through gilrs, on a thread of their own.
//!
//! Invariant: a gamepad belongs to the lowest player who has none, and gets a new number each time that it is plugged
//! in. A rumble for a number that is no longer there is dropped.

use std::{
    sync::mpsc::{Receiver, Sender, TryRecvError, channel},
    thread,
    time::Duration,
};

use gilrs::{
    Axis, Button, EventType, GamepadId, Gilrs,
    ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks},
};
use oriel_app::{HostEvent, Order};
use oriel_core::math::vec2;
use oriel_input::{InputEvent, Key};

/// The longest that a rumble waits for this thread.
const GLANCE: Duration = Duration::from_millis(10);

const BUTTONS: [(Button, Key); 15] = [
    (Button::South, Key::PadSouth),
    (Button::East, Key::PadEast),
    (Button::West, Key::PadWest),
    (Button::North, Key::PadNorth),
    (Button::LeftTrigger, Key::PadLeftBumper),
    (Button::RightTrigger, Key::PadRightBumper),
    (Button::Select, Key::PadSelect),
    (Button::Start, Key::PadStart),
    (Button::LeftThumb, Key::PadLeftStick),
    (Button::RightThumb, Key::PadRightStick),
    (Button::DPadUp, Key::PadUp),
    (Button::DPadDown, Key::PadDown),
    (Button::DPadLeft, Key::PadLeft),
    (Button::DPadRight, Key::PadRight),
    (Button::Mode, Key::PadHome),
];

/// The parts of an `Errand::Rumble`.
pub type Shake = (u32, u32, [f64; 3]);

struct Pad {
    id: GamepadId,
    player: u32,
    number: u32,
    /// Dropping it stops it.
    playing: Option<Effect>,
}

struct Pads {
    gilrs: Gilrs,
    pads: Vec<Pad>,
    last_number: u32,
    events: Sender<HostEvent>,
}

/// Sends what gamepads do to `events`, until the sender that this returns is dropped.
pub fn follow(events: Sender<HostEvent>) -> Sender<Shake> {
    let (sender, shakes) = channel();
    thread::spawn(move || match Gilrs::new() {
        Ok(gilrs) => Pads { gilrs, pads: Vec::new(), last_number: 0, events }.serve(&shakes),
        Err(error) => eprintln!("warning: gamepads cannot be used: {error}"),
    });
    sender
}

impl Pads {
    fn serve(mut self, shakes: &Receiver<Shake>) {
        let present: Vec<_> = self.gilrs.gamepads().map(|(id, _)| id).collect();
        present.into_iter().for_each(|id| self.hear(id, EventType::Connected));
        loop {
            match shakes.try_recv() {
                Ok(shake) => self.shake(shake),
                Err(TryRecvError::Disconnected) => return,
                Err(TryRecvError::Empty) => {
                    if let Some(event) = self.gilrs.next_event_blocking(Some(GLANCE)) {
                        self.hear(event.id, event.event);
                    }
                }
            }
        }
    }

    fn hear(&mut self, id: GamepadId, event: EventType) {
        let Some(at) = self.pads.iter().position(|pad| pad.id == id) else {
            if event == EventType::Connected {
                let player = (0..).find(|&player| self.pads.iter().all(|pad| pad.player != player)).unwrap_or(0);
                self.last_number += 1;
                self.pads.push(Pad { id, player, number: self.last_number, playing: None });
                self.send(HostEvent::Pad(player, InputEvent::Plug(self.last_number)));
            }
            return;
        };
        let (player, state) = (self.pads[at].player, self.gilrs.gamepad(id));
        let key = |button| BUTTONS.iter().find(|it| it.0 == button).map(|it| it.1);
        let pull = |trigger| state.button_data(trigger).map_or(0.0, |data| data.value());
        let event = match event {
            EventType::ButtonPressed(button, _) => key(button).map(InputEvent::Press),
            EventType::ButtonReleased(button, _) => key(button).map(InputEvent::Release),
            EventType::ButtonChanged(Button::LeftTrigger2 | Button::RightTrigger2, ..) => {
                Some(InputEvent::Triggers(vec2(pull(Button::LeftTrigger2), pull(Button::RightTrigger2))))
            }
            EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                Some(InputEvent::LeftStick(vec2(state.value(Axis::LeftStickX), state.value(Axis::LeftStickY))))
            }
            EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                Some(InputEvent::RightStick(vec2(state.value(Axis::RightStickX), state.value(Axis::RightStickY))))
            }
            EventType::Disconnected => {
                self.pads.remove(at);
                Some(InputEvent::Unplug)
            }
            _ => None,
        };
        event.into_iter().for_each(|event| self.send(HostEvent::Pad(player, event)));
    }

    fn shake(&mut self, (ticket, number, [strong, weak, seconds]): Shake) {
        let Some(pad) = self.pads.iter_mut().find(|pad| pad.number == number) else { return };
        let length = Ticks::from_ms(((seconds * 1000.0) as u32).max(1));
        let motor = |kind| BaseEffect {
            kind,
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let magnitude = |part: f64| if seconds > 0.0 { (part * f64::from(u16::MAX)) as u16 } else { 0 };
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(strong) }))
            .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(weak) }))
            .repeat(Repeat::For(length))
            .gamepads(&[pad.id])
            .finish(&mut self.gilrs);
        pad.playing = effect.ok().filter(|effect| effect.play().is_ok());
        let played = pad.playing.is_some();
        self.send(HostEvent::Order(Order::Rumbled(ticket, played)));
    }

    fn send(&self, event: HostEvent) {
        // The game may have ended first.
        let _ = self.events.send(event);
    }
}
