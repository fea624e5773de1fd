use std::{
    cell::RefCell,
    collections::BTreeMap,
    rc::Rc,
    task::{Context, Poll},
};

use oriel_app::{FrameLoop, Host, HostEvent, Launch, News, Pace, Renewal};
use oriel_assets::Catalog;
use oriel_frame::{Readback, sound::Intent};
use oriel_scene::Assets;
use oriel_sound::SoundSource;
use pollster::block_on;

use crate::tone;

/// It only notes what it is told to play.
struct Listening(Rc<RefCell<Vec<Intent>>>);

impl Host for Listening {
    fn now(&self) -> f64 {
        0.0
    }

    fn poll_event(&mut self, _: &mut Context) -> Poll<HostEvent> {
        Poll::Ready(HostEvent::Beat)
    }

    fn play(&mut self, intents: Vec<Intent>) {
        self.0.borrow_mut().extend(intents);
    }

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        None
    }

    fn request_beat(&mut self, _: Pace) {}
    fn present(&mut self, _: Vec<u8>) {}
    fn read_back(&mut self, _: Readback) {}
    fn renew(&mut self, _: Renewal) {}
    fn lose_device(&mut self) {}
    fn tell(&mut self, _: &News, _: &[u8]) {}
}

fn humming(headless: bool) -> (FrameLoop, impl Fn() -> Vec<&'static str>) {
    let (told, launch) = (Rc::<RefCell<Vec<_>>>::default(), Launch { headless, draw: false, ..Launch::default() });
    let cooked = Rc::new(BTreeMap::from([(Catalog::FILE.to_owned(), Catalog::default().encode())]));
    let mut frames = block_on(FrameLoop::new(launch, |_| Ok(()), cooked, Box::new(Listening(told.clone())))).unwrap();
    block_on(frames.start()).unwrap();
    let world = frames.app.world_mut().unwrap();
    let hum = world.resource_mut::<Assets>().unwrap().add("hum", &tone(1.0, 440.0)).unwrap();
    world.spawn(SoundSource::new(hum).with_looping(true)).unwrap();
    let kind = |intent| match intent {
        Intent::Clip(_) => "clip",
        Intent::Buses(_) => "buses",
        Intent::Start(start) if start.from > 0.0 => "resume",
        Intent::Start(_) => "start",
        Intent::Stop(..) => "stop",
        _ => "other",
    };
    (frames, move || told.take().into_iter().map(kind).collect())
}

#[test]
fn a_host_gets_each_clip_once_and_only_what_changes_and_is_silent_while_the_app_is_paused() {
    let (mut frames, told) = humming(false);
    (0..20).for_each(|_| block_on(frames.step()).unwrap());
    assert_eq!(told(), ["clip", "buses", "start"]);
    frames.app.pause();
    frames.report();
    assert_eq!(told(), ["stop"]);
    frames.app.resume();
    frames.report();
    assert_eq!(told(), ["resume"]);

    let (mut unheard, told) = humming(true);
    (0..20).for_each(|_| block_on(unheard.step()).unwrap());
    assert!(told().is_empty(), "a headless run opens no device");
    assert_eq!(unheard.app.hash(), frames.app.hash());
    assert_eq!(unheard.app.sound_log().unwrap().played(), frames.app.sound_log().unwrap().played());
}
