//! The desktop window: turns its events into the host's, and lives as long as the game does.

use std::{
    sync::{Arc, mpsc::Sender},
    thread::{self, JoinHandle},
};

use oriel_app::{HostEvent, Launch, Outcome};
use oriel_core::{Error, Result, codes, math::vec2};
use oriel_input::{InputEvent, Key};
use oriel_render::Output;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{DeviceEvent, DeviceId, ElementState, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

/// Browsers count a notch of the wheel as about this many pixels.
const PIXELS_PER_NOTCH: f32 = 100.0;

type Play = Box<dyn FnOnce(Output) -> Result<Outcome> + Send>;

/// Opens a window, runs `play` on another thread, and returns what it does.
pub fn open(
    launch: &Launch,
    events: Sender<HostEvent>,
    play: impl FnOnce(Output) -> Result<Outcome> + Send + 'static,
) -> Result<Outcome> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let done = event_loop.create_proxy();
    let mut desk = Desk { launch, events, done, play: Some(Box::new(play)), playing: None };
    let ran = event_loop.run_app(&mut desk);
    desk.send(HostEvent::Close);
    let playing = desk.playing.unwrap_or_else(|| Err(no_display("the window never opened")))?;
    let outcome = playing.join().expect("the game's panics are caught")?;
    ran.map(|()| outcome).map_err(no_display)
}

fn no_display(reason: impl ToString) -> Error {
    codes::NoDisplay { reason: reason.to_string() }.into()
}

struct Desk<'a> {
    launch: &'a Launch,
    events: Sender<HostEvent>,
    done: EventLoopProxy<()>,
    play: Option<Play>,
    playing: Option<Result<JoinHandle<Result<Outcome>>>>,
}

impl Desk<'_> {
    fn send(&self, event: HostEvent) {
        // The game may have ended first.
        let _ = self.events.send(event);
    }

    fn key(&self, key: Option<Key>, state: ElementState) {
        let event = if state.is_pressed() { InputEvent::Press } else { InputEvent::Release };
        key.into_iter().for_each(|key| self.send(HostEvent::Input(event(key))));
    }
}

impl ApplicationHandler for Desk<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(play) = self.play.take() else { return };
        let [width, height] = self.launch.viewport;
        let attributes = Window::default_attributes()
            .with_title(&self.launch.title)
            .with_inner_size(PhysicalSize::new(width, height))
            .with_resizable(self.launch.is_resizable());
        let done = self.done.clone();
        let window = event_loop.create_window(attributes).map_err(no_display).inspect_err(|_| event_loop.exit());
        self.playing = Some(window.map(|window| {
            thread::spawn(move || {
                let outcome = play(Output::Window(Arc::new(window)));
                let _ = done.send_event(());
                outcome
            })
        }));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.send(HostEvent::Close),
            WindowEvent::Resized(size) => self.send(HostEvent::Resize(size.into())),
            WindowEvent::Focused(false) => self.send(HostEvent::Input(InputEvent::Blur)),
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => self.key(key(event.physical_key), event.state),
            WindowEvent::MouseInput { state, button: which, .. } => self.key(button(which), state),
            WindowEvent::CursorMoved { position, .. } => {
                self.send(HostEvent::Input(InputEvent::Pointer(vec2(position.x as f32, position.y as f32))));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                    MouseScrollDelta::PixelDelta(pixels) => vec2(pixels.x as f32, pixels.y as f32) / PIXELS_PER_NOTCH,
                };
                self.send(HostEvent::Input(InputEvent::Wheel(-notches)));
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event {
            self.send(HostEvent::Input(InputEvent::Motion(vec2(x as f32, y as f32))));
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
