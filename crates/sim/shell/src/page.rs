//! The game's side of its web page.

use std::collections::VecDeque;

use oriel_core::{Map, Value};
use oriel_ecs::Resource;

/// The page that a game is embedded in. Where there is none, nothing arrives and what is sent is dropped.
#[derive(Default)]
pub struct Page {
    data: Value,
    state: Map<String, Value>,
    pub(crate) changed: Map<String, Value>,
    pub(crate) inbox: VecDeque<Value>,
    pub(crate) outbox: Vec<Value>,
}

impl Resource for Page {}

impl Page {
    pub(crate) fn new(data: Value) -> Self {
        Self { data, ..Self::default() }
    }

    /// What the page started the game with, or null.
    pub fn data(&self) -> &Value {
        &self.data
    }

    /// Takes the oldest message that the page has sent.
    pub fn receive(&mut self) -> Option<Value> {
        self.inbox.pop_front()
    }

    /// Sends the page a message. Every one arrives, in order.
    pub fn post(&mut self, message: impl Into<Value>) {
        self.outbox.push(message.into());
    }

    /// Sets a value that the page shows. It may be set in every tick: the page hears only of changes, and a busy one
    /// only of the latest.
    pub fn show(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.state.get(key) != Some(&value) {
            self.state.insert(key.into(), value.clone());
            self.changed.insert(key.into(), value);
        }
    }

    /// All that [`Self::show`] has set.
    pub fn shown(&self) -> &Map<String, Value> {
        &self.state
    }
}
