//! The desktop window: turns its events into the host's, and lives as long as the game does.

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc::Sender},
    thread,
    time::Duration,
};

use oriel_app::{HostEvent, Launch, Order, Outcome};
use oriel_core::{Error, Result, codes, math::vec2};
use oriel_input::{InputEvent, Key};
use oriel_shell::WindowMode;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{
        DeviceEvent, DeviceId, ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase,
        WindowEvent,
    },
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
    platform::pump_events::{EventLoopExtPumpEvents, PumpStatus},
    window::{CursorGrabMode, Fullscreen, Window, WindowAttributes, WindowId},
};

use crate::pads::{self, Shake};

/// Browsers count a notch of the wheel as about this many pixels.
const PIXELS_PER_NOTCH: f32 = 100.0;

/// An open window, as the simulation has it.
pub struct Desktop {
    pub window: Arc<Window>,
    /// Takes in the window's events, if no other thread does.
    pub pump: Option<Box<dyn FnMut()>>,
    mode: Mode,
    pads: Sender<Shake>,
}

/// How the window is. Either thread may change that, and each change is an event.
#[derive(Clone)]
struct Mode {
    now: Arc<Mutex<WindowMode>>,
    events: Sender<HostEvent>,
}

impl Mode {
    fn change(&self, change: impl FnOnce(&mut WindowMode)) {
        let mut mode = self.now.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut mode);
        // The game may have ended first.
        let _ = self.events.send(HostEvent::Order(Order::Window(*mode)));
    }

    fn lock_pointer(&self, window: &Window, lock: bool) {
        // Each system has only one of the two ways.
        let ways = if lock { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
        let is_locked = ways.into_iter().any(|way| window.set_cursor_grab(way).is_ok()) && lock;
        window.set_cursor_visible(!is_locked);
        self.change(|mode| mode.pointer_locked = is_locked);
    }
}

impl Desktop {
    pub fn shake(&self, shake: Shake) {
        // Without gamepads nobody listens, and nobody asks.
        let _ = self.pads.send(shake);
    }

    pub fn lock_pointer(&self, lock: bool) {
        self.mode.lock_pointer(&self.window, lock);
    }

    pub fn set_fullscreen(&self, is_full: bool) {
        self.window.set_fullscreen(is_full.then_some(Fullscreen::Borderless(None)));
        self.mode.change(|mode| mode.fullscreen = self.window.fullscreen().is_some());
    }
}

/// Opens a window, runs `play` on a thread of its own or on this one, and returns what it does.
pub fn open(
    launch: &Launch,
    events: Sender<HostEvent>,
    own_thread: bool,
    play: impl FnOnce(Desktop) -> Result<Outcome> + Send + 'static,
) -> Result<Outcome> {
    let mut event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let [width, height] = launch.viewport;
    let attributes = Window::default_attributes()
        .with_title(&launch.title)
        .with_inner_size(PhysicalSize::new(width, height))
        .with_resizable(launch.is_live());
    let mode = Mode { now: Arc::default(), events };
    let mut desk =
        Desk { attributes, window: None, mode: mode.clone(), modifiers: ModifiersState::empty(), unechoed: None };
    while desk.window.is_none() {
        event_loop.pump_app_events(Some(Duration::from_millis(1)), &mut desk);
    }
    let window = desk.window.clone().expect("the loop has ended")?;
    let pads = pads::follow(mode.events.clone());
    if !own_thread {
        let pump = Box::new(move || _ = event_loop.pump_app_events(Some(Duration::ZERO), &mut desk));
        return play(Desktop { window, pump: Some(pump), mode, pads });
    }
    let done = event_loop.create_proxy();
    let playing = thread::spawn(move || {
        let outcome = play(Desktop { window, pump: None, mode, pads });
        let _ = done.send_event(());
        outcome
    });
    while matches!(event_loop.pump_app_events(None, &mut desk), PumpStatus::Continue) {}
    desk.order(Order::Close);
    playing.join().expect("the game's panics are caught")
}

fn no_display(reason: impl ToString) -> Error {
    codes::NoDisplay { reason: reason.to_string() }.into()
}

struct Desk {
    attributes: WindowAttributes,
    window: Option<Result<Arc<Window>>>,
    mode: Mode,
    modifiers: ModifiersState,
    /// The last motion, if it will be told again.
    unechoed: Option<(f64, f64)>,
}

