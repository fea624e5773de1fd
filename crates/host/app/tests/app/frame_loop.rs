use std::{
    cell::RefCell,
    collections::VecDeque,
    rc::Rc,
    task::{Context, Poll},
};

use oriel_app::{FrameLoop, Host, HostEvent, Launch, News, Order, Outcome, Pace, Renewal};
use oriel_core::{Code, Error, Result, codes};
use oriel_ecs::{FixedTime, FixedUpdate, Res};
use oriel_frame::{Frame, FrameReceipt, Header, Readback, Stage};
use oriel_input::{Input, InputEvent, Key, ScriptedInput};
use oriel_plugin::Scope;
use oriel_scene::Camera;

use crate::shelf::Shelf;

/// A display that is always ready, and a GPU that finishes a frame only when the loop can do nothing else.
#[derive(Default)]
struct Slow {
    now: f64,
    beat: bool,
    seconds_a_beat: f64,
    events: VecDeque<HostEvent>,
    frames: Vec<Header>,
    completed: u64,
    most_in_flight: u64,
    renewals: u32,
}

struct Shared(Rc<RefCell<Slow>>);

impl Host for Shared {
    fn now(&self) -> f64 {
        self.0.borrow().now
    }

    fn request_beat(&mut self, pace: Pace) {
        self.0.borrow_mut().beat = pace == Pace::Display;
    }

    fn poll_event(&mut self, _: &mut Context) -> Poll<HostEvent> {
        Poll::Ready(self.0.borrow_mut().event())
    }

    fn present(&mut self, frame: Vec<u8>) {
        self.0.borrow_mut().present(frame);
    }

    fn read_back(&mut self, _: Readback) {
        self.0.borrow_mut().events.push_back(HostEvent::ReadBack(Ok(Vec::new())));
    }

    fn renew(&mut self, _: Renewal) {
        self.0.borrow_mut().renewals += 1;
    }

    fn lose_device(&mut self) {}

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        None
    }

    fn tell(&mut self, _: &News, _: &[u8]) {}
}

impl Slow {
    fn event(&mut self) -> HostEvent {
        if let Some(event) = self.events.pop_front() {
            return event;
        }
        if std::mem::take(&mut self.beat) {
            self.now += self.seconds_a_beat;
            return if self.now < 1.0 { HostEvent::Beat } else { HostEvent::Order(Order::Close) };
        }
        assert!(self.completed < self.frames.len() as u64, "the loop waits for nothing");
        (self.now, self.completed) = (self.now + 0.1, self.completed + 1);
        let receipt = FrameReceipt { frame: self.completed, stage: Stage::Completed, ..FrameReceipt::default() };
        self.events.push_back(HostEvent::Receipt(receipt.clone()));
        HostEvent::Receipt(receipt)
    }

    fn present(&mut self, frame: Vec<u8>) {
        let header = Frame::parse(&frame).unwrap().header;
        self.frames.push(header);
        self.most_in_flight = self.most_in_flight.max(header.frame - self.completed);
        self.events.push_back(HostEvent::Spent(frame));
        self.events.push_back(HostEvent::Receipt(FrameReceipt { frame: header.frame, ..FrameReceipt::default() }));
    }
}

fn camera(scope: &mut Scope) -> Result<()> {
    scope.world().spawn(Camera::default()).map(drop)
}

fn play(launch: Launch, game: fn(&mut Scope) -> Result<()>, host: &mut Slow) -> Result<Outcome> {
    let shared = Rc::new(RefCell::new(std::mem::take(host)));
    let (shelf, lent) = (Rc::new(Shelf::new([])), Box::new(Shared(shared.clone())));
    let outcome = pollster::block_on(async { FrameLoop::new(launch, game, shelf, lent).await?.play().await });
    *host = shared.take();
    outcome
}

#[test]
fn the_loop_allocates_nothing_for_a_steady_frame() {
    let allocations = |start: f64| {
        let mut host = Slow { now: start, frames: Vec::with_capacity(100), ..Slow::default() };
        let launch = Launch { checkpoint_seconds: 0.0, threads: Some(1), ..Launch::default() };
        let count = allocation_counter::measure(|| _ = play(launch, camera, &mut host).unwrap()).count_total;
        (host.frames.len(), count)
    };
    allocations(0.0);
    let (short, long) = (allocations(-1.0), allocations(-5.0));
    assert!(long.0 >= short.0 + 39, "the player leaves at 1 s");
    assert_eq!(long.1, short.1);
}

