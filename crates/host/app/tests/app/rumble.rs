use std::{
    cell::RefCell,
    collections::VecDeque,
    rc::Rc,
    task::{Context, Poll},
};

use oriel_app::{App, FrameLoop, Host, HostEvent, Launch, News, Order, Pace, Recording, Renewal};
use oriel_core::{Code, Result, math::vec2};
use oriel_ecs::{FixedUpdate, ResMut, Resource};
use oriel_frame::Readback;
use oriel_input::{Input, InputEvent, Key, Rumble, RumbleOutcome};
use oriel_plugin::Scope;
use oriel_shell::Errand;

use crate::shelf::Shelf;

/// The outcome of each rumble, and the id of the last.
#[derive(Resource, Default)]
struct Heard {
    outcomes: Vec<u8>,
    id: u32,
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.resource(Heard::default())?;
    scope.system(FixedUpdate, |mut input: ResMut<Input>, mut heard: ResMut<Heard>| -> Result<()> {
        for result in input.rumbles() {
            assert_eq!(result.id, heard.id);
            heard.outcomes.push(result.outcome as u8);
        }
        if input.pressed(Key::Space) {
            heard.id = input.rumble(0, Rumble::default().with_strong(1.0))?;
        }
        Ok(())
    })
}

fn heard(app: &App) -> Vec<u8> {
    app.world().unwrap().resource::<Heard>().unwrap().outcomes.clone()
}

#[derive(Clone, Default)]
struct Desk {
    events: Rc<RefCell<VecDeque<HostEvent>>>,
    /// The ticket and the pad of each rumble.
    shakes: Rc<RefCell<Vec<(u32, u32)>>>,
}

impl Host for Desk {
    fn now(&self) -> f64 {
        0.0
    }

    fn request_beat(&mut self, _: Pace) {}

    fn poll_event(&mut self, _: &mut Context) -> Poll<HostEvent> {
        Poll::Ready(self.events.borrow_mut().pop_front().unwrap_or(HostEvent::Request(Vec::new())))
    }

    fn present(&mut self, _: Vec<u8>) {}

    fn read_back(&mut self, _: Readback) {}

    fn renew(&mut self, _: Renewal) {}

    fn lose_device(&mut self) {}

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        None
    }

    fn tell(&mut self, news: &News, _: &[u8]) {
        if let News::Errand(Errand::Rumble(ticket, pad, _)) = news {
            self.shakes.borrow_mut().push((*ticket, *pad));
        }
    }
}

struct Live(FrameLoop, Desk);

impl Live {
    fn new() -> Self {
        let (launch, desk) = (Launch { draw: false, ..Launch::default() }, Desk::default());
        let frames = FrameLoop::new(launch, game, Rc::new(Shelf::new([])), Box::new(desk.clone()));
        Self(pollster::block_on(frames).unwrap(), desk)
    }

    fn tick(&mut self, events: impl IntoIterator<Item = HostEvent>) {
        self.1.events.borrow_mut().extend(events);
        pollster::block_on(self.0.wait(false)).unwrap();
        pollster::block_on(self.0.step()).unwrap();
    }

    /// Has the game ask for a rumble of pad 7, and gives the host's answer to it.
    fn ask(&mut self, played: bool) -> HostEvent {
        let tap = [InputEvent::Plug(7), InputEvent::Press(Key::Space), InputEvent::Release(Key::Space)];
        self.tick(tap.map(|event| HostEvent::Pad(0, event)));
        let (ticket, pad) = self.1.shakes.borrow_mut().pop().unwrap();
        assert_eq!(pad, 7);
        HostEvent::Order(Order::Rumbled(ticket, played))
    }
}

#[test]
fn a_rumble_s_result_comes_once_in_a_later_tick_and_a_replay_repeats_it_without_shaking() {
    let mut live = Live::new();
    live.0.app.record();
    for played in [true, false] {
        let answer = live.ask(played);
        live.tick([]);
        live.tick([answer, HostEvent::Pad(0, InputEvent::LeftStick(vec2(0.1, 0.0)))]);
        live.tick([]);
    }
    assert_eq!(heard(&live.0.app), [RumbleOutcome::Played as u8, RumbleOutcome::Unsupported as u8]);

    let mut again = Live::new();
    again.0.app.replay(Recording::from_bytes(&live.0.app.take_recording().unwrap().to_bytes()).unwrap()).unwrap();
    (0..8).for_each(|_| again.tick([]));
    assert_eq!((again.0.app.hash(), again.1.shakes.take()), (live.0.app.hash(), Vec::new()));
}

#[test]
fn a_rumble_of_an_old_world_or_a_replaced_pad_is_dropped() {
    let restore = |live: &mut Live| {
        let world = live.0.app.world_mut().unwrap();
        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
    };
    let replacements: [&dyn Fn(&mut Live); 3] =
        [&restore, &|live| live.0.app.rebuild_world(App::MAIN, game).unwrap(), &|live| {
            live.tick([HostEvent::Pad(0, InputEvent::Plug(8))])
        }];
    for replace in replacements {
        let mut live = Live::new();
        let answer = live.ask(true);
        replace(&mut live);
        live.tick([answer]);
        live.tick([]);
        assert!(heard(&live.0.app).is_empty());
    }
}

#[test]
fn with_no_host_a_rumble_is_answered_in_the_next_tick_and_a_boundless_one_is_refused() {
    let mut app = App::new(game).unwrap();
    for event in [InputEvent::Blur, InputEvent::Plug(0)] {
        [event, InputEvent::Press(Key::Space), InputEvent::Release(Key::Space)]
            .into_iter()
            .for_each(|it| app.input(0, it));
        (0..2).for_each(|_| app.step_frame().unwrap());
    }
    assert_eq!(heard(&app), [RumbleOutcome::NoPad as u8, RumbleOutcome::Played as u8]);

    let input = app.world_mut().unwrap().resource_mut::<Input>().unwrap();
    for bad in [Rumble::default().with_seconds(6.0), Rumble::default().with_weak(f32::NAN)] {
        assert_eq!(input.rumble(0, bad).unwrap_err().code, Code::InvalidValue);
    }
    let refused = (0..1000).find_map(|_| input.rumble(0, Rumble::default()).err());
    assert_eq!(refused.unwrap().code, Code::LimitExceeded);
}