impl Desk {
    fn send(&self, event: HostEvent) {
        // The game may have ended first.
        let _ = self.mode.events.send(event);
    }

    fn order(&self, order: Order) {
        self.send(HostEvent::Order(order));
    }

    /// As in a browser, the player can always get the pointer back.
    fn free_pointer(&self) {
        self.window.iter().flatten().for_each(|window| self.mode.lock_pointer(window, false));
    }

    fn input(&self, event: InputEvent) {
        self.send(HostEvent::Input(event));
    }

    fn keyboard(&self, KeyEvent { physical_key, text, state, repeat, .. }: KeyEvent) {
        match key(physical_key) {
            Some(key) if repeat => self.input(InputEvent::Repeat(key)),
            key => self.key(key, state),
        }
        // Windows gives AltGr as Ctrl and Alt.
        let is_shortcut = self.modifiers.super_key() || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if let Some(text) = text.filter(|text| state.is_pressed() && !is_shortcut && !text.contains(char::is_control)) {
            self.input(InputEvent::Text(text.as_str().into()));
        }
        if physical_key == KeyCode::Escape && state.is_pressed() {
            self.free_pointer();
        }
    }

    fn key(&self, key: Option<Key>, state: ElementState) {
        let event = if state.is_pressed() { InputEvent::Press } else { InputEvent::Release };
        key.into_iter().for_each(|key| self.input(event(key)));
    }
}

impl ApplicationHandler for Desk {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let open = || event_loop.create_window(self.attributes.clone()).map(Arc::new).map_err(no_display);
        self.window = self.window.take().or_else(|| Some(open()));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.order(Order::Close),
            WindowEvent::Resized(size) => self.order(Order::Resize(size.into())),
            WindowEvent::Occluded(is_hidden) => self.mode.change(|mode| mode.hidden = is_hidden),
            WindowEvent::Focused(is_focused) => {
                self.mode.change(|mode| mode.unfocused = !is_focused);
                if !is_focused {
                    self.input(InputEvent::Blur);
                    self.free_pointer();
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, .. } => self.keyboard(event),
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.input(InputEvent::Compose(text)),
            WindowEvent::Ime(Ime::Commit(text)) => self.input(InputEvent::Text(text)),
            WindowEvent::Touch(Touch { phase, location, id, .. }) => self.input(match phase {
                TouchPhase::Started | TouchPhase::Moved => {
                    InputEvent::Touch(id as u32, vec2(location.x as f32, location.y as f32))
                }
                TouchPhase::Ended | TouchPhase::Cancelled => InputEvent::Lift(id as u32),
            }),
            WindowEvent::MouseInput { state, button: which, .. } => self.key(button(which), state),
            WindowEvent::CursorMoved { position, .. } => {
                self.input(InputEvent::Pointer(vec2(position.x as f32, position.y as f32)));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                    MouseScrollDelta::PixelDelta(pixels) => vec2(pixels.x as f32, pixels.y as f32) / PIXELS_PER_NOTCH,
                };
                self.input(InputEvent::Wheel(-notches));
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event {
            // X11 tells each motion twice while the pointer is held: once for the grab, and once for the root window.
            let is_locked = self.mode.now.lock().is_ok_and(|mode| mode.pointer_locked);
            if self.unechoed.take() != Some((x, y)) {
                self.unechoed = (is_locked && cfg!(target_os = "linux")).then_some((x, y));
                self.input(InputEvent::Motion(vec2(x as f32, y as f32)));
            }
        }
    }
}

fn key(key: PhysicalKey) -> Option<Key> {
    match key {
        PhysicalKey::Code(KeyCode::SuperLeft) => Some(Key::MetaLeft),
        PhysicalKey::Code(KeyCode::SuperRight) => Some(Key::MetaRight),
        // winit names every other key as browsers do.
        PhysicalKey::Code(code) => Key::from_name(&format!("{code:?}")).ok(),
        PhysicalKey::Unidentified(_) => None,
    }
}

fn button(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::MouseLeft),
        MouseButton::Middle => Some(Key::MouseMiddle),
        MouseButton::Right => Some(Key::MouseRight),
        MouseButton::Back => Some(Key::MouseBack),
        MouseButton::Forward => Some(Key::MouseForward),
        MouseButton::Other(_) => None,
    }
}
