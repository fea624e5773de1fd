//! What may keep a session from being ended.
//!
//! Invariant: it never waits for the session, which may be stuck in a game.

use std::sync::Mutex;

use oriel_core::{Error, Map, Result, Value, codes};

use crate::server::random;

pub struct Guard {
    /// Tells this session from any other of its project.
    pub identity: String,
    unsaved: Mutex<Vec<String>>,
}

impl Guard {
    pub fn new() -> Self {
        Self { identity: format!("s{:08x}", u32::from_le_bytes(random())), unsaved: Mutex::default() }
    }

    pub fn set_unsaved(&self, scenes: Vec<String>) {
        *self.unsaved.lock().expect("its users do not panic") = scenes;
    }

    /// Fails if `dev stop`, with these arguments, is meant for another session or would lose edits.
    pub fn may_stop(&self, arguments: &Map<String, Value>) -> Result<()> {
        if let Some(wanted) = arguments.get("expect").filter(|it| !it.is_null() && **it != self.identity) {
            let wanted = wanted.as_str().map_or_else(|| wanted.to_string(), String::from);
            return Err(codes::SessionMismatch { wanted, found: self.identity.clone() }.into());
        }
        let scenes = self.unsaved.lock().expect("its users do not panic").clone();
        if scenes.is_empty() || arguments.get("discard") == Some(&Value::Bool(true)) {
            return Ok(());
        }
        Err(Error::from(codes::SceneUnsaved { scenes })
            .with_hint("run `oriel scene save`, or `oriel dev stop --discard`"))
    }
}
