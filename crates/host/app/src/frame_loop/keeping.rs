//! What the loop hands its host to keep or to show: saves, checkpoints and the page's state.
//!
//! Invariant: none of it waits for a frame. At most one change of the page's state is unacknowledged; later ones are
//! merged until it is.

use std::collections::VecDeque;

use oriel_core::{Map, Value, json};
use oriel_ecs::{Snapshot, World};
use oriel_shell::{Errand, Mail, StorageRequest};

use super::FrameLoop;
use crate::{App, Host, News};

/// A large World is kept less often, so that checkpoints take no more than this many bytes a second.
const CHECKPOINT_RATE: f64 = 1e6;

#[derive(Default)]
pub struct Keeping {
    /// What a tool does before each update.
    pub hook: Option<fn(&mut World)>,
    /// The requests that storage has yet to answer, each with its World.
    storing: VecDeque<(String, StorageRequest)>,
    unshown: Map<String, Value>,
    is_showing: bool,
    checkpoint_due: Option<f64>,
}

impl Keeping {
    pub fn before_update(&self, world: &mut World) {
        self.hook.inspect(|hook| hook(world));
    }

    pub fn is_storing(&self) -> bool {
        !self.storing.is_empty()
    }

    pub fn run_errands(&mut self, app: &mut App, host: &mut dyn Host) {
        for (world, errand) in app.take_errands() {
            match errand {
                Errand::State(changed) => self.unshown.extend(changed),
                errand => {
                    if let Errand::Store(request) = &errand {
                        let StorageRequest { key, action, .. } = request;
                        self.storing
                            .push_back((world, StorageRequest { key: key.clone(), action: *action, text: None }));
                    }
                    host.tell(&News::Errand(errand), &[]);
                }
            }
        }
        if !self.is_showing {
            self.acknowledge(host);
        }
    }

    /// The page has taken the last change, so the next may go.
    pub fn acknowledge(&mut self, host: &mut dyn Host) {
        self.is_showing = !self.unshown.is_empty();
        if self.is_showing {
            host.tell(&News::Errand(Errand::State(std::mem::take(&mut self.unshown))), &[]);
        }
    }

    pub fn answer(&mut self, done: Result<Option<String>, String>, app: &mut App) {
        if let Some((world, request)) = self.storing.pop_front() {
            app.deliver(Some(world), Mail::Stored(request.answer(done)));
        }
    }
}

impl FrameLoop {
    pub(super) fn checkpoint_if_due(&mut self) {
        let (now, seconds) = (self.host.now(), self.launch.checkpoint_seconds);
        if seconds > 0.0 && now >= *self.keeping.checkpoint_due.get_or_insert(now + seconds) {
            self.checkpoint();
        }
    }

    /// Hands the host the main World's state, if this is live play and the World is healthy.
    pub(super) fn checkpoint(&mut self) {
        let snapshot = self
            .app
            .world()
            .ok()
            .filter(|_| self.launch.is_live() && !self.is_shared())
            .and_then(|world| world.snapshot().ok());
        let Some(bytes) = snapshot.map(|snapshot| snapshot.to_bytes()) else { return };
        let seconds = self.launch.checkpoint_seconds.max(bytes.len() as f64 / CHECKPOINT_RATE);
        self.keeping.checkpoint_due = Some(self.host.now() + seconds);
        self.host.tell(&News::Checkpoint(self.app.tick()), &bytes);
    }

    /// One from another build is left aside, and the game starts from its beginning.
    pub(super) fn resume_checkpoint(&mut self) {
        let Some(bytes) = self.host.take_checkpoint() else { return };
        let resumed = Snapshot::from_bytes(&bytes).and_then(|snapshot| self.app.world_mut()?.restore(&snapshot));
        match resumed.and_then(|()| self.release_restored_keys()) {
            Ok(()) => self.pipeline.note(self.host.now(), "resumed", json!({ "tick": self.app.tick() })),
            Err(error) => self.pipeline.note(self.host.now(), "checkpoint-refused", json!(error)),
        }
    }
}
