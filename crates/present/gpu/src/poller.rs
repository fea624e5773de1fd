//! The thread that runs wgpu's callbacks natively, as a browser's event loop does.
//!
//! It looks and then naps, rather than asking wgpu to wait. That wait holds a lock that presenting needs, spins in
//! some drivers, and panics when the device is lost.
//!
//! Invariant: it sleeps while nothing is in flight, and every waiting callback has run before it ends.

use std::{
    sync::mpsc::{Sender, channel},
    thread::JoinHandle,
    time::{Duration, Instant},
};

use crate::waiting::Line;

/// A nap is a sixteenth of the time since the last submission, within these bounds.
const NAP: [Duration; 2] = [Duration::from_micros(40), Duration::from_millis(2)];

pub(crate) struct Poller(Option<(Sender<()>, JoinHandle<()>)>);

impl Poller {
    pub fn start(device: &wgpu::Device, line: Line) -> Self {
        let device = device.as_core().expect("every native back end is wgpu-core's");
        let (sender, wakes) = channel();
        let thread = std::thread::spawn(move || {
            for () in &wakes {
                let mut woken = Instant::now();
                // A device that cannot be polled is lost, and will call nothing back.
                while device
                    .poll(wgpu::wgt::PollType::Poll)
                    .inspect_err(|_| line.abandon())
                    .is_ok_and(|status| !status.is_queue_empty())
                {
                    std::thread::sleep((woken.elapsed() / 16).clamp(NAP[0], NAP[1]));
                    if wakes.try_iter().count() > 0 {
                        woken = Instant::now();
                    }
                }
            }
        });
        Self(Some((sender, thread)))
    }

    /// Polls until all that has been submitted is done.
    pub fn wake(&self) {
        // The thread is gone only if a callback panicked, which has been printed.
        let _ = self.0.as_ref().map(|(sender, _)| sender.send(()));
    }
}

/// Naps until all that has been submitted is done, or the device is lost.
pub(crate) fn drain(device: &wgpu::Device) {
    let device = device.as_core().expect("every native back end is wgpu-core's");
    while device.poll(wgpu::wgt::PollType::Poll).is_ok_and(|status| !status.is_queue_empty()) {
        std::thread::sleep(NAP[0]);
    }
}

impl Drop for Poller {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
