//! The thread that runs wgpu's callbacks natively, as a browser's event loop does.
//!
//! Invariant: it sleeps while nothing is in flight, and runs every callback that is due before it ends.

use std::{
    sync::mpsc::{Sender, channel},
    thread::JoinHandle,
    time::Duration,
};

/// wgpu waits under a lock that presenting and freeing need, so a wait must let go of it this often.
const TURN: Duration = Duration::from_micros(500);

pub(crate) struct Poller(Option<(Sender<Option<wgpu::SubmissionIndex>>, JoinHandle<()>)>);

impl Poller {
    pub fn start(device: wgpu::Device) -> Self {
        let (sender, submissions) = channel::<Option<wgpu::SubmissionIndex>>();
        let thread = std::thread::spawn(move || {
            for submission in submissions {
                let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(TURN) };
                while matches!(device.poll(wait.clone()), Err(wgpu::PollError::Timeout)) {}
            }
        });
        Self(Some((sender, thread)))
    }

    /// Polls until `submission` is done, or else all that has been submitted.
    pub fn wake(&self, submission: Option<wgpu::SubmissionIndex>) {
        // The thread is gone only if a callback panicked, which has been printed.
        let _ = self.0.as_ref().map(|(sender, _)| sender.send(submission));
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