#[test]
fn two_frames_at_most_are_in_flight_and_the_time_spent_waiting_is_not_lost() {
    let mut host = Slow::default();
    let outcome = play(Launch::default(), camera, &mut host).unwrap();
    assert_eq!(host.most_in_flight, 2, "submitted and repeated receipts free nothing");
    // The tenth of a second that the first frame takes is before the game starts.
    assert_eq!((host.frames.len(), outcome.tick), (12, 54));
}

#[test]
fn a_headless_stepped_run_draws_one_exact_frame_and_feeds_input_on_its_tick() {
    let at = |tick, event| ScriptedInput { tick, player: 0, event };
    let input = vec![at(30, InputEvent::Release(Key::KeyW)), at(10, InputEvent::Press(Key::KeyW))];
    let launch = Launch { ticks: Some(50), headless: true, input, ..Launch::default() };
    let game = |scope: &mut Scope| {
        scope.system(FixedUpdate, |input: Res<Input>, time: Res<FixedTime>| {
            assert_eq!(input.held(Key::KeyW), (10..30).contains(&time.tick));
        })
    };
    let mut host = Slow::default();
    let outcome = play(launch, game, &mut host).unwrap();
    assert_eq!((outcome.tick, outcome.errors), (50, vec![]));
    assert_eq!(host.frames, [Header { frame: 1, baseline: true, exact: true, size: [1280, 720] }]);
}

#[test]
fn a_watched_stepped_run_ends_in_the_same_state_as_a_headless_one() {
    let launch = |headless| Launch { ticks: Some(40), headless, ..Launch::default() };
    let mut watched = Slow { seconds_a_beat: 0.01, ..Slow::default() };
    let hash = play(launch(false), camera, &mut watched).unwrap().hash;
    assert_eq!(hash, play(launch(true), camera, &mut Slow::default()).unwrap().hash);
    assert!(watched.frames.len() > 2);
}

#[test]
fn a_shot_with_no_camera_or_no_renderer_fails() {
    let launch = || Launch { ticks: Some(1), headless: true, shot: true, ..Launch::default() };
    assert_eq!(play(launch(), |_| Ok(()), &mut Slow::default()).unwrap_err().code, Code::NoCamera);

    let failure = Error::from(codes::NoDisplay { reason: "none".into() });
    let mut host = Slow { events: [HostEvent::Failed(failure.clone())].into(), ..Slow::default() };
    assert_eq!(play(launch(), camera, &mut host).unwrap_err(), failure);
}

#[test]
fn a_fault_ends_a_live_run_but_a_failed_asset_does_not() {
    let hearing = |error: Error| {
        let receipt = FrameReceipt { frame: 1, errors: vec![error], ..FrameReceipt::default() };
        let mut host = Slow { events: [HostEvent::Receipt(receipt)].into(), ..Slow::default() };
        (play(Launch::default(), camera, &mut host), host.renewals)
    };
    let (faulted, renewals) = hearing(codes::GpuValidation { reason: "wrong".into() }.into());
    assert_eq!((faulted.unwrap_err().code.clone(), renewals), (Code::GpuValidation, 0));
    assert_eq!(hearing(codes::AssetNotFound { asset: "a".into() }.into()).0.unwrap().errors.len(), 1);
}

#[test]
fn a_lost_frame_is_drawn_again_as_a_baseline_and_not_updated_again_and_old_receipts_are_ignored() {
    let errors = vec![Error::from(codes::GpuDeviceLost { reason: "reset".into() })];
    let lost =
        |stage| HostEvent::Receipt(FrameReceipt { frame: 1, stage, errors: errors.clone(), ..Default::default() });
    let launch = || Launch { ticks: Some(7), headless: true, ..Launch::default() };
    let mut host =
        Slow { events: [Stage::Submitted, Stage::Completed, Stage::Completed].map(lost).into(), ..Slow::default() };
    let outcome = play(launch(), camera, &mut host).unwrap();
    assert_eq!(outcome.hash, play(launch(), camera, &mut Slow::default()).unwrap().hash);
    assert_eq!((host.renewals, host.completed), (1, 2));
    assert_eq!(host.frames[1..], [Header { frame: 2, baseline: true, exact: true, size: [1280, 720] }]);
}
