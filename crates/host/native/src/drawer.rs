//! The owner of the GPU, on a thread of its own or on the simulation's.
//!
//! Invariant: whatever goes wrong, a panic too, reaches the simulation as an event, or it would wait for ever.

use std::{
    path::PathBuf,
    rc::Rc,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, Sender},
    },
    time::Instant,
};

use oriel_app::HostEvent;
use oriel_core::Result;
use oriel_ecs::catch_panic;
use oriel_frame::{FrameReceipt, Readback};
use oriel_render::{Output, RenderOptions, Renderer};
use winit::window::Window;

use crate::{Folder, Job, host::CLOCK};

pub enum Work {
    Draw(Vec<u8>),
    Read(Readback),
    /// To start a renderer, in place of any that there is.
    Renew,
    LoseDevice,
}

pub struct Drawer {
    renderer: Option<Renderer>,
    cooked: PathBuf,
    options: RenderOptions,
    window: Option<Arc<Window>>,
    inbox: Sender<HostEvent>,
    /// When the last frame came.
    began: Arc<Mutex<Instant>>,
}

impl Drawer {
    pub fn new(job: &Job, window: Option<Arc<Window>>, inbox: Sender<HostEvent>) -> Self {
        let options = RenderOptions { time_passes: job.launch.times_passes(), clock: job.launch.followed.and(CLOCK) };
        let began = Arc::new(Mutex::new(Instant::now()));
        let mut drawer = Self { renderer: None, cooked: job.cooked.clone(), options, window, inbox, began };
        drawer.take(Work::Renew);
        drawer
    }

    /// Works until the simulation has gone.
    pub fn serve(mut self, work: Receiver<Work>) {
        work.into_iter().for_each(|work| self.take(work));
    }

    pub fn take(&mut self, work: Work) {
        let done = catch_panic(|| pollster::block_on(self.work(work)));
        // The simulation may have ended first.
        if let Some(event) = done.unwrap_or_else(|error| Some(HostEvent::Failed(error))) {
            _ = self.inbox.send(event);
        }
    }

    async fn work(&mut self, work: Work) -> Result<Option<HostEvent>> {
        match (work, &mut self.renderer) {
            (Work::Renew, _) => {
                // A window takes one surface at a time.
                self.renderer = None;
                let output = self.window.clone().map_or(Output::Offscreen, |window| Output::Window(window));
                let (source, receipts) = (Rc::new(Folder(self.cooked.clone())), self.inbox.clone());
                let began = self.began.clone();
                let on_receipt = move |receipt| {
                    let cpu_seconds = began.lock().map_or(0.0, |began| began.elapsed().as_secs_f64());
                    _ = receipts.send(HostEvent::Receipt(FrameReceipt { cpu_seconds, ..receipt }));
                };
                self.renderer = Some(Renderer::new(output, source, self.options, on_receipt).await?);
            }
            (Work::Draw(frame), Some(renderer)) => {
                _ = self.began.lock().map(|mut began| *began = Instant::now());
                renderer.draw(&frame).await;
                return Ok(Some(HostEvent::Spent(frame)));
            }
            (Work::Read(what), Some(renderer)) => return Ok(Some(HostEvent::ReadBack(renderer.read_back(what).await))),
            (Work::LoseDevice, Some(renderer)) => renderer.lose_device(),
            // That it did not start is already among the events.
            (_, None) => {}
        }
        Ok(None)
    }
}
